"""Cues as items, and new texts as the lines of cues."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import ClassVar, NamedTuple

from blindread.formats.base import Blank, File, ItemFormat
from blindread.formats.edited import edited
from blindread.formats.encoding import decode
from blindread.formats.items import Catalog
from blindread.formats.patching import Edit, newline_of
from blindread.formats.subtitles.bilingual import sides
from blindread.formats.subtitles.cues import Cue, Line
from blindread.formats.tables.headings import closest
from blindread.text import language
from blindread.text.document import Item, Mask, Prose
from blindread.text.lines import LINE_END


class _Track(NamedTuple):
    catalog: Catalog
    cues: Sequence[Cue]
    is_source: Sequence[Sequence[bool]]

    def is_translated_into(self, lang: str) -> bool:
        return self.catalog.source_lang is not None and closest(lang, [self.catalog.lang]) is not None


class SubtitleFormat(ItemFormat):
    markup: ClassVar[re.Pattern[str]]
    """Matches a tag, as its only group."""

    @abstractmethod
    def cues(self, text: str) -> list[Cue]:
        """Each with the lines that a viewer sees."""

    @abstractmethod
    def spelt(self, prose: Prose) -> str:
        """As the file holds it, with nothing that could be taken for a cue's times."""

    def unescaped(self, text: str) -> str:
        return text

    def declared_language(self, text: str) -> Line | None:
        return None

    def catalog(self, file: File) -> Catalog:
        return self._track(file).catalog

    def blanks(self, file: File, lang: str | None) -> list[Blank]:
        """Where the cues hold their source, a translation is made from that."""
        if lang is None:
            return super().blanks(file, lang)
        track = self._track(file)
        if track.is_translated_into(lang):
            items = track.catalog.items
            return [
                Blank(each.key, each.source, existing=each.prose if each.prose.text else None)
                for each in items
                if each.source
            ]
        pairs = ((each.key, each.source or each.prose) for each in track.catalog.items)
        return [Blank(key, source) for key, source in pairs if source.text]

    def write(self, file: File, lang: str | None, texts: Mapping[str, Prose]) -> bytes:
        """Lines of source stay, unless the file is translated into a further language, which then stands alone."""
        decoded, track = decode(file.data, file.encoding), self._track(file)
        line_end = newline_of(decoded.text)
        keeps_source = lang is None or track.is_translated_into(lang)
        source_first = sum(flags[0] - flags[-1] for flags in track.is_source if flags) > 0
        edits = []
        for item, cue, flags in zip(track.catalog.items, track.cues, track.is_source, strict=True):
            new = texts.get(item.key)
            if new is None or (new.text == item.prose.text and (keeps_source or not item.source)):
                continue
            kept = [line.text for line in compress(cue.lines, flags)] if keeps_source else []
            written = [line for line in LINE_END.split(self.spelt(new)) if line.strip()]
            lines = kept + written if source_first else written + kept
            end = cue.lines[-1].end if cue.lines else cue.timing.end
            edits.append(Edit(cue.timing.end, end, "".join(line_end + line for line in lines)))
        if lang and (declared := self.declared_language(decoded.text)):
            edits.append(Edit(declared.start, declared.end, lang))
        return edited(decoded, edits)

    def _track(self, file: File) -> _Track:
        text = decode(file.data, file.encoding).text
        cues = self.cues(text)
        found = sides([[self.unescaped(self.markup.sub("", line.text)) for line in cue.lines] for cue in cues], file)
        is_source = found.is_source if found else [[False] * len(cue.lines) for cue in cues]
        items = [self._item(number, *each) for number, each in enumerate(zip(cues, is_source, strict=True), 1)]
        declared = self.declared_language(text)
        lang = found.lang if found else language.normalise(declared.text) if declared else None
        return _Track(Catalog(items, "speech", text, lang, found.source_lang if found else None), cues, is_source)

    def _item(self, number: int, cue: Cue, is_source: Sequence[bool]) -> Item:
        own = [line for line, other in zip(cue.lines, is_source, strict=True) if not other]
        span = (own[0].start, own[-1].end) if own else (cue.timing.end, cue.timing.end)
        source = self._prose(list(compress(cue.lines, is_source))) if any(is_source) else None
        return Item(str(number), self._prose(own), f"cue {cue.time}", span, source, kind="cue", seconds=cue.seconds)

    def _prose(self, lines: Sequence[Line]) -> Prose:
        parts, masks, at = [], [], 0
        for index, raw in enumerate(self.markup.split("\n".join(line.text for line in lines))):
            is_markup = index % 2
            parts.append(part := raw if is_markup else self.unescaped(raw))
            if is_markup:
                masks.append(Mask(at, at + len(part)))
            at += len(part)
        return Prose("".join(parts), tuple(masks))
