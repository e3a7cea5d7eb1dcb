"""The cell styles of an .xlsx workbook, each worked out when a cell first needs it."""

import colorsys
import re
from functools import cached_property

from lxml import etree

from ...core.ooxml.package import Element, Package, is_on
from ...core.sheets.sheet import PLAIN, Style
from ...core.sheets.stored_numbers import BUILT_IN_FORMATS, Kind, kind_of
from .looks import ALIGNMENTS, unless_black

_SIDES = {"t": ("top",), "l": ("left", "start"), "b": ("bottom",), "r": ("right", "end")}
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_OFFICE_THEME = "FFFFFF 000000 E7E6E6 44546A 4472C4 ED7D31 A5A5A5 FFC000 5B9BD5 70AD47 0563C1 954F72"
# ECMA-376 part 1, 18.8.27. The first eight colours come twice.
_PALETTE = "000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF " * 2 + (
    "800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF 660066 FF8080 "
    "0066CC CCCCFF 000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC FFFF99 "
    "99CCFF FF99CC CC99FF FFCC99 3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966 "
    "003300 333300 993300 993366 333399 333333"
)
_RGB = re.compile("[0-9A-F]{6}")
_SIGNED_FRACTION = re.compile(r"-?(?:[01]|0?\.\d+|\d(?:\.\d+)?E-\d+)", re.IGNORECASE)


class Styles:
    """The workbook's cell styles by number."""

    def __init__(self, package: Package, part: str, theme_part: str) -> None:
        self._package = package
        self._theme_part = theme_part
        self._root = package.tree(part) if part in package else etree.Element("styleSheet")
        self._cell_styles = self._listed("cellXfs", "xf")
        self._formats = BUILT_IN_FORMATS | {
            _count(entry.get("numFmtId")): entry.get("formatCode") or "General"
            for entry in self._listed("numFmts", "numFmt")
        }
        self._known: dict[int, Style] = {}

    @cached_property
    def number_formats(self) -> list[str]:
        return [self._format(style) for style in self._cell_styles]

    def kinds(self) -> list[Kind]:
        return list(map(kind_of, self.number_formats))

    def __getitem__(self, number: int) -> Style:
        if number not in self._known:
            is_listed = number < len(self._cell_styles)
            self._known[number] = self._style(self._cell_styles[number]) if is_listed else PLAIN
        return self._known[number]

    def _style(self, style: Element) -> Style:
        font, fill, border = (
            _children(listed[at]) if (at := _count(style.get(key))) < len(listed) else {}
            for key, listed in self._shared_looks.items()
        )
        alignment = _children(style).get("alignment", {})
        pattern = fill.get("patternFill")
        is_filled = pattern is not None and pattern.get("patternType") not in (None, "none", "gray125")
        color = self._color(font.get("color"))
        return Style(
            number_format=self._format(style),
            bold="b" in font and is_on(font["b"].get("val", "1")),
            italic="i" in font and is_on(font["i"].get("val", "1")),
            indent=_count(alignment.get("indent")),
            align=alignment.get("horizontal") if alignment.get("horizontal") in ALIGNMENTS.values() else "",
            fill=self._color(_children(pattern).get("fgColor")) if is_filled else "",
            color=unless_black(color),
            borders="".join(
                side
                for side, tags in _SIDES.items()
                if any(border.get(tag, {}).get("style", "none") != "none" for tag in tags)
            ),
        )

    def _format(self, style: Element) -> str:
        code = self._formats.get(_count(style.get("numFmtId")), "General")
        return "General" if code.lower() == "general" else code

    def _listed(self, group: str, tag: str) -> list[Element]:
        parent = next(self._root.iterchildren("{*}" + group), None)
        if parent is None:
            return []
        # An entry may be wrapped in alternatives for newer and older programs; any one of them will do.
        entries = (next(child.iter("{*}" + tag), None) for child in parent)
        return [entry for entry in entries if entry is not None]

    @cached_property
    def _shared_looks(self) -> dict[str, list[Element]]:
        return {f"{tag}Id": self._listed(f"{tag}s", tag) for tag in ("font", "fill", "border")}

    def _color(self, color: Element) -> str:
        if color is None:
            return ""
        rgb = color.get("rgb", "")
        for key in ("theme", "indexed"):
            if color.get(key):
                at, colors = _count(color.get(key)), self._theme if key == "theme" else self._palette
                rgb = colors[at] if at < len(colors) else ""
                break
        rgb, tint = rgb[-6:].upper(), color.get("tint", "")
        if not _RGB.fullmatch(rgb):
            return ""
        return _tinted(rgb, float(tint)) if _SIGNED_FRACTION.fullmatch(tint) else rgb

    @cached_property
    def _palette(self) -> list[str]:
        return [color.get("rgb", "") for color in self._root.iter("{*}rgbColor")] or _PALETTE.split()

    @cached_property
    def _theme(self) -> list[str]:
        theme = self._package.optional_tree(self._theme_part)
        scheme = None if theme is None else next(theme.iter("{*}clrScheme"), None)
        if scheme is None:
            return _OFFICE_THEME.split()
        colors = {name: entry[0] for name, entry in _children(scheme).items() if len(entry)}
        return [
            colors.get(name, {}).get("lastClr") or colors.get(name, {}).get("val", "")
            for name in _THEME_ORDER
        ]


def _children(element: Element) -> dict[str, Element]:
    return {str(child.tag).rpartition("}")[2]: child for child in element}


def _count(text: str | None) -> int:
    return int(text[:9]) if text and text.isdecimal() else 0


def _tinted(rgb: str, tint: float) -> str:
    """Lighter or darker, as in ECMA-376 part 1, 18.8.19."""
    hue, light, saturation = colorsys.rgb_to_hls(*(byte / 255 for byte in bytes.fromhex(rgb)))
    light = light * (1 + tint) if tint < 0 else light + (1 - light) * tint
    return "".join(f"{round(part * 255):02X}" for part in colorsys.hls_to_rgb(hue, light, saturation))
