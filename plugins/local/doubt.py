"""Why the best reading may not be what was asked, in a sentence for the user."""

from . import omissions, strangers
from .inquiry import Inquiry, short
from .likeness import MATCHED
from .ranking import Reading

_RIVAL_SHARE = 0.25  # of the best reading's chance

# In the order in which they explain best.
_OBJECTIONS = (
    strangers.near_miss,
    strangers.half_a_name,
    strangers.missing_time,
    omissions.dropped_bound,
    omissions.dropped_name,
    strangers.rival_name,
    lambda inquiry: inquiry.best.failure,
    strangers.empty_cell,
    strangers.other_date,
    omissions.dropped_qualifier,
    omissions.unnamed_field,
    omissions.other_table,
    omissions.plain_figure,
    omissions.wrong_kind,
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
        or ("The question can be read in more than one way." if torn else "")
        or inquiry.no_reading(inquiry.left & content)
        or "No reading fits the question well enough."
    )


def notes(inquiry: Inquiry) -> tuple[str, ...]:
    """Each header that was taken over its siblings unasked, and the words that were passed over."""
    passed_over = inquiry.unknown & inquiry.wording.content & (inquiry.scene.akin < MATCHED)
    found = [f"Assumed {short(each.label)}" for each in inquiry.unsaid if each.has_siblings]
    found.append(inquiry.say("Taken as background, as the table does not mention it: {}", passed_over))
    return tuple(filter(None, dict.fromkeys(found)))
