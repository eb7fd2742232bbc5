"""What `--out` may be, and what it keeps of what was there."""

import json
from pathlib import Path

import pytest

import blindread
from blindread.formats import registry
from blindread.formats.base import File
from tests.fakes import put
from tests.files.test_every_format import PO, XCSTRINGS, XLIFF
from tests.formats.test_docx import p, r, word


def write(server, source, out, to="fr", **options):
    return blindread.write(source, to=to, writer=server.seat(), out=out, lang="en", **options)


def texts(name, lang=None):
    catalog = registry.get(registry.format_of(name)).catalog(File(Path(name).read_bytes(), name, lang=lang))
    return [each.prose.text for each in catalog.items]


@pytest.mark.parametrize(
    ("source", "out", "text"),
    [
        ("a.po", "a.po", PO),
        ("a.xlf", "a.xlf", XLIFF),
        ("a.pot", "a.po", PO),
        ("a.yml", "b.yml", "de:\n  a: Deckel zu\n"),
    ],
    ids=["po", "xliff", "template", "yaml"],
)
def test_another_languages_translations_are_not_replaced(server, source, out, text):
    put("a.pot", 'msgid "Close the okafor lid"\nmsgstr ""\n')
    put("a.yml", "en:\n  a: Close the lid\n")
    put(out, text)
    with pytest.raises(blindread.InputError, match="translations into de, and not fr"):
        write(server, source, out)
    assert (Path(out).read_text(), server.received) == (text, [])


def test_an_empty_file_of_another_language_is_given_the_new_one(server):
    write(server, put("a.po", 'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "Red sky"\nmsgstr ""\n'), "a.po")
    assert "Language: fr" in Path("a.po").read_text()
    assert texts("a.po") == ["RED SKY"]


def test_each_language_added_to_a_table_gets_its_own_column(server):
    put("a.csv", "key,en,de\na,Red sky,Roter Himmel\n")
    for lang in ("fr", "es"):
        write(server, "a.csv", "a.csv", lang)
    assert Path("a.csv").read_text() == "key,en,de,fr,es\na,Red sky,Roter Himmel,RED SKY,RED SKY\n"


@pytest.mark.parametrize("out", ["a.xcstrings", "b.xcstrings"])
@pytest.mark.parametrize("lang", ["fr", "de-CH"])
def test_a_new_language_is_added_to_a_string_catalog(server, out, lang):
    assert write(server, put("a.xcstrings", json.dumps(XCSTRINGS, indent=2)), out, lang).status == "complete"
    assert texts(out, lang) == ["CLOSE THE OKAFOR LID", "OPEN THE OKAFOR TAP"]
    assert texts(out, "de") == ['Den "Deckel" heiraten', ""]


@pytest.mark.parametrize("out", ["a.docx", "a.pdf", "a.html", "a.po"])
def test_an_output_is_not_named_as_a_format_that_it_is_not(server, out):
    with pytest.raises(blindread.UsageError, match="keeps the format of its source, markdown"):
        write(server, put("a.md", "Red sky."), out)
    assert write(server, "a.md", "a.txt").status == "complete"


def test_formatting_added_by_hand_in_word_never_comes_back_as_tags(server):
    write(server, put("a.docx", word(p("Close the lid.") + p("Wait.")).data), "b.docx")
    put("b.docx", word(p("Fermez le ", r("couvercle", "<w:i/>"), ".") + p("WAIT.")).data)
    for ending in ("Wait here.", "Wait there."):
        write(server, put("a.docx", word(p("Close the lid.") + p(ending)).data), "b.docx")
        assert texts("b.docx") == ["Fermez le couvercle.", ending.upper()]
        assert not write(server, "a.docx", "b.docx", check=True).outdated
