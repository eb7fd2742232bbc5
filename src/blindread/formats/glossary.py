"""Glossaries: terms and their renderings, from a table or a TBX file."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from lxml import etree

from blindread.errors import InputError
from blindread.formats import csv, xlsx
from blindread.formats.base import File
from blindread.formats.patching import decode_declared
from blindread.formats.tables.grid import Grid
from blindread.formats.tables.header import NAME_THEM, find_header
from blindread.formats.tables.headings import closest, tag

_TABLES = {".csv": csv.FORMAT, ".tsv": csv.FORMAT, ".txt": csv.FORMAT, ".xlsx": xlsx.FORMAT}
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_ENCODING = re.compile(rb"\s*<\?xml[^>]*?encoding=.([\w.-]+)")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_STATUS_NOTES = ("administrativeStatus", "normativeAuthorization", "usageStatus")
_REJECTED = ("deprecated", "superseded", "notrecommended", "forbidden", "obsolete")


def read_glossary(file: File, lang: str) -> dict[str, str]:
    """Each source term with its rendering in `lang`. Of a term that is listed twice, the first rendering counts.

    Raises:
        InputError: The file is not a glossary, or does not say which column is which.
    """
    suffix = PurePath(file.name).suffix.lower()
    if suffix in _TABLES:
        pairs = [pair for grid in _TABLES[suffix].book(file).grids for pair in _table_pairs(grid, lang)]
    elif suffix in (".tbx", ".xml"):
        pairs = list(_tbx_pairs(file, lang))
    else:
        raise InputError("a glossary must be a CSV, TSV, XLSX or TBX file. Save it as one of those.")
    glossary: dict[str, str] = {}
    for pair in pairs:
        term, rendering = (" ".join(each.split()) for each in pair)
        if term and rendering:
            glossary.setdefault(term, rendering)
    return glossary


def _table_pairs(grid: Grid, lang: str) -> Iterator[tuple[str, str]]:
    if columns := _columns(grid, lang):
        header, source, target = columns
        for number, row in grid.rows.items():
            if number > header and row[source].is_prose and row[target].is_prose:
                yield row[source].text, row[target].text


def _columns(grid: Grid, lang: str) -> tuple[int, int, int] | None:
    """The header's row, the column of terms and that of renderings."""
    header = find_header(grid)
    if header and len(header.headings) > 1:
        target = header.column_for(lang)
        source = header.source(target)
        if source is not None and target is not None:
            return header.row, source, target
        if not header.unknown or len(header.columns("source", "target", "text", "language")) > 1:
            return None
    match sorted({column for row in grid.rows.values() for column, cell in row.items() if cell.is_prose}):
        case [left, right] if header and (named := header.lang(right)) and not tag(grid.rows[header.row][right].text):
            return None if closest(lang, [named]) is None else (header.row, left, right)
        case [left, right]:
            return -1, left, right
        case [] | [_] if grid.name or not grid.rows:
            return None
        case _:
            raise InputError(f"it does not say which columns hold the terms and their renderings. {NAME_THEM}")


def _tbx_pairs(file: File, lang: str) -> Iterator[tuple[str, str]]:
    """The source language is that of the whole file, or else the first of each entry."""
    root = _tbx_root(file)
    for entry in root.iter("{*}termEntry", "{*}conceptEntry"):
        sections = list(entry.iterchildren("{*}langSet", "{*}langSec"))
        tags = [section.get(_XML_LANG) or section.get("lang") for section in sections]
        if (target := closest(lang, tags)) is None or len(sections) < 2:
            continue
        renderings = sorted(_terms(sections.pop(target)), key=lambda each: "preferred" not in each[1])
        del tags[target]
        source = sections[closest(root.get(_XML_LANG, ""), tags) or 0]
        if usable := [term for term, status in renderings if not any(word in status for word in _REJECTED)]:
            yield from ((term, usable[0]) for term, _ in _terms(source))


def _tbx_root(file: File) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    declared = _ENCODING.match(file.data)
    text = decode_declared(file, declared[1].decode() if declared else None).text
    try:
        root = etree.fromstring(_DECLARATION.sub("", text).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not well-formed XML: {error.msg}. Mend it, or export it again.") from error
    if etree.QName(root).localname not in ("martif", "tbx"):
        raise InputError("it is XML, but not TBX. Export the glossary as TBX or CSV.")
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise InputError(f"it uses the entity {entity.text}, which is not read. Write out what that stands for.")
    return root


def _terms(section: etree._Element) -> Iterator[tuple[str, str]]:
    """Each with its status, in lower case."""
    for group in section.iterchildren("{*}tig", "{*}ntig", "{*}termSec"):
        notes = (note.text or "" for note in group.iter("{*}termNote") if note.get("type") in _STATUS_NOTES)
        status = "".join("".join(notes).lower().split())
        if (term := group.find(".//{*}term")) is not None:
            yield etree.tostring(term, method="text", encoding="unicode", with_tail=False), status
