"""A file of entries: each is a section of its own, many go to a call, and the format writes the file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from blindread.errors import InputError, UsageError
from blindread.formats.base import Blank, File, ItemFormat
from blindread.formats.bilingual import is_in
from blindread.formats.items import KINDS, Catalog, as_document, is_untranslated
from blindread.jobs import pairing, sources
from blindread.jobs.page import Page
from blindread.jobs.write.binding import PERSON, Binding, Bound, Kept, Present, Text
from blindread.jobs.write.message import Message
from blindread.log.events import (
    CorrectionMade,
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
from blindread.text.digest import content_ids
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
        self._known_markup: dict[str, Prose] = {}
        self._needs_relabelling = False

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

    def from_replies(self, section: str, replies: Sequence[str], stale: Sequence[CorrectionMade]) -> Text:
        return Text(self._message(section).filled(replies[0]))

    def from_person(self, section: str, value: str) -> str:
        """Without the tags of formatting that a person added by hand, once no file has that formatting."""
        if self._format.own_tags is None:
            return value
        blank = self._blanks[section]
        known = blank.source.text + self._known_markup.get(blank.key, blank.source).text
        return self._format.own_tags.sub(lambda tag: tag[0] if tag[0] in known else "", value)

    def subject(self, section: str) -> Subject:
        return Subject(text=self.sources[section])

    def survey(self, data: bytes, manifest: Manifest | None) -> list[Kept] | None:
        catalog = self._format.catalog(self._as_file(data))
        items = {each.key: each for each in catalog.items}
        self._check_language(data, catalog)
        self._known_markup = {key: _writable(item) for key, item in items.items()}
        entries = manifest.sections if manifest else ()
        if self._layout != "strings":
            if manifest and list(items) != [each.key for each in entries]:
                raise InputError(
                    "paragraphs or cues were added to it or removed, so its edits cannot be matched to the source. "
                    "Undo that, or move the file away."
                )
            return [Kept(each, _writable(items[each.key]).text) for each in entries] if manifest else None
        if not (manifest or self._version.lang):
            return None
        kept = [Kept(each, _writable(own).text) for each in entries if (own := items.get(each.key)) and own.prose.text]
        return [*kept, *self._by_people(data, items, {each.key for each in entries})]

    def _check_language(self, data: bytes, catalog: Catalog) -> None:
        """An output that names another language is made into this one only if that costs it no translation."""
        declared, wanted = language.declared(catalog.lang), self._version.lang
        if not (declared and wanted) or is_in(declared, wanted):
            return
        if any(each.existing for each in self._format.blanks(self._as_file(data), wanted)):
            return
        self._needs_relabelling = True
        is_copy_of_source = catalog.lang == self._own_lang
        if any(
            each.prose.text not in ("", each.source.text) if each.source else each.prose.text and not is_copy_of_source
            for each in catalog.items
        ):
            raise InputError(f"it holds translations into {declared}, and not {wanted}. Name another --out.")

    def _by_people(self, data: bytes, items: Mapping[str, Item], ours: set[str]) -> Iterator[Kept]:
        """The finished translations in an output that blindread did not put there."""
        others = {id_: each for id_, each in self._blanks.items() if each.key in items and each.key not in ours}
        bilingual = any(items[each.key].source for each in others.values())
        theirs = self._format.blanks(self._as_file(data), self._version.lang) if bilingual else ()
        finished = {(each.key, each.source.text) for each in theirs if each.existing}
        for id_, blank in others.items():
            item = items[blank.key]
            is_finished = (blank.key, blank.source.text) in finished if item.source else bool(item.prose.text)
            if self._version.lang and is_finished and not is_untranslated(item, blank.source):
                text, made = _writable(item).text, Provenance(writer=PERSON)
                yield Kept(ManifestEntry(section=id_, key=blank.key, made=made, hash=fingerprint(text)), text)

    def _as_file(self, data: bytes) -> File:
        return replace(self._file, data=data, encoding=None if _is_utf8(data) else self._file.encoding)

    def _items_in(self, data: bytes) -> dict[str, Item]:
        return {each.key: each for each in self._format.catalog(self._as_file(data)).items}

    def bind(self, written: Sequence[SectionWritten], shown: SourceShown, present: Present) -> Bound | None:
        if len(written) < len(self.sources):
            return None
        texts = {self.keys[each.section]: self._as_prose(each) for each in written}
        there = self._items_in(present.data) if present.data.strip() else {}
        if in_place := self._fits(there, present):
            changed = {key: prose for key, prose in texts.items() if prose.text != _writable(there[key]).text}
            data = self._format.write(self._as_file(present.data), None, changed) if changed else present.data
        else:
            data = self._format.write(self._file, self._version.lang, texts)
        document = self._format.read(self._as_file(data))
        items = {each.key: each for each in pairing.items_of(document)}
        page = self._page(document, items)
        ids = {key: id_ for id_, key in self.keys.items()}
        made = {each.section: each.made for each in written}
        entries = [
            ManifestEntry(section=ids[key], key=key, made=made[ids[key]], hash=fingerprint(_writable(item).text))
            for key, item in items.items()
            if key in ids
        ]
        source = sources.within(page, shown.source_path, shown.lang, self._version.task)
        source = replace(source, shown=shown.model_copy(update={"passages": source.shown.passages}))
        return Bound(page, source, data, entries=entries, rebuilt=not in_place)

    def _fits(self, there: Mapping[str, Item], present: Present) -> bool:
        """Whether the output can be changed where it stands, which keeps its comments, states and formatting."""
        wanted = {each.key: each.source.text for each in self._blanks.values()}
        if self._needs_relabelling or not wanted.keys() <= there.keys():
            return False
        if self._layout != "strings":
            return present.same_source
        ours = {each.key for each in present.manifest.sections} if present.manifest else set()
        stated = ((key, source) for key in wanted if self._version.lang and (source := there[key].source))
        return ours <= wanted.keys() and all(source.text == wanted[key] for key, source in stated)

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
        blank = self._blanks[written.section]
        known = filter(None, (blank.source, blank.existing, self._known_markup.get(blank.key)))
        shown = {prose.text[mask.start : mask.end]: mask.shown for prose in known for mask in prose.masks}
        pattern = "|".join(map(re.escape, sorted(filter(None, shown), key=len, reverse=True)))
        found = re.finditer(pattern, written.text) if pattern else ()
        return Prose(written.text, tuple(Mask(*each.span(), shown[each[0]]) for each in found))


def _writable(item: Item) -> Prose:
    return item.marked or item.prose


def _plain(blank: Blank) -> Prose:
    text = blank.source.text
    for mask in reversed(blank.source.masks):
        text = text[: mask.start] + text[mask.end :]
    return Prose(text)


def _is_utf8(data: bytes) -> bool:
    return "\ufffd" not in data.decode(errors="replace")
