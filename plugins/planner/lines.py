"""The lines of the planner's view: a row's cells, and what the tree makes of the sheet.

It is terser than `core.views.grid_lines`, because the planner has a token budget to keep.
"""

import re
from collections.abc import Container, Iterable, Iterator

from ...core.models.grid_text import literal
from ...core.sheets.address import Cell, column_letters
from ...core.sheets.currencies import SIGNS
from ...core.sheets.sheet import Sheet
from ...core.trees.tree import Axis, Table, Tree

LEGEND = {
    "=^": "^ is the text of the cell above",
    "=*": "* is bold",
    '>"': "> is an indent",
}
REPEAT_FROM_CHARACTERS = 14
DEEPEST_INDENT = 6
MOST_TABLES = 12
MOST_SPANS = 12

_BARE = re.compile(rf"[-+(]?[{SIGNS}]?\d[\d,./-]*[%)]{{0,2}}")  # nothing in it can pose as an address


def shown(text: str, most: int | None = None) -> str:
    return text if len(text) < 30 and _BARE.fullmatch(text) else literal(text, most)


def row_line(
    sheet: Sheet,
    row: int,
    columns: Container[int] | None = None,
    *,
    most: int | None = None,
    follows: bool = False,
) -> str:
    """Such as `A5=>"Rent" B5:C5=1,200`. `follows` says that the row above is shown in full."""
    cells: list[str] = []
    for column, value in enumerate(sheet.rows.get(row, ()), 1):
        if value is None or (columns is not None and column not in columns):
            continue
        text = sheet.text(row, column)
        if not text:
            continue
        place = sheet.merge_at(row, column) or Cell(sheet.name, row, column)
        if follows and len(text) >= REPEAT_FROM_CHARACTERS and sheet.value(row - 1, column) == value:
            cells.append(f"{place.a1}=^")
        else:
            looks = _looks(sheet, row, column, value) if not cells and isinstance(value, str) else ""
            cells.append(f"{place.a1}={looks}{shown(text, most)}")
    return " ".join(cells) + (" (hidden)" if cells and row in sheet.hidden_rows else "")


def _looks(sheet: Sheet, row: int, column: int, text: str) -> str:
    style = sheet.style(row, column)
    indent = style.indent + (len(text) - len(text.lstrip())) // 2
    return "*" * style.bold + ">" * min(indent, DEEPEST_INDENT)


def hint_lines(tree: Tree) -> Iterator[str]:
    """What a plan's ranges will skip or fill in. The tree may be wrong, so the model is told its way out."""
    if hidden := [column for column in tree.sheet.hidden_columns if column <= tree.sheet.extent.right]:
        yield f"Hidden columns: {spans(hidden, lettered=True)}"
    for table in tree.tables[:MOST_TABLES]:
        if facts := [*_facts(table)]:
            yield f"Guess at {table.area.a1}: {'; '.join(facts)}"


def _facts(table: Table) -> Iterator[str]:
    rows = table.rows
    first, last = rows.lines[0], rows.lines[-1]
    if last - first + 1 > len(rows.lines):
        data = set(rows.lines)
        if skipped := [row for row in table.sheet.rows if first < row < last and row not in data]:
            yield f"ranges skip rows {spans(skipped)}"
    for name, axis in (("row", rows), ("column", table.columns)):
        if axis.totals:
            yield f"total {name}s {_totals(axis, lettered=name == 'column')}"
    if rows.carried:
        yield f'a blank in {spans(rows.carried, lettered=True)} means "as above"'


def _totals(axis: Axis, *, lettered: bool) -> str:
    totals = sorted(axis.totals.items())
    named = [
        f"{spans([line], lettered=lettered)}({spans(total.parts, lettered=lettered)})"
        for line, total in (totals if len(totals) <= MOST_SPANS else [*totals[: MOST_SPANS - 1], totals[-1]])
    ]
    return " ".join(named) + (" and more" if len(totals) > MOST_SPANS else "")


def spans(lines: Iterable[int], *, lettered: bool = False) -> str:
    """Rows as "5-9,12", or columns as "B-D,F"."""
    runs: list[list[int]] = []
    for line in sorted(lines):
        if runs and runs[-1][1] == line - 1:
            runs[-1][1] = line
        else:
            runs.append([line, line])
    name = column_letters if lettered else str
    texts = ["-".join(map(name, dict.fromkeys(run))) for run in runs[:MOST_SPANS]]
    return ",".join(texts) + (",…" if len(runs) > MOST_SPANS else "")
