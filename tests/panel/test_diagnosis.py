from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blindread.grouping.diagnosis import Tally, diagnose


@pytest.mark.parametrize(
    ("groups", "more", "diagnosis"),
    [
        ([[3, 3]], {}, "clear"),
        ([[2, 3], [1, 0]], {}, "ambiguous"),
        ([[3, 2], [0, 1]], {}, "complex"),
        ([[3, 0], [0, 3]], {}, "complex"),
        ([[3, 3]], {"rival_shares": [0.4, 0.2, 0.3]}, "ambiguous"),
        ([[3, 2], [0, 1]], {"rival_shares": [0.4, 0.4]}, "ambiguous"),
        ([[3, 3]], {"rival_shares": [0.1, 0.2, 0.3]}, "clear"),
        ([[1, 0]], {"rival_shares": [0.5]}, "clear"),
        ([[0, 1]], {}, "clear"),
        ([[0, 1], [0, 2]], {}, "undetermined"),
        ([[1, 3]], {"answered": 1}, "undetermined"),
        ([[2, 3]], {"answered": 2}, "clear"),
        ([[1]], {"planned": 1, "answered": 1, "rival_shares": [0.5]}, "ambiguous"),
        ([[3, 3], [0, 0]], {"meant": 1, "rival_shares": [0.5] * 3}, "misread"),
        ([[3, 3]], {"meant": 0}, "clear"),
        ([[2, 3], [1, 0]], {"meant": 1}, "ambiguous"),
    ],
)
def test_the_table(groups, more, diagnosis):
    assert diagnose(Tally(groups, **{"planned": 3, "answered": 3} | more)) == diagnosis


@st.composite
def tallies(draw):
    planned = draw(st.integers(1, 5))
    answered = draw(st.integers(0, planned))
    strong = draw(st.lists(st.integers(0, 2), max_size=answered))
    weak = draw(st.lists(st.integers(0, 2), max_size=5))
    shares = draw(st.lists(st.floats(0, 1), max_size=len(strong)))
    return Tally([[strong.count(each), weak.count(each)] for each in range(3)], planned, answered, shares)


@given(tallies(), st.permutations(range(3)))
def test_the_order_of_readings_does_not_matter(tally, order):
    assert diagnose(replace(tally, groups=[tally.groups[each] for each in order])) == diagnose(tally)


@given(tallies())
def test_weaker_readers_neither_make_nor_mend_an_ambiguity(tally):
    alone = diagnose(replace(tally, groups=[counts[:1] for counts in tally.groups]))
    assert (alone == "ambiguous") == (diagnose(tally) == "ambiguous")
    assert alone != "complex"


@given(tallies())
def test_failed_readers_never_make_a_passage_clear(tally):
    assert diagnose(replace(tally, planned=2 * tally.planned)) in ("ambiguous", "undetermined")
