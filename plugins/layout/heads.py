"""Which rows are a table's header."""

from itertools import pairwise

from ...core.answers.unit_labels import is_unit
from .captions import names_field
from .grid import DATE, FIGURE, MARK, RANGE, TEXT, UNMARKED, YEAR, Grid, Row, usual_kinds
from .words import Claim, claim_of, is_period

LOOKAHEAD = 8  # rows that show what a column holds
_DEEPEST_HEADER = 10
_MOST_NAMES = 0.6  # share of a row's cells
_LONGEST_STAND_IN = 12  # characters
_LONGEST_SPANNER = 40  # characters; a longer text that is not merged is a title


def labels_over_figures(row: Row, others: list[Row]) -> int:
    """In how many columns a row has a label where other rows have figures or dates."""
    usual = usual_kinds(others)
    years = sum(kind is YEAR for kind in row.cells.values())
    return sum(
        (usual.get(column) is FIGURE and (kind in (TEXT, DATE, RANGE) or (kind is YEAR and years > 1)))
        or (kind is TEXT and usual.get(column) in (DATE, YEAR))
        for column, kind in row.cells.items()
    )


def names_columns(grid: Grid, row: Row) -> bool:
    """Whether a row's words alone make it a header: three or more cells, most of them names of fields."""
    if len(row.cells) < 3 or any(kind is not TEXT for kind in row.cells.values()):
        return False
    labels = [grid.text(row, column) for column in row.cells]
    return len(set(labels)) == len(labels) and sum(map(names_field, labels)) > _MOST_NAMES * len(labels)


def says_nothing(grid: Grid, row: Row) -> bool:
    """Whether a labelled row has one stand-in for all its values, such as "s" for suppressed."""
    texts = {grid.text(row, column) for column, kind in list(row.cells.items())[1:] if kind is not MARK}
    is_short = all(len(text) <= _LONGEST_STAND_IN and not is_unit(text) for text in texts)
    return is_short and len(texts) <= 1 and len(row.cells) > 2


def heads_columns(grid: Grid, rows: list[Row], at: int) -> bool:
    """Whether a table's first row is a header rather than a record."""
    row = rows[at]
    after = [other for other in rows[at + 1 : at + 1 + LOOKAHEAD] if not other.is_lone]
    figures = [column for column, kind in row.cells.items() if kind is FIGURE]
    if not figures:
        is_alike = (
            bool(after) and after[0].cells == row.cells and grid.emphasis(row) == grid.emphasis(after[0])
        )
        return not (is_alike and row.cells[row.first] is DATE)
    if not after:
        return False
    if labels_over_figures(row, after) >= len(figures) or grid.counts_up((row.number, c) for c in figures):
        return True
    if all(other.left < row.left for other in after[:3]) or _is_scale(grid, row, figures, after):
        return True
    stands_out = grid.emphasis(row) not in (UNMARKED, *map(grid.emphasis, after[:2]))
    return stands_out and claim_of(grid.text(row, row.first)) is Claim.NONE


def _is_scale(grid: Grid, row: Row, columns: list[int], after: list[Row]) -> bool:
    """Whether a row's figures are rising sizes or terms, over rows of another sort."""
    figures = [grid.figure(row.number, column) or 0 for column in columns]
    steps = [b - a for a, b in pairwise(figures)]
    if len(steps) < 2 or min(steps) <= 0 or any(figure % 1 for figure in figures):
        return False
    has_decimals = all(any((grid.figure(other.number, c) or 0) % 1 for c in columns) for other in after)
    labels_differ = row.cells[row.first] is TEXT and all(
        other.cells.get(row.first) is FIGURE for other in after
    )
    return has_decimals or labels_differ or (len(set(steps)) == 1 and len(steps) > 2)


def header_end(grid: Grid, rows: list[Row], start: int) -> int:
    """The position of the first row after the header that opens at `start`."""
    end = start + 1
    while end + 1 < len(rows) and end - start < _DEEPEST_HEADER:
        if not _continues(grid, rows[start:end], rows[end], rows[end + 1 : end + 1 + LOOKAHEAD]):
            break
        end += 1
    return end


def _continues(grid: Grid, head: list[Row], row: Row, after: list[Row]) -> bool:
    """Whether a row is one more tier of the header."""
    records = [other for other in after if not other.is_lone]
    stub = min(other.left for other in (*head, row, *after[:2], *records[:5]))
    kinds = [kind for column, kind in row.cells.items() if column > stub]
    if not kinds or all(kind is MARK for kind in kinds):
        return bool(row.held) and _is_tied(head, row, after) and stub not in row.cells
    if _opens_body(grid, head, row, records, stub) or _fills_in(grid, head[-1], row):
        return False
    is_under = _subdivides(grid, head, row, stub)
    over = labels_over_figures(row, records)
    has_no_label = stub not in row.cells and any(stub in other.cells for other in after)
    is_marked = grid.emphasis(row) == grid.emphasis(head[-1]) not in (UNMARKED, grid.emphasis(after[-1]))
    if _is_tied(head, row, after) and (is_under or (FIGURE not in kinds and (over or len(kinds) == 1))):
        return True
    if FIGURE in kinds:
        if has_no_label and stub not in after[0].cells and _is_all_labels(after[0], records[1:]):
            return True  # codes, with a further tier under them
        return _heads_with_figures(grid, row, stub, over, (has_no_label, is_under, is_marked))
    if has_no_label:
        return bool(over or (is_under and not _is_set_in(row, records, stub)))
    if not any(row.cells.keys() & other.cells.keys() for other in head):
        return len(row.cells) > 1 and all(kind is TEXT for kind in kinds)
    if says_nothing(grid, row) or _is_sparse(row, records):
        return False
    if (is_marked and (over or is_under)) or (over == len(row.cells) > 2 and _all_have_figures(records)):
        return True
    if over and all(is_unit(grid.text(row, column)) for column in row.cells if column > stub):
        return len(kinds) > 1
    has_caption = _has_caption(head, stub)
    if not is_under:
        is_plain = not has_caption or (over > 2 and (len(records) == LOOKAHEAD or grid.emphasis(row)[0]))
        return is_plain and over == len(kinds) > 1 and _all_have_figures(records)
    return over >= min(2, len(kinds)) or (not has_caption and over > 0 and set(kinds) == {TEXT})


def _opens_body(grid: Grid, head: list[Row], row: Row, records: list[Row], stub: int) -> bool:
    """Whether a row with no code or number is a section or a total, labelled in the column of names."""
    first, *rest = row.cells
    if row.held or first == stub or row.cells[first] is not TEXT or not _has_caption(head, first):
        return False
    usual = usual_kinds(records)
    if usual.get(first) is not TEXT or any(usual[c] is FIGURE for c in usual if stub < c < first):
        return False
    if rest:
        is_numbered = grid.counts_up((row.number, column) for column in rest)
        return not is_numbered and all(row.cells[column] in (FIGURE, MARK) for column in rest)
    text = grid.text(row, first)
    return FIGURE in usual.values() and not (text[0].islower() or text[0] == "(" or names_field(text))


def _fills_in(grid: Grid, above: Row, row: Row) -> bool:
    """Whether a row has a value under each caption, beside a title merged down the side of both."""
    if row.held.keys() != {above.first} or list(row.cells) != list(above.cells)[1:]:
        return False
    texts = [grid.text(row, column) for column in row.cells]
    is_tier = any(text[0].islower() or is_unit(text) or is_period(text) for text in texts[1:])
    return names_columns(grid, above) and not is_tier and 2 * sum(map(names_field, texts)) < len(texts)


def _has_caption(head: list[Row], column: int) -> bool:
    return any(column in row.cells for row in head)


def _is_tied(head: list[Row], row: Row, after: list[Row]) -> bool:
    """Whether a header cell is merged down into a row, and not on down the side of the body."""
    ends = [merge.bottom for merge in row.held.values() if merge.top >= head[0].number]
    covered = [other for other in after if ends and other.number <= min(ends)]
    return bool(ends) and len(covered) < len(after) and not any(map(_is_mostly_figures, covered))


def _is_mostly_figures(row: Row) -> bool:
    return 3 * sum(kind is FIGURE for kind in row.cells.values()) > len(row.cells)


def _heads_with_figures(grid: Grid, row: Row, stub: int, over: int, cues: tuple[bool, bool, bool]) -> bool:
    """Whether a row's figures are captions: numbered columns, or sizes under a spanning label."""
    has_no_label, is_under, is_marked = cues
    columns = [column for column in row.cells if column > stub]
    if grid.counts_up((row.number, column) for column in columns):
        return has_no_label or is_under
    figures = sum(row.cells[column] is FIGURE for column in columns)
    words = sum(row.cells[column] is TEXT and len(grid.text(row, column)) > 3 for column in columns)
    return is_under and ((has_no_label and is_marked) or min(over, words) >= max(2, figures))


def _is_set_in(row: Row, records: list[Row], stub: int) -> bool:
    """Whether a row with no first label is a record of words like those under it."""
    is_words = all(FIGURE not in other.cells.values() for other in records)
    return (
        bool(records)
        and is_words
        and records[0].cells == row.cells
        and stub not in records[0].held
        and len(row.cells) > 1
    )


def _is_sparse(row: Row, records: list[Row]) -> bool:
    """Whether a row has too few cells to be naming the columns of the records under it."""
    return bool(records) and 3 * len(row.cells) < len(records[0].cells)


def _is_all_labels(row: Row, records: list[Row]) -> bool:
    return len(row.cells) > 1 and labels_over_figures(row, records) == len(row.cells)


def _all_have_figures(rows: list[Row]) -> bool:
    return all(FIGURE in row.cells.values() for row in rows)


def _subdivides(grid: Grid, head: list[Row], row: Row, stub: int) -> bool:
    """Whether a row tells apart columns that the header so far leaves unnamed or names alike."""
    columns = [column for column in row.cells if column > stub]
    above = head[-1]
    if sum(column not in above.cells for column in columns) >= min(2, len(columns) / 2):
        return True
    if any(grid.reach(above, a) >= b for a, b in pairwise(columns) if a in above.cells):
        return True
    labels = [grid.text(above, column) for column in columns]
    return any(a == b for a, b in pairwise(labels))


def spans_columns(grid: Grid, line: Row, header: list[Row], body: list[Row]) -> bool:
    """Whether a line of text straight above a header is one more tier of it, and no title."""
    stub = min(row.left for row in (*header, *body[:LOOKAHEAD]))
    right = max(grid.reach(row, row.last) for row in header)
    is_subtitle = len(line.cells) == 2 and is_unit(grid.text(line, line.last)) and line.last == right
    if is_subtitle or grid.gap(line, header[0]) or line.first <= stub or line.first > right:
        return False
    text = grid.text(line, line.first)
    is_merged = grid.reach(line, line.first) > line.first
    return is_merged or (len(text) <= _LONGEST_SPANNER and not (is_unit(text) and line.first == right))
