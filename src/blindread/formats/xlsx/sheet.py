"""Reading and changing the cells of one worksheet."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce

from lxml import etree

from blindread.errors import InputError
from blindread.formats.archive import DAMAGED
from blindread.formats.tables.grid import Cell, Change, Grid, Row, letters
from blindread.formats.xlsx.workbook import escaped, string

_COLUMN = re.compile(r"[A-Z]{1,3}")
_MOST_CHARACTERS = 32_767
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def grid(sheet: etree._Element, strings: Sequence[str], name: str) -> Grid:
    rows = {number: Row({column: _cell(cell, strings) for column, cell in _cells(row)}) for number, row in _rows(sheet)}
    return Grid({number: row for number, row in rows.items() if row.filled}, name)


def rewritten(sheet: etree._Element, changes: Sequence[Change]) -> bytes:
    rows = dict(_rows(sheet))
    for change in changes:
        if len(change.text) > _MOST_CHARACTERS:
            place = f"{letters(change.column)}{change.row + 1}"
            raise InputError(f"cell {place} would pass Excel's limit of {_MOST_CHARACTERS:,} characters. Split it.")
        _fill(_cell_for(rows[change.row], change), change.text)
    _make_room(sheet, changes[0])
    return etree.tostring(sheet, xml_declaration=True, encoding="UTF-8", standalone=True)


def _rows(sheet: etree._Element) -> Iterator[tuple[int, etree._Element]]:
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = _whole(row.get("r", str(number + 1)))
        yield number - 1, row


def _cells(row: etree._Element) -> Iterator[tuple[int, etree._Element]]:
    column = -1
    for cell in row.iterchildren("{*}c"):
        column = _column(reference) if (reference := cell.get("r")) else column + 1
        yield column, cell


def _cell(cell: etree._Element, strings: Sequence[str]) -> Cell:
    value = cell.findtext("{*}v") or ""
    if cell.find("{*}f") is not None:
        return Cell(value, computed=True)
    if (inline := cell.find("{*}is")) is not None:
        return Cell(string(inline))
    if cell.get("t") == "s" and value:
        if (index := _whole(value)) >= len(strings):
            raise InputError(DAMAGED)
        return Cell(strings[index])
    return Cell(value, computed=bool(value) and cell.get("t") != "str")


def _cell_for(row: etree._Element, change: Change) -> etree._Element:
    cells = dict(_cells(row))
    if change.column in cells:
        return cells[change.column]
    new = etree.Element(_sibling_tag(row, "c"), r=f"{letters(change.column)}{change.row + 1}")
    if change.model in cells and (style := cells[change.model].get("s")):
        new.set("s", style)
    row.insert(sum(column < change.column for column in cells), new)
    row.attrib.pop("spans", "")
    return new


def _fill(cell: etree._Element, text: str) -> None:
    """A cell of this type is text, whatever it begins with."""
    del cell[:]
    cell.set("t", "inlineStr")
    inline = etree.SubElement(cell, _sibling_tag(cell, "is"))
    etree.SubElement(inline, _sibling_tag(cell, "t"), {_XML_SPACE: "preserve"}).text = escaped(text)


def _make_room(sheet: etree._Element, change: Change) -> None:
    """Takes a new column into the sheet's stated range, and makes it as wide as its model."""
    dimension = sheet.find("{*}dimension")
    if dimension is None:
        return
    first, _, last = dimension.get("ref", "A1").partition(":")
    if _column(last or first) >= change.column:
        return
    dimension.set("ref", f"{first}:{_COLUMN.sub(letters(change.column), last or first)}")
    columns = sheet.findall("{*}cols/{*}col")
    ranges = [range(_whole(each.get("min", "")) - 1, _whole(each.get("max", ""))) for each in columns]
    model = next((each for each, held in zip(columns, ranges, strict=True) if change.model in held), None)
    if model is not None and ranges[-1].stop <= change.column:
        number = str(change.column + 1)
        columns[-1].addnext(etree.Element(model.tag, {**dict(model.items()), "min": number, "max": number}))


def _sibling_tag(element: etree._Element, name: str) -> str:
    return etree.QName(etree.QName(element).namespace, name).text


def _column(reference: str) -> int:
    if not (found := _COLUMN.match(reference)):
        raise InputError(DAMAGED)
    return reduce(lambda total, letter: 26 * total + ord(letter) - ord("A") + 1, found[0], 0) - 1


def _whole(digits: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", digits.strip()):
        raise InputError(DAMAGED)
    return int(digits)
