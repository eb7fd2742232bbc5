"""How well a panel's findings match people's labels, for any seats.

    python -m benchmarks.panel --data DIR --tier strong=SEAT [--tier weak=SEAT] [--sample N]

With `inbox:` seats, answer the requests and run it again, until it no longer exits with 3.
"""

import argparse
import asyncio
import gzip
import json
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import blindread
from blindread import PanelReport
from blindread.log.events import Divergence

Row = dict[str, Any]

SEED = 4
TUNING_SAMPLE = 40
RESAMPLES = 2000
BRIEFS = {
    "reqeval_train": "You must build a system that meets this requirement.",
    "ambient": "You must say exactly what this sentence claims.",
    "onestop": "You must be able to retell this article accurately.",
}
OPENING_WORDS = 250


def load(data: Path, name: str) -> list[Row]:
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def balanced(rows: Sequence[Row], size: int) -> list[Row]:
    """Half of each label, from the rows that were not looked at while the prompt was written."""
    seen = _drawn(rows, TUNING_SAMPLE)
    return _drawn([row for row in rows if row not in seen], size)


def _drawn(rows: Sequence[Row], size: int) -> list[Row]:
    chance = random.Random(SEED)
    halves = ([row for row in rows if bool(row["ambiguous"]) == label] for label in (True, False))
    sample = [row for half in halves for row in chance.sample(half, min(size // 2, len(half)))]
    return chance.sample(sample, len(sample))


def paired_levels(rows: Sequence[Row], size: int) -> list[Row]:
    """The opening of the same articles at both levels, cut at a paragraph."""
    titles = sorted({row["title"] for row in rows})
    chosen = random.Random(SEED).sample(titles, min(size // 2, len(titles)))
    return [
        row | {"text": _opening(row["text"])}
        for row in rows
        if row["title"] in chosen and row["level"] != "intermediate"
    ]


def _opening(text: str) -> str:
    kept: list[str] = []
    for paragraph in filter(str.strip, text.splitlines()):
        if len(" ".join(kept).split()) < OPENING_WORDS:
            kept.append(paragraph)
    return "\n\n".join(kept)


def ambiguity(row: Row, report: PanelReport) -> float:
    """The strongest tier's dissent plus the rival share that it expects, at the worst point.

    ReqEval labels one pronoun, so there only the quotes that hold it count.
    """

    def counts(quote: str) -> bool:
        start, pronoun = row["text"].find(quote), row.get("pronoun")
        return not pronoun or 0 <= start <= pronoun["start"] < start + len(quote)

    def dissent(point: Divergence) -> float:
        takers = [reading.tiers[report.tiers[0]] for reading in point.readings]
        return 1 - max(takers) / sum(takers) if any(takers) else 0

    strongest = (each.reports[0].points for each in report.reviews if each.tier == report.tiers[0])
    shares = [max((point.rival_share or 0 for point in own if counts(point.quote)), default=0) for own in strongest]
    return fmean(shares) + max((dissent(each) for each in report.divergences if counts(each.quote)), default=0)


def auc(scored: Sequence[tuple[float, bool]]) -> float:
    positives, negatives = ([score for score, label in scored if label == wanted] for wanted in (True, False))
    return fmean([(p > n) + (p == n) / 2 for p in positives for n in negatives] or [0.5])


def with_interval(measure: Callable[[Sequence[Any]], float], sample: Sequence[Any]) -> str:
    chance = random.Random(SEED)
    values = sorted(measure(chance.choices(sample, k=len(sample))) for _ in range(RESAMPLES))
    return f"{measure(sample):.2f} ({values[RESAMPLES // 40]:.2f} to {values[-RESAMPLES // 40]:.2f})"


def summarise(name: str, results: Sequence[tuple[Row, PanelReport]]) -> None:
    print(f"{name}, {len(results)} texts, with 95% bootstrap intervals")
    if name == "onestop":
        for level in ("elementary", "advanced"):
            for diagnosis in ("complex", "ambiguous"):
                called = [_is_called(report, diagnosis) for row, report in results if row["level"] == level]
                print(f"  {level} called {diagnosis}: {with_interval(fmean, called)}")
        return
    scores: dict[str, Callable[[Row, PanelReport], float]] = {
        "panel": ambiguity,
        "length": lambda row, _: len(row["text"]),
    }
    for label, score in scores.items():
        print(
            f"  AUC of {label}: {with_interval(auc, [(score(*each), bool(each[0]['ambiguous'])) for each in results])}"
        )
    for wanted in (True, False):
        called = [_is_called(report, "ambiguous") for row, report in results if bool(row["ambiguous"]) == wanted]
        print(f"  labelled {'ambiguous' if wanted else 'clear'} and called ambiguous: {with_interval(fmean, called)}")


def _is_called(report: PanelReport, diagnosis: str) -> bool:
    return any(each.diagnosis == diagnosis for each in report.divergences)


async def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--tier", action="append", required=True, metavar="NAME=SEAT")
    parser.add_argument("--set", action="append", choices=list(BRIEFS))
    parser.add_argument("--sample", type=int, default=60, help="texts from each set")
    parser.add_argument("--readers", action="append", metavar="N|NAME=N")
    parser.add_argument("--comparator")
    parser.add_argument("--store")
    given = parser.parse_args()
    status = 0
    for name in given.set or BRIEFS:
        rows = (paired_levels if name == "onestop" else balanced)(load(given.data, name), given.sample)
        seats = {"tiers": given.tier, "readers": given.readers, "comparator": given.comparator, "store": given.store}
        reports = [
            await blindread.apanel(
                blindread.Text(row["text"], "a.txt"), brief=BRIEFS[name], lang="en", notes_in="en", **seats
            )
            for row in rows
        ]
        if unfinished := [each.status for each in reports if each.status != "complete"]:
            print(f"{name}: {len(unfinished)} of {len(rows)} panels are not complete")
            status = 3 if "waiting" in unfinished else 2
        else:
            summarise(name, list(zip(rows, reports, strict=True)))
    return status


if __name__ == "__main__":
    raise SystemExit(asyncio.run(main()))
