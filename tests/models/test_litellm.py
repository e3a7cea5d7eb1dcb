"""Through the real LiteLLM, against a server on 127.0.0.1."""

import subprocess
import sys

import pytest
from books import write_book
from loopback import Cut, Failure, Hang, Loopback
from scripted import COSTS

import cellcite
from cellcite.core.errors import ModelError
from cellcite.core.models import sending
from cellcite.plugins.auto import cascade

KEY = "sk-test-0123456789abcdef"
QUESTION = "Rent in 2024?"
FAILURES = {
    "bad key": (Failure(401, f"Incorrect API key provided: {KEY}"), "key .* missing or was refused", 1),
    "outage": (Failure(503, f"Down. You sent {KEY}"), "server of openai/scripted failed", 3),
    "rate limit": (Failure(429, "Too many for this API key", 0), "rate limit", 3),
    "long wait": (Failure(429, retry_after="Fri, 01 Jan 2100 00:00:00 GMT"), "would pass the timeout", 1),
    "overlong": (Failure(400, "This model's maximum context length is 8 tokens."), "too long", 1),
    "no such model": (Failure(404, "No such model"), "has no model", 1),
    "empty": ("", "was empty", 2),
    "cut": (Cut('PLAN: "C2'), "cut off", 2),
    "malformed": ("It is about 1,400.", "could not be used", 2),
    "web page": (b"<html>Sign in</html>", "openai/scripted", None),
    "no choices": (b'{"choices": []}', "openai/scripted|empty", None),
}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr(sending, "FIRST_PAUSE_SECONDS", 0.001)
    return write_book(tmp_path / "costs.xlsx", Costs=COSTS)


def test_the_planner_answers_with_cells_and_accounts(path):
    with Loopback(Failure(429, retry_after=0), 'PLAN: "C2"', model="openai/gpt-4o-mini") as server:
        answer = cellcite.open(path, reasoner="planner", trace=True, **server.settings).ask(QUESTION)
    assert (answer.values, answer.cells, answer.model_calls) == ([1350], ["Costs!C2"], 1)
    assert answer.prompt_tokens == len(server.prompts[1].encode()) // 4
    assert answer.cost > 0
    assert server.keys == [f"Bearer {KEY}"] * 2
    assert "rate limit" in "".join(answer.trace)


@pytest.mark.parametrize("reasoner", ["direct", "direct-tree"])
def test_a_baseline_is_marked_as_unverified(path, reasoner, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    with Loopback({"answer": [1350]}) as server:
        answer = cellcite.open(path, reasoner=reasoner, **server.settings).ask(QUESTION)
    assert (answer.values, answer.cells, answer.verified, answer.cost) == ([1350], [], False, None)
    assert "5400" in server.prompts[0]


@pytest.mark.parametrize(("step", "message", "requests"), FAILURES.values(), ids=FAILURES)
def test_each_failure_gets_one_clear_line_without_the_key(path, step, message, requests, capfd):
    with Loopback(step) as server, pytest.raises(ModelError, match=message) as caught:
        cellcite.open(path, reasoner="planner", **server.settings).ask(QUESTION)
    assert "\n" not in str(caught.value)
    assert KEY not in str(caught.value)
    assert capfd.readouterr() == ("", "")
    assert requests in (None, len(server.requests))


@pytest.mark.parametrize("step", [each[0] for each in FAILURES.values()], ids=FAILURES)
def test_after_each_failure_auto_gives_the_local_result_with_a_note(path, step, monkeypatch):
    monkeypatch.setattr(cascade, "SKIP_MODEL_CONFIDENCE", 1.1)
    with Loopback(step) as server:
        answer = cellcite.open(path, trace=True, embedder="lexical", **server.settings).ask("what is in C2")
    assert server.requests
    assert (answer.values, answer.reasoner) == ([1350], "local")
    assert "The model gave no answer" in "".join(answer.notes)
    assert KEY not in str(answer.to_dict())


def test_a_server_that_hangs_or_is_gone_is_reported(path):
    with Loopback(Hang()) as server, pytest.raises(ModelError, match=r"timeout|timed out"):
        cellcite.open(path, reasoner="planner", timeout=0.3, **server.settings).ask(QUESTION)
    with pytest.raises(ModelError, match="cannot be reached"):
        cellcite.open(path, reasoner="planner", **server.settings).ask(QUESTION)


def test_a_name_without_a_provider_is_explained(path):
    with Loopback("", model="my-model") as server, pytest.raises(ModelError, match="names no provider"):
        cellcite.open(path, reasoner="planner", **server.settings).ask(QUESTION)


def test_a_dry_run_shows_the_prompt_without_importing_litellm(path):
    program = (
        "import sys, cellcite;"
        "book = cellcite.open(sys.argv[1], model='openai/x', api_base=sys.argv[2], reasoner='planner', "
        "dry_run=True); print(book.ask('Rent in 2024?'), 'litellm' in sys.modules)"
    )
    with Loopback("") as server:
        shown = subprocess.check_output([sys.executable, "-c", program, path, server.api_base], text=True)
    assert 'A2="Rent"' in shown
    assert shown.endswith("False\n")
    assert not server.requests
