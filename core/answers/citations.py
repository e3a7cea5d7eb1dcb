"""The cells that an answer cites, and the cells that give them their meaning."""

from collections.abc import Iterator

import numpy as np

from ..plans.execute import Executor
from ..plans.plan import Field, Group, Plan, Rank, Select, conditions_of, walk
from ..plans.series import NOWHERE, pack_cells, pack_strip, unpack
from ..plans.strip import Ints
from ..sheets.address import Area, Cell, as_areas, column_letters, quoted
from ..sheets.sheet import Workbook
from ..trees.tree import Path, Table

# Up to this many cells are listed one by one, each with its own headers. More are given as ranges.
LISTED_ONE_BY_ONE = 100


def cited_keys(plan: Plan, executor: Executor) -> Ints:
    """Each operand once: in the plan's order when they are few, else in the sheet's."""
    keys = executor.evaluate(plan).cited()
    keys = keys[keys != NOWHERE]
    if len(keys) <= LISTED_ONE_BY_ONE:
        return np.array(list(dict.fromkeys(keys.tolist())), np.int64)
    return _ascending(keys)


def _ascending(keys: Ints) -> Ints:
    keys = np.sort(keys, kind="stable")  # which is quick on keys that are mostly in order
    return np.compress(np.diff(keys, prepend=NOWHERE) != 0, keys)


def references(keys: Ints, workbook: Workbook) -> list[str]:
    """Few cells one by one; many, which must be in ascending order, as runs down each column."""
    if len(keys) <= LISTED_ONE_BY_ONE:
        return [str(unpack(workbook, key)) for key in keys]
    breaks = np.flatnonzero(np.diff(keys) != 1)
    starts, ends = keys[np.append(0, breaks + 1)].tolist(), keys[np.append(breaks, -1)].tolist()
    found = []
    column_start = column_end = NOWHERE
    for start, end in zip(starts, ends, strict=True):
        if start > column_end:
            cell = unpack(workbook, start)
            column_start = start - cell.row
            column_end, letters = column_start + 2**20, column_letters(cell.column)
            prefix = f"{quoted(cell.sheet)}!{letters}"
        last = f":{letters}{end - column_start}" if end > start else ""
        found.append(f"{prefix}{start - column_start}{last}")
    return found


def paths_at(table: Table, row: int, column: int) -> tuple[Path, Path]:
    """The row and column headers of a leaf. A label has only those above it in its own tree."""
    cell = table.sheet.anchor(row, column)
    paths = []
    for path in (
        table.row_path(row)
        if table.body.top <= row <= table.body.bottom or row in table.columns.keys
        else (),
        table.column_path(column),
    ):
        cells = [header.cell for header in path]
        paths.append(path[: cells.index(cell)] if cell in cells else path)
    return paths[0], paths[1]


def context_keys(plan: Plan, cited: Ints, executor: Executor) -> Ints:
    """Headers, condition cells, and the values that a winner was ranked among."""
    parts = [np.empty(0, np.int64), *_ranked_among(plan, executor)]
    headers: list[Cell] = []
    for select in (each for each in walk(plan) if isinstance(each, Select)):
        parts += _condition_cells(select, executor)
        headers += _line_headers(select, executor)
    for key in cited if len(cited) <= LISTED_ONE_BY_ONE else ():
        sheet, row, column = unpack(executor.workbook, key)
        if table := executor.tree(sheet).table_at(row, column):
            headers += [
                header.cell for path in paths_at(table, row, column) for header in path if header.cell
            ]
    keys = _ascending(np.concatenate([*parts, pack_cells(executor.workbook, headers)]))
    return np.setdiff1d(keys, cited, assume_unique=True)


def _ranked_among(plan: Plan, executor: Executor) -> Iterator[Ints]:
    for each in walk(plan):
        if isinstance(each, Rank):
            rivals = executor.items(each.of, every_total=True).filled()
            yield rivals.cited()
        elif isinstance(each, Group) or each is plan:
            names = executor.items(each).names or ()
            labels = [name for name in names[:LISTED_ONE_BY_ONE] if isinstance(name, Cell)]
            yield pack_cells(executor.workbook, labels)


def _condition_cells(select: Select, executor: Executor) -> Iterator[Ints]:
    """The tested cells of the records that passed, unless there are too many to be of use."""
    for piece in executor.pieces(select) if select.where else ():
        met = executor.met(piece, select)
        for condition in conditions_of(select):
            if isinstance(condition.operand, Plan):
                yield executor.evaluate(condition.operand).cited()
            if met.sum() <= LISTED_ONE_BY_ONE:
                tested = pack_strip(executor.workbook, piece.beside(condition.field))
                yield np.broadcast_to(tested, met.shape)[met]


def _line_headers(select: Select, executor: Executor) -> Iterator[Cell]:
    """The headers over each selected range, and over the fields that it tests."""
    fields: list[Field | None] = [None, *(condition.field for condition in conditions_of(select))]
    for piece in executor.pieces(select)[:LISTED_ONE_BY_ONE]:
        for area in (piece.beside(field).area for field in fields if piece.strip.area.size > 1):
            if table := piece.tree.table_at(area.bottom, area.right):
                path = table.column_path(area.left) if piece.down else table.row_path(area.top)
                yield from (header.cell for header in path if header.cell)


def areas_of(cited: list[str]) -> list[Area]:
    """An answer's `cells` or `context` as few rectangles, for a host that highlights them."""
    areas = [Area.parse(reference) for reference in cited]
    if any(area.size > 1 for area in areas):
        return areas
    sheets = list(dict.fromkeys(area.sheet for area in areas))
    return sorted(as_areas(area.first for area in areas), key=lambda area: sheets.index(area.sheet))
