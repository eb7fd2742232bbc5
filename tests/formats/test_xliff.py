from xml.etree import ElementTree

import pytest

from blindread.errors import InputError
from blindread.formats.base import Comment, File
from blindread.formats.xliff import FORMAT
from blindread.text.document import Mask, Prose

FIRST = """<xliff version="1.2"><file source-language="en" target-language="de"><body>
  <trans-unit id="call">
    <source>SECRET <x id="1"/></source>
    <target state="new">Ruf <x id="1" equiv-text="SECRET"/> <g id="2">für</g><bpt id="3">SECRET</bpt> &amp;</target>
    <note>SECRET note</note>
    <alt-trans><source>SECRET</source><target>SECRET</target></alt-trans>
  </trans-unit>
  <group translate="no"><trans-unit id="no"><source>SECRET</source><target>SECRET</target></trans-unit></group>
  <trans-unit id="done"><source>SECRET</source><target state="final">Fertig</target></trans-unit>
  <trans-unit id="bare">
    <source>SECRET</source>
    <alt-trans><target>SECRET</target></alt-trans>
  </trans-unit>
</body></file></xliff>"""
SECOND = """<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="en"><x:file id="f">
  <x:unit id="u"><x:originalData><x:data id="d">SECRET</x:data></x:originalData>
    <x:segment state="final"><x:source>SECRET</x:source><x:target>Eins <x:ph id="1"/></x:target></x:segment>
    <x:ignorable><x:source> </x:source></x:ignorable>
    <x:segment id="b" state="initial"><x:source>SECRET</x:source><x:target/></x:segment>
  </x:unit>
  <x:unit id="k" name="nav.home"><x:notes><x:note>SECRET</x:note></x:notes>
    <x:segment><x:source>nav.home</x:source><x:target>__nav.home</x:target></x:segment>
  </x:unit>
</x:file></x:xliff>"""


def translated(text: str, lang: str) -> str:
    file = File(text.encode())
    return FORMAT.write(file, lang, {blank.key: Prose("neu") for blank in FORMAT.blanks(file, lang)}).decode()


def test_inline_codes_are_masked():
    catalog = FORMAT.catalog(File(FIRST.encode()))
    call, done, bare = catalog.items
    assert [mask.shown for mask in call.prose.masks] == ["{1}", "", "", ""]
    assert (call.where, call.comment, bare.prose.text) == ("unit call", "SECRET note", "")
    assert FIRST[slice(*done.span)] == "Fertig"
    assert (catalog.lang, catalog.source_lang) == ("de", "en")


@pytest.mark.parametrize("text", [FIRST, SECOND])
def test_only_targets_are_shown(text):
    for item in FORMAT.catalog(File(text.encode())).items:
        shown = item.prose.text
        for mask in reversed(item.prose.masks):
            shown = shown[: mask.start] + mask.shown + shown[mask.end :]
        assert "SECRET" not in shown
        assert "nav.home" not in shown


def test_a_copy_of_the_source_is_withheld_however_its_tags_are_spelt():
    text = FIRST.replace(
        'SECRET</source><target state="final">Fertig', 'SECRET <x id="1"/></source><target>SECRET <x id="1" />'
    )
    assert [bool(block.segments) for block in FORMAT.read(File(text.encode())).blocks] == [True, False, False]


def test_a_final_target_is_never_rewritten():
    file = File(FIRST.encode())
    assert [blank.existing for blank in FORMAT.blanks(file, "de-DE")] == [None, Prose("Fertig"), None]
    assert [blank.key for blank in FORMAT.blanks(file, None)] == ["call"]
    assert FORMAT.write(file, None, {"done": Prose("anders")}) == file.data
    text = translated(FIRST, "de")
    assert '<target state="final">Fertig</target>' in text
    assert '<target state="translated">neu</target>' in text
    assert "<source>SECRET</source>\n    <target>neu</target>\n    <alt-trans>" in text


def test_what_is_final_in_one_language_is_not_in_another():
    text = translated(FIRST, "fr")
    assert 'target-language="fr"' in text
    assert "final" not in text


def test_each_segment_is_an_item():
    catalog = FORMAT.catalog(File(translated(SECOND, "de").encode()))
    assert [(item.key, item.prose.text) for item in catalog.items[:2]] == [
        ("u, segment 1", 'Eins <x:ph id="1"/>'),
        ("u, segment b", "neu"),
    ]
    assert catalog.lang == "de"


def test_empty_segment_markers_are_no_translation():
    text = FIRST.replace("Fertig", '<mrk mtype="seg" mid="1"/> <mrk mtype="seg" mid="2"/>')
    assert FORMAT.catalog(File(text.encode())).items[1].prose == Prose("")


@pytest.mark.parametrize("prose", [Prose('<g id="1">a', (Mask(0, 10),)), Prose("\x07")])
def test_broken_xml_is_never_written(prose):
    with pytest.raises(InputError, match="the new text"):
        FORMAT.write(File(FIRST.encode()), None, {"call": prose})


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        (FIRST, ["source target note note alt-trans", "source target", "source target note", "source note alt-trans"]),
        (SECOND, ["notes originalData segment ignorable segment", "notes segment"]),
    ],
)
def test_notes_stand_where_the_schema_allows(text, shapes):
    items = FORMAT.catalog(File(text.encode())).items
    data = FORMAT.annotate(File(text.encode()), [Comment(item.key, 0, 0, '"', "</note>]]>&\0") for item in items])
    root = ElementTree.fromstring(data)
    units = (each for each in root.iter() if each.tag.endswith("unit"))
    assert [" ".join(child.tag.rpartition("}")[2] for child in unit) for unit in units] == shapes
    assert [each.text for each in root.iter()].count('": </note>]]>&') == len(items)
    assert [item.comment for item in FORMAT.catalog(File(data)).items] == [item.comment for item in items]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE xliff [<!ENTITY a "b">]><xliff>&a;</xliff>', "entities are never expanded"),
        ('<!DOCTYPE xliff SYSTEM "absent.dtd"><xliff>&a;</xliff>', "entities are never expanded"),
        ("<xliff>" + "<group>" * 500, "nested more than"),
        ("\n<xliff>\n<file></xliff>", "line 3 is not well-formed"),
        ("<html/>", "not XLIFF"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        FORMAT.catalog(File(text.encode()))


def test_a_new_state_drops_the_old_substate():
    text = translated(SECOND.replace('state="initial"', 'state="initial" subState="my:draft"'), "de")
    assert '<x:segment id="b" state="translated">' in text
