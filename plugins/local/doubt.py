"""Why the best reading may not be what was asked, in a sentence for the user.

An objection makes the answer unsure however well the reading ranks.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.strip import Mask
from .drafts import Draft
from .glossary import TITLES
from .lexicon import Reals
from .likeness import MATCHED
from .periods import Moment
from .picks import LINE
from .ranking import Reading, Slate
from .scene import Scene
from .wording import Wording

_UNEXPLAINED = 0.5
_UNSAID = 0.3  # the cover of a label that the question does not say
_GUESSED = 0.35  # the likeness in meaning from which a picked label may be what a word meant
_SAME_SORT = 0.45  # the cosine of two names for things of one sort, such as two towns
_CLEARLY_MORE = 0.45  # of the question's weight, explained by one draft and not by another
_RIVAL_SHARE = 0.25  # of the best reading's chance
_NARROWING = {"for", "from", "with", "by", "at", "in", "to"}
_PREDICATING = {"is", "are", "was", "were", "been", "not", "still", "how", "marked"}
_MOST_SUGGESTED, _MOST_QUOTED, _LONGEST_QUOTE = 3, 4, 50
_FIELDS_SEEN = 60


@dataclass(frozen=True, eq=False)
class Inquiry:
    """The best reading of a question, under examination."""

    wording: Wording
    slate: Slate
    best: Reading

    @property
    def draft(self) -> Draft:
        return self.slate.drafts[self.best.at]

    @property
    def scene(self) -> Scene:
        return self.draft.first.scene

    @cached_property
    def left(self) -> Mask:
        """The words that it leaves unexplained."""
        return np.asarray(self.slate.accounts.left[self.best.at] > _UNEXPLAINED)

    @cached_property
    def unknown(self) -> Mask:
        """Those of them that no label has, either."""
        return self.left & (self.scene.in_labels < MATCHED)

    def quoted(self, words: Mask) -> str:
        """The words as they were typed, neighbours together."""
        at = np.flatnonzero(words)
        runs = np.split(at, np.flatnonzero(np.diff(at) > 1) + 1)[:_MOST_QUOTED]
        return ", ".join(f'"{self.wording.written(run[0], run[-1])[:_LONGEST_QUOTE]}"' for run in runs)

    def after(self, words: set[str]) -> Mask:
        return np.array([False, *(word in words for word in self.wording.texts[:-1])])


def objection(inquiry: Inquiry) -> str:
    checks = (_near_miss, _half_a_name, _missing_time, _dropped_bound, _dropped_name, _rival_name)
    found = next(filter(None, (check(inquiry) for check in checks)), "")
    return found or inquiry.best.failure or _empty_cell(inquiry) or _dropped_qualifier(inquiry)


def hesitation(inquiry: Inquiry, rival: Reading | None) -> str:
    """The likeliest cause of a confidence below the bar."""
    content, chance = inquiry.wording.content, inquiry.best.chance
    if rival and rival.chance > _RIVAL_SHARE * chance and not (inquiry.unknown & content).any():
        return "The question can be read in more than one way."
    if (inquiry.unknown & content).any():
        return f"No label matches {inquiry.quoted(inquiry.unknown & content)}."
    if (inquiry.left & content).any():
        return f"No reading takes in {inquiry.quoted(inquiry.left & content)} as well as the rest."
    return "No reading fits the question well enough."


def notes(inquiry: Inquiry) -> tuple[str, ...]:
    """Each header that was taken over its siblings unasked, and what the table does not speak of."""
    wording = inquiry.wording
    found = [f"Assumed {_short(label)}" for label, among_others in _unsaid_headers(inquiry) if among_others]
    aside = (
        inquiry.unknown & (wording.names | wording.numeric | wording.seasons) & (inquiry.scene.akin < MATCHED)
    )
    if aside.any():
        found.append(f"Taken as background, as the table does not mention it: {inquiry.quoted(aside)}")
    return tuple(dict.fromkeys(found))


def _unsaid_headers(inquiry: Inquiry) -> list[tuple[str, bool]]:
    """The headers of the picked lines that the question does not say, and whether each has siblings."""
    found = []
    for figure in inquiry.draft.figures:
        grid, cover = figure.scene.grid, figure.scene.mentions.loose_cover
        for pick in (figure.things, figure.field):
            side = pick.side
            if (
                pick.shape == LINE
                and pick.at < side.size
                and (side is not grid.things or grid.table.kind == "crosstab")
            ):
                labels = side.named.get(pick.at, ())
                found += [
                    (label.text, len(side.families[level, labels[:level] + labels[level + 1 :]]) > 1)
                    for level, label in enumerate(labels)
                    if cover[grid.labels[label]] < _UNSAID
                ]
    return found


def _short(label: str) -> str:
    return " ".join(label.split())[:_LONGEST_QUOTE]


def _did_you_mean(scene: Scene, fit: Reals) -> str:
    """`fit` says how good a suggestion each label is."""
    fit = np.where(scene.label_sides == TITLES, 0, fit)
    labels = [scene.mentions.labels[at].text for at in np.argsort(-fit, kind="stable")[:12] if fit[at] > 0]
    offers = list({label.casefold(): f'"{label}"' for label in map(_short, labels[::-1])}.values())[::-1]
    return f" Did you mean {' or '.join(offers[:_MOST_SUGGESTED])}?" if offers else ""


def _near_miss(inquiry: Inquiry) -> str:
    """A name that the sheet spells otherwise."""
    scene, accounts, at = inquiry.scene, inquiry.slate.accounts, inquiry.best.at
    near = (accounts.near[at] > 0) & (accounts.by_labels[at] > _UNSAID) & (scene.in_titles < 1)
    if not near.any():
        return ""
    return f"There is no {inquiry.quoted(near)}." + _did_you_mean(
        scene, scene.mentions.near @ near * scene.mentions.cover
    )


def _half_a_name(inquiry: Inquiry) -> str:
    """Two words of which a label has only one: "Oxley Haulage", or a name with another's surname."""
    wording, scene = inquiry.wording, inquiry.scene
    mentions, places = scene.mentions, np.arange(len(wording))
    clashes = (inquiry.slate.accounts.clash[inquiry.best.at] > 0) & wording.content & ~wording.numeric
    for word in np.flatnonzero(clashes & [len(text) > 1 for text in wording.texts]).tolist():
        clashing = mentions.name_clash[:, word] > 0 if wording.names[word] else mentions.clash[:, word] > 0
        beside = (
            (abs(places - word) == 1) & wording.content & (mentions.firm[clashing] >= MATCHED).any(axis=0)
        )
        both = beside | (places == word)
        fit = mentions.firm @ both
        homes = {mentions.labels[at][1:3] for at in np.flatnonzero(clashing)}
        holders = np.flatnonzero((mentions.firm[:, word] >= MATCHED) & (mentions.cover < 0.9))
        borrowed = any(mentions.labels[at][1:3] in homes for at in holders)
        # An ordinary word counts only in a list, where a label is a thing's name: "undercounter freezer".
        in_list = scene.grid.table.kind != "crosstab" and inquiry.unknown[word] and beside[word - 1]
        stands_for_name = (
            (inquiry.left[word] or borrowed)
            if wording.names[word]
            else in_list and _is_kin(scene, word, clashing)
        )
        if beside.any() and fit.max() < 2 * MATCHED and stands_for_name:
            return f"There is no {inquiry.quoted(both)}." + _did_you_mean(
                scene, (fit >= MATCHED) * mentions.cover
            )
    return ""


def _is_kin(scene: Scene, word: int, labels: Mask) -> bool:
    return bool(scene.mentions.loose[labels, word].max(initial=0) > _UNSAID)


def _missing_time(inquiry: Inquiry) -> str:
    """A year, a quarter or a month that the table does not have, although it is about other ones."""
    wording, grid = inquiry.wording, inquiry.scene.grid
    for criterion in inquiry.draft.first.things.criteria if inquiry.draft.operation != "exists" else ():
        if criterion.kind == "period" and not criterion.mask.any():
            return f"The table has nothing for {inquiry.quoted(wording.only(criterion.claims) > 0)}."
    verbs = (
        np.array([word == "may" for word in wording.texts])
        & ~wording.capital
        & ~inquiry.after({"in", "for", "of"})
    )
    years, seasons = inquiry.unknown & wording.years, inquiry.unknown & wording.seasons & ~verbs
    if not years.any() and not seasons.any():
        return ""
    moments = {grid.moment, *(moment for side in grid.sides for moment in side.moments.values())} - {Moment()}
    moments |= {moment for each in grid.dated_values.values() for moment in each.values()}
    fields = grid.things.other
    profiles = [fields.profile(at) for at in range(min(len(fields.lines), _FIELDS_SEEN))]
    dated = any(profile.dates > 0.5 for profile in profiles)
    known = sorted({moment.year for moment in moments} - {0})
    if years.any() and (known or dated or any(profile.years == 1 for profile in profiles)):
        offer = f" Did you mean {' or '.join(map(str, known[-_MOST_SUGGESTED:]))}?" if known else ""
        return f"The table has nothing for {inquiry.quoted(years)}.{offer}"
    if seasons.any() and (dated or any(moment.first for moment in moments)):
        return f"The table has nothing for {inquiry.quoted(seasons)}."
    return ""


def _dropped_bound(inquiry: Inquiry) -> str:
    """In a cross-tab, "aged 15 and over" usually describes the whole table, so there the judge decides."""
    for bound in inquiry.scene.bounds if _is_of_many_records(inquiry) else ():
        if all(inquiry.left[amount.words].all() for _, amount in bound.limits):
            return (
                f"No reading applies the condition {inquiry.quoted(inquiry.wording.only(bound.words) > 0)}."
            )
    return ""


def _is_of_many_records(inquiry: Inquiry) -> bool:
    """Whether a dropped condition would have changed the answer."""
    draft = inquiry.draft
    totalled = draft.first.is_cell and draft.first.things.side.totals[draft.first.things.at]
    several = len(draft.first.things.members) > 1 or draft.first.reduction is not None
    return inquiry.scene.grid.table.kind != "crosstab" and bool(several or totalled)


def _dropped_name(inquiry: Inquiry) -> str:
    """ "For Acme" may have meant only some of the records."""
    wording = inquiry.wording
    names = (
        inquiry.left
        & wording.names
        & (inquiry.after(_NARROWING) | wording.capital)
        & (inquiry.scene.akin < MATCHED)
    )
    return (
        f"No label matches {inquiry.quoted(names)}." if names.any() and _is_of_many_records(inquiry) else ""
    )


def _rival_name(inquiry: Inquiry) -> str:
    """ "York" is no background where the reading's own unsaid header or title is "Leeds"."""
    wording, grid = inquiry.wording, inquiry.scene.grid
    names = inquiry.unknown & wording.names & wording.entries.known
    labels = [label for label, _ in _unsaid_headers(inquiry)] + [title.text for title in grid.titles[:2]]
    for label in labels if names.any() else ():
        own = Wording.of(label)
        unsaid = (
            own.content
            & ~own.entries.ordinary
            & ~own.numeric
            & ~own.seasons
            & [word not in wording.stems for word in own.stems]
        )
        rivals = names & (wording.entries.vectors @ own.entries.vectors[unsaid].T > _SAME_SORT).any(axis=1)
        if rivals.any():
            return f'There is no {inquiry.quoted(rivals)}. Did you mean "{_short(label)}"?'
    return ""


def _dropped_qualifier(inquiry: Inquiry) -> str:
    """A word that narrows the records down, and that nothing tests: "overdue invoices", "are disputed"."""
    wording, accounts, at = inquiry.wording, inquiry.slate.accounts, inquiry.best.at
    loose = (
        inquiry.left
        & wording.content
        & ~wording.aside
        & (accounts.loose[at] < _GUESSED)
        & accounts.in_earnest[at]
    )
    if not _is_of_many_records(inquiry):
        loose &= inquiry.after({"how"})
    plural = np.array(
        [word.endswith("s") and word != stem for word, stem in zip(wording.texts, wording.stems, strict=True)]
    )
    participle = np.array([word.endswith("ed") for word in wording.texts])
    joined = np.append(wording.clauses.diagonal(1) > 0, False)
    modifies = joined & np.append(
        ((wording.content & ~inquiry.left & ~wording.names & ~wording.numeric) | plural & ~wording.filler)[
            1:
        ],
        False,
    )
    qualifiers = loose & ~plural & (participle | modifies | inquiry.after(_PREDICATING))
    return f"No label matches {inquiry.quoted(qualifiers)}." if qualifiers.any() else ""


def _empty_cell(inquiry: Inquiry) -> str:
    """The ranking favours cells that hold something, but a neighbour never stands in for an empty cell."""
    features, at = inquiry.slate.features, inquiry.best.at
    closer = features["left_content"] < features["left_content"][at] - _CLEARLY_MORE
    likely = features["scores"] >= features["scores"][at] - 2
    empty = np.flatnonzero(closer & likely & (features["is_value"] * features["figure_missing"] > 0))
    if not len(empty):
        return ""
    figure = inquiry.slate.drafts[empty[features["scores"][empty].argmax()]].first
    return f"{figure.things.side.cell(figure.things.at, figure.field.at)} holds no value."
