"""Lines that look like totals and are none, and totals that do not look it."""

import pytest
from drawn import labels, paths, table_of, totals, tree_of

from cellcite.core.sheets.sheet import Sheet
from cellcite.core.trees.audit import audit
from cellcite.core.trees.wrong_totals import check
from cellcite.plugins.layout.build import build
from cellcite.plugins.layout.grid import Grid

VENDORS = "Vendor | {}\nAcme | 120\nBirch | 340\nTotal | {}\nShell | 410\nEsso | 77"


def test_a_vendor_named_total_is_a_record():
    assert totals(table_of(VENDORS.format("Spend", 95)).rows) == {}


def test_a_closing_total_vouches_for_a_large_vendor_named_total():
    table = table_of(VENDORS.format("Spend", 950) + "\nTotal | 1897")
    assert totals(table.rows) == {7: [2, 3, 4, 5, 6]}


@pytest.mark.parametrize(("caption", "figure"), [("Spend", 460), ("Spend", 470), ("Average spend", 230)])
def test_a_total_amid_a_list_stays_one_if_it_nearly_adds_up_or_is_of_averages(caption, figure):
    assert totals(table_of(VENDORS.format(caption, figure)).rows) == {4: [2, 3]}


def test_the_sum_of_two_tables_opens_a_table_of_its_own():
    tree = tree_of("""
        Variable costs
        Item | Spring | Summer
        Labour | 410 | 305
        Power | 215 | 160
        Total | 625 | 465
        Fixed costs
        Item | Spring | Summer
        Rent | 250 | 230
        Depreciation | 200 | 200
        Total fixed costs | 450 | 430
        Total cost | 1075 | 895
        Less: depreciation | 200 | 200
        Cash paid | 875 | 695
    """)
    assert [totals(table.rows) for table in tree.tables] == [{5: [3, 4]}, {10: [8, 9]}, {11: [5, 10]}]
    assert "Fixed costs" not in labels(tree.tables[2].titles)
    assert (paths(tree)["C13"], check(tree)) == ("Cash paid | Summer", [])


def test_an_unknown_row_is_no_total_by_coincidence():
    drawing = "*Cause | *Men | *Women\nFalls | 12041 | 7312\nBurns | 3127 | 2251\n{} | 15168 | 9563"
    assert totals(table_of(drawing.format("Accidents")).rows) == {4: [2, 3]}
    assert totals(table_of(drawing.format("Unknown")).rows) == {}


@pytest.mark.parametrize(
    ("captions", "expected"),
    [
        ("Home | Abroad | Worldwide", {4: [2, 3]}),
        ("Home % | Abroad % | Anywhere %", {4: [2, 3]}),
        ("Home | Abroad | Growth %", {}),
        ("Before | Gap | Annual figure", {}),
    ],
)
def test_columns_that_add_up_are_parts_only_if_they_are_of_one_sort(captions, expected):
    figures = "A | 110 | 12 | 122\nB | 220 | 25 | 245\nC | 314 | 16 | 330\nD | 111 | 79 | 190"
    assert totals(table_of(f"Item | {captions}\n{figures}").columns) == expected


@pytest.mark.parametrize("formula_in_every_row", [False, True])
def test_a_formula_gives_away_a_subtotal_in_a_long_list(formula_in_every_row):
    rows = {1: ["Item", "Units", "Amount"], **{n: [f"Part {n}", n % 7 + 1, n * 1.25] for n in range(2, 3000)}}
    formulas = {n: {3: f"=B{n}*1.25"} for n in range(2, 3000) if formula_in_every_row}
    for top, row in ((2, 700), (701, 1900)):
        rows[row] = ["Batch", *(sum(rows[n][at] for n in range(top, row)) for at in (1, 2))]
        formulas[row] = {2: f"=SUM(B{top}:B{row - 1})", 3: f"=SUBTOTAL(9,C{top}:C{row - 1})"}
    (table,) = build(Sheet("S", rows, formulas=formulas)).tables
    assert totals(table.rows) == {700: list(range(2, 700)), 1900: list(range(701, 1900))}


def test_a_double_spaced_list_is_skimmed_and_keeps_its_total_and_the_table_under_it():
    rows = {1: ["Id", "Amount"], **{n: [f"A{n}", n / 4] for n in range(3, 6000, 2)}}
    rows[6001] = ["Total", sum(n / 4 for n in range(3, 6000, 2))]
    rows |= {6005: ["Shop", "Staff"], **{n: [f"S{n}", 3.5] for n in range(6006, 6040)}}
    sheet = Sheet("S", rows)
    first, second = build(sheet).tables
    assert totals(first.rows) == {6001: list(range(3, 6000, 2))}
    assert (list(first.rows.lines), second.body.a1) == (list(range(3, 6002, 2)), "B6006:B6039")
    assert len(Grid(sheet).rows) < 200


def test_a_numbered_outline_passes_the_audit():
    tree = tree_of("Code | Task | Cost\n1 | Design | 500\n1.1 | Drawings | 300\n1.2 | Review | 200")
    assert (paths(tree)["C3"], audit(tree).integrity) == ("Design > 1.1 > Drawings | Cost", 1)
