import random
from contextlib import suppress
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.styles import Font

from blindread.errors import InputError
from blindread.formats import csv, xlsx
from blindread.formats.base import File
from blindread.formats.tables.headings import heading
from blindread.text.document import Prose

CSV = 'key,source,target,comment\nMARKER,"MARKER, too","Sag ""ja""",MARKER\nb,MARKER,,\nc,12,12,\nd,MARKER,=B2,\n'
NASTY = ['"a", b; \\', "<&>\tx", " outer ", "two\nlines 🙂", "=1+A1", "'=x", "- a dash", "@you", "_x0041_", "42"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        sheet["A2"].font = Font(bold=True)
        sheet.column_dimensions["A"].width = 40
    book.save(output := BytesIO())
    return File(output.getvalue())


def read(text, lang=None):
    items = csv.FORMAT.catalog(File(text.encode(), lang=lang)).items
    return [(item.source and item.source.text, item.prose.text) for item in items]


def test_only_the_target_is_prose():
    first, second = csv.FORMAT.catalog(File(CSV.encode())).items
    assert (first.key, first.where, first.comment, first.prose.text) == ("MARKER", "cell C2", "MARKER", 'Sag "ja"')
    assert (CSV[slice(*first.span)], second.prose.text) == ('Sag ""ja""', "")
    assert "MARKER" not in csv.FORMAT.read(File(CSV.encode())).text


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("source,target\nTea,Tee", None),
        ("Translation;Original\r\nTee;Tea\r\n", None),
        ("Translation\n\nExported:\tMonday\nSource text\tGerman\tScreen\n\t\t\nTea\tTee\tHome\n", None),
        ("sep=|\nEnglish|Target (de)\nTea|Tee\n", None),
        ('en, translation,\n"Tea", "Tee",\n', None),
        ("id,en,fr,Deutsch\n1,Tea,Thé,Tee\n", "de-AT"),
        ("key,en,id\na,Tea,Tee\n", "id"),
        ("source,zh-CN,Chinese (Traditional)\nTea,茶,Tee\n", "zh-TW"),
    ],
)
def test_columns_are_found_by_their_headings(text, lang):
    assert read(text, lang) == [("Tea", "Tee")]


@pytest.mark.parametrize(
    ("text", "lang"),
    [("pt_BR", "pt-BR"), ("한국어", "ko"), ("French (Canada)", "fr-CA"), ("German [de]", "de"), ("text_ja", "ja")],
)
def test_languages_by_name(text, lang):
    assert heading(text) == ("language", lang)


@pytest.mark.parametrize("text", ["Tee\n", "text\nTee\n", "key,Wording\na,Tee\n", "key,de,max\na,Tee,12\n"])
def test_one_text_column_is_the_text(text):
    assert read(text) == [(None, "Tee")]


@pytest.mark.parametrize("text", ["Tea,Tee\n", "en,de\nTea,Tee\n", "English,Ours\nTea,Tee\n", "source,Ours\nTea,Tee\n"])
def test_columns_are_never_guessed(text):
    with pytest.raises(InputError, match='"source" and "target"'):
        read(text)


@pytest.mark.parametrize("row", ["Tea, please,Tee", '"Tea,Tee'])
def test_a_broken_row_names_its_line(row):
    with pytest.raises(InputError, match="line 3"):
        read(f"source,target\nMilk,Milch\n{row}\n")


def test_a_translation_fills_empty_cells_and_keeps_all_other_bytes():
    text = "\ufeff" + CSV.replace("\n", "\r\n")
    file = File(text.encode())
    filled, empty = csv.FORMAT.blanks(file, "de")
    assert (filled.existing, empty.existing) == (Prose('Sag "ja"'), None)
    written = csv.FORMAT.write(file, "de", {filled.key: filled.existing, empty.key: Prose("=a\nb")})
    assert written.decode() == text.replace("b,MARKER,", 'b,MARKER,"\'=a\r\nb"')


def test_a_translation_adds_its_column():
    file = File("key;en;fr\na;Tea;Thé\nb;7;7\n\n".encode("cp1252"), encoding="cp1252")
    written = csv.FORMAT.write(file, "ko", {"a": Prose("차")})
    assert written.decode() == "\ufeffkey;en;fr;ko\na;Tea;Thé;차\nb;7;7;\n\n"


@pytest.mark.parametrize("lang", ["de", "id", "no", "pt-BR"])
@pytest.mark.parametrize("kind", [",", "\t", "xlsx"])
def test_new_text_is_read_back(kind, lang):
    rows = [["source", "key"], *(["Tea", "same"] for _ in NASTY)]
    format_ = xlsx.FORMAT if kind == "xlsx" else csv.FORMAT
    file = workbook(One=rows) if kind == "xlsx" else File("\n".join(map(kind.join, rows)).encode())
    new = {blank.key: Prose(text) for blank, text in zip(format_.blanks(file, lang), NASTY, strict=True)}
    written = File(format_.write(file, lang, new))
    assert {item.key: item.prose for item in format_.catalog(written).items} == new
    assert format_.write(written, None, new) == written.data


def test_a_workbook_keeps_its_content_and_formatting():
    file = workbook(Menu=[["source"], ["Tea"], [3], ["=A2"]], Help=[["MARKER"], ["Fill it in."]])
    assert [blank.key for blank in xlsx.FORMAT.blanks(file, "de")] == ["row 1"]
    written = xlsx.FORMAT.write(file, "de", {"row 1": Prose("=Tee")})
    assert [item.where for item in xlsx.FORMAT.catalog(File(written)).items] == ["cell Menu!B2"]
    sheet = openpyxl.load_workbook(BytesIO(written))["Menu"]
    assert list(sheet.values) == [("source", "de"), ("Tea", "=Tee"), (3, None), ("=A2", None)]
    assert (sheet["B2"].data_type, sheet["B2"].font.bold, sheet.column_dimensions["B"].width) == ("s", True, 40)
    old, new = ZipFile(BytesIO(file.data)), ZipFile(BytesIO(written))
    assert [name for name in old.namelist() if old.read(name) != new.read(name)] == ["xl/worksheets/sheet1.xml"]


def damaged(data, chance):
    data = bytearray(data)
    data[chance.randrange(len(data))] = chance.choice(b'\n,;"<9A ')
    return bytes(data)


def test_damage_raises_nothing_else():
    chance = random.Random(1)
    archive = ZipFile(BytesIO(workbook(One=[["source"], ["Tea"]]).data))
    for _ in range(100):
        with ZipFile(output := BytesIO(), "w") as new:
            for name in archive.namelist():
                data = archive.read(name)
                new.writestr(name, damaged(data, chance) if chance.random() < 0.3 else data)
        for format_, data in (xlsx.FORMAT, output.getvalue()), (csv.FORMAT, damaged(CSV.encode(), chance)):
            with suppress(InputError):
                format_.write(File(data), "de", {each.key: Prose("x") for each in format_.blanks(File(data), "de")})
                format_.read(File(data))


def test_headings_may_end_in_colons_and_an_arrow_is_no_formula():
    [item] = csv.FORMAT.catalog(File(b"Source:,Target:\n=> Next,=> Weiter\n")).items
    assert (item.source.text, item.prose.text) == ("=> Next", "=> Weiter")
