"""Whether a plan that was built in Python is put together rightly, and if not, what is allowed.

The constructors check nothing, as the local reasoner makes thousands of plans for one question. This is
called where another's plan comes in.
"""

import math
from collections.abc import Iterable
from datetime import date
from numbers import Integral, Real
from typing import Any, NoReturn, get_args

from .. import limits
from ..errors import PlanError
from ..sheets.address import LAST_COLUMN, LAST_ROW, Area, Cell
from .plan import (
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Constant,
    DatePart,
    Either,
    Field,
    Group,
    Join,
    Keep,
    Labels,
    Operator,
    Options,
    Plan,
    Quote,
    Rank,
    Reduction,
    Relation,
    Select,
    StateTest,
    TextTest,
    children,
)

_TESTS = (*get_args(Relation), *get_args(TextTest), *get_args(StateTest))
_SCALAR = "a text, a finite number or a date"


def require_well_formed(plan: object) -> None:
    """Raise `PlanError` for the first part that is not as its class describes it."""
    level = [_plan(plan, "A plan")]
    for _ in range(limits.PLAN_DEPTH):
        for step in level:
            _require_parts(step)
        level = list({id(child): child for step in level for child in children(step)}.values())
    if level:
        raise PlanError(f"The plan is nested more than {limits.PLAN_DEPTH} deep.")


def _refuse(what: str, allowed: str, given: object) -> NoReturn:
    shown = f"{given!r:.40}" if isinstance(given, str | Real | None) else f"of type {type(given).__name__}"
    raise PlanError(f"{what} must be {allowed}, not {shown}.")


def _require_parts(plan: Plan) -> None:
    name = type(plan).__name__
    match plan:
        case Select(areas, where):
            for area in _several(areas, "Select's areas", "(area,)"):
                _area(area)
            for each in () if where == () else _several(where, "Select's where", "(condition,)"):
                _conditions(each)
        case Aggregate(op) | Group(op):
            _one_of(op, get_args(Reduction), f"{name}'s op")
        case Arithmetic(operator):
            _one_of(operator, get_args(Operator), "Arithmetic's op")
        case Keep(relation=relation) | Compare(relation):
            _one_of(relation, get_args(Relation), f"{name}'s relation")
        case Rank(_, _, count, skip):
            _whole(count, "Rank's count", 1, LAST_ROW)
            _whole(skip, "Rank's skip", 0, LAST_ROW)
        case Options(options):
            for option in _several(options, "Options", "((cell, plan),)"):
                _option(option)
        case Join(parts):
            _several(parts, "Join's parts", "(plan, plan)")
        case Quote(cell, text):
            _cell(cell, "Quote's cell")
            if not isinstance(text, str):
                _refuse("Quote's text", "a text", text)
        case Constant(value) if not _is_scalar(value):
            _refuse("Constant's value", _SCALAR, value)
        case Labels(_, field):
            _field(field, "Labels' field")
    if isinstance(plan, Group):
        _field(plan.by, "Group's by")
        if not isinstance(plan.of, Select):
            _refuse("What a Group groups", "a Select (for computed figures, use Options)", plan.of)
    for child in children(plan):
        _plan(child, f"An operand of {name}")


def _plan(given: object, what: str) -> Plan:
    if not isinstance(given, Plan):
        _refuse(what, "a plan, such as Constant(12), Select.of(cell) or Select((area,))", given)
    return given


def _one_of(given: object, allowed: Iterable[str], what: str) -> None:
    if not isinstance(given, str) or given not in allowed:
        _refuse(what, "one of " + ", ".join(f'"{each}"' for each in allowed), given)


def _several(given: object, what: str, example: str) -> tuple[Any, ...]:
    """An `Area` and a `Cell` are tuples too, so the type must be exact."""
    if type(given) is not tuple:
        _refuse(what, f"a tuple, such as {example}", given)
    if not given:
        raise PlanError(f"{what} must not be empty.")
    return given


def _whole(given: object, what: str, least: int, most: int) -> None:
    if not isinstance(given, Integral) or not least <= int(given) <= most:
        _refuse(what, f"a whole number from {least} to {most:,}", given)


def _area(area: object) -> None:
    if not isinstance(area, Area):
        _refuse("Each of Select's areas", 'an Area, such as Area.parse("B2:B9", sheet) or cell.area', area)
    if not isinstance(area.sheet, str):
        _refuse("The sheet of a Cell or an Area", "its name", area.sheet)
    _whole(area.top, "A row", 1, LAST_ROW)
    _whole(area.left, "A column", 1, LAST_COLUMN)
    _whole(area.bottom, "An Area's bottom", area.top, LAST_ROW)
    _whole(area.right, "An Area's right", area.left, LAST_COLUMN)


def _cell(cell: object, what: str) -> None:
    if not isinstance(cell, Cell):
        _refuse(what, "a Cell", cell)
    _area(cell.area)


def _option(option: object) -> None:
    if type(option) is not tuple or len(option) != 2:
        _refuse("Each of Options", "a pair of a label and a plan", option)
    if not isinstance(option[0], str):
        _cell(option[0], "An option's label that is no sheet's name")


def _field(field: object, what: str) -> None:
    if field is None:
        return
    if not isinstance(field, Field):
        _refuse(what, 'a Field, such as Field("column", 2), or None', field)
    _one_of(field.axis, ("column", "row"), "Field's axis")
    is_column = field.axis == "column"
    what = "Field's index (column B is 2)" if is_column else "Field's index"
    _whole(field.index, what, 1, LAST_COLUMN if is_column else LAST_ROW)
    if field.part is not None:
        _one_of(field.part, get_args(DatePart), "Field's part")


def _conditions(given: object) -> None:
    if not isinstance(given, Either):
        _condition(given, "Each of Select's where", "a Condition or an Either")
        return
    for each in _several(given.conditions, "Either's conditions", "(condition, condition)"):
        _condition(each, "Each of Either's conditions", "a Condition")


def _condition(given: object, what: str, allowed: str) -> None:
    if not isinstance(given, Condition):
        _refuse(what, allowed, given)
    _field(given.field, "Condition's field")
    _one_of(given.test, _TESTS, "Condition's test")
    operand, what = given.operand, f'The operand of "{given.test}"'
    if given.test in get_args(StateTest):
        if operand is not None:
            _refuse(what, "left out", operand)
    elif isinstance(operand, Field):
        _field(operand, what)
    elif not isinstance(operand, Plan):
        for value in operand if type(operand) is tuple and operand else (operand,):
            if not _is_scalar(value):
                _refuse(what, f"{_SCALAR}, a tuple of those, a Field or a plan", value)


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | date) or (isinstance(value, Real) and math.isfinite(value))
