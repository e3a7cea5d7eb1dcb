"""Writes an .xlsx file as Excel spells it, with shared strings, fast enough for a full sheet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from cellcite.core.sheets.address import column_letters

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml"

PLAIN, BOLD, DATE, INDENTED = range(4)  # INDENTED + n is n steps in
_STYLES = (
    f'<styleSheet xmlns="{MAIN}"><fonts><font/><font><b/></font></fonts>'
    "<fills><fill><patternFill/></fill></fills><borders><border/></borders>"
    '<cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/><xf fontId="1"/><xf numFmtId="14"/>'
    + "".join(f'<xf applyAlignment="1"><alignment indent="{steps}"/></xf>' for steps in range(16))
    + '</cellXfs><cellStyles><cellStyle name="Normal" xfId="0"/></cellStyles></styleSheet>'
)


class Styled(NamedTuple):
    value: str | float
    style: int = PLAIN
    formula: str = ""


Row = Sequence[str | float | Styled | None]
Part = str | Iterable[str]


class Page(NamedTuple):
    """A sheet, from row 1."""

    rows: Iterable[Row]
    merges: Sequence[str] = ()


def write(path: Path, pages: dict[str, Page]) -> None:
    strings: dict[str, int] = {}
    sheets = {name: worksheet(_rows(page.rows, strings), page.merges) for name, page in pages.items()}
    pack(path, parts_of(sheets, strings))


def worksheet(rows: Iterable[str], merges: Sequence[str] = ()) -> Iterator[str]:
    yield f'<worksheet xmlns="{MAIN}"><sheetData>'
    yield from rows
    yield "</sheetData>"
    if merges:
        yield "<mergeCells>" + "".join(f'<mergeCell ref="{merge}"/>' for merge in merges) + "</mergeCells>"
    yield "</worksheet>"


def parts_of(sheets: dict[str, Part], strings: Iterable[str] = ()) -> dict[str, Part]:
    """A workbook's parts by name. `strings` is read only once the sheets have been."""
    numbers = range(1, len(sheets) + 1)
    kinds = {f"worksheets/sheet{n}.xml": "worksheet" for n in numbers}
    kinds |= {"styles.xml": "styles", "sharedStrings.xml": "sharedStrings"}
    listed = (f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(sheets, 1))
    types = (
        f'<Override PartName="/xl/{part}" ContentType="{CONTENT}.{kind}+xml"/>'
        for part, kind in (kinds | {"workbook.xml": "sheet.main"}).items()
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{"".join(types)}</Types>',
        "_rels/.rels": _links({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _links(kinds),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>{"".join(listed)}</sheets>'
        "</workbook>",
        "xl/styles.xml": _STYLES,
        **{f"xl/worksheets/sheet{n}.xml": xml for n, xml in enumerate(sheets.values(), 1)},
        "xl/sharedStrings.xml": _shared(strings),
    }


def pack(path: Path, parts: dict[str, Part]) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED) as package:
        for name, xml in parts.items():
            with package.open(name, "w") as part:
                for piece in [xml] if isinstance(xml, str) else xml:
                    part.write(piece.encode())


def _links(kinds: dict[str, str]) -> str:
    links = (
        f'<Relationship Id="rId{n}" Type="{LINKS}/{kind}" Target="{part}"/>'
        for n, (part, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(links)}</Relationships>'


def _shared(strings: Iterable[str]) -> Iterator[str]:
    yield from chain([f'<sst xmlns="{MAIN}">'], (f"<si><t>{escape(text)}</t></si>" for text in strings))
    yield "</sst>"


def _rows(rows: Iterable[Row], strings: dict[str, int]) -> Iterator[str]:
    for number, row in enumerate(rows, 1):
        cells = (
            f'<c r="{column_letters(column)}{number}"{_content(cell, strings)}</c>'
            for column, cell in enumerate(row, 1)
            if cell is not None
        )
        yield f'<row r="{number}">{"".join(cells)}</row>'


def _content(cell: str | float | Styled, strings: dict[str, int]) -> str:
    value, style, formula = cell if isinstance(cell, Styled) else (cell, PLAIN, "")
    look = f' s="{style}"' if style else ""
    if isinstance(value, str):
        return f'{look} t="s"><v>{strings.setdefault(value, len(strings))}</v>'
    return f"{look}><f>{formula}</f><v>{value}</v>" if formula else f"{look}><v>{value}</v>"
