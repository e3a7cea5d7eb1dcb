"""Labels with their values beside them, as on an invoice or a cover sheet."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.tree import Axis, Path, Table
from .grid import DATE, FIGURE, MARK, TEXT, UNMARKED, YEAR, Grid, Row, usual_kinds
from .heads import LOOKAHEAD, labels_over_figures
from .units import is_unit, unit_of
from .words import is_prompt

_LONGEST_LABEL = 80
_LONGEST_UNIT = 6  # characters of a unit that follows its figure


class Pair(NamedTuple):
    """The columns of a label, its value (0 if it is left empty) and that value's unit (0 if none)."""

    label: int
    value: int
    unit: int = 0


def pairs_of(grid: Grid, row: Row) -> list[Pair]:
    """A row read as label, value, label, value; nothing if it cannot be read so."""
    texts = {column: grid.text(row, column) for column in row.cells}
    columns = [column for column, text in texts.items() if text not in (":", "：", "=")]
    if len(columns) % 2 and len(columns) > 1 and _is_side_title(grid, row, columns):
        del columns[0]
    pairs: list[Pair] = []
    at = 0
    while at < len(columns):
        label, value, unit = (*columns[at : at + 3], 0, 0)[:3]
        if row.cells[label] is not TEXT or len(texts[label]) > _LONGEST_LABEL:
            return []
        if not value or is_prompt(texts[value]):
            if not is_prompt(texts[label]) and not pairs:
                return []
            value = unit = 0
        elif not (
            unit and row.cells[value] in (FIGURE, YEAR) and _is_trailing_unit(texts[unit], unit == row.last)
        ):
            unit = 0
        pairs.append(Pair(label, value, unit))
        at += 1 + bool(value) + bool(unit)
    return pairs


def _is_side_title(grid: Grid, row: Row, columns: list[int]) -> bool:
    """Whether the first of an odd number of cells names the pairs that follow it."""
    merge = grid.merges.get((row.number, columns[0]))
    if merge and merge.bottom > merge.top:
        return True
    return len(columns) > 3 and row.cells[columns[1]] is TEXT and row.cells[columns[2]] in (FIGURE, DATE)


def _is_trailing_unit(text: str, is_last: bool) -> bool:
    return is_unit(text) or (is_last and len(text) <= _LONGEST_UNIT and text.isalpha())


def opens_form(grid: Grid, rows: list[Row], at: int, *, surely: bool = False) -> bool:
    """Whether a row is labels with their values. `surely` asks for colons."""
    row = rows[at]
    if row.cells[row.first] is not TEXT or list(row.cells.values())[-3:] == [FIGURE] * 3:
        return False
    pairs = pairs_of(grid, row)
    filled = [pair for pair in pairs if pair.value]
    if not filled:
        return False
    after = rows[at + 1 : at + 1 + LOOKAHEAD]
    if all(is_prompt(grid.text(row, pair.label)) or _has_colon_cell(grid, row, pair) for pair in pairs):
        return True
    if surely or len(filled) < len(pairs) or _is_header(grid, row, pairs, after):
        return False
    if any(row.cells[pair.value] in (FIGURE, DATE) for pair in pairs):
        return True
    if len(pairs) == 1 and after and grid.gap(row, after[0]) and not row.cells.keys() & after[0].cells.keys():
        return True
    if all(grid.look(row, pair.label) not in (UNMARKED, grid.look(row, pair.value)) for pair in pairs):
        return grid.emphasis(row) == UNMARKED
    return grid.emphasis(row) == UNMARKED and _has_mixed_values(grid, pairs, after)


def _has_colon_cell(grid: Grid, row: Row, pair: Pair) -> bool:
    return any(
        grid.text(row, column) in (":", "：") for column in row.cells if pair.label < column < pair.value
    )


def _is_header(grid: Grid, row: Row, pairs: list[Pair], after: list[Row]) -> bool:
    """Whether a row that could be pairs heads the rows under it instead."""
    records = [other for other in after if not other.is_lone][:4]
    if not records or (grid.gap(row, after[0]) and records[0].cells.keys() != row.cells.keys()):
        return False
    usual = usual_kinds(records)
    if FIGURE not in records[0].cells.values() and len(records[0].cells) > len(row.cells):
        return False
    if any(row.cells[pair.value] is FIGURE for pair in pairs):
        return False
    if any(usual.get(pair.label) in (FIGURE, DATE, YEAR) for pair in pairs):
        return FIGURE in records[0].cells.values() or DATE in records[0].cells.values()
    if grid.emphasis(row) not in (UNMARKED, grid.emphasis(records[0])):
        return True
    columns = [pair.value for pair in pairs]
    return len(records) > 1 and any(
        all(other.cells.get(column, MARK) in (FIGURE, YEAR, MARK) for other in records) and column in usual
        for column in columns
    )


def _has_mixed_values(grid: Grid, pairs: list[Pair], after: list[Row]) -> bool:
    """Whether the values under a row's are of several kinds, as a table's column would not be."""
    alike = []
    for other in after:
        if [pair.label for pair in pairs_of(grid, other)] != [pair.label for pair in pairs]:
            break
        alike.append(other)
    for pair in pairs:
        kinds = {other.cells.get(pair.value) for other in alike} & {TEXT, FIGURE, DATE}
        if len(kinds) > 1:
            return True
    return False


def form_end(grid: Grid, rows: list[Row], start: int) -> int:
    """The position of the first row after the pairs that open at `start`."""
    labels = {pair.label for pair in pairs_of(grid, rows[start])}
    for at in range(start + 1, len(rows)):
        row = rows[at]
        pairs = pairs_of(grid, row)
        if not pairs or grid.gap(rows[at - 1], row):
            return at
        if not opens_form(grid, rows, at):
            is_aligned = all(pair.label in labels for pair in pairs)
            after = rows[at + 1 : at + 1 + LOOKAHEAD]
            is_marked = grid.emphasis(row) not in (UNMARKED, grid.emphasis(rows[start]))
            if not is_aligned or is_marked or labels_over_figures(row, after[:3]) > len(pairs):
                return at
    return len(rows)


def is_closing_pair(grid: Grid, rows: list[Row], at: int, records: list[Row]) -> bool:
    """Whether a row opens a block such as Subtotal, Tax, Amount due, set in from the table's left."""
    row, following = rows[at], rows[at + 1 : at + 3]
    if len(row.cells) != 2 or row.held or len(records[-1].cells) < 3 or not following:
        return False
    if row.cells[row.first] is not TEXT or row.first <= records[0].left:
        return False
    is_over_figures = records[-1].cells.get(row.first) is not TEXT
    return is_over_figures and all(o.first == row.first and o.last == row.last for o in following[:1])


def form_tables(grid: Grid, rows: list[Row]) -> Iterator[Table]:
    """A table for each column of values."""
    places: dict[tuple[int, int], dict[int, Path]] = {}
    units: dict[tuple[int, int], dict[int, str]] = {}
    for row in rows:
        pairs = pairs_of(grid, row)
        sides = [grid.header(merge.top, column) for column, merge in row.held.items() if column < row.first]
        if pairs[0].label > row.first:
            sides.append(grid.header(row.number, row.first))
        for label, value, unit in pairs:
            if value:
                header = grid.header(row.number, label)
                places.setdefault((label, value), {})[row.number] = (*sides, header)
                if said := grid.text(row, unit) if unit else unit_of(header.label):
                    units.setdefault((label, value), {})[row.number] = said
    for (label, value), paths in places.items():
        axis = Axis(tuple(paths), paths, (label,), units=units.get((label, value), {}))
        yield Table(grid.sheet, axis, Axis((value,)), "form")
