"""Merging data into a JSON file. What is added is laid out like the rest, and keys that were sorted stay so."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from blindread.formats.keyed.json_syntax import quote
from blindread.formats.keyed.tree import Table, Text
from blindread.formats.patching import Edit, margin


@dataclass(frozen=True, slots=True)
class Patcher:
    raw: str
    newline: str
    """Empty if the file is one line."""
    indent: str
    colon: str

    @classmethod
    def of(cls, raw: str, root: Table) -> Self:
        name, value, _ = root.members[0]
        before = margin(raw, name.start)
        indent = before.lstrip("\r\n")
        return cls(raw, before.removesuffix(indent), indent, raw[name.end : value.start])

    def edits(self, table: Table, data: Mapping[str, Any], depth: int = 1) -> Iterator[Edit]:
        members = {member.name.value: member.value for member in table.members}
        new = []
        for name, value in sorted(data.items()):
            old = members.get(name)
            if old is None:
                new.append(name)
            elif isinstance(old, Table) and isinstance(value, dict):
                yield from self.edits(old, value, depth + 1)
            elif not (isinstance(old, Text) and old.value == value):
                yield Edit(old.start, old.end, self._value(value, depth + 1))
        if new and not members:
            yield Edit(table.start, table.end, self._value(data, depth))
            return
        for name in new:
            member = self._member(name, data[name], depth)
            if after := next((each.name for each in table.members if each.name.value > name), None):
                yield Edit(after.start, after.start, f"{member},{self._line(depth)}")
            else:
                end = table.members[-1].value.end
                yield Edit(end, end, f",{self._line(depth)}{member}")

    def _value(self, value: object, depth: int) -> str:
        if not isinstance(value, dict):
            return json.dumps(value, ensure_ascii=False)
        members = (self._line(depth) + self._member(name, value[name], depth) for name in sorted(value))
        return "{" + ",".join(members) + self._line(depth - 1) + "}"

    def _member(self, name: str, value: object, depth: int) -> str:
        return quote(name) + self.colon + self._value(value, depth + 1)

    def _line(self, depth: int) -> str:
        return self.newline + self.indent * depth if self.newline else ""
