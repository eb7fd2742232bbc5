"""Reports to export, built by hand."""

from blindread.log.events import Divergence, Reading
from blindread.log.panel import PanelReport, Stage, TierAtStage
from blindread.log.plans import Mark
from blindread.log.report import (
    Correction,
    Failure,
    Note,
    ReadReport,
    Remark,
    Report,
    ReportedDocument,
    ReportedSection,
    Verdict,
    WriteReport,
    WrittenSection,
)
from blindread.text.lines import Lines

TEXT = "# Kettle\n\n🫖 Marry the plug into the wall.\nIt boils fastly.\n\nPour with care.\n"
NASTY = (
    '=1+1;@SUM(A1) <script>alert(1)</script> <v>x</v> [a](https://example.com) @octocat #12 :smile: {0} 50%0A "q"'
    "\x1b[31m\x00\x07\x85\u202e\u2028\t\r\n::error::x\n##[error]x\n\n# y | `z` *w*"
)


def note(quote="Marry the plug", text=TEXT, comment="A plug cannot be married.", **given):
    start = text.index(quote)
    line, column = Lines(text).position(start)
    said = {"quote": quote, "kind": "suspect", "severity": "major", "comment": comment}
    said |= {name: given[name] for name in said.keys() & given}
    place = {"anchored": True, "start": start, "end": start + len(quote), "line": line, "column": column}
    names = {"id": f"{start:08x}", "path": "kettle.md", "section": "s1", "reviewers": ["ann"]}
    return Note(**said | place | names | {"remarks": [Remark(reviewer="ann", **said)]} | given)


def document(text=TEXT, source=None, **given):
    sections = [ReportedSection(id="s1", start=0, end=len(text), line=1, source=source)]
    fields = {"path": "kettle.md", "format": "markdown", "lang": "en", "text": text, "sections": sections}
    return ReportedDocument(**fields | given)


def verdict(said="Mostly sound.", **given):
    fields = {"path": "kettle.md", "section": "s1", "reviewer": "ann", "model": "m", "effort": None, "notes": 0}
    return Verdict(**fields | given, verdict=said)


def correction(value="It is a kettle."):
    said = dict.fromkeys(("value", "why", "author", "about"), value)
    return Correction(id="c1", target="fact", at="2026-01-02T03:04:05", state="told", paths=["kettle.md"], **said)


def review(*notes, kind=Report, **given):
    fields = {"run": "r1", "job": "review", "status": "complete", "reviewers": ["ann"], "notes": list(notes)}
    return kind(**fields | {"documents": [document()], "verdicts": [verdict()]} | given)


def nasty():
    path = f"a b,{NASTY}.md"
    fields = dict.fromkeys(("where", "fix", "reason", "source_quote", "ruled_by"), NASTY)
    return review(
        note(NASTY, NASTY, NASTY, path=path, ruling="confirmed", **fields),
        documents=[document(NASTY, NASTY, path=path)],
        verdicts=[verdict(NASTY, path=path, reviewer=NASTY)],
        failures=[Failure(path=path, section="s1", seat=NASTY, error=NASTY)],
        corrections=[correction(NASTY)],
        status="incomplete",
    )


def panel(said="Either plug."):
    at = note()
    point = Divergence(
        **{name: getattr(at, name) for name in ("id", "path", "quote", "anchored", "start", "end", "line", "column")},
        stage=1,
        diagnosis="ambiguous",
        readings=[Reading(reading=said, tiers={"strong": 2}), Reading(reading="A wedding.", tiers={"strong": 1})],
        question="Which plug?",
        mark=Mark(quote=at.quote, passage="p", offset=0),
    )
    tiers = {"strong": TierAtStage(readers=3, answered=3, state="split")}
    where = {"stage": 1, "path": "kettle.md", "section": "s1", "line": 1}
    stage = Stage(**where, diagnosis="ambiguous", tiers=tiers, unknown_terms={said: 2}, analysis=said)
    own = {"tiers": ["strong"], "stages": [stage], "divergences": [point], "result": said}
    return review(kind=PanelReport, job="panel", reviewers=[], verdicts=[], **own)


def reading(name="Tea"):
    items = [{"id": "i1", "name": name, "price": "120", "corrected": ["price"]}]
    return ReadReport(run="r1", job="read", status="complete", fields=["name", "price"], summary=name, items=items)


def half_written(text="Hallo"):
    sections = [
        WrittenSection(id=id_, path="de.md", source="Hello", text=own, corrected=False)
        for id_, own in (("s1", text), ("s2", None))
    ]
    return WriteReport(run="r1", job="write", status="incomplete", sections=sections)
