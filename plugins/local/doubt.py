"""Why the best reading may not be what was asked, in a sentence for the user.

The causes that `objection` finds make an answer unsure however well it ranks.
"""

import numpy as np

from ...core.strip import Mask
from .drafts import Draft
from .glossary import TITLES
from .lexicon import Reals
from .likeness import MATCHED
from .periods import Moment
from .ranking import Reading, Slate
from .scene import Scene
from .wording import Wording

_UNEXPLAINED = 0.5
_CLEARLY_MORE = 0.45  # of the question's weight, explained by one draft and not by another
_RIVAL_SHARE = 0.25  # of the best reading's chance
_MOST_SUGGESTED, _MOST_QUOTED, _LONGEST_QUOTE = 3, 4, 50


def objection(wording: Wording, slate: Slate, best: Reading) -> str:
    draft, left = slate.drafts[best.at], slate.accounts.left[best.at] > _UNEXPLAINED
    return (
        _near_miss(wording, slate, best.at)
        or _missing_time(wording, draft.first.scene, left)
        or _dropped_bound(wording, draft.first.scene, left)
        or best.failure
        or _empty_cell(slate, best.at)
        or _no_such_lines(draft)
    )


def hesitation(wording: Wording, slate: Slate, readings: list[Reading]) -> str:
    """The likeliest cause of a confidence below the bar."""
    best = readings[0]
    scene = slate.drafts[best.at].first.scene
    left = (slate.accounts.left[best.at] > _UNEXPLAINED) & wording.content
    unknown = left & (scene.in_labels < MATCHED)
    if (
        len(readings) > 1
        and readings[1].chance > _RIVAL_SHARE * best.chance
        and best.chance + readings[1].chance > 0.5
    ):
        return "The question can be read in more than one way."
    if unknown.any():
        return f"No label matches {_quoted(wording, unknown)}."
    if left.any():
        return f"No reading takes in {_quoted(wording, left)} as well as the rest."
    return "No reading fits the question well enough."


def background(wording: Wording, slate: Slate, best: Reading) -> tuple[str, ...]:
    """A note on the names, figures and times that the table does not speak of."""
    scene = slate.drafts[best.at].first.scene
    telling = wording.names | wording.numeric | wording.seasons
    aside = (slate.accounts.left[best.at] > _UNEXPLAINED) & telling & (scene.akin < MATCHED)
    return (
        (f"Taken as background, as the table does not mention it: {_quoted(wording, aside)}",)
        if aside.any()
        else ()
    )


def _quoted(wording: Wording, words: Mask) -> str:
    """The words as they were typed, neighbours together."""
    at = np.flatnonzero(words)
    runs = np.split(at, np.flatnonzero(np.diff(at) > 1) + 1)
    return ", ".join(f'"{wording.written(run[0], run[-1])[:_LONGEST_QUOTE]}"' for run in runs[:_MOST_QUOTED])


def _did_you_mean(scene: Scene, fit: Reals) -> str:
    """`fit` says how good a suggestion each label is."""
    fit = np.where(scene.label_sides == TITLES, 0, fit)
    labels = [
        scene.mentions.labels[at].text.strip() for at in np.argsort(-fit, kind="stable")[:12] if fit[at] > 0
    ]
    offers = [f'"{label[:_LONGEST_QUOTE]}"' for label in dict.fromkeys(labels)][:_MOST_SUGGESTED]
    return f" Did you mean {' or '.join(offers)}?" if offers else ""


def _near_miss(wording: Wording, slate: Slate, at: int) -> str:
    """A name that the sheet spells otherwise, or has only a part of."""
    scene, accounts = slate.drafts[at].first.scene, slate.accounts
    mentions = scene.mentions
    near = (accounts.near[at] > 0) & (accounts.by_labels[at] > 1 - MATCHED - 0.1) & (scene.in_titles < 1)
    if near.any():
        return f"There is no {_quoted(wording, near)}." + _did_you_mean(
            scene, mentions.near @ near * mentions.cover
        )
    for word in np.flatnonzero((accounts.clash[at] > _UNEXPLAINED) & wording.names).tolist():
        clashing = mentions.clash[:, word] > _UNEXPLAINED
        beside = (
            (np.abs(np.arange(len(wording)) - word) == 1)
            & wording.content
            & (mentions.firm[clashing].max(axis=0, initial=0) >= MATCHED)
        )
        both = wording.only([word, *np.flatnonzero(beside)])
        fit = mentions.firm @ both
        if (
            beside.any()
            and fit.max() < 2 * MATCHED
            and _stands_for_a_name(wording, scene, word, clashing, accounts.left[at])
        ):
            return f"There is no {_quoted(wording, both > 0)}." + _did_you_mean(
                scene, (fit >= MATCHED) * mentions.cover
            )
    return ""


def _stands_for_a_name(wording: Wording, scene: Scene, word: int, clashing: Mask, left: Reals) -> bool:
    """Whether the word is unexplained, or else is a part of another name in the same field."""
    labels = scene.mentions.labels
    homes = {labels[at][1:3] for at in np.flatnonzero(clashing)}
    holders = np.flatnonzero((scene.mentions.firm[:, word] >= MATCHED) & (scene.mentions.cover < 0.9))
    return bool(left[word] > _UNEXPLAINED or any(labels[at][1:3] in homes for at in holders))


def _missing_time(wording: Wording, scene: Scene, left: Mask) -> str:
    """A year, a quarter or a month that goes unexplained, in a table that is about other ones."""
    grid = scene.grid
    moments = {grid.moment, *(moment for side in grid.sides for moment in side.moments.values())} - {Moment()}
    moments |= {moment for each in grid.dated_values.values() for moment in each.values()}
    fields = grid.things.other
    profiles = [fields.profile(at) for at in range(min(len(fields.lines), 60))]
    dated = any(profile.dates > 0.5 for profile in profiles)
    years = sorted({moment.year for moment in moments} - {0})
    absent = left & (scene.in_labels < MATCHED)
    if (absent & wording.years).any() and (years or dated or any(profile.years == 1 for profile in profiles)):
        offer = f" Did you mean {' or '.join(map(str, years[-_MOST_SUGGESTED:]))}?" if years else ""
        return f"The table has nothing for {_quoted(wording, absent & wording.years)}.{offer}"
    seasons = (
        absent
        & wording.seasons
        & np.array(
            [
                word != "may" or wording.texts[at - 1] in ("in", "for", "of") or wording.capital[at]
                for at, word in enumerate(wording.texts)
            ]
        )
    )
    if seasons.any() and (dated or any(moment.first for moment in moments)):
        return f"The table has nothing for {_quoted(wording, seasons)}."
    return ""


def _dropped_bound(wording: Wording, scene: Scene, left: Mask) -> str:
    for bound in scene.bounds if scene.grid.table.kind != "crosstab" else ():
        if all(left[amount.words].all() for _, amount in bound.limits):
            return f"No reading applies the condition {_quoted(wording, wording.only(bound.words) > 0)}."
    return ""


def _empty_cell(slate: Slate, at: int) -> str:
    """The ranking favours cells that hold something, but a neighbour never stands in for an empty cell."""
    features = slate.features
    closer = features["left_content"] < features["left_content"][at] - _CLEARLY_MORE
    empty = np.flatnonzero(
        closer
        & (features["is_value"] > 0)
        & (features["figure_missing"] > 0)
        & (features["scores"] >= features["scores"][at] - 2)
    )
    if not len(empty):
        return ""
    figure = slate.drafts[empty[features["scores"][empty].argmax()]].first
    return f"{figure.things.side.cell(figure.things.at, figure.field.at)} holds no value."


def _no_such_lines(draft: Draft) -> str:
    """A count of none is an answer, but not when it is a time outside the table that makes it so."""
    for criterion in draft.first.things.criteria:
        if criterion.kind == "period" and not criterion.mask.any() and draft.operation != "exists":
            wording = draft.first.scene.wording
            return f"The table has nothing for {_quoted(wording, wording.only(criterion.claims) > 0)}."
    return ""
