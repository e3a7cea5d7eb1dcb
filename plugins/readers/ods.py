"""OpenDocument spreadsheets. All sheets share one part, which is cut up so that each is parsed on its own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from ...core import limits
from ...core.errors import InputError
from ...core.ooxml.package import Element, Package
from ...core.sheets.address import LAST_COLUMN, LAST_ROW, Area, quoted
from ...core.sheets.grid import Grid
from ...core.sheets.marks import Marked, label, raised
from ...core.sheets.own_output import is_own_formula
from ...core.sheets.sheet import PLAIN, NamedArea, Sheet, Style, Workbook
from ...core.sheets.source import contents, damaged, parsing, password_protected, workbook_of
from ...core.sheets.stored_numbers import day_or_moment, figure, kind_of
from ...core.sheets.values import ErrorValue, Value
from .looks import STYLED_COLUMNS, Columns
from .ods_styles import Styles, local, settings

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_ROW, _COLUMN, _CELL, _COVERED = (
    _TABLE + tag for tag in ("table-row", "table-column", "table-cell", "covered-table-cell")
)
_RESULT_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"

_ROOT = re.compile(rb"<office:document-content\b[^<>]*>")
_TABLE_START = re.compile(rb"""<table:table(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))++\s*(/?)>""")
_TABLE_END = b"</table:table>"
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_FORMULA_PIECE = re.compile(r'"[^"]*"|\[([^\[\]]*)\]|;')
_CORNER = re.compile(r"\$?('(?:[^']|'')*'|[^.:']*)\.(\$?[A-Z]*\$?\d*)")
_STYLED_ROWS = 100  # of a run of equal, empty rows
_MOST_SPACES = 255
_LONGEST_REFERENCE = 500


def read(path: Path) -> Workbook:
    data = contents(path, "ods")
    with parsing(path.name):
        package = Package(path.name, data)
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise password_protected(path.name)
        return _Reader(package).workbook()


class _Reader:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._content = package.read("content.xml", limits.UNPACKED_BYTES)
        root = _ROOT.search(self._content)
        if not root or b"<office:spreadsheet" not in self._content:
            raise InputError(f"{package.name} is an OpenDocument file, but not a spreadsheet.")
        self._root_tag = root[0]
        spans, outline = self._cut()
        self._outline = package.parse(outline)
        self._tables = [settings(table) for table in self._outline.iter(_TABLE + "table")]
        self._spans = {table.get("name", ""): span for table, span in zip(self._tables, spans, strict=True)}
        named = [package.tree("styles.xml")] if "styles.xml" in package else []
        self._styles = Styles([*named, self._outline])

    def _cut(self) -> tuple[list[tuple[int, int]], bytes]:
        """Where each sheet's rows lie, and the part without them."""
        spans, outline, at = [], [], 0
        while start := _TABLE_START.search(self._content, at):
            outline.append(self._content[at : start.end()])
            at = start.end() if start[1] else self._content.find(_TABLE_END, start.end())
            if at < 0:
                raise damaged(self._package.name, "content.xml is cut short")
            spans.append((start.end(), at))
            limits.enforce(len(spans), limits.SHEETS, f"sheets in {self._package.name}")
        return spans, b"".join([*outline, self._content[at:]])

    def workbook(self) -> Workbook:
        names = [name for name in self._spans if name and not name.startswith("'file:")]
        looks = {
            table.get("name", ""): self._styles.properties(table.get("style-name", ""))
            for table in self._tables
        }
        hidden = [name for name in names if looks[name].get("display") == "false"]
        view = self._package.optional_tree("settings.xml")
        items = () if view is None else view.iter("{*}config-item")
        active = next((item.text for item in items if settings(item).get("name") == "ActiveTable"), "")
        return workbook_of(self._package.name, names, self._sheet, active, hidden)

    def _sheet(self, name: str) -> Sheet:
        start, end = self._spans[name]
        pieces = (self._root_tag, memoryview(self._content)[start:end], b"</office:document-content>")
        table = _Table(name, self._styles)
        for element in self._package.elements(pieces, (_ROW, _COLUMN)):
            (table.add_rows if element.tag == _ROW else table.add_columns)(element)
        return table.sheet(list(self._named_areas(name)))

    def _named_areas(self, sheet: str) -> Iterator[NamedArea]:
        for element in self._outline.iter(_TABLE + "named-range", _TABLE + "database-range"):
            given = settings(element)
            name, is_table = given.get("name", "_"), "target-range-address" in given
            with suppress(InputError):
                area = Area.parse(
                    _reference(given.get("target-range-address") or given.get("cell-range-address", ""))
                )
                if area.sheet == sheet and not name.startswith("_"):
                    yield NamedArea(
                        name, area, is_table, int(is_table and given.get("contains-header") != "false")
                    )


class _Table:
    """One sheet while its rows arrive. A row or cell may stand for many equal ones."""

    def __init__(self, name: str, styles: Styles) -> None:
        self._styles = styles
        self._grid = Grid(name)
        self._columns = Columns()
        self._column_styles: list[str] = []
        self._looks: dict[int, list[Style]] = {}
        self._formulas: dict[int, dict[int, str]] = {}
        self._merges: list[Area] = []
        self._own: list[Area] = []
        self._flagged: list[tuple[range, bool, int]] = []
        self._row = 1

    def add_columns(self, element: Element) -> None:
        first = self._columns.last + 1
        last = min(first + _count(element, "number-columns-repeated") - 1, LAST_COLUMN)
        width = self._styles.width(element.get(_TABLE + "style-name", ""))
        self._columns.add(first, last, width, *_hidden_and_level(element))
        self._column_styles += [element.get(_TABLE + "default-cell-style-name", "")] * (last - first + 1)

    def add_rows(self, element: Element) -> None:
        rows = range(self._row, self._row + _count(element, "number-rows-repeated"))
        values, looks = self._cells(element)
        self._grid.reserve(len(values) * len(rows))
        for row in rows if values else ():
            self._grid.add_row(row, values.copy())
        self._looks.update(dict.fromkeys(rows if values else rows[:_STYLED_ROWS], looks))
        if any(flags := _hidden_and_level(element)):
            self._flagged.append((rows, *flags))
        self._row = rows.stop

    def _cells(self, row: Element) -> tuple[list[Any], list[Style]]:
        values: list[Any] = []
        looks: list[Style] = []
        column = 1
        for cell in row.iterchildren(_CELL, _COVERED):
            given = dict(cell.items())
            repeats = min(_count(given, "number-columns-repeated"), LAST_COLUMN + 1)
            default = self._column_styles[column - 1] if column <= len(self._column_styles) else ""
            style = self._styles.of_cell(given.get(_TABLE + "style-name", default))
            value = self._value(cell, given, style)
            self._note_merge_and_formula(given, column)
            if value is not None:
                limits.enforce(column - 1 + repeats, LAST_COLUMN, "columns in a row")
                values += [None] * (column - 1 - len(values)) + [value] * repeats
                looks += [PLAIN] * (column - 1 - len(looks)) + [style] * repeats
            elif column + repeats <= STYLED_COLUMNS:
                looks += [style] * repeats
            column += repeats
        return values, looks

    def _note_merge_and_formula(self, given: dict[str, str], column: int) -> None:
        height, width = _count(given, "number-rows-spanned"), _count(given, "number-columns-spanned")
        if height > 1 or width > 1:
            self._merges.append(self._area(column, height, width))
        if formula := given.get(_TABLE + "formula"):
            if is_own_formula(formula):
                size = (
                    _count(given, "number-matrix-rows-spanned"),
                    _count(given, "number-matrix-columns-spanned"),
                )
                self._own.append(self._area(column, *size))
            else:
                self._formulas.setdefault(self._row, {})[column] = _in_excel_notation(formula)

    def _area(self, column: int, height: int, width: int) -> Area:
        return Area(self._grid.sheet, self._row, column, self._row + height - 1, column + width - 1)

    def _value(self, cell: Element, given: dict[str, str], style: Style) -> Value | Marked:
        kind = given.get(_OFFICE + "value-type")
        if "error" in (kind, given.get(_RESULT_TYPE)):
            return ErrorValue(self._text(cell) or "#N/A")
        if kind in ("float", "percentage", "currency"):
            return figure(float(given[_OFFICE + "value"]))
        if kind == "date":
            return day_or_moment(datetime.fromisoformat(given[_OFFICE + "date-value"]).replace(tzinfo=None))
        if kind == "time":
            return _time(given[_OFFICE + "time-value"], style.number_format)
        if kind == "boolean":
            return given.get(_OFFICE + "boolean-value") == "true"
        if len(cell):
            return label(self._text(cell))
        is_uncalculated = kind is None and _TABLE + "formula" in given
        return ErrorValue("#CALC!") if is_uncalculated else label(given.get(_OFFICE + "string-value", ""))

    def _text(self, cell: Element) -> str:
        return "\n".join(map(self._run, cell.iterchildren(_TEXT + "p")))

    def _run(self, element: Element) -> str:
        text = element.text or ""
        for child in element:
            tag = local(str(child.tag))
            if tag == "s":
                text += " " * min(int(child.get(_TEXT + "c", 1)), _MOST_SPACES)
            elif tag in ("tab", "line-break"):
                text += "\t" if tag == "tab" else "\n"
            elif tag != "ruby-text":
                is_raised = self._styles.is_superscript(child.get(_TEXT + "style-name", ""))
                text += raised(self._run(child)) if is_raised else self._run(child)
            text += child.tail or ""
        return text

    def sheet(self, named_areas: list[NamedArea]) -> Sheet:
        self._grid.clear(self._own)
        end = max(self._grid.rows, default=0) + 1
        flagged = [
            (range(rows.start, min(rows.stop, end)), hidden, level) for rows, hidden, level in self._flagged
        ]
        return self._grid.sheet_with(
            self._merges,
            styles=self._looks,
            formulas=self._formulas,
            hidden_rows=frozenset(row for rows, hidden, _ in flagged if hidden for row in rows),
            row_levels={row: level for rows, _, level in flagged if level for row in rows},
            named_areas=named_areas,
            **self._columns.fields(),
        )


def _count(given: Element, attribute: str) -> int:
    text = given.get(_TABLE + attribute)
    return max(1, min(int(text), LAST_ROW + 1)) if text else 1


def _hidden_and_level(element: Element) -> tuple[bool, int]:
    level = sum(1 for _ in element.iterancestors(element.tag + "-group"))
    return element.get(_TABLE + "visibility", "visible") != "visible", level


def _time(duration: str, number_format: str) -> Value:
    match = _DURATION.fullmatch(duration)
    if not match:
        raise ValueError(f"{duration!r} is not a time")
    days, hours, minutes, seconds = (float(part or 0) for part in match.groups()[1:])
    span = timedelta(days, seconds, minutes=minutes, hours=hours) * (-1 if match[1] else 1)
    return span if span.days or kind_of(number_format) == "duration" else (datetime.min + span).time()


def _in_excel_notation(formula: str) -> str:
    """`of:=SUM([.A1:.A3];[$Costs.B2])` is `=SUM(A1:A3,Costs!B2)`."""
    body = formula.partition("=")[2]
    return "=" + _FORMULA_PIECE.sub(
        lambda piece: _reference(piece[1]) if piece[1] else {";": ","}.get(piece[0], piece[0]), body
    )


def _reference(address: str) -> str:
    corners = _CORNER.findall(address[:_LONGEST_REFERENCE])
    sheet = corners[0][0] if corners else ""
    prefix = sheet if sheet.startswith("'") else quoted(sheet)
    return (f"{prefix}!" if sheet else "") + ":".join(cell for _, cell in corners)
