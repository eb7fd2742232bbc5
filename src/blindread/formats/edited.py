"""Saving a text file that has no way to name its encoding but a byte order mark."""

from collections.abc import Sequence

from blindread.formats.encoding import Decoded, encode
from blindread.formats.patching import Edit, can_hold, patched


def edited(decoded: Decoded, edits: Sequence[Edit]) -> bytes:
    """In its own encoding if that can hold the new text, and otherwise in UTF-8 with the mark."""
    text = patched(decoded.text, edits)
    if can_hold(decoded.encoding, text):
        return encode(text, decoded.encoding, decoded.bom)
    return encode(text, "utf-8", bom=True)
