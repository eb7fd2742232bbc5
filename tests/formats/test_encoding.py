import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blindread.errors import InputError, UsageError
from blindread.formats.encoding import Decoded, decode, encode

UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], include_characters="\r\n\t")), st.sampled_from(UNICODE))
def test_marked_text_round_trips(text, encoding):
    assert decode(encode(text, encoding, bom=True)) == Decoded(text, encoding, bom=True)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.binary())
def test_any_bytes_are_refused_or_come_back_the_same(data):
    try:
        decoded = decode(data)
    except InputError:
        return
    assert encode(decoded.text, decoded.encoding, decoded.bom) == data


@pytest.mark.parametrize("text", ["", "Café?\r\nYes.\rNo.\n", "A \x1b[1mbold\x1b[0m word."])
def test_utf8_is_the_default(text):
    assert decode(text.encode()) == Decoded(text, "utf-8", bom=False)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Tea", "Чай уже готов.", "一杯茶。\r\n今天下雨。\r\n", "차 한 잔 주세요."])
def test_unmarked_utf16_is_recognized(text, encoding):
    assert decode(text.encode(encoding)) == Decoded(text, encoding, bom=False)


@pytest.mark.parametrize(
    ("name", "encoding"), [("EUC-KR", "euc_kr"), ("utf-8-sig", "utf-8"), ("utf-16", "utf-16-be"), ("U32", "utf-32-le")]
)
def test_a_named_encoding_adds_no_mark(name, encoding):
    assert decode("차 한 잔.".encode(encoding), name) == Decoded("차 한 잔.", encoding, bom=False)


def test_a_mark_outranks_the_named_encoding():
    assert decode("Café".encode("utf-8-sig"), "cp1252") == Decoded("Café", "utf-8", bom=True)


@pytest.mark.parametrize("name", ["klingon", "base64", "rot13", "idna", ""])
def test_a_name_that_is_no_text_encoding_is_refused(name):
    with pytest.raises(UsageError, match="not a text encoding"):
        decode(b"Tea", name)


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(256)), bytes(64), b"\1\2\3\4", b"abc\0defg"]
)
def test_binary_data_is_refused(data):
    with pytest.raises(InputError, match="binary"):
        decode(data)


def test_invalid_bytes_are_refused_with_their_line():
    with pytest.raises(InputError, match=r"^line 4 is not valid UTF-8 \(byte 0xE9\).*--encoding.*$"):
        decode("a\r\nb\rc\nCafé au lait".encode("cp1252"))


def test_cut_off_utf16_is_refused():
    with pytest.raises(InputError, match="line 2 is not valid UTF-16-LE"):
        decode(encode("a\nb", "utf-16-le", bom=True)[:-1])


def test_a_character_that_the_encoding_lacks_is_named():
    with pytest.raises(InputError, match="'茶' cannot be written as CP1252"):
        encode("Thé, 茶", "cp1252", bom=False)
