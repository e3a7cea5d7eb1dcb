"""Which columns label a table's rows, and in which of them a blank means "as above"."""

import re
from dataclasses import dataclass
from itertools import compress, pairwise

from .grid import DATE, FIGURE, RANGE, TEXT, YEAR, Grid, Kind, Row
from .words import Claim, claim_of, is_date_part, is_period

_ROWS_STYLED = 40
_MOST_KEYS = 3  # for telling records apart; groups may add more
_DEEPEST_GROUPS = 6
_FEWEST_BLANKS = 0.2  # share of a column; fewer blanks are values left out
_MANY_BLANKS = 0.4
_MOST = 0.8  # share of a column's cells
_CODE = re.compile(r"(?=.*\d)[\w./-]{1,12}|[A-Z][A-Z._-]{0,5}")


@dataclass(frozen=True)
class Stub:
    keys: list[int]
    carried: frozenset[int] = frozenset()
    indented: int = 0  # of several keys, the one whose indents nest the rows


def stub_of(grid: Grid, header: list[Row], records: list[Row], kinds: dict[int, Kind]) -> Stub:
    """`kinds` has every column of the table, and `records` the rows that have more than a label."""
    columns = list(kinds)
    if len(columns) < 2 or not _can_label(grid, header, records, columns[0], kinds[columns[0]]):
        return Stub([])
    keys, carried = columns[:1], set()
    for column in columns[1:-1][:_DEEPEST_GROUPS]:
        is_numbered = kinds[column] in (FIGURE, YEAR, DATE) and _is_index(
            grid, records, column, kinds[column]
        )
        is_dated = _are_date_parts(grid, header, (keys[-1], column)) and kinds[column] is FIGURE
        if kinds[column] not in (TEXT, RANGE) and not is_numbered and not is_dated:
            break
        if _is_carried(grid, records, keys[-1], column):
            carried.add(keys[-1])
        elif not (
            is_dated
            or _is_merged_down(records, keys[-1])
            or _needs_more(grid, header, records, keys, kinds, column)
            or (len(keys) == 1 and _names_codes(grid, header, records, kinds))
        ):
            break
        keys.append(column)
    if len(keys) < len(columns) and keys[-1] not in carried:
        following = columns[len(keys)]
        if (
            len(keys) == 1
            and _is_carried(grid, records, keys[-1], following)
            and _has_groups(records, keys[-1])
        ):
            carried.add(keys[-1])
    indented = next((key for key in keys if _is_indented(grid, records, key)), 0) if len(keys) > 1 else 0
    return Stub(keys, frozenset(carried), indented if not carried else 0)


def _can_label(grid: Grid, header: list[Row], records: list[Row], column: int, kind: Kind) -> bool:
    """A first column of figures labels the rows if they are numbers or codes, and not measurements."""
    if kind is not FIGURE or (header and not _has_caption(header, column)):
        return True
    if any(row.cells.get(column) in (TEXT, RANGE) for row in records):
        return True
    found = (grid.figure(row.number, column) for row in records if column in row.cells)
    figures = [figure for figure in found if figure is not None]
    if figures == sorted(figures) or _is_index(grid, records, column, kind):
        return True
    return all(figure % 1 == 0 for figure in figures) and len(set(figures)) == len(figures)


def _has_caption(header: list[Row], column: int) -> bool:
    return any(column in row.cells for row in header)


def _is_indented(grid: Grid, records: list[Row], column: int) -> bool:
    return (
        len({grid.indent(row, column) for row in records[:_ROWS_STYLED] if row.cells.get(column) is TEXT}) > 1
    )


def _is_index(grid: Grid, records: list[Row], column: int, kind: Kind) -> bool:
    filled = [row for row in records if len(row.cells) > 1 and column in row.cells]
    return kind is not FIGURE or grid.counts_up((row.number, column) for row in filled[:5])


def _is_serial(grid: Grid, records: list[Row], column: int) -> bool:
    """Whether a column's numbers rise down the rows, as places and account codes do and an id need not."""
    figures = list(filter(None, (grid.figure(row.number, column) for row in records)))
    return sum(a <= b for a, b in pairwise(figures)) >= 0.7 * (len(figures) - 1)


def _is_merged_down(records: list[Row], column: int) -> bool:
    return any(column in row.held for row in records)


def _plain_records(grid: Grid, records: list[Row]) -> list[Row]:
    return [row for row in records if claim_of(grid.text(row, row.first)) < Claim.NAMED]


def _is_carried(grid: Grid, records: list[Row], column: int, following: int) -> bool:
    """Whether a column names each group once, and the next one goes on beside its blanks."""
    if all(column in row.cells or column in row.held for row in records):
        return False
    rows = _plain_records(grid, records)
    is_blank = [column not in row.cells and column not in row.held for row in rows]
    blank = list(compress(rows, is_blank))
    if not blank or len(blank) < _FEWEST_BLANKS * len(rows):
        return False
    if len(blank) == len(rows):
        return True  # only section rows and totals use the column
    if sum(row.first >= following for row in blank) < 0.7 * len(blank) and column == rows[0].left:
        return False
    named = [row for row in rows if column in row.cells]
    labels = [grid.text(row, column) for row in named]
    groups = sum(b > a for a, b in pairwise(is_blank))
    is_sparse = len(blank) < _MANY_BLANKS * len(rows) and all(following in row.cells for row in records)
    if is_sparse and 2 * groups <= len(named) > 2 and named[0].cells[column] is not DATE:
        return False  # most labels stand alone, so the blanks are labels left out
    opens = column in rows[0].cells or any(following not in row.cells for row in named)
    return opens and sum(a == b for a, b in pairwise(labels)) <= 0.1 * len(labels)


def _has_groups(records: list[Row], column: int) -> bool:
    return sum(column in row.cells for row in records) > 1


def _are_date_parts(grid: Grid, header: list[Row], columns: tuple[int, int]) -> bool:
    """Whether two columns are a journal's year and month, or its month and day."""
    return bool(header) and all(is_date_part(grid.text(header[-1], column)) for column in columns)


def _names_codes(grid: Grid, header: list[Row], records: list[Row], kinds: dict[int, Kind]) -> bool:
    """Whether a report's first column holds codes, and the second says what each stands for.

    In a plain list, such as an invoice's, the name is a field like any other.
    """
    key, column, *rest = kinds
    if kinds[column] is not TEXT or kinds[key] in (DATE, YEAR):
        return False
    codes = [grid.text(row, key) for row in records if key in row.cells]
    if sum(bool(_CODE.fullmatch(code)) and not is_period(code) for code in codes) < _MOST * len(codes):
        return False
    if _is_indented(grid, records, column):
        return True
    words = [other for other in rest if kinds[other] in (TEXT, DATE)]
    if _is_merged_down(records, column):
        return words == [column + 1]
    names = {grid.text(row, column) for row in records if column in row.cells}
    are_names = sum(not _CODE.fullmatch(name) for name in names) >= _MOST * len(records)
    is_report = len(header) > 1 or any(is_period(grid.text(row, rest[0])) for row in header)
    return are_names and is_report and not words


def _needs_more(
    grid: Grid, header: list[Row], records: list[Row], keys: list[int], kinds: dict[int, Kind], column: int
) -> bool:
    """Whether the labels so far leave the rows unnamed, and the next column would help."""
    filled = [row for row in records if column in row.cells]
    if len(keys) >= _MOST_KEYS or kinds[column] is FIGURE:
        return False
    if _is_indented(grid, records, keys[-1]) and len(filled) > 0.8 * len(records):
        return False
    if kinds[column] is RANGE and not is_period(grid.text(filled[-1], column)):
        return False
    is_spanned = any(c < column <= grid.reach(row, c) for row in header for c in row.cells if c > keys[-1])
    if header and not _has_caption(header, column) and not is_spanned:
        return True
    if 2 * len(filled) < len(records) or _is_indented(grid, records, keys[-1]):
        return False
    named = keys[1:] if kinds[keys[0]] is FIGURE else keys  # a serial number tells nothing
    if not named:
        return kinds[column] is TEXT and (len(keys) > 1 or _is_serial(grid, records, keys[0]))
    value = grid.sheet.value
    if len({value(row.number, column) for row in filled}) == 1:
        return False
    return len({tuple(value(row.number, key) for key in named) for row in records}) < 0.8 * len(records)
