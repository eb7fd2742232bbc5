"""Tables with commas, semicolons, tabs or bars between their cells.

The standard library's reader gives no offsets, without which a cell can be neither placed nor replaced on its own.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from blindread.errors import InputError
from blindread.formats.base import File
from blindread.formats.edited import edited
from blindread.formats.encoding import decode
from blindread.formats.patching import Edit, newline_of
from blindread.formats.tables.format import Book, TableFormat
from blindread.formats.tables.grid import Cell, Change, Grid, Row
from blindread.formats.tables.header import header_row
from blindread.formats.tables.headings import heading
from blindread.text.digest import unix_lines
from blindread.text.lines import Lines

_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r"sep=([,;\t|])(?:\r\n|\r|\n)", re.IGNORECASE)
_SAMPLE_RECORDS = 40
_FORMULA = re.compile(r"=[^\s=>]")
_NEEDS_GUARD = re.compile(r"'*\s*[-=+@]")
"""A spreadsheet would run such a text, unless an apostrophe comes first."""


class _Field(NamedTuple):
    start: int
    end: int
    """With its quotes."""
    quoted: bool


class Csv(TableFormat):
    name = "csv"

    def book(self, file: File) -> Book:
        text = decode(file.data, file.encoding).text
        records = list(_records(text, _delimiter(text, file.name)))
        grid = _grid(text, records)
        if (header := header_row(grid)) is not None:
            _check_widths(text, grid, header)
        return Book([grid], text)

    def changed(self, file: File, changes: Mapping[str, Sequence[Change]]) -> bytes:
        decoded = decode(file.data, file.encoding)
        text = decoded.text
        delimiter = _delimiter(text, file.name)
        records = list(_records(text, delimiter))
        line_end = newline_of(text)
        edits = []
        for row, column, new, model in changes[""]:
            fields = records[row]
            quoted = any(fields[each].quoted for each in (column, model) if each < len(fields))
            spelt = _spelt(new, delimiter, quoted=quoted).replace("\n", line_end)
            if column < len(fields):
                edits.append(Edit(fields[column].start, fields[column].end, spelt))
            else:
                edits.append(Edit(fields[-1].end, fields[-1].end, delimiter * (column + 1 - len(fields)) + spelt))
        return edited(decoded, [*edits, *_padding(records, changes[""], delimiter)])


def _padding(records: Sequence[list[_Field]], changes: Sequence[Change], delimiter: str) -> list[Edit]:
    """Empty cells for the rows that get no text in a new column, so that a table of equal rows stays one."""
    width, changed = changes[0].column, {change.row for change in changes}
    if any(len(record) > width for record in records):
        return []
    others = (record for row, record in enumerate(records) if row > changes[0].row and row not in changed)
    return [
        Edit(each[-1].end, each[-1].end, delimiter)
        for each in others
        if len(each) == width and each[0].start < each[-1].end
    ]


def _records(text: str, delimiter: str) -> Iterator[list[_Field]]:
    between = re.escape(delimiter)
    # Many programs write tabs with no quoting at all, so that there a quote may open a cell and be part of it.
    bare = "" if delimiter == "\t" else '(?!")'
    field = re.compile(rf' *+(?:("(?:[^"]++|"")*+") *|{bare}([^{between}\r\n]*))({between}|\r\n|\r|\n|\Z)')
    at = declared.end() if (declared := _DECLARED.match(text)) else 0
    record: list[_Field] = []
    while at < len(text) or record:
        if not (found := field.match(text, at)):
            raise InputError(
                f"on line {Lines(text).position(at)[0]}, a cell opens with a quote and does not end with one. "
                'Put the whole cell in quotes, and write each quote inside it as "".'
            )
        quoted = found[1] is not None
        start = found.start(1 if quoted else 2)
        record.append(_Field(start, start + len(found[1] or found[2].rstrip(" ")), quoted))
        at = found.end()
        if found[3] != delimiter:
            yield record
            record = []


def _delimiter(text: str, name: str) -> str:
    """The one that lays bare most headings, and then most rows of the same width."""
    if declared := _DECLARED.match(text):
        return declared[1]
    usual = "\t" if name.lower().endswith(".tsv") else ","

    def fit(delimiter: str) -> tuple[int, int, bool]:
        records: list[list[_Field]] = []
        with suppress(InputError):
            records.extend(islice(_records(text, delimiter), _SAMPLE_RECORDS))
        grid = _grid(text, records)
        header = header_row(grid)
        known = 0 if header is None else sum(bool(heading(cell.text.strip())) for cell in grid.rows[header].values())
        widths = Counter(len(row) for row in grid.rows.values() if len(row) > 1)
        alike = max(widths.values(), default=0)
        return known if known > 1 else 0, alike if 2 * alike > len(grid.rows) else 0, delimiter == usual

    return max(_DELIMITERS, key=fit)


def _grid(text: str, records: Sequence[list[_Field]]) -> Grid:
    rows = (Row(enumerate(_cell(text, field) for field in record)) for record in records)
    return Grid({number: row for number, row in enumerate(rows) if row.filled})


def _cell(text: str, field: _Field) -> Cell:
    start, end = field.start + field.quoted, field.end - field.quoted
    value = unix_lines(text[start:end].replace('""', '"')) if field.quoted else text[start:end]
    if value.startswith("'") and _NEEDS_GUARD.match(value):
        return Cell(value[1:], (start + 1, end))
    return Cell(value, (start, end), computed=bool(_FORMULA.match(value)))


def _check_widths(text: str, grid: Grid, header: int) -> None:
    """A delimiter left unquoted in a source would push the rest of it into the next column."""
    width = len(grid.rows[header])
    for number, row in grid.rows.items():
        if number > header and len(row) > width and row.filled[-1] >= width and (span := row[width].span):
            raise InputError(
                f"line {Lines(text).position(span[0])[0]} has more cells than the header. "
                "Put quotes round any text that holds the separator, or give each column a heading."
            )


def _spelt(text: str, delimiter: str, *, quoted: bool) -> str:
    special = re.compile(r"[\t\n]" if delimiter == "\t" else r'[,;|"\t\n]')
    text = "'" * bool(_NEEDS_GUARD.match(text)) + unix_lines(text)
    if quoted or text != text.strip() or text.startswith('"') or special.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


FORMAT = Csv()
