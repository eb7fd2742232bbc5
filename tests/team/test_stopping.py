import asyncio

import pytest

import blindread
from tests.fakes import bland, put, reviewed
from tests.loopback import Reply

TEXT = "".join(f"# Part {number}\n\nSome words.\n\n" for number in range(10))


def test_a_cancelled_run_keeps_the_call_in_flight_and_resumes(server):
    server.answer = lambda _: (blindread.cancel(), reviewed())[1]
    report = blindread.review(put("a.md", TEXT), reviewers=[server.seat()], lang="en", concurrency=1)
    assert (report.status, len(report.verdicts), {each.error for each in report.failures}) == (
        "incomplete",
        1,
        {"the run was cancelled"},
    )
    server.answer = bland
    assert blindread.resume().usage.calls == 9


def test_max_cost_stops_a_run_cleanly_though_calls_cost_more_than_expected(server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
    server.answer = lambda _: Reply(reviewed(), input_tokens=100_000)
    options = {"reviewers": [f"anthropic:claude-sonnet-5-5@{server.url}"], "lang": "en"}
    each = blindread.review(put("one.md", "Words."), **options).usage.cost
    report = blindread.review(put("a.md", TEXT), **options, max_cost=3.5 * each)
    assert (report.status, report.usage.calls, report.usage.cost) == ("incomplete", 3, pytest.approx(3 * each))
    assert "--max-cost" in report.failures[0].error
    assert blindread.resume().usage.calls == 7


def test_replies_that_are_cut_off_count_against_max_cost(server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
    server.answer = lambda _: Reply(reviewed(), input_tokens=100_000, finish="length")
    options = {"reviewers": [f"anthropic:claude-sonnet-5-5@{server.url}"], "lang": "en"}
    each = blindread.review(put("one.md", "Words."), **options).usage.cost
    report = blindread.review(put("a.md", TEXT), **options, max_cost=3.5 * each)
    assert (report.usage.calls, report.usage.cost) == (3, pytest.approx(3 * each))


def test_a_seats_limit_holds_across_runs(server, address):
    server.answer = lambda _: Reply(reviewed(), delay=0.05)

    async def three():
        options = {"reviewers": [server.seat()], "lang": "en", "concurrency": 2, "store": address}
        return await asyncio.gather(
            *(blindread.areview(blindread.Text(TEXT), purpose=each, **options) for each in "abc")
        )

    assert ({each.status for each in asyncio.run(three())}, server.peak) == ({"complete"}, 2)


def test_detach_needs_postgres(cli):
    ran = cli("review", put("a.md", TEXT), "--detach")
    assert (ran.code, "postgresql://" in ran.err, blindread.runs()) == (2, True, [])
