"""What a `write` or `read` run made, and the corrections that every report lists."""

from collections.abc import Iterator
from itertools import groupby

from blindread.log.report import Correction, ProposedCorrection, ReadReport, Report, WriteReport
from blindread.render import safe, wording
from blindread.render.terminal import Style, Terminal, count, table

_STATES: dict[str, tuple[str, Style]] = {
    "pending": ("not read again yet", "yellow"),
    "agreed": ("the model agrees", "green"),
    "overruled": ("the model differs, and your word stands", "magenta"),
    "told": ("the model was told", "green"),
    "stale": ("what it corrected has changed: look again", "yellow"),
    "withdrawn": ("no longer in force", "dim"),
}


def version(report: WriteReport, out: Terminal) -> Iterator[str]:
    """A version with no file of its own is printed whole. Of the others, only what a person has corrected is."""
    for path, own in groupby(report.sections, key=lambda each: each.path):
        sections, is_file = list(own), path in report.outputs
        for each in sections:
            if each.corrected or not is_file:
                mark = f"  {out.paint(wording.CORRECTED, 'magenta')}" if each.corrected else ""
                yield f"{out.paint(f'section:{each.id}', 'dim')}{mark}"
                yield from [out.paint("not written", "red")] if each.text is None else safe.lines(each.text)
                yield ""
        if is_file:
            missing = sum(each.text is None for each in sections)
            state = (
                f"not written, for lack of {count(missing, 'section')}" if missing else count(len(sections), "section")
            )
            yield from (f"{out.paint(path, 'bold')}: {state}.", "")


def outdated(report: WriteReport, out: Terminal) -> Iterator[str]:
    for each in report.outdated or ():
        section = f" section:{each.section}:" if each.section else ""
        yield f"{out.paint(each.path, 'bold')}:{section} {out.paint(each.reason)}"
    yield "Not current. Run the same command without --check." if report.outdated else "Every output is current."


def reading(report: ReadReport, out: Terminal) -> Iterator[str]:
    if report.summary is None:
        return
    yield from (*out.paragraph(wording.summary(report), 0), "")
    rows = [["id", *report.fields], *(wording.item_row(item, report) for item in report.items)]
    yield from table([list(map(out.paint, row)) for row in rows]) if report.items else ["No items."]
    yield ""


def your_word(report: Report, out: Terminal) -> Iterator[str]:
    if report.corrections or report.proposals:
        yield out.paint("Your word", "bold")
        for each in report.corrections:
            yield from _correction(each, out)
        for proposal in report.proposals:
            yield from _proposal(proposal, report.run, out)
        yield ""


def _proposal(proposal: ProposedCorrection, run: str, out: Terminal) -> Iterator[str]:
    head = out.paint(f"[{proposal.id}]", "dim"), out.paint(proposal.target), out.paint("proposed", "yellow")
    yield f"  {'  '.join(head)} (no effect until you approve it)"
    yield from out.paragraph(proposal.value, 4)
    yield from out.paragraph(f"{proposal.author}: {proposal.why}" if proposal.why else proposal.author, 4, "dim")
    yield f"    Approve: blindread correct {run} --approve {proposal.id}"
    yield f"    Reject:  blindread correct {run} --withdraw {proposal.id}"


def _correction(correction: Correction, out: Terminal) -> Iterator[str]:
    meaning, style = _STATES[correction.state]
    head = out.paint(f"[{correction.id}]", "dim"), out.paint(correction.target), out.paint(correction.state, style)
    yield f"  {'  '.join(head)} ({meaning})"
    if correction.about:
        yield from out.paragraph(f'on "{correction.about}"', 4, "dim")
    yield from out.paragraph(correction.value or "(removed)", 4)
    why = f": {correction.why}" if correction.why else ""
    yield from out.paragraph(f"{correction.author}, {correction.at[:10]}{why}", 4, "dim")
