"""Every draft that a question might mean of one table, family by family.

Cues only open a family to the ranking. They decide nothing.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ...core.plans.plan import Reduction
from .drafts import Draft
from .pairs import pairs
from .pick import Pick
from .sense import makes_sense
from .side import LONG
from .testing import stored
from .view import View
from .winners import grouped, rankings, top_changes, winners
from .wording import SUPERLATIVES

_AVERAGES: tuple[Reduction, ...] = ("mean", "median")
_TERSE = 4  # words; so short a question may be a count without saying so


def drafts_of(view: View) -> list[Draft]:
    if view.is_breakdown and (found := [each for each in _breakdowns(view) if makes_sense(view, each)]):
        return found
    own = (_lookups, _lists, _counts, _totals, _breakdowns, _blocks, _checks)
    families = (*own, winners, grouped, top_changes, pairs)
    return [draft for family in families for draft in family(view) if makes_sense(view, draft)]


def _breakdowns(view: View) -> Iterator[Draft]:
    """Each is ranked as the one figure that it breaks down."""
    if grouping := view.breakdown:
        by = replace(grouping.label.side.field(grouping.label.at), part=grouping.part)
        for draft in (*_counts(view), *_totals(view)):
            unasked = draft.operation == "distinct" and draft.first.field not in view.asked_for
            if draft.operation == draft.first.reduction and not unasked:
                yield replace(draft, by=by, words=grouping.words)


def _lookups(view: View) -> Iterator[Draft]:
    wording = view.scene.wording
    if view.is_natural:
        for figure in view.cells:
            yield Draft("value", figure)
            if figure.number < 0 and (wording.has("fall", "less") or view.scene.asks("difference")):
                yield Draft("size", figure)
    elif view.has_peers and wording.has("which", "when", "who", "what", "where"):
        keys = [pick for pick in view.fields.answers if pick.at >= pick.side.size]
        lines = [*view.things.best(1), *[pick for pick in view.things.filters if len(pick.members) == 1][:1]]
        yield from (Draft("value", view.figure(line, key)) for line in lines for key in keys[:2])


def _lists(view: View) -> Iterator[Draft]:
    across = list(dict.fromkeys([*view.fields.best(2), *view.fields.names]))
    for things, each in product(view.sets(4, 3), across if view.is_natural else across[:3]):
        yield Draft("list", view.figure(things, each))
    for things, each in product(view.things.guessed, view.fields.names[: 1 + 2 * view.is_natural]):
        yield Draft("list", view.figure(things, each))


def _counts(view: View) -> Iterator[Draft]:
    wording = view.scene.wording
    if not view.has_peers or not (wording.has("count", "much", "sum", "distinct") or len(wording) <= _TERSE):
        return
    fields = view.fields
    keys = [fields.line(at) for at in fields.lines.rows if at >= fields.side.size]
    counted = dict.fromkeys([*view.asked_for, *([*fields.best(2), *keys] if wording.has("count") else ())])
    for rank, things in enumerate(dict.fromkeys([*view.things.filters, *view.sets(0, 2)])):
        yield Draft("count", view.counted(things))
        likely = rank < 2 or not things.criteria
        for each in (counted if likely else view.asked_for) if len(things.members) > 1 else ():
            if view.repeats(each, things):
                yield Draft("distinct", view.figure(things, each, "distinct"))
    yield from (Draft("count", view.counted(things)) for things in view.things.guessed)


def _totals(view: View) -> Iterator[Draft]:
    wording = view.scene.wording
    measures = view.fields.measures(3 if view.is_natural else 2)
    nowhere = [pick for pick in view.things.filters[:2] if not len(pick.members) and view.is_natural]
    guessed = product(view.things.guessed if view.is_natural else (), measures[:2])
    for things, each in (*product([*view.sets(5, 3), *nowhere], measures), *guessed):
        if things.is_mixed:
            continue
        yield Draft("sum", view.figure(things, each, "sum"))
        for average in filter(wording.has, _AVERAGES):
            yield Draft(average, view.figure(things, each, average))
        if wording.has("range") or (wording.has("largest") and wording.has("smallest")):
            yield from (Draft(operation, view.figure(things, each)) for operation in ("ends", "span"))


def _blocks(view: View) -> Iterator[Draft]:
    """Several lines in several fields: a year of months added up, or one value counted all over a rota."""
    side = view.fields.side
    spread = [
        pick
        for pick in view.fields.filters
        if len(pick.members) > 1 and side.size <= LONG and all(each.across is None for each in pick.criteria)
    ]
    for across in dict.fromkeys([*spread[:2], *spread[-1:]]):
        profiles = [side.profile(at) for at in across.members[:30].tolist()]
        if min(profile.figures + profile.blanks for profile in profiles) > 0.5:
            yield from (
                _figure_blocks(view, across) if view.scene.grid.is_symmetric and not across.is_mixed else ()
            )
        elif view.is_natural and view.scene.grid.shares_values:
            yield from _word_blocks(view, across)


def _figure_blocks(view: View, across: Pick) -> Iterator[Draft]:
    wording = view.scene.wording
    reduction: Reduction = "mean" if wording.has("mean") else "sum"
    for pick in view.sets(2, 0):
        if view.is_natural:
            yield Draft(reduction, view.figure(pick, across, reduction))
            if wording.has("largest", "smallest"):
                yield from rankings("extreme", view.figure(pick, across))
        for label in view.fields.answers[:2] if wording.has(*SUPERLATIVES) else ():
            if label.at not in across.members:
                yield from rankings("top_group", view.figure(pick, across, reduction), label=label)


def _word_blocks(view: View, across: Pick) -> Iterator[Draft]:
    things = view.things
    values = {each.claims: each for each in things.criteria if each.kind == "value" and not each.negated}
    for claims, own in list(values.items())[:2]:
        others = [pick for pick in things.filters if all(claims.isdisjoint(c.claims) for c in pick.criteria)]
        for pick in dict.fromkeys([*others[:2], *others[-1:], *things.without(claims)]):
            yield Draft("count", view.figure(pick, across, "count", own))
            for label in (view.fields.answers[0], things.answers[0]):
                yield Draft("list", view.figure(pick, across, None, own), label=label)
    for pick in view.sets(1, 0) if view.scene.wording.has(*SUPERLATIVES) else ():
        yield from rankings("top_group", view.figure(pick, across, "count"))


def _checks(view: View) -> Iterator[Draft]:
    """Yes or no: whether any line meets some criteria, or a cell is past a bound."""
    if not view.scene.wording.may_be_yes_or_no or not view.has_peers:
        return
    yield from (
        Draft("exists", view.counted(pick))
        for pick in (view.things.filters if view.scene.wording.yes_or_no else ())
        if len(pick.criteria) > 1 or (pick.criteria and view.is_natural)
    )
    for figure, bound in product(view.cells[:6] if view.is_natural else [], view.scene.bounds[:1]):
        relation, amount = bound.limits[0]
        if len(bound.limits) == 1 and not np.isnan(figure.number):
            limit = (relation, stored(amount, figure.field.side, figure.field.at))
            yield Draft("exceeds", figure, limit=limit, words=tuple(bound.words))
