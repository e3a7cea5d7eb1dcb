"""The unit in which to word an answer's item: one that holds for every cell that it was made from."""

from ..plans.execute import Executor
from ..plans.plan import Aggregate, Arithmetic, Constant, Group, Plan, Quote, walk
from ..plans.series import NOWHERE, Series, unpack
from ..trees.tree import Tree
from .unit_labels import is_money, is_scaled, unit_set_apart

_CELLS_AT_EACH_END = 20  # of a long sum, that are asked for their unit

Place = tuple[Tree, int, int]


def unit_of_item(plan: Plan, items: Series, item: int, executor: Executor) -> str:
    if items.dated or items.numbers[item] != items.numbers[item] or items.cells[item] == NOWHERE:
        return ""
    if items.look == "plain" and _only_multiplies(plan):
        return _of_product(_places(items, item, executor))
    if items.look not in ("own", "like"):
        return ""
    places = _places(items, item, executor)
    if not all(_may_have_unit(*place) for place in places):
        return ""
    from .stated_units import stated_unit  # most answers have no unit, and need not load the rules

    units = {stated_unit(*place) for place in places}
    return units.pop() if len(units) == 1 else ""


def _places(items: Series, item: int, executor: Executor) -> list[Place]:
    keys = items.cells[item : item + 1] if items.look == "own" else items.sources_of(item)
    ends = {*keys[:_CELLS_AT_EACH_END].tolist(), *keys[-_CELLS_AT_EACH_END:].tolist()} - {NOWHERE}
    cells = (unpack(executor.workbook, key) for key in ends)
    return [(executor.tree(name), row, column) for name, row, column in cells]


def _may_have_unit(tree: Tree, row: int, column: int) -> bool:
    table = tree.table_at(row, column)
    if table is None:
        return False
    if table.unit or row in table.rows.units or column in table.columns.units:
        return True
    paths = (table.row_path(row), *map(table.column_path, (column, *table.rows.keys)))
    return any(unit_set_apart(header.label) for path in paths for header in path)


def _only_multiplies(plan: Plan) -> bool:
    """Whether it is products, or their sums. A constant such as 1.17 may be a rate of exchange."""
    operators = set()
    for step in walk(plan):
        match step:
            case Arithmetic(op):
                operators.add(op)
                sides = [side.value for side in (step.left, step.right) if isinstance(side, Constant)]
                if any(isinstance(value, float) and not value.is_integer() for value in sides):
                    return False
            case Aggregate("count" | "distinct") | Group("count" | "distinct") | Quote():
                return False
    return "product" in operators and operators <= {"product", "add", "difference"}


def _of_product(places: list[Place]) -> str:
    """Money times hours, a quantity or a percentage is money. Times anything else it may not be."""
    from .quantities import AMOUNTS_OF_THINGS
    from .stated_units import quantity_at, shown_unit, stated_unit

    units = set()
    for tree, row, column in places:
        own, stated = shown_unit(tree.sheet, row, column), stated_unit(tree, row, column)
        if is_money(stated) or is_money(own):
            units.add(stated if is_money(stated) else f"{own} {stated}".strip())
        elif own != "%":
            counts = quantity_at(tree, row, column) & AMOUNTS_OF_THINGS
            if not counts or stated == "%" or is_scaled(stated):
                return ""
    return units.pop() if len(units) == 1 else ""
