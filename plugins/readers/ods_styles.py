"""The styles of an OpenDocument spreadsheet, with their number formats in Excel's notation."""

import re
from collections.abc import Iterable
from functools import cache

from ...core.ooxml.package import Element
from ...core.sheets.sheet import Style
from .looks import unless_black

_ALIGNMENTS = {"start": "left", "left": "left", "center": "center", "end": "right", "right": "right"}
_SIDES = {"t": "border-top", "l": "border-left", "b": "border-bottom", "r": "border-right"}
_POINTS = {"pt": 1.0, "pc": 12.0, "px": 0.75, "in": 72.0, "cm": 28.35, "mm": 2.835}
# Both follow the default font, so indents and widths keep their order but not always their size.
_POINTS_AN_INDENT = 10.0
_POINTS_A_CHARACTER = 6.0
_LENGTH = re.compile(r"(\d*\.?\d+)(pt|pc|px|in|cm|mm)")
_LONGEST_LINEAGE = 16
_MOST_DIGITS = 30
# The short and the long form of each part of a date.
_DATE_CODES = {
    "year": ("yy", "yyyy"),
    "month": ("m", "mm"),
    "day": ("d", "dd"),
    "day-of-week": ("ddd", "dddd"),
}
_DATE_CODES |= {
    "hours": ("h", "hh"),
    "minutes": ("m", "mm"),
    "seconds": ("s", "ss"),
    "am-pm": ("AM/PM", "AM/PM"),
}


def local(name: str) -> str:
    """A tag or attribute without its namespace."""
    return name.rpartition("}")[2]


def settings(element: Element) -> dict[str, str]:
    return {local(key): value for key, value in element.items()}


class Styles:
    """Named and automatic styles, each with what it inherits."""

    def __init__(self, roots: Iterable[Element]) -> None:
        self._styles: dict[str, Element] = {}
        self._formats: dict[str, Element] = {}
        for root in roots:
            for group in root.iterchildren("{*}styles", "{*}automatic-styles"):
                for style in group.iterchildren("{*}*"):
                    known = self._styles if local(style.tag) == "style" else self._formats
                    known[settings(style).get("name", "")] = style
        self.properties = cache(self._properties)
        self.of_cell = cache(self._of_cell)

    def is_superscript(self, name: str) -> bool:
        return bool(re.match(r"super|[1-9]", self.properties(name).get("text-position", "")))

    def width(self, name: str) -> float | None:
        return _points(self.properties(name).get("column-width", "")) / _POINTS_A_CHARACTER or None

    def _properties(self, name: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for _ in range(_LONGEST_LINEAGE):
            if not name or (style := self._styles.get(name)) is None:
                break
            own = settings(style)
            for part in style.iterchildren("{*}*"):
                own = settings(part) | own
            found, name = own | found, own.get("parent-style-name", "")
        return found

    def _of_cell(self, name: str) -> Style:
        given = self.properties(name)
        color = _rgb(given.get("color", ""))
        return Style(
            number_format=self._format(given.get("data-style-name", "")),
            bold=given.get("font-weight") in ("bold", "600", "700", "800", "900"),
            italic=given.get("font-style") == "italic",
            indent=round(_points(given.get("margin-left", "")) / _POINTS_AN_INDENT + 0.25),
            align=_ALIGNMENTS.get(given.get("text-align", ""), ""),
            fill=_rgb(given.get("background-color", "")),
            color=unless_black(color),
            borders="".join(
                s for s, key in _SIDES.items() if given.get(key, given.get("border", "none")) != "none"
            ),
        )

    def _format(self, name: str) -> str:
        """The sections that the style maps to (positive figures, then negative ones), then its own."""
        if not name or (style := self._formats.get(name)) is None:
            return "General"
        mapped = (
            self._formats.get(settings(rule).get("apply-style-name", "")) for rule in style.iter("{*}map")
        )
        return ";".join(_section(section) for section in (*mapped, style) if section is not None) or "General"


def _section(style: Element) -> str:
    codes = []
    for part in style.iterchildren("{*}*"):
        tag, given = local(part.tag), settings(part)
        if tag in ("number", "scientific-number"):
            codes.append(_digits(given) + ("E+00" if tag != "number" else ""))
        elif tag in ("text", "currency-symbol") and part.text:
            text = part.text.replace('"', "")
            is_percent = local(style.tag) == "percentage-style"
            codes.append((f'"{text}"'.replace("%", '"%"') if is_percent else f'"{text}"').replace('""', ""))
        elif tag in _DATE_CODES:
            code = "mm" * (given.get("textual") == "true") + _DATE_CODES[tag][given.get("style") == "long"]
            is_elapsed = not codes and settings(style).get("truncate-on-overflow") == "false"
            codes.append(f"[{code}]" if is_elapsed else code)
        elif tag in ("text-content", "fraction"):
            codes.append("@" if tag == "text-content" else "# ??/??")
    return "".join(codes)


def _digits(given: dict[str, str]) -> str:
    if (
        "decimal-places" not in given
        and given.get("grouping") != "true"
        and given.get("min-integer-digits") == "1"
    ):
        return "General"
    whole = "0" * min(int(given.get("min-integer-digits", 1)), _MOST_DIGITS)
    decimals = min(int(given.get("decimal-places", 0)), _MOST_DIGITS)
    fraction = ("0" * min(int(given.get("min-decimal-places", decimals)), decimals)).ljust(decimals, "#")
    whole = "#," + whole.rjust(3, "#") if given.get("grouping") == "true" else whole or "#"
    scale = "," * given.get("display-factor", "").count("000")
    return whole + ("." + fraction if fraction else "") + scale


def _points(length: str) -> float:
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _POINTS[match[2]] if match else 0


def _rgb(color: str) -> str:
    return color[1:].upper() if re.fullmatch("#[0-9A-Fa-f]{6}", color) else ""
