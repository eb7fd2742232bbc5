"""What a program fills in or acts on later: placeholders, tags, addresses and the syntax of ICU messages."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, cast

from blindread.text import icu
from blindread.text.addresses import ADDRESS
from blindread.text.document import Mask, Prose

BLANK = "\0"
"""Stands for each character that is not prose, so that offsets hold. No pattern matches across it."""

PLACEHOLDER = re.compile(r"[%$]?\{[A-Za-z_\d][\w.]*\}|%(?:\d+\$|\(\w+\))?[sd@](?![A-Za-z])", re.ASCII)
"""The kinds that cannot be mistaken, even in running text."""

_DOUBLE_BRACES = r"\{\{\{ [^{}\0\n]++ \}\}\} | \{\{ [^{}\0\n]++ \}\}"
_NAMED = rf"""
      {_DOUBLE_BRACES}
    | \{{% [^{{}}%\0\n]++ %\}}
    | [%$\#]? \{{ [ ]? (?: [$@-]? \w [\w.\[\]-]*+ )? [ ]? (?: ![rsa] )?
      (?: :[^{{}}\s\0]*+ | ,[ ]? (?: -?\d | number | date | time | spellout | ordinal | duration ) [^{{}}\0\n]*+ )? \}}
    | \$t\( (?: [^()\0\n] | \( [^()\0\n]*+ \) )++ \)
    | \$ [A-Z][A-Z\d_]*+ \$
    | % (?: \d++\$ )? \#@ \w++ @ | %arg (?![A-Za-z%])
    | % [A-Za-z_][A-Za-z\d_]++ % (?![A-Za-z\d%(@])
"""
_PERCENT = r"""
      %%
    | (?! (?: (?<=\d)% | %-(?![sd]) ) [A-Za-z]{2} )    # 50%off and %-encoding are words.
      % (?: \d++\$ | \[\d++\] | \( [\w.-]++ \) | <\w++> )? [-+\#0,]*+ (?: \d++ | \* )? (?: \. (?: \d++ | \* ) )?
      (?: (?: hh? | ll? | [qLzjt] )? [diuoxXfFeEgGcs@] | t[A-Za-z] | [A-Za-z] (?![A-Za-z]) | [HM] (?=h|min) )
    | % [_^:] [A-Za-z] (?![A-Za-z])
    | % L? [1-9] (?![\d$])
"""
_TAG = r"""
    < /? (?P<name> [A-Za-z][\w:.-]*+ | \d++ )
    (?: \s++ [\w:.-]++ (?: \s*+ = \s*+ (?: "[^"<\0]*+" | '[^'<\0]*+' | [^\s"'<>\0]++ ) )? )*+ \s*+ /? >
"""
_IN_MESSAGE = re.compile(
    f"(?=[<%$#{{])(?:(?P<tag>{_TAG})|(?P<named>{_NAMED})|(?P<percent>{_PERCENT}\n))",
    re.VERBOSE,
)
_IN_PROSE = re.compile(
    rf"(?P<named>(?x:{_DOUBLE_BRACES})|(?=[%$]?\{{)(?a:{PLACEHOLDER.pattern}))|(?P<percent>(?<!\d)(?a:{PLACEHOLDER.pattern}))"
)
_ADDRESS = re.compile(ADDRESS)
_MAY_HAVE_SIGN = re.compile(r"[<%${]")
_CLOSER = re.compile(r"</([\w:.-]++)")
_BARE_HTML = re.compile(r"<(?:[abipu]|br|hr|em|strong|li|[ou]l|span|div|h[1-6]|su[bp]|\d+)>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br\b", re.IGNORECASE)

Kind = Literal["named", "percent", "tag", "address"]


class Found(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int


def masks(prose: Prose, *, in_message: bool) -> list[Mask]:
    """What is not prose, in order, outside the masks that `prose` has. A program's message has the most kinds."""
    text = blanked(prose.text, prose.masks)
    message = icu.parse(text) if in_message and icu.has_choice(text) else None
    made = sorted(icu.syntax(message), key=_start) if message else []
    text = blanked(text, made)
    found = find(text, in_message=in_message)
    made += (Mask(each.start, each.end, _shown(each)) for each in found)
    if message:
        text = blanked(text, found)
        made += (Mask(at, at + 1, "#") for at in message.signs if text[at] == "#")
    return sorted(made, key=_start)


def find(text: str, *, in_message: bool) -> list[Found]:
    """Placeholders, tags and addresses, in order. One inside another, as in `<a href="%s">`, is part of that one."""
    found = list(_signs(text, in_message)) if _MAY_HAVE_SIGN.search(text) else []
    if not (links := addresses(text)):
        return found
    outermost: list[Found] = []
    for each in sorted(found + links, key=_start):
        if not outermost or outermost[-1].end <= each.start:
            outermost.append(each)
    return outermost


def addresses(text: str) -> list[Found]:
    if "://" not in text and "@" not in text and "www." not in text:
        return []
    spans = ((each.start(), each[0].partition(BLANK)[0]) for each in _ADDRESS.finditer(text))
    return [Found("address", address, start, start + len(address)) for start, address in spans]


def blanked(text: str, spans: Iterable[Mask | Found]) -> str:
    """The spans are in order, and do not overlap."""
    parts: list[str] = []
    at = 0
    for span in spans:
        parts += (text[at : span.start], BLANK * (span.end - span.start))
        at = span.end
    return "".join(parts) + text[at:] if parts else text


def _signs(text: str, in_message: bool) -> Iterator[Found]:
    closed = set(_CLOSER.findall(text)) if "</" in text else set()
    for match in (_IN_MESSAGE if in_message else _IN_PROSE).finditer(text):
        if match.lastgroup != "tag" or _is_tag(match, closed):
            yield Found(cast("Kind", match.lastgroup), match[0], *match.span())


def _is_tag(match: re.Match[str], closed: set[str]) -> bool:
    """`<file>` and `<no name>` are words for a person to read."""
    return match["name"] in closed or "=" in match[0] or "/" in match[0] or bool(_BARE_HTML.match(match[0]))


def _shown(found: Found) -> str:
    if found.kind != "tag":
        return found.text
    return "\n" if _LINE_BREAK.match(found.text) else ""


def _start(span: Mask | Found) -> int:
    return span.start
