"""Totals that are wrong: they differ from their parts, or their formula misses or repeats some."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isclose
from typing import Literal

from ..sheets.address import Cell
from ..sheets.figures import as_number
from .total_evidence import is_unsummed, operands, slack, step_of
from .tree import Axis, Table, Tree

_NIL = frozenset({"", "-", "–", "—", "--"})  # marks that add nothing, where ".." hides a figure
_COARSE_ROUNDING = 0.003  # the share of a total that rounding to tens or thousands may explain
_SLIGHT = 0.005  # a miss that is no news in a table whose other totals miss too
_MOST_READ = 5_000  # lines of a range
_CELLS_NAMED = 3
_LINES_COMPARED = 12  # of a total's other figures, to see whether it is meant as a sum


@dataclass(frozen=True)
class Problem:
    """A total that should not be trusted. `message` is one sentence that names the cells."""

    cell: Cell
    kind: Literal["differs", "skips", "text", "repeats"]
    message: str
    stated: float
    expected: float
    culprits: tuple[Cell, ...] = ()  # the cells left out or counted twice


def check(tree: Tree) -> list[Problem]:
    """Every problem of a sheet, in reading order."""
    found: dict[Cell, Problem] = {}
    for table in tree.tables:
        for total in stated_sums(table):
            if problem := _problem(total):
                found.setdefault(problem.cell, problem)
    return sorted(found.values(), key=lambda problem: problem.cell)


def problem_at(tree: Tree, cell: Cell) -> str | None:
    """What is wrong with the total in this cell, if it is one and something is."""
    table = tree.table_at(cell.row, cell.column)
    if table is None or cell.column in table.rows.keys:
        return None
    for down, axis, line, across in (
        (True, table.rows, cell.row, cell.column),
        (False, table.columns, cell.column, cell.row),
    ):
        claims_sum = line in axis.totals and axis.totals[line].adds
        if claims_sum and (problem := _problem(StatedSum(table, down, line, across))):
            return problem.message
    return None


@dataclass(frozen=True, eq=False)
class StatedSum:
    """One cell of a total: of row `line` in column `across` if `down`, and the other way round if not."""

    table: Table
    down: bool
    line: int
    across: int

    @property
    def axis(self) -> Axis:
        return self.table.rows if self.down else self.table.columns

    @property
    def other_axis(self) -> Axis:
        return self.table.columns if self.down else self.table.rows

    def cell(self, line: int) -> Cell:
        name = self.table.sheet.name
        return Cell(name, line, self.across) if self.down else Cell(name, self.across, line)

    def held(self, line: int) -> object:
        sheet = self.table.sheet
        return sheet.value(line, self.across) if self.down else sheet.value(self.across, line)

    def figure(self, line: int) -> float | None:
        sheet = self.table.sheet
        value = sheet.value(line, self.across) if self.down else sheet.value(self.across, line)
        return value if type(value) is float else as_number(value, sheet.conventions)

    @cached_property
    def stated(self) -> float | None:
        return self.figure(self.line)

    @cached_property
    def parts(self) -> dict[int, float]:
        """The figures under the total. A subtotal left blank gives way to its own parts."""
        found: dict[int, float] = {}
        seen = {self.line}
        waiting = [self.line]
        while waiting:
            for line in self.axis.totals[waiting.pop()].parts:
                figure = self.figure(line)
                if figure is not None:
                    found[line] = figure
                elif line in self.axis.totals and line not in seen:
                    seen.add(line)
                    waiting.append(line)
        return found

    @cached_property
    def added(self) -> float:
        return sum(self.parts.values())

    @cached_property
    def allowance(self) -> float:
        """What rounding explains. The total may be rounded more coarsely than its parts, or all to tens."""
        stated, count = self.stated or 0.0, len(self.parts)
        step, own = step_of(self.parts.values()), step_of([stated])
        fine = slack(step, count, wide=True) + (own / 2 if own > step else 0)
        coarse = slack(step_of([stated, *self.parts.values()], coarsest=1000), 2 * count)
        return max(fine, min(coarse, _COARSE_ROUNDING * abs(stated)), 1e-9 * abs(stated))

    @property
    def matches(self) -> bool | None:
        """Whether the figures add up; None where there is nothing to compare."""
        if self.stated is None or not self.parts:
            return None
        return abs(self.stated - self.added) <= self.allowance

    def siblings(self) -> list["StatedSum"]:
        """The same total in some of the other columns (or rows)."""
        lines = self.other_axis.lines
        sample = lines[:: max(1, len(lines) // _LINES_COMPARED)]
        return [StatedSum(self.table, self.down, self.line, at) for at in sample if at != self.across]


def stated_sums(table: Table) -> Iterator[StatedSum]:
    """Each figure that claims to be a sum."""
    for down, axis, other in ((True, table.rows, table.columns), (False, table.columns, table.rows)):
        for line, total in axis.totals.items():
            sums = (StatedSum(table, down, line, across) for across in other.lines) if total.adds else ()
            yield from (one for one in sums if one.stated is not None)


def _problem(total: StatedSum) -> Problem | None:
    if total.stated is None or not total.parts:
        return None
    cell = total.cell(total.line)
    formula = total.table.sheet.formula(cell.row, cell.column)
    if formula is None:
        return _typed_problem(total, total.stated)
    found = operands(formula, cell.row, cell.column, down=total.down)
    if found is None or not found[1]:
        return None  # it is worked out in some other way, and the sheet's author knows which
    return _formula_problem(total, total.stated, found[0], is_subtotal="SUBTOTAL" in formula.upper())


def _formula_problem(
    total: StatedSum, stated: float, spans: list[range], *, is_subtotal: bool
) -> Problem | None:
    """`spans` are the lines that the formula adds. SUBTOTAL skips subtotals and filtered rows."""
    taken = {line for line in total.parts if any(line in span for span in spans)}
    texts = [line for line in sorted(taken) if total.parts[line] and isinstance(total.held(line), str)]
    if texts and isclose(stated + sum(total.parts[line] for line in texts), total.added):
        verb = "is" if len(texts) == 1 else "are"
        return _report(
            total, "text", f"leaves out {_named(total, texts)}, which {verb} stored as text", texts
        )
    if not is_subtotal and total.matches and (twice := _counted_twice(total, taken)):
        expected = stated - sum(total.parts[line] for line in twice)
        return _report(total, "repeats", f"adds {_named(total, twice)} as well as the parts", twice, expected)
    if isclose(stated, total.added, abs_tol=1e-9):
        return None
    skipped = [line for line, figure in total.parts.items() if figure and line not in taken]
    if skipped and taken:
        return _report(total, "skips", f"has a formula that skips {_named(total, skipped)}", skipped)
    if is_subtotal or skipped or total.matches:
        return None
    others = (line for span in spans for line in span[:_MOST_READ] if line not in taken)
    return None if any(map(total.figure, others)) else _report(total, "differs", "is out of date")


def _counted_twice(total: StatedSum, taken: set[int]) -> list[int]:
    """The subtotals among the lines added whose own parts are added too."""
    found = []
    for line in sorted(taken & total.axis.totals.keys()):
        inner = total.axis.totals[line]
        ends = (
            [part for part in (inner.parts[0], inner.parts[-1]) if total.figure(part)] if inner.parts else []
        )
        if inner.adds and total.parts[line] and ends and taken.issuperset(ends):
            found.append(line)
    return found


def _typed_problem(total: StatedSum, stated: float) -> Problem | None:
    if len(total.parts) < 2 or total.matches or _hides_figures(total):
        return None
    figures = total.parts.values()
    is_between = min(figures) <= stated <= max(figures) and min(figures) * max(figures) >= 0
    if is_between or _is_of_rates(total) or _holds_otherwise(total):
        return None
    others = [one for one in total.siblings() if one.matches is not None and not _is_of_rates(one)]
    left_out = _left_out(total, stated, others)
    if left_out:
        return _report(total, "skips", f"seems to leave out {_named(total, left_out)}", left_out)
    is_slight = abs(stated - total.added) < _SLIGHT * abs(stated)
    if is_slight and any(abs((one.stated or 0) - one.added) > 1e-6 for one in others):
        return None  # figures that were estimated one by one
    agreeing = sum(bool(one.matches) for one in others)
    if 2 * agreeing < len(others) or _never_adds(total):
        return None  # the parts are not all there is, or overlap
    return _report(total, "differs", "does not match its parts")


def _holds_otherwise(total: StatedSum) -> bool:
    """Whether a cell is right as a total the other way, as a closing balance is, or spans several columns."""
    cell = total.cell(total.line)
    merge = total.table.sheet.merge_at(cell.row, cell.column)
    if merge and sum(column in merge.columns for column in total.table.columns.lines) > 1:
        return True
    crosswise = StatedSum(total.table, not total.down, total.across, total.line)
    return total.across in total.other_axis.totals and bool(crosswise.matches)


def _hides_figures(total: StatedSum) -> bool:
    """Whether a part holds something other than a figure or a nil, such as ".." or "<5"."""
    parts = total.axis.totals[total.line].parts
    others = (total.held(line) for line in parts if line not in total.parts)
    return any(value is not None and str(value).strip() not in _NIL for value in others)


def _is_of_rates(total: StatedSum) -> bool:
    table, cell = total.table, total.cell(total.line)
    path = table.column_path(cell.column) if total.down else table.row_path(cell.row)
    unit = table.rows.units.get(cell.row) or table.columns.units.get(cell.column) or table.unit
    if unit == "%" or "%" in table.sheet.text(cell.row, cell.column):
        return True
    return any(is_unsummed(header.label) for header in path[-2:])


def _left_out(total: StatedSum, stated: float, others: list[StatedSum]) -> list[int]:
    """The one part without which the total would be right, here and wherever else it is wrong."""
    short = total.added - stated
    lines = [line for line, figure in total.parts.items() if abs(figure - short) < 1e-6]
    if len(lines) != 1 or len(total.parts) < 3:
        return []
    wrong = (one for one in others if not one.matches)
    is_same = all(abs(one.added - (one.stated or 0) - one.parts.get(lines[0], 0)) < 1e-6 for one in wrong)
    return lines if is_same else []


def _never_adds(total: StatedSum) -> bool:
    """Whether most other totals of this column (or row) fail too, so that it is not one to be summed."""
    lines = [line for line, other in total.axis.totals.items() if other.adds and line != total.line]
    verdicts = [
        StatedSum(total.table, total.down, line, total.across).matches for line in lines[:_LINES_COMPARED]
    ]
    return verdicts.count(False) > max(1, verdicts.count(True))


def _named(total: StatedSum, lines: Sequence[int]) -> str:
    names = [total.cell(line).a1 for line in lines[:_CELLS_NAMED]]
    if len(lines) > _CELLS_NAMED:
        names.append(f"{len(lines) - _CELLS_NAMED:,} more")
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _report(
    total: StatedSum,
    kind: Literal["differs", "skips", "text", "repeats"],
    what: str,
    culprits: Sequence[int] = (),
    expected: float | None = None,
) -> Problem:
    cell, stated = total.cell(total.line), total.stated or 0.0
    expected = round(total.added if expected is None else expected, 8)
    message = f"The total in {cell} {what}: it is {stated:,.12g}, and its parts add up to {expected:,.12g}."
    return Problem(cell, kind, message, stated, expected, tuple(map(total.cell, culprits)))
