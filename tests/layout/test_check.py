import pytest
from drawn import tree_of

from cellcite.core.sheets.address import Cell
from cellcite.core.trees.wrong_totals import check, problem_at

SALES = "Shop | Sales | Staff\nQuay | {} | 4\nMill | 312 | 9\nAbbey | 75 | 2\nBarn | 58 | 3\nTotal | {} | 18"


def problems(drawing):
    return [(p.cell.a1, p.kind, p.expected, [c.a1 for c in p.culprits]) for p in check(tree_of(drawing))]


def test_a_typed_total_that_differs_is_reported_at_its_cell():
    tree = tree_of(SALES.format(141, 568))
    message = "The total in S!B6 does not match its parts: it is 568, and its parts add up to 586."
    assert [problem.message for problem in check(tree)] == [message]
    assert [problem_at(tree, Cell("S", *at)) for at in ((6, 2), (6, 3), (2, 2), (6, 1), (40, 9))] == [
        message
    ] + [None] * 4


@pytest.mark.parametrize(
    ("first", "total", "found"),
    [
        (141, "528=SUM(B2:B4)", ("B6", "skips", 586, ["B5"])),
        (141, "511=B2+B3+B5", ("B6", "skips", 586, ["B4"])),
        (141, 528, ("B6", "skips", 586, ["B5"])),
        ("'141", "445=SUM(B2:B5)", ("B6", "text", 586, ["B2"])),
        (141, "500=SUM(B2:B5)", ("B6", "differs", 586, [])),
    ],
)
def test_the_cause_is_named(first, total, found):
    assert problems(SALES.format(first, total)) == [found]


def test_a_sum_over_subtotals_and_their_parts_counts_twice():
    drawing = (
        "Shop | Sales\nQuay | 140\nMill | 310\nSubtotal | 450=SUM(B2:B3)\nBarn | 60\nTotal | 960=SUM(B2:B5)"
    )
    assert problems(drawing) == [("B6", "repeats", 510, ["B4"])]
    assert not problems(drawing.replace("960=SUM(", "510=SUBTOTAL(9,").replace("=SUM(", "=SUBTOTAL(9,"))


def test_a_total_column_is_checked_along_its_row():
    drawing = "Shop | Q1 | Q2 | Total\nQuay | 141 | 95 | 236\nMill | 312 | 88 | 460\nBarn | 58 | 31 | 89"
    assert problems(drawing) == [("D3", "differs", 400, [])]


@pytest.mark.parametrize(
    "drawing",
    [
        SALES.format(141, 586),
        SALES.format(141, 587),
        SALES.format("..", 586),
        SALES.format(141, "453=SUBTOTAL(109,B2:B5)"),
        SALES.format("'141", "586=B2+B3+B4+B5"),
        "Shop | Sales | On time\nQuay | 141 | 0.89\nMill | 312 | 0.94\nTotal | 453 | 0.92",
        "Shop | Sales | Growth %\nQuay | 141 | 5\nMill | 312 | -9\nTotal | 453 | -5",
        "Area | People\nNorth | 41205\nSouth | 18340\nEast | 6520\nTotal | 66060",
    ],
    ids=["right", "rounded", "hidden", "filtered", "plus reads text", "rate", "percent", "rounded to fives"],
)
def test_there_is_no_false_alarm(drawing):
    assert problems(drawing) == []


@pytest.mark.parametrize("subtotal", ["4369=SUM(D2:D3)", "4369"])
def test_an_invoices_subtotal_is_checked_against_its_lines(subtotal):
    drawing = f"""
        Item | Qty | Price | Amount
        Oven | 1 | 3649 | 3649
        Tray | 48 | 15 | 720
        Lid | 10 | 8 | 80
        | | Subtotal | {subtotal}
        | | VAT | 873.8
        | | Amount due | 5242.8
    """
    assert problems(drawing) == [("D5", "skips", 4449, ["D4"])]
