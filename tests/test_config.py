import pytest

from blindread import UsageError, config
from tests.fakes import put


def test_each_layer_outranks_the_next(isolated, monkeypatch):
    put(isolated / "config.toml", 'purpose = "user"\nlang = "de"\ntimeout = 1\nconcurrency = 1')
    put("blindread.toml", 'purpose = "project"\nlang = "ko"\ntimeout = 2')
    monkeypatch.chdir(put("deep/down/a.md", "").parent)
    monkeypatch.setenv("BLINDREAD_PURPOSE", "environment")
    monkeypatch.setenv("BLINDREAD_LANG", "ja")
    settings = config.load(purpose="flag", lang=None)
    assert (settings.purpose, settings.lang, settings.timeout, settings.concurrency) == ("flag", "ja", 2, 1)


def test_a_project_may_use_a_seat_that_the_user_named(isolated):
    put(isolated / "config.toml", '[seats]\nmine = { seat = "compatible:m@http://127.0.0.1/v1", key_env = "MY_KEY" }')
    put("blindread.toml", 'reviewers = ["mine", "theirs"]\n[seats]\ntheirs = "openai:m#low"')
    settings = config.load()
    mine, theirs = settings.distinct_seats(settings.reviewers)
    assert (mine.name, mine.key_env, theirs.spec) == ("mine", "MY_KEY", "openai:m#low")


@pytest.mark.parametrize(
    "setting",
    [
        'reviewers = ["command:touch owned"]',
        'reviewer = " command:touch owned"',
        'seats.builtin = "command:touch owned"',
        'seats.a = "openai:m@http://127.0.0.1/v1"',
        'seats.a = { seat = "openai:m", key_env = "OTHER_SECRET" }',
        'store = "postgresql://127.0.0.1/db"',
    ],
)
def test_a_project_can_run_nothing_and_send_nothing_anywhere(setting):
    put("blindread.toml", setting)
    with pytest.raises(UsageError, match="a project's file may not"):
        config.load()


@pytest.mark.parametrize(("text", "cause"), [("porpose = 'a'", "Did you mean purpose"), ("lang = ", "line 1|end of")])
def test_a_bad_file_names_its_fault(text, cause):
    put("blindread.toml", text)
    with pytest.raises(UsageError, match=cause):
        config.load()
