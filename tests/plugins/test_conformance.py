"""`cellcite.testing`: every built-in passes its checks, and broken plugins do not."""

import itertools
import json
from datetime import date

import pytest

from cellcite import Axis, Candidate, Cell, Header, Table, Tree, Verdict
from cellcite.core.plugging.registry import Registry
from cellcite.plan import Select
from cellcite.plugins import BUILT_IN
from cellcite.testing import ScriptedModel, check_builder, check_reasoner, sheet_from

PRICES = sheet_from("Item | 2023 | 2024\nKiwis | 12 | 13\nLimes | 30 | 28", "Prices")
QUESTION = "Kiwis in 2024?"
PROGRAM = 'start_table({"B": ["B1"], "C": ["C1"]})\nadd_row(2, ["A2"])\nadd_row(3, ["A3"])'
# How each kind of prompt is known, and a good reply to it.
REPLIES = {
    "Work out how this sheet": {
        "headers": {c: [f"{c}1"] for c in "ABC"},
        "rows": [2, 3],
        "keys": ["A"],
        "type": "simple",
    },
    "Rewrite this sheet": {"Kiwis": {"2023": 12, "2024": 13}, "Limes": {"2023": 30, "2024": 28}},
    "cell placeholders": {"<A2>": "<B2:C2>", "<A3>": "<B3:C3>"},
    "records this sheet's structure": PROGRAM,
    "column_headers": {
        "tables": [{"column_headers": ["A1:C1"], "row_headers": ["A2:A3"], "data": ["B2:C3"]}]
    },
    "Python program": "answer = [leaf for leaf in leaves(tree) if leaf.cell == 'C2']",
    "PLAN:": 'PLAN: "C2"',
    "": {"answer": 13, "plan": "'C2'", "lines": ["r#1"]},
}


def built_in(kind):
    return [entry.name for entry in Registry(BUILT_IN).entries(kind) if not entry.plugin.package]


def model_that_knows(words):
    """Sound replies to prompts that have the words, and useless ones to the rest."""

    def reply(prompt):
        if words not in prompt:
            return "No idea."
        return next(reply for mark, reply in REPLIES.items() if mark in prompt)

    return ScriptedModel(reply)


@pytest.mark.parametrize("name", built_in("reasoners"))
def test_every_built_in_reasoner_conforms(name):
    sure = check_reasoner(name, PRICES, questions=[QUESTION], model=model_that_knows(QUESTION))
    if not name.startswith("direct"):
        assert ["Prices!C2"] in [answer.cells for answer in sure if answer.question == QUESTION]


@pytest.mark.parametrize("name", built_in("builders"))
def test_every_built_in_builder_conforms(name):
    model = model_that_knows("Limes")
    tree = check_builder(name, PRICES, model=model)[0]
    paths = {leaf.cell.a1: [h.label for h in leaf.row_path + leaf.column_path] for leaf in tree.leaves()}
    assert paths["C2"] == ["Kiwis", "2024"]
    assert name in ("layout", "auto") or "Limes" in model.prompts[0]


def needs_a_table(question, run):
    return Verdict(doubt=question.trees()[0].tables[0].kind)


def always_sure(question, run):
    return Verdict((Candidate(Select.of(Cell(question.sheets[0], 1, 1))),))


def trusts_the_model(question, run):
    return Verdict(doubt=json.loads(run.complete(question.text))["why"])


def scribbles(question, run):
    question.workbook.sheet(question.sheets[0]).rows[99] = [question.text]
    return Verdict()


TURNS = itertools.count()


def wavers(question, run):
    return always_sure(question, run) if question.text == "?" and next(TURNS) % 2 else Verdict()


@pytest.mark.parametrize(
    ("reasoner", "cause"),
    [
        (needs_a_table, r"On the sheet .+ 'needs_a_table' \(under test\) failed: IndexError"),
        (always_sure, "penguins.*It is sure of"),
        (trusts_the_model, "JSONDecodeError"),
        (scribbles, "changed the sheet"),
        (wavers, "another answer the second time"),
        (lambda question, run: "42", "where Verdict belongs"),
    ],
)
def test_a_broken_reasoner_fails(reasoner, cause):
    with pytest.raises(AssertionError, match=cause):
        check_reasoner(reasoner)


def table_of(sheet, paths=None):
    return Table(sheet, Axis(sheet.extent.rows, paths or {}), Axis(sheet.extent.columns))


@pytest.mark.parametrize(
    ("builder", "cause"),
    [
        (
            lambda sheet, run: Tree(sheet, (Table(sheet, Axis([2, 3]), Axis([2])),)),
            "the sheet has rows 1 to 1",
        ),
        (lambda sheet, run: Tree(sheet, (table_of(sheet), table_of(sheet))), "two tables"),
        (lambda s, run: Tree(s, (table_of(s, {1: (Header(Cell(s.name, 1, 1), "Mine"),)}),)), "label 'Mine'"),
        (lambda s, run: Tree(s, (table_of(s, {1: (Header(None, str(next(TURNS))),)}),)), "another tree"),
    ],
)
def test_a_broken_builder_fails(builder, cause):
    with pytest.raises(AssertionError, match=cause):
        check_builder(builder)


def test_a_sheet_from_text_has_values_looks_and_merges():
    sheet = sheet_from("""
        **Plan** | Q1         | <
        ^        | 2024-01-31 | '12

          Rent   | -1.5       | 007 | #N/A
    """)
    assert [list(map(repr, sheet.rows[2]))] == [["None", repr(date(2024, 1, 31)), "'12'"]]
    assert sheet.rows[4][:3] == ["Rent", -1.5, "007"] and not isinstance(sheet.value(4, 4), str)
    assert (sheet.value(1, 1), sheet.style(1, 1).bold, sheet.style(4, 1).indent) == ("Plan", True, 1)
    assert sorted(merge.a1 for merge in sheet.merges) == ["A1:A2", "B1:C1"]
