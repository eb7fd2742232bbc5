"""The parts of a workbook: where its sheets are, and the strings that they share."""

import posixpath
import re
from zipfile import ZipFile

from lxml import etree

from blindread.errors import InputError
from blindread.formats.archive import DAMAGED
from blindread.text.digest import unix_lines

_ESCAPE = re.compile(r"_x((?![Dd][89A-Fa-f])[0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def part(archive: ZipFile, path: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(archive.read(path), parser)
    except (KeyError, etree.XMLSyntaxError) as error:
        raise InputError(DAMAGED) from error
    if root.getroottree().docinfo.doctype:
        raise InputError(DAMAGED)
    return root


def sheet_paths(archive: ZipFile) -> dict[str, str]:
    """The visible worksheets by name. One that is alone needs no name."""
    workbook = _workbook(archive)
    related = _related(archive, workbook, "worksheet")
    paths = {
        sheet.get("name", ""): related[str(value)]
        for sheet in part(archive, workbook).iterfind("{*}sheets/{*}sheet")
        for name, value in sheet.items()
        if str(name).endswith("}id") and value in related and sheet.get("state", "visible") == "visible"
    }
    if len(set(paths.values())) < len(paths):
        raise InputError(DAMAGED)
    return {name if len(paths) > 1 else "": path for name, path in paths.items()}


def shared_strings(archive: ZipFile) -> list[str]:
    path = next(iter(_related(archive, _workbook(archive), "sharedStrings").values()), None)
    return [string(each) for each in part(archive, path).iterfind("{*}si")] if path else []


def string(element: etree._Element) -> str:
    """The text of all its runs, without their phonetic guides."""
    runs = (*element.iterfind("{*}t"), *element.iterfind("{*}r/{*}t"))
    return unix_lines(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), "".join(run.text or "" for run in runs)))


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", unix_lines(text))


def _workbook(archive: ZipFile) -> str:
    for path in _related(archive, "", "officeDocument").values():
        if str(part(archive, path).tag).endswith("}workbook"):
            return path
    raise InputError("it is not an Excel workbook. Give it the extension of the format that it has.")


def _related(archive: ZipFile, path: str, kind: str) -> dict[str, str]:
    """The paths of the parts of one kind to which a part refers, by id."""
    folder, name = posixpath.split(path)
    return {
        each.get("Id", ""): posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip("/")
        for each in part(archive, posixpath.join(folder, "_rels", f"{name}.rels")).iterfind("{*}Relationship")
        if each.get("Type", "").endswith(f"/{kind}")
    }
