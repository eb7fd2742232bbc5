"""A run's events, folded into what holds now."""

from collections.abc import Iterable
from typing import TypeVar

from blindread.log.events import (
    CallFailed,
    CallWaiting,
    Event,
    PassStarted,
    Result,
    ReviewerAdded,
    RunSettled,
    RunStarted,
    Status,
)
from blindread.log.plans import Plan
from blindread.log.store import Entry

R = TypeVar("R", bound=Result)


class History:
    def __init__(self, started: Entry[RunStarted], later: Iterable[Entry[Event]] = ()) -> None:
        self.started = started
        self.id = started.event.run
        self.plan: Plan = started.event.plan
        self.seq = started.seq
        self.status: Status = "running"
        self.failures: list[CallFailed] = []
        self.waiting: list[CallWaiting] = []
        self._results: dict[type[Result], dict[tuple[str, ...], Result]] = {}
        for entry in later:
            self.apply(entry)

    def apply(self, entry: Entry[Event]) -> None:
        self.seq = entry.seq
        match event := entry.event:
            case Result():
                self._results.setdefault(type(event), {})[event.slot] = event
            case CallFailed():
                self.failures.append(event)
            case CallWaiting():
                self.waiting.append(event)
            case ReviewerAdded():
                reviewing = self.plan.reviewing
                reviewing = reviewing.model_copy(update={"reviewers": (*reviewing.reviewers, event.seat)})
                self.plan = self.plan.model_copy(update={"reviewing": reviewing})
            case PassStarted():
                self.status, self.failures, self.waiting = "running", [], []
            case RunSettled():
                self.status = event.status

    def get(self, kind: type[R], *slot: str) -> R | None:
        found = self._results.get(kind, {}).get(slot)
        return found if isinstance(found, kind) else None

    def all(self, kind: type[R]) -> list[R]:
        return [result for result in self._results.get(kind, {}).values() if isinstance(result, kind)]

    @property
    def outcome(self) -> Status:
        """The status that the run would have if its pass ended now."""
        return "incomplete" if self.failures else "waiting" if self.waiting else "complete"
