"""gettext's PO and POT files. An item is one `msgstr`."""

from collections.abc import Iterator, Mapping, Sequence

from blindread.formats.base import Blank, Comment, File, ItemFormat
from blindread.formats.bilingual import SIGNATURE, Keys, by_key, is_in, wording
from blindread.formats.encoding import encode
from blindread.formats.items import Catalog, can_model
from blindread.formats.patching import Edit, can_hold, decode_declared, newline_of, patched
from blindread.formats.po import header, syntax
from blindread.formats.po.header import Rule
from blindread.formats.po.syntax import Entry
from blindread.text.document import Item, Plural, Prose

_MOST_SHOWN = 40
_UTF8 = "text/plain; charset=UTF-8"


class Po(ItemFormat):
    name = "po"

    def catalog(self, file: File) -> Catalog:
        po = _PoFile(file)
        items = [item for key, entry in po.messages() for item in po.items(key, entry, po.rule)]
        source_lang = header.language(po.header, "X-Source-Language")
        return Catalog(items, raw=po.text, lang=po.lang, source_lang=source_lang)

    def blanks(self, file: File, lang: str | None) -> list[Blank]:
        if lang is None:
            return super().blanks(file, lang)
        po, blanks = _PoFile(file), []
        rule = po.rule_for(lang)
        for key, entry in po.messages():
            is_finished = is_in(po.lang, lang) and not entry.is_fuzzy
            for slot, item in enumerate(po.items(key, entry, rule)[: len(rule.numbers)]):
                numbers = ", ".join(map(str, rule.numbers[slot])) or "other numbers"
                comment = f"{item.comment}\nThe plural form for {numbers}.".strip() if item.plural else item.comment
                existing = item.prose if is_finished and item.prose.text else None
                blanks.append(Blank(item.key, Prose(_source(entry, slot, rule)), comment, item.plural, existing))
        return blanks

    def write(self, file: File, lang: str | None, texts: Mapping[str, Prose]) -> bytes:
        po, edits = _PoFile(file), list[Edit]()
        rule = po.rule_for(lang) if lang else po.rule
        most_slots = len(rule.numbers) if lang and rule else None
        for key, entry in po.messages():
            items = po.items(key, entry, rule)[:most_slots]
            if any(item.key in texts for item in items):
                changes = list(po.fill(entry, [texts.get(item.key, item.prose).text for item in items]))
                edits += changes
                if changes or lang:
                    edits += _confirm(entry)
        return po.saved(edits, po.header_for(lang, rule) if lang and rule else po.header)

    def annotate(self, file: File, comments: Sequence[Comment]) -> bytes:
        po, grouped, edits = _PoFile(file), by_key(comments), []
        for key, entry in po.messages():
            for item in po.items(key, entry, po.rule):
                for comment in grouped.get(item.key, ()):
                    slot = f"msgstr[{item.plural.form}], " if item.plural else ""
                    line = f"# {SIGNATURE}, {slot}{wording(comment, item.prose)}"
                    # gettext joins a line that ends in a backslash to the next, even in a comment.
                    edits.append(Edit(entry.start, entry.start, line + " " * line.endswith("\\") + po.newline))
        return po.saved(edits, po.header)


class _PoFile:
    def __init__(self, file: File) -> None:
        self._data, self._charset = file.data, header.charset(file.data)
        self._decoded = decode_declared(file, self._charset)
        self.text = self._decoded.text
        self.newline = newline_of(self.text)
        first = next(syntax.entries(self.text, self._decoded.encoding), None)
        self._header_entry = first if first and first.is_header else None
        self.header = self._header_entry.slots[0].text if self._header_entry else ""
        self.lang = header.language(self.header)
        self.rule = header.rule_in(header.get(self.header, "Plural-Forms"))

    def messages(self) -> Iterator[tuple[str, Entry]]:
        keys = Keys()
        for entry in syntax.entries(self.text, self._decoded.encoding):
            if not entry.is_header:
                context, msgid = entry.head.get("msgctxt"), entry.head["msgid"].text
                key = f"{context.text}|{msgid}" if context else msgid
                # Brackets are doubled, so that no message's key is that of another's plural form.
                yield keys.unique(key.replace("[", "[[")), entry

    def items(self, key: str, entry: Entry, rule: Rule | None) -> list[Item]:
        """One for each slot that the entry has, or should have under `rule`."""
        notes = [remark.text[2:].strip() for remark in entry.remarks if remark.text.startswith("#.")]
        if "msgctxt" in entry.head:
            notes.append(f"Context: {entry.head['msgctxt'].text}")
        msgid = " ".join(entry.head["msgid"].text.split())
        where = f'msgid "{msgid[:_MOST_SHOWN]}{"…" * (len(msgid) > _MOST_SHOWN)}"'
        comment, items, end = "\n".join(notes), [], entry.slots[-1].end
        for slot in range(max(len(entry.slots), len(rule.numbers) if rule and entry.is_plural else 1)):
            value = entry.slots[slot] if slot < len(entry.slots) else None
            prose, span = Prose(value.text if value else ""), syntax.span(self.text, value) if value else (end, end)
            if not entry.is_plural:
                return [Item(key, prose, where, span, Prose(entry.head["msgid"].text), comment)]
            # A copy of either source is untranslated, whichever slot it is in.
            copied = any(prose.text.split() == entry.head[name].text.split() for name in ("msgid", "msgid_plural"))
            source = prose if copied else Prose(_source(entry, slot, rule))
            plural = Plural(key, str(slot))
            items.append(Item(f"{key}[{slot}]", prose, f"{where}, form {slot}", span, source, comment, plural=plural))
        return items

    def rule_for(self, lang: str) -> Rule:
        """The file's own rule stands where translations into this language rely on it."""
        if self.rule and is_in(self.lang, lang):
            plurals = (entry for _, entry in self.messages() if entry.is_plural)
            if any(slot.text for entry in plurals for slot in entry.slots):
                return self.rule
        usual = header.rule_for(lang)
        return self.rule if self.rule and self.rule.numbers == usual.numbers else usual

    def header_for(self, lang: str, rule: Rule) -> str:
        text = self.header
        if not (self.lang and is_in(self.lang, lang)):
            text = header.with_field(text, "Language", lang.replace("-", "_"))
        return text if rule is self.rule else header.with_field(text, "Plural-Forms", rule.text)

    def fill(self, entry: Entry, texts: Sequence[str]) -> Iterator[Edit]:
        """Gives the entry one slot for each text."""
        for slot, text in zip(entry.slots, texts, strict=False):
            if text != slot.text:
                yield Edit(slot.opening, slot.end, syntax.spelt(text, self.newline))
        end = entry.slots[-1].end
        if len(texts) < len(entry.slots):
            yield Edit(entry.slots[len(texts) - 1].end, end, "")
        if any(texts[len(entry.slots) :]):
            for number, text in enumerate(texts[len(entry.slots) :], len(entry.slots)):
                yield Edit(end, end, f"{self.newline}msgstr[{number}] {syntax.spelt(text, self.newline)}")

    def saved(self, edits: list[Edit], new_header: str) -> bytes:
        """In the file's own encoding if that can hold the edits, and otherwise in UTF-8, which the header then says."""
        if not edits and new_header == self.header:
            return self._data
        added, encoding = "".join(edit.text for edit in edits), self._decoded.encoding
        is_open = encoding == "utf-8" and not self._charset and (new_header != self.header or not added.isascii())
        if is_open or not can_hold(encoding, added):
            encoding, new_header = "utf-8", header.with_field(new_header, "Content-Type", _UTF8)
        if new_header != self.header:
            edits = [*self._set_header(new_header), *edits]
        return encode(patched(self.text, edits), encoding, self._decoded.bom)

    def _set_header(self, text: str) -> Iterator[Edit]:
        if self._header_entry:
            yield from self.fill(self._header_entry, [text])
            if header.language(text) != self.lang:
                yield from _confirm(self._header_entry)
        else:
            yield Edit(0, 0, self.newline.join(['msgid ""', f"msgstr {syntax.spelt(text, self.newline)}", "", ""]))


def _source(entry: Entry, slot: int, rule: Rule | None) -> str:
    singular = entry.head["msgid"].text
    if not entry.is_plural:
        return singular
    plural = entry.head["msgid_plural"].text
    if rule is None:
        return plural if slot else singular
    numbers = rule.numbers[slot] if slot < len(rule.numbers) else ()
    return singular if 1 in numbers and 2 not in numbers and can_model(singular, plural, numbers) else plural


def _confirm(entry: Entry) -> Iterator[Edit]:
    """Takes away the fuzzy flag, and the earlier source that is kept with it."""
    for remark in entry.remarks if entry.is_fuzzy else ():
        others = [flag for flag in syntax.flags(remark) if flag and flag != "fuzzy"]
        if others:
            yield Edit(remark.start, remark.start + len(remark.text), f"#, {', '.join(others)}")
        elif remark.text.startswith(("#,", "#|")):
            yield Edit(remark.start, remark.end, "")


FORMAT = Po()
