"""Opening the store that a path or URL names."""

from pathlib import Path

from blindread.errors import UsageError
from blindread.log.sqlite import SqliteStore
from blindread.log.store import Store


def open_store(address: str) -> Store:
    scheme, is_url, rest = address.partition("://")
    if not is_url:
        return SqliteStore(Path(address).expanduser())
    if scheme == "sqlite":
        return SqliteStore(Path(rest.removeprefix("/")))
    raise UsageError(f"a store cannot be a {scheme}:// URL. Give the path of a SQLite file.")
