"""`.blindread/versions/OUTPUT.jsonl`: what each section of a written file was made from, and how it looked."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from blindread.errors import InputError
from blindread.log.events import Manifest
from blindread.project.folder import FOLDER, read_lines, relative, write_lines

_SUFFIX = ".jsonl"


def read(root: str, out: str) -> Manifest | None:
    path = _path(root, out)
    if not (lines := read_lines(path, through_conflicts=False)):
        return None
    try:
        return Manifest.model_validate({**lines[0], "sections": lines[1:]})
    except ValidationError:
        raise InputError(f"{path} is damaged. Restore it from git.") from None


def orphans(root: str) -> Iterator[Manifest]:
    """Those whose output is no longer where it was written."""
    folder = Path(root, FOLDER, "versions")
    for path in sorted(folder.rglob(f"*{_SUFFIX}")):
        out = Path(root, path.relative_to(folder).with_suffix(""))
        with suppress(InputError):
            if not out.exists() and (manifest := read(root, str(out))):
                yield manifest


def write(root: str, out: str, manifest: Manifest) -> None:
    header = manifest.model_dump(mode="json", exclude_defaults=True)
    sections = header.pop("sections")
    # Git reports a conflict between changes to neighbouring lines, and none if a line lies between them.
    write_lines(_path(root, out), header, sections, between="\n\n")


def _path(root: str, out: str) -> Path:
    return Path(root, FOLDER, "versions", f"{relative(out, root)}{_SUFFIX}")
