"""Changing an output as a person would."""

from pathlib import Path

OUT = Path("de.md")


def edit(old, new, path=OUT):
    assert old.encode() in Path(path).read_bytes()
    Path(path).write_bytes(Path(path).read_bytes().replace(old.encode(), new.encode()))
