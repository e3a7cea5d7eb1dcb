"""A plan as a live formula, in the functions that Excel 2016 and LibreOffice share.

A formula is only ever compiled from a plan. Array expressions go inside SUMPRODUCT, which makes
LibreOffice and current Excel evaluate them as arrays without being told.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...sheets.address import Cell
from ...sheets.number_formats import is_padded_id
from .. import compute
from ..conditions import typed
from ..execute import Executor, by_whole_days
from ..plan import (
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Constant,
    Field,
    Group,
    Join,
    Keep,
    Labels,
    Options,
    Plan,
    Quote,
    Rank,
    Select,
    Size,
    Unique,
)
from ..series import unpack
from ..strip import strip_of
from .aggregates import FUNCTIONS, MOST_ARGUMENTS, aggregate, group_totals
from .conditions import sign
from .ranges import Span, spans_of, with_only_figures
from .terms import NoFormulaError, as_value, call, chosen, from_text, literal, row_of, trimmed, typed_figures

LONGEST_FORMULA = 8_192

_ARITHMETIC = {
    "add": "({0}+{1})",
    "difference": "({0}-{1})",
    "product": "({0}*{1})",
    "ratio": "({0}/{1})",
    "share": "({0}/{1})",
    "power": "POWER({0},{1})",
    "growth": "(({1}-{0})/ABS({0}))",
}


@dataclass(frozen=True)
class Formula:
    """`fixes_rows`: it names the rows that qualify today, as it cannot make some test itself."""

    text: str
    fixes_rows: bool


@dataclass(frozen=True)
class _Vector:
    """A list's figures as one array, with "" for none, and the formula for the label at a position."""

    figures: str
    label: Callable[[Field | None, str], str]
    length: int


def is_array_formula(text: str) -> bool:
    """Whether Excel 2019 and older need it entered as an array formula."""
    return "SUMPRODUCT(" in text


def formula_of(plan: Plan, executor: Executor) -> Formula | None:
    """None for a list of several values, and where no formula within Excel's limits will do."""
    compiler = _Compiler(executor)
    try:
        text = compiler.scalar(plan)
    except NoFormulaError:
        return None
    # Only a sum of terms opens with a bracket, and that bracket closes at its end.
    text = text[1:-1] if text.startswith("(") else text
    return Formula(f"={text}", compiler.fixes_rows) if len(text) < LONGEST_FORMULA else None


def _first(*ways: Callable[[], str]) -> str:
    """The result of the first way that gives a formula of a usable length."""
    for way in ways:
        try:
            if len(text := way()) < LONGEST_FORMULA:
                return text
        except NoFormulaError:
            continue
    raise NoFormulaError


def _over(function: str, figures: str, *more: object) -> str:
    """A function of an array, or of a bare range, which needs no SUMPRODUCT."""
    text = call(function, figures, *more)
    return call("SUMPRODUCT", text) if figures.endswith(")") else text


class _Compiler:
    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.fixes_rows = False

    def scalar(self, plan: Plan) -> str:
        if isinstance(plan, Constant):
            return literal(typed(plan.value))
        if len(self.executor.items(plan).filled()) != 1:
            raise NoFormulaError
        match plan:
            case Select():
                return _first(partial(self._looked_up, plan), lambda: self._listed(plan)[0])
            case Aggregate(op, Select() as select):
                return _first(
                    lambda: aggregate(op, select, self._spans(select), self.cell),
                    partial(self._of_listed, op, select),
                )
            case Aggregate("distinct"):
                raise NoFormulaError
            case Aggregate(op, of):
                return _first(
                    lambda: _over(FUNCTIONS[op], self._vector(of).figures), partial(self._of_listed, op, of)
                )
            case Arithmetic(_, left, right):
                return self._template(plan).format(self.scalar(left), self.scalar(right))
            case Size(of):
                return call("ABS", self.scalar(of))
            case Compare(relation, left, right):
                sides = [self.scalar(left), self.scalar(right)]
                if by_whole_days(self.executor.single(left), self.executor.single(right)):
                    sides = [call("INT", side) for side in sides]
                return f'IF({sign(relation).join(sides)},"yes","no")'
            case Labels(of, field):
                return _first(
                    lambda: self._label(of, field, spell_out=False),
                    lambda: self._label(of, field, spell_out=True),
                    partial(self._fixed_label, of, field),
                )
            case Quote(cell, text):
                cell = unpack(self.executor.workbook, self.executor.items(plan).cells[0])
                stored = str(self.executor.tree(cell.sheet).sheet.value(cell.row, cell.column))
                start, stop = compute.quote_span(text, stored, cell)
                before, length = (
                    len(part.encode("utf-16-le")) // 2 for part in (stored[:start], stored[start:stop])
                )
                words = call("MID", cell, before + 1, length)
                if isinstance(self.executor.items(plan).values[0], str):
                    return words
                return from_text(
                    words, [stored[start:stop]], self.executor.tree(cell.sheet).sheet.conventions
                )
            case Unique(of):
                return self._listed(of)[0]
        return self._listed(plan)[0]

    def _template(self, plan: Arithmetic) -> str:
        """With a place for each operand. A time of day is dropped unless both have one."""
        places, sides = ["{0}", "{1}"], [self.executor.items(side) for side in (plan.left, plan.right)]
        for at, side in enumerate(sides):
            values = side.filled().values.tolist() if side.dated else []
            if self.executor.items(plan).dated and any(isinstance(value, str) for value in values):
                raise NoFormulaError  # How a typed date is read depends on the reader's locale.
            if side.dated and (side.numbers % 1 > 0).any() and not compute.both_have_times(*sides):
                places[at] = call("INT", places[at])
        return _ARITHMETIC[plan.op].format(*places)

    def cell(self, cell: Cell) -> str:
        """One cell, giving what the answer gives for it."""
        return self._shaped(str(cell), cell)

    def _shaped(self, reference: str, like: Cell) -> str:
        """A reference to a cell such as `like`: a typed figure as a number, a label without its padding."""
        tree = self.executor.tree(like.sheet)
        value = tree.sheet.value(like.row, like.column)
        if mark := tree.sheet.marks.get((like.row, like.column)):
            reference = f"LEFT({reference},LEN({reference})-{len(mark)})"
        if isinstance(value, bool):
            return f'IF({reference},"yes","no")'
        if isinstance(value, str):
            strip = strip_of(tree, like._replace(sheet=tree.sheet.name).area)
            if typed_figures(strip):
                return as_value(reference, strip)
            return call("TRIM", reference) if value.strip() == trimmed(value) != value else reference
        number_format = tree.sheet.style(like.row, like.column).number_format
        return call("TEXT", reference, literal(number_format)) if is_padded_id(number_format) else reference

    def _spans(self, select: Select) -> list[Span]:
        spans = spans_of(select, self.executor, self.scalar)
        self.fixes_rows |= any(span.fixes_rows for span in spans)
        return spans

    def _span(self, select: Select) -> Span:
        span, *others = self._spans(select)
        if others or span.piece.strip.borrows or span.stop - span.start == 1:
            raise NoFormulaError
        return span

    def _position(self, select: Select) -> str:
        """Where the one record that meets the conditions stands in its span."""
        span = self._span(select)
        if not span.tests or len(self.executor.items(select)) != 1:
            raise NoFormulaError
        criteria = span.criteria
        if criteria and len(criteria) == 2 and not criteria[1].startswith(('"<', '">')):
            return call("MATCH", criteria[1], criteria[0], 0)
        return f"SUMPRODUCT(MATCH(1,1*{span.mask},0))"

    def _looked_up(self, select: Select) -> str:
        found = unpack(self.executor.workbook, self.executor.items(select).cells[0])
        return self._shaped(call("INDEX", self._span(select).cells, self._position(select)), found)

    def _listed(self, plan: Plan) -> list[str]:
        """A formula for each item that has a value."""
        items = self.executor.items(plan, every_total=True).filled()
        if len(items) > MOST_ARGUMENTS:
            raise NoFormulaError
        match plan:
            case Select(where=where):
                self.fixes_rows |= bool(where)
                return [self.cell(unpack(self.executor.workbook, key)) for key in items.cells]
            case Options(options):
                return [self.scalar(option) for _, option in options]
            case Join(parts):
                texts = [text for part in parts for text in self._listed(part)]
                if len(texts) == len(items):
                    return texts
            case Group():
                return [self.scalar(self._one_group(plan, name)) for name in items.names or ()]
            case Rank(of, largest, _, skip):
                figures = _first(lambda: self._vector(of).figures, lambda: self._spelled_out(of).figures)
                if len(items) == 1 and not skip:
                    return [_over("MAX" if largest else "MIN", figures)]
                return [
                    _over("LARGE" if largest else "SMALL", figures, skip + i + 1) for i in range(len(items))
                ]
            case Arithmetic(_, left, right) if len(items) > 1:
                sides = [self._listed(side) for side in (left, right)]
                names = [self.executor.items(side).names for side in (left, right)]
                sides = [side * len(items) if len(side) == 1 else side for side in sides]
                whole = all(len(self.executor.items(side)) in (1, len(items)) for side in (left, right))
                if (
                    not whole
                    or any(len(side) != len(items) for side in sides)
                    or (all(names) and names[0] != names[1])
                ):
                    raise NoFormulaError
                template = self._template(plan)
                return [template.format(*pair) for pair in zip(*sides, strict=True)]
            case Size(of) if 1 < len(items) == len(self.executor.items(of).filled()):
                return [call("ABS", text) for text in self._listed(of)]
            case Keep():
                if len(items) == 1:
                    return [_over("MAX", self._vector(plan).figures)]
            case _ if len(items) == 1:
                return [self.scalar(plan)]
        raise NoFormulaError

    def _one_group(self, group: Group, name: Cell | str) -> Plan:
        if isinstance(name, str):
            raise NoFormulaError
        key = self.executor.tree(name.sheet).sheet.value(name.row, name.column)
        where = (*group.of.where, Condition(group.by, "=", str(key)))
        return Aggregate(group.op, replace(group.of, where=where))

    def _of_listed(self, op: str, plan: Plan) -> str:
        items = self.executor.items(plan, every_total=True).filled()
        if op == "distinct" or (op != "count" and np.isnan(items.numbers).any()):
            raise NoFormulaError
        if op == "count" and isinstance(plan, Select) and plan.where:
            cited = self.executor.items(Aggregate("count", plan))
            if cited.numbers[0] != len(items):
                raise NoFormulaError
        return call("COUNTA" if op == "count" else FUNCTIONS[op], *self._listed(plan))

    def _vector(self, plan: Plan, *, repeats: bool = False) -> _Vector:
        """The list as one array over the sheet's own ranges. `repeats` will do for finding an extreme."""
        match plan:
            case Select():
                span = with_only_figures(self._span(plan))
                items = self.executor.items(plan)
                if items.dated and any(isinstance(value, str) for value in items.filled().values):
                    raise NoFormulaError
                return _Vector(span.figures(), partial(self._label_in, span), span.stop - span.start)
            case Group():
                items = self.executor.items(plan)
                figures, labels = group_totals(
                    plan, self._span(plan.of), items, self.executor, repeats=repeats
                )
                return _Vector(figures, lambda _, position: call("INDEX", labels, position), 0)
            case Size(of):
                inner = self._vector(of)
                return replace(inner, figures=f'IF(ISNUMBER({inner.figures}),ABS({inner.figures}),"")')
            case Arithmetic(_, left, right):
                lead, (a, b) = self._side_by_side(left, right)
                result = f'IFERROR({self._template(plan).format(a, b)},"")'
                return replace(lead, figures=f'IF(ISNUMBER({a})*ISNUMBER({b}),{result},"")')
            case Keep(of, relation, than):
                try:
                    lead, (a, b) = self._side_by_side(of, than)
                except NoFormulaError:
                    lead = self._spelled_out(of)
                    a, b = lead.figures, self.scalar(than)
                return replace(
                    lead, figures=f'IF(ISNUMBER({a})*ISNUMBER({b})*({a}{sign(relation)}{b}),{a},"")'
                )
        raise NoFormulaError

    def _side_by_side(self, *plans: Plan) -> tuple[_Vector, list[str]]:
        """Each plan as an array or one figure. Arrays must run over the same records or groups."""
        lists = [plan for plan in plans if len(self.executor.items(plan)) > 1]
        vectors = {plan: self._vector(plan) for plan in lists}
        if not vectors or len({vector.length for vector in vectors.values()}) > 1:
            raise NoFormulaError
        if len(lists) > 1:
            first, second = (self.executor.items(plan) for plan in lists)
            aligned = len(first) == len(second) and len(set((first.places - second.places).tolist())) == 1
            grouped = [plan for plan in lists if isinstance(plan, Group)]
            if not aligned or first.names != second.names or len({plan.op == "mean" for plan in grouped}) > 1:
                raise NoFormulaError
        return vectors[lists[0]], [
            vectors[plan].figures if plan in vectors else self.scalar(plan) for plan in plans
        ]

    def _spelled_out(self, plan: Plan) -> _Vector:
        """The list as an array of one formula an item."""
        items = self.executor.items(plan, every_total=True).filled()
        figures = self._listed(plan)
        kept = np.flatnonzero(~np.isnan(items.numbers)).tolist()
        if len(figures) != len(items) or not kept:
            raise NoFormulaError

        def label(field: Field | None, position: str) -> str:
            return chosen(position, [self._name(self.executor.name_of(items, i, field)) for i in kept])

        return _Vector(row_of([figures[i] for i in kept]), label, -1)

    def _name(self, name: Cell | str) -> str:
        return literal(name) if isinstance(name, str) else self.cell(name)

    def _label_in(self, span: Span, field: Field | None, position: str) -> str:
        if field is None:
            raise NoFormulaError
        return call("INDEX", span.reference(span.beside(replace(field, part=None))), position)

    def _label(self, plan: Plan, field: Field | None, *, spell_out: bool) -> str:
        """The label of a winner, or of the one item that is left."""
        items = self.executor.items(plan)
        if len(items) != 1:
            raise NoFormulaError
        name = self.executor.name_of(items, 0, field)
        if field is None and items.names is None and isinstance(name, Cell):
            place = unpack(self.executor.workbook, items.places[0])
            beside = Field("column", name.column) if place.row == name.row else Field("row", name.row)
            field = beside if not spell_out and _is_own_label(self.executor, name, beside) else None
        if isinstance(plan, Select):
            text = self._label_in(self._span(plan), field, self._position(plan))
        else:
            rank = plan if isinstance(plan, Rank) else Rank(plan)
            vector = self._spelled_out(rank.of) if spell_out else self._vector(rank.of, repeats=not rank.skip)
            if items.names is not None and field is not None and vector.length == 0:
                raise NoFormulaError
            if rank.skip:
                best = call("LARGE" if rank.largest else "SMALL", vector.figures, rank.skip + 1)
            else:
                best = call("MAX" if rank.largest else "MIN", vector.figures)
            match = call("MATCH", best, vector.figures, 0)
            text = vector.label(field, call("SUMPRODUCT", match) if vector.figures.endswith(")") else match)
        return self._shaped(text, name) if isinstance(name, Cell) and text.startswith("INDEX(") else text

    def _fixed_label(self, plan: Plan, field: Field | None) -> str:
        if not isinstance(plan, Select):
            raise NoFormulaError
        self.fixes_rows |= bool(plan.where)
        return self._name(self.executor.name_of(self.executor.items(plan), 0, field))


def _is_own_label(executor: Executor, name: Cell, field: Field) -> bool:
    """Whether every line of the table has its label in the field where this one has."""
    table = executor.tree(name.sheet).table_at(name.row, name.column)
    if table is None:
        return False
    return (table.rows if field.axis == "column" else table.columns).keys[-1:] == (field.index,)
