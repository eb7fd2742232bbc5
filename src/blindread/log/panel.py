"""What a panel records and reports."""

from typing import Literal

from blindread.grouping.diagnosis import Diagnosis
from blindread.log.events import Result, Severity
from blindread.log.plans import Mark
from blindread.log.record import Record
from blindread.log.report import Report


class Interpreted(Record):
    quote: str
    reading: str
    rival: str | None = None
    rival_share: float | None = None


class StagedReport(Record):
    stage: int
    understanding: str
    points: tuple[Interpreted, ...]
    unknown_terms: tuple[str, ...]
    model: str
    effort: str | None


class StageRead(Result):
    tier: str
    reader: int
    report: StagedReport

    @property
    def slot(self) -> tuple[str, ...]:
        return self.tier, str(self.reader), str(self.report.stage)


class Reading(Record):
    reading: str
    tiers: dict[str, int]
    expected_share: float | None = None
    """For a rival that nobody took: the share of readers whom the strongest tier expects to."""
    meant: bool = False
    """The author says that this is the one."""


class Divergence(Record):
    """`stage` is where it first appears, and `resolved_at` a later stage that settles it."""

    id: str
    stage: int
    path: str
    quote: str
    anchored: bool
    start: int | None
    end: int | None
    line: int | None
    column: int | None
    where: str | None = None
    diagnosis: Diagnosis
    readings: list[Reading]
    question: str
    resolved_at: int | None = None
    mark: Mark

    @property
    def severity(self) -> Severity | None:
        if self.diagnosis in ("ambiguous", "misread"):
            return "minor" if self.resolved_at else "major"
        return "minor" if self.diagnosis == "complex" else None


class StageCompared(Result):
    stage: int
    analysis: str
    points: tuple[Divergence, ...]
    resolves: tuple[str, ...]
    """The ids of earlier points that this stage settles."""

    @property
    def slot(self) -> tuple[str, ...]:
        return (str(self.stage),)


class TierAtStage(Record):
    readers: int
    answered: int
    state: Literal["agree", "doubt", "differ", "split", "unknown"]
    """`doubt`: they agree, and expect others not to. `differ`: they agree, on another reading than the right one."""


class Stage(Record):
    stage: int
    path: str
    section: str
    line: int
    diagnosis: Diagnosis
    tiers: dict[str, TierAtStage]
    unknown_terms: dict[str, int]
    """Each with the number of readers who listed it."""
    analysis: str | None


class ReaderReports(Record):
    tier: str
    reader: int
    seat: str
    reports: list[StagedReport]


class Against(Record):
    """`remaining` and `new` hold ids of this run's divergences."""

    run: str
    resolved: list[Mark]
    remaining: list[str]
    new: list[str]


class PanelReport(Report):
    result: str = ""
    tiers: list[str] = []
    limits: list[str] = []
    """What this panel cannot tell."""
    stages: list[Stage] = []
    divergences: list[Divergence] = []
    agreements: list[Divergence] = []
    """Points that readers had to interpret, and read alike."""
    reviews: list[ReaderReports] = []
    against: Against | None = None

    def meets(self, severity: Severity) -> bool:
        return any(each.severity and severity in ("minor", each.severity) for each in self.divergences)
