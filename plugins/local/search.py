"""Which tables a question concerns, and all the drafts that it might mean of them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.question import Question
from ...core.trees.tree import Tree
from .captions import caption_forms
from .columns import Columns
from .drafts import Draft
from .families import drafts_of
from .glossary import TITLES, Glossary, Label
from .grid import Grid
from .lexicon import Reals
from .likeness import MATCHED
from .mentions import Mentions
from .scene import Scene
from .stacks import across_tables, across_twins, by_titles
from .view import View, views_of
from .wording import Wording

_TABLES_DRAFTED = 4
_TABLES_COMBINED = 3
_CAPTIONS_DRAFTED, _CAPTION_MEANT = 2, 0.3
_RELEVANCE_GAP = 1.6  # in weight of words; a table further behind the best is not drafted
_TWINS_COMPARED = 2  # of a long stack, besides any that has a label or a title which those lack
_CHEAP_CELLS = 20_000  # once this many are read, the search stops at a table that accounts for everything
_SHEET_CELLS = 1_500  # what opening a sheet costs, in cells


class Standing(NamedTuple):
    """A table's place among those that were looked at. Twins are tables of one layout."""

    relevance_behind: float
    sheet_rank: int
    tables: int
    twins: int
    singled_out: bool
    same_lines: bool
    strays: int  # tables with much the same fields, which lie otherwise and so are no twins
    elsewhere: Reals  # how well the headers and titles of other tables account for each word


@dataclass(frozen=True, eq=False)
class Search:
    """The tables worth drafting, the most relevant first. `exhaustive` says that every sheet was read."""

    question: Question
    scenes: list[Scene]
    twins: dict[Grid, list[Grid]]
    exhaustive: bool

    @classmethod
    def of(cls, question: Question, wording: Wording) -> "Search":
        stacks: dict[object, list[Grid]] = defaultdict(list)
        scenes: list[Scene] = []
        named = _named_sheets(question, wording)
        unread = [*named, *(name for name in question.sheets if name not in named)][::-1]
        cells = 0
        captions: list[Scene] = []
        while unread:
            stacked = any(len(twins) > 1 for twins in stacks.values())
            enough = cells > _CHEAP_CELLS and not stacked
            if unread[-1] not in named and any(_settles(each, named, enough) for each in scenes):
                break
            tree = question.tree(unread.pop())
            cells += tree.sheet.extent.size + _SHEET_CELLS
            for table in tree.tables:
                grid = Grid.of(tree, table)
                twins = stacks[grid.layout]
                if tree.sheet.name in named or _adds_something(wording, grid, twins):
                    scenes.append(Scene.of(wording, grid))
                twins.append(grid)
            if not stacked:
                captions += _captions_asked_for(wording, tree)
        scenes.sort(key=lambda scene: -round(scene.relevance, 2))
        near = [
            each
            for rank, each in enumerate(scenes[2 : 2 * _TABLES_DRAFTED], 2)
            if each.relevance >= scenes[0].relevance - _RELEVANCE_GAP
            and (rank < _TABLES_DRAFTED or each.grid.table.kind == "form")
        ]
        # The runner-up may supply a second figure, unless the best table has every word to itself.
        far_behind = scenes[1:] and scenes[1].relevance < scenes[0].relevance - _RELEVANCE_GAP
        # A form in several columns is several tables, so one of those is never the whole of it.
        alone = far_behind and _is_complete(scenes[0]) and scenes[0].grid.table.kind != "form"
        leading = scenes[: 1 if alone else 2]
        twins_of = {grid: twins for twins in stacks.values() for grid in twins}
        captions = sorted(captions, key=lambda scene: -scene.relevance)[:_CAPTIONS_DRAFTED]
        twins_of |= {scene.grid: [scene.grid] for scene in captions}
        return cls(question, leading + near + captions, twins_of, exhaustive=not unread)

    def standing(self, scene: Scene) -> Standing:
        grid = scene.grid
        others = [twin for twin in self.twins[grid][:3] if twin is not grid]
        return Standing(
            scene.relevance - self.scenes[0].relevance,
            min(self.question.sheets.index(grid.table.sheet.name), 2),
            len(self.twins),
            len(self.twins[grid]),
            all(_is_titled(scene.wording, grid, twin) or grid.is_whole > twin.is_whole for twin in others),
            all(_same_labels(twin, grid) for twin in others),
            sum(other.has_fields_like(grid) for other in self.twins if other not in self.twins[grid]),
            np.max(
                [
                    0 * scene.in_labels,
                    *(each.in_headings for each in self.scenes if each.grid not in self.twins[grid]),
                ],
                axis=0,
            ),
        )

    def drafts(self, scorer: Callable[[Columns], Reals]) -> list[Draft]:
        drafts: list[Draft] = []
        best_of_stack: dict[Grid, View] = {}
        order = self.question.workbook.sheet_names
        for scene in self.scenes:
            views = views_of(scene, scorer)
            views = views[:1] if views[0].is_breakdown else views
            drafts += [draft for view in views for draft in drafts_of(view)]
            twins = self.twins[scene.grid]
            parts = [grid for grid in twins if not grid.is_whole]
            if (
                best_of_stack.setdefault(twins[0], views[0]) is views[0]
                and len(parts) > 1
                and not views[0].breakdown
            ):
                parts.sort(key=lambda grid: order.index(grid.table.sheet.name))
                drafts += across_twins(views[0], parts, exhaustive=self.exhaustive)
        return [*drafts, *across_tables(list(best_of_stack.values())[:_TABLES_COMBINED])]


def _named_sheets(question: Question, wording: Wording) -> list[str]:
    sheets = question.sheets
    if len(sheets) == 1:
        return []
    mentions = Mentions.of(wording, Glossary.of([Label(name, TITLES) for name in sheets]))
    said = (mentions.telling_cover >= MATCHED) & (mentions.firm @ wording.content >= MATCHED)
    return [sheets[at] for at in np.flatnonzero(said)]


def _captions_asked_for(wording: Wording, tree: Tree) -> list[Scene]:
    scenes = [Scene.of(wording, Grid.of(tree, form)) for form in caption_forms(tree)]
    return [
        scene
        for scene in scenes
        if scene.mentions.loose_cover[scene.grid.things.paths[:, 0]].max() >= _CAPTION_MEANT
    ]


def _settles(scene: Scene, named: list[str], enough: bool) -> bool:
    """Whether no further sheet need be read: this table has a label or a title for every word.

    It must be on the one sheet that the question names, unless `enough` has been read.
    """
    wording = scene.wording
    spreads = wording.has("all") or any(period.is_stretch for period in scene.periods)
    return _is_complete(scene) and not spreads and (enough or named == [scene.grid.table.sheet.name])


def _is_complete(scene: Scene) -> bool:
    wording = scene.wording
    sought = wording.content & ~wording.numeric & ~wording.seasons
    return bool(sought.any() and (scene.offered.max(axis=0)[sought] >= MATCHED).all())


def _adds_something(wording: Wording, grid: Grid, twins: list[Grid]) -> bool:
    if len(twins) < _TWINS_COMPARED or grid.is_whole:
        return True
    return not _same_labels(grid, twins[0]) or _is_titled(wording, grid, twins[0])


def _same_labels(grid: Grid, twin: Grid) -> bool:
    """Whether a table of the same layout has no label of its own, outside its titles."""
    small = grid.table.body.size < _CHEAP_CELLS
    return small and all(label in twin.labels for label in grid.labels if label.side != TITLES)


def _is_titled(wording: Wording, grid: Grid, twin: Grid) -> bool:
    """Whether a table's titles say something of the question that its twin's do not."""
    own, theirs = by_titles(wording, [grid, twin])
    return bool(np.any((own - theirs >= MATCHED) & ~wording.filler))
