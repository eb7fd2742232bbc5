import json

import pytest

from blindread.calls.reply import parse
from blindread.calls.request import Image
from blindread.errors import ReplyError, SeatError
from blindread.sighted.read import Reading, ReadReply, read_call
from blindread.text.digest import digest

PHOTO = Image("image/jpeg", b"pixels")
FIX = {"id": "c1", "target": "item:0a1b2c3d:price", "value": "85", "why": "smudged", "about": {"name": "湯麵"}}


def call(**changes):
    asked = {"text": "Tea 3", "images": [PHOTO], "fields": ["name", "price"], "corrections": [FIX]}
    return read_call(**asked | {"notes_in": "de", "purpose": "lunch"} | changes)


def reply(item):
    return f'{{"summary": "A menu.", "items": [{item}]}}'


def test_the_request_holds_all_that_was_given():
    request = call().request("r1", "inbox:me")
    assert (request.role, request.images) == ("read", (PHOTO,))
    assert json.loads(json.dumps(request.as_json()))["input"] == {
        "text": "Tea 3",
        "images": [{"media_type": "image/jpeg", "data": "cGl4ZWxz"}],
        "fields": ["name", "price"],
        "corrections": [FIX],
        "notes_in": "de",
        "purpose": "lunch",
    }
    assert "German" in request.system
    assert all(part in request.prompt for part in ("Tea 3", "lunch", "authoritative", "湯麵", '{"cannot_see": true}'))
    assert list(request.schema["properties"]["items"]["items"]["properties"]) == ["name", "price"]


@pytest.mark.parametrize(
    "change",
    [
        {"text": "Tea 4"},
        {"images": [Image("image/jpeg", b"others")]},
        {"fields": ["name"]},
        {"notes_in": "fr"},
        {"purpose": ""},
        {"corrections": []},
        {"corrections": [FIX | {"value": "86"}]},
        {"corrections": [FIX | {"target": "fact"}]},
    ],
)
def test_a_change_makes_another_question(change):
    assert digest(call(**change).content) != digest(call().content)


def test_a_corrections_id_and_reason_do_not():
    assert call(corrections=[FIX | {"id": "c2", "why": ""}]).content == call().content


@pytest.mark.parametrize(
    ("item", "name", "price"),
    [
        ('{"name": " Tea ", "price": 1.50}', "Tea", "1.50"),
        ('{"name": true, "price": 0}', "true", "0"),
        ('{"name": ["Tea", null, "hot"], "price": [1.50, 2]}', "Tea, hot", "1.50, 2"),
        ('{"PRICE": "3", "Name": "Tea", "id": {"a": 1}}', "Tea", "3"),
        ('{"name": "Tea"}', "Tea", None),
        ('{"name": "", "price": []}', None, None),
        ('{"name": "\\ud800", "price": 2}', "\ufffd", "2"),
    ],
)
def test_values_become_strings(item, name, price):
    chatty = f'<think>{{"a" is 5"</think>Here:\n```json\n{reply(item)}\n```'
    assert call().parse(chatty) == Reading("A menu.", [{"name": name, "price": price}])


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        (reply('{"dish": "Tea"}'), "items.0: it has none of the fields"),
        (reply('{"price": {"small": 3}}'), "items.0.price: it should be a string"),
        (reply('"Tea"'), "items.0"),
        (reply("{}")[:-3], "cut off"),
        ('{"summary": "A menu."}', "items"),
        ('{"summary": " ", "items": []}', "summary"),
        ('{"cannot_see": false}', "summary"),
    ],
)
def test_a_bad_reply_is_refused_with_its_reason(said, reason):
    with pytest.raises(ReplyError, match=reason):
        call().parse(said)


@pytest.mark.parametrize("said", ['{"cannot_see": true}', '{"cannot_see": true, "summary": "", "items": []}'])
def test_a_seat_that_cannot_see_says_so(said):
    assert parse(ReadReply, said).cannot_see
    with pytest.raises(SeatError, match=r"cannot see images.*--reader"):
        call().parse(said)


def test_a_text_needs_no_eyes():
    text_only = call(images=[])
    assert "cannot_see" not in text_only.prompt + json.dumps(text_only.schema)
    with pytest.raises(ReplyError, match="no photos"):
        text_only.parse('{"cannot_see": true}')


def test_a_reading_may_have_no_items():
    assert call().parse('{"Summary": "A wall.", "Items": []}') == Reading("A wall.", [])
