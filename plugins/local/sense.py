"""Drafts that make no sense of the question, whatever they explain, and would only dilute the rest."""

import math
from collections.abc import Callable

from .drafts import Draft, Figure
from .glossary import TRAITS, spelt_out
from .likeness import MATCHED, SYNONYM
from .pick import FAMILY, LINE, Pick
from .view import View

_UNNAMED = 0.35
_LARGEST_PERCENTAGE = 1_000
_FIELDS_SEEN = 20
_FEW = 3
_OF_PLANS = ("target", "difference", "more", "less", "compared", "growth", "points")
_PARTLY = 0.9  # the quality of a label that the question says only a part of


def makes_sense(view: View, draft: Draft) -> bool:
    rules = (*_AGAINST.get(draft.operation, ()), _plan_for_an_actual)
    return not (
        _doubles(draft.first) or _one_of_many_groups(draft.first) or any(rule(view, draft) for rule in rules)
    )


def _one_of_many_groups(figure: Figure) -> bool:
    """In a pivot table, the desks of one region that the question does not name are no set to speak of."""
    things = figure.things
    if things.shape != FAMILY or len(things.side.axis.keys) < 2 or not things.side.down:
        return False
    return bool(things.feature("equals_outside") and things.feature("quality") < _UNNAMED)


def _doubles(figure: Figure) -> bool:
    """A value picked by a part of it that only names the field: "In service", for "service cost"."""
    return any(
        each.kind == "value"
        and each.quality < _PARTLY
        and figure.field.explains[list(each.claims)].min() == 1
        for each in figure.things.criteria
        if figure.reduction != "count"
    )


def _plan_for_an_actual(view: View, draft: Draft) -> bool:
    """Beside Actual, a Budget is meant only if something in the question points to it."""
    scene = view.scene
    if draft.second or "actual" not in scene.grid.glossary.stems or scene.wording.has(*_OF_PLANS):
        return False
    for pick in (draft.first.things, draft.first.field):
        if pick.shape == LINE and pick.feature("unasked_target"):
            path = pick.side.paths[pick.at]
            planned = scene.mentions.traits[path, TRAITS.index("target")] > 0
            if scene.mentions.loose_cover[path][planned].max() < _UNNAMED and _has_actual_sibling(pick):
                return True
    return False


def _has_actual_sibling(pick: Pick) -> bool:
    side, labels = pick.side, pick.side.named.get(pick.at, ())
    return any(
        "actual" in spelt_out(side.named[at][level].text)[0]
        for level in range(len(labels))
        for at in side.families.get((level, labels[:level] + labels[level + 1 :]), ())
        if side.named[at][level] != labels[level]
    )


def _fit(view: View, across: Pick) -> float:
    """How far a field's own labels mean what the question asks for."""
    scene = view.scene
    focus = scene.wording.focus * ~scene.wording.filler
    return float((scene.mentions.loose[across.side.paths[across.at]] * focus).max())


def _figure_for_a_name(view: View, draft: Draft) -> bool:
    """ "Van with the highest mileage" wants the van."""
    wording = view.scene.wording
    if len(draft.first.field.members) != 1 or _fit(view, draft.first.field) >= MATCHED:
        return False
    asks = wording.texts[0] in ("who", "which") and not wording.has("what", "much", "count")
    return asks or (
        bool(view.named_outright)
        and (draft.operation == "extreme" or not wording.has("sum", "much", "count", "worth"))
    )


def _another_name(view: View, draft: Draft) -> bool:
    """A winner named by some field, where the question says by which."""
    label, named = draft.label, view.named_outright
    stands_in = label is not None and label.at == label.side.describing and label.side.is_coded
    return bool(label and named and label not in named and not stands_in and label.at != label.side.naming)


def _one_for_a_total(view: View, draft: Draft) -> bool:
    """ "Which supplier has the highest total" is about all its records, and not about its largest."""
    label = draft.label
    return bool(
        label in view.named_outright
        and view.scene.asks("sum")
        and label
        and view.repeats(label, draft.first.things)
    )


def _count_for_a_measure(view: View, draft: Draft) -> bool:
    """Records are counted although the question names a field of figures and does not ask how many."""
    wording, figure = view.scene.wording, draft.first
    if figure.reduction != "count" or wording.has("count", "distinct"):
        return False
    spare = (
        ~wording.filler
        & ~wording.plural
        & (figure.explains < MATCHED)
        & ~wording.marked("sum", "percent", "share")
    )
    return any((each.explains[spare] >= SYNONYM).any() for each in view.fields.measures(2))


def _count_for_a_quantity(view: View, draft: Draft) -> bool:
    """ "How many pens" is the quantity on the line for pens, and not the number of such lines."""
    fields, focus = view.fields, view.scene.wording.focus
    naming = (None, fields.side.naming, fields.side.describing)
    named = [
        each
        for each in draft.first.things.criteria
        if each.kind in ("header", "value") and each.across in naming
    ]
    if (
        not view.is_natural
        or len(draft.first.things.members) > _FEW
        or not any(focus[list(each.claims)].all() for each in named)
    ):
        return False
    return any(
        each.feature("is_quantity") and not each.feature("is_identifier")
        for each in fields.measures(_FIELDS_SEEN)
    )


def _growth_for_points(view: View, draft: Draft) -> bool:
    """Between two percentages, "points" are their difference."""
    wording, figure = view.scene.wording, draft.first
    if not view.scene.asks("points") or wording.has("not") or not figure.is_cell:
        return False
    return view.scene.grid.shows_percent(*figure.things.side.cell(figure.things.at, figure.field.at)[1:])


def _size_for_a_label(view: View, draft: Draft) -> bool:
    """The "loss" of "gain or loss" names the line, and does not ask for the size of a fall."""
    wording = view.scene.wording
    titled = wording.marked("difference") & (view.scene.in_titles == 1)
    words = wording.marked("fall", "less", "difference") & ~wording.marked("under") & ~titled
    return bool((draft.first.explains[words] == 1).all())


def _not_a_name(view: View, draft: Draft) -> bool:
    """A figure or a date for a question that opens with "who", "where" or "which", or wants a yes."""
    wording, figure, across = view.scene.wording, draft.first, draft.first.field
    if figure.is_date:
        return wording.texts[0] in ("where", "who")
    if math.isnan(figure.number) or across.at >= across.side.size or across.side.profile(across.at).years:
        return False
    asks = wording.texts[0] in ("which", "who") and not wording.has("count", "much", "what")
    return (asks and _fit(view, across) < _UNNAMED) or (wording.yes_or_no and not wording.has("or"))


def _not_a_share(view: View, draft: Draft) -> bool:
    """A plain figure for a share: one far too large, or one that lies among cells with a % sign."""
    wording, figure, fields = view.scene.wording, draft.first, draft.first.field.side
    asks = wording.marked("share", "percent") & ~wording.filler & (figure.explains < MATCHED)
    if not (asks & ~wording.plural).any() or math.isnan(figure.number):
        return False
    if view.scene.grid.shows_percent(*figure.things.side.cell(figure.things.at, figure.field.at)[1:]):
        return False
    others_do = any(fields.profile(at).percent for at in range(min(fields.size, _FIELDS_SEEN)))
    return (others_do and figure.number % 1 == 0) or abs(figure.number) > _LARGEST_PERCENTAGE


def _rate_for_a_change(view: View, draft: Draft) -> bool:
    """An increase is not a rate of growth, where the table has both."""
    scene, across = view.scene, draft.first.field
    wording, fields = scene.wording, across.side
    if wording.has("percent", "growth") or not wording.has("rise", "fall", "difference"):
        return False
    change = wording.marked("rise", "fall", "difference") & (across.explains >= MATCHED)
    told = (across.explains >= MATCHED) & (wording.content | change)

    def is_rate(at: int) -> bool:
        labelled = scene.mentions.traits[fields.paths[at], TRAITS.index("percent")].any()
        return bool(labelled or fields.profile(at).percent > 0.5)

    amounts = (at for at in range(min(fields.size, _FIELDS_SEEN)) if not is_rate(at))
    as_well = ((scene.by_path(fields, at) >= across.explains)[told].all() for at in amounts)
    return bool(change.any() and is_rate(across.at) and any(as_well))


def _subtotal_for_the_whole(view: View, draft: Draft) -> bool:
    """In a list, one group's subtotal, for a question that says nothing of that group."""
    things, wording = draft.first.things, view.scene.wording
    if things.shape != LINE or not 0 < things.feature("reach") < _PARTLY:
        return False
    own = (things.loose - view.things.captions) * ~wording.marked("sum", "all", "whole")
    return view.scene.grid.table.kind == "records" and bool(own.max() < _UNNAMED)


def _not_a_gap(view: View, draft: Draft) -> bool:
    """One cell of a list, for "how many more than"."""
    wording = view.scene.wording
    compares = wording.has("count", "much") and view.scene.asks("more", "less") and "than" in wording.texts
    return (
        compares
        and not view.scene.bounds
        and view.scene.grid.table.kind != "crosstab"
        and not view.scene.grid.is_symmetric
    )


def _one_for_several(view: View, draft: Draft) -> bool:
    """One record for "which bills", when it is only one of several that meet the criteria."""
    wording, best = view.scene.wording, view.things.filters[0]
    if (
        view.scene.grid.table.kind == "crosstab"
        or not wording.has("which", "list")
        or not (wording.plural @ wording.focus)
    ):
        return False
    things = draft.first.things
    among = len(best.members) > 1 and bool(best.criteria) and things.at in best.members
    return among and bool((best.explains >= things.explains)[wording.content].all())


def _money_for_a_count(view: View, draft: Draft) -> bool:
    wording, across = view.scene.wording, draft.first.field
    unnamed = (across.explains * wording.content).max() <= SYNONYM
    return (
        wording.has("count")
        and unnamed
        and across.feature("is_money") > 0
        and view.scene.grid.table.kind != "crosstab"
    )


_AGAINST: dict[str, tuple[Callable[[View, Draft], bool], ...]] = {
    "value": (
        _not_a_name,
        _not_a_share,
        _not_a_gap,
        _one_for_several,
        _subtotal_for_the_whole,
        _rate_for_a_change,
    ),
    "size": (_size_for_a_label,),
    "sum": (_figure_for_a_name, _money_for_a_count),
    "extreme": (_figure_for_a_name,),
    "winner": (_another_name, _one_for_a_total),
    "count": (_count_for_a_measure, _count_for_a_quantity),
    "top_group": (_count_for_a_measure,),
    "ratio": (_count_for_a_measure,),
    "growth": (_growth_for_points,),
    "shrinkage": (_growth_for_points,),
}
