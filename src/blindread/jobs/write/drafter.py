"""Deciding each section's text: the person's, what the output already holds, or the writer's."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice

from blindread.errors import ReplyError
from blindread.jobs import glossary
from blindread.jobs.briefing import Briefing, Outcome
from blindread.jobs.run import Run
from blindread.jobs.write.binding import PERSON, Binding, Kept
from blindread.log.events import CorrectionMade, Provenance, SectionWritten
from blindread.log.plans import SeatRef
from blindread.log.report import Note
from blindread.sighted.write import Assignment, Brief, Piece, write_call
from blindread.text import terms
from blindread.text.digest import digest
from blindread.text.retrace import fingerprint, trimmed

NEIGHBOUR_CHARACTERS = 500

Drafts = dict[str, SectionWritten]


@dataclass(frozen=True, slots=True)
class Revision:
    draft: SectionWritten
    notes: Sequence[Note]


class Drafter:
    def __init__(
        self, run: Run, path: str, binding: Binding, brief: Brief, briefing: Briefing, kept: Mapping[str, Kept]
    ) -> None:
        self._run = run
        self._path = path
        self._binding = binding
        self._brief = brief
        self._brief_hash = digest(brief.purpose, brief.persona, size=8)
        self._briefing = briefing
        self._kept = kept
        self._carried = binding.carry(briefing, [each.entry for each in kept.values()])
        self._touching = {section: self._find_touching(section) for section in binding.sources}

    def _find_touching(self, section: str) -> list[CorrectionMade]:
        general, own = self._briefing.general(self._binding.views[section]), self._briefing.sections.get(section)
        return [*general, own] if own else [*general, *(each.made for each in self._carried.get(section, ()))]

    def _told(self, section: str) -> tuple[str, ...]:
        return tuple(made.id for made in self._touching[section])

    def why_outdated(self, section: str) -> str | None:
        """Why the output's text for a section will not do, going by the source and the corrections alone."""
        kept, own = self._kept.get(section), self._briefing.sections.get(section)
        if kept is None:
            return None if self._binding.given(section) == "" else "its source is new or has changed"
        if own:
            wordings = (own.value, self._binding.from_person(section, own.value))
            return None if fingerprint(kept.text) in map(fingerprint, wordings) else "it lacks a correction"
        was, now = (
            [id_ for id_ in ids if not glossary.is_entry(id_)] for ids in (kept.entry.made.told, self._told(section))
        )
        is_current = not kept.edited and (was == now or kept.entry.made.writer == PERSON)
        return None if is_current else "its corrections have changed"

    async def draft(self, writer: SeatRef, batch: int) -> Drafts:
        """A section that the writer fails on keeps what it had, if anything."""
        sections = self._binding.batches[batch]
        drafts = {section: found for section in sections if (found := self._without_writer(section, writer))}
        drafts |= self._from_earlier_pass([section for section in sections if section not in drafts])
        if wanted := [section for section in sections if section not in drafts]:
            drafts |= await self._ask(writer, batch, wanted)
        elif any(each.made.call for each in drafts.values()):
            self._run.credit(writer)
        return {section: found for section in sections if (found := drafts.get(section) or self._fallback(section))}

    def _without_writer(self, section: str, writer: SeatRef) -> SectionWritten | None:
        own, told, kept = self._briefing.sections.get(section), self._told(section), self._kept.get(section)
        given = self._binding.given(section)
        if own and (own.by_hand or given is not None):
            # The writer is not asked again only to be overruled. The reviewers and the judge do read the new text.
            made = Provenance(told=told, overruled=(own.id,), corrected_by=(own.id,))
            return self._persons(section, own, self._models_text(section), made)
        if kept and not self.why_outdated(section) and self._is_current(section, kept.entry.made, writer):
            return self._as_kept(section)
        ours = kept and kept.entry.made.call and fingerprint(given or "") == kept.entry.hash
        if given is not None and not own and not ours:
            return SectionWritten(path=self._path, section=section, text=given, made=Provenance(writer=PERSON))
        return None

    def _is_current(self, section: str, made: Provenance, writer: SeatRef) -> bool:
        """A colleague's section stands whoever wrote it. One's own is written again by another writer, or if fresh."""
        if made.writer == PERSON:
            given = self._binding.given(section)
            return section not in self._briefing.sections and given in (None, self._binding.sources[section])
        switched = made.writer != digest(writer.spec, size=8) and self._run.has_asked(made.call)
        same = (made.brief, made.told) == (self._brief_hash, self._told(section))
        return same and not switched and not self._run.history.started.event.fresh

    def _from_earlier_pass(self, sections: Sequence[str]) -> Drafts:
        """So that a correction of one entry does not have the rest of its batch written again.

        A batch is recorded in order. If a crash cut that short, the same call is made again, and the log has its reply.
        """
        recorded = [self._recorded(section) for section in sections]
        if not recorded or recorded[-1] is None:
            return {}
        written = (each for each in recorded if each and each.made.call)
        return {each.section: each for each in written if each.made.told == self._told(each.section)}

    def _recorded(self, section: str) -> SectionWritten | None:
        return self._run.history.get(SectionWritten, self._path, section)

    def _fallback(self, section: str) -> SectionWritten | None:
        if own := self._briefing.sections.get(section):
            return self._persons(section, own, self._models_text(section), Provenance(corrected_by=(own.id,)))
        if (kept := self._kept.get(section)) and not kept.edited:
            return self._as_kept(section)
        return self._recorded(section)

    async def revise(self, writer: SeatRef, batch: int, revisions: Mapping[str, Revision]) -> Drafts:
        wanted = {section: revisions[section] for section in self._binding.batches[batch] if section in revisions}
        return await self._ask(writer, batch, list(wanted), list(wanted.values())) if wanted else {}

    async def _ask(
        self, writer: SeatRef, batch: int, sections: Sequence[str], revisions: Sequence[Revision] = ()
    ) -> Drafts:
        numbers = count(1)
        pieces = {
            section: [replace(each, id=each.id or str(next(numbers))) for each in self._binding.pieces(section)]
            for section in sections
        }
        touching = {made.id: made for section in sections for made in self._touching[section]}
        said = {"quote", "source_quote", "comment", "fix"}
        work = Assignment(
            section=sections[0],
            pieces=[piece for own in pieces.values() for piece in own],
            before=self._neighbours(batch - 1)[-NEIGHBOUR_CHARACTERS:],
            after=self._neighbours(batch + 1)[:NEIGHBOUR_CHARACTERS],
            told=self._briefing.told(list(touching.values())),
            draft="\n\n".join(trimmed(each.draft.text) for each in revisions),
            notes=[note.model_dump(include=said) for each in revisions for note in each.notes],
        )
        answer = await self._run.ask(writer, write_call(self._brief, work), self._path, sections[0])
        if answer is None:
            return {}
        made = Provenance(
            brief=self._brief_hash, writer=digest(writer.spec, size=8), call=answer.key, revised=bool(revisions)
        )
        replies = iter(answer.value)
        return {id_: self._from_writer(id_, own, [*islice(replies, len(own))], made) for id_, own in pieces.items()}

    def _from_writer(
        self, section: str, pieces: Sequence[Piece], replies: list[str], made: Provenance
    ) -> SectionWritten:
        used = "\n".join(replies)
        ignored = [e for e in self._touching[section] if e.kind == "term" and not terms.mentions(used, e.value)]
        made = made.model_copy(update={"told": self._told(section), "overruled": tuple(each.id for each in ignored)})
        replies = _with_terms(pieces, replies, ignored)
        if own := self._briefing.sections.get(section):
            models = self._binding.from_replies(section, replies, ()).text
            overruled = (own.id,) if models.split() != own.value.split() else ()
            made = made.model_copy(update={"overruled": overruled, "corrected_by": (own.id,)})
            return self._persons(section, own, models, made)
        text, model_text, carried = self._binding.from_replies(section, replies, self._carried.get(section, ()))
        made = made.model_copy(update={"corrected_by": carried})
        return SectionWritten(path=self._path, section=section, text=text, model_text=model_text, made=made)

    def _persons(self, section: str, own: CorrectionMade, models: str | None, made: Provenance) -> SectionWritten:
        if (kept := self._kept.get(section)) and fingerprint(kept.text) == fingerprint(own.value):
            text = self._binding.from_output(section, kept)
        else:
            text = self._binding.from_person(section, own.value)
        return SectionWritten(path=self._path, section=section, text=text, model_text=models, made=made)

    def _as_kept(self, section: str) -> SectionWritten:
        kept = self._kept[section]
        text, made = self._binding.from_output(section, kept), kept.entry.made
        models = self._models_text(section) if made.corrected_by else None
        return SectionWritten(path=self._path, section=section, text=text, model_text=models, made=made)

    def _models_text(self, section: str) -> str | None:
        earlier = self._recorded(section)
        if earlier is None:
            return None
        return earlier.model_text if earlier.made.corrected_by else earlier.text

    def _neighbours(self, batch: int) -> str:
        batches = self._binding.batches
        return "\n".join(self._binding.views[each] for each in batches[batch]) if 0 <= batch < len(batches) else ""

    def outcomes(self, section: str, draft: SectionWritten | None) -> list[Outcome]:
        made = draft.made if draft else Provenance()
        found = []
        for each in self._touching[section]:
            if each in self._briefing.stale:
                continue
            if each.id not in made.told:
                found.append(Outcome(each.id, "told" if made.writer == PERSON else "pending"))
            elif each.kind == "fact":
                found.append(Outcome(each.id, "told"))
            else:
                found.append(Outcome(each.id, "overruled" if each.id in made.overruled else "agreed"))
        return found


def _with_terms(pieces: Sequence[Piece], replies: Sequence[str], ignored: Sequence[CorrectionMade]) -> list[str]:
    """Where the writer left a corrected term as it was, the person's rendering can be put in its place."""
    mended = list(replies)
    for made in (each for each in ignored if not glossary.is_entry(each.id)):
        for index, piece in enumerate(pieces):
            with suppress(ReplyError):
                mended[index] = piece.checked(terms.replace(mended[index], made.name, made.value))
    return mended
