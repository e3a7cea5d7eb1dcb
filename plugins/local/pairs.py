"""Drafts made of two figures: a difference, a ratio, a growth, which of the two, yes or no."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from ...core.plans.plan import Reduction
from .criterion import Criterion
from .drafts import Draft, Figure
from .likeness import MATCHED
from .pick import Pick
from .view import View
from .wording import SUPERLATIVES

_RIVAL_FILTERS = 5
_LARGEST_SHARE = 1.5
_DIFFERING = ("difference", "rise", "fall", "more", "less", "compared", "points", "between")


def pairs(view: View) -> Iterator[Draft]:
    """Two lines in one field; two fields of many lines; two filters; some lines and their whole."""
    things, fields, wording = view.things, view.fields, view.scene.wording
    measures = fields.measures(2)
    across = list(dict.fromkeys([*fields.best(1), *measures]))
    for rank, (one, two) in enumerate(things.pairs):
        for each in across if rank < 3 else across[:2] if rank < 6 else across[:1]:
            freely = rank < 2 and each is across[0]
            yield from combined(view.figure(one, each), view.figure(two, each), freely=freely)
    if not view.has_peers:
        return
    reduction: Reduction = "mean" if wording.has("mean") else "sum"
    for pick, (one, two) in product(
        view.sets(2, 0), fields.pairs[:2] if view.is_natural else fields.pairs[:1]
    ):
        yield from combined(view.figure(pick, one, reduction), view.figure(pick, two, reduction))
    wholes = [pick for pick in things.best(40) if things.wholes[pick.at] and wording.has("share", "percent")]
    for pick, whole, each in product([*things.families[:1], *things.filters[:1]], wholes[:2], measures):
        if len(pick.members) > 1 and (pick.criteria or pick.listed):
            yield Draft("ratio", view.figure(pick, each, "sum"), view.figure(whole, each))
    for one, two in _rival_filters(view):
        yield from combined(view.counted(one), view.counted(two)) if view.is_natural else ()
        for each in measures:
            yield from combined(view.figure(one, each, reduction), view.figure(two, each, reduction))


def _rival_filters(view: View) -> list[tuple[Pick, Pick]]:
    """Either side of an "or", and for a share, a filter beside a wider one."""

    def without(pick: Pick, left_out: Criterion) -> Pick:
        return view.things.filter(tuple(each for each in pick.criteria if each is not left_out))

    found = []
    for pick in view.things.filters[:3]:
        for one, two in combinations(pick.criteria, 2):
            if one.is_alternative_to(two):
                found.append((without(pick, two), without(pick, one)))
        if view.scene.wording.has("share", "percent") and len(pick.members) and pick.criteria:
            found += [(pick, without(pick, each)) for each in pick.criteria] + [
                (pick, view.things.filter(()))
            ]
    unlike = [pair for pair in dict.fromkeys(found) if not np.array_equal(pair[0].members, pair[1].members)]
    return [pair for pair in unlike if max(len(pick.members) for pick in pair) > 1][:_RIVAL_FILTERS]


def combined(one: Figure, two: Figure, *, freely: bool = False) -> Iterator[Draft]:
    """What two figures can be made into. The likeliest are combined `freely`, without a cue."""
    wording = one.scene.wording
    if one.is_cell and two.is_cell and wording.has("both", "and"):
        yield Draft("both", one, two)
    dated = one.is_date and two.is_date
    if not dated and np.isnan(one.number + two.number):
        return
    orders = ((one, two), (two, one))
    # A part and its whole make a share, and nothing else.
    nested = bool(one.things.criteria) and set(two.things.criteria) < set(one.things.criteria)
    if nested:
        yield Draft("ratio", one, two)
        return
    if wording.may_be_yes_or_no and not wording.has("or") and (freely or wording.yes_or_no):
        yield from (Draft("compare", *pair, direction=way) for pair in orders for way in (1, -1))
        if wording.yes_or_no:
            return
    if wording.has("or", "more", "less") or (wording.has(*SUPERLATIVES) and wording.has("and", "compared")):
        yield from (Draft("choose", one, two, direction=way) for way in (1, -1))
    if dated or freely or wording.has(*_DIFFERING):
        yield from (Draft("difference", *pair) for pair in orders)
    if not dated:
        yield from _sums_and_products(one, two, freely)
        yield from (draft for pair in orders for draft in _quotients(*pair))


def _sums_and_products(one: Figure, two: Figure, freely: bool) -> Iterator[Draft]:
    wording = one.scene.wording
    own = frozenset(np.flatnonzero(abs(one.explains - two.explains) >= MATCHED).tolist())
    adds = freely or wording.has("sum", "and", "or", "percent", "count", "share")
    if one.is_cell and two.is_cell and adds and not one.scene.is_stretch(own):
        yield Draft("add", one, two)
    of_one_record = one.is_cell and one.things.side is not one.scene.grid.things
    priced = wording.has("much", "worth") and one.things.feature("is_money") != two.things.feature("is_money")
    if wording.has("product") or (of_one_record and priced):
        yield Draft("product", one, two)


def _quotients(first: Figure, second: Figure) -> Iterator[Draft]:
    wording = first.scene.wording
    if not second.number:
        return
    is_part = abs(first.number) <= _LARGEST_SHARE * abs(second.number)
    if wording.has("ratio", "per") or (wording.has("share", "percent") and is_part):
        yield Draft("ratio", first, second)
    changes = wording.has("rise", "fall", "difference", "more", "less")
    if wording.has("growth") or (wording.has("percent") and changes):
        yield Draft("growth", first, second)
        if first.number < second.number and wording.has("fall", "less"):
            yield Draft("shrinkage", first, second)
