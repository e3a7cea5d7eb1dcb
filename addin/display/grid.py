"""The part of a sheet that shows an answer's cells among their headers, ready for a template."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from ...core.sheets.address import Area, column_letters, first_lines
from ...core.sheets.sheet import Sheet
from ...core.trees.tree import Tree
from ..text import clipped

ROWS = 26
COLUMNS = 14
GRIDS = 3
_AREAS_PLACED = 200  # of each role, in choosing what to show
_TEXT_WIDTH = 70
_DEEPEST_INDENT = 4

Marks = Mapping[str, Sequence[Area]]  # by role: "source", "expected" or "context"


class Box(NamedTuple):
    """A cell as drawn. `looks` are class names: its roles, and how its text is set."""

    text: str
    looks: str
    span: int


class Line(NamedTuple):
    number: int
    boxes: list[Box]
    follows_gap: bool


class Grid(NamedTuple):
    sheet: str
    letters: list[str]
    lines: list[Line]
    roles: list[str]
    left_out: int  # source cells that are not in view
    is_whole: bool


def grids_of(tree_of: Callable[[str], Tree], marks: Marks, otherwise: str | None = None) -> list[Grid]:
    """A grid for each of the first sheets with a marked cell, or else one for the sheet `otherwise`."""
    names = [area.sheet for role in ("expected", "source") for area in marks.get(role, ())[:1]]
    names += [area.sheet for areas in marks.values() for area in areas]
    return [
        _grid(tree_of(name), {role: [a for a in areas if a.sheet == name] for role, areas in marks.items()})
        for name in list(dict.fromkeys(names or filter(None, [otherwise])))[:GRIDS]
    ]


def _grid(tree: Tree, marks: Marks) -> Grid:
    sheet = tree.sheet
    cited = [marks.get(role, ())[:_AREAS_PLACED] for role in ("expected", "source")]
    context = marks.get("context", ())[:_AREAS_PLACED]
    tables = [tree.table_at(areas[0].top, areas[0].left) for areas in cited if areas]
    headed = [table for table in tables if table] or tree.tables[:1]
    rows = _chosen(
        ROWS,
        sheet.extent.bottom,
        [[area.rows for area in areas] for areas in (*cited, context)],
        [key for table in headed for key in table.columns.keys[-4:]],
    )
    columns = _chosen(
        COLUMNS,
        sheet.extent.right,
        [[area.columns for area in areas] for areas in (*cited, context)],
        [key for table in headed for key in table.rows.keys[-3:]],
    )
    in_view = {role: [a for a in areas if _touches(a, rows, columns)] for role, areas in marks.items()}
    lines = [
        Line(row, list(_boxes(sheet, row, before, columns, in_view)), row > before + 1)
        for before, row in zip([0, *rows], rows, strict=False)
    ]
    seen = sum(a.holds(row, column) for a in in_view.get("source", ()) for row in rows for column in columns)
    return Grid(
        sheet.name,
        list(map(column_letters, columns)),
        lines,
        [role for role, areas in marks.items() if areas],
        sum(area.size for area in marks.get("source", ())) - seen,
        (len(rows), len(columns)) == (sheet.extent.bottom, sheet.extent.right),
    )


def _chosen(room: int, last: int, marked: list[list[range]], keys: list[int]) -> list[int]:
    """All the lines if they fit. Else the labels' lines, a share of each role's, and their neighbours."""
    if last <= room:
        return list(range(1, last + 1))
    shares = [
        first_lines(room // 3, (line for lines in ranges for line in lines[:room])) for ranges in marked
    ]
    lines = list(chain(*shares))
    near = [line + step for step in (-1, 1, -2, 2) for line in lines] or range(1, room + 1)
    return sorted(first_lines(room, (line for line in chain(keys, lines, near) if 1 <= line <= last)))


def _touches(area: Area, rows: list[int], columns: list[int]) -> bool:
    if area.top > rows[-1] or area.bottom < rows[0]:
        return False
    return any(row in area.rows for row in rows) and any(column in area.columns for column in columns)


def _boxes(sheet: Sheet, row: int, row_before: int, columns: list[int], marks: Marks) -> Iterator[Box]:
    """A merged cell spans its columns, and shows its text in the first of its rows that is in view."""
    for anchor, group in groupby(columns, lambda column: sheet.anchor(row, column)):
        span, place = len(list(group)), anchor[1:]
        style, continued = sheet.style(*place), anchor.row <= row_before
        looks = [role for role, areas in marks.items() if any(area.holds(*place) for area in areas)]
        looks += ["figure"] * (not isinstance(sheet.value(*place), str | None)) + ["bold"] * style.bold
        looks += ["merged"] * (span > 1) + ["continued"] * continued
        looks += [f"indent{min(style.indent, _DEEPEST_INDENT)}"] * (style.indent > 0)
        yield Box("" if continued else clipped(sheet.text(*place), _TEXT_WIDTH), " ".join(looks), span)
