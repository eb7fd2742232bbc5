"""Which scripts mark the ends of their words, as the insides of character classes."""

SPACED = r"0-9A-Za-z\u00c0-\u0dff\u1e00-\u1fff"
"""Digits, and the scripts from Latin to Sinhala, whose words a space or a mark ends. Hangul's take particles."""

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""The scripts that put no space between words. It needs the `regex` module."""
