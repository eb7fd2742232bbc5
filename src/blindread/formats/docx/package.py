"""A Word file as its XML parts, which are changed in place and saved with all else as it was."""

import posixpath
from io import BytesIO
from itertools import count
from typing import TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from blindread.errors import InputError
from blindread.formats.archive import DAMAGED, open_archive
from blindread.formats.base import MOST_DEPTH

Element: TypeAlias = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"

_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
_RELATIONS = "{http://schemas.openxmlformats.org/package/2006/relationships}"
_TYPES = "{http://schemas.openxmlformats.org/package/2006/content-types}"
_TOO_DEEP = f"boolean({'/*' * (MOST_DEPTH + 1)})"


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = open_archive(data)
        self._names = set(self._archive.namelist())
        self._parts: dict[str, Element] = {}
        self._changed: set[str] = set()
        self.main = next(iter(self._related("", "officeDocument")), "")
        if not self.main or self.part(self.main).tag != f"{W}document":
            raise InputError("it is not an ordinary Word document. Save it as a Word Document (.docx), not as Strict.")

    def part(self, name: str) -> Element:
        if name not in self._parts:
            if name not in self._names:
                raise InputError(DAMAGED)
            self._parts[name] = _parse(self._archive.read(name))
        return self._parts[name]

    def edit(self, name: str) -> Element:
        """The part, which `save` will write again."""
        self._changed.add(name)
        return self.part(name)

    def related(self, kind: str) -> list[str]:
        """The names of the document's parts of one kind, such as `header`."""
        return self._related(self.main, kind)

    def add(self, kind: str) -> str:
        """The name of a new and empty part of the document."""
        name = posixpath.join(posixpath.dirname(self.main), f"{kind}.xml")
        self._parts[name] = etree.Element(W + kind, nsmap={"w": W.strip("{}")})
        self._changed.add(name)

        listing = _relations_of(self.main)
        if listing not in self._names:
            self._parts[listing] = etree.XML(f'<Relationships xmlns="{_RELATIONS.strip("{}")}"/>')
        relations = self.edit(listing)
        taken = {each.get("Id") for each in relations}
        free = next(f"rId{number}" for number in count(1) if f"rId{number}" not in taken)
        etree.SubElement(relations, f"{_RELATIONS}Relationship", Id=free, Type=_RELATION + kind, Target=f"{kind}.xml")

        types = self.edit("[Content_Types].xml")
        if all(each.get("PartName") != f"/{name}" for each in types):
            media_type = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"
            etree.SubElement(types, f"{_TYPES}Override", PartName=f"/{name}", ContentType=media_type)
        return name

    def save(self) -> bytes:
        saved = BytesIO()
        with ZipFile(saved, "w", ZIP_DEFLATED) as archive:
            for name in dict.fromkeys([*self._archive.namelist(), *sorted(self._changed)]):
                with archive.open(name, "w") as member:
                    member.write(_serialise(self._parts[name]) if name in self._changed else self._archive.read(name))
        return saved.getvalue()

    def _related(self, owner: str, kind: str) -> list[str]:
        listing = _relations_of(owner)
        relations = self.part(listing) if listing in self._names else ()
        targets = (each.get("Target", "") for each in relations if each.get("Type") == _RELATION + kind)
        folder = "/" + posixpath.dirname(owner)
        return sorted({posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets})


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def value(element: Element, *path: str) -> str:
    """The `w:val` of a descendant, or nothing."""
    found = element.find("/".join(W + step for step in path))
    return "" if found is None else found.get(f"{W}val", "")


def text_node(text: str) -> Element:
    node = etree.Element(f"{W}t", {"{http://www.w3.org/XML/1998/namespace}space": "preserve"})
    node.text = text
    return node


def _relations_of(name: str) -> str:
    folder, base = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{base}.rels")


def _parse(data: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(DAMAGED) from error
    if root.getroottree().docinfo.internalDTD is not None:
        raise InputError("it declares a document type, as Word never does. Open it in Word, and save it again.")
    if root.xpath(_TOO_DEEP):
        raise InputError(f"it is nested more than {MOST_DEPTH} deep. Take its tables out of one another.")
    return root


def _serialise(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
