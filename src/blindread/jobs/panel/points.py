"""From the comparator's groups to diagnosed points."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from blindread.blind.stage import Point, StageReport
from blindread.grouping.diagnosis import MANY, Tally, diagnose, expected_rival_share
from blindread.jobs.panel.materials import Material
from blindread.log.events import CorrectionMade, Divergence, Reading
from blindread.log.folds.panel import same_place
from blindread.log.plans import Mark, Tier
from blindread.sighted.compare import GroupedPoint
from blindread.text.digest import digest


class Reader(NamedTuple):
    tier: str
    number: int


AUTHOR = Reader("", 0)
"""What the author meant goes to the comparator as one more report, to be grouped like the others."""


def _mark_of(made: CorrectionMade) -> Mark:
    return Mark(quote=made.subject.text, passage=made.subject.passage, offset=made.subject.offset)


class Points:
    def __init__(
        self,
        material: Material,
        tiers: Sequence[Tier],
        reports: Mapping[Reader, StageReport],
        owners: Mapping[str, Reader],
        meanings: Sequence[CorrectionMade],
    ) -> None:
        self._material = material
        self._tiers = tiers
        self._owners = owners
        self._meanings = meanings
        self._strongest = [report for reader, report in reports.items() if reader.tier == tiers[0].name]

    def diagnosed(self, point: GroupedPoint) -> Divergence | None:
        """None if no reader took any reading of it."""
        found = self._material.find(point.quote, point.context)
        mark, place = self._material.mark(found), found.place
        readings = [self._reading(group.reading, group.readers) for group in point.readings if group.readers]
        if not any(any(each.tiers.values()) for each in readings):
            return None
        about = (made for made in reversed(self._meanings) if same_place(_mark_of(made), mark))
        if meaning := next(about, None):
            readings = self._with_meaning(readings, meaning.value)
        rivals = self._rivals(mark)
        tally = Tally(
            groups=[list(each.tiers.values()) for each in readings],
            planned=self._tiers[0].readers,
            answered=len(self._strongest),
            rival_shares=[each.rival_share or 0 for each in rivals],
            meant=next((index for index, each in enumerate(readings) if each.meant), None),
        )
        if len(readings) == 1 and (share := expected_rival_share(tally)) > MANY:
            rival = max(rivals, key=lambda each: each.rival_share or 0).rival or ""
            readings.append(self._reading(rival, []).model_copy(update={"expected_share": round(share, 2)}))
        return Divergence(
            id=meaning.name if meaning else digest(self._material.document, mark.model_dump(), size=8),
            stage=self._material.stage,
            path=self._material.page.path,
            quote=found.quote,
            anchored=place is not None,
            **{name: getattr(place, name, None) for name in ("start", "end", "line", "column")},
            where=found.where,
            diagnosis=diagnose(tally),
            readings=readings,
            question=point.question or "Which of these readings did you mean?",
            mark=mark,
        )

    def _reading(self, text: str, labels: Sequence[str]) -> Reading:
        readers = [self._owners[label] for label in labels]
        counts = {tier.name: sum(reader.tier == tier.name for reader in readers) for tier in self._tiers}
        return Reading(reading=text, tiers=counts, meant=AUTHOR in readers)

    def _with_meaning(self, readings: Sequence[Reading], meant: str) -> list[Reading]:
        """If the comparator left the author out, only the very same words count as the author's reading."""
        if any(each.meant for each in readings):
            return list(readings)
        marked = [each.model_copy(update={"meant": each.reading.split() == meant.split()}) for each in readings]
        own = self._reading(meant, []).model_copy(update={"meant": True})
        return marked if any(each.meant for each in marked) else [*marked, own]

    def _rivals(self, mark: Mark) -> list[Point]:
        """From each of the strongest readers who named a rival here, the one that they thought likeliest."""

        def is_here(point: Point) -> bool:
            return point.quote == mark.quote or same_place(self._material.mark(self._material.find(point.quote)), mark)

        named = ([each for each in report.points if each.rival and is_here(each)] for report in self._strongest)
        return [max(own, key=lambda each: each.rival_share or 0) for own in named if own]
