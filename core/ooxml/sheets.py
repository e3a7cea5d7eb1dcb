"""The sheets that an .xlsx workbook lists: their names and their parts."""

from .package import Element, Link
from .strings import unescaped


def worksheet_parts(workbook: Element, links: dict[str, Link]) -> dict[str, str]:
    """The part of each sheet of cells, by the sheet's name. Chart sheets and macro modules are left out."""
    return {
        sheet_name(sheet): link.part
        for sheet in workbook.iter("{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and (link := links.get(value)) and link.kind == "worksheet"
    }


def sheet_name(sheet: Element) -> str:
    return unescaped(sheet.get("name", "").replace("&", "&amp;"))
