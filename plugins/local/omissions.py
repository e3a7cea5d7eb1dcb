"""Objections to a reading that leaves out a part of the question, or a part of the data."""

import numpy as np

from .bands import band_of
from .glossary import TRAITS, spelt_out
from .inquiry import FIELDS_SEEN, GUESSED, SHORT, UNSAID, Inquiry
from .likeness import MATCHED, SYNONYM
from .pick import LINE

_NARROWING = ("for", "from", "with", "by", "at", "in", "to")
_PREDICATING = ("is", "are", "was", "were", "been", "not", "still", "how", "marked")


def dropped_bound(inquiry: Inquiry) -> str:
    """In a cross-tab, "aged 15 and over" usually describes the whole table, so there the judge decides."""
    for bound in inquiry.scene.bounds if inquiry.is_of_many else ():
        if all(inquiry.left[amount.words].all() for _, amount in bound.limits):
            return inquiry.say("No reading applies the condition {}.", inquiry.wording.only(bound.words) > 0)
    return ""


def one_band_for_several(inquiry: Inquiry) -> str:
    """ "Under 60 days" is not the band 31-60 alone, nor are "the first 3 weeks" week 3."""
    wording, conventions = inquiry.wording, inquiry.scene.grid.table.sheet.conventions
    figures = wording.numeric & ~wording.years & ~inquiry.left
    lines = [pick for pick in inquiry.draft.picks if pick.shape == LINE]
    for span in wording.spans("above", "below", "at_least", "at_most", "earliest", "latest"):
        near = [at for at in range(span.stop, min(span.stop + 2, len(wording))) if figures[at]]
        if not near or not inquiry.left[span].any():
            continue
        for label in (label for pick in lines for label in pick.side.named.get(pick.at, ())):
            band = (
                band_of(label.text, conventions)
                if wording.stems[near[0]] in spelt_out(label.text)[0]
                else None
            )
            if band and np.isfinite(band[:2]).all():
                words = wording.only(range(span.start, near[0] + 1)) > 0
                return inquiry.say("No reading applies the condition {}.", words)
    return ""


def dropped_name(inquiry: Inquiry) -> str:
    """A name that may have meant only some of the records, or anything that a follow-up added."""
    wording = inquiry.wording
    names = wording.names & (inquiry.after(*_NARROWING) | wording.capital) & (inquiry.scene.akin < MATCHED)
    added = wording.content & [word in inquiry.insisted for word in wording.stems]
    return inquiry.no_label(inquiry.left & (names & inquiry.is_of_many | added))


def dropped_value(inquiry: Inquiry) -> str:
    """A value of a field that the reading tests for other values: "water and electricity", read as water."""
    mentions, wording = inquiry.scene.mentions, inquiry.wording
    tested = {each.across for each in inquiry.draft.first.things.criteria if each.kind == "value"}
    values = [
        at
        for at, label in enumerate(mentions.labels)
        if label.field in tested and mentions.cover[at] >= MATCHED
    ]
    said = (mentions.firm[values] == 1).any(axis=0)
    return inquiry.no_reading(said & inquiry.left & inquiry.earnest & wording.content & inquiry.is_of_many)


def dropped_sort(inquiry: Inquiry) -> str:
    """ "Which of the cooks" is not all the staff, where this table or another has a role like that."""
    words = inquiry.left & inquiry.partitive & inquiry.wording.content & inquiry.is_of_many
    words &= inquiry.slate.accounts.loose[inquiry.best.at] < GUESSED
    scenes = {draft.first.scene for draft in inquiry.slate.drafts} if words.any() else set()
    for mentions in (scene.mentions for scene in scenes):
        values = [at for at, label in enumerate(mentions.labels) if label.field is not None]
        if (mentions.loose[values][:, words] >= MATCHED).any():
            return inquiry.no_reading(words)
    return ""


def dropped_value_elsewhere(inquiry: Inquiry) -> str:
    """The same over several tables, where only a later one has the value."""
    wording, figure = inquiry.wording, inquiry.draft.first
    tested = {each.across for each in figure.things.criteria if each.kind == "value"}
    untested = wording.content & (np.maximum(figure.things.explains, figure.field.explains) < MATCHED)
    if not figure.stack or not tested or not untested.any():
        return ""
    values = {label.text for grid in figure.stack.grids for label in grid.labels if label.field in tested}
    held = {word for text in values for word in spelt_out(text)[0]}
    joined = inquiry.after("and", "or") | np.roll(wording.marked("and", "or"), -1)
    return inquiry.no_reading(untested & joined & [word in held for word in wording.stems])


def dropped_day_or_year(inquiry: Inquiry) -> str:
    """The 22 of "December 22" is a day or a year, and never background."""
    wording = inquiry.wording
    after_season = np.append(False, wording.seasons[:-1])
    dropped = inquiry.left & after_season & (wording.only(wording.small_numbers) > 0)
    dropped &= [not wording.before(at).strip(" -/") for at in range(len(wording))]
    return inquiry.say(
        "No label matches {}. If that is a year, write it in full.", dropped | np.roll(dropped, -1)
    )


def dropped_qualifier(inquiry: Inquiry) -> str:
    """A word that narrows the records down, and that nothing tests: "overdue invoices", "are disputed"."""
    wording, draft = inquiry.wording, inquiry.draft
    participle = np.array([word.endswith("ed") for word in wording.texts])
    # "Refunded" is akin to "Amount" in meaning, and still narrows it down.
    unguessed = inquiry.slate.accounts.loose[inquiry.best.at] < np.where(
        participle & inquiry.is_of_many, MATCHED, GUESSED
    )
    loose = inquiry.left & inquiry.earnest & wording.content & ~wording.plural & unguessed
    if not inquiry.is_of_many:
        # "R&D spend on recruitment" is not all of R&D's.
        is_total = draft.first.is_cell and inquiry.feature("things_is_total") and len(wording) <= SHORT
        narrows = inquiry.after("on", *_NARROWING) & ~wording.names & ~wording.numeric & bool(is_total)
        # "Room number" is no reference number just because both are numbers.
        baseless = inquiry.is_of_list and not (wording.content & ~inquiry.left).any()
        return inquiry.no_label(loose & (inquiry.after("how") | narrows | baseless))
    nouns = (wording.content & ~inquiry.left & ~wording.names & ~wording.numeric) | (
        wording.plural & ~wording.filler
    )
    modifies = np.append(nouns[1:] & (wording.clauses.diagonal(1) > 0), False)
    # Where nothing at all is tested, any word but the one for the records may be a condition.
    untested = not draft.first.things.criteria and draft.operation in ("count", "sum", "mean")
    suspect = participle | modifies | inquiry.after(*_PREDICATING) | (untested & (wording.focus == 0))
    negation = inquiry.left & inquiry.earnest & wording.marked("not")
    return inquiry.no_label(loose & suspect) or inquiry.no_reading(negation)


def unnamed_field(inquiry: Inquiry) -> str:
    """In a list, "the date it was paid" is not just any date: the field must answer to the word."""
    wording, figure, grid = inquiry.wording, inquiry.draft.first, inquiry.scene.grid
    if (
        inquiry.draft.operation != "value"
        or grid.table.kind not in ("records", "sideways")
        or grid.is_symmetric
    ):
        return ""
    plain = wording.content & ~wording.names
    by_kind = wording.has("who", "where") and inquiry.feature("field_kind_ahead") > UNSAID
    if by_kind or (figure.field.explains[plain] >= MATCHED).any():
        return ""
    # That a record's status is "Paid" does not make its one date the day of payment.
    in_passing = figure.is_date & wording.marked("event") & (inquiry.scene.in_titles < 1)
    loose = (inquiry.left & plain | in_passing) & inquiry.earnest & ~wording.numeric & ~wording.plural
    return inquiry.no_label(loose & (figure.field.loose < GUESSED))


def other_table(inquiry: Inquiry) -> str:
    """A word that this table lacks and another is about: the answer may need both."""
    wording = inquiry.wording
    elsewhere = inquiry.slate.accounts.elsewhere[inquiry.best.at] >= SYNONYM
    telling = wording.content & (~wording.plural | inquiry.after("who"))
    return inquiry.no_reading(inquiry.unknown & inquiry.earnest & telling & elsewhere)


def plain_figure(inquiry: Inquiry) -> str:
    """A rate or a margin was asked for, and the reading gives a plain figure."""
    wording = inquiry.wording
    per = inquiry.left & wording.marked("per") & inquiry.is_of_list & (inquiry.feature("left_per") > MATCHED)
    return inquiry.no_reading(per | np.roll(per, 1) | inquiry.left & wording.marked("derived"))


def quantity_for_money(inquiry: Inquiry) -> str:
    """The value of the stock is not the number of things in it."""
    across, wording = inquiry.draft.first.field, inquiry.wording
    if not inquiry.is_of_list or inquiry.draft.first.reduction == "count" or len(across.members) != 1:
        return ""
    counts = (
        across.feature("is_quantity") and not across.feature("is_money") and across.feature("integers") == 1
    )
    fields = across.side
    priced = fields.grid.glossary.traits[
        fields.paths[:, 0][fields.paths[:, 0] >= 0], TRAITS.index("money")
    ].any()
    return inquiry.no_reading(
        wording.marked("worth") & (across.explains < 1) & bool(counts and priced) & inquiry.left
    )


def none_of(inquiry: Inquiry) -> str:
    """Those with no rejected claim are not those with a claim that is not rejected."""
    draft, wording = inquiry.draft, inquiry.wording
    figure, none = draft.first, np.isin(wording.texts, ("no", "never", "without", "any"))
    negated = any(
        each.negated and (each.explains @ none or "any" in wording.texts) for each in figure.things.criteria
    )
    if negated and draft.operation in ("list", "distinct") and figure.field.feature("variety") < 1:
        return "A reading can test each record, but not that none of someone's records passes."
    return ""


def explanation(inquiry: Inquiry) -> str:
    """Why or how was asked, and the reading gives a figure."""
    asked = (inquiry.wording.marked("explain") & inquiry.left).any()
    if (
        asked
        and inquiry.draft.operation in ("value", "size", "sum")
        and not np.isnan(inquiry.draft.first.number)
    ):
        return "The question asks for an explanation, and the cell that fits best holds a figure."
    return ""


def other_field(inquiry: Inquiry) -> str:
    """Salespeople were asked for, and the reading gives products."""
    draft, wording = inquiry.draft, inquiry.wording
    given = draft.label or draft.first.field
    fields, asked = given.side, (wording.focus > 0) & wording.content
    gives_names = draft.operation == "list" or (draft.label and not draft.part)
    if not gives_names or not wording.has("which", "list") or (given.loose[asked] >= MATCHED).any():
        return ""
    others = {at for at in range(len(fields.lines))[-FIELDS_SEEN:] if fields.profile(at).texts > 0.5}
    others -= {each.across for each in draft.first.things.criteria}
    others -= {fields.naming} if fields.describing in given.members else set()
    named = np.max([0 * given.loose, *(inquiry.scene.by_path(fields, at) for at in others)], axis=0)
    return inquiry.say("No reading gives the {} that fit.", asked & (named >= MATCHED))


def part_of_a_list(inquiry: Inquiry) -> str:
    """A list that goes on in other tables with the same fields, which the reading leaves out."""
    stack, strays = inquiry.draft.first.stack, inquiry.feature("figure_strays")
    if stack:
        partial = stack.whole and strays
        return (
            "Some tables with the same columns lie differently, so they cannot be added up."
            if partial
            else ""
        )
    split = inquiry.feature("figure_twins") > 1 and not inquiry.feature("figure_same_lines")
    titled = (inquiry.scene.in_titles[inquiry.wording.content] >= MATCHED).any()
    if inquiry.is_of_many and (
        (split and not inquiry.feature("figure_singled_out")) or (strays and not titled)
    ):
        return "Other tables have the same columns, and the question does not say which is meant."
    return ""
