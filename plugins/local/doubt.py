"""Why the best reading may not be what was asked, in a sentence for the user."""

from . import measures, omissions, strangers
from .inquiry import Inquiry, short
from .likeness import MATCHED
from .pick import LINE
from .ranking import Reading

_NAMING = ("winner", "choose", "top_group", "top_table", "top_difference", "top_growth", "top_ratio")
_RIVAL_SHARE = 0.25  # of the best reading's chance

# In the order in which they explain best.
_OBJECTIONS = (
    strangers.near_miss,
    strangers.opposite_word,
    strangers.half_a_name,
    strangers.missing_time,
    omissions.dropped_day_or_year,
    strangers.other_day,
    omissions.dropped_bound,
    omissions.one_band_for_several,
    omissions.dropped_name,
    strangers.rival_name,
    strangers.absent_sibling,
    omissions.dropped_value,
    omissions.dropped_sort,
    omissions.dropped_value_elsewhere,
    strangers.passing_mention,
    lambda inquiry: inquiry.best.failure,
    strangers.empty_cell,
    strangers.other_date,
    omissions.dropped_qualifier,
    omissions.unnamed_field,
    omissions.other_table,
    omissions.plain_figure,
    omissions.quantity_for_money,
    measures.absent_measure,
    measures.other_dimension,
    measures.names_for_a_figure,
    measures.summed_rate,
    omissions.none_of,
    omissions.explanation,
    omissions.other_field,
    omissions.part_of_a_list,
)


def objection(inquiry: Inquiry) -> str:
    """What makes the answer unsure however well the reading ranks, if anything does."""
    return next(filter(None, (check(inquiry) for check in _OBJECTIONS)), "")


def hesitation(inquiry: Inquiry, rival: Reading | None) -> str:
    """The likeliest cause of a confidence below the bar."""
    content = inquiry.wording.content
    torn = rival is not None and rival.chance > _RIVAL_SHARE * inquiry.best.chance
    return (
        inquiry.no_label(inquiry.unknown & content)
        or (
            f"The question can be read in more than one way.{_choice(inquiry, rival)}"
            if rival and torn
            else ""
        )
        or inquiry.no_reading(inquiry.left & content)
        or "No reading fits the question well enough."
    )


def _choice(inquiry: Inquiry, rival: Reading) -> str:
    """Where two readings differ in a single row or column: "Budget" or "Actual"?"""
    one, two = inquiry.draft, inquiry.slate.drafts[rival.at]
    differing = {pair for pair in zip(one.picks, two.picks, strict=True) if pair[0] is not pair[1]}
    if one.operation != two.operation or len(differing) != 1:
        return ""
    picks = differing.pop()
    if any(pick.shape != LINE for pick in picks):
        return ""
    mine, theirs = ([header.label for header in pick.side.path(pick.at)] for pick in picks)
    names = [
        short(" ".join(each for each in own if each not in other))
        for own, other in ((mine, theirs), (theirs, mine))
    ]
    return f' Did you mean "{names[0]}" or "{names[1]}"?' if all(names) else ""


def notes(inquiry: Inquiry) -> tuple[str, ...]:
    """Each header that was taken over its siblings unasked, and the words that were passed over."""
    passed_over = inquiry.unknown & inquiry.wording.content & (inquiry.scene.akin < MATCHED)
    if inquiry.draft.operation in _NAMING:  # the "region" of "which region" is what the answer is
        passed_over &= inquiry.wording.focus == 0
    found = [f"Assumed {short(each.label)}" for each in inquiry.unsaid if each.has_siblings]
    found.append(inquiry.say("Taken as background, as the table does not mention it: {}", passed_over))
    return tuple(filter(None, dict.fromkeys(found)))
