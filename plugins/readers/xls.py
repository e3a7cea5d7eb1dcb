"""Excel 97-2003 workbooks, through xlrd. It gives the values of formulas but not their text."""

from collections.abc import Iterator
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

import xlrd
from xlrd import compdoc

from ...core.sheets.address import Area
from ...core.sheets.grid import Grid
from ...core.sheets.marks import Marked, label, with_runs
from ...core.sheets.sheet import PLAIN, NamedArea, Sheet, Style, Workbook
from ...core.sheets.source import contents, damaged, parsing, password_protected, workbook_of
from ...core.sheets.stored_numbers import BUILT_IN_FORMATS, ERRORS, stored
from ...core.sheets.values import ErrorValue, Value
from .looks import ALIGNMENTS, BOLD_WEIGHT, unless_black

_SUPERSCRIPT = 1
_UNITS_A_CHARACTER = 256
_LOCAL_CURRENCY_FORMATS = (5, 6, 7, 8, 41, 42, 43, 44)  # built in, but the file spells them out


def read(path: Path) -> Workbook:
    data = contents(path, "xls")
    with parsing(path.name):
        _refuse_endless_streams(path.name, data)
        try:
            book = xlrd.open_workbook(
                file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=StringIO()
            )
        except xlrd.XLRDError as error:
            if "encrypted" in str(error):
                raise password_protected(path.name) from None
            raise
        names = book.sheet_names()
        # xlrd has no public way to these two without reading every sheet.
        hidden = [name for name, state in zip(names, book._sheet_visibility, strict=False) if state]
        return workbook_of(path.name, names, _Reader(book).sheet, _active(book), hidden)


def _refuse_endless_streams(name: str, data: bytes) -> None:
    """xlrd follows a small stream's chain of sectors until memory ends, should the chain be a loop."""
    if not data.startswith(compdoc.SIGNATURE):
        return
    container = compdoc.CompDoc(data, logfile=StringIO())
    for entry in container.dirlist:
        if entry.name.lower() in ("workbook", "book") and entry.tot_size < container.min_size_std_stream:
            sector, seen = entry.first_SID, set()
            while sector >= 0:
                if sector in seen:
                    raise damaged(name, "its sectors form a loop")
                seen.add(sector)
                sector = container.SSAT[sector]


def _active(book: Any) -> str:
    """The sheet that the workbook's WINDOW1 record has in front."""
    at = book.mem.find(b"\x3d\x00\x12\x00", book.base, min(book._sh_abs_posn, default=0)) if book.mem else -1
    tab = int.from_bytes(book.mem[at + 14 : at + 16], "little") if at >= 0 else 0
    index = book._all_sheets_map[tab] if tab < len(book._all_sheets_map) else -1
    return str(book.sheet_names()[index]) if index >= 0 else ""


class _Reader:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._style = cache(self._style_of)

    def sheet(self, name: str) -> Sheet:
        source, grid = self._book.sheet_by_name(name), Grid(name)
        looks = {}
        for index in range(source.nrows):
            if width := source.row_len(index):
                looks[index + 1] = [self._style(source.cell_xf_index(index, at)) for at in range(width)]
                cells = zip(source.row_types(index), source.row_values(index), looks[index + 1], strict=True)
                grid.add_row(index + 1, [self._value(*cell) for cell in cells])
        for (row, column), runs in source.rich_text_runlist_map.items():
            grid.put(row + 1, column + 1, label(self._joined(source.cell_value(row, column), runs)))
        merges = [
            Area(name, top + 1, left + 1, bottom, right) for top, bottom, left, right in source.merged_cells
        ]
        rows = {index + 1: row for index, row in source.rowinfo_map.items()}
        columns = {index + 1: column for index, column in source.colinfo_map.items()}
        self._book.unload_sheet(name)
        return grid.sheet_with(
            merges,
            styles=looks,
            hidden_rows=frozenset(number for number, row in rows.items() if row.hidden),
            hidden_columns=frozenset(number for number, column in columns.items() if column.hidden),
            row_levels={number: row.outline_level for number, row in rows.items() if row.outline_level},
            column_levels={number: c.outline_level for number, c in columns.items() if c.outline_level},
            column_widths={number: column.width / _UNITS_A_CHARACTER for number, column in columns.items()},
            named_areas=list(self._defined_names(name)),
        )

    def _value(self, kind: int, value: Any, style: Style) -> Value | Marked:
        if kind == xlrd.XL_CELL_TEXT:
            return label(value)
        if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return stored(value, style.number_format, bool(self._book.datemode))
        if kind == xlrd.XL_CELL_ERROR:
            return ErrorValue(ERRORS.get(value, "#N/A"))
        return bool(value) if kind == xlrd.XL_CELL_BOOLEAN else None

    def _joined(self, text: str, runs: list[tuple[int, int]]) -> str:
        fonts = self._book.font_list
        return with_runs(
            text,
            [(start, font < len(fonts) and fonts[font].escapement == _SUPERSCRIPT) for start, font in runs],
        )

    def _style_of(self, number: int) -> Style:
        if number >= len(self._book.xf_list):
            return PLAIN
        style = self._book.xf_list[number]
        font, border = self._book.font_list[style.font_index], style.border
        lines = (
            border.top_line_style,
            border.left_line_style,
            border.bottom_line_style,
            border.right_line_style,
        )
        color = self._color(font.colour_index)
        return Style(
            number_format=self._format(style.format_key),
            bold=font.weight >= BOLD_WEIGHT,
            italic=bool(font.italic),
            indent=style.alignment.indent_level,
            align=ALIGNMENTS.get(style.alignment.hor_align, ""),
            fill=self._color(style.background.pattern_colour_index) if style.background.fill_pattern else "",
            color=unless_black(color),
            borders="".join(side for side, line in zip("tlbr", lines, strict=True) if line),
        )

    def _format(self, key: int) -> str:
        if key in BUILT_IN_FORMATS and key not in _LOCAL_CURRENCY_FORMATS:
            return BUILT_IN_FORMATS[key]
        code = getattr(self._book.format_map.get(key), "format_str", None) or "General"
        return "General" if code.lower() == "general" else code

    def _color(self, index: int) -> str:
        return bytes(self._book.colour_map.get(index) or ()).hex().upper()

    def _defined_names(self, sheet: str) -> Iterator[NamedArea]:
        for defined in self._book.name_obj_list:
            is_users = not (defined.builtin or defined.hidden or defined.name.startswith("_xl"))
            result = getattr(defined, "result", None)
            if is_users and result and result.kind == xlrd.oREF and result.value:
                first, last, top, bottom, left, right = result.value[0].coords
                if len(result.value) == 1 and first >= 0 and self._book.sheet_names()[first:last] == [sheet]:
                    yield NamedArea(defined.name, Area(sheet, top + 1, left + 1, bottom, right))
