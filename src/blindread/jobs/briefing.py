"""Which corrections a sighted call is told, and what became of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from blindread.log.events import CorrectionMade, State
from blindread.sighted.told import Told
from blindread.text import terms

OTHER_SECTIONS_BUDGET = 12_000
"""Characters of other sections' corrected text in one request, so that input stays in line with the document."""

_WORST_FIRST: tuple[State, ...] = ("pending", "overruled", "agreed", "told", "stale")


class Outcome(NamedTuple):
    """What one call made of one correction."""

    correction: str
    state: State


def settle(made: CorrectionMade, states: Iterable[State]) -> State:
    """A correction that nothing took up is stale. A fact never is: it waits for a sighted call."""
    return min(states, key=_WORST_FIRST.index, default="pending" if made.kind == "fact" else "stale")


class Briefing:
    """The corrections that hold for one document."""

    def __init__(self, corrections: Sequence[CorrectionMade], sections: Iterable[str]) -> None:
        self.corrections = corrections
        present = set(sections)
        self.sections = {made.name: made for made in corrections if made.kind == "section" and made.name in present}
        self.stale = [made for made in corrections if made.kind == "section" and made.name not in present]

    def general(self, *texts: str) -> list[CorrectionMade]:
        """The facts, and the terms that occur in any of the texts."""
        return [
            made
            for made in self.corrections
            if made.kind == "fact" or (made.kind == "term" and any(terms.mentions(text, made.name) for text in texts))
        ]

    def told(self, touching: Sequence[CorrectionMade]) -> Told:
        wanted = {made.id for made in touching}
        budget = OTHER_SECTIONS_BUDGET
        for made in reversed(self.corrections):
            if made.kind == "section" and made.id not in wanted:
                budget -= len(made.value)
            if made.kind != "section" or budget >= 0:
                wanted.add(made.id)
        everything = [self._as_told(made) for made in self.corrections if made.id in wanted]
        return Told(everything, [self._as_told(made) for made in touching])

    def _as_told(self, made: CorrectionMade) -> dict[str, object]:
        told: dict[str, object] = {"id": made.id, "target": made.target, "value": made.value, "why": made.why}
        if made.kind in ("note", "meaning"):
            told["about"] = made.subject.text
        if made.kind == "section" and made.name not in self.sections:
            told["stale"] = True
        return told
