"""A tree as the pane's structure view shows it: nested headers, each with the area under it."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from ...core.answers.answer import Json
from ...core.sheets.address import Area, column_letters
from ...core.trees.tree import Axis, Path, Table, Tree

TABLES_SHOWN = 50
LINES_SHOWN = 200


class _Line(NamedTuple):
    """A row or a column, with what is left of its path."""

    path: Path
    name: str  # serves when it has no header
    area: Area
    is_total: bool


def outline_of(tree: Tree) -> Json:
    tables = [_table(table) for table in tree.tables[:TABLES_SHOWN]]
    return {"sheet": tree.sheet.name, "count": len(tree.tables), "tables": tables}


def _table(table: Table) -> Json:
    area = table.area

    def row(at: int) -> _Line:
        return _Line(
            table.row_path(at), f"Row {at}", area._replace(top=at, bottom=at), at in table.rows.totals
        )

    def column(at: int) -> _Line:
        name, strip = f"Column {column_letters(at)}", area._replace(left=at, right=at)
        return _Line(table.column_path(at), name, strip, at in table.columns.totals)

    # In a list the columns that name the records are fields like any other.
    keys = table.rows.keys if table.kind == "records" else ()
    return {
        "title": " / ".join(header.label for header in table.titles),
        "kind": table.kind,
        "area": str(area),
        "unit": table.unit,
        "rows": _axis(table.rows, row),
        "columns": _axis(table.columns, column, keys),
    }


def _axis(axis: Axis, line: Callable[[int], _Line], more: Sequence[int] = ()) -> Json:
    numbers = sorted({*more, *axis.lines}) if more else axis.lines
    lines = [line(at) for at in numbers[:LINES_SHOWN]]
    return {"count": len(numbers), "shown": len(lines), "nodes": _nodes(lines)}


def _nodes(lines: list[_Line]) -> list[Json]:
    """Neighbours under one header become its children. A parent's own line is the parent."""
    nodes = []
    for header, group in groupby(lines, lambda line: line.path[0] if line.path else line.name):
        members = list(group)
        last = members[-1].area
        deeper = [line._replace(path=line.path[1:]) for line in members if len(line.path) > 1]
        nodes.append(
            {
                "label": header if isinstance(header, str) else header.label,
                "area": str(members[0].area._replace(bottom=last.bottom, right=last.right)),
                "total": any(line.is_total for line in members if len(line.path) <= 1),
                "children": _nodes(deeper),
            }
        )
    return nodes
