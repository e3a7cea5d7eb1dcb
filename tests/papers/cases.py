"""Tables after the papers' worked cases, with figures of our own, and a way to ask about them."""

from cellcite.core.pipeline import Pipeline
from cellcite.core.plugging.registry import Registry
from cellcite.core.settings import Settings
from cellcite.core.sheets.address import Area
from cellcite.core.sheets.sheet import Sheet, Workbook
from cellcite.plugins import BUILT_IN

REGISTRY = Registry(BUILT_IN)


def sheet_of(rows, merges=(), name="S"):
    filled = {number: row for number, row in enumerate(rows, 1) if row}
    return Sheet(name, filled, merges=[Area.parse(merge, name) for merge in merges])


def book_of(server, *sheets, **settings):
    settings = {"builder": "layout", "embedder": "lexical", "trace": True, **server.settings, **settings}
    return Pipeline(Workbook.of(*sheets), Settings(**settings), REGISTRY)


def headers_of(tree):
    """Each value's address, with the labels of its row path and of its column path."""
    return {
        leaf.cell.a1: ([h.label for h in leaf.row_path], [h.label for h in leaf.column_path])
        for leaf in tree.leaves()
    }


def by_prompt(**replies):
    """A loopback step that knows each kind of prompt by its words. A list is used up in order."""
    marks = {
        "schema": "Work out how this sheet",
        "dsp": "Rewrite this sheet",
        "sre": "cell placeholders",
        "pss": "records this sheet's structure",
        "choose": "You are searching",
        "check": "from this evidence",
        "program": "Write a short Python program",
        "select": "Judge the proposed",
    }

    def step(prompt):
        reply = replies[next(kind for kind, mark in marks.items() if mark in prompt)]
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        return reply(prompt) if callable(reply) else reply

    return step


OPERATING_EXPENSES = sheet_of(
    [
        [None, "Year ended December 31,", None, "Per ASM", "Percent"],
        ["Category", "2019", "2018", "change", "change"],
        ["Salaries", "5.10", "4.60", "0.50", "10.9"],
        ["Fuel and oil", "2.70", "2.90", "(0.20)", "(6.9)"],
        ["Maintenance", "0.80", "0.70", "0.10", "14.3"],
        ["Depreciation", "0.80", "0.70", "0.10", "14.3"],
        ["Total", "9.40", "8.90", "0.50", "5.6"],
    ],
    ["B1:C1"],
)
OPERATING_SCHEMA = {
    "headers": {"A": ["A2"], "B": ["B1", "B2"], "C": ["B1", "C2"], "D": ["D1", "D2"], "E": ["E1", "E2"]},
    "rows": [3, 7],
    "type": "complex",
    "reason": "Two header rows and a total.",
    "keys": ["A"],
}

FIXED_EXPENSES = sheet_of(
    [
        ["Kind", "Item", "Amount"],
        ["Fixed expenses", "Rent", 900],
        [None, "Insurance", 120],
        [None, "Staff outing", 75],
        [None, "Licences", None],
        ["Variable expenses", "Freight", 310],
        [None, "Packaging", 45],
    ],
    ["A2:A5", "A6:A7"],
)

# 46 records, of which 26 have no summary.
EXPENSE_RECORDS = sheet_of(
    [["Voucher", "Amount", "Summary"]]
    + [[f"V-{n:03}", 100 + 7 * n, None if n % 23 < 13 else f"Trip {n}"] for n in range(46)]
)

STANDARD_ERRORS = [None] * 4 + [3000 + 97.31 * month for month in range(5, 21)]
FORECAST = sheet_of(
    [["Month", "Sales", "Standard error"]]
    + [[f"Month {month}", 5000 + 11 * month, error] for month, error in enumerate(STANDARD_ERRORS, 1)]
)

YEAR_AND_DETAILS = sheet_of(
    [
        ["Grants", None, None],
        ["Year", "Applications", "Awards"],
        ["2016", 410, 120],
        ["2007", 300, 90],
        ["Details in 2007", None, None],
        ["Science", 180, 50],
        ["Arts", 120, 40],
    ],
    ["A1:C1", "A5:C5"],
)


def ledger(count):
    rows = [[f"SO-{n}", ("North", "South", "East")[n % 3], n % 50] for n in range(count)]
    return sheet_of([["Order", "Region", "Revenue"], *rows])
