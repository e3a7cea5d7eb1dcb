"""Highlights in the running Excel: the same tagged conditional formats as in a file and from the pane."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ...core.answers.answer import Answer
from ...core.sheets.address import Area
from ...core.sheets.own_output import TAG
from ..writeback.row import CONTEXT_FILL, SOURCE_FILL, highlights_of
from .dialects import Dialect

if TYPE_CHECKING:
    from xlwings import Book, ConditionalFormat, Sheet

# Each range is a rule of its own, made in several calls. A list of ranges would depend on the user's locale.
RULES_A_COLOUR = 200


def clear_highlights(book: "Book", dialect: Dialect) -> tuple[list[str], list[str]]:
    """The sheets whose highlights were removed, and the protected ones that keep theirs."""
    cleared, protected = [], []
    for sheet in book.sheets:
        if ours := list(_own_rules(sheet, dialect)):
            if dialect.get(sheet, "protect_contents"):
                protected.append(sheet.name)
                continue
            # From the last, since a rule is known by its place.
            for rule in reversed(ours):
                rule.delete()
            cleared.append(sheet.name)
    return cleared, protected


def _own_rules(sheet: "Sheet", dialect: Dialect) -> Iterator["ConditionalFormat"]:
    rules = sheet.cells.conditional_formats
    for number in range(1, len(rules) + 1):
        # A rule that Excel will not describe is none of ours.
        with suppress(KeyError, dialect.refusal()):
            rule = rules(number)
            if "".join((rule.formula or "").split()).removeprefix("=") == TAG:
                yield rule


def highlight(sheet: "Sheet", answer: Answer, dialect: Dialect) -> list[str]:
    """Paint an answer's cells in place of the last one's, and say what could not be painted."""
    clear_highlights(sheet.book, dialect)
    if dialect.get(sheet, "protect_contents"):
        return ["The sources are not highlighted, because their sheet is protected."]
    sources, context = highlights_of(answer)
    # A new rule outranks the earlier ones, so the sources come last.
    _paint(sheet, context, CONTEXT_FILL)
    _paint(sheet, sources, SOURCE_FILL)
    if len(sources) > RULES_A_COLOUR:
        return [f"Only the first {RULES_A_COLOUR} ranges of sources are highlighted."]
    return []


def _paint(sheet: "Sheet", areas: list[Area], fill: str) -> None:
    for area in areas[:RULES_A_COLOUR]:
        sheet.range(area.a1).conditional_formats.add_custom(f"={TAG}", fill_color=f"#{fill}")
