"""Train the head of `builtin`, and set its thresholds on the validation split. The test split is never read."""

import argparse
import asyncio
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from blindread.seats.builtin.encoder import Encoder, Vectors
from blindread.seats.builtin.head import Head
from blindread.seats.builtin.provision import provide_encoder
from blindread.seats.builtin.seat import HEAD_PATH
from training.corpus import LANGUAGES, Passage, clean_prose, count_words, rated_translations, sample
from training.examples import Examples, encode
from training.faults import Planter
from training.fit import Settings, fit

TRAINING_WORDS = {"en": 90_000, "de": 36_000, "es": 36_000, "zh": 36_000, "ko": 24_000, "ja": 24_000}
OTHER_TRAINING_WORDS = 12_000
WORDS_PER_FAULT = 11
RATED_WORDS = 3_000
RATED_WEIGHT = 0.3
"""Raters saw the source, so much of what they marked cannot be seen blind."""
LONGEST_RATED_FAULT = 20
"""In characters. A longer span does not say which of its words is wrong."""
VALIDATION_WORDS = 8_000
FALSE_NOTES_PER_1000 = 2.0
"""Under the promised 3, to leave room for sampling error and for other kinds of text."""
_SHARD = 200

Labelled = tuple[NDArray[np.float16], NDArray[np.bool_], Vectors]
"""Word vectors, whether each word is wrong, and its weight in the loss."""


@dataclass(frozen=True, slots=True)
class Trainer:
    encoder: Encoder
    clean: list[Passage]
    rated: list[Passage]
    cache: Path | None
    seed: int
    scale: float

    def examples(self, language: str) -> Iterator[Labelled]:
        for found in chain.from_iterable(map(self._encoded, self._planted(language))):
            yield found.vectors, found.fault_lengths > 0, np.ones(len(found.vectors), np.float32)
        for found in self._encoded(sample(self.rated, language, "train", RATED_WORDS)):
            usable = found.fault_lengths <= LONGEST_RATED_FAULT
            weights = np.full(usable.sum(), RATED_WEIGHT, np.float32)
            yield found.vectors[usable], found.fault_lengths[usable] > 0, weights

    def threshold(self, head: Head, language: str) -> float | None:
        """The score that clean validation prose passes `FALSE_NOTES_PER_1000` times in 1,000 words."""
        passages = sample(self.clean, language, "validation", VALIDATION_WORDS)
        if not passages:
            return None
        scores = np.concatenate([head.score(found.vectors.astype(np.float32)) for found in self._encoded(passages)])
        allowed = int(sum(count_words(passage.text) for passage in passages) * FALSE_NOTES_PER_1000 / 1000)
        return float(np.sort(scores)[-allowed - 1])

    def _planted(self, language: str) -> Iterator[list[Passage]]:
        """Half of the text with wrong words drawn by frequency, and half with words drawn evenly."""
        prose = [p for p in self.clean if (p.language, p.split) == (language, "train")]
        words = round(TRAINING_WORDS.get(language, OTHER_TRAINING_WORDS) * self.scale)
        passages = sample(prose, language, "train", words)
        middle = len(passages) // 2
        rng = random.Random(f"{self.seed} {language} train")
        for half, evenly in ((passages[:middle], False), (passages[middle:], True)):
            planter = Planter(self.encoder, language, prose, evenly=evenly)
            yield [
                planter.plant(p, round(rng.uniform(0, 2) * count_words(p.text) / WORDS_PER_FAULT), rng) for p in half
            ]

    def _encoded(self, passages: list[Passage]) -> Iterator[Examples]:
        for first in range(0, len(passages), _SHARD):
            yield encode(self.encoder, passages[first : first + _SHARD], self.cache)


def train(trainer: Trainer, settings: Settings) -> Head:
    shards: list[Labelled] = []
    for language in LANGUAGES:
        print(f"encoding {language}", flush=True)
        shards += trainer.examples(language)
    vectors, wrong, weights = (np.concatenate(column) for column in zip(*shards, strict=True))
    print(f"fitting on {len(wrong):,} words, {wrong.sum():,} of them wrong", flush=True)
    head = fit(vectors, wrong, weights, settings, trainer.seed)
    thresholds = {language: trainer.threshold(head, language) for language in LANGUAGES}
    return replace(head, thresholds={language: value for language, value in thresholds.items() if value is not None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder with mqm_*.jsonl.gz and onestop.jsonl.gz")
    parser.add_argument("--prose", type=Path, help="more clean prose, as LANG/SOURCE.DOCUMENT.txt")
    parser.add_argument("--cache", type=Path, help="folder that keeps encoded words between runs")
    parser.add_argument("--out", type=Path, default=HEAD_PATH, help="by default, the head in the package")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the amount of text with planted faults")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    encoder = Encoder(asyncio.run(provide_encoder()))
    clean, rated = clean_prose(args.data, args.prose), rated_translations(args.data)
    head = train(Trainer(encoder, clean, rated, args.cache, args.seed, args.scale), Settings())
    head.save(args.out)
    print(f"wrote {args.out}, with thresholds for {', '.join(head.thresholds)}")


if __name__ == "__main__":
    main()
