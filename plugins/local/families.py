"""Every draft that a question might mean of one table, family by family.

Cues only open a family to the ranking. They decide nothing.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, product

import numpy as np

from ...core.plan import DatePart, Reduction
from .criterion import Criterion
from .drafts import Draft, Figure
from .grid import LONG
from .lexicon import Reals
from .lines import Columns, lines_of
from .naming import naming_criteria
from .picks import FAMILY, FILTER, Pick, Picks
from .scene import Scene
from .testing import stored, testing_criteria
from .wording import SUPERLATIVES

_LINES, _FIELDS, _RANKS_ADDED = 7, 6, 6
_LONGEST_TOP = 25
_ORDINAL = ("nd", "rd", "th")
_DATE_PARTS: dict[str, DatePart] = {
    "month": "month",
    "quarter": "quarter",
    "year": "year",
    "weekday": "weekday",
    "day": "weekday",
}
_AVERAGES: tuple[Reduction, ...] = ("mean", "median")


@dataclass(frozen=True, eq=False)
class View:
    """A table seen one way round: `things` are picked by their labels and values, `fields` are read."""

    scene: Scene
    things: Picks
    fields: Picks
    _figures: dict[object, Figure] = field(default_factory=dict, init=False, repr=False)

    @property
    def is_natural(self) -> bool:
        return self.things.side is self.scene.grid.things

    def figure(
        self, things: Pick, across: Pick, reduction: Reduction | None = None, own: Criterion | None = None
    ) -> Figure:
        key = (things, across, reduction, own)
        if key not in self._figures:
            self._figures[key] = Figure(self.scene, things, across, reduction, own)
        return self._figures[key]

    def sets(self, filters: int, families: int) -> list[Pick]:
        """The best picks of several lines."""
        found = [pick for pick in self.things.filters if len(pick.members) > 1]
        found = list(dict.fromkeys([*found[:filters], *found[-1:]]))
        return found + self.things.families[:families]


def views_of(scene: Scene, scorer: Callable[[Columns], Reals]) -> list[View]:
    """The table's natural view first; then, unless it is long, the other."""
    sides = scene.grid.sides
    named = [naming_criteria(scene, side) for side in sides]
    lines = [lines_of(scene, side, named[side.number], scorer) for side in sides]
    picks = [
        Picks(
            scene,
            lines[at],
            named[at] + (testing_criteria(scene, side, lines[1 - at]) if side.other.size <= LONG else []),
        )
        for at, side in enumerate(sides)
    ]
    at = scene.grid.things.number
    views = [View(scene, picks[at], picks[1 - at]), View(scene, picks[1 - at], picks[at])]
    return [view for view in views if view.is_natural or view.things.side.size > 1]


def drafts_of(view: View) -> list[Draft]:
    families = (
        _lookups,
        _lists,
        _counts,
        _totals,
        _winners,
        _top_groups,
        _top_changes,
        _pairs,
        _blocks,
        _checks,
    )
    return [draft for family in families for draft in family(view)]


def cells_of(view: View) -> list[Figure]:
    """Single cells, the likeliest first."""
    things, fields = view.things, view.fields
    lines = things.best(_LINES)
    alone = [pick for pick in things.filters if len(pick.members) == 1 and pick.criteria]
    across = list(dict.fromkeys([*fields.best(_FIELDS), *fields.answers[:3]]))
    found = [
        (rank + min(other, 4), view.figure(line, each))
        for (rank, line), (other, each) in product(enumerate(lines), enumerate(across))
        if rank + min(other, 4) <= _RANKS_ADDED
    ]
    # One line that criteria single out, when its own features would not show why.
    tested = [
        pick
        for pick in alone
        if pick.at != lines[0].at
        or any(each.kind not in ("header", "value") or each.negated for each in pick.criteria)
    ]
    found += [
        (3, view.figure(pick, each))
        for pick in tested[:2]
        for each in dict.fromkeys([*across[:2], *fields.answers[:2]])
    ]
    return [figure for _, figure in sorted(found, key=lambda each: each[0])]


def _lookups(view: View) -> Iterator[Draft]:
    wording = view.scene.wording
    if view.is_natural:
        for figure in cells_of(view):
            yield Draft("value", figure)
            if figure.number < 0:
                yield Draft("size", figure)
    elif wording.has("which", "when", "who", "what", "where"):
        keys = [pick for pick in view.fields.answers if pick.at >= pick.side.size]
        lines = [*view.things.best(2), *[pick for pick in view.things.filters if len(pick.members) == 1][:2]]
        yield from (Draft("value", view.figure(line, key)) for line in lines for key in keys[:2])


def _lists(view: View) -> Iterator[Draft]:
    fields = view.fields
    across = list(dict.fromkeys([*fields.best(2), *fields.answers[:3]]))
    for things in view.sets(4, 3):
        for each in across if view.is_natural else across[:3]:
            yield Draft("list", view.figure(things, each))


def _counts(view: View) -> Iterator[Draft]:
    if not view.scene.wording.has("count", "much", "sum", "distinct") and len(view.scene.wording) > 4:
        return
    fields = view.fields
    for things in [*view.things.filters, *view.things.families[:2]]:
        yield Draft("count", view.figure(things, fields.answers[0], "count"))
        for each in fields.answers[:3] if len(things.members) > 1 else ():
            if each.side.profile(each.at).variety < 1 or each.at >= each.side.size:
                yield Draft("distinct", view.figure(things, each, "distinct"))


def _totals(view: View) -> Iterator[Draft]:
    wording = view.scene.wording
    measures = view.fields.measures(3 if view.is_natural else 2)
    nowhere = [pick for pick in view.things.filters[:2] if not len(pick.members)]
    for things, each in product([*view.sets(5, 2), *nowhere], measures):
        yield Draft("sum", view.figure(things, each, "sum"))
        for average in _AVERAGES:
            if wording.has(average):
                yield Draft(average, view.figure(things, each, average))
        if wording.has("range") or (wording.has("largest") and wording.has("smallest")):
            yield from (Draft(operation, view.figure(things, each)) for operation in ("ends", "span"))


def _places_wanted(scene: Scene) -> list[tuple[int, int, tuple[int, ...]]]:
    """How many to give, how many to skip first, and the word that says so: "top 3", "second largest"."""
    wording, found = scene.wording, []
    starts = {span.start for span in wording.spans(*SUPERLATIVES)}
    for at, word in enumerate(wording.stems):
        if word.isascii() and word.isdigit() and len(word) < 3 and 1 < int(word) <= _LONGEST_TOP:
            if not wording.texts[at].endswith(_ORDINAL):
                found.append((int(word), 0, (at,)))
            elif starts & {at + 1, at + 2} or wording.texts[at - 1].startswith("rank"):
                found.append((1, int(word) - 1, (at,)))
    return [(1, 0, ()), *found[:2]]


def rankings(
    scene: Scene,
    operation: str,
    first: Figure,
    second: Figure | None = None,
    label: Pick | None = None,
    part: DatePart | None = None,
    words: tuple[int, ...] = (),
) -> Iterator[Draft]:
    """A draft for each direction and each number of places that the question might mean."""
    wording = scene.wording
    directions = (1, -1)
    if (
        not wording.has("best", "worst", "earliest", "latest", "fall", "not")
        and not (first.numbers < 0).any()
        and not second
    ):
        directions = (1, -1)[
            not wording.has("largest", "more") : 1 + wording.has("smallest", "less")
        ] or directions
    for direction, (count, skip, counting) in product(directions, _places_wanted(scene)):
        yield Draft(operation, first, second, label, direction, count, skip, part, words=words + counting)


def _ranked_fields(view: View) -> list[Pick]:
    fields = view.fields
    dated = [pick for pick in fields.best(12) if pick.side.profile(pick.at).dates > 0.5]
    if view.scene.wording.has("earliest", "latest"):
        keys = [
            pick
            for pick in fields.answers
            if max(pick.side.profile(pick.at).dates, pick.side.profile(pick.at).years) > 0.5
        ]
        return list(dict.fromkeys([*fields.measures(2), *dated[:2], *keys[:1]]))
    return fields.measures(3)


def _winners(view: View) -> Iterator[Draft]:
    wording = view.scene.wording
    if not wording.has(*SUPERLATIVES, "more", "less"):
        return
    for things, each in product(view.sets(3, 5), _ranked_fields(view)):
        figure = view.figure(things, each)
        if wording.has(*SUPERLATIVES):
            yield from rankings(view.scene, "extreme", figure)
        if things.shape == FAMILY:
            yield from rankings(view.scene, "winner", figure)
        labels = view.fields.answers if view.is_natural else view.fields.answers[:2]
        for label in labels:
            if label is not each and (things.shape == FILTER or label.at < label.side.size):
                yield from rankings(view.scene, "winner", figure, label=label)


def groupings(view: View) -> list[tuple[Pick, DatePart | None, tuple[int, ...]]]:
    """The fields whose values repeat, and the parts of a date, with the word that asks for the part."""
    side, fields, wording = view.things.side, view.fields, view.scene.wording
    found: list[tuple[Pick, DatePart | None, tuple[int, ...]]] = [
        (pick, None, ())
        for pick in fields.answers
        if fields.side.profile(pick.at).variety < 1
        or (side.size <= LONG and len(set(side.strip(pick.at).codes[side.offsets].tolist())) < side.size)
    ]
    dated = [
        fields.line(at) for at in fields.lines.best(40, keys=True) if fields.side.profile(at).dates > 0.5
    ]
    for at, word in enumerate(wording.stems):
        found += [(pick, _DATE_PARTS[word], (at,)) for pick in dated[:1] if word in _DATE_PARTS]
    return found


def _top_groups(view: View) -> Iterator[Draft]:
    wording = view.scene.wording
    ranks, lists = wording.has(*SUPERLATIVES), wording.has("by")
    if not ranks and not lists:
        return
    reductions: list[Reduction] = ["sum", "mean"] if wording.has("mean") else ["sum"]
    for things, (label, part, words) in product(view.sets(3, 0), groupings(view)):
        figures = [
            view.figure(things, each, reduction)
            for each in view.fields.measures(2)
            if each is not label
            for reduction in reductions
        ]
        for figure in [*figures, view.figure(things, label, "count")]:
            if ranks:
                yield from rankings(view.scene, "top_group", figure, label=label, part=part, words=words)
            if lists:
                yield Draft("groups", figure, label=label, part=part, words=words)


def _top_changes(view: View) -> Iterator[Draft]:
    """The line whose two fields differ the most, or stand in the largest ratio."""
    wording, side = view.scene.wording, view.fields.side
    if not wording.has(*SUPERLATIVES):
        return
    changes = wording.has("difference", "rise", "fall", "growth", "compared", "more", "less")
    operations = ["top_difference"] * changes + ["top_growth"] * (
        changes and wording.has("percent", "growth", "best")
    )
    operations += ["top_ratio"] * wording.has("ratio", "per", "share", "percent")
    pairs = [pair for pair in view.fields.pairs if all(side.profile(pick.at).figures > 0.4 for pick in pair)]
    for things, (one, two), operation in product(view.sets(1, 2), pairs[:3], operations):
        label = view.fields.answers[0] if things.shape == FILTER else None
        figures = view.figure(things, one), view.figure(things, two)
        later = (
            side.moments.get(one.at, 0) != side.moments.get(two.at, 0)
            and one.at in side.moments
            and two.at in side.moments
        )
        orders = (
            [figures[:: 1 if side.moments[one.at] > side.moments[two.at] else -1]]
            if later
            else [figures, figures[::-1]]
        )
        for first, second in orders:
            yield from rankings(view.scene, operation, first, second, label)


def _pairs(view: View) -> Iterator[Draft]:
    """Two lines in one field; two fields of many lines; two filters, or a filter and the whole."""
    things, fields, wording = view.things, view.fields, view.scene.wording
    measures = fields.measures(2)
    across = list(dict.fromkeys([*measures, *fields.best(1)]))
    for rank, (one, two) in enumerate(things.pairs):
        for each in across if rank < 6 else across[:1]:
            yield from combined(view.figure(one, each), view.figure(two, each))
    for pick, (one, two) in product(view.sets(2, 0) if view.is_natural else [], fields.pairs[:2]):
        yield from combined(view.figure(pick, one, "sum"), view.figure(pick, two, "sum"))
    reductions: list[tuple[Pick, Reduction]] = [
        (each, "mean" if wording.has("mean") else "sum") for each in measures
    ]
    for (one, two), (each, reduction) in product(
        _rival_filters(view), [*reductions, (fields.answers[0], "count")]
    ):
        yield from combined(view.figure(one, each, reduction), view.figure(two, each, reduction))


def _rival_filters(view: View) -> list[tuple[Pick, Pick]]:
    things, found = view.things, []
    for pick in things.filters[:3]:
        chosen = pick.criteria
        for one, two in combinations(chosen, 2):
            if one.is_alternative_to(two):
                found.append(
                    tuple(
                        things.filter(tuple(each for each in chosen if each is not left))
                        for left in (two, one)
                    )
                )
        if view.scene.wording.has("share", "percent") and len(pick.members):
            found += [
                (pick, things.filter(tuple(each for each in chosen if each is not left))) for left in chosen
            ]
            found += [(pick, things.filter(()))] * (len(chosen) > 1)
    several = [(one, two) for one, two in dict.fromkeys(found) if max(len(one.members), len(two.members)) > 1]
    return several[:5]


def combined(one: Figure, two: Figure) -> Iterator[Draft]:
    """What two figures can be made into."""
    wording = one.scene.wording
    if one.is_cell and two.is_cell and wording.has("both", "and"):
        yield Draft("both", one, two)
    dated = (
        one.is_cell
        and one.field.side.profile(one.field.at).dates + one.things.side.profile(one.things.at).dates > 0.5
    )
    if not dated and np.isnan(one.number + two.number):
        return
    if wording.yes_or_no and not wording.has("or"):
        yield from (
            Draft("compare", *pair, direction=way) for pair in ((one, two), (two, one)) for way in (1, -1)
        )
        return
    if wording.has("or", "more", "less") or (wording.has(*SUPERLATIVES) and wording.has("and", "compared")):
        yield from (Draft("choose", one, two, direction=way) for way in (1, -1))
    if dated or wording.has("difference", "rise", "fall", "more", "less", "compared", "points", "between"):
        yield from (Draft("difference", *pair) for pair in ((one, two), (two, one)))
    if dated:
        return
    if one.is_cell and two.is_cell and wording.has("sum", "and", "or", "percent", "count", "share"):
        yield Draft("add", one, two)
    for first, second in ((one, two), (two, one)):
        if not second.number:
            continue
        if wording.has("ratio", "per") or (
            wording.has("share", "percent") and abs(first.number) <= 1.5 * abs(second.number)
        ):
            yield Draft("ratio", first, second)
        if wording.has("growth") or (
            wording.has("percent") and wording.has("rise", "fall", "difference", "more", "less")
        ):
            yield Draft("growth", first, second)
            if first.number < second.number and wording.has("fall", "less"):
                yield Draft("shrinkage", first, second)
    if wording.has("product") or (
        one.things.side is not one.scene.grid.things and wording.has("much") and one.is_cell
    ):
        yield Draft("product", one, two)


def _blocks(view: View) -> Iterator[Draft]:
    """Several lines in several fields: a year of months added up, or one value counted all over a rota."""
    things, fields, wording = view.things, view.fields, view.scene.wording
    spread = [
        pick
        for pick in fields.filters
        if len(pick.members) > 1
        and fields.side.size <= LONG
        and all(each.across is None for each in pick.criteria)
    ]
    spread = list(dict.fromkeys([*spread[:2], *spread[-1:]]))
    for across in spread:
        profiles = [fields.side.profile(at) for at in across.members[:30].tolist()]
        if min(profile.figures + profile.blanks for profile in profiles) > 0.5:
            yield from _figure_blocks(view, across)
        elif view.is_natural and sum(profile.texts > 0.5 for profile in profiles) > 1:
            yield from _word_blocks(view, across)
    if view.is_natural and wording.has(*SUPERLATIVES) and things.side.size <= LONG:
        for pick, across in product(view.sets(1, 0), spread):
            if fields.side.profile(across.at).texts > 0.5:
                yield from rankings(view.scene, "top_group", view.figure(pick, across, "count"))


def _figure_blocks(view: View, across: Pick) -> Iterator[Draft]:
    wording = view.scene.wording
    for pick in view.sets(2, 0):
        if view.is_natural:
            yield Draft("sum", view.figure(pick, across, "sum"))
            yield from [Draft("mean", view.figure(pick, across, "mean"))] * wording.has("mean")
        if wording.has(*SUPERLATIVES):
            yield from rankings(view.scene, "extreme", view.figure(pick, across)) if view.is_natural else ()
            for label in view.fields.answers[:2]:
                if label.at not in across.members:
                    reduction: Reduction = "mean" if wording.has("mean") else "sum"
                    yield from rankings(
                        view.scene, "top_group", view.figure(pick, across, reduction), label=label
                    )


def _word_blocks(view: View, across: Pick) -> Iterator[Draft]:
    things = view.things
    values = {each.claims: each for each in things.criteria if each.kind == "value" and not each.negated}
    for claims, own in list(values.items())[:2]:
        if (
            sum(
                each.claims == claims and each.kind == "value" and not each.negated
                for each in things.criteria
            )
            < 2
        ):
            continue
        for pick in [
            pick for pick in things.filters if all(claims.isdisjoint(each.claims) for each in pick.criteria)
        ][:2]:
            yield Draft("count", view.figure(pick, across, "count", own))
            names = [view.fields.answers[0], things.answers[0]]
            yield from (Draft("list", view.figure(pick, across, None, own), label=label) for label in names)


def _checks(view: View) -> Iterator[Draft]:
    """Yes or no: whether any line meets some criteria, or a cell is past a bound."""
    if not view.scene.wording.yes_or_no:
        return
    for pick in view.things.filters[:-1]:
        yield Draft("exists", view.figure(pick, view.fields.answers[0], "count"))
    for figure, bound in product(cells_of(view)[:6] if view.is_natural else [], view.scene.bounds[:1]):
        relation, amount = bound.limits[0]
        if len(bound.limits) == 1 and not np.isnan(figure.number):
            limit = (relation, stored(amount, figure.field.side, figure.field.at))
            yield Draft("exceeds", figure, limit=limit, words=tuple(bound.words))
