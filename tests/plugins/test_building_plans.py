"""Plans as an author builds them in Python: lines found by label, and mistakes named."""

from functools import reduce
from typing import get_args

import pytest
from pages import page

import cellcite
from cellcite import Area, Candidate, Cell, Verdict
from cellcite.core.plans import plan as core
from cellcite.plan import Aggregate, Arithmetic, Condition, Constant, Field, Group, Rank, Select, Size
from cellcite.testing import ask, sheet_from, tree_of

AREA = Area.parse("B2:B4", "Costs")
CELLS = Select((AREA,))
MISTAKES = [
    (Select((AREA,), (Condition(None, "==", 3),)), 'one of "=", "!=".*"visible", not \'==\''),
    (Select((AREA,), (Condition(None, "<"),)), "a text, a finite number or a date"),
    (Select((AREA,), Condition(None, "empty")), r"such as \(condition,\)"),
    (Arithmetic("product", CELLS, 12), r"Constant\(12\).*not 12"),
    (Group("sum", CELLS, Field("column", "B")), r"column B is 2.*not 'B'"),
    (Select(AREA), r"a tuple, such as \(area,\)"),
    (Select([AREA]), r"a tuple, such as \(area,\)"),
    (Aggregate("average", CELLS), "\"mean\".*not 'average'"),
    (Group("sum", Size(CELLS)), "must be a Select"),
    (Select.of(Cell("Costs", 0, 2)), "row must be a whole number from 1.*not 0"),
    (Rank(CELLS, count=0), "count must be a whole number from 1"),
    (Arithmetic("add", CELLS, Constant(float("nan"))), "finite"),
    (reduce(lambda plan, _: Size(plan), range(5_000), CELLS), "nested more than"),
]


@pytest.mark.parametrize(("plan", "allowed"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_is_told_with_what_is_allowed_wherever_the_plan_comes_in(costs, plan, allowed):
    book = cellcite.open(costs)
    with pytest.raises(cellcite.PlanError, match=allowed):
        book.run(plan)
    for reasoner in (lambda *_: Verdict((Candidate(plan),)), lambda question, _: question.evaluate(plan)):
        with pytest.raises(cellcite.PluginError, match=f"malformed plan: .*{allowed}"):
            ask("q", book.workbook.sheet("Costs"), reasoner=reasoner)


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ('average("B2:B4")', "functions are where, sum.*mean"),
        ('where("B2:B4", blank(it))', "tests are.*empty"),
    ],
)
def test_an_unknown_function_gets_the_list_of_known_ones(costs, text, known):
    with pytest.raises(cellcite.PlanError, match=known):
        cellcite.open(costs).run(text)


def test_every_test_of_a_condition_is_documented():
    tests = (*get_args(core.Relation), *get_args(core.TextTest), *get_args(core.StateTest))
    assert [test for test in tests if f'"{test}"' not in page("hooks")] == []


def table_of(text):
    (table,) = tree_of(sheet_from(text)).tables
    return table


def test_a_line_is_found_by_its_label_even_a_key():
    table = table_of("Invoice | Customer | Amount\nINV-1 | Acme | 5\nINV-2 | Acme | 7\nINV-3 | Cobalt | 9")
    assert [table.column(label) for label in ("invoice", " AMOUNT ", "Due")] == [1, 3, None]
    assert [table.row(label) for label in ("inv-2", "INV-9")] == [3, None]
    large = Condition(None, ">", 5)
    assert table.select_column("Amount", large) == Select((Area.parse("C2:C4", "Sheet1"),), (large,))
    assert (
        table.select_column("Invoice") == table.select_column(1) == Select((Area.parse("A2:A4", "Sheet1"),))
    )
    assert table.select_column("Due") is table.select_row("INV-9") is None


def test_a_label_that_fits_several_lines_finds_none_but_a_parent_has_its_own():
    table = table_of("""
        Line      | 2023   | <      | 2024   | <
        ^         | Actual | Budget | Actual | Budget
        **Works** | 30     | 33     | 36     | 39
          Wages   | 10     | 11     | 12     | 13
          Rent    | 20     | 22     | 24     | 26
    """)
    assert [table.column("Actual"), table.column("2024"), table.column("2024", "Actual")] == [None, None, 4]
    assert table.row("Works") == 3
    assert table.select_row("Rent") == Select((Area.parse("B5:E5", "Sheet1"),))
