"""The converted encoder: text in, one vector per token out."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from blindread.errors import SeatUnavailableError
from blindread.seats.builtin.checkpoint import PIECES

START, END, UNKNOWN = 0, 2, 3
WIDTH = 768
_MOST_THREADS = 8

Vectors = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Tokens:
    """Model ids, and the code points that each covers, with the space before it."""

    ids: list[int]
    spans: list[tuple[int, int]]


class Encoder:
    """Runs one sequence per core. That needs no padding, and does not stall when the cores are shared."""

    def __init__(self, folder: Path) -> None:
        self._threads = min(_usable_cores(), _MOST_THREADS)
        try:
            self._pieces = SentencePieceProcessor(model_file=str(folder / PIECES.name))
            self._model = ctranslate2.Encoder(str(folder), inter_threads=self._threads, intra_threads=1)
        except (OSError, RuntimeError, ValueError) as error:
            raise SeatUnavailableError(
                f"cannot load the encoder in {folder} ({error}). Delete that folder, and it is set up again."
            ) from error

    def tokenize(self, text: str) -> Tokens:
        found = self._pieces.encode(text, return_type="offset_mapping")
        # The model's ids are SentencePiece's moved up by one, except for the unknown piece.
        return Tokens([piece + 1 if piece else UNKNOWN for piece in found["ids"]], found["offsets"])

    def encode(self, sequences: Sequence[Sequence[int]]) -> list[Vectors]:
        """One row per id, for each sequence of at most 510 ids."""
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(self._encode_one, sequences))

    def _encode_one(self, ids: Sequence[int]) -> Vectors:
        output = self._model.forward_batch([[START, *ids, END]])
        return np.array(output.last_hidden_state, dtype=np.float32)[0, 1:-1]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
