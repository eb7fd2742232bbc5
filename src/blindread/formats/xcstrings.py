"""Xcode's string catalogues, which hold the source and all its translations in one JSON file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from blindread.errors import InputError
from blindread.formats.base import Blank, File, ItemFormat
from blindread.formats.bilingual import Keys
from blindread.formats.encoding import decode
from blindread.formats.items import Catalog, can_model
from blindread.formats.keyed import json_syntax, languages
from blindread.formats.keyed.json_patch import Patcher
from blindread.formats.keyed.tree import Node, Table, Text, edited
from blindread.text import plurals
from blindread.text.document import Item, Plural, Prose

Path = tuple[str, ...]
"""From a localization down to a string unit, as in `variations`, `plural`, `one`."""


class _Unit(NamedTuple):
    text: Text
    finished: bool = True


@dataclass(frozen=True, slots=True)
class _Entry:
    name: Text
    comment: str
    localizations: dict[str, Table]

    def units(self, lang: str) -> dict[Path, _Unit]:
        return dict(_units(self.localizations[lang], ())) if lang in self.localizations else {}


@dataclass(frozen=True, slots=True)
class _Slot:
    """A string that a language has or needs."""

    entry: _Entry
    path: Path
    source: Text
    unit: _Unit | None
    begun: bool
    """Whether the language has any string of this entry."""

    @property
    def plural(self) -> Plural | None:
        if not _is_plural(self.path):
            return None
        return Plural(_key(self.entry, self.path[:-2]), self.path[-1])


class _Book:
    def __init__(self, file: File) -> None:
        self.decoded = decode(file.data, file.encoding)
        root = json_syntax.parse(self.decoded.text)
        if not (isinstance(root, Table) and root.text("sourceLanguage") and isinstance(root.get("strings"), Table)):
            raise InputError("it lacks the sourceLanguage or the strings of a string catalogue. Save it from Xcode.")
        self.root = root
        self.source_lang = root.text("sourceLanguage")
        self.entries = list(self._entries())
        self.langs = {self.source_lang, *(lang for entry in self.entries for lang in entry.localizations)}

    def chosen(self, lang: str | None) -> str:
        """As the file spells it: the language asked for, or else the only translation, or else the source.

        A language that the file lacks is one that is not translated yet.
        """
        if lang:
            return languages.find(lang, self.langs) or lang
        return languages.choose(None, self.langs - {self.source_lang} or self.langs)

    def slots(self, lang: str) -> dict[str, _Slot]:
        keys = Keys()
        return {
            keys.unique(_key(entry, slot.path)): slot for entry in self.entries for slot in self._slots(entry, lang)
        }

    def arguments(self, slot: _Slot, lang: str) -> dict[str, object]:
        """What a new substitution takes over from that of the source."""
        own, source = (
            _tables(slot.entry.localizations.get(each), "substitutions") for each in (lang, self.source_lang)
        )
        if slot.path[1] in own or not (table := source.get(slot.path[1])):
            return {}
        position = self._literal(table.get("argNum"))
        numbers = {"argNum": int(position)} if position.isdecimal() and len(position) < 4 else {}
        return {**numbers, "formatSpecifier": table.text("formatSpecifier")}

    def _entries(self) -> Iterator[_Entry]:
        strings = self.root.get("strings")
        assert isinstance(strings, Table)
        for name, table, _ in {member.name.value: member for member in strings.members}.values():
            if not isinstance(table, Table) or self._literal(table.get("shouldTranslate")) == "false":
                continue
            localizations = _tables(table, "localizations")
            is_phrase_list = any(each.get("stringSet") for each in localizations.values())
            if table.text("extractionState") != "stale" and not is_phrase_list:
                yield _Entry(name, table.text("comment"), localizations)

    def _slots(self, entry: _Entry, lang: str) -> Iterator[_Slot]:
        """A translation keeps the variations that it has, and otherwise takes those of the source."""
        source = entry.units(self.source_lang) or {(): _Unit(entry.name)}
        own = source if lang == self.source_lang else entry.units(lang)
        paths = list(own or source)
        if () in own and not own[()].finished:
            paths += [path for path in source if path[:1] == ("substitutions",) and path not in own]
        for path in paths if own is source else _with_plural_forms(paths, lang, own):
            model = source[path].text if own is source else _model(source, path, lang)
            if model.value or path in own:
                yield _Slot(entry, path, model, own.get(path), begun=bool(own))

    def _literal(self, node: Node | None) -> str:
        return self.decoded.text[node.start : node.end] if node else ""


class XcStrings(ItemFormat):
    name = "xcstrings"

    def catalog(self, file: File) -> Catalog:
        book = _Book(file)
        lang = book.chosen(file.lang)
        items = [
            Item(
                key,
                Prose(slot.unit.text.value if slot.unit else ""),
                f"key {key}",
                slot.unit.text.span if slot.unit else None,
                source=None if lang == book.source_lang else Prose(slot.source.value),
                comment=slot.entry.comment,
                plural=slot.plural,
            )
            for key, slot in book.slots(lang).items()
            if slot.unit or not slot.begun
        ]
        source_lang = None if lang == book.source_lang else languages.tag(book.source_lang)
        return Catalog(items, raw=book.decoded.text, lang=languages.tag(lang), source_lang=source_lang)

    def blanks(self, file: File, lang: str | None) -> list[Blank]:
        if lang is None:
            return super().blanks(file, lang)
        book = _Book(file)
        return [
            Blank(key, Prose(slot.source.value), slot.entry.comment, slot.plural, _finished(slot.unit))
            for key, slot in book.slots(book.chosen(lang)).items()
            if slot.source.value
        ]

    def write(self, file: File, lang: str | None, texts: Mapping[str, Prose]) -> bytes:
        book = _Book(file)
        lang = book.chosen(lang or file.lang)
        changes: dict[str, Any] = {}
        for key, slot in book.slots(lang).items():
            if key not in texts or texts[key].text == (slot.unit.text.value if slot.unit else ""):
                continue
            localization = _reach(changes, ("strings", slot.entry.name.value, "localizations", lang))
            _reach(localization, slot.path)["stringUnit"] = {"state": "translated", "value": texts[key].text}
            if slot.path[:1] == ("substitutions",):
                _reach(localization, slot.path[:2]).update(book.arguments(slot, lang))
        return edited(file.data, book.decoded, Patcher.of(book.decoded.text, book.root).edits(book.root, changes))


def _tables(parent: Table | None, name: str) -> dict[str, Table]:
    """The tables in the table of that name."""
    table = parent.get(name) if parent else None
    members = table.members if isinstance(table, Table) else []
    return {key.value: value for key, value, _ in members if isinstance(value, Table)}


def _units(table: Table, path: Path) -> Iterator[tuple[Path, _Unit]]:
    unit = table.get("stringUnit")
    if isinstance(unit, Table) and isinstance(text := unit.get("value"), Text):
        yield path, _Unit(text, unit.text("state") in ("translated", ""))
    for name, inner, _ in table.members:
        if isinstance(inner, Table) and inner is not unit:
            yield from _units(inner, (*path, name.value))


def _with_plural_forms(paths: list[Path], lang: str, own: Mapping[Path, _Unit]) -> list[Path]:
    """Each plural gets the forms of the language, and keeps any others that its translator gave it."""
    found: list[Path] = []
    for path in paths:
        if _is_plural(path):
            found += [(*path[:-1], form) for form in languages.plural_forms(lang, path[-1:])]
        if path in own or not _is_plural(path):
            found.append(path)
    return list(dict.fromkeys(found))


def _model(source: Mapping[Path, _Unit], path: Path, lang: str) -> Text:
    """The string of the source that is closest to one of the translation's."""
    general = (source.get((*path[:-1], "other")) or source.get(()) or [*source.values()][-1]).text
    own = source[path].text if path in source else general
    numbers = plurals.examples(lang, path[-1]) if _is_plural(path) else []
    return own if can_model(own.value, general.value, numbers) else general


def _is_plural(path: Path) -> bool:
    return path[-3:-1] == ("variations", "plural")


def _key(entry: _Entry, path: Path) -> str:
    """As in `%lld cats|plural.one`."""
    variation = ".".join(step for step in path if step != "variations")
    return f"{entry.name.value}|{variation}" if variation else entry.name.value


def _finished(unit: _Unit | None) -> Prose | None:
    return Prose(unit.text.value) if unit and unit.finished and unit.text.value else None


def _reach(data: dict[str, Any], path: Path) -> dict[str, Any]:
    for step in path:
        data = data.setdefault(step, {})
    return data


FORMAT = XcStrings()
