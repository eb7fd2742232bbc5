"""Every kind of event. A class's name is its stored type, so neither names nor fields change after a release.

Events lie in streams: `run:ID` for a run, `call:KEY` for the replies to one question, `doc:ID` and `corrections:ID` for
what belongs to a document across runs, `file:HASH` for the bytes of an input, and `inbox` for requests that wait.
"""

from typing import Any, ClassVar, Literal

from pydantic import Field

from blindread.calls.request import Completion, Role
from blindread.log.plans import Limits, Plan, SeatRef
from blindread.log.record import Record
from blindread.text.document import Layout

Status = Literal["complete", "incomplete", "waiting", "running"]
Severity = Literal["minor", "major"]
State = Literal["pending", "agreed", "overruled", "told", "stale", "withdrawn"]
RulingName = Literal["confirmed", "dismissed", "source"]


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


class Subject(Record):
    """What a correction was made on, so that it can be recognised when ids and positions have changed."""

    text: str = ""
    """A note's quote, or a section's source."""
    passage: str = ""
    offset: int | None = None
    kind: str = ""
    origin: str = ""
    blocks: tuple[str, ...] = ()
    """The paragraphs of a section's source, as `jobs.write.carry` describes them."""
    item: dict[str, str | None] = {}
    basis: str = ""
    """The hash of the inputs that were read."""
    reviewers: tuple[str, ...] = ()
    """The seats that made a note."""


class CorrectionMade(Event):
    version: str = ""
    target: str
    value: str
    why: str = ""
    author: str
    at: str
    id: str
    turn: int
    """One more than that of any correction its maker knew of. It orders corrections alike in every store."""
    by_hand: bool = False
    """It is an edit of the output file."""
    subject: Subject = Subject()

    @property
    def kind(self) -> str:
        return self.target.partition(":")[0]

    @property
    def name(self) -> str:
        """What follows the kind in the target."""
        return self.target.partition(":")[2]


class CorrectionWithdrawn(Event):
    id: str
    why: str = ""
    author: str
    at: str


class Provenance(Record):
    """How a section's text came about. The lists hold ids of corrections."""

    brief: str = ""
    """A hash of the task, the purpose and the persona."""
    writer: str = ""
    call: str = ""
    revised: bool = False
    told: tuple[str, ...] = ()
    overruled: tuple[str, ...] = ()
    corrected_by: tuple[str, ...] = ()


class ManifestEntry(Record):
    section: str
    key: str = ""
    made: Provenance = Provenance()
    hash: str
    length: int = 0
    pieces: str = ""
    blocks: tuple[str, ...] = ()


class Manifest(Record):
    """Enough to tell, with no store, which sections of an output are current and which were edited by hand."""

    version: str
    encoding: str
    sections: tuple[ManifestEntry, ...] = Field(min_length=1)


class OutputWritten(Event):
    """Recorded just before the file is written, so that a crash in between cannot pass for a hand edit."""

    run: str
    manifest: Manifest
    source: str | None = None
    file: str | None = None
    """The hashes of the source's bytes and of the output's."""


class ReplyRecorded(Event):
    run: str
    path: str = ""
    """The document that it was asked about, as the run names it."""
    completion: Completion


class ReplyRejected(Event):
    """It was paid for and is never used. Unless this is `final`, the next request asks the seat to mend it."""

    run: str
    path: str = ""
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


class RunNamedLast(Event):
    """A person took the run up. A worker that goes on with another does not change what `last` means."""

    run: str


class RunQueued(Event):
    """It was handed to the workers."""

    limits: Limits


class RunCancelled(Event):
    pass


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
    is_read: bool = True
    """False if it has nothing for a blind reader, or nothing that has changed."""


class DocumentShown(Result):
    """The text that the run's offsets count in. `basis` is its hash."""

    path: str
    document: str
    format: str
    layout: Layout = "prose"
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
    key: str | None = None


class Finding(Record):
    """One seat's note. It has a `place`, or else says why not."""

    quote: str
    kind: str
    severity: Severity
    comment: str
    place: Place | None = None
    where: str | None = None
    why_unanchored: str | None = None
    source_quote: str | None = None
    fix: str | None = None


class SectionReviewed(Result):
    path: str
    section: str
    basis: str
    reviewer: str
    model: str
    effort: str | None
    findings: tuple[Finding, ...]
    verdict: str

    @property
    def slot(self) -> tuple[str, ...]:
        return self.path, self.section, self.reviewer


class SourceShown(Result):
    """The source text that matches each section and each paragraph of a document, by id."""

    path: str
    source_path: str
    lang: str | None = None
    sections: dict[str, str]
    passages: dict[str, str] = {}
    keys: dict[str, str] = {}
    """The key of each section that is one entry."""

    @property
    def slot(self) -> tuple[str, ...]:
        return (self.path,)


class SectionChecked(Result):
    """What code alone found."""

    path: str
    section: str
    basis: str
    findings: tuple[Finding, ...]

    @property
    def slot(self) -> tuple[str, ...]:
        return self.path, self.section


class Ruled(Record):
    id: str
    ruling: RulingName
    reason: str
    fix: str | None = None


class SectionJudged(Result):
    path: str
    section: str
    basis: str
    judge: str
    model: str
    effort: str | None
    rulings: tuple[Ruled, ...]
    findings: tuple[Finding, ...]

    @property
    def slot(self) -> tuple[str, ...]:
        return self.path, self.section


class SectionWritten(Result):
    """`text` is what the version holds. `model_text` is the writer's own, where a person's stands in its place."""

    path: str
    section: str
    text: str
    model_text: str | None = None
    made: Provenance

    @property
    def slot(self) -> tuple[str, ...]:
        return self.path, self.section


class VersionBound(Result):
    """The latest whole version, as a stored file."""

    path: str
    file: str

    @property
    def slot(self) -> tuple[str, ...]:
        return (self.path,)


class OutputChecked(Result):
    """`outdated` says why an output file is not current, by section id. The key "" is for the file as a whole."""

    path: str
    outdated: dict[str, str]

    @property
    def slot(self) -> tuple[str, ...]:
        return (self.path,)


class Turn(Result):
    """A seat's work on one version. Its id derives from that version, so it opens once however often a run resumes."""

    id: str
    path: str
    role: Role
    seat: str

    @property
    def slot(self) -> tuple[str, ...]:
        return (self.id,)


class TurnOpened(Turn):
    pass


class TurnFinished(Turn):
    pass


class ReadItem(Record):
    id: str
    values: dict[str, str | None]


class ReadingMade(Result):
    """The reader's own words. The report lays a person's over them."""

    summary: str
    items: tuple[ReadItem, ...]
    model: str
    effort: str | None
    stale: tuple[str, ...] = ()
    """The corrections that no longer apply to it."""

    @property
    def slot(self) -> tuple[str, ...]:
        return ()


class SeatRecord(Record):
    confirmed: int
    dismissed: int


class RecordsTaken(Result):
    """How people had ruled on the notes of the run's seats, in the whole store, when the run settled."""

    records: dict[str, SeatRecord]

    @property
    def slot(self) -> tuple[str, ...]:
        return ()


class CorrectionChecked(Result):
    id: str
    state: State

    @property
    def slot(self) -> tuple[str, ...]:
        return (self.id,)
