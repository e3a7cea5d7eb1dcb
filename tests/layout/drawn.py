"""Sheets drawn as text, and trees read back as text.

Cells are parted by "|". A leading "*" is bold, each ">" an indent, "'" keeps a figure as text, and
"12=SUM(B2:B3)" is a formula with its value.
"""

import re
from datetime import date
from textwrap import dedent

from cellcite.core.sheets.address import Area
from cellcite.core.sheets.sheet import Sheet, Style
from cellcite.plugins.layout.build import build


def sheet_of(drawing, merges="", **more):
    rows, styles, formulas = {}, {}, {}
    for number, line in enumerate(dedent(drawing).strip("\n").split("\n"), 1):
        cells = [
            re.fullmatch(r"(\*(?=\S)|)(>*)(.*?)(=[A-Z].*)?", cell.strip()).groups()
            for cell in line.split("|")
        ]
        if line.strip():
            rows[number] = [_value(text) for _, _, text, _ in cells]
            styles[number] = [Style(bold=bool(bold), indent=len(indent)) for bold, indent, _, _ in cells]
        if own := {column: cell[3] for column, cell in enumerate(cells, 1) if cell[3]}:
            formulas[number] = own
    return Sheet("S", rows, styles, formulas, [Area.parse(merge, "S") for merge in merges.split()], **more)


def _value(text):
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return float(text) if "." in text else int(text)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(text)
    return text.removeprefix("'") or None


def tree_of(drawing, merges="", **more):
    return build(sheet_of(drawing, merges, **more))


def table_of(drawing, merges="", **more):
    (table,) = tree_of(drawing, merges, **more).tables
    return table


def labels(path):
    return [header.label for header in path]


def paths(tree):
    """Each leaf's headers by its address, as "row > path | column > path"."""
    return {
        leaf.cell.a1: f"{' > '.join(labels(leaf.row_path))} | {' > '.join(labels(leaf.column_path))}".strip()
        for leaf in tree.leaves()
    }


def totals(axis):
    return {line: list(total.parts) for line, total in axis.totals.items()}
