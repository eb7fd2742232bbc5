"""XLIFF 1.2 and 2.x. An item is the target of a `trans-unit`, or of one `segment` of a `unit`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from blindread.errors import InputError
from blindread.formats import xmlprose
from blindread.formats.base import Blank, Comment, File, ItemFormat, OtherKindOfFileError
from blindread.formats.bilingual import SIGNATURE, Keys, by_key, is_in, wording
from blindread.formats.items import Catalog
from blindread.formats.patching import Edit
from blindread.formats.xmltree import Element, Tree
from blindread.text.document import Item, Prose

_PLACEHOLDERS = {"x", "ph"}
_PAIRED_CODES = {"bx", "ex", "bpt", "ept", "it", "ut", "sc", "ec"}
_FINAL = {"final", "signed-off"}
_UNFINISHED = {"new", "initial", "needs-translation", "needs-adaptation", "needs-l10n"}
_KEY_LIKE = re.compile(r"[A-Za-z\d-]+(?:[._][A-Za-z\d-]+)+")


@dataclass(frozen=True, slots=True)
class _Segment:
    item: Item
    lang: str | None
    unit: Element
    holder: Element
    """The parent of source and target, which in XLIFF 1.2 is the unit itself."""
    source: Element
    target: Element | None

    @property
    def stateful(self) -> Element | None:
        return self.target if self.holder is self.unit else self.holder

    @property
    def state(self) -> str | None:
        return self.stateful.attributes.get("state") if self.stateful else None

    @property
    def is_approved(self) -> bool:
        return self.unit.attributes.get("approved") == "yes"

    def is_final(self, lang: str | None) -> bool:
        return self._has_text_in(lang) and (self.state in _FINAL or self.is_approved)

    def is_finished(self, lang: str | None) -> bool:
        return self.is_final(lang) or (self._has_text_in(lang) and self.state not in _UNFINISHED)

    def _has_text_in(self, lang: str | None) -> bool:
        return bool(self.item.prose.text) and (lang is None or is_in(self.lang, lang))


class Xliff(ItemFormat):
    name = "xliff"

    def catalog(self, file: File) -> Catalog:
        tree = _parse(file)
        first = (tree.root.first("file") or tree.root).attributes
        return Catalog(
            [segment.item for segment in _segments(tree)],
            raw=tree.text,
            lang=tree.root.attributes.get("trgLang") or first.get("target-language") or None,
            source_lang=tree.root.attributes.get("srcLang") or first.get("source-language") or None,
        )

    def blanks(self, file: File, lang: str | None) -> list[Blank]:
        blanks = []
        for segment in _segments(_parse(file)):
            item = segment.item
            if lang is not None and (source := item.source or item.prose).text:
                existing = item.prose if segment.is_finished(lang) else None
                blanks.append(Blank(item.key, source, item.comment, existing=existing))
            elif item.prose.text and not segment.is_final(lang):
                blanks.append(Blank(item.key, item.prose, item.comment))
        return blanks

    def write(self, file: File, lang: str | None, texts: Mapping[str, Prose]) -> bytes:
        tree = _parse(file)
        edits = list(_declare(tree, lang)) if lang else []
        for segment in _segments(tree):
            if segment.item.key in texts and not segment.is_final(lang):
                edits += _translate(tree, segment, lang, texts[segment.item.key])
        return tree.saved(edits)

    def annotate(self, file: File, comments: Sequence[Comment]) -> bytes:
        tree, grouped = _parse(file), by_key(comments)
        units: dict[int, tuple[_Segment, list[str]]] = {}
        for segment in _segments(tree):
            for comment in grouped.get(segment.item.key, ()):
                _, notes = units.setdefault(segment.unit.start, (segment, []))
                notes.append(xmlprose.content(tree, Prose(wording(comment, segment.item.prose))))
        return tree.saved([_add_notes(tree, segment, notes) for segment, notes in units.values()])


def _parse(file: File) -> Tree:
    try:
        return Tree(file, ["xliff"], "XLIFF")
    except OtherKindOfFileError as error:
        # The suffix leaves no doubt about what the file should be, so a folder must not skip it in silence.
        raise InputError(str(error)) from error


def _segments(tree: Tree) -> Iterator[_Segment]:
    keys = Keys()
    for file in tree.root.all("file"):
        lang = tree.root.attributes.get("trgLang") or file.attributes.get("target-language")
        for unit in _units(file, translate=True):
            name = unit.attributes.get("id") or _resource(unit) or "without id"
            holders = list(unit.all("segment")) or [unit]
            for number, holder in enumerate(holders, 1):
                source, target = holder.first("seg-source") or holder.first("source"), holder.first("target")
                if source is None:
                    continue
                place = f"{name}, segment {holder.attributes.get('id', number)}" if len(holders) > 1 else name
                item = _item(tree, keys.unique(place), unit, source, target)
                if item.prose.text or item.source is None or item.source.text.strip():
                    yield _Segment(item, lang, unit, holder, source, target)


def _units(parent: Element, *, translate: bool) -> Iterator[Element]:
    translate = parent.attributes.get("translate", "yes" if translate else "no") != "no"
    if translate and parent.name in ("unit", "trans-unit"):
        yield parent
    for child in parent.all("body", "group", "bin-unit", "unit", "trans-unit"):
        yield from _units(child, translate=translate)


def _resource(unit: Element) -> str | None:
    return unit.attributes.get("resname") or unit.attributes.get("name")


def _item(tree: Tree, key: str, unit: Element, source: Element, target: Element | None) -> Item:
    original = _prose(tree, source)
    prose = Prose("") if target is None or _is_skeleton(tree, target) else _prose(tree, target)
    notes = [
        xmlprose.plain(tree, note).strip()
        for note in (unit.first("notes") or unit).all("note")
        if SIGNATURE not in (note.attributes.get("from"), note.attributes.get("category"))
    ]
    # Symfony and its like put a key where the source belongs, and `__key` in a target that is still to be written.
    is_key = original.text == _resource(unit) and _KEY_LIKE.fullmatch(original.text)
    if is_key:
        notes.insert(0, f"Key: {original.text}")
        prose = Prose("") if prose.text.removeprefix("__") == original.text else prose
    span = (target.inner_start, target.inner_end) if target else (source.end, source.end)
    return Item(key, prose, f"unit {key}", span, None if is_key else original, "\n".join(filter(None, notes)))


def _is_skeleton(tree: Tree, target: Element) -> bool:
    """Whether a target has only the empty segment markers that a translation tool leaves to be filled."""
    markers = (each for each in target.children if each.attributes.get("mtype") == "seg")
    return any(each.inner_start == each.inner_end for each in markers) and not xmlprose.plain(tree, target).strip()


def _prose(tree: Tree, element: Element) -> Prose:
    numbers = count(1)

    def stand_in(inline: Element) -> str | None:
        is_protected = inline.attributes.get("translate") == "no" or inline.attributes.get("mtype") == "protected"
        if inline.name in _PLACEHOLDERS or is_protected:
            return f"{{{next(numbers)}}}"
        return "" if inline.name in _PAIRED_CODES else None

    return xmlprose.joined(xmlprose.pieces(tree, element, stand_in))


def _declare(tree: Tree, lang: str) -> Iterator[Edit]:
    is_second = tree.root.attributes.get("version", "").startswith("2") or "srcLang" in tree.root.attributes
    name = "trgLang" if is_second else "target-language"
    for element in [tree.root] if is_second else tree.root.all("file"):
        declared = element.attributes.get(name)
        if not declared or not is_in(declared, lang):
            yield tree.set(element, name, lang)


def _translate(tree: Tree, segment: _Segment, lang: str | None, prose: Prose) -> Iterator[Edit]:
    source, target = segment.source, segment.target
    is_changed = prose.text != segment.item.prose.text
    if segment.stateful and segment.state and (is_changed or (lang and not segment.is_finished(lang))):
        yield tree.set(segment.stateful, "state", "translated")
        if "subState" in segment.stateful.attributes:  # XLIFF 2 forbids keeping it when the state changes.
            yield tree.unset(segment.stateful, "subState")
    if lang and segment.is_approved:
        yield tree.set(segment.unit, "approved", "no")
    if lang and target and not is_in(target.attributes.get("xml:lang"), lang):
        yield tree.set(target, "xml:lang", lang)
    if is_changed and target:
        yield tree.fill(target, xmlprose.content(tree, prose, tree.text[target.inner_start : target.inner_end]))
    elif is_changed:
        tag = f"{source.prefix}target"
        space = ' xml:space="preserve"' if source.attributes.get("xml:space") == "preserve" else ""
        yield Edit(
            source.end, source.end, f"{tree.margin(source)}<{tag}{space}>{xmlprose.content(tree, prose)}</{tag}>"
        )


def _add_notes(tree: Tree, segment: _Segment, texts: Sequence[str]) -> Edit:
    """In XLIFF 1.2 notes follow the target. In 2.x they share one element, before the original data and segments."""
    unit, tag = segment.unit, f"{segment.unit.prefix}note"
    attributes = 'from="{}" annotates="target"' if segment.holder is unit else 'category="{}" appliesTo="target"'
    notes = [f"<{tag} {attributes.format(SIGNATURE)}>{text}</{tag}>" for text in texts]
    if segment.holder is unit:
        return _after(tree, segment.target or segment.source, notes)
    if group := unit.first("notes"):
        return _after(tree, group.children[-1], notes) if group.children else tree.fill(group, "".join(notes))
    first = unit.first("originalData", "segment", "ignorable") or segment.holder
    margin, inner = tree.margin(first), tree.margin(segment.source)
    return Edit(first.start, first.start, f"<{tag}s>{inner}{inner.join(notes)}{margin}</{tag}s>{margin}")


def _after(tree: Tree, sibling: Element, elements: Sequence[str]) -> Edit:
    return Edit(sibling.end, sibling.end, "".join(tree.margin(sibling) + each for each in elements))


FORMAT = Xliff()
