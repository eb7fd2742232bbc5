"""Driving a run. Starting, resuming and repeating are the same thing: look at the log and ask for what is missing."""

import logging
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from blindread.config import Settings
from blindread.errors import UsageError
from blindread.jobs import briefing
from blindread.jobs.asker import Asker, DryAsker
from blindread.jobs.briefing import Outcome
from blindread.jobs.desk import Desk
from blindread.jobs.files import Files
from blindread.jobs.run import Progress, Run
from blindread.log import corrections, folds, runs
from blindread.log.events import CorrectionChecked, PassStarted, ReviewerAdded, RunSettled, State, Status
from blindread.log.history import History
from blindread.log.plans import Plan, SeatRef
from blindread.log.report import Estimate, Report, Usage, WriteReport
from blindread.log.store import Entry, Store

Job = Callable[[Run, Any], Awaitable[list[Outcome]]]
"""One pass over a plan. It returns what became of the corrections that it took up."""

_JOBS = {"review": "review", "write": "write.job", "read": "read", "panel": "panel.job"}
_log = logging.getLogger("blindread")


@dataclass(frozen=True, slots=True)
class Driver:
    store: Store
    settings: Settings
    files: Files
    progress: Progress | None = None
    dry: bool = False
    on_start: Callable[[str], None] | None = None

    async def submit(self, plan: Plan, *, fresh: bool = False) -> Report:
        started = runs.identify(self.store, plan, fresh=fresh)
        if not self.dry:
            runs.start(self.store, started, self.files.taken.values())
        elif not self.store.has(stream := runs.run_stream(started.run)):
            return await self._estimate(History(Entry(sys.maxsize, stream, "", started)))
        return await self.drive(started.run)

    async def drive(self, run_id: str, more_reviewers: Sequence[SeatRef] = ()) -> Report:
        if self.dry:
            return await self._estimate(runs.load(self.store, run_id), more_reviewers)
        if self.store.is_locked(lock := runs.run_stream(run_id)):
            _log.info("Another process is working on run %s. Waiting for it.", run_id)
            if self.on_start:
                self.on_start(run_id)
                return await replace(self, on_start=None).drive(run_id, more_reviewers)
        async with self.store.lock(lock), AsyncExitStack() as stack:
            history = runs.load(self.store, run_id)
            asker = Asker(self.store, history.started, self.settings.concurrency, self.settings.timeout)
            stack.push_async_callback(asker.close)
            runs.link(self.store, history)
            report = await self._settle(history, asker, more_reviewers)
        return report.model_copy(update={"usage": sum(asker.usage.values(), Usage())})

    def desk(self, history: History) -> Desk:
        desk = Desk(self.store, history, self.settings.author, dry=self.dry)
        desk.refresh()
        return desk

    async def _estimate(self, history: History, more_reviewers: Sequence[SeatRef] = ()) -> Report:
        """The report keeps nothing that came of a stand-in."""
        asker = DryAsker(self.store, history.started)
        report = await self._settle(history, asker, more_reviewers)
        kept = {name: getattr(report, name) for name in ("run", "job", "reviewers", "failures")}
        if isinstance(report, WriteReport) and report.outdated is not None:
            status: Status = "incomplete" if report.outdated or report.failures else "complete"
            return WriteReport(**kept, status=status, outdated=report.outdated)
        estimate = Estimate(**dict(sum(asker.usage.values(), Usage())), seats=asker.usage)
        return type(report)(**kept, status="incomplete", estimate=estimate)

    async def _settle(self, history: History, asker: Asker, more_reviewers: Sequence[SeatRef]) -> Report:
        """Make passes until one ends with no correction having come during it."""
        job: Job = getattr(import_module(f"blindread.jobs.{_JOBS[history.plan.job]}"), history.plan.job)
        on_start = None if self.dry else self.on_start
        while True:
            run = Run(self.store, history, self.files, asker, self.desk(history), self.progress, dry=self.dry)
            for event in (*_additions(history, more_reviewers), PassStarted(run=history.id)):
                run.record(event)
            if on_start:
                on_start(history.id)
                on_start = None
            outcomes = await job(run, history.plan)
            async with self.store.lock(corrections.LOCK):
                if run.again or run.desk.is_outdated():
                    continue
                _record_states(run, outcomes)
                report = folds.report(history)
                run.record(RunSettled(status=history.outcome, notes=len(report.notes)))
            return report.model_copy(update={"status": history.status})


def _record_states(run: Run, outcomes: Sequence[Outcome]) -> None:
    states: dict[str, list[State]] = {}
    for correction, state in outcomes:
        states.setdefault(correction, []).append(state)
    for made in corrections.holding(run.history.corrections()):
        run.record(CorrectionChecked(id=made.id, state=briefing.settle(made, states.get(made.id, ()))))


def _additions(history: History, reviewers: Sequence[SeatRef]) -> list[ReviewerAdded]:
    if history.reviewing is None:
        if reviewers:
            raise UsageError(f"run {history.id} is a {history.plan.job} run, which has no reviewers.")
        return []
    present = {name for seat in history.reviewing.reviewers for name in (seat.name, seat.spec)}
    return [ReviewerAdded(seat=seat) for seat in reviewers if not {seat.name, seat.spec} & present]
