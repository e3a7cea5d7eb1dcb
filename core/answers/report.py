"""One plan, four readings: its value, its cited cells, its live formula and what it means."""

from typing import Any

import numpy as np

from ..errors import PlanError
from ..plans.execute import Executor
from ..plans.formula import formula_of
from ..plans.plan import Group, Labels, Options, Plan, Rank
from ..plans.plan_text import format_plan
from ..plans.series import NOWHERE, unpack
from ..question import Candidate
from .ambiguity import refuse_guesses
from .answer import Reading
from .answer_text import number_format_of, plain_values, text_of, texts_of
from .citations import cited_keys, context_keys, references
from .notes import notes_on
from .plan_words import reading_of

BARS = 8


def report(candidate: Candidate, executor: Executor) -> Reading:
    """Run a candidate's plan. Raises `PlanError` when the sheet gives it no value."""
    plan, workbook = candidate.plan, executor.workbook
    items = executor.evaluate(plan)
    refuse_guesses(plan, executor)
    cited = cited_keys(plan, executor)
    formula = formula_of(plan, executor)
    notes = [*candidate.notes, *notes_on(plan, cited, executor)]
    if formula and formula.fixes_rows:
        notes.append("The formula follows the values in today's rows, but not which rows qualify.")
    return Reading(
        text=text_of(plan, items, executor),
        values=plain_values(items, executor),
        cells=references(cited, workbook),
        context=references(context_keys(plan, cited, executor), workbook),
        formula=formula.text if formula else None,
        reading=reading_of(plan, executor),
        notes=list(dict.fromkeys(notes)),
        confidence=round(candidate.confidence, 3),
        plan=format_plan(plan),
        number_format=number_format_of(items, executor),
        chart=_bars(plan, executor),
    )


def _bars(plan: Plan, executor: Executor) -> list[dict[str, Any]]:
    """The leading rivals of a ranked answer, or the groups of a grouped one."""
    field = plan.field if isinstance(plan, Labels) else None
    inner = plan.of if isinstance(plan, Labels) else plan
    if not isinstance(inner, Rank | Group | Options):
        return []
    rivals = executor.items(inner.of if isinstance(inner, Rank) else inner, every_total=True)
    rivals = rivals.take(~np.isnan(rivals.numbers))
    if rivals.dated or len(rivals) < 2:
        return []
    ascending = isinstance(inner, Rank) and not inner.largest
    rivals = rivals.take(np.argsort(rivals.numbers if ascending else -rivals.numbers, kind="stable")[:BARS])
    bars = []
    for i, text in enumerate(texts_of(rivals, executor)):
        try:
            name = executor.name_of(rivals, i, field)
        except PlanError:  # Bars without names would say nothing.
            return []
        cell = rivals.places[i] != NOWHERE and str(unpack(executor.workbook, rivals.places[i]))
        source = (cell or None) if isinstance(name, str) else str(name)
        bars.append(
            {
                "label": executor.name_text(name),
                "value": float(rivals.numbers[i]),
                "text": text,
                "cell": source,
            }
        )
    return bars
