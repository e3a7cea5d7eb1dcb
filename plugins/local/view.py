"""A table seen one way round, with the picks and figures that every family of drafts draws on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from ...core.plans.plan import DatePart, Reduction
from .columns import Columns
from .criterion import Criterion
from .drafts import Figure
from .hunches import hunches
from .lexicon import Reals
from .likeness import MATCHED, SYNONYM
from .lines import lines_of
from .naming import naming_criteria
from .pick import Pick
from .picks import Picks
from .scene import Scene
from .side import LONG
from .testing import testing_criteria
from .wording import SUPERLATIVES

_LINES, _FIELDS, _RANKS_ADDED = 6, 6, 5
_FIELDS_SEEN = 40
_ASKED_FOR = 0.35  # the fit of a field that the question asks for by name or by "who", "when" or "where"
_DATE_PARTS: dict[str, DatePart] = {
    "month": "month", "quarter": "quarter", "year": "year", "weekday": "weekday", "day": "weekday",
}  # fmt: skip


class Grouping(NamedTuple):
    """A field whose values repeat, or a part of a date with the word that asks for it."""

    label: Pick
    part: DatePart | None = None
    words: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class View:
    """`things` are picked by their labels and values, and `fields` are read."""

    scene: Scene
    things: Picks
    fields: Picks
    _figures: dict[object, Figure] = field(default_factory=dict, init=False, repr=False)

    @property
    def is_natural(self) -> bool:
        return self.things.side is self.scene.grid.things

    @property
    def has_peers(self) -> bool:
        """Whether its lines are of one sort, and so can be listed, added up and ranked."""
        return self.is_natural or self.scene.grid.is_symmetric

    def figure(
        self, things: Pick, across: Pick, reduction: Reduction | None = None, own: Criterion | None = None
    ) -> Figure:
        key = (things, across, reduction, own)
        if key not in self._figures:
            self._figures[key] = Figure(self.scene, things, across, reduction, own)
        return self._figures[key]

    def counted(self, things: Pick) -> Figure:
        return self.figure(things, self.fields.answers[0], "count")

    def sets(self, filters: int, families: int) -> list[Pick]:
        """The best picks of several lines, and every line. In a list, every line is no family besides."""
        if not self.has_peers:
            return []
        found = [pick for pick in self.things.filters if len(pick.members) > 1]
        found = list(dict.fromkeys([*found[:filters], *found[-1:]]))
        return found + [
            family
            for family in self.things.first_families(families)
            if family.level
            or not any(np.array_equal(family.members, each.members) for each in found[-1:])
            or self.scene.grid.table.kind == "crosstab"
            or not self.is_natural
        ]

    @cached_property
    def cells(self) -> list[Figure]:
        """Single cells, the likeliest first."""
        things, fields = self.things, self.fields
        lines = things.best(_LINES)
        across = list(dict.fromkeys([*fields.best(_FIELDS), *fields.answers]))
        ranked = [
            (rank + min(other, 3), line, each)
            for (rank, line), (other, each) in product(enumerate(lines), enumerate(across))
            if rank + min(other, 3) <= _RANKS_ADDED
        ]
        # One line that criteria single out, where the line's own features would not show why.
        tested = [
            pick
            for pick in things.filters
            if len(pick.members) == 1
            and any(
                each.kind in ("bound", "empty", "period", "flag") or each.negated for each in pick.criteria
            )
        ]
        read = dict.fromkeys([*across[:2], *fields.answers[:2]])
        ranked += [(3, pick, each) for pick in tested[:1] for each in read]
        return [self.figure(line, each) for _, line, each in sorted(ranked, key=lambda each: each[0])]

    @cached_property
    def asked_for(self) -> list[Pick]:
        """The fields that the question asks for, by name or by kind."""
        return [pick for pick in self.fields.answers if self.fields.lines.fit(pick.at) >= _ASKED_FOR]

    @cached_property
    def named_outright(self) -> list[Pick]:
        """Those of them that hold words, and that the question names as the thing it wants."""
        focus = self.scene.wording.focus * self.scene.wording.content
        worded = [pick for pick in self.asked_for if pick.side.profile(pick.at).texts > 0.5]
        return [pick for pick in worded if (self.scene.by_path(pick.side, pick.at) * focus).max() >= MATCHED]

    @cached_property
    def groupings(self) -> list[Grouping]:
        fields = self.fields
        found = [Grouping(pick) for pick in self.asked_for or fields.answers if self.repeats(pick)]
        lines = [at for at in fields.lines.best(40, keys=True) if fields.side.profile(at).dates > 0.5]
        for at, word in enumerate(self.scene.wording.stems):
            if word in _DATE_PARTS and lines:
                found.append(Grouping(fields.line(lines[0]), _DATE_PARTS[word], (at,)))
        return found

    @cached_property
    def breakdown(self) -> Grouping | None:
        """The field after "by", "per" or "for each", where the question neither ranks nor tests it."""
        wording, fields = self.scene.wording, self.fields
        if (
            not self.is_natural
            or wording.has(*SUPERLATIVES, "share", "compared", "which", "who")
            or wording.yes_or_no
        ):
            return None
        tested = {each.across for each in self.things.criteria if each.kind == "value" and each.quality > 0.4}
        for span in wording.spans("by"):
            named = wording.only(range(span.stop, min(span.stop + 1, len(wording)))) * ~wording.filler
            for label, part, words in self.groupings:
                if part and named[list(words)].any():
                    return Grouping(label, part, (*span, *words))
            for at in fields.lines.best(_FIELDS_SEEN, keys=True):
                said = self.scene.by_path(fields.side, at)
                worded = fields.side.profile(at).texts > 0.5 and at not in tested
                if said @ named >= SYNONYM and worded and self.repeats(fields.line(at)):
                    return Grouping(fields.line(at), None, (*span, *np.flatnonzero(said).tolist()))
        return None

    @property
    def is_breakdown(self) -> bool:
        """Whether nothing else can be meant. "Cost per year" may well be one figure."""
        return self.breakdown is not None and not (self.breakdown.part and self.scene.wording.has("per"))

    def repeats(self, across: Pick, among: Pick | None = None) -> bool:
        """Whether some lines have the same words in a field."""
        side, profile = self.things.side, across.side.profile(across.at)
        if profile.figures + profile.dates > 0.5 and across not in self.asked_for:
            return False
        if profile.dates > 0.5 and not {"date", "day", "when"} & set(self.scene.wording.stems):
            return False
        if side.size > LONG:
            return profile.variety < 1 or len(side.strip(across.at).distinct) < 0.9 * side.size
        members = among.members if among else np.flatnonzero(~side.totals)
        strip, places = side.strip(across.at), side.offsets[members]
        codes = strip.codes[places[~strip.missing[places]]].tolist()
        return len({strip.labels[code] for code in codes}) < len(codes)


def views_of(scene: Scene, scorer: Callable[[Columns], Reals]) -> list[View]:
    """The table's natural view first, and then the other."""
    grid = scene.grid
    named = [naming_criteria(scene, side) for side in grid.sides]
    lines = [lines_of(scene, side, named, scorer) for side in grid.sides]
    hinted: list[list[Criterion]] = [[], []]
    for at, side in enumerate(grid.sides):
        if side is grid.things or grid.is_symmetric:
            named[at] = named[at] + testing_criteria(scene, side, lines[1 - at])
            hinted[at] = hunches(scene, side, lines[1 - at])
    things, fields = (
        Picks(scene, lines[side.number], named[side.number], hinted[side.number])
        for side in (grid.things, grid.things.other)
    )
    return [View(scene, things, fields), View(scene, fields, things)][: 1 + (fields.side.size > 1)]
