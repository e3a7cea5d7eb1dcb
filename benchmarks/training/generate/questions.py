"""Lines of questions.jsonl: a template chosen, filled, answered and typed."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .answer_crosstabs import answer_crosstab
from .answer_registers import answer_register
from .ask_crosstabs import CrosstabDraft
from .ask_registers import RegisterDraft
from .crosstabs import Crosstab
from .drafts import Found, Unsuitable, require
from .registers import Register
from .wording import Section, Voice, split

UNANSWERABLE = 0.12
OWN_WORDING = 0.4
NAMES_ITS_SHEET = 0.08
TEMPLATES_TRIED = 40
TRIES_OF_EACH = 12
# The corpus's kind for an operation or its variant after the colon, first match first; else arithmetic.
KINDS = {
    "extreme": ("extreme", "rank", "best", "mover"),
    "aggregate": ("sum", "mean", "median", "count", "distinct", "span", "add"),
    "compare": ("check", "either", "exceeds", "rose"),
    "list": ("list", "meeting", "having", "under", "along"),
    "lookup": ("get", "both"),
}
Question = dict[str, Any]


@dataclass(frozen=True)
class Subject:
    """A drawn table, with its domain's own templates and the language's general ones for its shape.

    `owner` is a name that is harmless as background, and `sheet` holds the whole table, if one does.
    """

    table: Register | Crosstab
    own: Section
    general: Section
    domain: str = ""
    owner: str = ""
    sheet: str = ""


def ask(subjects: list[Subject], count: int, voice: Voice) -> list[Question]:
    """Up to `count` questions, no two of which ask the same thing."""
    asked: dict[str, Question] = {}
    for _ in range(count):
        spoilt = voice.chance(UNANSWERABLE)
        for _ in range(TEMPLATES_TRIED):
            with suppress(Unsuitable):
                question = _question(voice.rng.choice(subjects), voice, spoilt)
                facts = repr((question["op"], question["answer"], question.get("cells")))
                require(asked.setdefault(question["question"] if spoilt else facts, question) is question)
                break
    return list(asked.values())


def _question(subject: Subject, voice: Voice, spoilt: bool) -> Question:
    """Try one template a few times, so that those which seldom fit are not crowded out."""
    templates = subject.own if subject.own and voice.chance(OWN_WORDING) else subject.general
    require(templates)
    lines = [(heading, line) for heading, text in templates.items() for line in split(text, "\n")]
    heading, template = voice.rng.choice(lines)
    for _ in range(TRIES_OF_EACH):
        with suppress(Unsuitable):
            return _attempt(subject, heading, template, voice, spoilt)
    raise Unsuitable


def _attempt(subject: Subject, heading: str, template: str, voice: Voice, spoilt: bool) -> Question:
    table = subject.table
    operation, *arguments = heading.split()
    draft: RegisterDraft | CrosstabDraft
    # A spoilt question is worked out too, or nonsense that no answerable one has would give it away.
    if isinstance(table, Register):
        draft = RegisterDraft(table, arguments, voice, spoilt)
        text, found = draft.write(template), answer_register(draft, operation)
    else:
        draft = CrosstabDraft(table, arguments, voice, spoilt)
        text, found = draft.write(template), answer_crosstab(draft, operation)
    require(bool(draft.flaw) == spoilt)
    if subject.owner and voice.chance(float(table.about.get("background", 0.04))):
        text = voice.say("background", text).replace("OWNER", subject.owner)
    question = {"question": voice.typed(text, table.names), "domain": subject.domain, "op": operation}
    if subject.sheet and voice.chance(NAMES_ITS_SHEET):
        question["sheet"] = subject.sheet
    if spoilt:
        return question | {"kind": "unanswerable", "answer": [], "cells": [], "why": draft.flaw}
    return question | _gold(operation, found)


def _gold(operation: str, found: list[Found]) -> Question:
    cells = list(dict.fromkeys(cell for item in found for cell in item.cells))
    parts = set(operation.split(":"))
    kind = next((kind for kind, names in KINDS.items() if parts.intersection(names)), "arithmetic")
    if len({cell.sheet for cell in cells}) > 1:
        kind = "cross-sheet"
    elif kind == "lookup" and len(cells) > len(found):
        kind = "aggregate"
    gold: Question = {"kind": kind, "answer": [item.stored for item in found]}
    return gold | ({"cells": [str(cell) for cell in cells]} if all(item.cells for item in found) else {})
