"""A worksheet's XML, cut into blocks of whole rows that byte scans can rely on.

An XML parser needs three seconds for a million cells, so nothing here builds a tree. Writers differ in
prefixes, quotes and the order of attributes, and may leave addresses out: a block that does is respelled,
so that every row starts `<row r="7"` and every cell `<c r="B7"`.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from ...core import limits
from ...core.ooxml.package import Package
from ...core.sheets.address import LAST_COLUMN, LAST_ROW, column_letters, column_number
from ...core.sheets.source import damaged

BLOCK_BYTES = 1 << 20
_NEAR_THE_LAST_ROW = 1_000_000

ROW = re.compile(rb'<row r="(\d{1,9})"([^<>]*)>')
FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"(?![^<>]*/>)')
_DATA_START = re.compile(rb"<([\w.-]{1,40}:)?sheetData\b[^<>]*>")
_UNUSUAL_ROW = re.compile(rb'<row(?! r="[1-9])')
_UNUSUAL_CELL = re.compile(rb'<c(?! r="(?:[A-Z][A-Z]?+|[A-W][A-Z]{2}|X[A-E][A-Z]|XF[A-D])[1-9])[\s/>]')
_ROW_OR_CELL = re.compile(rb"<(row|c)(?=[\s/>])([^<>]*)>")
_ATTRIBUTE = re.compile(rb"""\s([\w:]+)\s*=\s*["']([^"']*)["']""")
_ADDRESS = re.compile(rb"\$?([A-Za-z]{1,3})\$?(\d+)")


def attributes(tag: bytes) -> dict[bytes, bytes]:
    return dict(_ATTRIBUTE.findall(tag))


class Block:
    """Whole `<row>` elements, about a megabyte of them."""

    def __init__(self, xml: bytes) -> None:
        self.xml = xml
        tags = ROW.findall(xml)
        self.numbers = [int(number) for number, _ in tags]
        self.has_formulas = b"f" in xml and b"<f" in xml
        # Hidden and outlined rows are rare, so only theirs are worth reading the attributes of.
        self.flagged = {
            int(number): attributes(rest) for number, rest in tags if b"hidden" in rest or b"outlineL" in rest
        }

    @cached_property
    def _spans(self) -> dict[int, tuple[int, int]]:
        starts = [match.start() for match in ROW.finditer(self.xml)]
        return dict(zip(self.numbers, zip(starts, [*starts[1:], len(self.xml)], strict=True), strict=True))

    def row(self, number: int) -> bytes:
        start, end = self._spans[number]
        return self.xml[start:end]


class SheetXml:
    """A worksheet part. `head` and `tail`, the XML around the rows, are known once `blocks` has ended."""

    def __init__(self, package: Package, part: str) -> None:
        self._package = package
        self._part = part
        self._prefix = b""
        self.head = self.tail = b""
        self.block_of: dict[int, Block] = {}

    def row(self, number: int) -> bytes:
        return self.block_of[number].row(number)

    def blocks(self) -> Iterator[Block]:
        last_row = rows = 0
        is_counted = False
        for written in self._cut():
            xml = self._unprefixed(written)
            if _UNUSUAL_ROW.search(xml) or _UNUSUAL_CELL.search(xml):
                xml = _respelled(xml, last_row)
            block = Block(xml)
            if block.numbers:
                last_row, rows = block.numbers[-1], rows + len(block.numbers)
                self._limit_rows(max(last_row, rows))
                expected = len(block.numbers) * self._package.size(self._part) / len(written)
                if expected > _NEAR_THE_LAST_ROW and not is_counted:
                    self._count_rows()
                    is_counted = True
                self.block_of.update(dict.fromkeys(block.numbers, block))
                yield block

    def rectangle(self) -> int:
        """The number of cells from A1 to the last row and column that hold anything."""
        height = width = 0
        for block in self.blocks():
            for letters, row in dict(FILLED_CELL.findall(block.xml)).items():
                height, width = max(height, int(row)), max(width, column_number(letters.decode()))
        return height * width

    def _count_rows(self) -> None:
        """Counting is many times quicker than reading, so a sheet that may be too long is counted first."""
        for rows in accumulate(xml.count(b"<%brow" % self._prefix) for xml in self._cut()):
            self._limit_rows(rows)

    def _limit_rows(self, rows: int) -> None:
        limits.enforce(rows, LAST_ROW, f"rows on a sheet of {self._package.name}")

    def _cut(self) -> Iterator[bytes]:
        name = self._package.name
        with self._package.open(self._part) as stream:
            buffer = b""
            while not (start := _DATA_START.search(buffer)):
                buffer += (more := stream.read(BLOCK_BYTES))
                limits.enforce(len(buffer), limits.ROW_BYTES, f"bytes before a sheet's first row in {name}")
                if not more:
                    raise damaged(name, f"{self._part} holds no rows")
            self._prefix = start[1] or b""
            self.head, buffer = self._unprefixed(buffer[: start.start()]), buffer[start.end() :]
            self._package.refuse_entities(self.head)
            row_start, data_end = b"<%brow" % self._prefix, b"</%bsheetData" % self._prefix
            end = 0 if start[0].endswith(b"/>") else buffer.find(data_end)
            while end < 0:
                if (cut := buffer.rfind(row_start)) > 0:
                    yield buffer[:cut]
                    buffer = buffer[cut:]
                limits.enforce(len(buffer), limits.ROW_BYTES, f"bytes in one row of {name}")
                buffer += (more := stream.read(BLOCK_BYTES))
                if not more:
                    raise damaged(name, f"{self._part} is cut short")
                end = buffer.find(data_end)
            yield buffer[:end]
            tail = buffer[end:] + stream.read(limits.PART_BYTES)
            limits.enforce(len(tail), limits.PART_BYTES, f"bytes after a sheet's last row in {name}")
            self.tail = self._unprefixed(tail)

    def _unprefixed(self, xml: bytes) -> bytes:
        if not self._prefix:
            return xml
        return xml.replace(b"<" + self._prefix, b"<").replace(b"</" + self._prefix, b"</")


def _respelled(xml: bytes, row: int) -> bytes:
    column = 0

    def respell(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        given = attributes(tag[2])
        address = given.pop(b"r", b"")
        if tag[1] == b"row":
            row, column = int(address or 0) or row + 1, 0
            address = b"%d" % row
        else:
            known = _ADDRESS.fullmatch(address)
            column = column_number(known[1].decode()) if known else column + 1
            limits.enforce(column, LAST_COLUMN, "columns in a row")
            address = b"%b%d" % (column_letters(column).encode(), row)
        rest = b"".join(b' %b="%b"' % pair for pair in sorted(given.items()))
        return b'<%b r="%b"%b%b>' % (tag[1], address, rest, b"/" * tag[2].endswith(b"/"))

    return _ROW_OR_CELL.sub(respell, xml)
