import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO

import pytest
from PIL import Image
from pypdfium2 import PdfDocument

from blindread.errors import InputError
from blindread.formats.base import File
from blindread.formats.pdf import FORMAT
from blindread.formats.pdf.lines import Line
from blindread.formats.pdf.paragraphs import join
from tests.web.browser import chromium


def pdf(*pages, trailer="", rotate=0, first=""):
    """Each page is a list of lines: their distance from the top, their text, and perhaps their size and left edge.

    Each page's content begins with `first`.
    """

    def show(y, text, size=10, left=72):
        return f"BT /F {size} Tf {left} {792 - y} Td ({text}) Tj ET"

    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    font = f"/Rotate {rotate}/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>"
    for lines in pages:
        content = "\n".join([first, *(show(*line) for line in lines)])
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{font}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return File(f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode())


def read(file):
    return [(item.where, item.level, item.prose.text) for item in FORMAT.catalog(file).items]


SAMPLE = pdf(
    [
        (40, "Kettle manual"),
        (100, "Daily care", 16),
        (130, "Rinse the kettle before you fill it, and de-"),
        (142, "scale it once a month with water from the"),
        (154, "tap."),
        (166, "1. Open the lid."),
        (178, "2. Pour it out."),
        (190, "Storage .......... 2"),
        (690, "Never put the base in water, because the"),
        (715, "1 Or a sink.", 7),
        (760, "Page 1 of 2"),
    ],
    [(40, "Kettle manual"), (100, "contacts would rust."), (124, "Keep the box."), (760, "Page 2 of 2")],
)


def test_lines_become_paragraphs_without_what_runs_through_the_pages():
    assert read(SAMPLE) == [
        ("page 1", 1, "Daily care"),
        ("page 1", 0, "Rinse the kettle before you fill it, and descale it once a month with water from the tap."),
        ("page 1", 0, "1. Open the lid."),
        ("page 1", 0, "2. Pour it out."),
        ("pages 1-2", 0, "Never put the base in water, because the contacts would rust."),
        ("page 1", 0, "1 Or a sink."),
        ("page 2", 0, "Keep the box."),
    ]


def test_a_paragraph_runs_on_into_the_next_column():
    left = [(300, "The pump starts at dawn and"), (312, "runs until the tank by the")]
    right = [(300, "barn is full. Then it rests", 10, 320), (312, "for the night.", 10, 320)]
    assert [text for *_, text in read(pdf(left + right))] == [" ".join(line[1] for line in left + right)]


@pytest.mark.parametrize(
    ("rotate", "matrix"),
    [(90, "0 1 -1 0 700 0"), (0, "0 1 -1 0 700 0"), (270, "0 -1 1 0 -200 700"), (90, "1 0 0 1 0 0")],
)
def test_text_is_read_whichever_way_it_is_turned(rotate, matrix):
    lines = [(300, "The pump starts at dawn and"), (312, "runs until noon."), (340, "Then it rests.")]
    assert read(pdf(lines, rotate=rotate, first=f"{matrix} cm")) == read(pdf(lines))


def test_a_right_to_left_word_is_read_from_the_right():
    """A browser marks some words with their text, which pdfium then gives backwards."""
    lines = ["لا تستخدم الغلاية قبل أن تملأها بالماء، ثم انتظر ثلاث دقائق.", "שלום עולם, זהו מבחן של 3 מילים."]
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(f"<body dir=rtl style='font-family: DejaVu Sans'><p>{'<p>'.join(lines)}")
        printed = page.pdf()
    assert [text for *_, text in read(File(printed, "a.pdf"))] == lines


def test_a_scanned_page_among_others_is_named(caplog):
    mixed, data = PdfDocument(SAMPLE.data), BytesIO()
    mixed.import_pages(PdfDocument(scan().data))
    mixed.save(data)
    assert read(File(data.getvalue(), "a.pdf")) == read(SAMPLE)
    assert caplog.messages == ["a.pdf has pages that are only a picture, and are not read: 3."]


@pytest.mark.parametrize(
    ("above", "below", "words", "joined"),
    [
        ("a well-", "kept pump", {"well-kept"}, "a well-kept pump"),
        ("a well-", "kept pump", {"well", "kept"}, "a well-kept pump"),
        ("to-", "gether", {"to"}, "together"),
        ("non-", "European", set(), "non-European"),
        ("明日は図", "書館へ。", set(), "明日は図書館へ。"),
        ("이 문서의", "목표는", set(), "이 문서의 목표는"),
        ("이 프로", "그램은", {"프로그램은"}, "이 프로그램은"),
    ],
)
def test_a_line_end_becomes_what_it_stood_for(above, below, words, joined):
    assert join([Line(text, 1, 0, 0, 0, 10, bold=False) for text in (above, below)], words) == joined


def scan():
    data = BytesIO()
    Image.new("1", (20, 20)).save(data, "PDF")
    return File(data.getvalue())


LOCK = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (File(b""), "damaged"),
        (File(b"plain words"), "not a PDF"),
        (pdf([(100, "Secret.")], trailer=LOCK), "password"),
        (pdf([]), "no text layer"),
        (scan(), "scan.*OCR"),
    ],
)
def test_a_bad_file_gets_its_cause(file, cause):
    with pytest.raises(InputError, match=cause):
        FORMAT.catalog(file)


def test_it_cannot_be_written():
    with pytest.raises(InputError, match="not written"):
        FORMAT.write(SAMPLE, "de", {})


def test_threads_read_the_same():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, [SAMPLE] * 32)) == [read(SAMPLE)] * 32


def test_damage_raises_nothing_but_input_errors():
    rng = random.Random(5)
    for _ in range(200):
        data = bytearray(SAMPLE.data)
        for _ in range(5):
            data[rng.randrange(len(data))] = rng.randrange(256)
        with suppress(InputError):
            FORMAT.catalog(File(bytes(data)))
