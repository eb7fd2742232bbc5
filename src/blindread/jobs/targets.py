"""What `correct --on` may name, and what a correction must remember of it."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NoReturn

from blindread.errors import UsageError
from blindread.formats import registry
from blindread.formats.base import TextFormat
from blindread.jobs import read
from blindread.jobs.desk import Proposal
from blindread.jobs.files import Files
from blindread.jobs.write.job import binding_for
from blindread.log import folds
from blindread.log.corrections import holding
from blindread.log.events import Place, ReadingMade, Subject
from blindread.log.folds.notes import subject_of
from blindread.log.history import History
from blindread.log.panel import PanelReport
from blindread.log.plans import ReadPlan, Scope, WritePlan
from blindread.log.report import Note, WriteReport
from blindread.text.anchor import Found, anchor
from blindread.text.given import check_unicode
from blindread.text.retrace import trimmed

MOST_CHARACTERS = 100_000

_FORMS = {
    "review": ("fact", "term:WORD", "section:ID", "note:ID"),
    "write": ("fact", "term:WORD", "section:ID", "note:ID"),
    "panel": ("fact", "meaning:ID"),
    "read": ("fact", "term:WORD", "summary", "item:ID:FIELD"),
}
_MOST_LISTED = 40
_MARKUP = re.compile(r"\[|\]\(|`|<\w|</|\*\*")


class Targets:
    def __init__(self, history: History, files: Files, scopes: Sequence[Scope]) -> None:
        """`scopes` are the run's documents that the person may mean."""
        self._history = history
        self._files = files
        self._scopes = {scope.path: scope for scope in scopes}
        self._report = folds.report(history)

    def propose(self, target: str, value: str) -> Proposal:
        check_unicode(target + value, "the correction")
        if not value.strip():
            raise UsageError("a correction cannot be empty. To take one back, use --withdraw ID.")
        if len(value) > MOST_CHARACTERS:
            raise UsageError(f"a correction may have at most {MOST_CHARACTERS:,} characters. Shorten it.")
        kind, colon, name = target.strip().partition(":")
        makers: dict[str, Callable[[str, str], Proposal]] = {
            "fact": self._fact,
            "term": self._term,
            "section": self._section,
            "note": self._note,
            "summary": self._summary,
            "item": self._item,
            "meaning": self._meaning,
        }
        forms = _FORMS[self._history.plan.job]
        if (kind, colon) not in (form.partition(":")[:2] for form in forms) or (colon and not name.strip()):
            _refuse(target, forms)
        return makers[kind](name.strip(), trimmed(value) if kind == "section" else value.strip())

    def accept(self, note_id: str) -> Proposal:
        """The section's text, with a note's quote replaced by the judge's fix."""
        fixes = [note for note in self._report.notes if note.fix is not None and note.anchored]
        note = self._find_note(note_id.removeprefix("note:"), self._report.notes)
        if note.fix is None or note.place is None:
            having = f"These have one: {_listed(each.id for each in fixes)}." if fixes else "No note has one."
            raise UsageError(f"note {note.id} has no fix that can be put in its place. {having}")
        if _MARKUP.findall(note.fix) != _MARKUP.findall(note.quote):
            raise UsageError(f"that fix would break a link or other markup. Correct section:{note.section} yourself.")
        section, text, found = self._around(note, note.place)
        target = f"section:{section}"
        for earlier in holding(self._history.corrections(), note.path):
            if earlier.target == target and earlier.value.split() != text.split():
                around = text[max(found.start - 30, 0) : found.end + 30]
                if not isinstance(moved := anchor(earlier.value, note.quote, around), Found):
                    raise UsageError(f"note {note.id} is about words that have been corrected since.")
                text, found = earlier.value, moved
        fixed = text[: found.start] + note.fix + text[found.end :]
        if self._settings_read(note, fixed) != self._settings_read(note, text):
            raise UsageError(f"that fix would break the front matter. Correct section:{note.section} yourself.")
        in_its_document = Targets(self._history, self._files, [self._scopes[note.path]])
        return in_its_document.propose(target, fixed)

    def _settings_read(self, note: Note, text: str) -> int:
        format_ = registry.get(next(each.format for each in self._report.documents if each.path == note.path))
        blocks = format_.blocks(text) if isinstance(format_, TextFormat) else ()
        return sum(len(block.segments) for block in blocks if block.kind == "meta")

    def _around(self, note: Note, place: Place) -> tuple[str, str, Found]:
        """The section that holds a note, its text, and the note's place in that."""
        written = self._report.sections if isinstance(self._report, WriteReport) and note.key else ()
        for entry in (each for each in written if (each.path, each.key) == (note.path, note.key)):
            text = entry.text or ""
            at_offset = text[place.offset :].startswith(note.quote)
            found = Found(place.offset, place.offset + len(note.quote)) if at_offset else anchor(text, note.quote)
            if not isinstance(found, Found):
                raise UsageError(f"that fix cannot be put in its place. Correct section:{entry.id} yourself.")
            return entry.id, text, found
        document = next(each for each in self._report.documents if each.path == note.path)
        span = next(each for each in document.sections if each.id == note.section)
        return span.id, document.text[span.start : span.end], Found(place.start - span.start, place.end - span.start)

    def _fact(self, _: str, value: str) -> Proposal:
        return Proposal(list(self._scopes.values()), "fact", value)

    def _term(self, word: str, value: str) -> Proposal:
        return Proposal(_one_version(self._scopes.values()), f"term:{word}", value)

    def _section(self, name: str, value: str) -> Proposal:
        if isinstance(self._report, WriteReport):
            sections = [(each.path, each.id) for each in self._report.sections]
        else:
            sections = [(document.path, each.id) for document in self._report.documents for each in document.sections]
        sections = [each for each in sections if each[0] in self._scopes]
        id_ = _pick("section", name, [id_ for _, id_ in sections])
        scopes = _one_version(self._scopes[path] for path, own in sections if own == id_)
        subject = Subject()
        if isinstance(plan := self._history.plan, WritePlan):
            version = next(each for each in plan.versions if each.path == scopes[0].path)
            subject = binding_for(self._files, version, plan.section_size).subject(id_)
        return Proposal(scopes, f"section:{id_}", value, subject)

    def _note(self, name: str, value: str) -> Proposal:
        note = self._find_note(name, self._report.notes)
        if value.lower() not in ("confirmed", "dismissed"):
            raise UsageError(f"a note is `confirmed` or `dismissed`, not {value!r}. Give your reason with --why.")
        return Proposal([self._scopes[note.path]], f"note:{note.id}", value.lower(), subject_of(note))

    def _find_note(self, name: str, notes: Iterable[Note]) -> Note:
        by_id = {note.id: note for note in notes if note.path in self._scopes}
        return by_id[_pick("note", name, list(by_id))]

    def _meaning(self, name: str, value: str) -> Proposal:
        assert isinstance(self._report, PanelReport), "only a panel has this target"
        points = {each.id: each for each in (*self._report.divergences, *self._report.agreements)}
        point = points[_pick("meaning", name, list(points))]
        subject = Subject(text=point.mark.quote, passage=point.mark.passage, offset=point.mark.offset)
        return Proposal([self._scopes[point.path]], f"meaning:{point.id}", value, subject)

    def _summary(self, _: str, value: str) -> Proposal:
        return Proposal(list(self._scopes.values()), "summary", value, Subject(basis=read.basis(self._reading_plan)))

    def _item(self, name: str, value: str) -> Proposal:
        plan, reading = self._reading_plan, self._history.get(ReadingMade)
        items = {each.id: each.values for each in reading.items} if reading else {}
        given, _, field = name.partition(":")
        id_ = _pick("item", given, list(items))
        if field not in plan.fields:
            _refuse(f"item:{name}", [f"item:{id_}:{each}" for each in plan.fields])
        subject = Subject(item=items[id_], basis=read.basis(plan))
        return Proposal(list(self._scopes.values()), f"item:{id_}:{field}", value, subject)

    @property
    def _reading_plan(self) -> ReadPlan:
        assert isinstance(self._history.plan, ReadPlan), "only a reading has these targets"
        return self._history.plan


def _one_version(scopes: Iterable[Scope]) -> list[Scope]:
    found = list(scopes)
    if len({scope.version for scope in found}) > 1:
        raise UsageError(f"this run has several versions. Name one as RUN: {_listed(each.path for each in found)}.")
    return found


def pick(name: str, ids: Sequence[str]) -> str | None:
    """The id that is given in full, or by a prefix of at least four characters that no other has."""
    starting = {each for each in ids if len(name) >= 4 and each.startswith(name)}
    return name if name in ids else starting.pop() if len(starting) == 1 else None


def _pick(kind: str, name: str, ids: Sequence[str]) -> str:
    return pick(name, ids) or _refuse(f"{kind}:{name}", [f"{kind}:{each}" for each in dict.fromkeys(ids)])


def _refuse(target: str, valid: Sequence[str]) -> NoReturn:
    advice = f"Use one of: {_listed(valid)}." if valid else "It has nothing of that kind."
    raise UsageError(f"this run has no target {target!r}. {advice}")


def _listed(names: Iterable[str]) -> str:
    all_ = list(names)
    more = f", and {len(all_) - _MOST_LISTED} more that `blindread show` lists" if len(all_) > _MOST_LISTED else ""
    return ", ".join(all_[:_MOST_LISTED]) + more
