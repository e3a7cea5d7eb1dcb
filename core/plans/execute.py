"""Runs a plan. All arithmetic is done here, on values that keep their addresses."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import groupby
from operator import attrgetter

import numpy as np

from ..errors import InputError, PlanError
from ..sheets.address import Cell
from ..sheets.figures import Conventions, read_figure
from ..sheets.sheet import Workbook
from ..sheets.values import ErrorValue, Value
from ..trees.tree import Tree
from . import compute
from .conditions import RELATIONS, between_fields, passing, related, typed
from .grouping import grouped, paired
from .pieces import Piece, cut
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
    Unique,
)
from .series import NOWHERE, Look, Series, pack, pack_cells, unpack
from .strip import Contents, Mask, label_of, moment_number

_ALL = slice(None)  # Unlike a mask, it copies nothing.


class Executor:
    """Evaluates plans over one workbook, and keeps what it has worked out for the plans that follow."""

    def __init__(self, workbook: Workbook, tree: Callable[[str], Tree]) -> None:
        self.workbook = workbook
        self._tree = tree
        self._trees: dict[str, Tree] = {}
        self._pieces: dict[object, list[Piece]] = {}
        self._passed: dict[object, Mask] = {}
        self._results: dict[object, Series] = {}
        self._found: dict[Plan, Series] = {}

    def tree(self, sheet: str) -> Tree:
        if sheet not in self._trees:
            try:
                name = self.workbook.resolve(sheet)
            except InputError as error:
                raise PlanError(str(error)) from error
            self._trees[sheet] = self._tree(name)
        return self._trees[sheet]

    def evaluate(self, plan: Plan) -> Series:
        """The plan's items that have a value. Raises `PlanError`, with the cause, when there are none."""
        if plan not in self._found:
            items = self.items(plan)
            found = items.filled()
            if ErrorValue in set(map(type, found.values)):
                found = found.take(np.array([not isinstance(value, ErrorValue) for value in found.values]))
            if not len(found):
                raise PlanError(self._why_none(items))
            if not found.rests_on_cells():
                raise PlanError("The plan gives a value that rests on no cell.")
            self._found[plan] = found
        return self._found[plan]

    def pieces(self, select: Select, *, every_total: bool = True) -> list[Piece]:
        key = (select.areas, every_total)
        if key not in self._pieces:
            if not select.areas:
                raise PlanError("The plan selects no cells.")
            self._pieces[key] = cut(select.areas, self.tree, every_total=every_total)
        return self._pieces[key]

    def passes(self, piece: Piece, condition: Condition | Either) -> Mask:
        """Which of a piece's cells meet a condition."""
        key = (piece.strip, condition)
        if key not in self._passed:
            if isinstance(condition, Either):
                passed = np.logical_or.reduce([self.passes(piece, each) for each in condition.conditions])
            elif isinstance(condition.operand, Field):
                tested, other = piece.beside(condition.field), piece.beside(condition.operand)
                passed = between_fields(tested, condition.test, other)
            else:
                part = condition.field.part if condition.field else None
                passed = passing(
                    piece.beside(condition.field), part, condition.test, self.operands(condition)
                )
            self._passed[key] = np.broadcast_to(passed, piece.kept.shape)
        return self._passed[key]

    def met(self, piece: Piece, select: Select) -> Mask:
        met = piece.kept
        for condition in select.where:
            met = met & self.passes(piece, condition)
        return met

    def operands(self, condition: Condition) -> tuple[Scalar, ...]:
        operand = condition.operand
        if operand is None or isinstance(operand, Field):
            return ()
        if isinstance(operand, Plan):
            items = self.evaluate(operand)
            return tuple(_scalar(items, i) for i in range(len(items)))
        return operand if isinstance(operand, tuple) else (operand,)

    def items(self, plan: Plan, *, every_total: bool = False) -> Series:
        """The plan's items, empty ones included."""
        key = (plan, every_total and isinstance(plan, Select))
        if key not in self._results:
            self._results[key] = self._work_out(plan, every_total)
        return self._results[key]

    def _work_out(self, plan: Plan, every_total: bool) -> Series:
        match plan:
            case Select():
                return _once(self._select(plan, self.pieces(plan, every_total=every_total)))
            case Aggregate("count", Select(where=where) as select) if where:
                return self._count_records(select)
            case Aggregate(op, of):
                items = self.items(of, every_total=True)
                return compute.reduced(
                    op, items.filled() if op in ("count", "distinct") else self._figures(items)
                )
            case Group(op, of, by):
                pieces = self.pieces(of)
                chosen = [(piece, self.met(piece, of)) for piece in pieces]
                return grouped(op, self._select(of, pieces), chosen, by, self.workbook)
            case Options(options):
                return self._options(options)
            case Arithmetic(op, left, right):
                return compute.combined(op, *self.pair(left, right))
            case Size(of):
                return compute.sizes(self._figures(self.items(of)))
            case Rank(of, largest, count, skip):
                return compute.ranked(self._figures(self.items(of, every_total=True)), largest, count, skip)
            case Keep(of, relation, than):
                items, bars = self.pair(of, than)
                return items.take(related(items.numbers, relation, bars.numbers) & ~np.isnan(items.numbers))
            case Labels(of, field):
                return self._labels(self.items(of), field)
            case Unique(of):
                return compute.unique(self.items(of).filled())
            case Join(parts):
                return Series.joined([self.evaluate(part) for part in parts])
            case Compare(relation, left, right):
                return _compare(relation, self.single(left), self.single(right))
            case Quote(cell, text):
                return self._quote(cell, text)
            case Constant(value):
                return _constant(value)

    def single(self, plan: Plan) -> Series:
        """The one item of a plan that must give exactly one."""
        items = self.items(plan) if isinstance(plan, Constant) else self.evaluate(plan)
        if len(items) != 1:
            raise PlanError(f"One value was needed, and that part of the plan gives {len(items):,}.")
        return items

    def _select(self, select: Select, pieces: list[Piece]) -> Series:
        """An item for each place that meets the conditions, so a merged value may come more than once."""
        parts = []
        for piece in pieces:
            strip, met = piece.strip, self.met(piece, select)
            number = self.workbook.sheet_names.index(strip.area.sheet)
            chosen = _ALL if met.all() else met
            cells = pack(number, strip.rows[chosen], strip.columns[chosen])
            places = pack(number, *piece.places)[chosen] if strip.borrows else cells
            parts.append(Series.held(strip, cells, places, chosen))
        return Series.joined(parts)

    def _count_records(self, select: Select) -> Series:
        pieces = self.pieces(select)
        records = self._select(select, pieces)
        records = replace(records, cells=records.places) if pieces[0].holds_labels else records
        cited = _once(records).cells
        count = len(cited)
        if not count:  # None met the conditions: the evidence is all that were looked at.
            cited = self._select(replace(select, where=()), pieces).places
        return Series.computed([count], [NOWHERE], [cited], "plain")

    def _figures(self, items: Series) -> Series:
        found = items.take(~np.isnan(items.numbers))
        if not len(found):
            raise PlanError(self._why_none(items, "a figure"))
        return found

    def pair(self, left: Plan, right: Plan) -> tuple[Series, Series]:
        """Two operands of equal length, item beside item."""
        sides = []
        for plan in (left, right):
            items = self.items(plan)
            if isinstance(plan, Select) and len(items) > 1:
                items = self._select(plan, self.pieces(plan, every_total=False))
            self._figures(items)
            sides.append(items)
        return paired(sides[0], sides[1], self.name_text)

    def name_text(self, name: Cell | str) -> str:
        return name if isinstance(name, str) else self.tree(name.sheet).sheet.text(name.row, name.column)

    def _options(self, options: tuple[tuple[Cell | str, Plan], ...]) -> Series:
        if not options:
            raise PlanError("The plan has no options.")
        names = [
            self.tree(name).sheet.name
            if isinstance(name, str)
            else self.tree(name.sheet).sheet.anchor(*name[1:])
            for name, _ in options
        ]
        return replace(Series.joined([self.single(plan) for _, plan in options]), names=names)

    def name_of(self, items: Series, item: int, field: Field | None) -> Cell | str:
        """The cell that names an item, or the name of its sheet or period."""
        if field is None and items.names is not None:
            return items.names[item]
        if items.places[item] == NOWHERE:
            raise PlanError("A count or a constant has no label.")
        name, row, column = unpack(self.workbook, items.places[item])
        tree = self.tree(name)
        if field is not None:
            beside = (row, field.index) if field.axis == "column" else (field.index, column)
            if tree.sheet.value(*beside) is not None:
                return Cell(tree.sheet.name, *beside)
            table = tree.table_at(row, column)
            return (
                table.source(*beside) if table and table.area.holds(*beside) else tree.sheet.anchor(*beside)
            )
        table = tree.table_at(row, column)
        path = table and (table.column_path(column) if table.kind == "sideways" else table.row_path(row))
        for header in reversed(path or ()):
            if header.cell:
                return header.cell
        raise PlanError(f"{Cell(name, row, column)} has no label.")

    def _labels(self, items: Series, field: Field | None) -> Series:
        if not len(items):
            return items
        if items.sources is not None:
            items = items.filled()
        names = {self.name_of(items, i, field): i for i in range(len(items))}
        cells = [name for name in names if isinstance(name, Cell)]
        if len(cells) == len(names):
            return self._cells(cells)
        sources = [items.sources_of(i) for i in names.values()]
        return Series.computed([self.name_text(n) for n in names], [NOWHERE] * len(names), sources, "plain")

    def _cells(self, cells: list[Cell]) -> Series:
        parts = []
        for name, run in groupby(cells, attrgetter("sheet")):
            sheet, own = self.tree(name).sheet, list(run)
            values = np.fromiter((sheet.value(row, column) for _, row, column in own), object, len(own))
            keys = pack_cells(self.workbook, own)
            parts.append(Series.held(Contents(sheet, values), keys, keys, _ALL))
        return Series.joined(parts)

    def _quote(self, cell: Cell, text: str) -> Series:
        source = self.single(Select.of(cell))
        start, stop = compute.quote_span(text, str(source.values[0]), cell)
        span = str(source.values[0])[start:stop]
        figure = read_figure(span, self.tree(cell.sheet).sheet.conventions)
        look: Look = "percent" if figure and figure.unit == "%" else "plain"
        return Series.computed([figure.number if figure else span], source.cells, [source.cells], look)

    def _why_none(self, items: Series, wanted: str = "a value") -> str:
        if not len(items):
            return "Nothing in the sheet meets those conditions."
        if items.sources is not None or len(items) > 1:
            return f"None of those cells holds {wanted}."
        cell, value = unpack(self.workbook, items.cells[0]), items.values[0]
        return f"{cell} is empty." if value is None else f"{cell} shows {str(value)[:40]!r}, not {wanted}."


def _once(items: Series) -> Series:
    """A cell that stands in several places, merged or named twice, only in its first."""
    if len(items) < 2 or (items.cells[1:] > items.cells[:-1]).all():
        return items
    return items.take(np.sort(np.unique(items.cells, return_index=True)[1]))


def _scalar(items: Series, item: int) -> Scalar:
    number = items.numbers[item]
    if np.isnan(number):
        return str(items.values[item])
    if not items.dated:
        return float(number)
    return datetime.min + timedelta(float(number) - 1) if number % 1 else date.fromordinal(int(number))


def _constant(value: Scalar) -> Series:
    held: Value = typed(value)
    items = Series.computed([held], [NOWHERE], [np.array([NOWHERE])], "plain")
    if isinstance(held, date):
        return replace(items, numbers=np.array([moment_number(held, Conventions())], np.float64), dated=True)
    return items


def by_whole_days(left: Series, right: Series) -> bool:
    """Whether one of two single dates has a time of day and the other has none."""
    return left.dated and right.dated and bool(left.numbers[0] % 1) != bool(right.numbers[0] % 1)


def _compare(relation: str, left: Series, right: Series) -> Series:
    if np.isnan(left.numbers[0]) or np.isnan(right.numbers[0]) or left.dated != right.dated:
        if relation not in ("=", "!="):
            raise PlanError("Only two figures or two dates can be compared by size.")
        holds = RELATIONS[relation](label_of(left.values[0]), label_of(right.values[0]))
    elif by_whole_days(left, right):
        holds = related(np.floor(left.numbers), relation, np.floor(right.numbers))[0]
    else:
        holds = related(left.numbers, relation, right.numbers)[0]
    sources = np.concatenate([left.cited(), right.cited()])
    return Series.computed(["yes" if holds else "no"], [NOWHERE], [sources], "plain")
