import pytest
from books import write_book
from drawn import labels, paths, table_of, tree_of

import cellcite
from cellcite.core.sheets.address import Area
from cellcite.core.sheets.sheet import NamedArea

TWO_TIERS = """
    {}
    Plot | Planted | Lost | Planted | Lost
    Hill | 120 | 8 | 64 | 11
    Mill | 85 | 5 | 47 | 14
"""


@pytest.mark.parametrize(
    ("tier", "merges"),
    [
        ("| Spring | | Summer", "B1:C1 D1:E1"),
        ("| Spring | | Summer", "B1:C1"),
        ("| Spring | | Summer", ""),
        ("| | Spring | | Summer", ""),
        ("| Spring | Spring | Summer | Summer", ""),
    ],
)
def test_a_group_label_heads_its_columns_merged_or_not(tier, merges):
    found = paths(tree_of(TWO_TIERS.format(tier), merges))
    assert [found[cell] for cell in ("B3", "C3", "D4", "E4")] == [
        "Hill | Spring > Planted",
        "Hill | Spring > Lost",
        "Mill | Summer > Planted",
        "Mill | Summer > Lost",
    ]


def test_a_real_workbook_with_a_label_centred_across_cells(tmp_path):
    across = {"align": "center_across"}
    rows = [
        [None, ("Outbound", across), ("", across), None],
        ["Route", "Cars", "Bikes", "Fare"],
        ["Holm", 188, 67, 4.5],
        ["Ness", 96, 15, 6.0],
    ]
    (tree,) = cellcite.open(write_book(tmp_path / "ferries.xlsx", Ferries=rows)).trees()
    assert (paths(tree)["C3"], paths(tree)["D3"]) == ("Holm | Outbound > Bikes", "Holm | Fare")


def test_a_phrase_split_over_rows_stays_in_its_column():
    found = paths(
        tree_of("""
        | Unit | | Line
        Item | price | Qty | value
        Rope | 4.5 | 3 | 13.5
        Tarp | 9.5 | 2 | 19
        """)
    )
    assert [found[cell] for cell in ("B3", "C3", "D3")] == [
        "Rope | Unit > price",
        "Rope | Qty",
        "Rope | Line > value",
    ]


def test_unit_rows_are_in_the_paths_of_the_rows_under_them():
    tree = tree_of(
        """
        Area | Men | Women
        | number
        North | 310 | 290
        South | 120 | 150
        | percent
        North | 51.7 | 48.3
        South | 44.4 | 55.6
        """,
        "B2:C2 B5:C5",
    )
    assert (paths(tree)["B3"], paths(tree)["C7"]) == ("number > North | Men", "percent > South | Women")
    assert tree.tables[0].rows.units == {6: "%", 7: "%"}


def test_new_units_under_the_same_header_keep_its_upper_tier():
    found = paths(
        tree_of("""
        Area | Jobs | Pay
        | thousands | dollars
        North | 31 | 940
        South | 12 | 880
        | percent | percent
        North | 1.7 | 2.3
        South | 0.4 | 1.6
        """)
    )
    assert (found["C3"], found["C7"]) == ("North | Pay > dollars", "South | Pay > percent")


def test_a_caption_over_the_only_column_of_values_is_its_header():
    assert paths(tree_of("| Share\nFarming | 12.5\nMining | 30.1"))["B3"] == "Mining | Share"


def test_years_and_numbered_columns_are_headers():
    assert paths(tree_of("Port | 2022 | 2023\nHolm | 410 | 385\nNess | 95 | 120"))["C3"] == "Ness | 2023"
    assert paths(tree_of("Week | 1 | 2 | 3\nHolm | 41 | 38 | 17\nNess | 95 | 12 | 60"))["D2"] == "Holm | 3"


def test_a_row_of_series_codes_belongs_to_the_header():
    table = table_of("""
        | Bakery | Dairy | Meat
        | 10.7 | 10.5 | 10.1
        | JQ4T | JQ4W | JQ57
        2015 | 530.4 | 259.8 | 713.8
        2016 | 544.1 | 262.3 | 701.2
    """)
    assert labels(table.column_path(3)) == ["Dairy", "10.5", "JQ4W"]


def test_amounts_near_2000_and_suppressed_rows_do_not_start_a_table():
    table = table_of("""
        Site | Rent | Rates | Fuel
        Holm | 840 | 312 | 77
        Ness | 1901 | 1975 | 2040
        Quay | 655 | 120 | 93
        Barn | secret | secret | secret
        Mill | 700 | 410 | 52
    """)
    assert list(table.rows.lines) == [2, 3, 4, 5, 6]


def test_a_blank_caption_does_not_split_a_table():
    found = paths(tree_of("Station | Jan | | Feb\nWindle | 81 | checked | 58\nSaltby | 55 | guess | 41"))
    assert (found["C2"], found["D3"]) == ("Windle |", "Saltby | Feb")


def test_a_header_printed_again_is_passed_over():
    table = table_of("Item | Qty | Cost\nRope | 3 | 45\nTarp | 2 | 19\nItem | Qty | Cost\nPegs | 9 | 6")
    assert list(table.rows.lines) == [2, 3, 5]


def test_an_excel_table_says_where_its_header_is():
    defined = NamedArea("Pipe_prices", Area.parse("A1:C3", "S"), is_table=True, header_rows=1)
    table = table_of("Bore | '22 | '15\nCopper | 4.2 | 6.8\nSteel | 3.1 | 5.5", named_areas=[defined])
    assert (labels(table.column_path(3)), labels(table.titles)) == (["15"], ["Pipe prices"])


def test_titles_notes_footnotes_and_the_unit_are_attached():
    table = table_of("""
        *Harbour dues
        $ in thousands

        *Port | *2022 | *2023 (a)
        Holm¹ | 410 | 385
        Ness | .. | 120

        (a) Provisional.
        1 Includes the outer quay.
        .. Not collected
        Source: harbour office
    """)
    assert (labels(table.titles), table.unit, len(table.notes)) == (
        ["Harbour dues", "$ in thousands"],
        "$ thousand",
        4,
    )
    assert {cell.a1: labels(notes) for cell, notes in table.footnotes.items()} == {
        "C4": ["(a) Provisional."],
        "A5": ["1 Includes the outer quay."],
        "B6": [".. Not collected"],
    }


@pytest.mark.parametrize(
    ("title", "unit"),
    [
        ("Sales (in millions of CHF)", "CHF million"),
        ("Spend, £000", "£ thousand"),
        ("单位：万元", "万元"),
        ("Orders over $5 million", ""),
        ("Sales and % change", ""),
        ("Dollar stores by town", ""),
    ],
)
def test_only_a_title_that_states_a_unit_gives_one(title, unit):
    assert table_of(f"{title}\nTown | Now | Before\nHolm | 41 | 38\nNess | 95 | 12").unit == unit


@pytest.mark.parametrize(
    "line", ["Sales report | | Printed today", "Period | 2024-01-01", "Account: | 12345678"]
)
def test_a_short_line_that_touches_the_header_is_no_tier_of_it(line):
    tree = tree_of(f"{line}\nItem | Qty | Price | Cost\nTarp | 1 | 20 | 4\nRope | 3 | 23 | 5")
    assert paths(tree)["D4"] == "Rope | Cost"


def test_rising_sizes_over_prices_are_a_header():
    assert (
        paths(tree_of("Bore | 15 | 22 | 28\nCopper | 4.2 | 6.8 | 9.1\nSteel | 3.1 | 5.5 | 7.7"))["C3"]
        == "Steel | 22"
    )


def test_a_column_after_the_last_group_is_not_in_it():
    drawing = (
        TWO_TIERS.format("| Spring | | Summer")
        .replace("Lost\n", "Lost | Remark\n")
        .replace("11", "11 | frost")
    )
    assert paths(tree_of(drawing))["F3"] == "Hill | Remark"
