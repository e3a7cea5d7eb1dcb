"""`cellcite eval`: its marks, its figures, resuming, and the report."""

import json
import subprocess
import sys

import pytest
from books import write_book
from lxml import html
from outsiders import COSTS, PRELUDE
from pages import ROOT

import cellcite
from cellcite.addin.evaluation.journal import Journal
from cellcite.addin.evaluation.matching import matches
from cellcite.core.corrections import remember
from cellcite.core.folders import cache_folder

# Its questions are plans. One that ends in "?" is unsure.
LITERAL = f"""{PRELUDE}
asked = []

def reason(question, run):
    asked.append(question.text)
    if run.settings.model:
        run.complete("Hello")
    plans = [Candidate(parse_plan(each, "Costs")) for each in question.text.rstrip("?").split("|")]
    return Verdict(tuple(plans), "Hm." * question.text.endswith("?"))

@hookimpl
def register_reasoners(register):
    register("literal", reason)
    register("mute", lambda question, run: Verdict())

@hookimpl
def register_models(register):
    register("paid", lambda request: Reply("Hi", prompt_tokens=10, cost=0.25))
"""
QUESTIONS = [
    {"question": '"B2"', "answer": 1200, "cells": ["B2"], "kind": "lookup"},
    {"question": 'sum("B2:B3")', "answer": ["$1,500"], "cells": ["Costs!B2:B4"], "kind": "sum"},
    {"question": '"B3"', "answer": [5000], "cells": ["Costs!B4"], "kind": "lookup"},
    {"question": '"B2"|"B4"?', "answer": [5000]},
    {"question": '"C2"?', "answer": []},
    {"question": '"C4"', "answer": []},
    {"question": '"B2"', "answer": [1], "file": "gone.xlsx"},
]


@pytest.fixture
def evaluate(install, cli, costs):
    source = install("literal", LITERAL)

    def run(questions, *options):
        lines = (json.dumps({"file": "costs.xlsx"} | each) for each in questions)
        (costs.parent / "q.jsonl").write_text("\n".join(lines))
        return cli("eval", "q.jsonl", "--reasoner", "literal", *options)

    run.source = source
    return run


def asked():
    """The questions that reached the reasoner since the last look."""
    questions = sys.modules["acme_literal"].asked
    seen, questions[:] = list(questions), []
    return seen


@pytest.mark.parametrize(
    ("values", "expected", "prose", "right"),
    [
        ([-1200], ["($1,200)"], False, True),
        ([0.125], ["12.5%"], False, True),
        ([12.5], ["12.5%"], False, False),
        ([0.3333], [1 / 3], False, False),
        (["b", "A"], ["a", "B", "b"], False, True),
        (["a", "b"], ["a"], False, False),
        (["a"], ["a", "b"], False, False),
        ([7], ["007"], False, False),
        (["2024-03-01"], ["March 1, 2024"], False, True),
        (["Fuel, oil (a)"], ["fuel oil"], False, True),
        (["65"], ["65+"], False, False),
        ([], [], False, False),
        ([0.12349], ["12.3%"], True, True),
        ([0.125], ["12.3%"], True, False),
        ([3, 4.5], ["3 boxes at 4.5 each"], True, True),
        (["the quick brown fox jumps"], ["quick brown fox jumps"], True, True),
        (["工作"], ["工作态度"], True, False),
    ],
)
def test_values_match_by_the_stated_rules(values, expected, prose, right):
    assert matches(values, expected, prose) is right


def test_the_figures_are_those_worked_out_by_hand(evaluate):
    done = evaluate(QUESTIONS, "--reasoner", "mute", "--json", "--answers", "a.jsonl")
    ours, mute = map(json.loads, done.out.splitlines())
    expected = {"top1": 40, "top3": 60, "answered": 60, "precision": 50, "declined_unanswerable": 50}
    expected |= {"cited": 100, "cell_f1": 90, "errors": 14.3, "top1_by_kind": {"lookup": 50, "sum": 100}}
    assert {name: ours[name] for name in expected} == expected
    assert (mute["precision"], mute["versus"]) == (None, {"name": "literal", "wins": 1, "losses": 2, "p": 1})
    with open("a.jsonl") as lines:
        outcomes = [json.loads(line)["outcome"] for line in lines][:7]
    assert outcomes == ["right", "right", "wrong", "unsure", "right", "wrong", "error"]
    assert done.code == 0 and "gone.xlsx" in done.err


def test_models_are_compared_with_their_calls_and_cost(evaluate):
    done = evaluate(QUESTIONS[:2], "--model", "none", "--model", "paid/x", "--json")
    spent = [
        [each[k] for k in ("name", "model_calls", "prompt_tokens", "cost")]
        for each in map(json.loads, done.out.splitlines())
    ]
    assert spent == [["literal, model none", 0, 0, 0], ["literal, model paid/x", 1, 10, 0.5]]


def test_six_wins_are_more_than_chance(evaluate):
    assert "loses 6 of the questions against literal, more than chance explains (sign test, p = 0.031)" in (
        evaluate(QUESTIONS[:1] * 6, "--reasoner", "mute").out
    )


def test_a_remembered_reading_is_credited_to_nobody(evaluate, costs):
    book = cellcite.open(costs)
    remember('"B3"', '"Costs!B4"', book.tree)
    assert book.ask('"B3"').values == [5000]
    assert json.loads(evaluate(QUESTIONS[2:3], "--json").out)["top1"] == 0


@pytest.fixture
def interrupted(evaluate, monkeypatch):
    """Ctrl-C came after two of three answers, and half a line was written."""
    add, added = Journal.add, []

    def add_two(journal, key, answer):
        if len(added) == 2:
            raise KeyboardInterrupt
        added.append(add(journal, key, answer))

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", add_two)
        assert evaluate(QUESTIONS[:3]).code == 130
    (journal,) = (cache_folder() / "eval").iterdir()
    journal.write_text(journal.read_text() + '\n{"key": "cut')
    asked()


def test_it_resumes_and_a_finished_run_is_not_reused(evaluate, interrupted):
    resumed = evaluate(QUESTIONS[:3], "--json")
    assert asked() == ['"B3"'] and "2 of 3" in resumed.err
    whole = evaluate(QUESTIONS[:3], "--json")
    assert len(asked()) == 3
    assert json.loads(resumed.out) | {"median_ms": 0} == json.loads(whole.out) | {"median_ms": 0}


def test_resuming_follows_questions_that_moved_or_changed(evaluate, interrupted):
    questions = [QUESTIONS[1] | {"answer": [1]}, QUESTIONS[0] | {"question": '"C2"'}, QUESTIONS[0]]
    assert json.loads(evaluate(questions, "--json").out)["top1"] == 33.3
    assert asked() == ['"C2"']


@pytest.mark.parametrize("change", ["settings", "workbook", "code", "fresh"])
def test_resuming_uses_no_answer_after_a_change(evaluate, interrupted, costs, change):
    if change == "workbook":
        write_book(costs, Costs=[*COSTS, ["Food", 1, 2]])
    if change == "code":
        evaluate.source.write_text(LITERAL + "# edited")
    evaluate(QUESTIONS[:3], *{"settings": ["--builder", "layout"], "fresh": ["--fresh"]}.get(change, []))
    assert len(asked()) == 3


def test_the_report_shows_each_miss_on_its_grid_and_escapes_everything(evaluate, costs):
    attack = "</td><script>alert(1)</script><img src=x>"
    write_book(costs, Costs=[*COSTS, [attack, 1, 2]])
    evaluate([*QUESTIONS, {"question": '"A5"', "answer": [attack + "!x"], "id": attack, "kind": attack}])
    page = html.parse("cellcite-eval.html").getroot()
    assert not page.xpath("//script | //img | //link | //*[@src or @href]")
    misses = page.findall(".//article")
    assert [miss.find_class("tag")[0].text for miss in misses] == [
        "wrong",
        "wrong",
        "wrong",
        "error",
        "unsure",
    ]
    marked = {
        role: [cell.text for cell in misses[0].xpath(f".//td[contains(@class, '{role}')]")]
        for role in ("source", "expected")
    }
    assert marked == {"source": ["300"], "expected": ["5000"]}
    assert attack in [cell.text for cell in misses[2].iter("td")]


@pytest.mark.parametrize(
    ("questions", "options", "cause"),
    [
        ([], [], "holds no questions"),
        ([QUESTIONS[0], {"question": "q"}], [], 'Line 2: "answer" is missing'),
        ([{"answer": 1}], [], 'Line 1: "question" is missing'),
        ([{"question": "q", "answer": [{}]}], [], "must be a figure"),
        ([{"question": "q", "answer": 1, "cells": ["here"]}], [], "not a cell address"),
        ([{"question": "q", "answer": 1, "cells": ["A1:XFD1048576"]}], [], "Too many expected cells"),
        (QUESTIONS, ["--reasoner", "psychic"], "no reasoner"),
        (QUESTIONS, ["--report", "costs.xlsx"], "ends in .html"),
        (QUESTIONS, ["--report", "gone/r.html"], "no folder"),
        (QUESTIONS, ["--answers", "q.jsonl"], "would replace"),
        (
            QUESTIONS,
            ["--model", "paid/x", "--model", "other/y", "--api-base", "http://127.0.0.1:1"],
            "profile",
        ),
    ],
)
def test_bad_input_is_refused_before_any_work(evaluate, questions, options, cause):
    done = evaluate(questions, *options)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1) and cause in done.err
    assert "acme_literal" not in sys.modules or not asked()


def test_the_benchmark_prints_a_row_for_each_set_but_the_training_one(tmp_path, costs):
    for name, answer in (("easy", 1200), ("hard", 7), ("big-train", 1)):
        (tmp_path / name).mkdir()
        line = {"file": "../costs.xlsx", "question": "what is in B2", "answer": [answer]}
        (tmp_path / name / "questions.jsonl").write_text(json.dumps(line))
    command = [sys.executable, ROOT / "benchmarks" / "accuracy.py", tmp_path]
    rows = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[1:]
    assert [row.split()[:3] for row in rows] == [["easy", "(1)", "100.0"], ["hard", "(1)", "0.0"]]
