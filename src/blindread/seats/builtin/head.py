"""The small network that scores how badly a word fits its context."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from blindread.seats.builtin.encoder import Vectors


@dataclass(frozen=True, slots=True)
class Head:
    """One hidden layer over a word's vector, and the score above which a word gets a note in each language."""

    hidden: Vectors
    bias: Vectors
    output: Vectors
    thresholds: dict[str, float]

    def score(self, vectors: Vectors) -> Vectors:
        return np.maximum(vectors @ self.hidden + self.bias, 0) @ self.output

    def threshold(self, language: str) -> float:
        """A language that was not calibrated gets the strictest threshold of those that were."""
        return self.thresholds.get(language, max(self.thresholds.values()))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            thresholds = dict(zip(stored["languages"].tolist(), stored["thresholds"].tolist(), strict=True))
            return cls(stored["hidden"], stored["bias"], stored["output"], thresholds)

    def save(self, path: Path) -> None:
        np.savez(
            path,
            hidden=self.hidden,
            bias=self.bias,
            output=self.output,
            languages=list(self.thresholds),
            thresholds=list(self.thresholds.values()),
        )
