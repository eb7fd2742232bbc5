"""From who took which reading of a passage to what is wrong with it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, get_args

Diagnosis = Literal["misread", "ambiguous", "complex", "undetermined", "clear"]
WORST_FIRST: tuple[Diagnosis, ...] = get_args(Diagnosis)

MANY = 0.2
"""A rival makes a passage ambiguous above this share. A reader who has taken a side gives the other 0.5 at the most."""


@dataclass(frozen=True, slots=True)
class Tally:
    """One passage. A reader who failed, or was silent on it, is in no group: silence is neither dissent nor assent."""

    groups: Sequence[Sequence[int]]
    """For each distinct reading, how many readers of each tier took it, strongest tier first."""
    planned: int
    """Readers in the strongest tier."""
    answered: int
    """Those of them who reported on the passage's stage."""
    rival_shares: Sequence[float] = ()
    """From each of them who named a rival: the share of readers expected to take it."""
    meant: int | None = None
    """The group that is the author's meaning, which may have no readers. None if the author has not said."""


def has_quorum(answered: int, planned: int) -> bool:
    return 2 * answered > planned


def expected_rival_share(tally: Tally) -> float:
    """What the strongest tier expects. It has an expectation only if most of its readers name a rival."""
    return round(fmean(tally.rival_shares), 6) if has_quorum(len(tally.rival_shares), tally.answered) else 0.0


def diagnose(tally: Tally) -> Diagnosis:
    taken = [index for index, counts in enumerate(tally.groups) if any(counts)]
    by_strongest = [index for index in taken if tally.groups[index][0]]
    if len(by_strongest) > 1:
        return "ambiguous"
    if not has_quorum(tally.answered, tally.planned):
        return "undetermined"
    if len(taken) == 1 and tally.meant not in (None, *taken):
        return "misread"
    if expected_rival_share(tally) > MANY:
        return "ambiguous"
    if len(taken) > 1:
        return "complex" if by_strongest else "undetermined"
    return "clear"


def worst(diagnoses: Iterable[Diagnosis]) -> Diagnosis:
    return min(diagnoses, key=WORST_FIRST.index, default="clear")
