"""The formulas of a worksheet, read a row at a time."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ...core.ooxml.strings import unescaped
from ...core.sheets.address import LAST_COLUMN, LAST_ROW, Area, column_letters, column_number
from ...core.sheets.grid import LazyRows
from ...core.sheets.own_output import is_own_formula
from .xlsx_blocks import Block, SheetXml, attributes

_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,9})"([^<>]*)>\s*<f\b([^<>]*)>([^<]*)(?:</f>)?\s*(?:<v\b[^<>]*>([^<]*))?'
)
# The end of a formula that is followed by no value, or by the 0 that XlsxWriter puts in its place.
_NO_VALUE = re.compile(rb"(?:/f>|<f\b[^<>]*/>)\s*+(?!<v>[^<]|<is)")
_ZERO = re.compile(rb"(?:/f|/)>\s*<v>0</v>")
_OURS = re.compile(rb"cellcite", re.IGNORECASE)
_REFERENCE = re.compile(
    r"""
    "[^"]*" | '[^']*' | \[[^\[\]]*\]
    | (?<![\w.$]) (?: (?P<cell> \$?[A-Z]{1,3}\$?\d{1,7} )
                    | (?P<span> \$?[A-Z]{1,3}:\$?[A-Z]{1,3} | \$?\d{1,7}:\$?\d{1,7} ) ) (?![\w.(!\[])
    """,
    re.VERBOSE,
)
_COORDINATE = re.compile(r"(\$?)([A-Z]+|\d+)")


class _Written(NamedTuple):
    """A formula cell as the file has it."""

    row: int
    column: int
    text: str
    settings: dict[bytes, bytes]
    cached: bytes | None


class Formulas:
    """The formulas of a sheet whose blocks have all been read."""

    def __init__(self, sheet: str, xml: SheetXml) -> None:
        self._sheet = sheet
        self._xml = xml
        self._blocks: list[Block] = [b for b in dict.fromkeys(xml.block_of.values()) if b.has_formulas]

    def by_row(self) -> LazyRows[dict[int, str]]:
        rows = {row for block in self._blocks for row in block.numbers if b"<f" in block.row(row)}
        return LazyRows(rows, self._of_row)

    def own_areas(self) -> list[Area]:
        """The cells that hold Cellcite's own answers, or that those spill into."""
        if not any(_OURS.search(block.xml) for block in self._blocks):
            return []
        cells = (cell for block in self._blocks for cell in _written(block.xml))
        return [self._area(cell) for cell in cells if is_own_formula(self._text(cell))]

    def uncalculated(self, *, zeros_too: bool) -> list[Area]:
        """The cells whose formula was saved without its value."""
        return [
            self._area(cell)
            for block in self._blocks
            if _NO_VALUE.search(block.xml) or (zeros_too and _ZERO.search(block.xml))
            for cell in _written(block.xml)
            if cell.cached is None or (zeros_too and cell.cached == b"0")
        ]

    def _of_row(self, row: int) -> dict[int, str]:
        texts = ((cell.column, self._text(cell)) for cell in _written(self._xml.row(row)))
        return {column: f"={text}" for column, text in texts if text and not is_own_formula(text)}

    def _text(self, cell: _Written) -> str:
        first = None if cell.text else self._shared.get(cell.settings.get(b"si"))
        return moved(first.text, cell.row - first.row, cell.column - first.column) if first else cell.text

    def _area(self, cell: _Written) -> Area:
        if cell.settings.get(b"t") == b"array" and b"ref" in cell.settings:
            return Area.parse(cell.settings[b"ref"].decode(), self._sheet)
        return Area(self._sheet, cell.row, cell.column, cell.row, cell.column)

    @cached_property
    def _shared(self) -> dict[bytes | None, _Written]:
        """The first cell of each shared formula, which alone has its text."""
        rows = (block.row(row) for block in self._blocks for row in block.numbers)
        cells = (cell for row in rows if b"ref=" in row for cell in _written(row))
        return {cell.settings[b"si"]: cell for cell in cells if cell.text and b"si" in cell.settings}


def _written(xml: bytes) -> Iterator[_Written]:
    for letters, row, cell, formula, text, cached in _FORMULA.findall(xml):
        is_text = b't="str"' in cell or b't="inlineStr"' in cell
        yield _Written(
            int(row),
            column_number(letters.decode()),
            unescaped(text.decode(errors="replace")).strip().removeprefix("="),
            attributes(formula) if formula else {},
            cached if cached.strip() or is_text else None,
        )


def moved(formula: str, down: int, right: int) -> str:
    """A formula as it reads when copied to another cell."""

    def move_coordinate(match: re.Match[str]) -> str:
        if match[1]:
            return match[0]
        if match[2].isdigit():
            return str((int(match[2]) + down - 1) % LAST_ROW + 1)
        return column_letters((column_number(match[2]) + right - 1) % LAST_COLUMN + 1)

    return _REFERENCE.sub(lambda m: _COORDINATE.sub(move_coordinate, m[0]) if m.lastgroup else m[0], formula)
