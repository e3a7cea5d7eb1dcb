"""LibreOffice calculates every formula, first on the sheet as it was and then after edits."""

import contextlib
import random
from datetime import date, datetime, time

import openpyxl
import pytest
from books import recalculated
from plans import ATOMS, FIELDS, MERGES, SHAPES, SHEETS, SINGLE, run

from cellcite.core.errors import PlanError
from cellcite.core.sheets.values import ErrorValue

EDITS = {
    "Orders": {"E2": 700, "E3": 80, "F4": "2,500", "G6": 1, "D4": "South"},
    "Q1 plan": {"C3": 90, "D6": 50},
}


def edited():
    sheets = {name: [list(row) for row in rows] for name, rows in SHEETS.items()}
    for name, cells in EDITS.items():
        for address, value in cells.items():
            sheets[name][int(address[1:]) - 1][ord(address[0]) - 65] = value
    return sheets


def save(path, sheets, formulas):
    book = openpyxl.Workbook()
    for formula in formulas:
        book.active.append([formula])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(["=NA()" if isinstance(value, ErrorValue) else value for value in row])
        for reference in MERGES[name]:
            sheet.merge_cells(reference)
    book.save(path)
    return path


@pytest.fixture(scope="module")
def calculated(tmp_path_factory):
    """For each plan, what LibreOffice makes of its formula before and after the edits."""
    folder = tmp_path_factory.mktemp("formulas")
    formulas = [run(plan).formula or "none" for plan, _, _ in SINGLE]
    books = [save(folder / "before.xlsx", SHEETS, formulas), save(folder / "after.xlsx", edited(), formulas)]
    columns = [
        openpyxl.load_workbook(path, data_only=True).active["A"]
        for path in recalculated(folder / "out", *books)
    ]
    return {
        plan: (before.value, after.value)
        for (plan, _, _), before, after in zip(SINGLE, *columns, strict=True)
    }


def same(got, value):
    if isinstance(got, datetime | time) and not isinstance(value, str):  # LibreOffice guesses a format
        got = openpyxl.utils.datetime.to_excel(got)
    if isinstance(value, str) and value[:3] == "202" and "-" in value and not isinstance(got, str):
        day = (
            got.date()
            if isinstance(got, datetime)
            else date.fromordinal(date(1899, 12, 30).toordinal() + got)
        )
        return day.isoformat() == value
    return got == pytest.approx(value)


@pytest.mark.parametrize(("plan", "value"), [case[:2] for case in SINGLE])
def test_the_formula_gives_the_answers_value(calculated, plan, value):
    assert same(calculated[plan][0], value), run(plan).formula


@pytest.mark.parametrize("plan", [case[0] for case in SINGLE])
def test_the_formula_follows_edits(calculated, plan):
    assert same(calculated[plan][1], run(plan, edited()).values[0]), run(plan).formula


@pytest.mark.parametrize(
    ("plan", "formula"),
    [
        ('sum("P!C2", "P!C3")', "='Q1 plan'!C2+'Q1 plan'!C3"),
        ('sum(where("E2:E8", col("D") == "North"))', '=SUMIFS(Orders!E2:E7,Orders!D2:D7,"North")'),
        ('labels(top("E2:E8"))', "=INDEX(Orders!A2:A7,MATCH(MAX(Orders!E2:E7),Orders!E2:E7,0))"),
    ],
)
def test_a_clean_sheet_gets_the_formula_that_a_person_would_write(plan, formula):
    assert run(plan).formula == formula


def test_text_from_a_question_stays_text():
    formula = run('count(where("A2:A8", col("C") == "x\\")+HYPERLINK(\\"y"))').formula
    assert '"x"")+HYPERLINK(""y"' in formula


def drawn(draw, depth):
    if depth == 0 or draw.random() < 0.2:
        return draw.choice(ATOMS)
    return draw.choice(SHAPES).format(
        drawn(draw, depth - 1), drawn(draw, draw.randrange(depth)), draw.choice(FIELDS)
    )


def test_the_formula_of_any_plan_gives_its_value(tmp_path):
    draw, readings = random.Random(1), {}
    for plan in dict.fromkeys(drawn(draw, draw.randint(2, 3)) for _ in range(14_000)):
        with contextlib.suppress(PlanError):
            if (reading := run(plan)).formula:
                readings[plan] = reading
    book = save(tmp_path / "drawn.xlsx", SHEETS, [reading.formula for reading in readings.values()])
    cells = openpyxl.load_workbook(recalculated(tmp_path / "out", book)[0], data_only=True).active["A"]
    wrong = [
        (plan, reading.values[0], cell.value, reading.formula)
        for (plan, reading), cell in zip(readings.items(), cells, strict=True)
        if not same(cell.value, reading.values[0])
    ]
    assert len(readings) > 500
    assert not wrong, "\n".join(map(str, sorted(wrong, key=lambda each: len(each[0]))[:30]))
