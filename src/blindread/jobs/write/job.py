"""One pass of the `write` job over one version."""

import asyncio
from collections.abc import Sequence
from itertools import accumulate, pairwise

from blindread.calls.request import Role
from blindread.formats import registry
from blindread.jobs.briefing import Outcome
from blindread.jobs.files import Files
from blindread.jobs.page import Page
from blindread.jobs.run import Run, together
from blindread.jobs.scrutiny import Scrutiny
from blindread.jobs.sources import Counterpart
from blindread.jobs.write import carry
from blindread.jobs.write.drafter import Drafter, Revision
from blindread.jobs.write.output import Output
from blindread.log.corrections import holding
from blindread.log.events import (
    DocumentShown,
    ManifestEntry,
    OutputChecked,
    SectionWritten,
    SourceShown,
    TurnFinished,
    TurnOpened,
)
from blindread.log.folds import notes
from blindread.log.plans import Scope, SeatRef, Version, WritePlan
from blindread.sighted.write import Brief
from blindread.text.digest import digest
from blindread.text.retrace import sketch, trimmed
from blindread.text.sections import sections_at, split

Drafts = Sequence[SectionWritten | None]


async def write(run: Run, plan: WritePlan) -> list[Outcome]:
    found = await together(_write_one(run, plan, *each) for each in zip(plan.versions, plan.scopes, strict=True))
    return [outcome for outcomes in found for outcome in outcomes]


def source_page(files: Files, plan: WritePlan, version: Version) -> Page:
    document = files.document(version.source)
    return Page(version.source.path, document, split(document, plan.section_size))


async def _write_one(run: Run, plan: WritePlan, version: Version, scope: Scope) -> list[Outcome]:
    source = await asyncio.to_thread(source_page, run.files, plan, version)
    output = Output(run.store, version) if version.out else None
    if output:
        await run.desk.add(list(output.hand_edits(scope, holding(run.history.corrections(), version.path))))
    writing = _Writing(run, plan, version, source, output)
    return await writing.write(plan.writer) if plan.writer else writing.check()


class _Writing:
    def __init__(self, run: Run, plan: WritePlan, version: Version, source: Page, output: Output | None) -> None:
        self._run = run
        self._plan = plan
        self._version = version
        self._source = source
        self._output = output
        earlier = run.history.get(SourceShown, version.path)
        source_lang = plan.lang or (earlier and earlier.lang) or source.detect_language()
        self._lang = version.how if version.task == "translate" else source_lang
        self._source_shown = SourceShown(
            path=version.path,
            source_path=source.path,
            lang=source_lang,
            sections={section.id: trimmed(source.text_of(section)) for section in source.sections},
        )
        if not earlier:
            run.record(self._source_shown)
        brief = Brief(version.task, source_lang, self._lang, version.how, plan.reviewing.purpose, plan.persona)
        self._drafter = Drafter(run, version, source, brief, output.kept if output else {})

    def check(self) -> list[Outcome]:
        kept = list(self._output.kept) if self._output else []
        outdated = {each.id: why for each in self._source.sections if (why := self._drafter.why_outdated(each))}
        if not kept:
            outdated = {"": "it has not been written"}
        elif not outdated and kept != list(self._source.views):
            outdated = {"": "sections of its source were moved or removed"}
        self._run.record(OutputChecked(path=self._version.path, outdated=outdated))
        return [Outcome(made.id, "pending") for made in self._drafter.briefing.sections.values()]

    async def write(self, writer: SeatRef) -> list[Outcome]:
        sections = self._source.sections
        turn = self._open_turn("write", writer, [made.id for made in self._drafter.briefing.corrections])
        drafts: Drafts = await together(self._draft(writer, part) for part in range(len(sections)))
        outcomes = await self._publish(drafts, turn)
        if self._plan.revise and (revisions := self._revisions(drafts)):
            turn = self._open_turn("write", writer, [each.draft for each in revisions.values()])
            revised = await together(self._drafter.ask(writer, *each) for each in revisions.items())
            better = dict(zip(revisions, revised, strict=True))
            drafts = [better.get(part) or draft for part, draft in enumerate(drafts)]
            outcomes = await self._publish(drafts, turn)
        if not all(drafts):
            outcomes += (
                Outcome(made.id, "pending") for made in self._drafter.briefing.corrections if made.kind == "note"
            )
        written = (self._drafter.outcomes(*pair) for pair in zip(sections, drafts, strict=True))
        return [*outcomes, *(outcome for each in written for outcome in each)]

    async def _draft(self, writer: SeatRef, part: int) -> SectionWritten | None:
        if draft := await self._drafter.draft(writer, part):
            self._run.record(draft)
        return draft

    def _open_turn(self, role: Role, seat: SeatRef, version: object) -> TurnOpened:
        path = self._version.path
        turn = TurnOpened(id=digest(path, role, seat.spec, version, size=12), path=path, role=role, seat=seat.name)
        self._run.record(turn)
        return turn

    async def _publish(self, drafts: Drafts, writers_turn: TurnOpened) -> list[Outcome]:
        """Write the version out if it is whole, and have whatever there is of it read."""
        run, reviewing = self._run, self._plan.reviewing
        written = [draft for draft in drafts if draft]
        for draft in written:
            run.record(draft)
        page = await asyncio.to_thread(self._page, written)
        shown = page.shown(self._version.source.document, self._lang)
        counterpart = self._counterpart(page)
        run.record(shown)
        run.record(counterpart.shown)
        if self._output and len(written) == len(drafts) and not run.dry:
            if self._output.has_changed():
                run.again = True  # someone edited it meanwhile, and that must be taken in first
            else:
                self._output.write(run.history.id, shown.text, self._source.document, self._entries(page, written))

        turns = [self._open_turn("review", seat, shown.basis) for seat in reviewing.reviewers]
        turns += [self._open_turn("judge", reviewing.judge, shown.basis)] if reviewing.judge else []
        self._finish([writers_turn])
        outcomes = await Scrutiny(run, page, shown, reviewing, counterpart).all_sections()
        self._finish(turns)
        return outcomes

    def _finish(self, turns: Sequence[TurnOpened]) -> None:
        awaited = {each.seat for each in self._run.history.waiting if each.path == self._version.path}
        for turn in turns:
            if turn.seat not in awaited:
                self._run.record(TurnFinished(**dict(turn)))

    def _page(self, written: Sequence[SectionWritten]) -> Page:
        document = registry.get(self._source.document.format).parse("".join(each.text for each in written))
        spans = pairwise(accumulate((len(each.text) for each in written), initial=0))
        sections = sections_at(document, {each.section: span for each, span in zip(written, spans, strict=True)})
        return Page(self._version.path, document, sections)

    def _counterpart(self, page: Page) -> Counterpart:
        source = self._source
        originals = {section.id: section.blocks for section in source.sections}
        passages = {
            page.passages[block.start]: source.document.text[original.start : original.end]
            for section in page.sections
            if self._version.task != "summarize" and len(section.blocks) == len(originals[section.id])
            for block, original in zip(section.blocks, originals[section.id], strict=True)
        }
        shown = self._source_shown.model_copy(update={"passages": passages})
        return Counterpart(shown, {id_: view.text for id_, view in source.views.items()}, self._version.task)

    def _entries(self, page: Page, written: Sequence[SectionWritten]) -> list[ManifestEntry]:
        return [
            ManifestEntry(
                section=section.id,
                made=draft.made,
                blocks=carry.describe_blocks(self._source, section, page),
                **sketch(draft.text)._asdict(),
            )
            for section, draft in zip(self._source.sections, written, strict=True)
        ]

    def _revisions(self, drafts: Drafts) -> dict[int, Revision]:
        """A section is revised once, when every note on the version has been ruled on. A person's text never is."""
        history = self._run.history
        shown = history.get(DocumentShown, self._version.path)
        if shown is None or history.outcome != "complete":
            return {}
        revisions = {}
        for part, draft in enumerate(drafts):
            if draft and not (draft.made.revised or draft.made.corrected_by):
                found = notes.seats_notes(history, shown, draft.section)
                ruled = (notes.with_persons_ruling(note, self._drafter.briefing.corrections) for note in found)
                if confirmed := [note for note in ruled if note.ruling == "confirmed"]:
                    revisions[part] = Revision(trimmed(draft.text), confirmed)
        return revisions
