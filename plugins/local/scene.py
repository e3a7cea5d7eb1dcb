"""A question set beside one table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.plans.strip import Ints
from .bounds import Amount, Bound, amounts_in, bounds_in
from .glossary import TITLES, Glossary
from .grid import Grid
from .lexicon import Reals
from .likeness import MATCHED
from .mentions import Mentions
from .periods import Period, periods_in
from .side import Side
from .wording import Wording


@dataclass(frozen=True, eq=False)
class Scene:
    """Arrays of `Reals` say, for each word of the question, how well something accounts for it."""

    wording: Wording
    grid: Grid
    mentions: Mentions

    @classmethod
    def of(cls, wording: Wording, grid: Grid) -> "Scene":
        sought = [
            min(wording.written(at).lower(), wording.texts[at], key=lambda word: (word.isascii(), len(word)))
            for at in np.flatnonzero(wording.content).tolist()
        ]
        found = grid.values_like(sought)
        glossaries = [grid.glossary, Glossary.of(found)] if found else [grid.glossary]
        return cls(wording, grid, Mentions.of(wording, *glossaries))

    @cached_property
    def periods(self) -> list[Period]:
        return periods_in(self.wording, self.grid.table.sheet.conventions)

    @cached_property
    def amounts(self) -> list[Amount]:
        return amounts_in(self.wording, self.grid.table.sheet.conventions)

    @cached_property
    def bounds(self) -> list[Bound]:
        return bounds_in(self.wording, self.amounts)

    @cached_property
    def label_sides(self) -> Ints:
        return np.array([*(label.side for label in self.mentions.labels), -1])

    @cached_property
    def offered(self) -> Reals:
        """By the labels of the rows, of the columns, and by the titles."""
        firm = self.mentions.firm
        return np.stack([firm[self.label_sides == side].max(axis=0, initial=0) for side in range(TITLES + 1)])

    @cached_property
    def in_labels(self) -> Reals:
        return np.asarray(self.offered[:TITLES].max(axis=0))

    @property
    def in_titles(self) -> Reals:
        return np.asarray(self.offered[TITLES])

    @cached_property
    def in_headings(self) -> Reals:
        """By any header or title, the sheet's name aside, that the question says most of."""
        mentions = self.mentions
        headings = [at for at, label in enumerate(mentions.labels) if at and label.field is None]
        return np.asarray(
            (mentions.firm * (mentions.cover >= MATCHED)[:, None])[headings].max(axis=0, initial=0)
        )

    @cached_property
    def akin(self) -> Reals:
        """By the meaning of any label."""
        return np.asarray(self.mentions.loose[self.label_sides != TITLES].max(axis=0))

    @cached_property
    def relevance(self) -> float:
        """How much of the question the table could account for at best."""
        best = np.maximum(self.offered.max(axis=0), 0.6 * self.akin)
        return float(best @ self.wording.weights)

    def asks(self, *kinds: str) -> bool:
        """Whether the question has such a cue, and no label takes it up."""
        return bool((self.wording.marked(*kinds) & (self.in_labels < MATCHED)).any())

    def is_stretch(self, words: frozenset[int]) -> bool:
        """Whether some words take in both ends of a stretch of time: "January" and "March"."""
        stretches = (set(period.words) for period in self.periods if period.start != period.end)
        ends = self.wording.seasons | self.wording.years
        return any(sum(ends[at] for at in words & stretch) > 1 for stretch in stretches)

    def by_path(self, side: Side, at: int) -> Reals:
        """By the labels of one line."""
        return np.asarray(self.mentions.firm[side.paths[at]].max(axis=0))

    def by_captions(self, side: Side) -> Reals:
        """By what a side's labels are called: "Region", above North and South."""
        other = side.other
        return np.asarray(self.mentions.firm[other.paths[other.size :].ravel()].max(axis=0, initial=0))
