import asyncio

import pytest

import blindread
from tests.fakes import note, noting, put, reviewed

TEXT = "# Plugs\n\nFirst marry the plug into the wall. Then wait.\n"


def by_model(**notes):
    return lambda received: reviewed(*notes[received.json["model"]])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_offsets_count_in_the_decoded_file(server, encoding, end):
    text = "# 😀 One\n\nFine.\n\n# Two\n\n> 図書館 is a [big\n> library](http://x.example) here.\n".replace("\n", end)
    server.answer = lambda received: reviewed(*[note("a big library here")] * ("Two" in received.prompt))
    [found] = blindread.review(put("a.md", text.encode(encoding)), reviewers=[server.seat()], lang="en").notes
    assert found.quote == text[found.start : found.end] == f"a [big{end}> library](http://x.example) here"
    assert (found.line, found.column) == (7, 10)


def test_a_quote_is_placed_in_prose_and_not_in_code_or_an_address(server):
    text = "```\nhouse\n```\n\nSee [this](http://x.example/house) house.\n"
    server.answer = lambda received: reviewed(note("house"), note("[code]"))
    placed, unplaced = blindread.review(put("a.md", text), reviewers=[server.seat()], lang="en").notes
    assert placed.start == text.rindex("house")
    assert (unplaced.anchored, unplaced.why_unanchored) == (False, "the quote is not prose")


def test_an_invented_quote_is_kept_unanchored(server):
    server.answer = lambda received: reviewed(note("First marry the toaster"))
    [found] = blindread.review(put("a.md", TEXT), reviewers=[server.seat()], lang="en").notes
    assert (found.quote, found.anchored, found.start, found.line) == ("First marry the toaster", False, None, None)


def test_notes_on_one_place_merge_and_keep_every_comment(server):
    server.answer = by_model(
        a=[note("marry the plug", comment="Odd verb."), note("wait", comment="Curt.")],
        b=[note("marry", "suspect", "No wedding.", severity="major")],
    )
    a, b = server.seat("a"), server.seat("b")
    merged, alone = blindread.review(put("a.md", TEXT), reviewers=[a, b, a], lang="en").notes
    assert (merged.reviewers, merged.kind, merged.severity) == ([a, b], "suspect", "major")
    assert merged.comment == "Odd verb.\nNo wedding."
    assert alone.reviewers == [a]


def test_a_long_quote_does_not_join_two_places(server):
    server.answer = by_model(a=[note("marry"), note("wait")], b=[note("marry the plug into the wall. Then wait")])
    notes = blindread.review(put("a.md", TEXT), reviewers=[server.seat("a"), server.seat("b")], lang="en").notes
    assert [(each.quote, len(each.reviewers)) for each in notes] == [("marry", 2), ("wait", 1)]


def test_an_added_reviewer_is_the_only_one_asked(server, cli):
    server.answer = by_model(a=[note("marry the plug")], b=[note("marry")])
    first = blindread.review(put("a.md", TEXT), reviewers=[server.seat("a")], lang="en")
    put("a.md", "The file has changed since.")
    report = cli("review", "--run", first.run[:6], "--reviewer", server.seat("b"), "--format", "json").json
    assert [each.json["model"] for each in server.received] == ["a", "b"]
    assert (report["run"], report["usage"]["calls"]) == (first.run, 1)
    assert [(each["id"], len(each["reviewers"])) for each in report["notes"]] == [(first.notes[0].id, 2)]


def test_a_notes_id_outlasts_an_edit_elsewhere(server):
    server.answer = noting(note("marry"))
    ids = [
        blindread.review(put("a.md", text), reviewers=[server.seat()], lang="en").notes[0].id
        for text in (TEXT, TEXT.replace("# Plugs", "# Sockets\n\nA new paragraph."))
    ]
    assert ids[0] == ids[1]


def test_the_verdict_records_who_answered(server):
    seat = f"compatible:big#high@{server.url}/v1"
    [verdict] = blindread.review(put("a.md", TEXT), reviewers=[seat], lang="en").verdicts
    assert (verdict.reviewer, verdict.model, verdict.effort, verdict.notes) == (seat, "big", "high", 0)


def test_the_library_works_inside_an_event_loop(server):
    async def both():
        given = {"reviewers": [server.seat()], "lang": "en"}
        return await blindread.areview(blindread.Text(TEXT), **given), blindread.review(blindread.Text(TEXT), **given)

    first, second = asyncio.run(both())
    assert (first.status, first.usage.calls, second.usage.calls) == ("complete", 1, 0)
