"""Nesting rows where no indent or bold shows how, with two small trained models.

One says whether a row opens a group, the other whether a later row is still in it.
benchmarks/layout/train.py trains both.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...core.forest import Forest
from ...core.sheets.address import Cell
from ...core.trees.tree import Doubt
from .amounts import Amounts
from .cues import Cues, Features, Floats, Ints, Lexicon, matrix
from .grid import Grid
from .outline import Entry, Role
from .peers import level_peers
from .words import is_deduction, is_remainder

DATA = Path(__file__).parent / "data"
_CONSIDERED = 0.05  # the chance of opening a group from which a row's extent is worked out
_NEGLIGIBLE = 0.03
_OPENS = 0.5
_MOST_PAIRS = 6_000
_UNSURE_ROW = 0.9  # a row less likely than this to be placed rightly is named in the doubt


@dataclass(frozen=True)
class Models:
    opens: Forest
    holds: Forest
    lexicon: Lexicon


@cache
def shipped_models() -> Models:
    lexicon = json.loads((DATA / "lexicon.json").read_text(encoding="utf-8"))
    return Models(Forest.load(DATA / "opens.npz"), Forest.load(DATA / "holds.npz"), lexicon)


def guess_nesting(grid: Grid, rows: list[Entry], columns: list[int]) -> tuple[Doubt, ...]:
    """Give each of the sections and records `rows` its parent, and say how far that is a guess."""
    models = shipped_models()
    cues = Cues(grid, rows, columns, models.lexicon)
    opens = chances(models.opens, cues.opening())
    opens[[_heads_nothing(cues, at) for at in range(len(opens))]] = 0
    holds = _holding(models.holds, cues, opens)
    stack: list[int] = []
    for at, entry in enumerate(rows):
        del stack[_depth([holds[parent, at] for parent in stack]) :]
        if at and opens[at - 1] > _OPENS:
            stack.append(at - 1)
        entry.parent = rows[stack[-1]] if stack else None
    level_peers(Amounts(grid, [entry for entry in rows if entry.role is Role.RECORD], columns), rows)
    return _doubts(grid, rows, holds)


def _heads_nothing(cues: Cues, at: int) -> bool:
    """Whether a row is a total before a deduction, or an "Unknown" that no sum or pattern makes a group."""
    entry = cues.rows[at]
    if entry.claim and is_deduction(cues.rows[at + 1].label):
        return entry.role is Role.RECORD
    is_group = cues.runs.end[at] > at or cues.again[at + 1] or cues.before[at + 1]
    return entry.role is Role.RECORD and is_remainder(entry.label) and not is_group


def chances(forest: Forest, features: Features) -> Floats:
    odds_against: Floats = np.exp(-forest.predict(matrix(features, forest.names)))
    return 1 / (1 + odds_against)


def _holding(forest: Forest, cues: Cues, opens: Floats) -> Floats:
    """By parent and row, the chance that the row is under it if the row before is, or is the parent."""
    count = cues.count
    holds = np.zeros((count, count))
    holds[np.arange(count - 1), np.arange(1, count)] = opens
    candidates = np.flatnonzero(opens > _CONSIDERED)
    parent, row = _pairs(candidates, count)
    if len(row):
        holds[parent, row] = chances(forest, cues.holding(parent, row, opens))
    return holds


def _pairs(candidates: Ints, count: int) -> tuple[Ints, Ints]:
    """Each candidate with the rows after its first child. Of many, only the first two reach far."""
    reach = max(20, _MOST_PAIRS // max(1, len(candidates)))
    pairs = [
        (parent, row)
        for rank, parent in enumerate(candidates.tolist())
        for row in range(parent + 2, count if rank < 2 else min(count, parent + reach))
    ]
    found = np.array(pairs, np.intp).reshape(-1, 2)
    return found[:, 0], found[:, 1]


def _depth(holds: list[float]) -> int:
    """How many of the open groups most likely go on. A group that ends takes those inside it along."""
    best, best_chance, reached = 0, -1.0, 1.0
    for depth, chance in enumerate([*holds, 0.0]):
        if reached * (1 - chance) > best_chance:
            best, best_chance = depth, reached * (1 - chance)
        reached *= chance
    return best


def _doubts(grid: Grid, rows: list[Entry], holds: Floats) -> tuple[Doubt, ...]:
    later = np.triu(np.ones(holds.shape, np.bool_), 1)
    under = np.where(later, holds, 1.0).cumprod(axis=1) * later
    under[under < _NEGLIGIBLE] = 0
    position = {entry: at for at, entry in enumerate(rows)}
    chosen = np.zeros(holds.shape, np.bool_)
    for at, entry in enumerate(rows):
        chosen[[position[ancestor] for ancestor in entry.ancestors], at] = True
    right = np.where(chosen, under, 1 - under).prod(axis=0)
    records = [at for at, entry in enumerate(rows) if entry.role is Role.RECORD]
    cells = tuple(
        Cell(grid.sheet.name, rows[at].row.number, rows[at].level[0])
        for at in records
        if right[at] < _UNSURE_ROW
    )
    reason = "No indent or bold shows how the rows nest, so the parents of {} are a guess. Check their paths."
    return (Doubt(cells, reason, float(1 - right[records].mean())),) if cells else ()
