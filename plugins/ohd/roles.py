"""The role of each cell (the principle of semantic agency), as a model gives them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...core.models.assemble import area_in, span_of
from ...core.models.grid_text import grid_lines
from ...core.models.model import ReplyError
from ...core.models.prompting import json_in, load_prompt
from ...core.run import Run
from ...core.sheets.address import Area, Cell
from ...core.sheets.sheet import Sheet
from .pathways import fitting

CELL_CHARACTERS = 60  # enough to tell a cell's role


@dataclass(frozen=True)
class Roles:
    """One table. Headers are the areas that they fill; `sections` are the rows that a row header heads."""

    column_headers: tuple[Area, ...]
    row_headers: tuple[Area, ...]
    data: tuple[Cell, ...]
    sections: dict[Area, range]


def roles_of(sheet: Sheet, run: Run) -> list[Roles]:
    grid = fitting(grid_lines(sheet, most=CELL_CHARACTERS, looks=True), run)
    prompt = load_prompt(__file__, "roles", grid=grid)
    run.require_fit(prompt)
    run.step("Giving each cell its role")
    return run.ask(prompt, lambda reply: _read(json_in(reply), sheet))


def _read(reply: Any, sheet: Sheet) -> list[Roles]:
    tables = reply.get("tables") if isinstance(reply, dict) else None
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise ReplyError('The reply must be a JSON object with a list of "tables", as in the example.')
    found = [roles for table in tables if (roles := _roles(table, sheet)).data]
    if not found:
        raise ReplyError('No table has any "data" cells.')
    return found


def _roles(table: dict[str, Any], sheet: Sheet) -> Roles:
    def cells(role: str) -> Iterator[Cell]:
        areas = table.get(role) or []
        for address in areas if isinstance(areas, list) else [areas]:
            yield from area_in(address, sheet).cells()

    def spans(role: str) -> tuple[Area, ...]:
        found = {span_of(sheet, cell) for cell in cells(role)}
        return tuple(sorted(span for span in found if sheet.text(span.top, span.left)))

    given = table.get("sections") or {}
    if not isinstance(given, dict):
        raise ReplyError('"sections" must be an object such as {"A4": "A5:A9"}.')
    sections = {
        span_of(sheet, area_in(head, sheet).first): area_in(rows, sheet).rows for head, rows in given.items()
    }
    columns = tuple(span for span in spans("column_headers") if span not in sections)
    rows = tuple(sorted({*spans("row_headers"), *sections}.difference(columns)))
    headers = {*columns, *rows}
    data = {
        cell for cell in cells("data") if (span := span_of(sheet, cell)) not in headers and span.first == cell
    }
    filled = {cell.row for cell in data if sheet.value(cell.row, cell.column) is not None}
    # A row with only a label is an item without figures, unless it heads a section.
    filled |= {span.top for span in rows if span not in sections}
    return Roles(columns, rows, tuple(sorted(cell for cell in data if cell.row in filled)), sections)
