"""Android's string resources: strings, arrays of strings and plurals."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePath

from blindread.formats import xmlprose
from blindread.formats.base import Blank, File, ItemFormat, OtherKindOfFileError
from blindread.formats.bilingual import Keys, is_in
from blindread.formats.items import Catalog, can_model
from blindread.formats.patching import Edit
from blindread.formats.xmlprose import Piece
from blindread.formats.xmltree import Element, Tree
from blindread.text import plurals
from blindread.text.document import Item, Plural, Prose

_LOCALE = "tools:locale"
_SPACE = " \t\r\n"
_REFERENCE = re.compile(r"@(?:null|empty|[*+]?[\w.:]+/\S+)|\?[\w.:/]+")
_TOKEN = re.compile(
    r'(?P<units>(?:\\u[0-9a-fA-F]{4})+)|\\(?P<escaped>.?)|(?P<quote>")|(?P<space>[ \t\r\n]+)|[^\\" \t\r\n]+', re.DOTALL
)
_NEEDS_ESCAPE = re.compile(r"""[\\"'\x00-\x1f\ufffe\uffff]|\A[@? ]| \Z|(?<= ) """)
_CONTROLS = {"n": "\n", "t": "\t"}
_ESCAPES = {"\n": r"\n", "\t": r"\t"} | {each: f"\\{each}" for each in "\\\"'@?"}


@dataclass(frozen=True, slots=True)
class _Resource:
    key: str
    element: Element
    values: list[tuple[Item, Element]]
    """Without those that refer to another resource."""


class Android(ItemFormat):
    name = "android"

    def catalog(self, file: File) -> Catalog:
        tree = _parse(file)
        items = [item for resource in _resources(tree) for item, _ in resource.values]
        return Catalog(items, raw=tree.text, lang=tree.root.attributes.get(_LOCALE, "").replace("_", "-") or None)

    def blanks(self, file: File, lang: str | None) -> list[Blank]:
        blanks: list[Blank] = []
        for resource in _resources(_parse(file)):
            if lang and resource.element.name == "plurals":
                blanks += _plural_blanks(resource, lang)
            else:
                items = (item for item, _ in resource.values if item.prose.text)
                blanks += [Blank(item.key, item.prose, item.comment, item.plural) for item in items]
        return blanks

    def write(self, file: File, lang: str | None, texts: Mapping[str, Prose]) -> bytes:
        tree, edits = _parse(file), []
        if lang and not is_in(tree.root.attributes.get(_LOCALE), lang):
            edits.append(tree.set(tree.root, _LOCALE, lang))
        for resource in _resources(tree):
            is_plural = resource.element.name == "plurals"
            forms = _plural_blanks(resource, lang) if lang and is_plural else []
            wanted = {blank.key for blank in forms}
            for item, element in resource.values:
                if wanted and item.key not in wanted:
                    edits.append(_remove(tree, element))
                elif item.key in texts and texts[item.key].text != item.prose.text:
                    edits.append(_replace(tree, element, texts[item.key]))
            edits += _add_forms(tree, resource, forms, texts)
        return tree.saved(edits)


def _parse(file: File) -> Tree:
    tree = Tree(file, ["resources"], "Android string resources")
    if tree.root.children and not any(map(_holds_text, tree.root.children)):
        raise OtherKindOfFileError("it holds Android resources, but no strings. Pass strings.xml.")
    if PurePath(file.name).name.startswith("donottranslate"):
        raise OtherKindOfFileError("its name tells Android that it is not to be translated. Pass strings.xml.")
    return tree


def _holds_text(element: Element) -> bool:
    kind = element.attributes.get("type") if element.tag == "item" else element.tag
    return kind in ("string", "string-array", "plurals")


def _resources(tree: Tree) -> Iterator[_Resource]:
    keys = Keys()
    for element in tree.root.children:
        if not _holds_text(element) or "false" in (_translatable(tree.root), _translatable(element)):
            continue
        name, product = element.attributes.get("name", ""), element.attributes.get("product", "default")
        name = name if product == "default" else f"{name} ({product})"
        group, values = keys.unique(name), []
        holders = element.all("item") if element.name in ("string-array", "plurals") else [element]
        for index, value in enumerate(holders):
            if _translatable(value) == "false" or _REFERENCE.fullmatch(xmlprose.plain(tree, value).strip()):
                continue
            plural = Plural(group, value.attributes.get("quantity", "other")) if element.name == "plurals" else None
            key = group if value is element else keys.unique(f"{group}[{plural.form if plural else index}]")
            comment = "\n".join(dict.fromkeys(filter(None, (element.comment, value.comment))))
            item = Item(key, _prose(tree, value), f"key {key}", _span(tree, value), comment=comment, plural=plural)
            values.append((item, value))
        yield _Resource(group, element, values)


def _translatable(element: Element) -> str | None:
    return element.attributes.get("translatable")


def _span(tree: Tree, element: Element) -> tuple[int, int]:
    """The value, without the white space and the quotes around it."""
    raw = tree.text[element.inner_start : element.inner_end]
    value = raw.strip(_SPACE)
    start = element.inner_end - len(raw.lstrip(_SPACE))
    quote = len(value) > 1 and value[0] == value[-1] == '"'
    return start + quote, start + len(value) - quote


def _prose(tree: Tree, element: Element) -> Prose:
    def stand_in(inline: Element) -> str | None:
        """An `xliff:g` holds what must not be translated, which the app's user sees as it is."""
        if inline.name != "g":
            return None
        return "".join(map(_meaning, _TOKEN.finditer(xmlprose.plain(tree, inline))))

    return xmlprose.joined(_unquoted(xmlprose.pieces(tree, element, stand_in)))


def _unquoted(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """Outside double quotes, white space shrinks to one space, and to none at either end."""
    quoted = started = gap = False
    for piece in pieces:
        for token in _TOKEN.finditer(piece.text) if piece.shown is None else [None]:
            if token and token["quote"]:
                quoted = not quoted
            elif token and token["space"] and not quoted:
                gap = started
            else:
                yield Piece(" " * gap)
                yield Piece(_meaning(token)) if token else piece
                started, gap = True, False


def _meaning(token: re.Match[str]) -> str:
    if token["units"]:
        return bytes.fromhex(token["units"].replace(r"\u", "")).decode("utf-16-be", "replace")
    if token["escaped"] is not None:
        return _CONTROLS.get(token["escaped"], token["escaped"])
    return "" if token["quote"] else token[0]


def _content(tree: Tree, prose: Prose, old: str = "") -> str:
    """Escaped so that it means the same inside double quotes as outside them."""
    pieces, at = [], 0
    for piece in xmlprose.split(prose):
        places = range(at, at + len(piece.text))
        pieces.append(Piece("".join(_escaped(prose.text, each) for each in places)) if piece.shown is None else piece)
        at = places.stop
    return xmlprose.content(tree, xmlprose.joined(pieces), old)


def _escaped(text: str, index: int) -> str:
    character = text[index]
    return _ESCAPES.get(character, f"\\u{ord(character):04X}") if _NEEDS_ESCAPE.match(text, index) else character


def _replace(tree: Tree, element: Element, prose: Prose) -> Edit:
    start, end = _span(tree, element)
    content = _content(tree, prose, tree.text[start:end])
    return tree.fill(element, content) if element.inner_start == element.inner_end else Edit(start, end, content)


def _remove(tree: Tree, element: Element) -> Edit:
    return Edit(element.start - len(tree.margin(element)), element.end, "")


def _plural_blanks(resource: _Resource, lang: str) -> list[Blank]:
    models = {item.plural.form: item for item, _ in resource.values if item.plural and item.prose.text}
    if not models:
        return []
    texts = {element.start for _, element in resource.values}
    references = {each.attributes.get("quantity") for each in resource.element.all("item") if each.start not in texts}
    general = models.get("other") or [*models.values()][-1]
    blanks = []
    for form in plurals.categories(lang):
        if form in references:
            continue
        numbers = plurals.examples(lang, form)
        own = models.get(form, general)
        model = own if can_model(own.prose.text, general.prose.text, numbers) else general
        use = f"The plural form for {', '.join(map(str, numbers)) or 'fractions'}."
        blanks.append(
            Blank(f"{resource.key}[{form}]", model.prose, f"{model.comment}\n{use}".strip(), Plural(resource.key, form))
        )
    return blanks


def _add_forms(tree: Tree, resource: _Resource, forms: list[Blank], texts: Mapping[str, Prose]) -> Iterator[Edit]:
    """Each missing form goes after the one before it, or else first."""
    present = {item.key: element for item, element in resource.values}
    at = resource.element.inner_start
    for blank in forms:
        if blank.key in present:
            at = present[blank.key].end
        elif blank.plural and blank.key in texts:
            margin, content = tree.margin(resource.values[0][1]), _content(tree, texts[blank.key])
            yield Edit(at, at, f'{margin}<item quantity="{blank.plural.form}">{content}</item>')


FORMAT = Android()
