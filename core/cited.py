"""A model's answer, taken only as a plan over cells, and the sheets that are worth showing it."""

import math
import re
from collections.abc import Iterator
from typing import Any

from .errors import InputError, PlanError
from .figures import Conventions, as_number
from .model import ReplyError
from .plan import Arithmetic, Constant, Labels, Plan, Quote, Select, children, walk
from .question import Question
from .series import Series
from .syntax import parse_plan
from .values import folded
from .views import literal, sampled_rows

SHEETS_SHOWN = 3
_ROWS_SEARCHED = 300  # of each sheet, for the question's words
_RIVAL_SHARE = 0.6  # of the best sheet's score, for another to be shown too
# What a plan may calculate with although the question does not spell it: small counts and changes of unit.
_FACTORS = frozenset({*range(1, 13), 24, 30, 52, 60, 365, 3600, *(10.0**power for power in range(-9, 13))})
_FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_BARE_ADDRESS = re.compile(r"""(('[^'!]+'|[^'"!(\[]+)!)?[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?""")
_STEM_LETTERS = 5


def words_of(text: str) -> set[str]:
    """Rough stems, and Chinese character by character: enough to tell which texts a question is near."""
    return {word[:_STEM_LETTERS] if word.isalpha() else word for word in _WORD.findall(folded(text))}


def sheets_about(question: Question) -> list[str]:
    """The few sheets that share the most telling words with the question. No tree is built to find them."""
    if len(question.sheets) == 1:
        return list(question.sheets)
    asked = words_of(question.text + " " + (question.previous.question if question.previous else ""))
    found = {}
    for name in question.sheets:
        sheet = question.workbook.sheet(name)
        values = {value for row in sampled_rows(sheet, _ROWS_SEARCHED) for value in sheet.rows[row]}
        if values:
            found[name] = asked & words_of(" ".join([name, *(str(v) for v in values if v is not None)]))
    weights = {word: 1 / max(1, sum(word in words for words in found.values())) for word in asked}
    scores = {
        name: sum(weights[word] for word in words) + len(asked & words_of(name))
        for name, words in found.items()
    }
    ranked = sorted(scores, key=lambda name: -round(scores[name], 6))[:SHEETS_SHOWN]
    return [name for name in ranked if scores[name] >= _RIVAL_SHARE * scores[ranked[0]]]


def question_text(question: Question) -> str:
    """The question for a prompt, with the one that it follows up."""
    earlier = f" (it follows up {literal(question.previous.question)})" if question.previous else ""
    return literal(question.text) + earlier


def checked_plan(written: str, question: Question, home: str) -> Plan:
    """A model's plan, if it runs and its figures are the sheet's or the question's. Raises `PlanError`."""
    try:
        plan = parse_plan(written, home)
        asked = [float(figure.replace(",", "")) for figure in _FIGURE.findall(question.text)]
        for figure in _own_figures(plan):
            if not _is_given(abs(figure), asked):
                raise PlanError(f"The figure {figure:g} is not in the question. Name the cell that holds it.")
        question.evaluate(plan)
    except InputError as error:
        raise PlanError(str(error)) from error
    return plan


def _own_figures(plan: Plan) -> Iterator[float]:
    """The constants that would go into a result. One in a condition only chooses cells, as does a zero."""
    for parent in walk(plan):
        for child in () if isinstance(parent, Select) else children(parent):
            figure = child.value if isinstance(child, Constant) else None
            if isinstance(figure, float) and (figure or isinstance(parent, Arithmetic)):
                yield figure


def _is_given(figure: float, asked: list[float]) -> bool:
    """A figure in the question also gives its multiples of ten, and 5% gives 0.95 and 1.05."""
    forms = [each * 10.0**power for each in asked for power in range(-3, 10)]
    forms += [1 + sign * each / 100 for each in asked for sign in (1, -1)]
    return any(math.isclose(figure, form) for form in (*_FACTORS, *forms))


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
    if items.dated or not words_of(stated):
        return
    if figure is None:
        agrees = not words_of(stated).isdisjoint(words_of(held)) or not any(map(str.isalpha, held))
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
