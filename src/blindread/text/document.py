"""A document as every format hands it over: one text, and spans that say which parts of it are prose.

All offsets count code points in `Document.text`, with the end excluded.
"""

from dataclasses import dataclass
from typing import Literal

BlockKind = Literal["heading", "paragraph", "table", "code", "meta", "other"]


@dataclass(frozen=True, slots=True)
class Mask:
    """A stretch that is not prose, such as code, a link's address or a tag. A reader sees `shown` in its place."""

    start: int
    end: int
    shown: str = ""


@dataclass(frozen=True, slots=True)
class Segment:
    """Prose that a writer replaces as a whole: a paragraph or heading without its markers, a cell, a value."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, paragraph, table, fence or the like. Only a `paragraph` is ever cut between two sections.

    Segments are in order and do not overlap, and so are masks. A mask lies wholly inside one segment or outside all.
    What is in neither, such as a bullet or a table's pipes, is layout: a reader sees it and a writer leaves it.
    """

    kind: BlockKind
    start: int
    end: int
    segments: tuple[Segment, ...] = ()
    masks: tuple[Mask, ...] = ()
    level: int = 0
    """A heading's depth, from 1."""


@dataclass(frozen=True, slots=True)
class Document:
    """Blocks are in order and do not overlap. No reader sees what lies between them."""

    text: str
    blocks: tuple[Block, ...]
    format: str
    encoding: str = "utf-8"
    """The codec that turns `text` back into the file's bytes, after the byte order mark if `bom` is set."""
    bom: bool = False
