"""Lines of text that stand outside any table: headings and notes."""

from ...core.answers.unit_labels import is_unit
from .forms import opens_form
from .grid import FIGURE, TEXT, UNMARKED, Grid, Row
from .heads import LOOKAHEAD
from .words import is_note, mark_of

LONGEST_ITEM = 60  # characters; a longer line on its own is prose


def is_footnote(grid: Grid, row: Row) -> bool:
    """A mark in one cell and its text in the next."""
    if len(row.cells) != 2 or row.cells[row.last] is not TEXT:
        return False
    mark = grid.text(row, row.first)
    return is_note(mark) and (mark.endswith(":") or len(mark) <= 3)


def is_heading(grid: Grid, rows: list[Row], at: int) -> bool:
    """Whether a few texts are a title line, such as a name on the left and "Invoice" on the right."""
    row, after = rows[at], rows[at + 1 : at + 1 + LOOKAHEAD]
    if len(row.cells) > 3 or FIGURE in row.cells.values() or not after:
        return False
    wide = next((step for step, other in enumerate(after, 1) if len(other.cells) > 1), None)
    if wide is None:
        return len(after) > 1 and not all(other.first in row.cells for other in after)
    following = rows[at + wide]
    if _ends_in_unit(grid, row, following):
        return True
    is_apart = wide > 1 or grid.gap(row, following) > 0
    if opens_form(grid, rows, at + wide) and not following.held:
        is_sure = is_apart or opens_form(grid, rows, at + wide, surely=True)
        return is_sure and bool(following.cells.keys() - row.cells.keys())
    if FIGURE in following.cells.values():
        return False
    is_spanning = any(grid.reach(row, column) > column for column in list(row.cells)[1:])
    if not is_apart and not is_spanning and _is_full_header(grid, following, row):
        return True
    widest = max(len(other.cells) for other in after[wide - 1 :]) if is_apart else len(following.cells)
    if widest <= len(row.cells) + 1 or (row.first > following.first and (is_spanning or not is_apart)):
        return False
    return is_apart or (not following.held and not is_spanning and row.last == following.last)


def _ends_in_unit(grid: Grid, row: Row, following: Row) -> bool:
    """Whether a line is a subtitle with the table's unit at its far right."""
    if len(row.cells) != 2 or FIGURE in following.cells.values() or grid.reach(row, row.last) > row.last:
        return False
    is_far = row.last > row.first + 3 or (row.first not in following.cells and len(following.cells) > 2)
    return is_far and is_unit(grid.text(row, row.last)) and not is_unit(grid.text(row, row.first))


def _is_full_header(grid: Grid, row: Row, above: Row) -> bool:
    """Whether a row names every column by itself, so that a shorter line over it is no tier."""
    labels = [grid.text(row, column) for column in row.cells]
    if (
        row.held
        or above.first != row.first
        or len(set(labels)) < len(labels)
        or len(labels) < len(above.cells) + 2
    ):
        return False
    return grid.emphasis(row) == UNMARKED or grid.emphasis(row) != grid.emphasis(above)


def is_remark(text: str) -> bool:
    return is_note(text) or bool(mark_of(text))
