"""The `layout` builder: regions, then blocks, then tables."""

from dataclasses import replace

from ...core.run import Run
from ...core.sheet import Sheet
from ...core.tree import Table, Tree
from .blocks import blocks
from .grid import Grid
from .regions import regions
from .tables import tables_of
from .units import unit_of


def build(sheet: Sheet, run: Run | None = None) -> Tree:
    grid = Grid(sheet)
    tables: list[Table] = []
    for rows in regions(grid, grid.rows):
        for block in blocks(grid, rows)[0]:
            titles = tuple(grid.header(row.number, c) for row in block.above for c in row.cells)
            notes = tuple(grid.header(row.number, c) for row in block.below for c in row.cells)
            unit = next(filter(None, (unit_of(title.label) for title in titles[1:])), "")
            tables += (replace(t, titles=titles, notes=notes, unit=unit) for t in tables_of(grid, block))
    return Tree(sheet, tuple(tables), "layout")
