import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blindread.sighted.items import Item, ItemFix, same, settle

quick = settings(max_examples=100, derandomize=True, deadline=None)


def rows(text, fields=("name", "price", "note")):
    return [dict(zip(fields, line.split(), strict=False)) for line in text.split(",") if line]


def first(read):
    return settle(read, [], [])[0]


def fix_of(item, field, value, *, same_input=True):
    return ItemFix(f"{item.id}.{field}", item.id, field, value, item.values, same_input)


@pytest.mark.parametrize(
    ("a", "b", "meant"),
    [("湯 餃（高）８０", "湯餃(高)80", True), ("é", "e\u0301", True), (None, " ", True), ("1.5", "1.50", False)],
)
def test_same(a, b, meant):
    assert same(a, b) is meant


@pytest.mark.parametrize("colleague", [False, True])
@pytest.mark.parametrize(
    ("before", "correction", "after", "at", "outcome"),
    [
        pytest.param("餃(高) 80,餃(韭) 80", "price 85", "餃(韭) 80,餃（高） 80", 1, "overruled", id="reordered"),
        pytest.param("餃(高) 80,餃(韭) 80", "price 85", "餃(韭) 85,餃(高) ８５", 1, "agreed", id="adopted"),
        pytest.param("餃(高) 80,餃(韭) 80", "price 85", "餃(韭) 85", 1, "overruled", id="dropped"),
        pytest.param("餃(高) 80", "price 85", "餃(韭) 80", 1, "overruled", id="replaced by its like"),
        pytest.param("Tee 3,Pie 3", "name Tea", "Pie 3,Tea 4", 1, "agreed", id="name adopted, price changed"),
        pytest.param("Tee 3,Tea 3", "name Tea", "Tea 3,Tee 3", 1, "overruled", id="named as its neighbour"),
        pytest.param("Tea 3 hot,Pie 3 hot", "price 4", "Pie 3 hot,Tea 3 warm", 1, "overruled", id="other field"),
        pytest.param("Tea 3,Pie 3", "price 4", "Tea 9,Pie 3", 0, "overruled", id="third value"),
        pytest.param("Ale 5,Ale 5", "price 6", "Ale 5,Ale 6", 1, "agreed", id="one of two identical lines"),
        pytest.param("Tea 5 big,Tea 3 wee", "price 6", "Tea 3 wee", 1, "overruled", id="other size left"),
        pytest.param("Tea 5 big,Tea 3 wee", "price 6", "Tea 2 wee,Tea 7 big", 1, "overruled", id="both sizes change"),
        pytest.param("Tea 3", "price 4", "", 0, "overruled", id="nothing read"),
    ],
)
def test_a_fix_stays_on_its_item(before, correction, after, at, outcome, colleague):
    earlier = first(rows(before))
    fix, read = fix_of(earlier[0], *correction.split()), rows(after)
    items, outcomes = settle(read, [] if colleague else earlier, [fix])
    assert outcomes == {fix.id: outcome}
    assert [item for item in items if item.corrected] == [Item(fix.item, [*read, fix.about][at], (fix.field,))]
    assert [item.values for item in items] == (read if at < len(read) else [*read, fix.about])


@pytest.mark.parametrize(
    ("after", "outcome"), [("Pie 3", "stale"), ("Tea 9", "stale"), ("Tea 3", "overruled"), ("Tea 4", "agreed")]
)
def test_in_a_changed_input_a_fix_holds_only_for_what_it_corrected(after, outcome):
    earlier = first(rows("Tea 3,Pie 3"))
    fix = fix_of(earlier[0], "price", "4", same_input=False)
    [item], outcomes = settle(rows(after), earlier, [fix])
    assert outcomes == {fix.id: outcome}
    assert bool(item.corrected) is (outcome != "stale")


def test_a_fix_to_a_field_that_is_no_longer_asked_for_is_stale():
    earlier = first(rows("Tea 3"))
    fix = fix_of(earlier[0], "price", "4")
    assert settle(rows("Tea"), earlier, [fix]) == ([Item(fix.item, {"name": "Tea"})], {fix.id: "stale"})


def test_the_name_is_found_whatever_the_fields_are_called():
    fields = ("kind", "cost", "label")
    earlier = first(rows("Hot 3 Tea,Hot 4 Pie", fields))
    items, _ = settle(rows("Hot 3 Ale,Warm 5 Pie", fields), earlier, [])
    assert items[0].id != earlier[0].id
    assert items[1].id == earlier[1].id


@pytest.mark.parametrize(("after", "outcome"), [("A 1,B 1", "overruled"), ("B 1,C 1", "agreed")])
def test_names_that_slipped_by_a_line(after, outcome):
    earlier = first(rows("A 1,B 1"))
    items, outcomes = settle(rows(after), earlier, [fix_of(earlier[0], "name", "B"), fix_of(earlier[1], "name", "C")])
    assert [item.id for item in items] == [item.id for item in earlier]
    assert set(outcomes.values()) == {outcome}


def test_a_colleagues_fix_finds_an_item_that_was_read_here_under_another_id():
    fix, read = fix_of(first(rows("Tea 3 hot"))[0], "price", "4"), rows("Tea 3 warm")
    assert settle(read, first(read), [fix]) == ([Item(fix.item, read[0], ("price",))], {fix.id: "overruled"})


NAMES = st.sampled_from(["餃(高)", "餃(韭)", "牛肉麵", "牛肉湯", "牛肉湯麵"])
LINES = st.fixed_dictionaries({"name": NAMES | st.none(), "price": st.sampled_from(["60", "80", None])})
READINGS = st.lists(LINES, max_size=7)


@quick
@given(READINGS, st.data())
def test_ids_follow_content_and_not_order(read, data):
    earlier, shuffled = first(read), data.draw(st.permutations(read))
    for items in (first(shuffled), settle(shuffled, earlier, [])[0]):
        assert {item.id: item.values for item in items} == {item.id: item.values for item in earlier}


@quick
@given(READINGS, READINGS, st.booleans(), st.data())
def test_whatever_is_read_no_fix_is_lost_and_no_id_repeats(before, read, colleague, data):
    earlier = first(before)
    fixes = [fix_of(item, "name", data.draw(NAMES)) for item in earlier if data.draw(st.booleans())]
    items, outcomes = settle(read, [] if colleague else earlier, fixes)
    assert [item.values for item in items[: len(read)]] == read
    assert len({item.id for item in items}) == len(items)
    assert all(re.fullmatch("[0-9a-f]{8}", item.id) for item in items)
    assert {item.id for item in items if item.corrected} == {fix.item for fix in fixes}
    assert outcomes.keys() == {fix.id for fix in fixes}
    assert "stale" not in outcomes.values()


@quick
@given(st.lists(NAMES, min_size=1, unique=True), st.sampled_from(["name", "price"]), st.booleans(), st.data())
def test_a_fix_never_moves_to_a_like_item(names, field, colleague, data):
    earlier = first([{"name": name, "price": "80"} for name in names])
    fix = fix_of(earlier[0], field, "right")
    for _ in range(3):
        own = data.draw(st.sampled_from([[], [fix.about], [{**fix.about, field: "right"}]]))
        others = [{"name": name, "price": data.draw(st.sampled_from(["80", "right"]))} for name in names[1:]]
        earlier, _ = settle(data.draw(st.permutations(own + others)), [] if colleague else earlier, [fix])
        assert [item.values for item in earlier if item.corrected] == (own or [fix.about])
        assert len(earlier) == len(names)
