"""Reading a region from the top: where each table's titles, header, body and notes are."""

from bisect import bisect_right
from dataclasses import dataclass, field

from ...core.answers.unit_labels import is_unit
from .endings import body_end
from .forms import form_end, opens_form, prompts_above
from .grid import FIGURE, MARK, YEAR, Grid, Row
from .heads import LOOKAHEAD, header_end, heads_columns, spans_columns
from .lines import LONGEST_ITEM, is_footnote, is_heading, is_remark
from .particulars import is_filled_in, particulars_end, with_letterhead_parted
from .words import is_note, mark_of

WIDEST_GAP = 200  # empty rows inside a table


@dataclass(eq=False)
class Block:
    """The rows of one table, or of a form's pairs. `above` and `below` are lines of text."""

    header: list[Row]
    body: list[Row]
    is_form: bool = False
    above: list[Row] = field(default_factory=list)
    below: list[Row] = field(default_factory=list)


def blocks(grid: Grid, rows: list[Row]) -> tuple[list[Block], list[Row]]:
    """The region's blocks, and its lines of text if it has no block for them to belong to."""
    found: list[Block] = []
    lines: list[Row] = []
    for band in grid.bands(with_letterhead_parted(grid, rows), WIDEST_GAP):
        at = 0
        while at < len(band):
            if block := _block_at(grid, band, at):
                at += len(block.header) + len(block.body)
                _share_lines(grid, found[-1] if found else None, lines, block)
                found.append(block)
                lines = []
            else:
                lines.append(band[at])
                at += 1
    if not found:
        return [], lines
    found[-1].below = lines
    return found, []


def _share_lines(grid: Grid, before: Block | None, lines: list[Row], block: Block) -> None:
    """Give the text above a block to its header, to its titles, or to the notes of the block before."""
    while lines and block.header and spans_columns(grid, lines[-1], block.header, block.body):
        block.header.insert(0, lines.pop())
    notes = _count_notes(grid, before, lines, block) if before else 0
    block.above = lines[notes:]
    if before:
        before.below = lines[:notes]
        is_near = grid.gap(before.body[-1], block.body[0]) <= WIDEST_GAP
        if is_near and not lines:
            block.header = _with_upper_tiers(grid, before, block)


def _with_upper_tiers(grid: Grid, before: Block, block: Block) -> list[Row]:
    """A block that restates only the lowest tiers of the last header, or none, keeps those above."""
    old, new = before.header, block.header
    if not old or block.is_form or before.body[-1].cells.keys() != block.body[-1].cells.keys():
        return new
    if not new:
        return old
    if any(row.first <= block.body[-1].first for row in new):
        return new
    if _is_units(grid, new[0]):
        return [*(row for row in old if not _is_units(grid, row)), *new]
    is_tiered = len(old) > len(new) and old[-1].cells.keys() == new[-1].cells.keys()
    return [*old[: -len(new)], *new] if is_tiered and not grid.gap(before.body[-1], new[0]) else new


def _is_units(grid: Grid, row: Row) -> bool:
    return 2 * sum(is_unit(grid.text(row, column)) for column in row.cells) >= len(row.cells)


def _block_at(grid: Grid, rows: list[Row], at: int) -> Block | None:
    row = rows[at]
    if defined := _defined_at(grid, rows, at):
        return defined
    if len(row.cells) == 1:
        if not _heads_wider_rows(grid, rows, at):
            return _list_at(grid, rows, at)
    elif is_footnote(grid, row) or set(row.cells.values()) == {MARK} or is_filled_in(grid, rows, at):
        return None
    elif prompts_above(grid, rows, at):
        return Block([row], [rows[at + 1]])
    elif (end := particulars_end(grid, rows, at)) > at:
        return Block([], rows[at:end], is_form=True)
    elif opens_form(grid, rows, at):
        return Block([], rows[at : form_end(grid, rows, at)], is_form=True)
    elif is_heading(grid, rows, at):
        return None
    start = header_end(grid, rows, at) if heads_columns(grid, rows, at) else at
    end = body_end(grid, rows, rows[at:start], start)
    if end > start:
        return Block(rows[at:start], rows[start:end])
    return Block([], rows[at:start]) if FIGURE in row.cells.values() else None


def _defined_at(grid: Grid, rows: list[Row], at: int) -> Block | None:
    """An Excel table says itself where its header is, and that it goes on at least to its last row."""
    row = rows[at]
    defined = grid.defined.get((row.number, row.first))
    if defined is None or not defined.header_rows or len(row.cells) < 2:
        return None
    end = bisect_right(rows, defined.area.bottom, key=lambda other: other.number)
    if end < at + 2:
        return None
    if end < len(rows) and not grid.gap(rows[end - 1], rows[end]):
        end = body_end(grid, rows, [row], end - 1)
    return Block([row], rows[at + 1 : end]) if end > at + 1 else None


def _heads_wider_rows(grid: Grid, rows: list[Row], at: int) -> bool:
    """Whether a row's one cell is merged down into a fuller row, or captions the only column of values."""
    row, after = rows[at], rows[at + 1 : at + 4]
    if not after or row.cells[row.first] is FIGURE:
        return False
    if row.first in after[0].held:
        return after[0].held[row.first].top == row.number and len(after[0].cells) > 1
    record = next((other for other in after if not other.is_lone), None)
    if record is None or grid.gap(row, after[0]) or len(grid.text(row, row.first)) > 2 * LONGEST_ITEM:
        return False
    return (
        len(record.cells) == 2
        and record.last == row.first
        and record.cells[row.first] in (FIGURE, YEAR, MARK)
    )


def _list_at(grid: Grid, rows: list[Row], at: int) -> Block | None:
    """A table of one column."""
    first, column = rows[at], rows[at].first
    if first.cells[column] is not FIGURE and is_remark(grid.text(first, column)):
        return None
    end = at + 1
    while end < len(rows) and rows[end].is_lone and rows[end].first == column:
        if grid.gap(rows[end - 1], rows[end]) > (rows[end].cells[column] is FIGURE):
            break
        if at and end - at < LOOKAHEAD and len(grid.text(rows[end], column)) > LONGEST_ITEM:
            return None
        end += 1
    kinds = [row.cells[column] for row in rows[at : min(end, at + 3)]]
    items = rows[at + 1 : end]
    if FIGURE in kinds:
        header = rows[at : at + kinds.index(FIGURE)]
        return Block(header, rows[at + len(header) : end]) if len(header) < 2 else None
    is_all = at == 0 and end == len(rows)
    is_short = all(len(grid.text(row, column)) <= LONGEST_ITEM for row in items[:LOOKAHEAD])
    is_headed = end == len(rows) and (grid.look(first, column)[0] or (rows[0].is_lone and at == 1))
    is_list = is_all or (is_short and (len(items) >= LOOKAHEAD or is_headed))
    return Block([first], items) if is_list and len(items) > 1 else None


def _count_notes(grid: Grid, before: Block, lines: list[Row], block: Block) -> int:
    """How many of the lines between two blocks belong to the upper one."""
    count = 0
    for at, line in enumerate(lines, 1):
        text = grid.text(line, line.first)
        if is_note(text) or (mark_of(text) and not grid.look(line, line.first)[0] and at < len(lines)):
            count = at
    rows = [before.body[-1], *lines, (block.header or block.body)[0]]
    gaps = [grid.gap(rows[at], rows[at + 1]) for at in range(count, len(lines) + 1)]
    if gaps[0] == 0 and any(gaps):
        return count + next(at for at, gap in enumerate(gaps) if gap)
    return count
