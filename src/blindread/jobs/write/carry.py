"""Keeping a person's wording for the paragraphs that did not change, when the section around them did."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from blindread.errors import InputError
from blindread.formats.base import TextFormat
from blindread.jobs.page import Page
from blindread.log.events import CorrectionMade
from blindread.text.align import Match, Outline, align, outline
from blindread.text.retrace import fingerprint
from blindread.text.sections import Section


class _Described(NamedTuple):
    passage: str
    outline: Outline
    written: str
    """A hash of what was written for it, or `-`."""


def describe_blocks(source: Page, section: Section, version: Page | None = None) -> tuple[str, ...]:
    """What a correction remembers of each paragraph of its source."""
    written = [_hash(text) for text in version.block_texts(section.id)] if version else []
    if len(written) != len(section.blocks):
        written = ["-"] * len(section.blocks)
    return tuple(
        f"{source.passages[block.start]} {block.kind} {outline(source.document.text, block).size} {hash_}"
        for block, hash_ in zip(section.blocks, written, strict=True)
    )


def wording(made: CorrectionMade, format_: TextFormat) -> dict[str, str]:
    """The person's text for each paragraph of the source, by the paragraph's id, as far as that can be told."""
    try:
        fields = map(str.split, made.subject.blocks)
        source = [_Described(id_, Outline(kind, int(size)), written) for id_, kind, size, written in fields]
        blocks = format_.blocks(made.value)
    except (ValueError, InputError):
        return {}
    edges = [0, *(block.start for block in blocks[1:]), len(made.value)]
    chunks = [made.value[start:end] for start, end in pairwise(edges)]
    if not made.by_hand:  # it was written afresh, and need not follow the source
        follows = [each.outline.kind for each in source] == [block.kind for block in blocks]
        return {each.passage: chunk for each, chunk in zip(source, chunks, strict=False) if follows}
    theirs = [Outline(block.kind, outline(made.value, block).size) for block in blocks]
    hashes = [_hash(made.value[block.start : block.end]) for block in blocks]
    pairs = _with_additions(_matches(source, theirs, hashes))
    return {source[own].passage: "".join(chunks[index] for index in target) for own, target in pairs}


def _matches(source: Sequence[_Described], theirs: Sequence[Outline], hashes: Sequence[str]) -> Iterator[Match]:
    """The paragraphs that were left alone are certain. Only those between them are aligned by length."""
    changes = SequenceMatcher(None, [each.written for each in source], hashes, autojunk=False).get_opcodes()
    for _, start, end, low, high in changes:
        if end - start == high - low:
            yield from (Match((start + step,), (low + step,)) for step in range(end - start))
            continue
        for match in align([each.outline for each in source[start:end]], theirs[low:high]):
            yield Match(tuple(start + index for index in match.source), tuple(low + index for index in match.target))


def _with_additions(matches: Iterable[Match]) -> Iterator[tuple[int, list[int]]]:
    """A paragraph that was added goes with the one before it. Paragraphs that were joined cannot be told apart."""
    groups: list[tuple[tuple[int, ...], list[int]]] = []
    waiting: list[int] = []
    for match in matches:
        if match.source:
            groups.append((match.source, [*waiting, *match.target]))
            waiting = []
        else:
            (groups[-1][1] if groups else waiting).extend(match.target)
    return ((source[0], target) for source, target in groups if len(source) == 1)


def _hash(text: str) -> str:
    return fingerprint(text)[:6]
