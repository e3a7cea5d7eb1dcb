"""Over real sockets: many clients, cancelling, and the `cellcite serve` command."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from api_client import SALES, snapshot
from books import write_book
from serving import serving

from cellcite.addin.cli.main import main
from cellcite.addin.running import Running, announced, find_server
from cellcite.addin.server.options import Options
from cellcite.core.folders import settings_folder

TOKEN = "a-token-for-the-team"


def opened(url, body=None, token=TOKEN, **headers):
    data = body and json.dumps(body).encode()
    request = Request(url, data, {"Authorization": f"Bearer {token}", **headers})
    try:
        return build_opener(ProxyHandler({})).open(request, timeout=60)
    except HTTPError as refusal:
        return refusal


def called(url, body=None, token=TOKEN):
    with opened(url, body, token) as reply:
        return json.load(reply)


def ask_twice(url, number):
    """As a client does: the sheet, then its id, and the sheet again if that worker lacks it."""
    sheet = snapshot([*SALES, ["East", 1000 + number, 2000 + number]])
    first = called(f"{url}/api/ask", {"sheets": [sheet], "question": "East in Q1?"})
    second = called(f"{url}/api/ask", {"sheets": first["ids"], "question": "East in Q2?"})
    if "missing" in second:
        second = called(f"{url}/api/ask", {"sheets": [sheet], "question": "East in Q2?"})
    return first["values"] + second["values"]


def twenty_clients_are_each_right(url):
    with ThreadPoolExecutor(20) as clients:
        answers = list(clients.map(ask_twice, [url] * 20, range(20)))
    return answers == [[1000 + number, 2000 + number] for number in range(20)]


@contextmanager
def command(*words, **environment):
    line = [sys.executable, "-m", "cellcite", "serve", "--port", "0", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, env=os.environ | environment, **pipes) as process:
        try:
            yield process.stdout.readline().split()[-1].replace("localhost", "127.0.0.1")
        finally:
            process.terminate()
            assert "Traceback" not in process.communicate(timeout=30)[1]


def test_twenty_clients_at_once_each_get_their_own_answer():
    with serving(Options(TOKEN)) as url:
        assert twenty_clients_are_each_right(url)


@pytest.mark.parametrize("accepted", ["application/x-ndjson", "application/json"])
def test_a_slow_question_holds_up_no_other_and_stops_when_its_client_hangs_up(scripted, accepted):
    body = json.dumps({"sheets": [snapshot()], "question": "wait", "reasoner": "scripted"})
    head = f"Host: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
    head += f"Accept: {accepted}\r\nContent-Length: {len(body)}"
    with serving(Options(TOKEN)) as url:
        with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as slow:
            slow.sendall(f"POST /api/ask HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
            assert scripted.waiting.wait(20)
            assert called(f"{url}/api/run", {"sheets": [snapshot()], "plan": '"B2"'})["values"] == [10]
            assert not scripted.stopped.is_set()
        assert scripted.stopped.wait(10)


def test_a_team_of_two_workers_shares_a_token_that_no_page_shows():
    with command("--workers", 2, "--public-url", "https://cellcite.example.com", CELLCITE_TOKEN=TOKEN) as url:
        assert twenty_clients_are_each_right(url)
        with opened(url, Host="cellcite.example.com") as page:
            assert (page.status, TOKEN.encode() in page.read()) == (200, False)
        assert "token" in called(f"{url}/api/session", token="wrong")["text"]
        assert find_server() is None


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signal that ends a process gently, nor mode bits")
def test_serving_a_file_needs_no_certificate_and_is_announced_only_while_it_runs(tmp_path):
    record = settings_folder() / "server.json"
    with command(write_book(tmp_path / "sales.xlsx", Sales=SALES)) as url:
        assert called(f"{url}/health")["name"] == "cellcite"
        server = find_server()
        assert (server.url, record.stat().st_mode & 0o777) == (url, 0o600)
        assert called(f"{url}/api/file", token=server.token)["file"]["sheets"] == ["Sales"]
    assert not record.exists()


def test_a_record_of_a_dead_server_does_not_lead_to_whoever_has_its_port_now():
    with serving(Options()) as url, announced(Running(url, "the dead server's token")):
        assert (settings_folder() / "server.json").exists()
        assert find_server() is None


@pytest.mark.parametrize(
    ("words", "token", "said"),
    [
        (["missing.xlsx"], "", "missing.xlsx"),
        (["--port", "70000"], "", "--port"),
        (["--workers", "0"], "", "--workers"),
        (["--reasoner", "nope"], "", "no reasoner"),
        (["--public-url", "https://cellcite.example.com"], "", "CELLCITE_TOKEN"),
        (["--public-url", "http://cellcite.example.com"], TOKEN, "https://"),
        ([], "short", "at least 16"),
    ],
)
def test_a_mistake_ends_the_command_with_one_line(words, token, said, monkeypatch, capsys):
    monkeypatch.setenv("CELLCITE_TOKEN", token)
    assert main(["serve", "--http", "--port", "0", *words]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert said in line


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert main(["serve", "--http", "--port", str(port)]) == 2
    assert f"Port {port} cannot be used" in capsys.readouterr().err
