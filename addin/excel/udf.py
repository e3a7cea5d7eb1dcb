"""=CELLCITE_ASK(question, range), for Excel on Windows through xlwings' UDF server.

Excel waits for a worksheet function and meanwhile answers that caller alone. So the range is read in this
process, and without a copy; Excel cannot be busy with anything else.
"""

from typing import Any

import xlwings

from ...core.answers.answer import Answer
from ...core.errors import CellciteError
from ...core.wording import shortened
from ..config import load_settings
from .backend import ask_backend
from .dialects import area_of, this_dialect
from .ranges import read_ranges

NOT_AVAILABLE = "#N/A"  # Cellcite.bas turns it into the error
_TEXT_CHARACTERS = 255  # a longer text in a function's array can turn all of it into #VALUE!


@xlwings.func
@xlwings.arg("data", xlwings.Range)
def cellcite_ask(question: str, data: xlwings.Range) -> list[list[Any]]:
    """The values down a column, with sources and any notes beside the first; or #N/A beside the cause."""
    try:
        snapshot = read_ranges(data.sheet, this_dialect(), area_of(data))
        answer = ask_backend(snapshot, str(question or ""), load_settings())
    except CellciteError as error:
        return [[NOT_AVAILABLE, _cut(str(error))]]
    if answer.status != "answered":
        return [[NOT_AVAILABLE, _cut(answer.text)]]
    values = ["" if value is None else value for value in answer.values] or [""]
    beside = [_sources(answer), *([_cut(" ".join(answer.notes))] if answer.notes else [])]
    return [[values[0], *beside], *([value, *[""] * len(beside)] for value in values[1:])]


def _sources(answer: Answer) -> str:
    return _cut(", ".join(answer.cells)) if answer.verified else "Unverified"


def _cut(text: str) -> str:
    return shortened(text, _TEXT_CHARACTERS)
