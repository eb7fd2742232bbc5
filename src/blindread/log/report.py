"""The report: what `--format json` prints and the library returns. Its keys are a contract."""

from typing import Literal

from pydantic import ConfigDict, Field

from blindread.log.events import Place, SectionSpan, Severity, Status
from blindread.log.record import Record


class Remark(Record):
    """What one reviewer said about a note's place."""

    reviewer: str
    quote: str
    kind: str
    severity: Severity
    comment: str


class Note(Record):
    """When `anchored`, `quote` is the document's `text[start:end]`. Otherwise `why_unanchored` gives the reason."""

    id: str
    path: str
    section: str
    quote: str
    anchored: bool
    start: int | None
    end: int | None
    line: int | None
    column: int | None
    kind: str
    severity: Severity
    comment: str
    reviewers: list[str]
    ruling: Literal["confirmed", "dismissed", "source"] | None = None
    why_unanchored: str | None = None
    remarks: list[Remark]
    place: Place | None = Field(None, exclude=True, repr=False)


class Verdict(Record):
    path: str
    section: str
    reviewer: str
    model: str
    effort: str | None
    notes: int
    verdict: str


class Failure(Record):
    """`section` and `seat` are None when a whole file could not be read."""

    path: str
    section: str | None
    seat: str | None
    error: str


class Waiting(Record):
    path: str
    section: str | None
    seat: str
    request: str


class ReportedDocument(Record):
    path: str
    format: str
    lang: str
    text: str = Field(repr=False)
    sections: list[SectionSpan]


class Usage(Record):
    """`cost` is in US dollars, and None when a seat's price is not known."""

    calls: int = 0
    reused: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            reused=self.reused + other.reused,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


class Estimate(Usage):
    """What a dry run expects the real one to use, in all and for each seat."""

    seats: dict[str, Usage]


class Report(Record):
    model_config = ConfigDict(serialize_by_alias=True)

    schema_version: int = Field(1, serialization_alias="schema")
    run: str
    job: str
    status: Status
    reviewers: list[str] = []
    notes: list[Note] = []
    verdicts: list[Verdict] = []
    failures: list[Failure] = []
    waiting: list[Waiting] = []
    corrections: list[None] = []
    documents: list[ReportedDocument] = []
    usage: Usage = Usage()
    estimate: Estimate | None = None

    def meets(self, severity: Severity) -> bool:
        """Whether a note that still stands is at least this severe."""
        standing = (note for note in self.notes if note.ruling != "dismissed")
        return any(severity in ("minor", note.severity) for note in standing)


class RunSummary(Record):
    run: str
    job: str
    status: Status
    at: str
    paths: list[str]
    notes: int | None
    """None until the run has settled."""
