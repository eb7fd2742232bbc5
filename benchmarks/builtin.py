"""Measure the `builtin` seat as shipped, on documents that training and calibration never saw.

python -m benchmarks.builtin --data DIR [--prose DIR]
"""

import argparse
import asyncio
import json
import math
import os
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from blindread.calls.request import Request
from blindread.seats.base import SeatSpec
from blindread.seats.builtin import BuiltinSeat
from blindread.seats.builtin.encoder import Encoder
from blindread.seats.builtin.provision import provide_encoder
from blindread.seats.builtin.words import Span
from training.corpus import LANGUAGES, Passage, clean_prose, count_words, sample
from training.examples import join
from training.faults import Planter

CORES = 2
SECTION_BYTES = 4_000
CATCH_TARGETS = {"en": 0.60, "de": 0.45, "es": 0.45, "zh": 0.45}
MOST_FALSE_NOTES = 3.0
SPEED_TARGET = 1_200


@dataclass(slots=True)
class Tally:
    words: int = 0
    notes: int = 0
    faults: int = 0
    caught: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0


def sections(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    section: list[Passage] = []
    for passage in passages:
        if section and sum(len(p.text.encode()) for p in (*section, passage)) > SECTION_BYTES:
            yield section
            section = []
        section.append(passage)
    yield section


async def noted_spans(seat: BuiltinSeat, text: str, language: str) -> list[Span]:
    given = {"text": text, "part": 1, "parts": 1, "lang": language, "notes_in": "en", "purpose": ""}
    completion = await seat.answer(Request("benchmark", "builtin", "review", "", "", {}, given))
    spans = []
    for note in json.loads(completion.text)["notes"]:
        start = text.index(note["context"]) + note["context"].index(note["quote"])
        spans.append((start, start + len(note["quote"])))
    return spans


async def review(seat: BuiltinSeat, passages: Sequence[Passage]) -> Tally:
    tally = Tally()
    for section in sections(passages):
        text, faults = join(section)
        began, cpu_began = time.perf_counter(), time.process_time()
        notes = await noted_spans(seat, text, section[0].language)
        tally.seconds += time.perf_counter() - began
        tally.cpu_seconds += time.process_time() - cpu_began
        tally.words += count_words(text)
        tally.notes += len(notes)
        tally.faults += len(faults)
        tally.caught += sum(any(left < end and start < right for left, right in notes) for start, end in faults)
    return tally


def wilson(hits: int, trials: int, z: float = 1.96) -> tuple[float, float]:
    """The 95% interval of a share."""
    centre, spread = hits + z * z / 2, z * math.sqrt(hits * (trials - hits) / trials + z * z / 4)
    return (centre - spread) / (trials + z * z), (centre + spread) / (trials + z * z)


def table_row(language: str, clean: Tally, planted: Tally) -> str:
    caught, false_notes = planted.caught / planted.faults, 1000 * clean.notes / clean.words
    target = "none"
    if wanted := CATCH_TARGETS.get(language):
        target = f"{wanted:.0%}: {'met' if caught >= wanted and false_notes <= MOST_FALSE_NOTES else 'missed'}"
    fewest, most = (1000 * share for share in wilson(clean.notes, clean.words))
    low, high = wilson(planted.caught, planted.faults)
    cells = (
        language,
        f"{caught:.0%} ({low:.0%}–{high:.0%})",
        f"{planted.faults:,}",
        f"{false_notes:.1f} ({fewest:.1f}–{most:.1f})",
        f"{clean.words:,}",
        target,
        f"{clean.words / clean.seconds:,.0f}",
        f"{clean.words / clean.cpu_seconds:,.0f}",
    )
    return f"| {' | '.join(cells)} |"


async def measure(prose: list[Passage], languages: Sequence[str], words: int, seed: int) -> None:
    seat = BuiltinSeat(SeatSpec("builtin"))
    await seat.prepare()
    encoder = Encoder(await provide_encoder())
    print(f"Targets: at most {MOST_FALSE_NOTES:g} notes per 1,000 clean words; {SPEED_TARGET:,} words/s.\n")
    print("| language | caught | planted | notes per 1,000 | clean words | target | words/s | words per CPU second |")
    print("| --- " * 8 + "|")
    for language in languages:
        if passages := sample(prose, language, "test", words):
            planter = Planter(encoder, language, (p for p in prose if (p.language, p.split) == (language, "test")))
            rng = random.Random(f"{seed} {language}")
            planted = [planter.plant(passage, 1, rng) for passage in passages]
            print(table_row(language, await review(seat, passages), await review(seat, planted)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="folder with mqm_*.jsonl.gz and onestop.jsonl.gz")
    parser.add_argument("--prose", type=Path, help="more clean prose, as LANG/SOURCE.DOCUMENT.txt")
    parser.add_argument("--languages", nargs="+", default=LANGUAGES, metavar="LANG")
    parser.add_argument("--words", type=int, default=8_000, help="clean words per language, at most")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    asyncio.run(measure(clean_prose(args.data, args.prose), args.languages, args.words, args.seed))


if __name__ == "__main__":
    main()
