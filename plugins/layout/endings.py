"""Where a table's body ends: at another header, a form or a note."""

from bisect import bisect_left
from itertools import pairwise, takewhile

from ...core.answers.unit_labels import is_unit
from ...core.sheets.values import folded
from .closing import totals_added
from .forms import is_closing_pair, opens_form, prompts_above
from .grid import DATE, FIGURE, MARK, TEXT, UNMARKED, YEAR, Grid, Row, usual_kinds
from .heads import LOOKAHEAD, labels_over_figures, names_columns, says_nothing
from .lines import LONGEST_ITEM, is_footnote, is_remark
from .words import Claim, claim_of, is_caption, is_grand_total, is_measure, is_period

_LONGEST_YEAR_STEP = 10
_ROWS_BACK = 200  # searched for the totals of earlier tables


def body_end(grid: Grid, rows: list[Row], header: list[Row], start: int) -> int:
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
    if len(text) > LONGEST_ITEM or is_remark(text) or ":" in text or "：" in text:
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
    if not is_titled and _adds_earlier_tables(grid, rows, at, records):
        return True
    is_alike = row.cells == above.cells and FIGURE in row.cells.values()
    if is_alike and not is_titled and not gap:
        return False
    if repeats_header(grid, row, header):
        is_closed = gap > 0 and is_grand_total(grid.text(above, above.first))
        is_named = any((row.number + step, row.first) in grid.named_corners for step in (0, 1))
        return is_titled or is_closed or is_named or row.left > records[-1].left
    if (row.number, row.first) in grid.defined or _heads_words(grid, rows, at, header, is_titled):
        return True
    if is_footnote(grid, row) or is_closing_pair(grid, rows, at, records):
        return True
    if _heads_anew(grid, rows, at, header, records, gap > 0 or is_titled):
        return True
    if _names_other_columns(grid, rows, at, records) or _settles_total(grid, row, records):
        return True
    if claim_of(grid.text(row, row.first)) >= Claim.NAMED and row.last in records[-1].cells:
        return gap > 0 and _sums_other_tables(grid, row, records)
    if not gap and not is_titled:
        return opens_form(grid, rows, at, surely=True) and {*row.cells, *row.held} != {
            *above.cells,
            *above.held,
        }
    return not is_alike and _breaks_the_columns(grid, rows, at, header, records)


def _names_other_columns(grid: Grid, rows: list[Row], at: int, records: list[Row]) -> bool:
    """Whether a row of captions heads rows that are laid out otherwise than those above it."""
    row, last, after = rows[at], records[-1], rows[at + 1 : at + 4]
    if len(after) < 2 or (rows[at - 1] is last and last.cells == row.cells == after[0].cells):
        return False
    if not names_columns(grid, row) or names_columns(grid, after[0]):
        return False
    if names_columns(grid, last) or not {*after[0].cells} <= {*row.cells}:
        return False
    old, new = usual_kinds(records[-LOOKAHEAD:]), usual_kinds(after)
    has_moved = any((kind is FIGURE) != (old.get(column) is FIGURE) for column, kind in new.items())
    return has_moved or len(row.cells.keys() - old.keys()) > (rows[at - 1] is last)


def _settles_total(grid: Grid, row: Row, records: list[Row]) -> bool:
    """Whether pairs follow a table's total, such as the advance paid and what is left to pay."""
    kinds = list(row.cells.values())
    if len(kinds) < 4 or set(kinds[::2]) != {TEXT} or set(kinds[1::2]) != {FIGURE} or len(kinds) % 2:
        return False
    usual = usual_kinds(records[-LOOKAHEAD:])
    clashes = any(usual.get(column, kind) is not kind for column, kind in row.cells.items())
    return clashes and _says_total(grid, records[-1])


def _breaks_the_columns(grid: Grid, rows: list[Row], at: int, header: list[Row], records: list[Row]) -> bool:
    """Whether a row that is set apart lies in other columns than the table's, or is a form's."""
    row = rows[at]
    known = {column for other in (*header, *records[:3], *records[-LOOKAHEAD:]) for column in other.cells}
    if claim_of(grid.text(row, row.first)) >= Claim.NAMED and row.last in known:
        return False
    if 2 * len(row.cells.keys() - known) >= len(row.cells):
        return True
    if not opens_form(grid, rows, at):
        return False
    usual = usual_kinds(records[-LOOKAHEAD:])
    values = list(row.cells.items())[1:]
    if len(row.cells) < len(usual):  # the pairs under it may show what its own figure does not
        alike = takewhile(lambda other: other.cells.keys() == row.cells.keys(), rows[at + 1 : at + 4])
        values += [(row.last, TEXT) for other in alike if other.cells[row.last] is TEXT]
    clashes = any(usual.get(column) is not kind and kind not in (MARK, YEAR) for column, kind in values)
    is_narrow = len(usual) >= 2 * len(row.cells)
    return clashes or (is_narrow and _empty_rows_before(grid, rows, at, records[-1]) > 0)


def _sums_other_tables(grid: Grid, row: Row, records: list[Row]) -> bool:
    """Whether a grand total follows a table's only total and is more, so that it is not this table's."""
    if not is_grand_total(grid.text(row, row.first)):
        return False
    own = [other for other in records if claim_of(grid.text(other, other.first)) >= Claim.NAMED]
    return own == records[-1:] and grid.figure(row.number, row.last) != grid.figure(own[0].number, row.last)


def _adds_earlier_tables(grid: Grid, rows: list[Row], at: int, records: list[Row]) -> bool:
    """Whether a total follows a table's own, and is that plus the totals of the tables before."""
    row, start = rows[at], bisect_left(rows, records[0].number, key=lambda other: other.number)
    if not start or not _says_total(grid, row) or not _says_total(grid, records[-1]):
        return False
    earlier = [other.number for other in rows[max(0, start - _ROWS_BACK) : start] if _says_total(grid, other)]
    return bool(totals_added(grid.sheet, row.number, row.last, [*earlier, records[-1].number]))


def _says_total(grid: Grid, row: Row) -> bool:
    return not row.is_lone and claim_of(grid.text(row, row.first)) in (Claim.NAMED, Claim.TOTAL)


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
    if not is_turned and _names_measures(grid, row, records, after):
        return True
    is_words = before >= min(2, figures) and under >= 2 and set(kinds) <= {TEXT, YEAR, DATE}
    return is_words and not is_turned and _is_unlike_a_record(grid, row, header, records[-1])


def _names_measures(grid: Grid, row: Row, records: list[Row], after: list[Row]) -> bool:
    """Whether a row of words captions the figures under it, in a table that gave no other sign of ending."""
    if (
        set(row.cells.values()) != {TEXT}
        or row.first != records[-1].first
        or min(len(records), len(after)) < 2
    ):
        return False
    if any(other.cells.keys() != row.cells.keys() for other in after[:2]):
        return False
    over = [grid.text(row, column) for column, kind in usual_kinds(after[:2]).items() if kind is FIGURE]
    return any(map(is_measure, over)) and len(set(over)) == len(over)


def _is_unlike_a_record(grid: Grid, row: Row, header: list[Row], last: Row) -> bool:
    """Whether more than words in place of figures marks a header that touches the table above."""
    if (
        not header
        or row.first != last.first
        or row.cells.keys() - header[-1].cells.keys() - last.cells.keys()
    ):
        return True
    captions = {grid.text(header[-1], column) for column in header[-1].cells}
    labels = [grid.text(row, column) for column in row.cells]
    return not captions.isdisjoint(labels) or is_period(labels[-1]) or any(map(is_caption, labels))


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
