import random
import re
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from lxml import etree

from blindread.errors import InputError
from blindread.formats import archive
from blindread.formats.base import Comment, File
from blindread.formats.docx import FORMAT
from blindread.text.document import Mask, Prose

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPACES = (
    f'xmlns:w="{W[1:-1]}" xmlns:r="{RELATION}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
ROOTS = {"header": "hdr", "footer": "ftr"}


def pack(members):
    data = BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return data.getvalue()


def unpack(data):
    with ZipFile(BytesIO(data)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def relations(targets):
    each = "".join(
        f'<Relationship Id="{kind}" Type="{RELATION}/{kind}" Target="{to}"/>' for kind, to in targets.items()
    )
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{each}</Relationships>'


def word(body, prolog="", **parts):
    members = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
        "_rels/.rels": relations({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": relations({kind: f"{kind}.xml" for kind in parts}),
        "word/document.xml": f"{prolog}<w:document {SPACES}><w:body>{body}</w:body></w:document>",
    }
    for kind, content in parts.items():
        members[f"word/{kind}.xml"] = f"<w:{ROOTS.get(kind, kind)} {SPACES}>{content}</w:{ROOTS.get(kind, kind)}>"
    return File(pack(members))


def p(*content):
    return f"<w:p>{''.join(each if each.startswith('<') else r(each) for each in content)}</w:p>"


def r(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def step(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def opening(code):
    return f"{step('begin')}<w:r><w:instrText>{code}</w:instrText></w:r>{step('separate')}"


def box(text):
    content = f"<w:txbxContent>{p(text)}</w:txbxContent>"
    choices = f"<mc:Choice>{content}</mc:Choice><mc:Fallback>{content}</mc:Fallback>"
    return f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>"


def texts(file):
    return [item.prose.text for item in FORMAT.catalog(file).items]


def tagged(text):
    return Prose(text, tuple(Mask(*tag.span()) for tag in re.finditer(r"</?[tx]\d+/?>", text)))


def xml(data, part="document"):
    return etree.fromstring(unpack(data)[f"word/{part}.xml"])


def commented(data, part="document"):
    """The words within each comment's range, without hidden ones, by its id."""
    ranges, opened = {}, set()
    for node in xml(data, part).iter(f"{W}t", f"{W}commentRangeStart", f"{W}commentRangeEnd"):
        if node.tag == f"{W}t":
            ranges |= {number: ranges.get(number, "") + node.text.replace("MARKER", "") for number in opened}
        else:
            opened ^= {int(node.get(f"{W}id"))}
    assert not opened
    return ranges


OVEN = p(
    "Turn the ",
    r("ov", "<w:b/>"),
    r("en", '<w:b/><w:lang w:val="en-GB"/>'),
    '<w:r><w:footnoteReference w:id="7"/></w:r>',
    f'<w:ins w:id="1" w:author="MARKER">{r(" right")}</w:ins>',
    '<w:del w:id="2" w:author="MARKER"><w:r><w:delText>MARKER</w:delText></w:r></w:del>',
    f'<w:hyperlink r:id="MARKER">{r(" off")}</w:hyperlink>',
    ".",
)
SAMPLE = word(
    p('<w:pPr><w:pStyle w:val="mine"/></w:pPr>', "Baking")
    + p(opening("TOC \\o"), "MARKER 1")
    + p(opening("PAGEREF a"), "MARKER 2", step("end"))
    + p(step("end"))
    + OVEN
    + p("See ", opening("HYPERLINK MARKER"), "the map", step("end"), r("MARKER", "<w:vanish/>"), " first.")
    + f"<w:tbl><w:tr><w:tc>{p('Flour')}</w:tc></w:tr></w:tbl>"
    + p(
        '<w:commentRangeStart w:id="4"/>',
        "Let it cool.",
        '<w:commentRangeEnd w:id="4"/><w:r><w:commentReference w:id="4"/></w:r>',
        box("Hot!"),
    ),
    styles='<w:style w:styleId="2"><w:name w:val="heading 2"/></w:style>'
    '<w:style w:styleId="mine"><w:basedOn w:val="2"/></w:style>',
    footnotes='<w:footnote w:id="0" w:type="separator"><w:p/></w:footnote>'
    f'<w:footnote w:id="7">{p("Or hob.")}</w:footnote>',
    comments=f'<w:comment w:id="4" w:author="MARKER">{p("MARKER")}</w:comment>',
    header=p("Recipes"),
)


def test_each_paragraph_is_one_item_with_its_place():
    assert [(item.where, item.level, item.prose.text) for item in FORMAT.catalog(SAMPLE).items] == [
        ("paragraph 1", 2, "Baking"),
        ("paragraph 2", 0, "Turn the oven right off."),
        ("paragraph 3", 0, "See the map first."),
        ("paragraph 4 (table 1, row 1)", 0, "Flour"),
        ("paragraph 5", 0, "Let it cool."),
        ("paragraph 6 (text box)", 0, "Hot!"),
        ("footnote 1", 0, "Or hob."),
        ("header", 0, "Recipes"),
    ]


def test_comments_deletions_codes_and_hidden_text_reach_nobody():
    assert "MARKER" not in repr(FORMAT.catalog(SAMPLE))


def test_runs_that_look_alike_need_no_tags():
    runs = r("가", '<w:rFonts w:hint="eastAsia"/><w:b/>'), r(" "), r("나", '<w:b/><w:lang w:eastAsia="ko-KR"/>')
    assert FORMAT.catalog(word(p(*runs))).items[0].marked is None


def test_writing_what_was_read_gives_the_same_bytes():
    assert FORMAT.write(SAMPLE, "de", {each.key: each.source for each in FORMAT.blanks(SAMPLE, "de")}) == SAMPLE.data


def test_formatting_links_notes_and_changes_survive_a_new_order():
    source = word(OVEN)
    (blank,) = FORMAT.blanks(source, "de")
    bold, note, added, deleted, link = dict.fromkeys(re.findall(r"[tx]\d+", blank.source.text))
    new = tagged(f"<{link}>Aus</{link}><{deleted}/> <{added}>gleich</{added}> den <{bold}>Ofen</{bold}><{note}/>.")
    written = FORMAT.write(source, "de", {blank.key: new})

    root = xml(written)
    assert root.findtext(f".//{W}hyperlink//{W}t") == "Aus"
    assert root.findtext(f".//{W}ins//{W}t") == "gleich"
    assert [each.getparent().getparent().findtext(f"{W}t") for each in root.iter(f"{W}b")] == ["Ofen"]
    assert root.findtext(f".//{W}del//{W}delText") == "MARKER"
    assert root.find(f".//{W}footnoteReference").get(f"{W}id") == "7"
    assert {each.get(f"{W}val") for each in root.iter(f"{W}lang")} == {"de"}

    (read_back,) = FORMAT.catalog(File(written)).items
    assert read_back.marked == new
    assert FORMAT.write(source, "de", {blank.key: read_back.marked}) == written


def test_every_part_is_written_and_fields_and_comments_stay_whole():
    new = {each.key: tagged(each.source.text + " neu") for each in FORMAT.blanks(SAMPLE, "de")}
    written = FORMAT.write(SAMPLE, "de", new)
    assert {each.key: each.source for each in FORMAT.blanks(File(written), None)} == new
    before, after = (
        [each.get(f"{W}fldCharType") for each in xml(data).iter(f"{W}fldChar")] for data in (SAMPLE.data, written)
    )
    assert before == after
    assert xml(written).find(f".//{W}fldChar").get(f"{W}dirty") == "true"
    assert unpack(written)["word/document.xml"].count(b"Hot! neu") == 2
    assert commented(written)[4].startswith("Let it cool.")


@pytest.mark.parametrize("text", ['"a" \\ <b> & <t1>', " outer ", "one\ntwo\tthree", "🙂 x"])
def test_any_text_is_read_back_and_no_footnote_is_lost(text):
    written = FORMAT.write(word(OVEN), None, {"body:1": Prose(text)})
    assert texts(File(written)) == [text]
    assert xml(written).find(f".//{W}footnoteReference") is not None


def test_word_cannot_fill_a_written_content_control_again():
    def control(content):
        binding = '<w:sdtPr><w:id w:val="1"/><w:dataBinding w:xpath="/title"/></w:sdtPr>'
        return f"<w:sdt>{binding}<w:sdtContent>{content}</w:sdtContent></w:sdt>"

    source = word(control(p("Soups")) + p("From ", control(r("Soups"))))
    new = {each.key: tagged(each.source.text.replace("Soups", "Suppen")) for each in FORMAT.blanks(source, "de")}
    written = FORMAT.write(source, "de", new)
    assert {each.key: each.source for each in FORMAT.blanks(File(written), None)} == new
    assert xml(written).find(f".//{W}dataBinding") is None


def test_comments_sit_on_exactly_their_words():
    rng = random.Random(5)
    items = FORMAT.catalog(SAMPLE).items[:3]
    for _ in range(20):
        chosen = [(item, *sorted(rng.sample(range(len(item.prose.text) + 1), 2))) for item in rng.choices(items, k=6)]
        annotated = FORMAT.annotate(SAMPLE, [Comment(item.key, *span, "me", "Odd.") for item, *span in chosen])
        quotes = {number: item.prose.text[start:end] for number, (item, start, end) in enumerate(chosen, 5)}
        assert commented(annotated) == {4: "Let it cool."} | quotes
        assert FORMAT.catalog(File(annotated)) == FORMAT.catalog(SAMPLE)
        assert len(xml(annotated, "comments")) == 7


def test_a_first_comment_gets_a_part_and_one_on_a_header_moves_to_the_body():
    annotated = FORMAT.annotate(word(p("Stir."), header=p("My soups")), [Comment("header:1", 3, 8, "me", "<Odd>\0")])
    assert commented(annotated) == {0: "Stir."}
    assert "".join(xml(annotated, "comments").itertext()) == "Header, “soups”: <Odd>"
    assert b"/word/comments.xml" in unpack(annotated)["[Content_Types].xml"]
    assert b"comments.xml" in unpack(annotated)["word/_rels/document.xml.rels"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "damaged"),
        (SAMPLE.data[:-40], "damaged"),
        (word("<w:p>").data, "damaged"),
        (pack({"a.txt": "a"}), "not an ordinary Word document"),
        (bytes.fromhex("d0cf11e0a1b11ae1"), "old binary"),
        (bytes.fromhex("d0cf11e0a1b11ae1") + "EncryptedPackage".encode("utf-16-le"), "password"),
        (word(p("&a;"), '<!DOCTYPE d [<!ENTITY a "b">]>').data, "document type"),
        (word("<w:tbl>" * 120 + "</w:tbl>" * 120).data, "nested"),
        (word(p(step("begin") * 120)).data, "nested"),
    ],
    ids=range(9),
)
def test_a_bad_file_gets_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        FORMAT.catalog(File(data))


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(archive, "MOST_UNPACKED", 2**20)
    with pytest.raises(InputError, match="more than 1 MB"):
        archive.open_archive(pack({"a": bytes(2**20 + 1)}))


def test_damage_raises_nothing_but_input_errors():
    rng = random.Random(5)
    for turn in range(150):
        data = bytearray(SAMPLE.data)
        data[rng.randrange(len(data))] = rng.randrange(256)
        if turn % 2:
            root = xml(SAMPLE.data)
            for _ in range(4):
                moved, beside = rng.sample(list(root.iter())[2:], 2)
                if moved not in beside.iterancestors():
                    beside.addnext(moved)
            data = pack(unpack(SAMPLE.data) | {"word/document.xml": etree.tostring(root)})
        file = File(bytes(data))
        try:
            blanks = FORMAT.blanks(file, "de")
            FORMAT.write(file, "de", {each.key: tagged(each.source.text + "!") for each in blanks})
            FORMAT.annotate(file, [Comment(each.key, 1, 3, "me", "Odd.") for each in blanks])
        except InputError:
            pass
