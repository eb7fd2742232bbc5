"""Running text: a version is its sections' texts, one after another."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from blindread.errors import InputError
from blindread.formats.base import TextFormat
from blindread.formats.encoding import Decoded, decode, encode
from blindread.jobs.briefing import Briefing
from blindread.jobs.page import Page
from blindread.jobs.sources import Counterpart
from blindread.jobs.write import grain, paragraphs, soundness
from blindread.jobs.write.binding import Binding, Bound, Kept, Present, Text
from blindread.jobs.write.carry import Carrier
from blindread.jobs.write.line_ends import only_line_end, with_line_ends_of
from blindread.jobs.write.paragraphs import Ledger, Paragraph
from blindread.jobs.write.pieces import Pieces
from blindread.jobs.write.weave import Carried
from blindread.log.events import Manifest, ManifestEntry, SectionWritten, SourceShown, Subject
from blindread.log.plans import Version
from blindread.sighted.write import Piece
from blindread.text.document import Block, Document
from blindread.text.lines import LINE_END
from blindread.text.retrace import Sketch, padded_like, retrace, sketch, trimmed
from blindread.text.sections import sections_at, split


class RunningText(Binding):
    def __init__(self, format_: TextFormat, document: Document, version: Version, section_size: int) -> None:
        self._format = format_
        self._version = version
        self._source = source = Page(version.source.path, document, split(document, section_size))
        self._sections = {section.id: section for section in source.sections}
        self._splicer = format_.splicer(document, version.links, version.lang)
        self.sources = {section.id: trimmed(source.text_of(section)) for section in source.sections}
        self.views = {id_: view.text for id_, view in source.views.items()}
        self.batches = [[id_] for id_ in self.sources]

    def source_lang(self) -> str:
        return self._source.detect_language()

    def pieces(self, section: str) -> list[Piece]:
        return self._pieces(section).all

    def _pieces(self, section: str) -> Pieces:
        return Pieces(self._splicer, self._sections[section], summary=self._version.task == "summarize")

    def from_replies(self, section: str, replies: Sequence[str], carried: Sequence[Carried]) -> Text:
        chunks = self._pieces(section).chunks(replies)
        model_text = "".join(chunks)
        if carried and len(blocks := self._blocks_of(section, chunks)) == len(self._paragraphs[section]):
            text, used = soundness.merged(self._format, model_text, blocks, carried)
            if used:
                return Text(self.from_person(section, text), model_text, used)
        return Text(self._spaced(section, model_text))

    def _blocks_of(self, section: str, chunks: Sequence[str]) -> Sequence[Block]:
        """A chunk is a block and what follows it. Out of its document, a section may not parse as it did there."""
        blocks = self._blocks("".join(chunks))
        if len(blocks) == len(self._paragraphs[section]):
            return blocks
        starts = accumulate(map(len, chunks), initial=0)
        return [Block("paragraph", at, at + len(chunk.rstrip())) for at, chunk in zip(starts, chunks, strict=False)]

    def _blocks(self, text: str) -> Sequence[Block]:
        return grain.of_text(self._format, text)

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

    def carry(self, briefing: Briefing, written: Sequence[ManifestEntry]) -> dict[str, list[Carried]]:
        if not briefing.stale or self._version.task == "summarize":
            return {}
        return Carrier(self._format, self._paragraphs, written).carry(briefing)

    @cached_property
    def _paragraphs(self) -> dict[str, list[Paragraph]]:
        return paragraphs.of_source(self._source.document.text, self._source.sections)

    def subject(self, section: str) -> Subject:
        return Subject(blocks=tuple(map(str, self._paragraphs[section])))

    def survey(self, data: bytes, manifest: Manifest | None) -> list[Kept] | None:
        if manifest is None:
            return None
        entries = manifest.sections
        parts = retrace(decode(data, manifest.encoding).text, [Sketch(e.hash, e.length, e.pieces) for e in entries])
        return [Kept(entry, part, entry is entries[-1]) for entry, part in zip(entries, parts, strict=True)]

    def bind(self, written: Sequence[SectionWritten], shown: SourceShown, present: Present) -> Bound:
        there = decode(present.data, present.manifest.encoding) if present.manifest else None
        line_end = only_line_end(there.text) if there else None
        texts = {each.section: LINE_END.sub(line_end, each.text) if line_end else each.text for each in written}
        document = self._format.parse("".join(texts.values()))
        spans = pairwise(accumulate(map(len, texts.values()), initial=0))
        page = Page(self._version.path, document, sections_at(document, dict(zip(texts, spans, strict=True))))
        if len(written) < len(self.sources):
            return Bound(page, self._counterpart(page, shown))
        parts = {each.id: grain.texts(document.text, grain.of_section(document.text, each)) for each in page.sections}
        earlier = Ledger(each for kept in self.survey(*present) or () for each in self._as_found(kept))
        entries = tuple(
            ManifestEntry(
                section=each.section,
                made=each.made,
                blocks=tuple(map(str, self._as_written(each, parts.get(each.section, []), earlier))),
                **sketch(texts[each.section])._asdict(),
            )
            for each in written
        )
        return Bound(page, self._counterpart(page, shown), *self._encoded(document.text, there), entries)

    def _as_found(self, kept: Kept) -> Iterable[Paragraph]:
        known = paragraphs.parse(kept.entry.blocks)
        return paragraphs.after_edit(known, kept.text, self._blocks(kept.text)) if known and kept.edited else known

    def _as_written(self, written: SectionWritten, parts: Sequence[str], earlier: Ledger) -> list[Paragraph]:
        known = self._paragraphs[written.section]
        if not written.made.corrected_by and len(parts) == len(known):
            return paragraphs.with_samples(_with_hashes(known, parts), parts)
        text = written.model_text or ""
        if len(models := grain.texts(text, self._blocks(text))) == len(known):
            known = _with_hashes(known, models)
        return paragraphs.with_samples(earlier.trace(known, [*map(paragraphs.written_hash, parts)]), parts)

    def _encoded(self, text: str, there: Decoded | None) -> tuple[bytes, str]:
        """An output that someone saved in a form of Unicode stays in it."""
        like = there if there and there.encoding.startswith("utf") else self._source.document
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


def _with_hashes(source: Sequence[Paragraph], texts: Sequence[str]) -> list[Paragraph]:
    return [each._replace(written=paragraphs.written_hash(text)) for each, text in zip(source, texts, strict=True)]
