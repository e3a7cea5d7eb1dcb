"""Highlights are conditional formats with a tag: they lie over the user's own formats and lift off clean."""

from collections.abc import Sequence

from ...core.ooxml.package import Element
from ...core.sheets.address import Area
from ...core.sheets.own_output import TAG
from .markup import escaped, insert, tag_of
from .row import CONTEXT_FILL, SOURCE_BORDER, SOURCE_FILL
from .workbook import Draft
from .worksheet import ORDER, Worksheet

# Excel cuts a list of ranges at 8,192 characters in places, and a range has up to 22.
_RANGES_A_RULE = 350
_ONLY_HOLDERS = ("conditionalFormatting", "conditionalFormattings", "ext", "extLst")


def remove_highlights(sheet: Worksheet) -> int:
    """Take out the tagged rules, wherever a program has moved them since. Says how many there were."""
    if not sheet.mentions(b"cellcite"):
        return 0
    rules = [rule for rule in sheet.ending.iter("{*}cfRule") if _is_tagged(rule)]
    for rule in rules:
        _remove(rule)
    if rules:
        sheet.save()
    return len(rules)


def add_highlights(draft: Draft, name: str, sources: Sequence[Area], context: Sequence[Area]) -> None:
    """Paint those of the areas that lie on one sheet.

    The user's rules keep their rank above ours. Where one of them sets a fill, a source still has its border.
    """
    sheet = draft.sheets[name]
    priority = max((int(rule.get("priority", 0)) for rule in sheet.ending.iter("{*}cfRule")), default=0)
    for areas, fill, border in ((sources, SOURCE_FILL, SOURCE_BORDER), (context, CONTEXT_FILL, "")):
        ranges = [area.a1 for area in areas if area.sheet == name]
        for start in range(0, len(ranges), _RANGES_A_RULE):
            priority += 1
            look = draft.styles.highlight(fill, border)
            insert(
                sheet.ending,
                f'<conditionalFormatting sqref="{" ".join(ranges[start : start + _RANGES_A_RULE])}">'
                f'<cfRule type="expression" dxfId="{look}" priority="{priority}">'
                f"<formula>{escaped(TAG)}</formula></cfRule></conditionalFormatting>",
                before=ORDER[1:],
            )
    sheet.save()


def _is_tagged(rule: Element) -> bool:
    formulas = rule.iter("{*}formula", "{*}f")
    return any("".join((formula.text or "").split()).removeprefix("=") == TAG for formula in formulas)


def _remove(element: Element) -> None:
    """Remove it, and each container that it leaves empty, which Excel would call damage."""
    parent = element.getparent()
    parent.remove(element)
    if tag_of(parent) in _ONLY_HOLDERS and all(tag_of(child) in ("sqref", "extLst") for child in parent):
        _remove(parent)
