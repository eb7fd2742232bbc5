"""Keeping a person's wording, and the paragraphs that they added, when the section around them has changed."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from blindread.formats.base import TextFormat
from blindread.jobs.briefing import Briefing
from blindread.jobs.write import paragraphs
from blindread.jobs.write.paragraphs import Paragraph
from blindread.jobs.write.persons_text import PersonsText
from blindread.jobs.write.weave import Addition, Carried
from blindread.log.events import CorrectionMade, ManifestEntry


class _Successor(NamedTuple):
    position: int
    """Of what stands in its place, or if nothing does, of what comes before that place."""
    is_there: bool


class _Place(NamedTuple):
    """A block of the source as it is now."""

    section: str
    block: int


class _Stretch:
    """Paragraphs of an earlier source, matched to the sections that have taken their place."""

    def __init__(self, old: Sequence[Paragraph], sections: Mapping[str, Sequence[Paragraph]]) -> None:
        self.places = [_Place(section, index) for section, own in sections.items() for index in range(len(own))]
        now = [each for own in sections.values() for each in own]
        self._successors = _successors([each.text_hash for each in old], [each.text_hash for each in now])
        self.same = _unchanged(old, now, self._successors)

    def after(self, index: int) -> _Place:
        """The block before which something goes that followed this one, or at -1 that came first."""
        position = self.same.get(index, self._successors[index].position) if index >= 0 else -1
        section, block = self.places[max(position, 0)]
        return _Place(section, block + 1 if position >= 0 else 0)


class Carrier:
    """`sections` is the source as it is now, and `written` what the output was last made of."""

    def __init__(
        self, format_: TextFormat, sections: Mapping[str, Sequence[Paragraph]], written: Sequence[ManifestEntry]
    ) -> None:
        self._format = format_
        self._sections = sections
        self._section_of = {each.id: section for section, own in sections.items() for each in own}
        self._order = {section: index for index, section in enumerate(sections)}
        self._written = list(zip(written, _successors([each.section for each in written], [*sections]), strict=True))

    def carry(self, briefing: Briefing) -> dict[str, list[Carried]]:
        """By section, oldest first. Where two corrections speak of one paragraph, the newer has it."""
        texts = [PersonsText(made, self._format) for made in briefing.corrections if made.kind == "section"]
        taken: set[_Place] = set()
        found: dict[str, list[Carried]] = {}
        newer: list[tuple[PersonsText, set[str]]] = []
        for text in reversed(texts):
            if text.made.name in briefing.sections:
                newer.append((text, {text.made.name}))
                continue
            sections = self._sharing(text.source).union(*(self._heirs(*each) for each in self._holders(text.made)))
            stretch = self._stretch(text.source, sections)
            if not (stretch.places and text.matches):
                continue
            own = {section: Carried(text.made) for section in sections}
            for (section, block), addition in self._additions(text, stretch, newer):
                own[section].additions.append((block, addition))
            for section, blocks, wording in _wordings(text, stretch, taken):
                own[section].wording[blocks] = wording
            for section, each in own.items():
                if each.wording or each.additions:
                    found.setdefault(section, []).insert(0, each)
            newer.append((text, sections))
        return found

    def _additions(
        self, text: PersonsText, stretch: _Stretch, newer: Sequence[tuple[PersonsText, set[str]]]
    ) -> Iterator[tuple[_Place, Addition]]:
        """A correction that was made on top of this one knows better what became of them."""
        on_top = [
            (each, own) for each, own in newer if text.made.id in each.made.subject.follows or not each.made.by_hand
        ]
        settled = {hash_ for each, _ in on_top for hash_ in each.seen}
        covered = {section for _, own in on_top for section in own}
        in_output = dict(self._additions_in_output(text.made))
        for after, hash_, addition in text.additions(stretch.same, settled):
            if hash_ in in_output:
                yield in_output[hash_], addition
            elif (place := stretch.after(after)).section not in covered:
                yield place, addition

    def _additions_in_output(self, made: CorrectionMade) -> Iterator[tuple[str, _Place]]:
        """Where those that were carried before go now. The output is closer to this source than the correction is."""
        for entry, successor in self._holders(made):
            if entry.section == made.name:
                continue
            known = paragraphs.parse(entry.blocks)
            stretch = self._stretch(paragraphs.without_added(known), self._heirs(entry, successor))
            after = -1
            for each in known if stretch.places else ():
                if each.is_added:
                    yield each.written, stretch.after(after)
                else:
                    after += 1

    def _holders(self, made: CorrectionMade) -> list[tuple[ManifestEntry, _Successor]]:
        return [
            (each, successor)
            for each, successor in self._written
            if made.name == each.section or made.id in each.made.told
        ]

    def _heirs(self, entry: ManifestEntry, successor: _Successor) -> set[str]:
        """The sections that have its paragraphs now, or else the one that stands in its place."""
        in_its_place = [[*self._sections][successor.position]] if successor.is_there else []
        return self._sharing(paragraphs.parse(entry.blocks)) or set(in_its_place)

    def _sharing(self, source: Sequence[Paragraph]) -> set[str]:
        return {self._section_of[each.id] for each in source if each.id in self._section_of}

    def _stretch(self, old: Sequence[Paragraph], sections: set[str]) -> _Stretch:
        return _Stretch(old, {each: self._sections[each] for each in sorted(sections, key=self._order.__getitem__)})


def _wordings(text: PersonsText, stretch: _Stretch, taken: set[_Place]) -> Iterator[tuple[str, range, str]]:
    """Those whose source is unchanged and in one piece. Their places are added to `taken`."""
    for source, wording in text.wordings():
        own = [stretch.places[stretch.same[index]] for index in source if index in stretch.same]
        section, first = own[0] if own else stretch.places[0]
        blocks = range(first, first + len(source))
        if own == [(section, block) for block in blocks] and taken.isdisjoint(own):
            taken.update(own)
            yield section, blocks, wording


def _successors(old: Sequence[str], new: Sequence[str]) -> list[_Successor]:
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [
        _Successor(min(low + step, high - 1), is_there=high > low)
        for _, start, end, low, high in changes
        for step in range(end - start)
    ]


def _unchanged(old: Sequence[Paragraph], new: Sequence[Paragraph], successors: Sequence[_Successor]) -> dict[int, int]:
    """Where each old paragraph is now: known by its id wherever it went, or else by its text in its old place."""
    positions = {each.id: index for index, each in enumerate(new)}
    in_place = {
        index: position
        for index, (position, is_there) in enumerate(successors)
        if is_there and new[position].text_hash == old[index].text_hash
    }
    return in_place | {index: positions[each.id] for index, each in enumerate(old) if each.id in positions}
