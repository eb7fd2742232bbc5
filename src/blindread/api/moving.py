"""Backing a store up, and moving it between SQLite and Postgres."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from blindread.api.options import StoreAddress, store_at
from blindread.errors import InputError
from blindread.log import archive

Archive = str | os.PathLike[str] | IO[bytes]
"""A path, which is compressed if it ends in `.gz`, or an open binary file."""


def export_store(to: Archive, *, store: StoreAddress = None) -> None:
    """Write every event, with every document and photo. Work may go on meanwhile. A path must not exist yet."""
    with store_at(store) as log, _opened(to, "xb") as file:
        file.writelines(archive.dump(log))


def import_store(source: Archive, *, store: StoreAddress = None) -> int:
    """Fill an empty store from an export, whole or not at all. Returns the number of events."""
    with _opened(source, "rb") as file, store_at(store) as log:
        return archive.load(log, file)


@contextmanager
def _opened(given: Archive, mode: str) -> Iterator[IO[bytes]]:
    if not isinstance(given, str | os.PathLike):
        yield given
        return
    path = Path(given)
    try:
        with gzip.open(path, mode) if path.suffix == ".gz" else path.open(mode) as file:
            yield cast("IO[bytes]", file)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot use {path}: {cause}. Check it, or name another file.") from None
