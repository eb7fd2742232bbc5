"""Relative links in a version that is put in another folder than its source."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit


def relinked(addresses: Iterable[str], source: Path, out: Path) -> dict[str, str]:
    """New relative addresses for the links that would no longer arrive from `out`.

    An address that names no file, such as a site generator's route, is left alone. So is one that arrives as it is.
    """
    links = {}
    for address in sorted(addresses) if source.parent != out.parent else ():
        try:
            parts = urlsplit(address)
            path = unquote(parts.path)
            is_relative = path and not (parts.scheme or parts.netloc or path.startswith("/") or "{" in address)
            if not is_relative or (out.parent / path).exists():
                continue
            if Path(path).suffix or (source.parent / path).exists():
                way = quote(Path(os.path.relpath(source.parent, out.parent)).as_posix())
                moved = os.path.normpath(f"{way}/{parts.path}").replace(os.sep, "/") + "/" * path.endswith("/")
                links[address] = moved + address.removeprefix(parts.path)
        except (ValueError, OSError):
            continue  # no file could have such a name
    return links
