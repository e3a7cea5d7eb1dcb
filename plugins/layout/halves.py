"""Tables that touch side by side under one header row, such as the two sides of a balance sheet."""

from collections.abc import Iterator
from itertools import pairwise

from .blocks import Block
from .grid import DATE, FIGURE, TEXT, Grid, usual_kinds
from .words import bare

_ROWS_SAMPLED = 40
_WIDEST_HALF = 12


def halves(grid: Grid, block: Block) -> Iterator[Block]:
    """The block itself, or its parts if its captions start over again."""
    starts = _starts(grid, block) if len(block.header) == 1 else []
    if not starts:
        yield block
        return
    for left, following in pairwise([1, *starts, grid.sheet.extent.right + 1]):
        body = [part for row in block.body if (part := row.within(left, following - 1)).cells]
        if body:
            yield Block([block.header[0].within(left, following - 1)], body)


def _starts(grid: Grid, block: Block) -> list[int]:
    """The columns, after the first, at which a table begins."""
    header = block.header[0]
    columns = list(header.cells)
    if _spans_lists(grid, block):
        return columns[1:]
    if len(columns) < 4:
        return []
    if defined := [column for column in columns[1:] if (header.number, column) in grid.defined]:
        return defined
    captions = [bare(grid.text(header, column)) for column in columns[: 2 * _WIDEST_HALF]]
    if len(set(captions)) == len(captions):
        return []
    usual = usual_kinds(block.body[:_ROWS_SAMPLED])
    kinds = [usual.get(column) for column in columns]
    for width in range(2, len(captions) // 2 + 1):
        same = sum(a == b for a, b in zip(captions[:width], captions[width:], strict=False))
        is_label = kinds[width] is kinds[0] and kinds[0] in (TEXT, DATE)
        is_repeat = 2 * same >= width or captions[:2] == captions[width : width + 2]
        if is_label and is_repeat and (FIGURE in kinds[:width] or same == width):
            starts = range(width, len(columns) - 1, width)
            return [columns[at] for at in starts if kinds[at] in (TEXT, DATE)][:_WIDEST_HALF]
    return []


def _spans_lists(grid: Grid, block: Block) -> bool:
    """Whether each caption is merged over a list of its own, that opens with a column of names."""
    header = block.header[0]
    if not 1 < len(header.cells) <= _WIDEST_HALF or any(grid.reach(header, c) == c for c in header.cells):
        return False
    usual = usual_kinds(block.body[:_ROWS_SAMPLED])
    under = [
        [kind for c, kind in usual.items() if left <= c <= grid.reach(header, left)] for left in header.cells
    ]
    return all(len(kinds) > 1 and kinds[0] is TEXT for kinds in under)
