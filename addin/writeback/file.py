"""Answers and highlights in a workbook file, or in a copy of it."""

from dataclasses import dataclass
from pathlib import Path

from ...core.answers.answer import Answer
from ...core.errors import CellciteError, WriteError
from ...core.sheets.sheet import Workbook
from ...core.sheets.source import contents, parsing
from . import disk
from .convert import as_xlsx
from .patch import Placed, add_answers, clear, same_cells
from .target import Checksum, checksum_of, is_patchable
from .workbook import Draft

CONVERTED = "The copy holds the values and looks of the original, but none of its formulas or charts."


@dataclass(frozen=True)
class Written:
    """The file that an answer went to, its place there, and anything that the user should know."""

    path: Path
    sheet: str
    row: int
    notes: tuple[str, ...] = ()


def write_in_place(path: Path, answer: Answer, expected: Checksum | None) -> tuple[Written, Checksum]:
    """Write to the file that the answer was read from, and give its new checksum."""
    outcomes: list[tuple[Placed, Checksum]] = []

    def change(data: bytes) -> bytes:
        if checksum_of(data) != expected:
            raise disk.changed_meanwhile(path)
        with parsing(path.name):
            draft = Draft(path.name, data)
            _refuse_if_sealed(draft)
            placed = add_answers(draft, [answer])
            data = draft.parts.zipped()
        outcomes.append((placed, checksum_of(data)))
        return data

    disk.rewrite(path, change)
    placed, checksum = outcomes[0]
    return Written(path, **vars(placed)), checksum


def write_copy(
    path: Path, workbook: Workbook, answer: Answer, expected: Checksum | None, output: Path
) -> Written:
    """Write to a new copy, or add to a copy made earlier. Any other file in the way is left alone."""
    if is_patchable(path):
        original = contents(path, "xlsx")
        if checksum_of(original) != expected:
            raise disk.changed_meanwhile(path)
    else:
        original = as_xlsx(workbook)
    places: list[Placed] = []

    def change(data: bytes) -> bytes:
        if data and not _is_copy(data, original):
            raise WriteError(
                f"{output} exists already and is not a copy of {path.name} as it is now. "
                "Choose another name, or delete it."
            )
        with parsing(path.name):
            draft = Draft(path.name, data or original)
            places.append(add_answers(draft, [answer]))
            return draft.parts.zipped()

    if output.exists():
        disk.rewrite(output, change)
    else:
        disk.create(output, [change(b"")], like=path)
    notes = places[0].notes if is_patchable(path) else (*places[0].notes, CONVERTED)
    return Written(output, places[0].sheet, places[0].row, notes)


def clear_file(path: Path) -> tuple[list[str], Checksum, Checksum]:
    """Remove the highlights. Gives the sheets that had any, and the file's checksum before and after."""
    if path.is_file() and not is_patchable(path):
        raise WriteError(f"{path.name} has no highlights to clear: only .xlsx and .xlsm workbooks get them.")
    before = contents(path, "xlsx")
    with parsing(path.name):
        draft = Draft(path.name, before)
        sheets = clear(draft)
        after = draft.parts.zipped() if sheets else before

    def change(data: bytes) -> bytes:
        if data != before:
            raise disk.changed_meanwhile(path)
        return after

    if sheets:
        _refuse_if_sealed(draft)
        disk.rewrite(path, change)
    return sheets, checksum_of(before), checksum_of(after)


def _is_copy(data: bytes, original: bytes) -> bool:
    try:
        with parsing(""):
            return same_cells(Draft("", original), Draft("", data))
    except CellciteError:
        return False


def _refuse_if_sealed(draft: Draft) -> None:
    if draft.has_password_to_modify:
        raise WriteError(f"{draft.name} is read-only without its password. Write to a copy with --output.")
    if draft.is_signed:
        raise WriteError(
            f"A change would break the signature of {draft.name}. Write to a copy with --output."
        )
