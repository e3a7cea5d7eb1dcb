"""The structure of a sheet: tables whose headers and leaves are addresses.

A table has two header trees, one over its rows and one over its columns, each stored as a path per
line. A leaf is the cell where a row and a column cross. A ledger, a cross-tab and a form are all tables.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ..plans.plan import Condition, Either, Select
from ..sheets.address import Area, Cell
from ..sheets.sheet import Sheet
from ..sheets.values import folded

_ROWS_A_BAND = 256


class Header(NamedTuple):
    """A label and the cell that holds it. Only a group that a model named has no cell."""

    cell: Cell | None
    label: str


Path = tuple[Header, ...]


class Leaf(NamedTuple):
    """A value's cell with its headers, outermost first."""

    cell: Cell
    row_path: Path
    column_path: Path


@dataclass(frozen=True)
class Total:
    """A line that sums up others: a subtotal, a parent with its own figure, an average.

    It is not counted beside its parts. So an "of which" line is one too, and its part is the line that
    includes it.
    """

    parts: Sequence[int]  # the lines directly under it; a `range` may take in lines that hold no data here
    adds: bool = True  # whether it claims to be their sum


class Doubt(NamedTuple):
    """Something that a builder had to guess. `share` is the part of the table's values it may have wrong.

    A "{}" in `reason` stands for the cells.
    """

    cells: tuple[Cell, ...]
    reason: str
    share: float


@dataclass(frozen=True, eq=False)
class Axis:
    """A table's rows, or its columns.

    Said of rows: `lines` are the rows that hold data, so not header, section, unit or blank rows.
    `keys` are the columns that hold their labels, and `carried` those columns in which a blank means
    "as above". A row that is not in `paths` is named by its cells in `keys`, so a long list needs no
    object per row. `paths` may also name the other axis's keys: the caption "Region" over column A
    is `columns.paths[1]`. For columns, swap the words.
    """

    lines: Sequence[int]
    paths: Mapping[int, Path] = field(default_factory=dict)
    keys: tuple[int, ...] = ()
    carried: frozenset[int] = frozenset()
    totals: Mapping[int, Total] = field(default_factory=dict)
    units: Mapping[int, str] = field(default_factory=dict)  # by line, as in `Table.unit`

    def covered_by(self, line: int) -> set[int]:
        """Every line that a total stands for, at any depth."""
        found: set[int] = set()
        waiting = [line]
        while waiting:
            total = self.totals.get(waiting.pop())
            fresh = set(total.parts) - found if total else set()
            found |= fresh
            waiting += fresh & self.totals.keys()
        return found - {line}


@dataclass(frozen=True, eq=False)
class Table:
    """One table of a sheet.

    `kind` is a hint for reasoners: "records" has one thing per row and one field per column, "sideways"
    is that turned, "crosstab" has figures under two header trees, and "form" has labels beside values.
    """

    sheet: Sheet
    rows: Axis
    columns: Axis
    kind: Literal["records", "sideways", "crosstab", "form"] = "crosstab"
    titles: Path = ()  # what stands above it, outermost first
    notes: Path = ()  # preambles, footnotes and sources
    footnotes: Mapping[Cell, Path] = field(default_factory=dict)  # by the header or value they qualify
    unit: str = ""  # what the figures are in, where a title or note says so: "$ thousand", "%", "kg"
    doubts: tuple[Doubt, ...] = ()  # for the audit

    @cached_property
    def body(self) -> Area:
        """The rectangle around the leaves."""
        rows, columns = self.rows.lines, self.columns.lines
        return Area(self.sheet.name, rows[0], columns[0], rows[-1], columns[-1])

    @cached_property
    def area(self) -> Area:
        """The rectangle around the leaves and the lines that hold their labels."""
        rows = (self.body.top, self.body.bottom, *self.columns.keys)
        columns = (self.body.left, self.body.right, *self.rows.keys)
        return Area(self.sheet.name, min(rows), min(columns), max(rows), max(columns))

    def source(self, row: int, column: int) -> Cell:
        """The cell that gives this place its value, through merges and blanks that mean "as above"."""
        sheet = self.sheet
        if column in self.rows.carried:
            while row > self.body.top and sheet.value(*sheet.anchor(row, column)[1:]) is None:
                row -= 1
        elif row in self.columns.carried:
            while column > self.body.left and sheet.value(*sheet.anchor(row, column)[1:]) is None:
                column -= 1
        return sheet.anchor(row, column)

    def row_path(self, row: int) -> Path:
        if row in self.rows.paths:
            return self.rows.paths[row]
        return self._path([self.source(row, key) for key in self.rows.keys])

    def column_path(self, column: int) -> Path:
        if column in self.columns.paths:
            return self.columns.paths[column]
        return self._path([self.source(key, column) for key in self.columns.keys])

    def column(self, label: str, *more: str) -> int | None:
        """The one column, be it a key, that has all these headers. None if there is none, or several."""
        return _line_named((label, *more), (*self.rows.keys, *self.columns.lines), self.column_path)

    def row(self, label: str, *more: str) -> int | None:
        """The one row, be it a key, that has all these headers. None if there is none, or several."""
        return _line_named((label, *more), (*self.columns.keys, *self.rows.lines), self.row_path)

    def select_column(self, column: str | int, *where: Condition | Either) -> Select | None:
        """The data of the column with this label or number. None where `column` gives None."""
        at = self.column(column) if isinstance(column, str) else column
        return None if at is None else Select((self.body._replace(left=at, right=at),), where)

    def select_row(self, row: str | int, *where: Condition | Either) -> Select | None:
        """The data of the row with this label or number. None where `row` gives None."""
        at = self.row(row) if isinstance(row, str) else row
        return None if at is None else Select((self.body._replace(top=at, bottom=at),), where)

    def _path(self, cells: list[Cell]) -> Path:
        headers = (Header(cell, self.sheet.text(cell.row, cell.column)) for cell in dict.fromkeys(cells))
        return tuple(header for header in headers if header.label)

    def leaves(self) -> Iterator[Leaf]:
        """Each cell that holds a value, row by row. A merged value comes once."""
        column_paths = [(column, self.column_path(column)) for column in self.columns.lines]
        for row in self.rows.lines:
            row_path = self.row_path(row)
            for column, column_path in column_paths:
                if self.sheet.value(row, column) is not None:
                    yield Leaf(Cell(self.sheet.name, row, column), row_path, column_path)


def _line_named(labels: Iterable[str], lines: Iterable[int], path_of: Callable[[int], Path]) -> int | None:
    """A parent with a line of its own has no rival in the lines under it."""
    wanted = set(map(_plain_label, labels))
    paths = ((line, path_of(line)) for line in dict.fromkeys(lines))
    found = {line: path for line, path in paths if wanted <= {_plain_label(each.label) for each in path}}
    if not found:
        return None
    line = min(found, key=lambda each: len(found[each]))
    own = found.pop(line)
    return line if all(path != own and path[: len(own)] == own for path in found.values()) else None


def _plain_label(label: str) -> str:
    return folded(label).removesuffix(":").rstrip()


@dataclass(frozen=True, eq=False)
class Tree:
    """What a builder makes of a sheet: its tables in reading order. None of them is empty."""

    sheet: Sheet
    tables: tuple[Table, ...]
    builder: str = ""
    memo: dict[object, Any] = field(default_factory=dict, init=False, repr=False)  # indexes that die with it

    def leaves(self) -> Iterator[Leaf]:
        for table in self.tables:
            yield from table.leaves()

    def table_at(self, row: int, column: int) -> Table | None:
        """The table whose leaves or labels take in this place; of nested ones, the innermost."""
        near = self._bands.get(row // _ROWS_A_BAND, ())
        around = [table for table in near if table.area.holds(row, column)]
        if len(around) == 1:
            return around[0]
        return min(around, key=lambda t: (not t.body.holds(row, column), t.area.size), default=None)

    @cached_property
    def _bands(self) -> dict[int, list[Table]]:
        """The tables that reach into each band of rows, since a sheet may stack thousands."""
        bands: dict[int, list[Table]] = {}
        for table in self.tables:
            for band in range(table.area.top // _ROWS_A_BAND, table.area.bottom // _ROWS_A_BAND + 1):
                bands.setdefault(band, []).append(table)
        return bands
