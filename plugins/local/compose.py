"""From a draft to its plan."""

from dataclasses import replace

import numpy as np

from ...core.address import Area, Cell
from ...core.conditions import passing
from ...core.errors import PlanError
from ...core.plan import (
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Constant,
    Field,
    Group,
    Join,
    Labels,
    Operator,
    Options,
    Plan,
    Rank,
    Select,
    Size,
    Unique,
)
from ...core.strip import Ints
from .criterion import Criterion, operands_of
from .drafts import Draft, Figure
from .grid import Grid, Side
from .picks import FAMILY, FILTER, Pick, joined
from .scene import Scene

_CHANGES: dict[str, Operator] = {"top_difference": "difference", "top_growth": "growth", "top_ratio": "ratio"}


def plan_of(draft: Draft) -> Plan:
    """Raises `PlanError` if the sheet has no cell for some part of the draft."""
    first, second, operation = draft.first, draft.second, draft.operation
    if second is not None:
        return _of_two(draft, first, second)
    match operation:
        case "size":
            return Size(_figure(first))
        case "list":
            return _listed(draft)
        case "extreme" if draft.count == 1 and not draft.skip:
            return Aggregate("max" if draft.direction > 0 else "min", _select(first))
        case "extreme":
            return _ranked(draft, _select(first))
        case "ends":
            return Join((Aggregate("min", _select(first)), Aggregate("max", _select(first))))
        case "span":
            return Arithmetic(
                "difference", Aggregate("max", _select(first)), Aggregate("min", _select(first))
            )
        case "winner":
            return _winner(draft, first, None)
        case "top_group" | "groups":
            by = draft.label and replace(draft.label.side.field(draft.label.at), part=draft.part)
            groups = Group(first.reduction or "sum", _select(first), by)
            return Labels(_ranked(draft, groups)) if operation == "top_group" else groups
        case "top_table":
            return Labels(_ranked(draft, _by_table(first)))
        case "exists":
            return _exists(first)
        case "exceeds" if draft.limit:
            return Compare(draft.limit[0], _figure(first), Constant(draft.limit[1]))
    return _figure(first)


def _of_two(draft: Draft, first: Figure, second: Figure) -> Plan:
    if draft.operation in _CHANGES:
        return _winner(draft, first, second)
    one, two = _figure(first), _figure(second)
    match draft.operation:
        case "both":
            return Join((one, two))
        case "choose":
            options = ((_name(first, second), one), (_name(second, first), two))
            return Labels(_ranked(draft, Options(options)))
        case "compare":
            return Compare(">" if draft.direction > 0 else "<", one, two)
        case "growth":
            return Arithmetic("growth", two, one)
        case "shrinkage":
            return Size(Arithmetic("growth", two, one))
        case "ratio":
            return Arithmetic("share" if first.scene.wording.has("share", "percent") else "ratio", one, two)
        case "add":
            return Arithmetic("add", one, two)
        case "product":
            return Arithmetic("product", one, two)
    return Arithmetic("difference", one, two)


def _ranked(draft: Draft, of: Plan) -> Rank:
    return Rank(of, draft.direction > 0, draft.count, draft.skip)


def _figure(figure: Figure) -> Plan:
    return Aggregate(figure.reduction, _select(figure)) if figure.reduction else _select(figure)


def _select(figure: Figure) -> Select:
    things, side = figure.things, figure.things.side
    conditions, members = _conditions(figure.scene, things)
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


def _listed(draft: Draft) -> Plan:
    figure = draft.first
    if draft.label:
        return Unique(Labels(_select(figure), draft.label.side.field(draft.label.at)))
    across = figure.field
    if figure.things.shape == FAMILY and across.at >= across.side.size:
        return Select.of(*(_header(figure.things, at) for at in figure.things.members.tolist()))
    return _select(figure) if across.side.profile(across.at).figures > 0.5 else Unique(_select(figure))


def _winner(draft: Draft, first: Figure, second: Figure | None) -> Plan:
    def measured(one: Plan, two: Plan | None) -> Plan:
        if two is None:
            return one
        operator = _CHANGES[draft.operation]
        return Arithmetic(operator, two, one) if operator == "growth" else Arithmetic(operator, one, two)

    things, side = first.things, first.things.side
    field = draft.label.side.field(draft.label.at) if draft.label else _naming_field(things)
    if field:
        return Labels(_ranked(draft, measured(_select(first), second and _select(second))), field)
    filled = things.members[~np.isnan(first.numbers if second is None else first.numbers + second.numbers)]
    options = tuple(
        (
            _header(things, at),
            measured(
                Select.of(side.cell(at, first.field.at)), second and Select.of(side.cell(at, second.field.at))
            ),
        )
        for at in filled.tolist()
    )
    return Labels(_ranked(draft, Options(options)))


def _header(family: Pick, at: int) -> Cell:
    cell = family.side.path(at)[family.level].cell
    if cell is None:
        raise PlanError("No cell holds that heading.")
    return cell


def _naming_field(family: Pick) -> Field | None:
    """The key that holds each of a family's own labels, if one does."""
    side = family.side
    for key in range(side.other.size, len(side.other.lines)):
        if all(side.cell(at, key) == _header(family, at) for at in family.members.tolist()):
            return side.other.field(key)
    return None


def _by_table(figure: Figure) -> Options:
    assert figure.stack
    single = [replace(figure, stack=replace(figure.stack, grids=(grid,))) for grid in figure.stack.grids]
    return Options(
        tuple(
            (_table_name(grid, figure.stack.grids), _figure(each))
            for grid, each in zip(figure.stack.grids, single, strict=True)
        )
    )


def _table_name(grid: Grid, among: tuple[Grid, ...]) -> Cell | str:
    """Its sheet's name, or its title where it shares the sheet."""
    shares = sum(other.tree is grid.tree for other in among) > 1
    titles = [title.cell for title in grid.table.titles if title.cell]
    return titles[-1] if shares and titles else grid.table.sheet.name


def _name(figure: Figure, rival: Figure) -> Cell | str:
    """The label that sets a figure apart from its rival; of several, the one that the question says."""
    grids = tuple(each.stack.grids[0] if each.stack else each.scene.grid for each in (figure, rival))
    if figure.stack:
        return _table_name(grids[0], grids)
    pick, other = (
        (figure.things, rival.things) if figure.things is not rival.things else (figure.field, rival.field)
    )
    side, mentions = pick.side, figure.scene.mentions
    if not len(pick.members):
        raise PlanError("Nothing in the sheet meets those conditions.")
    own = [each for each in pick.criteria if each not in other.criteria]
    if own and own[0].across is not None:
        return side.cell(pick.at, own[0].across)
    theirs = {header.label for header in other.side.path(other.at)} if len(other.members) else set()
    headers = [
        (
            number in own[0].labels if own else False,
            round(float(mentions.telling_cover[number]), 1),
            header.cell,
        )
        for header, number in zip(reversed(side.path(pick.at)), side.paths[pick.at].tolist(), strict=False)
        if header.cell and header.label not in theirs
    ]
    return max(headers, key=lambda each: each[:2])[2] if headers else side.cell(pick.at, side.other.naming)


def _exists(figure: Figure) -> Plan:
    """Where the other criteria single out a line, its own cell is what is compared and cited."""
    side, criteria = figure.things.side, joined(figure.things.criteria)
    for tested in sorted(criteria, key=lambda each: -int(each.mask.sum())):
        rest = np.flatnonzero(
            np.logical_and.reduce([~side.totals, *(each.mask for each in criteria if each is not tested)])
        )
        if len(rest) == 1 and len(tested.conditions) == 1 and tested.across is not None:
            condition = tested.conditions[0]
            operands, test = operands_of(condition), condition.test
            if (
                len(operands) == 1
                and condition.field
                and not condition.field.part
                and test in ("=", "!=", "<", "<=", ">", ">=")
            ):
                return Compare(test, Select.of(side.cell(int(rest[0]), tested.across)), Constant(operands[0]))
    return Compare(">", _figure(figure), Constant(0.0))
