"""Finding a project, and reading and writing the files in its `.blindread` folder."""

import errno
import json
import os
import re
import shutil
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from blindread.errors import InputError

FOLDER = ".blindread"
FORMAT = 1

_MARKERS = ("blindread.toml", FOLDER, ".git")
_CONFLICT = re.compile(r"<{7}|={7}|>{7}|\|{7}")


def root_of(file: Path) -> Path | None:
    """The nearest folder above a file that is marked as a project, or else the working folder if it holds the file."""
    marked = (folder for folder in file.parents if any((folder / marker).exists() for marker in _MARKERS))
    here = Path.cwd().resolve()
    return next(marked, here if file.is_relative_to(here) else None)


def relative(path: str | Path, root: str | Path) -> str:
    """A document that is no file keeps its name."""
    if not Path(path).is_absolute():
        return str(path)
    return Path(os.path.relpath(path, root)).as_posix()


def read_lines(path: Path, *, through_conflicts: bool) -> list[dict[str, Any]]:
    """The objects of a JSON Lines file whose header states its format. None at all if there is no such file."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except FileNotFoundError:
        return []
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {path}: {error}. Restore it from git.") from None
    objects = []
    for number, line in enumerate(lines, 1):
        if _CONFLICT.match(line) and not through_conflicts:
            raise InputError(f"{path} has a merge conflict at line {number}. Take either side of it.")
        if line.strip() and not _CONFLICT.match(line):
            objects.append(_object(path, number, line))
    for each in objects:
        if not isinstance(format_ := each.get("format", FORMAT), int) or format_ > FORMAT:
            raise InputError(f"{path} has format {format_}, and this blindread reads up to {FORMAT}. Upgrade it.")
    return objects


def _object(path: Path, number: int, line: str) -> dict[str, Any]:
    try:
        found = json.loads(line)
        json.dumps(found, ensure_ascii=False).encode()  # an escape can spell half a character, which cannot be stored
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise InputError(f"line {number} of {path} is not a JSON object. Mend it, or restore the file from git.")
    return found


def write_lines(
    path: Path, header: Mapping[str, object], objects: Iterable[Mapping[str, object]], *, between: str = "\n"
) -> None:
    lines = (json.dumps(each, ensure_ascii=False) for each in ({"format": FORMAT, **header}, *objects))
    write_atomically(path, f"{between.join(lines)}\n".encode())


def write_atomically(path: Path, data: bytes) -> None:
    """A reader finds the old file or the new one, whole. An unchanged file is left alone."""
    path = path.resolve()
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        if path.is_file() and path.read_bytes() == data:
            return
        if path.is_file() and not path.stat().st_mode & stat.S_IWUSR:  # which would not stop it from being replaced
            raise PermissionError(errno.EACCES, "it is read-only")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}. The log has everything: mend that and resume."
        ) from None
