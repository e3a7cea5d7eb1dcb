"""Cells that a plan cannot use without a guess."""

import numpy as np

from .conditions import typed
from .display import unit_of
from .errors import PlanError
from .execute import Executor
from .figures import doubt_about, read_figure
from .pieces import Piece
from .plan import Aggregate, Condition, Field, Group, Plan, Rank, Select, conditions_of, walk
from .strip import Mask, Strip

_CURRENCY_SIGNS = frozenset("$€£¥₹₩₽₺")
# Number formats are parsed a row at a time, so a long column's are sampled.
_FORMATS_SAMPLED = 120


def refuse_guesses(plan: Plan, executor: Executor) -> None:
    """Raise `PlanError` on a figure or date that reads two ways, or on figures in several currencies."""
    for each in walk(plan):
        match each:
            case Select():
                ordered = [test for test in conditions_of(each) if _needs_order(test, executor)]
                for piece in executor.pieces(each):
                    if each is not plan:  # A lookup alone gives the text as it stands, with a note.
                        _refuse_two_ways(piece.strip, executor.met(piece, each))
                    for test in ordered:
                        _refuse_two_ways(piece.beside(test.field), piece.kept)
            case Group(_, of, Field(part=str()) as by):
                for piece in executor.pieces(of):
                    _refuse_two_ways(piece.beside(by), piece.kept)
        match each:
            case Aggregate("count" | "distinct") | Group("count" | "distinct"):
                pass
            case Aggregate(of=Select() as of) | Group(of=of) | Rank(Select() as of):
                _refuse_currencies([(piece, executor.met(piece, of)) for piece in executor.pieces(of)])


def _needs_order(condition: Condition, executor: Executor) -> bool:
    """Whether a condition reads its field as figures or dates."""
    is_relation = not condition.test.isalpha()
    return is_relation and not any(isinstance(typed(each), str) for each in executor.operands(condition))


def _refuse_two_ways(strip: Strip, chosen: Mask) -> None:
    if str not in strip.types:
        return
    codes = np.broadcast_to(strip.codes, chosen.shape)[chosen]
    is_used = np.bincount(codes, minlength=len(strip.distinct)) > 0
    for code in strip.readable:
        if is_used[code] and (doubt := doubt_about(strip.distinct[code], strip.sheet.conventions)):
            at = np.argmax(strip.codes == code)
            raise PlanError(f"In {strip.sheet.anchor(int(strip.rows[at]), int(strip.columns[at]))}, {doubt}")


def _refuse_currencies(chosen: list[tuple[Piece, Mask]]) -> None:
    signs = set()
    for piece, met in chosen:
        strip, at = piece.strip, np.flatnonzero(met & ~np.isnan(piece.strip.numbers))
        for i in at[:: len(at) // _FORMATS_SAMPLED + 1]:
            value, sheet = strip.values[i], strip.sheet
            figure = read_figure(value, sheet.conventions) if isinstance(value, str) else None
            style = sheet.style(int(strip.rows[i]), int(strip.columns[i]))
            signs.add(figure.unit if figure else unit_of(style.number_format))
    if len(signs := signs & _CURRENCY_SIGNS) > 1:
        raise PlanError(f"Those figures are in different currencies ({', '.join(sorted(signs))}).")
