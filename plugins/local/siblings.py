"""Families of lines to choose among or to list: the quarters under Actual, the lines under a heading."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...core.plans.strip import Ints
from .glossary import TRAITS
from .lexicon import Reals
from .likeness import MATCHED
from .pick import FAMILY, Pick

if TYPE_CHECKING:
    from .picks import Picks

_FAMILIES, _SERIES = 5, 2
_WIDEST_FAMILY = 300


class _Siblings(NamedTuple):
    """Lines whose paths differ only at `level`. `shared` are the labels that they have in common."""

    worth: float
    level: int
    shared: list[int]
    lines: list[int]


def families_of(picks: "Picks") -> list[Pick]:
    found, side, cover = _ranked(picks), picks.side, picks.scene.mentions.telling_cover
    whole: list[Pick] = []
    named: list[Pick] = []
    series: list[Pick] = []
    for rank, (worth, level, shared, lines) in enumerate(found[: 2 * _FAMILIES]):
        behind, depth = worth - found[0].worth, len(shared) - level
        if rank < _FAMILIES:
            whole.append(_family(picks, level, shared, lines, behind))
        # Three or more siblings that the question lists are a family of their own.
        listed = [at for at in lines if cover[side.paths[at, depth]] >= MATCHED]
        if not named and 2 < len(listed) < len(lines):
            named.append(_family(picks, level, shared, listed, 0, listed=True))
        for run in side.series(lines, depth)[: _SERIES - len(series)] if rank < _SERIES else ():
            series.append(_family(picks, level, shared, run, behind, in_series=True))
    return [*named, *whole[:1], *series, *whole[1:]]


def _ranked(picks: "Picks") -> list[_Siblings]:
    side, lines, mentions, wording = picks.side, picks.lines, picks.scene.mentions, picks.scene.wording
    worths = (mentions.firm @ wording.weights * (0.5 + mentions.telling_cover) + 0.3 * mentions.gist).tolist()
    focused = (mentions.loose * wording.focus).max(axis=1)
    found = []
    for (level, shared), family in side.families.items():
        scored = [at for at in family if at in lines.rows] if 1 < len(family) <= _WIDEST_FAMILY else []
        if scored:
            labels = [side.grid.labels[label] for label in shared]
            worth = (
                sum(worths[at] for at in labels)
                - 0.15 * len(labels)
                + 0.25 * max(map(lines.score, scored))
                + focused[side.paths[family, len(shared) - level]].mean()
            )
            found.append(_Siblings(worth, level, labels, family))
    return sorted(found, key=lambda each: -each.worth)


def _family(
    picks: "Picks",
    level: int,
    shared: list[int],
    family: list[int],
    behind: float,
    *,
    listed: bool = False,
    in_series: bool = False,
) -> Pick:
    side, mentions, wording = picks.side, picks.scene.mentions, picks.scene.wording
    lines = set(side.lines[family].tolist())
    own = side.paths[:, len(shared) - level]
    whole = mentions.traits[:, TRAITS.index("whole")]
    sums = [
        at
        for at in family
        if (side.totals[at] and lines & side.covered_by(int(side.lines[at])))
        or (whole[own[at]] and mentions.unsaid[own[at]] < 3)
    ]
    members = np.array([at for at in family if at not in sums] if len(family) - len(sums) > 1 else family)
    labels, differing = [*shared, -1], own[members]
    named = mentions.telling_cover[differing] >= MATCHED
    said = mentions.firm[differing].max(axis=0) if named.all() else mentions.firm[differing].min(axis=0)
    explains = np.maximum.reduce(
        [picks.captions, mentions.firm[labels].max(axis=0), said, _time_words(picks, members)]
    )
    loose = np.maximum.reduce(
        [explains, mentions.loose[labels].max(axis=0), mentions.loose[differing].mean(axis=0)]
    )
    facts = {
        "worth_behind": behind,
        "criteria": len(shared),
        "quality": mentions.telling_cover[shared].min(initial=1),
        "named": mentions.telling_cover[shared].max(initial=0),
        "totals": len(family) - len(members),
        "level": len(shared) - level,
        "member_focus": (mentions.loose[differing] * wording.focus).max(axis=1).mean(),
        "in_series": in_series,
        "members_named": named.sum(),
        "alternatives": len(members) * listed,
        "timed": len({side.moments.get(at) for at in members.tolist()}) > 1,
    }
    near, clash = mentions.near[labels].max(axis=0), mentions.clash[labels].max(axis=0)
    return Pick(
        side,
        FAMILY,
        members,
        explains,
        loose,
        near,
        clash,
        picks.of_set(FAMILY, members, explains, facts),
        level=level,
        listed=listed,
    )


def _time_words(picks: "Picks", members: Ints) -> Reals:
    """The word "quarter", where the lines are different quarters; and likewise for months and years."""
    moments = [picks.side.moments.get(at) for at in members[:2].tolist()]
    first, second = moments[0], moments[-1]
    if not first or not second or first == second:
        return np.zeros(len(picks.scene.wording), np.float32)
    unit = (
        "year"
        if first.first == second.first
        else {0: "month", 2: "quarter", 5: "half"}.get(first.last - first.first)
    )
    return picks.scene.wording.only(
        at for at, word in enumerate(picks.scene.wording.stems) if word in (unit, f"{unit}ly", "period")
    )
