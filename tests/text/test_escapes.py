import pytest

from blindread.text.escapes import raw_offset


@pytest.mark.parametrize(
    ("raw", "decoded"),
    [
        ("Tea &amp; a map X", "Tea & a map X"),
        ("Tea &amp; then X", "Tea &amp; then X"),
        (r"Tea\nthen X", "Tea\nthen X"),
        (r"Tea\nthen X", r"Tea\nthen X"),
        (r"\\\\host \u00e9 X", r"\\host é X"),
        (r"\\host X", r"\\host X"),
    ],
)
def test_an_escape_of_another_format_is_plain_text(raw, decoded):
    assert raw_offset(raw, (0, len(raw)), decoded, decoded.index("X")) == raw.index("X")
