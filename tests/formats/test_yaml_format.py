import pytest

from blindread.errors import InputError
from blindread.formats.base import File, OtherKindOfFileError
from blindread.formats.yaml import FORMAT
from blindread.text.document import Prose


def texts(text, **more):
    return {item.key: item.prose.text for item in FORMAT.catalog(File(text.encode(), **more)).items}


def translated(text, lang):
    file = File(text.encode())
    return FORMAT.write(file, lang, {blank.key: Prose("X") for blank in FORMAT.blanks(file, lang)}).decode()


def test_the_language_root_is_no_part_of_a_key_and_is_renamed():
    assert texts("no:\n  hi: Hei\n") == {"hi": "Hei"}
    assert texts("nav:\n  hi: Hei\n") == {"nav.hi": "Hei"}
    assert FORMAT.catalog(File(b"pt-BR:\n  hi: Oi\n")).lang == "pt-BR"
    assert translated("en:\n  hi: Hi # short\n", "no") == '"no":\n  hi: X # short\n'


def test_plural_mappings_follow_the_language():
    source = "en:\n  cat:\n    one: a cat\n    other: 'cats'\n"
    assert translated(source, "ko") == "ko:\n  cat:\n    other: 'X'\n"
    assert translated(source, "ru") == "ru:\n  cat:\n    one: X\n    few: 'X'\n    many: 'X'\n    other: 'X'\n"


def test_settings_are_not_prose():
    source = """en:
      date: {formats: {long: "%B %d"}, order: [year], day_names: [Sunday]}
      number: {format: {round_mode: default, precision: 2}}
      stamp: "%Y-%m-%d"
      symbol: :year
      flag: true
      count: "%d/%d"
    """
    assert texts(source) == {"date.day_names[0]": "Sunday", "count": "%d/%d"}


def test_aliases_are_not_expanded():
    levels = "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(60))
    assert texts(f"k0: &k0 {{a: Tea}}\n{levels}merged:\n  <<: *k0\n") == {"k0.a": "Tea"}


def test_a_form_that_an_alias_needs_is_not_dropped():
    with pytest.raises(InputError, match="anchors"):
        translated("cat:\n  one: &cat a cat\n  other: cats\npet: *cat\n", "ko")


def test_one_of_several_languages_must_be_chosen():
    source = "en:\n  hi: Hello\nde:\n  hi: Hallo\n"
    assert texts(source, lang="de") == {"hi": "Hallo"}
    with pytest.raises(InputError, match=r"de, en\. Pass --lang"):
        texts(source)


def test_a_block_stays_a_block():
    file = File(b"a: >\n  Old\n\nb: c\n")
    assert FORMAT.write(file, None, {"a": Prose("New\n")}) == b"a: >\n  New\n\nb: c\n"


def test_an_error_names_the_line():
    with pytest.raises(InputError, match="line 2 is not valid YAML"):
        texts("a: b\nc: Note: this\n")


@pytest.mark.parametrize("text", ["services:\n  db:\n    image: pg\n", "on: push\njobs: {}\n", "a: b\n---\nc: d\n"])
def test_settings_are_another_kind_of_file(text):
    with pytest.raises(OtherKindOfFileError):
        texts(text)


def test_a_label_that_looks_like_a_flag_is_text():
    assert texts("a: Yes\nb: Off\nc: true\nd: no\n") == {"a": "Yes", "b": "Off"}


def test_another_script_is_not_taken_for_the_wanted_one():
    source = "en:\n  hi: Hello\nzh-CN:\n  hi: 你好\n"
    assert texts(source, lang="zh-Hans") == {"hi": "你好"}
    with pytest.raises(InputError, match="it has no zh-TW"):
        texts(source, lang="zh-TW")
