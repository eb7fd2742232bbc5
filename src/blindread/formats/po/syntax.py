"""The entries of a PO file, with offsets, and the way that it spells a string."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from blindread.errors import InputError
from blindread.text.lines import Lines

_QUOTED = r'"(?:[^"\\\r\n]++|\\[^\r\n])*+"'
_STRING = re.compile(_QUOTED)
_TOKEN = re.compile(
    rf"\s*+(?:(?P<comment>#[^\r\n]*+)(?:\r\n?|\n)?"
    rf"|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\[\d\d?\])?)\s*+(?P<strings>{_QUOTED}(?:\s*+{_QUOTED})*+)"
    r"|(?P<stray>\S)|\Z)"
)
_ESCAPE = re.compile(r"((?:\\[0-3]?[0-7]{1,2}|\\x[0-9a-fA-F]{1,2})+)|\\(.)")
_CODE = re.compile(r"\\(x?)(\w+)")
_MEANINGS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", '"': '"', "\\": "\\"}
_SPELLINGS = str.maketrans(
    {chr(code): f"\\{code:03o}" for code in range(32)} | {meaning: f"\\{name}" for name, meaning in _MEANINGS.items()}
)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FOLLOWERS = {
    "": ("msgctxt", "msgid"),
    "msgctxt": ("msgid",),
    "msgid": ("msgid_plural", "msgstr"),
    "msgid_plural": ("msgstr[0]",),
    **{f"msgstr[{number}]": (f"msgstr[{number + 1}]",) for number in range(100)},
}


class Field(NamedTuple):
    text: str
    start: int
    """Where its keyword starts."""
    opening: int
    """Where its first quote is."""
    end: int


class Remark(NamedTuple):
    """A comment line. `end` is past its line break."""

    text: str
    start: int
    end: int


@dataclass(slots=True)
class Entry:
    remarks: list[Remark] = field(default_factory=list)
    head: dict[str, Field] = field(default_factory=dict)
    """`msgctxt`, `msgid` and `msgid_plural`, as far as it has them."""
    slots: list[Field] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.remarks[0].start if self.remarks else next(iter(self.head.values())).start

    @property
    def is_plural(self) -> bool:
        return "msgid_plural" in self.head

    @property
    def is_header(self) -> bool:
        return not self.head["msgid"].text and "msgctxt" not in self.head

    @property
    def is_fuzzy(self) -> bool:
        return any("fuzzy" in flags(remark) for remark in self.remarks)


def flags(remark: Remark) -> list[str]:
    return [flag.strip() for flag in remark.text[2:].split(",")] if remark.text.startswith("#,") else []


def entries(text: str, encoding: str) -> Iterator[Entry]:
    """All but the obsolete ones. `encoding` is that of bytes which are spelt as numbers."""
    entry, last, at = Entry(), "", 0
    for token in _TOKEN.finditer(text):
        comment, keyword, strings, stray = token.groups()
        if stray:
            raise _fault(text, token.start("stray"), "is not gettext PO: a keyword or a quote is missing or misplaced")
        if entry.slots and not (keyword and keyword.startswith("msgstr")):
            yield entry
            entry, last = Entry(), ""
        if comment and comment.startswith("#~"):
            entry.remarks.clear()
        elif comment:
            entry.remarks.append(Remark(comment, token.start("comment"), token.end()))
        elif keyword:
            at = token.start("keyword")
            if keyword not in _FOLLOWERS.get(last, ()):
                raise _fault(text, at, f"has {keyword} where {' or '.join(_FOLLOWERS.get(last, ['msgid']))} belongs")
            value, last = Field(_value(strings, encoding), at, *token.span("strings")), keyword
            if keyword.startswith("msgstr"):
                entry.slots.append(value)
            else:
                entry.head[keyword] = value
    if last:
        raise _fault(text, at, "is followed by no msgstr, so the file may be cut short")


def span(text: str, value: Field) -> tuple[int, int]:
    """What is inside the quotes, without the empty string that starts a wrapped value."""
    strings = _STRING.finditer(text, value.opening, value.end)
    return next((each.start() + 1 for each in strings if each[0] != '""'), value.end - 1), value.end - 1


def spelt(text: str, newline: str) -> str:
    """In quotes, and broken after each line as gettext does."""
    lines = _LINE.findall(text)
    return newline.join(f'"{line.translate(_SPELLINGS)}"' for line in (lines if len(lines) == 1 else ["", *lines]))


def _value(strings: str, encoding: str) -> str:
    raw = strings[1:-1] if strings.count('"') == 2 else "".join(each[1:-1] for each in _STRING.findall(strings))
    return _ESCAPE.sub(lambda escape: _meaning(escape, encoding), raw) if "\\" in raw else raw


def _meaning(escape: re.Match[str], encoding: str) -> str:
    if escape[2]:
        return _MEANINGS.get(escape[2], escape[0])
    codes = bytes(int(digits, 16 if is_hex else 8) for is_hex, digits in _CODE.findall(escape[1]))
    return codes.decode("utf-8" if encoding.startswith("utf") else encoding, "replace")


def _fault(text: str, at: int, cause: str) -> InputError:
    line, _ = Lines(text).position(at)
    return InputError(f"line {line} {cause}. Mend it there; `msgfmt --check` lists every such fault.")
