"""Which legacy encoding some bytes are in. A wrong guess garbles text in silence, so only a clear winner is sure."""

import re
from typing import NamedTuple

# The commonest come first, which settles ties.
_CODECS = (
    *("cp1252", "cp1251", "cp1250", "gb18030", "cp932", "cp949", "cp950", "euc_jp", "iso8859-2", "koi8-r"),
    *("cp1254", "cp1253", "cp1255", "cp1256", "cp1257", "cp874", "cp866", "mac-roman"),
)
_SAMPLE_WORDS = 1000
_AMPLE_BYTES = 100
_LEAST_SCORE = 0.1
_CLEAR_LEAD = 0.15
_MOST_NAMED = 3
# The library finds little coherence in any text of East Asia. This is what such text has, and at least how much of it.
_TYPICAL = {
    "cp949": ("[가-힣]", 0.9),
    **dict.fromkeys(("cp932", "euc_jp"), ("[ぁ-ヶ]", 0.3)),
    **dict.fromkeys(("gb18030", "cp950"), ("[的是不在一了有]", 0.03)),
}
_TYPICAL_COHERENCE = 0.5
# No byte below `0` is the second half of a character in any of these encodings.
_WORD = re.compile(rb"[0-\xff]+")


class Guess(NamedTuple):
    likely: tuple[str, ...]
    """The best first. Each gives a different text."""
    sure: bool


def guess(data: bytes) -> Guess:
    """Nothing is likely for UTF-8 with some stray bytes in it."""
    if _is_mostly_utf8(data):
        return Guess((), sure=False)
    words = dict.fromkeys(word[0] for word in _WORD.finditer(data) if not word[0].isascii())
    sample = b" ".join(list(words)[:_SAMPLE_WORDS])
    readings: dict[int, str] = {}
    for codec in _CODECS:
        if (text := _lossless(data, codec)) is not None:
            readings.setdefault(hash(text), codec)
    scores = {codec: score for codec in readings.values() if (score := _score(sample, codec)) is not None}
    best = max(scores.values(), default=0)
    likely = [codec for codec, score in scores.items() if best - score < _CLEAR_LEAD]
    ample = len(sample) - len(sample.decode("ascii", "ignore")) >= _AMPLE_BYTES
    return Guess(tuple(likely[:_MOST_NAMED]), sure=ample and len(likely) == 1 and best >= _LEAST_SCORE)


def _is_mostly_utf8(data: bytes) -> bool:
    valid = data.decode(errors="ignore")
    stray_bytes = len(data) - len(valid.encode())
    return 2 * (len(valid) - len(valid.encode("ascii", "ignore"))) >= stray_bytes


def _lossless(data: bytes, codec: str) -> str | None:
    try:
        text = data.decode(codec)
        return text if text.encode(codec) == data else None
    except UnicodeError:
        return None


def _score(sample: bytes, codec: str) -> float | None:
    """Codecs are tried one by one: given several, the library skips those that resemble one it has tried."""
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=[codec], preemptive_behaviour=False, enable_fallback=False).best()
    if match is None:
        return None
    return max(match.coherence, _TYPICAL_COHERENCE * _is_typical(str(match), codec)) - match.chaos


def _is_typical(text: str, codec: str) -> bool:
    if codec not in _TYPICAL:
        return False
    pattern, share = _TYPICAL[codec]
    return len(re.findall(pattern, text)) > share * sum(not each.isascii() for each in text)
