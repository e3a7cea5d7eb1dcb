"""Programmatic structure synthesis (section 3.2.2): the model writes a loop that builds the tree.

The model sees a sample of the rows. Its program reads only the columns that it asks for, and hands back a
path for each row and column, so the cost does not grow with the number of cells.
"""

from functools import cache
from typing import Any

from ...core.models.assemble import Placed, Sketch, header_at
from ...core.models.model import ReplyError
from ...core.models.prompting import code_in, load_prompt
from ...core.models.sandbox import SECONDS, Sandbox
from ...core.run import Run
from ...core.sheets.sheet import Sheet
from ...core.trees.tree import Header, Path
from .draft import Draft, Revision
from .options import options_of
from .schema import Schema, cell_of, sample_of

_ROWS_A_SECOND = 20_000  # more time for a longer sheet


def synthesise(sheet: Sheet, schema: Schema, revision: Revision, run: Run) -> Draft:
    earlier = (
        f"\nYour earlier program:\n```python\n{revision.kept.program}\n```" if revision.kept.program else ""
    )
    described = schema.describe(addresses=True)
    prompt = load_prompt(
        __file__, "pss", grid=sample_of(sheet), schema=described, faults=revision.faults + earlier
    )
    run.require_fit(prompt, "Even a sample of the table")
    return run.ask(prompt, lambda reply: _run(code_in(reply), sheet), repairs=options_of(run).corrections)


def _run(program: str, sheet: Sheet) -> Draft:
    last = sheet.extent.bottom

    def column_of(letters: str) -> list[str]:
        column = cell_of(f"{letters}1", sheet).column
        return ["", *(_indented(sheet, row, column) for row in range(1, last + 1))]

    prelude = load_prompt(__file__, "pss_prelude")
    sandbox = Sandbox(prelude, {"last_row": last}, {"_column_of": column_of}, SECONDS + last / _ROWS_A_SECOND)
    try:
        tables, leaves = sandbox.run(program, "(_tables, _leaves)")
        draft = _draft(tables, leaves, sheet, program)
    except (TypeError, ValueError, AttributeError) as error:
        raise ReplyError("The program must pass start_table, add_row and add_leaf what they take.") from error
    if not draft.leaves and not any(sketch.rows for sketch in draft.drawn):
        raise ReplyError("The program added no rows and no leaves.")
    return draft


def _indented(sheet: Sheet, row: int, column: int) -> str:
    """A cell's text with its leading spaces, which may be all that shows its level."""
    value = sheet.value(row, column)
    return value.rstrip() if isinstance(value, str) else sheet.text(row, column)


def _draft(tables: Any, leaves: Any, sheet: Sheet, program: str) -> Draft:
    @cache
    def header(name: str) -> Header:
        if name.startswith("#"):
            return Header(None, name[1:].strip())
        return header_at(sheet, *cell_of(name, sheet)[1:])

    def path(names: Any) -> Path:
        return tuple(each for each in dict.fromkeys(map(header, names)) if each.label)

    drawn = [
        Sketch(
            {row: path(names) for row, names in rows if type(row) is int and row in sheet.rows},
            {cell_of(f"{letters}1", sheet).column: path(names) for letters, names in columns.items()},
        )
        for columns, rows in tables
    ]
    placed = [Placed(sheet.anchor(*cell_of(cell, sheet)[1:]), path(names)) for cell, names in leaves]
    return Draft(placed, drawn, program=program)
