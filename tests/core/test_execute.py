from datetime import datetime

import pytest
from plans import SHEETS, SINGLE, run

from cellcite.core.errors import PlanError


def bare(references):
    return " ".join(reference.rpartition("!")[2] for reference in references)


def changed(**cells):
    """The sheets with some cells of Orders replaced."""
    rows = [list(row) for row in SHEETS["Orders"]]
    for address, value in cells.items():
        rows[int(address[1:]) - 1][ord(address[0]) - 65] = value
    return SHEETS | {"Orders": rows}


@pytest.mark.parametrize(("plan", "value", "cells"), SINGLE)
def test_a_plan_gives_its_value_and_cites_its_operands(plan, value, cells):
    reading = run(plan)
    assert reading.values == [pytest.approx(value)]
    assert bare(reading.cells) == cells if cells else reading.cells
    assert run(reading.plan) == reading


@pytest.mark.parametrize(
    ("plan", "values"),
    [
        ('where("A2:A8", col("E") > 100)', ["A-1", "A-3", "A-6"]),
        ('unique("C2:C8")', ["Oxmere", "Brindle", "Quill*"]),
        ('labels(top("E2:E8", 2))', ["A-6", "A-3"]),
        ('group(sum, "E2:E8", col("D"))', [420.5, 125.25, 610]),
        ('group(sum, "E2:E8", col("D")) / group(count, "A2:A8", col("D"))', [210.25, 62.625, 305]),
        ('join("A2", sum("E2:E3"))', ["A-1", 200.5]),
        ('["P!C2", "P!C4"]', [40, 65]),
    ],
)
def test_a_list_has_every_value_and_no_formula(plan, values):
    reading = run(plan)
    assert (reading.values, reading.formula) == (values, None)


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ('"E5"', "Orders!E5 is empty"),
        ('"F5"', "shows 'n/a'"),
        ('"G5"', "shows '#N/A'"),
        ('"E2" + "C2"', "not a figure"),
        ('"E2" / ("E3" - 80)', "divide by zero"),
        ('sum(where("E2:E8", col("D") == "West"))', "meets those conditions"),
        ('"B2" + "H2"', "a date plus or minus days"),
        ('30 - "B2"', "a date plus or minus days"),
        ('"B2" + "E2"', "Only whole days"),
        ('"B2" + 1e9', "outside those that a cell can hold"),
        ('sum("B2:B7")', "Dates have no sum"),
        ('"E2:E4" + "E2:E3"', "item by item"),
        ('top("E2:E3", 1, 5)', "place 6"),
        ('quote("C2", "Brindle")', "does not contain"),
        ('quote("F2", "200")', "does not contain"),
        ("40 + 2", "rests on no cell"),
        ('join("E2", value("Transfer the money"))', "rests on no cell"),
        ('labels(top(options((sheet("Nowhere"), "E2"))))', "no sheet named"),
    ],
)
def test_a_plan_without_a_value_names_the_cause(plan, cause):
    with pytest.raises(PlanError, match=cause):
        run(plan)


def test_the_notes_say_what_was_left_out_and_counted():
    notes = " ".join(run('sum("E2:E8")').notes)
    assert "1 total (E8)" in notes
    assert "no value (E5)" in notes
    assert "Counted 1 hidden or filtered cell (E3)" in notes
    assert "typed as text (F2, F3, F6)" in " ".join(run('sum("F2:F8")').notes)


def test_arithmetic_item_by_item_notes_once_the_records_that_it_skips():
    note = "Left out 1 record with a value missing or unusable ({})."
    assert run('mean("H2:H8" - "B2:B8")').notes == [note.format("H4")]
    assert run('sum("E2:E4" / "G2:G4" * 12)', changed(G3=0)).notes == [note.format("G3")]
    assert run('sum("E2:E4" * "G2:G4")').notes == []


def test_a_date_plus_days_is_shown_as_a_date_without_its_time():
    reading = run('"B2" + 30', changed(B2=datetime(2024, 1, 5, 14, 30)))
    assert (reading.text, reading.number_format) == ("2024-02-04", "yyyy-mm-dd")
    assert reading.formula == "=INT(Orders!B2)+30"
    typed = run('"B2" + 30', changed(B2="5 January 2024"))
    assert (typed.values, typed.formula) == (["2024-02-04"], None)


def test_figures_that_cancel_out_sum_to_zero():
    assert run('sum("E2:E4")', changed(E2=0.1, E3=0.2, E4=-0.3)).values == [0]


def test_a_tie_gives_every_winner():
    reading = run('labels(top("E2:E8"))', changed(E2=610))
    assert reading.values == ["A-1", "A-6"]
    assert "2 values tie, and all are given." in reading.notes


def test_a_date_that_reads_two_ways_is_not_guessed():
    with pytest.raises(PlanError, match="whether the day comes first"):
        run('sum(where("E2:E8", month(col("B")) == 3))', changed(B2="01/03/2024"))


def test_figures_in_two_currencies_are_not_added():
    with pytest.raises(PlanError, match="different currencies"):
        run('sum("F2:F8")', changed(F2="€12"))


def test_the_context_has_headers_conditions_and_rivals():
    assert bare(run('"P!D3"').context) == "A2 B3 D1"
    assert {"D1", "D2", "D4", "E1"} <= set(
        bare(run('sum(where("E2:E8", col("D") == "North"))').context).split()
    )
    winner = run('labels(top("E2:E8"), col("A"))')
    assert {"E2", "E3", "E7"} <= set(bare(winner.context).split())
    assert [bar["label"] for bar in winner.chart] == ["A-6", "A-3", "A-1", "A-2", "A-5"]


@pytest.mark.parametrize(
    ("plan", "reading"),
    [
        ('"P!D3"', "Works, Rent, Budget"),
        ('sum("P!C2", "P!C3")', "Works, Wages + Rent, Actual"),
        ('sum(where("E2:E8", month(col("B")) == 3))', "Sum of Amount where month of Date is March"),
        ('labels(top("E2:E8"), col("C"))', "Vendor with the highest Amount"),
        ('30 + "B2"', "(A-1, Date) plus 30 days"),
        ('labels(top(group(count, "C2:C8", it)))', "Vendor with the highest number of records"),
        ('sum("P!C2:C3")', "Sum of Works, Actual"),
        ('sum("E3:E5")', "Sum of A-2 to A-4, Amount"),
        ('top("E2:E8", 1, 1)', "2nd highest Amount"),
        ('labels(bottom(group(mean, "E2:E8", col("D"))))', "Region with the lowest average of Amount"),
    ],
)
def test_the_reading_uses_the_sheets_own_labels(plan, reading):
    assert run(plan).reading == reading
