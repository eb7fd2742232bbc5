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


RUSSIAN = (
    "Перед началом работы откройте клапан и подождите десять секунд. Если насос не включается, проверьте, "
    "есть ли вода в баке, и повторите попытку. После остановки закройте крышку."
)
KOREAN = (
    "작업을 시작하기 전에 밸브를 열고 십 초 동안 기다리세요. 펌프가 켜지지 않으면 물통에 물이 있는지 "
    "확인한 다음 다시 시도합니다. 멈춘 뒤에는 뚜껑을 닫으세요."
)


@pytest.mark.parametrize(("text", "encoding"), [(RUSSIAN, "cp1251"), (RUSSIAN[6:], "koi8-r"), (KOREAN, "cp949")])
def test_a_sure_guess_is_used_with_one_warning(text, encoding, caplog):
    for _ in range(2):
        assert decode(text.encode(encoding)) == Decoded(text, encoding, bom=False)
    assert [encoding in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(("text", "encoding"), [(RUSSIAN[:40], "cp1251"), ("Le thé est très chaud. " * 99, "cp1252")])
def test_an_unsure_guess_is_only_named(text, encoding):
    with pytest.raises(InputError, match=f"--encoding.*perhaps.*{encoding}"):
        decode(text.encode(encoding))


def test_utf8_with_a_stray_byte_is_not_guessed_at():
    with pytest.raises(InputError, match=r"line 2 is not valid UTF-8.*that it has\.$"):
        decode(RUSSIAN.encode() + b"\n\x96")


@pytest.mark.parametrize(("text", "label"), [("Café", "cp1252"), (KOREAN, "euc-kr"), ("Café", "ascii")])
def test_plain_utf8_outranks_a_legacy_label(text, label):
    assert decode(text.encode(), label) == Decoded(text, "utf-8", bom=False)


def test_a_word_that_is_utf8_by_chance_keeps_its_label():
    assert decode("茅台".encode("gbk"), "gbk").text == "茅台"


def test_binary_data_is_refused_with_its_line():
    with pytest.raises(InputError, match=r"binary.*line 3"):
        decode(b"a\r\nb\nc\0")
