"""Which rows of a long sheet deserve a look, so that a list of any length costs about one pass."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, pairwise
from operator import sub
from types import NoneType

from ...core.sheets.sheet import Sheet
from ...core.sheets.values import Value
from .summing import summing_rows
from .words import TOTAL_STEMS, Claim, claim_of

LONG_SHEET = 1_000  # rows; a shorter sheet is looked at in full
_HEAD, _TAIL = 120, 12  # rows that are always looked at
_AFTER_BREAK = 12  # rows looked at where a new table may start
_WIDEST_SPACING = 4  # rows from one record to the next, in a list with gaps between all
_LABEL_COLUMNS = 4  # text columns searched for the word "total"

Shape = tuple[type, ...]


def skim(sheet: Sheet) -> tuple[list[int], dict[int, Sequence[int]]]:
    """The rows to look at, and the runs of ordinary records that follow some of them."""
    numbers = list(sheet.rows)
    if len(numbers) <= LONG_SHEET or _is_outlined(sheet, numbers[:_HEAD]):
        return numbers, {}
    rows = list(sheet.rows.values())
    ids: dict[Shape, int] = {}
    shape_ids = [ids.setdefault(tuple(map(type, row)), len(ids)) for row in rows]
    shapes, counts = list(ids), Counter(shape_ids)
    usual = shapes[counts.most_common(1)[0][0]]
    is_odd = [_is_odd(shape, usual, counts[at] / len(rows)) for at, shape in enumerate(shapes)]
    worded = _worded(rows, _may_be_totals(shapes, shape_ids, usual), usual)
    kept = {*range(_HEAD), *range(len(rows) - _TAIL, len(rows))}
    for at in (*compress(range(len(rows)), map(is_odd.__getitem__, shape_ids)), *worded):
        kept.update((at - 1, at, at + 1))
    kept.update(at + step for at in _edges(shapes, shape_ids) for step in (-1, 0, 1))
    for at in _telling_breaks(numbers, shape_ids, is_odd):
        kept.update(range(at, at + _AFTER_BREAK))
    kept.update(
        bisect_left(numbers, number) + step for number in summing_rows(sheet, usual) for step in (-1, 0, 1)
    )
    order = sorted(at for at in kept if 0 <= at < len(rows))
    skipped = {
        numbers[at]: _run(numbers, at + 1, following)
        for at, following in pairwise(order)
        if following > at + 1
    }
    return [numbers[at] for at in order], skipped


def _run(numbers: list[int], start: int, stop: int) -> Sequence[int]:
    unbroken = range(numbers[start], numbers[stop - 1] + 1)
    return unbroken if len(unbroken) == stop - start else numbers[start:stop]


def _telling_breaks(numbers: list[int], shape_ids: list[int], is_odd: list[bool]) -> Iterable[int]:
    """The gaps at which something may start. In a double-spaced list, most gaps mean nothing."""
    if 2 * (numbers[-1] - numbers[0]) < 3 * len(numbers):
        return _breaks(numbers, 0, len(numbers) - 1)
    steps = list(map(sub, numbers[1:], numbers))
    usual = Counter(steps).most_common(1)[0][0]
    return (
        at
        for at, step in enumerate(steps)
        if step > usual or (step > 1 and (usual > _WIDEST_SPACING or is_odd[shape_ids[at + 1]]))
    )


def _is_outlined(sheet: Sheet, head: list[int]) -> bool:
    """Whether rows are nested by indent or outline level, which a row's values do not show."""
    indents: Counter[int] = Counter()
    for number in head:
        for column, value in enumerate(sheet.rows[number][:2], 1):
            if isinstance(value, str):
                indents[sheet.style(number, column).indent + value.startswith("  ")] += 1
                break
    return sum(count > 5 for count in indents.values()) > 1


def _is_odd(shape: Shape, usual: Shape, share: float) -> bool:
    """Whether a row of these types may be something other than one more record."""
    filled = [at for at, kind in enumerate(shape) if kind is not NoneType]
    expected = [at for at, kind in enumerate(usual) if kind is not NoneType]
    if len(filled) < min(2, len(expected)) or not filled:
        return True
    if all(shape[at] is str for at in filled) and any(usual[at] is not str for at in expected):
        return True
    if share > 0.02 or not expected:
        return False
    return 2 * len(filled) <= len(expected) or filled[0] != expected[0] or filled[-1] > expected[-1] + 1


def _edges(shapes: list[Shape], shape_ids: list[int]) -> set[int]:
    """Where rows of each extent first and last occur, which is where a table beside the list ends."""
    extents = [
        (next((at for at, k in enumerate(shape) if k is not NoneType), 0), len(shape)) for shape in shapes
    ]
    if len(set(extents)) == 1:
        return set()
    along = list(map(extents.__getitem__, shape_ids))
    last = dict(zip(along, range(len(along)), strict=True))
    first = dict(zip(reversed(along), reversed(range(len(along))), strict=True))
    return {*first.values(), *last.values()}


def _may_be_totals(shapes: list[Shape], shape_ids: list[int], usual: Shape) -> Sequence[int]:
    """Where records have several texts, a total has fewer of them."""
    texts = usual.count(str)
    if texts < _LABEL_COLUMNS or set(usual) <= {str, NoneType}:
        return range(len(shape_ids))
    has_fewer = [shape.count(str) < texts for shape in shapes]
    return list(compress(range(len(shape_ids)), map(has_fewer.__getitem__, shape_ids)))


def _worded(rows: list[Sequence[Value]], among: Sequence[int], usual: Shape) -> Iterator[int]:
    """Rows that say "total" where a label would be, and repeated headers in a list of only text."""
    texts = [at for at, kind in enumerate(usual) if kind is str][:_LABEL_COLUMNS]
    header = next((row for row in rows[:_HEAD] if len(row) >= len(usual) > 0 and row[len(usual) - 1]), ())
    searched = list(map(rows.__getitem__, among))
    for column in dict.fromkeys((0, *texts)):
        values = [row[column] if column < len(row) else None for row in searched]
        labels = [value for value in set(values) if type(value) is str]
        telling = {label for label in _holding_stems(labels) if claim_of(label) >= Claim.NAMED}
        if column < len(header) and set(usual) <= {str, NoneType}:
            telling.add(str(header[column]))
        if telling:
            yield from compress(among, map(telling.__contains__, values))


def _holding_stems(labels: list[str]) -> Iterator[str]:
    joined = "\0".join(labels).lower()
    stems = [stem for stem in TOTAL_STEMS if stem in joined]
    return (label for label in labels if any(stem in label.lower() for stem in stems)) if stems else iter(())


def _breaks(numbers: list[int], first: int, last: int) -> Iterator[int]:
    """The positions after which row numbers jump, found by halving."""
    if numbers[last] - numbers[first] == last - first:
        return
    if last == first + 1:
        yield first
    else:
        yield from _breaks(numbers, first, (first + last) // 2)
        yield from _breaks(numbers, (first + last) // 2, last)
