"""The inbox lists what is still worth answering."""

import blindread
from tests.fakes import COLOURS, put, reviewed

ANA = {"reviewers": ["inbox:ana"], "lang": "en"}


def listed(seat=None):
    return sorted(each["input"]["text"].split()[-1] for each in blindread.inbox_list(seat))


def test_an_edit_withdraws_the_request_for_the_old_text_and_undoing_it_puts_that_back(address, monkeypatch):
    monkeypatch.setenv("BLINDREAD_STORE", address)
    blindread.review(put("a.md", COLOURS), **ANA)
    blindread.review(put("a.md", COLOURS.replace("Green", "Grey")), **ANA)
    assert listed() == ["Blue.", "Grey.", "Red."]
    blindread.review(put("a.md", COLOURS), **ANA)
    assert listed() == ["Blue.", "Green.", "Red."]


def test_an_answer_to_a_withdrawn_request_is_kept():
    first = blindread.review(put("a.md", "Green."), **ANA)
    [request] = blindread.inbox_list()
    blindread.review(put("a.md", "Grey."), **ANA)
    blindread.inbox_answer(request["id"], reviewed())
    assert blindread.resume(first.run).status == "complete"


def test_other_seats_purposes_and_documents_keep_their_requests():
    blindread.review(put("a.md", "Green."), reviewers=["inbox:bo"], lang="en")
    blindread.review(put("b.md", "Red."), **ANA)
    blindread.review(put("a.md", "Grey."), **ANA)
    blindread.review("a.md", **ANA, purpose="A sign")
    assert (listed("bo"), listed("ana")) == (["Green."], ["Grey.", "Grey.", "Red."])


def test_a_correction_replaces_the_request_that_lacks_it():
    blindread.read(put("menu.txt", "Tea 3"), reader="inbox:ana")
    blindread.correct("last", "Prices are in euros.")
    [request] = blindread.inbox_list()
    assert [each["value"] for each in request["input"]["corrections"]] == ["Prices are in euros."]
