"""The particulars that open a document: labels with their values, which are no header of the table below."""

from itertools import takewhile

from ...core.answers.unit_labels import is_unit
from .captions import field_in, names_field
from .forms import Pair, opens_form, pairs_of
from .grid import DATE, FIGURE, RANGE, TEXT, UNMARKED, YEAR, Grid, Row
from .heads import LOOKAHEAD, labels_over_figures, names_columns
from .words import is_period, is_prompt

_MOST_LINES = 8  # of pairs


def with_letterhead_parted(grid: Grid, rows: list[Row]) -> list[Row]:
    """Where a title shares one of the first lines with a pair, the titles first and then the pairs."""
    start = next((at for at, row in enumerate(rows[:_MOST_LINES]) if not row.is_lone), 0)
    titles: list[Row] = []
    pairs: list[Row] = []
    for at in range(start, min(len(rows), _MOST_LINES)):
        row, own = rows[at], _title_columns(grid, rows, at)
        if not own:
            break
        titles.append(Row(row.number, {c: kind for c, kind in row.cells.items() if c in own}))
        pairs.append(Row(row.number, {c: kind for c, kind in row.cells.items() if c not in own}))
    return [*rows[:start], *titles, *pairs, *rows[start + len(pairs) :]] if pairs else rows


def _title_columns(grid: Grid, rows: list[Row], at: int) -> list[int]:
    """The cells of a line that are no part of its pairs: a firm's name, or "Unit: yuan"."""
    row = rows[at]
    texts = {column: grid.text(row, column) for column in row.cells} if len(row.cells) < LOOKAHEAD else {}
    whole = [column for column, text in texts.items() if field_in(text)]
    rest = [text for column, text in texts.items() if column not in whole]
    if whole and rest and len(rest) % 2 == 0 and all(map(is_prompt, rest[::2])) and not row.held:
        return whole
    if len(texts) != 3 or row.held or list(row.cells.values())[:2] != [TEXT, TEXT]:
        return []
    title, label, value = row.cells
    below = next((other for other in rows[at + 1 : at + 3] if other.cells.keys() != row.cells.keys()), None)
    if below is None or below.number > row.number + 2 or label < title + 3 or names_field(texts[value]):
        return []
    pairs = pairs_of(grid, below)
    is_aligned = len(pairs) == 2 and pairs[0].label == title and pairs[1] == Pair(label, value)
    is_parted = is_aligned and grid.reach(below, pairs[0].value) + 1 < label
    return [title] if is_parted and not grid.look(row, value)[0] else []


def is_filled_in(grid: Grid, rows: list[Row], at: int) -> bool:
    """Whether a line over a header is of cells such as "Inspector: Guo Shan"."""
    row = rows[at]
    if row.cells[row.first] is not TEXT or not field_in(grid.text(row, row.first)) or at + 1 == len(rows):
        return False
    fields = [field for column in row.cells if (field := field_in(grid.text(row, column)))]
    below = rows[at + 1]
    if below.held or len(set(fields)) < len(fields):
        return False
    if len(fields) == len(row.cells):
        return below.first <= row.first or grid.gap(row, below) > 0
    is_fuller = below.first <= row.first and len(below.cells) > len(row.cells)
    return is_fuller and FIGURE not in (*row.cells.values(), *below.cells.values())


def particulars_end(grid: Grid, rows: list[Row], start: int) -> int:
    """The position of the first row after the pairs that open at `start`; `start` if they are none.

    Such pairs have no colons or looks to show what they are. What shows it is the header that follows.
    """
    if not _could_be_pairs(grid, rows[start]):
        return start
    end = start + 1
    while end < min(len(rows), start + _MOST_LINES) and _goes_on(grid, rows[end - 1], rows[end]):
        if _is_header(grid, rows, end, start):
            break
        end += 1
    if end < len(rows) and rows[end].held:
        return start
    lines = rows[start:end]
    is_closed = end == len(rows) or rows[end].is_lone or grid.gap(lines[-1], rows[end]) > 0
    is_open = opens_form(grid, rows, start)
    if is_closed and not is_open and _are_fields(grid, lines):
        return end
    head = end + sum(1 for _ in takewhile(lambda row: row.is_lone, rows[end : end + 2]))
    if head == len(rows) or not _is_header(grid, rows, head, start):
        return start
    return end if is_open or _is_no_tier(grid, lines, rows[head]) else start


def _could_be_pairs(grid: Grid, row: Row) -> bool:
    if row.held or len(row.cells) % 2 or len(row.cells) > LOOKAHEAD or grid.emphasis(row) != UNMARKED:
        return False
    pairs = pairs_of(grid, row)
    return 2 * len(pairs) == len(row.cells) and all(pair.value for pair in pairs)


def _goes_on(grid: Grid, above: Row, row: Row) -> bool:
    """Whether a row could be more pairs, perhaps beside a title merged down their side."""
    if row.is_lone or grid.gap(above, row) or grid.emphasis(row) != UNMARKED:
        return False
    pairs = pairs_of(grid, row)
    return bool(pairs) and all(pair.value for pair in pairs)


def _is_header(grid: Grid, rows: list[Row], at: int, start: int) -> bool:
    """Whether a row heads the rows under it, where the one at `start` does not."""
    row, after = rows[at], [other for other in rows[at + 1 : at + 1 + LOOKAHEAD] if not other.is_lone]
    if not after or row.held or FIGURE in row.cells.values():
        return False
    if after[0].left < rows[start].first and not grid.gap(rows[at - 1], row):
        return False  # what stands over the values alone is a tier
    if grid.emphasis(row) not in (UNMARKED, grid.emphasis(after[-1])):
        return len(row.cells) > 2 and (row.first <= rows[start].first or grid.gap(rows[at - 1], row) > 0)
    labels = [grid.text(row, column) for column in row.cells]
    if len(row.cells) < 3 or row.first > rows[start].first or len(set(labels)) < len(labels):
        return False
    if any(label[0].islower() or is_unit(label) for label in labels[1:3]) or DATE in row.cells.values():
        return False  # the ends of split captions
    over = labels_over_figures(row, after[:4])
    if over > 1 and not pairs_of(grid, after[0]) and FIGURE in after[0].cells.values():
        return True
    if _could_be_pairs(grid, row):
        is_amid = _could_be_pairs(grid, after[0]) and names_field(grid.text(after[0], after[0].first))
        return not is_amid and any(map(names_field, labels[1::2])) and (over > 0 or names_columns(grid, row))
    return over > 1 or names_columns(grid, row) or (over > 0 and len(row.cells) > len(rows[start].cells))


def _is_no_tier(grid: Grid, lines: list[Row], header: Row) -> bool:
    """Whether pairs over a header read as fields and their values, and not as groups of its columns."""
    row = lines[0]
    pairs = pairs_of(grid, row)
    values = [grid.text(row, pair.value) for pair in pairs]
    if 2 * sum(map(names_field, values)) > len(values) or any(map(is_unit, values)):
        return False
    if len(lines) > 2 and _are_figures(lines[1:], row.last):
        return False  # a small table of its own
    if len(lines) > 1 or grid.gap(row, header):
        return _count_fields(grid, lines) > 0 or grid.emphasis(header) != UNMARKED
    if any(is_period(grid.text(row, pair.label)) for pair in pairs):
        return False
    is_specific = any(" " in value or not (value.isascii() and value.isalpha()) for value in values)
    return is_specific and 2 * _count_fields(grid, lines) >= len(pairs)


def _count_fields(grid: Grid, lines: list[Row]) -> int:
    return sum(names_field(grid.text(row, pair.label)) for row in lines for pair in pairs_of(grid, row))


def _are_fields(grid: Grid, lines: list[Row]) -> bool:
    """Whether a few lines that stand by themselves are pairs from the first on, with no header."""
    row = lines[0]
    columns = [pair.value for pair in pairs_of(grid, row)]
    if len(lines) < 2 or any(row.cells[c] is YEAR or _could_caption(grid.text(row, c)) for c in columns):
        return False
    if any(_are_figures(lines[1:], column) for column in columns):
        return False
    first, second = (_parted_pairs(grid, line) for line in lines[:2])
    if first and second:
        return any(_is_particular(grid.text(row, pair.value)) for pair in first)
    if len(columns) > 1 or not _is_particular(grid.text(row, row.last)):
        return False
    is_ranges = row.cells[row.last] is RANGE and lines[1].cells.get(row.last) is RANGE
    return is_ranges or _count_fields(grid, lines) > max(1, len(lines) / 2)


def _are_figures(rows: list[Row], column: int) -> bool:
    return all(row.cells.get(column) in (FIGURE, YEAR) for row in rows)


def _could_caption(text: str) -> bool:
    return names_field(text) or is_period(text) or is_unit(text)


def _is_particular(text: str) -> bool:
    """Whether a value has digits or is a proper name, as few captions have or are."""
    return any(map(str.isdigit, text)) or (" " in text and text.istitle())


def _parted_pairs(grid: Grid, part: Row) -> list[Pair]:
    """The pairs of a whole row of the sheet, if it has several with an empty column between them."""
    row = grid.whole(part)
    pairs = pairs_of(grid, row) if _could_be_pairs(grid, row) else []
    return pairs if len(pairs) > 1 and grid.reach(row, pairs[0].value) + 1 < pairs[1].label else []
