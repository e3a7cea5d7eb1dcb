"""Adds formats to a workbook's style sheet. Those that it has keep their numbers."""

from dataclasses import dataclass

from ...core.ooxml.package import Element
from ...core.sheets.sheet import Style
from .markup import MAIN, append, element_for, escaped, section, tag_of

BLANK = f'<styleSheet xmlns="{MAIN}"/>'.encode()

_ORDER = (
    *("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs"),
    *("tableStyles", "colors", "extLst"),
)
_PLAIN_XF = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
# Excel takes the first entries of each list for its defaults, so they must be there before ours.
_DEFAULTS = {
    "fonts": ('<font><sz val="11"/><name val="Calibri"/></font>',),
    "fills": tuple(f'<fill><patternFill patternType="{name}"/></fill>' for name in ("none", "gray125")),
    "borders": ("<border/>",),
    "cellStyleXfs": (_PLAIN_XF,),
    "cellXfs": (_PLAIN_XF,),
    "cellStyles": ('<cellStyle name="Normal" xfId="0" builtinId="0"/>',),
}
_FIRST_CUSTOM_FORMAT = 164
_SIDES = ("left", "right", "top", "bottom")


@dataclass(frozen=True)
class WrittenStyle(Style):
    """`literal` marks text that must not turn into a formula when somebody edits the cell."""

    wrap: bool = False
    top: bool = False
    underline: bool = False
    literal: bool = False


class StyleSheet:
    """Gives the number of a format, and adds it only if the workbook lacks it."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._numbers: dict[str, dict[object, int]] = {}
        for tag, entries in _DEFAULTS.items():
            listed = section(root, tag, _ORDER)
            for xml in entries[len(listed) :]:
                self._add(listed, xml)

    def number_of(self, look: WrittenStyle) -> int:
        fill = f'<fill><patternFill patternType="solid"><fgColor rgb="FF{look.fill}"/></patternFill></fill>'
        alignment = (
            f' horizontal="{look.align or "left"}"' * bool(look.align or look.indent)
            + f' indent="{look.indent}"' * bool(look.indent)
            + ' vertical="top"' * look.top
            + ' wrapText="1"' * look.wrap
        )
        literal = ' quotePrefix="1"' * look.literal
        return self._number(
            "cellXfs",
            f'<xf numFmtId="{self._format(look.number_format)}" fontId="{self._font(look)}"'
            f' fillId="{self._number("fills", fill) if look.fill else 0}"'
            f' borderId="{self._number("borders", _border(look.borders, "808080"))}" xfId="0"{literal}'
            ' applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">'
            f"<alignment{alignment}/></xf>",
        )

    def highlight(self, fill: str, border: str = "") -> int:
        """A conditional format. Its text is black, as white header text would vanish on a pale fill."""
        return self._number(
            "dxfs",
            '<dxf><font><color rgb="FF000000"/></font>'
            f'<fill><patternFill patternType="solid"><fgColor rgb="FF{fill}"/><bgColor rgb="FF{fill}"/>'
            f"</patternFill></fill>{_border('lrtb', border) if border else ''}</dxf>",
        )

    def _font(self, look: WrittenStyle) -> int:
        usual = {tag_of(part): part.get("val", "") for part in section(self._root, "fonts", _ORDER)[0]}
        marks = "<b/>" * look.bold + "<i/>" * look.italic + "<u/>" * look.underline
        color = f'<color rgb="FF{look.color}"/>' * bool(look.color)
        if not marks and not color:
            return 0
        size, name = escaped(usual.get("sz") or "11"), escaped(usual.get("name") or "Calibri")
        return self._number("fonts", f'<font>{marks}<sz val="{size}"/>{color}<name val="{name}"/></font>')

    def _format(self, code: str) -> int:
        if code in ("General", ""):
            return 0
        listed = section(self._root, "numFmts", _ORDER)
        known = {each.get("formatCode"): int(each.get("numFmtId", 0)) for each in listed}
        if code not in known:
            used = (int(each.get("numFmtId", 0)) + 1 for each in self._root.iter("{*}numFmt"))
            known[code] = max([_FIRST_CUSTOM_FORMAT, *used])
            self._add(listed, f'<numFmt numFmtId="{known[code]}" formatCode="{escaped(code)}"/>')
        return known[code]

    def _number(self, tag: str, xml: str) -> int:
        listed = section(self._root, tag, _ORDER)
        if tag not in self._numbers:
            self._numbers[tag] = {_content(entry): at for at, entry in enumerate(listed)}
        numbers, content = self._numbers[tag], _content(element_for(listed, xml))
        if content not in numbers:
            numbers[content] = len(listed)
            self._add(listed, xml)
        return numbers[content]

    @staticmethod
    def _add(listed: Element, xml: str) -> None:
        append(listed, xml)
        listed.set("count", str(len(listed)))


def _border(sides: str, color: str) -> str:
    line = '<{0} style="thin"><color rgb="FF{1}"/></{0}>'
    lines = (line.format(side, color) if side[0] in sides else f"<{side}/>" for side in _SIDES)
    return f"<border>{''.join(lines)}</border>"


def _content(entry: Element) -> object:
    return tuple((tag_of(each), frozenset(each.items())) for each in entry.iter())
