"""A file of entries: each is a section of its own, many go to a call, and the format writes the file."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from blindread.errors import InputError, UsageError
from blindread.formats.base import Blank, File, ItemFormat
from blindread.formats.bilingual import is_in
from blindread.formats.items import KINDS, Catalog, as_document, is_untranslated
from blindread.formats.keyed.format import KeyedFormat
from blindread.jobs import pairing, sources
from blindread.jobs.briefing import Briefing
from blindread.jobs.page import Page
from blindread.jobs.write import salvage
from blindread.jobs.write.binding import PERSON, Binding, Bound, Kept, Present, Text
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


class _Parsed:
    """A file's bytes, each reading of which is made once."""

    def __init__(self, format_: ItemFormat, file: File, lang: str | None) -> None:
        self._format, self._lang = format_, lang
        self.file = file

    @cached_property
    def catalog(self) -> Catalog:
        return self._format.catalog(self.file) if self.file.data.strip() else Catalog(())

    @cached_property
    def items(self) -> dict[str, Item]:
        return {each.key: each for each in self.catalog.items}

    @cached_property
    def blanks(self) -> list[Blank]:
        return self._format.blanks(self.file, self._lang)

    def item_for(self, blank: Blank) -> Item | None:
        """A plain string may stand for all forms of a plural, as Rails allows."""
        whole = self.items.get(blank.plural.group) if blank.plural else None
        return self.items.get(blank.key) or (whole if whole and not (whole.source or whole.plural) else None)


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
        self._timings = salvage.timings(format_, document.raw)
        self._is_own_output = version.out == version.source.document
        has_frame = _has_frame(format_, document, self._is_own_output)
        self.frame = salvage.frame_hash(document, file.data) if has_frame else ""
        self._there = _Parsed(format_, replace(file, data=b""), version.lang)
        """The output, as it was last looked at."""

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
        self._check_language(there)
        entries = manifest.sections if manifest else ()
        ours = _keys(manifest)
        if self._layout != "strings":
            if manifest and {key for key, item in there.items.items() if item.prose.text or key in ours} != ours:
                raise InputError(
                    "paragraphs or cues were added to it or removed, so its edits cannot be matched to the source. "
                    "Undo that, or move the file away."
                )
            return [Kept(each, _writable(there.items[each.key]).text) for each in entries] if manifest else None
        if not (manifest or self._version.lang):
            return None
        items = {blank.key: there.item_for(blank) for blank in self._blanks.values()} | there.items
        found = ((each, items.get(each.key)) for each in entries)
        kept = [Kept(each, _writable(item).text) for each, item in found if item and item.prose.text]
        return [*kept, *self._by_people(there, ours)]

    def _look_at(self, data: bytes) -> _Parsed:
        if data != self._there.file.data:
            self._there = _Parsed(self._format, self._as_file(data), self._version.lang)
        return self._there

    def _as_file(self, data: bytes) -> File:
        return replace(self._file, data=data, encoding=None if _is_utf8(data) else self._file.encoding)

    def _is_in_another_language(self, there: _Parsed) -> bool:
        declared, wanted = language.declared(there.catalog.lang), self._version.lang
        if not (declared and wanted) or is_in(declared, wanted):
            return False
        return not any(each.existing for each in there.blanks)

    def _check_language(self, there: _Parsed) -> None:
        """An output that names another language is made into this one only if that costs it no translation."""
        is_copy_of_source = there.catalog.lang == self._own_lang
        if self._is_in_another_language(there) and any(
            each.prose.text not in ("", each.source.text) if each.source else each.prose.text and not is_copy_of_source
            for each in there.catalog.items
        ):
            declared = language.declared(there.catalog.lang)
            raise InputError(
                f"it holds translations into {declared}, and not {self._version.lang}. Name another --out."
            )

    def _by_people(self, there: _Parsed, ours: set[str]) -> Iterator[Kept]:
        """The finished translations in an output that blindread did not put there."""
        found = ((id_, each, there.item_for(each)) for id_, each in self._blanks.items() if each.key not in ours)
        others = [(id_, blank, item) for id_, blank, item in found if item]
        bilingual = any(item.source for _, _, item in others)
        finished = {(each.key, each.source.text) for each in there.blanks if each.existing} if bilingual else set()
        for id_, blank, item in others:
            is_finished = (blank.key, blank.source.text) in finished if item.source else bool(item.prose.text)
            if self._version.lang and is_finished and not is_untranslated(item, blank.source):
                text, made = _writable(item).text, Provenance(writer=PERSON)
                entry = ManifestEntry(
                    section=id_, key=blank.key, made=made, hash=fingerprint(text), basis=self._basis(id_)
                )
                yield Kept(entry, text)

    def bind(self, written: Sequence[SectionWritten], shown: SourceShown, present: Present) -> Bound | None:
        if len(written) < len(self.sources):
            return None
        there = self._look_at(present.data)
        texts = {self.keys[each.section]: self._as_prose(each) for each in written}
        if in_place := self._fits(there, present.manifest):
            changed = {key: prose for key, prose in texts.items() if prose.text != _writable(there.items[key]).text}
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
        if self._drops_drafts(there, items, present.manifest):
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
                hash=fingerprint(_writable(item).text),
                basis=self._basis(own.section),
                timing=self._timings.get(key, ""),
            )
            for key, item in items.items()
            if (own := by_key.get(key))
        ]

    def _fits(self, there: _Parsed, manifest: Manifest | None) -> bool:
        """Whether the output can be changed where it stands, which keeps its comments, states and formatting."""
        wanted = {each.key: each.source.text for each in self._blanks.values()}
        if not wanted.keys() <= there.items.keys() or self._is_in_another_language(there):
            return False
        if manifest and manifest.frame != self.frame:
            return False
        if self._layout != "strings":
            return manifest is not None
        ours = _keys(manifest)
        stated = ((key, source) for key in wanted if self._version.lang and (source := there.items[key].source))
        return ours <= wanted.keys() and all(source.text == wanted[key] for key, source in stated)

    def _drops_drafts(self, there: _Parsed, items: Mapping[str, Item], manifest: Manifest | None) -> bool:
        """Whether a text goes that blindread neither wrote nor has as a correction, such as a fuzzy one."""
        if self._layout != "strings" or not self._version.lang:
            return False
        ours = _keys(manifest)
        staying = {each.prose.text for each in items.values()} | {each.source.text for each in self._blanks.values()}
        return any(
            item.prose.text not in staying for key, item in there.items.items() if item.prose.text and key not in ours
        )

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
        return [prose for prose in (blank.source, blank.existing, item and _writable(item)) if prose]


def _keys(manifest: Manifest | None) -> set[str]:
    return {each.key for each in manifest.sections} if manifest else set()


def _has_frame(format_: ItemFormat, source: Document, is_own_output: bool) -> bool:
    """Whether an output takes more than its texts from the source, such as times, addresses or metadata."""
    is_monolingual = isinstance(format_, KeyedFormat) or format_.name == "android"
    return source.layout != "strings" or (is_monolingual and not is_own_output)


def _writable(item: Item) -> Prose:
    return item.marked or item.prose


def _plain(blank: Blank) -> Prose:
    text = blank.source.text
    for mask in reversed(blank.source.masks):
        text = text[: mask.start] + text[mask.end :]
    return Prose(text)


def _is_utf8(data: bytes) -> bool:
    return "\ufffd" not in data.decode(errors="replace")
