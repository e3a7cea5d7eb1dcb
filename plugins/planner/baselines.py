"""What the other reasoners are measured against: show a model everything, and take its word."""

import math
from collections.abc import Iterable, Iterator

from ...core.models.grid_text import grid_lines, literal
from ...core.models.model import ReplyError, count_tokens
from ...core.models.nested_tree import nested, tree_lines
from ...core.models.prompting import json_in, load_prompt
from ...core.question import Question, Verdict
from ...core.run import Run
from ...core.sheets.own_output import is_answers_sheet


def direct(question: Question, run: Run) -> Verdict:
    """Every cell of every sheet, in one prompt."""

    def lines() -> Iterator[str]:
        for sheet in map(question.workbook.sheet, question.sheets):
            if not is_answers_sheet(sheet):
                yield f"Sheet {literal(sheet.name)}"
                yield from grid_lines(sheet)

    return _ask(question, run, lines(), "The whole table")


def direct_tree(question: Question, run: Run) -> Verdict:
    """Every sheet's tree as an outline, in one prompt."""
    lines = (line for name in question.sheets for line in tree_lines(nested(question.tree(name)), name))
    return _ask(question, run, lines, "The whole tree")


def _ask(question: Question, run: Run, lines: Iterable[str], what: str) -> Verdict:
    system, ending = load_prompt(__file__, "direct"), f"\nQuestion: {literal(question.text)}"
    room, tokens, shown = run.context_size(), count_tokens(system + ending), []
    for line in lines:
        tokens += count_tokens(line)
        if tokens > room:  # A long sheet is refused without being written out.
            break
        shown.append(line)
    run.require_fit(tokens, what)
    values = run.ask("\n".join([*shown, ending]), _values_in, system=system)
    return Verdict(unverified=values, doubt="" if values else "The model found no answer in the workbook.")


def _values_in(reply: str) -> tuple[str | float, ...]:
    data = json_in(reply)
    if not isinstance(data, dict) or "answer" not in data:
        raise ReplyError('The reply lacks {"answer": [...]}.')
    values = data["answer"] if isinstance(data["answer"], list) else [data["answer"]]
    return tuple(_plain(value) for value in values if value is not None)


def _plain(value: object) -> str | float:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise ReplyError("Each value of the answer must be a number or a text.")
