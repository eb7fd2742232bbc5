"""What a panel reports."""

from typing import Literal

from blindread.grouping.diagnosis import Diagnosis
from blindread.log.events import Divergence, Severity, StagedReport
from blindread.log.plans import Mark
from blindread.log.record import Record
from blindread.log.report import Report

TierState = Literal["agree", "doubt", "differ", "split", "unknown"]
"""`doubt`: they agree, and expect others not to. `differ`: they agree, on another reading than the right one."""


class TierAtStage(Record):
    readers: int
    answered: int
    state: TierState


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
