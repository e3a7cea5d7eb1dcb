"""A plan's written form, which models write and answers carry. docs/plans.md describes it.

It is spelled like a Python expression so that `ast` can parse it. Nothing in it is ever executed.
"""

import ast
import math
import warnings
from typing import Any, get_args

from .. import limits
from ..errors import InputError, PlanError
from ..sheets.address import LAST_COLUMN, LAST_ROW, Area, Cell, column_number
from .plan import (
    NEGATIVES,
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
    Scalar,
    Select,
    Size,
    StateTest,
    Unique,
)
from .plan_text import ITSELF, TEXT_TESTS

_RELATIONS: dict[type, Any] = {
    ast.Eq: "=",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_OPERATORS: dict[type, Operator] = {
    ast.Add: "add",
    ast.Sub: "difference",
    ast.Mult: "product",
    ast.Div: "ratio",
    ast.Pow: "power",
}
_STATE_TESTS = get_args(StateTest)
_FUNCTIONS = (
    "where", *get_args(Reduction), *get_args(Operator), "group", "options", "top", "bottom", "keep", "labels",
    "abs", "cell", "unique", "join", "quote", "value",
)  # fmt: skip
_MIRRORED: dict[type, ast.cmpop] = {
    ast.Lt: ast.Gt(),
    ast.LtE: ast.GtE(),
    ast.Gt: ast.Lt(),
    ast.GtE: ast.LtE(),
}
_OPPOSITES = NEGATIVES | {positive: negative for negative, positive in NEGATIVES.items()}


def parse_plan(text: str, sheet: str) -> Plan:
    """Read a written plan, in which an address without a sheet is on `sheet`. Raises `PlanError`."""
    limits.enforce(len(text), limits.PLAN_CHARACTERS, "characters in the plan")
    try:
        with warnings.catch_warnings(action="ignore"):
            node = ast.parse(f"({text.strip()}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise PlanError(f"The plan is malformed: {getattr(error, 'msg', 'it cannot be parsed')}.") from error
    level: list[ast.AST] = [node]
    for _ in range(limits.PLAN_DEPTH):
        level = [child for parent in level for child in ast.iter_child_nodes(parent)]
    if level:
        raise PlanError(f"The plan is nested more than {limits.PLAN_DEPTH} deep.")
    try:
        return _Parser(sheet).plan(node)
    except InputError as error:
        raise PlanError(str(error)) from error


def _unexpected(node: ast.expr, wanted: str) -> PlanError:
    return PlanError(f"The plan has {ast.unparse(node)[:80]} where {wanted} belongs.")


def _unknown(name: str, noun: str, known: tuple[str, ...]) -> PlanError:
    return PlanError(f"The plan has {name[:80]}(), which is no {noun}. The {noun}s are {', '.join(known)}.")


def _call(node: ast.expr) -> tuple[Any, list[ast.expr]]:
    """A call's name and arguments; ("", []) for anything else. Only a rank takes keywords."""
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
        return "", []
    named = {"count" if each.arg in ("n", "k") else each.arg: each.value for each in node.keywords}
    if not named:
        return node.func.id, node.args
    if node.func.id not in ("top", "bottom") or not node.args or named.keys() - {"count", "skip"}:
        return "", []
    given = dict(zip(("count", "skip"), node.args[1:], strict=False)) | named
    return node.func.id, [
        node.args[0],
        given.get("count", ast.Constant(1)),
        given.get("skip", ast.Constant(0)),
    ]


def _is_literal(node: ast.expr) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def _scalar(node: ast.expr) -> Scalar:
    match node:
        case ast.Constant(bool() | str() as value):
            return str(value)
        case ast.Constant(int() | float() as number) if abs(number) < 1e300 and math.isfinite(number):
            return float(number)
        case ast.UnaryOp(ast.USub(), operand) if isinstance(figure := _scalar(operand), float):
            return -figure
    raise _unexpected(node, "a figure or a text in quotes")


def _whole(node: ast.expr, most: int) -> int:
    number = _scalar(node)
    if not isinstance(number, float) or not number.is_integer() or not 0 <= number <= most:
        raise _unexpected(node, "a whole number")
    return int(number)


def _text(node: ast.expr) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    raise _unexpected(node, "a text in quotes")


def _is_field(node: ast.expr) -> bool:
    return _call(node)[0] in ("col", "row", *get_args(DatePart))


def _field(node: ast.expr) -> Field:
    match _call(node):
        case "col", [letters] if (name := _text(letters)).isascii() and name.isalpha() and len(name) < 4:
            if column_number(name) <= LAST_COLUMN:
                return Field("column", column_number(name))
        case "row", [number] if _whole(number, LAST_ROW):
            return Field("row", _whole(number, LAST_ROW))
        case part, [inner] if part in get_args(DatePart):
            field = _field(inner)
            return Field(field.axis, field.index, part)
    raise _unexpected(node, 'a field such as col("C"), row(5) or month(col("A"))')


def _tested(node: ast.expr) -> Field | None:
    return None if isinstance(node, ast.Name) and node.id == ITSELF else _field(node)


class _Parser:
    def __init__(self, sheet: str) -> None:
        self.sheet = sheet

    def plan(self, node: ast.expr) -> Plan:
        match node:
            case ast.Constant(str() as reference) | ast.Name(reference):
                return Select((Area.parse(reference, self.sheet),))
            case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant()):
                return Constant(_scalar(node))
            case ast.List(parts) | ast.Tuple(parts) if parts:
                return self.several(parts)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return Arithmetic(_OPERATORS[type(op)], self.plan(left), self.plan(right))
            case ast.Compare(left, [op], [right]) if type(op) in _RELATIONS:
                return Compare(_RELATIONS[type(op)], self.plan(left), self.plan(right))
        return self.called(node)

    def several(self, nodes: list[ast.expr]) -> Plan:
        """Addresses side by side are one selection, so that a total among them is noticed."""
        parts = [self.plan(node) for node in nodes]
        selections = [part for part in parts if isinstance(part, Select) and not part.where]
        if len(selections) == len(parts):
            return Select(tuple(area for part in selections for area in part.areas))
        return parts[0] if len(parts) == 1 else Join(tuple(parts))

    def called(self, node: ast.expr) -> Plan:
        match _call(node):
            case "where", [cells, *conditions]:
                select = self.select(cells)
                return Select(select.areas, select.where + self.conditions(conditions))
            case op, parts if op in get_args(Reduction) and parts:
                return Aggregate(op, self.several(parts))
            case op, [left, right] if op in get_args(Operator):
                return Arithmetic(op, self.plan(left), self.plan(right))
            case "group", [ast.Name(op), cells, by] if op in get_args(Reduction):
                reduction: Any = op
                return Group(reduction, self.select(cells), _tested(by))
            case "options", pairs if pairs:
                return Options(tuple(map(self.option, pairs)))
            case "top" | "bottom" as end, [of, *numbers] if len(numbers) < 3:
                return Rank(self.plan(of), end == "top", *(_whole(each, LAST_ROW) for each in numbers))
            case "keep", [ast.Compare(of, [op], [than])] if type(op) in _RELATIONS:
                return Keep(self.plan(of), _RELATIONS[type(op)], self.plan(than))
            case "labels", [of, *field] if len(field) < 2:
                return Labels(self.plan(of), *map(_field, field))
            case "abs", [of]:
                return Size(self.plan(of))
            case "cell", parts if parts:
                return self.several(parts)
            case "unique", [of]:
                return Unique(self.plan(of))
            case "join", parts if parts:
                return Join(tuple(map(self.plan, parts)))
            case "quote", [cell, text]:
                return Quote(self.cell(cell), _text(text))
            case "value", [value]:
                return Constant(_scalar(value))
            case name, _ if name and name not in _FUNCTIONS:
                raise _unknown(name, "function", _FUNCTIONS)
        raise _unexpected(node, "an address in quotes or a plan function with its arguments")

    def select(self, node: ast.expr) -> Select:
        plan = self.plan(node)
        if not isinstance(plan, Select):
            raise _unexpected(node, "addresses or where(...)")
        return plan

    def cell(self, node: ast.expr) -> Cell:
        return Area.parse(_text(node), self.sheet).first

    def option(self, node: ast.expr) -> tuple[Cell | str, Plan]:
        match node:
            case ast.Tuple([label, plan]) | ast.List([label, plan]):
                name, arguments = _call(label)
                is_sheet = name == "sheet" and len(arguments) == 1
                return _text(arguments[0]) if is_sheet else self.cell(label), self.plan(plan)
        raise _unexpected(node, "a pair of a label's address and a plan")

    def conditions(self, nodes: list[ast.expr]) -> tuple[Condition | Either, ...]:
        found: tuple[Condition | Either, ...] = ()
        for node in nodes:
            match node:
                case ast.BoolOp(ast.And(), parts):
                    found += self.conditions(parts)
                case ast.BoolOp(ast.Or(), parts):
                    found += (Either(tuple(map(self.condition, parts))),)
                case ast.Compare(low, [before, after], [field, high]) if type(before) in _MIRRORED:
                    pair = (
                        ast.Compare(field, [_MIRRORED[type(before)]], [low]),
                        ast.Compare(field, [after], [high]),
                    )
                    found += tuple(map(self.condition, pair))
                case _:
                    found += (self.condition(node),)
        return found

    def condition(self, node: ast.expr) -> Condition:
        match node:
            case ast.UnaryOp(ast.Not(), inner) if (denied := self.condition(inner)).test in _OPPOSITES:
                return Condition(denied.field, _OPPOSITES[denied.test], denied.operand)
            case ast.Compare(field, [op], [operand]):
                tests: dict[type, Any] = _RELATIONS | {ast.In: "=", ast.NotIn: "!="}
                if type(op) in tests:
                    return Condition(_tested(field), tests[type(op)], self.operand(operand))
        match _call(node):
            case test, [field, operand] if test in TEXT_TESTS:
                return Condition(_tested(field), test, self.operand(operand))
            case test, [field] if test in _STATE_TESTS:
                return Condition(_tested(field), test)
            case name, _ if name and name not in TEXT_TESTS + _STATE_TESTS:
                raise _unknown(name, "test", ("==", "!=", "<", "<=", ">", ">=", *TEXT_TESTS, *_STATE_TESTS))
        raise _unexpected(node, 'one condition such as col("C") == "Paid" or empty(col("E"))')

    def operand(self, node: ast.expr) -> Scalar | tuple[Scalar, ...] | Field | Plan:
        """In a condition a text is itself, so a cell is written cell("H13")."""
        if _is_literal(node):
            return _scalar(node)
        if isinstance(node, ast.List | ast.Tuple) and node.elts:
            return tuple(map(_scalar, node.elts))
        return _field(node) if _is_field(node) else self.plan(node)
