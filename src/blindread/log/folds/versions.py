"""What a `write` run adds to the report."""

from collections.abc import Iterator, Sequence
from typing import Any

from blindread.log.corrections import Standing, holding, whole_texts
from blindread.log.events import OutputChecked, SectionWritten, SourceShown
from blindread.log.history import History
from blindread.log.plans import WritePlan
from blindread.log.report import Outdated, WriteReport, WrittenSection
from blindread.text.retrace import trimmed


def report(history: History, plan: WritePlan, standings: Sequence[Standing], common: dict[str, Any]) -> WriteReport:
    outdated = [
        Outdated(path=checked.path, section=section or None, reason=reason)
        for checked in history.all(OutputChecked)
        for section, reason in checked.outdated.items()
    ]
    return WriteReport(
        **common,
        sections=[section for each in plan.versions for section in sections(history, each.path, standings)],
        outputs=[each.path for each in plan.versions if each.out],
        outdated=None if plan.writer else outdated,
    )


def sections(history: History, path: str, standings: Sequence[Standing]) -> Iterator[WrittenSection]:
    """A correction shows from the moment that it is made, and no longer than until it is withdrawn."""
    corrections = holding(standings, path)
    values = {section: made.value for section, made in whole_texts(corrections).items()}
    ids = {made.id for made in corrections}
    shown = history.get(SourceShown, path)
    keys = shown.keys if shown else {}
    for id_, source in shown.sections.items() if shown else ():
        text, corrected = values.get(id_), id_ in values
        if text is None and (written := history.get(SectionWritten, path, id_)):
            corrected = not ids.isdisjoint(written.made.corrected_by)
            text = trimmed(written.text if corrected else written.model_text or written.text)
        yield WrittenSection(id=id_, path=path, key=keys.get(id_), source=source, text=text, corrected=corrected)
