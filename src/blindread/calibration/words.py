"""Counting words, also in scripts that put no space between them."""

import regex

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")


def count_words(text: str) -> int:
    """Two characters of an unspaced script count as one word."""
    spaced, unspaced = _UNSPACED.subn(" ", text)
    return sum(any(map(str.isalnum, each)) for each in spaced.split()) + (unspaced + 1) // 2
