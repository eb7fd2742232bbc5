"""The stretches of a section in which a person's wording is kept as a whole, and what makes two the same."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from blindread.errors import InputError
from blindread.formats.base import TextFormat
from blindread.text.digest import digest
from blindread.text.document import Block, BlockKind, Segment
from blindread.text.lines import LINE_END
from blindread.text.sections import Section

_GOES_ON = re.compile(r"[\r\n]*(?:[ \t\]}]|-[ \t])")
_MARKER = re.compile(r"[ \t]*(?:(?P<heading>#{1,6})|[-*+]|\d{1,9}[.)])[ \t]+")


def of_section(text: str, section: Section) -> list[Block]:
    return _cut(text, section.blocks, section.start, section.end)


def of_text(format_: TextFormat, text: str) -> list[Block]:
    """None at all if it cannot be parsed."""
    try:
        return _cut(text, format_.blocks(text), 0, len(text))
    except InputError:
        return []


def is_line(block: Block) -> bool:
    """Whether it is a part of a table or of settings, and means nothing outside them."""
    return block.kind in ("table", "meta")


def _cut(text: str, blocks: Sequence[Block], start: int, end: int) -> list[Block]:
    """A section's blocks, with its tables, and its front matter or all of a page's head, cut into lines."""
    head = list(takewhile(lambda block: block.kind == "meta", blocks))
    body = blocks[len(head) :]
    found = [*_lines(text, "meta", head, start, body[0].start if body else end)] if head else []
    for block in body:
        found += _lines(text, "table", [block], block.start, block.end) if block.kind == "table" else [block]
    return found


def _lines(text: str, kind: BlockKind, blocks: Sequence[Block], start: int, end: int) -> Iterator[Block]:
    """Prose is never cut, since a writer may wrap it differently. Nor is a key in front matter from its value."""
    edges = [start, *(edge for block in blocks for each in block.segments for edge in (each.start, each.end)), end]
    between = zip(edges[::2], edges[1::2], strict=True)
    cuts = [found.end() for low, high in between for found in LINE_END.finditer(text, low, high)]
    if kind == "meta" and text.startswith(("---", "+++"), start):
        cuts = [each for each in cuts if not _GOES_ON.match(text, each)]
    for low, high in pairwise([start, *cuts, end]):
        if line := text[low:high].strip():
            first = text.index(line, low)
            yield Block(kind, first, first + len(line), (Segment(first, first + len(line)),))


def wording_hash(text: str, size: int) -> str:
    """It stays the same when lines are wrapped again, a list is numbered again, or a heading changes its level."""
    marker = _MARKER.match(text)
    return digest(marker and bool(marker["heading"]), text[marker.end() if marker else 0 :].split(), size=size)


def marked_like(model: str, text: str) -> str:
    """`text` with the bullet, the number or the level of heading that `model` has."""
    theirs, own = _MARKER.match(model), _MARKER.match(text)
    return theirs[0] + text[own.end() :] if theirs and own and bool(theirs["heading"]) == bool(own["heading"]) else text


def texts(text: str, blocks: Sequence[Block]) -> list[str]:
    return [text[block.start : block.end] for block in blocks]
