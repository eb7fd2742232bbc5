"""Running the exact checks on a page, and placing what they find."""

from collections.abc import Iterator, Mapping, Sequence

from blindread import checks
from blindread.checks.pairs import Pair, Setting
from blindread.jobs.page import Page, lacking
from blindread.jobs.sources import Counterpart
from blindread.log.events import Finding
from blindread.text.document import Block, Document, Mask, Prose


def findings(page: Page, lang: str, source: Counterpart | None, terms: Mapping[str, str]) -> dict[str, list[Finding]]:
    """By section."""
    placed = list(_pairs(page, source))
    setting = Setting(
        lang, source.shown.lang if source else None, page.document.layout, source.task if source else None
    )
    found: dict[str, list[Finding]] = {}
    for alarm in checks.check([pair for pair, _ in placed], setting, terms) if placed else ():
        start, end = (placed[alarm.index][1] + edge for edge in (alarm.start, alarm.end))
        said = Finding(
            quote="", kind=alarm.kind, severity=alarm.severity, comment=alarm.comment, source_quote=alarm.source_quote
        )
        found.setdefault(page.section_at(start), []).append(page.placed(said, start, end))
    for item in source.missing if source else ():
        comment = "The source has this entry, and the translation does not."
        found.setdefault(page.sections[-1].id, []).append(
            lacking("untranslated", "minor", comment, item.prose.text, item.where)
        )
    return found


def _pairs(page: Page, source: Counterpart | None) -> Iterator[tuple[Pair, int]]:
    """Each with the offset of its text in the page."""
    if source and source.document:
        for theirs, own in source.matches:
            if any(block.segments for block in own):
                yield Pair(_prose(page.document, own), _prose(source.document, theirs)), own[0].start
        return
    for block in page.document.blocks:
        if item := block.item:
            yield Pair(item.prose, item.source, item.where, item.comment, item.plural, item.seconds), block.start


def _prose(document: Document, blocks: Sequence[Block]) -> Prose:
    start = blocks[0].start
    masks = (Mask(mask.start - start, mask.end - start, mask.shown) for block in blocks for mask in block.masks)
    return Prose(document.text[start : blocks[-1].end], tuple(masks))
