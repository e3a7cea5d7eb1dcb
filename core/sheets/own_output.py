"""How Cellcite knows its own output, so that it never reads an answer back as data."""

from .sheet import Sheet

ANSWERS_SHEET = "Answers"
ANSWERS_COLUMNS = ("Question", "Answer", "Live formula", "Reading", "Sources", "Time")

# Always true, so it serves as the rule of a highlight and as the test of a wrapped formula.
TAG = '"cellcite"="cellcite"'


def tagged(formula: str) -> str:
    """A formula with the same value, marked as an answer that was put among the user's own cells."""
    return f"=IF({TAG},{formula.removeprefix('=')})"


def is_own_formula(formula: str) -> bool:
    """Whether a formula is an inserted answer or a call of ASK. Readers give such cells as empty."""
    upper = formula.upper()
    return TAG in formula or "CELLCITE.ASK(" in upper or "CELLCITE_ASK(" in upper


def is_answers_sheet(sheet: Sheet) -> bool:
    """Known by its first row, so it may be renamed, and a user's own "Answers" sheet stays data."""
    return tuple(sheet.rows.get(1, ())[: len(ANSWERS_COLUMNS)]) == ANSWERS_COLUMNS
