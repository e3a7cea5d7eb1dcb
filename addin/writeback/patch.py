"""Answers into a workbook's bytes, and highlights out of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.answers.answer import Answer
from ...core.errors import WriteError
from ...core.sheets.source import parsing
from .answers_sheet import AnswersSheet, find_answers_sheet
from .highlights import add_highlights, remove_highlights
from .row import RANGES_HIGHLIGHTED, highlights_of, row_of
from .workbook import Draft


@dataclass(frozen=True)
class Placed:
    """Where the last answer stands, and what the user should know of the highlights."""

    sheet: str
    row: int
    notes: tuple[str, ...] = ()


def with_answers(data: bytes, answers: Sequence[Answer], name: str = "the workbook") -> bytes:
    """The workbook with a row for each answer, and their sources highlighted in place of earlier ones."""
    with parsing(name):
        draft = Draft(name, data)
        add_answers(draft, answers)
        return draft.parts.zipped()


def add_answers(draft: Draft, answers: Sequence[Answer]) -> Placed:
    rows = [row_of(answer) for answer in answers]
    if not rows:
        raise WriteError("There is no answer to write.")
    sources, context = highlights_of(*answers)
    cited = dict.fromkeys(area.sheet for area in (*sources, *context))
    if missing := [name for name in cited if name not in draft.sheets]:
        raise WriteError(f"The answer cites the sheet {missing[0]!r}, which {draft.name} does not have.")
    clear(draft)
    notes = []
    for name in cited:
        if draft.sheets[name].refuses_formats:
            notes.append(f"The sheet {name!r} is protected, so its cells are not highlighted.")
        else:
            add_highlights(draft, name, sources, context)
    if len(sources) == RANGES_HIGHLIGHTED:
        notes.append(f"Only the first {RANGES_HIGHLIGHTED:,} source ranges are highlighted.")
    sheet = AnswersSheet(draft)
    numbers = [sheet.add(row) for row in rows]
    return Placed(sheet.name, numbers[-1], tuple(notes))


def clear(draft: Draft) -> list[str]:
    """Remove the highlights, and name the sheets that had any."""
    answers = find_answers_sheet(draft)
    return [
        name
        for name, sheet in draft.sheets.items()
        if name != answers and sheet.part in draft.parts and remove_highlights(sheet)
    ]


def same_cells(original: Draft, copy: Draft) -> bool:
    """Whether `copy` differs from `original` by no more than answers and highlights."""

    def cells_of(draft: Draft) -> object:
        answers = find_answers_sheet(draft)
        sheets = {name: sheet.checksum for name, sheet in draft.sheets.items() if name != answers}
        return sheets, draft.strings

    return cells_of(original) == cells_of(copy)
