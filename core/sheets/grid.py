"""The rows of a sheet while a reader fills them, whatever the format."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from .. import limits
from ..errors import LimitError
from ..progress import tell
from .address import LAST_COLUMN, LAST_ROW, Area
from .marks import Marked
from .sheet import Sheet
from .values import Value

Row = TypeVar("Row")

CELLS_BETWEEN_REPORTS = 250_000


class Grid:
    """Values by row, kept within the limits. A `Marked` among them is split by `sheet_with`."""

    def __init__(self, sheet: str) -> None:
        self.sheet = sheet
        self.rows: dict[int, list[Any]] = {}
        self._cells = 0
        self._pause_at = min(CELLS_BETWEEN_REPORTS, limits.SHEET_CELLS)

    def reserve(self, cells: int) -> None:
        """Refuse now if this many more cells would be too many."""
        limits.enforce(self._cells + cells, limits.SHEET_CELLS, f"cells on the sheet {self.sheet!r}")

    def add_row(self, row: int, values: list[Any]) -> None:
        while values and values[-1] is None:
            values.pop()
        if values:
            self._cells += len(values)
            if row > LAST_ROW or len(values) > LAST_COLUMN or self._cells > self._pause_at:
                self._take_stock(row, len(values))
            self.rows[row] = values

    def put(self, row: int, column: int, value: Value | Marked) -> None:
        values = self.rows.get(row, [])
        if column <= len(values):
            values[column - 1] = value
        elif value is not None:
            self._cells += column - len(values)
            if row > LAST_ROW or column > LAST_COLUMN or self._cells > self._pause_at:
                self._take_stock(row, column)
            values += [None] * (column - 1 - len(values))
            values.append(value)
            self.rows[row] = values

    def clear(self, areas: Sequence[Area], *, keep_first: bool = False) -> None:
        """Empty the areas, at a cost that follows the values in them and not their size."""
        numbers = sorted(self.rows) if areas else []
        spans = [(bisect_left(numbers, area.top), bisect_right(numbers, area.bottom)) for area in areas]
        visits = sum(stop - first for first, stop in spans)  # so many only if the areas overlap
        limits.enforce(visits, limits.SHEET_CELLS, f"merged cells on the sheet {self.sheet!r}")
        for area, (first, stop) in zip(areas, spans, strict=True):
            for row in numbers[first:stop]:
                values = self.rows[row]
                start = area.left if keep_first and row == area.top else area.left - 1
                values[start : area.right] = [None] * (min(area.right, len(values)) - start)

    def sheet_with(self, merges: Sequence[Area] = (), *, has_marks: bool = True, **looks: Any) -> Sheet:
        """The finished sheet. `looks` are its other fields."""
        limits.enforce(len(merges), limits.SHEET_MERGES, f"merged areas on the sheet {self.sheet!r}")
        merges = [merge for merge in merges if _is_a_merge(merge)]
        self.clear(merges, keep_first=True)
        rows, marks = {}, {}
        for row in sorted(self.rows):
            values = self.rows[row]
            while values and values[-1] is None:
                values.pop()
            if has_marks and Marked in map(type, values):
                for index, value in enumerate(values):
                    if isinstance(value, Marked):
                        values[index], marks[row, index + 1] = value
            if values:
                rows[row] = values
        return Sheet(self.sheet, rows, merges=merges, marks=marks, **looks)

    def _take_stock(self, row: int, column: int) -> None:
        """Refuse a sheet that has passed a limit, or else tell how far the reading has come."""
        self.reserve(0)
        if row > LAST_ROW or column > LAST_COLUMN:
            raise LimitError(
                f"The sheet {self.sheet!r} goes past the limit of "
                f"{LAST_ROW:,} rows and {LAST_COLUMN:,} columns."
            )
        tell(f"Reading sheet {self.sheet}, row {row:,}")
        self._pause_at = min(self._cells + CELLS_BETWEEN_REPORTS, limits.SHEET_CELLS)


def _is_a_merge(area: Area) -> bool:
    return area.top <= area.bottom <= LAST_ROW and area.left <= area.right <= LAST_COLUMN and area.size > 1


class LazyRows(Mapping[int, Row]):
    """A mapping by row number that works each row out on first use."""

    def __init__(self, numbers: Collection[int], work_out: Callable[[int], Row]) -> None:
        self._numbers = numbers
        self._work_out = work_out
        self._known: dict[int, Row] = {}

    def __getitem__(self, row: int) -> Row:
        if row not in self._numbers:
            raise KeyError(row)
        return self.get(row)  # type: ignore[no-any-return]

    def get(self, row: int, default: Any = None) -> Any:
        known = self._known.get(row)
        if known is None and row in self._numbers:
            known = self._known[row] = self._work_out(row)
        return default if known is None else known

    def __contains__(self, row: object) -> bool:
        return row in self._numbers

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(self._numbers))

    def __len__(self) -> int:
        return len(self._numbers)
