from tests.fakes import COLOURS, cast, note, noting


def test_a_review_is_the_same_report_as_on_the_command_line(site, server, cli):
    server.answer = cast(review=noting(note("Green")))
    report = site.run("review", COLOURS, lang="en")
    assert (report["status"], [each["quote"] for each in report["notes"]]) == ("complete", ["Green"])
    assert report == cli("show", report["run"], "--format", "json").json
    assert site.http.get("/openapi.json").status_code == 200
