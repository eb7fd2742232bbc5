"""Measure how soon a long document with many notes is usable in the page. Exits with 1 if the target is missed.

python -m benchmarks.page [--repeats N]
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

import blindread
from benchmarks import books
from benchmarks.speed import COMMAND
from tests.loopback import Loopback, Received
from tests.web.browser import chromium

WORDS, NOTES = 100_000, 2_000
MOST_SECONDS = 2.0

_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def marked_book() -> str:
    """A book with `NOTES` words that occur once each, for the reviewer to quote."""
    random = Random(0)
    text = books.book(random, WORDS)
    spaces = sorted(random.sample([found.start() for found in re.finditer(r"(?<=\w) (?=\w)", text)], NOTES))
    pieces = [text[start:end] for start, end in zip([0, *spaces], spaces, strict=False)]
    return "".join(f"{piece} fault{number}x" for number, piece in enumerate(pieces)) + text[spaces[-1] :]


def review(received: Received) -> str:
    comment = "A native writer would not put it so, and I had to read the sentence twice to follow it."
    quotes = re.findall(r"fault\d+x", received.prompt)
    notes = [{"quote": quote, "kind": "naturalness", "comment": comment} for quote in quotes]
    return json.dumps({"notes": notes, "verdict": "It can be followed, with effort."})


@contextmanager
def served() -> Iterator[str]:
    """The URL of `blindread serve`, in a process of its own."""
    with subprocess.Popen(
        [COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def visit(browser: Browser, url: str) -> tuple[float, float]:
    """Seconds from an empty cache until a key has opened the first note, and then to go round to the last."""
    with browser.new_context() as context:
        page = context.new_page()
        start = time.perf_counter()
        page.goto(url)
        page.evaluate(
            """new Promise(done => {
                const look = () => document.querySelector("mark") ? done() : requestAnimationFrame(look);
                look();
            })"""
        )
        laps = [start]
        for key in "jk":
            page.keyboard.press(key)
            page.evaluate(_PAINTED)
            laps.append(time.perf_counter())
        assert page.locator(".note.selected .quote").inner_text() == f"fault{NOTES - 1}x"
        return laps[1] - laps[0], laps[2] - laps[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    with TemporaryDirectory() as folder, chdir(folder), Loopback(review) as model:
        Path("config.toml").touch()
        os.environ.update(BLINDREAD_STORE=f"{folder}/log.sqlite", BLINDREAD_CONFIG=f"{folder}/config.toml")
        report = blindread.review(blindread.Text(marked_book(), "book.md"), reviewers=[model.seat()], lang="en")
        assert len(report.notes) == NOTES
        with served() as url, chromium() as browser:
            usable, jump = zip(*(visit(browser, f"{url}#/runs/{report.run}") for _ in range(repeats)), strict=True)
    median = statistics.median(usable)
    print(f"{WORDS:,} words, {NOTES:,} notes; median of {repeats} visits")
    print(f"usable in {median:.2f} s ({min(usable):.2f} to {max(usable):.2f}); target: {MOST_SECONDS} s")
    print(f"from the first note to the last in {statistics.median(jump):.2f} s")
    return int(median > MOST_SECONDS)


if __name__ == "__main__":
    raise SystemExit(main())
