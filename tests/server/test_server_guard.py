import logging
from io import BytesIO

import pytest
from api_client import Api, snapshot

from cellcite.addin.config import Profile

TEAM = {"team": True, "token": "a-token-for-the-team", "public_url": "https://cellcite.example.com"}


@pytest.mark.parametrize("host", ["example.com", "localhost.example.com", "localhost:80@example.com", ""])
@pytest.mark.parametrize("path", ["/", "/pane.html", "/api/session", "/static/pane/dom.js"])
def test_a_foreign_host_is_refused(host, path):
    api = Api()
    reply = api.client.get(path, headers=api.headers, environ_overrides={"HTTP_HOST": host})
    assert reply.status_code == 403
    assert api.options.token not in reply.text


@pytest.mark.parametrize("origin", ["https://example.com", "null", "http://localhost:9", "https://localhost"])
def test_a_foreign_origin_is_refused_even_with_the_token(origin):
    reply = Api().post("tree", {"Origin": origin}, sheets=[snapshot()])
    assert reply.status_code == 403
    assert "Access-Control-Allow-Origin" not in reply.headers


def test_its_own_origin_is_answered():
    assert Api().post("tree", {"Origin": "http://localhost"}, sheets=[snapshot()]).status_code == 200


@pytest.mark.parametrize("header", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é"}])
def test_every_api_route_needs_the_token(header):
    client = Api().client
    rules = [rule for rule in client.application.url_map.iter_rules() if rule.rule.startswith("/api/")]
    assert len(rules) > 10
    for rule in rules:
        method = "POST" if "POST" in rule.methods else "GET"
        assert client.open(rule.rule, method=method, headers=header, json={}).status_code == 401


@pytest.mark.parametrize("page", ["/", "/pane.html"])
def test_a_page_carries_the_token_unless_it_is_a_teams(page):
    own, team = Api(), Api(**TEAM)
    assert own.options.token in own.client.get(page).text
    assert own.client.get(page).headers["Cache-Control"] == "no-store"
    assert TEAM["token"] not in team.client.get(page).text
    assert "proof" not in team.client.get("/health?challenge=1").json


def test_a_proxy_cannot_publish_a_server_that_hands_out_its_token():
    reply = Api().client.get("/", headers={"X-Forwarded-For": "192.0.2.1"})
    assert (reply.status_code, "CELLCITE_TOKEN" in reply.text) == (403, True)


@pytest.mark.parametrize("host", ["cellcite.example.com", "127.0.0.1:23553"])
def test_a_team_is_answered_through_its_proxy(host):
    headers = {"Host": host, "Origin": TEAM["public_url"], "X-Forwarded-For": "192.0.2.1"}
    assert Api(**TEAM).post("tree", headers, sheets=[snapshot()]).status_code == 200


def test_a_team_remembers_no_readings():
    api = Api(**TEAM)
    assert api.run('"B2"', question="north?", remember=True)["status"] == "error"
    assert api.get("readings").status_code == api.post("forget").status_code == 400


def test_a_body_past_the_limit_is_refused_and_the_limit_named():
    reply = Api(body_bytes=100).post("tree", sheets=[snapshot()])
    assert (reply.status_code, "limit is 100" in reply.json["text"]) == (413, True)


def test_a_body_without_a_length_is_refused():
    api = Api()
    headers = api.headers | {"Transfer-Encoding": "chunked"}
    assert api.client.post("/api/tree", headers=headers, input_stream=BytesIO(b"{}")).status_code == 411


def test_too_many_requests_are_refused_but_strangers_use_up_nothing():
    api = Api(requests_a_second=2)
    assert 429 in [api.client.get("/api/session").status_code for _ in range(30)]
    replies = [api.get("readings") for _ in range(30)]
    assert replies[0].status_code == 200
    assert next(reply for reply in replies if reply.status_code == 429).headers["Retry-After"] == "1"


@pytest.mark.parametrize("field", ["api_base", "api_key", "path", "timeout"])
def test_a_request_can_set_no_address_key_or_path(field):
    reply = Api().post("ask", sheets=[snapshot()], question="north q1", **{field: "x"})
    assert (reply.status_code, field in reply.json["text"]) == (400, True)


def test_a_request_picks_only_among_the_servers_models():
    api = Api(
        profiles=[Profile("house", "openai/x", "http://user:secret@127.0.0.1/v1", leaves_machine=False)]
    )
    assert "none, house" in api.post("ask", sheets=[snapshot()], question="q", model="openai/y").json["text"]
    assert api.get("session").json["models"] == [{"name": "house", "leaves_machine": False}]
    assert "secret" not in api.get("session").text


def test_a_path_in_a_request_is_never_opened(tmp_path):
    (path := tmp_path / "private.csv").write_text("a,b\n1,2\n")
    api = Api()
    assert api.post("file", file=str(path)).status_code == 409
    assert (
        api.post("file", file={"name": str(path), "data": "eCx5CjMsNAo="}).json["file"]["name"] == path.name
    )
    assert path.read_text() == "a,b\n1,2\n"
    assert api.client.get("/static/../server/app.py").status_code == 404


def test_a_crash_is_one_line_and_no_cell_is_logged(monkeypatch, caplog):
    def crash(tree):
        raise ValueError(tree.sheet.value(2, 1))

    monkeypatch.setattr("cellcite.addin.server.inspecting.outline_of", crash)
    with caplog.at_level(logging.DEBUG):
        reply = Api().post("tree", sheets=[snapshot()])
    assert reply.status_code == 500
    assert "ValueError" in caplog.text
    assert "North" not in caplog.text + reply.text
