"""Each seat's record: how people ruled on its notes, in every document of the store."""

from collections import Counter

from blindread.log.events import CorrectionMade, CorrectionWithdrawn, RecordsTaken, SeatRecord
from blindread.log.history import History
from blindread.log.store import Store

MOST_CORRECTIONS = 5000
MOST_FOR_RANKING = 500
"""Only the newest count, so that a run settles as fast in a large store as in a small one."""


def load(store: Store, most: int = MOST_CORRECTIONS) -> dict[str, SeatRecord]:
    """By the seat's name. Of the rulings on one note, the last that was not withdrawn counts."""
    withdrawn = {entry.event.id for entry in store.latest(CorrectionWithdrawn, limit=most)}
    made = sorted(store.latest(CorrectionMade, limit=most), key=lambda one: (one.event.turn, one.event.id))
    rulings = {
        (entry.stream, entry.event.version, entry.event.target): entry.event
        for entry in made
        if entry.event.kind == "note" and entry.event.id not in withdrawn
    }
    counts = Counter((seat, each.value) for each in rulings.values() for seat in each.subject.reviewers)
    return {
        seat: SeatRecord(confirmed=counts[seat, "confirmed"], dismissed=counts[seat, "dismissed"])
        for seat, _ in sorted(counts)
    }


def to_take(store: Store, history: History) -> list[RecordsTaken]:
    """The records of a run's own seats, if there is anything to say. With them, the run alone can rank its notes."""
    if not (reviewing := history.reviewing):
        return []
    names = {seat.name for seat in (*reviewing.reviewers, reviewing.judge) if seat}
    records = {name: record for name, record in load(store, MOST_FOR_RANKING).items() if name in names}
    return [RecordsTaken(records=records)] if records or history.get(RecordsTaken) else []
