"""Changing a few stretches of a file that names its own encoding, and leaving every other byte as it is."""

import codecs
from collections.abc import Iterable
from typing import NamedTuple

from blindread.errors import InputError, UsageError
from blindread.formats.base import File
from blindread.formats.encoding import Decoded, decode
from blindread.text.lines import LINE_END


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def patched(text: str, edits: Iterable[Edit]) -> str:
    """Edits must not overlap. Insertions at one place keep their order."""
    parts, at = [], 0
    for edit in sorted(edits, key=lambda each: each[:2]):
        parts += [text[at : edit.start], edit.text]
        at = edit.end
    return "".join([*parts, text[at:]])


def decode_declared(file: File, declared: str | None) -> Decoded:
    """The user's word on the encoding outranks the file's own, which was found by reading the file as ASCII."""
    if file.encoding or not declared:
        return decode(file.data, file.encoding)
    try:
        is_wide = codecs.lookup(declared).name.startswith(("utf-16", "utf-32"))
        return decode(file.data, None if is_wide else declared)
    except (LookupError, UnicodeError, UsageError) as error:
        raise InputError(
            f"it declares the unknown encoding {declared!r}. Pass --encoding with the one that it has."
        ) from error


def can_hold(encoding: str, text: str) -> bool:
    try:
        return text.encode(encoding).decode(encoding) == text
    except UnicodeError:
        return False


def newline_of(text: str) -> str:
    found = LINE_END.search(text)
    return found[0] if found else "\n"


def margin(text: str, at: int) -> str:
    """The blanks before a place, with the line break before them if there is one."""
    start = at
    while start and text[start - 1] in " \t":
        start -= 1
    line_break = next((each for each in ("\r\n", "\n", "\r") if text.endswith(each, 0, start)), "")
    return line_break + text[start:at]
