"""Notes and verdicts as a linter prints them: by file, then by part."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from blindread.log.report import Note, Report, ReportedDocument, Verdict
from blindread.render.terminal import Style, Terminal

T = TypeVar("T", Note, Verdict)


def documents(report: Report, out: Terminal) -> Iterator[str]:
    notes, verdicts = _by_section(report.notes), _by_section(report.verdicts)
    for document in report.documents:
        for number, section in enumerate(document.sections, 1):
            where = document.path, section.id
            for note in notes[where]:
                yield from _note(note, document, section.line, len(report.reviewers), out)
                yield ""
            if verdicts[where]:
                part = f"verdict on part {number} of {len(document.sections)}"
                yield f"{out.paint(f'{document.path}:{section.line}', 'bold')}  {out.paint(part, 'cyan')}"
                for verdict in verdicts[where]:
                    yield from out.paragraph(f"{verdict.reviewer}: {verdict.verdict}", 2)
                yield ""


def _by_section(items: Iterable[T]) -> defaultdict[tuple[str, str], list[T]]:
    grouped: defaultdict[tuple[str, str], list[T]] = defaultdict(list)
    for item in items:
        grouped[item.path, item.section].append(item)
    return grouped


def _note(note: Note, document: ReportedDocument, section_line: int, reviewers: int, out: Terminal) -> Iterator[str]:
    style: Style = "yellow" if note.kind == "naturalness" else "red"
    place = f"{note.path}:{note.line}:{note.column}" if note.anchored else f"{note.path}:{section_line}"
    head = [out.paint(place, "bold"), out.paint(note.kind, style), note.severity]
    if reviewers > 1:
        head.append(f"{len(note.reviewers)} of {reviewers} reviewers")
    yield "  ".join([*head, out.paint(f"[{note.id}]", "dim")])
    if note.place:
        yield from out.excerpt(document.text, note.place.start, note.place.end, note.place.line, style)
    else:
        yield from out.paragraph(f'"{note.quote}"', 2, style)
        yield from out.paragraph(f"Unanchored: {note.why_unanchored}.", 2, "dim")
    authors: dict[str, dict[str, None]] = {}
    for remark in note.remarks:
        authors.setdefault(remark.comment, {})[remark.reviewer] = None
    for comment, names in authors.items():
        yield from out.paragraph(f"{comment} ({', '.join(names)})", 2)
