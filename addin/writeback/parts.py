"""A workbook's zip with some parts changed. The others are copied as they are, still compressed."""

import struct
from collections.abc import Iterable, Iterator
from copy import copy
from io import BytesIO
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree

from ...core.ooxml.package import Element, Package
from ...core.sheets.source import damaged

_CHUNK_BYTES = 1 << 20
# On a long sheet this takes a third of the time of zlib's default, for a file about a tenth larger.
_COMPRESSION = 4
_LOCAL_HEADER = struct.Struct("<4s22xHH")
_SIZES_FOLLOW_THE_DATA = 0x08


class Parts(Package):
    """Reading always gives a part as it was; `zipped` gives the whole with every change."""

    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(name, data)
        self._data = data
        self._changes: dict[str, tuple[str, int, Element | bytes]] = {}

    @property
    def changed(self) -> bool:
        return bool(self._changes)

    def has(self, part: str) -> bool:
        return part in self or part.lower() in self._changes

    def edit(self, part: str) -> Element:
        """The root of a part, which will be saved as the caller leaves it."""
        if part.lower() not in self._changes:
            self.put(part, self.tree(part))
        return self._changes[part.lower()][2]

    def put(self, part: str, content: Element | bytes, keep: int = 0) -> None:
        """Add a part, or replace all of one but its first `keep` bytes."""
        self._changes[part.lower()] = (part, keep, content)

    def chunks(self, part: str) -> Iterator[bytes]:
        with self.open(part) as stream:
            yield from iter(lambda: stream.read(_CHUNK_BYTES), b"")

    def zipped(self) -> bytes:
        replaced = {self._parts[key]: key for key in self._changes if key in self._parts}
        buffer = BytesIO()
        with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as target:
            target.comment = self._zip.comment
            for entry in self._zip.infolist():
                if entry in replaced:
                    self._write(target, entry.filename, replaced[entry], entry.file_size)
                else:
                    self._copy(target, buffer, entry)
            for key, (part, _, _) in self._changes.items():
                if key not in self._parts:
                    self._write(target, part, key, 0)
        return buffer.getvalue()

    def _write(self, target: ZipFile, name: str, key: str, former_size: int) -> None:
        part, keep, content = self._changes[key]
        if not isinstance(content, bytes):
            content = etree.tostring(content, xml_declaration=True, encoding="UTF-8", standalone=True)
        with target.open(name, "w", force_zip64=former_size + len(content) > ZIP64_LIMIT) as stream:
            for chunk in first_bytes(self.chunks(part), keep) if keep else ():
                stream.write(chunk)
            stream.write(content)

    def _copy(self, target: ZipFile, buffer: BytesIO, entry: ZipInfo) -> None:
        """zipfile has no call for this, so the entry is written here and entered in its directory."""
        mark, name_length, extra_length = _LOCAL_HEADER.unpack_from(self._data, entry.header_offset)
        start = entry.header_offset + _LOCAL_HEADER.size + name_length + extra_length
        if mark != b"PK\x03\x04" or start + entry.compress_size > len(self._data):
            raise damaged(self.name, f"its part {entry.filename} is broken")
        moved = copy(entry)
        moved.header_offset, moved.extra = buffer.tell(), b""
        moved.flag_bits &= ~_SIZES_FOLLOW_THE_DATA
        buffer.write(moved.FileHeader())
        buffer.write(memoryview(self._data)[start : start + entry.compress_size])
        target.filelist.append(moved)
        target.start_dir = buffer.tell()


def first_bytes(chunks: Iterable[bytes], count: int) -> Iterator[bytes]:
    for chunk in chunks:
        yield chunk[:count]
        count -= len(chunk)
        if count <= 0:
            return
