"""A criterion: one thing that a question asks of a line, with the lines that meet it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...core.plans.conditions import passing
from ...core.plans.plan import Condition, Scalar, Test
from ...core.plans.strip import Mask
from .lexicon import Reals
from .scene import Scene
from .side import Side

KINDS = (
    "header", "value", "number", "period", "stretch", "bound", "empty", "filled", "flag", "versus", "looks",
    "band", "hunch",
)  # fmt: skip
_OPPOSITES: dict[Test, Test] = {"=": "!=", "contains": "lacks", "empty": "filled"}


@dataclass(frozen=True, eq=False)
class Criterion:
    """`claims` are the words that ask for it, and that no other criterion may use as well.

    Without `conditions`, a plan lists the lines. `across` is the position of the field that is tested,
    `named` how fully the question names that field, and `quality` how fully it says the label.
    """

    kind: str
    mask: Mask
    claims: frozenset[int]
    explains: Reals
    conditions: tuple[Condition, ...] = ()
    across: int | None = None
    named: float = 0.0
    quality: float = 1.0
    labels: tuple[int, ...] = ()
    negated: bool = False
    hunch: int = 0  # which sort, if the question only hints at it

    @classmethod
    def testing(
        cls,
        kind: str,
        scene: Scene,
        side: Side,
        across: int,
        words: Iterable[int],
        conditions: tuple[Condition, ...],
        explains: Reals | None = None,
    ) -> "Criterion":
        """The lines whose cell in one field meets the conditions. It accounts for the field's name too."""
        claims = frozenset(words)
        passed = [
            passing(side.strip_along(each.field.index), each.field.part, each.test, operands_of(each))
            for each in conditions
            if each.field
        ]
        own = scene.wording.only(claims) if explains is None else explains
        name = scene.by_path(side.other, across)
        named = (
            float(scene.mentions.telling_cover[side.other.paths[across]].max()) if (name > own).any() else 0.0
        )
        mask = np.logical_and.reduce(passed)[side.offsets]
        return cls(kind, mask, claims, np.maximum(own, name), conditions, across, named)

    def opposite(self, cue: Reals) -> "Criterion":
        test = self.conditions[0].test if len(self.conditions) == 1 else None
        tests = (replace(self.conditions[0], test=_OPPOSITES[test]),) if test in _OPPOSITES else ()
        explains = np.maximum(self.explains, cue)
        return replace(self, mask=~self.mask, explains=explains, conditions=tests, negated=True)

    def is_alternative_to(self, other: "Criterion") -> bool:
        """Whether the two together mean either: no line is both North and South."""
        if self.negated or other.negated or self.across != other.across or "bound" in (self.kind, other.kind):
            return False
        return bool(self.mask.any() and other.mask.any() and not (self.mask & other.mask).any())

    def is_apart_from(self, other: "Criterion") -> bool:
        return self.claims.isdisjoint(other.claims) and self.across != other.across

    def either(self, other: "Criterion") -> "Criterion":
        tests = self.conditions + other.conditions
        alike = len(self.conditions) == len(other.conditions) == 1 and {(t.field, t.test) for t in tests} == {
            (tests[0].field, "=")
        }
        return replace(
            self,
            mask=self.mask | other.mask,
            claims=self.claims | other.claims,
            explains=np.maximum(self.explains, other.explains),
            conditions=(replace(tests[0], operand=operands_of(tests[0]) + operands_of(tests[1])),)
            if alike
            else (),
            quality=min(self.quality, other.quality),
            labels=self.labels + other.labels,
        )


def operands_of(condition: Condition) -> tuple[Scalar, ...]:
    operand = condition.operand
    return operand if isinstance(operand, tuple) else (operand,) if isinstance(operand, Scalar) else ()


def joined(chosen: tuple[Criterion, ...]) -> list[Criterion]:
    """Criteria that must all be met, each made of those that are alternatives."""
    merged: list[Criterion] = []
    for criterion in chosen:
        at = next((at for at, each in enumerate(merged) if each.is_alternative_to(criterion)), None)
        if at is None:
            merged.append(criterion)
        else:
            merged[at] = merged[at].either(criterion)
    return merged
