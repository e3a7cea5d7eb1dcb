"""Which lines and which drafts are right, going by a question's gold answer and cells."""

import math
import re
from typing import Any

import numpy as np
from examples import Example

from cellcite.core.address import Cell
from cellcite.core.errors import PlanError
from cellcite.core.figures import Conventions, as_date, as_number
from cellcite.core.series import NOWHERE, Series, pack_cells
from cellcite.plugins.local.compose import plan_of
from cellcite.plugins.local.drafts import Draft, Figure
from cellcite.plugins.local.ranking import Slate

NAMING = {"winner", "top_group", "top_table", "top_difference", "top_growth", "top_ratio", "choose"}
CHECKING = {"compare", "exists", "exceeds"}
ANY_VALUE = {"value", "list", "both", "extreme"}
SAME_CELLS = 0.6  # the overlap with the gold cells that tells a right reading from a lucky one


def is_right(items: Series, answer: list[Any]) -> bool:
    if len(items) > len(answer):
        return False
    got = list(zip(items.values, items.numbers * (np.nan if items.dated else 1), strict=True))
    same = np.array([[_same(value, number, gold) for gold in answer] for value, number in got])
    return bool(same.any(axis=0).all() and same.any(axis=1).all())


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


def _words(value: object) -> list[str]:
    return re.findall(r"\w+", str(value).casefold())


def right_drafts(example: Example, slate: Slate) -> np.ndarray:
    """Of the drafts with the gold answer, those that cite the gold cells, if any do."""
    answer, cells = example.row["answer"], example.cells
    if not answer:
        return _empty_cells(example, slate)
    gold = pack_cells(example.question.workbook, sorted(cells))
    overlaps = np.full(len(slate.drafts), -1.0)
    for at, draft in enumerate(slate.drafts):
        if _could_give(draft, answer, cells):
            try:
                items = example.question.evaluate(plan_of(draft))
            except PlanError:
                continue
            if is_right(items, answer):
                overlaps[at] = _overlap(draft, items, gold)
    return overlaps >= (SAME_CELLS if overlaps.max() >= SAME_CELLS else 0)


def _empty_cells(example: Example, slate: Slate) -> np.ndarray:
    """Where the cell asked for is empty, the right draft is the one that finds it so."""
    features = slate.features
    fit = features["scores"] - 3 * features["left"]
    found = (features["is_value"] * features["figure_missing"] > 0) & ("empty" in example.row.get("why", ""))
    return found & (fit >= fit[found].max(initial=-99)) & (features["left_content_behind"] < 0.3)


def _could_give(draft: Draft, answer: list[Any], cells: set[Cell]) -> bool:
    """A quick test that spares most drafts from being run."""
    operation = draft.operation
    if (answer in (["yes"], ["no"])) != (operation in CHECKING) and operation not in (
        "value",
        "winner",
        "choose",
    ):
        return False
    numeric = not isinstance(answer[0], str)
    if operation in NAMING:
        return draft.count <= len(answer) and not (numeric and answer[0] % 1)
    if not numeric and operation not in ANY_VALUE | CHECKING and as_number(answer[0], Conventions()) is None:
        return False
    if operation == "value":
        return len(answer) == 1 and _same(draft.first.value, _number(draft.first), answer[0])
    if (
        operation == "list"
        or operation in CHECKING
        or not cells
        or draft.first.stack
        or draft.first.reduction in ("count", "distinct")
    ):
        return operation != "list" or len(answer) > 1 or not numeric
    if draft.second and not draft.first.is_cell:
        return True
    return any(_holds(figure, min(cells)) for figure in draft.figures) or (
        draft.first.reduction == "sum" and len(cells) == 1
    )


def _number(figure: Figure) -> float:
    number = as_number(figure.value, figure.scene.grid.table.sheet.conventions)
    return math.nan if number is None else number


def _holds(figure: Figure, cell: Cell) -> bool:
    picks = (figure.things, figure.field) if figure.things.side.down else (figure.field, figure.things)
    return all(line in pick.side.lines[pick.members] for line, pick in zip(cell[1:], picks, strict=True))


def _overlap(draft: Draft, items: Series, gold: np.ndarray) -> float:
    cited = set(items.cited().tolist()) - {NOWHERE}
    wanted = set(gold.tolist())
    if draft.first.reduction == "count" and draft.first.things.side.down:
        cited, wanted = ({key % (1 << 21) for key in keys} for keys in (cited, wanted))
    return 2 * len(cited & wanted) / (len(cited) + len(wanted)) if wanted else 1.0
