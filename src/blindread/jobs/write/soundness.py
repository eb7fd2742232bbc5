"""Putting in as much of people's work as leaves a section's tables and front matter whole."""

import logging
import re
from collections.abc import Sequence
from itertools import groupby

from blindread.formats.base import TextFormat
from blindread.jobs.write import grain
from blindread.jobs.write.weave import Carried, put_in
from blindread.text.document import Block

_log = logging.getLogger("blindread")

_KEY = re.compile(r"[\w-]+(?=[ \t]*[:=])")
_BETWEEN_CELLS = re.compile(r"(?<!\\)\|")


def merged(
    format_: TextFormat, text: str, blocks: Sequence[Block], carried: Sequence[Carried]
) -> tuple[str, tuple[str, ...]]:
    """As `put_in`. If something breaks, added lines are left out, and then changed ones too."""
    lines = {at for at, each in enumerate(blocks) if grain.is_line(each)}
    none_added = [
        Carried(each.made, each.wording, [one for one in each.additions if not one[1].lines]) for each in carried
    ]
    none_changed = [
        Carried(each.made, {at: words for at, words in each.wording.items() if lines.isdisjoint(at)}, each.additions)
        for each in none_added
    ]
    faults = _faults(text, blocks)
    for tried in (carried, none_added, none_changed):
        result, used = put_in(text, blocks, tried)
        found = grain.of_text(format_, result)
        if sum(map(grain.is_line, found)) >= _lines_expected(lines, tried) and _faults(result, found) <= faults:
            break
    for left_out in (whole.made for whole, kept in zip(carried, tried, strict=True) if whole != kept):
        _log.warning("rows or settings of correction %s no longer fit the source, and are left out.", left_out.id)
    return result, used


def _lines_expected(lines: set[int], carried: Sequence[Carried]) -> int:
    given = [(len(lines.intersection(at)), words) for each in carried for at, words in each.wording.items()]
    lost = sum(count - bool(words) for count, words in given if count)
    return len(lines) - lost + sum(addition.lines for each in carried for _, addition in each.additions)


def _faults(text: str, blocks: Sequence[Block]) -> int:
    """Keys that occur twice, and rows in Markdown that have another number of cells than the one above."""
    faults = 0
    for kind, run in groupby(blocks, key=lambda block: block.kind):
        lines = grain.texts(text, list(run))
        if kind == "meta":
            keys = [found[0] for line in lines if (found := _KEY.match(line))]
            faults += len(keys) - len(set(keys))
        elif kind == "table":
            cells = (len(_BETWEEN_CELLS.findall(line.strip("|"))) for line in lines if not line.startswith("<"))
            faults += max(len([*groupby(cells)]) - 1, 0)
    return faults
