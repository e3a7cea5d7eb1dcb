"""Any table as one record per value, with its header paths and its address."""

from collections.abc import Iterator
from typing import NamedTuple

from .display import unit_of
from .figures import as_date, as_number, is_missing
from .tree import Path, Table, Tree
from .values import Value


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
        yield from tidy_table(table)


def tidy_table(table: Table) -> Iterator[Record]:
    sheet, rows, columns = table.sheet, table.rows, table.columns
    title = " / ".join(_labels(table.titles)) or table.area.a1
    column_paths = {column: _labels(table.column_path(column)) for column in columns.lines}
    row, row_path = 0, _labels(())
    for leaf in table.leaves():
        cell = leaf.cell
        if cell.row != row:
            row, row_path = cell.row, _labels(leaf.row_path)
        value = _read(table, sheet.value(row, cell.column))
        yield Record(
            sheet.name,
            cell.a1,
            title,
            row_path,
            column_paths[cell.column],
            value,
            _unit(table, row, cell.column) if type(value) in (int, float) else "",
            row in rows.totals or cell.column in columns.totals,
        )


def _labels(path: Path) -> tuple[str, ...]:
    return tuple(" ".join(header.label.split()) for header in path)


def _read(table: Table, value: Value) -> Value:
    if not isinstance(value, str):
        return value
    if is_missing(value):
        return None
    number = as_number(value, table.sheet.conventions)
    return number if number is not None else as_date(value, table.sheet.conventions) or value.strip()


def _unit(table: Table, row: int, column: int) -> str:
    """A percent format overrules what headers say; any other format only stands in for them."""
    formatted = unit_of(table.sheet.style(row, column).number_format)
    said = table.rows.units.get(row) or table.columns.units.get(column) or table.unit
    return formatted if formatted == "%" else said or formatted
