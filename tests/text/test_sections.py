import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blindread.formats import registry
from blindread.formats.base import File
from blindread.text.sections import split
from blindread.text.sentences import sentence_edges
from blindread.text.view import View


def pieces(text, limit=4000, format_="markdown"):
    return [
        text[section.start : section.end] for section in split(registry.get(format_).read(File(text.encode())), limit)
    ]


def book(paragraphs):
    chance = random.Random(7)

    def sentence():
        words = [f"w{chance.randrange(900)}{',' * (chance.random() < 0.1)}" for _ in range(chance.randint(6, 20))]
        return " ".join(words).capitalize() + "."

    return [" ".join(sentence() for _ in range(chance.randint(2, 7))) for _ in range(paragraphs)]


def test_each_heading_starts_a_section_unless_the_last_had_no_body():
    text = "---\ntitle: A book\n---\n# Book\n\n## Tea\n\nBoil.\n\n## Milk\n\nPour.\n"
    assert pieces(text) == [text[: text.index("## Milk")], "## Milk\n\nPour.\n"]


def test_chinese_is_cut_at_its_own_stops():
    text = "今天下雨。我们在家。" * 500
    found = pieces(text, 300)
    assert "".join(found) == text
    assert all(piece.endswith("。") and len(piece.encode()) <= 300 for piece in found)


@pytest.mark.parametrize("text", ["word " * 2000, "ก" * 5000, "x" * 9000])
def test_text_with_no_stops_still_fits(text):
    found = pieces(text, 400, "plain")
    assert "".join(found) == text
    assert max(len(piece.encode()) for piece in found) <= 400


@pytest.mark.parametrize("unit", ["kettle\n", "kettle\r\n", "kettle     ", "今天下着雨，", "👨‍👩‍👧", "🇰🇷", "น้ำ"])
def test_text_with_no_stops_is_cut_between_words_or_whole_characters(unit):
    found = pieces(f"a {unit * 300}", 400, "plain")
    assert len(found) > 1
    assert all(piece.startswith(unit) and len(piece.replace("\r", "").encode()) <= 400 for piece in found[1:])


def test_sentences_are_found_alike_all_through_a_long_paragraph():
    sentence = 'The 🫖 said "Wait. Then pour." and went quiet. '
    assert sentence_edges(sentence * 600) == list(range(0, 601 * len(sentence), len(sentence)))
    assert sentence_edges("x" * 20_000 + "ed. Then it ends.") == [0, 20_004, 20_017]


@pytest.mark.parametrize(
    "whole", ["~~~sh\n# make a folder\n\nmkdir house\n~~~", "| a | b |\n| - | - |\n" + "| One. Two. | Three. |\n" * 9]
)
def test_a_fence_or_table_stays_whole(whole):
    found = pieces(f"# Title\n\nFirst do this. Then that.\n\n{whole}\n\nThen you are done.\n", 20)
    assert sum(whole.strip() in piece for piece in found) == 1


def test_code_alone_makes_no_section():
    assert pieces("```\nls\n```\n") == []


def test_a_changed_word_changes_at_most_two_sections():
    paragraphs = book(120)
    before = set(pieces("\n\n".join(paragraphs)))
    assert len(before) > 10
    for index, paragraph in enumerate(paragraphs):
        edited = [*paragraphs[:index], f"Altered {paragraph.partition(' ')[2]}", *paragraphs[index + 1 :]]
        assert 1 <= len(set(pieces("\n\n".join(edited))) - before) <= 2


def test_an_inserted_paragraph_leaves_distant_sections_alone():
    paragraphs = book(300)
    before, after = pieces("\n\n".join(paragraphs)), pieces("\n\n".join(["A new start.", *paragraphs]))
    assert before[2:] == after[-len(before[2:]) :]


def test_line_ends_change_neither_ids_nor_what_is_read():
    def seen(text):
        document = registry.get("markdown").read(File(text.encode()))
        return [(each.id, View.of(text, each.blocks).text) for each in split(document, 900)]

    text = "\n\n".join(paragraph.replace(". ", ".\n") for paragraph in book(30))
    assert seen(text) == seen(text.replace("\n", "\r\n"))


PARTS = [
    "# Head\n",
    "\n",
    "\r\n",
    "Some words. ",
    "雨。",
    "`a. B` ",
    "[a. B](u) ",
    "- ",
    "> ",
    "```\n",
    "| a |\n",
    "<p>",
]


@given(st.lists(st.sampled_from(PARTS), max_size=40).map("".join), st.integers(20, 80))
def test_sections_tile_the_text_and_lose_no_prose(text, limit):
    document = registry.get("markdown").read(File(text.encode()))
    sections = split(document, limit)

    def prose(blocks):
        return "".join("".join(text[each.start : each.end].split()) for block in blocks for each in block.segments)

    assert prose(block for section in sections for block in section.blocks) == prose(document.blocks)
    assert "".join(text[each.start : each.end] for each in sections) == (text if sections else "")
    assert len({each.id for each in sections}) == len(sections)
    for section in sections:
        assert all(section.start <= block.start <= block.end <= section.end for block in section.blocks)
        assert View.of(text, section.blocks).text.strip()
