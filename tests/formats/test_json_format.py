import json

import pytest

from blindread.errors import InputError
from blindread.formats.base import File, OtherKindOfFileError
from blindread.formats.json import FORMAT
from blindread.text.document import Plural, Prose


def items(data, **more):
    return {item.key: item for item in FORMAT.catalog(File(json.dumps(data).encode(), **more)).items}


def translated(text, lang, name="a.json"):
    file = File(text.encode(), name)
    return FORMAT.write(file, lang, {blank.key: Prose("X") for blank in FORMAT.blanks(file, lang)}).decode()


def test_keys_are_paths_and_unique():
    found = items({"a": {"b": ["x", 1, "y"]}, "c.d": "x", "c": {"d": "y"}, "_comment": "x", "url": "https://a.example"})
    assert list(found) == ["a.b[0]", "a.b[2]", "c.d", "c.d (2)"]


def test_only_a_real_plural_has_forms():
    found = items({"cat_one": "a", "cat_other": "b", "step_one": "c", "topic_news": "d", "topic_other": "e"})
    assert [item.plural for item in found.values()] == [Plural("cat", "one"), Plural("cat", "other"), None, None, None]


def test_a_translation_has_its_own_plural_forms():
    source = '{\n\t"a_zero": "no",\n\t"a_one": "one",\n\t"a_other": "many"\n}'
    assert translated(source, "ja") == '{\n\t"a_zero": "X",\n\t"a_other": "X"\n}'
    assert list(json.loads(translated(source, "pl"))) == ["a_zero", "a_one", "a_few", "a_many", "a_other"]


def test_arb_has_comments_and_a_locale():
    source = '{\n  "@@locale": "en_GB",\n  "hi": "Hello",\n  "@hi": {"description": "A greeting"}\n}'
    catalog = FORMAT.catalog(File(source.encode()))
    assert (catalog.lang, [item.comment for item in catalog.items]) == ("en-GB", ["A greeting"])
    assert '"@@locale": "pt_BR"' in translated(source, "pt-BR")
    assert translated('{\n  "hi": "Hello"\n}', "ko", "a.arb") == '{\n  "@@locale": "ko",\n  "hi": "X"\n}'


def test_a_description_is_a_comment_even_beside_odd_entries():
    entry = {"message": "Hello", "description": "A greeting"}
    found = items({"a": entry, "b": entry, "c": {"description": "Lost"}})
    assert [(key, item.comment) for key, item in found.items()] == [("a", "A greeting"), ("b", "A greeting")]


def test_a_description_among_other_strings_is_prose():
    assert len(items({"error": {"title": "Oh", "message": "It broke", "description": "Try again"}})) == 3


@pytest.mark.parametrize(
    ("data", "sources"),
    [
        ({"Log in": "Anmelden", "Log out": "Log out", "Save": "Sichern"}, ["Log in", "Log out", "Save"]),
        ({"nav.home": "Start", "nav.help": "Hilfe", "Log out": "Log out"}, [None, None, "Log out"]),
        ({"Log in": "Log in", "Log out": "Log out", "Save it": "Save it now"}, [None, None, None]),
        ({"Log in": "Log in", "Log out": "Log out", "Save it": "Sichern"}, ["Log in", "Log out", "Save it"]),
        ({"home": "Start", "ok": "ok"}, [None, None]),
    ],
)
def test_keys_that_are_the_source_text(data, sources):
    assert [item.source and item.source.text for item in items(data).values()] == sources


def test_an_empty_template_is_translated_from_its_keys():
    assert [blank.source.text for blank in FORMAT.blanks(File(b'{"Log in": ""}'), "de")] == ["Log in"]


def test_comments_and_trailing_commas_are_kept():
    assert translated('// a\n{"a": ["b",], /* c */}', "de") == '// a\n{"a": ["X",], /* c */}'


@pytest.mark.parametrize("text", ['{"a": "b"\n"c": "d"}', '{\n"a": "b', '{\n"a": "\\q"}', "{\na: 1}", '[\n"\\ud83d"]'])
def test_an_error_names_the_line(text):
    with pytest.raises(InputError, match="line 2 "):
        FORMAT.catalog(File(text.encode()))


@pytest.mark.parametrize("name", ["web/package.json", "package-lock.json", "tsconfig.base.json", ".eslintrc.json"])
def test_settings_are_another_kind_of_file(name):
    with pytest.raises(OtherKindOfFileError):
        items({"name": "Tea"}, name=name)


@pytest.mark.parametrize(
    ("data", "source"),
    [
        ({"hi": {"string": "Hallo", "developer_comment": "A wave", "character_limit": 9}}, None),
        ({"hi": {"translation": "Hallo", "message": "Hello", "context": "A wave", "origin": [["a.js", 1]]}}, "Hello"),
        ({"hi": {"source": "Hello", "target": "Hallo", "note": "A wave"}}, "Hello"),
        ([{"id": "hi", "defaultMessage": "Hello", "message": "Hallo", "description": "A wave"}], "Hello"),
        ([{"id": "hi", "translation": "Hallo", "description": "A wave"}], None),
    ],
)
def test_only_the_text_of_a_record_is_prose(data, source):
    [item] = items(data).values()
    assert (item.key, item.prose.text, item.comment) == ("hi", "Hallo", "A wave")
    assert item.source == (source and Prose(source))


def test_forms_may_have_a_description_and_a_hash():
    found = items({"cat": {"description": "Pets", "hash": "sha1-ab", "one": "Katze", "other": "Katzen"}})
    assert [(key, item.comment) for key, item in found.items()] == [("cat.one", "Pets"), ("cat.other", "Pets")]
    assert len(items({"form": {"description": "Beschreibung", "other": "Sonstiges"}})) == 2


@pytest.mark.parametrize(
    ("lang", "one", "source"),
    [("de", "A cat", "A cat"), ("ru", "A cat", "{{count}} cats"), ("ru", "{{count}} cat", "{{count}} cat")],
)
def test_a_form_for_several_numbers_is_made_from_one_that_counts(lang, one, source):
    file = File(json.dumps({"cat_one": one, "cat_other": "{{count}} cats"}).encode())
    assert FORMAT.blanks(file, lang)[0].source.text == source


def test_labels_may_have_the_keys_of_settings():
    assert len(items({"on": "an", "jobs": "Aufträge", "apiVersion": "API-Version", "kind": "Art"})) == 4
    with pytest.raises(OtherKindOfFileError):
        items({"apiVersion": "apps/v1", "kind": "Deployment"})
