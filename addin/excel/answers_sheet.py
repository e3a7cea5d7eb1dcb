"""The Answers sheet in the running Excel, with the same row as `--write` puts in a file."""

from contextlib import suppress
from typing import TYPE_CHECKING

from ...core.errors import WriteError
from ...core.sheets.address import LAST_ROW, Area
from ...core.sheets.own_output import ANSWERS_COLUMNS
from ..writeback.row import COLUMN_WIDTHS, HEADER_COLOR, HEADER_FILL, TIME_FORMAT, AnswerRow, free_sheet_name
from .dialects import Dialect, area_of, as_rows, bands

if TYPE_CHECKING:
    from xlwings import Book, Range, Sheet

_FORMULA, _SOURCES, _TIME = (ANSWERS_COLUMNS.index(name) for name in ("Live formula", "Sources", "Time"))
_VISIBLE = (True, -1)  # on macOS and on Windows
_ARRAY_FORMULA_CHARACTERS = 255  # what Excel accepts from a program as a Ctrl+Shift+Enter formula


def is_answers(sheet: "Sheet") -> bool:
    return tuple(_line(sheet, 1).value) == ANSWERS_COLUMNS


def add_row(book: "Book", row: AnswerRow, dialect: Dialect) -> tuple[str, int, list[str]]:
    """Write under all that is there. Gives the sheet's name, the row's number and what was left out."""
    sheet = next((each for each in reversed(list(book.sheets)) if is_answers(each)), None)
    if sheet is None:
        sheet = _added(book, dialect)
    elif dialect.get(sheet, "protect_contents"):
        raise WriteError(f"The sheet {sheet.name!r} of {book.name} is protected. Unprotect it in Excel.")
    number = _last_row(sheet) + 1
    if number > LAST_ROW:
        raise WriteError(f"The sheet {sheet.name!r} of {book.name} is full.")
    line = _line(sheet, number)
    line.number_format = "General"  # Under the Text format the apostrophes and the formula would show.
    question, answer, reading, sources = map(_literal, (row.question, row.answer, row.reading, row.sources))
    line.value = [question, answer, None, reading, sources, row.time]
    notes = _enter_formula(line[_FORMULA], row, dialect)
    _dress(line, row, dialect)
    return sheet.name, number, notes


def _line(sheet: "Sheet", row: int) -> "Range":
    return sheet.range(Area("", row, 1, row, len(ANSWERS_COLUMNS)).a1)


def _literal(text: str) -> str | None:
    """Excel parses what a program enters as if it were typed. The apostrophe keeps "=1+1" and "1/2" text."""
    return f"'{text}" if text else None


def _last_row(sheet: "Sheet") -> int:
    """The used range also counts cells that were emptied or only formatted."""
    for band in reversed(list(bands(area_of(sheet.used_range)))):
        entries = as_rows(sheet.range(band.a1).formula)
        if filled := [row for row, typed in zip(band.rows, entries, strict=True) if any(typed)]:
            return filled[-1]
    return 1


def _added(book: "Book", dialect: Dialect) -> "Sheet":
    if dialect.get(book, "protect_structure"):
        raise WriteError(
            f"The structure of {book.name} is protected, so no Answers sheet can be added. "
            "Turn off Review > Protect Workbook in Excel."
        )
    taken = {name.lower() for name in book.sheet_names}
    shown = book.sheets.active
    # To add after the last sheet xlwings moves that sheet, which Excel may refuse if it is hidden.
    last = [each for each in book.sheets if each.visible in _VISIBLE][-1:] or [book.sheets[-1]]
    sheet = book.sheets.add(free_sheet_name(lambda name: name.lower() in taken), after=last[0])
    header = _line(sheet, 1)
    header.value = list(ANSWERS_COLUMNS)
    header.color = f"#{HEADER_FILL}"
    header.font.color = f"#{HEADER_COLOR}"
    header.font.bold = True
    for index, width in enumerate(COLUMN_WIDTHS):
        header[index].column_width = width
    shown.activate()
    return sheet


def _enter_formula(cell: "Range", row: AnswerRow, dialect: Dialect) -> list[str]:
    if not row.formula:
        return []
    try:
        if not row.is_array:
            cell.formula = row.formula
        elif len(row.formula) <= _ARRAY_FORMULA_CHARACTERS:
            cell.formula_array = row.formula
        else:
            # An Excel without dynamic arrays fails when this is read; setting it is retried for ever.
            _ = cell.formula2
            cell.formula2 = row.formula
    except (AttributeError, dialect.refusal()):
        return ["This Excel did not accept the live formula, so the row has none."]
    return []


def _dress(line: "Range", row: AnswerRow, dialect: Dialect) -> None:
    """The row is whole without any of this, and an Excel in another language may refuse a format."""
    line.wrap_text = True
    for index, code in ((_FORMULA, row.number_format), (_TIME, TIME_FORMAT)):
        if code not in ("@", "General"):
            with suppress(dialect.refusal()):
                line[index].number_format = code
    if row.link:
        with suppress(dialect.refusal()):
            line[_SOURCES].add_hyperlink(f"#{row.link}", "Sources", "Go to the first source")
        # The link replaced the text. Given as the link's own, 'Q1 plan'!B4 would lose its first quote.
        line[_SOURCES].value = _literal(row.sources)
