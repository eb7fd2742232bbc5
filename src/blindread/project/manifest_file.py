"""`.blindread/versions/OUTPUT.jsonl`: what each section of a written file was made from, and how it looked."""

from pathlib import Path

from pydantic import ValidationError

from blindread.errors import InputError
from blindread.log.events import Manifest
from blindread.project.folder import FOLDER, read_lines, relative, write_lines


def read(root: str, out: str) -> Manifest | None:
    path = _path(root, out)
    if not (lines := read_lines(path, through_conflicts=False)):
        return None
    try:
        return Manifest.model_validate({**lines[0], "sections": lines[1:]})
    except ValidationError:
        raise InputError(f"{path} is damaged. Restore it from git.") from None


def write(root: str, out: str, manifest: Manifest) -> None:
    header = manifest.model_dump(mode="json", exclude_defaults=True)
    sections = header.pop("sections")
    write_lines(_path(root, out), header, sections)


def _path(root: str, out: str) -> Path:
    return Path(root, FOLDER, "versions", f"{relative(out, root)}.jsonl")
