import pytest

from blindread.formats.android import FORMAT
from blindread.formats.base import File, OtherKindOfFileError
from blindread.text.document import Mask, Prose

SAMPLE = """<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <!-- On a button -->
    <string name="open">"Open"</string> <!-- An afterthought -->
    <string name="open" product="tv">Watch</string>
    <string name="id" translatable="false">abc</string>
    <string name="alias">@string/open</string>
    <string-array name="sizes"><item>@null</item><item>Large</item></string-array>
    <plurals name="eggs">
        <item quantity="one">An egg</item>
        <item quantity="other"><xliff:g id="n" example="7">%d</xliff:g> <b>eggs</b></item>
    </plurals>
</resources>"""
FILE = File(SAMPLE.encode())


def test_only_text_to_translate_is_read():
    items = FORMAT.catalog(FILE).items
    assert [item.key for item in items] == ["open", "open (tv)", "sizes[1]", "eggs[one]", "eggs[other]"]
    assert [item.comment for item in items[:2]] == ["On a button", ""]
    assert SAMPLE[slice(*items[0].span)] == "Open"
    assert [mask.shown for mask in items[-1].prose.masks] == ["%d", "", ""]


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("\n  a \n  b  ", "a b"),
        ('" it\'s  "so', " it's  so"),
        (r"\@a\n\"b\" \\ \u00e9\uD83D\uDE00", '@a\n"b" \\ é😀'),
        ("&lt;b>a<!-- no --> <![CDATA[<i>&amp;]]>", "<b>a <i>&amp;"),
    ],
)
def test_quoting(raw, text):
    file = File(f'<resources><string name="a">{raw}</string></resources>'.encode())
    assert FORMAT.catalog(file).items[0].prose == Prose(text)


def test_new_text_goes_inside_the_quotes():
    prose = Prose("@it's <b>a</b> ", (Mask(6, 9), Mask(10, 14)))
    assert FORMAT.write(FILE, None, {"open": prose}).decode() == SAMPLE.replace("Open", r"\@it\'s <b>a</b>\u0020")


@pytest.mark.parametrize(("lang", "forms"), [("ko", "other"), ("ru", "one few many other")])
def test_a_translation_has_its_languages_forms(lang, forms):
    blanks = FORMAT.blanks(FILE, lang)
    assert all("%d" in blank.source.text for blank in blanks if blank.plural)
    text = FORMAT.write(FILE, lang, {blank.key: Prose("x") for blank in blanks}).decode()
    lines = "".join(f'\n        <item quantity="{form}">x</item>' for form in forms.split())
    assert f'<plurals name="eggs">{lines}\n    </plurals>' in text


@pytest.mark.parametrize(
    "text",
    ["<project/>", '<resources><color name="a">#fff</color></resources>', '<!DOCTYPE book [<!ENTITY a "b">]><book/>'],
)
def test_other_xml_is_another_kind_of_file(text):
    with pytest.raises(OtherKindOfFileError):
        FORMAT.catalog(File(text.encode()))
