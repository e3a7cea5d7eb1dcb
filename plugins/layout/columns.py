"""The path of headers over each column."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from ...core.trees.tree import Path
from .grid import Grid, Row

Spans = dict[int, int]  # for each column, the column of the cell that heads it


def column_paths(grid: Grid, header: list[Row], keys: list[int], lines: list[int]) -> dict[int, Path]:
    """Each column's headers, from the top. A label that is not merged may still head several columns."""
    columns = sorted((*keys, *lines))
    paths: dict[int, Path] = dict.fromkeys(columns, ())
    for at, row in enumerate(header):
        spans = _merged_spans(grid, row, columns)
        below = header[at + 1 :]
        if below:
            spans = _loose_spans(grid, row, below, lines, spans, paths) | spans
        else:
            spans = _offset_spans(row, lines, spans, paths) | spans
        headers = {column: grid.header(row.number, column) for column in set(spans.values())}
        for column, source in spans.items():
            paths[column] += (headers[source],)
    return {column: path for column, path in paths.items() if path}


def _merged_spans(grid: Grid, row: Row, columns: list[int]) -> Spans:
    spans: Spans = {}
    for source in row.cells:
        right = grid.reach(row, source)
        if right == source and grid.sheet.style(row.number, source).align == "centerContinuous":
            while (
                right + 1 not in row.cells
                and grid.sheet.style(row.number, right + 1).align == "centerContinuous"
            ):
                right += 1
        spans |= dict.fromkeys(columns[bisect_left(columns, source) : bisect_right(columns, right)], source)
    return spans


def _loose_spans(
    grid: Grid, row: Row, below: list[Row], lines: list[int], spans: Spans, paths: dict[int, Path]
) -> Spans:
    """The columns that labels head by standing over, or at the start of, a group of them."""
    covered = {c for merge in row.held.values() for c in range(merge.left, min(merge.right, lines[-1]) + 1)}
    under = [c for c in lines if c not in covered and any(c in other.cells for other in below)]
    if all(column in spans for column in under):
        return {}
    sources = [column for column in row.cells if lines[0] <= column <= lines[-1]]
    repeated = _repeating_groups(grid, below[0], under)
    if len(repeated) > 1:  # what follows the last group, such as a column of comments, is not in it
        under = (
            under[: under.index(repeated[-1][-1]) + 1]
            if sources and sources[-1] <= repeated[-1][-1]
            else under
        )
    if len(repeated) == len(sources) > 1 and all(
        group[0] - 1 <= source <= group[-1] for source, group in zip(sources, repeated, strict=True)
    ):
        return {column: source for source, group in zip(sources, repeated, strict=True) for column in group}
    found: Spans = {}
    widths = []
    for source, following in pairwise([*sources, lines[-1] + 1]):
        group = under[bisect_left(under, source) : bisect_left(under, following)]
        if (
            spans.get(source + 1) != source == grid.reach(row, source)
            and group
            and (group[0] == source or source not in paths)
        ):
            group = [column for column in group if paths[column] == paths[group[0]]]
            found |= dict.fromkeys(group, source)
            widths.append(len(group))
    # Where several labels stand over one column each, the row holds the first words of split phrases.
    return found if widths.count(1) <= (len(widths) - widths.count(1)) // 2 or len(repeated) > 1 else {}


def _repeating_groups(grid: Grid, row: Row, columns: list[int]) -> list[list[int]]:
    """The columns in groups, a new one wherever a row's first label comes again."""
    groups: list[list[int]] = []
    opening = None
    for column in columns:
        label = grid.text(row, column)
        opening = opening or label
        if label and label == opening:
            groups.append([])
        if groups:
            groups[-1].append(column)
    if len(groups) > 1:
        del groups[-1][max(map(len, groups[:-1])) :]
    return groups


def _offset_spans(row: Row, lines: list[int], spans: Spans, paths: dict[int, Path]) -> Spans:
    """Columns with no header of their own take one that stands just beside them, over no values."""
    used = set(spans.values())
    bare = [column for column in lines if column not in spans and not paths[column]]
    found = {c: near for c in bare for near in (c + 1, c - 1) if near in row.cells and near not in used}
    paired = {column: column - 1 for column in bare if column - 1 in row.cells and column > lines[0]}
    return paired | found if len(paired) > 1 and 2 * len(paired) >= len(row.cells) - 1 else found
