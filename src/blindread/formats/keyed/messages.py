"""Finding the messages in nested data, by the conventions of i18next, Rails, ARB and browser extensions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from blindread.formats.keyed import languages
from blindread.formats.keyed.tree import Array, Member, Node, Table, Text
from blindread.text.plurals import CATEGORIES

_REMARK = re.compile(r"\$schema|\$comment|//.*|__?comments?_*\d*|_.*\.comment|@@.*|<<")
_RAILS_SETTING = re.compile(
    r"(?:date|time|datetime)\.formats\..*|date\.order\b.*|number\.(?:.*\.)?format(?:\..*)?|i18n\.(?:plural|transliterate)\..*"
)
_SETTING_VALUE = re.compile(r"(?:https?://|mailto:)\S+|#[0-9a-fA-F]{6}|@:[\w.]+|:[a-z_]+\.[a-z_.]+")
_DATE_FORMAT = re.compile(r"(?=.*%-?[YyHIMB])(?:%[-_0^]?[A-Za-z]|[\W\dT])++")
_DESCRIBED = ("message", "defaultMessage")
_DESCRIBING = {*_DESCRIBED, "description", "placeholders"}


@dataclass(frozen=True, slots=True)
class Message:
    key: str
    text: Text
    name: str = ""
    """The last part of its key, which may be the text that it translates."""
    comment: str = ""


@dataclass(frozen=True, slots=True)
class Forms:
    """A message with plural forms, which are members of `table`. A form's name is `prefix` and its category."""

    group: str
    joint: str
    prefix: str
    table: Table
    places: dict[str, int]
    """For each category, the index of its member."""
    comment: str = ""

    def message(self, form: str) -> Message:
        """A form that the file lacks has the text of `other`."""
        member = self.table.members[self.places.get(form, self.places["other"])]
        assert isinstance(member.value, Text)
        return Message(self.group + self.joint + form, member.value, comment=member.comment or self.comment)


@dataclass(frozen=True, slots=True)
class Sheet:
    """The messages of one language."""

    entries: Sequence[Message | Forms]
    declaration: Text | None = None
    """The key or value that names the language."""
    rivals: Sequence[str] = ()
    """The other languages of the same file."""


def sheet(root: Node, lang: str | None) -> Sheet:
    if not isinstance(root, Table):
        return Sheet(list(_entries(root, "")))
    by_language = {member.name.value: member for member in root.members if not _is_remark(member)}
    all_languages = all(languages.tag(key) and isinstance(each.value, Table) for key, each in by_language.items())
    if by_language and all_languages and not _is_described(root):
        chosen = by_language.pop(languages.choose(lang, by_language))
        return Sheet(list(_entries(chosen.value, "")), chosen.name, list(by_language))
    declaration = root.get("@@locale") or (root.get("locale") if languages.tag(root.text("locale")) else None)
    root = replace(root, members=[_without(member, declaration) for member in root.members])
    entries = _described(root) if _is_described(root) else _entries(root, "")
    return Sheet(list(entries), declaration if isinstance(declaration, Text) else None)


def _without(member: Member, value: Node | None) -> Member:
    """Keeps the member's place, but not its text."""
    return member._replace(value=Node(value.start, value.end)) if value and member.value is value else member


def _is_described(root: Table) -> bool:
    """Whether most values are a message with its description, as in Chrome's `messages.json`."""
    values = [member.value for member in root.members if not _is_remark(member)]
    typical = sum(
        bool(_described_text(value)) and all(member.name.value in _DESCRIBING for member in value.members)
        for value in values
        if isinstance(value, Table)
    )
    return 2 * typical > len(values)


def _described(root: Table) -> Iterator[Message | Forms]:
    for member in root.members:
        name, value = member.name.value, member.value
        if isinstance(value, Table) and any(map(value.get, _DESCRIBING)):
            if text := _described_text(value):
                yield Message(name, text, name, value.text("description"))
        elif not _is_remark(member):
            yield from _entries(value, name, name)


def _described_text(table: Table) -> Text | None:
    return next((text for text in map(table.get, _DESCRIBED) if isinstance(text, Text)), None)


def _entries(node: Node, key: str, name: str = "", comment: str = "") -> Iterator[Message | Forms]:
    if _RAILS_SETTING.fullmatch(key):
        return
    if isinstance(node, Table):
        yield from _members(node, key, comment)
    elif isinstance(node, Array):
        for index, value in enumerate(node.values):
            yield from _entries(value, f"{key}[{index}]", comment=comment)
    elif isinstance(node, Text) and not (_SETTING_VALUE.fullmatch(node.value) or _DATE_FORMAT.fullmatch(node.value)):
        yield Message(key, node, name, comment)


def _members(table: Table, key: str, comment: str) -> Iterator[Message | Forms]:
    places = {member.name.value: index for index, member in enumerate(table.members)}
    all_text = all(isinstance(member.value, Text) for member in table.members)
    if key and "other" in places and places.keys() <= set(CATEGORIES) and all_text:
        yield Forms(key, ".", "", table, places, comment)
        return
    path = f"{key}." if key else ""
    suffixed = {index: forms for forms in _suffixed(table, path) for index in forms.places.values()}
    about = {name.value: value.text("description") for name, value, _ in table.members if isinstance(value, Table)}
    for index, member in enumerate(table.members):
        name = member.name.value
        if forms := suffixed.get(index):
            if index == min(forms.places.values()):
                yield forms
        elif not _is_remark(member):
            yield from _entries(member.value, path + name, name, about.get(f"@{name}", member.comment))


def _suffixed(table: Table, path: str) -> Iterator[Forms]:
    """i18next's `cat_one` and `cat_other`. `topic_other` next to `topic_news` is no plural, unless it has a count."""
    groups: dict[str, dict[str, int]] = {}
    namesakes: Counter[str] = Counter()
    counted = set()
    for index, (name, value, _) in enumerate(table.members):
        stem, _, form = name.value.rpartition("_")
        namesakes[stem] += 1
        if stem and form in CATEGORIES and isinstance(value, Text) and not stem.endswith("_ordinal"):
            groups.setdefault(stem, {})[form] = index
            if re.search(r"\{\s*count\b", value.value):
                counted.add(stem)
    for stem, places in groups.items():
        if "other" in places and ("one" in places or stem in counted or namesakes[stem] == len(places)):
            yield Forms(path + stem, "_", f"{stem}_", table, places)


def _is_remark(member: Member) -> bool:
    name = member.name.value
    return bool(_REMARK.fullmatch(name)) or (name.startswith("@") and not isinstance(member.value, Text))
