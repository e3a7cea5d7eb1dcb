"""Tidy records under fixed columns, for a DataFrame or a CSV file."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import islice

from ..core.sheets.values import ErrorValue, Value
from ..core.trees.tidy import tidy
from ..core.trees.tree import Tree

# A spreadsheet that opens a CSV file runs text that begins with one of these as a formula.
_BEGINS_A_FORMULA = frozenset("=+-@\t\r\n＝＋－＠")
_ROWS_A_PIECE = 5_000


def as_columns(trees: Sequence[Tree]) -> tuple[list[str], Iterator[tuple[Value, ...]]]:
    """The names of the columns, and the rows as they are asked for. Each level of header has a column."""
    tables = [table for tree in trees for table in tree.tables]
    down = max((len(table.row_path(row)) for table in tables for row in table.rows.lines), default=0)
    across = max((len(table.column_path(at)) for table in tables for at in table.columns.lines), default=0)
    levels = [f"{axis}_{n + 1}" for axis, depth in (("row", down), ("column", across)) for n in range(depth)]
    blanks = (None,) * max(down, across)
    rows = (
        (
            record.sheet,
            record.cell,
            record.table,
            *(record.row_path + blanks)[:down],
            *(record.column_path + blanks)[:across],
            str(record.value) if isinstance(record.value, ErrorValue) else record.value,
            record.unit or None,
            record.is_total,
        )
        for tree in trees
        for record in tidy(tree)
    )
    return ["sheet", "cell", "table", *levels, "value", "unit", "is_total"], rows


def as_csv(trees: Sequence[Tree]) -> Iterator[str]:
    """The text of the file, piece by piece. Text that would run as a formula gets an apostrophe."""
    names, rows = as_columns(trees)
    yield _lines([names])
    while piece := _lines(islice(rows, _ROWS_A_PIECE)):
        yield piece


def _lines(rows: Iterable[Sequence[Value]]) -> str:
    text = StringIO()
    csv.writer(text).writerows(
        [f"'{each}" if type(each) is str and each[:1] in _BEGINS_A_FORMULA else each for each in row]
        for row in rows
    )
    return text.getvalue()
