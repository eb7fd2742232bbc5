"""The source of a document, matched to it section by section."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from blindread.jobs.page import Page
from blindread.log.events import SourceShown
from blindread.text.align import align, outline
from blindread.text.document import Block, Document
from blindread.text.view import View


@dataclass(frozen=True, slots=True)
class Counterpart:
    shown: SourceShown
    views: Mapping[str, str]
    """What a judge reads as each section's source."""
    task: str | None = None
    dropped: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Whole sections of the source that match nothing, under the section that they would have followed."""


def aligned(page: Page, source_path: str, source: Document) -> Counterpart:
    targets = [(section.id, block) for section in page.sections for block in section.blocks]
    matches = align(
        [outline(source.text, block) for block in source.blocks],
        [outline(page.document.text, block) for _, block in targets],
    )
    matched: dict[str, list[Block]] = {section.id: [] for section in page.sections}
    dropped: dict[str, list[str]] = {}
    passages: dict[str, str] = {}
    section = page.sections[0].id
    for is_dropped, run in groupby(matches, key=lambda match: not match.target):
        if is_dropped:
            loose, *headed = _at_headings([source.blocks[index] for match in run for index in match.source])
            matched[section] += loose
            for blocks in headed:
                if len(blocks) > 1:
                    dropped.setdefault(section, []).append(View.of(source.text, blocks).text)
                else:
                    matched[section] += blocks
            continue
        for match in run:
            blocks = [source.blocks[index] for index in match.source]
            for section in dict.fromkeys(targets[index][0] for index in match.target):
                matched[section] += blocks
            passages |= {page.passages[targets[index][1].start]: _raw(source, blocks) for index in match.target}
    sections = {id_: _raw(source, blocks) for id_, blocks in matched.items()}
    shown = SourceShown(path=page.path, source_path=source_path, sections=sections, passages=passages)
    return Counterpart(shown, {id_: View.of(source.text, each).text for id_, each in matched.items()}, None, dropped)


def _at_headings(blocks: Sequence[Block]) -> list[list[Block]]:
    """What comes before the first heading, and then each heading with its blocks."""
    runs: list[list[Block]] = [[]]
    for block in blocks:
        if block.kind == "heading":
            runs.append([])
        runs[-1].append(block)
    return runs


def _raw(document: Document, blocks: Sequence[Block]) -> str:
    return "\n\n".join(document.text[block.start : block.end] for block in blocks)
