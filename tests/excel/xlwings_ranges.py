"""The test engine's ranges and conditional formats, and the `api` of each system."""

import time
from types import SimpleNamespace

from desktop import Cell, Error, Refused, Rule
from openpyxl.utils import get_column_letter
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
