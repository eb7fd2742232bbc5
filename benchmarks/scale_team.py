"""Workers and a server on one Postgres."""

import asyncio
import os
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from statistics import median, quantiles

import httpx2

import blindread
from benchmarks.speed import Figure
from benchmarks.timing import Timing, time_with_children
from tests.fakes import put, spawn, wait_until
from tests.faults.rig import Rig, forked
from tests.faults.scenarios import serve_as_worker

WORKER_CONCURRENCY = 8
SLOW_DOCUMENTS, SLOW_SECONDS, LEAST_SPEED_UP = 320, 5.0, 3.5
TEAM_DOCUMENTS = 1000
STREAMS, FOLLOWED_DOCUMENTS, MOST_P95_SECONDS = 100, 50, 0.2
TAKEOVERS, MOST_TAKEOVER_SECONDS = 3, 30
PATIENCE_SECONDS = 900


def workers(rig: Rig) -> Iterator[Figure]:
    rig.reference("review")
    (one, asking_one), (four, asking_four) = _throughput(rig, 1), _throughput(rig, 4)
    ratio = one.wall / four.wall
    asking = f"first call to last reply, {asking_four:.1f} s against {asking_one:.1f} s"
    measured = f"{ratio:.2f} times: {four} against {one}; {asking}"
    yield Figure("4 workers against 1", measured, f"at least {LEAST_SPEED_UP}", ratio >= LEAST_SPEED_UP)


def _throughput(rig: Rig, number: int) -> tuple[Timing, float]:
    """The whole run, and the seconds of it that the provider saw."""

    def work() -> None:
        with ExitStack() as stack:
            for _ in range(number):
                stack.enter_context(forked(serve_as_worker, rig.store))
            _review(rig, concurrency=4 * WORKER_CONCURRENCY, detach=True)
            _wait(rig)

    _folder(rig, "postgres", SLOW_DOCUMENTS, SLOW_SECONDS)
    arrivals: list[float] = []
    rig.meddle = lambda _: arrivals.append(time.monotonic())
    timing = time_with_children(work)
    assert (blindread.runs(store=rig.store)[0].status, len(rig.served)) == ("complete", SLOW_DOCUMENTS)
    return timing, arrivals[-1] + SLOW_SECONDS - arrivals[0]


def team(rig: Rig) -> Iterator[Figure]:
    _folder(rig, "sqlite", TEAM_DOCUMENTS, 0)
    _review(rig)
    alone = blindread.show(store=rig.store).model_dump(mode="json")
    _folder(rig, "postgres", TEAM_DOCUMENTS, 0.2)
    moment, start = rig.random.randrange(100, 500), time.monotonic()
    with ExitStack() as stack:
        victim = stack.enter_context(forked(serve_as_worker, rig.store))
        api = stack.enter_context(_served(rig))
        run = _review(rig, concurrency=2 * WORKER_CONCURRENCY, detach=True).run
        wait_until(lambda: rig.served, PATIENCE_SECONDS)  # so the victim is the one that drives the run
        stack.enter_context(forked(serve_as_worker, rig.store))
        wait_until(lambda: len(rig.served) >= moment, PATIENCE_SECONDS)
        victim.kill()
        _wait(rig)
        same = httpx2.get(f"{api}/runs/{run}", timeout=60, trust_env=False).json() == alone
    rig.audit(in_flight=WORKER_CONCURRENCY)
    measured = (
        f"{'the same' if same else 'another'} report with {len(alone['notes'])} notes, in "
        f"{time.monotonic() - start:.0f} s; killed after {moment} calls; {rig.tally['paid_again']} paid again"
    )
    yield Figure(f"{TEAM_DOCUMENTS} documents, one worker killed", measured, "the same report as SQLite", same)


def takeover(rig: Rig) -> Iterator[Figure]:
    rig.reference("review")
    for name, fault in (("killed", signal.SIGKILL), ("paused", signal.SIGSTOP)):
        seconds = [_seconds_to_take_over(rig, fault) for _ in range(TAKEOVERS)]
        measured = f"{min(seconds):.1f} to {max(seconds):.1f} s in {TAKEOVERS} trials"
        target = f"within {MOST_TAKEOVER_SECONDS} s"
        yield Figure(f"taking over from a {name} worker", measured, target, max(seconds) < MOST_TAKEOVER_SECONDS)


def _seconds_to_take_over(rig: Rig, fault: signal.Signals) -> float:
    """From the fault, during a run's only call, until another worker sends that call again."""
    _folder(rig, "postgres", 1, SLOW_SECONDS)
    with forked(serve_as_worker, rig.store) as victim:
        _review(rig, detach=True)
        wait_until(lambda: rig.served)
        with forked(serve_as_worker, rig.store):
            time.sleep(rig.random.uniform(0, SLOW_SECONDS / 2))
            os.kill(victim.pid, fault)
            start, rig.delay = time.monotonic(), 0
            wait_until(lambda: len(rig.served) > 1)
            seconds = time.monotonic() - start
            _wait(rig)
    rig.audit(in_flight=1)
    return seconds


def streams(rig: Rig) -> Iterator[Figure]:
    rig.reference("review")
    for database in ("sqlite", "postgres"):
        _folder(rig, database, FOLLOWED_DOCUMENTS, 0.4)
        with _served(rig) as api, forked(partial(_review, rig, concurrency=1)):
            wait_until(lambda: rig.served)
            waits = asyncio.run(_listen_and_ask(api, blindread.runs(store=rig.store)[0].run))
        p95 = quantiles(waits, n=20)[-1]
        measured = f"p95 {p95 * 1000:.0f} ms, median {median(waits) * 1000:.0f} ms, of {len(waits)} requests"
        yield Figure(f"{STREAMS} streams, {database}", measured, "p95 under 200 ms", p95 < MOST_P95_SECONDS)


async def _listen_and_ask(api: str, run: str) -> list[float]:
    """The time that each request took while the streams were open. Every stream must get the same events."""
    opened = asyncio.Barrier(STREAMS + 1)
    client = partial(httpx2.AsyncClient, base_url=api, timeout=60, trust_env=False)

    async def listen(http: httpx2.AsyncClient) -> tuple[str, ...]:
        heard = []
        async with http.stream("GET", f"/runs/{run}/events") as response:
            await opened.wait()
            async for line in response.aiter_lines():
                heard += [line] if line.startswith("data:") else []
                if "RunSettled" in line:
                    break
        return tuple(heard)

    waits: list[float] = []
    async with (
        asyncio.timeout(PATIENCE_SECONDS),
        client(limits=httpx2.Limits(max_connections=STREAMS)) as listeners,
        client() as asker,
    ):
        listening = asyncio.gather(*(listen(listeners) for _ in range(STREAMS)))
        await opened.wait()
        while not listening.done():
            start = time.perf_counter()
            (await asker.get(f"/runs/{run}" if len(waits) % 2 else "/runs")).raise_for_status()
            waits.append(time.perf_counter() - start)
        assert len(set(await listening)) == 1
    return waits


def _folder(rig: Rig, database: str, documents: int, latency: float) -> None:
    rig.begin(database)
    rig.delay = latency
    for number in range(documents):
        put(f"docs/{number:04}.md", f"The red kettle number {number} is hot.")


def _review(rig: Rig, concurrency: int | None = None, *, detach: bool = False) -> blindread.Report:
    seats = [rig.server.seat()]
    return blindread.review("docs", reviewers=seats, lang="en", store=rig.store, concurrency=concurrency, detach=detach)


def _wait(rig: Rig) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while blindread.runs(store=rig.store)[0].status == "running":
        assert time.monotonic() < deadline, "the run never ended"
        time.sleep(0.5)


@contextmanager
def _served(rig: Rig) -> Iterator[str]:
    with spawn("serve", "--port", 0, "--store", rig.store) as server:
        try:
            api = f"{server.stdout.readline().split()[-1]}api/v1"
            httpx2.get(f"{api}/runs", timeout=60, trust_env=False).raise_for_status()
            yield api
        finally:
            server.kill()
