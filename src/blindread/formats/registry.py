"""Which format reads which file."""

from importlib import import_module
from pathlib import PurePath

from blindread.errors import UsageError
from blindread.formats.encoding import decode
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
    blocks = import_module(f"blindread.formats.{format_}").parse(decoded.text)
    return Document(decoded.text, blocks, format_, decoded.encoding, decoded.bom)
