"""An xlwings engine over a `Desktop`, so that the product runs on real `xw.Book` objects.

It has the known habits of each system: COM's tuples, error codes and None for mixed cells; Apple Events' flat
rows, `missing value` and lack of a Save a Copy. It shows nothing about COM or Apple Events themselves.
"""

import copy
import platform
import sys
from pathlib import Path
from types import SimpleNamespace

import desktop
import xlwings
from desktop import Error, Refused
from openpyxl.utils import range_boundaries
from xlwings import base_classes
from xlwings_ranges import MISSING, Part, Range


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
