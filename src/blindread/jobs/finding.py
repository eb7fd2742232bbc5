"""Finding the files that paths name."""

import os
import stat
from collections.abc import Callable
from pathlib import Path

from blindread.errors import InputError

_SKIPPED_FOLDERS = ("node_modules", "site-packages", "__pycache__")


def is_folder(path: str | os.PathLike[str]) -> bool:
    """Raises `InputError` if there is nothing there."""
    try:
        return stat.S_ISDIR(os.stat(path).st_mode)  # noqa: PTH116 (Path("") would be this folder)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot read {os.fspath(path)}: {cause}. Check the path.") from None


def documents_in(folder: Path, is_wanted: Callable[[str], object]) -> list[Path]:
    """Hidden files and Office's lock files are left out."""
    found: list[Path] = []

    def keep_to_fail_later(unlisted: OSError) -> None:
        found.append(Path(unlisted.filename))

    for parent, folders, names in os.walk(folder, onerror=keep_to_fail_later):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS]
        paths = (Path(parent, name) for name in names if not name.startswith((".", "~$")) and is_wanted(name))
        found += (path for path in paths if not path.is_fifo())
    return sorted(found)
