"""Several reviewers' findings on one section, merged into one note for each place."""

from collections.abc import Iterable
from typing import NamedTuple

from blindread.log.events import DocumentShown, Finding
from blindread.log.report import Note, Remark
from blindread.text.digest import digest


class Said(NamedTuple):
    seat: str
    finding: Finding


def merge(document: DocumentShown, section: str, findings: Iterable[Said]) -> list[Note]:
    """Notes in reading order. The first to note a place fixes its span and id, so a later reviewer changes neither."""
    groups: list[list[Said]] = []
    for said in findings:
        fit, group = max(((_fit(said, group), group) for group in groups), key=lambda pair: pair[0], default=(0, []))
        if fit:
            group.append(said)
        else:
            groups.append([said])
    notes = [_note(document, section, group) for group in groups]
    return sorted(notes, key=lambda note: (not note.anchored, note.start or 0))


def _fit(said: Said, group: list[Said]) -> float:
    """How well a finding belongs with a group, from 0 (not at all) to 1 (the very same words)."""
    lead, own = group[0].finding.place, said.finding.place
    if lead is None or own is None:
        return float(lead is own and group[0].finding.quote == said.finding.quote)
    shared = min(lead.end, own.end) - max(lead.start, own.start)
    shorter, longer = sorted((lead.end - lead.start, own.end - own.start))
    # One reviewer who quotes two different stretches means two things.
    kept_apart = shared < longer and any(member.seat == said.seat for member in group)
    return 0 if kept_apart or 2 * shared < shorter else shared / longer


def _note(document: DocumentShown, section: str, group: list[Said]) -> Note:
    lead = group[0].finding
    place = lead.place
    findings = [said.finding for said in group]
    where = (place.passage, place.offset) if place else section
    return Note(
        id=digest(document.document, where, lead.quote, size=8),
        path=document.path,
        section=section,
        quote=lead.quote,
        anchored=place is not None,
        start=place.start if place else None,
        end=place.end if place else None,
        line=place.line if place else None,
        column=place.column if place else None,
        kind="suspect" if any(each.kind == "suspect" for each in findings) else lead.kind,
        severity="major" if any(each.severity == "major" for each in findings) else "minor",
        comment="\n".join(dict.fromkeys(each.comment for each in findings)),
        reviewers=list(dict.fromkeys(said.seat for said in group)),
        why_unanchored=lead.why_unanchored,
        remarks=[
            Remark(reviewer=seat, quote=each.quote, kind=each.kind, severity=each.severity, comment=each.comment)
            for seat, each in group
        ],
        place=place,
    )
