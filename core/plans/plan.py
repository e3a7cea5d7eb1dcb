"""The plan: a small typed expression over addresses, in which every reasoner ends.

A plan gives a list of items, often just one. An item has a value, the cells that it came from and a
place in the sheet, which is how `Labels` finds its name. docs/plans.md has the written form.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal

from ..sheets.address import Area, Cell

Reduction = Literal["sum", "count", "distinct", "mean", "median", "stdev", "min", "max"]
Operator = Literal["add", "difference", "product", "ratio", "share", "growth", "power"]
Relation = Literal["=", "!=", "<", "<=", ">", ">="]
TextTest = Literal["contains", "lacks", "starts", "shows"]
StateTest = Literal["empty", "filled", "error", "visible"]
Test = Relation | TextTest | StateTest
DatePart = Literal["year", "quarter", "month", "day", "weekday"]
Scalar = str | float | date

# The tests that hold just where another does not.
NEGATIVES: dict[Test, Test] = {"!=": "=", "lacks": "contains", "filled": "empty"}


@dataclass(frozen=True)
class Field:
    """Where to look from a selected cell: along its row to a column, or along its column to a row.

    With `part`, a date there counts as that part of it: months and quarters from 1, Monday as 1.
    """

    axis: Literal["column", "row"]
    index: int
    part: DatePart | None = None


@dataclass(frozen=True)
class Condition:
    """A test of each selected cell's `field`, or of the cell itself when that is None.

    `operand` is a value, several (any of which will do), another field of the same record, or a plan.
    Text is compared without case and spare spaces. "shows" looks for text in what the cell displays,
    such as a currency sign. "empty" takes in missing marks such as "n/a"; it, "filled", "error" and
    "visible" have no operand.
    """

    field: Field | None
    test: Test
    operand: "Scalar | tuple[Scalar, ...] | Field | Plan | None" = None


@dataclass(frozen=True)
class Either:
    """At least one of these conditions."""

    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class Select:
    """The cells of `areas`, on any sheets, that meet every condition. Labels can be selected too.

    A range leaves out a table's section, unit and blank lines, and each total whose parts are selected;
    a cell named by itself is kept. A merged value comes once.
    """

    areas: tuple[Area, ...]
    where: tuple[Condition | Either, ...] = ()

    @classmethod
    def of(cls, *cells: Cell) -> "Select":
        return cls(tuple(cell.area for cell in cells))


@dataclass(frozen=True)
class Aggregate:
    """One figure from many. "count" counts filled cells, or with conditions all that meet them."""

    op: Reduction
    of: "Plan"


@dataclass(frozen=True)
class Group:
    """One aggregate for each value of `by`, or of the cells themselves, labelled with that value."""

    op: Reduction
    of: Select
    by: Field | None = None


@dataclass(frozen=True)
class Options:
    """One item for each single-valued plan, labelled with a cell, or with the name of a sheet."""

    options: "tuple[tuple[Cell | str, Plan], ...]"


@dataclass(frozen=True)
class Arithmetic:
    """Two figures combined; two lists, item by item; or each of a list with one figure.

    "difference" is left - right. "share" is a ratio shown as a percentage. "growth" is the change from
    left to right, over the size of left. Two dates differ by days, and a date plus or minus whole days is
    a date.
    """

    op: Operator
    left: "Plan"
    right: "Plan"


@dataclass(frozen=True)
class Size:
    """Each figure without its sign: how large a decline or a gap is."""

    of: "Plan"


@dataclass(frozen=True)
class Rank:
    """The `count` largest or smallest figures or dates, after the first `skip`. Ties are all kept."""

    of: "Plan"
    largest: bool = True
    count: int = 1
    skip: int = 0


@dataclass(frozen=True)
class Keep:
    """The items of a computed list that stand in `relation` to a figure, or to another list's items."""

    of: "Plan"
    relation: Relation
    than: "Plan"


@dataclass(frozen=True)
class Labels:
    """What each item is called: its cell in `field`, or else its group's, option's or own line's label."""

    of: "Plan"
    field: Field | None = None


@dataclass(frozen=True)
class Unique:
    """Each value once."""

    of: "Plan"


@dataclass(frozen=True)
class Join:
    """The items of several plans, one after another."""

    parts: "tuple[Plan, ...]"


@dataclass(frozen=True)
class Compare:
    """Yes or no: whether one value stands in `relation` to another."""

    relation: Relation
    left: "Plan"
    right: "Plan"


@dataclass(frozen=True)
class Quote:
    """A span of a cell's text, which must be there."""

    cell: Cell
    text: str


@dataclass(frozen=True)
class Constant:
    """A value from the question, such as a threshold. It cites nothing, so it is never an answer alone."""

    value: Scalar


Plan = (
    Select | Aggregate | Group | Options | Arithmetic | Size | Rank | Keep
    | Labels | Unique | Join | Compare | Quote | Constant
)  # fmt: skip


def children(plan: Plan) -> list[Plan]:
    """The plans directly inside a plan, those in its conditions included."""
    match plan:
        case Select():
            return [each.operand for each in conditions_of(plan) if isinstance(each.operand, Plan)]
        case Aggregate(of=of) | Group(of=of) | Size(of) | Rank(of) | Labels(of) | Unique(of):
            return [of]
        case Arithmetic(_, left, right) | Compare(_, left, right) | Keep(left, _, right):
            return [left, right]
        case Options(options):
            return [option for _, option in options]
        case Join(parts):
            return list(parts)
    return []


def walk(plan: Plan) -> Iterator[Plan]:
    """A plan and every plan inside it, outermost first."""
    yield plan
    for child in children(plan):
        yield from walk(child)


def conditions_of(select: Select) -> list[Condition]:
    """A selection's conditions, with those inside each `Either`."""
    groups = (each.conditions if isinstance(each, Either) else (each,) for each in select.where)
    return [condition for group in groups for condition in group]
