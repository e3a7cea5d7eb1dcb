"""The few sheets that are worth showing a model, and the question as it is put beside them."""

from collections.abc import Collection

from ..question import Question
from .grid_text import literal, sampled_rows
from .terms import terms_of

SHEETS_SHOWN = 3
_SHEETS_NAMED = 30
_ROWS_SEARCHED = 300  # of each sheet, for the question's words
_RIVAL_SHARE = 0.6  # of the best sheet's score, for another to be shown too


def with_previous(question: Question) -> str:
    """Its text, after that of the question that it follows up."""
    return f"{question.previous.question} {question.text}" if question.previous else question.text


def sheets_about(question: Question) -> list[str]:
    """The few sheets that share the most telling words with the question. No tree is built to find them."""
    if len(question.sheets) == 1:
        return list(question.sheets)
    asked = terms_of(with_previous(question))
    found = {}
    for name in question.sheets:
        sheet = question.workbook.sheet(name)
        values = {value for row in sampled_rows(sheet, _ROWS_SEARCHED) for value in sheet.rows[row]}
        if values:
            found[name] = asked & terms_of(" ".join([name, *(str(v) for v in values if v is not None)]))
    weights = {word: 1 / max(1, sum(word in words for words in found.values())) for word in asked}
    scores = {
        name: sum(weights[word] for word in words) + len(asked & terms_of(name))
        for name, words in found.items()
    }
    ranked = sorted(scores, key=lambda name: -round(scores[name], 6))[:SHEETS_SHOWN]
    return [name for name in ranked if scores[name] >= _RIVAL_SHARE * scores[ranked[0]]]


def question_text(question: Question, shown: Collection[str] | None = None) -> str:
    """The question for a prompt, with the one that it follows up and the sheets that are not `shown`."""
    earlier = f" (it follows up {literal(question.previous.question)})" if question.previous else ""
    unseen = [literal(name) for name in question.sheets if shown is not None and name not in shown]
    if not unseen:
        return literal(question.text) + earlier
    names = ", ".join(unseen[:_SHEETS_NAMED]) + (", ..." if len(unseen) > _SHEETS_NAMED else "")
    warning = f"These sheets are not shown: {names}. If the question takes them in too, give no answer."
    return f"{literal(question.text)}{earlier}\n{warning}"
