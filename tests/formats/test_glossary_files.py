from io import BytesIO

import openpyxl
import pytest

from blindread.errors import InputError
from blindread.formats.base import File
from blindread.formats.glossary import read_glossary

TERMS = {"kettle": "Kessel", "source": "Quelle"}
TBX_2 = """<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif xml:lang="en"><text><body><termEntry>
<langSet xml:lang="fr"><tig><term>théière</term></tig></langSet>
<langSet xml:lang="en-US"><tig><term>kettle</term></tig><ntig><termGrp><term>pot</term></termGrp></ntig></langSet>
<langSet xml:lang="de-DE">
<tig><term>Topf</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
<tig><term>Kessel</term></tig></langSet></termEntry></body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xml:lang="en"><text><body><conceptEntry>
<langSec xml:lang="en"><termSec><term>kettle</term></termSec><termSec><term>pot</term></termSec></langSec>
<langSec xml:lang="de"><termSec><term>Topf</term></termSec>
<termSec><term>Kessel</term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termSec>
</langSec></conceptEntry></body></text></tbx>"""
TBX_DCT = """<tbx xmlns:min="http://www.tbxinfo.net/ns/min" style="dct" xml:lang="en"><text><body><conceptEntry>
<langSec xml:lang="en"><termSec><term>kettle</term></termSec><termSec><term>pot</term></termSec></langSec>
<langSec xml:lang="de">
<termSec><term>Topf</term><min:administrativeStatus>deprecatedTerm-admn-sts</min:administrativeStatus></termSec>
<termSec><term>Kessel</term></termSec></langSec></conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize(
    "text",
    [
        "kettle,Kessel\nsource,Quelle\n",
        "Terms\n\nkettle;Kessel\nsource;Quelle\nlid;\n",
        "term\ttranslation\tnote\nkettle\tKessel\tx\nsource\tQuelle\t\n",
        "Word,German\nkettle,Kessel\nsource,Quelle\n",
        "en,fr,de\nkettle,bouilloire,Kessel\nsource,source,Quelle\n",
    ],
)
def test_tables(text):
    assert read_glossary(File(text.encode(), "terms.CSV"), "de") == TERMS


def test_workbook():
    book = openpyxl.Workbook()
    for row in [("English", "German"), *TERMS.items()]:
        book.active.append(row)
    book.save(output := BytesIO())
    assert read_glossary(File(output.getvalue(), "terms.xlsx"), "de") == TERMS


@pytest.mark.parametrize("text", [TBX_2, TBX_3, TBX_DCT])
def test_tbx_gives_the_preferred_rendering_of_every_synonym(text):
    assert read_glossary(File(text.encode("latin-1"), "terms.tbx"), "de") == {"kettle": "Kessel", "pot": "Kessel"}


@pytest.mark.parametrize(("text", "name"), [("en,de\nkettle,Kessel\n", "a.csv"), ("", "a.csv"), (TBX_3, "a.tbx")])
def test_another_language_gives_nothing(text, name):
    assert read_glossary(File(text.encode(), name), "ko") == {}


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("kettle,Kessel,bouilloire\n", "a.csv", "Name the columns"),
        ("<tbx>\n<text>", "a.tbx", "line 2"),
        ("<html/>", "a.tbx", "not TBX"),
        ('<!DOCTYPE tbx [<!ENTITY a "b">]><tbx>&a;</tbx>', "a.tbx", "entity"),
        ("kettle", "a.pdf", "CSV, TSV"),
    ],
)
def test_what_is_no_glossary_says_why(text, name, cause):
    with pytest.raises(InputError, match=cause):
        read_glossary(File(text.encode(), name), "de")
