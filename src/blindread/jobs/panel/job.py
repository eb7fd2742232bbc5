"""One pass of the `panel` job. Each reader goes at its own pace, and a stage is compared once all have left it."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence

from blindread.blind.stage import Disclosure, Point, StageReport, stage_call
from blindread.grouping.labels import anonymise
from blindread.jobs.asker import Answer
from blindread.jobs.briefing import Briefing, Outcome
from blindread.jobs.panel.materials import Material, staged
from blindread.jobs.panel.points import AUTHOR, Points, Reader
from blindread.jobs.run import Run, together
from blindread.log.corrections import holding
from blindread.log.events import (
    CorrectionMade,
    Divergence,
    DocumentShown,
    Interpreted,
    StageCompared,
    StagedReport,
    StageRead,
)
from blindread.log.folds.panel import worst_first
from blindread.log.plans import PanelPlan, Tier
from blindread.sighted.compare import Comparison, Reports, compare_call
from blindread.text.anchor import Missing, anchor

MOST_OPEN = 20
"""How many earlier divergences a comparator is asked to look out for."""


async def panel(run: Run, plan: PanelPlan) -> list[Outcome]:
    materials: list[Material] = []
    for each in plan.inputs:
        page = await asyncio.to_thread(staged, each.path, run.files.document(each), plan.section_size)
        earlier = run.history.get(DocumentShown, each.path)
        run.record(page.shown(each.document, plan.lang or (earlier.lang if earlier else page.detect_language())))
        first = len(materials) + 1
        materials += (Material(n, page, each.document, own.id) for n, own in enumerate(page.sections, first))
    return await _Panel(run, plan, materials).sit()


class _Panel:
    def __init__(self, run: Run, plan: PanelPlan, materials: Sequence[Material]) -> None:
        self._run = run
        self._plan = plan
        self._materials = materials
        self._readers = {Reader(tier.name, n): tier for tier in plan.tiers for n in range(1, tier.readers + 1)}
        self._reports: dict[Reader, asyncio.Queue[StageReport | None]] = {
            each: asyncio.Queue() for each in self._readers
        }
        self._standings = run.history.corrections()
        self._briefing = Briefing(holding(self._standings), ())
        self._outcomes: list[Outcome] = []

    async def sit(self) -> list[Outcome]:
        seated: Counter[str] = Counter()
        readings = []
        for reader, tier in self._readers.items():
            seated[tier.seat.spec] += 1  # one seat may fill two tiers, and its readers are still all different
            readings.append(self._read(reader, tier, seated[tier.seat.spec]))
        for tier in self._plan.tiers:
            self._run.make_room(tier.seat, seated[tier.seat.spec] + 1)
        await together([*readings, self._compare_all()])
        return self._outcomes

    async def _read(self, reader: Reader, tier: Tier, number: int) -> None:
        """A reader who has missed a stage reads no later one."""
        report: StageReport | None = None
        for index, material in enumerate(self._materials):
            if report or index == 0:
                told = Disclosure(self._plan.brief, material.text, material.stage, report, self._plan.notes_in)
                call = stage_call(told)
                answer = await self._run.ask(tier.seat, call, material.page.path, material.section, reader=number)
                report = answer.value if answer else None
                if answer:
                    self._run.record(
                        StageRead(tier=reader.tier, reader=reader.number, report=_staged(material, answer))
                    )
            self._reports[reader].put_nowait(report)

    async def _compare_all(self) -> None:
        open_: list[Divergence] = []
        waiting = False
        for material in self._materials:
            reports = {reader: report for reader, queue in self._reports.items() if (report := await queue.get())}
            # Whoever is still awaited would change this comparison, and with it every later one.
            waiting = waiting or self._run.is_waiting(material.page.path, material.section)
            corrections = self._touching(material)
            compared = await self._compare(material, reports, corrections, open_) if reports and not waiting else None
            waiting = waiting or self._run.is_waiting(material.page.path, material.section)
            if compared is None:
                self._outcomes += (Outcome(made.id, "pending") for made in corrections)
                continue
            self._run.record(compared)
            self._outcomes += _outcomes(corrections, compared.points)
            standing = (each for each in (*open_, *compared.points) if each.id not in compared.resolves)
            open_ = sorted((each for each in standing if each.diagnosis != "clear"), key=worst_first)

    def _touching(self, material: Material) -> list[CorrectionMade]:
        here = {material.section, *material.page.passages_in(material.section)}
        corrections = holding(self._standings, material.page.path)
        return [made for made in corrections if made.kind == "fact" or made.subject.passage in here]

    async def _compare(
        self,
        material: Material,
        reports: dict[Reader, StageReport],
        corrections: Sequence[CorrectionMade],
        open_: Sequence[Divergence],
    ) -> StageCompared | None:
        plan = self._plan
        meanings = [made for made in corrections if made.kind == "meaning"]
        everyone = reports | ({AUTHOR: _authors_report(meanings)} if meanings else {})
        by_tier = [
            {
                who: report.bounded().model_dump(exclude_none=True)
                for who, report in everyone.items()
                if who.tier == name
            }
            for name in (*(tier.name for tier in plan.tiers), AUTHOR.tier)
        ]
        tiers, owners = anonymise(by_tier, seed=material.text)
        watched = [
            {"id": each.id, "stage": each.stage, "quote": each.quote, "readings": [r.reading for r in each.readings]}
            for each in open_[:MOST_OPEN]
        ]
        told = self._briefing.told(corrections)
        call = compare_call(
            Reports(plan.brief, material.stage, material.text, tiers, list(owners), watched, told, plan.notes_in)
        )
        answer = await self._run.ask(plan.comparator, call, material.page.path, material.section)
        if answer is None:
            return None
        return _compared(material, answer.value, Points(material, plan.tiers, reports, owners, meanings), open_)


def _staged(material: Material, answer: Answer[StageReport]) -> StagedReport:
    return StagedReport(
        stage=material.stage,
        understanding=answer.value.understanding,
        points=tuple(Interpreted(**dict(each)) for each in answer.value.points),
        unknown_terms=tuple(answer.value.unknown_terms or ()),
        model=answer.completion.model,
        effort=answer.completion.effort,
    )


def _authors_report(meanings: Sequence[CorrectionMade]) -> StageReport:
    points = [Point(quote=made.subject.text, reading=made.value) for made in meanings]
    return StageReport(understanding=" ".join(point.reading for point in points), points=points)


def _compared(material: Material, said: Comparison, points: Points, open_: Sequence[Divergence]) -> StageCompared:
    """An earlier divergence is resolved by words that really are in this stage, or by its readers' now agreeing."""
    ids = {each.id for each in open_}
    quoted = (each for each in said.resolved or () if not isinstance(anchor(material.text, each.quote), Missing))
    resolves = [each.id for each in quoted if each.id in ids]
    new: dict[str, Divergence] = {}
    for grouped in said.points:
        if point := points.diagnosed(grouped):
            earlier = [each.id for each in open_ if each.quote.split() == point.quote.split() and not point.anchored]
            if not earlier:
                new.setdefault(point.id, point)
            elif point.diagnosis == "clear":
                resolves += earlier
    return StageCompared(stage=material.stage, analysis=said.analysis, points=(*new.values(),), resolves=(*resolves,))


def _outcomes(corrections: Sequence[CorrectionMade], points: Sequence[Divergence]) -> Iterator[Outcome]:
    by_id = {point.id: point for point in points}
    for made in corrections:
        if made.kind == "meaning" and (point := by_id.get(made.name)):
            strays = any(any(each.tiers.values()) and not each.meant for each in point.readings)
            yield Outcome(made.id, "overruled" if strays else "agreed")
        else:
            yield Outcome(made.id, "told")
