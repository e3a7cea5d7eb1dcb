"""A draft: a plan in outline, cheap enough to make by the hundred. Only the best become plans."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.plans.plan import DatePart, Field, Reduction, Relation
from ...core.plans.strip import Floats
from ...core.sheets.figures import as_date, as_number
from ...core.sheets.values import Value
from .criterion import Criterion
from .grid import Grid
from .lexicon import Reals
from .pick import Pick
from .scene import Scene
from .side import LONG
from .wording import SUPERLATIVES

_SAMPLE = 24
_ROUNDED = 0.004
_HUGE = 1e30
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
    "kept_groups": ("list", "sum", "all"),
    "count_groups": ("count", "sum", "all"),
    "top_table": (*_RANKING, "sum", "all"),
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

    @property
    def is_date(self) -> bool:
        return self.is_cell and as_date(self.value, self.scene.grid.table.sheet.conventions) is not None

    @cached_property
    def is_quoted(self) -> bool:
        """Whether the question itself gives its figure, which then is an operand or a landmark."""
        size = abs(self.number)
        return self.is_cell and any(abs(each.number - size) <= _ROUNDED * size for each in self.scene.amounts)

    @cached_property
    def value(self) -> Value:
        """What its first cell holds."""
        if not len(self.things.members) or not len(self.field.members):
            return None
        return self.scene.grid.table.sheet.value(*self.things.side.cell(self.things.at, self.field.at)[1:])

    @cached_property
    def numbers(self) -> Floats:
        """The figures in its first field, NaN where there is none; in a long table, a sample of them."""
        things, side = self.things, self.things.side
        if len(things.members) > 1 and len(self.field.members) and side.size <= LONG:
            return side.numbers(self.field.at)[things.members]
        sheet, members = side.grid.table.sheet, things.members[:: 1 + len(things.members) // _SAMPLE]
        cells = [
            side.cell(at, across) for across in self.field.members[:1].tolist() for at in members.tolist()
        ]
        return np.array([as_number(sheet.value(*cell[1:]), sheet.conventions) for cell in cells], np.float64)

    @cached_property
    def number(self) -> float:
        """Roughly what it comes to, or NaN. It only informs the ranking."""
        count = len(self.things.members)
        if self.reduction == "count":
            return count
        known = [min(max(each, -_HUGE), _HUGE) for each in self.numbers.tolist() if each == each]
        if not known:
            return np.nan
        return sum(known) / len(known) if self.reduction == "mean" else sum(known) * count / len(self.numbers)


@dataclass(frozen=True, eq=False)
class Draft:
    """`label` names a winner or a group. `words` are accounted for besides, as the 3 of "top 3" is."""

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
    by: Field | None = None  # for a breakdown: the figure is worked out for each value of this field

    @property
    def figures(self) -> tuple[Figure, ...]:
        return (self.first, self.second) if self.second else (self.first,)

    @property
    def picks(self) -> list[Pick]:
        """Always five: those of the first and of the second figure, and the label. The first stands in."""
        first, second = self.first, self.second or self.first
        return [first.things, first.field, second.things, second.field, self.label or first.field]
