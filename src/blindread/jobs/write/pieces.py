"""One section of the source as the writer's pieces, and the way back from their replies to its text."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from blindread.formats.splice import Slot, Splicer
from blindread.jobs.write.line_ends import with_line_ends_of
from blindread.sighted.write import Piece
from blindread.text.retrace import padded_like
from blindread.text.sections import Section
from blindread.text.view import View


class Pieces:
    """In a summary, only the titles keep their places. All below them is one piece."""

    def __init__(self, splicer: Splicer, section: Section, *, summary: bool) -> None:
        self._splicer = splicer
        self._section = section
        titles = takewhile(lambda block: block.kind in ("heading", "meta") or not block.segments, section.blocks)
        self._spliced = list(titles) if summary else list(section.blocks)
        self._body = section.blocks[len(self._spliced) :]
        self._slots = splicer.slots(self._spliced)
        self.all = [
            Piece("", slot.template.text, slot.template.literals, partial(self._checked, slot)) for slot in self._slots
        ]
        if self._body:
            self.all.append(Piece("body", View.of(splicer.text, self._body).text, {}, str.strip))

    def _checked(self, slot: Slot, reply: str) -> str:
        reply = slot.template.checked(reply)
        self._splicer.fit(slot, reply)
        return reply

    def chunks(self, replies: Sequence[str]) -> list[str]:
        """The section's new text: a chunk for each block that keeps its place, then any summary."""
        section, text = self._section, self._splicer.text
        end = section.end if not self._body else self._body[0].start if self._spliced else section.start
        chunks = self._splicer.splice(section.start, end, self._spliced, dict(zip(self._slots, replies, strict=False)))
        if self._body:
            summary = self._splicer.summary(end, section.end, with_line_ends_of(text, replies[-1]))
            chunks.append(padded_like(text[end : section.end], summary))
        return chunks
