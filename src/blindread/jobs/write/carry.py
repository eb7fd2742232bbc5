"""Keeping a person's wording, and the paragraphs that they added, when the section around them has changed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import NamedTuple

from blindread.errors import InputError
from blindread.formats.base import TextFormat
from blindread.formats.html.tokens import tokenize
from blindread.jobs.write import paragraphs
from blindread.jobs.write.paragraphs import Paragraph
from blindread.log.events import CorrectionMade, ManifestEntry
from blindread.text.align import Match

_BLANK_LINE = "\n\n"


class _Place(NamedTuple):
    """A block of the source as it is now."""

    section: str
    block: int


class Addition(NamedTuple):
    """Paragraphs that stand for nothing in the source."""

    bare: str
    whole: str
    """With all that lay between them and their neighbours."""
    nesting: Counter[str]
    """What that does to the elements around them."""


@dataclass(slots=True)
class Carried:
    """What a stale correction holds for one section of the source as it is now."""

    made: CorrectionMade
    wording: dict[range, str] = field(default_factory=dict)
    """By the blocks that it stands for."""
    additions: list[tuple[int, Addition]] = field(default_factory=list)
    """Each with the index of the block that it comes before."""


@dataclass(slots=True)
class _Claims:
    """What newer corrections have decided, and so older ones have no say in."""

    places: set[_Place] = field(default_factory=set)
    additions: dict[str, set[str]] = field(default_factory=dict)
    """By section, the hashes of the paragraphs that were there when they were made, or that they made."""
    sections: set[str] = field(default_factory=set)
    """Those whose whole text they gave afresh."""


class Carrier:
    def __init__(self, format_: TextFormat, sections: Mapping[str, Sequence[Paragraph]]) -> None:
        self._format = format_
        self._sections = sections
        self._section_of = {each.id: section for section, own in sections.items() for each in own}
        self._order = {section: index for index, section in enumerate(sections)}

    def carry(self, stale: Sequence[CorrectionMade], written: Sequence[ManifestEntry]) -> dict[str, list[Carried]]:
        """By section, oldest first. Where two corrections speak of one paragraph, the newer has it."""
        heirs, newer = self._heirs(stale, written), _Claims()
        found: dict[str, list[Carried]] = {}
        for made in reversed(stale):
            text = _PersonsText(made, self._format)
            for section, carried in self._carry_one(text, heirs.get(made.id, set()), newer).items():
                found.setdefault(section, []).insert(0, carried)
        return found

    def _heirs(self, stale: Sequence[CorrectionMade], written: Sequence[ManifestEntry]) -> dict[str, set[str]]:
        """For each correction that the output holds, the sections that now stand in those places."""
        now, by_section = list(self._sections), {made.name: made.id for made in stale}
        heirs: dict[str, set[str]] = {}
        for entry, successor in zip(written, _successors([each.section for each in written], now), strict=True):
            sections = self._sharing(paragraphs.parse(entry.blocks))
            if not sections and successor.is_there:
                sections = {now[successor.position]}
            for id_ in [by_section[entry.section]] if entry.section in by_section else entry.made.told:
                heirs.setdefault(id_, set()).update(sections)
        return heirs

    def _sharing(self, source: Sequence[Paragraph]) -> set[str]:
        return {self._section_of[each.id] for each in source if each.id in self._section_of}

    def _carry_one(self, text: "_PersonsText", heirs: set[str], newer: _Claims) -> dict[str, Carried]:
        sections = sorted(self._sharing(text.source) | heirs, key=self._order.__getitem__)
        places = [_Place(section, index) for section in sections for index in range(len(self._sections[section]))]
        if not (places and text.matches):
            return {}
        now = [self._sections[section][index] for section, index in places]
        successors = _successors([each.text_hash for each in text.source], [each.text_hash for each in now])
        same = _unchanged(text.source, now, successors)
        found = {section: Carried(text.made) for section in sections}

        settled = {hash_ for section in sections for hash_ in newer.additions.get(section, ())}
        for after, addition in text.additions(same, settled):
            position = same.get(after, successors[after].position) if after >= 0 else -1
            section, block = places[max(position, 0)]
            if section not in newer.sections:
                found[section].additions.append((block + 1 if position >= 0 else 0, addition))
        newer.additions |= {section: newer.additions.get(section, set()) | text.seen for section in sections}
        newer.sections.update(() if text.made.by_hand else sections)
        for source, wording in text.wordings():
            own = [places[same[index]] for index in source if index in same]
            section, first = own[0] if own else places[0]
            blocks = range(first, first + len(source))
            if own == [(section, block) for block in blocks] and newer.places.isdisjoint(own):
                found[section].wording[blocks] = wording
                newer.places.update(own)
        return {section: each for section, each in found.items() if each.wording or each.additions}


class _PersonsText:
    """A correction's value, matched to the source that it was made on."""

    def __init__(self, made: CorrectionMade, format_: TextFormat) -> None:
        self.made = made
        known = paragraphs.parse(made.subject.blocks)
        self.source = [each for each in known if not each.is_added]
        try:
            self._blocks = format_.blocks(made.value)
        except InputError:
            self.source, self._blocks = [], ()
        self._hashes = [paragraphs.written_hash(self._text(index, index)) for index in range(len(self._blocks))]
        self.seen = {*self._hashes, *(each.written for each in known)}
        self.matches: list[Match] = []
        if made.by_hand and self.source:
            self.matches = list(paragraphs.matches(known, made.value, self._blocks))
        elif [each.outline.kind for each in self.source] == [block.kind for block in self._blocks]:
            # It was written afresh, and so can be matched only if it follows the source block for block.
            self.matches = [Match((index,), (index,)) for index in range(len(self.source))]

    def wordings(self) -> Iterator[tuple[Sequence[int], str]]:
        """Blocks of the source, and the person's text for them. Those that the person took out have none."""
        for match in self.matches:
            if match.source:
                yield match.source, self._text(match.target[0], match.target[-1]) if match.target else ""

    def additions(self, unchanged: Mapping[int, int], settled: set[str]) -> Iterator[tuple[int, Addition]]:
        """Each with the block of the source that it follows, or -1. One that was only moved ends with its source."""
        taken_out = (index for match in self.matches if not match.target for index in match.source)
        outdated = settled | {self.source[index].written for index in taken_out if index not in unchanged}
        after = -1
        for has_source, run in groupby(self.matches, key=lambda match: bool(match.source)):
            if has_source:
                after = max(index for match in run for index in match.source)
                continue
            added = [index for match in run for index in match.target]
            if kept := [each for each in added if self._hashes[each] not in outdated]:
                texts = [self._text(each, each) for each in kept]
                gaps = [self._gap(added[0]), *(self._gap(each + 1) for each in kept)]
                yield after, Addition(_BLANK_LINE.join(texts), _woven(gaps, texts), _nesting("".join(gaps)))

    def _text(self, first: int, last: int) -> str:
        return self.made.value[self._blocks[first].start : self._blocks[last].end]

    def _gap(self, before: int) -> str:
        start = self._blocks[before - 1].end if before else 0
        return self.made.value[start : self._blocks[before].start if before < len(self._blocks) else None]


class _Successor(NamedTuple):
    position: int
    """Of what stands in its place, or if nothing does, of what comes before that place."""
    is_there: bool


def _successors(old: Sequence[str], new: Sequence[str]) -> list[_Successor]:
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [
        _Successor(min(low + step, high - 1), is_there=high > low)
        for _, start, end, low, high in changes
        for step in range(end - start)
    ]


def _unchanged(old: Sequence[Paragraph], new: Sequence[Paragraph], successors: Sequence[_Successor]) -> dict[int, int]:
    """Where each old paragraph is now: known by its id wherever it went, or else by its text in its old place."""
    positions = {each.id: index for index, each in enumerate(new)}
    in_place = {
        index: position
        for index, (position, is_there) in enumerate(successors)
        if is_there and new[position].text_hash == old[index].text_hash
    }
    return in_place | {index: positions[each.id] for index, each in enumerate(old) if each.id in positions}


def put_in(text: str, spans: Sequence[tuple[int, int]], carried: Sequence[Carried]) -> tuple[str, tuple[str, ...]]:
    """A writer's text, whose blocks are at `spans`, with people's in it. Also the corrections that changed it."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    parts = [text[start:end] for start, end in pairwise(edges)]
    gaps, blocks = parts[::2], parts[1::2]
    used: dict[str, None] = {}
    for each in carried:
        for before, addition in reversed(each.additions):
            at = _place_for(addition, gaps, before)
            gaps[at] = _with_addition(gaps[at], addition, is_first=at == 0)
            used[each.made.id] = None
        for place, wording in each.wording.items():
            first, stop = place.start, place.stop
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
