"""Set each language's threshold for the weights in the package, on the validation split alone."""

import argparse
import asyncio
import json
from collections.abc import Iterable

from blindread.seats.builtin.checkpoint import THRESHOLDS_PATH
from blindread.seats.builtin.provision import provide_encoder
from blindread.seats.builtin.scorer import Scorer
from training.corpus import LANGUAGES, add_corpus_arguments, clean_prose, count_words, join, sample

FALSE_NOTES_PER_1000 = 2.3
"""Under the promised 3, to leave room for sampling error and for other kinds of text."""


def threshold(scores: Iterable[float], words: int) -> float:
    """The score that this much clean prose passes `FALSE_NOTES_PER_1000` times in 1,000 words."""
    return sorted(scores, reverse=True)[int(words * FALSE_NOTES_PER_1000 / 1000)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpus_arguments(parser)
    parser.add_argument("--words", type=int, default=12_000, help="clean words per language, at most")
    args = parser.parse_args()

    scorer = Scorer.load(asyncio.run(provide_encoder()))
    prose = clean_prose(args.data, args.prose)
    thresholds = {}
    for language in LANGUAGES:
        if passages := sample(prose, language, "validation", args.words):
            text = join(passages).text
            words = count_words(text)
            thresholds[language] = round(threshold((score for _, score in scorer.scores(text, language)), words), 3)
            print(f"{language}: {thresholds[language]} on {words:,} words", flush=True)
    THRESHOLDS_PATH.write_text(json.dumps(thresholds, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
