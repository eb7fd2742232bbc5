"""What a correction remembers of its section's source, and which of its own paragraphs stands for which of those."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from blindread.jobs.write import grain, likeness
from blindread.text.align import Match, Outline, align, outline
from blindread.text.digest import digest
from blindread.text.document import Block
from blindread.text.sections import Section

UNKNOWN = "-"
_ADDED = "+"
_HEAD_START = 20
"""Characters in favour of the earlier block, since people add to what they have just read."""


class Paragraph(NamedTuple):
    """A block of the source, or one that a person added. As a string, it is stored in manifests and corrections."""

    id: str
    """A hash of its text. If the source repeats it, a hyphen and what tells it from the others follow."""
    outline: Outline
    written: str = UNKNOWN
    """A hash of what was written for it."""
    sample: str = UNKNOWN
    """Of the same text, by which it is known when it has been reworded."""

    @property
    def text_hash(self) -> str:
        return self.id.partition("-")[0]

    @property
    def is_added(self) -> bool:
        return self.id == _ADDED

    def __str__(self) -> str:
        return f"{self.id} {self.outline.kind} {self.outline.size} {self.written} {self.sample}"


def of_source(text: str, sections: Sequence[Section]) -> dict[str, list[Paragraph]]:
    """By section. Equal paragraphs are told apart by those before them."""
    blocks = {each.id: grain.of_section(text, each) for each in sections}
    hashes = {
        block.start: grain.wording_hash(text[block.start : block.end], 10) for own in blocks.values() for block in own
    }
    counts, ids, last = Counter(hashes.values()), {}, ""
    for start, own in hashes.items():
        ids[start] = last = own if counts[own] == 1 else f"{own}-{digest(last, size=10)}"
    return {id_: [Paragraph(ids[block.start], _shape(text, block)) for block in own] for id_, own in blocks.items()}


def parse(described: Sequence[str]) -> list[Paragraph]:
    """None at all if one is damaged."""
    try:
        fields = map(str.split, described)
        return [
            Paragraph(id_, Outline(kind, int(size)), written, sample) for id_, kind, size, written, sample in fields
        ]
    except ValueError:
        return []


def without_added(known: Iterable[Paragraph]) -> list[Paragraph]:
    return [each for each in known if not each.is_added]


def written_hash(text: str) -> str:
    return grain.wording_hash(text, 6)


def recognised(known: Sequence[Paragraph], text: str, blocks: Sequence[Block]) -> list[Paragraph]:
    """Each that a person has reworded in part is given the hash of its new text, wherever that now stands."""
    texts = grain.texts(text, blocks)
    hashes = [written_hash(each) for each in texts]
    old, new = {each.written for each in known}, set(hashes)
    gone = {
        index: each.sample for index, each in enumerate(known) if each.written not in new and each.sample != UNKNOWN
    }
    found = likeness.pairs(gone, {index: each for index, each in enumerate(texts) if gone and hashes[index] not in old})
    return [each._replace(written=hashes[found[at]]) if at in found else each for at, each in enumerate(known)]


def with_samples(known: Iterable[Paragraph], texts: Sequence[str]) -> list[Paragraph]:
    samples = {written_hash(each): likeness.sample(each) for each in texts}
    return [each._replace(sample=samples.get(each.written, UNKNOWN)) for each in known]


def after_edit(known: Sequence[Paragraph], text: str, blocks: Sequence[Block]) -> Iterator[Paragraph]:
    """What each paragraph of an edited text stands for. Kept, it leaves only the next edit to be worked out."""
    known = recognised(known, text, blocks)
    source = without_added(known)
    for match in matches(known, text, blocks):
        theirs = [_added(text, blocks[index]) for index in match.target]
        if not match.source:
            yield from theirs
        elif len(match.source) == len(theirs) == 1:
            yield source[match.source[0]]._replace(written=theirs[0].written)
        else:
            yield from (source[index] for index in match.source)


def _added(text: str, block: Block) -> Paragraph:
    return Paragraph(_ADDED, _shape(text, block), written_hash(text[block.start : block.end]))


def matches(known: Sequence[Paragraph], text: str, blocks: Sequence[Block]) -> Iterator[Match]:
    """Their sources count only the blocks of the source, so what a person added, now or before, has none."""
    numbers = {index: number for number, index in enumerate(i for i, each in enumerate(known) if not each.is_added)}
    for match in _matches(known, text, blocks):
        if (source := tuple(numbers[index] for index in match.source if index in numbers)) or match.target:
            yield Match(source, match.target)


def _matches(source: Sequence[Paragraph], text: str, blocks: Sequence[Block]) -> Iterator[Match]:
    """The paragraphs that were left alone are certain. Only those between them are aligned by length."""
    hashes = [written_hash(each) for each in grain.texts(text, blocks)]
    changes = SequenceMatcher(None, [each.written for each in source], hashes, autojunk=False).get_opcodes()
    for _, start, end, low, high in changes:
        if end - start == high - low:
            yield from (Match((start + step,), (low + step,)) for step in range(end - start))
            continue
        own, theirs = [each.outline for each in source[start:end]], [_shape(text, each) for each in blocks[low:high]]
        for found in [Match((0,), tuple(range(high - low)))] if len(own) == 1 else align(own, theirs):
            match = Match(tuple(start + each for each in found.source), tuple(low + each for each in found.target))
            if len(match.source) == 1 and len(match.target) > 1:
                yield from _split_or_added(match, source[match.source[0]].outline, text, blocks)
            else:
                yield match


def _split_or_added(match: Match, source: Outline, text: str, blocks: Sequence[Block]) -> Iterator[Match]:
    """Several blocks stand for one if together they have its length. Otherwise one does, and the rest were added."""
    own = [blocks[index] for index in match.target]
    sizes = [_shape(text, block).size for block in own]
    has_markup_between = any(text[first.end : second.start].strip(" \t\r\n>") for first, second in pairwise(own))
    misses = [abs(size - source.size) for size in sizes]
    likeliest = min(range(len(own)), key=lambda at: (own[at].kind != source.kind, misses[at] + at * _HEAD_START))
    is_prose = all(block.kind == "paragraph" for block in own)
    if abs(sum(sizes) - source.size) < misses[likeliest] and is_prose and not has_markup_between:
        yield match
        return
    for index, target in enumerate(match.target):
        yield Match(match.source if index == likeliest else (), (target,))


def _shape(text: str, block: Block) -> Outline:
    return Outline(block.kind, outline(text, block).size)


class Ledger:
    """What the paragraphs of an output stand for, to be recognised in the next one."""

    def __init__(self, known: Iterable[Paragraph]) -> None:
        self._written: dict[str, str] = {}
        self._added: dict[str, Paragraph] = {}
        for each in known:
            if each.is_added:
                self._added[each.written] = each
            else:
                self._written[each.id] = each.written
                self._written.setdefault(each.text_hash, each.written)

    def trace(self, source: Sequence[Paragraph], hashes: Sequence[str]) -> list[Paragraph]:
        """`source` has the hashes of a writer's blocks, and `hashes` are those of a text that people have changed."""
        traced = []
        for each in source:
            likely = self._written.get(each.id), self._written.get(each.text_hash), each.written
            traced.append(each._replace(written=next((h for h in likely if h and h in hashes), UNKNOWN)))
        places, at = {each.written: index for index, each in enumerate(traced)}, 0
        before: list[list[Paragraph]] = [[] for _ in range(len(traced) + 1)]
        for hash_ in hashes:
            if hash_ in places:
                at = places[hash_] + 1
            elif hash_ in self._added:
                before[at].append(self._added[hash_])
        return [*before[0], *(each for own, rest in zip(traced, before[1:], strict=True) for each in (own, *rest))]
