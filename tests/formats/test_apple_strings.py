import json

import pytest

from blindread.errors import InputError
from blindread.formats.base import File
from blindread.formats.strings import FORMAT as STRINGS
from blindread.formats.xcstrings import FORMAT as XCSTRINGS
from blindread.text.document import Plural, Prose


def unit(value, state="translated"):
    return {"stringUnit": {"state": state, "value": value}}


def plural(**forms):
    return {"variations": {"plural": {form: unit(value) for form, value in forms.items()}}}


def xcode(data):
    return json.dumps(data, indent=2, separators=(",", " : "), sort_keys=True, ensure_ascii=False).encode()


def book(**more):
    cats = {"argNum": 1, "formatSpecifier": "lld", **plural(one="%arg cat", other="%arg cats")}
    strings = {
        "Acme": {"shouldTranslate": False},
        "Gone": {"extractionState": "stale"},
        "Hello": {"comment": "A greeting", "localizations": {"de": unit("Hallo"), **more}},
        "Quit": {"localizations": {"de": unit("Ende", "needs_review")}},
        "fed": {"localizations": {"en": {**unit("Fed %#@cats@"), "substitutions": {"cats": cats}}}},
        "tap": {"localizations": {"en": {"variations": {"device": {"mac": unit("Click"), "other": unit("Tap")}}}}},
    }
    return xcode({"sourceLanguage": "en", "strings": strings, "version": "1.0"})


def test_strings_have_escapes_and_comments():
    [item] = STRINGS.catalog(File(rb'/* Top */ /* A wave */ "hi" = "\"A\"\n\Ud83d\Ude00 // b";')).items
    assert (item.key, item.prose.text, item.comment) == ("hi", '"A"\n😀 // b', "A wave")


def test_a_string_that_repeats_its_key_has_it_as_source():
    items = STRINGS.catalog(File(b'"Log in" = "Anmelden";\n"Log out" = "Log out";')).items
    assert [item.source for item in items] == [Prose("Log in"), Prose("Log out")]


def test_a_missing_semicolon_names_its_line():
    with pytest.raises(InputError, match=r"line 2 .*semicolon"):
        STRINGS.catalog(File(b'"a" = "b";\n"c" = "d"\n"e" = "f";'))


def test_the_only_translation_is_read_with_its_source():
    catalog = XCSTRINGS.catalog(File(book()))
    assert (catalog.lang, catalog.source_lang) == ("de", "en")
    assert [(item.key, item.prose.text, item.source.text) for item in catalog.items] == [
        ("Hello", "Hallo", "Hello"),
        ("Quit", "Ende", "Quit"),
        ("fed", "", "Fed %#@cats@"),
        ("fed|substitutions.cats.plural.one", "", "%arg cat"),
        ("fed|substitutions.cats.plural.other", "", "%arg cats"),
        ("tap|device.mac", "", "Click"),
        ("tap|device.other", "", "Tap"),
    ]
    assert catalog.items[3].plural == Plural("fed|substitutions.cats", "one")


def test_one_of_several_translations_must_be_chosen():
    data = book(**{"pt-BR": unit("Olá")})
    assert XCSTRINGS.catalog(File(data, lang="pt")).items[0].prose.text == "Olá"
    assert {each.prose.text for each in XCSTRINGS.catalog(File(data, lang="ko")).items} == {""}
    with pytest.raises(InputError, match=r"pt-BR\. Pass --lang"):
        XCSTRINGS.catalog(File(data))


def test_only_a_finished_translation_exists():
    assert [blank.existing for blank in XCSTRINGS.blanks(File(book()), "de")[:3]] == [Prose("Hallo"), None, None]


@pytest.mark.parametrize("lang", ["cs", "pl"])
def test_a_translation_is_added_as_xcode_would_and_keeps_the_others(lang):
    file = File(book())
    data = XCSTRINGS.write(file, lang, {blank.key: Prose("X") for blank in XCSTRINGS.blanks(file, lang)})
    written = json.loads(data)
    assert data == xcode(written)
    added = {key: entry.get("localizations", {}).pop(lang, None) for key, entry in written["strings"].items()}
    assert written == json.loads(file.data)
    cats = added["fed"]["substitutions"]["cats"]
    assert (cats["argNum"], cats["formatSpecifier"], cats["variations"]["plural"]["few"]) == (1, "lld", unit("X"))


def test_a_comment_belongs_to_the_entry_on_its_line():
    data = b'"a" = "x"; // One\n"b" = "y"; /* Two */\n"c" = "z"; /* Four */ "d" = "w";'
    assert [item.comment for item in STRINGS.catalog(File(data)).items] == ["One", "Two", "", "Four"]


@pytest.mark.parametrize(("lang", "source"), [("de", "A cat"), ("ru", "%lld cats")])
def test_a_form_for_several_numbers_is_made_from_one_that_counts(lang, source):
    strings = {"cats": {"localizations": {"en": plural(one="A cat", other="%lld cats")}}}
    file = File(xcode({"sourceLanguage": "en", "strings": strings}))
    assert XCSTRINGS.blanks(file, lang)[0].source.text == source
