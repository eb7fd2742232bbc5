"""Deciding each section's text: the person's, what the output already holds, or the writer's."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from blindread.errors import ReplyError
from blindread.formats import registry
from blindread.jobs.briefing import Briefing, Outcome
from blindread.jobs.page import Page
from blindread.jobs.run import Run
from blindread.jobs.write import carry
from blindread.jobs.write.output import Kept
from blindread.jobs.write.pieces import Pieces, with_line_ends_of
from blindread.log.corrections import holding
from blindread.log.events import CorrectionMade, Provenance, SectionWritten
from blindread.log.plans import SeatRef, Version
from blindread.log.report import Note
from blindread.sighted.write import Assignment, Brief, write_call
from blindread.text import terms
from blindread.text.digest import digest
from blindread.text.retrace import fingerprint, padded_like
from blindread.text.sections import Section

NEIGHBOUR_CHARACTERS = 500


@dataclass(frozen=True, slots=True)
class Revision:
    draft: str
    notes: Sequence[Note]


class Drafter:
    def __init__(self, run: Run, version: Version, source: Page, brief: Brief, kept: Mapping[str, Kept]) -> None:
        self._run = run
        self._path = version.path
        self._source = source
        self._brief = brief
        self._brief_hash = digest(brief.purpose, brief.persona, size=8)
        self._kept = kept
        self._splicer = registry.get(source.document.format).splicer(source.document, version.links)
        self.briefing = Briefing(holding(run.history.corrections(), version.path), source.views)
        stale = () if brief.task == "summarize" else self.briefing.stale
        self._carried = [(made, carry.wording(made, source.document.format)) for made in stale]

    def touching(self, section: Section) -> list[CorrectionMade]:
        general = self.briefing.general(self._source.views[section.id].text)
        if own := self.briefing.sections.get(section.id):
            return [*general, own]
        passages = self._source.passages_in(section.id) if self._carried else ()
        return [*general, *(made for made, wording in self._carried if wording.keys() & passages)]

    def why_outdated(self, section: Section) -> str | None:
        """Why the output's text for a section will not do, going by the source and the corrections alone."""
        kept, own = self._kept.get(section.id), self.briefing.sections.get(section.id)
        if kept is None:
            return "its source is new or has changed"
        if own:
            return None if fingerprint(kept.text) == fingerprint(own.value) else "it lacks a correction"
        told = tuple(made.id for made in self.touching(section))
        return "its corrections have changed" if kept.edited or kept.entry.made.told != told else None

    async def draft(self, writer: SeatRef, part: int) -> SectionWritten | None:
        section = self._source.sections[part]
        own, told = self.briefing.sections.get(section.id), tuple(made.id for made in self.touching(section))
        if own and own.by_hand:
            # The writer is not asked again only to be overruled. The reviewers and the judge do read the new text.
            made = Provenance(told=told, overruled=(own.id,), corrected_by=(own.id,))
            return self._persons(section, own, self._models_text(section), made)
        if not self.why_outdated(section) and self._is_current(self._kept[section.id].entry.made, writer, told):
            self._run.credit(writer)
            return self._as_kept(section)
        if written := await self.ask(writer, part):
            return written
        if own:
            return self._persons(section, own, self._models_text(section), Provenance(corrected_by=(own.id,)))
        if (kept := self._kept.get(section.id)) and not kept.edited:
            return self._as_kept(section)
        return self._run.history.get(SectionWritten, self._path, section.id)

    def _is_current(self, made: Provenance, writer: SeatRef, told: Sequence[str]) -> bool:
        """A colleague's section stands whoever wrote it. One's own is written again by another writer, or if fresh."""
        switched = made.writer != digest(writer.spec, size=8) and self._run.has_asked(made.call)
        same = (made.brief, made.told) == (self._brief_hash, told)
        return same and not switched and not self._run.history.started.event.fresh

    async def ask(self, writer: SeatRef, part: int, revision: Revision | None = None) -> SectionWritten | None:
        section = self._source.sections[part]
        touching = self.touching(section)
        pieces = Pieces(self._splicer, section, summary=self._brief.task == "summarize")
        notes = revision.notes if revision else ()
        work = Assignment(
            section=section.id,
            pieces=pieces.all,
            before=self._neighbour(part - 1)[-NEIGHBOUR_CHARACTERS:],
            after=self._neighbour(part + 1)[:NEIGHBOUR_CHARACTERS],
            told=self.briefing.told(touching),
            draft=revision.draft if revision else "",
            notes=[note.model_dump(include={"quote", "source_quote", "comment", "fix"}) for note in notes],
        )
        answer = await self._run.ask(writer, write_call(self._brief, work), self._path, section.id)
        if answer is None:
            return None
        used = "\n".join(answer.value)
        ignored = [made for made in touching if made.kind == "term" and not terms.mentions(used, made.value)]
        made = Provenance(
            brief=self._brief_hash,
            writer=digest(writer.spec, size=8),
            call=answer.key,
            revised=revision is not None,
            told=tuple(each.id for each in touching),
            overruled=tuple(each.id for each in ignored),
        )
        return self._overlaid(section, pieces.chunks(_with_terms(pieces, answer.value, ignored)), made)

    def _overlaid(self, section: Section, chunks: list[str], made: Provenance) -> SectionWritten:
        model_text = "".join(chunks)
        if own := self.briefing.sections.get(section.id):
            differs = model_text.split() != own.value.split()
            made = made.model_copy(update={"overruled": (own.id,) if differs else (), "corrected_by": (own.id,)})
            return self._persons(section, own, model_text, made)
        carried: dict[str, None] = {}
        for correction, wording in self._carried:
            for index, block in enumerate(section.blocks):
                theirs = wording.get(self._source.passages[block.start])
                if theirs is not None and theirs.split() != chunks[index].split():
                    chunks[index] = padded_like(chunks[index], with_line_ends_of(self._source.document.text, theirs))
                    carried[correction.id] = None
        made = made.model_copy(update={"corrected_by": tuple(carried)})
        return self._written(section, "".join(chunks), model_text if carried else None, made)

    def _persons(self, section: Section, own: CorrectionMade, models: str | None, made: Provenance) -> SectionWritten:
        if (kept := self._kept.get(section.id)) and fingerprint(kept.text) == fingerprint(own.value):
            return self._written(section, self._in_place(section, kept), models, made)
        text = padded_like(self._source.text_of(section), with_line_ends_of(self._source.document.text, own.value))
        return self._written(section, text, models, made)

    def _as_kept(self, section: Section) -> SectionWritten:
        kept = self._kept[section.id]
        made = kept.entry.made
        models = self._models_text(section) if made.corrected_by else None
        return self._written(section, self._in_place(section, kept), models, made)

    def _in_place(self, section: Section, kept: Kept) -> str:
        """Byte for byte, except that a section needs another gap when it becomes the last, or stops being so."""
        was_last, is_last = kept.followed_by is None, section is self._source.sections[-1]
        return kept.text if was_last == is_last else padded_like(self._source.text_of(section), kept.text)

    def _models_text(self, section: Section) -> str | None:
        earlier = self._run.history.get(SectionWritten, self._path, section.id)
        if earlier is None:
            return None
        return earlier.model_text if earlier.made.corrected_by else earlier.text

    def _written(self, section: Section, text: str, model_text: str | None, made: Provenance) -> SectionWritten:
        runs_on = section is not self._source.sections[-1] and text[-1:].isascii() and text[-1:].strip()
        text += " " if runs_on else ""  # a paragraph was cut in a script that has no spaces
        return SectionWritten(path=self._path, section=section.id, text=text, model_text=model_text, made=made)

    def _neighbour(self, part: int) -> str:
        sections = self._source.sections
        return self._source.views[sections[part].id].text if 0 <= part < len(sections) else ""

    def outcomes(self, section: Section, draft: SectionWritten | None) -> list[Outcome]:
        made = draft.made if draft else Provenance()
        found = []
        for each in self.touching(section):
            if each in self.briefing.stale:
                continue
            if each.id not in made.told:
                found.append(Outcome(each.id, "pending"))
            elif each.kind == "fact":
                found.append(Outcome(each.id, "told"))
            else:
                found.append(Outcome(each.id, "overruled" if each.id in made.overruled else "agreed"))
        return found


def _with_terms(pieces: Pieces, replies: Sequence[str], ignored: Sequence[CorrectionMade]) -> list[str]:
    """Where the writer left a corrected term as it was, the person's rendering can be put in its place."""
    mended = list(replies)
    for made in ignored:
        for index, piece in enumerate(pieces.all):
            with suppress(ReplyError):
                mended[index] = piece.checked(terms.replace(mended[index], made.name, made.value))
    return mended
