"""What an erasure leaves in the log, and what it reports."""

from blindread.log.events import Event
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


class Erasure(Record):
    """What has gone, or if `erased` is false, what would."""

    erased: bool
    documents: list[str]
    """The document, and the outputs that were written from it."""
    runs: list[str]
    files: int
    replies: int
    corrections: int
    events: int
    shared_files: int
    """Files that stay, because a run on another document has the same bytes."""
