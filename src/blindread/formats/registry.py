"""Which format reads which file."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import PurePath

from blindread.errors import UsageError
from blindread.formats.encoding import decode
from blindread.formats.splice import Splicer
from blindread.text.document import Document

_SUFFIXES = {
    "markdown": (".md", ".markdown", ".mdown", ".mkd"),
    "plain": (".txt", ".text"),
}


def format_of(name: str) -> str | None:
    """The format that a file's name declares, if any."""
    suffix = PurePath(name).suffix.lower()
    return next((format_ for format_, suffixes in _SUFFIXES.items() if suffix in suffixes), None)


def check_format(name: str) -> str:
    if name not in _SUFFIXES:
        raise UsageError(f"there is no format {name!r}. Use one of: {', '.join(_SUFFIXES)}.")
    return name


def read(format_: str, data: bytes, encoding: str | None = None) -> Document:
    decoded = decode(data, encoding)
    return replace(parse(format_, decoded.text), encoding=decoded.encoding, bom=decoded.bom)


def parse(format_: str, text: str) -> Document:
    return Document(text, import_module(f"blindread.formats.{format_}").parse(text), format_)


def splicer(document: Document, links: Mapping[str, str]) -> Splicer:
    from blindread.formats.markdown.splice import MarkdownSplicer

    return (MarkdownSplicer if document.format == "markdown" else Splicer)(document, links)
