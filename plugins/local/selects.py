"""From a figure to the selection of its cells."""

from dataclasses import replace

import numpy as np

from ...core.errors import PlanError
from ...core.plans.conditions import passing
from ...core.plans.plan import (
    Condition,
    Select,
)
from ...core.plans.strip import Ints
from ...core.sheets.address import Area
from .criterion import Criterion, joined
from .drafts import Figure
from .pick import FILTER, Pick
from .scene import Scene
from .side import LONG, Side


def select_of(figure: Figure) -> Select:
    things, side = figure.things, figure.things.side
    conditions, members = _conditions(figure.scene, things)
    if odd := _odd_lines(figure):
        members = np.setdiff1d(np.flatnonzero(~side.totals) if members is None else members, odd)
    if figure.own:
        conditions += tuple(replace(each, field=None) for each in figure.own.conditions)
    if figure.is_cell and not figure.stack and not conditions:
        return Select.of(side.cell(things.at, figure.field.at))
    areas = []
    for grid in figure.stack.grids if figure.stack else (side.grid,):
        twin = grid.sides[side.number]
        lines = None if members is None else _carried(side, members, twin)
        areas += _areas(twin, lines, _carried(side.other, figure.field.members, twin.other))
    if not areas:
        raise PlanError("Nothing in the sheet meets those conditions.")
    return Select(tuple(areas), conditions)


def _odd_lines(figure: Figure) -> list[int]:
    """Among percentages, the few lines that hold none, such as the number of respondents."""
    things, side = figure.things, figure.things.side
    if side.size > LONG or len(things.members) < 2 or things.listed:
        return []
    for across in (
        *figure.field.members[:1].tolist(),
        *(each.across for each in things.criteria if each.kind == "bound"),
    ):
        if across is not None and side.other.profile(across).percent:
            filled = np.flatnonzero(~np.isnan(side.numbers(across))).tolist()
            odd = [at for at in filled if not side.grid.shows_percent(*side.cell(at, across)[1:])]
            if 0 < 4 * len(odd) < len(filled) and not set(things.members.tolist()) <= set(odd):
                return odd
    return []


def _carried(side: Side, members: Ints, twin: Side) -> Ints:
    """The lines of a table of the same layout that have the same labels."""
    if twin is side:
        return members
    wanted = {side.named.get(at) for at in members.tolist()}
    return np.array([at for at, labels in twin.named.items() if labels in wanted], np.int64)


def _areas(side: Side, members: Ints | None, fields: Ints) -> list[Area]:
    """Where lines cross fields. None stands for every line."""
    spans = [(side.axis.lines[0], side.axis.lines[-1])] if members is None else _runs(side, members)
    return [side.area(first, last, *across) for across in _runs(side.other, fields) for first, last in spans]


def _runs(side: Side, members: Ints) -> list[tuple[int, int]]:
    if len(members) == 1:
        return [(int(side.lines[members[0]]),) * 2]
    runs = np.split(members, np.flatnonzero((np.diff(members) != 1) | (members[1:] >= side.size)) + 1)
    return [(int(side.lines[run[0]]), int(side.lines[run[-1]])) for run in runs if len(run)]


def _conditions(scene: Scene, pick: Pick) -> tuple[tuple[Condition, ...], Ints | None]:
    """A pick as conditions, so that its formula follows edits, and the lines that they leave to be listed."""
    if pick.shape != FILTER:
        return (), pick.members
    side = pick.side
    criteria = joined(tuple(_on_key(scene, side, each) for each in pick.criteria))
    if len(pick.members) and side.totals[pick.members].all():
        return (), pick.members
    listed = [each.mask for each in criteria if not each.conditions]
    conditions = tuple(condition for each in criteria for condition in each.conditions)
    return conditions, np.flatnonzero(np.logical_and.reduce([*listed, ~side.totals])) if listed else None


def _on_key(scene: Scene, side: Side, criterion: Criterion) -> Criterion:
    """A header as a test of the key that holds it, where that picks the very same lines."""
    if criterion.kind != "header" or (side.grid.table.kind == "crosstab" and not side.axis.carried):
        return criterion
    texts = tuple(scene.mentions.labels[at].text for at in criterion.labels)
    condition = Condition(None, "!=" if criterion.negated else "=", texts if len(texts) > 1 else texts[0])
    for key in range(side.other.size, len(side.other.lines)):
        passed = passing(side.strip(key), None, condition.test, texts)[side.offsets]
        if (passed == criterion.mask)[~side.totals].all():
            return replace(
                criterion, conditions=(replace(condition, field=side.other.field(key)),), across=key
            )
    return criterion
