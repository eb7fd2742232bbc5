import json
import subprocess
import sys

import pytest
from wcwidth import width

from blindread.render.terminal import Terminal
from tests.fakes import COLOURS, note, noting, put, reviewed


def review(cli, server, *more, text=COLOURS):
    return cli("review", put("a.md", text), "--reviewer", server.seat(), "--lang", "en", *more)


def test_a_note_is_printed_as_a_linter_would(cli, server):
    server.answer = noting(note("図書館", "suspect", "Why there?"))
    out = review(cli, server, "--reviewer", server.seat("b"), text="# 予定\n\n明日は図書館で。\n").out.splitlines()
    assert out[0].startswith("a.md:3:4  suspect  minor  2 of 2 reviewers")
    assert out[1:3] == ["  3 | 明日は図書館で。", "    |       ^^^^^^"]
    assert out[3] == f"  Why there? ({server.seat()}, {server.seat('b')})"
    assert out[5].startswith("a.md:1  verdict on part 1 of 1")
    assert out[6] == f"  {server.seat()}: Reads well."
    assert "1 note (1 suspect) in 1 file. 2 of 2 verdicts." in out


def test_a_long_line_is_shown_around_its_quote():
    text = "雨" * 500 + "here" + "x" * 500
    line, marks = Terminal(columns=60).excerpt(text, 500, 504, 1, "red")
    before = line.partition("here")[0]
    assert marks.index("^") == len(before) + before.count("雨")
    assert len(line) + line.count("雨") <= 60


def test_only_the_first_line_of_a_quote_is_numbered():
    text = "Go on\u2028now,\r\n\r\n  and stop."
    assert Terminal().excerpt(text, 3, text.index("stop") - 1, 9, "red") == [
        *("  9 | Go on\ufffdnow,", "    |    ^^^^^^^"),
        *("    |   and stop.", "    |   ^^^"),
    ]


@pytest.mark.parametrize("unit", ["雨", "👨\u200d👩\u200d👧", "e\u0301"])
def test_a_long_quote_is_cut_once_between_characters(unit):
    line, marks = Terminal(columns=60).excerpt(f"{unit * 99} end", 0, 99 * len(unit), 1, "red")
    assert line.replace(unit, "") == "  1 | …"
    assert len(marks) == width(line) <= 60


@pytest.mark.parametrize("format_", ["text", "json"])
def test_control_characters_never_reach_the_terminal(cli, server, format_):
    nasty = "\x1b]0;title\x07\x9b2J\u202e\r"
    server.answer = lambda received: reviewed(note("word", comment=f"{nasty}!"), note(nasty), verdict=f"{nasty}!")
    ran = cli("review", put("a\x1b.md", f"A word {nasty} here."), "--reviewer", server.seat(), "--format", format_)
    assert ran.code == 0
    assert not set("\x1b\x07\x9b\u202e\r") & set(ran.out + ran.err)


def test_json_has_the_contracts_keys(cli, server):
    server.answer = noting(note("Red"))
    report = review(cli, server, "--format", "json").json
    assert report["schema"] == 1
    assert report.keys() >= {"run", "status", "notes", "verdicts", "failures", "corrections", "usage"}
    assert report["verdicts"][0].keys() == {"path", "section", "reviewer", "model", "effort", "notes", "verdict"}
    assert report["usage"].keys() == {"calls", "reused", "input_tokens", "output_tokens", "cost"}
    assert report["notes"][0].items() >= {"quote": "Red", "anchored": True, "start": 7, "ruling": None}.items()


@pytest.mark.parametrize(
    ("severity", "fail_on", "code"), [("minor", "minor", 1), ("minor", "major", 0), ("major", "minor", 1)]
)
def test_fail_on(cli, server, severity, fail_on, code):
    server.answer = noting(note("Red", severity=severity))
    assert review(cli, server, "--fail-on", fail_on).code == code


def test_an_incomplete_run_outranks_fail_on_and_names_the_part(cli, server):
    server.answer = lambda received: "No." if "Green" in received.prompt else reviewed(note("Red"))
    ran = review(cli, server, "--fail-on", "minor")
    assert ran.code == 2
    assert "a.md:5 (part 2" in ran.out
    assert "2 of 3 verdicts" in ran.out


def test_a_run_is_found_by_any_of_its_names(cli, server):
    first = review(cli, server, "--format", "json").json
    for name in ((), ("last",), (first["run"][:5],), ("./a.md",)):
        shown = cli("show", *name, "--format", "json").json
        assert shown == first | {"usage": shown["usage"]}
        assert shown["usage"]["calls"] == 0
    assert [each["run"] for each in cli("runs", "--format", "json").json] == [first["run"]]
    assert first["run"] in cli("runs").out
    assert "no run 'zzz'" in cli("show", "zzz").err


def test_a_dry_run_says_what_to_expect(cli, server):
    ran = review(cli, server, "--dry-run")
    assert (ran.code, server.received) == (0, [])
    assert "Expect 3 calls" in ran.out


def test_an_inbox_waits_for_its_answers(cli):
    command = "review", put("a.md", "Red sky."), "--reviewer", "inbox:kim", "--lang", "en"
    assert (cli(*command).code, cli(*command).code) == (3, 3)
    [request] = cli("inbox", "list", "--format", "json").json
    assert (request["seat"], request["input"]["text"]) == ("inbox:kim", "Red sky.")
    assert "Red sky." in cli("inbox", "list").out

    refused = cli("inbox", "answer", request["id"], stdin='{"notes": []}')
    assert (refused.code, "verdict" in refused.err) == (2, True)
    assert cli("inbox", "answer", request["id"], stdin=reviewed(note("sky"))).code == 0
    assert "answered already" in cli("inbox", "answer", request["id"], stdin=reviewed()).err
    assert cli("inbox", "list", "--format", "json").json == []
    resumed = cli("resume", "--format", "json")
    assert (resumed.code, resumed.json["notes"][0]["column"]) == (0, 5)


def test_help_imports_no_library():
    code = "import sys, json, blindread.cli; blindread.cli.build_parser(); print(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)
    assert not {"pydantic", "asyncio", "sqlite3"} & set(loaded)
