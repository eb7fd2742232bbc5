import random
from contextlib import suppress

import pytest

from blindread.errors import InputError
from blindread.formats import srt, vtt
from blindread.formats.base import File
from blindread.text.document import Mask, Prose

SRT = (
    "1\n00:00:01,000 --> 00:00:02,500\n{\\an8}If it <i>rains</i>,\nwe stay in.\n\n"
    "2\n00:01:02,500 --> 00:01:04,000\nCafé?\n"
)
VTT = (
    "WEBVTT MARKER\nLanguage: en\n\nSTYLE\n::cue { color: MARKER }\n\n"
    "MARKER\n00:01.000 --> 00:02.500 line:0\n<v Ann>Salt &amp; pepper\n\nNOTE MARKER\nMARKER\n\n"
    "01:02.500 --> 01:04.000\nCafé?\n"
)
BOTH = pytest.mark.parametrize(("format_", "text"), [(srt.FORMAT, SRT), (vtt.FORMAT, VTT)], ids=["srt", "vtt"])
CHINESE = [
    "如果下雨\nIf it rains",
    "我们就用 GPT\n待在家里\nwe stay in",
    "It means\nhome",
    "家的意思\nWe say 家 for it",
]
GERMAN = [
    "Wenn es morgen regnet, bleiben wir zu Hause.\nIf it rains tomorrow, we will stay at home.",
    "Das ist eine wirklich gute Idee,\nfinde ich jedenfalls.\nThat is a really good idea, I think.",
    "Wir können zusammen einen Kuchen backen.\nWe could bake a cake together,\nand then we could eat it.",
    "Ich habe aber keine Eier mehr.\nBut I have no eggs left in the house.",
]


def track(cues, name="", lang=None):
    text = "\n".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{cue}\n" for n, cue in enumerate(cues, 1))
    return File(text.encode(), name, lang=lang)


def texts(format_, file):
    return [item.prose.text for item in format_.catalog(file).items]


@BOTH
def test_cues_have_times_and_places(format_, text):
    catalog = format_.catalog(File(text.encode()))
    first, second = catalog.items
    assert (catalog.layout, first.kind, first.key, first.seconds) == ("speech", "cue", "1", (1, 2.5))
    assert (second.seconds, text[slice(*second.span)]) == ((62.5, 64), "Café?")
    assert "MARKER" not in format_.read(File(text.encode())).text


def test_tags_are_masks_and_entities_are_decoded():
    assert srt.FORMAT.catalog(File(SRT.encode())).items[0].prose.masks == (Mask(0, 6), Mask(12, 15), Mask(20, 24))
    assert vtt.FORMAT.catalog(File(VTT.encode())).items[0].prose == Prose("<v Ann>Salt & pepper", (Mask(0, 7),))


@BOTH
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_writing_keeps_the_bytes(format_, text, encoding):
    text = text.replace("\n", "\r\n")
    file = File(text.encode(encoding), encoding=encoding)
    assert format_.write(file, None, {item.key: item.prose for item in format_.catalog(file).items}) == file.data
    assert format_.write(file, None, {"2": Prose("Thé\nou ?")}) == text.replace("Café?", "Thé\r\nou ?").encode(encoding)


@BOTH
@pytest.mark.parametrize("new", ['a "b" \\n', "1 < 2 &amp; 3", " outer ", "two\nlines 🙂", "42", "a --> b", "NOTE", ""])
def test_new_text_is_read_back(format_, text, new):
    file = File(text.encode("cp1252"), encoding="cp1252")
    written = format_.write(file, "de", {"1": Prose(new), "2": Prose(new)})
    assert texts(format_, File(written, encoding="cp1252")) == [new, new]


@BOTH
def test_new_text_cannot_end_a_cue_or_make_one(format_, text):
    new = Prose("\nOne\r\n \n3\n00:00:05,000 --> 00:00:06,000\n00:00:05.000 - 00:00:06.000\nTwo\n\n")
    first, second = texts(format_, File(format_.write(File(text.encode()), None, {"1": new})))
    assert (first[:3], first[-3:], second) == ("One", "Two", "Café?")


def test_a_translation_declares_its_language_and_keeps_tags():
    written = vtt.FORMAT.write(File(VTT.encode()), "pt-BR", {"1": Prose("<v Ann>Sal & <b>", (Mask(0, 7),))})
    assert b"<v Ann>Sal &amp; &lt;b&gt;\n" in written
    assert vtt.FORMAT.catalog(File(written)).lang == "pt-BR"


def test_an_empty_cue_can_be_filled():
    assert texts(srt.FORMAT, File(srt.FORMAT.write(track(["", "Two"]), None, {"1": Prose("One")}))) == ["One", "Two"]


def test_source_in_another_script_is_never_prose():
    cues = [*CHINESE, "好的\nAgreed"]
    assert texts(srt.FORMAT, track(cues)) == ["如果下雨", "我们就用 GPT\n待在家里", "", "家的意思", "好的"]
    assert srt.FORMAT.catalog(track(cues)).items[1].source == Prose("we stay in")
    assert texts(srt.FORMAT, track(cues, lang="en"))[0] == "If it rains"
    assert texts(srt.FORMAT, track(cues, "film.en.srt"))[0] == "If it rains"


def test_source_in_another_language_is_never_prose():
    assert [text.split()[-1] for text in texts(srt.FORMAT, track(GERMAN))] == [
        "Hause.",
        "jedenfalls.",
        "backen.",
        "mehr.",
    ]


def test_two_lines_in_one_language_are_both_prose():
    lines = [line for cue in GERMAN for line in cue.split("\n")[-1:]]
    cues = [f"{one}\n{other}" for one, other in zip(lines, reversed(lines), strict=True)]
    assert texts(srt.FORMAT, track(cues)) == cues


def test_a_bilingual_file_keeps_its_source_until_it_gets_another_language():
    file = track([*CHINESE, "好的\nAgreed"])
    assert [blank.key for blank in srt.FORMAT.blanks(file, "zh-CN") if not blank.existing] == ["3"]
    assert "意思是\nIt means\nhome\n" in srt.FORMAT.write(file, "zh-CN", {"3": Prose("意思是")}).decode()
    new = {blank.key: Prose("Ja") for blank in srt.FORMAT.blanks(file, "de")}
    assert texts(srt.FORMAT, File(srt.FORMAT.write(file, "de", new))) == ["Ja"] * 5


def test_damaged_times_name_their_line():
    with pytest.raises(InputError, match="line 7"):
        srt.FORMAT.catalog(File(SRT.replace("500 -->", "500 ->").encode()))


@BOTH
def test_damage_raises_nothing_else(format_, text):
    chance = random.Random(1)
    for _ in range(300):
        data = bytearray(text.encode())
        for _ in range(4):
            data[chance.randrange(len(data))] = chance.choice(b"\n\r<>&:-0 {")
        with suppress(InputError):
            format_.write(File(bytes(data)), "de", {"1": Prose("x")})
