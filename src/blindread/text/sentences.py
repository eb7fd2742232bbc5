"""Cutting a paragraph that is too long for one section."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import sentencex

from blindread.text.document import Block, Segment

_MOST_BYTES_PER_CHARACTER = 4


def sentence_starts(text: str, block: Block, limit: int) -> list[int]:
    """Where a block may be cut: between sentences, and inside any that has more than `limit` bytes. Never in a mask."""
    # The splitter's rules for English also know the stops of other scripts. One set of rules for every language
    # keeps section ids the same whichever language is given or detected.
    sentences = sentencex.get_sentence_boundaries("en", text[block.start : block.end])
    edges = sorted({block.start, block.end, *(block.start + found["start_index"] for found in sentences)})
    cuts = [cut for start, end in pairwise(edges) for cut in (start, *_inner_cuts(text, start, end, limit))]
    mask_starts = [mask.start for mask in block.masks]

    def allowed(cut: int) -> bool:
        before = bisect_left(mask_starts, cut) - 1
        in_mask = before >= 0 and cut < block.masks[before].end
        return not in_mask and not text[cut].isspace() and block.segments[0].start < cut < block.segments[-1].end

    return [cut for cut in cuts if allowed(cut)]


def _inner_cuts(text: str, start: int, end: int, limit: int) -> Iterator[int]:
    if len(text[start:end].encode()) <= limit:
        return
    step = max(limit // _MOST_BYTES_PER_CHARACTER, 1)
    while end - start > step:
        cut = text.rfind(" ", start + 1, start + step) + 1 or start + step
        while cut < end and unicodedata.category(text[cut]).startswith("M"):
            cut += 1
        if cut < end:
            yield cut
        start = cut


def clip(text: str, block: Block, cuts: Sequence[int]) -> list[Block]:
    """The parts of a block between `cuts`, each with its own share of the segments and masks."""
    edges = [block.start, *cuts, block.end]
    mask_starts = [mask.start for mask in block.masks]
    segment_ends = list(accumulate((segment.end for segment in block.segments), max))
    parts = []
    for start, end in pairwise(edges):
        masks = block.masks[bisect_left(mask_starts, start) : bisect_left(mask_starts, end)]
        last = start + len(text[start:end].rstrip())
        last = max(last, masks[-1].end) if masks else last
        touched = block.segments[bisect_left(segment_ends, start + 1) : bisect_left(segment_ends, last) + 1]
        segments = (Segment(max(each.start, start), min(each.end, last)) for each in touched if each.start < last)
        parts.append(replace(block, start=start, end=last, segments=tuple(segments), masks=masks))
    return parts
