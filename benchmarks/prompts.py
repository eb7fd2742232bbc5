"""The review prompts against professional raters: blind, sighted, blind plus judge, and a GEMBA-MQM-style baseline.

    python -m benchmarks.prompts --data DIR --reviewer SEAT --judge SEAT --sighted SEAT --gemba SEAT --split test

With `inbox:` seats it posts what it can and exits with 3: answer, and run it again. The judge is asked once the
reviewer has answered. Replies are kept in `--store`, so raise a role's PROMPT_VERSION after changing its prompt.
"""

import argparse
import asyncio
import gzip
import json
import random
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from benchmarks.prompts_gemba import gemba_call
from blindread.api.options import driver_for
from blindread.calibration import labelled, scoring
from blindread.calibration.intervals import Figure, bootstrap, rate
from blindread.calibration.labelled import Excerpt, Segment
from blindread.calibration.scoring import Tally
from blindread.calibration.words import count_words
from blindread.errors import AwaitingAnswerError, BlindreadError, SeatError
from blindread.jobs import intake
from blindread.jobs.asker import Asker
from blindread.jobs.driver import Driver
from blindread.jobs.intake import Hints, Text
from blindread.jobs.page import Page
from blindread.log import runs
from blindread.log.events import Finding
from blindread.log.plans import Input, Reviewing, ReviewPlan
from blindread.log.report import Note, Report
from blindread.text.anchor import Span
from blindread.text.sections import split

LANGUAGES = ("en", "de", "zh", "es", "fr", "ru")
ARMS = BLIND, SIGHTED, BOTH, GEMBA = "blind alone", "sighted alone", "blind plus judge", "GEMBA-MQM style"
_ONE_SECTION = 100_000
_LEAST_SEGMENTS = 4
_ARTICLES, _ARTICLE_WORDS, _REFERENCES = 4, 500, 8

Said = Sequence[Note | Finding]


@dataclass(frozen=True, slots=True)
class Clean:
    origin: str
    text: str
    lang: str


def split_of(document: str) -> str:
    """The two directions of a language pair may share an abstract, so the direction does not count."""
    return ("tune", "test")[zlib.crc32(document.rpartition(":")[2].encode()) % 2]


def strata(data: Path, side: str) -> Iterator[list[Segment]]:
    """One for each language's abstracts, and one for its talks."""
    for lang in LANGUAGES:
        own = [each for each in labelled.load(data / f"mqm_{lang}.jsonl.gz") if split_of(each.doc) == side]
        yield from filter(None, ([each for each in own if ("talk" in each.doc) == talk] for talk in (False, True)))


def drawn(groups: Iterable[Iterable[Segment]], seed: int) -> list[Excerpt]:
    ordered = (labelled.excerpts(group, seed) for group in groups)
    return list(labelled.in_turn([each for each in own if len(each.segments) >= _LEAST_SEGMENTS] for own in ordered))


def clean_prose(data: Path, groups: Iterable[Sequence[Segment]], side: str, seed: int) -> Iterator[Clean]:
    """The openings of unsimplified news articles, and human translations in which no rater marked anything."""
    with gzip.open(data / "onestop.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["level"] == "advanced" and split_of(row["title"]) == side]
    for row in random.Random(seed).sample(rows, _ARTICLES):
        paragraphs = row["text"].split("\n\n")
        before = accumulate(map(count_words, paragraphs), initial=0)
        kept = (each for each, words in zip(paragraphs, before, strict=False) if words < _ARTICLE_WORDS)
        yield Clean("news", "\n\n".join(kept), "en")
    references = ([each for each in group if each.system.startswith("ref") and not each.spans] for group in groups)
    for each in drawn(references, seed)[:_REFERENCES]:
        yield Clean("references", each.text, str(each.lang))


class Bench:
    """Asks through the review job itself. What is waiting or has failed gives None, never an empty list."""

    def __init__(self, driver: Driver, seats: argparse.Namespace) -> None:
        self._driver = driver
        self._seats = seats
        self.waiting = 0
        self.failures: list[str] = []

    async def clean(self, prose: Clean) -> Said | None:
        report = await self._review(prose.text, prose.lang, reviewer=self._seats.reviewer)
        return report.notes if report.status == "complete" else None

    async def arms(self, excerpt: Excerpt) -> dict[str, Said] | None:
        """An excerpt counts only if every arm has answered, so that all are scored on the same sample."""
        seats, lang = self._seats, str(excerpt.lang)
        both, sighted = await asyncio.gather(
            self._review(excerpt.text, lang, excerpt.source, reviewer=seats.reviewer, judge=seats.judge),
            self._review(excerpt.text, lang, excerpt.source, judge=seats.sighted),
        )
        gemba = await self._gemba(excerpt, sighted.run)
        if gemba is None or {both.status, sighted.status} != {"complete"}:
            return None
        return {
            BLIND: [note for note in both.notes if note.origin == "blind"],
            SIGHTED: [note for note in sighted.notes if note.origin == "judge"],
            BOTH: [note for note in both.notes if note.origin != "check" and note.ruling != "dismissed"],
            GEMBA: gemba,
        }

    def _taken(self, text: str, lang: str | None = None) -> Input:
        return intake.take_one(self._driver.files, Text(text), Hints("plain", lang=lang))

    async def _review(
        self, text: str, lang: str, source: str = "", *, reviewer: str | None = None, judge: str | None = None
    ) -> Report:
        settings, taken = self._driver.settings, self._taken(text, lang)
        reviewing = Reviewing(
            reviewers=(settings.seat(reviewer),) if reviewer else (),
            judge=settings.seat(judge, "judge") if judge else None,
            purpose="",
            notes_in="en",
        )
        sources = {taken.path: self._taken(source)} if source else {}
        plan = ReviewPlan(inputs=(taken,), sources=sources, reviewing=reviewing, section_size=_ONE_SECTION)
        report = await self._driver.submit(plan)
        self.waiting += len(report.waiting)
        self.failures += (f"{each.seat}: {each.error}" for each in report.failures)
        return report

    async def _gemba(self, excerpt: Excerpt, run: str) -> Said | None:
        store, settings = self._driver.store, self._driver.settings
        call = gemba_call(excerpt.source, excerpt.text, str(excerpt.lang))
        asker = Asker(store, runs.load(store, run), settings.limits)
        try:
            answer = await asker.ask(settings.seat(self._seats.gemba, "judge"), call, "-", 0, unless=lambda: False)
        except AwaitingAnswerError:
            self.waiting += 1
            return None
        except SeatError as error:
            self.failures.append(f"{self._seats.gemba}: {error}")
            return None
        finally:
            await asker.close()
        assert answer
        document = self._driver.files.document(self._taken(excerpt.text))
        page = Page("-", document, split(document, _ONE_SECTION))
        said = {"context", "kind", "severity", "comment"}
        return [
            page.finding(page.sections[0].id, quote=each.quote or "", **each.model_dump(include=said))
            for each in answer.value.findings
        ]


def spans(said: Said) -> list[Span]:
    """Raters mark an omission in the source, so no arm is scored on those."""
    return [(each.place.start, each.place.end) for each in said if each.place and "omission" not in each.kind]


def shown(figure: Figure | None, digits: int = 2) -> str:
    if figure is None:
        return "none"
    interval = "" if figure.low is None else f" ({figure.low:.{digits}f} to {figure.high:.{digits}f})"
    return f"{figure.value:.{digits}f}{interval}"


def row(name: str, tallies: Sequence[Tally], said: Said = ()) -> str:
    quoted = [each for each in said if each.quote.strip()]
    anchored = rate(sum(each.place is not None for each in quoted), len(quoted))
    figures = (shown(figure) for _, figure in scoring.agreement(tallies))
    quotes = f"{shown(anchored, 3)} of {len(quoted)}" if anchored else ""
    return f"| {name} | {scoring.total(tallies).notes:.0f} | {' | '.join(figures)} | {quotes} |"


def lead(pairs: Sequence[tuple[Tally, Tally]]) -> float:
    ours, theirs = (scoring.character_f1(side) or 0 for side in zip(*pairs, strict=True))
    return ours - theirs


def print_agreement(answered: Sequence[tuple[Excerpt, dict[str, Said]]], pool: Sequence[Excerpt]) -> None:
    print(f"{sum(len(each.segments) for each, _ in answered)} segments in {len(answered)} excerpts; 95% intervals.\n")
    print("| arm | notes | precision | recall | character F1 | quotes anchored |\n" + "| --- " * 6 + "|")
    tallies = {arm: [scoring.tally(each, spans(said[arm])) for each, said in answered] for arm in ARMS}
    for arm in ARMS:
        print(row(arm, tallies[arm], [note for _, said in answered for note in said[arm]]))
    print(row("flag everything", [scoring.flag_everything(each) for each, _ in answered]))
    print(row(f"chance, for {BOTH}", [scoring.chance(each, spans(said[BOTH])) for each, said in answered]))
    print(row("one rater against another, in the whole split", scoring.between_raters(pool)))
    paired = bootstrap(list(zip(tallies[BOTH], tallies[GEMBA], strict=True)), lead)
    print(f"\nCharacter F1, {BOTH} less {GEMBA}: {shown(paired, 3)}")


def print_clean(answered: Sequence[tuple[Clean, Said]]) -> None:
    for origin in ("news", "references", "all"):
        own = [(each, said) for each, said in answered if origin in (each.origin, "all")]
        notes, words = sum(len(said) for _, said in own), sum(count_words(each.text) for each, _ in own)
        print(f"Notes per 1,000 clean words, {origin}: {shown(rate(notes, words, 1000), 1)}; {notes} in {words:,}")


def print_notes(answered: Sequence[tuple[Excerpt, dict[str, Said]]], clean: Sequence[tuple[Clean, Said]]) -> None:
    for excerpt, said in answered:
        print(f"\n## {excerpt.segments[0].doc}, {excerpt.segments[0].system}")
        errors = [(at + start, at + end) for at, each in excerpt.placed() for own in each.errors for start, end in own]
        print("raters:", [excerpt.text[start:end] for start, end in errors])
        for arm in ARMS:
            for note in said[arm]:
                hit = any(scoring.touches(span, errors) for span in spans([note]))
                print(f"{arm}: {'hit ' if hit else 'miss'} {note.severity} {note.quote!r} {note.comment!r}")
    for prose, notes in clean:
        for note in notes:
            print(f"clean {prose.origin}: {note.severity} {note.quote!r} {note.comment!r}")


async def measure(given: argparse.Namespace) -> int:
    groups = list(strata(given.data, given.split))
    pool = drawn(groups, given.seed)
    sample, prose = labelled.take(pool, given.sample), list(clean_prose(given.data, groups, given.split, given.seed))
    with driver_for({"store": given.store}) as driver:
        bench = Bench(driver, given)
        answered = [(each, said) for each in sample if (said := await bench.arms(each)) is not None]
        clean = [(each, notes) for each in prose if (notes := await bench.clean(each)) is not None]
    for failure in bench.failures:
        print(f"Failed, and left out: {failure!r}", file=sys.stderr)
    if bench.waiting:
        print(f"{bench.waiting} requests wait in the inbox. Answer them, and run this again.", file=sys.stderr)
        return 3
    if answered:
        print_agreement(answered, pool)
    print_clean(clean)
    if given.notes:
        print_notes(answered, clean)
    return 2 if bench.failures else 0


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="holds mqm_* and onestop")
    for role in ("reviewer", "judge", "sighted", "gemba"):
        parser.add_argument(f"--{role}", required=True, metavar="SEAT")
    parser.add_argument("--split", choices=("tune", "test"), default="tune")
    parser.add_argument("--sample", type=int, default=90, metavar="N", help="segments (default: 90)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--store", required=True, metavar="PATH")
    parser.add_argument("--notes", action="store_true", help="also list every note beside the raters' spans")
    try:
        return asyncio.run(measure(parser.parse_args(argv)))
    except BlindreadError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    sys.exit(main())
