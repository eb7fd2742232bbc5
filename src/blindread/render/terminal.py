"""Colour, wrapping and marked excerpts, measured in terminal cells."""

from dataclasses import dataclass
from typing import Literal

from wcwidth import width, wrap

from blindread.render import safe

Style = Literal["bold", "dim", "red", "green", "yellow", "magenta", "cyan"]

_CODES: dict[Style, int] = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "magenta": 35, "cyan": 36}


@dataclass(frozen=True, slots=True)
class Terminal:
    colour: bool = False
    columns: int | None = None
    """None for a pipe, where nothing is wrapped."""

    def paint(self, text: str, style: Style | None = None) -> str:
        text = safe.one_line(text)
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.colour and style and text else text

    def paragraph(self, text: str, indent: int, style: Style | None = None) -> list[str]:
        lines = safe.lines(text)
        if self.columns:
            lines = [part for line in lines for part in wrap(line, max(self.columns - indent, 20))]
        return [" " * indent + self.paint(line, style) for line in lines if line.strip()]

    def excerpt(self, text: str, start: int, end: int, line: int, style: Style) -> list[str]:
        """The line on which `text[start:end]` begins, and the next few that it runs over, with marks beneath."""
        rows = []
        gutter = len(str(line + 2))
        at = start
        for number, quoted in enumerate(text[start:end].splitlines(keepends=True)[:3], line):
            shown = quoted.rstrip()
            before, marked, after = self._window(text, at, at + len(shown))
            at += len(quoted)
            if shown.strip():
                bar = self.paint(f"  {number:>{gutter}} |", "dim"), self.paint(f"  {'':>{gutter}} |", "dim")
                rows.append(f"{bar[0]} {before}{self.paint(marked, style)}{after}".rstrip())
                rows.append(f"{bar[1]} {' ' * width(before)}{self.paint('^' * max(width(marked), 1), style)}")
        return rows

    def _window(self, text: str, start: int, end: int) -> tuple[str, str, str]:
        room = max((self.columns or 120) - 12, 30)
        marked = _head(safe.one_line(text[start:end]), room)
        before = text[max(start - room - 1, 0) : start].replace("\r", "\n").rpartition("\n")[2]
        after = text[end : end + room + 1].replace("\r", "\n").partition("\n")[0]
        before, after = safe.one_line(before), safe.one_line(after)
        room -= width(marked)
        before = _head(before[::-1], max(room // 2, room - width(after)))[::-1]
        return before, marked, _head(after, room - width(before))


def _head(text: str, cells: int) -> str:
    if width(text) <= cells:
        return text
    text = text[:cells]
    while text and width(text) >= cells:
        text = text[: -max((width(text) - cells) // 2, 1)]
    return text + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def table(rows: list[list[str]]) -> list[str]:
    """Rows of cells that are already safe, in aligned columns."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = ((cell + " " * (size - width(cell)) for cell, size in zip(row, widths, strict=True)) for row in rows)
    return ["  ".join(row).rstrip() for row in padded]
