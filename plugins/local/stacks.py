"""Drafts that reach beyond one table: tables of one layout taken together, and figures from two tables."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from .drafts import Draft, Figure, Stack
from .glossary import Glossary
from .grid import Grid
from .lexicon import Reals
from .likeness import MATCHED
from .mentions import Mentions
from .pairs import combined
from .scene import Scene
from .view import View
from .winners import rankings
from .wording import SUPERLATIVES, Wording

_CELLS_CARRIED = 3
_COMBINING = ("ratio", "per", "share", "percent", "difference", "more", "less", "sum")
_STACKED = ("month", "year", "sheet", "tab", "week", "quarter", "annual", "monthly", "weekly")


def by_titles(wording: Wording, grids: list[Grid]) -> Reals:
    """For each table, how well its sheet's name and its titles account for each word."""
    titles = [grid.titles[: 1 + len(grid.table.titles)] for grid in grids]
    firm = Mentions.of(wording, Glossary.of([label for labels in titles for label in labels])).firm
    sizes = np.array([len(labels) for labels in titles])
    return np.maximum.reduceat(firm, sizes.cumsum() - sizes)


def across_twins(view: View, twins: list[Grid], *, exhaustive: bool) -> Iterator[Draft]:
    """`twins` are the tables of this one's layout. Unless `exhaustive`, unread sheets may hold more."""
    scene = view.scene
    wording = scene.wording
    titled = by_titles(wording, twins)
    own = (titled - titled.min(axis=0)) * ~wording.filler
    named = [at for at in range(len(twins)) if own[at].max() >= MATCHED]
    figures = _single_figures(view)
    # A question that names one of them, by a word that is no time, is about that one.
    one_named = (
        len(named) == 1 and (own[named[0]] * ~wording.seasons * ~wording.years * wording.content).max() > 0.9
    )
    stacks = list(_stacks(scene, twins)) if exhaustive and not one_named else []
    ends = scene.is_stretch(frozenset(np.flatnonzero(own[named].max(axis=0, initial=0) >= MATCHED).tolist()))
    if not ends and (1 < len(named) < len(twins) or len(named) == 2):
        stacks.append(Stack(tuple(twins[at] for at in named), own[named].max(axis=0), whole=False))
    for stack in stacks:
        yield from _stacked(view, stack, figures)
    for one, two in list(combinations(named, 2))[:3] if len(named) < len(twins) or len(twins) == 2 else ():
        pair = [Stack((twins[at],), own[at], whole=False) for at in (one, two)]
        for figure in figures:
            yield from combined(replace(figure, stack=pair[0]), replace(figure, stack=pair[1]))


def _single_figures(view: View) -> list[Figure]:
    cells = [figure for figure in view.cells if not np.isnan(figure.number)][:_CELLS_CARRIED]
    picks = dict.fromkeys([*view.things.filters[:1], *view.sets(1, 0)])
    sums = [view.figure(pick, each, "sum") for pick in picks for each in view.fields.measures(2)]
    return cells + sums


def _stacks(scene: Scene, twins: list[Grid]) -> Iterator[Stack]:
    """All of them, and those that fall in a period."""
    wording = scene.wording
    generic = wording.only(at for at, word in enumerate(wording.stems) if word in _STACKED)
    yield Stack(tuple(twins), generic, whole=True)
    for period in scene.periods:
        within = tuple(grid for grid in twins if period.takes_in(grid.moment))
        if len(within) > 1:
            yield Stack(
                within, np.maximum(generic, wording.only(period.words)), whole=len(within) == len(twins)
            )


def _stacked(view: View, stack: Stack, figures: list[Figure]) -> Iterator[Draft]:
    scene, fields = view.scene, view.fields
    wording = scene.wording
    for figure in figures:
        yield Draft("sum", replace(figure, reduction="sum", stack=stack))
        if wording.has("mean"):
            yield Draft("mean", replace(figure, reduction="mean", stack=stack))
        if wording.has(*SUPERLATIVES):
            yield from rankings("top_table", replace(figure, stack=stack))
            if wording.texts[0] not in ("which", "who"):
                yield from rankings("extreme", replace(figure, reduction=None, stack=stack))
    for pick in dict.fromkeys([*view.things.filters[:2], view.things.filters[-1]]):
        if wording.has("count"):
            yield Draft("count", Figure(scene, pick, fields.answers[0], "count", stack=stack))
        for each in dict.fromkeys(view.asked_for[:1] or fields.answers[:1]) if pick.criteria else ():
            yield Draft("list", Figure(scene, pick, each, stack=stack))
    labels = dict.fromkeys([fields.answers[0], *(label for label, part, _ in view.groupings if not part)])
    for pick, each, label in (
        product(view.sets(1, 0), fields.measures(2), labels) if wording.has(*SUPERLATIVES) else ()
    ):
        yield from rankings("top_group", Figure(scene, pick, each, "sum", stack=stack), label=label)


def across_tables(views: list[View]) -> Iterator[Draft]:
    """A figure from one table with a figure from another, each accounting for words of its own."""
    if len(views) < 2 or not views[0].scene.wording.has(*_COMBINING):
        return
    best = [[figure for figure in view.cells if not np.isnan(figure.number)][:2] for view in views]
    for ones, twos in combinations(best, 2):
        for one, two in product(ones, twos):
            gap = (one.explains - two.explains) * one.scene.wording.content
            if min(gap.max(), -gap.min()) >= MATCHED:
                yield from combined(one, two)
