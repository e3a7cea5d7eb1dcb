"""Excel workbooks: .xlsx, .xlsm and their templates."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...core import limits
from ...core.errors import InputError
from ...core.ooxml.package import Package, is_on, linked
from ...core.ooxml.sheets import sheet_name, worksheet_parts
from ...core.ooxml.strings import shared_strings
from ...core.sheets.address import Area, column_letters, column_number
from ...core.sheets.grid import Grid, LazyRows
from ...core.sheets.sheet import PLAIN, NamedArea, Sheet, Style, Workbook
from ...core.sheets.source import contents, parsing, workbook_of
from .looks import Columns
from .xlsx_blocks import SheetXml, attributes
from .xlsx_formulas import Formulas
from .xlsx_styles import Styles
from .xlsx_values import ValueReader

if TYPE_CHECKING:
    from .calculation import Calculation

_CELL_STYLE = re.compile(rb'<c r="([A-Z]{1,3})\d+"(?:[^<>]*? s="(\d{1,9})")?')
_COLUMNS = re.compile(rb"<col\s[^<>]*>")
_MERGE = re.compile(rb"""<mergeCell\s[^<>]*?ref\s*=\s*["']([^"'<>]*)""")
_CALCULATION_ID_OF_WRITERS = "124519"
_ON = (b"1", b"true")
_ROW_STYLES_REMEMBERED = 64
_CHARACTERS_QUOTED = 40


def read(path: Path) -> Workbook:
    data = contents(path, "xlsx")
    with parsing(path.name):
        return _Reader(path.name, data).workbook()


class _Reader:
    """One opened workbook. Its shared parts are read when the first sheet needs them."""

    def __init__(self, name: str, data: bytes) -> None:
        self._data = data
        self._package = Package(name, data)
        part = self._package.main_part("xl/workbook.xml")
        self._root = self._package.tree(part)
        self._links = self._package.links(part)
        self._parts = worksheet_parts(self._root, self._links)
        self._from_1904 = is_on(self._setting("workbookPr", "date1904"))

    def workbook(self) -> Workbook:
        listed = list(self._root.iter("{*}sheet"))
        names = [sheet_name(sheet) for sheet in listed]
        tab = self._setting("workbookView", "activeTab")
        active = names[int(tab)] if tab.isdecimal() and int(tab) < len(names) else ""
        hidden = {sheet_name(sheet) for sheet in listed if sheet.get("state", "visible") != "visible"}
        return workbook_of(self._package.name, list(self._parts), self._sheet, active, hidden)

    def _setting(self, tag: str, attribute: str) -> str:
        return next((element.get(attribute, "") for element in self._root.iter("{*}" + tag)), "")

    def _part(self, kind: str) -> str:
        return linked(self._links, kind) or f"xl/{kind}.xml"

    @cached_property
    def _styles(self) -> Styles:
        return Styles(self._package, self._part("styles"), self._part("theme"))

    @cached_property
    def _values(self) -> ValueReader:
        shared = shared_strings(self._package, self._part("sharedStrings"))
        return ValueReader(shared, self._styles.kinds(), self._from_1904)

    @cached_property
    def _calculation(self) -> "Calculation":
        from .calculation import Calculation

        # The engine lays each sheet out in full, and ends the process when it runs out of memory.
        cells = sum(SheetXml(self._package, part).rectangle() for part in self._parts.values())
        what = "cells (empty ones included) to calculate formulas that were saved without their values"
        limits.enforce(cells, limits.SHEET_CELLS, what)
        return Calculation(self._package.name, self._data, self._from_1904)

    def _sheet(self, name: str) -> Sheet:
        xml, grid = SheetXml(self._package, self._parts[name]), Grid(name)
        has_marks = self._values.fill(grid, xml.blocks())
        unread: list[str] = []
        merges = _merges(name, xml.tail, unread)
        # The rows of a list mostly have the same styles, and then share one sequence of them.
        row_styles = lru_cache(_ROW_STYLES_REMEMBERED)(lambda cells: _row_styles(cells, self._styles))
        styles = LazyRows(xml.block_of, lambda row: row_styles(tuple(_CELL_STYLE.findall(xml.row(row)))))
        formulas = Formulas(name, xml)
        own = formulas.own_areas()
        missing = formulas.uncalculated(zeros_too=self._has_placeholders())
        if missing := sorted(set(missing) - set(own)):
            self._calculate(missing, grid, styles)
        grid.clear(own)
        flags = {
            row: given
            for block in dict.fromkeys(xml.block_of.values())
            for row, given in block.flagged.items()
        }
        return grid.sheet_with(
            merges,
            has_marks=has_marks or bool(missing),
            styles=styles,
            number_formats=self._styles.number_formats,
            formats_down=cache(partial(_formats_down, xml, self._styles)),
            formulas=formulas.by_row(),
            hidden_rows=frozenset(row for row, given in flags.items() if given.get(b"hidden") in _ON),
            row_levels={row: level for row, given in flags.items() if (level := _level(given))},
            named_areas=[*self._tables(name, xml.tail, unread), *self._defined_names.get(name, ())],
            unread=unread,
            **_columns(xml.head).fields(),
        )

    def _has_placeholders(self) -> bool:
        """XlsxWriter and its kin store 0 for every formula, and ask Excel to calculate them on opening."""
        is_theirs = self._setting("calcPr", "calcId") == _CALCULATION_ID_OF_WRITERS
        return is_theirs and is_on(self._setting("calcPr", "fullCalcOnLoad"))

    def _calculate(self, areas: list[Area], grid: Grid, styles: LazyRows[list[Style]]) -> None:
        grid.reserve(sum(area.size for area in areas))
        for area in areas:
            for sheet, row, column in area.cells():
                looks = styles.get(row, ())
                style = looks[column - 1] if column <= len(looks) else PLAIN
                grid.put(row, column, self._calculation.value(sheet, row, column, style.number_format))

    def _tables(self, sheet: str, tail: bytes, unread: list[str]) -> Iterator[NamedArea]:
        for link in self._package.links(self._parts[sheet]).values() if b"tablePart" in tail else ():
            table = self._package.optional_tree(link.part) if link.kind == "table" else None
            if table is not None:
                name = table.get("displayName") or table.get("name", "")
                try:
                    yield NamedArea(
                        name,
                        Area.parse(table.get("ref", ""), sheet),
                        is_table=True,
                        header_rows=int(table.get("headerRowCount") != "0"),
                        total_rows=int(table.get("totalsRowCount", "0") != "0"),
                    )
                except InputError:
                    unread.append(f"the table {name[:_CHARACTERS_QUOTED]!r}")

    @cached_property
    def _defined_names(self) -> dict[str, list[NamedArea]]:
        """The user's names for one rectangle, by its sheet. Others name constants and formulas."""
        found: dict[str, list[NamedArea]] = {}
        for defined in self._root.iter("{*}definedName"):
            name = defined.get("name", "")
            if not name.startswith("_xl") and not is_on(defined.get("hidden")):
                with suppress(InputError):
                    area = Area.parse(defined.text or "")
                    found.setdefault(area.sheet, []).append(NamedArea(name, area))
        return found


def _row_styles(cells: Iterable[tuple[bytes, bytes]], styles: Styles) -> list[Style]:
    """`cells` are the column letters and the style number of each."""
    looks: list[Style] = []
    for letters, number in cells:
        if gap := column_number(letters.decode()) - 1 - len(looks):
            if gap < 0:
                looks[gap] = styles[int(number or 0)]
                continue
            looks += [PLAIN] * gap
        looks.append(styles[int(number or 0)])
    return looks


def _merges(sheet: str, tail: bytes, unread: list[str]) -> list[Area]:
    limits.enforce(tail.count(b"<mergeCell "), limits.SHEET_MERGES, f"merged areas on the sheet {sheet!r}")
    merges = []
    for reference in dict.fromkeys(_MERGE.findall(tail)):
        try:
            merges.append(Area.parse(reference.decode(), sheet))
        except InputError:
            unread.append(f"the merge {reference.decode()[:_CHARACTERS_QUOTED]!r}")
    return merges


def _formats_down(xml: SheetXml, styles: Styles, column: int) -> dict[int, str]:
    """One scan of the bytes, which is many times quicker than working out each row's styles."""
    cell = re.compile(rb'<c r="%b(\d+)"[^<>]*? s="(\d{1,9})"' % column_letters(column).encode())
    found = (each for block in dict.fromkeys(xml.block_of.values()) for each in cell.findall(block.xml))
    return {int(row): styles[int(style)].number_format for row, style in found}


def _level(given: dict[bytes, bytes]) -> int:
    level = given.get(b"outlineLevel", b"")
    return int(level) if level.isdigit() else 0


def _columns(head: bytes) -> Columns:
    columns = Columns()
    spans = [given for given in map(attributes, _COLUMNS.findall(head)) if b"min" in given]
    for given in sorted(spans, key=lambda given: int(given[b"min"])):
        first, width = int(given[b"min"]), float(given[b"width"]) if given.get(b"width") else None
        columns.add(first, int(given.get(b"max", first)), width, given.get(b"hidden") in _ON, _level(given))
    return columns
