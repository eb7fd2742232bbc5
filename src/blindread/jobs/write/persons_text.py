"""What a person's text for a section has for each paragraph of its source, and what it adds."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from blindread.formats.base import TextFormat
from blindread.jobs.write import grain, paragraphs
from blindread.jobs.write.weave import Addition
from blindread.log.events import CorrectionMade
from blindread.text.align import Match


class PersonsText:
    """A correction's value, matched to the source that it was made on."""

    def __init__(self, made: CorrectionMade, format_: TextFormat) -> None:
        self.made = made
        self._blocks = grain.of_text(format_, made.value)
        before = paragraphs.parse(made.subject.blocks)
        known = paragraphs.recognised(before, made.value, self._blocks)
        is_unreadable = made.value.strip() and not self._blocks
        self.source = [] if is_unreadable else paragraphs.without_added(known)
        self._texts = grain.texts(made.value, self._blocks)
        self._hashes = [paragraphs.written_hash(each) for each in self._texts]
        self.seen = {*self._hashes, *(each.written for each in before)}
        self.matches: list[Match] = []
        if made.by_hand and self.source:
            self.matches = list(paragraphs.matches(known, made.value, self._blocks))
        elif [each.outline.kind for each in self.source] == [block.kind for block in self._blocks]:
            # It was written afresh, and so can be matched only if it follows the source block for block.
            self.matches = [Match((index,), (index,)) for index in range(len(self.source))]

    def wordings(self) -> Iterator[tuple[Sequence[int], str]]:
        """Blocks of the source, and the person's text for them. Those that the person took out have none."""
        for match in self.matches:
            if match.source:
                yield match.source, self._text(match.target[0], match.target[-1]) if match.target else ""

    def additions(self, unchanged: Mapping[int, int], settled: set[str]) -> Iterator[tuple[int, str, Addition]]:
        """Each with the source's block that it follows, or -1, and its hash. A moved one ends with its source."""
        taken_out = (index for match in self.matches if not match.target for index in match.source)
        outdated = settled | {self.source[index].written for index in taken_out if index not in unchanged}
        after = -1
        for has_source, run in groupby(self.matches, key=lambda match: bool(match.source)):
            if has_source:
                after = max(index for match in run for index in match.source)
                continue
            added = [index for match in run for index in match.target]
            if kept := [each for each in added if self._hashes[each] not in outdated]:
                texts = [self._texts[each] for each in kept]
                gaps = [self._gap(added[0]), *(self._gap(each + 1) for each in kept)]
                lines = sum(grain.is_line(self._blocks[each]) for each in kept)
                yield after, self._hashes[kept[0]], Addition.of(texts, gaps, lines)

    def _text(self, first: int, last: int) -> str:
        return self.made.value[self._blocks[first].start : self._blocks[last].end]

    def _gap(self, before: int) -> str:
        start = self._blocks[before - 1].end if before else 0
        return self.made.value[start : self._blocks[before].start if before < len(self._blocks) else None]
