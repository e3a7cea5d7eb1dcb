"""An .xlsx copy of a workbook in another format, so that an answer has somewhere to go.

It holds what Cellcite reads: values, number formats, looks, merges and hidden lines. Formulas become values.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cache
from io import BytesIO
from zipfile import ZipFile

from ...core.errors import WriteError
from ...core.sheets.address import LAST_COLUMN, LAST_ROW, as_sheet_name, column_letters
from ...core.sheets.sheet import PLAIN, Sheet, Style, Workbook
from .markup import MAIN, RELATIONS, value_cell
from .styles import WrittenStyle
from .workbook import Draft

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_BLANK = {
    "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/><Override PartName="/xl/workbook.xml"'
    ' ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}/relationships">'
    f'<Relationship Id="rId1" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_PACKAGE}/relationships"/>',
    "xl/workbook.xml": f'<workbook xmlns="{MAIN}">'
    '<bookViews><workbookView activeTab="{active}"/></bookViews><sheets/></workbook>',
}
# Without a format of its own, each of these would show as a bare number.
_FORMATS: dict[type, str] = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_COLUMN_WIDTH = 14


def as_xlsx(workbook: Workbook) -> bytes:
    active = workbook.sheet_names.index(workbook.active) if workbook.active else 0
    blank = BytesIO()
    with ZipFile(blank, "w") as package:
        for part, xml in _BLANK.items():
            package.writestr(part, xml.format(active=active))
    draft = Draft(workbook.name, blank.getvalue())

    @cache
    def number_of(style: Style, kind: type) -> int:
        if style.number_format == "General":
            style = replace(style, number_format=_FORMATS.get(kind, "General"))
        return draft.styles.number_of(WrittenStyle(**vars(style)))

    for name in workbook.sheet_names:
        if as_sheet_name(name) != name:
            raise WriteError(f"Excel allows no sheet named {name!r}. Rename it, and ask again.")
        xml = "".join(_worksheet(workbook.sheet(name), number_of))
        draft.add_sheet(name, xml.encode(), hidden=name in workbook.hidden)
    return draft.parts.zipped()


def _worksheet(sheet: Sheet, number_of: Callable[[Style, type], int]) -> Iterator[str]:
    if sheet.extent.bottom > LAST_ROW or sheet.extent.right > LAST_COLUMN:
        raise WriteError(
            f"The sheet {sheet.name!r} has more rows or columns than an .xlsx workbook can hold."
        )
    yield f'<worksheet xmlns="{MAIN}"><dimension ref="{sheet.extent.a1}"/><cols>'
    for column in sheet.extent.columns:
        flags = _flags(column in sheet.hidden_columns, sheet.column_levels.get(column, 0))
        width = sheet.column_widths.get(column, _COLUMN_WIDTH)
        yield f'<col min="{column}" max="{column}" width="{width}" customWidth="1"{flags}/>'
    yield "</cols><sheetData>"
    for row, values in sheet.rows.items():
        styles = [*sheet.styles.get(row, ()), *[PLAIN] * len(values)]
        cells = "".join(
            value_cell(
                f"{column_letters(column)}{row}",
                number_of(style, type(value)),
                value,
                mark=sheet.marks.get((row, column), ""),
            )
            for column, (value, style) in enumerate(zip(values, styles, strict=False), 1)
            if value is not None
        )
        yield f'<row r="{row}"{_flags(row in sheet.hidden_rows, sheet.row_levels.get(row, 0))}>{cells}</row>'
    merges = "".join(f'<mergeCell ref="{merge.a1}"/>' for merge in sheet.merges)
    yield f"</sheetData>{merges and f'<mergeCells>{merges}</mergeCells>'}</worksheet>"


def _flags(hidden: bool, level: int) -> str:
    return ' hidden="1"' * hidden + f' outlineLevel="{level}"' * bool(level)
