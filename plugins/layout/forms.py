"""Labels with their values beside them, as on an invoice or a cover sheet."""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from ...core.answers.unit_labels import is_unit, unit_of
from ...core.sheets.address import Cell
from ...core.trees.tree import Axis, Path, Table
from .grid import DATE, FIGURE, MARK, TEXT, UNMARKED, YEAR, Grid, Row, usual_kinds
from .heads import LOOKAHEAD, labels_over_figures
from .words import Claim, claim_of, is_caption, is_prompt

_COLONS = (":", "：", "=")
_MOST_OF_ONE_KIND = 0.7
_LONGEST_LABEL = 80
_LONGEST_SIDE_TITLE = 40
_LONGEST_UNIT = 6  # characters of a unit that follows its figure


class Pair(NamedTuple):
    """The columns of a label, its value (0 if it is left empty) and that value's unit (0 if none)."""

    label: int
    value: int
    unit: int = 0


def pairs_of(grid: Grid, row: Row) -> list[Pair]:
    """A row read as label, value, label, value; nothing if it cannot be read so."""
    texts = {column: grid.text(row, column) for column in row.cells}
    columns = [column for column, text in texts.items() if text not in _COLONS]
    if len(columns) == len(texts) - 1 and (pair := _around_colon(row, texts)):
        return [pair]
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


def _around_colon(row: Row, texts: dict[int, str]) -> Pair | None:
    """A data sheet's line: label, colon and value, perhaps with a number and a unit."""
    colon = next(column for column, text in texts.items() if text in _COLONS)
    before = [column for column, kind in row.cells.items() if column < colon and kind is TEXT]
    after = [column for column in row.cells if column > colon]
    if not before or not after:
        return None
    units = (column for column in (*before[1:], *after[1:2]) if len(texts[column]) < _LONGEST_UNIT)
    return Pair(before[0], after[0], next(units, 0) if row.cells[after[0]] in (FIGURE, YEAR) else 0)


def _is_side_title(grid: Grid, row: Row, columns: list[int]) -> bool:
    """Whether the first of an odd number of cells names the pairs that follow it."""
    merge = grid.merges.get((row.number, columns[0]))
    if merge and merge.bottom > merge.top:
        return True
    return len(columns) > 3 and row.cells[columns[1]] is TEXT and row.cells[columns[2]] in (FIGURE, DATE)


def _is_trailing_unit(text: str, is_last: bool) -> bool:
    return is_unit(text) or (is_last and len(text) <= _LONGEST_UNIT and text.islower() and " " not in text)


def prompts_above(grid: Grid, rows: list[Row], at: int) -> bool:
    """Whether a row of prompts has its one row of values under it."""
    row, below = rows[at], rows[at + 1 : at + 3]
    if not below or set(row.cells.values()) != {TEXT} or not below[0].cells.keys() <= row.cells.keys():
        return False
    prompts = sum(is_prompt(grid.text(row, column)) for column in row.cells)
    is_single = (
        len(below) == 1
        or below[1].is_lone
        or grid.gap(*below) > 0
        or is_prompt(grid.text(below[1], below[1].first))
    )
    return (
        prompts > 1
        and 2 * prompts > len(row.cells)
        and is_single
        and not is_prompt(grid.text(below[0], below[0].first))
    )


def opens_form(grid: Grid, rows: list[Row], at: int, *, surely: bool = False) -> bool:
    """Whether a row is labels with their values. `surely` asks for colons."""
    row = rows[at]
    if TEXT not in list(row.cells.values())[:2] or list(row.cells.values())[-3:] == [FIGURE] * 3:
        return False
    pairs = pairs_of(grid, row)
    filled = [pair for pair in pairs if pair.value]
    if not filled:
        return False
    after = rows[at + 1 : at + 1 + LOOKAHEAD]
    if all(is_prompt(grid.text(row, pair.label)) or _has_colon_cell(grid, row, pair) for pair in pairs):
        return True
    if (
        surely
        or len(filled) < len(pairs)
        or any(_hangs_into_header(grid, row, pair, after) for pair in pairs)
    ):
        return False
    if len(pairs) == 1 and after and _stands_apart(grid, row, after[0]):
        return True
    if _has_wide_values(grid, row, pairs, after):
        return True
    if _is_header(grid, row, pairs, after):
        return False
    if any(row.cells[pair.value] in (FIGURE, DATE) for pair in pairs):
        return True
    if grid.emphasis(row) != UNMARKED:
        return False
    is_marked = all(grid.look(row, p.label) not in (UNMARKED, grid.look(row, p.value)) for p in pairs)
    return is_marked or _has_mixed_values(grid, pairs, after)


def _hangs_into_header(grid: Grid, row: Row, pair: Pair, after: list[Row]) -> bool:
    """Whether a value is merged down among the cells of the next row, which has no label."""
    return bool(after) and pair.value in after[0].held and after[0].left > pair.label


def _stands_apart(grid: Grid, row: Row, below: Row) -> bool:
    """Whether one pair is set off above a header, as a pivot table's filter is."""
    is_words = FIGURE not in below.cells.values() and not below.is_lone
    return (
        grid.gap(row, below) > 0
        and is_words
        and grid.emphasis(row) == UNMARKED
        and grid.reach(row, row.last) == row.last
    )


def _has_wide_values(grid: Grid, row: Row, pairs: list[Pair], after: list[Row]) -> bool:
    """Whether each value has a box wider than its label's, and the boxes head no columns."""
    if not all(grid.reach(row, p.value) - p.value > grid.reach(row, p.label) - p.label for p in pairs):
        return False
    if grid.emphasis(row) != UNMARKED or not after:
        return False
    alike = sum(other.cells.keys() == row.cells.keys() for other in after)
    below = after[0]
    is_spanning = row.first not in below.cells and any(
        p.value < c <= grid.reach(row, p.value) for p in pairs for c in below.cells
    )
    is_tiered = FIGURE not in below.cells.values() and len(below.cells) > len(row.cells)
    return (
        alike < 3
        and not is_spanning
        and not (is_tiered and not _opens_box(grid, below))
        and not below.is_lone
    )


def _opens_box(grid: Grid, row: Row) -> bool:
    """Whether a row's first cell is merged down the side of what follows."""
    merge = grid.merges.get((row.number, row.first))
    return merge is not None and merge.bottom > merge.top + 1


def _has_colon_cell(grid: Grid, row: Row, pair: Pair) -> bool:
    return any(grid.text(row, column) in _COLONS for column in row.cells if pair.label < column < pair.value)


def _is_header(grid: Grid, row: Row, pairs: list[Pair], after: list[Row]) -> bool:
    """Whether a row that could be pairs heads the rows under it instead."""
    records = [other for other in after if not other.is_lone][:4]
    if not records or (grid.gap(row, after[0]) and records[0].cells.keys() != row.cells.keys()):
        return False
    if any(is_caption(grid.text(row, pair.value)) for pair in pairs):
        return True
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
    labels = [pair.label for pair in pairs]
    alike = list(takewhile(lambda other: [pair.label for pair in pairs_of(grid, other)] == labels, after))
    for pair in pairs:
        found = (other.cells.get(pair.value) for other in alike)
        kinds = Counter(
            FIGURE if kind is YEAR else kind for kind in found if kind in (TEXT, FIGURE, YEAR, DATE)
        )
        if len(kinds) > 1 and max(kinds.values()) <= _MOST_OF_ONE_KIND * kinds.total():
            return True
    return False


def form_end(grid: Grid, rows: list[Row], start: int) -> int:
    """The position of the first row after the pairs that open at `start`."""
    opening = pairs_of(grid, rows[start])
    labels = {pair.label for pair in opening}
    for at in range(start + 1, len(rows)):
        row = rows[at]
        pairs = _pairs_like(grid, row, opening)
        if not pairs or grid.gap(rows[at - 1], row) or (row.is_lone and not _is_unanswered(grid, rows, at)):
            return at
        if not opens_form(grid, rows, at):
            is_aligned = all(pair.label in labels for pair in pairs)
            after = rows[at + 1 : at + 4]
            is_marked = grid.emphasis(row) not in (UNMARKED, grid.emphasis(rows[start]))
            if not is_aligned or is_marked or labels_over_figures(row, after) > len(pairs):
                return at
    return len(rows)


def _is_unanswered(grid: Grid, rows: list[Row], at: int) -> bool:
    """Whether a lone label is a field left empty, and not the title of the next part."""
    row, above = rows[at], rows[at - 1]
    return (
        row.first in above.cells
        and grid.sheet.style(row.number, row.first) == grid.sheet.style(above.number, row.first)
        and grid.reach(row, row.first) == grid.reach(above, row.first)
        and at + 1 < len(rows)
        and rows[at + 1].cells.keys() == above.cells.keys()
        and opens_form(grid, rows, at + 1, surely=True)
    )


def _pairs_like(grid: Grid, row: Row, opening: list[Pair]) -> list[Pair]:
    """A row's pairs. One that cannot be read alone may have the columns of the form's first row."""
    pairs = pairs_of(grid, row)
    label, value, _ = opening[0]
    fits = len(opening) == 1 and row.cells.get(label) is TEXT and value in row.cells and row.first < label
    return [Pair(label, value)] if fits and not pairs else pairs


def is_closing_pair(grid: Grid, rows: list[Row], at: int, records: list[Row]) -> bool:
    """Whether a row opens a block such as Subtotal, Tax, Amount due, set in from the table's left."""
    row = rows[at]
    if len(row.cells) < 2 or len(records[-1].cells) < 3 or at + 1 == len(rows):
        return False
    label, value = list(row.cells)[-2:]
    if row.cells[label] is not TEXT or row.cells[value] not in (FIGURE, YEAR) or label <= records[0].left:
        return False
    is_subtotal = claim_of(grid.text(row, label)) is Claim.TOTAL and len(records[-1].cells) > 3
    if usual_kinds(records[-LOOKAHEAD:]).get(label) is TEXT and not (is_subtotal and _is_near_end(rows, at)):
        return False
    below = rows[at + 1]
    return (
        list(below.cells)[-2:] == [label, value]
        and below.cells[label] is TEXT
        and max(len(row.cells), len(below.cells)) <= 3
        and len(row.cells) < len(records[-1].cells)
        and not row.held
    )


def _is_near_end(rows: list[Row], at: int) -> bool:
    return all(len(row.cells) <= 3 for row in rows[at : at + LOOKAHEAD])


def form_tables(grid: Grid, rows: list[Row]) -> Iterator[Table]:
    """A table for each column of values."""
    opening = pairs_of(grid, rows[0])
    read = [(row, _pairs_like(grid, row, opening)) for row in rows]
    places: dict[tuple[int, int], list[tuple[Row, list[Pair], Pair]]] = {}
    for row, pairs in read:
        for pair in pairs:
            if pair.value:
                places.setdefault((pair.label, pair.value), []).append((row, pairs, pair))
    for (label, value), fields in places.items():
        paths = {row.number: _field_path(grid, row, pairs, pair) for row, pairs, pair in fields}
        units = {row.number: unit for row, _, pair in fields if (unit := _field_unit(grid, row, pair))}
        remarks = {
            Cell(grid.sheet.name, row.number, value): found
            for row, pairs, _ in fields
            if (found := _field_remarks(grid, row, pairs))
        }
        axis = Axis(tuple(paths), paths, (label,), units=units)
        sides = (grid.header(row.number, row.first) for row, pairs, _ in fields if row.first < pairs[0].label)
        notes = tuple(side for side in sides if len(side.label) > _LONGEST_SIDE_TITLE)
        yield Table(grid.sheet, axis, Axis((value,)), "form", notes=notes, footnotes=remarks)


def _field_path(grid: Grid, row: Row, pairs: list[Pair], pair: Pair) -> Path:
    """A field's label, after its number or the title merged down the side of its part."""
    sides = [grid.header(merge.top, column) for column, merge in row.held.items() if column < row.first]
    if pairs[0].label > row.first:
        sides.append(grid.header(row.number, row.first))
    return (
        *(side for side in sides if len(side.label) <= _LONGEST_SIDE_TITLE),
        grid.header(row.number, pair.label),
    )


def _field_unit(grid: Grid, row: Row, pair: Pair) -> str:
    return grid.text(row, pair.unit) if pair.unit else unit_of(grid.text(row, pair.label))


def _field_remarks(grid: Grid, row: Row, pairs: list[Pair]) -> Path:
    """What else stands on the line of a single field."""
    if len(pairs) > 1:
        return ()
    others = (column for column in row.cells if column > pairs[0].label and column not in pairs[0])
    return tuple(
        grid.header(row.number, column) for column in others if grid.text(row, column) not in _COLONS
    )
