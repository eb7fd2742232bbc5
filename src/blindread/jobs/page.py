"""A document cut into sections, and the placing of quotes in it."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from blindread.log.events import DocumentShown, Finding, Place, SectionSpan, Severity
from blindread.text import language
from blindread.text.anchor import Found, anchor
from blindread.text.digest import content_ids, digest
from blindread.text.document import Document
from blindread.text.lines import Lines
from blindread.text.sections import Section
from blindread.text.view import View


class Page:
    def __init__(self, path: str, document: Document, sections: Sequence[Section]) -> None:
        self.path = path
        self.document = document
        self.sections = sections
        self.views = {section.id: View.of(document.text, section.blocks) for section in sections}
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
        passage_start, passage = self.passages[bisect_right(self.passages, start, key=lambda each: each[0]) - 1]
        return Place(start=start, end=end, line=line, column=column, passage=passage, offset=start - passage_start)

    @cached_property
    def passages(self) -> list[tuple[int, str]]:
        """The start and id of every block."""
        blocks = [block for section in self.sections for block in section.blocks]
        ids = content_ids(self.document.text[block.start : block.end] for block in blocks)
        return [(block.start, id_) for block, id_ in zip(blocks, ids, strict=True)]
