import json
import signal
import socket

import httpx2
import pytest

from blindread.web import guard, uploads
from blindread.web.serve import listen
from tests.fakes import COLOURS, put, script_seat, spawn

TOKEN = "a-token-for-tests"
DOCUMENTS = [{"text": COLOURS}]


def refusal(response):
    assert set(response.json()) == {"error"}
    assert response.json()["error"]["message"]
    return response.status_code, response.json()["error"]["code"]


def test_a_token_comes_as_a_header_or_a_cookie(serve):
    site = serve(token=TOKEN)
    assert site.http.get("/config").status_code == 200
    with httpx2.Client(base_url=site.url, trust_env=False) as browser:
        for path in ("/", "/?token=wrong", "/?token=é", "/api/v1/openapi.json", f"/api/v1/runs?token={TOKEN}"):
            assert refusal(browser.get(path)) == (401, "unauthorized")
        assert browser.get("/api/v1/runs", headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert browser.get("/static/%2e%2e/app.py").status_code == 404
        entered = browser.get("/", params={"token": TOKEN})
        assert (entered.headers["Location"], "HttpOnly" in entered.headers["Set-Cookie"]) == ("/", True)
        assert browser.get("/api/v1/runs").status_code == 200


@pytest.mark.parametrize("flags", [["--host", "0.0.0.0"], ["--host", ""], ["--allow-host", "desk.example"]])
def test_only_loopback_goes_without_a_token(cli, flags):
    ran = cli("serve", *flags)
    assert (ran.code, "needs a token" in ran.err) == (2, True)


def test_the_command_serves_until_interrupted(cli):
    with spawn("serve", "--port", 0) as process:
        try:
            url = process.stdout.readline().split()[-1]
            assert httpx2.get(f"{url}api/v1/config", timeout=90, trust_env=False).json()["providers"] == []
            assert "cannot listen" in cli("serve", "--port", httpx2.URL(url).port).err
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]


def test_the_socket_is_one_on_which_asyncio_sends_without_delay():
    with listen("127.0.0.1", 0) as listener:
        assert listener.proto == socket.IPPROTO_TCP


def test_another_site_cannot_drive_it(site):
    foreign = [{"Host": "other.example"}, {"Host": "["}, {"Host": "192.0.2.1"}, {"Sec-Fetch-Site": "cross-site"}]
    for headers in (*foreign, *({"Origin": each} for each in ("https://other.example", "null", "http://127.0.0.1"))):
        assert refusal(site.http.post("/runs", json={}, headers=headers)) == (403, "forbidden")
    assert site.http.get("/config", headers={"Origin": site.url}).status_code == 200
    policy = site.http.get("/nowhere").headers["Content-Security-Policy"]
    assert ("default-src 'none'" in policy, "unsafe" in policy) == (True, False)


def test_with_a_token_it_goes_by_addresses_and_given_names(serve):
    site = serve(token=TOKEN, hosts=["Desk.example"])
    hosts = ("desk.example:443", "192.0.2.1", "other.example")
    assert [site.http.get("/config", headers={"Host": each}).status_code for each in hosts] == [200, 200, 403]


def test_a_request_names_only_the_seats_on_offer(site, server):
    run = site.run("review", COLOURS)["run"]
    server.received.clear()
    at_urls = (server.seat(), f"openai:m@{server.url}", f"openai:m#low@{server.url}")
    for seat in (script_seat("print()"), *at_urls, "builtin:.", "local:m.gguf", "google:m", "openai:../m", "inbox:"):
        bodies = [
            {"job": "review", "reviewers": ["big", seat]},
            {"job": "review", "judge": seat},
            {"job": "write", "writer": seat},
            {"job": "read", "reader": seat},
            {"job": "panel", "tiers": {"a": seat}},
            {"job": "panel", "comparator": seat},
        ]
        responses = [site.http.post("/runs", json=each | {"documents": DOCUMENTS}) for each in bodies]
        for response in (*responses, site.http.post(f"/runs/{run}/reviewers", json={"seat": seat})):
            assert "does not offer" in response.json()["error"]["message"]
    smuggled = {"job": "panel", "tiers": {f"a={server.seat()}?": "big"}, "documents": DOCUMENTS}
    assert refusal(site.http.post("/runs", json=smuggled)) == (422, "invalid_request")
    assert not server.received
    offer = site.http.get("/config")
    assert (offer.json()["providers"], server.url in offer.text) == (["openai"], False)


def test_a_request_reaches_no_file_of_the_owners(serve, server, cli):
    own = put("own.md", "MARKER")
    cli("review", own, "--reviewer", "big")
    put("terms.csv", "source,target\nRed,MARKER\n")
    put("blindread.toml", 'files = ["own.md"]\npersona = "own.md"\nglossary = "terms.csv"\nlang = "ko"\n')
    site = serve()
    server.received.clear()
    for more in ({"documents": []}, {"documents": ["own.md"]}, {"out": "x.md"}, {"glossary": "a"}, {"store": "x"}):
        body = {"job": "write", "summarize": True, "documents": DOCUMENTS} | more
        assert refusal(site.http.post("/runs", json=body)) == (422, "invalid_request")
    reports = [site.run("write", COLOURS, str(own.resolve()), rewrite="up", persona=each) for each in (None, "own.md")]
    assert (reports[0]["status"], reports[0]["documents"][0]["path"]) == ("complete", "own.md@rewrite")
    assert "MARKER" not in json.dumps(reports) + "".join(each.body.decode() for each in server.received)
    for path in ("/runs/own.md", "/runs/last", "/runs?before=own.md"):
        assert refusal(site.http.get(path)) == (404, "not_found")


def test_bad_input_is_refused_in_one_shape(site):
    for upload, expected in [
        ({}, (422, "invalid_request")),
        ({"text": "a", "base64": "YQ=="}, (422, "invalid_request")),
        ({"text": "\ud800"}, (422, "invalid_request")),
        ({"text": "a", "name": "a\0"}, (422, "invalid_request")),
        ({"base64": "é?"}, (400, "bad_input")),
        ({"text": ""}, (400, "bad_input")),
        ({"text": "Not a zip.", "name": "a.docx"}, (400, "bad_input")),
    ]:
        body = json.dumps({"job": "review", "documents": [upload]})
        assert refusal(site.http.post("/runs", content=body, headers={"Content-Type": "application/json"})) == expected
    assert refusal(site.http.post("/runs", content=b"\xff{")) == (422, "invalid_request")
    assert refusal(site.http.delete("/runs")) == (405, "method_not_allowed")


def test_uploads_have_limits(site, monkeypatch):
    monkeypatch.setattr(uploads, "UPLOAD_BYTES", 10)
    monkeypatch.setattr(guard, "BODY_BYTES", 200)
    assert refusal(site.http.post("/runs", json={"job": "review", "documents": DOCUMENTS})) == (413, "too_large")
    for content in (b" " * 201, iter([b" " * 150] * 2)):
        assert refusal(site.http.post("/runs", content=content)) == (413, "too_large")
