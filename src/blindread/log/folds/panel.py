"""What a `panel` run adds to the report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from blindread.grouping.diagnosis import WORST_FIRST, has_quorum, worst
from blindread.log.events import Divergence, DocumentShown, SectionSpan, StageCompared, StageRead
from blindread.log.history import History
from blindread.log.merge import overlap
from blindread.log.panel import Against, PanelReport, ReaderReports, Stage, TierAtStage, TierState
from blindread.log.plans import Mark, PanelPlan

ONE_TIER = "With one tier, this panel cannot tell `complex` from `clear`. Add a weaker tier."
ONE_READER = "With one reader in its strongest tier, this panel finds ambiguity only where that reader names a rival."


def report(history: History, plan: PanelPlan, common: dict[str, Any]) -> PanelReport:
    compared = sorted(history.all(StageCompared), key=lambda each: each.stage)
    resolved_at = {id_: each.stage for each in reversed(compared) for id_ in each.resolves}
    points = [
        point.model_copy(update={"resolved_at": resolved_at.get(point.id)})
        for each in compared
        for point in each.points
    ]
    divergences = sorted((each for each in points if each.diagnosis != "clear"), key=worst_first)
    reads = sorted(history.all(StageRead), key=lambda each: each.report.stage)
    limits = {ONE_TIER: len(plan.tiers) == 1, ONE_READER: plan.tiers[0].readers == 1}
    return PanelReport(
        **common,
        result=_analysis(compared),
        tiers=[tier.name for tier in plan.tiers],
        limits=[limit for limit, applies in limits.items() if applies],
        stages=[_stage(history, plan, number, *where) for number, where in enumerate(_materials(history, plan), 1)],
        divergences=divergences,
        agreements=[each for each in points if each.diagnosis == "clear"],
        reviews=[
            ReaderReports(
                tier=tier.name,
                reader=reader,
                seat=tier.seat.name,
                reports=[each.report for each in reads if (each.tier, each.reader) == (tier.name, reader)],
            )
            for tier in plan.tiers
            for reader in range(1, tier.readers + 1)
        ],
        against=_against(history, plan, divergences),
    )


def _analysis(compared: Sequence[StageCompared]) -> str:
    """Stages that were compared in one call share its analysis."""
    stages = {each.analysis: each.stage for each in compared}
    if len(stages) == 1:
        return compared[0].analysis
    return "\n\n".join(f"Stage {stage}: {text}" for text, stage in stages.items())


def worst_first(point: Divergence) -> tuple[object, ...]:
    """By diagnosis, then by how many readers left the commonest reading, or are expected to."""
    takers = sorted(sum(each.tiers.values()) for each in point.readings)
    expected = max(each.expected_share or 0 for each in point.readings)
    dissent = sum(takers[:-1]) / (sum(takers) or 1)
    return point.resolved_at is not None, WORST_FIRST.index(point.diagnosis), -dissent, -expected, point.stage


def same_place(one: Mark, other: Mark) -> bool:
    if one.passage != other.passage:
        return False
    if one.offset is None or other.offset is None:
        return one.quote == other.quote
    return overlap(*((each.offset or 0, (each.offset or 0) + len(each.quote)) for each in (one, other))) > 0


def _materials(history: History, plan: PanelPlan) -> Iterator[tuple[str, SectionSpan]]:
    for each in plan.inputs:
        if shown := history.get(DocumentShown, each.path):
            yield from ((each.path, section) for section in shown.sections)


def _stage(history: History, plan: PanelPlan, number: int, path: str, section: SectionSpan) -> Stage:
    compared = history.get(StageCompared, str(number))
    reports = {
        tier.name: [
            read.report
            for reader in range(1, tier.readers + 1)
            if (read := history.get(StageRead, tier.name, str(reader), str(number)))
        ]
        for tier in plan.tiers
    }
    strongest = plan.tiers[0]
    diagnoses = [point.diagnosis for point in compared.points] if compared else []
    if not (compared and has_quorum(len(reports[strongest.name]), strongest.readers)):
        diagnoses.append("undetermined")
    listed = (dict.fromkeys(map(str.strip, each.unknown_terms)) for own in reports.values() for each in own)
    return Stage(
        stage=number,
        path=path,
        section=section.id,
        line=section.line,
        diagnosis=worst(diagnoses),
        tiers={
            tier.name: TierAtStage(
                readers=tier.readers,
                answered=len(reports[tier.name]),
                state=_state(compared.points, tier.name, strongest.name)
                if compared and reports[tier.name]
                else "unknown",
            )
            for tier in plan.tiers
        },
        unknown_terms=dict(Counter(term for terms in listed for term in terms if term).most_common()),
        analysis=compared.analysis if compared else None,
    )


def _state(points: Sequence[Divergence], tier: str, strongest: str) -> TierState:
    states: list[TierState] = ["agree"]
    for point in points:
        taken = [each for each in point.readings if each.tiers[tier]]
        right = [each for each in point.readings if each.meant] or [e for e in point.readings if e.tiers[strongest]]
        if len(taken) > 1:
            states.append("split")
        elif taken and right and taken[0] not in right:
            states.append("differ")
        elif tier == strongest and point.diagnosis == "ambiguous":
            states.append("doubt")
    return min(states, key=("split", "differ", "doubt", "agree").index)


def _against(history: History, plan: PanelPlan, divergences: Sequence[Divergence]) -> Against | None:
    if plan.against is None:
        return None

    def is_same(old: Mark, new: Mark) -> bool:
        """An edit elsewhere in a paragraph changes its id, so the words count too."""
        shorter, longer = sorted((" ".join(each.quote.split()) for each in (old, new)), key=len)
        return same_place(old, new) or (shorter in longer and 2 * len(shorter) >= len(longer))

    earlier = plan.against.marks
    remaining = [each.id for each in divergences if any(is_same(old, each.mark) for old in earlier)]
    gone = [old for old in earlier if not any(is_same(old, each.mark) for each in divergences)]
    is_whole = history.outcome == "complete" and len(history.all(StageCompared)) == len([*_materials(history, plan)])
    return Against(
        run=plan.against.run,
        resolved=gone if is_whole else [],
        remaining=remaining,
        new=[each.id for each in divergences if each.id not in remaining],
    )
