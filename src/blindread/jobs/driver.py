"""Driving a run. Starting, resuming and repeating are the same thing: look at the log and ask for what is missing."""

import logging
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

from blindread.config import Settings
from blindread.jobs.asker import Asker, DryAsker
from blindread.jobs.files import Files
from blindread.jobs.review import review
from blindread.jobs.run import Progress, Run
from blindread.log import fold, runs
from blindread.log.events import Event, PassStarted, ReviewerAdded, RunSettled
from blindread.log.history import History
from blindread.log.plans import Plan, SeatRef
from blindread.log.report import Estimate, Report, Usage
from blindread.log.store import Entry, Store

_log = logging.getLogger("blindread")


@dataclass(frozen=True, slots=True)
class Driver:
    store: Store
    settings: Settings
    files: Files
    progress: Progress | None = None
    dry: bool = False

    async def submit(self, plan: Plan, *, fresh: bool = False) -> Report:
        started = runs.identify(self.store, plan, fresh=fresh)
        if not self.dry:
            runs.start(self.store, started, self.files.taken)
        elif not self.store.has(stream := runs.run_stream(started.run)):
            return await self._estimate(History(Entry(sys.maxsize, stream, "", started)))
        return await self.drive(started.run)

    async def drive(self, run_id: str, more_reviewers: Sequence[SeatRef] = ()) -> Report:
        if self.dry:
            return await self._estimate(runs.load(self.store, run_id), more_reviewers)
        if self.store.is_locked(lock := runs.run_stream(run_id)):
            _log.info("Another process is working on run %s. Waiting for it.", run_id)
        async with self.store.lock(lock), AsyncExitStack() as stack:
            history = runs.load(self.store, run_id)
            asker = Asker(self.store, history.started, self.settings.concurrency, self.settings.timeout)
            stack.push_async_callback(asker.close)
            for each in history.plan.inputs:
                runs.link(self.store, run_id, each.document)
            report = await self._pass(history, asker, more_reviewers)
        return report.model_copy(update={"usage": sum(asker.usage.values(), Usage())})

    async def _estimate(self, history: History, more_reviewers: Sequence[SeatRef] = ()) -> Report:
        asker = DryAsker(self.store, history.started)
        report = await self._pass(history, asker, more_reviewers)
        estimate = Estimate(**dict(sum(asker.usage.values(), Usage())), seats=asker.usage)
        kept = {name: getattr(report, name) for name in ("run", "job", "reviewers", "failures")}
        return Report(**kept, status="incomplete", estimate=estimate)

    async def _pass(self, history: History, asker: Asker, more_reviewers: Sequence[SeatRef]) -> Report:
        run = Run(self.store, history, self.files, asker, self.progress, dry=self.dry)
        for event in (PassStarted(run=history.id), *_additions(history.plan, more_reviewers)):
            run.record(event)
        await review(run, history.plan)
        report = fold.report(history)
        run.record(RunSettled(status=history.outcome, notes=len(report.notes)))
        return report.model_copy(update={"status": history.status})


def _additions(plan: Plan, reviewers: Sequence[SeatRef]) -> list[Event]:
    present = {name for seat in plan.reviewing.reviewers for name in (seat.name, seat.spec)}
    return [ReviewerAdded(seat=seat) for seat in reviewers if not {seat.name, seat.spec} & present]
