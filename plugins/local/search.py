"""Which tables a question concerns, and all the drafts that it might mean of them."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ...core.question import Question
from .drafts import Draft
from .families import drafts_of, views_of
from .features import Standing
from .glossary import TITLES, Glossary, Label
from .grid import Grid
from .lexicon import Reals
from .likeness import MATCHED
from .lines import Columns
from .mentions import Mentions
from .scene import Scene
from .stacks import across_tables, across_twins, by_titles
from .wording import Wording

_TABLES_DRAFTED = 4
_TWINS_COMPARED = 2  # of a long stack, besides any that has a label which those lack
_MOST_TABLES = 150
_CHEAP_CELLS = 20_000  # once this many are read, the search stops at a table that accounts for everything
_RELEVANCE_GAP = 1.6


def scenes_for(
    question: Question, wording: Wording
) -> tuple[list[Scene], dict[Scene, Standing], dict[object, list[Grid]]]:
    """The tables worth drafting, the most relevant first, with their standing and the stacks by layout."""
    stacks: dict[object, list[Grid]] = defaultdict(list)
    scenes: dict[Grid, Scene] = {}
    named, others = _by_name(question, wording)
    cells = 0
    for name in (*named, *others):
        if cells > _CHEAP_CELLS and name not in named and any(map(_is_complete, scenes.values())):
            break
        tree = question.tree(name)
        cells += tree.sheet.extent.size
        for table in tree.tables[:_MOST_TABLES]:
            grid = Grid.of(tree, table)
            twins = stacks[grid.layout if len(question.sheets) + len(tree.tables) > 2 else grid]
            if (
                len(twins) < _TWINS_COMPARED
                or name in named
                or not _same_labels(grid, twins[0])
                or _is_titled(wording, grid, twins[0])
            ):
                scenes[grid] = Scene.of(wording, grid)
            twins.append(grid)
    ranked = sorted(scenes.values(), key=lambda scene: -round(scene.relevance, 2))
    best = [
        scene
        for scene in ranked[:_TABLES_DRAFTED]
        if scene.relevance >= ranked[0].relevance - _RELEVANCE_GAP or scene is ranked[1]
    ]
    twins_of = {grid: twins for twins in stacks.values() for grid in twins}
    standings = {
        scene: Standing(
            scene.relevance - ranked[0].relevance,
            min(question.sheets.index(scene.grid.table.sheet.name), 2),
            len(twins_of),
            len(twins_of[scene.grid]),
        )
        for scene in best
    }
    return best, standings, twins_of


def drafts_for(
    question: Question, wording: Wording, scorer: Callable[[Columns], Reals]
) -> tuple[list[Draft], dict[Scene, Standing]]:
    scenes, standings, twins_of = scenes_for(question, wording)
    drafts: list[Draft] = []
    naturals = {}
    for scene in scenes:
        views = views_of(scene, scorer)
        drafts += [draft for view in views for draft in drafts_of(view)]
        twins = twins_of[scene.grid]
        if twins[0] not in naturals and len(twins) > 1:
            order = question.workbook.sheet_names
            drafts += across_twins(
                views[0], sorted(twins, key=lambda grid: order.index(grid.table.sheet.name))
            )
        naturals.setdefault(twins[0], views[0])
    if len(naturals) > 1:
        drafts += across_tables(list(naturals.values())[:3])
    return drafts, standings


def _by_name(question: Question, wording: Wording) -> tuple[list[str], list[str]]:
    """The sheets whose names the question says, and the rest."""
    sheets = question.sheets
    if len(sheets) == 1:
        return [], list(sheets)
    mentions = Mentions.of(wording, Glossary.of([Label(name, TITLES) for name in sheets]))
    said = (mentions.telling_cover >= MATCHED) & (mentions.firm @ wording.content >= MATCHED)
    return [name for name, is_said in zip(sheets, said, strict=False) if is_said], [
        name for name, is_said in zip(sheets, said, strict=False) if not is_said
    ]


def _is_complete(scene: Scene) -> bool:
    """Whether a table has a label or a title for every word that is not a figure or a time."""
    wording = scene.wording
    sought = wording.content & ~wording.numeric & ~wording.seasons
    return bool(
        sought.any() and (scene.offered.max(axis=0)[sought] >= MATCHED).all() and not wording.has("all")
    )


def _same_labels(grid: Grid, twin: Grid) -> bool:
    """Whether a table of the same layout has no label of its own, outside its titles."""
    return grid.table.body.size < _CHEAP_CELLS and all(
        label in twin.labels for label in grid.labels if label.side != TITLES
    )


def _is_titled(wording: Wording, grid: Grid, twin: Grid) -> bool:
    """Whether a table's titles say something of the question that its twin's do not."""
    own, theirs = by_titles(wording, [grid, twin])
    return bool(np.any((own - theirs >= MATCHED) & ~wording.filler))
