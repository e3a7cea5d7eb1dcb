"""A plan in words: how the question was read."""

from bisect import bisect_left
from datetime import date
from itertools import takewhile

from ..plans.execute import Executor
from ..plans.grouping import period_name
from ..plans.plan import (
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
    walk,
)
from ..sheets.address import Area, column_letters
from ..trees.tree import Axis
from ..wording import shortened
from .citations import paths_at

_LABEL_LENGTH = 60
_NAMED_IN_FULL = 6
_REDUCTIONS = {
    "sum": "Sum",
    "count": "Count",
    "distinct": "Number of different values",
    "mean": "Average",
    "median": "Median",
    "stdev": "Sample standard deviation",
    "min": "Lowest",
    "max": "Highest",
}
_ARITHMETIC = {
    "add": "{} plus {}",
    "difference": "{} minus {}",
    "product": "{} times {}",
    "ratio": "{} divided by {}",
    "share": "{} as a share of {}",
    "power": "{} to the power of {}",
    "growth": "Growth from {} to {}",
}
_TESTS = {
    "=": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "contains": "contains",
    "lacks": "does not contain",
    "starts": "starts with",
    "shows": "shows",
    "empty": "is empty",
    "filled": "is filled in",
    "error": "is an error",
    "visible": "is visible",
}
_DATE_TESTS = {"<": "is before", "<=": "is on or before", ">": "is after", ">=": "is on or after"}


def reading_of(plan: Plan, executor: Executor) -> str:
    """One sentence in the sheet's own labels. It names sheets when the plan draws on several."""
    sheets = {area.sheet for each in walk(plan) if isinstance(each, Select) for area in each.areas}
    return _Teller(executor, name_sheets=len(sheets) > 1).tell(plan)


def _short(label: str) -> str:
    label = " ".join(label.split()).removesuffix(":")
    return shortened(label, _LABEL_LENGTH)


def _listed(names: list[str], joint: str) -> str:
    if len(names) > _NAMED_IN_FULL:
        return joint.join([*names[:2], "…", names[-1]]) + f" ({len(names):,} in all)"
    return joint.join(names)


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _value(value: Scalar) -> str:
    return _short(str(value)) if isinstance(value, str | date) else f"{value:.12g}"


def _neighbours(axis: Axis, span: range) -> list[int]:
    """The lines of data just before and just after a span, unless they are totals."""
    before, after = bisect_left(axis.lines, span.start) - 1, bisect_left(axis.lines, span.stop)
    lines = [axis.lines[at] for at in (before, after) if 0 <= at < len(axis.lines)]
    return [line for line in lines if line not in axis.totals]


class _Teller:
    def __init__(self, executor: Executor, *, name_sheets: bool) -> None:
        self.executor = executor
        self.name_sheets = name_sheets

    def tell(self, plan: Plan) -> str:
        match plan:
            case Select():
                return self.selection(plan, " / ")
            case Aggregate("sum", Select(areas, ()) as of) if len(areas) > 1 and all(
                a.size == 1 for a in areas
            ):
                return self.selection(of, " + ")
            case Aggregate(op, of):
                return f"{_REDUCTIONS[op]} of {self.inner(of)}"
            case Group(_, of, by):
                figure = self.grouped(plan)
                return f"{figure[0].upper()}{figure[1:]}, for each {self.field(by, of.areas[0])}"
            case Options(options):
                names = [_short(self.executor.name_text(name)) for name, _ in options]
                return f"Figure of {_listed(names, ' / ')} (each taken like {self.tell(options[0][1])})"
            case Arithmetic("growth", Constant(1), factor):
                return f"{self.tell(factor)}, less 1"
            case Arithmetic(operator, left, right) if self.executor.items(plan).dated:
                start, days = (left, right) if self.executor.items(left).dated else (right, left)
                unit = "day" if days == Constant(1) else "days" if isinstance(days, Constant) else "in days"
                return _ARITHMETIC[operator].format(self.bracketed(start), f"{self.bracketed(days)} {unit}")
            case Arithmetic(operator, left, right):
                return _ARITHMETIC[operator].format(self.bracketed(left), self.bracketed(right))
            case Size(of):
                return f"{self.tell(of)}, without its sign"
            case Rank(Group() as group):
                caption = self.field(group.by, group.of.areas[0])
                return f"{self.place(plan).capitalize()} {self.grouped(group)}, by {caption}"
            case Rank(of):
                return f"{self.place(plan).capitalize()} {self.inner(of).removeprefix('the ')}"
            case Keep(of, relation, than):
                return f"{self.tell(of)}, where that {_TESTS[relation]} {self.bracketed(than)}"
            case Labels(Rank(Group() as group) as rank, None):
                caption = self.field(group.by, group.of.areas[0])
                return f"{caption[0].upper()}{caption[1:]} with the {self.place(rank)} {self.grouped(group)}"
            case Labels(of, field):
                first = next((each for each in walk(of) if isinstance(each, Select)), None)
                named = field and first and self.caption(field, first.areas[0])
                if isinstance(of, Rank):
                    return f"{named or 'The one' + 's' * (of.count > 1)} with {self.inner(of)}"
                return f"{named or 'Label'} for {self.inner(of)}"
            case Unique(of):
                return f"Different values of {self.inner(of)}"
            case Join(parts):
                return _listed([self.tell(part) for part in parts], "; ")
            case Compare(relation, left, right):
                return f"Whether {self.bracketed(left)} {_TESTS[relation]} {self.bracketed(right)}"
            case Quote(cell, _):
                return f"Words from {self.tell(Select.of(cell))}"
            case Constant(value):
                return _value(value)

    def inner(self, plan: Plan) -> str:
        """As `tell`, in the middle of a sentence. The sheet's own labels keep their capitals."""
        told = self.tell(plan)
        ours = isinstance(plan, Rank) or told.startswith(
            tuple(f"{word} of " for word in (*_REDUCTIONS.values(), "Figure"))
        )
        return f"the {told[0].lower()}{told[1:]}" if ours and not isinstance(plan, Select) else told

    def grouped(self, group: Group) -> str:
        if group.op == "count":
            return f"number of records{self.where(group.of)}"
        return f"{_REDUCTIONS[group.op].lower()} of {self.tell(group.of)}"

    @staticmethod
    def place(rank: Rank) -> str:
        """Such as "highest", "3 lowest" or "2nd highest"."""
        end = "highest" if rank.largest else "lowest"
        if not rank.skip:
            return f"{rank.count} {end}" if rank.count > 1 else end
        last = f" to {_ordinal(rank.skip + rank.count)}" if rank.count > 1 else ""
        return f"{_ordinal(rank.skip + 1)}{last} {end}"

    def bracketed(self, plan: Plan) -> str:
        told = self.tell(plan)
        return f"({told})" if "," in told or not isinstance(plan, Select | Constant) else told

    def selection(self, select: Select, joint: str) -> str:
        """The labels that the areas share, with those that tell them apart where they come in."""
        named = [self.labels(area) for area in select.areas]
        shared = set.intersection(*map(set, named))
        apart = [
            " ".join(label for label in labels if label not in shared) or area.a1
            for area, labels in zip(select.areas, named, strict=True)
        ]
        words = [label for label in named[0] if label in shared]
        if len(named) > 1:
            words.insert(len(list(takewhile(shared.__contains__, named[0]))), _listed(apart, joint))
        return ", ".join(words) + self.where(select)

    def where(self, select: Select) -> str:
        conditions = " and ".join(self.condition(each, select.areas[0]) for each in select.where)
        return f" where {conditions}" if conditions else ""

    def labels(self, area: Area) -> list[str]:
        """The headers that hold for a whole area, and for a part of an axis its first and last."""
        tree = self.executor.tree(area.sheet)
        table = tree.table_at(area.top, area.left) or tree.table_at(area.bottom, area.right)
        found: list[str] = []
        if table and (inside := area.overlap(table.area)):
            firsts, lasts = (
                paths_at(table, inside.top, inside.left),
                paths_at(table, inside.bottom, inside.right),
            )
            axes = (
                (table.rows, inside.rows, table.row_path),
                (table.columns, inside.columns, table.column_path),
            )
            for first, last, (axis, span, path_of) in zip(firsts, lasts, axes, strict=True):
                same = [header for header in first if header in last]
                found += [header.label for header in same]
                is_part = any(set(same) <= set(path_of(line)) for line in _neighbours(axis, span))
                if first and last and first != last and is_part:
                    found.append(f"{_short(first[-1].label)} to {_short(last[-1].label)}")
        sheet = [tree.sheet.name] if self.name_sheets else []
        return sheet + ([_short(label) for label in dict.fromkeys(found)] or [self.unheaded(area)])

    def unheaded(self, area: Area) -> str:
        """Labels under no heading go by their own text; anything else by its address."""
        sheet = self.executor.tree(area.sheet).sheet
        ends = [sheet.value(area.top, area.left), sheet.value(area.bottom, area.right)]
        if not all(isinstance(end, str) for end in ends):
            return area.a1
        texts = " to ".join(dict.fromkeys(f'"{_short(str(end))}"' for end in ends))
        return f"{area.a1} ({texts})"

    def caption(self, field: Field, area: Area) -> str:
        tree = self.executor.tree(area.sheet)
        table = tree.table_at(area.bottom, area.right) or tree.table_at(area.top, area.left)
        axis = table and (table.columns if field.axis == "column" else table.rows)
        path = axis.paths.get(field.index, ()) if axis else ()
        if table and axis and not path and field.index in axis.lines:
            path = table.column_path(field.index) if field.axis == "column" else table.row_path(field.index)
        return " ".join(_short(header.label) for header in path)

    def field(self, field: Field | None, area: Area) -> str:
        if field is None:
            return self.labels(area)[-1]
        line = column_letters(field.index) if field.axis == "column" else field.index
        name = self.caption(field, area) or f"{field.axis} {line}"
        return f"{field.part} of {name}" if field.part else name

    def condition(self, condition: Condition | Either, area: Area) -> str:
        if isinstance(condition, Either):
            return "(" + " or ".join(self.condition(each, area) for each in condition.conditions) + ")"
        field, operand, test = condition.field, condition.operand, _TESTS[condition.test]
        subject = self.field(field, area) if field else "it"
        if operand is None:
            return f"{subject} {test}"
        if isinstance(operand, Field):
            return f"{subject} {test} {self.field(operand, area)}"
        if isinstance(operand, Plan):
            return f"{subject} {test} {self.bracketed(operand)}"
        values = operand if isinstance(operand, tuple) else (operand,)
        if any(isinstance(value, date) for value in self.executor.operands(condition)):
            test = _DATE_TESTS.get(condition.test, test)
        part = field and field.part
        names = [
            period_name(part, v) if part and not isinstance(v, str | date) else _value(v) for v in values
        ]
        return f"{subject} {test} {_listed(names, ' or ')}"
