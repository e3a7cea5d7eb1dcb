"""Where Excel for Windows (COM) and Excel for macOS (Apple Events) differ, beyond what xlwings evens out."""

import platform
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ...core.errors import CellciteError
from ...core.sheets.address import Area
from ...core.sheets.stored_numbers import ERRORS
from .whereabouts import NO_EXCEL_HERE, excel_container

if TYPE_CHECKING:
    from xlwings import Range, Sheet

Rows = list[list[Any]]

CELLS_A_CALL = 200_000  # one Apple Event fails near 2 million


class Dialect(Protocol):
    tells_mixed: bool  # whether a range whose cells differ in a yes-or-no property is known to give None
    copies_one_sheet: bool  # into another workbook, where its formulas may give other values

    def refusal(self) -> type[Exception]:
        """What is raised when Excel declines a call."""

    def staging(self) -> Path:
        """A folder that Excel may save into."""

    def get(self, thing: Any, name: str) -> Any:
        """A property that xlwings does not wrap, by its name in the macOS scripting dictionary."""

    def values(self, cells: "Range") -> Rows:
        """Values as a snapshot has them: dates are serial numbers, and currency is not rounded."""

    def save_copy(self, sheet: "Sheet", folder: Path) -> tuple[Path, str] | None:
        """A file with the sheet as it is now, and its name there. The user's book stays as it is."""


def this_dialect() -> Dialect:
    match platform.system():
        case "Windows":
            return Com()
        case "Darwin":
            return AppleEvents()
    raise CellciteError(f"{NO_EXCEL_HERE} Here, name a workbook file in place of --excel.")


def as_rows(reply: Any) -> Rows:
    """Excel gives one cell bare, and on macOS one row flat."""
    if not isinstance(reply, list | tuple):
        return [[reply]]
    return [list(row) for row in reply] if isinstance(reply[0], list | tuple) else [list(reply)]


def area_of(cells: "Range") -> Area:
    height, width = cells.shape
    return Area("", cells.row, cells.column, cells.row + height - 1, cells.column + width - 1)


def bands(area: Area) -> Iterator[Area]:
    """The area in runs of rows that one call can carry."""
    height = CELLS_A_CALL // len(area.columns)
    for top in area.rows[::height]:
        yield area._replace(top=top, bottom=min(top + height - 1, area.bottom))


class Com:
    tells_mixed = True
    copies_one_sheet = False
    # XlFileFormat. A copy of any other kind, such as CSV, would lose sheets, formats or digits.
    _SUFFIXES = ((50, "xlsb"), (51, "xlsx"), (52, "xlsm"), (53, "xltm"), (54, "xltx"), (56, "xls"))
    _FIRST_ERROR = -2146826288  # #NULL!; the others follow at their codes in a file

    def refusal(self) -> type[Exception]:
        error: type[Exception] = import_module("pywintypes").com_error
        return error

    def staging(self) -> Path:
        return Path(tempfile.gettempdir())

    def get(self, thing: Any, name: str) -> Any:
        return getattr(thing.api, name.title().replace("_", ""))

    def values(self, cells: "Range") -> Rows:
        return [[self._plain(value) for value in row] for row in as_rows(self.get(cells, "value2"))]

    def _plain(self, value: Any) -> Any:
        """Numbers are floats, so an int is an error."""
        if type(value) is int:
            return {"error": ERRORS.get(value - self._FIRST_ERROR, "#VALUE!")}
        return None if value == "" else value

    def save_copy(self, sheet: "Sheet", folder: Path) -> tuple[Path, str] | None:
        suffix = dict(self._SUFFIXES).get(self.get(sheet.book, "file_format"))
        if not suffix:
            return None
        path = folder / f"copy.{suffix}"
        sheet.book.api.SaveCopyAs(str(path))
        return path, sheet.name


class AppleEvents:
    tells_mixed = False
    copies_one_sheet = True

    def refusal(self) -> type[Exception]:
        error: type[Exception] = import_module("appscript").CommandError
        return error

    def staging(self) -> Path:
        return excel_container()

    def get(self, thing: Any, name: str) -> Any:
        value = getattr(thing.api, name).get()
        return value if isinstance(value, str | float | int | list) else None  # None for `missing value`

    def values(self, cells: "Range") -> Rows:
        """An error comes as `missing value`, and only the cell's text says which it is."""
        rows = as_rows(self.get(cells, "value2"))
        texts: Rows = []
        for down, row in enumerate(rows):
            for across, value in enumerate(row):
                if not isinstance(value, str | float | int):
                    texts = texts or as_rows(self.get(cells, "string_value"))
                    row[across] = {"error": texts[down][across]} if texts[down][across] else None
                elif value == "":
                    row[across] = None
        return rows

    def save_copy(self, sheet: "Sheet", folder: Path) -> tuple[Path, str] | None:
        """There is no Save a Copy here, and Save As would rename the user's book. A scratch book is saved."""
        book = sheet.book
        path = (
            folder / f"{folder.name}.xlsm"
        )  # No open book has this name, and a sheet's code needs no prompt.
        scratch = book.app.books.add()
        try:
            scratch.api.date_1904.set(self.get(book, "date_1904"))
            name = sheet.copy(after=scratch.sheets[0]).name
            scratch.save(path)
        finally:
            scratch.close()
            book.activate()
        return path, name
