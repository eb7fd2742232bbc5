"""Reading and writing a file of keys and strings in one language, whatever its syntax."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from blindread.errors import InputError
from blindread.formats.base import Blank, File, ItemFormat
from blindread.formats.bilingual import Keys
from blindread.formats.encoding import decode
from blindread.formats.items import Catalog, can_model
from blindread.formats.keyed import languages, settings
from blindread.formats.keyed.messages import Forms, Message, Sheet
from blindread.formats.keyed.sources import sources
from blindread.formats.keyed.tree import Text, edited
from blindread.formats.patching import Edit, margin, newline_of, patched
from blindread.text import plurals
from blindread.text.document import Item, Plural, Prose

_BARE_VALUE = re.compile(r"[:-]?[\w.]+")
"""A number, a flag, a word or a Ruby symbol."""
_SEPARATOR = re.compile(r"\s*,?\s*")


class _Slot(NamedTuple):
    """A string that the file has, or that its translation will have."""

    message: Message
    forms: Forms | None = None
    form: str = ""

    @property
    def plural(self) -> Plural | None:
        return Plural(self.forms.group, self.form) if self.forms else None


class KeyedFormat(ItemFormat):
    @abstractmethod
    def sheet(self, raw: str, file: File) -> Sheet: ...

    @abstractmethod
    def quote(self, text: str, like: Text, raw: str) -> str:
        """The text as it is written in the place of `like`."""

    def declare(self, lang: str, sheet: Sheet, raw: str, file: File) -> Iterator[Edit]:
        """What makes the file say that it is in `lang`."""
        if (old := sheet.declaration) and old.value != lang:
            yield Edit(old.start, old.end, self.quote(lang, old, raw))

    def catalog(self, file: File) -> Catalog:
        raw = decode(file.data, file.encoding).text
        sheet = self.sheet(raw, file)
        lang = languages.tag(sheet.declaration.value) if sheet.declaration else None
        return Catalog(_items(_slots(sheet, None)), raw=raw, lang=lang)

    def blanks(self, file: File, lang: str | None) -> list[Blank]:
        if lang is None:
            return super().blanks(file, lang)
        slots = _slots(self.sheet(decode(file.data, file.encoding).text, file), lang)
        blanks = []
        for item, slot in zip(_items(slots), slots.values(), strict=True):
            text = _model(slot.forms, slot.form, lang) if slot.forms else item.prose.text
            if source := Prose(text) if text else item.source:
                blanks.append(Blank(item.key, source, item.comment, item.plural))
        return blanks

    def write(self, file: File, lang: str | None, texts: Mapping[str, Prose]) -> bytes:
        decoded = decode(file.data, file.encoding)
        raw, sheet = decoded.text, self.sheet(decoded.text, file)
        edits: list[Edit] = []
        if lang:
            edits += self.declare(lang, sheet, raw, file)
            edits += (edit for each in sheet.entries if isinstance(each, Forms) for edit in _pruned(each, lang, raw))
        for key, slot in _slots(sheet, lang).items():
            old = slot.message.text
            text = texts[key].text if key in texts else old.value
            if slot.forms and slot.form not in slot.forms.places:
                edits.append(self._added(slot.forms, slot.form, text, raw))
            elif text != old.value:
                edits.append(Edit(old.start, old.end, self.quote(text, old, raw)))
        data = edited(file.data, decoded, edits)
        if lang:
            self._check(patched(raw, edits), file)
        return data

    def setting_hashes(self, raw: str, file: File) -> dict[str, str]:
        return settings.hashes(self.sheet(raw, file), raw)

    def with_settings_of(self, earlier: str, file: File, before: Mapping[str, str] | None) -> bytes:
        """The file, with the settings of an earlier state of it. `before` is as in `settings.staying`."""
        decoded = decode(file.data, file.encoding)
        raw, edits = decoded.text, []
        for own, old in settings.staying(self.sheet(raw, file), raw, self.sheet(earlier, file), before):
            if isinstance(old, Text) and isinstance(own, Text):
                spelt = self.quote(old.value, own, raw) if old.value != own.value else None
            else:
                bare = _BARE_VALUE.fullmatch(earlier, old.start, old.end)
                spelt = bare[0] if bare and _BARE_VALUE.fullmatch(raw, own.start, own.end) else None
            edits += [Edit(own.start, own.end, spelt)] if spelt else []
        return edited(file.data, decoded, edits)

    def _check(self, raw: str, file: File) -> None:
        """A plural form that was removed may have held an anchor that another value refers to."""
        try:
            self.sheet(raw, file)
        except InputError as error:
            raise InputError(
                "its plural forms cannot be changed without breaking it. Write them with no anchors or comments."
            ) from error

    def _added(self, forms: Forms, form: str, text: str, raw: str) -> Edit:
        """A new form stands before `other`, and is laid out like it."""
        name, value, _ = forms.table.members[forms.places["other"]]
        assert isinstance(value, Text)
        colon = re.sub(r"[&!]\S*[ \t]*", "", raw[name.end : value.start])
        if forms.table.commas:
            gap = "," + margin(raw, name.start)
        else:
            gap = newline_of(raw) + " " * (name.start - 1 - raw.rfind(newline_of(raw)[-1], 0, name.start))
        member = self.quote(forms.prefix + form, name, raw) + colon + self.quote(text, value, raw)
        return Edit(name.start, name.start, member + gap)


def _slots(sheet: Sheet, lang: str | None) -> dict[str, _Slot]:
    """By key: those of the file, or with `lang` those of its translation."""
    if lang and sheet.rivals:
        raise InputError("it holds several languages. To translate one of them, move it to a file of its own.")
    slots = []
    for entry in sheet.entries:
        if isinstance(entry, Forms):
            forms = languages.plural_forms(lang, entry.places) if lang else list(entry.places)
            slots += [_Slot(entry.message(form), entry, form) for form in forms]
        else:
            slots.append(_Slot(entry))
    keys = Keys()
    return {keys.unique(slot.message.key): slot for slot in slots}


def _model(forms: Forms, form: str, lang: str) -> str:
    """The source of a form of the translation. Where there is a wording for zero, no other form serves 0."""
    own, general = (forms.message(each).text.value for each in (form, "other"))
    numbers = [number for number in plurals.examples(lang, form) if number or "zero" not in forms.places]
    return own if can_model(own, general, numbers) else general


def _items(slots: Mapping[str, _Slot]) -> list[Item]:
    found = sources([slot.message for slot in slots.values()])
    return [
        Item(
            key,
            Prose(slot.message.text.value),
            f"key {key}",
            slot.message.text.span,
            source=Prose(source) if source else None,
            comment=slot.message.comment,
            plural=slot.plural,
        )
        for (key, slot), source in zip(slots.items(), found, strict=True)
    ]


def _pruned(forms: Forms, lang: str, raw: str) -> Iterator[Edit]:
    """Removes the forms that the language lacks, each with the separator on the side on which `other` stands."""
    members, needed = forms.table.members, languages.plural_forms(lang, forms.places)
    for form, index in forms.places.items():
        if form in needed:
            continue
        name, value, _ = members[index]
        if index > forms.places["other"]:
            yield Edit(members[index - 1].value.end, value.end, "")
        elif separator := _SEPARATOR.match(raw, value.end):
            yield Edit(name.start, separator.end(), "")
