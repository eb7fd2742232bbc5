"""Plant wrong words: real words of the same language and shape, in a place where they do not belong."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import regex

from blindread.seats.builtin.encoder import Encoder
from blindread.seats.builtin.words import Span, find_words
from training.corpus import Passage

_FUNCTION_WORDS = 40
"""The commonest words of a language carry grammar more than meaning, and are left alone."""
_CODE = regex.compile(r"`[^`]*`|\w+(?:[./_@=:]+\w+)+", regex.ASCII)
_SHAPES = {
    "ko": regex.compile(r"\p{Hangul}+(?P<ending>\p{Hangul})"),
    "ja": regex.compile(r"\p{Han}{2,}(?P<ending>\p{Hiragana}*)|[\p{Katakana}ー]{3,}"),
    "zh": regex.compile(r"\p{Han}{2,}(?P<ending>)"),
    "ru": regex.compile(r"\p{Cyrillic}[а-яё]+(?P<ending>[а-яё]{2})"),
}
_LATIN_SHAPE = regex.compile(r"\p{Latin}[\p{Ll}&&\p{Latin}]+(?P<ending>\p{Ll}{2})", regex.VERSION1)


class Planter:
    """Swaps content words for others from the same passages.

    The new word has the old one's ending and capital, so it mostly keeps the grammar and breaks only the sense. It is
    drawn as often as it occurs, so rarity does not give it away, or else `evenly`, which favours rare words and
    words from other subjects.
    """

    def __init__(self, encoder: Encoder, language: str, passages: Iterable[Passage], *, evenly: bool = False) -> None:
        self._encoder = encoder
        self._language = language
        self._shape = _SHAPES.get(language, _LATIN_SHAPE)
        counts = Counter(p.text[start:end] for p in passages for start, end in self._words(p.text))
        commonest = {word for word, _ in counts.most_common(_FUNCTION_WORDS)}
        self._content = {word for word in counts if self._is_content(word, counts, commonest)}
        self._alike: dict[tuple[str | None, bool], list[str]] = defaultdict(list)
        for word in filter(self._content.__contains__, counts if evenly else counts.elements()):
            self._alike[self._kind(word)].append(word)

    def plant(self, passage: Passage, count: int, rng: random.Random) -> Passage:
        """`passage` with up to `count` wrong words, which are its `faults`."""
        text = passage.text
        sites = [(start, end) for start, end in self._words(text) if text[start:end] in self._content]
        planted, position, faults = "", 0, []
        for start, end in sorted(rng.sample(sites, min(count, len(sites)))):
            if wrong := self._replacement(text[start:end], rng):
                planted += text[position:start] + wrong
                faults.append((len(planted) - len(wrong), len(planted)))
                position = end
        return replace(passage, text=planted + text[position:], faults=tuple(faults))

    def _replacement(self, word: str, rng: random.Random) -> str | None:
        draws = rng.choices(self._alike[self._kind(word)], k=10)
        return next((other for other in draws if other[:2] != word[:2]), None)

    def _is_content(self, word: str, counts: Counter[str], commonest: set[str]) -> bool:
        is_name = word[0].isupper() and self._language != "de" and word.lower() not in counts
        return bool(self._shape.fullmatch(word)) and not is_name and word.lower() not in commonest

    def _kind(self, word: str) -> tuple[str | None, bool]:
        match = self._shape.fullmatch(word)
        return match["ending"] if match else None, word[0].isupper()

    def _words(self, text: str) -> Iterator[Span]:
        ends = {end for _, end in self._encoder.tokenize(text).spans}
        return find_words(_CODE.sub(lambda match: " " * len(match[0]), text), ends)
