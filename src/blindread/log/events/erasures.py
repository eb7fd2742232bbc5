"""What an erasure leaves in the log."""

from blindread.log.events.base import Event
from blindread.log.record import Record


class Use(Record):
    """A part of a run that stands alone: one document of a review or a write, or the whole of a panel or a reading."""

    run: str
    paths: frozenset[str]
    subjects: frozenset[str]
    """The documents that hold its corrections, under `version`."""
    version: str
    out: str | None
    documents: frozenset[str]
    """All whose text it may hold."""
    files: frozenset[str]
    requests: frozenset[str] = frozenset()


class UseKept(Event):
    """Its run was erased for another document's sake. By this, a later erasure finds its replies and files."""

    use: Use


class DocumentErased(Event):
    author: str
