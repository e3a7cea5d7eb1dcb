"""Cells that a plan cannot use without a guess."""

import re
from collections.abc import Iterator
from datetime import date

import numpy as np

from ..errors import PlanError
from ..plans.conditions import DOTTED, typed_for
from ..plans.execute import Executor
from ..plans.pieces import Piece
from ..plans.plan import (
    Aggregate,
    Arithmetic,
    Condition,
    Field,
    Group,
    Keep,
    Plan,
    Rank,
    Select,
    Size,
    children,
    conditions_of,
    walk,
)
from ..plans.strip import Mask, Strip
from ..sheets.address import Cell
from ..sheets.currencies import CODES, SIGNS
from ..sheets.figures import doubt_about
from .mixing import refuse_mixed_units

# Such as "2.5k", "approx. $300", "10-20" and "12 boxes (est)", but no ordinal and no sentence.
_LIKE_A_FIGURE = re.compile(
    rf"""(?:(?:[-+−(~≈<>≤≥=\s{SIGNS}]|{CODES}|[a-z]{{1,2}}\$|approx\.?|about|ca?\.|est\.?|over|under)){{0,6}}
    \.?\d++(?!st|nd|rd|th\b).{{0,24}}""",
    re.IGNORECASE | re.VERBOSE,
)
_BIRTH = re.compile(r"birth|\bborn\b|\bd\.?o\.?b\b|geb(?:urt|oren)|naissance|nacimiento|nascita|出生", re.I)


def refuse_guesses(plan: Plan, executor: Executor) -> None:
    """Raise `PlanError` on a figure or date that reads two ways or not at all, or on a mix of units."""
    for each in walk(plan):
        match each:
            case Select():
                for piece in executor.pieces(each):
                    met = executor.met(piece, each)
                    if each is not plan:  # A lookup alone gives the text as it stands, with a note.
                        _refuse_two_ways(piece.strip, met)
                    _refuse_unborn(piece, piece.strip, met)
                    for condition in conditions_of(each):
                        _refuse_untestable(piece, each, condition, executor)
            case Group(_, of, Field(part=str()) as by):
                for piece in executor.pieces(of):
                    _refuse_two_ways(piece.beside(by), piece.kept)
                    _refuse_unborn(piece, piece.beside(by), piece.kept)
        for select in _read_as_figures(each):
            for piece in executor.pieces(select):
                _refuse_unread(piece.strip, executor.met(piece, select))
    refuse_mixed_units(plan, executor)


def _read_as_figures(plan: Plan) -> Iterator[Select]:
    """The selections of which a step uses the figures and leaves out the rest."""
    counts = isinstance(plan, Aggregate | Group) and plan.op in ("count", "distinct")
    if isinstance(plan, Aggregate | Group | Rank | Arithmetic | Keep | Size) and not counts:
        yield from (child for child in children(plan) if isinstance(child, Select))


def _refuse_untestable(piece: Piece, select: Select, condition: Condition, executor: Executor) -> None:
    if condition.test.isalpha():
        return
    strip = piece.beside(condition.field)
    operands = [typed_for(strip, condition.test, each) for each in executor.operands(condition)]
    if any(isinstance(each, str) for each in operands):
        return
    _refuse_two_ways(strip, piece.kept)
    others = tuple(each for each in select.where if isinstance(each, Condition) and each is not condition)
    at_stake = executor.met(piece, Select(select.areas, others))
    _refuse_unborn(piece, strip, at_stake)
    if condition.test in ("=", "!="):
        _refuse_twins(strip, [each for each in executor.operands(condition) if isinstance(each, int | float)])
    elif not np.isnan(strip.numbers).all():
        _refuse_unread(strip, at_stake)


def _place(strip: Strip, chosen: Mask) -> tuple[Cell, object]:
    """The first chosen cell, and its value."""
    at = int(np.argmax(chosen)) if len(strip.values) > 1 else 0
    return strip.sheet.anchor(int(strip.rows[at]), int(strip.columns[at])), strip.values[at]


def _refuse_two_ways(strip: Strip, chosen: Mask) -> None:
    if str not in strip.types:
        return
    codes = np.broadcast_to(strip.codes, chosen.shape)[chosen]
    is_used = np.bincount(codes, minlength=len(strip.distinct)) > 0
    for code in strip.readable:
        if is_used[code] and (doubt := doubt_about(strip.distinct[code], strip.sheet.conventions)):
            at = np.argmax(strip.codes == code)
            raise PlanError(f"In {strip.sheet.anchor(int(strip.rows[at]), int(strip.columns[at]))}, {doubt}")


def _refuse_unread(strip: Strip, chosen: Mask) -> None:
    """A word such as "TBC" can be left out of a sum. A figure in a spelling that we cannot read cannot."""
    if str not in strip.types:
        return
    texts = chosen & np.isnan(strip.numbers) & np.isnan(strip.days)
    if texts.any():
        texts &= strip.where(lambda v: isinstance(v, str) and bool(_LIKE_A_FIGURE.fullmatch(v.strip())))
    if texts.any():
        cell, text = _place(strip, texts)
        raise PlanError(f'In {cell}, "{str(text).strip()}" looks like a figure but cannot be read as one.')


def _refuse_twins(strip: Strip, figures: list[int | float]) -> None:
    """The figure 1.1 does not say which of the codes "1.1" and "1.10" is meant."""
    for figure in figures if str in strip.types else ():
        labels = {strip.labels[code] for code in np.unique(strip.codes[strip.numbers == figure])}
        if len(twins := sorted(filter(DOTTED.fullmatch, labels))) > 1:
            raise PlanError(f'The sheet has "{twins[0]}" and "{twins[1]}", which may be different codes.')


def _refuse_unborn(piece: Piece, strip: Strip, chosen: Mask) -> None:
    """A date of birth in the future was typed with a two-digit year, and read in the wrong century."""
    row, column = strip.area.bottom, strip.area.right
    table = piece.tree.table_at(row, column)
    if table is None:
        return
    path = table.column_path(column) + (table.row_path(row) if table.kind in ("form", "sideways") else ())
    if any(_BIRTH.search(header.label) and "expected" not in header.label.lower() for header in path):
        future = chosen & (strip.days > date.today().toordinal())
        if future.any():
            cell, _ = _place(strip, future)
            raise PlanError(f"In {cell}, the date of birth reads as a future one. Give its year four digits.")
