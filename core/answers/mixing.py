"""Plans that would add, rank or compare figures in different currencies or measures."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..errors import PlanError
from ..plans.execute import Executor
from ..plans.plan import (
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Field,
    Group,
    Keep,
    Plan,
    Rank,
    Select,
    walk,
)
from ..plans.series import NOWHERE, Series, pack_strip
from ..plans.strip import Ints
from ..sheets.currencies import currency_of
from .units import currency_columns, holds_rates, units_of

_UNITS_NAMED = 6


def refuse_mixed_units(plan: Plan, executor: Executor) -> None:
    """A ratio or a product may mix them, and so may a plan that names the currencies or groups by them."""
    steps = [each for each in walk(plan) if _needs_one_unit(each)]
    units = _UnitsByCell.of(plan, executor) if steps else None
    if units is None:
        return
    for step in steps:
        if not all(_names_currency(each, executor) for each in walk(step) if isinstance(each, Select)):
            for ones, others in _met_in(step, units, executor):
                units.refuse_unlike(ones, others)


@dataclass(frozen=True)
class _UnitsByCell:
    """The packed addresses of a plan's cells, ascending, and the position of each one's unit in `names`."""

    names: list[str]
    cells: Ints
    codes: Ints

    @classmethod
    def of(cls, plan: Plan, executor: Executor) -> "_UnitsByCell | None":
        """None if the plan's cells have no two units among them."""
        selects = (each for each in walk(plan) if isinstance(each, Select))
        found = {piece.strip: units_of(piece) for each in selects for piece in executor.pieces(each)}
        names = ["", *sorted({name for units in found.values() for name in units.names} - {""})]
        if len(names) <= 2:
            return None
        position = {name: code for code, name in enumerate(names)}
        cells = np.concatenate([pack_strip(executor.workbook, strip) for strip in found])
        codes = np.concatenate([np.array([position[n] for n in u.names])[u.codes] for u in found.values()])
        order = np.argsort(cells, kind="stable")
        return cls(names, np.append(NOWHERE, cells[order]), np.append(0, codes[order]))

    def at(self, cells: Ints) -> Ints:
        places = self.cells.searchsorted(cells, "right") - 1
        return np.where(self.cells[places] == cells, self.codes[places], 0)

    def of_items(self, items: Series) -> Ints:
        """A count, a ratio and a percentage have none."""
        return self.at(items.cells) * (items.look in ("own", "like"))

    def refuse_unlike(self, ones: Ints, others: Ints) -> None:
        unlike = (ones != others) & (ones > 0) & (others > 0)
        if unlike.any():
            names = [self.names[code] for code in np.union1d(ones[unlike], others[unlike])]
            kind = "currencies" if any(map(currency_of, names)) else "units"
            raise PlanError(f"Those figures are in different {kind} ({', '.join(names[:_UNITS_NAMED])}).")


def _needs_one_unit(step: Plan) -> bool:
    if isinstance(step, Aggregate | Group):
        return step.op not in ("count", "distinct")
    if isinstance(step, Arithmetic):
        return step.op not in ("ratio", "product", "power")
    return isinstance(step, Rank | Keep | Compare)


def _met_in(step: Plan, units: _UnitsByCell, executor: Executor) -> Iterator[tuple[Ints, Ints]]:
    """The units that a step brings together, as two arrays that must agree item by item."""
    match step:
        case Group():
            # A minimum or a maximum cites only its winners, and a count every member.
            groups = executor.items(replace(step, op="count") if step.op in ("min", "max") else step)
            sizes = np.array([len(groups.sources_of(i)) for i in range(len(groups))])
            codes = units.at(groups.cited())
            yield codes, np.maximum.reduceat(codes, sizes.cumsum() - sizes).repeat(sizes)
        case Rank(Group() as of) | Aggregate("min" | "max", Group() as of) if _is_by_currency(of, executor):
            return
        case Rank(of) | Aggregate(of=of):
            for factor in _factors(of, executor):
                codes = units.of_items(executor.items(factor, every_total=True))
                if factor is not of:  # A price is per its own record's measure, which then cancels out.
                    codes = codes * np.array([bool(currency_of(name)) for name in units.names])[codes]
                yield codes, np.full_like(codes, codes.max(initial=0))
        case Compare(_, left, right):
            yield units.of_items(executor.single(left)), units.of_items(executor.single(right))
        case Arithmetic(_, left, right) | Keep(left, _, right):
            ones, others = executor.pair(left, right)
            yield units.of_items(ones), units.of_items(others)


def _factors(plan: Plan, executor: Executor) -> list[Plan]:
    """Prices times quantities are in the prices' currencies. Amounts times exchange rates are not."""
    if not (isinstance(plan, Arithmetic) and plan.op == "product"):
        return [plan]
    selects = (each for each in walk(plan) if isinstance(each, Select))
    if any(holds_rates(piece) for each in selects for piece in executor.pieces(each)):
        return []
    return [*_factors(plan.left, executor), *_factors(plan.right, executor)]


def _is_currency(field: Field | None, select: Select, executor: Executor) -> bool:
    if field is None or field.axis != "column":
        return False
    return all(field.index in currency_columns(piece) for piece in executor.pieces(select))


def _is_by_currency(group: Group, executor: Executor) -> bool:
    return _is_currency(group.by, group.of, executor)


def _names_currency(select: Select, executor: Executor) -> bool:
    return any(
        isinstance(each, Condition)
        and each.test == "="
        and not isinstance(each.operand, Field | Plan)
        and _is_currency(each.field, select, executor)
        for each in select.where
    )
