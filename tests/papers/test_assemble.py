from cases import headers_of, sheet_of

from cellcite.core.models.assemble import Placed, assemble, header_at
from cellcite.core.plans.execute import Executor
from cellcite.core.plans.syntax import parse_plan
from cellcite.core.sheets.address import Area
from cellcite.core.sheets.sheet import Workbook
from cellcite.core.trees.tree import Header


def tree_of(sheet, **paths):
    def header(name):
        return Header(None, name[1:]) if name[0] == "#" else header_at(sheet, *Area.parse(name).first[1:])

    leaves = [
        Placed(Area.parse(cell, "S").first, tuple(map(header, path.split()))) for cell, path in paths.items()
    ]
    return assemble(sheet, leaves, "test")


def result(tree, plan):
    return (
        Executor(Workbook.of(tree.sheet), lambda name: tree).evaluate(parse_plan(plan, "S")).values.tolist()
    )


def test_headers_go_to_their_axes_in_whatever_order_the_model_nested_them():
    sheet = sheet_of([["Sales"], [None, "2023"], [None, "Plan", "Actual"], [None, "tonnes"], ["Oak", 1, 2]])
    tree = tree_of(sheet, B5="A1 B2 B3 A5 B4", C5="A1 A5 B2 C3 B4")
    assert headers_of(tree) == {
        "B5": (["tonnes", "Oak"], ["2023", "Plan"]),
        "C5": (["tonnes", "Oak"], ["2023", "Actual"]),
    }
    assert [title.label for title in tree.tables[0].titles] == ["Sales"]


def test_a_named_group_has_no_cell_and_keeps_the_table_whole():
    sheet = sheet_of([[None, "Yukon", "Nunavut", "All"], ["Men", 1, 2, 3]])
    (table,) = tree_of(sheet, B2="#Regions A2 B1", C2="#Regions A2 C1", D2="A2 D1").tables
    assert table.column_path(2)[0] == Header(None, "Regions")


def test_a_total_and_a_parent_with_its_own_figure_are_never_added_to_their_parts():
    rows = [["Item", "Cost"], ["Fixed", 30], ["Rent", 20], ["Rates", 10], ["Other", 5], ["Total", 35]]
    tree = tree_of(sheet_of(rows), B2="A2 B1", B3="A2 A3 B1", B4="A2 A4 B1", B5="A5 B1", B6="A6 B1")
    assert result(tree, 'sum("B2:B6")') == [35]
    assert {row: list(total.parts) for row, total in tree.tables[0].rows.totals.items()} == {
        2: [3, 4],
        6: [2, 5],
    }


def test_each_subtotal_of_a_flat_list_covers_the_rows_since_the_last():
    rows = [
        ["Item", "Cost"],
        ["a", 1],
        ["b", 2],
        ["Subtotal", 3],
        ["c", 4],
        ["Subtotal", 4],
        ["Grand total", 7],
    ]
    tree = tree_of(sheet_of(rows), **{f"B{row}": f"A{row} B1" for row in range(2, 8)})
    assert {row: list(total.parts) for row, total in tree.tables[0].rows.totals.items()} == {
        4: [2, 3],
        6: [5],
        7: [4, 6],
    }


def test_a_total_column_is_not_added_to_its_parts():
    tree = tree_of(
        sheet_of([[None, "Q1", "Q2", "Total"], ["Oak", 1, 2, 3]]), B2="A2 B1", C2="A2 C1", D2="A2 D1"
    )
    assert result(tree, 'sum("B2:D2")') == [3]


def test_a_subtotal_that_opens_a_form_is_no_total_of_the_fields_below():
    tree = tree_of(sheet_of([["Subtotal", 100], ["Delivery", 8]]), B1="A1", B2="A2")
    assert result(tree, 'sum("B1", "B2")') == [108]


def test_tables_part_where_the_headers_change_and_side_by_side():
    sheet = sheet_of(
        [[None, "Cost", None, None, "Age"], ["Rent", 9, None, "Oak", 80], [None, "Staff"], ["Shop", 4]]
    )
    tree = tree_of(sheet, B2="A2 B1", E2="D2 E1", B4="A4 B3")
    assert [table.area.a1 for table in tree.tables] == ["A1:B2", "D1:E2", "A3:B4"]


def test_a_blank_under_a_label_that_the_model_carried_down_meets_conditions():
    sheet = sheet_of([["Region", "Shop", "Sales"], ["North", "a", 1], [None, "b", 2], ["South", "c", 4]])
    tree = tree_of(sheet, C2="A2 B2 C1", C3="A2 B3 C1", C4="A4 B4 C1")
    assert result(tree, 'sum(where("C2:C4", col("A") == "North"))') == [3]
