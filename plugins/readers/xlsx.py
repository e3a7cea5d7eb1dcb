"""Excel workbooks."""

from io import BytesIO
from pathlib import Path

from openpyxl import load_workbook

from ...core.address import Area
from ...core.sheet import Sheet, Style, Workbook


def read(path: Path) -> Workbook:
    data = path.read_bytes()
    book = load_workbook(BytesIO(data), data_only=True)
    written = load_workbook(BytesIO(data))

    def load(name: str) -> Sheet:
        sheet = book[name]
        rows, styles, formulas = {}, {}, {}
        for (row, column), cell in sorted(sheet._cells.items()):
            looks = styles.setdefault(row, [])
            looks += [Style()] * (column - 1 - len(looks))
            sides = (cell.border.top, cell.border.left, cell.border.bottom, cell.border.right)
            fill = cell.fill.fgColor.rgb if cell.fill.patternType else ""
            looks.append(
                Style(
                    cell.number_format,
                    bool(cell.font.b),
                    bool(cell.font.i),
                    int(cell.alignment.indent),
                    cell.alignment.horizontal or "",
                    fill[-6:] if isinstance(fill, str) else "",
                    borders="".join(s for s, side in zip("tlbr", sides) if side and side.style),
                )
            )
            if cell.value is not None and str(cell.value).strip():
                values = rows.setdefault(row, [])
                values += [None] * (column - 1 - len(values)) + [cell.value]
        for (row, column), cell in sorted(written[name]._cells.items()):
            if cell.data_type == "f" and isinstance(cell.value, str):
                formulas.setdefault(row, {})[column] = cell.value
        return Sheet(
            name,
            rows,
            styles,
            formulas,
            [Area.parse(str(merge), name) for merge in sheet.merged_cells.ranges],
            frozenset(row for row, size in sheet.row_dimensions.items() if size.hidden),
            row_levels={r: s.outlineLevel for r, s in sheet.row_dimensions.items() if s.outlineLevel},
        )

    return Workbook(path.name, tuple(sheet.title for sheet in book.worksheets), load, book.active.title)
