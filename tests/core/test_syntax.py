import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plans import ATOMS, FIELDS, SHAPES, SINGLE, run

from cellcite.core.errors import CellciteError, LimitError, PlanError
from cellcite.core.plans.plan_text import format_plan
from cellcite.core.plans.syntax import parse_plan
from cellcite.core.sheets.address import LAST_COLUMN, LAST_ROW, Area, Cell, as_areas

plans = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner, st.sampled_from(FIELDS)),
    max_leaves=6,
)


@settings(max_examples=600)
@given(plans)
def test_any_well_formed_plan_gives_a_cited_value_or_a_plan_error(plan):
    with contextlib.suppress(PlanError):
        reading = run(plan)
        assert reading.values
        assert reading.cells


@given(plans)
def test_a_plan_reads_back_from_its_written_form(text):
    try:
        plan = parse_plan(text, "Orders")
    except PlanError:
        return
    assert parse_plan(format_plan(plan), "Elsewhere") == plan


@settings(max_examples=300)
@given(
    st.sampled_from([case[0] for case in SINGLE]), st.integers(0, 80), st.integers(0, 3), st.text(max_size=3)
)
def test_a_garbled_plan_raises_only_our_errors(plan, at, cut, noise):
    with contextlib.suppress(CellciteError):
        assert run(plan[:at] + noise + plan[at + cut :]).cells


@pytest.mark.parametrize(
    "text",
    [
        '__import__("os").getcwd()',
        '"A1".upper()',
        "[x for x in y]",
        '"A0"',
        '"XFE1"',
        "sum(",
        "1e999",
        "abs(" * 99 + ")" * 99,
    ],
)
def test_anything_but_a_plan_is_refused(text):
    with pytest.raises(PlanError):
        parse_plan(text, "Sheet1")


def test_an_overlong_plan_is_refused():
    with pytest.raises(LimitError):
        parse_plan('"A1" + ' * 20_000 + "1", "Sheet1")


@given(
    st.text(min_size=1).filter(lambda name: name == name.strip()),
    st.integers(1, LAST_ROW),
    st.integers(1, LAST_COLUMN),
)
def test_a_reference_reads_back_whatever_the_sheets_name(name, row, column):
    cell = Cell(name, row, column)
    assert Area.parse(str(cell)) == cell.area


@given(st.sets(st.builds(Cell, st.sampled_from("ab"), st.integers(1, 5), st.integers(1, 4))))
def test_areas_hold_exactly_the_cells_given(cells):
    assert sorted(cell for area in as_areas(cells) for cell in area.cells()) == sorted(cells)
