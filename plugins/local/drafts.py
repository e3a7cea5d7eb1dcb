"""A draft: a plan in outline, cheap enough to make by the hundred. Only the best become plans."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.figures import as_number
from ...core.plan import DatePart, Reduction, Relation
from ...core.values import Value
from .criterion import Criterion
from .grid import Grid
from .lexicon import Reals
from .picks import LINE, Pick
from .scene import Scene
from .wording import SUPERLATIVES

_RANKING = (*SUPERLATIVES, "more", "less")
_CHANGE = ("difference", "rise", "fall", "more", "less", "compared", "points", "growth", "between")

# Each operation, with the cues that it accounts for.
OPERATIONS: dict[str, tuple[str, ...]] = {
    "value": (),
    "size": ("fall", "less", "difference", "points", "compared"),
    "list": ("list", "under", "both", "all", "distinct"),
    "count": ("count", "sum", "all"),
    "distinct": ("count", "distinct", "sum", "all"),
    "sum": ("sum", "all", "and"),
    "mean": ("mean", "per", "all"),
    "median": ("median", "all"),
    "extreme": (*SUPERLATIVES, "all"),
    "ends": ("range", "largest", "smallest"),
    "span": ("range", "largest", "smallest", "difference", "between"),
    "winner": (*_RANKING, "all"),
    "top_group": (*_RANKING, "sum", "all"),
    "top_table": (*_RANKING, "sum", "all"),
    "groups": ("by", "per", "both", "sum", "list"),
    "top_difference": (*_RANKING, *_CHANGE),
    "top_growth": (*_RANKING, *_CHANGE, "percent"),
    "top_ratio": (*_RANKING, "ratio", "per", "share", "percent"),
    "both": ("both", "and", "list"),
    "add": ("sum", "and", "or"),
    "difference": _CHANGE,
    "ratio": ("ratio", "per", "share", "percent", "compared", "more", "mean"),
    "growth": (*_CHANGE, "percent"),
    "shrinkage": (*_CHANGE, "percent"),
    "product": ("product",),
    "choose": (*_RANKING, "or", "compared", "between", "rise", "fall"),
    "compare": ("more", "less", "rise", "fall", "compared", "best", "worst", "earliest", "latest"),
    "exists": (),
    "exceeds": ("more", "less", "compared"),
}


@dataclass(frozen=True, eq=False)
class Stack:
    """Tables of one layout, such as a sheet for each month, and what accounts for taking them together."""

    grids: tuple[Grid, ...]
    explains: Reals
    whole: bool  # whether they are all that there are


@dataclass(frozen=True, eq=False)
class Figure:
    """The cells where two picks cross, perhaps reduced to one figure.

    `own` tests those cells themselves. With `stack`, they are taken from each of its tables.
    """

    scene: Scene
    things: Pick
    field: Pick
    reduction: Reduction | None = None
    own: Criterion | None = None
    stack: Stack | None = None

    @cached_property
    def explains(self) -> Reals:
        explains = np.maximum(self.things.explains, self.field.explains)
        for more in (self.own, self.stack):
            explains = np.maximum(explains, more.explains) if more else explains
        return explains

    @property
    def is_cell(self) -> bool:
        return len(self.things.members) == len(self.field.members) == 1 and not self.reduction

    @cached_property
    def value(self) -> Value:
        """What its first cell holds."""
        if not len(self.things.members) or not len(self.field.members):
            return None
        return self.scene.grid.table.sheet.value(*self.things.side.cell(self.things.at, self.field.at)[1:])

    @cached_property
    def numbers(self) -> Reals:
        """The figures in its first field, NaN where there is none. They only inform the ranking."""
        things = self.things
        if things.shape == LINE or not len(self.field.members):
            return np.array([as_number(self.value, self.scene.grid.table.sheet.conventions)], np.float32)
        return things.side.numbers(self.field.at)[things.members].astype(np.float32)

    @cached_property
    def number(self) -> float:
        """Roughly what it comes to, or NaN."""
        if self.reduction == "count":
            return len(self.things.members)
        numbers = self.numbers[~np.isnan(self.numbers)]
        return (
            float(numbers.mean() if self.reduction == "mean" else numbers.sum()) if len(numbers) else np.nan
        )


@dataclass(frozen=True, eq=False)
class Draft:
    """`label` is the field that names a winner or a group. `words` are accounted for besides: the 3 of "top 3"."""

    operation: str
    first: Figure
    second: Figure | None = None
    label: Pick | None = None
    direction: int = 0  # 1 for the largest or for more, -1 for the smallest or for less
    count: int = 1
    skip: int = 0
    part: DatePart | None = None
    limit: tuple[Relation, float] | None = None
    words: tuple[int, ...] = ()

    @property
    def figures(self) -> tuple[Figure, ...]:
        return (self.first, self.second) if self.second else (self.first,)

    @property
    def picks(self) -> list[Pick]:
        picks = [pick for figure in self.figures for pick in (figure.things, figure.field)]
        return [*picks, self.label] if self.label else picks
