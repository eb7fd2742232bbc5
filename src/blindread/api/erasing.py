"""Taking a document out of a store for good."""

import os
from pathlib import Path

from blindread import config
from blindread.api.options import StoreAddress, store_at
from blindread.errors import UsageError
from blindread.jobs.desk import author_or_user
from blindread.jobs.intake import printable
from blindread.log import erasure
from blindread.log.erasure import Erasure


def erase(
    document: str | os.PathLike[str], *, yes: bool = False, author: str | None = None, store: StoreAddress = None
) -> Erasure:
    """Delete a document and all that was derived from it. Without `yes`, only tell what would go.

    `document` is a file's path, which need not exist any more, or the name of a `Text` or an upload. `text:NAME` can
    only be the latter. It is refused while a run is at work on the document.
    """
    name = printable(os.fspath(document))
    if not name or "\0" in name:
        raise UsageError("that cannot be a document's name. `blindread runs` lists them.")
    names = [name] if name.startswith("text:") else [printable(str(Path(document).resolve())), f"text:{name}"]
    with store_at(store) as log:
        return erasure.erase(log, names, author_or_user(config.load(author=author).author), dry=not yes)
