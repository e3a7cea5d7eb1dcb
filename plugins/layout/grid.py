"""A sheet as rows of cell kinds, which is all that finding tables needs to know of most cells."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from enum import Enum
from itertools import chain, pairwise

from ...core.sheets.address import Area, Cell
from ...core.sheets.figures import as_date, as_number, is_missing
from ...core.sheets.sheet import Sheet
from ...core.sheets.values import Value
from ...core.trees.tree import Header
from .skim import skim


class Kind(Enum):
    TEXT = "text"
    FIGURE = "figure"
    YEAR = "year"  # a whole number that may be one
    DATE = "date"
    RANGE = "range"  # digits that are no one figure, and may be a label or a value: "15 to 24", "<0.1"
    MARK = "mark"  # in place of a value: "..", "x", an error

    __hash__ = object.__hash__


TEXT, FIGURE, YEAR, DATE, RANGE, MARK = Kind
_YEARS = range(1900, 2101)
_RANGE = re.compile(r"[\W_]*\d(?:[\d\W_]|to)*[a-zA-Z]?\W*")
_FLAGGED_FIGURE = re.compile(r"[-−+<>]?[$€£]?(?:\d+[.,])+\d+ ?%? ?(?:[*†‡§]+|[a-zA-Z])[ *†‡§e]*")
_MARK = re.compile(
    r"(?i:tb[acd]|pending|unknown|nil|n/k)|[xXfFsd]|n[ap]"
    r"|[$€£]? ?[-–—−.…*†‡]+ ?%?|n/?m|n\.?s\.?|\([a-zA-Z]{1,2}\)"
)
_LONGEST_FIGURE = 32
_SPACES_PER_INDENT = 2


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    """The filled cells of a row, by column, and the merged values that reach into it from above."""

    number: int
    cells: dict[int, Kind]
    held: dict[int, Area] = field(default_factory=dict)

    @property
    def first(self) -> int:
        return next(iter(self.cells))

    @property
    def last(self) -> int:
        return next(reversed(self.cells))

    @property
    def left(self) -> int:
        return min(self.first, *self.held) if self.held else self.first

    @property
    def is_lone(self) -> bool:
        return len(self.cells) == 1 and not self.held

    def within(self, left: int, right: int) -> "Row":
        cells = {column: kind for column, kind in self.cells.items() if left <= column <= right}
        held = {column: area for column, area in self.held.items() if left <= column <= right}
        return Row(self.number, cells, held)


class Grid:
    """The rows worth a look. `skipped` holds, by the row above them, those that merely repeat its shape."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.merges = {(merge.top, merge.left): merge for merge in sheet.merges}
        self.defined = {
            (named.area.top, named.area.left): named for named in sheet.named_areas if named.is_table
        }
        self.named_corners = {
            (named.area.top, named.area.left)
            for named in sheet.named_areas
            if named.area.bottom > named.area.top
        }
        self._kinds: dict[str, Kind | None] = {}
        numbers, self.skipped = skim(sheet)
        rows = (Row(number, self._cells(sheet.rows[number])) for number in numbers)
        self.rows = [row for row in rows if row.cells]
        self._hold()

    def _cells(self, values: Sequence[Value]) -> dict[int, Kind]:
        kind_of = self.kind_of
        return {
            column: kind
            for column, value in enumerate(values, 1)
            if value is not None and (kind := kind_of(value))
        }

    def _hold(self) -> None:
        numbers = [row.number for row in self.rows]
        for merge in self.sheet.merges:
            if merge.bottom > merge.top and self.sheet.value(merge.top, merge.left) is not None:
                for row in self.rows[bisect_right(numbers, merge.top) : bisect_right(numbers, merge.bottom)]:
                    row.held[merge.left] = merge

    def kind_of(self, value: Value) -> Kind | None:
        if isinstance(value, str):
            if value not in self._kinds:
                self._kinds[value] = self._kind_of_text(value.strip())
            return self._kinds[value]
        if type(value) is float or type(value) is int:
            return YEAR if 1900 <= value <= 2100 and value % 1 == 0 else FIGURE
        if isinstance(value, date | time):
            return DATE
        return FIGURE if isinstance(value, timedelta) else MARK

    def _kind_of_text(self, text: str) -> Kind | None:
        if not text:
            return None
        if len(text) > _LONGEST_FIGURE:
            return TEXT
        if not any(map(str.isdigit, text)):
            return MARK if is_missing(text) or _MARK.fullmatch(text) else TEXT
        if as_number(text, self.sheet.conventions) is not None:
            return YEAR if len(text) == 4 and text.isdecimal() and int(text) in _YEARS else FIGURE
        if as_date(text, self.sheet.conventions):
            return DATE
        if _FLAGGED_FIGURE.fullmatch(text):
            return FIGURE
        return RANGE if _RANGE.fullmatch(text) else TEXT

    def whole(self, part: Row) -> Row:
        """The row of the sheet that a region's row was cut from."""
        return self.rows[bisect_right(self.rows, part.number, key=lambda row: row.number) - 1]

    def text(self, row: Row, column: int) -> str:
        return self.sheet.text(row.number, column)

    def header(self, row: int, column: int) -> Header:
        return Header(Cell(self.sheet.name, row, column), self.sheet.text(row, column))

    def figure(self, row: int, column: int) -> float | None:
        return as_number(self.sheet.value(row, column), self.sheet.conventions)

    def reach(self, row: Row, column: int) -> int:
        """The last column that a cell is merged across."""
        merge = self.merges.get((row.number, column))
        return merge.right if merge else column

    def look(self, row: Row, column: int) -> tuple[bool, str]:
        """A cell's emphasis: whether it is bold, and its fill."""
        style = self.sheet.style(row.number, column)
        return style.bold, "" if style.fill == "FFFFFF" else style.fill

    def indent(self, row: Row, column: int) -> int:
        """How far a label is set in from the left, in spaces. One stray space is none."""
        value, style = self.sheet.value(row.number, column), self.sheet.style(row.number, column)
        spaces = len(value) - len(value.lstrip()) if isinstance(value, str) else 0
        steps = style.indent if style.align not in ("right", "center") else 0
        return _SPACES_PER_INDENT * steps + (spaces if spaces > 1 else 0)

    def emphasis(self, row: Row) -> tuple[bool, str]:
        """What the cells after a row's first have in common, judged by the two at the ends."""
        columns = iter(row.cells)
        first = next(columns)
        (bold, fill), (last_bold, last_fill) = self.look(row, next(columns, first)), self.look(row, row.last)
        return bold and last_bold, fill if last_fill else ""

    def gap(self, above: Row, below: Row) -> int:
        """How many empty rows lie between two rows."""
        if below.number == above.number + 1:
            return 0
        skipped = self.skipped.get(above.number)
        merge = self.merges.get((above.number, above.first))
        end = max(skipped[-1] if skipped else above.number, merge.bottom if merge else 0)
        return max(0, below.number - end - 1)

    def bands(self, rows: list[Row], widest_gap: int = 0) -> list[list[Row]]:
        """The rows in runs, parted wherever more than `widest_gap` empty rows lie between two."""
        bands = [rows[:1]] if rows else []
        for above, row in pairwise(rows):
            if self.gap(above, row) > widest_gap:
                bands.append([])
            bands[-1].append(row)
        return bands

    def lines(self, numbers: list[int]) -> Sequence[int]:
        """Row numbers with the rows skipped after them: a `range` if they are unbroken."""
        skipped = [self.skipped[number] for number in numbers if number in self.skipped]
        last = max(numbers[-1], skipped[-1][-1] if skipped else 0)
        if last - numbers[0] + 1 == len(numbers) + sum(map(len, skipped)):
            return range(numbers[0], last + 1)
        return tuple(sorted(chain(numbers, *skipped)))

    def counts_up(self, places: Iterable[tuple[int, int]]) -> bool:
        """Whether three or more cells number their lines: 1, 2, 3."""
        figures = [self.figure(row, column) for row, column in places]
        steps = [b is not None and a is not None and b - a == 1 for a, b in pairwise(figures)]
        return len(steps) >= 2 and sum(steps) >= 0.7 * len(steps)


UNMARKED = (False, "")


def usual_kinds(rows: Iterable[Row]) -> dict[int, Kind]:
    """Each column's most common kind. Marks count for nothing, and years among figures are figures."""
    tallies: dict[int, list[Kind]] = {}
    for row in rows:
        for column, kind in row.cells.items():
            tallies.setdefault(column, []).append(kind)
    return {column: usual_kind(tallies[column]) for column in sorted(tallies)}


def usual_kind(kinds: list[Kind]) -> Kind:
    figures, years = kinds.count(FIGURE), kinds.count(YEAR)
    number = FIGURE if 3 * figures >= years else YEAR
    counts = {number: figures + years, TEXT: kinds.count(TEXT), DATE: kinds.count(DATE)}
    counts[RANGE] = kinds.count(RANGE)
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else MARK
