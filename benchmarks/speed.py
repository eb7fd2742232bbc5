"""Measure blindread's own costs, on generated text and a loopback server. Exits with 1 if a target is missed.

python -m benchmarks.speed [--only NAME] [--repeats N] [--seed N]
"""

import argparse
import asyncio
import json
import os
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory, mkdtemp

import httpx2

import blindread
from benchmarks import books
from benchmarks.timing import Finished, Timing, fastest, in_new_process, time_call, time_command
from tests.loopback import Loopback, Received, Reply

COMMAND = str(Path(sysconfig.get_path("scripts"), "blindread"))

BOOK_WORDS, GROWTH = 50_000, 10
EDITED_WORDS, EDITS = 10_000, 300
SECTIONS, LATENCY_SECONDS, CONCURRENCIES = 200, 0.2, (8, 32)

MOST_HELP_SECONDS = 0.15
MOST_RERUN_SECONDS = 1.0
MOST_SECTIONS_PER_EDIT = 2
MOST_OVERHEAD = 1.15
MOST_GROWTH = 15
"""Linear growth is 10 and quadratic 100. The margin is for noise in the smaller measurement."""


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    measured: str
    target: str
    met: bool

    def __str__(self) -> str:
        return f"{'met' if self.met else 'MISSED':6}  {self.name}: {self.measured}; target: {self.target}"


def help_text(_: Random, repeats: int) -> Iterator[Figure]:
    best = fastest(time_command([COMMAND, "--help"]) for _ in range(5 * repeats)).timing
    yield Figure("--help", str(best), f"under {MOST_HELP_SECONDS} s", best.wall < MOST_HELP_SECONDS)


def rerun(random: Random, repeats: int) -> Iterator[Figure]:
    book, store = books.book(random, BOOK_WORDS), _new_store()
    with Loopback(_one_note) as server:
        _review_by_command(book, server, store)
        server.received.clear()
        best = fastest(_review_by_command(book, server, store) for _ in range(repeats)).timing
    yield Figure(
        f"unchanged rerun of {BOOK_WORDS:,} words",
        f"{len(server.received)} calls, {best}",
        f"0 calls, under {MOST_RERUN_SECONDS} s",
        not server.received and best.wall < MOST_RERUN_SECONDS,
    )


def edits(random: Random, _: int) -> Iterator[Figure]:
    for headings in (True, False):
        book = books.book(random, EDITED_WORDS, headings=headings)
        with Loopback(_one_note) as server:
            asked = in_new_process(_sections_asked, random, book, server.seat())
        yield Figure(
            f"{EDITS} one-word edits, {'with' if headings else 'without'} headings",
            ", ".join(f"{count} ask {sections}" for sections, count in sorted(asked.items())),
            f"at most {MOST_SECTIONS_PER_EDIT} sections",
            max(asked) <= MOST_SECTIONS_PER_EDIT,
        )


def overhead(random: Random, repeats: int) -> Iterator[Figure]:
    manual = books.manual(random, SECTIONS)
    for concurrency in CONCURRENCIES:
        with Loopback(partial(_one_note, delay=LATENCY_SECONDS)) as server:
            ours = in_new_process(_time_library, manual, server.seat(), concurrency, repeats)
            bodies = [each.body for each in server.received[-SECTIONS:]]
            bare = in_new_process(_time_bare_client, bodies, server.url + server.received[0].path, concurrency, repeats)
        if server.peak != concurrency:
            raise RuntimeError(f"{server.peak} requests were in flight at once, not {concurrency}")
        ratio = ours.wall / bare.wall
        yield Figure(
            f"{SECTIONS} sections at {LATENCY_SECONDS} s, {concurrency} at once",
            f"{ratio:.2f} times, {ours} against {bare}",
            f"at most {MOST_OVERHEAD} times a bare client",
            ratio <= MOST_OVERHEAD,
        )


def growth(random: Random, repeats: int) -> Iterator[Figure]:
    """The cost of one paragraph is taken off, or start-up would hide growth that is faster than linear."""

    def first_review(words: int) -> Finished:
        book = books.book(random, words)
        with Loopback(_one_note) as server:
            return fastest(_review_by_command(book, server, _new_store()) for _ in range(repeats))

    runs = [first_review(words) for words in (1, BOOK_WORDS, GROWTH * BOOK_WORDS)]
    for name, (floor, small, large) in {
        "seconds": [run.timing.wall for run in runs],
        "CPU seconds": [run.timing.cpu for run in runs],
        "peak MiB": [run.peak_mib for run in runs],
    }.items():
        ratio = (large - floor) / (small - floor)
        yield Figure(
            f"{name} for a paragraph, {BOOK_WORDS:,} and {GROWTH * BOOK_WORDS:,} words",
            f"{floor:.2f}, {small:.2f}, {large:.2f}: {ratio:.1f} times, start-up aside",
            f"at most {MOST_GROWTH} times",
            ratio <= MOST_GROWTH,
        )


def _one_note(received: Received, delay: float = 0.0) -> Reply:
    """Quote the end of the part, so that every reply has a note to anchor, record and report."""
    end = received.prompt.rpartition("</text-")[0].split()[-5:]
    note = {"quote": " ".join(end), "kind": "naturalness", "comment": "Reads oddly."}
    return Reply(json.dumps({"notes": [note], "verdict": "Reads well."}), delay=delay)


def _new_store() -> str:
    return str(Path(mkdtemp(dir="."), "log.sqlite"))


def _review_by_command(text: str, server: Loopback, store: str) -> Finished:
    Path("book.md").write_text(text, encoding="utf-8")
    return time_command([COMMAND, "review", "book.md", "--reviewer", server.seat(), "--store", store])


def _review(text: str, seat: str, store: str, concurrency: int | None = None) -> "blindread.Report":
    report = blindread.review(blindread.Text(text, "book.md"), reviewers=[seat], store=store, concurrency=concurrency)
    if report.status != "complete":
        raise RuntimeError(f"the review is {report.status}: {report.failures}")
    return report


def _sections_asked(random: Random, book: str, seat: str) -> Counter[int]:
    """How many edits ask each number of sections. Dry runs leave the log as it is, so each edit stands alone."""
    store = _new_store()
    _review(book, seat, store)
    asked: Counter[int] = Counter()
    for edited in books.one_word_edits(random, book, EDITS):
        report = blindread.review(blindread.Text(edited, "book.md"), reviewers=[seat], store=store, dry_run=True)
        assert report.estimate
        asked[report.estimate.calls] += 1
    return asked


def _time_library(text: str, seat: str, concurrency: int, repeats: int) -> Timing:
    def review() -> None:
        if (calls := _review(text, seat, _new_store(), concurrency).usage.calls) != SECTIONS:
            raise RuntimeError(f"the review made {calls} calls, not {SECTIONS}")

    _review("One sentence loads every module.", seat, _new_store())
    return min(time_call(review) for _ in range(repeats))


def _time_bare_client(bodies: Sequence[bytes], url: str, concurrency: int, repeats: int) -> Timing:
    asyncio.run(_post_all(bodies[:1], url, concurrency))
    return min(time_call(lambda: asyncio.run(_post_all(bodies, url, concurrency))) for _ in range(repeats))


async def _post_all(bodies: Sequence[bytes], url: str, concurrency: int) -> None:
    waiting = iter(bodies)

    async def work(client: httpx2.AsyncClient) -> None:
        for body in waiting:
            (await client.post(url, content=body)).raise_for_status().json()

    async with httpx2.AsyncClient(limits=httpx2.Limits(max_keepalive_connections=concurrency)) as client:
        await asyncio.gather(*(work(client) for _ in range(concurrency)))


def _set_aside_user_settings() -> None:
    for name in [name for name in os.environ if name.startswith("BLINDREAD_")]:
        del os.environ[name]
    config = Path("config.toml").absolute()
    config.touch()
    os.environ["BLINDREAD_CONFIG"] = str(config)


BENCHMARKS: dict[str, Callable[[Random, int], Iterator[Figure]]] = {
    "help": help_text,
    "rerun": rerun,
    "edits": edits,
    "overhead": overhead,
    "growth": growth,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=BENCHMARKS, help="repeat for several (default: all)")
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="take the best of so many (default: 3)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the generated text (default: 0)")
    arguments = parser.parse_args()
    missed = False
    with TemporaryDirectory() as folder, chdir(folder):
        _set_aside_user_settings()
        for name in arguments.only or BENCHMARKS:
            for figure in BENCHMARKS[name](Random(arguments.seed), arguments.repeats):
                print(figure, flush=True)
                missed |= not figure.met
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
