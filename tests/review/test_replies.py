import json

import pytest

from blindread.blind.review import parse_review
from blindread.errors import ReplyError
from tests.fakes import note, reviewed

GOOD = reviewed(note("marry"), verdict="Odd.")
LINE = json.dumps({"type": "note", **note("marry")})
VERDICT = '{"type": "verdict", "note": "Odd."}'


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"Here it is {{as asked}}:\n```json\n{GOOD}\n```\nThanks!",
        f'<think>maybe {{"notes": [], "verdict": "Fine."}}?</think>{GOOD}',
        f'Maybe {{"notes": [\n</think>\n{GOOD}',
        f'Maybe {{"notes": []}}.</think>{GOOD}',
        f'[THINK]{{"notes": [[/THINK]{GOOD}',
        f'<|channel|>analysis<|message|>{{"notes": [<|end|><|start|>assistant<|channel|>final<|message|>{GOOD}',
        f'{{"review": {GOOD}}}',
        f"[{GOOD}]",
        f'Say "so:\n{GOOD.replace("}]", "},]")[:-1]},\n}}',
        GOOD.replace('"notes"', '"Notes"').replace('"quote"', '"QUOTE"').replace('"verdict"', '"Verdict"'),
        reviewed(note("marry", severity="", context=None), verdict="Odd."),
        f"```jsonl\n{LINE}\n{VERDICT}\n```",
        reviewed(note("marry", kind="Naturalness", severity=None, confidence=3), verdict=" Odd. "),
    ],
)
def test_forms_of_a_good_reply(reply):
    review = parse_review(reply)
    assert [(each.quote, each.kind) for each in review.notes] == [("marry", "naturalness")]
    assert review.verdict == "Odd."


@pytest.mark.parametrize("quote", ["<think>", "</think>", "```", '{"verdict": "x"}'])
def test_a_quote_may_hold_anything(quote):
    assert parse_review(reviewed(note(quote))).notes[0].quote == quote


def test_dropping_a_last_comma_leaves_the_words_alone():
    assert parse_review('{"notes": [], "verdict": "a\\",] b,}",}').verdict == 'a",] b,}'


def test_half_a_character_is_replaced():
    assert parse_review('{"notes": [], "verdict": "a\\ud800"}').verdict == "a\ufffd"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("Sorry, I will not assess this.", "Sorry, I will not"),
        ("", "empty"),
        ("{}", "verdict"),
        ('{"notes": []}', "verdict"),
        ('{"notes": [], "verdict": " "}', "verdict"),
        ('{"verdict": "Fine."}', "notes"),
        ("<think>let me see", "never ends"),
        (GOOD[:-9], "cut off"),
        (LINE, "verdict"),
        (f"{LINE[:-5]}\n{VERDICT}", "broken"),
        (f"{GOOD} The text says: {reviewed()}", "more than one"),
        (reviewed(note("marry", kind="funny")), "notes.0.kind"),
        (f"{LINE.replace(chr(34), chr(39))}\n{VERDICT}", "broken"),
        (f'{{type: "note", quote: "marry"}}\n{VERDICT}', "broken"),
        (f'{GOOD[:-1]}, "notes": []}}', "twice"),
        (f'{GOOD[:-1]}, "Notes": []}}', "twice"),
        ('{"notes": null, "verdict": "I cannot assess this."}', "notes"),
        ('{"review": {"notes": []}}', "verdict"),
        ('{"a":' * 100_000, "broken"),
    ],
    ids=range(19),
)
def test_a_bad_reply_names_its_fault(reply, cause):
    with pytest.raises(ReplyError, match=cause):
        parse_review(reply)
