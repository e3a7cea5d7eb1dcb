"""The names that a workbook defines: a range's titles its table, and a cell's labels its value."""

import re
from dataclasses import replace

from ...core.sheets.sheet import NamedArea
from ...core.sheets.values import folded
from ...core.trees.tree import Axis, Header, Path, Table, Tree

_MADE_UP = re.compile(  # by Excel, LibreOffice or an add-in, and not by the user
    r"(?:Tab[a-z]+|表|テーブル|ExternalData|Query)_?\d+(?:_\d+)*|_.*|Print_(?:Area|Titles).*|Excel_BuiltIn.*"
    r"|Z_[0-9A-F]{8}_.*|solver_.*|Database|Criteria|Extract"
)
_WORD_END = re.compile(r"[_.\\]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-z]{2})(?=\d)")
_LEAST_COVERED = 0.8  # of a table's values, for a range to be its name
_MOST_NAMES = 3  # for one table or value


def with_names(tree: Tree) -> Tree:
    titles: dict[Table, list[str]] = {}
    cells: dict[Table, dict[tuple[int, int], list[str]]] = {}
    for named in tree.sheet.named_areas:
        area = named.area
        if _MADE_UP.fullmatch(named.name):
            continue
        if area.size > 1 and area != tree.sheet.merge_at(area.top, area.left):
            if table := _covered(tree, named):
                titles.setdefault(table, []).append(named.name)
        elif (table := tree.table_at(area.top, area.left)) and table.body.holds(area.top, area.left):
            cells.setdefault(table, {}).setdefault((area.top, area.left), []).append(named.name)
    tables = (_named(table, titles.get(table, []), cells.get(table, {})) for table in tree.tables)
    return replace(tree, tables=tuple(tables)) if titles or cells else tree


def _covered(tree: Tree, named: NamedArea) -> Table | None:
    """The table that a range takes in, if it takes in no other."""
    inside = [(table, part) for table in tree.tables if (part := table.body.overlap(named.area))]
    if len(inside) != 1:
        return None
    table, part = inside[0]
    return table if named.is_table or part.size >= _LEAST_COVERED * table.body.size else None


def _named(table: Table, titles: list[str], cells: dict[tuple[int, int], list[str]]) -> Table:
    """Paths belong to whole lines, so a name is used only if its cell is alone in its row or column."""
    rows, columns = table.rows, table.columns
    if len(columns.lines) == 1:
        own = {row: (names, table.row_path(row)) for (row, _), names in cells.items()}
        rows = _labelled(rows, own)
    elif len(rows.lines) == 1:
        own = {column: (names, table.column_path(column)) for (_, column), names in cells.items()}
        columns = _labelled(columns, own)
    return replace(table, rows=rows, columns=columns, titles=table.titles + _headers(titles, table.titles))


def _labelled(axis: Axis, named: dict[int, tuple[list[str], Path]]) -> Axis:
    """Each named line keeps its own label last."""
    paths = {line: path[:-1] + _headers(names, path) + path[-1:] for line, (names, path) in named.items()}
    return replace(axis, paths={**axis.paths, **paths}) if paths else axis


def _headers(names: list[str], said: Path) -> Path:
    """The names in words, "Tax Rate" for TaxRate, without those that the sheet already says."""
    known = {word for header in said for word in re.findall(r"\w+", folded(header.label))}
    labels = dict.fromkeys(" ".join(_WORD_END.sub(" ", name).split()) for name in names)
    fresh = [label for label in labels if not known.issuperset(folded(label).split())]
    return tuple(Header(None, label) for label in fresh[:_MOST_NAMES])
