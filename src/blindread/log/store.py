"""The contract of a store, and the SQL that every database shares."""

import asyncio
import secrets
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, NamedTuple, Self, TypeVar

from pydantic import ValidationError

from blindread.errors import StoreError
from blindread.log.events import Event

E_co = TypeVar("E_co", bound=Event, covariant=True)
E = TypeVar("E", bound=Event)

_COLUMNS = "seq, stream, at, type, data"
INSERT = "INSERT INTO events (stream, key, at, type, data) VALUES (?, ?, ?, ?, ?) ON CONFLICT (key) DO NOTHING"
_LOCK_POLL_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class Entry(Generic[E_co]):
    """An event as the log holds it. Only `seq` orders events; `at` is for people."""

    seq: int
    stream: str
    at: str
    event: E_co


class Row(NamedTuple):
    """An event as it is stored."""

    stream: str
    key: str | None
    at: str
    type: str
    data: str


class Store(ABC):
    """One append-only table of events, and locks that die with their process. Safe to share between threads."""

    @abstractmethod
    def _query(self, sql: str, values: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        """Run one statement with `?` placeholders, which commits at once outside a transaction. Raises `StoreError`."""

    @abstractmethod
    def _insert(self, row: Row) -> int | None:
        """Its sequence number, or None if its key is taken."""

    @abstractmethod
    def _transaction(self) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _deletable(self) -> AbstractContextManager[None]:
        """A transaction in which events can be deleted."""

    @abstractmethod
    def try_lock(self, name: str) -> bool:
        """Take a lock unless anyone holds it, this process included."""

    @abstractmethod
    def unlock(self, name: str) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @asynccontextmanager
    async def lock(self, *names: str) -> AsyncIterator[None]:
        """Wait for a lock, or for any one of several."""
        while not (held := next(filter(self.try_lock, names), None)):  # noqa: ASYNC110 (another process may hold it)
            await asyncio.sleep(_LOCK_POLL_SECONDS)
        try:
            yield
        finally:
            self.unlock(held)

    def is_locked(self, name: str) -> bool:
        if not self.try_lock(name):
            return True
        self.unlock(name)
        return False

    def append(self, stream: str, event: E, key: str | None = None) -> Entry[E] | None:
        """Add an event. Keys are unique in the store: if this one is taken, nothing is added and None is returned."""
        at = datetime.now(UTC).isoformat(timespec="seconds")
        own = key or secrets.token_hex(12)  # a statement that is repeated after a lost connection adds nothing twice
        if seq := self._insert(Row(stream, own, at, type(event).__name__, event.model_dump_json())):
            return Entry(seq, stream, at, event)
        return None if key else self.find(type(event), own)

    def rows(self) -> Iterator[Row]:
        """Everything up to now, in order."""
        last = self.last_seq()
        sql = "SELECT seq, stream, key, at, type, data FROM events WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT 100"
        page = self._query(sql, (0, last))
        while page:
            yield from (Row(*row[1:]) for row in page)
            page = self._query(sql, (page[-1][0], last))

    def fill(self, rows: Iterable[Row]) -> int:
        """Put rows into an empty store, all or none."""
        with self._transaction():
            if self.last_seq():
                raise StoreError("that store is not empty. Import into a new one.")
            return sum(self._insert(row) is not None for row in rows)

    def erase(self, entries: Iterable[int], leaving: Iterable[tuple[str, Event]] = ()) -> None:
        """The one exception to append-only: delete the events with these sequence numbers, all or none.

        `leaving` holds streams and events, which are appended in the same transaction.
        """
        with self._deletable():
            for seq in entries:
                self._query("DELETE FROM events WHERE seq = ?", (seq,))
            for stream, event in leaving:
                self.append(stream, event)

    def read(self, stream: str, after: int = 0) -> list[Entry[Event]]:
        return self._select("stream = ? AND seq > ? ORDER BY seq", stream, after)

    def of_kinds(self, stream: str, *kinds: type[E]) -> list[Entry[E]]:
        """Those of a stream's events that are of these kinds, oldest first."""
        names = [kind.__name__ for kind in kinds]
        found = self._select(f"stream = ? AND type IN ({_marks(names)})", stream, *names)
        return sorted(found, key=lambda entry: entry.seq)  # with ORDER BY, SQLite would go through the whole stream

    def find(self, kind: type[E], key: str) -> Entry[E] | None:
        return next(iter(self._select("key = ? AND type = ?", key, kind.__name__)), None)

    def has(self, key: str) -> bool:
        return bool(self._query("SELECT 1 FROM events WHERE key = ?", (key,)))

    def keys(self, prefix: str, limit: int) -> list[str]:
        sql = "SELECT key FROM events WHERE key >= ? AND key < ? ORDER BY key LIMIT ?"
        return [key for (key,) in self._query(sql, (prefix, prefix + "~", limit))]

    def keys_without(self, prefix: str, counterpart: str) -> list[str]:
        """The keys under `prefix` that have no twin under `counterpart`, oldest first."""
        sql = (
            "SELECT key FROM events AS own WHERE key >= ? AND key < ? AND NOT EXISTS "
            "(SELECT 1 FROM events WHERE key = ? || substr(own.key, ?)) ORDER BY seq"
        )
        return [key for (key,) in self._query(sql, (prefix, prefix + "~", counterpart, len(prefix) + 1))]

    def latest(
        self, kind: type[E], stream: str | None = None, *, limit: int = 1, before: int | None = None
    ) -> list[Entry[E]]:
        """The newest events of one kind, newest first."""
        given = {"type = ?": kind.__name__, "stream = ?": stream, "seq < ?": before}
        conditions = {sql: value for sql, value in given.items() if value is not None}
        return self._select(f"{' AND '.join(conditions)} ORDER BY seq DESC LIMIT ?", *conditions.values(), limit)

    def last_seq(self) -> int:
        return int(self._query("SELECT coalesce(max(seq), 0) FROM events")[0][0])

    def headings(self, after: int, streams: Sequence[str] = ()) -> list[tuple[int, str, str]]:
        """The sequence number, stream and type of each later event: in all streams, or in the given ones."""
        among = f" AND stream IN ({_marks(streams)})" if streams else ""
        return self._query(f"SELECT seq, stream, type FROM events WHERE seq > ?{among} ORDER BY seq", (after, *streams))

    def streams_mentioning(self, kind: type[Event], word: str) -> list[str]:
        """The streams in which an event of this kind holds a word of letters and digits, oldest first."""
        sql = "SELECT stream FROM events WHERE type = ? AND data LIKE ? GROUP BY stream ORDER BY min(seq)"
        return [stream for (stream,) in self._query(sql, (kind.__name__, f"%{word}%"))]

    def _select(self, where: str, *values: object) -> list[Entry[Any]]:
        return [entry_of(*row) for row in self._query(f"SELECT {_COLUMNS} FROM events WHERE {where}", values)]


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def newer_store(name: object, found: int, known: int) -> StoreError:
    return StoreError(
        f"the store {name} has format {found}, and this blindread reads up to {known}. Upgrade blindread."
    )


def entry_of(seq: int, stream: str, at: str, kind: str, data: str) -> Entry[Event]:
    try:
        return Entry(seq, stream, at, Event.types[kind].model_validate_json(data))
    except (KeyError, ValidationError):
        raise StoreError(
            f"event {seq} in the store is damaged, or comes from a newer blindread. Upgrade, or use another --store."
        ) from None
