"""Builds a table from a work breakdown: a column of codes, a column of names, then the values."""

import re

from cellcite import Axis, Cell, Header, Run, Sheet, Table, Total, Tree

CODE = re.compile(r"\d+(\.\d+)*")
COLUMNS_SEARCHED = 3


def build(sheet: Sheet, run: Run) -> Tree:
    for column in range(1, COLUMNS_SEARCHED + 1):
        if (rows := _rows_by_code(sheet, column)) and (table := _table(sheet, column, rows)):
            return Tree(sheet, (table,))
    run.step(f"{sheet.name} has no codes, so it is read by its layout")
    return run.registry.get("builders", "layout")(sheet, run)


def _parent(code: str) -> str:
    return code.rpartition(".")[0]


def _rows_by_code(sheet: Sheet, column: int) -> dict[str, int]:
    """Empty unless the codes are all different, some are nested, and each comes after its parent."""
    rows: dict[str, int] = {}
    for row in sheet.rows:
        code = sheet.text(row, column).removesuffix(".")
        if CODE.fullmatch(code):
            if code in rows or (_parent(code) and _parent(code) not in rows):
                return {}
            rows[code] = row
    return rows if any(map(_parent, rows)) else {}


def _table(sheet: Sheet, codes: int, rows: dict[str, int]) -> Table | None:
    names, top = codes + 1, min(rows.values()) - 1
    headed = [column for column in range(codes, sheet.extent.right + 1) if sheet.text(top, column)]
    values = [column for column in headed if column > names]
    if not values:
        return None

    def header(row: int, column: int) -> Header:
        return Header(Cell(sheet.name, row, column), sheet.text(row, column))

    paths: dict[int, tuple[Header, ...]] = {}
    parts: dict[int, list[int]] = {}
    for code, row in rows.items():
        parent = rows.get(_parent(code), 0)
        paths[row] = (*paths.get(parent, ()), header(row, names if sheet.text(row, names) else codes))
        if parent:
            parts.setdefault(parent, []).append(row)
    totals = {row: Total(children) for row, children in parts.items()}
    return Table(
        sheet,
        rows=Axis(list(paths), paths, keys=(codes, names), totals=totals),
        columns=Axis(values, {column: (header(top, column),) for column in headed}, keys=(top,)),
    )
