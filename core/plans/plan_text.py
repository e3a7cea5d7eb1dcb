"""A plan in its written form."""

import json
from datetime import date
from typing import get_args

from ..sheets.address import column_letters
from .plan import (
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Constant,
    Either,
    Field,
    Group,
    Join,
    Keep,
    Labels,
    Options,
    Plan,
    Quote,
    Rank,
    Scalar,
    Select,
    Size,
    TextTest,
    Unique,
)

TEXT_TESTS = get_args(TextTest)
ITSELF = "it"


def format_plan(plan: Plan) -> str:
    """The written form, with every address naming its sheet. `parse_plan` reads it back."""
    match plan:
        case Select(areas, where):
            cells = ", ".join(_literal(str(area)) for area in areas)
            cells = cells if len(areas) == 1 else f"[{cells}]"
            return _written("where", cells, *map(_format_condition, where)) if where else cells
        case Aggregate(op, of):
            return _written(op, format_plan(of))
        case Group(op, of, by):
            return _written("group", op, format_plan(of), _format_field(by))
        case Options(options):
            names = (
                _written("sheet", _literal(n)) if isinstance(n, str) else _literal(str(n)) for n, _ in options
            )
            pairs = (
                f"({name}, {format_plan(option[1])})" for name, option in zip(names, options, strict=True)
            )
            return _written("options", *pairs)
        case Arithmetic(operator, left, right):
            return _written(operator, format_plan(left), format_plan(right))
        case Size(of):
            return _written("abs", format_plan(of))
        case Rank(of, largest, count, skip):
            numbers = (count, skip) if skip else (count,) if count != 1 else ()
            return _written("top" if largest else "bottom", format_plan(of), *map(str, numbers))
        case Keep(of, relation, than):
            return f"keep({format_plan(of)} {_sign(relation)} {format_plan(than)})"
        case Labels(of, field):
            return _written("labels", format_plan(of), *([_format_field(field)] if field else []))
        case Unique(of):
            return _written("unique", format_plan(of))
        case Join(parts):
            return _written("join", *map(format_plan, parts))
        case Compare(relation, left, right):
            return f"({format_plan(left)} {_sign(relation)} {format_plan(right)})"
        case Quote(cell, text):
            return _written("quote", _literal(str(cell)), _literal(text))
        case Constant(value):
            return _written("value", _literal(value)) if isinstance(value, str | date) else _literal(value)


def _written(name: str, *arguments: str) -> str:
    return f"{name}({', '.join(arguments)})"


def _sign(relation: str) -> str:
    return "==" if relation == "=" else relation


def _literal(value: Scalar) -> str:
    if isinstance(value, str | date):
        return json.dumps(str(value), ensure_ascii=False)
    return repr(float(value)).removesuffix(".0")


def _format_field(field: Field | None) -> str:
    if field is None:
        return ITSELF
    line = f'col("{column_letters(field.index)}")' if field.axis == "column" else f"row({field.index})"
    return _written(field.part, line) if field.part else line


def _format_condition(condition: Condition | Either) -> str:
    if isinstance(condition, Either):
        return " or ".join(map(_format_condition, condition.conditions))
    field, operand = _format_field(condition.field), condition.operand
    if operand is None:
        return _written(condition.test, field)
    if isinstance(operand, Field):
        other = _format_field(operand)
    elif isinstance(operand, Plan):
        other = _written("cell", format_plan(operand))
    else:
        other = f"[{', '.join(map(_literal, operand))}]" if isinstance(operand, tuple) else _literal(operand)
    if condition.test in TEXT_TESTS:
        return _written(condition.test, field, other)
    return f"{field} {_sign(condition.test)} {other}"
