import gettext

import pytest

from blindread.errors import InputError
from blindread.formats.base import Comment, File
from blindread.formats.po import FORMAT, header
from blindread.text.document import Plural, Prose

SAMPLE = r"""msgid ""
msgstr ""
"Language: de_DE\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

#. SECRET note
msgctxt "SECRET verb"
msgid "SECRET open"
msgstr "Öffnen"

#, fuzzy, c-format
#| msgid "SECRET before"
msgid "SECRET lid"
msgstr ""
"Der \"Deckel\"\n"
"klemmt"

#, fuzzy
#~ msgid "SECRET gone"
#~ msgstr "SECRET weg"

msgid "SECRET egg"
msgid_plural "SECRET %d eggs"
msgstr[0] "Ein Ei"
msgstr[1] "%d Eier"

msgid "SECRET new"
msgstr ""
"""
FILE = File(SAMPLE.encode())


def translated(file: File, lang: str) -> str:
    return FORMAT.write(file, lang, {blank.key: Prose("x") for blank in FORMAT.blanks(file, lang)}).decode()


def test_items_are_the_translations_alone():
    catalog = FORMAT.catalog(FILE)
    assert [item.prose.text for item in catalog.items] == ["Öffnen", 'Der "Deckel"\nklemmt', "Ein Ei", "%d Eier", ""]
    assert catalog.lang == "de-DE"
    assert catalog.items[0].comment == "SECRET note\nContext: SECRET verb"
    assert catalog.items[3].plural == Plural("SECRET egg", "1")
    assert catalog.items[3].source == Prose("SECRET %d eggs")
    assert SAMPLE[slice(*catalog.items[1].span)] == 'Der \\"Deckel\\"\\n"\n"klemmt'


def test_only_finished_entries_in_that_language_are_existing():
    assert [bool(blank.existing) for blank in FORMAT.blanks(FILE, "de")] == [True, False, True, True, False]
    assert not any(blank.existing for blank in FORMAT.blanks(FILE, "fr"))


@pytest.mark.parametrize(("lang", "count"), [("ko", 1), ("pt-BR", 2), ("fr", 2), ("pl", 3), ("ar", 6), ("tlh", 2)])
def test_a_translation_has_its_languages_forms(lang, count):
    text = translated(FILE, lang)
    assert f"nplurals={count};" in text
    assert text.count("msgstr[") == count
    assert FORMAT.catalog(File(text.encode())).lang == lang


def test_a_blank_says_which_numbers_it_is_for():
    one, few, _ = (blank for blank in FORMAT.blanks(FILE, "ru") if blank.plural)
    assert "1, 21, 31" in one.comment
    assert "2, 3, 4, 22" in few.comment
    assert one.source.text == "SECRET %d eggs"


@pytest.mark.parametrize(("lang", "slot"), [("fr", 0), ("es", 1), ("pt-PT", 1)])
def test_zero_keeps_its_form_where_that_for_millions_is_dropped(lang, slot):
    assert gettext.c2py(header.rule_for(lang).text.partition("plural=")[2].rstrip(";"))(0) == slot


def test_a_rewrite_clears_the_fuzzy_flag_and_leaves_the_header():
    text = FORMAT.write(FILE, None, {"SECRET lid": Prose("Zu")}).decode()
    start, end = SAMPLE.index("#, fuzzy, c"), SAMPLE.index("\n\n#, fuzzy\n")
    assert text == f'{SAMPLE[:start]}#, c-format\nmsgid "SECRET lid"\nmsgstr "Zu"{SAMPLE[end:]}'


@pytest.mark.parametrize(
    "head", ["", '#, fuzzy\nmsgid ""\nmsgstr "Content-Type: text/plain; charset=CHARSET\\nPlural-Forms: INTEGER\\n"\n']
)
def test_a_template_gets_a_whole_header(head):
    text = translated(File(f'{head}msgid "a"\nmsgid_plural "b"\nmsgstr[0] ""\nmsgstr[1] ""'.encode()), "pl")
    assert all(part in text for part in ("Language: pl", "charset=UTF-8", "nplurals=3", 'msgstr[2] "x"'))
    assert "fuzzy" not in text


def test_a_missing_slot_is_an_empty_item():
    items = FORMAT.catalog(File(SAMPLE.replace('msgstr[1] "%d Eier"', "").encode())).items
    assert (items[3].key, items[3].prose.text) == ("SECRET egg[1]", "")


def test_bytes_may_be_spelt_as_numbers():
    assert FORMAT.catalog(File(rb'msgid "a" msgstr "\303\266\x41\\101"')).items[0].prose.text == "öA\\101"


def test_no_note_can_break_the_file():
    note = Comment("SECRET egg[1]", 3, 7, "a\nb", 'odd\r\nmsgid "x"\n#, fuzzy\0 \\')
    text = FORMAT.annotate(FILE, [note]).decode()
    line = '# blindread, msgstr[1], a b: "Eier": odd msgid "x" #, fuzzy \\ \n'
    assert text == SAMPLE.replace('msgid "SECRET egg"', f'{line}msgid "SECRET egg"')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('msgid "a"\nmsgstr "b', "line 2"),
        ('msgid "a"\n\nmsgid "b"\nmsgstr ""', "line 3 has msgid"),
        ('\nmsgid "a"', "line 2 is followed by no msgstr"),
        (SAMPLE.replace("UTF-8", "klingon"), "unknown encoding"),
    ],
)
def test_a_damaged_file_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        FORMAT.catalog(File(text.encode()))
