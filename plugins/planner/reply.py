"""The planner's reply: tagged lines, which spare a plan's quotes the escaping that JSON would need."""

import re
from dataclasses import dataclass

from ...core.models.model import ReplyError
from ...core.wording import shortened

REMARK_CHARACTERS = 240
MOST_PLANS = 3

_TAG = re.compile(r"^[ \t*#>`-]*(PLAN|NOTE|UNSURE|FIND|WHOLE)\**[:：]\**", re.MULTILINE | re.IGNORECASE)
_FENCE = re.compile(r"```\w*")
_FIGURE = re.compile(r"(?<![A-Za-z\d])\d[\d,.]*\d")
_HARMLESS_FIGURE = re.compile(r"(19|20)\d\d|[0-2]\d|3[01]")  # a year, or a part of a date
_LINK = re.compile(r"://|www\.|\w@\w")
_NOTHING = ("", "none", "n/a", "-")


@dataclass(frozen=True)
class Proposal:
    """What the model wrote, not yet checked."""

    plans: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    unsure: str | None = None
    find: str = ""
    whole: str = ""


def proposal_in(reply: str) -> Proposal:
    """Whatever comes before the first tag is the model thinking aloud. Raises `ReplyError`."""
    parts = _TAG.split(reply.rpartition("</think>")[2])[1:]
    found: dict[str, list[str]] = {"PLAN": [], "NOTE": [], "UNSURE": [], "FIND": [], "WHOLE": []}
    for tag, text in zip(parts[::2], parts[1::2], strict=True):
        paragraph = _FENCE.sub("", text).strip().partition("\n\n")[0].strip("` \r\n")
        if paragraph.lower().rstrip(".") not in _NOTHING or (tag.upper() == "UNSURE" and not found["PLAN"]):
            found[tag.upper()].append(paragraph)
    if not (found["PLAN"] or found["UNSURE"] or found["FIND"]):
        raise ReplyError("It has no line that starts with PLAN: or UNSURE:.")
    return Proposal(
        plans=tuple(dict.fromkeys(found["PLAN"]))[:MOST_PLANS],
        notes=tuple(found["NOTE"][:MOST_PLANS]),
        unsure=found["UNSURE"][0] if found["UNSURE"] else None,
        find=" ".join(found["FIND"])[:REMARK_CHARACTERS],
        whole=" ".join(found["WHOLE"][:1]),
    )


def remark(text: str, asked: str) -> str:
    """The model's own words as one short line, or "" if they might pass an uncited figure or a link on."""
    text = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    figures = (figure for figure in _FIGURE.findall(text) if figure not in asked)
    if _LINK.search(text) or not all(map(_HARMLESS_FIGURE.fullmatch, figures)):
        return ""
    return shortened(text, REMARK_CHARACTERS)
