"""Keeping keys out of messages and the log."""

import os
import re

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_SHORTEST_KEY = 8


def redact(text: str) -> str:
    """The text without the value of any variable that is named like a key."""
    for name, value in os.environ.items():
        if len(value) >= _SHORTEST_KEY and _SECRET_NAME.search(name):
            text = text.replace(value, "[key]")
    return text
