"""An xlwings engine over a `Desktop`, so that the product runs on real `xw.Book` objects.

It has the known habits of each system: COM's tuples, error codes and None for mixed cells; Apple Events' flat
rows, `missing value` and lack of a Save a Copy. It shows nothing about COM or Apple Events themselves.
"""

import copy
import platform
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import desktop
import xlwings
from desktop import Cell, Error, Refused, Rule
from openpyxl.utils import get_column_letter, range_boundaries
from xlwings import base_classes, mac_dict

MISSING = object()
MAC_TERMS = {name for name, _ in mac_dict.properties}
COM_ERRORS = {"#DIV/0!": -2146826281, "#N/A": -2146826246, "#REF!": -2146826265, "#SPILL!": -2146826243}
COM_NAMES = {
    "Value2": "value2",
    "IndentLevel": "indent_level",
    "ProtectContents": "protect_contents",
    "ProtectStructure": "protect_structure",
    "Date1904": "date_1904",
    "HasPassword": "has_password",
    "FileFormat": "file_format",
    "SaveCopyAs": "save_copy_as",
}
ROW_HEIGHT = 15.0


def plug_in(excel, monkeypatch):
    """Make this process believe that it runs on the desktop's system, beside its Excel."""
    engine = SimpleNamespace(
        name="excel",
        type="desktop",
        clean_value_data=lambda rows, *_: [
            [None if each in ("", MISSING) else each for each in row] for row in rows
        ],
        prepare_xl_data_element=lambda value, _: "" if value is None else value,
    )
    engine.apps = Apps(excel, engine)
    monkeypatch.setattr(xlwings.engines, "active", xlwings.Engine(impl=engine))
    monkeypatch.setattr(platform, "system", lambda: excel.system)
    module, error = (
        ("pywintypes", "com_error") if excel.system == "Windows" else ("appscript", "CommandError")
    )
    monkeypatch.setitem(sys.modules, module, SimpleNamespace(**{error: Refused}))


class Part:
    """`api` gives the properties whose names begin with `native_`, in the system's own spelling."""

    @property
    def on_mac(self):
        return self.excel.system == "Darwin"

    @property
    def api(self):
        return Api(self)

    def call(self):
        self.excel.calls += 1
        while self.excel.busy:
            time.sleep(0.01)
        if not self.excel.permitted:
            raise Refused("Command failed: OSERROR: -1743 MESSAGE: The user has declined permission.")


class Api:
    def __init__(self, part):
        self._part = part

    def __getattr__(self, name):
        part = self._part
        part.call()
        if not part.on_mac:
            return getattr(part, f"native_{COM_NAMES[name]}")
        assert name in MAC_TERMS, f"Excel's scripting dictionary has no {name}"
        return SimpleNamespace(
            get=lambda: getattr(part, f"native_{name}"), set=lambda to: setattr(part, f"native_{name}", to)
        )


class Apps:
    def __init__(self, excel, engine):
        self._excel, self._app = excel, App(excel, engine)

    def __iter__(self):
        return iter([self._app] * self._excel.running)


class App(Part):
    pid = 1
    display_alerts = True

    def __init__(self, excel, engine):
        self.excel, self.engine = excel, engine
        self.books = Books(self)

    def activate(self, steal_focus):
        pass

    def alert(self, prompt, title, buttons, mode, callback):
        self.excel.alerts.append(prompt)
        return self.excel.button if buttons == "yes_no" else "ok"


class Books(Part):
    def __init__(self, app):
        self.app, self.excel = app, app.excel

    def __len__(self):
        self.call()
        return len(self.excel.books)

    @property
    def active(self):
        return Book(self.app, self.excel.books[0])

    def add(self):
        self.excel.books.insert(
            0, desktop.Book("Book2", [desktop.Sheet("Sheet1")], "Sheet1", is_scratch=True)
        )
        return self.active


def held(name):
    """A property that lies in the desktop's own record."""
    return property(lambda self: getattr(self.held, name), lambda self, to: setattr(self.held, name, to))


class Book(Part, base_classes.Book):
    app = None
    name = held("name")
    native_date_1904 = held("from_1904")
    native_has_password = held("has_password")
    native_file_format = held("file_format")
    native_protect_structure = held("protected")

    def __init__(self, app, book):
        self.app, self.excel, self.held = app, app.excel, book

    @property
    def sheets(self):
        self.call()
        return Sheets(self)

    def native_save_copy_as(self, path):
        self.excel.save(self.held, Path(path))

    def save(self, path, password):
        """Save As, which renames the book."""
        self.excel.save(self.held, Path(path))
        self.name = Path(path).name

    def close(self):
        self.call()
        self.excel.books[:] = [book for book in self.excel.books if book is not self.held]

    def activate(self):
        self.excel.books.sort(key=lambda book: book is not self.held)


class Sheets:
    def __init__(self, book):
        self._book, self._held = book, book.held.sheets

    def __len__(self):
        return len(self._held)

    def __iter__(self):
        return (Sheet(self._book, sheet) for sheet in self._held)

    def __call__(self, key):
        return Sheet(self._book, self._held[key - 1] if isinstance(key, int) else self._book.held[key])

    @property
    def active(self):
        name = self._book.held.active
        return next((sheet for sheet in self if sheet.name == name), SimpleNamespace(name=name))

    def add(self, before, after, name):
        if self._book.held.protected:
            raise Refused("Add method of Sheets class failed")
        self._held.insert(self._held.index(after.held) + 1, desktop.Sheet(name))
        self._book.held.active = name
        return self(name)


class Sheet(Part, base_classes.Sheet):
    book = None
    visible = True
    name = held("name")
    native_protect_contents = held("protected")

    def __init__(self, book, sheet):
        self.book, self.excel, self.held = book, book.excel, sheet

    def range(self, first, last=None):
        if isinstance(first, str):
            left, top, right, bottom = range_boundaries(first)
            return Range(self, top, left, bottom - top + 1, right - left + 1)
        if last:
            return self.range(f"{first.address}:{last.address}")
        return Range(self, *first)

    @property
    def cells(self):
        return self.range("A1:XFD1048576")

    @property
    def used_range(self):
        rows, columns = zip(*self.held.cells or [(1, 1)], strict=True)
        return Range(
            self, min(rows), min(columns), max(rows) - min(rows) + 1, max(columns) - min(columns) + 1
        )

    def activate(self):
        self.book.held.active = self.name

    def copy(self, before, after):
        if self.book.held.protected:
            raise Refused("The workbook is protected.")
        twin, target = copy.deepcopy(self.held), after.book.held
        twin.name += " (2)" * any(sheet.name == twin.name for sheet in target.sheets)
        for cell in twin.cells.values():
            if "INDIRECT" in cell.formula:
                cell.value = Error("#REF!")
        target.sheets.append(twin)


class Range(Part, base_classes.Range):
    sheet = row = column = shape = None
    wrap_text = color = column_width = None
    max_cells_per_read = max_cells_per_write = None

    def __init__(self, sheet, row, column, height=1, width=1):
        self.sheet, self.excel, self.held = sheet, sheet.excel, sheet.held
        self.row, self.column, self.shape = row, column, (height, width)
        self._rows, self._columns = range(row, row + height), range(column, column + width)

    def __len__(self):
        return self.shape[0] * self.shape[1]

    def __call__(self, index, across=None):
        down, across = divmod(index - 1, self.shape[1]) if across is None else (index - 1, across - 1)
        return Range(self.sheet, self.row + down, self.column + across)

    @property
    def address(self):
        corners = ((self._rows[at], self._columns[at]) for at in (0, -1))
        return ":".join(dict.fromkeys(f"{get_column_letter(column)}{row}" for row, column in corners))

    def _read(self):
        self.call()
        return [
            [self.held.cells.get((row, column), Cell()) for column in self._columns] for row in self._rows
        ]

    def _changed(self):
        self.call()
        if self.held.protected:
            raise Refused("The cell is on a protected sheet.")
        return [
            self.held.cells.setdefault((row, column), Cell())
            for row in self._rows
            for column in self._columns
        ]

    def _grid(self, of):
        rows = [[of(cell) for cell in row] for row in self._read()]
        if len(self) == 1:
            return rows[0][0]
        if self.on_mac:
            return rows[0] if len(rows) == 1 else rows
        return tuple(map(tuple, rows))

    def _common(self, name, on_mac_if_mixed):
        found = {getattr(cell, name) for row in self._read() for cell in row}
        return found.pop() if len(found) == 1 else on_mac_if_mixed if self.on_mac else None

    def _value(self, cell):
        if isinstance(cell.value, Error):
            return MISSING if self.on_mac else COM_ERRORS[cell.value]
        return "" if cell.value is None and self.on_mac else cell.value

    @property
    def native_value2(self):
        return self._grid(self._value)

    @property
    def native_string_value(self):
        return self._grid(_as_text)

    @property
    def native_indent_level(self):
        return self._common("indent", 0)

    @native_value2.setter
    def raw_value(self, rows):
        for cell, typed in zip(self._changed(), rows[0] if isinstance(rows, list) else [rows], strict=True):
            cell.enter(typed)

    @property
    def formula(self):
        return self._grid(lambda cell: cell.formula or ("" if cell.spilled else _as_text(cell)))

    @formula.setter
    def formula(self, text):
        self._changed()[0].enter(text)

    @formula.setter
    def formula_array(self, text):
        if len(text) > 255:
            raise Refused("Unable to set the FormulaArray property of the Range class")
        self.formula = text
        self._changed()[0].is_array = True

    @property
    def formula2(self):
        if not self.excel.dynamic_arrays:
            raise AttributeError("Formula2")
        return self.formula

    @formula2.setter
    def formula2(self, text):
        assert self.excel.dynamic_arrays, "xlwings would retry this for ever"
        self.formula = text
        self._changed()[0].is_array = True

    @property
    def number_format(self):
        return self._common("number_format", None)

    @number_format.setter
    def number_format(self, code):
        for cell in self._changed():
            cell.number_format = code

    @property
    def font(self):
        return SimpleNamespace(bold=self._common("bold", False))

    def _merges(self):
        self.call()
        merges = map(self.sheet.range, self.held.merges)
        return [
            each for each in merges if _meet(each._rows, self._rows) and _meet(each._columns, self._columns)
        ]

    @property
    def merge_cells(self):
        if len(self) == 1 or not self._merges():
            return bool(self._merges())
        return False if self.on_mac else None

    @property
    def merge_area(self):
        return self._merges()[0]

    @property
    def height(self):
        self.call()
        return ROW_HEIGHT * sum(row not in self.held.hidden_rows for row in self._rows)

    @property
    def row_height(self):
        return {0: 0.0, ROW_HEIGHT * self.shape[0]: ROW_HEIGHT}.get(self.height)

    @property
    def width(self):
        return 48.0 * sum(column not in self.held.hidden_columns for column in self._columns)

    def add_hyperlink(self, address, text, tip):
        cell = self._changed()[0]
        cell.link = address
        cell.enter(text)

    @property
    def conditional_formats(self):
        return Rules(self)


class Rules:
    def __init__(self, cells):
        self._cells, self._held = cells, cells.held.rules

    def __len__(self):
        return len(self._held)

    def __call__(self, number):
        return RuleAt(self._cells, number - 1)

    def add_custom(self, spec):
        if self._cells.held.protected:
            raise Refused("The sheet is protected.")
        self._held.insert(0, Rule(self._cells.address, spec["formula"], spec["fill_color"]))


class RuleAt:
    """A rule is known by its place, so one deletion shifts the rest."""

    def __init__(self, cells, index):
        self._sheet, self._index = cells.held, index

    @property
    def formula(self):
        if (formula := self._sheet.rules[self._index].formula) is None:
            raise Refused("Application-defined or object-defined error")
        return formula

    def delete(self):
        if self._sheet.protected:
            raise Refused("The sheet is protected.")
        del self._sheet.rules[self._index]


def _as_text(cell):
    return "" if cell.value is None else str(cell.value)


def _meet(one, other):
    return one.start < other.stop and other.start < one.stop
