"""Every kind of event. A class's name is its stored type, so neither names nor fields change after a release.

Events lie in streams: `run:ID` for a run, `call:KEY` for the replies to one question, `doc:ID` for what belongs to a
document across runs, `file:HASH` for the bytes of an input, and `inbox` for requests that wait for a person.
"""

from typing import Any, ClassVar, Literal

from blindread.calls.request import Completion, Role
from blindread.log.plans import Plan, SeatRef
from blindread.log.record import Record

Status = Literal["complete", "incomplete", "waiting", "running"]
Severity = Literal["minor", "major"]


class Event(Record):
    types: ClassVar[dict[str, type["Event"]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        Event.types[cls.__name__] = cls


class FileStored(Event):
    data: bytes


class RunLinked(Event):
    """A run worked on the document whose stream this is."""

    run: str


class ReplyRecorded(Event):
    run: str
    completion: Completion


class ReplyRejected(Event):
    """It was paid for and is never used. Unless this is `final`, the next request asks the seat to mend it."""

    run: str
    completion: Completion
    reason: str
    final: bool


class RequestPosted(Event):
    request: dict[str, Any]


class RequestAnswered(Event):
    id: str
    reply: str


class RunStarted(Event):
    run: str
    plan: Plan
    fresh: bool = False
    """Whether replies from before this event are to be asked for again."""


class ReviewerAdded(Event):
    seat: SeatRef


class PassStarted(Event):
    """A process began to ask for whatever is missing. Failures before this are being tried again."""

    run: str


class RunSettled(Event):
    status: Status
    notes: int


class CallFailed(Event):
    path: str
    section: str | None = None
    seat: str | None = None
    role: Role | None = None
    error: str


class CallWaiting(Event):
    path: str
    section: str | None
    seat: str
    request: str


class Result(Event):
    """An outcome of a run. Of the results of one type that share a `slot`, the latest holds."""

    @property
    def slot(self) -> tuple[str, ...]:
        raise NotImplementedError


class SectionSpan(Record):
    id: str
    start: int
    end: int
    line: int


class DocumentShown(Result):
    """The text that the run's offsets count in. `basis` is its hash."""

    path: str
    document: str
    format: str
    lang: str
    text: str
    basis: str
    sections: tuple[SectionSpan, ...]

    @property
    def slot(self) -> tuple[str, ...]:
        return (self.path,)


class Place(Record):
    start: int
    end: int
    line: int
    column: int
    passage: str
    """The id of the paragraph, which outlasts edits elsewhere."""
    offset: int
    """From the start of that paragraph."""


class Finding(Record):
    """One seat's note. It has a `place`, or else says why not."""

    quote: str
    kind: str
    severity: Severity
    comment: str
    place: Place | None = None
    why_unanchored: str | None = None


class SectionReviewed(Result):
    path: str
    section: str
    basis: str
    reviewer: str
    model: str
    effort: str | None
    call: str
    findings: tuple[Finding, ...]
    verdict: str

    @property
    def slot(self) -> tuple[str, ...]:
        return self.path, self.section, self.reviewer
