"""A run of cells down one column or along one row, as arrays: what conditions and sums work on."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cached_property
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ..sheets.address import Area
from ..sheets.figures import Conventions, as_date, as_number, is_missing, read_moment, worth_reading
from ..sheets.sheet import Sheet
from ..sheets.values import Value, all_folded, folded
from ..trees.tree import Tree

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

_PLAIN_NUMBERS = {int, float, type(None)}
_CELLS_CACHED = 8_000_000


class Contents:
    """What some cells of one sheet hold. Each distinct value is read as a figure or a date only once."""

    def __init__(self, sheet: Sheet, values: NDArray[np.object_]) -> None:
        self.sheet = sheet
        self.values = values

    @cached_property
    def types(self) -> set[type]:
        return set(map(type, self.values))

    @cached_property
    def _coded(self) -> tuple[list[Value], Ints]:
        values = self.values.tolist()
        # True equals 1 as a dictionary key, and must not here.
        keys = (
            [(value,) if isinstance(value, bool) else value for value in values]
            if bool in self.types
            else values
        )
        known = list(dict.fromkeys(keys))
        distinct = [key[0] if isinstance(key, tuple) else key for key in known]
        if len(known) == len(keys):
            return distinct, np.arange(len(keys))
        codes = {key: code for code, key in enumerate(known)}
        return distinct, np.fromiter(map(codes.__getitem__, keys), np.int64, len(keys))

    @property
    def distinct(self) -> list[Value]:
        """Each stored value once, in order of first appearance."""
        return self._coded[0]

    @property
    def codes(self) -> Ints:
        """Each cell's position in `distinct`."""
        return self._coded[1]

    @cached_property
    def labels(self) -> list[str]:
        """`distinct` as folded text."""
        return labels_of(self.distinct)

    @cached_property
    def readable(self) -> list[int]:
        """The positions in `distinct` of all values but mere text."""
        return worth_reading(self.distinct)

    @cached_property
    def numbers(self) -> Floats:
        """Each cell's figure, stored as a number or as text; NaN where it has none."""
        if self.types <= _PLAIN_NUMBERS:
            return self.values.astype(np.float64)
        return self._read(as_number)

    @cached_property
    def days(self) -> Floats:
        """Each cell's date, stored as one or as text, as its `toordinal()`; NaN where it has none."""
        if self.types <= _PLAIN_NUMBERS:
            return np.full(len(self.values), np.nan)
        return self._read(_day_number)

    @cached_property
    def moments(self) -> Floats:
        """`days`, each with its time of day as a fraction."""
        return self._read(moment_number) if self.types & {str, datetime} else self.days

    @cached_property
    def has_times(self) -> bool:
        return bool((self.moments > self.days).any())

    @cached_property
    def missing(self) -> Mask:
        """Which cells are empty or hold a mark such as "n/a"."""
        if self.types <= _PLAIN_NUMBERS:
            return np.isnan(self.numbers)
        return self._read(lambda value, _: is_missing(value)) > 0

    def where(self, test: Callable[[Value], bool]) -> Mask:
        """Which cells pass `test`, which is called once for each distinct value."""
        return np.array([test(value) for value in self.distinct], np.bool_)[self.codes]

    def of_type(self, kind: type) -> Mask:
        """Which cells hold a value of this type."""
        outcomes = {issubclass(each, kind) for each in self.types}
        if len(outcomes) == 1:
            return np.full(len(self.values), outcomes.pop())
        return self.where(lambda value: isinstance(value, kind))

    def _read(self, read: Callable[[Value, Conventions], float | None]) -> Floats:
        distinct, conventions = self.distinct, self.sheet.conventions
        found = np.full(len(distinct), np.nan)
        found[self.readable] = np.array(
            [read(distinct[code], conventions) for code in self.readable], np.float64
        )
        return found[self.codes]


class Strip(Contents):
    """The cells of `area`. `rows` and `columns` say where each one's value is really held.

    That differs from its own place under a merge, and where a blank means "as above".
    """

    def __init__(
        self, sheet: Sheet, area: Area, rows: Ints, columns: Ints, values: NDArray[np.object_], borrows: bool
    ) -> None:
        super().__init__(sheet, values)
        self.area = area
        self.rows = rows
        self.columns = columns
        self.borrows = borrows  # whether any value is held in another place


def _day_number(value: Value, conventions: Conventions) -> int | None:
    day = as_date(value, conventions)
    return day.toordinal() if day else None


def moment_number(value: Value, conventions: Conventions) -> float | None:
    """A date's `toordinal()`, plus its time of day as a fraction."""
    moment = read_moment(value, conventions) if isinstance(value, str) else value
    if not isinstance(moment, datetime):
        return _day_number(moment, conventions)
    return 1 + (moment.replace(tzinfo=None) - datetime.min) / timedelta(days=1)


def label_of(value: Value) -> str:
    """A value as folded text, in which 2024 and "2024 " are equal."""
    return folded(_as_text(value))


def labels_of(values: list[Value]) -> list[str]:
    return all_folded([value if isinstance(value, str) else _as_text(value) for value in values])


def _as_text(value: Value) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def strip_of(tree: Tree, area: Area) -> Strip:
    """The strip of an area that is one cell wide or high. The tree keeps it for the next question."""
    cache: dict[Area, Strip] = tree.memo.setdefault(strip_of, {})
    strip = cache.get(area)
    if strip is None:
        if area.size > 1_000 and sum(known.size for known in list(cache)) > max(
            _CELLS_CACHED, 24 * area.size
        ):
            cache.clear()
        strip = cache[area] = _read(tree, area)
    return strip


def _column(sheet: Sheet, area: Area) -> list[Value]:
    at = area.left - 1
    try:
        return list(map(itemgetter(at), map(sheet.rows.__getitem__, area.rows)))
    except LookupError:  # Some row is empty or short.
        return [row[at] if row and at < len(row) else None for row in map(sheet.rows.get, area.rows)]


def _read(tree: Tree, area: Area) -> Strip:
    sheet, size = tree.sheet, area.size
    down = area.left == area.right
    own = _column(sheet, area) if down else [sheet.value(area.top, column) for column in area.columns]
    values = np.fromiter(own, object, size)
    rows = np.arange(area.top, area.bottom + 1).repeat(1 if down else size)
    columns = np.arange(area.left, area.right + 1).repeat(size if down else 1)
    table = tree.table_at(area.bottom, area.right) or tree.table_at(area.top, area.left)
    carried = table and (area.left in table.rows.carried if down else area.top in table.columns.carried)
    borrows = False
    for i in [i for i, value in enumerate(own) if value is None] if sheet.merges or carried else ():
        row, column = int(rows[i]), int(columns[i])
        source = sheet.anchor(row, column)
        if table and table.area.holds(row, column) and sheet.value(source.row, source.column) is None:
            if carried and i and (row > table.body.top if down else column > table.body.left):
                source = source._replace(row=int(rows[i - 1]), column=int(columns[i - 1]))
            else:
                source = table.source(row, column)
        value = sheet.value(source.row, source.column)
        if value is not None:
            rows[i], columns[i], values[i], borrows = source.row, source.column, value, True
    return Strip(sheet, area, rows, columns, values, borrows)
