"""A document cut into sections, and the placing of quotes in it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise

from blindread.log.events import DocumentShown, Finding, Place, SectionSpan, Severity
from blindread.text import language
from blindread.text.anchor import Found, anchor
from blindread.text.digest import content_ids, digest, unix_lines
from blindread.text.document import Document
from blindread.text.lines import Lines
from blindread.text.sections import Section
from blindread.text.view import View

NOTHING_TO_QUOTE = "the text has nothing to quote"


class Page:
    def __init__(self, path: str, document: Document, sections: Sequence[Section]) -> None:
        self.path = path
        self.document = document
        self.sections = sections
        self.views = {section.id: View.of(document.text, section.blocks) for section in sections}
        self._blocks = {section.id: section.blocks for section in sections}
        self._block_starts = [block.start for section in sections for block in section.blocks]
        self._lines = Lines(document.text)

    def detect_language(self) -> str:
        return language.detect("\n".join(view.text for view in self.views.values()))

    def shown(self, identity: str, lang: str) -> DocumentShown:
        return DocumentShown(
            path=self.path,
            document=identity,
            format=self.document.format,
            lang=lang,
            text=self.document.text,
            basis=digest(self.document.text, size=16),
            sections=tuple(
                SectionSpan(id=each.id, start=each.start, end=each.end, line=self._lines.position(each.start)[0])
                for each in self.sections
            ),
        )

    def finding(
        self, section: str, *, quote: str, context: str | None, kind: str, severity: Severity | None, comment: str
    ) -> Finding:
        """A seat's note on a section. Once placed, its quote is the document's own text."""
        unplaced = Finding(quote=quote, kind=kind, severity=severity or "minor", comment=comment)
        if not quote.strip():
            return unplaced.model_copy(update={"why_unanchored": NOTHING_TO_QUOTE})
        view = self.views[section]
        found = anchor(view.text, quote, context)
        if not isinstance(found, Found):
            return unplaced.model_copy(update={"why_unanchored": found.reason})
        span = view.locate(found.start, found.end)
        if span is None:
            return unplaced.model_copy(update={"why_unanchored": "the quote is not prose"})
        return unplaced.model_copy(update={"quote": self.document.text[slice(*span)], "place": self.place(*span)})

    def place(self, start: int, end: int) -> Place:
        line, column = self._lines.position(start)
        block = self._block_starts[bisect_right(self._block_starts, start) - 1]
        return Place(start=start, end=end, line=line, column=column, passage=self.passages[block], offset=start - block)

    def text_of(self, section: Section) -> str:
        return self.document.text[section.start : section.end]

    def block_texts(self, section: str) -> list[str]:
        return [self.document.text[block.start : block.end] for block in self._blocks.get(section, ())]

    def passages_in(self, section: str) -> list[str]:
        return [self.passages[block.start] for block in self._blocks[section]]

    @cached_property
    def passages(self) -> dict[int, str]:
        """The id of every block, by its start. Equal blocks are told apart by the one before each."""
        texts = [unix_lines(self.document.text[block.start : block.end]) for block in chain(*self._blocks.values())]
        counts = Counter(texts)
        ids = content_ids(text if counts[text] == 1 else f"{before}\0{text}" for before, text in pairwise(["", *texts]))
        return dict(zip(self._block_starts, ids, strict=True))
