"""Running text: a version is its sections' texts, one after another."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from blindread.errors import InputError
from blindread.formats.base import TextFormat
from blindread.formats.encoding import decode, encode
from blindread.jobs.page import Page
from blindread.jobs.sources import Counterpart
from blindread.jobs.write import carry
from blindread.jobs.write.binding import Binding, Bound, Kept, Present, Text
from blindread.jobs.write.pieces import Pieces, with_line_ends_of
from blindread.log.events import CorrectionMade, Manifest, ManifestEntry, SectionWritten, SourceShown, Subject
from blindread.log.plans import Version
from blindread.sighted.write import Piece
from blindread.text.document import Document
from blindread.text.retrace import Sketch, padded_like, retrace, sketch, trimmed
from blindread.text.sections import sections_at, split


class RunningText(Binding):
    def __init__(self, format_: TextFormat, document: Document, version: Version, section_size: int) -> None:
        self._format = format_
        self._version = version
        self._source = source = Page(version.source.path, document, split(document, section_size))
        self._sections = {section.id: section for section in source.sections}
        self._splicer = format_.splicer(document, version.links, version.lang)
        self._wordings: dict[str, dict[str, str]] = {}
        self.sources = {section.id: trimmed(source.text_of(section)) for section in source.sections}
        self.views = {id_: view.text for id_, view in source.views.items()}
        self.batches = [[id_] for id_ in self.sources]

    def source_lang(self) -> str:
        return self._source.detect_language()

    def pieces(self, section: str) -> list[Piece]:
        return self._pieces(section).all

    def _pieces(self, section: str) -> Pieces:
        return Pieces(self._splicer, self._sections[section], summary=self._version.task == "summarize")

    def from_replies(self, section: str, replies: Sequence[str], stale: Sequence[CorrectionMade]) -> Text:
        chunks = self._pieces(section).chunks(replies)
        model_text = "".join(chunks)
        carried: dict[str, None] = {}
        for made in self.bearing_on(section, stale):
            for index, passage in enumerate(self._source.passages_in(section)):
                theirs = self._wording(made).get(passage)
                if theirs is not None and theirs.split() != chunks[index].split():
                    chunks[index] = padded_like(chunks[index], with_line_ends_of(self._source.document.text, theirs))
                    carried[made.id] = None
        return Text(self._spaced(section, "".join(chunks)), model_text if carried else None, tuple(carried))

    def from_person(self, section: str, value: str) -> str:
        return self._padded(section, with_line_ends_of(self._source.document.text, value))

    def from_output(self, section: str, kept: Kept) -> str:
        """Byte for byte, except that a section needs another gap when it becomes the last, or stops being so."""
        return kept.text if kept.is_last == self._is_last(section) else self._padded(section, kept.text)

    def _padded(self, section: str, text: str) -> str:
        return self._spaced(section, padded_like(self._source.text_of(self._sections[section]), text))

    def _spaced(self, section: str, text: str) -> str:
        """A paragraph that was cut in a script with no spaces needs one in a script that has them."""
        runs_on = not self._is_last(section) and text[-1:].isascii() and text[-1:].strip() not in ("", ">")
        return f"{text} " if runs_on else text

    def _is_last(self, section: str) -> bool:
        return section == self._source.sections[-1].id

    def bearing_on(self, section: str, stale: Sequence[CorrectionMade]) -> list[CorrectionMade]:
        if not stale or self._version.task == "summarize":
            return []
        return [made for made in stale if self._wording(made).keys() & self._source.passages_in(section)]

    def _wording(self, made: CorrectionMade) -> dict[str, str]:
        if made.id not in self._wordings:
            self._wordings[made.id] = carry.wording(made, self._format)
        return self._wordings[made.id]

    def subject(self, section: str) -> Subject:
        return Subject(blocks=carry.describe_blocks(self._source, self._sections[section]))

    def survey(self, data: bytes, manifest: Manifest | None) -> list[Kept] | None:
        if manifest is None:
            return None
        entries = manifest.sections
        parts = retrace(decode(data, manifest.encoding).text, [Sketch(e.hash, e.length, e.pieces) for e in entries])
        return [Kept(entry, part, entry is entries[-1]) for entry, part in zip(entries, parts, strict=True)]

    def bind(self, written: Sequence[SectionWritten], shown: SourceShown, present: Present) -> Bound:
        document = self._format.parse("".join(each.text for each in written))
        spans = pairwise(accumulate((len(each.text) for each in written), initial=0))
        sections = sections_at(document, {each.section: span for each, span in zip(written, spans, strict=True)})
        page = Page(self._version.path, document, sections)
        if len(written) < len(self.sources):
            return Bound(page, self._counterpart(page, shown))
        entries = [
            ManifestEntry(
                section=each.section,
                made=each.made,
                blocks=carry.describe_blocks(self._source, self._sections[each.section], page),
                **sketch(each.text)._asdict(),
            )
            for each in written
        ]
        return Bound(page, self._counterpart(page, shown), *self._encoded(document.text), entries)

    def _encoded(self, text: str) -> tuple[bytes, str]:
        like = self._source.document
        try:
            return encode(text, like.encoding, like.bom), like.encoding
        except InputError:
            return text.encode(), "utf-8"

    def _counterpart(self, page: Page, shown: SourceShown) -> Counterpart:
        source = self._source.document
        pairs = [
            pair
            for section in page.sections
            if self._version.task != "summarize" and len(section.blocks) == len(self._sections[section.id].blocks)
            for pair in zip(self._sections[section.id].blocks, section.blocks, strict=True)
        ]
        passages = {page.passages[own.start]: source.text[theirs.start : theirs.end] for theirs, own in pairs}
        return Counterpart(
            shown.model_copy(update={"passages": passages}),
            self.views,
            self._version.task,
            document=source,
            matches=[([theirs], [own]) for theirs, own in pairs],
        )
