"""The ways to pick lines of one side: one, a pair, those that meet criteria, a family of siblings."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np

from ...core.plans.strip import Ints, Mask
from .criterion import Criterion, joined
from .glossary import TRAITS
from .lexicon import Reals
from .likeness import MATCHED
from .lines import Lines
from .mentions import CONTRARY
from .pick import FAMILY, FEATURES, FILTER, LINE, OF_LINES, OF_SETS, Pick
from .scene import Scene
from .siblings import families_of
from .side import Side

_OF_SIDES = np.isin(FEATURES[: -len(OF_SETS)], ("down", "of_records", "lines"))
_CRITERIA_TRIED = 9
_MOST_CRITERIA = 5
_FILTERS, _PAIRS, _PAIRED_LINES = 6, 4, 5
_SAID_IN_PART = 0.75


@dataclass(frozen=True, eq=False)
class Picks:
    scene: Scene
    lines: Lines
    criteria: list[Criterion]
    hunches: list[Criterion]
    _lines: dict[int, Pick] = field(default_factory=dict, init=False, repr=False)
    _filters: dict[frozenset[Criterion], Pick] = field(default_factory=dict, init=False, repr=False)

    @property
    def side(self) -> Side:
        return self.lines.side

    def line(self, at: int) -> Pick:
        if at not in self._lines:
            lines, row = self.lines, self.lines.rows[at]
            explains = (
                np.maximum(lines.explains[row], self.captions) if at < self.side.size else lines.explains[row]
            )
            loose = np.maximum(lines.loose[row], explains)
            near, clash, features = (
                lines.near[row] * self._holds_names,
                lines.clash[row] * (self._holds_names | (lines.clash[row] == CONTRARY)),
                self._table[row],
            )
            self._lines[at] = Pick(self.side, LINE, np.array([at]), explains, loose, near, clash, features)
        return self._lines[at]

    def best(self, count: int) -> list[Pick]:
        return [self.line(at) for at in self.lines.best(count)]

    def measures(self, count: int) -> list[Pick]:
        """The best lines that hold figures."""
        return [
            self.line(at)
            for at in [at for at in self.lines.best(30) if self.side.profile(at).figures > 0.4][:count]
        ]

    @cached_property
    def answers(self) -> list[Pick]:
        """The lines that might hold a wanted name, the one that names the other side's lines first."""
        fit = self.lines.features["answer_fit"]
        order = self.lines.at[np.argsort(-fit, kind="stable")[:3]].tolist()
        return [
            self.line(at)
            for at in dict.fromkeys([self.side.naming, *order[:2], self.side.describing, order[-1]])
            if at in self.lines.rows
        ][:4]

    @cached_property
    def names(self) -> list[Pick]:
        """The same, less a code that only stands for a name, unless the question asks for a code."""
        coded = self.side.is_coded and not self.scene.wording.has("identifier")
        return [pick for pick in self.answers if not (coded and pick.at == self.side.naming)]

    @cached_property
    def pairs(self) -> list[tuple[Pick, Pick]]:
        """Two lines that account for the most between them; and the best lines, each with a counterpart."""
        lines, weights = self.lines, self.scene.wording.weights

        def worth(pair: tuple[int, int]) -> float:
            one, two = (lines.loose[lines.rows[at]] + lines.explains[lines.rows[at]] for at in pair)
            return lines.score(pair[0]) + lines.score(pair[1]) + 2 * float(np.maximum(one, two) @ weights)

        best = lines.best(_PAIRED_LINES)
        related = [
            (at, other)
            for at in best[:2]
            for other in self._counterparts(at)
            if other in lines.rows and other != at
        ]
        chosen = [*sorted(combinations(best, 2), key=worth, reverse=True)[:_PAIRS], *related]
        distinct = list(dict.fromkeys((min(pair), max(pair)) for pair in chosen))
        return [(self.line(one), self.line(two)) for one, two in distinct[: 2 * _PAIRS + 2]]

    def _counterparts(self, at: int) -> Iterator[int]:
        """At each level of its path, its best sibling; the whole that it is part of; the line before it."""
        side, rows = self.side, self.lines.rows
        labels = side.named.get(at, ())
        for level in reversed(range(len(labels))):
            family = [
                each
                for each in side.families[level, labels[:level] + labels[level + 1 :]]
                if each != at and each in rows
            ]
            if family:
                yield max(family, key=self.lines.score)
                yield from [each for each in family if self.wholes[each]][:1]
        line = int(side.lines[at])
        wholes = [side.position(total) for total, over in side.axis.totals.items() if line in over.parts]
        yield from [each for each in wholes if each is not None][:1]
        wide = 2 if self.scene.wording.has("share", "percent") else 1
        yield from [each for each in rows if each < side.size and each != at and self.wholes[each]][:wide]
        if at in side.moments:
            earlier = [each for each in rows if side.moments.get(each, side.moments[at]) < side.moments[at]]
            yield from sorted(earlier[:3], key=side.moments.__getitem__)[-1:]

    @cached_property
    def filters(self) -> list[Pick]:
        """The combinations of criteria that account for the most, and last of all every line."""
        return list(dict.fromkeys(map(self.filter, self._combinations)))

    @cached_property
    def guessed(self) -> list[Pick]:
        """Each hunch, with those of the best filter's criteria that are about other words and fields."""
        return [
            self.filter((*(each for each in self._combinations[0] if each.is_apart_from(hunch)), hunch))
            for hunch in self.hunches
        ]

    @cached_property
    def _combinations(self) -> list[tuple[Criterion, ...]]:
        usable = [
            each for each in self.criteria if not self._is_anywhere(each) and not self._is_outdone(each)
        ]
        ranked = sorted(usable, key=lambda each: -self._worth((each,)))[:_CRITERIA_TRIED]
        sets: list[tuple[Criterion, ...]] = [()]
        for criterion in ranked:
            sets += [
                (*chosen, criterion)
                for chosen in sets
                if len(chosen) < _MOST_CRITERIA
                and all(each.claims.isdisjoint(criterion.claims) for each in chosen)
            ]
        best = sorted(sets[1:], key=self._worth, reverse=True)[:_FILTERS]
        return [*best, *((each,) for each in ranked[:2]), ()]

    def _is_outdone(self, criterion: Criterion) -> bool:
        """ "Packaging" is the category of that name, and not a part of the supplier Brindlow Packaging."""
        partial = criterion.kind == "value" and criterion.quality < _SAID_IN_PART and not criterion.named
        return partial and any(
            each.claims == criterion.claims
            and each.labels
            and each.quality == 1
            and each.across != criterion.across
            for each in self.criteria
        )

    def _is_anywhere(self, criterion: Criterion) -> bool:
        """In a rota, a value that several fields hold is sought in them all, unless one is named."""
        if criterion.kind != "value" or criterion.named or not self.side.grid.shares_values:
            return False
        return (
            len(
                {
                    each.across
                    for each in self.criteria
                    if each.claims == criterion.claims and each.kind == "value"
                }
            )
            > 1
        )

    def _worth(self, chosen: tuple[Criterion, ...]) -> float:
        return sum(self._worths[each] for each in chosen)

    @cached_property
    def _worths(self) -> dict[Criterion, float]:
        weights = self.scene.wording.weights
        return {
            each: float(weights[list(each.claims)] @ each.explains[list(each.claims)])
            * (0.4 + 0.6 * each.quality)
            + 0.3 * each.named
            - 0.3 * (each.kind == "number" and not each.named)
            + 0.3 * each.negated
            - 0.1
            for each in (*self.criteria, *self.hunches)
        }

    def without(self, words: frozenset[int]) -> list[Pick]:
        """The best filter, less the criteria that claim these words."""
        return [self.filter(tuple(each for each in self._combinations[0] if each.claims.isdisjoint(words)))]

    def filter(self, chosen: tuple[Criterion, ...]) -> Pick:
        key = frozenset(chosen)
        if key not in self._filters:
            self._filters[key] = self._filter(chosen)
        return self._filters[key]

    def _filter(self, chosen: tuple[Criterion, ...]) -> Pick:
        side, mentions = self.side, self.scene.mentions
        merged = joined(chosen)
        mask: Mask = (
            np.logical_and.reduce([each.mask for each in merged]) if merged else np.ones(side.size, np.bool_)
        )
        members = np.flatnonzero(mask & ~side.totals if (mask & ~side.totals).any() else mask)
        explains = np.maximum.reduce([self.captions, *(each.explains for each in chosen)])
        nothing = np.zeros_like(explains)
        labelled = [list(each.labels) for each in chosen if each.labels]
        near = np.maximum.reduce([nothing, *(mentions.near[labels].max(axis=0) for labels in labelled)])
        clash = np.maximum.reduce([nothing, *(mentions.clash[labels].min(axis=0) for labels in labelled)])
        loose = np.maximum.reduce([explains, *(mentions.loose[labels].max(axis=0) for labels in labelled)])
        kinds = [each.kind for each in chosen]
        facts: dict[str, float] = {
            "worth_behind": self._worth(chosen) - self._worth(self._combinations[0]),
            "criteria": len(chosen),
            "alternatives": len(chosen) - len(merged),
            "quality": min((each.quality for each in chosen), default=1),
            "named": min((each.named for each in chosen if each.across is not None), default=-1),
            "values": max((len(labels) for labels in labelled), default=0),
            "negated": sum(each.negated for each in chosen),
            "aside": sum(bool(self.scene.wording.aside[list(each.claims)].all()) for each in chosen),
            "weakest": min((self._worths[each] for each in chosen), default=2),
            "asked": max((self.scene.wording.focus[list(each.claims)].max() for each in chosen), default=0),
            "splits_stretch": len(chosen) > len(merged)
            and self.scene.is_stretch(frozenset().union(*(each.claims for each in chosen))),
            "hunch": max((each.hunch for each in chosen), default=0),
            "undone": any(self.scene.wording.undone[list(each.claims)].any() for each in chosen),
            "idle": sum(bool(each.mask.all()) for each in chosen),
            "totals": int(mask.sum()) - len(members),
            **{f"by_{kind}": kinds.count(kind) for kind in kinds},
        }
        return Pick(
            side,
            FILTER,
            members,
            explains,
            loose,
            near,
            clash,
            self.of_set(FILTER, members, explains, facts),
            chosen,
        )

    @cached_property
    def families(self) -> list[Pick]:
        return families_of(self)

    def first_families(self, count: int) -> list[Pick]:
        """A series comes with the family that it is a part of, and takes no other's place."""
        series = sum(bool(each.feature("in_series")) for each in self.families) if count else 0
        return self.families[: count + series]

    def of_set(self, shape: int, members: Ints, explains: Reals, facts: dict[str, float]) -> Reals:
        """The features of its best line, and its own."""
        lines = self.lines
        inside = np.zeros(len(self.side.lines), np.bool_)
        inside[members] = True
        rows = np.flatnonzero(inside[lines.at])
        scores = lines.scores[rows] if len(rows) else np.array([-20.0])
        facts |= {"shape": shape, "members": len(members), "share": len(members) / self.side.size}
        said = (explains >= MATCHED) & (lines.explains >= MATCHED).any(axis=0) & ~self.scene.wording.filler
        rivals = ~inside[lines.at] & (lines.features["is_key"] + lines.features["is_total"] == 0)
        facts["equals_outside"] = (lines.explains[rivals][:, said] >= MATCHED).all(axis=1).sum() * (
            shape == FAMILY
        )
        facts |= {"chance": np.exp(scores).sum(), "mean_score": scores.mean()}
        features = self._table[rows[scores.argmax()] if len(rows) else lines.scores.argmin()].copy()
        if shape == FILTER and self._is_list:
            features[: -len(OF_SETS)] *= _OF_SIDES  # among records, one line's own features would be noise
        features[-len(OF_SETS) :] = [facts.get(name, 0) for name in OF_SETS]
        return np.asarray(features)

    @cached_property
    def _table(self) -> Reals:
        """The `FEATURES` of each line by itself."""
        lines = self.lines
        scores = lines.scores
        table = np.zeros((len(scores), len(FEATURES)), np.float32)
        runner_up = np.sort(np.append(scores, -20))[-2]
        leading = [
            scores,
            lines.raw_scores,
            (scores[:, None] < scores).sum(axis=1),
            scores - np.where(scores == scores.max(), runner_up, scores.max()),
        ]
        table[:, : -len(OF_SETS)] = np.array([*leading, *(lines.features[name] for name in OF_LINES)]).T
        table[:, FEATURES.index("members")] = 1
        return table

    @property
    def _is_list(self) -> bool:
        return self.side is self.side.grid.things and self.side.grid.table.kind != "crosstab"

    @property
    def _holds_names(self) -> bool:
        """A list's fields are called by ordinary words, so a slip in one is never another's name."""
        return self.side is self.side.grid.things or self.side.grid.table.kind == "crosstab"

    @cached_property
    def captions(self) -> Reals:
        # The corner of a list says what its records are, and nothing of its fields.
        return self.scene.by_captions(self.side) * self._holds_names

    @cached_property
    def wholes(self) -> Mask:
        """The lines that a label or a sum marks as the whole of others."""
        side = self.side
        return np.asarray(
            side.totals | (self.scene.mentions.traits[side.paths[: side.size, 0], TRAITS.index("whole")] > 0)
        )
