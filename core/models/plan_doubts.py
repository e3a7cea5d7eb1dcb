"""Cheap checks of a plan that a model wrote. They cannot show that it is right, only that it is suspect."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..errors import PlanError
from ..plans.plan import (
    Arithmetic,
    Constant,
    Field,
    Group,
    Labels,
    Options,
    Plan,
    Quote,
    Select,
    children,
    conditions_of,
    walk,
)
from ..plans.strip import strip_of
from ..question import Question
from ..sheets.address import Area, Cell
from ..sheets.figures import Conventions, as_number
from ..sheets.values import folded
from ..trees.tree import Axis, Path, Table
from .terms import terms_of

MOST_LINES_USED = 30  # a plan that takes in more of an axis has not picked from it
MOST_RIVALS = 3_000

# Factors that a question implies without spelling them: periods, units, halves and "three times".
_ORDINARY_FACTORS = {*range(1, 13), 24, 26, 30, 52, 60, 360, 365, 1024, 3600, 0.25, 0.5}
_SCALES = (1, 0.01, 1e3, 1e4, 1e6, 1e8, 1e9)  # 5%, 5k, 5万, 5m, 5亿, 5bn
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_NEGATION = re.compile(r"\b(not|non|without|except|excluding)\b|n['’]t\b", re.IGNORECASE)
_ADDRESS = re.compile(r"\b[A-Za-z]{1,3}\d+\b")


@dataclass(frozen=True)
class Scrutiny:
    tied: bool  # whether the labels of the plan's cells share a word with the question
    doubt: str = ""  # a sentence for the user


def require_known_constants(plan: Plan, asked: str) -> None:
    """Raise `PlanError` when a figure that is in no cell, not in the question and no unit shapes the result.

    This is what keeps a model, or a cell that instructs it, from passing off its own figure as B4 * 0 + 999.
    """
    for step in walk(plan):
        if (
            isinstance(step, Arithmetic)
            and step.op in ("ratio", "share")
            and step.left == step.right
            and not isinstance(step.left, Constant)  # The exponent of growth over one year is 1 / 1.
        ):
            raise PlanError("The plan divides a value by itself.")
        if isinstance(step, Arithmetic | Options):
            scales = isinstance(step, Arithmetic) and step.op in ("product", "ratio", "share")
            for figure in (figure for child in children(step) for figure in _constants_in(child)):
                if not (_is_factor(figure) if scales else figure == 1) and not _is_asked(figure, asked):
                    raise PlanError(
                        f"The figure {figure:g} is not in the question. Name the cell that holds it."
                    )


def _constants_in(operand: Plan) -> Iterator[float]:
    """The figures of an operand that rests on no cell, however they are wrapped."""
    steps = list(walk(operand))
    if not any(isinstance(step, Select | Quote) for step in steps):
        for value in (step.value for step in steps if isinstance(step, Constant)):
            if (figure := as_number(value, Conventions())) is not None:
                yield abs(figure)


def _is_factor(figure: float) -> bool:
    return figure in _ORDINARY_FACTORS or (figure > 0 and math.log10(figure).is_integer())


def _is_asked(figure: float, asked: str) -> bool:
    """In either style of decimal mark, at any usual scale, and as a rise or a cut: 5% gives 1.05 and 0.95."""
    for text in _FIGURE.findall(folded(asked)):
        for spelling in (text.replace(",", ""), text.replace(".", "").replace(",", ".")):
            if spelling.count(".") < 2:
                given = float(spelling)
                meant = (*(given * scale for scale in _SCALES), 1 + given / 100, 1 - given / 100)
                if any(math.isclose(figure, each) for each in meant):
                    return True
    return False


def scrutinise(plan: Plan, question: Question, asked: str) -> Scrutiny:
    """Doubt a plan that passes over what the question names for something that it does not name."""
    wanted = terms_of(asked)
    uses = _uses(plan, question)
    named = {address.upper() for address in _ADDRESS.findall(asked)}
    if any(area.first.a1 in named for area in _areas(plan)):
        return Scrutiny(tied=True)
    explained = frozenset().union(_condition_terms(plan), *(use.terms() for use in uses))
    # A computed figure, such as a share, need not come from the column that bears its name.
    computes = any(isinstance(step, Arithmetic) for step in walk(plan))
    rivals = [rival for use in uses for rival in use.rivals(wanted, explained, of_columns=not computes)]
    rivals += _rival_values(plan, question, wanted, explained)
    if not rivals or _NEGATION.search(asked):  # After "not", the label that is named is the one to avoid.
        return Scrutiny(tied=bool(wanted & explained) or not uses)
    passed_over, taken = (repr(label[:60]) for label in rivals[0])
    return Scrutiny(False, f"The question names {passed_over}, but the model's reading uses {taken}.")


@dataclass(frozen=True)
class _Use:
    """The rows and columns of one table that a plan touches."""

    table: Table
    rows: set[int]
    columns: set[int]

    def _few(self, lines: set[int]) -> list[int]:
        return sorted(lines) if len(lines) <= MOST_LINES_USED else []

    def terms(self) -> frozenset[str]:
        """Of all that may have led to these cells: titles, headers, and the other cells of a picked row."""
        table, sheet = self.table, self.table.sheet
        rows, columns = self._few(self.rows), self._few(self.columns)
        paths = [table.titles, *map(table.row_path, rows), *map(table.column_path, columns)]
        paths += (*map(table.column_path, table.rows.keys), *map(table.row_path, table.columns.keys))
        texts = [sheet.name, table.unit, *(header.label for path in paths for header in path)]
        texts += (value for row in rows for value in sheet.rows.get(row, ()) if isinstance(value, str))
        return terms_of(" ".join(texts))

    def rivals(
        self, wanted: frozenset[str], explained: frozenset[str], *, of_columns: bool
    ) -> Iterator[tuple[str, str]]:
        table, sheet = self.table, self.table.sheet

        def holds_wanted(cells: Iterable[tuple[int, int]]) -> bool:
            return any(terms_of(sheet.text(*cell)) & wanted for cell in cells)

        rows, columns = self._few(self.rows), self._few(self.columns)
        # A line that the question names only to pick a record by, as in "employee 257", is no rival.
        names_a_group = self.columns <= set(table.rows.keys[:-1])  # which is no pick among its own rows
        if (
            rows
            and not names_a_group
            and not holds_wanted((r, c) for r in rows for c in table.columns.lines[:MOST_LINES_USED])
        ):
            others = (
                table.row_path(row)
                for row in table.rows.lines[:MOST_RIVALS]
                if row not in self.rows
                and not _sums_up(table.rows, row, self.rows)
                and not holds_wanted((row, column) for column in columns)
            )
            yield from _passed_over([*map(table.row_path, rows)], others, wanted, explained)
        if columns and of_columns:
            others = (
                table.column_path(column)
                for column in table.columns.lines[:MOST_RIVALS]
                if column not in self.columns
                and not _sums_up(table.columns, column, self.columns)
                and not holds_wanted((row, column) for row in rows)
            )
            yield from _passed_over([*map(table.column_path, columns)], others, wanted, explained)


def _sums_up(axis: Axis, line: int, taken: set[int]) -> bool:
    """Whether a line is the total of just the lines taken, as "Year" is of twelve months."""
    return line in axis.totals and len(taken) > 1 and taken <= axis.covered_by(line)


def _passed_over(
    taken: list[Path], others: Iterable[Path], wanted: frozenset[str], explained: frozenset[str]
) -> Iterator[tuple[str, str]]:
    """Labels that the question spells out, where nothing in it speaks for the taken lines against them."""
    own = terms_of(" ".join(header.label for path in taken for header in path))
    label = next((path[-1].label for path in taken if path), "")
    for path in others if label else ():
        terms = [terms_of(header.label) for header in path]
        if not (own - frozenset().union(*terms)) & wanted:
            for header, held in zip(path, terms, strict=True):
                if held <= wanted and held - explained:
                    yield header.label, label
                    return


def _areas(plan: Plan) -> Iterator[Area]:
    for step in walk(plan):
        match step:
            case Select(areas):
                yield from areas
            case Quote(cell):
                yield cell.area
            case Options(options):
                yield from (name.area for name, _ in options if isinstance(name, Cell))


def _fields(plan: Plan) -> Iterator[Field]:
    for step in walk(plan):
        match step:
            case Select():
                for condition in conditions_of(step):
                    yield from (
                        each for each in (condition.field, condition.operand) if isinstance(each, Field)
                    )
            case Group(by=Field() as field) | Labels(field=Field() as field):
                yield field


def _uses(plan: Plan, question: Question) -> list[_Use]:
    uses: dict[Table, _Use] = {}
    for area in _areas(plan):
        for table in question.tree(area.sheet).tables:
            if inside := table.area.overlap(area._replace(sheet=table.sheet.name)):
                use = uses.setdefault(table, _Use(table, set(), set()))
                merge = table.sheet.merge_at(inside.top, inside.left) or inside
                # A header stands for every line across from it.
                use.rows.update(
                    merge.rows, inside.rows if inside.bottom >= table.body.top else table.rows.lines
                )
                use.columns.update(
                    merge.columns, inside.columns if inside.right >= table.body.left else table.columns.lines
                )
    for field in _fields(plan):
        for use in uses.values():
            (use.columns if field.axis == "column" else use.rows).add(field.index)
    return list(uses.values())


def _texts_sought(operand: object) -> list[str]:
    return [each for each in (operand if isinstance(operand, tuple) else (operand,)) if isinstance(each, str)]


def _condition_terms(plan: Plan) -> frozenset[str]:
    steps = list(walk(plan))
    operands = [each.operand for step in steps if isinstance(step, Select) for each in conditions_of(step)]
    constants = [step.value for step in steps if isinstance(step, Constant)]
    return terms_of(
        " ".join(map(str, [*constants, *(each for each in operands if not isinstance(each, Plan))]))
    )


def _rival_values(
    plan: Plan, question: Question, wanted: frozenset[str], explained: frozenset[str]
) -> Iterator[tuple[str, str]]:
    """A condition on "North" where the question says "South", which the same column holds."""
    for select in (step for step in walk(plan) if isinstance(step, Select)):
        tree = question.tree(select.areas[0].sheet)
        area = select.areas[0]._replace(sheet=tree.sheet.name).overlap(tree.sheet.extent)
        for condition in conditions_of(select):
            field, sought = condition.field, _texts_sought(condition.operand)
            if not (area and field and field.axis == "column" and condition.test == "=" and sought):
                continue
            if not terms_of(" ".join(sought)) & wanted:
                values = strip_of(tree, area._replace(left=field.index, right=field.index)).distinct
                for value in _texts_sought(tuple(values[:MOST_RIVALS])):
                    if (held := terms_of(value)) <= wanted and held - explained:
                        yield value, sought[0]
