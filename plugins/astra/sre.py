"""Symbolic reference encoding (section 3.2.2): the model writes the tree as addresses.

A placeholder is in angle brackets, because Q1 and FY2023 are labels as well as addresses.
"""

import re

from ...core.models.assemble import Placed, area_in, header_at
from ...core.models.grid_text import grid_text
from ...core.models.model import ReplyError
from ...core.models.prompting import load_prompt
from ...core.run import Run
from ...core.sheets.sheet import Sheet
from ...core.trees.tree import Header, Path
from .draft import Draft, Revision, entries_in
from .schema import CELL_CHARACTERS, Schema, cell_of

_PLACEHOLDER = re.compile(r"<([A-Z]{1,3}\d+(?::[A-Z]{1,3}\d+)?)>")


def prompt_for(sheet: Sheet, schema: Schema, faults: str = "") -> str:
    grid = grid_text(sheet, most=CELL_CHARACTERS, looks=True)
    return load_prompt(__file__, "sre", grid=grid, schema=schema.describe(addresses=True), faults=faults)


def synthesise(sheet: Sheet, schema: Schema, revision: Revision, run: Run) -> Draft:
    prompt = prompt_for(sheet, schema, revision.faults)
    run.require_fit(prompt)
    leaves = run.ask(prompt, lambda reply: _leaves(reply, sheet, schema))
    return Draft([*revision.kept.leaves, *leaves])


def _leaves(reply: str, sheet: Sheet, schema: Schema) -> list[Placed]:
    leaves = []
    for keys, value in entries_in(reply):
        if value is None:
            continue
        if not (placeholder := _PLACEHOLDER.fullmatch(str(value).strip())):
            raise ReplyError(f"The leaf {str(value)[:40]!r} is not a placeholder such as <B4>.")
        path = tuple(header for key in keys for header in _headers(key, sheet))
        area = area_in(placeholder[1], sheet)
        if ":" not in placeholder[1] or area == sheet.merge_at(area.top, area.left):
            cell = sheet.anchor(area.top, area.left)
            bare = cell.row in schema.rows and all(h.cell and h.cell.column < cell.column for h in path)
            has_header = any(h.cell and h.cell.row < schema.rows.start for h in path[-1:])
            own = schema.headers.get(cell.column, ()) if bare and not has_header else ()
            leaves.append(Placed(cell, path + own))
        else:
            cells = (cell for cell in area.cells() if cell == sheet.anchor(cell.row, cell.column))
            leaves += [Placed(cell, path + schema.headers.get(cell.column, ())) for cell in cells]
    return leaves


def _headers(key: str, sheet: Sheet) -> Path:
    cells = [cell_of(address, sheet) for address in _PLACEHOLDER.findall(key)]
    return tuple(header_at(sheet, cell.row, cell.column) for cell in cells) or (Header(None, key),)
