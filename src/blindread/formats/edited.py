"""A text file with some of its stretches replaced."""

from collections.abc import Iterable

from blindread.errors import InputError
from blindread.formats.encoding import Decoded, encode


def edited(decoded: Decoded, edits: Iterable[tuple[int, int, str]]) -> bytes:
    """If its encoding cannot hold the new text, it becomes UTF-8, and says so with a byte order mark."""
    parts, at = [], 0
    for start, end, new in sorted(edits):
        parts += decoded.text[at:start], new
        at = end
    text = "".join(parts) + decoded.text[at:]
    try:
        return encode(text, decoded.encoding, decoded.bom)
    except InputError:
        return encode(text, "utf-8", bom=True)
