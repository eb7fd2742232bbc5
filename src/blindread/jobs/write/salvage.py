"""What a file of entries holds besides its texts, and keeping a person's share of that when it is laid out again."""

import re
from collections.abc import Iterable, Iterator

from blindread.formats.base import File, ItemFormat
from blindread.formats.encoding import encode
from blindread.formats.items import Catalog
from blindread.formats.keyed.format import KeyedFormat
from blindread.formats.patching import Edit, can_hold, decode_declared, newline_of, patched
from blindread.formats.po import header, syntax
from blindread.formats.subtitles.format import SubtitleFormat
from blindread.jobs.pairing import items_of
from blindread.jobs.write.line_ends import only_line_end
from blindread.log import runs
from blindread.log.events import Manifest
from blindread.text.digest import digest, unix_lines
from blindread.text.document import Document, Item
from blindread.text.lines import LINE_END

_WORD = re.compile(r"\w+")
_CUE_NUMBER = re.compile(r"^\s*\d+\s*$", re.MULTILINE)
_TRANSLATORS_COMMENT = re.compile(r"#(?![.,:|~])")
_FOLLOW_THE_SOURCE = ("Content-Type", "Language", "Plural-Forms", "POT-Creation-Date")


def frame_hash(document: Document, data: bytes) -> str:
    """It stays the same while only the texts change. In a Word file, they cannot be told from the rest."""
    return runs.file_hash(data)[:12] if document.raw is None else _frame_hash(document.raw, items_of(document))


def _frame_hash(raw: str, items: Iterable[Item]) -> str:
    return digest(unix_lines(_frame(raw, items)), size=12)


def loses_more(old: Catalog, new: Document, manifest: Manifest | None) -> bool:
    """Whether an output may have something around its texts that the new one has not."""
    if old.raw is None or new.raw is None:
        return True
    if manifest and manifest.frame == _frame_hash(old.raw, old.items):
        return False
    return not set(_WORD.findall(_CUE_NUMBER.sub("", _frame(old.raw, old.items)))) <= set(_WORD.findall(new.raw))


def _frame(raw: str, items: Iterable[Item]) -> str:
    return patched(raw, (Edit(*each.span, "") for each in items if each.span))


def timings(format_: ItemFormat, raw: str | None) -> dict[str, str]:
    """A hash of each cue's times, by its key."""
    cues = format_.cues(raw) if raw and isinstance(format_, SubtitleFormat) else ()
    return {str(number): _timing_hash(cue.timing.text) for number, cue in enumerate(cues, 1)}


def settings(format_: ItemFormat, raw: str | None, file: File) -> dict[str, str]:
    """A hash of each address, number or flag, by its key."""
    return format_.setting_hashes(raw, file) if raw and isinstance(format_, KeyedFormat) else {}


def _timing_hash(line: str) -> str:
    return digest(line.split(), size=8)


def salvaged(format_: ItemFormat, new: File, old: str | None, manifest: Manifest | None) -> bytes:
    """A file built from the source, with the old output's line ends, cue times, settings or PO remarks."""
    if old is None:
        return new.data
    is_po = format_.name == "po"
    data = new.data
    if isinstance(format_, KeyedFormat):
        data = format_.with_settings_of(old, new, manifest.settings if manifest else None)
    if is_po or isinstance(format_, SubtitleFormat):
        decoded = decode_declared(new, header.charset(data) if is_po else None)
        if isinstance(format_, SubtitleFormat):
            edits = _cue_times(format_, decoded.text, old, manifest)
        else:
            edits = _po_remarks(decoded.text, old, decoded.encoding)
        if can_hold(decoded.encoding, text := patched(decoded.text, edits)):
            data = encode(text, decoded.encoding, decoded.bom)
    # In UTF-16, which has NULs, a line end cannot be told by its bytes.
    if (line_end := only_line_end(old)) and b"\0" not in data:
        return LINE_END.sub(line_end, data.decode("latin-1")).encode("latin-1")
    return data


def _cue_times(format_: SubtitleFormat, new: str, old: str, manifest: Manifest | None) -> Iterator[Edit]:
    """A cue is known by its times in the source, so it keeps a person's though its words or its number change."""
    there = {str(number): cue.timing.text for number, cue in enumerate(format_.cues(old), 1)}
    lines: dict[str, list[str]] = {}
    for entry in manifest.sections if manifest else ():
        lines.setdefault(entry.timing, []).append(there[entry.key])
    for cue in format_.cues(new):
        if theirs := lines.get(_timing_hash(cue.timing.text)):
            yield Edit(cue.timing.start, cue.timing.end, theirs.pop(0))


def _po_remarks(new: str, old: str, encoding: str) -> Iterator[Edit]:
    """As `msgmerge` does: the translators' comments, and the header but for what the source decides."""
    theirs = {_message(entry): entry for entry in syntax.entries(old, encoding)}
    newline = newline_of(new)
    for entry in syntax.entries(new, encoding):
        if not (earlier := theirs.get(_message(entry))):
            continue
        if comments := [each.text + newline for each in earlier.remarks if _TRANSLATORS_COMMENT.match(each.text)]:
            yield Edit(entry.start, entry.start, "".join(comments))
            yield from (
                Edit(each.start, each.end, "") for each in entry.remarks if _TRANSLATORS_COMMENT.match(each.text)
            )
        if entry.is_header:
            fields, [own] = earlier.slots[0].text, entry.slots
            for name in _FOLLOW_THE_SOURCE:
                if value := header.get(own.text, name):
                    fields = header.with_field(fields, name, value)
            if fields != own.text:
                yield Edit(own.opening, own.end, syntax.spelt(fields, newline))


def _message(entry: syntax.Entry) -> tuple[str | None, str]:
    context = entry.head.get("msgctxt")
    return context.text if context else None, entry.head["msgid"].text
