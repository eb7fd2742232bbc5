"""`command:` seats, on odd programs."""

import asyncio
import shlex
import tempfile

import pytest

from blindread.calls.request import Request
from blindread.errors import SeatError
from blindread.seats import registry
from blindread.seats.command import CommandSeat
from tests.fakes import put


def ask(line, prompt=""):
    seat = CommandSeat(registry.parse(registry.pinned(f"command:{line}")))
    return asyncio.run(seat.answer(Request("1", "seat", "review", "", prompt, {}, {}))).text


def test_a_program_need_not_read_its_request():
    assert ask("echo Fine.", prompt="word " * 100_000) == "Fine.\n"


def test_a_child_that_keeps_the_output_open_is_not_waited_for():
    assert ask("sh -c 'sleep 600 & echo Fine.'") == "Fine.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_reply_may_have_a_byte_order_mark(encoding):
    assert ask(f"cat {put('reply.json', 'Öffne'.encode(encoding))}") == "Öffne"


def test_a_reply_in_a_legacy_encoding_is_refused():
    with pytest.raises(SeatError, match="not UTF-8"):
        ask(f"cat {put('reply.json', 'Öffne'.encode('cp1252'))}")


@pytest.mark.parametrize(
    ("script", "cause"), [("echo Log in first.; exit 1", "status 1: Log in first."), ("kill -9 $$", "signal 9")]
)
def test_a_failure_says_how_the_program_ended(script, cause):
    with pytest.raises(SeatError, match=cause):
        ask(shlex.join(["sh", "-c", script]))


def test_no_room_for_the_request_is_a_failure(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(SeatError, match="TMPDIR"):
        ask("true")


def test_the_program_is_not_told_how_to_reach_the_documents(monkeypatch):
    for name in ("BLINDREAD_STORE", "BLINDREAD_TOKEN", "OLDPWD"):
        monkeypatch.setenv(name, "planted")
    assert "planted" not in ask("env")


def test_files_that_it_names_are_found_from_the_empty_folder():
    rules, long = put("rules.txt", "").absolute(), "a." * 200
    assert ask(f"echo rules.txt --rules=rules.txt -v . {long}") == f"{rules} --rules={rules} -v . {long}\n"
