"""Objections to a reading that finds the right records, and gives something else about them."""

import numpy as np

from .glossary import spelt_out
from .inquiry import GUESSED, Inquiry
from .lexicon import stems_of_kind
from .likeness import MATCHED
from .pick import Pick

_OF_ONE_MEASURE = ("sum", "mean", "median", "extreme")
_ROUNDING = 0.01  # how far a typed total may be from the sum


def absent_measure(inquiry: Inquiry) -> str:
    """The average salary is not the average of whatever figures a list has."""
    wording, measure = inquiry.wording, _measure(inquiry)
    ranks_fields = inquiry.draft.operation == "winner" and len(measure.members) > 1
    if not inquiry.is_of_list or not (inquiry.draft.operation in _OF_ONE_MEASURE or ranks_fields):
        return ""
    over_time = len(measure.members) > 1 and all(
        at in measure.side.moments for at in measure.members.tolist()
    )
    if over_time or (measure.loose[wording.content] >= GUESSED).any():
        return ""
    # "Amount" or "Value" says nothing of what is measured, so any word may mean it.
    if len(measure.members) == 1 and set(_stems(measure)) <= stems_of_kind("light") | stems_of_kind("filler"):
        return ""
    # In "which month was highest", the word in focus is for the fields themselves.
    asked = (wording.focus > 0) & (not (ranks_fields and wording.has("which", "when")))
    return inquiry.no_label(inquiry.unknown & wording.content & ~wording.names & asked)


def other_dimension(inquiry: Inquiry) -> str:
    """How long or how far was asked, and nothing says that the field is a length."""
    wording, draft = inquiry.wording, inquiry.draft
    if not inquiry.is_of_list or draft.operation not in ("value", *_OF_ONE_MEASURE):
        return ""
    named = (_measure(inquiry).explains[wording.content] >= MATCHED).any()
    asked = wording.marked("extent")
    return "" if named or (asked & ~inquiry.left).any() else inquiry.no_label(asked)


def names_for_a_figure(inquiry: Inquiry) -> str:
    """What the drinks brought in is not a list of the drinks."""
    wording, draft = inquiry.wording, inquiry.draft
    if draft.operation != "list" or not wording.has("what", "much") or wording.has("which", "who", "list"):
        return ""
    across = draft.first.field
    if across.feature("figures") > 0.5 or (across.explains[wording.content] >= MATCHED).any():
        return ""
    return inquiry.no_reading(wording.marked("earning") & inquiry.left & ~wording.filler)


def summed_rate(inquiry: Inquiry) -> str:
    """Daily usage does not add up to usage, unless the table's own total adds it up."""
    figure = inquiry.draft.first
    if figure.reduction != "sum" or len(figure.field.members) != 1:
        return ""
    unsaid = set(_stems(figure.field)) - set(inquiry.wording.stems)
    records = figure.things.side
    if unsaid.isdisjoint(stems_of_kind("rate")) or not records.totals.any():
        return ""
    numbers = records.numbers(figure.field.at)
    if np.isclose(numbers[records.totals], np.nansum(numbers[~records.totals]), rtol=_ROUNDING).any():
        return ""
    return "The field that fits best holds a rate, which the table's own total does not add up."


def _measure(inquiry: Inquiry) -> Pick:
    """The fields that a reading of a list takes its figures from, also where it runs along one record."""
    figure = inquiry.draft.first
    return figure.things if figure.field.side is inquiry.scene.grid.things else figure.field


def _stems(pick: Pick) -> list[str]:
    return [word for header in pick.side.path(pick.at) for word in spelt_out(header.label)[0]]
