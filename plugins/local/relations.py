"""Features of a draft's two figures: how they stand to each other, in the sheet and in the question."""

from collections.abc import Sequence

import numpy as np

from .columns import Columns, gathered, named
from .drafts import Draft, Figure
from .lexicon import Reals
from .pick import LINE, Pick
from .wording import Wording

_LEADS = {
    "of": 1, "from": 2, "to": 3, "than": 4, "vs": 4, "versus": 4, "compared": 4, "against": 4,
    "per": 5, "by": 5, "/": 5, "minus": 6, "over": 6, "under": 6,
}  # fmt: skip
_LEAD_REACH = 4
_OF_PAIR = (
    "larger", "size_ratio", "later", "after", "part_of", "levels_differing", "same_depth", "same_table",
    "two_fields", "same_kind", "second_quoted",
)  # fmt: skip


def relation_features(wording: Wording, drafts: Sequence[Draft], one: Reals, two: Reals) -> Columns:
    """`one` and `two` say how well each draft's first and second figure account for each word."""
    own = [(mine - theirs).clip(0) * wording.weights for mine, theirs in ((one, two), (two, one))]
    gains, places = [each.sum(axis=1) for each in own], [each.argmax(axis=1) for each in own]
    leads = np.array([_lead(wording, at) for at in range(len(wording))])
    said = [gain > 0.2 for gain in gains]
    order = np.sign(places[1] - places[0]) * (said[0] & said[1])
    facts = gathered(
        [(draft.first, draft.second) for draft in drafts],
        lambda pair: [*_of_pair(*pair), bool(pair[1] and pair[1].is_quoted)],
    )
    upward = wording.has("more", "rise") - wording.has("less", "fall")
    return {
        **named("pair", _OF_PAIR, facts),
        "first_gain": gains[0],
        "second_gain": gains[1],
        "least_gain": np.minimum(*gains),
        "named_in_order": order,
        "named_apart": np.abs(places[1] - places[0]) * np.abs(order),
        "first_lead": leads[places[0]] * said[0],
        "second_lead": leads[places[1]] * said[1],
        "sign_agrees": facts[:, 0] * upward,
        "order_agrees": order * upward,
        "time_agrees": facts[:, 2] * upward,
    }


def _lead(wording: Wording, at: int) -> int:
    """The kind of small word that leads up to this one: of, from, to, than, per."""
    before = wording.texts[max(0, at - _LEAD_REACH) : at]
    return (
        4 if "compared" in before else next((_LEADS[word] for word in reversed(before) if word in _LEADS), 0)
    )


def _of_pair(first: Figure, second: Figure | None) -> list[float]:
    if second is None:
        return [0, -9, 0, 0, 0, -1, -1, -1, -1, -1]
    two_fields = first.things is second.things
    one, two = (first.field, second.field) if two_fields else (first.things, second.things)
    known = first.number == first.number and second.number == second.number
    larger = (first.number > second.number) - (first.number < second.number)
    ratio = np.log10((abs(first.number) + 1e-6) / (abs(second.number) + 1e-6)) if known else -9
    if first.stack and second.stack:
        later = first.stack.grids[0].moment > second.stack.grids[0].moment
        return [0, 0, 1 if later else -1, 0, 0, 1, 1, 0, 0, 1]
    if one.side is not two.side or not len(one.members) or not len(two.members):
        return [larger, ratio, 0, 0, 0, -1, -1, one.side.grid is two.side.grid, two_fields, -1]
    side = one.side
    paths = side.named.get(one.at, ()), side.named.get(two.at, ())
    profiles = side.profile(one.at), side.profile(two.at)
    return [
        larger,
        ratio,
        side.later(one.at, two.at),
        np.sign(one.at - two.at),
        _is_part(one, two) - _is_part(two, one),
        max(len(set(paths[0]) - set(paths[1])), len(set(paths[1]) - set(paths[0]))),
        len(paths[0]) == len(paths[1]),
        1,
        two_fields,
        profiles[0].percent == profiles[1].percent and abs(profiles[0].integers - profiles[1].integers) < 0.5,
    ]


def _is_part(part: Pick, whole: Pick) -> int:
    side = part.side
    if whole.shape != LINE:
        return int(set(whole.criteria) < set(part.criteria))
    total = int(side.lines[whole.at])
    return int(total in side.axis.totals and int(side.lines[part.at]) in side.covered_by(total))
