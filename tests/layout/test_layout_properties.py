"""Layouts are generated with their trees known, and must be recovered."""

import random
from dataclasses import dataclass, field, replace
from datetime import date

import pytest

from cellcite.core.sheets.address import Area
from cellcite.core.sheets.sheet import Sheet, Style
from cellcite.core.sheets.values import ErrorValue
from cellcite.core.trees.audit import audit
from cellcite.core.trees.tidy import tidy
from cellcite.core.trees.wrong_totals import check
from cellcite.plugins.layout.build import build

ITEMS = ["Rent", "Wages", "Travel", "Fuel", "Repairs", "Postage", "Cleaning", "Training", "Tools", "Water"]
GROUPS = ["Kitchen", "Garden", "Library", "Workshop", "Gallery"]
SPANNERS = [["Spring", "Summer", "Autumn"], [2022, 2023, 2024], ["Home", "Abroad"]]
CAPTIONS = [["Budget", "Actual"], ["Men", "Women"], ["Low", "Middle", "High"]]
SEEDS = range(150)


@dataclass
class Layout:
    """Cells by place, and for each value the places of its headers."""

    cells: dict = field(default_factory=dict)
    styles: dict = field(default_factory=dict)
    merges: list = field(default_factory=list)
    leaves: dict = field(default_factory=dict)
    totals: set = field(default_factory=set)

    def put(self, row, column, value, **looks):
        self.cells[row, column], self.styles[row, column] = value, Style(**looks)
        return row, column

    def moved(self, down, right):
        def move(place):
            return place[0] + down, place[1] + right

        return Layout(
            {move(place): value for place, value in self.cells.items()},
            {move(place): style for place, style in self.styles.items()},
            [(*move(merge[:2]), *move(merge[2:])) for merge in self.merges],
            {move(place): set(map(move, headers)) for place, headers in self.leaves.items()},
            set(map(move, self.totals)),
        )

    def __add__(self, other):
        merges = self.merges + other.merges
        return Layout(
            self.cells | other.cells,
            self.styles | other.styles,
            merges,
            self.leaves | other.leaves,
            self.totals | other.totals,
        )

    @property
    def corner(self):
        return tuple(map(max, zip(*self.cells, strict=True)))

    def sheet(self):
        rows, styles = {}, {}
        for (row, column), value in sorted(self.cells.items()):
            for store, gap, item in ((rows, None, value), (styles, Style(), self.styles[row, column])):
                line = store.setdefault(row, [])
                line += [gap] * (column - 1 - len(line)) + [item]
        return Sheet("S", rows, styles, merges=[Area("S", *merge) for merge in self.merges])


def draw_header(layout, rng, left):
    """Each value column's header places, and the first free row."""
    captions, bold, merged = rng.choice(CAPTIONS), rng.random() < 0.7, rng.random() < 0.6
    spanners = rng.choice(SPANNERS) if rng.random() < 0.5 else [None]
    row = 2 if spanners[0] else 1
    columns = {}
    for spanner in spanners:
        start = left + len(columns)
        above = {layout.put(1, start, spanner, bold=bold)} if spanner else set()
        if spanner and merged:
            layout.merges.append((1, start, 1, start + len(captions) - 1))
        for column, caption in enumerate(captions, start):
            columns[column] = above | {layout.put(row, column, caption, bold=bold)}
    for column in range(1, left) if rng.random() < 0.7 else ():
        layout.put(row, column, ["Site", "Item"][column - left], bold=bold)
    return columns, row + 1


def generate(rng):
    layout = Layout()
    style = rng.choice(["flat", "sections", "parents", "pivot", "merged"])
    columns, row = draw_header(layout, rng, 3 if style in ("pivot", "merged") else 2)
    as_text, closed = rng.random() < 0.25, rng.random() < 0.6

    def fill(at, figures, headers, is_total=False):
        for (column, above), figure in zip(columns.items(), figures, strict=True):
            place = layout.put(at, column, f"{figure:,}" if as_text else figure)
            layout.leaves[place] = above | headers
            layout.totals |= {place} if is_total else set()

    everything = []
    for group in rng.sample(GROUPS, 1 if style == "flat" else rng.randint(2, 4)):
        items = {
            item: [rng.randint(11, 9_000) for _ in columns] for item in rng.sample(ITEMS, rng.randint(2, 5))
        }
        sums = [sum(figures) for figures in zip(*items.values(), strict=True)]
        everything.append(sums)
        outer = set() if style == "flat" else {layout.put(row, 1, group, bold=style == "sections")}
        if style == "parents":
            fill(row, sums, outer, is_total=True)
        if style == "merged":
            layout.merges.append((row, 1, row + len(items) - 1, 1))
        row += style in ("sections", "parents")
        for item, figures in items.items():
            fill(
                row,
                figures,
                outer | {layout.put(row, min(columns) - 1, item, indent=style in ("sections", "parents"))},
            )
            row += 1
        if closed and style in ("sections", "pivot"):
            fill(row, sums, {layout.put(row, 1, f"{group} total")}, is_total=True)
            row += 1
    if closed:
        fill(row, map(sum, zip(*everything, strict=True)), {layout.put(row, 1, "Total")}, is_total=True)
    return layout


def assert_recovered(layout):
    tree = build(layout.sheet())
    found = {leaf.cell[1:]: {h.cell[1:] for h in leaf.row_path + leaf.column_path} for leaf in tree.leaves()}
    assert found == layout.leaves
    assert {Area.parse(record.cell).first[1:] for record in tidy(tree) if record.is_total} == layout.totals
    assert not check(tree)
    return tree


@pytest.mark.parametrize("seed", SEEDS)
def test_a_table_is_recovered_wherever_it_is_and_whatever_its_title_and_case(seed):
    rng = random.Random(seed)
    layout = generate(rng)
    assert audit(assert_recovered(layout)).coverage == 1
    down, right = rng.randint(2, 30), rng.randint(0, 6)
    moved = layout.moved(down, right)
    assert_recovered(moved)
    moved.put(down - rng.randint(0, 1), right + 1, "Running costs of the estate", bold=rng.random() < 0.5)
    moved.put(moved.corner[0] + rng.randint(1, 2), right + 1, "Source: the estate office")
    assert_recovered(moved)
    recase = rng.choice([str.upper, str.lower])
    assert_recovered(
        replace(moved, cells={at: recase(v) if isinstance(v, str) else v for at, v in moved.cells.items()})
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_two_tables_on_a_sheet_are_each_recovered(seed):
    rng = random.Random(1_000 + seed)
    first, second = generate(rng), generate(rng)
    rows, columns = first.corner
    assert_recovered(first + second.moved(rng.randint(0, 2), columns + rng.randint(1, 3)))
    below = second.moved(rows + rng.randint(2, 4), 0)
    below.put(min(below.cells)[0] - 1, 1, "Next year")
    assert_recovered(first + below)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_scatter_of_cells_gives_a_sound_tree(seed):
    rng = random.Random(seed)
    values = [
        "Total",
        "Name:",
        ":",
        "percent",
        "a b",
        " x",
        "..",
        "(1) Note",
        2024,
        1,
        2,
        3,
        4.5,
        0,
        -7,
        "1,200",
    ]
    values += [date(2024, 5, 1), True, ErrorValue("#N/A"), " ", 1e308]
    for _ in range(6):
        layout, density = Layout(), rng.random()
        for row in range(1, rng.randint(2, 14), rng.choice([1, 1, 2])):
            for column in range(1, 9):
                if rng.random() < density and not any(
                    Area("S", *m).holds(row, column) for m in layout.merges
                ):
                    layout.put(
                        row, column, rng.choice(values), bold=rng.random() < 0.2, indent=rng.random() < 0.1
                    )
                    merge = Area("S", row, column, row + rng.randint(0, 2), column + rng.randint(0, 2))
                    if rng.random() < 0.1 and not any(merge.overlap(Area("S", *m)) for m in layout.merges):
                        layout.merges.append(merge[1:])
        tree = build(layout.sheet())
        cells = [leaf.cell for leaf in tree.leaves()]
        assert len(cells) == len(set(cells)) == len(list(tidy(tree)))
        assert 0 <= audit(tree).score <= 1
        assert all(problem.cell in cells for problem in check(tree))
        for axis in (axis for table in tree.tables for axis in (table.rows, table.columns)):
            assert list(axis.lines) == sorted(set(axis.lines)) != []
            assert all(line in axis.lines and line not in total.parts for line, total in axis.totals.items())
