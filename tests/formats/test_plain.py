import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blindread.formats.plain import parse
from blindread.text.document import Segment


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_blank_lines_part_paragraphs(line_end):
    text = "\n  One\n  two. \n \t\n\n# Three\n".replace("\n", line_end)
    assert [text[block.start : block.end] for block in parse(text)] == [f"One{line_end}  two.", "# Three"]


@pytest.mark.parametrize(
    ("before", "address", "after"),
    [
        ("See ", "https://example.org/a?b=1&c[]=2#d", "."),
        ("(See ", "https://example.org/Tea_(meal)", ")."),
        ("“", "www.example.org", "”, she said."),
        ("Write to <", "ana.b+tea@mail.example.org", ">."),
        ("请看", "https://example.org/a", "，然后回来。"),
        ("", "https://example.org", "를 보세요."),
        ("", "https://example.org/", "を見てください。"),
        ("See ", "https://example.org/wiki/녹차", " too."),
    ],
)
def test_an_address_is_masked_without_the_prose_around_it(before, address, after):
    text = before + address + after
    (mask,) = parse(text)[0].masks
    assert text[mask.start : mask.end] == mask.shown == address


def test_what_only_resembles_an_address_is_prose():
    assert parse("Ask @ana about tea@1.2.3, http:// and www.")[0].masks == ()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"a茶 \t\r\n\0\u3000\u2028.@()", "https://", "b.org"])).map("".join))
def test_only_white_space_is_left_out(text):
    blocks = parse(text)
    assert [word for block in blocks for word in text[block.start : block.end].split()] == text.split()
    for block in blocks:
        assert block.segments == (Segment(block.start, block.end),)
        edges = [block.start, *(edge for mask in block.masks for edge in (mask.start, mask.end)), block.end]
        assert edges == sorted(edges)
