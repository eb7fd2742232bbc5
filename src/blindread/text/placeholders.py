"""What a program fills in later, in running text."""

import re

from blindread.text.document import Mask, Prose

PLACEHOLDER = re.compile(r"[%$]?\{[A-Za-z_\d][\w.]*\}|%(?:\d+\$|\(\w+\))?[sd@](?![A-Za-z])", re.ASCII)


def masks(prose: Prose, *, in_message: bool) -> list[Mask]:
    """The placeholders outside the masks that `prose` has already. A program's message has more kinds than prose."""
    found = (Mask(*each.span(), each[0]) for each in PLACEHOLDER.finditer(prose.text))
    return [new for new in found if not any(old.start < new.end and new.start < old.end for old in prose.masks)]
