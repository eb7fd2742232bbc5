"""One pass of the `write` job."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import ParamSpec

from blindread.calls.request import Role
from blindread.errors import InputError
from blindread.formats import registry
from blindread.formats.base import ItemFormat, TextFormat
from blindread.jobs import glossary
from blindread.jobs.briefing import Briefing, Outcome
from blindread.jobs.files import Files
from blindread.jobs.run import Run, together
from blindread.jobs.scrutiny import Scrutiny
from blindread.jobs.write.binding import PERSON, Binding, Bound, Present
from blindread.jobs.write.drafter import Drafter, Drafts, Revision
from blindread.jobs.write.entries import Entries
from blindread.jobs.write.output import Output
from blindread.jobs.write.running import RunningText
from blindread.log import runs
from blindread.log.corrections import holding
from blindread.log.events import (
    CallFailed,
    DocumentShown,
    OutputChecked,
    SourceShown,
    TurnFinished,
    TurnOpened,
    VersionBound,
)
from blindread.log.folds import notes
from blindread.log.plans import Scope, SeatRef, Version, WritePlan
from blindread.log.report import Note
from blindread.sighted.write import Brief
from blindread.text.digest import digest

P = ParamSpec("P")


async def write(run: Run, plan: WritePlan) -> list[Outcome]:
    by_file: dict[str, list[tuple[Version, Scope]]] = {}
    for version, scope in zip(plan.versions, plan.scopes, strict=True):
        by_file.setdefault(version.out or version.path, []).append((version, scope))

    async def in_turn(sharing: Sequence[tuple[Version, Scope]]) -> list[Outcome]:
        return [outcome for each in sharing for outcome in await _write_one(run, plan, *each)]

    found = await together(map(in_turn, by_file.values()))
    # The store may have corrections that this checkout lacks, and whoever gets the outputs will need them.
    run.desk.share({each.source.document for each in plan.versions if each.out})
    return [outcome for outcomes in found for outcome in outcomes]


def binding_for(files: Files, version: Version, section_size: int) -> Binding:
    return files.once((version.model_dump_json(), section_size), lambda: _new_binding(files, version, section_size))


def _new_binding(files: Files, version: Version, section_size: int) -> Binding:
    format_, document = registry.get(version.source.format), files.document(version.source)
    if isinstance(format_, TextFormat):
        return RunningText(format_, document, version, section_size)
    try:
        if isinstance(format_, ItemFormat):
            return Entries(format_, files.file(version.source), document, version, section_size)
        raise InputError(f"a {format_.name} file can be read, but not written.")
    except InputError as error:
        raise InputError(f"cannot write a version of {version.source.path}: {error}") from error


async def _write_one(run: Run, plan: WritePlan, version: Version, scope: Scope) -> list[Outcome]:
    try:
        binding = await asyncio.to_thread(binding_for, run.files, version, plan.section_size)
        output = Output(run.store, version, binding) if version.out and run.desk.local else None
        if output:
            run.desk.take_in(output.inherited())
            await run.desk.add(list(output.hand_edits(scope, holding(run.history.corrections(), version.path))))
        writing = _Writing(run, plan, version, binding, output)
        return await writing.write(plan.writer) if plan.writer else writing.check()
    except InputError as error:
        run.record(CallFailed(path=version.path, error=str(error)))
        return [Outcome(made.id, "pending") for made in holding(run.history.corrections(), version.path)]


class _Writing:
    def __init__(self, run: Run, plan: WritePlan, version: Version, binding: Binding, output: Output | None) -> None:
        self._run = run
        self._plan = plan
        self._version = version
        self._binding = binding
        self._output = output
        earlier = run.history.get(SourceShown, version.path)
        source_lang = plan.lang or (earlier and earlier.lang) or binding.source_lang()
        self._lang = version.lang or source_lang
        self._source_shown = SourceShown(
            path=version.path,
            source_path=version.source.path,
            lang=source_lang,
            sections=dict(binding.sources),
            keys=dict(binding.keys),
        )
        if not earlier:
            run.record(self._source_shown)
        terms = glossary.entries(run.files, plan.reviewing.glossary, self._lang)
        self._briefing = Briefing(holding(run.history.corrections(), version.path), binding.sources, terms)
        brief = Brief(version.task, source_lang, self._lang, version.how, plan.reviewing.purpose, plan.persona)
        self._drafter = Drafter(run, version.path, binding, brief, self._briefing, output.kept if output else {})

    def check(self) -> list[Outcome]:
        output, binding = self._output, self._binding
        outdated = {each: why for each in binding.sources if (why := self._drafter.why_outdated(each))}
        if not (output and output.kept):
            outdated = {"": "it has not been written"}
        elif not outdated and not binding.is_in_order([each.entry for each in output.kept.values()]):
            outdated = {"": "sections of its source were moved or removed"}
        elif not outdated and output.present.manifest and output.present.manifest.frame != binding.frame:
            outdated = {"": "its source has changed around the text"}
        self._run.record(OutputChecked(path=self._version.path, outdated=outdated))
        return []

    async def write(self, writer: SeatRef) -> list[Outcome]:
        batches = range(len(self._binding.batches))
        turn = self._open_turn("write", writer, [made.id for made in self._briefing.corrections])
        drafts: Drafts = {}
        await together(self._take(drafts, self._drafter.draft, writer, batch) for batch in batches)
        outcomes = await self._publish(drafts, turn)
        if self._plan.revise and (revisions := self._revisions(drafts)):
            turn = self._open_turn("write", writer, [each.draft.text for each in revisions.values()])
            await together(self._take(drafts, self._drafter.revise, writer, batch, revisions) for batch in batches)
            outcomes = await self._publish(drafts, turn)
        if len(drafts) < len(self._binding.sources):
            outcomes += (Outcome(made.id, "pending") for made in self._briefing.corrections if made.kind == "note")
        written = (self._drafter.outcomes(section, drafts.get(section)) for section in self._binding.sources)
        return [*outcomes, *(outcome for each in written for outcome in each)]

    async def _take(self, drafts: Drafts, step: Callable[P, Awaitable[Drafts]], *args: P.args, **kw: P.kwargs) -> None:
        """Record a batch as soon as it lands, for whoever is watching."""
        landed = await step(*args, **kw)
        drafts |= landed
        for draft in landed.values():
            self._run.record(draft)

    def _open_turn(self, role: Role, seat: SeatRef, version: object) -> TurnOpened:
        path = self._version.path
        turn = TurnOpened(id=digest(path, role, seat.spec, version, size=12), path=path, role=role, seat=seat.name)
        self._run.record(turn)
        return turn

    async def _publish(self, drafts: Drafts, writers_turn: TurnOpened) -> list[Outcome]:
        """Write the version out if it is whole, and have whatever there is of it read."""
        run, reviewing = self._run, self._plan.reviewing
        written = [drafts[section] for section in self._binding.sources if section in drafts]
        present = self._output.present if self._output else Present()
        bound = await asyncio.to_thread(self._binding.bind, written, self._source_shown, present)
        if bound is None:
            self._finish([writers_turn])
            return []
        shown = bound.page.shown(self._version.source.document, self._lang)
        run.record(shown)
        run.record(bound.source.shown)
        if not run.dry:
            self._save(bound)

        turns = [self._open_turn("review", seat, shown.basis) for seat in reviewing.reviewers]
        turns += [self._open_turn("judge", reviewing.judge, shown.basis)] if reviewing.judge else []
        self._finish([writers_turn])
        outcomes = await Scrutiny(run, bound.page, shown, reviewing, bound.source).all_sections()
        self._finish(turns)
        return outcomes

    def _save(self, bound: Bound) -> None:
        if bound.data is None:
            return
        self._run.record(VersionBound(path=self._version.path, file=runs.store_file(self._run.store, bound.data)))
        if self._output and self._output.has_changed():
            self._run.again = True  # someone edited it meanwhile, and that must be taken in first
        elif self._output:
            self._output.write(self._run.history.id, bound)

    def _finish(self, turns: Sequence[TurnOpened]) -> None:
        awaited = {each.seat for each in self._run.history.waiting if each.path == self._version.path}
        for turn in turns:
            if turn.seat not in awaited:
                self._run.record(TurnFinished(**dict(turn)))

    def _revisions(self, drafts: Drafts) -> dict[str, Revision]:
        """A section is revised once, when every note on the version has been ruled on. A person's text never is."""
        history = self._run.history
        shown = history.get(DocumentShown, self._version.path)
        if shown is None or history.outcome != "complete":
            return {}
        by_key = {key: section for section, key in self._binding.keys.items()}
        confirmed: dict[str, list[Note]] = {}
        for span in shown.sections:
            for found in notes.seats_notes(history, shown, span.id):
                if (note := notes.with_persons_ruling(found, self._briefing.corrections)).ruling == "confirmed":
                    confirmed.setdefault(by_key.get(note.key or "", span.id), []).append(note)
        return {
            section: Revision(draft, own)
            for section, own in confirmed.items()
            if (draft := drafts.get(section))
            and not (draft.made.revised or draft.made.corrected_by or draft.made.writer == PERSON)
        }
