"""What a `read` run adds to the report."""

from collections.abc import Sequence
from typing import Any

from blindread.log.corrections import Standing, holding
from blindread.log.events import ReadingMade
from blindread.log.history import History
from blindread.log.plans import ReadPlan
from blindread.log.report import ReadReport


def report(history: History, plan: ReadPlan, standings: Sequence[Standing], common: dict[str, Any]) -> ReadReport:
    reading = history.get(ReadingMade)
    if reading is None:
        return ReadReport(**common, fields=list(plan.fields))
    values = {made.target: made.value for made in holding(standings) if made.id not in reading.stale}
    items: list[dict[str, str | list[str] | None]] = []
    for item in reading.items:
        corrected = {name: values[target] for name in plan.fields if (target := f"item:{item.id}:{name}") in values}
        items.append({"id": item.id, **item.values, **corrected, "corrected": list(corrected)})
    return ReadReport(
        **common,
        fields=list(plan.fields),
        summary=values.get("summary", reading.summary),
        summary_corrected="summary" in values,
        items=items,
    )
