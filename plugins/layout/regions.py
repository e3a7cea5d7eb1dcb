"""Parting tables that stand side by side. Within a region, tables only follow one another."""

from collections.abc import Iterator
from itertools import pairwise

from .grid import DATE, FIGURE, MARK, RANGE, TEXT, YEAR, Grid, Row, usual_kinds

_DEEPEST = 4  # times that a region is parted again
_ROWS_SAMPLED = 60


def regions(grid: Grid, rows: list[Row], depth: int = 0) -> Iterator[list[Row]]:
    """The rows of each region in reading order, each cut down to the region's own columns."""
    bands = grid.bands(rows)
    masks = [_occupied(grid, band) for band in bands]
    waiting: list[Row] = []
    at = 0
    while at < len(bands):
        end, mask = _sharing_gutters(masks, at)
        run = [row for band in bands[at:end] for row in band]
        sides = _sides(grid, run, mask) if depth < _DEEPEST else [run]
        if len(sides) == 1:
            waiting += run
        else:
            apart = _count_apart(waiting, min(row.first for row in sides[1]))
            if apart:
                yield waiting[:apart]
            for side in (waiting[apart:] + sides[0], *sides[1:]):
                yield from regions(grid, side, depth + 1)
            waiting = []
        at = end
    if waiting:
        yield waiting


def _count_apart(above: list[Row], right: int) -> int:
    """How many of the rows above some sides cannot go on into the first, as they reach column `right`."""
    if all(row.last < right or row.is_lone for row in above):
        return 0
    return next(at for at in range(len(above), 0, -1) if not above[at - 1].is_lone)


def _occupied(grid: Grid, band: list[Row]) -> int:
    """The band's columns as bits. A title may run across a gutter, so a lone text counts for nothing."""
    spans: set[tuple[int, int]] = set()
    columns: set[int] = set()
    for row in band:
        if not (row.is_lone and row.cells[row.first] is TEXT):
            columns.update(row.cells)
            if grid.merges:
                spans.update((column, grid.reach(row, column)) for column in row.cells)
    mask = sum(1 << column for column in columns)
    for left, right in spans:
        if right > left:
            mask |= (2 << right) - (1 << left)
    return mask


def _gutters(mask: int) -> int:
    """The empty columns that have filled ones on both sides."""
    return ((1 << mask.bit_length()) - (mask & -mask)) & ~mask if mask else 0


def _sharing_gutters(masks: list[int], start: int) -> tuple[int, int]:
    """How far down the gutters of a band stay open, and the columns in use that far."""
    mask, end = masks[start], start + 1
    while end < len(masks) and _gutters(mask) & ~masks[end]:
        mask |= masks[end]
        end += 1
    return end, mask


def _sides(grid: Grid, rows: list[Row], mask: int) -> list[list[Row]]:
    """`rows` parted at each gutter whose right side stands by itself; else they are one side."""
    if not _gutters(mask):
        return [rows]
    strips = _strips(rows, mask)
    sides = [strips[:1]]
    for at, (before, strip) in enumerate(pairwise(strips), 1):
        is_short = 2 * len(strip) < len(sides[-1][0]) and all(len(row.cells) == 1 for row in strip)
        if _stands_alone(grid, _joined(strips[at : at + 2]) if is_short else strip, before, sides[-1]):
            sides.append([])
        sides[-1].append(strip)
    return [_joined(side) for side in sides] if len(sides) > 1 else [rows]


def _strips(rows: list[Row], mask: int) -> list[list[Row]]:
    """The rows of each run of adjacent columns."""
    bits = f"{mask:b}"[::-1]
    starts = [column for column, pair in enumerate(pairwise(bits), 1) if pair == ("0", "1")]
    index = [0] * starts[0]
    for at, (start, following) in enumerate(pairwise([*starts, len(bits)])):
        index += [at] * (following - start)
    strips: list[dict[int, Row]] = [{} for _ in starts]
    for row in rows:
        for column, kind in row.cells.items():
            strip = strips[index[min(column, len(index) - 1)]]
            if row.number not in strip:
                strip[row.number] = Row(row.number, {})
            strip[row.number].cells[column] = kind
        for column, merge in row.held.items():
            if part := strips[index[min(column, len(index) - 1)]].get(row.number):
                part.held[column] = merge
    return [list(strip.values()) for strip in strips if strip]


def _joined(strips: list[list[Row]]) -> list[Row]:
    rows: dict[int, Row] = {}
    for strip in strips:
        for part in strip:
            row = rows.setdefault(part.number, Row(part.number, {}))
            row.cells.update(part.cells)
            row.held.update(part.held)
    return [rows[number] for number in sorted(rows)]


def _stands_alone(grid: Grid, strip: list[Row], before: list[Row], side: list[list[Row]]) -> bool:
    """Whether a strip has labels of its own, rather than more values for the rows on its left."""
    wide = [row for row in strip if len(row.cells) > 1]
    if len(wide) < 2:
        return bool(wide) and len(strip) < len(side[0]) > 2 and _is_setting(wide[0], side[0])
    kinds = list(usual_kinds(wide[1:_ROWS_SAMPLED]).values())
    left_kinds = list(usual_kinds(before[1:_ROWS_SAMPLED]).values())
    is_title = all(grid.reach(row, row.first) > row.first + 2 for row in before)
    if len(left_kinds) < 2 and len(side) == 1:
        return is_title and kinds[0] is TEXT
    own = {row.number for row in strip}
    beside = {row.number for row in before} | {row.number for row in side[0]}
    shared = len(own & beside) / len(own | beside)
    if kinds[0] in (TEXT, DATE, YEAR):
        if shared < 0.85 or _repeats_captions(grid, wide, side[0]):
            return True
        has_figures = FIGURE in kinds[1:] and FIGURE in left_kinds
        return has_figures or (kinds[0] is TEXT and _has_own_title(strip, wide))
    is_short = shared < 0.5 and wide[-1].number - wide[0].number < len(wide)
    return kinds[0] in (FIGURE, RANGE) and is_short and MARK not in kinds and TEXT in wide[0].cells.values()


def _is_setting(row: Row, beside: list[Row]) -> bool:
    """Whether a row is a label and its figure jotted beside a table, such as a tax rate."""
    return list(row.cells.values()) in ([TEXT, FIGURE], [TEXT, DATE]) and any(
        len(other.cells) > 1 for other in beside
    )


def _has_own_title(strip: list[Row], wide: list[Row]) -> bool:
    return strip[0].is_lone and strip[0].first == wide[0].first


def _repeats_captions(grid: Grid, wide: list[Row], left: list[Row]) -> bool:
    beside = next((row for row in left if row.number == wide[0].number), None)
    return beside is not None and grid.text(beside, beside.first) == grid.text(wide[0], wide[0].first)
