"""Cells in rows, as a CSV file or a worksheet holds them. Rows and columns count from 0."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

_NUMBER = re.compile(r"[-+\s.,:/%\d]*")


class Cell(NamedTuple):
    text: str = ""
    span: tuple[int, int] | None = None
    computed: bool = False
    """It holds a formula, or a typed value such as a date."""

    @property
    def is_prose(self) -> bool:
        return not self.computed and not _NUMBER.fullmatch(self.text)


class Row(dict[int, Cell]):
    def __missing__(self, column: int) -> Cell:
        return Cell()

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in self.items() if cell.text.strip() or cell.computed]


@dataclass(frozen=True, slots=True)
class Grid:
    rows: Mapping[int, Row]
    """In order, and without those that are empty."""
    name: str = ""
    """The sheet's name, where a file has several."""


class Change(NamedTuple):
    row: int
    column: int
    text: str
    model: int
    """The column whose look a new cell takes."""


def letters(column: int) -> str:
    """A column's name: A to Z, then AA."""
    before, last = divmod(column, len(ascii_uppercase))
    return (letters(before - 1) if before else "") + ascii_uppercase[last]
