"""Which cells of a strip pass a test."""

import operator
import re
from collections.abc import Callable
from datetime import date, datetime, time
from typing import Any

import numpy as np

from ..errors import PlanError
from ..sheets.figures import Conventions, as_number, read_moment
from ..sheets.sheet import Sheet
from ..sheets.values import ErrorValue
from .plan import NEGATIVES, DatePart, Scalar, Test
from .strip import Floats, Ints, Mask, Strip, label_of, moment_number

RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {"contains": operator.contains, "starts": str.startswith}
_UNIX_EPOCH = date(1970, 1, 1).toordinal()
# Excel compares 15 digits, so that 0.1 + 0.2 equals 0.3.
SAME_FIGURE = 1e-14
DOTTED = re.compile(r"[0-9]+\.[0-9]+")  # a figure, or the number of a section or a version


def related(left: Floats, relation: str, right: Floats | float) -> Mask:
    """Where two figures stand in `relation`. An absent figure stands in none but "!="."""
    gap = np.asarray(left - right)
    # Whole numbers have no dust, and two long ids differ by very little of their size.
    is_whole = (left == np.floor(left)) & (right == np.floor(right))
    gap[(np.abs(gap) <= SAME_FIGURE * np.abs(left)) & ~is_whole] = 0
    passed: Mask = RELATIONS[relation](gap, 0)
    return passed


def date_parts(days: Floats, part: DatePart) -> Floats:
    known = np.nan_to_num(days, nan=_UNIX_EPOCH).astype(np.int64)
    dates = (known - _UNIX_EPOCH).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    count = months.astype(np.int64)
    match part:
        case "year":
            parts = count // 12 + 1970
        case "quarter":
            parts = count % 12 // 3 + 1
        case "month":
            parts = count % 12 + 1
        case "day":
            parts = (dates - months).astype(np.int64) + 1
        case "weekday":
            parts = (known - 1) % 7 + 1
    return np.where(np.isnan(days), np.nan, parts)


def typed(operand: Scalar) -> Scalar:
    """An operand as the date or the figure that it spells, if it spells one."""
    if not isinstance(operand, str):
        return operand
    if moment := read_moment(operand, Conventions()):
        return moment.date() if moment.time() == time() else moment
    number = as_number(operand, Conventions())
    return operand if number is None else number


def typed_for(strip: Strip, relation: str, operand: Scalar) -> Scalar:
    """As `typed`, but a code that the strip spells stays text: "1.10" is not "1.1"."""
    if relation == "=" and isinstance(operand, str) and str in strip.types:
        code = label_of(operand)
        if DOTTED.fullmatch(code) and code in strip.labels:
            return operand
    return typed(operand)


def needs_times(strip: Strip, operand: Scalar) -> bool:
    """Whether times of day count in a test. Unless both sides have them, whole days are compared."""
    return isinstance(operand, datetime) and strip.has_times


def passing(strip: Strip, part: DatePart | None, test: Test, operands: tuple[Scalar, ...]) -> Mask:
    """The cells that pass `test` against any of `operands`, or a negative test against all of them."""
    if test in NEGATIVES:
        return ~passing(strip, part, NEGATIVES[test], operands)
    if test == "empty":
        return strip.missing
    if test == "error":
        return strip.of_type(ErrorValue)
    if test == "visible":
        return ~are_hidden(strip.sheet, strip.area.rows, strip.area.columns)
    wanted = {label_of(operand) for operand in operands}
    if test == "shows":
        places = zip(strip.rows.tolist(), strip.columns.tolist(), strict=True)
        texts = (label_of(strip.sheet.text(row, column)) for row, column in places)
        return np.array([any(each in text for each in wanted) for text in texts], np.bool_)
    if test in _TEXT_TESTS:
        found = [any(_TEXT_TESTS[test](label, each) for each in wanted) for label in strip.labels]
        return np.array(found, np.bool_)[strip.codes]
    return _in_relation(strip, part, test, operands)


def _in_relation(strip: Strip, part: DatePart | None, relation: str, operands: tuple[Scalar, ...]) -> Mask:
    passed = np.zeros(len(strip.values), np.bool_)
    if relation == "=" and not part and strip.types & {str, bool, ErrorValue}:
        passed |= same_label(strip, operands)
    for operand in (typed(each) if part else typed_for(strip, relation, each) for each in operands):
        if needs_times(strip, operand):
            passed |= related(strip.moments, relation, moment_number(operand, Conventions()) or 0)
        elif isinstance(operand, date):
            passed |= related(strip.days, relation, operand.toordinal())
        elif not isinstance(operand, str):
            passed |= related(date_parts(strip.days, part) if part else strip.numbers, relation, operand)
        elif relation != "=" or part:
            raise PlanError(f"{operand[:60]!r} is neither a figure nor a date, so it cannot be compared.")
    return passed


def same_label(strip: Strip, operands: tuple[Scalar, ...]) -> Mask:
    """The cells that spell one of `operands`. The figure 257 also matches the padded id "00257"."""
    wanted = {label_of(operand) for operand in operands}
    figures = {label_of(operand) for operand in operands if not isinstance(operand, str)}
    found = [label in wanted for label in strip.labels]
    if figures:
        found = [
            same or label.lstrip("0") in figures for same, label in zip(found, strip.labels, strict=True)
        ]
    return np.array(found, np.bool_)[strip.codes]


def between_fields(left: Strip, test: Test, right: Strip) -> Mask:
    """The records in which one field stands in a relation to another."""
    if test not in RELATIONS:
        raise PlanError(f"Two fields cannot be compared with {test!r}.")
    if not np.isnan(left.numbers).all():
        return related(left.numbers, test, right.numbers)
    if left.has_times and right.has_times:
        return related(left.moments, test, right.moments)
    if not np.isnan(left.days).all() or test not in ("=", "!="):
        return related(left.days, test, right.days)
    labels = [np.array(strip.labels, object)[strip.codes] for strip in (left, right)]
    return np.asarray(RELATIONS[test](*labels), np.bool_)


def are_hidden(sheet: Sheet, rows: Ints | range, columns: Ints | range) -> Mask:
    """Whether each cell is in a hidden row or column. A single row or column serves for all of them."""
    return np.isin(rows, list(sheet.hidden_rows)) | np.isin(columns, list(sheet.hidden_columns))
