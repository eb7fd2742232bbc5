"""A file of entries: each is a section of its own, many go to a call, and the format writes the file."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from blindread.errors import InputError, UsageError
from blindread.formats.base import Blank, File, ItemFormat
from blindread.formats.items import KINDS, Catalog, as_document
from blindread.formats.keyed.format import KeyedFormat
from blindread.jobs import pairing, sources
from blindread.jobs.briefing import Briefing
from blindread.jobs.page import Page
from blindread.jobs.write import salvage
from blindread.jobs.write.binding import PERSON, Binding, Bound, Kept, Present, Text
from blindread.jobs.write.existing import Existing, writable
from blindread.jobs.write.message import Message
from blindread.jobs.write.weave import Carried
from blindread.log.events import (
    Manifest,
    ManifestEntry,
    Provenance,
    SectionWritten,
    SourceShown,
    Subject,
)
from blindread.log.plans import Version
from blindread.sighted.write import Piece
from blindread.text import language, plurals
from blindread.text.digest import content_ids, digest
from blindread.text.document import Document, Item, Mask, Prose
from blindread.text.retrace import fingerprint
from blindread.text.sections import split


class Entries(Binding):
    def __init__(self, format_: ItemFormat, file: File, document: Document, version: Version, size: int) -> None:
        if version.task == "summarize":
            raise UsageError(f"a {format_.name} file has no place for a summary. Save its text as Markdown first.")
        self._format, self._file, self._version, self._size = format_, file, version, size
        self._layout, self._declared, self._own_lang = document.layout, document.source_lang, document.lang
        blanks = format_.blanks(file, version.lang)
        if not blanks:
            raise InputError("it has no text that may be changed. Check the file.")
        format_.write(file, None, {})  # refuses a format that cannot be written, before anything is paid for
        # Cues and paragraphs are known by their words, since an insertion changes the key of every later one.
        ids = content_ids(f"{each.key if self._layout == 'strings' else ''}\0{each.source.text}" for each in blanks)
        self._blanks = dict(zip(ids, blanks, strict=True))
        self.keys = {id_: blank.key for id_, blank in self._blanks.items()}
        self.sources = self.views = {id_: blank.source.text for id_, blank in self._blanks.items()}
        items = [Item(id_, each.source, "", kind=KINDS[self._layout]) for id_, each in self._blanks.items()]
        work = as_document(Catalog(items, self._layout), format_.name)
        self.batches = [[block.item.key for block in each.blocks if block.item] for each in split(work, size)]
        self._wordless = {block.item.key for block in work.blocks if block.item and not block.segments}
        self._raw = document.raw
        self._timings = salvage.timings(format_, document.raw)
        self._is_own_output = version.out == version.source.document
        has_frame = _has_frame(format_, document, self._is_own_output)
        self.frame = salvage.frame_hash(document, file.data) if has_frame else ""
        self._there = Existing(format_, replace(file, data=b""), version.lang)
        """The output, as it was last looked at."""

    def settings(self) -> dict[str, str]:
        return salvage.settings(self._format, self._raw, self._file)

    def source_lang(self) -> str:
        return language.declared(self._declared) or language.detect("\n".join(self.sources.values()))

    def given(self, section: str) -> str | None:
        blank = self._blanks[section]
        if section in self._wordless:
            return (blank.existing or blank.source).text
        # Many tools fill an untranslated target with its source. A word or two may really be the same.
        is_copy = blank.existing == blank.source and len(blank.source.text.split()) > 2
        return blank.existing.text if blank.existing and not is_copy else None

    def _message(self, section: str) -> Message:
        return Message(self._blanks[section].source, self._layout, self._version.lang)

    def pieces(self, section: str) -> list[Piece]:
        message, blank = self._message(section), self._blanks[section]
        about = {"key": blank.key if self._layout == "strings" else "", "comment": blank.comment}
        if blank.plural and self._version.lang and (numbers := plurals.examples(self._version.lang, blank.plural.form)):
            about["form"] = f"{blank.plural.form}, as for {', '.join(map(str, numbers))}"
        template = message.template
        return [Piece("", template.text, template.literals, message.checked, {k: v for k, v in about.items() if v})]

    def from_replies(self, section: str, replies: Sequence[str], carried: Sequence[Carried]) -> Text:
        text = self._message(section).filled(replies[0])
        return Text(carried[-1].made.value, text, (carried[-1].made.id,)) if carried else Text(text)

    def carry(self, briefing: Briefing, written: Sequence[ManifestEntry]) -> dict[str, list[Carried]]:
        """A string that has only been given another key, as by an insertion in its array, keeps a person's text."""
        if self._layout != "strings":
            return {}
        told = {each.section: each.made.told for each in written}
        newest = {made.subject.basis: made for made in briefing.stale}
        found = ((section, newest.get(self._basis(section))) for section in self.sources if newest)
        return {section: [Carried(made)] for section, made in found if made and made.id in told.get(section, [made.id])}

    def _basis(self, section: str) -> str:
        return digest(self.sources[section], size=10) if self._layout == "strings" else ""

    def from_person(self, section: str, value: str) -> str:
        """Without the tags of formatting that a person added by hand, once no file has that formatting."""
        if self._format.own_tags is None:
            return value
        blank = self._blanks[section]
        known = "".join(prose.text for prose in self._known_texts(blank))
        return self._format.own_tags.sub(lambda tag: tag[0] if tag[0] in known else "", value)

    def subject(self, section: str) -> Subject:
        return Subject(text=self.sources[section], basis=self._basis(section))

    def is_in_order(self, written: Sequence[ManifestEntry]) -> bool:
        if self._layout == "strings":
            return {each.section for each in written} == self.sources.keys()
        return {each.section: each.key for each in written} == self.keys

    def has_same_source(self, data: bytes) -> bool:
        def asked(blanks: Iterable[Blank]) -> list[tuple[str, Prose]]:
            return [(each.key, each.source) for each in blanks]

        return data == self._file.data or asked(self._look_at(data).blanks) == asked(self._blanks.values())

    def survey(self, data: bytes, manifest: Manifest | None) -> list[Kept] | None:
        there = self._look_at(data)
        there.check_language(self._own_lang)
        entries = manifest.sections if manifest else ()
        if self._layout != "strings":
            if manifest and not there.has_just_the_entries_of(manifest):
                raise InputError(
                    "paragraphs or cues were added to it or removed, so its edits cannot be matched to the source. "
                    "Undo that, or move the file away."
                )
            return [Kept(each, writable(there.items[each.key]).text) for each in entries] if manifest else None
        if not (manifest or self._version.lang):
            return None
        items = {blank.key: there.item_for(blank) for blank in self._blanks.values()} | there.items
        found = ((each, items.get(each.key)) for each in entries)
        kept = [Kept(each, writable(item).text) for each, item in found if item and item.prose.text]
        return [*kept, *self._by_people(there, manifest)]

    def _look_at(self, data: bytes) -> Existing:
        if data != self._there.file.data:
            self._there = Existing(self._format, self._as_file(data), self._version.lang)
        return self._there

    def _as_file(self, data: bytes) -> File:
        return replace(self._file, data=data, encoding=None if _is_utf8(data) else self._file.encoding)

    def _by_people(self, there: Existing, manifest: Manifest | None) -> Iterator[Kept]:
        for section, text in there.finished_by_others(self._blanks, manifest):
            key, made = self.keys[section], Provenance(writer=PERSON)
            entry = ManifestEntry(
                section=section, key=key, made=made, hash=fingerprint(text), basis=self._basis(section)
            )
            yield Kept(entry, text)

    def bind(self, written: Sequence[SectionWritten], shown: SourceShown, present: Present) -> Bound | None:
        if len(written) < len(self.sources):
            return None
        there = self._look_at(present.data)
        texts = {self.keys[each.section]: self._as_prose(each) for each in written}
        if in_place := self._fits(there, present.manifest):
            changed = {key: prose for key, prose in texts.items() if prose.text != writable(there.items[key]).text}
            data = self._format.write(there.file, None, changed) if changed else present.data
            built = None
        else:
            # A file that is its own output may have been given other languages since it was taken in.
            is_base = self._is_own_output and self.has_same_source(present.data)
            built = self._format.write(there.file if is_base else self._file, self._version.lang, texts)
            data = salvage.salvaged(self._format, self._as_file(built), there.catalog.raw, present.manifest)
        document = self._format.read(self._as_file(data))
        items = {each.key: each for each in pairing.items_of(document)}
        page = self._page(document, items)
        source = sources.within(page, shown.source_path, shown.lang, self._version.task)
        source = replace(source, shown=shown.model_copy(update={"passages": source.shown.passages}))
        staying = [*(each.prose.text for each in items.values()), *self.sources.values()]
        if self._layout == "strings" and there.has_drafts(staying, present.manifest):
            loses = "translations that were not finished, or not in the source"
        elif not in_place and salvage.loses_more(there.catalog, document, present.manifest):
            loses = "changes by hand to more than its texts"
        else:
            loses = ""
        return Bound(page, source, data, entries=self._entries(written, items), rebuilt=data == built, loses=loses)

    def _entries(self, written: Sequence[SectionWritten], items: Mapping[str, Item]) -> list[ManifestEntry]:
        by_key = {self.keys[each.section]: each for each in written}
        return [
            ManifestEntry(
                section=own.section,
                key=key,
                made=own.made,
                hash=fingerprint(writable(item).text),
                basis=self._basis(own.section),
                timing=self._timings.get(key, ""),
            )
            for key, item in items.items()
            if (own := by_key.get(key))
        ]

    def _fits(self, there: Existing, manifest: Manifest | None) -> bool:
        """Whether the output can be changed where it stands, which keeps its comments, states and formatting."""
        if not there.has_places_for(self._blanks.values()) or (manifest and manifest.frame != self.frame):
            return False
        return there.is_of(self._blanks.values(), manifest) if self._layout == "strings" else manifest is not None

    def _page(self, document: Document, items: Mapping[str, Item]) -> Page:
        originals = {
            each.key: Item(each.key, _plain(each) if items[each.key].marked else each.source, "", comment=each.comment)
            for each in self._blanks.values()
            if each.key in items
        }
        paired = pairing.with_sources(document, originals, withhold=self._version.task == "translate")
        return Page(self._version.path, paired, split(paired, self._size))

    def _as_prose(self, written: SectionWritten) -> Prose:
        """What is markup in a text is what was markup in its source, or in the entry that it was taken from."""
        known = self._known_texts(self._blanks[written.section])
        shown = {prose.text[mask.start : mask.end]: mask.shown for prose in known for mask in prose.masks}
        pattern = "|".join(map(re.escape, sorted(filter(None, shown), key=len, reverse=True)))
        found = re.finditer(pattern, written.text) if pattern else ()
        return Prose(written.text, tuple(Mask(*each.span(), shown[each[0]]) for each in found))

    def _known_texts(self, blank: Blank) -> list[Prose]:
        item = self._there.items.get(blank.key)
        return [prose for prose in (blank.source, blank.existing, item and writable(item)) if prose]


def _has_frame(format_: ItemFormat, source: Document, is_own_output: bool) -> bool:
    """Whether an output takes more than its texts from the source, such as times, addresses or metadata."""
    is_monolingual = isinstance(format_, KeyedFormat) or format_.name == "android"
    return source.layout != "strings" or (is_monolingual and not is_own_output)


def _plain(blank: Blank) -> Prose:
    text = blank.source.text
    for mask in reversed(blank.source.masks):
        text = text[: mask.start] + text[mask.end :]
    return Prose(text)


def _is_utf8(data: bytes) -> bool:
    return "\ufffd" not in data.decode(errors="replace")
