"""Finding the sections of a text again after a person has edited it, from a sketch of each and not the text itself."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

from blindread.text.digest import digest, unix_lines

_PIECE = re.compile(
    r"""
    \s* .*? (?: [.!?…]+ ["'’”)\]]* (?=\s) [ \t]* | [。！？।؟]+ [”」』）]* [ \t]*
              | (?<=>) (?=<[A-Za-z]) | (?=<[hH][1-6]\b)    # in HTML, a section may start in the middle of a line
              | $ )
    (?: [ \t]* \r?\n | \r )*
    """,
    re.MULTILINE | re.VERBOSE,
)
_HEADING = re.compile(r"#|<[hH][1-6]\b")
_BLANK_LINES = re.compile(r"\A(?:[ \t]*(?:\r\n?|\n))*")


class Sketch(NamedTuple):
    hash: str
    length: int
    pieces: str
    """A short hash for each line, sentence or element. A heading's starts with `#`."""


def sketch(text: str) -> Sketch:
    return Sketch(fingerprint(text), len(text), " ".join(mark for _, mark in _pieces(text)))


def fingerprint(text: str) -> str:
    return digest(unix_lines(text).strip(), size=12)


def trimmed(text: str) -> str:
    """Without the blank lines around it. The first line keeps its indentation."""
    return _BLANK_LINES.sub("", text).rstrip()


def padded_like(model: str, text: str) -> str:
    """`text`, between the blank lines that surround `model`. Nothing stays nothing."""
    lead = model[: len(model) - len(_BLANK_LINES.sub("", model))]
    return f"{lead}{trimmed(text)}{model[len(model.rstrip()) :]}" if text.strip() else ""


def retrace(text: str, sketches: Sequence[Sketch]) -> list[str]:
    """Cut `text` into one part for each sketch. What was inserted between two sections joins the first."""
    edges = list(accumulate((each.length for each in sketches), initial=0))
    parts = [text[start:end] for start, end in pairwise(edges)]
    if edges[-1] == len(text) and all(fingerprint(a) == b.hash for a, b in zip(parts, sketches, strict=True)):
        return parts
    old = [each.pieces.split() for each in sketches]
    pieces = _pieces(text)
    before, after = [mark for marks in old for mark in marks], [mark for _, mark in pieces]
    changes = [
        each for each in SequenceMatcher(None, before, after, autojunk=False).get_opcodes() if each[0] != "insert"
    ]
    starts = [*(start for start, _ in pieces), len(text)]
    edges = [0]
    for first in accumulate(len(marks) for marks in old[:-1]):
        if first == len(before):
            edges.append(len(text))
            continue
        change = changes[bisect_right(changes, first, key=lambda each: each[1]) - 1]
        edges.append(max(starts[_counterpart(first, change, before, after)], edges[-1]))
    return [text[start:end] for start, end in pairwise([*edges, len(text)])]


def _counterpart(index: int, change: tuple[str, int, int, int, int], before: list[str], after: list[str]) -> int:
    """The new piece that stands where an old one stood. In a rewritten stretch, a heading goes to a heading."""
    kind, old_start, old_end, new_start, new_end = change
    guess = new_start + (index - old_start) * (new_end - new_start) // (old_end - old_start)
    if kind == "replace" and before[index].startswith("#"):
        headings = (each for each in range(new_start, new_end) if after[each].startswith("#"))
        return min(headings, key=lambda each: abs(each - guess), default=guess)
    return guess


def _pieces(text: str) -> list[tuple[int, str]]:
    found = ((match.start(), match[0].strip()) for match in _PIECE.finditer(text))
    return [
        (start, f"{'#' * bool(_HEADING.match(piece))}{zlib.crc32(piece.encode()) & 0xFFFF:04x}")
        for start, piece in found
        if piece
    ]
