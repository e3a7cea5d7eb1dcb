"""Lines whose labels are bands of figures, and those of them that a bound takes in: "under 35"."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.plans.conditions import related
from ...core.sheets.figures import Conventions
from .bounds import Bound, amounts_in, bounds_in
from .criterion import Criterion
from .scene import Scene
from .side import LONG, Side
from .wording import Wording

_LONGEST = 40  # characters in a band's label
_WIDEST = 60  # siblings
_NUDGE = 1e-6


class Band(NamedTuple):
    """`unit` has the label's other words. "Week 4" is a band from 4 to 4."""

    low: float
    high: float
    unit: frozenset[str]


def band_criteria(scene: Scene, side: Side) -> Iterator[Criterion]:
    if not scene.bounds or side.size > LONG:
        return
    families = [
        {at: side.named[at][level].text for at in family if not side.totals[at]}
        for (level, _), family in side.families.items()
        if 1 < len(family) <= _WIDEST
    ]
    for bound in scene.bounds:
        mask = np.zeros(side.size, np.bool_)
        for labels in families:
            mask[_taken_in(bound, labels, side.grid.table.sheet.conventions)] = True
        if mask.any():
            unit = scene.mentions.firm[side.paths[np.flatnonzero(mask)]].max(axis=1).min(axis=0)
            explains = np.maximum(scene.wording.only(bound.words), unit)
            yield Criterion("band", mask, frozenset(bound.words), explains)


def _taken_in(bound: Bound, labels: dict[int, str], conventions: Conventions) -> list[int]:
    """Nothing, unless the siblings are bands of one unit that neither overlap nor straddle the bound."""
    figured = {at: band_of(text, conventions) for at, text in labels.items() if any(map(str.isdigit, text))}
    bands = {at: band for at, band in figured.items() if band}
    ordered = sorted(bands.values(), key=lambda band: band[:2])
    if len(bands) < max(2, len(figured)) or len({band.unit for band in ordered} - {frozenset()}) > 1:
        return []
    if any(one.high > two.low for one, two in pairwise(ordered)):
        return []
    # An edge that two bands share, as in "1-2" and "2-5", is taken to be in neither.
    shared = {one.high for one, two in pairwise(ordered) if one.high == two.low}
    ends = np.array(
        [
            (low + _NUDGE * (low in shared), high - _NUDGE * (high in shared))
            for low, high, _ in bands.values()
        ]
    )
    inside = np.all([related(ends, relation, amount.number) for relation, amount in bound.limits], axis=0)
    # What comes before the first band, as "Current" does before "1-30 days", may be under the bound too.
    downward = all(relation in ("<", "<=") for relation, _ in bound.limits)
    numbered = all(band.low == band.high for band in ordered)
    straddled = (inside[:, 0] != inside[:, 1]).any()
    if straddled or (downward and min(labels) not in bands):
        return []
    if numbered and sum(amount.number in ends for _, amount in bound.limits) < 2:
        return []  # "weeks 2 to 4" needs both a week 2 and a week 4
    return [at for at, (taken, _) in zip(bands, inside, strict=True) if taken]


@lru_cache(maxsize=1024)
def band_of(text: str, conventions: Conventions) -> Band | None:
    if len(text) > _LONGEST:
        return None
    wording = Wording.of(text)
    amounts = amounts_in(wording, conventions)
    numbers, bounds = [abs(amount.number) for amount in amounts], bounds_in(wording, amounts)
    taken = {at for amount in amounts for at in amount.words} | {at for each in bounds for at in each.words}
    unit = frozenset(
        word for at, word in enumerate(wording.stems) if at not in taken and not wording.filler[at]
    )
    if len(numbers) == 2 and numbers[0] < numbers[1]:
        return Band(numbers[0], numbers[1], unit)
    if len(numbers) != 1:
        return None
    relation = bounds[0].limits[0][0] if bounds else "="
    low = {"<": -math.inf, "<=": -math.inf, ">": numbers[0] + _NUDGE}.get(relation, numbers[0])
    high = {">": math.inf, ">=": math.inf, "<": numbers[0] - _NUDGE}.get(relation, numbers[0])
    return Band(low, high, unit)
