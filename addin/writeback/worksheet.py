"""A worksheet's two ends. The cells between them may be a gigabyte, and are never parsed."""

import re
import zlib
from functools import cached_property

from lxml import etree

from ...core.ooxml.package import Element, is_on
from ...core.sheets.own_output import ANSWERS_COLUMNS
from ...core.sheets.source import damaged
from .parts import Parts

# The children of <worksheet> from the conditional formats on, in the order that Excel demands.
ORDER = (
    *("conditionalFormatting", "dataValidations", "hyperlinks", "printOptions", "pageMargins", "pageSetup"),
    *("headerFooter", "rowBreaks", "colBreaks", "customProperties", "cellWatches", "ignoredErrors"),
    *("smartTags", "drawing", "legacyDrawing", "legacyDrawingHF", "drawingHF", "picture", "AlternateContent"),
    *("oleObjects", "controls", "webPublishItems", "tableParts", "extLst"),
)

_PREFIX = rb"(?:[\w.-]{1,40}:)?"
_ROOT = re.compile(rb"<(" + _PREFIX + rb")worksheet\b[^<>]*>")
_END_OF_CELLS = re.compile(rb"</%bsheetData\s{0,40}>|<%bsheetData\s{0,40}/>" % (_PREFIX, _PREFIX))
_LONGEST_END_TAG = 100
_FIRST_ROW_WITHIN_BYTES = 65_536
_FED_BYTES = 2_048


class Worksheet:
    def __init__(self, parts: Parts, part: str) -> None:
        self.parts = parts
        self.part = part

    def first_cells(self) -> list[Element]:
        """As many cells from the start of the sheet as the Answers sheet has columns."""
        parser = etree.XMLPullParser(tag="{*}c", resolve_entities=False, recover=True)
        cells: list[Element] = []
        for start in range(0, len(self._start), _FED_BYTES):
            parser.feed(self._start[start : start + _FED_BYTES])
            cells += [cell for _, cell in parser.read_events()]
            if len(cells) >= len(ANSWERS_COLUMNS):
                break
        return cells[: len(ANSWERS_COLUMNS)]

    def mentions(self, word: bytes) -> bool:
        """Whether the word occurs after the cells."""
        return word in self._split[1]

    @property
    def checksum(self) -> int:
        """Of everything up to the last cell, which highlights leave alone."""
        return self._split[2]

    @property
    def refuses_formats(self) -> bool:
        guard = self.ending.find("{*}sheetProtection")
        return guard is not None and is_on(guard.get("sheet")) and is_on(guard.get("formatCells", "1"))

    @cached_property
    def ending(self) -> Element:
        """The root, with an empty <sheetData> and all that follows it. Call `save` after changing it."""
        root = _ROOT.search(self._start)
        if not root:
            raise damaged(self.parts.name, f"its part {self.part} is no worksheet")
        return self.parts.parse(self._start[: root.end()] + b"<%bsheetData/>" % root[1] + self._split[1])

    def save(self) -> None:
        # ASCII fits whichever encoding the part declares.
        xml = etree.tostring(self.ending, encoding="ascii")
        self.parts.put(self.part, _END_OF_CELLS.split(xml, maxsplit=1)[1], keep=self._split[0])

    @cached_property
    def _start(self) -> bytes:
        with self.parts.open(self.part) as stream:
            start = stream.read(_FIRST_ROW_WITHIN_BYTES)
        self.parts.refuse_entities(start)
        return start

    @cached_property
    def _split(self) -> tuple[int, bytes, int]:
        """The length of the part up to the end of its cells, the rest of it, and the checksum."""
        chunks = self.parts.chunks(self.part)
        length, checksum, held = 0, 0, b""
        for chunk in chunks:
            held += chunk
            if end := b"sheetData" in held and _END_OF_CELLS.search(held):
                rest = b"".join([held[end.end() :], *chunks])
                return length + end.end(), rest, zlib.crc32(held[: end.end()], checksum)
            passed, held = held[:-_LONGEST_END_TAG], held[-_LONGEST_END_TAG:]
            length, checksum = length + len(passed), zlib.crc32(passed, checksum)
        return length, b"", checksum
