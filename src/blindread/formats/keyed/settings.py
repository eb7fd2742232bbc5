"""Which of a translation's settings stay when it is laid out again from its source."""

import re
from collections.abc import Iterator, Mapping

from blindread.formats.keyed.messages import Message, Setting, Sheet
from blindread.formats.keyed.tree import Node, Text
from blindread.text.digest import digest

_INDEX = re.compile(r"\[\d+\]")


def hashes(sheet: Sheet, raw: str) -> dict[str, str]:
    """By key, of the settings that follow the source when it changes them."""
    return {each.key: _hash(each.node, raw) for each in sheet.settings if not each.is_format}


def staying(new: Sheet, raw: str, old: Sheet, before: Mapping[str, str] | None) -> Iterator[tuple[Node, Node]]:
    """Each value of the new sheet, with the old sheet's that takes its place.

    `before` holds the source's `hashes` when the old sheet was written, or None if people wrote it.
    """
    settings = {each.key: each.node for each in old.settings}
    values = {each.key: each.text for each in old.entries if isinstance(each, Message)} | settings
    places = {(_INDEX.sub("[]", key), hash_): key for key, hash_ in (before or {}).items()}

    def counterpart(own: Setting) -> Node | None:
        hash_ = _hash(own.node, raw)
        if own.is_format or before is None or before.get(own.key) == hash_:
            return values.get(own.key)
        if moved_from := places.get((_INDEX.sub("[]", own.key), hash_)):
            return values.get(moved_from)
        return None if own.key in before else settings.get(own.key)  # the latter was added to both files

    return ((own.node, theirs) for own in new.settings if (theirs := counterpart(own)))


def _hash(node: Node, raw: str) -> str:
    return digest(node.value if isinstance(node, Text) else raw[node.start : node.end], size=8)
