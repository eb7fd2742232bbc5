"""`write` with a reviewer, a judge and `--revise`, and translation-agent's method, against the same loopback model."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import httpx2

import blindread
from benchmarks import books, peers_agent
from benchmarks.timing import Timing, in_new_process, time_call
from tests.loopback import Loopback, Received, Reply

BYTES_PER_TOKEN = 4
SECONDS_PER_CALL = 0.05
SECONDS_PER_OUTPUT_TOKEN = 0.0002
"""A model at a hundred times the usual speed. Reading costs it nothing, which favours long prompts."""
AT_ONCE = 8

_ADVICE = "This reads as a word-for-word rendering. A native writer would put it more simply."
_QUOTED_WORDS = 4


def rows(sizes: Sequence[int], seed: int) -> Iterator[Sequence[str]]:
    yield "words", "method", "calls", "input tokens", "of which not a repeated prefix", "output tokens", "time"
    methods: dict[str, Callable[[str, str], Timing]] = {
        f"`write`, {AT_ONCE} at once (the default)": partial(_ours, at_once=AT_ONCE),
        f"translation-agent's, {AT_ONCE} at once": partial(_theirs, at_once=AT_ONCE),
        "`write`, one at a time": partial(_ours, at_once=1),
        "translation-agent's, one at a time (as published)": partial(_theirs, at_once=1),
    }
    for words in sizes:
        book = books.book(Random(seed), words)
        for name, method in methods.items():
            with Loopback(_answer) as server:
                timing = in_new_process(method, book, f"{server.url}/v1")
            _check_revised(server.received)
            prompts = [_input(each) for each in server.received]
            replies = [_answer(each).text for each in server.received]
            counts = (len(prompts), _tokens(prompts), _tokens(_past_prefix(prompts)), _tokens(replies))
            time = f"{timing.wall:.1f} s (CPU {timing.cpu:.1f} s)"
            yield f"{words:,}", name, *(f"{count:,}" for count in counts), time


def _ours(book: str, url: str, at_once: int) -> Timing:
    seat = f"compatible:m@{url}"

    def write() -> None:
        report = blindread.write(
            Path("book.md"),
            to="de",
            writer=seat,
            reviewers=[seat],
            judge=seat,
            revise=True,
            concurrency=at_once,
            store="log.sqlite",
        )
        if report.status != "complete":
            raise RuntimeError(f"write failed: {report.failures}")

    with TemporaryDirectory() as folder, chdir(folder):
        Path("book.md").write_text(book, "utf-8")
        return time_call(write)


def _theirs(book: str, url: str, at_once: int) -> Timing:
    def translate() -> None:
        import openai  # The original's client. Its import is timed, as that of ours is.

        client = openai.OpenAI(base_url=url, api_key="none", http_client=httpx2.Client(trust_env=False))

        def ask(system: str, prompt: str) -> str:
            reply = client.chat.completions.create(
                model="m", messages=[{"role": "system", "content": system}, {"role": "user", "content": prompt}]
            )
            return reply.choices[0].message.content or ""

        if peers_agent.translate(book, ask, at_once) != book.upper():
            raise RuntimeError("translation-agent's method lost some text")

    return time_call(translate)


def _answer(received: Received) -> Reply:
    """It translates into capitals, and finds one fault in every draft, so both methods write everything twice."""
    if received.system == peers_agent.CRITICISE:
        text = _ADVICE
    elif received.system in (peers_agent.DRAFT, peers_agent.IMPROVE):
        text = peers_agent.part_of(received.prompt).upper()
    else:
        text = json.dumps(_answer_ours(received))
    return Reply(text, delay=SECONDS_PER_CALL + SECONDS_PER_OUTPUT_TOKEN * _tokens([text]))


def _answer_ours(received: Received) -> dict[str, object]:
    if notes := _framed(received, "notes"):
        rulings = [{"id": note["id"], "ruling": "confirmed", "reason": _ADVICE} for note in json.loads(notes)]
        return {"rulings": rulings, "findings": []}
    if source := _framed(received, "source"):
        # A revision differs from its draft, or reading it again would cost nothing.
        change = str.lower if _framed(received, "revision") else str.upper
        segments = json.loads(source)["segments"]
        return {"segments": [{"id": each["id"], "text": change(each["text"])} for each in segments]}
    quote = " ".join(max(_framed(received, "text").splitlines(), key=len).split(" ")[:_QUOTED_WORDS])
    return {"notes": [{"quote": quote, "kind": "naturalness", "comment": _ADVICE}], "verdict": "One phrase is stiff."}


def _framed(received: Received, label: str) -> str:
    found = re.search(rf"<({label}-[0-9a-f]+)>\n(.*?)\n</\1>", received.prompt, re.DOTALL)
    return found[2] if found else ""


def _check_revised(received: Sequence[Received]) -> None:
    writes = [each for each in received if _framed(each, "source") and not _framed(each, "notes")]
    if 2 * sum(bool(_framed(each, "revision")) for each in writes) != len(writes):
        raise RuntimeError("not every section was revised once, so the methods did unlike work")


def _input(received: Received) -> str:
    """A provider counts a reply's schema too."""
    schema = received.json.get("response_format")
    return (json.dumps(schema) if schema else "") + received.system + received.prompt


def _past_prefix(prompts: Sequence[str]) -> list[str]:
    """What a perfect prompt cache leaves to pay for in full, whatever the order of the calls."""
    return [each[_shared(before, each) :] for before, each in pairwise(["", *sorted(prompts)])]


def _shared(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(one))


def _tokens(texts: Sequence[str]) -> int:
    return sum(len(text.encode()) for text in texts) // BYTES_PER_TOKEN
