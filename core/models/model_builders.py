"""What the builders that ask a model share: the cache, and the layout's word on what was left out."""

from collections.abc import Callable
from dataclasses import replace

from ..run import Run
from ..sheets.sheet import Sheet
from ..trees.tree import Axis, Path, Table, Tree
from . import tree_cache
from .model import ReplyError

SHEETS_PER_QUESTION = 3  # that a model is asked to build; the rest of a large workbook keeps its layout
_BUILDING = "Building with a model:"


def model_tree(sheet: Sheet, run: Run, builder: str, build: Callable[[Tree], Tree]) -> Tree:
    """The sheet's tree from the cache or else from `build`, which is handed the layout builder's tree."""
    layout: Tree = run.registry.get("builders", "layout")(sheet, run)
    if not sheet.rows:
        return layout
    entry = tree_cache.entry_for(sheet, builder, run.settings)
    tree = tree_cache.load(entry, sheet)
    if tree is not None:
        run.step(f"The {builder} tree of {sheet.name} came from the cache")
    elif sum(step.startswith(_BUILDING) for step in run.trace) >= SHEETS_PER_QUESTION:
        run.step(
            f"{sheet.name} is read by its layout: a model builds {SHEETS_PER_QUESTION} sheets a question"
        )
        return layout
    else:
        run.step(f"{_BUILDING} the {builder} tree of {sheet.name}")
        tree = build(layout)
        if not tree.tables:
            raise ReplyError(f"The model found no table on {sheet.name}.")
        try:
            tree_cache.save(entry, tree)
        except OSError as error:
            run.step(f"The tree could not be cached: {error}")
    return _without_gaps(with_layout(tree, layout), layout, run)


def with_layout(tree: Tree, layout: Tree) -> Tree:
    """A model's tree with what only the layout shows: totals by their formulas, units and footnotes."""
    return replace(tree, tables=tuple(_completed(table, tree, layout) for table in tree.tables))


def _completed(table: Table, tree: Tree, layout: Tree) -> Table:
    def shared(other: Table) -> int:
        overlap = other.body.overlap(table.body)
        return overlap.size if overlap else 0

    def outside(path: Path) -> Path:
        return tuple(h for h in path if h.cell and tree.table_at(h.cell.row, h.cell.column) is None)

    twins = sorted(filter(shared, layout.tables), key=shared, reverse=True)
    if not twins:
        return table
    twin = twins[0]
    return replace(
        table,
        rows=_with_totals(table.rows, [each.rows for each in twins]),
        columns=_with_totals(table.columns, [twin.columns]),
        kind=table.kind if "form" in (table.kind, twin.kind) else twin.kind,
        titles=tuple(
            sorted(dict.fromkeys((*table.titles, *outside(twin.titles))), key=lambda h: h.cell or ())
        ),
        notes=outside(twin.notes),
        footnotes=twin.footnotes,
        unit=twin.unit,
    )


def _with_totals(axis: Axis, others: list[Axis]) -> Axis:
    totals = dict(axis.totals)
    units: dict[int, str] = {}
    lines = axis.lines if isinstance(axis.lines, range) else set(axis.lines)
    covered = {line: axis.covered_by(line) for line in axis.totals}
    for other in others:
        units |= {line: unit for line, unit in other.units.items() if line in lines}
        for line, total in other.totals.items():
            contradicts = bool(covered) and any(line in covered.get(part, ()) for part in total.parts)
            if line in lines and not contradicts and (total.adds or line not in totals):
                totals[line] = total
    return replace(axis, totals=totals, units=units)


def _without_gaps(tree: Tree, layout: Tree, run: Run) -> Tree:
    """Rows, columns and tables that the model left out, as the layout has them.

    A tree passes ASTRA's evaluator with a fifth of its cells missing, and a sum over it would then be short.
    """
    tables = [
        _with_missing_columns(_with_missing_rows(each, tree, layout), tree, layout) for each in tree.tables
    ]
    tables += [each for each in layout.tables if not any(each.area.overlap(own.area) for own in tables)]
    if tables == list(tree.tables):
        return tree
    run.step(f"The layout supplies values of {tree.sheet.name} that the model left out")
    return with_layout(replace(tree, tables=tuple(sorted(tables, key=lambda table: table.body))), layout)


def _with_missing_rows(table: Table, tree: Tree, layout: Tree) -> Table:
    sheet = table.sheet
    neighbours = [
        each
        for each in tree.tables
        if each.area.left <= table.body.right and table.body.left <= each.area.right
    ]
    taken = {row for each in neighbours for row in (*each.rows.lines, *each.columns.keys)}
    paths = [path for each in neighbours for path in (each.titles, *each.rows.paths.values())]
    taken |= {h.cell.row for path in paths for h in path if h.cell and h.cell.column in table.body.columns}
    added = {}
    for twin in (each for each in layout.tables if each.body.overlap(table.body)):
        for row in (row for row in twin.rows.lines if row not in taken):
            above = max((each for each in neighbours if each.area.top < row), key=_top, default=None)
            if above is table and any(sheet.value(row, column) is not None for column in table.columns.lines):
                added[row] = twin.row_path(row)
    return replace(table, rows=_extended(table.rows, added)) if added else table


def _with_missing_columns(table: Table, tree: Tree, layout: Tree) -> Table:
    neighbours = [
        each
        for each in tree.tables
        if each.area.top <= table.body.bottom and table.body.top <= each.area.bottom
    ]
    taken = {column for each in neighbours for column in (*each.columns.lines, *each.rows.keys)}
    added = {}
    for twin in (each for each in layout.tables if each.body.overlap(table.body) and table.kind != "form"):
        for column in (column for column in twin.columns.lines if column not in taken):
            left = max((each for each in neighbours if each.area.left < column), key=_left, default=table)
            if left.area.left == table.area.left and any(
                table.sheet.value(row, column) is not None for row in table.rows.lines
            ):
                added[column] = twin.column_path(column)
    return replace(table, columns=_extended(table.columns, added)) if added else table


def _extended(axis: Axis, paths: dict[int, Path]) -> Axis:
    return replace(axis, lines=tuple(sorted({*axis.lines, *paths})), paths={**axis.paths, **paths})


def _left(table: Table) -> int:
    return table.area.left


def _top(table: Table) -> int:
    return table.area.top
