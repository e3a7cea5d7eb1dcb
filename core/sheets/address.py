"""Cells and rectangles of cells. Rows and columns count from 1, as in Excel."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ..errors import InputError

LAST_ROW = 1_048_576
LAST_COLUMN = 16_384
SHEET_NAME_CHARACTERS = 31

_CORNER = r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})"
AREA_PATTERN = rf"{_CORNER}(?::{_CORNER})?"  # its groups: left, top, right, bottom
_REFERENCE = re.compile(rf"(?:(.+)!)?{AREA_PATTERN}", re.DOTALL)
_BARE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_NAME_LIKE_A_CELL = re.compile(r"[A-Z]{1,3}\d+|R\d*(C\d*)?|C\d*|TRUE|FALSE", re.IGNORECASE)


@cache
def column_letters(column: int) -> str:
    """1 is "A" and 28 is "AB"."""
    rest, last = divmod(column - 1, 26)
    return (column_letters(rest) if rest else "") + chr(65 + last)


def column_number(letters: str) -> int:
    """The inverse of `column_letters`, in either letter case."""
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - 64
    return number


def quoted(sheet: str) -> str:
    """A sheet name as it must be written in a formula."""
    if _BARE_NAME.fullmatch(sheet) and not _NAME_LIKE_A_CELL.fullmatch(sheet):
        return sheet
    return "'" + sheet.replace("'", "''") + "'"


class Cell(NamedTuple):
    """One cell. `str(cell)` is its reference, such as `Costs!E8`."""

    sheet: str
    row: int
    column: int

    @property
    def a1(self) -> str:
        return f"{column_letters(self.column)}{self.row}"

    @property
    def area(self) -> "Area":
        return Area(self.sheet, self.row, self.column, self.row, self.column)

    def __str__(self) -> str:
        return f"{quoted(self.sheet)}!{self.a1}"


class Area(NamedTuple):
    """A rectangle of cells, its edges included. `str(area)` is its reference, such as `Costs!E8:H8`."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, reference: str, sheet: str = "") -> "Area":
        """Read `B4`, `$B$4:C9` or `'Q1 plan'!B4`; `sheet` serves when the reference names none."""
        match = _REFERENCE.fullmatch(reference.strip())
        if not match:
            raise InputError(f"{reference[:60]!r} is not a cell address such as B4 or Costs!B4:C9.")
        name, left, top, right, bottom = match.groups()
        if name and len(name) > 2 and name[0] == name[-1] == "'":
            name = name[1:-1].replace("''", "'")
        rows = sorted((int(top), int(bottom or top)))
        columns = sorted((column_number(left), column_number(right or left)))
        if rows[0] < 1 or rows[1] > LAST_ROW or columns[1] > LAST_COLUMN:
            raise InputError(f"{reference[:60]!r} lies outside a sheet, which ends at XFD{LAST_ROW}.")
        return cls(name or sheet, rows[0], columns[0], rows[1], columns[1])

    @property
    def first(self) -> Cell:
        return Cell(self.sheet, self.top, self.left)

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def size(self) -> int:
        return (self.bottom - self.top + 1) * (self.right - self.left + 1)

    @property
    def a1(self) -> str:
        if self.size == 1:
            return self.first.a1
        return f"{self.first.a1}:{column_letters(self.right)}{self.bottom}"

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def overlap(self, other: "Area") -> "Area | None":
        top, left = max(self.top, other.top), max(self.left, other.left)
        bottom, right = min(self.bottom, other.bottom), min(self.right, other.right)
        if self.sheet != other.sheet or top > bottom or left > right:
            return None
        return Area(self.sheet, top, left, bottom, right)

    def cells(self) -> Iterator[Cell]:
        """Every cell, row by row. Mind the size: an area can be a whole sheet."""
        return (Cell(self.sheet, row, column) for row in self.rows for column in self.columns)

    def __str__(self) -> str:
        return f"{quoted(self.sheet)}!{self.a1}"


def as_areas(cells: Iterable[Cell]) -> list[Area]:
    """The same cells as few rectangles: runs down each column, then equal runs side by side."""
    runs: list[list[int]] = []
    names: list[str] = []
    for sheet, column, row in sorted({(cell.sheet, cell.column, cell.row) for cell in cells}):
        if runs and names[-1] == sheet and runs[-1][2] == column and runs[-1][1] == row - 1:
            runs[-1][1] = row
        else:
            names.append(sheet)
            runs.append([row, row, column])
    areas: list[Area] = []
    for sheet, (top, bottom, column) in sorted(zip(names, runs, strict=True)):
        last = areas[-1] if areas else None
        if last and (last.sheet, last.top, last.bottom, last.right) == (sheet, top, bottom, column - 1):
            areas[-1] = last._replace(right=column)
        else:
            areas.append(Area(sheet, top, column, bottom, column))
    return areas


def first_lines(count: int, lines: Iterable[int]) -> list[int]:
    """The first different rows or columns, without looking at more than that takes."""
    found: dict[int, None] = {}
    rest = iter(lines)
    while len(found) < count and (line := next(rest, None)) is not None:
        found[line] = None
    return list(found)


def as_sheet_name(text: str) -> str:
    """The nearest name that Excel allows a sheet."""
    return re.sub(r"[\[\]:*?/\\]", "_", text)[:SHEET_NAME_CHARACTERS].strip("'") or "Sheet1"
