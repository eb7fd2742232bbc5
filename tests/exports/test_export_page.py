import random
from base64 import b64encode
from hashlib import sha256

import pytest
from lxml import html

from blindread.render.exports import render
from tests.exports import samples
from tests.exports.samples import NASTY, TEXT, note, review


def page(report):
    return html.fromstring(render("html", report))


@pytest.mark.parametrize(
    "report", [samples.nasty(), samples.panel(NASTY), samples.reading(NASTY), samples.half_written(NASTY)]
)
def test_the_page_loads_and_runs_nothing(report):
    root = page(report)
    [style] = root.xpath("//style/text()")
    [policy] = root.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith(
        f"default-src 'none'; style-src 'sha256-{b64encode(sha256(style.encode()).digest()).decode()}'"
    )
    assert not root.xpath("//script | //v | //link | //@src | //@style")
    assert {f"#{each}" for each in root.xpath("//@id")} >= set(root.xpath("//@href"))
    assert "<script>alert(1)</script>" in root.text_content()


@pytest.mark.parametrize("seed", range(20))
def test_any_overlap_keeps_the_text_and_marks_just_the_quotes(seed):
    chance = random.Random(seed)
    starts = [chance.randrange(len(TEXT)) for _ in range(5)]
    spans = [(start, min(start + chance.choice([0, 3, 20]), len(TEXT))) for start in starts]
    root = page(review(*(note(TEXT[start:end], start=start, end=end) for start, end in spans)))
    quoted = "".join(each for at, each in enumerate(TEXT) if any(start <= at < end for start, end in spans))
    assert "".join(root.xpath("//*[@class='text']/p//text()")).replace("\n", "") == TEXT.replace("\n", "")
    assert "".join(root.xpath("//*[@class='text']//mark/text()")) == quoted
    assert len(root.xpath("//*[@class='text']//a")) == len(root.xpath("//aside")) == len(spans)


def test_each_paragraph_runs_its_own_way():
    text = "GitHub Actions يعمل جيدًا.\n\nnpm install kettle\n\nضع القابس في الحائط ثم انتظر حتى يغلي الماء.\n"
    root = page(review(note("القابس", text), documents=[samples.document(text, "Plug it in.", lang="ar")]))
    assert root.xpath("//*[@class='text'][@lang='ar']/p/@dir") == ["rtl", "ltr", "rtl"]
    assert root.xpath("//*[@class='source']/p[@dir='ltr']/text()") == ["Plug it in."]


def test_a_part_shows_its_verdict_or_the_lack_of_one():
    [footer] = page(review(reviewers=["ann", "bo"], status="running")).xpath("//section/footer")
    assert " ".join(footer.text_content().split()) == "Verdict ann Mostly sound. No verdict from bo."
    assert "Not written." in page(samples.half_written()).text_content()


def test_each_entry_of_a_catalogue_has_its_own_source():
    document = samples.document("Öffnen\n\n\n\nSchließen", "Open\n\nSave\n\nClose", format="po", layout="strings")
    shown = page(review(documents=[document])).xpath("//*[@class='body']//p")
    assert [each.text_content() for each in shown] == ["Open", "Öffnen", "Save", "", "Close", "Schließen"]
