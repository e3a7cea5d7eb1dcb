"""From a model builder's leaves, each under one path of headers, to tables with two axes.

A model says which headers a value has. Where those stand on the sheet says which of them name its row and
which its column, and where one table ends and the next begins.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..errors import InputError
from ..sheets.address import Area, Cell
from ..sheets.figures import as_number
from ..sheets.sheet import Sheet
from ..sheets.values import folded
from ..trees.tree import Axis, Header, Path, Table, Total, Tree
from .model import ReplyError

# Only a label that says nothing else. The layout builder knows the subtler totals: see model_trees.py.
_TOTAL = re.compile(r"(grand |sub[- ]?)?totals?:?|summe|gesamt|合\s*计|总\s*计|小\s*计")
_LINES_CHECKED = 20  # across a total, to see whether it is the sum of its parts
_RANGE_CELLS = 200_000  # more than any table that fits in a prompt
_ROUNDING = 0.01
_FORM_GAP = 2  # rows from one field of a form to the next


class Placed(NamedTuple):
    """A value's cell with all its headers, outermost first."""

    cell: Cell
    path: Path


@dataclass
class Sketch:
    """A table in the making: the path of each of its rows and columns."""

    rows: dict[int, Path] = field(default_factory=dict)
    columns: dict[int, Path] = field(default_factory=dict)
    titles: dict[Header, None] = field(default_factory=dict)


def header_at(sheet: Sheet, row: int, column: int) -> Header:
    cell = sheet.anchor(row, column)
    return Header(cell, sheet.text(cell.row, cell.column))


def span_of(sheet: Sheet, cell: Cell) -> Area:
    return sheet.merge_at(cell.row, cell.column) or cell.area


def area_in(address: object, sheet: Sheet) -> Area:
    """The part of the sheet that a model named. Raises `ReplyError`."""
    try:
        area = Area.parse(str(address), sheet.name)
    except InputError as error:
        raise ReplyError(str(error)) from error
    if not (inside := area.overlap(sheet.extent)):
        raise ReplyError(f"{area.a1} lies outside the table, which ends at {sheet.extent.a1}.")
    if inside.size > _RANGE_CELLS:
        raise ReplyError(f"{area.a1} is far larger than the table. Name only the cells that it fills.")
    return inside


def assemble(sheet: Sheet, leaves: Iterable[Placed], builder: str, drawn: Iterable[Sketch] = ()) -> Tree:
    """The tree of these leaves, and of any tables that are `drawn` already."""
    sketches = [*drawn, *_sketches(sheet, {leaf.cell: leaf.path for leaf in leaves})]
    tables = [_table(sheet, sketch) for sketch in sketches if sketch.rows and sketch.columns]
    return Tree(sheet, tuple(sorted(tables, key=lambda table: table.body)), builder)


class _Sorter:
    """Sorts a leaf's headers into titles, a row path and a column path."""

    def __init__(self, sheet: Sheet, leaves: Mapping[Cell, Path]) -> None:
        self.sheet = sheet
        self.reach: dict[Header, set[int]] = defaultdict(set)  # the columns of the leaves under a header
        self.partial: set[Header] = set()  # those over only some of a row's leaves
        rows: dict[tuple[int, Path], list[Path]] = defaultdict(list)
        for cell, path in leaves.items():
            for header in path:
                self.reach[header].add(cell.column)
            rows[cell.row, self.beside(cell, path)].append(path)
        for paths in rows.values():
            self.partial |= set().union(*paths) - set(paths[0]).intersection(*paths)

    def beside(self, leaf: Cell, path: Path) -> Path:
        return tuple(h for h in path if h.cell and leaf.row in span_of(self.sheet, h.cell).rows)

    def sort(self, leaf: Cell, path: Path) -> tuple[Path, Path, Path]:
        path = tuple(header for header in dict.fromkeys(path) if header.cell != leaf and header.label)
        beside = self.beside(leaf, path)
        margin = max((h.cell.column for h in beside if h.cell and h.cell.column < leaf.column), default=0)
        over = [h for h in path if h.cell and h not in beside and h.cell.column > margin]
        columns: list[Header] = []
        for header in sorted(over, key=_row_of):
            # One over whole rows, and wider than a header above it, is a band across the body: a unit, say.
            if not columns or header in self.partial or not self.reach[header] > self.reach[columns[-1]]:
                columns.append(header)
        groups = [header for header in path if header.cell is None and header in self.partial]
        rest = [header for header in path if header not in columns and header not in groups]
        top, bottom = (_row_of(columns[0]), _row_of(columns[-1])) if columns else (0, 0)
        titles = [h for h in rest if h.cell and h not in beside and span_of(self.sheet, h.cell).bottom < top]
        rows = [h for h in rest if h.cell is None or h in beside or h.cell.row > bottom]
        bands_first = sorted(rows, key=lambda header: header not in over)
        return tuple(titles), tuple(bands_first), (*groups, *columns)


def _row_of(header: Header) -> int:
    return header.cell.row if header.cell else 0


def _sketches(sheet: Sheet, leaves: Mapping[Cell, Path]) -> list[Sketch]:
    sorter = _Sorter(sheet, leaves)
    stretches: dict[tuple[int, Path], Sketch] = {}
    for cell in sorted(leaves):
        titles, row_path, column_path = sorter.sort(cell, leaves[cell])
        stretch = stretches.setdefault((cell.row, row_path), Sketch({cell.row: row_path}))
        stretch.columns[cell.column] = column_path
        stretch.titles |= dict.fromkeys(titles)
    found: list[Sketch] = []
    growing: list[Sketch] = []
    for (row, _), stretch in stretches.items():
        sketch = next((each for each in growing if row not in each.rows and _continues(each, stretch)), None)
        if sketch is None:
            growing = [each for each in growing if each.columns.keys().isdisjoint(stretch.columns)]
            growing.append(stretch)
            found.append(stretch)
        else:
            sketch.rows |= stretch.rows
            sketch.columns |= stretch.columns
            sketch.titles |= stretch.titles
    return found


def _continues(sketch: Sketch, stretch: Sketch) -> bool:
    """Whether a stretch of one row stands under the same column headers as a table above it."""
    shared = sketch.columns.keys() & stretch.columns.keys()
    if any(sketch.columns[column] != stretch.columns[column] for column in shared):
        return False
    if not any(stretch.columns.values()):
        near = min(stretch.rows) - next(reversed(sketch.rows)) <= _FORM_GAP
        return near and sketch.columns == stretch.columns
    if shared:
        return True
    labelled_alike = _label_columns(sketch) == _label_columns(stretch)
    return labelled_alike and not _header_rows(sketch).isdisjoint(_header_rows(stretch))


def _header_rows(sketch: Sketch) -> set[int]:
    return {header.cell.row for path in sketch.columns.values() for header in path if header.cell}


def _label_columns(sketch: Sketch) -> set[int]:
    """The columns with a label of the row that they stand in."""
    return {h.cell.column for row, path in sketch.rows.items() for h in path if h.cell and h.cell.row == row}


def _table(sheet: Sheet, sketch: Sketch) -> Table:
    keys = tuple(sorted(_label_columns(sketch) - sketch.columns.keys()))
    header_rows = tuple(sorted(_header_rows(sketch) - sketch.rows.keys()))
    rows, columns = _lines(sketch.rows), _lines(sketch.columns)
    carried = _carried(sheet, sketch.rows, keys)
    captions = {key: _filled(header_at(sheet, row, key) for row in header_rows) for key in keys}

    def figure(row: int, column: int) -> float | None:
        return as_number(sheet.value(row, column), sheet.conventions)

    row_totals = _totals(sketch.rows, columns, figure)
    if not header_rows:  # A form's "Subtotal" is of another table, unless the figures say otherwise.
        row_totals = {row: total for row, total in row_totals.items() if total.adds}
    column_totals = _totals(sketch.columns, rows, lambda column, row: figure(row, column))
    table = Table(
        sheet,
        Axis(rows, {}, keys, carried, row_totals),
        Axis(columns, captions | sketch.columns, header_rows, totals=column_totals),
        "crosstab" if header_rows else "form",
        tuple(sorted(sketch.titles, key=_row_of)),
    )
    # A row that its own cells name needs no path, so a long list stays a range of numbers.
    paths = {row: path for row, path in sketch.rows.items() if carried or path != table.row_path(row)}
    return replace(table, rows=replace(table.rows, paths=paths))


def _filled(headers: Iterable[Header]) -> Path:
    return tuple(header for header in dict.fromkeys(headers) if header.label)


def _lines(numbers: Iterable[int]) -> Sequence[int]:
    lines = sorted(numbers)
    whole = range(lines[0], lines[-1] + 1)
    return whole if len(whole) == len(lines) else tuple(lines)


def _carried(sheet: Sheet, rows: Mapping[int, Path], keys: tuple[int, ...]) -> frozenset[int]:
    """The key columns in which a row with a blank takes the label of a row above."""
    above = ((row, h.cell) for row, path in rows.items() for h in path if h.cell and h.cell.row < row)
    return frozenset(
        cell.column
        for row, cell in above
        if cell.column in keys and cell.row in rows and not header_at(sheet, row, cell.column).label
    )


def _totals(
    paths: Mapping[int, Path], across: Sequence[int], figure: Callable[[int, int], float | None]
) -> dict[int, Total]:
    """The lines that stand for others: a parent with figures of its own, or one called "Total"."""
    lines_under: dict[Path, list[int]] = defaultdict(list)
    for line, path in sorted(paths.items()):
        for depth in range(len(path)):
            lines_under[path[:depth]].append(line)
    covered: dict[int, set[int]] = {}
    last: dict[tuple[Path, str], int] = {}
    for line, path in sorted(paths.items()):
        if path and path in lines_under:
            covered[line] = set(lines_under[path])
        elif path and _TOTAL.fullmatch(folded(path[-1].label)):
            name = (path[:-1], path[-1].label)
            covered[line] = _summed_up(line, lines_under[path[:-1]], last.get(name, 0))
            last[name] = line
    totals = {}
    for line, lines in covered.items():
        inner = (covered[part] for part in lines if part in covered and line not in covered[part])
        if parts := sorted(lines.difference(*inner)):
            adds = any(
                _adds_up(figure(line, at), [figure(p, at) for p in parts]) for at in across[:_LINES_CHECKED]
            )
            totals[line] = Total(_lines(parts), adds)
    return totals


def _summed_up(line: int, kin: list[int], last_namesake: int) -> set[int]:
    """The lines of a "Total": those since the last one of that name or, if it leads, those after it."""
    at = bisect_left(kin, line)
    return set(kin[bisect_right(kin, last_namesake) : at] if at else kin[1:])


def _adds_up(total: float | None, parts: list[float | None]) -> bool:
    figures = [part for part in parts if part is not None]
    return total is not None and bool(figures) and math.isclose(total, math.fsum(figures), rel_tol=_ROUNDING)
