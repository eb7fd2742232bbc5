"""Turn a text into one vector per judged word. Training and review share this, so they cannot drift apart."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from blindread.seats.builtin.encoder import UNKNOWN, Encoder, Tokens, Vectors
from blindread.seats.builtin.prose import Block, blocks
from blindread.seats.builtin.words import Span, judged_words

_WINDOW = 192
"""The most tokens whose vectors come from one pass."""
_MARGIN = 24
"""Tokens of context on each side of a window that is cut from a longer block."""
_WINDOWS_AT_ONCE = 64


@dataclass(frozen=True, slots=True)
class _Window:
    ids: list[int]
    words: list[tuple[Span, slice]]
    """Each word's place in the original text, and its tokens in `ids`."""


def word_vectors(encoder: Encoder, text: str, language: str) -> Iterator[tuple[list[Span], Vectors]]:
    """The judged words in order, with the mean vector of each one's tokens, in batches that keep memory flat."""
    windows = (window for block in blocks(text) for window in _windows(block, encoder.tokenize(block.text), language))
    while batch := list(islice(windows, _WINDOWS_AT_ONCE)):
        states = encoder.encode([window.ids for window in batch])
        spans = [span for window in batch for span, _ in window.words]
        means = [rows[own].mean(axis=0) for window, rows in zip(batch, states, strict=True) for _, own in window.words]
        yield spans, np.stack(means)


def _windows(block: Block, tokens: Tokens, language: str) -> Iterator[_Window]:
    starts, ends = [start for start, _ in tokens.spans], [end for _, end in tokens.spans]
    count = len(tokens.ids)
    if not count:
        return
    size = -(-count // -(-count // _WINDOW))  # Even shares, so that the last window is not a scrap.
    windows: dict[int, _Window] = {}
    for start, end in judged_words(block, set(ends), language):
        first, last = bisect_right(ends, start), bisect_left(starts, end)
        place = block.locate(start, end)
        if place is None or not 0 < last - first <= _MARGIN or UNKNOWN in tokens.ids[first:last]:
            continue
        index = first // size
        left = max(0, index * size - _MARGIN)
        if index not in windows:
            windows[index] = _Window(tokens.ids[left : (index + 1) * size + _MARGIN], [])
        windows[index].words.append((place, slice(first - left, last - left)))
    yield from windows.values()
