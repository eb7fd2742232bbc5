"""The rows of tables as items, and new texts as changes to cells."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from blindread.errors import InputError
from blindread.formats.base import Blank, File, ItemFormat, OtherKindOfFileError
from blindread.formats.bilingual import Keys
from blindread.formats.items import Catalog
from blindread.formats.tables.grid import Cell, Change, Grid, letters
from blindread.formats.tables.header import NAME_THEM, Header, find_header
from blindread.formats.tables.headings import heading
from blindread.text import language
from blindread.text.document import Item, Prose


class Book(NamedTuple):
    grids: Sequence[Grid]
    raw: str | None = None


@dataclass(frozen=True, slots=True)
class _Table:
    grid: Grid
    header: Header
    source: int | None
    target: int | None

    def items(self, taken: Keys, *, alone: bool) -> Iterator[tuple[int, Item]]:
        """Each with its row. Keys name their sheet only where the file has several tables."""
        keys, comments = self.header.columns("key"), self.header.columns("comment")
        sheet = f"{self.grid.name}!" if self.grid.name else ""
        column = letters(self.target if self.target is not None else self.source or 0)
        for number, row in self.grid.rows.items():
            source, target = (Cell() if each is None else row[each] for each in (self.source, self.target))
            if number <= self.header.row or target.computed or not (source.is_prose or target.is_prose):
                continue
            key = next(filter(None, (row[each].text.strip() for each in keys)), f"row {number - self.header.row}")
            item = Item(
                taken.unique(key if alone else sheet + key),
                Prose(target.text if target.text.strip() else ""),
                f"cell {sheet}{column}{number + 1}",
                target.span,
                Prose(source.text) if source.is_prose else None,
                "\n".join(filter(None, (row[each].text.strip() for each in comments))),
            )
            yield number, item


class _Entry(NamedTuple):
    table: int
    row: int
    item: Item


class TableFormat(ItemFormat):
    @abstractmethod
    def book(self, file: File) -> Book: ...

    @abstractmethod
    def changed(self, file: File, changes: Mapping[str, Sequence[Change]]) -> bytes:
        """The file with new text in some cells, by the name of their grid."""

    def catalog(self, file: File) -> Catalog:
        book = self.book(file)
        tables = _to_read(book, file.lang)
        first = next((table for table in tables if table.target is not None), tables[0])
        items = [entry.item for entry in _entries(tables)]
        lang, source_lang = first.header.lang(first.target), first.header.lang(first.source)
        return Catalog(items, raw=book.raw, lang=lang, source_lang=source_lang)

    def blanks(self, file: File, lang: str | None) -> list[Blank]:
        if lang is None:
            return super().blanks(file, lang)
        return [
            Blank(item.key, item.source, item.comment, existing=item.prose if item.prose.text else None)
            for _, _, item in _entries(_to_fill(self.book(file), lang))
            if item.source
        ]

    def write(self, file: File, lang: str | None, texts: Mapping[str, Prose]) -> bytes:
        book = self.book(file)
        tables = _to_fill(book, lang) if lang else _to_read(book, file.lang)
        new: dict[int, dict[int, str]] = {}
        for index, row, item in _entries(tables):
            if texts.get(item.key, item.prose).text != item.prose.text:
                new.setdefault(index, {})[row] = texts[item.key].text
        named = lang or file.lang
        changes = {tables[index].grid.name: _changes(tables[index], rows, named) for index, rows in new.items()}
        return self.changed(file, changes) if changes else file.data


def _headed(book: Book) -> list[tuple[Grid, Header]]:
    """Beside a sheet that has a header, one that has none is taken for notes."""
    found = [(grid, header) for grid in book.grids if (header := find_header(grid))]
    if not found:
        raise OtherKindOfFileError(f"it does not say which of its columns holds the text. {NAME_THEM}")
    return [(grid, header) for grid, header in found if header.row >= 0] or found


def _to_read(book: Book, lang: str | None) -> list[_Table]:
    tables = []
    for grid, header in _headed(book):
        try:
            target = header.target(lang)
        except InputError as error:
            raise InputError(f"in the sheet {grid.name!r}, {error}" if grid.name else str(error)) from error
        tables.append(_Table(grid, header, header.source(target), target))
    return tables


def _to_fill(book: Book, lang: str) -> list[_Table]:
    tables = []
    for grid, header in _headed(book):
        target = header.column_for(lang)
        if header.row < 0 or (source := header.source(target)) is None:
            raise InputError('it has no column to translate from. Name that column "source" in a header row.')
        tables.append(_Table(grid, header, source, target))
    return tables


def _entries(tables: Sequence[_Table]) -> Iterator[_Entry]:
    taken = Keys()
    for index, table in enumerate(tables):
        for row, item in table.items(taken, alone=len(tables) == 1):
            yield _Entry(index, row, item)


def _changes(table: _Table, texts: Mapping[int, str], lang: str | None) -> list[Change]:
    target = table.target
    if target is None:
        target = 1 + max(column for row in table.grid.rows.values() for column in row.filled)
        texts = {table.header.row: _heading_for(lang), **texts}
    return [Change(row, target, text, target if table.source is None else table.source) for row, text in texts.items()]


def _heading_for(lang: str | None) -> str:
    """The language's tag, or its name where the tag would be read as something else, as `id` would."""
    spellings = (lang, language.name(lang)) if lang else ()
    return next((each for each in spellings if (known := heading(each)) and known.lang), "target")
