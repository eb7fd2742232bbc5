"""New text takes the line ends of the file that it goes into."""

from blindread.text.lines import LINE_END


def with_line_ends_of(model: str, text: str) -> str:
    line_end = LINE_END.search(model)
    return LINE_END.sub(line_end[0] if line_end else "\n", text)


def only_line_end(text: str) -> str | None:
    """None if it mixes several kinds, or has none."""
    found = set(LINE_END.findall(text))
    return found.pop() if len(found) == 1 else None
