"""Multi-pathway arbitration, then the answer.

The paper has the model write a refined text. Here it picks lines of the two pathways by number, so the
text keeps its addresses and no value can change on the way.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.models.model import ReplyError
from ...core.models.model_plans import plan_in, reply_form, verdict_on
from ...core.models.prompting import json_in, load_prompt
from ...core.models.shown_sheets import question_text, sheets_about
from ...core.question import Question, Verdict
from ...core.run import Run
from ...core.trees.tree import Table
from .pathways import column_first, fitting, heading, row_first

CONFIDENCE = 0.85  # about the accuracy that the paper's judges give it


class _Line(NamedTuple):
    name: str  # "r#3" or "c#2", which is no address
    heading: str
    text: str


def reason(question: Question, run: Run) -> Verdict:
    tables = [table for name in sheets_about(question) for table in question.tree(name).tables]
    if not tables:
        return Verdict(doubt="No table was found to ask.")
    home = tables[0].sheet.name
    asked = question_text(question, {table.sheet.name for table in tables})
    chosen = _arbitrated(tables, home, asked, run)
    if not chosen:
        return verdict_on(None, CONFIDENCE, question)
    context = "\n".join(_under_headings(iter(chosen), numbered=False))
    prompt = load_prompt(__file__, "answer", reply_form=reply_form(), context=context, question=asked)
    plan = run.ask(prompt, lambda reply: plan_in(json_in(reply), question, home))
    return verdict_on(plan, CONFIDENCE, question)


def _arbitrated(tables: list[Table], home: str, asked: str, run: Run) -> list[_Line]:
    pathways = fitting(_under_headings(_lines(tables, home), numbered=True), run)
    prompt = load_prompt(__file__, "arbitrate", pathways=pathways, question=asked)
    run.require_fit(prompt)
    run.step("Arbitrating between the row-first and column-first texts")
    lines = list(_lines(tables, home))
    names = [line.name for line in lines]

    def read(reply: str) -> list[_Line]:
        match json_in(reply):
            case {"lines": list(picked)} if all(name in names for name in picked):
                return [line for line in lines if line.name in picked]
        raise ReplyError('The reply must be JSON such as {"lines": ["r#2", "c#3"]}, with names of lines.')

    return run.ask(prompt, read)


def _lines(tables: list[Table], home: str) -> Iterator[_Line]:
    counts = {"r": 0, "c": 0}
    for table in tables:
        above = heading(table, home)
        for letter, pathway in (("r", row_first), ("c", column_first)):
            for text in pathway(table, home):
                counts[letter] += 1
                yield _Line(f"{letter}#{counts[letter]}", above, text)


def _under_headings(lines: Iterator[_Line], *, numbered: bool) -> Iterator[str]:
    last = None
    for line in lines:
        if line.heading != last:
            yield (last := line.heading)
        yield f"{line.name} {line.text}" if numbered else line.text
