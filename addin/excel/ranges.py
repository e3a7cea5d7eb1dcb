"""A snapshot made by asking Excel about ranges, for a worksheet function and where no copy can be read.

Values and formulas come in bulk. Every other property is one answer a range, so ranges are halved until
their cells agree, and looks are asked only of cells that may be headers.
"""

from collections.abc import Callable, Iterator
from math import isclose
from typing import TYPE_CHECKING, Any

from ...core import limits
from ...core.errors import LimitError
from ...core.sheets.address import Area
from ...core.sheets.own_output import is_own_formula
from ..snapshot import FORMAT
from .dialects import Dialect, area_of, as_rows, bands

if TYPE_CHECKING:
    from xlwings import Range, Sheet

Snapshot = dict[str, Any]
Place = tuple[int, int]
Ask = Callable[["Range"], Any]

RANGE_CELLS = 5_000_000
RANGE_QUESTIONS = 20_000
_HEAD_ROWS = 100  # where any text may be a header
_LABELLED_ROWS = 1_000  # where the first texts of a row may be
_LABELS_A_ROW = 2
_ASKED_SINGLY = 500


def read_ranges(sheet: "Sheet", dialect: Dialect, within: Area | None = None) -> Snapshot:
    """The used range, or its part `within`, at its own addresses."""
    used = area_of(sheet.used_range)
    area = used.overlap(within or used)
    snapshot: Snapshot = {"format": FORMAT, "name": sheet.name, "rows": {}}
    if area is None:
        return snapshot
    limits.enforce(area.size, RANGE_CELLS, "cells in the used range, to be read without a copy of the book")
    survey = _Survey(sheet, dialect, area)
    styles, looks = survey.looks()
    return snapshot | {
        "rows": {str(row): [None] * (area.left - 1) + values for row, values in survey.rows.items()},
        "formulas": {
            str(row): {str(column): text for column, text in found.items()}
            for row, found in survey.formulas.items()
        },
        "styles": styles,
        "looks": looks,
        "merges": [merge.a1 for merge in survey.merges()],
        "spills": [spill.a1 for spill in survey.own_spills()],
        "hidden_rows": survey.hidden_rows(),
        "hidden_columns": survey.hidden_columns(),
        "from_1904": bool(dialect.get(sheet.book, "date_1904")),
    }


class _Survey:
    def __init__(self, sheet: "Sheet", dialect: Dialect, area: Area) -> None:
        self._sheet, self._dialect, self._area = sheet, dialect, area
        self._questions_left = RANGE_QUESTIONS
        self.rows: dict[int, list[Any]] = {}  # from the area's first column
        self.formulas: dict[int, dict[int, str]] = {}
        self._spilled: set[Place] = set()
        for band in bands(area):
            cells = sheet.range(band.a1)
            for row, values, entries in zip(
                band.rows, dialect.values(cells), as_rows(cells.formula), strict=True
            ):
                self._add_row(row, values, entries)

    def _add_row(self, row: int, values: list[Any], entries: list[Any]) -> None:
        """`entries` are what was typed. A text that begins with "=" equals its value, unlike a formula."""
        if values.count(None) < len(values):
            self.rows[row] = values
        for column, value, entry in zip(self._area.columns, values, entries, strict=True):
            if entry == "" and value is not None:
                self._spilled.add((row, column))
            elif isinstance(entry, str) and entry.startswith("=") and entry != value:
                self.formulas.setdefault(row, {})[column] = entry

    def _filled(self) -> Iterator[tuple[Place, Any]]:
        for row, values in self.rows.items():
            for column, value in enumerate(values, self._area.left):
                if value is not None:
                    yield (row, column), value

    def _is_empty(self, row: int, column: int) -> bool:
        inside = self._area.holds(row, column)
        return inside and (row not in self.rows or self.rows[row][column - self._area.left] is None)

    def _answers(self, places: list[Place], ask: Ask) -> Iterator[tuple[Place, Any]]:
        """What `ask` says of each place, where None for a range means that its cells may differ."""
        if not places:
            return
        rows, columns = zip(*places, strict=True)
        answer = ask(self._range(Area("", min(rows), min(columns), max(rows), max(columns))))
        if answer is not None or len(places) == 1:
            yield from ((place, answer) for place in places)
        else:
            half = len(places) // 2
            yield from self._answers(places[:half], ask)
            yield from self._answers(places[half:], ask)

    def _wary_answers(self, places: list[Place], ask: Ask) -> Iterator[tuple[Place, Any]]:
        """Where a mixed range may pass for a plain one, the first places are asked about one by one."""
        singly = 0 if self._dialect.tells_mixed else _ASKED_SINGLY
        for place in places[:singly]:
            yield from self._answers([place], ask)
        yield from self._answers(places[singly:], ask)

    def _range(self, area: Area) -> "Range":
        self._questions_left -= 1
        if self._questions_left < 0:
            raise LimitError(
                f"The sheet's formats vary too much to be read in {RANGE_QUESTIONS:,} calls to Excel. "
                "Ask in the task pane, or ask a saved copy that has no password."
            )
        return self._sheet.range(area.a1)

    def merges(self) -> list[Area]:
        """Only a value with an empty cell to its right or below can head a merge that matters."""
        heads = [
            (row, column)
            for (row, column), _ in self._filled()
            if self._is_empty(row, column + 1) or self._is_empty(row + 1, column)
        ]
        found = self._wary_answers(heads, _merge_of)
        return [inside for _, merge in found if merge and (inside := merge.overlap(self._area))]

    def looks(self) -> tuple[list[dict[str, Any]], dict[str, list[int]]]:
        """Each style once, and the style numbers of each row."""
        formats = dict(self._number_formats())
        labels = list(self._labels())
        bold = dict(self._wary_answers(labels, lambda cells: _yes_or_no(cells.font.bold)))
        indents = dict(self._wary_answers(labels, lambda cells: self._dialect.get(cells, "indent_level")))
        numbers = {("General", False, 0): 0}
        looks = {str(row): [0] * self._area.right for row in self.rows}
        for place in formats.keys() | bold.keys():
            style = (formats.get(place) or "General", bool(bold.get(place)), int(indents.get(place) or 0))
            looks[str(place[0])][place[1] - 1] = numbers.setdefault(style, len(numbers))
        return [
            dict(zip(("number_format", "bold", "indent"), style, strict=True)) for style in numbers
        ], looks

    def _number_formats(self) -> Iterator[tuple[Place, Any]]:
        by_column: dict[int, list[Place]] = {}
        for place, value in self._filled():
            if type(value) in (int, float):
                by_column.setdefault(place[1], []).append(place)
        for places in by_column.values():
            yield from self._answers(places, lambda cells: cells.number_format)

    def _labels(self) -> Iterator[Place]:
        for row, values in self.rows.items():
            depth = row - self._area.top
            if depth >= _LABELLED_ROWS:
                return
            texts = [(row, at) for at, value in enumerate(values, self._area.left) if isinstance(value, str)]
            yield from texts if depth < _HEAD_ROWS else texts[:_LABELS_A_ROW]

    def hidden_rows(self) -> list[int]:
        places = [(row, self._area.left) for row in self.rows]
        return [row for (row, _), hidden in self._answers(places, _rows_are_hidden) if hidden]

    def hidden_columns(self) -> list[int]:
        columns = sorted({column for (_, column), _ in self._filled()})
        return [at for at in columns if not self._range(Area("", 1, at, 1, at)).width]

    def own_spills(self) -> Iterator[Area]:
        """A cell that an answer spilled into has a value, and nothing typed in it."""
        for top, found in self.formulas.items():
            for left in (column for column, formula in found.items() if is_own_formula(formula)):
                bottom, right = top, left
                while (bottom + 1, left) in self._spilled:
                    bottom += 1
                while (top, right + 1) in self._spilled:
                    right += 1
                yield Area("", top, left, bottom, right)


def _yes_or_no(reply: Any) -> bool | None:
    return reply if isinstance(reply, bool) else None


def _merge_of(cells: "Range") -> Area | bool | None:
    if cells.merge_cells is False:
        return False
    return area_of(cells.merge_area) if cells.shape == (1, 1) else None


def _rows_are_hidden(cells: "Range") -> bool | None:
    """By heights, since what `Hidden` says of mixed rows is not documented."""
    height, count = cells.height, cells.shape[0]
    if not height or count == 1:
        return not height
    alike = cells.row_height is not None and isclose(height, count * cells[0].height, abs_tol=1)
    return False if alike else None
