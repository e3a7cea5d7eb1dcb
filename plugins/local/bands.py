"""Lines whose labels are bands of figures, and those of them that a bound takes in: "under 35"."""

import math
from collections.abc import Iterator

import numpy as np

from .bounds import Bound
from .criterion import Criterion
from .glossary import spelt_out
from .scene import Scene
from .side import LONG, Side
from .words import is_year

_DOWNWARD = {"under", "less", "below", "fewer", "younger", "up", "<", "≤"}
_UPWARD = {"over", "more", "abov", "older", "greater", "+", ">", "≥"}
_LONGEST = 7  # words


def band_criteria(scene: Scene, side: Side) -> Iterator[Criterion]:
    if not scene.bounds or side.size > LONG:
        return
    bands = {at: band for at in range(side.size) for label in side.named[at] if (band := _band(label.text))}
    for bound in scene.bounds:
        low, high = _ends(bound)
        within = {at: band for at, band in bands.items() if low <= band[0] and band[1] <= high}
        # The bands must reach to the bound's own figures: 25 to 29 and 30 to 34 do not make "under 40".
        edges = [edge for band in within.values() for edge in band]
        reached = all(
            any(abs(edge - end) <= 1 for edge in edges) for end in (low, high) if math.isfinite(end)
        )
        numbered = all(first == last for first, last in within.values())  # "Week 4" is a band of one
        if within and reached and (not numbered or len(bound.limits) > 1):
            mask = np.zeros(side.size, np.bool_)
            mask[list(within)] = True
            yield Criterion("band", mask, frozenset(bound.words), scene.wording.only(bound.words))


def _ends(bound: Bound) -> tuple[float, float]:
    low = [amount.number for relation, amount in bound.limits if relation in (">", ">=")]
    high = [amount.number for relation, amount in bound.limits if relation in ("<", "<=")]
    return max(low, default=-math.inf), min(high, default=math.inf)


def _band(text: str) -> tuple[float, float] | None:
    words = spelt_out(text)[0]
    figures = [int(word) for word in words if word.isascii() and word.isdigit() and not is_year(word)]
    if len(words) > _LONGEST or not 0 < len(figures) < 3:
        return None
    if len(figures) == 2:
        return (figures[0], figures[1]) if figures[0] < figures[1] else None
    if not _UPWARD.isdisjoint(words):
        return figures[0], math.inf
    return (figures[0] if _DOWNWARD.isdisjoint(words) else -math.inf), figures[0]
