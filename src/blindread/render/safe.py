"""Text from documents and models stays text: it can neither drive a terminal nor reorder what is around it."""

import json
import re

from blindread.text.lines import LINE_END

_UNSAFE = r"\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_CONTROL = re.compile(rf"[\x00-\x1f{_UNSAFE}]")
_LEFT_BY_JSON = re.compile(f"[{_UNSAFE}]")


def one_line(text: str) -> str:
    """Each control character becomes one harmless character, so that columns still line up."""
    return _CONTROL.sub(lambda found: " " if found[0] in "\t\n\r" else "\ufffd", text)


def lines(text: str) -> list[str]:
    return [one_line(line) for line in LINE_END.split(text)]


def as_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return _LEFT_BY_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
