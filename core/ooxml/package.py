"""The zip of XML parts that an .xlsx, .xlsb or .ods file is, opened within the limits."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import IO, Any, NamedTuple
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree

from .. import limits
from ..errors import InputError, LimitError
from ..sheets.source import damaged, parsing, password_protected

Element = Any  # lxml ships no types
_ENCRYPTED_FLAG = 1
_FED_BYTES = 1 << 16


class Link(NamedTuple):
    """A relationship from one part to another. `kind` is the last word of its type, such as "table"."""

    kind: str
    part: str


class Package:
    """The parts of a zip held in memory. Their names are matched in any letter case, as Excel does."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        try:
            self._zip = ZipFile(BytesIO(data))
        except BadZipFile:
            raise damaged(name, "it is cut short, or is no workbook") from None
        entries = self._zip.infolist()
        self._parts = {entry.filename.replace("\\", "/").lstrip("/").lower(): entry for entry in entries}
        if any(entry.flag_bits & _ENCRYPTED_FLAG for entry in entries):
            raise password_protected(name)
        # zipfile never gives more of a part than its declared size, so the declarations can be trusted.
        unpacked = sum(entry.file_size for entry in entries)
        allowed = max(limits.PACKING_RATIO_FROM_BYTES, limits.PACKING_RATIO * len(data))
        limits.enforce(unpacked, min(allowed, limits.UNPACKED_BYTES), f"bytes in {name} once unpacked")

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._parts

    def open(self, part: str) -> IO[bytes]:
        if part not in self:
            raise damaged(self.name, f"its part {part} is missing")
        return self._zip.open(self._parts[part.lower()])

    def size(self, part: str) -> int:
        return self._parts[part.lower()].file_size

    def read(self, part: str, limit: int = limits.PART_BYTES) -> bytes:
        with self.open(part) as stream:
            size = self.size(part)
            limits.enforce(size, limit, f"bytes in the part {part} of {self.name}")
            # Given a size, zipfile unpacks no more than that even if the stream holds more.
            return stream.read(size)

    def tree(self, part: str) -> Element:
        return self.parse(self.read(part))

    def optional_tree(self, part: str) -> Element | None:
        """The root of a part that no value depends on, or None if it is missing or broken."""
        try:
            with parsing(self.name):
                return self.tree(part)
        except InputError:
            return None

    def parse(self, xml: bytes) -> Element:
        """The root of a piece of this package's XML."""
        self.refuse_entities(xml)
        limits.enforce(xml.count(b"<"), limits.XML_TAGS, f"XML tags in one part of {self.name}")
        with self._depth_limit():
            return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))

    def elements(self, pieces: Iterable[bytes | memoryview], tags: Sequence[str]) -> Iterator[Element]:
        """The elements with these tags in XML too long to hold as a tree. Each is gone after its turn."""
        parser = etree.XMLPullParser(tag=tags, resolve_entities=False, remove_comments=True)
        unfinished = 0
        with self._depth_limit():
            for piece in pieces:
                for start in range(0, len(piece), _FED_BYTES):
                    parser.feed(bytes(piece[start : start + _FED_BYTES]))
                    unfinished += _FED_BYTES
                    limits.enforce(unfinished, limits.ROW_BYTES, f"bytes in one row of {self.name}")
                    for _, element in parser.read_events():
                        yield element
                        unfinished = 0
                        element.clear()
                        while element.getprevious() is not None:
                            del element.getparent()[0]
            parser.close()

    @contextmanager
    def _depth_limit(self) -> Iterator[None]:
        try:
            yield
        except etree.XMLSyntaxError as error:
            if "depth" not in str(error):
                raise
            raise LimitError(f"{self.name} nests XML past the limit of {limits.XML_DEPTH} levels.") from None

    def refuse_entities(self, xml: bytes) -> None:
        if b"<!ENTITY" in xml:
            raise LimitError(f"{self.name} declares XML entities, which no workbook needs. It was not read.")

    def links(self, part: str) -> dict[str, Link]:
        """The relationships of a part, or with "" of the package, by their ids."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if listing not in self:
            return {}
        links = {}
        for link in self.tree(listing).iter("{*}Relationship"):
            target = posixpath.join("/", folder, link.get("Target", "").replace("\\", "/"))
            target = posixpath.normpath(target).lstrip("/")
            kind = link.get("Type", "").rpartition("/")[2]
            links[link.get("Id")] = Link(kind, target if target in self else unquote(target))
        return links

    def main_part(self, usual: str) -> str:
        """The workbook's own part."""
        return usual if usual in self else linked(self.links(""), "officeDocument") or usual


def linked(links: dict[str, Link], kind: str) -> str:
    """The first part of a kind among `links`, or ""."""
    return next((link.part for link in links.values() if link.kind == kind), "")


def is_on(flag: str | None) -> bool:
    """An XML boolean."""
    return flag in ("1", "true")
