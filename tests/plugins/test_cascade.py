"""A plugin's place in `auto`, its doubts and its crashes, and the settings that name it."""

import json
import pickle

import pytest
from outsiders import PRELUDE, RENT, offering

import cellcite
from cellcite.addin.config import settings_file

LOOKUP, OBSCURE = "what is in B2", "frobnicate the wombat"
PAID = "That invoice is already paid."


@pytest.fixture
def members(install):
    install("rent", offering("reasoners", "rent", RENT))
    install("mute", offering("reasoners", "mute", "return Verdict()"))
    install("due", offering("reasoners", "due-dates", f"return Verdict(doubt={PAID!r})"))


def store(text):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(text)


@pytest.mark.parametrize(
    ("cascade", "reasoner", "value"),
    [
        (["rent"], "local", 1200),
        (["rent", "local"], "rent", 1350),
        (["mute", "auto", "local"], "local", 1200),
    ],
)
def test_local_comes_first_unless_the_cascade_places_it(members, costs, cascade, reasoner, value):
    answer = cellcite.open(costs, cascade=cascade).ask(LOOKUP)
    assert (answer.reasoner, answer.values, answer.notes) == (reasoner, [value], [])


@pytest.mark.parametrize("cascade", [["mute", "due-dates"], ["due-dates", "local", "mute"]])
def test_a_plugins_doubt_is_the_cause_given_and_each_verdict_is_traced(members, costs, cascade):
    answer = cellcite.open(costs, cascade=cascade, trace=True).ask(OBSCURE)
    assert (answer.text, answer.reasoner, answer.notes) == (f"Not sure. {PAID}", "due-dates", [])
    trace = "\n".join(answer.trace)
    assert all(
        each in trace for each in ("local: not", "mute: not its question", f"due-dates: not sure. {PAID}")
    )


def test_a_doubt_is_a_note_on_anothers_answer_and_an_empty_verdict_leaves_no_mark(members, costs):
    assert cellcite.open(costs, cascade=["due-dates", "local"]).ask(LOOKUP).notes == [
        f"due-dates was not sure: {PAID}"
    ]
    assert cellcite.open(costs, cascade=["mute"]).ask(OBSCURE).text == cellcite.open(costs).ask(OBSCURE).text


def test_eval_reports_a_member_that_crashes(install, cli, costs):
    install("bad", offering("reasoners", "bad", "1 / 0"))
    store('cascade = ["bad", "local"]')
    costs.with_name("q.jsonl").write_text(
        json.dumps({"file": costs.name, "question": LOOKUP, "answer": 1200})
    )
    done = cli("eval", "q.jsonl", "--json", "--no-report")
    assert [json.loads(done.out)[name] for name in ("top1", "errors")] == [100, 100]
    assert "auto went on after an error: 1" in done.err and "(acme-bad 1.2) failed: ZeroDivision" in done.err


def test_hyphens_and_underscores_in_a_tables_name_are_alike(costs):
    store("[plugins.due_dates]\ngrace = 7\ntimeout = 3")
    settings = pickle.loads(pickle.dumps(cellcite.open(costs).settings))
    assert settings.plugins.get("due-dates") == settings.plugins["due_dates"] == {"grace": 7, "timeout": 3}
    assert settings.plugins.get("other", {}) == {}


def test_a_setting_that_strayed_into_a_plugins_table_is_refused(costs):
    store('[plugins.due-dates]\ngrace = 7\ncascade = ["due-dates"]')
    with pytest.raises(cellcite.InputError, match=r"cascade is inside \[plugins.due-dates\].*Move it above"):
        cellcite.open(costs)


def test_the_listing_has_the_cascade_and_reports_names_that_match_nothing(members, cli):
    store('cascade = ["due-dates", "local", "rent"]\n[plugins.due_dates]\n[plugins.astra]')
    done = cli("plugins")
    assert (done.code, done.out.splitlines()[0], done.err) == (0, "cascade: due-dates, local, rent", "")
    store('cascade = ["rnet"]\n[plugins.dew-dates]')
    done = cli("plugins")
    assert done.code == 1 and "cascade names 'rnet'" in done.err and "[plugins.dew-dates]" in done.err


def test_a_broken_reasoner_is_not_listed_as_one_that_works(install, cli):
    install(
        "lazy", f"{PRELUDE}@hookimpl\ndef register_reasoners(register): register('lazy', 'gone:f', 'Fine')"
    )
    done = cli("plugins")
    assert done.code == 1 and "FAILED TO LOAD" in done.out and "Fine" not in done.out
    assert "lazy" not in json.loads(cli("plugins", "--json").out)["reasoners"]


def test_a_mistyped_hook_gets_the_list_of_hooks(install, cli):
    install("typo", f"{PRELUDE}@hookimpl\ndef register_reasoner(register): pass")
    done = cli("plugins")
    assert done.code == 1 and ".py" not in done.err
    assert "no hook register_reasoner. The hooks are register_readers, register_builders" in done.err
