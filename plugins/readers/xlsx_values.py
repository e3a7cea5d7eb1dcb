"""The values of a worksheet, read by calamine one block of rows at a time.

calamine is never shown the user's file. It gets a small workbook made of one block, because it lays a
sheet out as a full rectangle (a cell at XFD2000 would cost a gigabyte), refuses some packages that Excel
opens, and drops superscripts. It lets go of the GIL, so it reads a block while the next is unpacked.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from io import BytesIO
from itertools import chain, islice
from typing import Any, NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError

from ...core.ooxml.strings import escaped, text_of
from ...core.sheets.address import column_number
from ...core.sheets.grid import Grid
from ...core.sheets.marks import Marked, label
from ...core.sheets.stored_numbers import Kind, day_or_moment, figure
from ...core.sheets.values import ErrorValue
from .xlsx_blocks import FILLED_CELL, Block

_THREADS = 2
_BLOCKS_AHEAD = 4
_FREE_CELLS = 100_000  # a rectangle that costs nothing, however empty
_CELLS_A_BYTE = 2  # a larger one may be about 60 times the cells that its XML can hold

# calamine is given no shared strings: it hands back this character and the string's number.
_SHARED = "\ue000"
_AS_REFERENCE = b't="str"><v>' + _SHARED.encode()
_SHARED_CELL = re.compile(rb't="s"[^<>]*(?<!/)>\s*(?:<f\b[^<>]*>[^<]*(?:</f>\s*)?)?<v\b[^<>]*(?<!/)>')
_INLINE = re.compile(rb"<is>((?:[^<]++|<(?!/?is>))*+)</is>")
_EMPTY_CELL = re.compile(rb"<c [^<>]*/>")

_FORMAT_IDS: dict[Kind, bytes] = {"figure": b"0", "date": b"22", "duration": b"46"}
_LINKS = (
    b'<Relationships><Relationship Id="a" Target="%b" '
    b'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%b"/></Relationships>'
)
_WORKBOOK = (
    b'<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">'
    b'<workbookPr date1904="%d"/><sheets><sheet name="a" sheetId="1" r:id="a"/></sheets></workbook>'
)


class _Parsed(NamedTuple):
    """What calamine made of a block. With `addresses`, its cells were listed down one column."""

    sheet: CalamineSheet
    addresses: list[tuple[int, int]] | None


class _Values(dict[Any, Any]):
    """What each thing that calamine gives stands for. Equal cells share one object, to spare memory."""

    def __init__(self, shared: Sequence[str]) -> None:
        self._shared = shared
        self.has_marks = False

    def __missing__(self, given: Any) -> Any:
        value = given
        if isinstance(given, str):
            if given.startswith(_SHARED) and given[1:].strip().isdecimal():
                value = label(text_of(self._shared[int(given[1:])]))
            else:
                value = label(given.replace("\r\n", "\n"))
            self.has_marks |= isinstance(value, Marked)
        elif isinstance(given, float):
            value = figure(given)
        elif isinstance(given, datetime):
            value = day_or_moment(given.replace(tzinfo=None))
        self[given] = value
        return value

    def of(self, row: list[Any]) -> list[Any]:
        # Fractions are too many to remember, True equals 1.0 as a key, and an error cannot be one.
        try:
            return [v if (type(v) is float and v % 1.0 > 0.0) or type(v) is bool else self[v] for v in row]
        except TypeError:
            return [ErrorValue(v.value) if isinstance(v, CellError) else self.of([v])[0] for v in row]


class ValueReader:
    """Reads the sheets of one workbook. `kinds` says which of its cell styles are dates."""

    def __init__(self, shared: Sequence[str], kinds: Sequence[Kind], from_1904: bool) -> None:
        self._shared = shared
        styles = b"".join(b'<xf numFmtId="%b"/>' % _FORMAT_IDS[kind] for kind in kinds)
        frame = BytesIO()
        with ZipFile(frame, "w") as package:
            package.writestr("_rels/.rels", _LINKS % (b"xl/workbook.xml", b"officeDocument"))
            package.writestr("xl/_rels/workbook.xml.rels", _LINKS % (b"worksheets/a.xml", b"worksheet"))
            package.writestr("xl/workbook.xml", _WORKBOOK % from_1904)
            package.writestr("xl/styles.xml", b"<styleSheet><cellXfs>%b</cellXfs></styleSheet>" % styles)
        self._frame = frame.getvalue()

    def fill(self, grid: Grid, blocks: Iterator[Block]) -> bool:
        """Put the blocks' values in the grid, and tell whether any has a footnote mark."""
        values = _Values(self._shared)
        for sheet, addresses in self._parsed(blocks):
            if sheet.start is None:
                continue
            top, left = sheet.start
            rows = sheet.to_python(preserve_errors=True, empty_as_none=True)
            if addresses is None:
                margin = [None] * left
                for number, row in enumerate(rows, top + 1):
                    grid.add_row(number, margin + values.of(row) if left else values.of(row))
            else:
                listed = zip(addresses[top:], values.of([row[0] for row in rows]), strict=False)
                filled = [(address, value) for address, value in listed if value is not None]
                grid.reserve(sum(dict(address for address, _ in filled).values()))
                for address, value in filled:
                    grid.put(*address, value)
        return values.has_marks

    def _parsed(self, blocks: Iterator[Block]) -> Iterable[_Parsed]:
        first = list(islice(blocks, 2))
        if len(first) < 2:
            yield from map(self._parse, first)
            return
        from concurrent.futures import Future, ThreadPoolExecutor

        with ThreadPoolExecutor(_THREADS) as pool:
            pending: deque[Future[_Parsed]] = deque()
            for block in chain(first, blocks):
                pending.append(pool.submit(self._parse, block))
                if len(pending) > _BLOCKS_AHEAD:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)

    def _parse(self, block: Block) -> _Parsed:
        xml, addresses = (block.xml, None) if _is_compact(block) else _listed(block.xml)
        workbook = BytesIO(self._frame)
        with ZipFile(workbook, "a") as package, package.open("xl/worksheets/a.xml", "w") as part:
            part.write(b"<worksheet><sheetData>")
            part.write(_with_plain_strings(xml))
            part.write(b"</sheetData></worksheet>")
        workbook.seek(0)
        sheet = CalamineWorkbook.from_filelike(workbook).get_sheet_by_index(0, load_merged_cells=False)
        return _Parsed(sheet, addresses)


def _is_compact(block: Block) -> bool:
    """Whether every cell lies in a rectangle that is not much larger than the block's content."""
    first, last = min(block.numbers), max(block.numbers)
    height = last - first + 1
    width = max(_FREE_CELLS, _CELLS_A_BYTE * len(block.xml)) // height
    letters = sum(width >= columns for columns in (26, 702, 18_278))
    digits = max(2, len(str(height)) - 1)
    leads = [
        rb"%d\d{%d}" % (lead, digits) if lead else rb"\d{1,%d}" % digits
        for lead in range(first // 10**digits, last // 10**digits + 1)
    ]
    outside = rb'<c r="(?![A-Z]{1,%d}+(?:%b)")' % (letters, b"|".join(leads))
    return letters > 0 and not re.search(outside, block.xml)


def _listed(xml: bytes) -> tuple[bytes, list[tuple[int, int]]]:
    """The same cells moved to A1, A2 and so on, and the row and column that each came from."""
    addresses = []

    def move(cell: re.Match[bytes]) -> bytes:
        addresses.append((int(cell[2]), column_number(cell[1].decode())))
        return b'<c r="A%d"' % len(addresses)

    return FILLED_CELL.sub(move, _EMPTY_CELL.sub(b"", xml)), addresses


def _with_plain_strings(xml: bytes) -> bytes:
    xml = xml.replace(b't="s"><v>', _AS_REFERENCE)
    if b't="s"' in xml:
        xml = _SHARED_CELL.sub(_AS_REFERENCE, xml).replace(b't="s"', b't="str"')
    if b"superscript" in xml:
        xml = _INLINE.sub(_as_one_run, xml)
    return xml.replace(b"<t>", b'<t xml:space="preserve">') if b"i" in xml else xml


def _as_one_run(inline: re.Match[bytes]) -> bytes:
    return b"<is><t>%b</t></is>" % escaped(text_of(inline[1].decode())).encode()
