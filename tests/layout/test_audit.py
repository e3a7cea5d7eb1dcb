from dataclasses import replace

from drawn import sheet_of, tree_of

from cellcite.core.sheets.address import Cell
from cellcite.core.sheets.sheet import Sheet
from cellcite.core.trees.audit import audit
from cellcite.core.trees.tree import Axis, Header, Table, Total, Tree
from cellcite.plugins.layout.build import build

REPORT = """
    | *Spring | | *Summer
    *Plot | *Planted | *Lost | *Planted | *Lost
    *East
    >Hill | 120 | 8 | 64 | 11
    >Mill | 85 | 5 | 47 | 14
    *West
    >Hill | 31 | 2 | 90 | 3
    >Mill | 72 | 6 | 66 | 7
"""


def naive(sheet, rows=None, **more):
    """The first row and the first column as the headers."""
    extent = sheet.extent
    axes = Axis(rows or extent.rows[1:], keys=(1,), **more), Axis(extent.columns[1:], keys=(1,))
    return Tree(sheet, (Table(sheet, *axes),))


def faults(tree):
    return {fault.kind: [cell.a1 for cell in fault.cells] for fault in audit(tree).faults}


def test_a_right_tree_has_no_fault():
    result = audit(tree_of(REPORT))
    assert (result.coverage, result.integrity, result.faults, result.poor) == (1, 1, (), False)


def test_a_naive_tree_passes_astras_scores_and_is_poor_all_the_same():
    tree = naive(sheet_of(REPORT))
    assert (audit(tree).coverage, audit(tree).integrity, audit(tree).poor) == (1, 1, True)
    found = faults(tree)
    assert (found["label"], found["no-header"][0], found["same-path"][0]) == (
        ["B2", "C2", "D2", "E2"],
        "C4",
        "B4",
    )
    assert audit(tree).score < audit(tree_of(REPORT)).score
    assert all(fault.cells[0].a1 in fault.message for fault in audit(tree).faults)


def test_cells_left_out_lower_the_coverage():
    tree = naive(sheet_of("Shop | Sales\nQuay | 140\nMill | 310\nBarn | 58"), rows=(2,))
    assert (audit(tree).coverage, faults(tree)) == (0.5, {"uncovered": ["A3", "B3", "A4", "B4"]})
    assert audit(tree).poor


def test_a_header_from_another_row_lowers_the_integrity():
    wrong = {2: (Header(Cell("S", 3, 1), "Mill"),)}
    tree = naive(sheet_of("Shop | Sales\nQuay | 140\nMill | 310"), paths=wrong)
    assert (audit(tree).integrity, faults(tree)["misaligned"]) == (0.5, ["B2"])


def test_a_total_over_the_wrong_rows_is_a_fault():
    sheet = sheet_of(
        "Shop | Now | Before\nQuay | 140 | 95\nMill | 310 | 88\nBarn | 58 | 31\nTotal | 508 | 214"
    )
    assert faults(naive(sheet, totals={5: Total((3, 4))})) == {"total": ["B5"]}
    assert faults(naive(sheet, totals={5: Total((2, 3, 4))})) == {}


def test_the_builder_owns_up_to_a_guess():
    drawing = "Area | Share\nAll areas | 32.5\nOntario | 26.1\nQuebec | 29.4\nAlberta | 41.8\nManitoba | 27.3"
    assert "doubt" in faults(tree_of(drawing))
    assert "doubt" not in faults(tree_of(drawing.replace("Area | Share", "*Area | *Share")))


def test_a_long_list_is_judged_by_a_sample():
    sheet = Sheet("S", {1: ["Id", "Amount"], **{row: [f"A{row}", row / 4] for row in range(2, 30_000)}})
    tree = build(sheet)
    assert not audit(tree).faults
    half = replace(tree.tables[0], rows=Axis(range(2, 15_000), keys=(1,)))
    assert 0.4 < audit(Tree(sheet, (half,))).coverage < 0.6
