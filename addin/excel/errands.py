"""The child process that talks to Excel: one JSON request a line in, one JSON reply a line out.

While Excel is busy, xlwings retries for ever. Only a process can be stopped in the middle of that, so each
request brings a deadline at which this one ends itself, even if its parent is gone.
"""

import faulthandler
import json
import os
import sys
from pathlib import Path

import xlwings

from ...core.answers.answer import Json
from ...core.errors import CellciteError, InputError, WriteError
from ...core.sheets.address import Area
from ...core.sheets.sheet import Sheet, Workbook
from ..writeback.row import row_of
from .answers_sheet import add_row, is_answers
from .backend import answer_from
from .dialects import this_dialect
from .highlights import clear_highlights, highlight
from .reading import fingerprint, reach_of, read_sheet

_NOT_PERMITTED = "-1743"


class Errands:
    """What can be asked of the child. It stays with the first book it reached, whatever is active later."""

    def __init__(self) -> None:
        self._dialect = this_dialect()
        self._reached: xlwings.Book | None = None
        self._read: tuple[str, Area, str] | None = None

    def reply(self, request: Json) -> Json:
        try:
            return {"result": getattr(self, request["errand"])(**request["with"])}
        except CellciteError as error:
            return {"error": str(error)}
        except Exception as error:  # noqa: BLE001 - the edge of the process
            if _NOT_PERMITTED in str(error):
                return {
                    "error": "macOS does not let this program control Excel. "
                    "Allow it in System Settings > Privacy & Security > Automation."
                }
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            return {"error": f"Excel did not do what was asked ({cause[:300]})."}

    @property
    def _book(self) -> xlwings.Book:
        if self._reached is None:
            self._reached = _active_book()
        return self._reached

    def reach(self) -> str:
        """The least that needs Excel to answer."""
        _ = self._book.sheets.count
        return self._book.name

    def read(self, sheet: str | None, folder: str | None, to_write: bool) -> Json:
        found = self._sheet(sheet)
        if is_answers(found):
            raise InputError(f"{found.name!r} holds Cellcite's own answers. Go to the sheet to ask about.")
        snapshot, notes = read_sheet(found, self._dialect, Path(folder) if folder else None)
        if to_write:
            area = reach_of(snapshot)
            self._read = (found.name, area, fingerprint(found, area))
        return {"snapshot": snapshot, "notes": notes}

    def _sheet(self, name: str | None) -> xlwings.Sheet:
        book = self._book
        names = tuple(book.sheet_names)
        if name is None:
            name = str(book.sheets.active.name)
            if name not in names:
                raise InputError(f"{name!r} is a chart. Go to the sheet to ask about.")
        return book.sheets[Workbook.of(*(Sheet(each, {}) for each in names)).resolve(name)]

    def write(self, answer: Json) -> list[str]:
        """Add the row and highlight its sources, and say what was done."""
        book, given = self._book, answer_from(answer)
        assert self._read, "read with to_write comes first"
        name, area, before = self._read
        if name not in book.sheet_names or fingerprint(book.sheets[name], area) != before:
            raise WriteError(
                f"Nothing was written, because {name!r} has changed since it was read. Ask again."
            )
        where, number, notes = add_row(book, row_of(given), self._dialect)
        try:
            notes += highlight(book.sheets[name], given, self._dialect)
        except self._dialect.refusal():
            notes.append("Excel did not allow the highlights.")
        return [
            f"Written to row {number} of the sheet {where!r} in {book.name}, which is not saved yet.",
            *notes,
        ]

    def clear(self) -> str:
        cleared, protected = clear_highlights(self._book, self._dialect)
        done = f"Removed the highlights from {', '.join(cleared)}." if cleared else ""
        if protected:
            raise WriteError(
                f"{done} Unprotect {', '.join(protected)} to remove the highlights there.".strip()
            )
        return done or f"{self._book.name} has no highlights."

    def alert(self, text: str, buttons: str) -> str | None:
        """The button that the user pressed."""
        return self._book.app.alert(text, "Cellcite", buttons, "info")


def _active_book() -> xlwings.Book:
    """Under RunPython, that of the Excel which runs the macro, wherever the macro itself is kept."""
    app = xlwings.Book.caller().app if "--from_xl=1" in sys.argv else xlwings.apps.active
    if app is None:
        raise CellciteError("Excel is not running. Open the workbook in Excel, or name its file.")
    if not len(app.books) or (book := app.books.active).api is None:
        raise CellciteError("Excel has no workbook open. If it shows one in Protected View, enable editing.")
    return book


def main() -> None:
    errands = Errands()
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        request = json.loads(line)
        faulthandler.dump_traceback_later(request["seconds"], exit=True)
        reply = errands.reply(request)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), file=replies, flush=True)
    # At a normal exit xlwings on macOS calls Excel once more, with no deadline.
    os._exit(0)


if __name__ == "__main__":
    main()
