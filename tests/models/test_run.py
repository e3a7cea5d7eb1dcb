import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Timer

import pytest
from scripted import Script, registry_of

from cellcite.core.errors import CellciteError, ModelError
from cellcite.core.models.model import DryRun, ModelBusy, Reply, ReplyError, TooLong
from cellcite.core.models.prompting import json_in
from cellcite.core.run import Run
from cellcite.core.settings import Settings


def run_of(script, **settings):
    return Run(Settings(**{"model": "script/any"} | settings), registry_of(script))


def test_usage_and_cost_add_up_across_threads():
    run = run_of(Script(Reply("hi", 10, 2, 0.5)))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run.complete, "abcdefghijklmnop"))
    assert vars(run.usage) == {"calls": 16, "prompt_tokens": 160, "completion_tokens": 32, "cost": 8.0}


def test_one_call_of_unknown_cost_makes_the_sum_unknown():
    run = run_of(Script(Reply("a"), Reply("b", cost=0.5)))
    run.complete("one"), run.complete("two")
    assert run.usage.cost is None


def test_the_call_budget_is_kept():
    script = Script("hi")
    run = run_of(script, max_calls=2)
    run.complete("a"), run.complete("b")
    with pytest.raises(ModelError, match="2 model calls"):
        run.complete("c")
    assert len(script.requests) == 2


def test_a_back_end_that_hangs_cannot_pass_the_deadline_or_a_cancel():
    release = Event()
    script = Script(lambda request: release.wait() and "late")
    with pytest.raises(ModelError, match=r"timeout of 0\.1 s"):
        run_of(script, timeout=0.1).complete("a")
    run = run_of(script)
    Timer(0.05, run.cancelled.set).start()
    with pytest.raises(CellciteError, match="Cancelled"):
        run.complete("a")
    release.set()


def test_retries_are_bounded_and_wait_as_long_as_the_server_asks():
    times = []
    script = Script(lambda request: times.append(time.monotonic()) or ModelBusy("Busy.", 0.1))
    with pytest.raises(ModelBusy):
        run_of(script).complete("a")
    assert len(times) == 3
    assert times[1] - times[0] >= 0.09


def test_a_wait_past_the_deadline_is_not_begun():
    script = Script(ModelBusy("Busy.", 3600))
    with pytest.raises(ModelError, match="would pass the timeout"):
        run_of(script).complete("a")
    assert len(script.requests) == 1


def test_a_reply_is_mended_once():
    script = Script("no", '```json\n{"a": 1}\n```')
    assert run_of(script).ask("a", json_in) == {"a": 1}
    assert "no valid JSON" in script.prompts[1]
    script = Script("no")
    with pytest.raises(ReplyError):
        run_of(script).ask("a", json_in)
    assert len(script.requests) == 2


def test_rambling_replies_do_not_swell_the_repairs():
    script = Script("well, " * 3_000)
    with pytest.raises(ReplyError):
        run_of(script).ask("a", json_in, repairs=2)
    assert len(script.requests) == 3
    assert len(script.requests[-1].text) < 6_000


def test_nothing_is_sent_in_a_dry_run_or_without_a_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-lying-around")
    script = Script("hi")
    with pytest.raises(DryRun, match=r"(?s)the rules.*the question"):
        run_of(script, dry_run=True).complete("the question", system="the rules")
    with pytest.raises(ModelError, match="none is named"):
        run_of(script, model=None).complete("a")
    assert not script.requests


def test_a_prompt_past_the_stated_context_is_not_sent():
    script = Script("hi")
    with pytest.raises(TooLong):
        run_of(script, context_tokens=10).complete("word " * 100)
    assert not script.requests


def test_keys_reach_neither_errors_nor_traces(monkeypatch):
    key = "abcdef0123456789"
    monkeypatch.setenv("OUR_GATE", key)
    script = Script(ModelBusy(f"No {key}.", 0), f"echo {key}", RuntimeError(f"https://me:pw@host {key}"))
    run = run_of(script, api_key_env="OUR_GATE", trace=True)
    assert run.complete("a") == "echo [key]"
    with pytest.raises(ModelError) as caught:
        run.complete("a")
    shown = str(caught.value) + "".join(run.trace)
    assert key not in shown
    assert "pw" not in shown
    assert caught.value.__cause__ is None


def test_another_providers_model_gets_neither_the_server_nor_the_key():
    script = Script("hi")
    own = {"api_base": "http://127.0.0.1:1", "api_key_env": "OUR_GATE"}
    run_of(script, model="openai/big", **own).complete("a", model="script/small")
    run_of(script, model="script/big", **own).complete("a", model="script/small")
    assert [(each.api_base, each.api_key_env) for each in script.requests] == [(None, None), (*own.values(),)]


@pytest.mark.parametrize("reply", ['Sure [1]: {"a": [1, 2]} done', '{x} ```json\n{"a": [1, 2]}\n```'])
def test_json_is_found_among_prose(reply):
    assert json_in(reply) == {"a": [1, 2]}


@pytest.mark.parametrize("reply", ["", '{"a": [1, 2], "b": ', "[" * 100_000], ids=["empty", "cut", "deep"])
def test_a_piece_of_broken_json_does_not_pass_for_the_whole(reply):
    with pytest.raises(ReplyError):
        json_in(reply)
