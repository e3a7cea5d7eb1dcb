"""What a running Excel holds, for the test engine: books, sheets, cells and conditional formats.

openpyxl opens files and XlsxWriter saves them, so that nothing of Cellcite's is on both sides of a test.
"""

from dataclasses import dataclass, field
from datetime import date, time, timedelta

import openpyxl
import xlsxwriter
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import to_excel


class Refused(Exception):
    """Stands for pywintypes.com_error and appscript.CommandError."""


class Error(str):
    """A cell's error value."""


@dataclass
class Cell:
    value: object = None
    formula: str = ""
    is_array: bool = False
    spilled: bool = False
    number_format: str = "General"
    bold: bool = False
    indent: int = 0
    link: str = ""

    def enter(self, typed):
        """Text is parsed as if typed."""
        self.formula, self.value = "", typed
        if isinstance(typed, date):
            self.value = to_excel(typed)
        elif typed == "":
            self.value = None
        elif not isinstance(typed, str) or self.number_format == "@":
            pass
        elif typed.startswith("'"):
            self.value = typed[1:]
        elif typed.startswith(("=", "+", "-", "@")):
            self.formula, self.value = typed, 0.0
        elif typed.replace(",", "").replace(".", "", 1).isdecimal():
            self.value = float(typed.replace(",", ""))


@dataclass
class Rule:
    address: str
    formula: str | None  # None for one that Excel refuses to describe
    fill: tuple = ()


@dataclass
class Sheet:
    name: str
    cells: dict = field(default_factory=dict)  # by (row, column)
    merges: list = field(default_factory=list)
    hidden_rows: set = field(default_factory=set)
    hidden_columns: set = field(default_factory=set)
    rules: list = field(default_factory=list)
    protected: bool = False

    def __getitem__(self, address):
        column, row, _, _ = range_boundaries(address)
        return self.cells.setdefault((row, column), Cell())

    def row(self, number):
        return [self[f"{column}{number}"] for column in "ABCDEF"]


@dataclass
class Book:
    name: str
    sheets: list
    active: str
    from_1904: bool = False
    file_format: int = 51
    has_password: bool = False
    protected: bool = False
    is_scratch: bool = False

    def __getitem__(self, name):
        return {sheet.name: sheet for sheet in self.sheets}[name]


@dataclass
class Desktop:
    """`copies` is "good", "refused", "unreadable", or "endless" for an Excel that hangs once it has saved."""

    system: str
    books: list = field(default_factory=list)  # the active one first
    running: bool = True
    busy: bool = False
    permitted: bool = True
    dynamic_arrays: bool = True
    copies: str = "good"
    copies_made: int = field(default=0, compare=False)
    calls: int = field(default=0, compare=False)
    alerts: list = field(default_factory=list, compare=False)
    button: str = "yes"

    def open(self, path, active=None):
        book, results = openpyxl.load_workbook(path), openpyxl.load_workbook(path, data_only=True)
        sheets = [_sheet(sheet, results[sheet.title], book.epoch) for sheet in book.worksheets]
        self.books.insert(0, Book(path.name, sheets, active or book.active.title, book.epoch.year == 1904))
        return self.books[0]

    def save(self, book, path):
        if self.copies == "refused":
            raise Refused("The document was not saved.")
        self.copies_made += 1
        if self.copies == "unreadable":
            path.write_bytes(b"encrypted by a sensitivity label")
            return
        with xlsxwriter.Workbook(path, {"date_1904": book.from_1904}) as file:
            for sheet in book.sheets:
                _write(sheet, file)
        self.busy = self.copies == "endless"


def _sheet(sheet, results, epoch):
    return Sheet(
        sheet.title,
        {place: _cell(cell, results[cell.coordinate], epoch) for place, cell in sheet._cells.items()},
        [str(merge) for merge in sheet.merged_cells.ranges],
        {row for row, line in sheet.row_dimensions.items() if line.hidden},
        {column_index_from_string(name) for name, line in sheet.column_dimensions.items() if line.hidden},
    )


def _cell(cell, result, epoch):
    value = result.value
    if isinstance(value, date | time | timedelta):
        value = to_excel(value, epoch)
    return Cell(
        Error(value) if result.data_type == "e" else float(value) if type(value) is int else value,
        getattr(cell.value, "text", cell.value) if cell.data_type == "f" else "",
        number_format=cell.number_format,
        bold=bool(cell.font.b),
        indent=int(cell.alignment.indent),
    )


def _write(sheet, file):
    page = file.add_worksheet(sheet.name)
    for merge in sheet.merges:
        page.merge_range(merge, None)
    for row in sheet.hidden_rows:
        page.set_row(row - 1, options={"hidden": True})
    for column in sheet.hidden_columns:
        page.set_column(column - 1, column - 1, options={"hidden": True})
    for (row, column), cell in sorted(sheet.cells.items()):
        look = file.add_format({"num_format": cell.number_format, "bold": cell.bold, "indent": cell.indent})
        place, value = (row - 1, column - 1), cell.value
        if cell.spilled:
            continue
        if cell.formula and sheet.cells.get((row, column + 1), Cell()).spilled:
            page.write_dynamic_array_formula(*place, row - 1, column, cell.formula, look, value)
        elif cell.formula or isinstance(value, Error):
            page.write_formula(*place, cell.formula or f"={value}", look, value)
        elif isinstance(value, str):
            page.write_string(*place, value, look)
        else:
            page.write(*place, value, look)
    # XlsxWriter's own mark says that formulas still wait for their values.
    file.set_calc_mode("auto", calc_id=191029)
