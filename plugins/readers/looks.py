"""What several formats say about looks in the same way."""

from typing import Any

from ...core.sheets.address import LAST_COLUMN

ALIGNMENTS = {1: "left", 2: "center", 3: "right", 6: "centerContinuous"}  # by their code in binary files
BOLD_WEIGHT = 600
# One look or width often runs on to the sheet's edge. Beyond the values, this much of it is kept.
STYLED_COLUMNS = 256


class Columns:
    """The settings of a sheet's columns, given in spans from left to right."""

    def __init__(self) -> None:
        self._hidden: set[int] = set()
        self._levels: dict[int, int] = {}
        self._widths: dict[int, float] = {}
        self.last = 0

    def add(self, first: int, last: int, width: float | None, is_hidden: bool, level: int) -> None:
        columns = range(max(first, self.last + 1), min(last, LAST_COLUMN) + 1)
        self.last = max(self.last, columns.stop - 1)
        if is_hidden:
            self._hidden.update(columns)
        if level:
            self._levels.update(dict.fromkeys(columns, level))
        if width is not None:
            self._widths.update(dict.fromkeys(columns[:STYLED_COLUMNS], width))

    def fields(self) -> dict[str, Any]:
        """The fields of a `Sheet` that tell of its columns."""
        return {
            "hidden_columns": frozenset(self._hidden),
            "column_levels": self._levels,
            "column_widths": self._widths,
        }


def unless_black(color: str) -> str:
    """Black text counts as text of no colour."""
    return "" if color == "000000" else color
