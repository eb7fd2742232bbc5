"""A document's corrections: keeping them, and telling which still hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from blindread.log.events import CorrectionMade, CorrectionWithdrawn
from blindread.log.store import Store

LOCK = "corrections"
"""Held briefly: to add a correction, and to settle a run after making sure that none has come."""


class Filed(NamedTuple):
    document: str
    event: CorrectionMade | CorrectionWithdrawn

    @property
    def identity(self) -> str:
        version = self.event.version if isinstance(self.event, CorrectionMade) else ""
        return f"{type(self.event).__name__}:{self.event.id}:{version}:{self.document}"


@dataclass(frozen=True, slots=True)
class Standing:
    """A correction, as one run sees it."""

    made: CorrectionMade
    paths: frozenset[str]
    """Which of the run's documents it is about."""
    ended: Literal["withdrawn", "stale"] | None
    """A later correction of the same target makes it stale."""


def stream(document: str) -> str:
    return f"corrections:{document}"


def load(store: Store, documents: Iterable[str]) -> list[Filed]:
    return [
        Filed(document, entry.event)
        for document in documents
        for entry in store.read(stream(document))
        if isinstance(entry.event, CorrectionMade | CorrectionWithdrawn)
    ]


def save(store: Store, filed: Iterable[Filed]) -> None:
    """Saving one again changes nothing."""
    for each in filed:
        store.append(stream(each.document), each.event, each.identity)


def newest(store: Store) -> int:
    """A number that grows whenever any document is corrected."""
    return max((each.seq for kind in (CorrectionMade, CorrectionWithdrawn) for each in store.latest(kind)), default=0)


def next_turn(filed: Iterable[Filed]) -> int:
    return 1 + max((event.turn for _, event in filed if isinstance(event, CorrectionMade)), default=0)


def standings(made: Sequence[tuple[CorrectionMade, str]], withdrawn: set[str]) -> list[Standing]:
    """Oldest first, from each correction with a path that it is about. The order is the same in every store."""
    events = {event.id: event for event, _ in made}
    paths: dict[str, set[str]] = {}
    latest: dict[tuple[str, str], str] = {}
    for event, path in sorted(made, key=lambda pair: (pair[0].turn, pair[0].id)):
        paths.setdefault(event.id, set()).add(path)
        if event.id not in withdrawn:
            latest[path, event.id if event.kind == "fact" else event.target.casefold()] = event.id
    holding: dict[str, set[str]] = {}
    for (path, _), id_ in latest.items():
        holding.setdefault(id_, set()).add(path)
    return [
        Standing(
            events[id_],
            frozenset(holding.get(id_, about)),
            None if id_ in holding else "withdrawn" if id_ in withdrawn else "stale",
        )
        for id_, about in paths.items()
    ]


def holding(standings: Iterable[Standing], path: str | None = None) -> list[CorrectionMade]:
    """The corrections that have not ended: all, or those about one path."""
    return [each.made for each in standings if not each.ended and (path is None or path in each.paths)]


def whole_texts(holding: Sequence[CorrectionMade]) -> dict[str, CorrectionMade]:
    """By section. One that a person has since edited further is left out, in case its old source comes back."""
    outgrown = {id_ for made in holding for id_ in made.subject.follows}
    return {made.name: made for made in holding if made.kind == "section" and made.id not in outgrown}
