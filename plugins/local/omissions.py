"""Objections to a reading that leaves out a part of the question, or a part of the data."""

import numpy as np

from .inquiry import FIELDS_SEEN, GUESSED, UNEXPLAINED, UNSAID, Inquiry
from .likeness import MATCHED, SYNONYM

_NARROWING = ("for", "from", "with", "by", "at", "in", "to")
_PREDICATING = ("is", "are", "was", "were", "been", "not", "still", "how", "marked")
_LARGEST_PERCENTAGE = 1_000


def dropped_bound(inquiry: Inquiry) -> str:
    """In a cross-tab, "aged 15 and over" usually describes the whole table, so there the judge decides."""
    for bound in inquiry.scene.bounds if inquiry.is_of_many else ():
        if all(inquiry.left[amount.words].all() for _, amount in bound.limits):
            return inquiry.say("No reading applies the condition {}.", inquiry.wording.only(bound.words) > 0)
    return ""


def dropped_name(inquiry: Inquiry) -> str:
    """A name that may have meant only some of the records, or anything that a follow-up added."""
    wording = inquiry.wording
    names = wording.names & (inquiry.after(*_NARROWING) | wording.capital) & (inquiry.scene.akin < MATCHED)
    added = wording.content & [word in inquiry.insisted for word in wording.stems]
    return inquiry.no_label(inquiry.left & (names & inquiry.is_of_many | added))


def dropped_qualifier(inquiry: Inquiry) -> str:
    """A word that narrows the records down, and that nothing tests: "overdue invoices", "are disputed"."""
    wording, draft = inquiry.wording, inquiry.draft
    unguessed = inquiry.slate.accounts.loose[inquiry.best.at] < GUESSED
    loose = inquiry.left & inquiry.earnest & wording.content & ~wording.plural & unguessed
    if not inquiry.is_of_many:
        return inquiry.no_label(loose & inquiry.after("how"))
    nouns = (wording.content & ~inquiry.left & ~wording.names & ~wording.numeric) | (
        wording.plural & ~wording.filler
    )
    modifies = np.append(nouns[1:] & (wording.clauses.diagonal(1) > 0), False)
    participle = np.array([word.endswith("ed") for word in wording.texts])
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
    """A rate, a margin or a share was asked for, and the reading gives a plain figure."""
    wording, figure = inquiry.wording, inquiry.draft.first
    per = inquiry.left & wording.marked("per") & inquiry.is_of_list & (inquiry.feature("left_per") > MATCHED)
    if unmet := inquiry.no_reading(per | np.roll(per, 1) | inquiry.left & wording.marked("derived")):
        return unmet
    free = inquiry.slate.accounts.by_labels[inquiry.best.at] > UNEXPLAINED
    asks = (free & wording.marked("share", "percent") & ~wording.filler).any()
    if not asks or inquiry.draft.operation != "value" or np.isnan(figure.number):
        return ""
    side, fields = figure.things.side, figure.field.side
    others_do = any(fields.profile(at).percent for at in range(min(fields.size, FIELDS_SEEN)))
    shows = side.grid.shows_percent(*side.cell(figure.things.at, figure.field.at)[1:])
    plain = not shows and (others_do or abs(figure.number) > _LARGEST_PERCENTAGE)
    return "The cell that fits best holds no percentage." if plain else ""


def wrong_kind(inquiry: Inquiry) -> str:
    """A name or an explanation was asked for, and the reading gives a figure or a date."""
    wording, figure, across = inquiry.wording, inquiry.draft.first, inquiry.draft.first.field
    if inquiry.draft.operation not in ("value", "size", "sum"):
        return ""
    if figure.is_date and wording.texts[0] in ("where", "who"):
        return "The question asks for a name, and the cell that fits best holds a date."
    if np.isnan(figure.number):
        return ""
    if (wording.marked("explain") & inquiry.left).any():
        return "The question asks for an explanation, and the cell that fits best holds a figure."
    opens = any(span.start < 2 for span in wording.spans("which", "who"))
    names = across.at >= across.side.size or across.side.profile(across.at).years
    if opens and not (
        wording.has("count", "much", "what") or names or (across.loose @ wording.focus) > GUESSED
    ):
        return "The question asks for a name, and the cell that fits best holds a figure."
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
