"""Apple's `.strings` files: `/* comment */ "key" = "value";`."""

import re
from collections.abc import Iterator

from blindread.errors import InputError
from blindread.formats.base import File
from blindread.formats.keyed.format import KeyedFormat
from blindread.formats.keyed.messages import Message, Sheet
from blindread.formats.keyed.tree import Text, fault, whole_characters

_BLANK = r"(?:\s+|//[^\r\n]*|/\*.*?\*/)*+"
_STRING = r""" "(?:[^"\\]+|\\.)*+" | '(?:[^'\\]+|\\.)*+' | [\w$.:-][\w$./:-]*+ """
_ENTRY = re.compile(
    rf"(?P<before>{_BLANK}) (?: (?P<key>{_STRING}) {_BLANK} (?: = {_BLANK} (?P<value>{_STRING}) {_BLANK} )? ;+"
    r"(?P<after> [ \t]*+ (?: //[^\r\n]* | /\*(?:(?!\*/)[^\r\n])*+\*/ (?=[ \t]*[\r\n]) ) )? )?",
    re.VERBOSE | re.DOTALL,
)
_COMMENT = re.compile(r"//([^\r\n]*)|/\*(.*?)\*/", re.DOTALL)
_NO_COMMENT = "No comment provided by engineer."
_ESCAPE = re.compile(r"\\(?:[Uu]([0-9a-fA-F]{4})|([0-7]{1,3})|(.))", re.DOTALL)
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ESCAPES = str.maketrans(
    {chr(code): f"\\U{code:04X}" for code in range(32)}
    | {"\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\", '"': '\\"'}
)


class Strings(KeyedFormat):
    name = "strings"

    def sheet(self, raw: str, file: File) -> Sheet:
        if raw.startswith("<?xml"):
            raise InputError("it is a compiled property list. Pass the .strings file from the app's source instead.")
        return Sheet(list(_messages(raw)))

    def quote(self, text: str, like: Text, raw: str) -> str:
        return f'"{text.translate(_ESCAPES)}"'


def _messages(raw: str) -> Iterator[Message]:
    for entry in _ENTRY.finditer(raw):
        if not entry["key"]:
            if entry.end() < len(raw):
                raise fault(raw, entry.end(), 'is not of the form "key" = "value"; (check its quotes and semicolon)')
            return
        if entry["value"]:
            key = _text(raw, *entry.span("key")).value
            yield Message(key, _text(raw, *entry.span("value")), key, _comment(entry["after"] or entry["before"]))


def _comment(blank: str) -> str:
    """The last one in some blanks."""
    found = _COMMENT.findall(blank)
    comment = "".join(found[-1]).strip() if found else ""
    return "" if comment == _NO_COMMENT else comment


def _text(raw: str, start: int, end: int) -> Text:
    span = (start + 1, end - 1) if raw[start] in "\"'" else (start, end)
    value = _ESCAPE.sub(_unescaped, raw[span[0] : span[1]])
    return Text(start, end, whole_characters(value, raw, start), span)


def _unescaped(escape: re.Match[str]) -> str:
    hexadecimal, octal, letter = escape.groups()
    if letter:
        return _CONTROLS.get(letter, letter)
    return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8))


FORMAT = Strings()
