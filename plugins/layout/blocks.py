"""Reading a region from the top: where each table's titles, header, body and notes are."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import pairwise

from ...core.values import folded
from .forms import form_end, is_closing_pair, opens_form, prompts_above
from .grid import DATE, FIGURE, MARK, TEXT, UNMARKED, YEAR, Grid, Row, usual_kinds
from .heads import LOOKAHEAD, header_end, heads_columns, labels_over_figures, says_nothing, spans_columns
from .units import is_unit
from .words import Claim, claim_of, is_note, mark_of

_LONGEST_YEAR_STEP = 10
_LONGEST_ITEM = 60  # characters; a longer line on its own is prose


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
    at = 0
    while at < len(rows):
        block = _block_at(grid, rows, at)
        if block is None:
            lines.append(rows[at])
            at += 1
            continue
        at += len(block.header) + len(block.body)
        while lines and block.header and spans_columns(grid, lines[-1], block.header, block.body):
            block.header.insert(0, lines.pop())
        if found and not lines:
            block.header = _with_upper_tiers(grid, found[-1], block)
        notes = _count_notes(grid, found[-1], lines, block) if found else 0
        if found:
            found[-1].below = lines[:notes]
        block.above, lines = lines[notes:], []
        found.append(block)
    if not found:
        return [], lines
    found[-1].below = lines
    return found, []


def _with_upper_tiers(grid: Grid, before: Block, block: Block) -> list[Row]:
    """A header that only restates the lowest tiers, most often the units, keeps those above them."""
    old, new = before.header, block.header
    if not old or not new or before.body[-1].cells.keys() != block.body[-1].cells.keys():
        return new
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
    elif _is_footnote(grid, row) or set(row.cells.values()) == {MARK}:
        return None
    elif prompts_above(grid, rows, at):
        return Block([row], [rows[at + 1]])
    elif opens_form(grid, rows, at):
        return Block([], rows[at : form_end(grid, rows, at)], is_form=True)
    elif _is_heading(grid, rows, at):
        return None
    start = header_end(grid, rows, at) if heads_columns(grid, rows, at) else at
    end = _body_end(grid, rows, rows[at:start], start)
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
        end = _body_end(grid, rows, [row], end - 1)
    return Block([row], rows[at + 1 : end]) if end > at + 1 else None


def _heads_wider_rows(grid: Grid, rows: list[Row], at: int) -> bool:
    """Whether a row's one cell is merged down into a fuller row, or captions the only column of values."""
    row, after = rows[at], rows[at + 1 : at + 4]
    if not after or row.cells[row.first] is FIGURE:
        return False
    if row.first in after[0].held:
        return after[0].held[row.first].top == row.number and len(after[0].cells) > 1
    record = next((other for other in after if not other.is_lone), None)
    if record is None or grid.gap(row, after[0]) or len(grid.text(row, row.first)) > 2 * _LONGEST_ITEM:
        return False
    return (
        len(record.cells) == 2
        and record.last == row.first
        and record.cells[row.first] in (FIGURE, YEAR, MARK)
    )


def _is_footnote(grid: Grid, row: Row) -> bool:
    """A mark in one cell and its text in the next."""
    if len(row.cells) != 2 or row.cells[row.last] is not TEXT:
        return False
    mark = grid.text(row, row.first)
    return is_note(mark) and (mark.endswith(":") or len(mark) <= 3)


def _is_heading(grid: Grid, rows: list[Row], at: int) -> bool:
    """Whether a few texts are a title line, such as a name on the left and "Invoice" on the right."""
    row, after = rows[at], rows[at + 1 : at + 1 + LOOKAHEAD]
    if len(row.cells) > 3 or FIGURE in row.cells.values() or not after:
        return False
    wide = next((step for step, other in enumerate(after, 1) if len(other.cells) > 1), None)
    if wide is None:
        return len(after) > 1 and not all(other.first in row.cells for other in after)
    following = rows[at + wide]
    is_apart = wide > 1 or grid.gap(row, following) > 0
    if opens_form(grid, rows, at + wide) and not following.held:
        return is_apart and bool(following.cells.keys() - row.cells.keys())
    if FIGURE in following.cells.values():
        return False
    is_spanning = any(grid.reach(row, column) > column for column in list(row.cells)[1:])
    if len(row.cells) == 2 and is_unit(grid.text(row, row.last)) and not is_spanning:
        return len(following.cells) > 2 and (row.first not in following.cells or row.last > row.first + 3)
    widest = max(len(other.cells) for other in after[wide - 1 :]) if is_apart else len(following.cells)
    if widest <= len(row.cells) + 1 or (row.first > following.first and (is_spanning or not is_apart)):
        return False
    return is_apart or (not following.held and not is_spanning and row.last == following.last)


def _list_at(grid: Grid, rows: list[Row], at: int) -> Block | None:
    """A table of one column."""
    first, column = rows[at], rows[at].first
    if first.cells[column] is not FIGURE and _is_remark(grid.text(first, column)):
        return None
    end = at + 1
    while end < len(rows) and rows[end].is_lone and rows[end].first == column:
        if grid.gap(rows[end - 1], rows[end]) > (rows[end].cells[column] is FIGURE):
            break
        if at and end - at < LOOKAHEAD and len(grid.text(rows[end], column)) > _LONGEST_ITEM:
            return None
        end += 1
    kinds = [row.cells[column] for row in rows[at : min(end, at + 3)]]
    items = rows[at + 1 : end]
    if FIGURE in kinds:
        header = rows[at : at + kinds.index(FIGURE)]
        return Block(header, rows[at + len(header) : end]) if len(header) < 2 else None
    is_all = at == 0 and end == len(rows)
    is_short = all(len(grid.text(row, column)) <= _LONGEST_ITEM for row in items[:LOOKAHEAD])
    is_headed = end == len(rows) and (grid.look(first, column)[0] or (rows[0].is_lone and at == 1))
    is_list = is_all or (is_short and (len(items) >= LOOKAHEAD or is_headed))
    return Block([first], items) if is_list and len(items) > 1 else None


def _is_remark(text: str) -> bool:
    return is_note(text) or bool(mark_of(text))


def _body_end(grid: Grid, rows: list[Row], header: list[Row], start: int) -> int:
    end = start
    records: list[Row] = []
    for at in range(start, len(rows)):
        row = rows[at]
        if row.is_lone and row.cells[row.first] is not FIGURE:
            if at == end and _is_empty_record(grid, row, rows[at - 1], records):
                end += 1
            continue
        if at > start and grid.gap(rows[at - 1], row) and prompts_above(grid, rows, at):
            break
        if records and _ends_table(grid, rows, at, header, records):
            break
        records.append(row)
        end = at + 1
    return end


def _is_empty_record(grid: Grid, row: Row, above: Row, records: list[Row]) -> bool:
    """Whether a lone cell straight under the body is one more label like those above it."""
    if not records or grid.gap(above, row) or row.first not in records[-1].cells:
        return False
    text = grid.text(row, row.first)
    if len(text) > _LONGEST_ITEM or _is_remark(text) or ":" in text or "：" in text:
        return False
    if claim_of(text) is Claim.TOTAL:
        return True
    if claim_of(grid.text(records[-1], records[-1].first)) is Claim.TOTAL:
        return False
    is_alike = grid.look(row, row.first) == grid.look(records[-1], row.first)
    return is_alike and grid.reach(row, row.first) == grid.reach(records[-1], row.first)


def repeats_header(grid: Grid, row: Row, header: list[Row]) -> bool:
    """Whether a row is a header row printed again, as at the top of each page of a report."""
    value = grid.sheet.value
    return len(row.cells) > 1 and any(
        row.cells == other.cells
        and all(folded(str(value(row.number, c))) == folded(str(value(other.number, c))) for c in row.cells)
        for other in header
    )


def _ends_table(grid: Grid, rows: list[Row], at: int, header: list[Row], records: list[Row]) -> bool:
    """Whether a row starts something new."""
    row, above = rows[at], rows[at - 1]
    gap = grid.gap(above, row)
    is_titled = above is not records[-1]
    if (
        not is_titled
        and row.cells == above.cells
        and FIGURE in row.cells.values()
        and (not gap or len(row.cells) > 2)
    ):
        return False
    if repeats_header(grid, row, header):
        return is_titled or row.left > records[-1].left
    if (row.number, row.first) in grid.defined or _heads_words(grid, rows, at, header, is_titled):
        return True
    if _is_footnote(grid, row) or is_closing_pair(grid, rows, at, records):
        return True
    is_apart = gap > 0 or is_titled
    if _heads_anew(grid, rows, at, header, records, is_apart):
        return True
    if not is_apart:
        return opens_form(grid, rows, at, surely=True) and row.cells.keys() != above.cells.keys()
    known = {column for other in (*header, *records[:3], *records[-LOOKAHEAD:]) for column in other.cells}
    if (
        2 * len(row.cells.keys() - known) >= len(row.cells)
        and claim_of(grid.text(row, row.first)) < Claim.NAMED
    ):
        return True
    if not opens_form(grid, rows, at) or claim_of(grid.text(row, row.first)) >= Claim.NAMED:
        return False
    usual = usual_kinds(records[-LOOKAHEAD:])
    clashes = any(usual.get(c) is not k and k not in (MARK, YEAR) for c, k in list(row.cells.items())[1:])
    is_narrow = len(usual) > 2 * len(row.cells) - 1
    return clashes or (is_narrow and _empty_rows_before(grid, rows, at, records[-1]) > 0)


def _heads_words(grid: Grid, rows: list[Row], at: int, header: list[Row], is_titled: bool) -> bool:
    """Whether a row heads a table of words, where no figures show it.

    It follows a title and shares a caption with the last header, or its cells are merged in a new pattern.
    """
    row = rows[at]
    if len(row.cells) < 2 or set(row.cells.values()) != {TEXT} or at + 1 == len(rows):
        return False
    if is_titled and header:
        return any(grid.text(row, column) == grid.text(header[-1], column) for column in row.cells)
    side = grid.merges.get((row.number, row.first))
    if (
        not side
        or side.bottom < rows[at + 1].number
        or len(row.cells) < 4
        or rows[at + 1].held.keys() != {row.first}
    ):
        return False
    above = rows[at - 1]
    return (
        len(above.cells) + len(above.held) <= len(row.cells) - 2
        and len(rows[at + 1].cells) == len(row.cells) - 1
    )


def _heads_anew(
    grid: Grid, rows: list[Row], at: int, header: list[Row], records: list[Row], is_apart: bool
) -> bool:
    """Whether a row is the header of another table. `is_apart` if an empty row or a title is above it."""
    row, after = rows[at], rows[at + 1 : at + 1 + LOOKAHEAD]
    kinds = list(row.cells.values())
    if not after or len(kinds) < 2:
        return False
    is_numbered = FIGURE in kinds
    if is_numbered and not (is_apart and grid.counts_up((row.number, c) for c in list(row.cells)[1:])):
        return False
    if not _could_head(grid, row, after):
        return False
    before = labels_over_figures(row, records[-LOOKAHEAD:]) + is_numbered
    under = (
        labels_over_figures(row, [other for other in after if FIGURE in other.cells.values()][:3])
        + is_numbered
    )
    emphasis = grid.emphasis(row)
    if emphasis != UNMARKED and is_apart and (under or before):
        return True
    if (emphasis[0] or is_apart) and emphasis not in (
        UNMARKED,
        grid.emphasis(records[-1]),
        grid.emphasis(after[-1]),
    ):
        return True
    if before and under and all(is_unit(grid.text(row, column)) for column in list(row.cells)[1:]):
        return True
    is_far = _empty_rows_before(grid, rows, at, records[-1]) > 0
    is_turned = row.first == records[0].first and any(_is_words(other) for other in records[:LOOKAHEAD])
    if len(records) > 1 and header and grid.emphasis(header[0]) not in (UNMARKED, grid.emphasis(records[0])):
        return is_far and under > 0 and not is_turned  # this sheet marks its headers, and this row is plain
    if is_apart:
        is_moved = is_far and row.cells.keys() != records[-1].cells.keys()
        return bool(under or 2 * before >= len(kinds) or (is_moved and _fills_its_columns(row, after)))
    figures = sum(kind is FIGURE for kind in usual_kinds(records[-LOOKAHEAD:]).values())
    return before >= min(2, figures) and under >= 2 and not is_turned and set(kinds) <= {TEXT, YEAR, DATE}


def _is_words(row: Row) -> bool:
    return len(row.cells) > 2 and set(row.cells.values()) <= {TEXT, DATE}


def _could_head(grid: Grid, row: Row, after: list[Row]) -> bool:
    """Whether a row has enough different labels for the columns under it."""
    below = next((other for other in after if not other.is_lone), row)
    if _has_amounts_near_2000(grid, row) or (row.first <= below.first and says_nothing(grid, row)):
        return False
    if FIGURE not in below.cells.values():
        return True
    width = sum(grid.reach(row, column) - column + 1 for column in row.cells)
    is_section = (
        len(row.cells) == 2
        and row.first == below.first
        and grid.reach(row, row.last) >= below.last > row.last
    )
    return 2 * width >= len(below.cells) and not is_section


def _has_amounts_near_2000(grid: Grid, row: Row) -> bool:
    """Years in a header that nothing marks come in short, even steps."""
    years = sorted(
        {grid.figure(row.number, column) or 0 for column, kind in row.cells.items() if kind is YEAR}
    )
    steps = {b - a for a, b in pairwise(years)}
    is_even = len(steps) <= 1 and max(steps, default=0) <= _LONGEST_YEAR_STEP
    return len(row.cells) <= len(years) + 1 and not is_even and grid.emphasis(row) == UNMARKED


def _empty_rows_before(grid: Grid, rows: list[Row], at: int, since: Row) -> int:
    count = 0
    while rows[at] is not since:
        count += grid.gap(rows[at - 1], rows[at])
        at -= 1
    return count


def _fills_its_columns(row: Row, after: list[Row]) -> bool:
    """Whether the next rows share a row's columns exactly, and the row itself is all text."""
    is_text = all(kind is TEXT for kind in row.cells.values())
    return is_text and len(after) > 1 and all(other.cells.keys() == row.cells.keys() for other in after[:3])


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
