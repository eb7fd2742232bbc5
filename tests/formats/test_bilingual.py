import pytest

from blindread.formats.bilingual import Keys, is_in


def test_no_key_is_given_twice():
    assert list(map(Keys().unique, ["a", "a (2)", "a", "a"])) == ["a", "a (2)", "a (3)", "a (4)"]


@pytest.mark.parametrize(("declared", "lang"), [("ko_KR", "ko"), ("zh-CN", "zh-Hans"), (None, "de"), ("x y", "X Y")])
def test_the_same_language(declared, lang):
    assert is_in(declared, lang)


@pytest.mark.parametrize(("declared", "lang"), [("zh", "zh-TW"), ("pt-BR", "pt-PT"), ("sr", "sr-Latn"), ("de", "nl")])
def test_another_language(declared, lang):
    assert not is_in(declared, lang)
