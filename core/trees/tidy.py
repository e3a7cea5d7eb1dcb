"""Any table as one record per value, with its header paths and its address."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from ..answers.stated_units import stated_unit
from ..sheets.address import column_letters
from ..sheets.figures import Conventions, as_date, as_number, is_missing
from ..sheets.number_formats import unit_of
from ..sheets.values import Value
from .tree import Path, Table, Tree

_TEXTS_REMEMBERED = 10_000


class Record(NamedTuple):
    """One value. Text that spells a figure or a date is read as one; a mark such as "n/a" is None."""

    sheet: str
    cell: str  # such as "B4"
    table: str  # its titles, or its address if it has none
    row_path: tuple[str, ...]  # outermost first
    column_path: tuple[str, ...]
    value: Value
    unit: str
    is_total: bool  # leave these out before summing


def tidy(tree: Tree) -> Iterator[Record]:
    """The records of every table, row by row. They are made as they are asked for."""
    for table in tree.tables:
        yield from _records(tree, table)


def _records(tree: Tree, table: Table) -> Iterator[Record]:
    sheet, rows, columns = table.sheet, table.rows, table.columns
    title = " / ".join(_labels(table.titles)) or table.area.a1
    fields = [
        (column, column_letters(column), _labels(table.column_path(column)), column in columns.totals)
        for column in columns.lines
    ]
    read = lru_cache(_TEXTS_REMEMBERED)(partial(_read, conventions=sheet.conventions))
    for row in rows.lines:
        row_path, is_total = _labels(table.row_path(row)), row in rows.totals
        for column, letters, column_path, adds_up in fields:
            value = sheet.value(row, column)
            if value is None:
                continue
            value = read(value) if isinstance(value, str) else value
            unit = _unit(tree, table, row, column) if type(value) in (int, float) else ""
            yield Record(
                sheet.name, f"{letters}{row}", title, row_path, column_path, value, unit, is_total or adds_up
            )


def _labels(path: Path) -> tuple[str, ...]:
    return tuple(" ".join(header.label.split()) for header in path)


def _read(text: str, conventions: Conventions) -> Value:
    if is_missing(text):
        return None
    number = as_number(text, conventions)
    return number if number is not None else as_date(text, conventions) or text.strip()


def _unit(tree: Tree, table: Table, row: int, column: int) -> str:
    """A percent format overrules what headers say; any other format only stands in for them."""
    formatted = unit_of(table.sheet.style(row, column).number_format)
    stated = table.rows.units.get(row) or table.columns.units.get(column) or table.unit
    said = stated_unit(tree, row, column) if stated and formatted != "%" else ""
    return said or formatted
