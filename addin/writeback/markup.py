"""Small pieces of SpreadsheetML (ECMA-376 part 1, section 18)."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from lxml import etree

from ...core.ooxml.package import Element
from ...core.sheets.values import ErrorValue, Value

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

# What XML cannot carry is written _xHHHH_, and so is the underscore of text that looks like that already.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# Functions from after Excel 2007 are stored with a prefix. Quoted text is matched to be skipped.
_LATER_FUNCTION = re.compile(r""""[^"]*"|'[^']*'|\b(AGGREGATE|IFNA|NUMBERVALUE|UNICHAR|UNICODE)(?=\()""")
_DAY = timedelta(days=1)
_AFTER_THE_FALSE_LEAP_DAY = datetime(1900, 3, 1)


def escaped(text: str) -> str:
    """Any text, fit to stand between tags or in a double-quoted attribute."""
    text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def tag_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def element_for(parent: Element, xml: str) -> Element:
    """An element in the namespace of `parent`, which is another in a strict workbook."""
    return etree.fromstring(f'<_ xmlns="{etree.QName(parent).namespace or ""}">{xml}</_>')[0]


def append(parent: Element, xml: str) -> Element:
    parent.append(child := element_for(parent, xml))
    return child


def insert(parent: Element, xml: str, before: Sequence[str]) -> Element:
    """Add a child ahead of any of those named in `before`. Excel refuses a part whose order is wrong."""
    place = next((at for at, child in enumerate(parent) if tag_of(child) in before), len(parent))
    parent.insert(place, child := element_for(parent, xml))
    return child


def section(parent: Element, tag: str, order: Sequence[str]) -> Element:
    """The child with this tag, added at its place in `order` if there is none."""
    found = parent.find("{*}" + tag)
    return insert(parent, f"<{tag}/>", order[order.index(tag) + 1 :]) if found is None else found


def value_cell(address: str, style: int, value: Value, from_1904: bool = False, mark: str = "") -> str:
    """Text is always text. `mark` is a superscript that follows it."""
    start = f'<c r="{address}" s="{style}"'
    if value is None or value == "":
        return start + "/>"
    if isinstance(value, str):
        text = f'<t xml:space="preserve">{escaped(value)}</t>'
        if mark:
            text = f'<r>{text}</r><r><rPr><vertAlign val="superscript"/></rPr><t>{escaped(mark)}</t></r>'
        return f'{start} t="inlineStr"><is>{text}</is></c>'
    kind, stored = _stored(value, from_1904)
    return f"{start}{kind}><v>{stored}</v></c>"


def formula_cell(
    address: str, style: int, formula: str, is_array: bool, value: Value, from_1904: bool
) -> str:
    """A formula with its result, so that programs which do not calculate see a value too."""
    text = _LATER_FUNCTION.sub(lambda match: f"_xlfn.{match[1]}" if match[1] else match[0], formula)
    array = f' t="array" ref="{address}"' if is_array else ""
    kind, stored = _stored("" if value is None else value, from_1904)
    body = f"<f{array}>{escaped(text.removeprefix('='))}</f><v>{stored}</v>"
    return f'<c r="{address}" s="{style}"{kind}>{body}</c>'


def _stored(value: Value, from_1904: bool) -> tuple[str, str]:
    """The type attribute of a cell, and the text of its value."""
    match value:
        case bool():
            return ' t="b"', str(int(value))
        case int() | float():
            return "", str(value)
        case date() | time() | timedelta():
            return "", str(_serial(value, from_1904)).removesuffix(".0")
    return ' t="e"' if isinstance(value, ErrorValue) else ' t="str"', escaped(str(value))


def _serial(value: date | time | timedelta, from_1904: bool) -> float:
    if isinstance(value, timedelta):
        return value / _DAY
    if isinstance(value, time):
        return (datetime.combine(date.min, value, None) - datetime.min) / _DAY
    moment = value.replace(tzinfo=None) if isinstance(value, datetime) else datetime.combine(value, time())
    if from_1904:
        return (moment - datetime(1904, 1, 1)) / _DAY
    return (moment - datetime(1899, 12, 30)) / _DAY - (moment < _AFTER_THE_FALSE_LEAP_DAY)
