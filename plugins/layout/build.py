"""The `layout` builder: a sheet into regions, a region into blocks, a block into tables."""

from ...core.run import Run
from ...core.sheets.sheet import Sheet
from ...core.trees.tree import Axis, Table, Tree
from .blocks import WIDEST_GAP, Block, blocks
from .closing import with_subtotals
from .grid import Grid, Row
from .names import with_names
from .regions import regions
from .remarks import with_remarks
from .tables import tables_of


def build(sheet: Sheet, run: Run | None = None) -> Tree:
    grid = Grid(sheet)
    found: list[Block] = []
    loose: list[Row] = []
    for rows in regions(grid, grid.rows):
        own, lines = blocks(grid, rows)
        found += own
        loose += lines
    if not found:
        return Tree(sheet, tuple(_prose(grid, lines) for lines in grid.bands(loose, WIDEST_GAP)), "layout")
    _attach(found, loose)
    tables = [(block, table) for block in found for table in tables_of(grid, block)]
    return with_names(Tree(sheet, tuple(with_subtotals(list(with_remarks(grid, tables)))), "layout"))


def _attach(found: list[Block], loose: list[Row]) -> None:
    """Text in a region of its own heads the sheet if it is above every table, and else ends it."""
    top = min(block.body[0].number for block in found)
    found[0].above[:0] = [line for line in loose if line.number < top]
    found[-1].below += [line for line in loose if line.number >= top]


def _prose(grid: Grid, lines: list[Row]) -> Table:
    """A sheet of nothing but text, as a list of its lines under the first."""
    title = lines[0] if len(lines) > 1 else None
    body = lines[1:] or lines
    rows = Axis(grid.lines(sorted({line.number for line in body})))
    columns = Axis(tuple(sorted({column for line in body for column in line.cells})))
    titles = tuple(grid.header(title.number, column) for column in title.cells) if title else ()
    return Table(grid.sheet, rows, columns, "records", titles)
