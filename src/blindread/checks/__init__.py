"""Exact checks: what code alone can tell of a text and its source. Pure functions.

Each check is a module with a function `alarms`. In doubt, a check is silent.
"""

from collections.abc import Mapping, Sequence

from blindread.checks import (
    addresses,
    consistency,
    glossary,
    language,
    numbers,
    placeholders,
    plurals,
    subtitles,
    tags,
    untranslated,
)
from blindread.checks.entries import prepare
from blindread.checks.pairs import Alarm, Pair, Setting

__all__ = ["Alarm", "Pair", "Setting", "check"]

_CHECKS = (placeholders, tags, numbers, addresses, language, consistency, subtitles)


def check(pairs: Sequence[Pair], setting: Setting, terms: Mapping[str, str]) -> list[Alarm]:
    """The alarms on one document's pairs, in the order of its text. `terms` gives each source term's rendering."""
    entries = prepare(pairs, setting)
    alarms = list(untranslated.alarms(entries, setting))
    left_out = {alarm.index for alarm in alarms}
    written = [entry for entry in entries if entry.index not in left_out and entry.text.raw.strip()]
    for module in _CHECKS:
        alarms += module.alarms(written, setting)
    alarms += plurals.alarms(entries, written, setting)
    alarms += glossary.alarms(written, setting, terms)
    return sorted(alarms, key=lambda alarm: (alarm.index, alarm.start))
