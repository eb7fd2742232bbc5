"""Knowing a paragraph again after a person has changed some of it, from a few hashes and not its text."""

import heapq
import zlib
from collections import Counter
from collections.abc import Mapping

_LETTERS = 6
_SAMPLES = 6
_DIGITS = 4


def sample(text: str) -> str:
    """The lowest hashes of its runs of letters. An edit leaves most of them."""
    return "".join(f"{each:0{_DIGITS}x}" for each in heapq.nsmallest(_SAMPLES, _runs(text)))


def pairs(samples: Mapping[int, str], texts: Mapping[int, str]) -> dict[int, int]:
    """For each sample, the one text that has most of it. A paragraph that was split or joined has none."""
    runs = {index: {f"{each:0{_DIGITS}x}" for each in _runs(text)} for index, text in texts.items()}
    found = {}
    for index, spelt in samples.items():
        own = {spelt[at : at + _DIGITS] for at in range(0, len(spelt), _DIGITS)}
        shares = heapq.nlargest(2, ((len(own & each), place) for place, each in runs.items()))
        if not shares or 2 * shares[0][0] < len(own) or len({count for count, _ in shares}) < len(shares):
            continue
        best = shares[0][1]
        if not any((own - runs[best]) & runs.get(beside, set()) for beside in (best - 1, best + 1)):
            found[index] = best
    claims = Counter(found.values())
    return {index: place for index, place in found.items() if claims[place] == 1}


def _runs(text: str) -> set[int]:
    plain = " ".join(text.split())
    starts = range(max(len(plain) - _LETTERS, 0) + 1)
    return {zlib.crc32(plain[at : at + _LETTERS].encode(errors="replace")) % 16**_DIGITS for at in starts}
