"""Drafts that rank: the largest value, who has it, the top groups, the greatest change."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ...core.plans.plan import Reduction
from .drafts import Draft, Figure
from .likeness import MATCHED
from .pick import FAMILY, FILTER, Pick
from .scene import Scene
from .testing import stored
from .view import Grouping, View
from .wording import ORDINALS, SUPERLATIVES

_LONGEST_TOP = 25
_EITHER_WAY = ("best", "worst", "earliest", "latest", "fall", "not")


def rankings(
    operation: str, first: Figure, second: Figure | None = None, label: Pick | None = None
) -> Iterator[Draft]:
    """A draft for each direction and each number of places that the question might mean."""
    wording = first.scene.wording
    directions = [1] * wording.has("largest", "more") + [-1] * wording.has("smallest", "less")
    if not directions or second or wording.has(*_EITHER_WAY) or (first.numbers < 0).any():
        directions = [1, -1]
    for direction, (count, skip, words) in product(directions, _places_wanted(first.scene)):
        yield Draft(operation, first, second, label, direction, count, skip, words=words)


def _places_wanted(scene: Scene) -> list[tuple[int, int, tuple[int, ...]]]:
    """How many to give, how many to skip first, and the word that says so: "top 3", "second largest"."""
    wording, found = scene.wording, []
    starts = {span.start for span in wording.spans(*SUPERLATIVES)}
    bounded = {at for bound in scene.bounds for at in bound.words}
    for at, number in wording.small_numbers.items():
        if at not in bounded and 1 < number <= _LONGEST_TOP:
            if not wording.texts[at].endswith(ORDINALS):
                found.append((number, 0, (at,)))
            elif starts & {at, at + 1, at + 2}:
                found.append((1, number - 1, (at,)))
    return [(1, 0, ()), *found[:2]]


def winners(view: View) -> Iterator[Draft]:
    wording = view.scene.wording
    superlative = wording.has(*SUPERLATIVES)
    # "Which teams are over budget" asks for each that is, and not for the one that is most so.
    sets_a_bar = view.scene.grid.table.kind != "crosstab" or any(
        len(span) == 1 for span in wording.spans("above", "below")
    )
    several = (wording.plural * wording.focus).any() and sets_a_bar
    comparative = wording.has("more", "less") and wording.has("which", "who", "what", "or") and not several
    if not superlative and not comparative:
        return
    labels = view.fields.names if view.is_natural else view.fields.answers[:2]
    # "The price of the oldest van" gives one field of figures for the winner in another.
    named = [each for each in view.fields.best(2) if each.feature("telling_cover") >= MATCHED]
    labels = list(dict.fromkeys([*labels, *(named if view.scene.grid.things is view.things.side else ())]))
    for things, each in product(view.sets(4, 5), _ranked_fields(view)):
        figure = view.figure(things, each)
        yield from rankings("extreme", figure) if superlative else ()
        yield from rankings("winner", figure) if things.shape == FAMILY else ()
        for label in labels:
            if label is not each and (things.shape == FILTER or label.at < label.side.size):
                yield from rankings("winner", figure, label=label)


def _ranked_fields(view: View) -> list[Pick]:
    fields, profile = view.fields, view.fields.side.profile
    if not view.scene.wording.has("earliest", "latest"):
        return fields.measures(3)
    lines = fields.lines.best(20, keys=True)
    timed = [fields.line(at) for at in lines if max(profile(at).dates, profile(at).years) > 0.5]
    return list(dict.fromkeys([*fields.measures(2), *timed[:2]]))


def grouped(view: View) -> Iterator[Draft]:
    """The top groups, or those whose sums or counts pass a bound."""
    wording = view.scene.wording
    bounds = [bound for bound in view.scene.bounds if len(bound.limits) == 1 and not wording.yes_or_no]
    if not (wording.has(*SUPERLATIVES) or bounds):
        return
    for things, grouping in product(view.sets(3, 0), view.groupings):
        label, part, words = grouping
        if not part and not view.repeats(label, things):
            continue
        for figure in _group_figures(view, things, grouping):
            for draft in rankings("top_group", figure, label=label) if wording.has(*SUPERLATIVES) else ():
                yield replace(draft, part=part, words=draft.words + words)
            for bound in bounds[:1] if label in view.asked_for or part else ():
                if all(each.claims.isdisjoint(bound.words) for each in things.criteria):
                    relation, amount = bound.limits[0]
                    counts = figure.reduction == "count"
                    limit = amount.number if counts else stored(amount, figure.field.side, figure.field.at)
                    operation = "count_groups" if wording.has("count") else "kept_groups"
                    said = (*words, *bound.words)
                    yield Draft(
                        operation, figure, label=label, part=part, limit=(relation, limit), words=said
                    )


def _group_figures(view: View, things: Pick, grouping: Grouping) -> list[Figure]:
    reductions: list[Reduction] = ["sum", "mean"] if view.scene.wording.has("mean") else ["sum"]
    measures = [each for each in view.fields.measures(2) if each is not grouping.label]
    figures = [view.figure(things, each, reduction) for each, reduction in product(measures, reductions)]
    return [*figures, view.figure(things, grouping.label, "count")]


def top_changes(view: View) -> Iterator[Draft]:
    """The line whose two fields differ the most, or stand in the largest ratio."""
    wording, side = view.scene.wording, view.fields.side
    if not wording.has(*SUPERLATIVES):
        return
    changes = wording.has("difference", "rise", "fall", "growth", "compared", "more", "less")
    called_for = {
        "top_difference": changes,
        "top_growth": changes and wording.has("percent", "growth", "best"),
        "top_ratio": wording.has("ratio", "per", "share", "percent"),
    }
    pairs = [pair for pair in view.fields.pairs if all(side.profile(pick.at).figures > 0.4 for pick in pair)]
    for things, (one, two), operation in product(
        view.sets(1, 2), pairs[:3], filter(called_for.get, called_for)
    ):
        label = view.fields.names[0] if things.shape == FILTER else None
        figures = view.figure(things, one), view.figure(things, two)
        later = side.later(one.at, two.at)
        for first, second in [figures[::later]] if later else [figures, figures[::-1]]:
            yield from rankings(operation, first, second, label)
