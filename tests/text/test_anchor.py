import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blindread.text.anchor import Found, Missing, Repeated, anchor


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("text", "quote", "meant"),
    [
        ("明日は図書館で本を返します。", "図書館", "図書館"),
        ("😀 It’s “fine” here.", 'It\'s "fine"', "It’s “fine”"),
        ("The pump\n  stops at noon.", "pump stops", "pump\n  stops"),
        ("我们在图书\n馆看书。", "图书馆", "图书\n馆"),
        (nfd("Un café noir."), "café noir", nfd("café noir")),
        ("버전을 올린다.", nfd("올린다"), "올린다"),
        ("Turn the **oven** off.", "the oven off", "the **oven** off"),
        ("See the map today.", "the [map](https://example.org) today", "the map today"),
        ("Salt &amp; pepper, 2\\*3.", "Salt & pepper", "Salt &amp; pepper"),
        ("The pump stops.", '"pump stops"', "pump stops"),
        ("今天下雨，我们在家。", "下雨, 我们在家.", "下雨，我们在家。"),
        ("The ﬁrst oﬀer.", "first offer", "ﬁrst oﬀer"),
        ("ثم ذَهَبَ الولد", "ذهب", "ذَهَبَ"),
        ("ثم وذهبَ الولد", "ذهب", "ذهب"),
        ("שָׁלוֹם לך", "שלום", "שָׁלוֹם"),
        ("I ❤\ufe0f it", "I ❤ it", "I ❤\ufe0f it"),
        ("Die Wasserpumpe steht.", "pumpe", "pumpe"),
    ],
)
def test_a_quote_is_found(text, quote, meant):
    assert anchor(text, quote) == Found(text.index(meant), text.index(meant) + len(meant))


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("The pump stops at noon.", "The pump explodes when wet."),
        ("The pump stops at noon.", "The pump stops at noon and at night."),
        ("The pump stops at noon.", "pump ... noon"),
        ("The pump stops at noon.", "**"),
        (nfd("Un café noir."), "cafe"),
        (nfd("각자"), nfd("가")),
    ],
)
def test_an_invented_quote_is_attached_to_nothing(text, quote):
    assert anchor(text, quote) == Missing()
    assert anchor(text, quote, context=text) == Missing()


def test_a_repeated_quote_needs_its_context():
    text = "Stir well. Add salt. Stir well."
    assert anchor(text, "Stir well.", "Add salt. Stir well.") == Found(21, 31)
    for useless in (None, "Stir well.", text, "Add sugar. Stir well."):
        assert anchor(text, "Stir well.", useless) == Repeated(2)
    assert "twice" in Repeated(2).reason


def test_context_outranks_an_exact_match_elsewhere():
    assert anchor("Stir well. Add salt. Stir\nwell.", "Stir well.", "salt. Stir well.") == Found(21, 31)


def test_a_whole_word_outranks_part_of_one():
    assert anchor("An onion is on it.", "on") == Found(12, 14)
    assert anchor("कमी है और कम है", "कम") == Found(10, 12)
    assert anchor("पानी नी", "नी") == Found(5, 7)
    assert anchor("ที่นี่ ที", "ที") == Found(7, 9)


@given(st.text("ab é図*\n", min_size=1, max_size=30), st.data())
def test_words_that_are_in_the_text_are_never_called_missing(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    quote = text[start : data.draw(st.integers(start + 1, len(text)))]
    assert isinstance(anchor(text, quote), Missing) == (not quote.strip())
