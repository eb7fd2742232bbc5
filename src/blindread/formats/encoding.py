"""Bytes to text and back, with line ends left as they are."""

import codecs
import logging
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from blindread.errors import InputError, UsageError
from blindread.formats.guess import guess

_log = logging.getLogger("blindread")

_BOM = "\ufeff"
# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_SAMPLE_BYTES = 8192
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_ASCII_TEXT = re.compile(r"[\t\n\r -~]")
_ASCII_SPACE = re.compile(r"[\n\r ]")
_EXCERPT = re.compile(r"\w{0,12}[^\x00-\x7f][^\x00-\x1f<>]{0,24}")
_BEYOND_CHANCE = 8
"""So many characters in a two-byte encoding do not happen to be valid UTF-8 as well."""


@dataclass(frozen=True, slots=True)
class Decoded:
    """A file's text without its byte order mark, and what `encode` needs to make the same bytes again."""

    text: str
    encoding: str
    bom: bool


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Read `data` as its byte order mark says, or else as `encoding`, or else as UTF-8 or evident UTF-16.

    Data that is plainly UTF-8 is read so, whatever legacy `encoding` is named. Where none is named and the data is not
    UTF-8, a sure guess is used, with a warning.

    Raises:
        InputError: The data is binary, or not valid in its encoding. The message does not name the file.
        UsageError: `encoding` is not the name of a text encoding.
    """
    named = None if encoding is None else _codec(encoding, data)
    if named and _is_mislabelled_utf8(data, named):
        named = "utf-8"
    marked = next((codec for codec in _MARKED if data.startswith(_BOM.encode(codec))), None)
    codec = marked or named or _evident_utf16(data) or "utf-8"
    _refuse_binary(_sample(data, codec))
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        likely, sure = guess(data) if codec == "utf-8" and not (marked or named) else ((), False)
        if not sure:
            line = _last_line(data[: error.start].decode(codec, "replace"))
            hint = f", perhaps {' or '.join(likely)}" if likely else ""
            raise InputError(
                f"line {line} is not valid {codec.upper()} (byte 0x{data[error.start]:02X}). "
                f"Save the file as UTF-8, or pass --encoding with the encoding that it has{hint}."
            ) from error
        text, codec = data.decode(likely[0]), likely[0]
        _warn_once(codec, next((found[0] for found in _EXCERPT.finditer(text)), ""))
    return Decoded(text.removeprefix(_BOM) if marked else text, codec, bom=marked is not None)


def encode(text: str, encoding: str, bom: bool) -> bytes:
    """The inverse of `decode`.

    Raises:
        InputError: The encoding has no code for a character of `text`.
    """
    try:
        return (_BOM + text if bom else text).encode(encoding)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise InputError(f"{character!r} cannot be written as {encoding.upper()}. Save the file as UTF-8.") from error


def _codec(name: str, data: bytes) -> str:
    """The codec for a user's name of an encoding: always one that neither adds nor removes a byte order mark."""
    try:
        codec = codecs.lookup(name).name
        b"text".decode(codec, "replace")  # Refuses codecs that are not for files of text, such as base64 and idna.
    except (LookupError, ValueError) as error:
        raise UsageError(f"{name!r} is not a text encoding. Pass a name such as utf-8, cp1252 or euc-kr.") from error
    match codec:
        case "utf-8-sig":
            return "utf-8"
        case "utf-16" | "utf-32":
            return max(f"{codec}-le", f"{codec}-be", key=lambda order: len(_ASCII_TEXT.findall(_sample(data, order))))
        case _:
            return codec


def _is_mislabelled_utf8(data: bytes, codec: str) -> bool:
    if codec.startswith("utf") or data.isascii():
        return False
    try:
        beyond_ascii = len(data.decode()) - len(data.decode("ascii", "ignore"))
    except UnicodeDecodeError:
        return False
    if beyond_ascii >= _BEYOND_CHANCE:
        return True
    as_labelled = data.decode(codec, "replace")
    return "\ufffd" in as_labelled or len(as_labelled) == len(data)


@lru_cache(maxsize=1024)
def _warn_once(codec: str, excerpt: str) -> None:
    """A file is decoded several times in a run. The excerpt tells which file it is, and whether the guess is right."""
    _log.warning("a file that is not UTF-8 is read as %s (%r). If that is wrong, pass --encoding.", codec, excerpt)


def _evident_utf16(data: bytes) -> str | None:
    """The byte order in which unmarked data is clean text, with enough ASCII in it to rule out chance."""
    if b"\0" not in data[:_SAMPLE_BYTES]:
        return None
    codec = _codec("utf-16", data)
    sample = _sample(data, codec)
    clean = not _CONTROL.search(sample) and not any(unicodedata.category(each) == "Co" for each in sample)
    mostly_ascii = 2 * len(_ASCII_TEXT.findall(sample)) > len(sample)
    return codec if clean and (mostly_ascii or len(_ASCII_SPACE.findall(sample)) > 1) else None


def _sample(data: bytes, codec: str) -> str:
    return data[:_SAMPLE_BYTES].decode(codec, "replace")


def _refuse_binary(sample: str) -> None:
    controls = _CONTROL.findall(sample)
    if "\0" in controls or 3 * len(controls) > len(sample):
        first = sample.index("\0" if "\0" in controls else controls[0])
        raise InputError(
            f"it holds binary data, not text, on line {_last_line(sample[:first])}. "
            "Save it as UTF-8 text, or pass --encoding if it is text."
        )


def _last_line(before: str) -> int:
    return 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
