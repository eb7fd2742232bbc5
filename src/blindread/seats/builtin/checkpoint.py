"""Which encoder the head was trained on, and where its converted copy is kept."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from blindread.errors import SeatUnavailableError


@dataclass(frozen=True, slots=True)
class PublishedFile:
    name: str
    size: int
    sha256: str


REPO = "FacebookAI/xlm-roberta-base"
COMMIT = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
PIECES = PublishedFile(
    "sentencepiece.bpe.model", 5_069_051, "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"
)
WEIGHTS = PublishedFile(
    "model.safetensors", 1_115_567_652, "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb"
)
FILES = (PIECES, WEIGHTS)

LAYERS = 9
"""How many of the twelve layers are kept."""
NAME = f"xlm-roberta-base-{COMMIT[:7]}-{LAYERS}L-int8"

HOW_TO_SUPPLY = (
    f"Put {WEIGHTS.name} and {PIECES.name} from https://huggingface.co/{REPO}/tree/{COMMIT} in a folder, "
    "and name it with builtin:FOLDER or BLINDREAD_ENCODER."
)


def converted_folder() -> Path:
    """Where the converted encoder is, or will be."""
    cache = os.environ.get("BLINDREAD_CACHE") or user_cache_path("blindread", appauthor=False)
    return Path(cache).expanduser() / NAME


def is_converted(folder: Path) -> bool:
    return all((folder / name).is_file() for name in ("model.bin", "config.json", "vocabulary.json", PIECES.name))


def check_source(folder: Path) -> None:
    """Refuse a folder that plainly does not hold the published files. Checksums wait for the conversion."""
    if not folder.is_dir():
        raise SeatUnavailableError(f"the encoder folder {folder} does not exist. {HOW_TO_SUPPLY}")
    for file in FILES:
        path = folder / file.name
        if not path.is_file():
            raise SeatUnavailableError(f"the encoder folder {folder} has no {file.name}. {HOW_TO_SUPPLY}")
        if path.stat().st_size != file.size:
            raise SeatUnavailableError(f"{path} is cut short, or belongs to another model. {HOW_TO_SUPPLY}")
