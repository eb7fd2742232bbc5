"""One entry as a writer gets it, and what its new text must keep."""

import re

from blindread.errors import ReplyError
from blindread.formats.items import with_placeholders
from blindread.text import icu
from blindread.text.document import Layout, Prose, Segment
from blindread.text.template import TOKEN, Template

_FILLED_IN_ORDER = re.compile(r"%[-+ #0]*\d*(?:\.\d+)?[hlq]*[A-Za-z@]|\{\}")


class Message:
    def __init__(self, source: Prose, layout: Layout, lang: str | None) -> None:
        """With a `lang`, an ICU message is given the plural forms that the language needs."""
        if lang and layout == "strings" and not source.masks:
            source = Prose(icu.with_forms(source.text, lang))
        source = with_placeholders(source, layout)
        text = self._text = source.text
        start = min([len(text) - len(text.lstrip()), *(mask.start for mask in source.masks[:1])])
        end = max([len(text.rstrip()), *(mask.end for mask in source.masks[-1:])])
        self._around = text[:start], text[end:]
        self._is_message = layout == "strings"
        self.template = Template.of(text, Segment(start, end), source.masks)

    def checked(self, reply: str) -> str:
        reply = self.template.checked(reply)
        if not self._is_message:
            return reply
        in_order = [token for token, literal in self.template.literals.items() if _FILLED_IN_ORDER.fullmatch(literal)]
        if [token for token in TOKEN.findall(reply) if token in in_order] != in_order:
            raise ReplyError(f"{', '.join(in_order)} are filled in by position, and must stay in that order")
        if icu.structure(self.filled(reply)) != icu.structure(self._text):
            raise ReplyError("it breaks the message's plural or select syntax. Keep those tokens in their order")
        return reply

    def filled(self, reply: str) -> str:
        if reply == self.template.text:
            return self._text
        return self.template.fill(reply, lambda mask: self._text[mask.start : mask.end]).join(self._around)
