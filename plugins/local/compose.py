"""From a draft to its plan."""

from dataclasses import replace

import numpy as np

from ...core.errors import PlanError
from ...core.plans.plan import (
    Aggregate,
    Arithmetic,
    Compare,
    Constant,
    Field,
    Group,
    Join,
    Keep,
    Labels,
    Operator,
    Options,
    Plan,
    Quote,
    Rank,
    Select,
    Size,
    Unique,
)
from ...core.sheets.address import Cell
from .captions import pairs_in
from .criterion import joined, operands_of
from .drafts import Draft, Figure
from .glossary import TITLES, Glossary, Label
from .grid import Grid
from .likeness import MATCHED
from .mentions import Mentions
from .pick import FAMILY, LINE, Pick
from .selects import select_of
from .side import Side

_CLEAR_LEAD = 0.2  # in cover, of one label of a cell over another
_CHANGES: dict[str, Operator] = {"top_difference": "difference", "top_growth": "growth", "top_ratio": "ratio"}


def plan_of(draft: Draft) -> Plan:
    """Raises `PlanError` if the sheet has no cell for some part of the draft."""
    first, second, operation = draft.first, draft.second, draft.operation
    if draft.by:
        return Group(first.reduction or "sum", select_of(first), draft.by)
    if second is not None:
        return _of_two(draft, first, second)
    match operation:
        case "value":
            return _quoted(first) or _figure(first)
        case "size":
            return Size(_figure(first))
        case "list":
            return _listed(draft)
        case "extreme" if draft.count == 1 and not draft.skip:
            return Aggregate("max" if draft.direction > 0 else "min", select_of(first))
        case "extreme":
            return _ranked(draft, select_of(first))
        case "ends":
            return Join((Aggregate("min", select_of(first)), Aggregate("max", select_of(first))))
        case "span":
            return Arithmetic(
                "difference", Aggregate("max", select_of(first)), Aggregate("min", select_of(first))
            )
        case "winner":
            return _winner(draft)
        case "top_group":
            return Labels(_ranked(draft, _groups(draft)))
        case "kept_groups" | "count_groups" if draft.limit:
            kept = Keep(_groups(draft), draft.limit[0], Constant(draft.limit[1]))
            return Labels(kept) if operation == "kept_groups" else Aggregate("count", kept)
        case "top_table":
            return Labels(_ranked(draft, _by_table(first)))
        case "exists":
            return _exists(first)
        case "exceeds" if draft.limit:
            return Compare(draft.limit[0], _figure(first), Constant(draft.limit[1]))
    return _figure(first)


def _of_two(draft: Draft, first: Figure, second: Figure) -> Plan:
    if draft.operation in _CHANGES:
        return _winner(draft)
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


def _groups(draft: Draft) -> Group:
    by = replace(draft.label.side.field(draft.label.at), part=draft.part) if draft.label else None
    return Group(draft.first.reduction or "sum", select_of(draft.first), by)


def _ranked(draft: Draft, of: Plan) -> Rank:
    return Rank(of, draft.direction > 0, draft.count, draft.skip)


def _figure(figure: Figure) -> Plan:
    return Aggregate(figure.reduction, select_of(figure)) if figure.reduction else select_of(figure)


def _quoted(figure: Figure) -> Quote | None:
    """What follows the colon, where one cell holds both the label that was asked for and its value."""
    pairs = pairs_in(figure.value) if isinstance(figure.value, str) and figure.is_cell else []
    if not pairs:
        return None
    cell = figure.things.side.cell(figure.things.at, figure.field.at)
    mentions = Mentions.of(figure.scene.wording, Glossary.of([Label(label, TITLES) for label, _ in pairs]))
    covers = mentions.loose_cover[:-1]
    best = np.flatnonzero(covers > covers.max() - _CLEAR_LEAD)
    own_label = any(header.cell == cell for header in figure.things.side.path(figure.things.at))
    is_caption = own_label and figure.scene.grid.table.kind == "form"
    is_asked = len(pairs) == 1 and mentions.cover[0] >= MATCHED
    return Quote(cell, pairs[best[0]][1]) if len(best) == 1 and (is_caption or is_asked) else None


def _listed(draft: Draft) -> Plan:
    figure = draft.first
    if draft.label:
        return Unique(Labels(select_of(figure), draft.label.side.field(draft.label.at)))
    across = figure.field
    if figure.things.shape == FAMILY and across.at >= across.side.size:
        return Select.of(*(_header(figure.things, at) for at in figure.things.members.tolist()))
    return select_of(figure) if across.side.profile(across.at).figures > 0.5 else Unique(select_of(figure))


def _winner(draft: Draft) -> Plan:
    """Named by a field where one holds each line's label, and else line by line."""

    def measured(operands: list[Select]) -> Plan:
        if len(operands) == 1:
            return operands[0]
        operator = _CHANGES[draft.operation]
        return Arithmetic(operator, *operands[:: -1 if operator == "growth" else 1])

    things, side = draft.first.things, draft.first.things.side
    field = draft.label.side.field(draft.label.at) if draft.label else _naming_field(things)
    if field:
        return Labels(_ranked(draft, measured([select_of(each) for each in draft.figures])), field)
    blank = np.isnan([side.numbers(each.field.at)[things.members] for each in draft.figures]).any(axis=0)
    options = tuple(
        (_header(things, at), measured([Select.of(side.cell(at, each.field.at)) for each in draft.figures]))
        for at in things.members[~blank].tolist()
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
    if pick.shape == LINE and (whom := _totalled(side, pick.at)):
        return whom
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


def _totalled(side: Side, at: int) -> Cell | None:
    """The cell "North" for the line "North Total"."""
    total, path = side.axis.totals.get(int(side.lines[at])), side.path(at)
    first = side.position(total.parts[0]) if total and total.parts and path else None
    named = [] if first is None else [each for each in side.path(first) if each.label in path[-1].label]
    return named[-1].cell if named else None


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
