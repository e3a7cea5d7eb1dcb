from datetime import date

import pytest
from drawn import labels, paths, table_of, totals, tree_of

from cellcite.core.sheets.address import LAST_COLUMN, LAST_ROW, Area
from cellcite.core.sheets.sheet import Sheet
from cellcite.core.trees.audit import audit
from cellcite.plugins.layout.build import build


def areas(tree):
    return [table.area.a1 for table in tree.tables]


def test_tables_stacked_and_side_by_side_each_keep_their_title_and_the_sheets():
    tree = tree_of("""
        *June review

        *Depots | | | | *Carriers
        *Depot | *Orders | *Late | | *Carrier | *Parcels
        Ardlow | 551 | 27 | | Swift | 961
        Crale | 554 | 19 | | Oxmere | 424
        Bexmoor | 148 | 61

        *Staff
        *Depot | *Heads | *Agency
        Ardlow | 38 | 17
        Crale | 73 | 8
    """)
    assert {table.area.a1: labels(table.titles) for table in tree.tables} == {
        "A4:C7": ["June review", "Depots"],
        "A10:C12": ["June review", "Staff"],
        "E4:F6": ["June review", "Carriers"],
    }


def test_a_spacer_column_or_row_does_not_split_a_table():
    drawing = "Zone | Sales | | Cost\nEast | 553 | | 81\n\nWest | 467 | | 97\nNorth | 60 | | 8"
    assert areas(tree_of(drawing)) == ["A1:D5"]


def test_the_two_sides_of_a_balance_sheet_may_touch():
    tree = tree_of("""
        Assets | Opening | Closing | Debts | Opening | Closing
        Cash | 410 | 385 | Loans | 200 | 150
        Stock | 95 | 120 | Tax | 31 | 44
    """)
    assert (areas(tree), paths(tree)["F3"]) == (["A1:C3", "D1:F3"], "Tax | Closing")


def test_an_invoice_is_two_forms_around_a_list():
    tree = tree_of("""
        Bill to: | Hollow School | | Invoice no: | WF-26
        Terms: | 30 days | | Date: | 2025-02-20

        *Code | *Description | *Qty | *Price | *Line total
        CE-310 | Oven | 1 | 3649 | 3649
        CE-344 | Tray | 48 | 15 | 720
        | | | Subtotal | 4369
        | | | VAT | 873.8
        | | | Amount due | 5242.8
    """)
    assert [table.kind for table in tree.tables] == ["form", "form", "records", "form"]
    found = paths(tree)
    assert (found["E1"], found["E6"], found["E9"]) == ("Invoice no: |", "CE-344 | Line total", "Amount due |")


def test_a_data_sheet_has_colons_and_units_in_cells_of_their_own():
    table = table_of("Rated load | : | 630 | kg\nDoor time | : | 3.4 | s")
    assert (table.kind, table.columns.lines, table.rows.units) == ("form", (3,), {1: "kg", 2: "s"})


def test_labels_over_single_values_are_a_form():
    tree = tree_of("*Next visit | *Certificate\nOctober | LC-5082")
    assert (tree.tables[0].kind, paths(tree)) == ("form", {"A2": "| Next visit", "B2": "| Certificate"})


def test_pairs_of_mixed_kinds_are_a_form_without_any_colon():
    tree = tree_of("Name | Tamar House\nFloors | 12\nBuilt | 1987-05-01\nOwner | The council")
    assert (tree.tables[0].kind, paths(tree)["B1"]) == ("form", "Name |")


def test_a_table_with_a_column_for_each_thing_is_sideways():
    table = table_of("""
        Van | Heron | Otter | Wren
        Driver | Imran | Lotte | Maeve
        Payload | 950 | 1400 | 600
        Mileage | 48200 | 91350 | 63900
        Depot | East | West | North
    """)
    assert (table.kind, list(table.rows.lines)) == ("sideways", [2, 3, 4, 5])


def test_a_rotas_lunch_break_is_no_lesson():
    tree = tree_of(
        """
        *Day | *Period | *Blue | *Red
        Monday | 1 | Maths | Art
        | 2 | French | Maths
        | Lunch
        | 3 | Art | Music
        """,
        "A2:A5 B4:D4",
    )
    assert (list(tree.tables[0].rows.lines), paths(tree)["D5"]) == ([2, 3, 5], "Monday > 3 | Red")
    assert not audit(tree).poor


def test_one_column_is_a_list_under_its_first_cell():
    assert paths(tree_of("Weight\n41.5\n38\n44")) == dict.fromkeys(("A2", "A3", "A4"), "| Weight")


def test_an_empty_sheet_has_no_tables():
    assert build(Sheet("S", {})).tables == ()


def test_a_far_cell_and_a_sheet_wide_merge_are_harmless():
    rows = {
        1: ["Shop", "Sales"],
        2: ["Quay", 140],
        3: ["Mill", 310],
        LAST_ROW: [None] * (LAST_COLUMN - 1) + ["x"],
    }
    tree = build(Sheet("S", rows, merges=[Area("S", 5, 1, LAST_ROW - 1, LAST_COLUMN)]))
    assert paths(tree)["B3"] == "Mill | Sales"


def ledger(count):
    rows = {1: ["Date", "Doc", "Vendor", "Amount"]}
    for row in range(2, count + 2):
        rows[row] = [
            date(2024, 1, 1 + row % 28),
            f"D{row}",
            ("Total Energies", "Shell")[row % 2],
            row % 97 + 0.5,
        ]
    return rows


def test_a_long_list_is_one_range_of_records():
    (table,) = build(Sheet("S", ledger(20_000))).tables
    assert (table.kind, table.rows.lines, table.rows.totals) == ("records", range(2, 20_002), {})
    assert labels(table.row_path(9_000))[-1] == "D9000"


def test_a_long_list_of_distinct_vendors_keeps_few_paths():
    rows = {row: [*values[:2], f"V{row}", values[3]] for row, values in ledger(20_000).items()}
    assert len(build(Sheet("S", rows)).tables[0].rows.paths) < 500


@pytest.mark.parametrize("label", ["Total", None])
def test_a_long_lists_subtotals_and_total_are_found(label):
    rows = ledger(3_000)
    rows[1_500] = [None, None, "Subtotal", sum(rows[row][3] for row in range(2, 1_500))]
    rows[3_002] = [None, None, label, sum(rows[row][3] for row in range(1_500, 3_002))]
    (table,) = build(Sheet("S", rows)).tables
    assert totals(table.rows)[1_500] == list(range(2, 1_500))
    assert table.rows.covered_by(3_002) >= set(range(1_501, 3_002))


def test_a_table_beside_a_long_list_ends_where_it_does():
    rows = ledger(3_000)
    rows[1] += [None, "Code", "Rate"]
    for row in range(2, 600):
        rows[row] += [None, f"C{row}", row / 7]
    assert areas(build(Sheet("S", rows))) == ["A1:D3001", "F1:G599"]


def test_a_rate_jotted_beside_a_table_is_a_form():
    tree = tree_of("Item | Qty\nRope | 3\nTarp | 4 | | Tax rate | 0.2\nPegs | 9")
    assert (areas(tree), paths(tree)["E3"]) == (["A1:B4", "D3:E3"], "Tax rate |")


def test_a_grand_total_under_several_tables_belongs_to_none():
    one = "*{}\n*Rep | *Sales\nAnn | 10\nBob | 21\n*Total | 31\n\n"
    tree = tree_of(one.format("North") + one.format("South") + "*Grand total | 62")
    assert [labels(table.titles) for table in tree.tables] == [["North"], ["South"], []]


def test_a_stray_figure_far_below_does_not_stretch_a_table():
    rows = {1: ["Shop", "Sales"], 2: ["Quay", 140], 3: ["Mill", 310], LAST_ROW: ["Barn", 7]}
    assert areas(build(Sheet("S", rows))) == ["A1:B3", f"A{LAST_ROW}:B{LAST_ROW}"]


def test_plain_tables_that_touch_are_parted_at_a_row_of_measures():
    drawing = "Name | Team | Age\nAnn | Red | 31\nBo | Blue | 45\n{}\nRoof | 5000\nWall | 700"
    assert [table.body.a1 for table in tree_of(drawing.format("Project | Budget")).tables] == [
        "B2:C3",
        "B5:B6",
    ]


def test_a_word_in_place_of_a_figure_does_not_part_a_list():
    assert len(tree_of("Shop | Sales\nQuay | 10\nMill | 30\nBarn | Closed\nHill | 5\nDock | 7").tables) == 1


def test_ledgers_that_touch_side_by_side_are_parted_where_their_first_captions_come_again():
    tree = tree_of("""
        Date | Ref | Source | Received | Bank | Date | Ref | Purpose | Paid | Card
        2024-01-05 | R1 | Fees | 150 | Main | 2024-01-09 | P1 | Rent | 60 | Red
        2024-02-05 | R2 | Gift | 160 | Side | 2024-02-11 | P2 | Fuel | 50 | Blue
    """)
    assert [table.area.a1 for table in tree.tables] == ["A1:E3", "F1:J3"]


def test_a_row_of_words_over_every_column_of_figures_is_a_header_tier():
    tree = tree_of(
        "Year | *2023 | | *2024\nSold | Cost | Sold | Cost\n120 | 80 | 135 | 91\n240 | 171 | 265 | 180"
    )
    assert paths(tree)["D3"].endswith("2024 > Cost")
