"""Which lines and which drafts are right, going by a question's gold answer and cells."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from cellcite.core.errors import PlanError
from cellcite.core.plans.series import NOWHERE, Series, pack_cells, unpack
from cellcite.core.sheets.figures import Conventions, as_date, as_number
from cellcite.core.sheets.sheet import Workbook
from cellcite.plugins.local.captions import pairs_in
from cellcite.plugins.local.compose import plan_of
from cellcite.plugins.local.drafts import Draft
from cellcite.plugins.local.pick import Pick
from cellcite.plugins.local.ranking import Slate
from cellcite.plugins.local.side import LONG
from examples import Example

NAMING = {
    "winner",
    "kept_groups",
    "top_group",
    "top_table",
    "top_difference",
    "top_growth",
    "top_ratio",
    "choose",
}
CHECKING = {"compare", "exists", "exceeds"}
LUCKY = 30
SAME_CELLS = 0.6  # the overlap with the gold cells that tells a right reading from a lucky one


def is_right(items: Series, answer: list[Any]) -> bool:
    if len(items) > len(answer):
        return False
    got = list(zip(items.values, items.numbers * (np.nan if items.dated else 1), strict=True))
    same = np.array([[_same(value, number, gold) for gold in answer] for value, number in got])
    return bool(same.any(axis=0).all() and same.any(axis=1).all())


@lru_cache(maxsize=10_000, typed=True)
def _same(value: object, number: float, gold: Any) -> bool:
    figure = as_number(gold, Conventions())
    if figure is not None and not math.isnan(number):
        return math.isclose(number, figure, abs_tol=1e-5)
    if figure is not None and isinstance(value, str):
        return _words(value) == _words(f"{figure:g}")
    day = as_date(gold, Conventions())
    return (
        str(value)[:10] == day.isoformat()
        if day and not isinstance(value, str)
        else _words(value) == _words(gold) or bool(day and day == as_date(value, Conventions()))
    )


@lru_cache(maxsize=10_000, typed=True)
def _words(value: object) -> list[str]:
    return re.findall(r"\w+", str(value).casefold())


def right_drafts(example: Example, slate: Slate) -> np.ndarray:
    """Of the drafts with the gold answer, those that cite the gold cells, if any do."""
    answer, cells = example.row["answer"], example.cells
    if not answer:
        return _empty_cells(example, slate)
    gold = pack_cells(example.question.workbook, sorted(cells))
    holds = cache(partial(_holds, answer[0]))
    overlaps = np.full(len(slate.drafts), -1.0)
    for at, draft in enumerate(slate.drafts):
        draft = _by_code(draft, holds)
        if _could_give(draft, answer, holds):
            try:
                items = example.question.evaluate(plan_of(draft))
            except PlanError:
                continue
            if is_right(items, answer):
                overlaps[at] = _overlap(draft, items, gold, example.question.workbook)
    # Other cells may hold the same total, but a small number or a yes from other cells is luck.
    telling = answer[0] not in ("yes", "no") and answer[0] not in range(LUCKY)
    return overlaps >= (0 if telling and overlaps.max() < SAME_CELLS else SAME_CELLS)


def gives_answer(example: Example, draft: Draft) -> bool:
    answer = example.row["answer"]
    try:
        plan = plan_of(_by_code(draft, partial(_holds, answer[0]))) if answer else None
        return plan is not None and is_right(example.question.evaluate(plan), answer)
    except PlanError:
        return False


def _by_code(draft: Draft, holds: Callable[[Pick, Pick | None], bool]) -> Draft:
    """Where the gold answer gives things by their codes, a draft that gives their names is as right."""
    named = draft.label or draft.first.field
    side = named.side
    if draft.operation not in ("list", "winner") or named.at != side.describing or not side.is_coded:
        return draft
    coded = replace(named, members=np.array([side.naming]))
    if not holds(draft.first.things, coded):
        return draft
    return (
        replace(draft, label=coded)
        if draft.label
        else replace(draft, first=replace(draft.first, field=coded))
    )


def _empty_cells(example: Example, slate: Slate) -> np.ndarray:
    """Where the cell asked for is empty, the right draft is the one that finds it so."""
    features = slate.features
    fit = features["scores"] - 3 * features["left"]
    found = (features["is_value"] * features["figure_missing"] > 0) & ("empty" in example.row.get("why", ""))
    return found & (fit >= fit[found].max(initial=-99)) & (features["left_content_behind"] < 0.3)


def _could_give(draft: Draft, answer: list[Any], holds: Callable[[Pick, Pick | None], bool]) -> bool:
    """A quick test that spares most drafts from being run. `holds` is `_holds` for this answer."""
    operation, first = draft.operation, draft.first
    if draft.by:
        return len(answer) > 1
    if operation == "value" and isinstance(first.value, str) and pairs_in(first.value):
        return True
    if operation in CHECKING:
        return answer in (["yes"], ["no"])
    if operation in NAMING:
        unseen = first.stack or draft.part or (draft.label is None and operation == "top_group")
        seen = any(
            holds(pick, draft.label) for figure in draft.figures for pick in (figure.things, figure.field)
        )
        return draft.count <= len(answer) and bool(unseen or seen)
    if (
        operation in ("value", "list", "extreme", "both")
        and len(first.field.members) == 1
        and not first.stack
    ):
        enough = len(first.things.members) * len(draft.figures) >= len(answer)
        return enough and any(holds(figure.things, figure.field) for figure in draft.figures)
    wanted, estimate = as_number(answer[0], Conventions()), _estimate(draft)
    if wanted is None:
        return operation in ("list", "extreme")
    return math.isnan(estimate) or math.isclose(estimate, wanted, rel_tol=0.02, abs_tol=1e-3)


def _holds(gold: Any, pick: Pick, across: Pick | None) -> bool:
    """Whether the picked lines have the gold value in a field or, with none given, among their labels."""
    side = pick.side
    if across is None or across.at >= across.side.size:
        texts = {header.label for at in pick.members[:400].tolist() for header in side.path(at)}
        if any(_words(text) == _words(gold) for text in texts):
            return True
    if across is not None and across.side is side:
        return False
    fields = range(side.other.size, len(side.other.lines)) if across is None else [across.at]
    members = pick.members[pick.members < side.size]
    strips = [side.strip(at) for at in fields]
    values = {strip.values[at]: strip.numbers[at] for strip in strips for at in side.offsets[members]}
    return any(_same(value, number, gold) for value, number in values.items())


def _estimate(draft: Draft) -> float:
    """Roughly what a draft comes to, or NaN if only running it would tell."""
    for figure in draft.figures:
        merged = figure.scene.grid.table.sheet.merges and figure.things.side.size < 30 and not figure.is_cell
        if (
            figure.stack
            or figure.own
            or figure.things.side.size > LONG
            or len(figure.field.members) > 1
            or merged
        ):
            return math.nan
    one, two = draft.first.number, draft.figures[-1].number or math.nan
    estimates = {
        **dict.fromkeys(("sum", "mean", "count"), one),
        "size": -one,
        "add": one + two,
        "difference": one - two,
        "product": one * two,
        "ratio": one / two,
        "growth": (one - two) / abs(two),
        "shrinkage": abs((one - two) / two),
    }
    return estimates.get(draft.operation, math.nan)


def _overlap(draft: Draft, items: Series, gold: np.ndarray, workbook: Workbook) -> float:
    cited = set(items.cited().tolist()) - {NOWHERE}
    wanted = set(gold.tolist())
    if draft.first.reduction == "count" and draft.operation not in NAMING:
        along = 1 if draft.first.things.side.down else 2
        cited, wanted = ({unpack(workbook, key)[::along][:2] for key in keys} for keys in (cited, wanted))
    if draft.operation in ("exists", "distinct", "count_groups") and cited & wanted:
        return 1.0
    return 2 * len(cited & wanted) / (len(cited) + len(wanted)) if wanted else 1.0
