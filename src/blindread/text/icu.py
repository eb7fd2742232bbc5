"""ICU messages, such as `{n, plural, one {# cat} other {# cats}}`: where their syntax is, and what it says."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from blindread.text import plurals
from blindread.text.document import Mask

_MOST_DEPTH = 20
_HEAD = re.compile(r"\{\s*+(\w++)\s*+,\s*+(plural|selectordinal|select)\b\s*+,?(?:\s*+offset:\s*+\d++)?")
_SELECTOR = re.compile(r"\s*+(=?[\w.-]++)\s*+\{")
_END = re.compile(r"\s*+\}")
_ARGUMENT = re.compile(r"\{\s*+(\w++)\s*+(?:,[^{}]*+)?\}")
# Only a lone sign counts as quoted: many tools give the apostrophe no meaning, and `l'{item}` is common.
# The attribute is that in which XLIFF shows what an inline tag stands for.
_SIGN = re.compile(r"""'[{}#]'|\sequiv(?:-text)?="[^"]*+"|[{}#]""")


class Branch(NamedTuple):
    selector: str
    start: int
    end: int
    """The span of its text, inside the braces."""


class Choice(NamedTuple):
    """An argument that picks a branch. `kind` is `plural`, `selectordinal` or `select`."""

    name: str
    kind: str
    branches: tuple[Branch, ...]
    start: int
    end: int

    @property
    def selectors(self) -> frozenset[str]:
        return frozenset(branch.selector for branch in self.branches)

    def branch(self, selector: str) -> Branch | None:
        return next((each for each in self.branches if each.selector == selector), None)


@dataclass(frozen=True, slots=True)
class Message:
    choices: list[Choice] = field(default_factory=list)
    """One that is nested comes before the one that holds it."""
    arguments: set[str] = field(default_factory=set)
    """The names of those whose value is printed, by `{name}` or by `#`."""
    signs: list[int] = field(default_factory=list)
    """Where `#` stands for a number."""


class _BrokenError(Exception):
    pass


def has_choice(text: str) -> bool:
    """Whether a plural or a select begins anywhere, be it sound or broken."""
    return "{" in text and _HEAD.search(text) is not None


def parse(text: str) -> Message | None:
    """None if the text has a plural or a select, and a program could not format it."""
    if not has_choice(text):
        return Message(arguments=set(_ARGUMENT.findall(text)))
    message = Message()
    try:
        return message if _read_text(text, 0, message, None, 0) == len(text) else None
    except _BrokenError:
        return None


def choices(text: str) -> list[Choice]:
    """Those of a sound message."""
    message = parse(text)
    return message.choices if message else []


def structure(text: str) -> Hashable:
    """Equal for two messages with the same arguments and branches, in any order. None for a broken message."""
    if (message := parse(text)) is None:
        return None
    return frozenset(message.arguments), frozenset((each.name, each.kind, each.selectors) for each in message.choices)


def syntax(message: Message) -> Iterator[Mask]:
    """What stands before, between and after the branches of each choice."""
    for choice in message.choices:
        yield Mask(choice.start, choice.branches[0].start, "[")
        yield from (Mask(before.end, after.start, " | ") for before, after in pairwise(choice.branches))
        yield Mask(choice.branches[-1].end, choice.end, "]")


def missing_forms(choice: Choice, lang: str) -> list[str]:
    """The plural categories of the language that no branch serves. `=1` serves a category that holds only 1."""
    if choice.kind != "plural":
        return []
    selectors = choice.selectors
    return [
        category
        for category in plurals.categories(lang)
        if category not in selectors and any(f"={n}" not in selectors for n in plurals.examples(lang, category))
    ]


def with_forms(text: str, lang: str) -> str:
    """The message with a copy of `other` for each plural form that the language needs. A broken one is left alone."""
    if len(plurals.examples(lang, "one")) > 1:
        text = _with_exact_ones(text)
    lacking = ((choice.branch("other"), missing_forms(choice, lang)) for choice in choices(text))
    others = sorted(((other, forms) for other, forms in lacking if other and forms), key=lambda pair: pair[0].start)

    def grown(start: int, end: int) -> str:
        parts = []
        while others and others[0][0].start <= end:
            other, forms = others.pop(0)
            label = text.rindex("other", 0, other.start)
            opening, body = text[label + len("other") : other.start], grown(other.start, other.end)
            parts += [text[start:label], " ".join(f"{form}{opening}{body}}}" for form in (*forms, "other"))]
            start = other.end + 1
        return "".join([*parts, text[start:end]])

    return grown(0, len(text))


def _with_exact_ones(text: str) -> str:
    """`one {a cat}` becomes `=1 {a cat}` if `other` shows the number, where `one` would also serve 0 or 21."""
    labels = []
    for choice in choices(text):
        one, other = choice.branch("one"), choice.branch("other")
        has_offset = "offset:" in text[choice.start : choice.branches[0].start]
        if one and other and choice.kind == "plural" and "=1" not in choice.selectors and not has_offset:
            number = re.compile(rf"#|\{{\s*{choice.name}\s*(?:\}}|,\s*number)")
            if number.search(text, other.start, other.end) and not number.search(text, one.start, one.end):
                labels.append(text.rindex("one", 0, one.start))
    for label in sorted(labels, reverse=True):
        text = f"{text[:label]}=1{text[label + len('one') :]}"
    return text


def _read_text(text: str, at: int, message: Message, counted: str | None, depth: int) -> int:
    """Reads up to the brace that closes this text, or to the end, and returns that offset."""
    while sign := _SIGN.search(text, at):
        at = sign.end()
        if sign[0] == "}":
            return sign.start()
        if sign[0] == "#" and counted:
            message.signs.append(sign.start())
            message.arguments.add(counted)
        elif sign[0] == "{":
            at = _read_argument(text, sign.start(), message, counted, depth)
    return len(text)


def _read_argument(text: str, start: int, message: Message, counted: str | None, depth: int) -> int:
    if not (head := _HEAD.match(text, start)):
        if not (plain := _ARGUMENT.match(text, start)):
            raise _BrokenError
        message.arguments.add(plain[1])
        return plain.end()
    if depth >= _MOST_DEPTH:
        raise _BrokenError
    name, kind = head.groups()
    branches, at = [], head.end()
    while selector := _SELECTOR.match(text, at):
        if kind != "select" and not selector[1].startswith("=") and selector[1] not in plurals.CATEGORIES:
            raise _BrokenError
        close = _read_text(text, selector.end(), message, counted if kind == "select" else name, depth + 1)
        branches.append(Branch(selector[1], selector.end(), close))
        at = close + 1
    end = _END.match(text, at)
    if not end or all(branch.selector != "other" for branch in branches):
        raise _BrokenError
    message.choices.append(Choice(name, kind, tuple(branches), start, end.end()))
    return end.end()
