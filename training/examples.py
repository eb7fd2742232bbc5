"""Encode passages into labelled word vectors. Encoding is the slow step, so its results are kept on disk."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from blindread.seats.builtin import checkpoint
from blindread.seats.builtin.encoder import Encoder
from blindread.seats.builtin.features import word_vectors
from blindread.seats.builtin.words import Span
from training.corpus import Passage

_BREAK = "\n\n"


@dataclass(frozen=True, slots=True)
class Examples:
    vectors: NDArray[np.float16]
    fault_lengths: NDArray[np.int32]
    """For each word, the length in characters of the fault that it touches, or 0."""


def join(passages: Sequence[Passage]) -> tuple[str, list[Span]]:
    """The passages as the paragraphs of one text, and their faults' places in it."""
    offsets = accumulate((len(passage.text) + len(_BREAK) for passage in passages), initial=0)
    faults = [(at + start, at + end) for p, at in zip(passages, offsets, strict=False) for start, end in p.faults]
    return _BREAK.join(passage.text for passage in passages), faults


def encode(encoder: Encoder, passages: Sequence[Passage], cache: Path | None) -> Examples:
    """The judged words of passages in one language. Empty `cache` after a change to the features."""
    text, faults = join(passages)
    language = passages[0].language
    key = hashlib.sha256(f"{checkpoint.NAME} {language} {text}".encode()).hexdigest()[:24]
    path = cache / f"{key}.npz" if cache else None
    if path and path.exists():
        with np.load(path) as stored:
            spans, vectors = stored["spans"], stored["vectors"]
    else:
        batches = [(found, rows.astype(np.float16)) for found, rows in word_vectors(encoder, text, language)]
        spans, vectors = (np.concatenate(column) for column in zip(*batches, strict=True))
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(".partial.npz")
            np.savez(draft, spans=spans, vectors=vectors)
            draft.replace(path)

    lengths = np.zeros(len(text), np.int32)
    for start, end in sorted(faults, key=lambda span: span[0] - span[1]):  # The shortest is written last, and wins.
        lengths[start:end] = end - start
    return Examples(vectors, np.array([lengths[start:end].max() for start, end in spans]))
