from dataclasses import replace

import pytest
from scripted import Script, book_of

from cellcite.core.errors import ModelError
from cellcite.core.plans.syntax import parse_plan
from cellcite.core.question import Candidate, Verdict
from cellcite.core.trees.audit import audit
from cellcite.core.trees.tree import Tree
from cellcite.plugins import layout

QUESTION = "Rent in 2024?"


def saying(plan, confidence=0.99, doubt=""):
    return lambda question, run: Verdict((Candidate(parse_plan(plan, "Costs"), confidence),), doubt)


def auto_book(script, local, astra=None, more=None, **settings):
    reasoners = {"local": local, "astra": astra or saying('"A1"')} | (more or {})
    return book_of(script, reasoners=reasoners, reasoner="auto", trace=True, **settings)


UNSURE = saying('"B2"', 0.4, "Which year?")


def test_a_sure_local_answer_costs_no_call():
    script = Script('PLAN: "B2"')
    answer = auto_book(script, saying('"C2"')).ask(QUESTION)
    assert (answer.values, answer.reasoner, script.requests) == ([1350], "local", [])


def test_the_bar_for_skipping_a_model_is_higher_than_for_answering_without_one():
    fairly_sure = saying('"C2"', 0.85)
    assert auto_book(Script(""), fairly_sure, model=None).ask(QUESTION).values == [1350]
    answer = auto_book(Script('PLAN: "C2"'), fairly_sure).ask(QUESTION)
    assert (answer.values, answer.reasoner, answer.model_calls) == ([1350], "planner", 1)


def test_a_model_does_not_silently_overrule_a_sure_local_answer():
    answer = auto_book(Script('PLAN: "C2" - "B2"'), saying('"C2"', 0.85)).ask(QUESTION)
    assert (answer.status, [each.values for each in answer.candidates]) == ("unsure", [[150], [1350]])


def test_the_settings_cascade_comes_before_the_planner():
    script = Script('PLAN: "B2"')
    answer = auto_book(script, UNSURE, more={"mine": saying('"C2"')}, cascade=("mine",)).ask(QUESTION)
    assert (answer.values, answer.reasoner, script.requests) == ([1350], "mine", [])


def test_a_missing_member_of_the_cascade_is_noted_and_passed_over():
    answer = auto_book(Script('PLAN: "C2"'), UNSURE, cascade=("gone",)).ask(QUESTION)
    assert (answer.values, answer.reasoner) == ([1350], "planner")
    assert "gone" in answer.notes[-1]


def test_a_planner_that_declines_has_the_last_word():
    answer = auto_book(Script("UNSURE: No 2021."), UNSURE).ask("Rent in 2021?")
    assert (answer.status, answer.model_calls, answer.candidates[0].values) == ("unsure", 1, [1200])


def test_astra_follows_a_failed_planner():
    answer = auto_book(Script("Hm."), UNSURE, saying('"C2"')).ask(QUESTION)
    assert (answer.values, answer.reasoner) == ([1350], "astra")
    assert "trying ASTRA" in "".join(answer.trace)


def test_a_failed_model_leaves_the_local_doubt_and_says_why():
    answer = auto_book(Script(ModelError("It is down.")), UNSURE).ask(QUESTION)
    assert answer.text == "Not sure. Which year?"
    assert answer.notes == ["The model gave no answer. It is down."]


@pytest.mark.parametrize("asks_first", [True, False])
def test_the_tree_does_not_depend_on_what_was_called_first(monkeypatch, asks_first):
    better = replace(book_of(Script("")).tree("Costs"), builder="astra")
    monkeypatch.setattr(layout.build, "build", lambda sheet, run: Tree(sheet, (), "layout"))
    book = auto_book(Script('PLAN: "C2"'), UNSURE, builders={"astra": lambda sheet, run: better})
    if asks_first:
        book.ask(QUESTION)
    assert book.tree("Costs").builder == "astra"
    assert book.tree("Costs", book.start()).builder == "layout"


def test_a_model_builds_the_tree_only_on_a_poor_audit_and_not_for_the_planner(monkeypatch):
    sound = book_of(Script("")).tree("Costs")
    built = []

    def astra(sheet, run):
        built.append(sheet.name)
        return replace(sound, builder="astra")

    assert auto_book(Script(""), UNSURE, builders={"astra": astra}).tree("Costs").builder == "layout"
    monkeypatch.setattr(layout.build, "build", lambda sheet, run: Tree(sheet, (), "layout"))
    assert audit(auto_book(Script(""), UNSURE, model=None).tree("Costs")).poor
    assert auto_book(Script('PLAN: "C2"'), UNSURE, builders={"astra": astra}).ask(QUESTION).values == [1350]
    assert not built
    assert auto_book(Script(""), UNSURE, builders={"astra": astra}).tree("Costs").builder == "astra"

    def reads_the_tree(question, run):
        return saying('"C2"' if question.tree("Costs").builder == "astra" else '"A9"')(question, run)

    book = auto_book(Script("UNSURE: Unclear."), UNSURE, reads_the_tree, builders={"astra": astra})
    assert book.ask(QUESTION).values == [1350]
