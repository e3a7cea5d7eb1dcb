"""A model's answer, taken only as a plan over cells."""

import re
from typing import Any

from ..errors import InputError, PlanError
from ..plans.plan import Labels, Plan, Quote, Select
from ..plans.series import Series
from ..plans.syntax import parse_plan
from ..question import Candidate, Question, Verdict
from ..sheets.figures import Conventions, as_number
from ..sheets.values import folded
from .grid_text import literal
from .model import ReplyError
from .plan_doubts import require_known_constants, scrutinise
from .prompting import load_prompt
from .shown_sheets import with_previous
from .terms import terms_of

_FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?")
_BARE_ADDRESS = re.compile(r"""(('[^'!]+'|[^'"!(\[]+)!)?[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?""")


def verdict_on(plan: Plan | None, confidence: float, question: Question) -> Verdict:
    """A model's plan, in doubt if it passes over a label that the question names."""
    if plan is None:
        return Verdict(doubt="The model found no cells that answer the question.")
    doubt = scrutinise(plan, question, question.text).doubt
    return Verdict((Candidate(plan, confidence / 2 if doubt else confidence),), doubt)


def checked_plan(written: str, question: Question, home: str) -> Plan:
    """A model's plan, if it runs and its figures are the sheet's or the question's. Raises `PlanError`."""
    try:
        plan = parse_plan(written, home)
        require_known_constants(plan, with_previous(question))
        question.evaluate(plan)
    except InputError as error:
        raise PlanError(str(error)) from error
    return plan


def reply_form() -> str:
    """The part of a prompt that asks for what `plan_in` reads."""
    return load_prompt(__file__, "reply_form")


def plan_in(reply: Any, question: Question, home: str) -> Plan | None:
    """The plan of a JSON reply with a "plan" and an "answer"; None when the model says that it has none.

    The stated answer is never used. It only shows up a lookup that names the wrong cell.
    """
    if not isinstance(reply, dict) or "plan" not in reply:
        raise ReplyError('The reply must be a JSON object with a "plan" that names the cells, or null.')
    written = reply["plan"]
    if written is None or written == "null":
        return None
    plan = checked_plan(_with_quotes(written), question, home)
    if isinstance(plan, Select | Labels | Quote) and isinstance(reply.get("answer"), str | int | float):
        _require_agreement(str(reply["answer"]), question.evaluate(plan))
    return plan


def _with_quotes(written: object) -> str:
    """A bare address is a plan too."""
    return repr(written) if _BARE_ADDRESS.fullmatch(str(written)) else str(written)


def _require_agreement(stated: str, items: Series) -> None:
    held = " ".join(map(str, items.values[:1_000]))
    figure = as_number(stated, Conventions())
    if items.dated or not any(map(str.isalnum, stated)):
        return
    if figure is None:
        alike = folded(stated) in folded(held) or not terms_of(stated).isdisjoint(terms_of(held))
        agrees = alike or not any(map(str.isalpha, held))
    else:
        figures = [*items.numbers.tolist(), *(float(each.replace(",", "")) for each in _FIGURE.findall(held))]
        decimals = len(stated.partition(".")[2].rstrip("%) "))
        agrees = any(
            abs(abs(each) * scale - abs(figure)) <= 0.51 * 10**-decimals / (100 if "%" in stated else 1)
            for each in figures
            for scale in (1, 100, 0.01, 1e3, 1e4, 1e6, 1e9)
        )
    if not agrees:
        raise PlanError(f"The plan's cells hold {literal(held, 80)}, not the answer {literal(stated, 80)}.")
