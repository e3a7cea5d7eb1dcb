"""A selection's areas, cut into strips, less the cells that a table's structure rules out."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import limits
from ..sheets.address import Area
from ..trees.tree import Axis, Table, Tree
from .plan import Field
from .strip import Ints, Mask, Strip, strip_of


@dataclass(frozen=True, eq=False)
class Piece:
    """One strip of a selection. `kept` marks its data: no section line, no total beside its parts."""

    tree: Tree
    strip: Strip
    kept: Mask
    totals: Mask

    @property
    def down(self) -> bool:
        return self.strip.area.left == self.strip.area.right

    @cached_property
    def places(self) -> tuple[Ints, Ints]:
        """The row and column of each cell."""
        area = self.strip.area
        steps = np.arange(area.size)
        return area.top + steps * self.down, area.left + steps * (not self.down)

    @property
    def holds_labels(self) -> bool:
        """Whether it is a line of labels, where a merged one names several records."""
        area = self.strip.area
        table = self.tree.table_at(area.bottom, area.right)
        if table is None:
            return False
        axis, line = (table.rows, area.left) if self.down else (table.columns, area.top)
        return line in axis.keys or line in axis.carried

    def beside(self, field: Field | None) -> Strip:
        """Each cell's counterpart in `field`. A field that crosses the strip is one cell for all."""
        area = self.strip.area
        if field is None:
            return self.strip
        if field.axis == "column":
            return strip_of(self.tree, area._replace(left=field.index, right=field.index))
        return strip_of(self.tree, area._replace(top=field.index, bottom=field.index))


def cut(areas: Sequence[Area], tree_of: Callable[[str], Tree], *, every_total: bool) -> list[Piece]:
    """With `every_total`, even a total named by itself is left out when its parts are there too."""
    strips: list[tuple[Tree, Area, bool]] = []
    selected: dict[str, list[Area]] = defaultdict(list)
    cells = 0
    for area in areas:
        tree = tree_of(area.sheet)
        area = area._replace(sheet=tree.sheet.name)
        used = area if area.size == 1 else area.overlap(tree.sheet.extent) or area.first.area
        cells += used.size
        limits.enforce(cells, limits.SHEET_CELLS, "cells in one selection")
        strips += [(tree, strip, area.size > 1) for strip in _strips(used)]
        selected[used.sheet].append(used)
    pieces = []
    for tree, area, is_range in dict.fromkeys(strips):
        kept, totals = np.ones(area.size, np.bool_), np.zeros(area.size, np.bool_)
        if is_range or (every_total and len(strips) > 1):
            for table in tree.tables:
                if inside := table.area.overlap(area):
                    start = inside.top - area.top + inside.left - area.left
                    span = slice(start, start + inside.size)
                    if area.size > 1 and tree.table_at(inside.top, inside.left) is table:
                        kept[span] = _on_lines(tree, table, inside, down=area.left == area.right)
                    totals[span] |= _beside_parts(tree, table, inside, selected[area.sheet])
        pieces.append(Piece(tree, strip_of(tree, area), kept & ~totals, totals))
    return pieces


def _strips(area: Area) -> Iterator[Area]:
    if area.top == area.bottom:
        yield area
    else:
        yield from (area._replace(left=column, right=column) for column in area.columns)


def _on_lines(tree: Tree, table: Table, area: Area, *, down: bool) -> Mask:
    """Which cells lie on the table's lines of data, or outside the span of those lines."""
    axis, span = (table.rows, area.rows) if down else (table.columns, area.columns)
    first, last = axis.lines[0], axis.lines[-1]
    if last - first + 1 == len(axis.lines):
        return np.ones(len(span), np.bool_)
    if (axis, "lines") not in tree.memo:
        tree.memo[axis, "lines"] = np.asarray(axis.lines)
    at = np.arange(span.start, span.stop)
    return np.isin(at, tree.memo[axis, "lines"], kind="table") | (at < first) | (at > last)


def _beside_parts(tree: Tree, table: Table, area: Area, selected: list[Area]) -> Mask:
    """Which cells are totals with a part among the `selected` areas of their sheet."""
    found = np.zeros((len(area.rows), len(area.columns)), np.bool_)
    value = tree.sheet.value
    for row in _totals_in(table.rows, area.rows):
        parts = _parts(tree, table.rows, row)
        for column in area.columns:
            spans = [other.rows for other in selected if column in other.columns]
            held = (value(part, column) for part in _within(parts, spans))
            found[row - area.top, column - area.left] |= _stand_for(value(row, column), held)
    for column in _totals_in(table.columns, area.columns):
        parts = _parts(tree, table.columns, column)
        near = [other for other in selected if next(_within(parts, [other.columns]), None)]
        for row in area.rows if near else ():
            spans = [other.columns for other in near if row in other.rows]
            held = (value(row, part) for part in _within(parts, spans))
            found[row - area.top, column - area.left] |= _stand_for(value(row, column), held)
    return found.ravel()


def _totals_in(axis: Axis, span: range) -> list[int]:
    shorter, longer = sorted((axis.totals, span), key=len)
    return [line for line in shorter if line in longer]


def _parts(tree: Tree, axis: Axis, line: int) -> Ints:
    if (axis, line) not in tree.memo:
        tree.memo[axis, line] = np.sort(np.fromiter(axis.covered_by(line), np.int64))
    parts: Ints = tree.memo[axis, line]
    return parts


def _within(parts: Ints, spans: list[range]) -> Iterator[int]:
    for span in spans:
        start, stop = parts.searchsorted((span.start, span.stop))
        yield from map(int, parts[start:stop])


def _stand_for(total: object, parts: Iterator[object]) -> bool:
    """Whether the selected parts replace a total. They do not when only the total is filled in."""
    return any(part is not None or total is None for part in parts)
