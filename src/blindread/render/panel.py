"""A panel for the terminal: the map, then each divergence, worst first."""

from collections import Counter
from collections.abc import Iterator

from blindread.grouping.diagnosis import Diagnosis
from blindread.log.events import Divergence
from blindread.log.panel import PanelReport
from blindread.render import wording
from blindread.render.terminal import Style, Terminal, count, table

_STYLES: dict[Diagnosis, Style] = {
    "misread": "magenta",
    "ambiguous": "red",
    "complex": "yellow",
    "undetermined": "dim",
    "clear": "green",
}
_MOST_TERMS = 8


def panel(report: PanelReport, out: Terminal) -> Iterator[str]:
    rows = [["stage", "where", *report.tiers, "diagnosis"]]
    for stage in report.stages:
        where, cells = out.paint(f"{stage.path}:{stage.line}"), map(wording.tier_state, stage.tiers.values())
        rows.append([str(stage.stage), where, *cells, out.paint(stage.diagnosis, _STYLES[stage.diagnosis])])
    yield from (*table(rows), "")
    texts = {document.path: document.text for document in report.documents}
    for each in report.divergences:
        yield from (*_divergence(each, report, texts[each.path], out), "")
    yield from _terms(report, out)
    if report.result:
        yield from (out.paint("Analysis", "bold"), *out.paragraph(report.result, 2), "")
    if against := report.against:
        counts = f"{len(against.resolved)} resolved, {len(against.remaining)} remaining, {len(against.new)} new"
        yield out.paint(f"Against run {against.run}: {counts}.", "bold")
        quotes = {each.id: each.quote for each in report.divergences}
        yield from (f'  resolved   "{out.paint(each.quote)}"' for each in against.resolved)
        yield from (f'  remaining  "{out.paint(quotes[each])}"' for each in against.remaining)
        yield from (f'  new        "{out.paint(quotes[each])}"' for each in against.new)
        yield ""
    yield from report.limits


def totals(report: PanelReport) -> str:
    kinds = ", ".join(f"{number} {kind}" for kind, number in Counter(e.diagnosis for e in report.divergences).items())
    finished = sum(0 < len(each.reports) == len(report.stages) for each in report.reviews)
    found = f"{count(len(report.divergences), 'divergence')}{f' ({kinds})' if kinds else ''}"
    readers = f"{finished} of {count(len(report.reviews), 'reader')}"
    return f"{found} in {count(len(report.stages), 'stage')}. {readers} finished."


def _divergence(point: Divergence, report: PanelReport, text: str, out: Terminal) -> Iterator[str]:
    style = _STYLES[point.diagnosis]
    place = out.paint(f"{point.path}:{point.line or report.stages[point.stage - 1].line}", "bold")
    fate = f"resolved at stage {point.resolved_at}" if point.resolved_at else "not resolved later"
    since = f"from stage {point.stage}, {fate}" if len(report.stages) > 1 else ""
    where, diagnosis = out.paint(point.where or ""), out.paint(point.diagnosis, style)
    yield "  ".join(filter(None, [place, where, diagnosis, since, out.paint(f"meaning:{point.id}", "dim")]))
    if point.start is not None and point.end is not None and point.line:
        yield from out.excerpt(text, point.start, point.end, point.line, style)
    else:
        yield from out.paragraph(f'"{point.quote}" (unanchored)', 2, style)
    for number, reading in enumerate(point.readings, 1):
        yield from out.paragraph(f"{number}. {reading.reading}", 2)
        yield from out.paragraph(wording.takers(reading), 5, "dim")
    yield from out.paragraph(f"? {point.question}", 2, "cyan")


def _terms(report: PanelReport, out: Terminal) -> Iterator[str]:
    listed = {stage.stage: terms for stage in report.stages if (terms := wording.undefined_terms(stage, report))}
    if listed:
        yield out.paint("Terms that the text has not defined", "bold")
        for stage, terms in listed.items():
            more = f" and {len(terms) - _MOST_TERMS} more" if len(terms) > _MOST_TERMS else ""
            yield from out.paragraph(f"stage {stage}: {', '.join(terms[:_MOST_TERMS])}{more}", 2)
        yield ""
