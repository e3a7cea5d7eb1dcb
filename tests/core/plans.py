"""A workbook with the usual mess, its tree written out, and plans over it with their right values."""

from datetime import date

from cellcite.core.answers.report import report
from cellcite.core.plans.execute import Executor
from cellcite.core.plans.syntax import parse_plan
from cellcite.core.question import Candidate
from cellcite.core.sheets.address import Area, Cell
from cellcite.core.sheets.sheet import Sheet, Workbook
from cellcite.core.sheets.values import ErrorValue
from cellcite.core.trees.tree import Axis, Header, Table, Total, Tree

NA = ErrorValue("#N/A")

SHEETS = {
    "Orders": [
        ["Order", "Date", "Vendor", "Region", "Amount", "Typed", "Qty", "Due"],
        ["A-1", date(2024, 1, 5), "Oxmere", "North", 120.5, "1,200", 2, date(2024, 2, 5)],
        ["A-2", date(2024, 1, 20), "Brindle ", "South", 80, "(4.5)", 1, date(2024, 1, 25)],
        ["A-3", date(2024, 3, 2), "oxmere", "North", 300, 40, 5, None],
        ["A-4", date(2024, 3, 9), "Brindle", "East", None, "n/a", NA, date(2024, 3, 1)],
        ["A-5", date(2025, 3, 30), "Quill*", "South", 45.25, "$9", 4, date(2025, 4, 30)],
        ["A-6", date(2025, 7, 1), "Oxmere", "East", 610, None, 3, date(2025, 8, 1)],
        ["Total", None, None, None, 1155.75],
    ],
    "Q1 plan": [
        ["Area", "Line", "Actual", "Budget", "Both"],
        ["Works", "Wages", 40, 45, 85],
        [None, "Rent", 25, 20, 45],
        [None, "Works total", 65, 65, 130],
        ["Office", "Wages", 30, 31, 61],
        [None, "Travel", -8, 5, -3],
        [None, "Office total", 22, 36, 58],
        ["All", None, 87, 101, 188],
    ],
}
MERGES = {"Orders": [], "Q1 plan": ["A2:A4", "A5:A7"]}
TOTALS = {
    "Orders": {8: Total(range(2, 8))},
    "Q1 plan": {4: Total([2, 3]), 7: Total([5, 6]), 8: Total([4, 7])},
}


def tree_of(name, rows):
    merges = [Area.parse(reference, name) for reference in MERGES[name]]
    sheet = Sheet(name, dict(enumerate(rows, 1)), merges=merges, hidden_rows=frozenset({3}))
    keys = (1,) if name == "Orders" else (1, 2)
    captions = {column: (Header(Cell(name, 1, column), label),) for column, label in enumerate(rows[0], 1)}
    columns = Axis(
        range(len(keys) + 1, len(rows[0]) + 1),
        captions,
        totals={5: Total([3, 4])} if name == "Q1 plan" else {},
    )
    return Tree(sheet, (Table(sheet, Axis(range(2, 9), keys=keys, totals=TOTALS[name]), columns),))


def run(plan, sheets=SHEETS):
    trees = {name: tree_of(name, rows) for name, rows in sheets.items()}
    executor = Executor(Workbook.of(*(tree.sheet for tree in trees.values())), trees.__getitem__)
    return report(Candidate(parse_plan(plan.replace("P!", "'Q1 plan'!"), "Orders")), executor)


# Plans with one value: the value, and the cells cited where the plan's kind fixes them.
SINGLE = [
    ('"E2"', 120.5, "E2"),
    ('"F2"', 1200, "F2"),
    ('"F3"', -4.5, "F3"),
    ('"C3"', "Brindle", "C3"),
    ('"B4"', "2024-03-02", "B4"),
    ('"P!A3"', "Works", "A2"),
    ('where("E2:E8", col("A") == "a-3")', 300, "E4"),
    ('where("F2:F8", col("C") == "Brindle", col("D") == "South")', -4.5, "F3"),
    ('where("P!C2:C8", col("A") == "Office", col("B") == "Wages")', 30, "C5"),
    ('sum("E2:E8")', 1155.75, "E2 E3 E4 E6 E7"),
    ('sum("E2:E100000")', 1155.75, "E2 E3 E4 E6 E7"),
    ('sum("F2:F8")', 1244.5, "F2 F3 F4 F6"),
    ('sum("G2:G8")', 15, "G2 G3 G4 G6 G7"),
    ('sum("E2", "E4")', 420.5, "E2 E4"),
    ('sum("E2", "F2")', 1320.5, "E2 F2"),
    ('sum("P!C2:C8")', 87, "C2 C3 C5 C6"),
    ('sum("P!C2:E8")', 188, None),
    ('sum("P!C4", "P!C7", "P!C8")', 87, "C4 C7"),
    ('sum("E2:E7", "P!C2:C3")', 1220.75, None),
    ('sum(where("E2:E8", col("D") == "North"))', 420.5, "E2 E4"),
    ('sum(where("E2:E8", col("C") == "brindle"))', 80, "E3"),
    ('sum(where("E2:E8", col("C") == "Quill*"))', 45.25, "E6"),
    ('sum(where("E2:E8", col("D") != "North"))', 735.25, "E3 E6 E7"),
    ('sum(where("E2:E8", col("D") in ["North", "East"]))', 1030.5, "E2 E4 E7"),
    ('sum(where("E2:E8", col("D") == "North" or col("G") > 3))', 465.75, "E2 E4 E6"),
    ('sum(where("E2:E8", month(col("B")) == 3))', 345.25, "E4 E6"),
    ('sum(where("E2:E8", year(col("B")) == 2025))', 655.25, "E6 E7"),
    ('sum(where("E2:E8", quarter(col("B")) == 3))', 610, "E7"),
    ('sum(where("E2:E8", weekday(col("B")) == 6))', 380, "E3 E4"),
    ('sum(where("E2:E8", col("B") >= "2024-01-20", col("B") <= "2024-03-02"))', 380, "E3 E4"),
    ('sum(where("E2:E8", contains(col("C"), "mer")))', 1030.5, "E2 E4 E7"),
    ('sum(where("E2:E8", lacks(col("C"), "mer")))', 125.25, "E3 E6"),
    ('sum(where("E2:E8", starts(col("C"), "bri")))', 80, "E3"),
    ('sum(where("E2:E8", visible(it)))', 1075.75, "E2 E4 E6 E7"),
    ('sum(where("F2:F8", col("D") == "South"))', 4.5, "F3 F6"),
    ('sum(where("P!C2:C8", col("B") == "Wages"))', 70, "C2 C5"),
    ('sum(where("P!C2:C8", col("A") == "Works"))', 65, "C2 C3"),
    ('sum(where("P!C2:E2", row(1) != "Budget"))', 40, "C2"),
    ('sum("E2:E7" * "G2:G7")', 3832, None),
    ('sum(top("E2:E8", 2))', 910, "E7 E4"),
    ('mean("E2:E8")', 231.15, None),
    ('mean(where("E2:E8", col("D") == "East"))', 610, "E7"),
    ('mean(where("F2:F8", col("C") == "Oxmere"))', 620, "F2 F4"),
    ('median("E2:E8")', 120.5, None),
    ('median(where("E2:E8", col("D") == "South"))', 62.625, "E3 E6"),
    ('stdev(where("E2:E4", col("C") == "Oxmere"))', 179.5 / 2**0.5, "E2 E4"),
    ('max("E2:E8")', 610, "E7"),
    ('max("B2:B8")', "2025-07-01", "B7"),
    ('min(where("E2:E8", col("D") == "East"))', 610, "E7"),
    ('min("F2:F8")', -4.5, "F3"),
    ('count("A2:A8")', 6, None),
    ('count("F2:F8")', 4, "F2 F3 F4 F6"),
    ('count(where("E2:E8", it > 100))', 3, "E2 E4 E7"),
    ('count(where("E2:E8", 80 < it <= 300))', 2, "E2 E4"),
    ('count(where("C2:C8", not contains(it, "mer")))', 3, "C3 C5 C6"),
    ('top("E2:E8", skip=1) - cell(E3)', 220, "E4 E3"),
    ('count(where("F2:F8", it < 50))', 3, "F3 F4 F6"),
    ('count(where("F2:F8", empty(it)))', 2, "F5 F7"),
    ('count(where("G2:G8", error(it)))', 1, "G5"),
    ('count(where("A2:A8", filled(col("H"))))', 5, None),
    ('count(where("A2:A8", col("H") < col("B")))', 1, "A5"),
    ('count(where("A2:A8", col("E") > mean("E2:E8")))', 2, "A4 A7"),
    ('count(where("A2:A8", col("C") == cell("C2")))', 3, "A2 A4 A7"),
    ('count(where("A2:A8", col("D") == "West"))', 0, "A2 A3 A4 A5 A6 A7"),
    ('count(where("P!C2:C8", it > col("D")))', 1, "C3"),
    ('count(keep(group(sum, "E2:E8", col("D")) > 200))', 2, None),
    ('distinct("D2:D8")', 3, "D2 D3 D5"),
    ('distinct(where("D2:D8", col("C") == "Oxmere"))', 2, "D2 D7"),
    ('"E4" - "E3"', 220, "E4 E3"),
    ('"H2" - "B2"', 31, "H2 B2"),
    ('"B2" + 30', "2024-02-04", "B2"),
    ('"G6" + "B2"', "2024-01-09", "G6 B2"),
    ('"B4" - "G3"', "2024-03-01", "B4 G3"),
    ('value("2024-12-30") + "G6"', "2025-01-03", "G6"),
    ('"H2" - ("B2" + 30)', 1, "H2 B2"),
    ('max("B2:B8" + "G2:G8")', "2025-07-04", "B7 G7"),
    ('count(where("A2:A8", col("B") > cell("B2" + 30)))', 4, None),
    ('abs("E3" - "E4")', 220, "E3 E4"),
    ('share(sum(where("E2:E8", col("D") == "South")), "E8")', 125.25 / 1155.75, "E3 E6 E8"),
    ('growth("P!C6", "P!D6")', 13 / 8, "C6 D6"),
    ('growth(1, ("G6" / "G3") ** (1 / 2))', 1, "G6 G3"),
    ('"F2" / 12', 100, "F2"),
    ('"E2" > "E3"', "yes", "E2 E3"),
    ('"C3" == value("brindle")', "yes", "C3"),
    ('"B2" >= value("2024-02-01")', "no", "B2"),
    ('quote("P!B4", "TOTAL")', "total", "B4"),
    ('quote("A5", "4") * "E3"', 320, "A5 E3"),
    ('top("E2:E8", 1, 1)', 300, "E4"),
    ('labels(top("E2:E8"))', "A-6", "A7"),
    ('labels(top("E2:E8", 1, 1), col("D"))', "North", "D4"),
    ('labels(bottom("F2:F8"), col("C"))', "Brindle", "C3"),
    ('labels(bottom(where("E2:E8", col("C") == "Oxmere")), col("A"))', "A-1", "A2"),
    ('labels(bottom("B2:B8"), col("A"))', "A-1", "A2"),
    ('labels(top("P!C2:C8"), col("B"))', "Wages", "B2"),
    ('labels(bottom("P!C2:C8"), col("A"))', "Office", "A5"),
    ('labels(top("P!C2:E2"), row(1))', "Budget", "D1"),
    ('labels(top("P!C2:C8" - "P!D2:D8"), col("B"))', "Rent", "B3"),
    ('labels(top(abs("P!C2:C8" - "P!D2:D8")))', "Travel", "B6"),
    ('labels(top("E2:E8" / "G2:G8"), col("A"))', "A-6", "A7"),
    ('labels(where("E2:E8", it == 80), col("A"))', "A-2", "A3"),
    ('labels(top(group(sum, "E2:E8", col("D"))))', "East", "D7"),
    ('labels(top(group(sum, "F2:F8", col("D"))))', "North", "D2"),
    ('labels(top(group(count, "C2:C8", it)))', "Oxmere", "C2"),
    ('labels(bottom(group(mean, "E2:E8", col("C"))))', "Quill*", "C6"),
    ('labels(bottom(group(max, "E2:E8", col("D"))))', "South", "D3"),
    ('labels(top(group(sum, "P!C2:C8", col("A"))))', "Works", "A2"),
    ('labels(top(group(sum, "P!C2:C8", col("B"))))', "Wages", "B2"),
    ('labels(top(group(count, "A2:A8", month(col("B")))))', "March", "A4 A5 A6"),
    ('max(group(sum, "E2:E8", year(col("B"))))', 655.25, "E6 E7"),
    ("labels(top(options(" + '("A2", "E3"), ' * 35 + '("A6", "E6" * 100))))', "A-5", "A6"),
    ('labels(top(options(("P!A2", "P!C4"), ("P!A5", "P!C7"))))', "Works", "A2"),
    ('labels(bottom(options((sheet("Orders"), "E8"), (sheet("Q1 plan"), "P!E8"))))', "Q1 plan", "E8"),
]

# The parts from which plans are drawn at random.
ATOMS = [
    '"E2:E8"',
    '"E2"',
    '"C2:C8"',
    '"B2:B8"',
    '"F2:F8"',
    '"G2:G4"',
    '"E2:E4"',
    '"P!C2:C8"',
    '"P!A2:A8"',
    '"P!A1:E8"',
    '"P!C2:E2"',
    '"Z99"',
    '"A1:XFD1048576"',
    "3",
]
FIELDS = ['col("D")', 'col("F")', 'col("C")', 'col("E")', 'month(col("B"))', "row(1)", "it", 'col("Z")']
SHAPES = [
    *(
        f"{name}({{0}})"
        for name in ["sum", "count", "distinct", "median", "max", "top", "abs", "unique", "labels"]
    ),
    "bottom({0}, 2, 1)",
    "({0} - {1})",
    "growth({0}, {1})",
    "({0} > {1})",
    "keep({0} >= {1})",
    "join({0}, {1})",
    "labels({0}, {2})",
    "group(mean, {0}, {2})",
    "group(count, {0}, {2})",
    "group(sum, {0}, {2})",
    "labels(top({0}), {2})",
    "labels(bottom({0}, 1, 1))",
    "where({0}, {2} > 50)",
    "where({0}, {2} == cell({1}))",
    'where({0}, {2} != "Oxmere" or empty({2}))',
    'options(("A2", {0}), ("A3", {1}))',
]
