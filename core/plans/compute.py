"""The sums themselves: reductions, arithmetic and ranks over items that are already selected."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from ..errors import PlanError
from ..sheets.address import Cell
from ..sheets.values import Value
from .conditions import SAME_FIGURE, related
from .plan import Operator, Reduction
from .series import NOWHERE, Look, Series
from .strip import Floats, labels_of

_MILLISECONDS_A_DAY = 86_400_000

_FIRST_DAY = date(1900, 3, 1).toordinal()  # Before it, Excel counts a leap day that never was.


def _sum(numbers: Floats) -> float:
    """As in Excel, figures that cancel out give zero and not the dust of binary fractions."""
    try:
        total = math.fsum(numbers.tolist())
    except OverflowError as error:
        raise PlanError("That sum is too large for a cell.") from error
    is_dust = abs(total) <= SAME_FIGURE * np.abs(numbers).max() and (numbers % 1).any()
    return 0.0 if is_dust else total


_REDUCERS: dict[str, Callable[[Floats], float]] = {
    "sum": _sum,
    "mean": lambda numbers: _sum(numbers) / len(numbers),
    "stdev": lambda numbers: float(numbers.std(ddof=1)),
    "median": lambda numbers: float(np.sort(numbers)[[(len(numbers) - 1) // 2, len(numbers) // 2]].mean()),
}


def reduced(op: Reduction, items: Series) -> Series:
    """One item from many. For all but a count, `items` are figures or dates, and at least one."""
    if op in ("count", "distinct"):
        if not len(items):
            raise PlanError("There is nothing there to count.")
        if op == "distinct":
            items = unique(items)
        return Series.computed([len(items)], [NOWHERE], [items.cited()], "plain")
    if op in ("min", "max"):
        best = ranked(items, op == "max", 1, 0)
        return replace(best.take(np.array([0])), sources=[best.cited()])
    if items.dated:
        raise PlanError(f"Dates have no {op}.")
    if op == "stdev" and len(items) < 2:
        raise PlanError("A standard deviation needs at least two figures.")
    look: Look = "like" if items.look == "own" else items.look
    return Series.computed([_REDUCERS[op](items.numbers)], items.cells[:1], [items.cited()], look)


def unique(items: Series) -> Series:
    """The first of each value, whatever its case and spacing."""
    items = _firsts(items, items.values.tolist())
    return _firsts(items, labels_of(items.values.tolist()))


def _firsts(items: Series, keys: Sequence[Value]) -> Series:
    """The first item under each key."""
    if len(set(keys)) == len(keys):
        return items
    firsts = dict(zip(reversed(keys), range(len(keys) - 1, -1, -1), strict=True))
    return items.take(np.array(sorted(firsts.values()), np.int64))


def ranked(items: Series, largest: bool, count: int, skip: int) -> Series:
    """The items in places `skip` + 1 to `skip` + `count`, with all that tie with them."""
    if count < 1 or skip < 0 or skip >= len(items):
        raise PlanError(f"There are {len(items):,} values, so none comes in place {skip + 1}.")
    numbers = -items.numbers if largest else items.numbers
    places = [skip, min(skip + count, len(items)) - 1]
    best, worst = np.partition(numbers, places)[places]
    chosen = np.flatnonzero(related(numbers, ">=", best) & related(numbers, "<=", worst))
    return items.take(chosen[np.argsort(numbers[chosen], kind="stable")])


def both_have_times(left: Series, right: Series) -> bool:
    """Whether times of day count between two lists of dates. Otherwise they go by whole days."""
    return all(side.dated and (side.numbers % 1 > 0).any() for side in (left, right))


def combined(op: Operator, left: Series, right: Series) -> Series:
    """Item by item; both have the same length. A pair that has no result gives an empty item."""
    shifts = (op == "add" and left.dated != right.dated) or (op == "difference" and left.dated > right.dated)
    if (left.dated or right.dated) and not (shifts or (op == "difference" and left.dated)):
        raise PlanError(
            "The only arithmetic on dates is the difference of two, or a date plus or minus days."
        )
    timed = both_have_times(left, right)
    a, b = (np.floor(side.numbers) if side.dated and not timed else side.numbers for side in (left, right))
    with np.errstate(all="ignore"):
        match op:
            case "add":
                numbers = a + b
            case "difference":
                numbers = np.where(related(a, "=", b), 0, a - b)
                if timed:  # A moment is only held to some microseconds.
                    numbers = np.round(numbers * _MILLISECONDS_A_DAY) / _MILLISECONDS_A_DAY
            case "product":
                numbers = a * b
            case "ratio" | "share":
                numbers = a / b
            case "power":
                numbers = a**b
            case "growth":
                numbers = (b - a) / np.abs(a)
    if not np.isfinite(numbers).any():
        raise PlanError("That would divide by zero or by an empty cell.")
    # The result stands where the side that varies does, and is shown like it.
    repeated = len(left) > 1 and (left.places == left.places[0]).all()
    lead = right if repeated or left.cells[0] == NOWHERE else left
    if left.sources is None and right.sources is None:
        sources = list(np.column_stack([left.cells, right.cells]))
    else:
        sources = [np.concatenate([left.sources_of(i), right.sources_of(i)]) for i in range(len(left))]
    values = [number if math.isfinite(number) else None for number in numbers.tolist()]
    items = Series.computed(values, lead.cells, sources, _look(op, left, right))
    items = replace(items, places=lead.places, names=left.names or right.names)
    return _as_dates(items, left if left.dated else right) if shifts else items


def _as_dates(items: Series, start: Series) -> Series:
    """Day numbers as dates, to be shown like those that they were counted from."""
    days = items.numbers[~items.missing]
    if (days % 1).any():
        raise PlanError("Only whole days can be added to a date or taken from it.")
    if days.min() < _FIRST_DAY or days.max() > date.max.toordinal():
        raise PlanError("That date is outside those that a cell can hold.")
    dates = [None if day is None else date.fromordinal(int(day)) for day in items.values.tolist()]
    return replace(items, values=np.array(dates, object), cells=start.cells, dated=True, look="like")


def _look(op: Operator, left: Series, right: Series) -> Look:
    if op in ("share", "growth"):
        return "percent"
    if op in ("product", "ratio", "power") or left.dated:
        return "plain"
    looks = {left.look, right.look}
    return "percent" if "percent" in looks else "plain" if looks == {"plain"} else "like"


def sizes(items: Series) -> Series:
    if items.dated:
        raise PlanError("A date has no size.")
    numbers = np.abs(items.numbers)
    sources = [items.sources_of(i) for i in range(len(items))]
    look: Look = "like" if items.look == "own" else items.look
    return replace(items, values=numbers.astype(object), numbers=numbers, sources=sources, look=look)


def quote_span(quote: str, text: str, cell: Cell) -> tuple[int, int]:
    """Where `quote` stands in a cell's text, whatever its case and spacing."""
    words = quote.split()
    # A figure is quoted whole: "12" is not in "3,125".
    pattern = r"\s+".join(map(re.escape, words))
    before = r"(?<![0-9])(?<![0-9][.,])" if quote.strip()[:1].isdigit() else ""
    after = r"(?![.,]?[0-9])" if quote.strip()[-1:].isdigit() else ""
    match = words and re.search(before + pattern + after, text, re.IGNORECASE)
    if not match:
        raise PlanError(f"{cell} does not contain {quote[:60]!r}.")
    return match.span()
