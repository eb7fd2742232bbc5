"""Paid work is done once."""

import json
import signal
from collections import Counter

import pytest

import blindread
from tests.fakes import COLOURS, bland, framed, put, reviewed, spawn, wait_until
from tests.loopback import Reply


def review(server, text=COLOURS, **options):
    return blindread.review(put("a.md", text), reviewers=[server.seat()], lang="en", **options)


def test_an_unchanged_rerun_asks_nothing(server):
    first, second = review(server), review(server)
    assert (second.usage.calls, second.usage.reused, len(server.received)) == (0, 3, 3)
    assert second.model_copy(update={"usage": first.usage}) == first


def test_an_insertion_leaves_the_other_calls_alone(server):
    review(server)
    assert review(server, f"# Zero\n\nBlack.\n\n{COLOURS}").usage.calls == 1


def test_equal_sections_are_asked_once_and_reported_twice(server):
    report = review(server, "# One\n\nRed.\n\n" * 2)
    assert (len(server.received), len({each.section for each in report.verdicts})) == (1, 2)


@pytest.mark.parametrize("changed", [{"purpose": "A poem"}, {"notes_in": "ko"}])
def test_another_question_is_asked_anew(server, changed):
    review(server)
    assert review(server, **changed).usage.calls == 3


def test_fresh_asks_again_and_its_replies_hold_from_then_on(server):
    first = review(server)
    server.answer = lambda received: reviewed(verdict="Second thoughts.")
    assert review(server, fresh=True).usage.calls == 3
    assert {each.verdict for each in review(server).verdicts} == {"Second thoughts."}
    assert blindread.show(first.run).verdicts == first.verdicts


def test_a_dry_run_counts_and_leaves_no_trace(server):
    assert (review(server, dry_run=True).estimate.calls, server.received, blindread.runs()) == (3, [], [])
    review(server)
    estimate = review(server, COLOURS.replace("Red", "Pink"), dry_run=True).estimate
    assert (estimate.calls, estimate.reused) == (1, 2)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_after_a_crash_only_what_is_missing_is_asked(server, stop):
    server.answer = lambda received: Reply(reviewed(), delay=600 * ("Blue" in received.prompt))
    with spawn("review", put("a.md", COLOURS), "--reviewer", server.seat(), "--lang", "en") as process:
        wait_until(lambda: len(server.received) == 3 and len(blindread.show().verdicts) == 2)
        assert blindread.show().status == "running"
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert (process.returncode != 0, blindread.show().status, blindread.runs()[0].status) == (True, *["incomplete"] * 2)
    server.answer = bland
    report = review(server)
    assert (report.status, report.usage.calls, len(blindread.runs())) == ("complete", 1, 1)


def test_processes_on_one_store_do_not_pay_twice(server):
    server.answer = lambda received: Reply(reviewed(), delay=0.3)
    text = "".join(f"# Part {number}\n\nWords.\n\n" for number in range(12))
    options = "--reviewer", server.seat(), "--lang", "en", "--format", "json", "--concurrency", 2
    processes = [spawn("review", path, *options) for path in [put("a.md", text), put("b.md", text), "a.md"]]
    reports = [json.loads(process.communicate()[0]) for process in processes]
    assert [(each["status"], len(each["verdicts"])) for each in reports] == [("complete", 12)] * 3
    assert set(Counter(framed(each, "text") for each in server.received).values()) == {1}
