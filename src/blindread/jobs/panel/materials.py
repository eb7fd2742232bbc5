"""Cutting documents into the materials that readers are given one at a time."""

from dataclasses import dataclass, replace

from blindread.jobs.page import Page
from blindread.log.events import Finding
from blindread.log.plans import Mark
from blindread.text.digest import content_ids
from blindread.text.document import Block, Document
from blindread.text.sections import Section, split


@dataclass(frozen=True, slots=True)
class Material:
    stage: int
    page: Page
    document: str
    section: str

    @property
    def text(self) -> str:
        return self.page.views[self.section].text

    def find(self, quote: str, context: str | None = None) -> Finding:
        return self.page.finding(self.section, quote=quote, context=context, kind="", severity=None, comment="")

    def mark(self, found: Finding) -> Mark:
        passage, offset = (found.place.passage, found.place.offset) if found.place else (self.section, None)
        return Mark(quote=found.quote, passage=passage, offset=offset)


def staged(path: str, document: Document, size: int) -> Page:
    """A short file is one stage. In a long one, a stage takes in sections until it has a quarter of `size`.

    Where a stage ends depends on nothing after it, so an edit leaves the stages before it alone.
    """
    text = document.text
    least = size // 4 if len(text.encode()) > size else size + 1
    groups: list[list[Section]] = []
    for section in (each for each in split(document, size) if any(block.segments for block in each.blocks)):
        if not groups or len(text[groups[-1][0].start : section.start].encode()) >= least:
            groups.append([])
        groups[-1].append(section)
    ids = content_ids(text[group[0].start : group[-1].end] for group in groups)
    stages = [
        Section(id_, own[0].start, own[-1].end, tuple(_with_code(document, each) for s in own for each in s.blocks))
        for id_, own in zip(ids, groups, strict=True)
    ]
    return Page(path, document, stages)


def _with_code(document: Document, block: Block) -> Block:
    """What a reviewer sees as `[code]` or `[link]` is often the very thing that a spec specifies."""
    shown = (replace(m, shown=document.text[m.start : m.end]) if m.shown in _STAND_INS else m for m in block.masks)
    return replace(block, masks=tuple(shown))


_STAND_INS = ("[code]", "[math]", "[link]")
