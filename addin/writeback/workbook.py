"""The workbook's own part: its sheets, its locks, and the entries that a new part needs."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from itertools import count

from ...core.ooxml.package import Element, is_on, linked
from ...core.ooxml.sheets import sheet_name, worksheet_parts
from ...core.ooxml.strings import shared_strings
from . import styles
from .markup import MAIN, RELATIONS, append, escaped
from .parts import Parts
from .worksheet import Worksheet

_STRICT_RELATIONS = "http://purl.oclc.org/ooxml/officeDocument/relationships"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"


class Draft:
    """An .xlsx or .xlsm workbook that is being changed in memory."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.parts = Parts(name, data)
        self._part = self.parts.main_part("xl/workbook.xml")
        self._root = self.parts.tree(self._part)
        self._links = self.parts.links(self._part)
        self._namespace = self._root.nsmap.get(self._root.prefix, MAIN)
        self._relations = RELATIONS if self._namespace == MAIN else _STRICT_RELATIONS
        listed = worksheet_parts(self._root, self._links)
        self.sheets = {name: Worksheet(self.parts, part) for name, part in listed.items()}
        self.from_1904 = is_on(self._settings("workbookPr").get("date1904"))
        self.structure_is_locked = is_on(self._settings("workbookProtection").get("lockStructure"))
        self.has_password_to_modify = bool(
            {"reservationPassword", "hashValue"} & {*self._settings("fileSharing")}
        )

    def _settings(self, tag: str) -> dict[str, str]:
        return dict(next(self._root.iter("{*}" + tag), {}).items())

    @property
    def is_signed(self) -> bool:
        return any(link.kind == "origin" for link in self.parts.links("").values())

    @cached_property
    def strings(self) -> list[str]:
        """The XML of each shared string."""
        return shared_strings(self.parts, linked(self._links, "sharedStrings") or "xl/sharedStrings.xml")

    @cached_property
    def styles(self) -> styles.StyleSheet:
        part = linked(self._links, "styles")
        if not part:
            part = posixpath.join(posixpath.dirname(self._part), "styles.xml")
            self._announce(part, "styles")
        if part not in self.parts:
            self.parts.put(part, self.new_root(styles.BLANK))
        return styles.StyleSheet(self.parts.edit(part))

    def has_sheet(self, name: str) -> bool:
        """Whether a sheet or a chart has this name, which Excel compares without case."""
        return any(sheet_name(sheet).casefold() == name.casefold() for sheet in self._root.iter("{*}sheet"))

    def add_sheet(self, name: str, content: Element | bytes, hidden: bool = False) -> None:
        """Put a worksheet last, where it shifts no sheet's number."""
        part = self._free_part("worksheets/sheet{}.xml")
        self.parts.put(part, content)
        self.parts.put(self._part, self._root)
        listed = self._root.find("{*}sheets")
        number = max((int(sheet.get("sheetId", 0)) for sheet in listed), default=0) + 1
        link = f'xmlns:r="{self._relations}" r:id="{self._announce(part, "worksheet")}"'
        state = ' state="hidden"' * hidden
        append(listed, f'<sheet name="{escaped(name)}" sheetId="{number}"{state} {link}/>')

    def new_root(self, xml: bytes) -> Element:
        """The root of a new part, moved to this workbook's namespace if it is a strict one."""
        return self.parts.parse(xml.replace(MAIN.encode(), self._namespace.encode(), 1))

    def _free_part(self, pattern: str) -> str:
        # A link may name a part that is missing, and a stale override one that is gone.
        taken = {link.part.lower() for link in self._links.values()}
        taken |= {each.get("PartName", "")[1:].lower() for each in self.parts.edit("[Content_Types].xml")}
        names = (posixpath.join(posixpath.dirname(self._part), name) for name in _numbered(pattern))
        return next(name for name in names if not self.parts.has(name) and name.lower() not in taken)

    def _announce(self, part: str, kind: str) -> str:
        """Give a new part its content type and its link from the workbook; the result is the link's id."""
        override = f'<Override PartName="/{escaped(part)}" ContentType="{_CONTENT_TYPE.format(kind)}"/>'
        types = self.parts.edit("[Content_Types].xml")
        if all(each.get("PartName") != f"/{part}" for each in types):
            append(types, override)
        folder, name = posixpath.split(self._part)
        links = self.parts.edit(posixpath.join(folder, "_rels", f"{name}.rels"))
        taken = {link.get("Id") for link in links}
        link = next(each for each in _numbered("rId{}") if each not in taken)
        target = escaped(part.removeprefix(folder).lstrip("/"))
        append(links, f'<Relationship Id="{link}" Type="{self._relations}/{kind}" Target="{target}"/>')
        return link


def _numbered(pattern: str) -> Iterator[str]:
    return map(pattern.format, count(1))
