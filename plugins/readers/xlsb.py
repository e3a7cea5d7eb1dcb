"""Excel binary workbooks. Record numbers and layouts are from [MS-XLSB], sections 2.3 and 2.4.

No library gives this format's number formats or hidden rows, and the walk that finds them passes every
value, so it reads those too. Formulas are stored compiled; only their values are read.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from struct import pack, unpack_from

from ...core import limits
from ...core.ooxml.package import Package, linked
from ...core.sheets.address import Area
from ...core.sheets.grid import Grid
from ...core.sheets.marks import Marked, label, with_runs
from ...core.sheets.sheet import PLAIN, Sheet, Style, Workbook
from ...core.sheets.source import contents, parsing, workbook_of
from ...core.sheets.stored_numbers import BUILT_IN_FORMATS, ERRORS, stored
from ...core.sheets.values import ErrorValue, Value
from .looks import ALIGNMENTS, BOLD_WEIGHT, STYLED_COLUMNS, Columns, unless_black

_ROW, _BLANK, _SHORT_NUMBER, _SHARED_TEXT, _RICH_TEXT = 0, 1, 2, 7, 62
# Each is a constant and a formula.
_ERROR, _BOOLEAN, _NUMBER, _TEXT = (3, 11), (4, 10), (5, 9), (6, 8)
_CELLS = frozenset({_BLANK, _SHORT_NUMBER, _SHARED_TEXT, _RICH_TEXT, *_ERROR, *_BOOLEAN, *_NUMBER, *_TEXT})
_NEXT_CELLS = range(12, 19)  # records 1 to 7 without a column, for the cell after the last
_STRING, _FONT, _FORMAT, _FILL, _BORDER, _STYLE, _COLUMNS = 19, 43, 44, 45, 46, 47, 60
_BOOK_SETTINGS, _SHEET, _BOOK_VIEW, _MERGE, _CELL_STYLES_START = 153, 156, 158, 176, 617
_BORDER_OFFSETS = {"t": 1, "l": 21, "b": 11, "r": 31}
_NO_TEXT = 0xFFFFFFFF
_SUPERSCRIPT = 1


def read(path: Path) -> Workbook:
    data = contents(path, "xlsb")
    with parsing(path.name):
        return _Reader(Package(path.name, data)).workbook()


class _Reader:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._part = package.main_part("xl/workbook.bin")
        self._links = package.links(self._part)
        self._parts: dict[str, str] = {}
        self._from_1904 = False

    def workbook(self) -> Workbook:
        names, hidden, tab = [], [], 0
        for kind, body in _records(self._package.read(self._part)):
            if kind == _SHEET:
                link_id, end = _text(body, 8)
                names.append(name := _text(body, end)[0])
                hidden += [name] if body[0] else []
                if (link := self._links.get(link_id)) and link.kind == "worksheet":
                    self._parts[name] = link.part
            elif kind == _BOOK_SETTINGS:
                self._from_1904 = bool(body[0] & 1)
            elif kind == _BOOK_VIEW:
                (tab,) = unpack_from("<I", body, 24)
        active = names[tab] if tab < len(names) else ""
        return workbook_of(self._package.name, list(self._parts), self._sheet, active, hidden)

    def _sheet(self, name: str) -> Sheet:
        grid, columns = Grid(name), Columns()
        looks: dict[int, list[Style]] = {}
        merges, hidden, levels = [], set(), {}
        row, index = 1, -1
        for kind, body in _records(self._package.read(self._parts[name], limits.UNPACKED_BYTES)):
            if kind in _NEXT_CELLS:
                kind, body = kind - _NEXT_CELLS.start + _BLANK, pack("<I", index + 1) + body
            if kind in _CELLS:
                index, number = unpack_from("<II", body)
                style = self._styles.get(number & 0xFFFFFF, PLAIN)
                grid.put(row, index + 1, self._value(kind, body, style))
                if (
                    len(styles := looks.setdefault(row, []))
                    <= index
                    < max(STYLED_COLUMNS, len(grid.rows.get(row, ())))
                ):
                    styles += [*[PLAIN] * (index - len(styles)), style]
            elif kind == _ROW:
                row, index = unpack_from("<I", body)[0] + 1, -1
                if body[11] & 0x10:
                    hidden.add(row)
                if level := body[11] & 7:
                    levels[row] = level
            elif kind == _COLUMNS:
                first, last, width, _, flags = unpack_from("<IIIIH", body)
                columns.add(first + 1, last + 1, width / 256, bool(flags & 1), flags >> 8 & 7)
            elif kind == _MERGE:
                top, bottom, left, right = unpack_from("<IIII", body)
                merges.append(Area(name, top + 1, left + 1, bottom + 1, right + 1))
        return grid.sheet_with(
            merges, styles=looks, hidden_rows=frozenset(hidden), row_levels=levels, **columns.fields()
        )

    def _value(self, kind: int, body: bytes, style: Style) -> Value | Marked:
        if kind in _NUMBER or kind == _SHORT_NUMBER:
            number = unpack_from("<d", body, 8)[0] if kind in _NUMBER else _short_number(body[8:12])
            return stored(number, style.number_format, self._from_1904)
        if kind == _SHARED_TEXT:
            return self._strings[int.from_bytes(body[8:12], "little")]
        if kind in _TEXT:
            return label(_text(body, 8)[0])
        if kind in _ERROR:
            return ErrorValue(ERRORS.get(body[8], "#N/A"))
        if kind in _BOOLEAN:
            return bool(body[8])
        return self._rich_text(body[8:]) if kind == _RICH_TEXT else None

    def _rich_text(self, body: bytes) -> str | Marked | None:
        text, end = _text(body, 1)
        if not body[0] & 1:
            return label(text)
        count, fonts = unpack_from("<I", body, end)[0], self._style_records[_FONT]
        runs = [unpack_from("<HH", body, end + 4 + 4 * run) for run in range(count)]
        return label(
            with_runs(text, [(at, font < len(fonts) and fonts[font][6] == _SUPERSCRIPT) for at, font in runs])
        )

    def _linked_records(self, kind: str) -> Iterator[tuple[int, bytes]]:
        part = linked(self._links, kind)
        return _records(self._package.read(part, limits.TEXT_BYTES) if part else b"")

    @cached_property
    def _strings(self) -> list[str | Marked | None]:
        return [
            self._rich_text(body) for kind, body in self._linked_records("sharedStrings") if kind == _STRING
        ]

    @cached_property
    def _style_records(self) -> dict[int, list[bytes]]:
        found: dict[int, list[bytes]] = {kind: [] for kind in (_FONT, _FORMAT, _FILL, _BORDER, _STYLE)}
        for kind, body in self._linked_records("styles"):
            if kind == _CELL_STYLES_START:  # The named styles before it use the same record.
                found[_STYLE].clear()
            elif kind in found:
                found[kind].append(body)
        return found

    @cached_property
    def _styles(self) -> dict[int, Style]:
        records = self._style_records
        formats = BUILT_IN_FORMATS | {
            unpack_from("<H", body)[0]: _text(body, 2)[0] for body in records[_FORMAT]
        }
        styles = {}
        for number, body in enumerate(records[_STYLE]):
            _, format_id, font_id, fill_id, border_id, _, indent, flags = unpack_from("<5HBBB", body)
            font, fill, border = records[_FONT][font_id], records[_FILL][fill_id], records[_BORDER][border_id]
            color = font[16:19].hex().upper()
            styles[number] = Style(
                number_format=formats.get(format_id, "General"),
                bold=unpack_from("<H", font, 4)[0] >= BOLD_WEIGHT,
                italic=bool(font[2] & 2),
                indent=indent,
                align=ALIGNMENTS.get(flags & 7, ""),
                fill=fill[8:11].hex().upper() if fill[0] == 1 else "",
                color=unless_black(color),
                borders="".join(side for side, at in _BORDER_OFFSETS.items() if border[at]),
            )
        return styles


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each record's number and body. The number and the size are written seven bits to a byte."""
    at = 0
    while at < len(data):
        kind = data[at]
        if kind & 0x80:
            at += 1
            kind = kind & 0x7F | data[at] << 7
        size = 0
        for shift in (0, 7, 14, 21):
            at += 1
            size |= (data[at] & 0x7F) << shift
            if not data[at] & 0x80:
                break
        at += 1 + size
        if at > len(data):
            raise ValueError("a record is cut short")
        yield kind, data[at - size : at]


def _text(body: bytes, at: int) -> tuple[str, int]:
    """A counted string, and where it ends."""
    (length,) = unpack_from("<I", body, at)
    end = at + 4 + (0 if length == _NO_TEXT else 2 * length)
    return body[at + 4 : end].decode("utf-16-le", "replace"), end


def _short_number(packed: bytes) -> float:
    """An RkNumber: 30 bits of an integer or of a double, perhaps in hundredths."""
    bits = int.from_bytes(packed, "little", signed=True)
    number: float = (
        bits >> 2 if bits & 2 else unpack_from("<d", b"\0\0\0\0" + bytes([packed[0] & 0xFC]) + packed[1:])[0]
    )
    return number / 100 if bits & 1 else number
