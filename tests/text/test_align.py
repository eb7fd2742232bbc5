"""Aligning a version with its source."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blindread.formats.markdown import FORMAT
from blindread.text.align import Match, Outline, align, outline, weight

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
documents = st.lists(
    st.builds(
        Outline,
        kind=st.sampled_from(["heading", "paragraph", "paragraph", "code"]),
        size=st.integers(0, 900),
        level=st.integers(0, 2),
        clues=st.frozensets(st.sampled_from("abcdefghijklmnop"), max_size=3),
    ),
    max_size=20,
)

FILL = "# Filling\n\nFill the kettle with cold water, up to the mark for 1.7 litres.\n\n"
BOIL = "# Boiling\n\nPress the switch. The K200 takes 4 minutes to reach 100 degrees.\n\n"
CLEAN = "# Cleaning\n\nEvery 30 days, soak the filter in 250 ml of vinegar overnight.\n\n"
FILL_KO = "# 물 넣기\n\n주전자에 찬물을 1.7리터 눈금까지 채우세요.\n\n"
BOIL_KO = "# 끓이기\n\n스위치를 누르세요. K200은 4분이면 100도가 됩니다.\n\n"
CLEAN_KO = "# 청소\n\n30일마다 필터를 식초 250ml에 밤새 담가 두세요.\n\n"


def outlines(markdown: str) -> list[Outline]:
    document = FORMAT.parse(markdown)
    return [outline(document.text, block) for block in document.blocks]


def paragraphs(*sizes: int) -> list[Outline]:
    return [Outline("paragraph", size) for size in sizes]


def run(*sizes: int) -> list[Outline]:
    return [Outline("heading", 20), *paragraphs(*sizes)]


def manual(runs: int) -> list[Outline]:
    random = Random(7)
    return [block for _ in range(runs) for block in run(*(random.randint(40, 700) for _ in range(4)))]


def translated(blocks: Sequence[Outline], ratio: float = 1.15) -> list[Outline]:
    random = Random(11)
    return [replace(block, size=round(block.size * ratio * random.uniform(0.92, 1.08))) for block in blocks]


def origins(matches: Sequence[Match]) -> list[int | None]:
    """For each target block, the first source block that it stands for."""
    return [match.source[0] if match.source else None for match in matches for _ in match.target]


@pytest.mark.parametrize(("text", "expected"), [("", 0), (" a \r\n  b ", 3), ("水壶", 6), ("cafe\u0301", 4)])
def test_weight_lets_scripts_compare(text: str, expected: int) -> None:
    assert weight(text) == expected


def test_code_and_addresses_are_clues_but_have_no_size() -> None:
    link, fence = outlines("See [it](https://example.org/spout).\n\n```\nboil --degrees 90\n```\n")
    assert link.size < len("See [it] here.")
    assert "spout" in link.clues
    assert (fence.size, fence.clues >= {"boil", "90"}) == (0, True)


@pytest.mark.parametrize("number", ["1.250,5", "１,２５０.５", "١٢٥٠.٥"])
def test_a_number_is_the_same_clue_in_every_locale(number: str) -> None:
    assert outlines(number)[0].clues == outlines("1,250.5")[0].clues


def test_the_same_structure_is_matched_in_order_whatever_the_lengths() -> None:
    assert origins(align(run(12) + run(60) + run(25), run(55) + run(14) + run(30))) == list(range(6))


def test_clues_show_a_move_in_a_tiny_translation() -> None:
    matches = align(outlines(FILL + BOIL + CLEAN), outlines(CLEAN_KO + FILL_KO + BOIL_KO))
    assert origins(matches) == [4, 5, 0, 1, 2, 3]


def test_a_dropped_section_follows_the_match_before_it() -> None:
    assert align(outlines(FILL + BOIL + CLEAN), outlines(FILL_KO + CLEAN_KO)) == [
        Match((0,), (0,)),
        Match((1,), (1,)),
        Match((2,), ()),
        Match((3,), ()),
        Match((4,), (2,)),
        Match((5,), (3,)),
    ]


def test_words_decide_in_a_rewrite() -> None:
    source = """Descale the element with vinegar whenever limescale forms.

The warranty covers faulty switches, given a receipt.

Children must never touch the spout, since steam scalds.
"""
    target = "Scrub limescale off the element with vinegar.\n\nSteam scalds, so keep children away from the spout.\n"
    assert origins(align(outlines(source), outlines(target))) == [0, 2]


@pytest.mark.parametrize("headings", [True, False], ids=["headed", "headings lost"])
@pytest.mark.parametrize(
    "order",
    [[0, 1, 2, 4, 5, 6, 7], [0, 1, 2, 3], [0, 6, 1, 2, 3, 4, 5, 7]],
    ids=["dropped", "unfinished", "moved"],
)
def test_lengths_alone_follow_the_sections(order: list[int], headings: bool) -> None:
    source = manual(8)
    expected = [5 * section + block for section in order for block in range(5)]
    target = translated([source[index] for index in expected])
    if not headings:
        target = paragraphs(*(block.size for block in target))
    assert origins(align(source, target)) == expected


def test_an_added_section_has_no_source() -> None:
    source = manual(6)
    target = translated([*source[:10], *run(90, 900), *source[10:]])
    assert origins(align(source, target)) == [*range(10), None, None, None, *range(10, 30)]


@pytest.mark.parametrize("parts", [2, 3, 8])
def test_one_paragraph_stands_for_its_parts(parts: int) -> None:
    whole, cut = run(300, 960, 40, 500), run(300, *[960 // parts] * parts, 40, 500)
    pieces = tuple(range(2, 2 + parts))
    assert Match((2,), pieces) in align(whole, cut)
    assert Match(pieces, (2,)) in align(cut, whole)


def test_a_summary_is_matched_run_to_run() -> None:
    assert align(run(400, 300, 500) + run(200, 600, 350, 90), run(150) + run(110)) == [
        Match((0,), (0,)),
        Match((1, 2, 3), (1,)),
        Match((4,), (2,)),
        Match((5, 6, 7, 8), (3,)),
    ]


def test_a_summary_with_no_headings_accounts_for_every_block() -> None:
    assert all(match.source and match.target for match in align(manual(5), paragraphs(200, 260)))


def test_a_long_document_is_followed_across_a_long_gap() -> None:
    source = manual(400)
    expected = [*range(500), *range(800, 2000)]
    assert origins(align(source, translated([source[index] for index in expected]))) == expected


@quick
@given(documents, documents)
def test_every_block_is_in_one_match_and_matches_are_in_order(source: list[Outline], target: list[Outline]) -> None:
    matches = align(source, target)
    assert sorted(index for match in matches for index in match.source) == list(range(len(source)))
    assert [index for match in matches for index in match.target] == list(range(len(target)))
    seen = {-1}
    for match in matches:
        assert match.target or match.source[0] - 1 in seen
        seen.update(match.source)


@quick
@given(documents)
def test_a_document_matches_itself(document: list[Outline]) -> None:
    assert align(document, document) == [Match((index,), (index,)) for index in range(len(document))]
