"""Objections to a reading that puts something the sheet has in place of something that it lacks."""

from itertools import combinations

import numpy as np

from .glossary import TITLES
from .inquiry import FIELDS_SEEN, MOST_SUGGESTED, SHORT, UNSAID, Inquiry, short
from .likeness import MATCHED
from .mentions import CONTRARY
from .pick import LINE
from .wording import Wording

_SAME_SORT = 0.45  # the cosine of two names for things of one sort, such as two towns
_CLEARLY_MORE = 0.45  # of the question's weight, explained by one draft and not by another
_LESS_LIKELY = 2  # in the scores of its lines


def near_miss(inquiry: Inquiry) -> str:
    """A name that the sheet spells otherwise."""
    accounts, at, mentions = inquiry.slate.accounts, inquiry.best.at, inquiry.scene.mentions
    near = (accounts.near[at] > 0) & (accounts.by_labels[at] > UNSAID) & (inquiry.scene.in_titles < 1)
    missed = inquiry.say("There is no {}.", near)
    return missed and missed + inquiry.did_you_mean(mentions.near @ near * mentions.cover)


def opposite_word(inquiry: Inquiry) -> str:
    """Fathers were asked about, and the label says mothers."""
    mentions = inquiry.scene.mentions
    words = (inquiry.slate.accounts.clash[inquiry.best.at] == CONTRARY) & inquiry.unknown & inquiry.earnest
    missed = inquiry.no_label(words)
    return missed and missed + inquiry.did_you_mean(
        (mentions.clash == CONTRARY) @ words * (0.1 + mentions.cover)
    )


def other_day(inquiry: Inquiry) -> str:
    """A line of 15 April does not stand in for 20 April."""
    wording = inquiry.wording
    lines = [pick for pick in inquiry.draft.picks if pick.shape == LINE]
    if any(label.day for pick in lines for label in pick.side.named.get(pick.at, ())):
        for period in inquiry.scene.periods:
            days = wording.only(period.words) * wording.only(wording.small_numbers) * inquiry.left
            if period.start.day and period.start.first and days.any():
                return inquiry.say("The table has nothing for {}.", wording.only(period.words) > 0)
    return ""


def half_a_name(inquiry: Inquiry) -> str:
    """Two words of which a label has only one: "Oxley Haulage", or a name with another's surname."""
    wording, mentions = inquiry.wording, inquiry.scene.mentions
    places = np.arange(len(wording))
    clashes = (inquiry.slate.accounts.clash[inquiry.best.at] > 0) & wording.content & ~wording.numeric
    for word in np.flatnonzero(clashes & [len(text) > 1 for text in wording.texts]).tolist():
        clashing = (mentions.name_clash if wording.names[word] else mentions.clash)[:, word] > 0
        beside = (
            (abs(places - word) == 1) & wording.content & (mentions.firm[clashing] >= MATCHED).any(axis=0)
        )
        both = beside | (places == word)
        fit = mentions.firm @ both
        if wording.names[word]:
            homes = {mentions.labels[at].home for at in np.flatnonzero(clashing)}
            holders = np.flatnonzero((mentions.firm[:, word] >= MATCHED) & (mentions.cover < 0.9))
            misnames = inquiry.left[word] or any(mentions.labels[at].home in homes for at in holders)
        else:
            # In a list a label is a thing's name, and a freezer is not the fridge that it is akin to.
            akin = mentions.loose[clashing, word].max(initial=0) > UNSAID
            misnames = inquiry.is_of_list and inquiry.unknown[word] and beside[word - 1] and akin
        if misnames and beside.any() and fit.max() < 2 * MATCHED:
            return inquiry.say("There is no {}.", both) + inquiry.did_you_mean(
                (fit >= MATCHED) * mentions.cover
            )
    return ""


def passing_mention(inquiry: Inquiry) -> str:
    """Two values are taken as "either" although nothing joins them, and one is only partly said."""
    wording = inquiry.wording
    values = [each for each in inquiry.draft.first.things.criteria if each.kind == "value"]
    for one, two in combinations(sorted(values, key=lambda each: min(each.claims)), 2):
        first = min(one.claims)
        parted = any(wording.before(at).strip(" -") for at in range(first + 1, min(two.claims) + 1))
        joined = parted or wording.marked("and", "or", "compared")[first:].any()
        if one.is_alternative_to(two) and not joined and min(one.quality, two.quality) < MATCHED:
            words = wording.only(one.claims | two.claims) > 0
            return inquiry.say("These match different labels, and no record has both: {}.", words)
    return ""


def rival_name(inquiry: Inquiry) -> str:
    """York is no background where the reading's own unsaid header or title is Leeds."""
    wording = inquiry.wording
    names = inquiry.unknown & wording.names & wording.entries.known
    labels = [each.label for each in inquiry.unsaid] + [title.text for title in inquiry.scene.grid.titles[:2]]
    for label in labels if names.any() else ():
        own = Wording.of(label)
        unsaid = own.names & ~own.entries.ordinary & [word not in wording.stems for word in own.stems]
        rivals = names & (wording.entries.vectors @ own.entries.vectors[unsaid].T > _SAME_SORT).any(axis=1)
        if rivals.any():
            return inquiry.say("There is no {}.", rivals) + f' Did you mean "{short(label)}"?'
    return ""


def absent_sibling(inquiry: Inquiry) -> str:
    """Germany is no background where the reading is the world's total and the table lists China and Japan."""
    wording, glossary = inquiry.wording, inquiry.scene.grid.glossary
    names = inquiry.unknown & wording.names & wording.entries.known
    whole = any(
        inquiry.feature(f"{role}_{mark}")
        for role in ("things", "field")
        for mark in ("is_total", "leaf_whole")
    )
    if not names.any() or not whole or len(wording) > SHORT:
        return ""
    in_lines = glossary.words[inquiry.scene.label_sides[glossary.owners] != TITLES]
    listed = np.unique(in_lines[~glossary.entries.ordinary[in_lines]])
    alike = (wording.entries.vectors @ glossary.entries.vectors[listed].T > _SAME_SORT).sum(axis=1)
    return inquiry.no_label(names & (alike > 1))


def missing_time(inquiry: Inquiry) -> str:
    """A year, a quarter or a month that the table does not have, although it is about other ones."""
    wording, grid, lacks = inquiry.wording, inquiry.scene.grid, "The table has nothing for {}."
    for criterion in inquiry.draft.first.things.criteria if inquiry.draft.operation != "exists" else ():
        if criterion.kind == "period" and not criterion.mask.any():
            return inquiry.say(lacks, wording.only(criterion.claims) > 0)
    verbs = np.equal(wording.texts, "may") & ~wording.capital & ~inquiry.after("in", "for", "of")
    years, seasons = inquiry.unknown & wording.years, inquiry.unknown & wording.seasons & ~verbs
    if not years.any() and not seasons.any():
        return ""
    moments = {grid.moment, *(moment for side in grid.sides for moment in side.moments.values())}
    moments |= {moment for each in grid.dated_values.values() for moment in each.values()}
    fields = grid.things.other
    profiles = [fields.profile(at) for at in range(min(len(fields.lines), FIELDS_SEEN))]
    dated = any(profile.dates > 0.5 for profile in profiles)
    known = sorted({moment.year for moment in moments} - {0})
    if years.any() and (known or dated or any(profile.years == 1 for profile in profiles)):
        offer = f" Did you mean {' or '.join(map(str, known[-MOST_SUGGESTED:]))}?" if known else ""
        return inquiry.say(lacks, years) + offer
    return inquiry.say(lacks, seasons) if dated or any(moment.first for moment in moments) else ""


def empty_cell(inquiry: Inquiry) -> str:
    """The ranking favours cells that hold something, but a neighbour never stands in for an empty cell."""
    features = inquiry.slate.features
    closer = features["left_content"] < inquiry.feature("left_content") - _CLEARLY_MORE
    likely = features["scores"] >= inquiry.feature("scores") - _LESS_LIKELY
    empty = np.flatnonzero(closer & likely & (features["is_value"] * features["figure_missing"] > 0))
    if not len(empty):
        return ""
    figure = inquiry.slate.drafts[empty[features["scores"][empty].argmax()]].first
    return f"{figure.things.side.cell(figure.things.at, figure.field.at)} holds no value."


def other_date(inquiry: Inquiry) -> str:
    """A date is read from one field although the question names only another field of dates."""
    figure, scene, content = inquiry.draft.first, inquiry.scene, inquiry.wording.content
    if inquiry.draft.operation != "value" or not figure.is_date or scene.periods:
        return ""
    fields = figure.field.side
    dated = [at for at in range(min(fields.size, FIELDS_SEEN)) if fields.profile(at).dates > 0.5]
    named = np.max([figure.field.explains, *(scene.by_path(fields, at) for at in dated)], axis=0) >= MATCHED
    own = (figure.field.explains >= MATCHED) & content
    return "" if own.any() else inquiry.no_reading(named & content)
