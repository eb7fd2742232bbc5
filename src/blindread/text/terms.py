"""Whether a text uses a term."""

import re
import unicodedata
from functools import lru_cache

_SPACED = r"0-9A-Za-z\u00c0-\u0dff\u1e00-\u1fff"


def mentions(text: str, term: str) -> bool:
    """Whatever the case, and with any short ending. Where words run on or take particles, anywhere."""
    return bool(_pattern(term, ending=3).search(unicodedata.normalize("NFC", text)))


def replace(text: str, term: str, rendering: str) -> str:
    return _pattern(term, ending=0).sub(lambda _: rendering, text)


@lru_cache(maxsize=4096)
def _pattern(term: str, ending: int) -> re.Pattern[str]:
    term = unicodedata.normalize("NFC", term.strip())
    words = r"\s+".join(map(re.escape, term.split()))
    before = f"(?<![{_SPACED}])" if re.match(f"[{_SPACED}]", term) else ""
    after = f"[{_SPACED}]{{0,{ending}}}(?![{_SPACED}])" if re.search(f"[{_SPACED}]$", term) else ""
    return re.compile(f"{before}{words}{after}", re.IGNORECASE)
