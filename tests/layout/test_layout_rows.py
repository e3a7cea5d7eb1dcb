import pytest
from drawn import labels, paths, table_of, totals, tree_of

from cellcite.core.sheets.sheet import Sheet
from cellcite.plugins.layout.build import build

SPEND = [("Kitchen", 900), ("Wages", 610), ("Supplies", 290), ("Garden", 525), ("Wages", 350), ("Seeds", 175)]
INNER = (3, 4, 6, 7)


def spend(outer="", inner=""):
    lines = (
        f"{inner if row in INNER else outer}{name} | {cost}" for row, (name, cost) in enumerate(SPEND, 2)
    )
    return "*Cost | *Budget\n" + "\n".join(lines)


def test_rows_nest_by_indent_spaces_or_outline_level():
    by_spaces = {row: ["   " * (row in INNER) + name, cost] for row, (name, cost) in enumerate(SPEND, 2)}
    for tree in (
        tree_of(spend(inner=">")),
        build(Sheet("S", {1: ["Cost", "Budget"], **by_spaces})),
        tree_of(spend(), row_levels=dict.fromkeys(INNER, 1)),
    ):
        assert paths(tree)["B6"] == "Garden > Wages | Budget"
        assert totals(tree.tables[0].rows) == {2: [3, 4], 5: [6, 7]}


@pytest.mark.parametrize(
    "drawing",
    [
        spend(outer="*"),
        spend().replace("900", "900=SUM(B3:B4)").replace("525", "525=B6+B7"),
        spend().replace("*", ""),
    ],
    ids=["bold", "formulas", "figures"],
)
def test_rows_nest_by_bold_formulas_or_figures_alone(drawing):
    tree = tree_of(drawing)
    assert totals(tree.tables[0].rows) == {2: [3, 4], 5: [6, 7]}
    assert paths(tree)["B6"] == "Garden > Wages | Budget"


def test_an_unformatted_list_sorted_by_size_stays_flat():
    table = table_of("Shop | Sales\nQuay Street | 9140\nOld Mill | 4310\nNorthfield | 2275\nAbbey | 980")
    assert not table.rows.totals
    assert labels(table.row_path(4)) == ["Northfield"]


def test_accounts_have_sections_subtotals_and_results():
    tree = tree_of("""
        | *2023 | *2024
        *Revenue
        >Goods | 3819 | 4100
        >Services | 1416 | 1231
        *Total revenue | 5235 | 5331
        *Costs
        >Materials | 1826 | 1927
        >Labour | 1072 | 1026
        *Total costs | 2898 | 2953
        *Profit before tax | 2337 | 2378
        >Tax | -270 | -284
        *Net profit | 2067 | 2094
    """)
    rows = tree.tables[0].rows
    assert totals(rows) == {5: [3, 4], 9: [7, 8], 10: [5, 9], 12: [10, 11]}
    assert [line for line, total in rows.totals.items() if not total.adds] == [10]
    assert (paths(tree)["C8"], paths(tree)["B11"]) == ("Costs > Labour | 2024", "Tax | 2023")


def test_pivot_blanks_mean_as_above_and_subtotals_nest():
    table = table_of("""
        Region | Rep | Units
        North | Ana | 32
        | Ben | 19
        North Total | | 51
        South | Cy | 8
        | Di | 29
        | Ed | 20
        South Total | | 57
        Grand Total | | 108
    """)
    assert (table.rows.carried, labels(table.row_path(7))) == ({1}, ["South", "Ed"])
    assert totals(table.rows) == {4: [2, 3], 8: [5, 6, 7], 9: [4, 8]}


def test_real_blanks_are_not_carried():
    table = table_of("Member | Locker | Fee\nAnouk | L14 | 40\nBertil | | 55\nCarys | L09 | 35\nDevan | | 35")
    assert not table.rows.carried


def test_a_label_with_no_values_is_a_record_among_records():
    table = table_of("Product | Mon | Tue\nRye | 14 | 11\nFig roll\nOat bar | | 9\nScone | 18 | 15")
    assert list(table.rows.lines) == [2, 3, 4, 5]
    assert labels(table.row_path(4)) == ["Oat bar"]


@pytest.mark.parametrize("word", ["Total", "TOTAL:", "Summe", "Totaal", "合 计", "Итого", "Grand total"])
def test_a_total_is_known_by_its_word_even_when_it_is_wrong(word):
    table = table_of(f"Shop | Sales\nQuay | 140\nMill | 310\nAbbey | 75\n{word} | 555")
    assert totals(table.rows) == {5: [2, 3, 4]}
    assert table.rows.totals[5].adds


def test_a_total_with_no_label_is_known_by_its_figures():
    assert totals(table_of("Shop | Sales\nQuay | 141\nMill | 312\nAbbey | 75\n| 528").rows) == {5: [2, 3, 4]}


@pytest.mark.parametrize("name", ["Total Energies", "Total Wine & More", "All Saints", "Net Solutions"])
@pytest.mark.parametrize("amount", [95, 2400])
def test_a_vendor_named_like_a_total_is_a_record(name, amount):
    assert not table_of(f"Vendor | Spend\nShell | 140\nEsso | 310\n{name} | {amount}\nAral | 75").rows.totals


def test_a_record_that_happens_to_be_the_sum_of_the_last_two_stays_one():
    drawing = "Item | Price\nDesk | 80.5\nLamp | 199.99\nLamp B | 199.99\nChair | 399.98\nRug | 55.25"
    assert not table_of(drawing).rows.totals


def test_an_average_stands_for_its_rows_without_being_their_sum():
    rows = table_of("Shop | Sales\nQuay | 140\nMill | 310\nAverage | 225\nTotal | 450").rows
    assert totals(rows) == {4: [2, 3], 5: [2, 3]}
    assert (rows.totals[4].adds, rows.totals[5].adds) == (False, True)


def test_a_year_among_its_quarters_is_their_total():
    table = table_of("""
        Year | Quarter | Homes
        2021 | | 731
        2022 | | 655
        2021 | H1 | 400
        2021 | H2 | 331
        2022 | H1 | 212
        2022 | H2 | 443
    """)
    assert totals(table.rows) == {2: [4, 5], 3: [6, 7]}


def test_a_full_year_column_sums_the_like_columns_of_each_half():
    table = table_of(
        """
        | H1 | | H2 | | Full year
        Cost | Actual | Budget | Actual | Budget | Actual | Budget
        Rent | 410 | 400 | 433 | 420 | 843 | 820
        Fuel | 95 | 120 | 88 | 110 | 183 | 230
        """,
        "B1:C1 D1:E1 F1:G1",
    )
    assert totals(table.columns) == {6: [2, 4], 7: [3, 5]}


@pytest.mark.parametrize("caption", ["Line total", "Total"])
def test_price_times_quantity_is_no_total_of_columns(caption):
    drawing = f"Item | Qty | Price | {caption}\nRope | 3 | 45 | 135\nTarp | 1 | 19 | 19\nPegs | 12 | 6 | 72"
    assert not table_of(drawing).columns.totals


def test_a_total_that_repeats_the_currency_is_a_total_and_a_vendor_named_total_is_not():
    drawing = "Vendor | Currency | Amount\nOak | GBP | 10\n{} | GBP | 25\nElm | GBP | 8\nTotal | GBP | 43"
    assert totals(table_of(drawing.format("Ash")).rows) == {5: [2, 3, 4]}
    assert totals(table_of(drawing.format("Total")).rows) == {5: [2, 3, 4]}


def test_average_among_grades_is_a_record():
    assert not table_of("*Grade | *Votes\nGreat | 12\nGood | 30\nAverage | 45\nPoor | 10").rows.totals


def test_an_of_which_row_is_not_counted_beside_the_row_that_includes_it():
    table = table_of("Item | Amount\nSales | 900\nof which export | 300\nOther | 55\nTotal | 955")
    assert totals(table.rows) == {3: [2], 5: [2, 4]}
    assert labels(table.row_path(3)) == ["Sales", "of which export"]


def test_a_quarter_after_its_months_is_their_total():
    assert totals(table_of("Month | Sales\nJan | 120\nFeb | 131\nMar | 95\nQ1 | 346\nApr | 88").rows) == {
        5: [2, 3, 4]
    }
    across = "Item | Jan | Feb | Mar | Q1\nRent | 10 | 12 | 11 | 33\nFuel | 3 | 4 | 2 | 9"
    assert totals(table_of(across).columns) == {5: [2, 3, 4]}


def test_rows_nest_by_their_numbering():
    table = table_of("No | Task | Cost\n1 | Prep | 300\n1.1 | Clear | 100\n1.2 | Dig | 200\n2 | Build | 950")
    assert totals(table.rows) == {2: [3, 4]}


def test_a_few_labels_left_out_are_not_carried():
    drawing = "PO | Vendor | Amount\nP1 | Oak | 12\n| Ash | 30\nP7 | Elm | 7\nP8 | Fir | 9\nP9 | Yew | 14"
    assert not table_of(drawing).rows.carried


@pytest.mark.parametrize("at", range(3))
@pytest.mark.parametrize(
    "record", ["Tarp", "Tarp | Blue", "Tarp | Blue | ask | ask them", "Tarp | | TBC | TBC"]
)
def test_an_unfinished_record_stays_one_wherever_it_is(record, at):
    records = ["Rope | Red | 3 | 4.5", "Pegs | Grey | 9 | 2", "Nets | Green | 1 | 7"]
    records.insert(at, record)
    table = table_of("\n".join(["Item | Colour | Qty | Price", *records]))
    assert (table.kind, list(table.rows.lines)) == ("records", [2, 3, 4, 5])
