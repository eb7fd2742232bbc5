import pytest

from blindread.errors import UsageError
from blindread.text import language


@pytest.mark.parametrize(
    ("prose", "tag"),
    [
        ("The pump starts at dawn and stops at noon.", "en"),
        ("Die Pumpe startet im Morgengrauen und hält mittags an.", "de"),
        ("OpenTelemetry Collector Builder を使って、独自のコレクターを作ることができます。", "ja"),
        ("기존 버전과 호환되지 않게 API가 바뀌면 주 버전을 올린다.", "ko"),
        ("今天下雨，我们在家里看书。", "zh"),
        ("請輸入密碼", "zh"),
        ("Save file", "en"),
        ("佢哋今日唔返工，我哋去邊度食飯呀？", "yue"),
        ("OK", "und"),
        ("12 345 `some code` [link]", "und"),
    ],
)
def test_detection(prose, tag):
    assert language.detect(prose) == tag


def test_tags_are_respelt_and_named():
    assert language.normalise("ZH_hant_tw") == "zh-Hant-TW"
    assert language.name("pt-BR") == "Portuguese (Brazil)"
    with pytest.raises(UsageError, match="such as en"):
        language.normalise("Korean")


@pytest.mark.parametrize(("setting", "tag"), [("ko_KR.UTF-8", "ko"), ("zh_TW", "zh-TW"), ("C.UTF-8", "en"), ("", "en")])
def test_the_users_language(setting, tag):
    assert language.of_user({"LANG": setting}) == tag
