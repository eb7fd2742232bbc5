"""Putting people's wording and paragraphs into a writer's text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from blindread.formats.html.tokens import tokenize
from blindread.jobs.write.grain import marked_like
from blindread.log.events import CorrectionMade
from blindread.text.document import Block

_BLANK_LINE = "\n\n"


class Addition(NamedTuple):
    """Paragraphs that stand for nothing in the source."""

    bare: str
    whole: str
    """With all that lay between them and their neighbours."""
    nesting: Counter[str]
    """What that does to the elements around them."""
    lines: int
    """How many of them are rows of a table, or settings."""

    @classmethod
    def of(cls, texts: Sequence[str], gaps: Sequence[str], lines: int) -> "Addition":
        return cls(_BLANK_LINE.join(texts), _woven(gaps, texts), _nesting("".join(gaps)), lines)


@dataclass(slots=True)
class Carried:
    """What a stale correction holds for one section of the source as it is now."""

    made: CorrectionMade
    wording: dict[range, str] = field(default_factory=dict)
    """By the blocks that it stands for."""
    additions: list[tuple[int, Addition]] = field(default_factory=list)
    """Each with the index of the block that it comes before."""


def put_in(text: str, spans: Sequence[Block], carried: Sequence[Carried]) -> tuple[str, tuple[str, ...]]:
    """A writer's text, whose blocks are at `spans`, with people's in it. Also the corrections that changed it."""
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    parts = [text[start:end] for start, end in pairwise(edges)]
    gaps, blocks = parts[::2], parts[1::2]
    used: dict[str, None] = {}
    for each in carried:
        for before, addition in reversed(each.additions):
            at = _place_for(addition, gaps, before)
            gaps[at] = _with_addition(gaps[at], addition, is_first=at == 0)
            used[each.made.id] = None
        for place, theirs in each.wording.items():
            first, stop = place.start, place.stop
            wording = marked_like(blocks[first], theirs)
            if wording.split() == blocks[first].split():
                continue
            blocks[first:stop] = [wording, *[""] * (len(place) - 1)]
            gaps[first + 1 : stop] = [""] * (len(place) - 1)
            if not wording:
                between = _wider(_trailing(gaps[first]), _leading(gaps[stop]))
                gaps[first], gaps[stop] = gaps[first].rstrip(), between + gaps[stop].lstrip()
            used[each.made.id] = None
    return _woven(gaps, blocks), tuple(used)


def _woven(gaps: Sequence[str], blocks: Sequence[str]) -> str:
    return "".join(gap + block for gap, block in zip(gaps, [*blocks, ""], strict=True))


def _nesting(markup: str) -> Counter[str]:
    """For each element, how many more it opens than it closes."""
    counts: Counter[str] = Counter()
    for token in tokenize(markup):
        counts[token.name] += {"open": 1, "close": -1}.get(token.kind, 0)
    return counts


def _place_for(addition: Addition, gaps: Sequence[str], before: int) -> int:
    """What followed the end of a list still does, though the list has grown."""
    later = range(before, len(gaps)) if any(addition.nesting.values()) else ()
    return next((index for index in later if _nesting(gaps[index]) == addition.nesting), before)


def _with_addition(gap: str, addition: Addition, *, is_first: bool) -> str:
    """The markup around an addition, such as the end of a list before it, is kept if the source still has the same."""
    whole, markup, theirs = addition.whole, "".join(gap.split()), "".join(addition.whole.split())
    shared = next((index for index, (a, b) in enumerate(zip(markup, theirs, strict=False)) if a != b), len(theirs))
    if not theirs.endswith(markup[shared:]) or _nesting(gap) != addition.nesting:
        return gap + addition.bare + _BLANK_LINE if is_first else _BLANK_LINE + addition.bare + gap
    return (_leading(whole) or _BLANK_LINE) + whole.strip() + _wider(_trailing(gap), _trailing(whole) or _BLANK_LINE)


def _leading(text: str) -> str:
    return text.removesuffix(text.lstrip())


def _trailing(text: str) -> str:
    return text.removeprefix(text.rstrip())


def _wider(*spaces: str) -> str:
    return max(spaces, key=lambda each: each.count("\n"))
