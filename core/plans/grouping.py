"""Items gathered by a field's values, and two lists lined up side by side."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from operator import itemgetter

import numpy as np

from ..errors import PlanError
from ..sheets.address import Cell
from ..sheets.dates import ENGLISH_MONTHS
from ..sheets.sheet import Workbook
from . import compute
from .conditions import date_parts
from .pieces import Piece
from .plan import DatePart, Field, Reduction
from .series import NOWHERE, Series, pack_strip, unpack
from .strip import Ints, Mask, label_of

# Spelled out because the calendar module follows the machine's locale.
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_NO_GROUP = -1


def period_name(part: DatePart, number: float) -> str:
    """What a part of a date is called: "March", "Q1", "Monday", "2024"."""
    names = {"month": ENGLISH_MONTHS, "weekday": _WEEKDAYS, "quarter": "Q1 Q2 Q3 Q4"}.get(part, "").split()
    return names[int(number) - 1] if 1 <= number <= len(names) else f"{number:g}"


def grouped(
    op: Reduction, items: Series, chosen: list[tuple[Piece, Mask]], by: Field | None, workbook: Workbook
) -> Series:
    """One reduction for each value of `by`. `items` are the `chosen` cells, in their order."""
    known: dict[str, int] = {}
    codes = np.concatenate([_codes(piece, by, known)[met] for piece, met in chosen])
    keys = np.concatenate([_key_cells(piece, by, workbook)[met] for piece, met in chosen])
    usable = codes != _NO_GROUP
    if op == "count" and chosen[0][0].holds_labels:
        items = replace(items, cells=items.places)
    elif op != "count":
        usable &= ~items.missing if op == "distinct" else ~np.isnan(items.numbers)
    at = np.flatnonzero(usable)
    if any(piece.strip.borrows for piece, _ in chosen):
        at = at[
            np.sort(np.unique(np.column_stack([codes[at], items.cells[at]]), axis=0, return_index=True)[1])
        ]
    if not len(at):
        raise PlanError("Nothing in the sheet meets those conditions.")
    # numpy sorts short integers by radix, which is several times quicker.
    at = at[np.argsort(codes[at].astype(np.min_scalar_type(len(known))), kind="stable")]
    edges = [0, *(np.flatnonzero(np.diff(codes[at])) + 1).tolist(), len(at)]
    groups = sorted((at[start:stop] for start, stop in pairwise(edges)), key=itemgetter(0))
    labels = list(known)
    names: list[Cell | str] = [
        labels[codes[members[0]]] if by and by.part else unpack(workbook, keys[members[0]])
        for members in groups
    ]
    firsts = items.places[[members[0] for members in groups]]
    return replace(_reduce_each(op, items, groups), names=names, places=firsts)


def _reduce_each(op: Reduction, items: Series, groups: list[Ints]) -> Series:
    """Counts, sums and means skip the general way, as there can be a group for every row."""
    sources = [items.cells[members] for members in groups]
    if op == "count":
        return Series.computed(
            [len(members) for members in groups], [NOWHERE] * len(groups), sources, "plain"
        )
    if op in ("sum", "mean") and not items.dated:
        sizes = np.array([len(members) for members in groups])
        sums = np.add.reduceat(items.numbers[np.concatenate(groups)], sizes.cumsum() - sizes)
        figures = sums if op == "sum" else sums / sizes
        return Series.computed(figures.tolist(), [cells[0] for cells in sources], sources, "like")
    return Series.joined([compute.reduced(op, items.take(members)) for members in groups])


def _codes(piece: Piece, by: Field | None, known: dict[str, int]) -> Ints:
    """The number of each cell's group. `known` grows by the labels that are new."""
    strip = piece.beside(by)
    if by and by.part:
        parts, inverse = np.unique(np.nan_to_num(date_parts(strip.days, by.part)), return_inverse=True)
        labels = [period_name(by.part, part) if part else "" for part in parts]
    else:
        labels, inverse = strip.labels, strip.codes
    codes = np.array([known.setdefault(label, len(known)) for label in labels], np.int64)[inverse]
    absent = np.isnan(strip.days) if by and by.part else strip.missing
    return np.broadcast_to(np.where(absent, _NO_GROUP, codes), piece.kept.shape)


def _key_cells(piece: Piece, by: Field | None, workbook: Workbook) -> Ints:
    return np.broadcast_to(pack_strip(workbook, piece.beside(by)), piece.kept.shape)


def paired(left: Series, right: Series, text_of: Callable[[Cell | str], str]) -> tuple[Series, Series]:
    """Both at one length: a single item repeated, groups matched by name, other lists by position."""
    if len(left) > 1 and len(right) > 1 and left.names and right.names:
        places = {label_of(text_of(name)): i for i, name in enumerate(right.names)}
        found = np.array([places.get(label_of(text_of(name)), _NO_GROUP) for name in left.names])
        if (found != _NO_GROUP).any():
            return left.take(found != _NO_GROUP), right.take(found[found != _NO_GROUP])
    if len(left) == len(right):
        return left, right
    if len(right) == 1:
        return left, replace(right, names=None).take(np.zeros(len(left), np.int64))
    if len(left) == 1:
        return replace(left, names=None).take(np.zeros(len(right), np.int64)), right
    raise PlanError(f"Lists of {len(left):,} and {len(right):,} values cannot be taken item by item.")
