"""The operations that answer a question about a register."""

from collections.abc import Callable

from .ask_registers import RegisterDraft
from .drafts import LONGEST_LIST, Found, reduced, require
from .registers import Column


def answer_register(draft: RegisterDraft, operation: str) -> list[Found]:
    if draft.flaw and not all(condition.records for condition in draft.conditions + draft.sides):
        return []
    name, _, how = operation.partition(":")
    records = draft.selected()
    require(records)
    return OPERATIONS[name](draft, how or name, records, *draft.arguments)


def _get(draft: RegisterDraft, _: str, records: list[int], *columns: Column) -> list[Found]:
    require(len(records) == 1)
    found = [item for column in columns for item in draft.read(column, records)]
    if len(found) < len(columns):
        require(not found)
        draft.lacks("empty cell")
    return found


def _unique(items: list[Found]) -> list[Found]:
    first: dict[object, Found] = {}
    for item in items:
        first.setdefault(item.value, item)
    return list(first.values())


def _list(draft: RegisterDraft, _: str, records: list[int], column: Column) -> list[Found]:
    found = _unique(draft.read(column, records))
    require(0 < len(found) <= LONGEST_LIST)
    return found


def _distinct(draft: RegisterDraft, _: str, records: list[int], column: Column) -> list[Found]:
    return [reduced("count", _unique(draft.read(column, records)))]


def _count(draft: RegisterDraft, how: str, records: list[int], *_: Column) -> list[Found]:
    return [draft.reduce(how, None, records)]


def _reduce(draft: RegisterDraft, how: str, records: list[int], column: Column) -> list[Found]:
    require(len(records) > 1 or how == "sum")
    return [draft.reduce(how, column, records)]


def _extreme(draft: RegisterDraft, _: str, records: list[int], column: Column) -> list[Found]:
    best = draft.winners([(item.value, item) for item in draft.read(column, records)])
    require(len(best) == draft.count)
    return best


def _rank(draft: RegisterDraft, _: str, records: list[int], by: Column, label: Column) -> list[Found]:
    best = draft.winners([(by.values[i], i) for i in records if by.values[i] is not None])
    require(all(label.values[i] is not None for i in best))
    return _unique(draft.read(label, best))


def _best(
    draft: RegisterDraft, how: str, records: list[int], by: Column, of: Column | None = None
) -> list[Found]:
    groups = by.groups(records)
    # A group with no records at all has an equal claim to be the least.
    require(draft.up or len(groups) == len(by.terms))
    scored = [(draft.reduce(how, of, own).value, draft.read(by, own)[0]) for own in groups.values()]
    return draft.winners(scored)


def _having(
    draft: RegisterDraft, how: str, records: list[int], by: Column, of: Column | None = None
) -> list[Found]:
    """The groups whose sum or number of records passes the bound."""
    groups = by.groups(records).values()
    passing = [draft.read(by, own)[0] for own in groups if draft.test(draft.reduce(how, of, own).value)]
    require(0 < len(passing) < len(groups) == len(by.terms))
    return passing


def _spread(draft: RegisterDraft, _: str, records: list[int], column: Column) -> list[Found]:
    items = sorted(draft.read(column, records), key=lambda item: item.value)
    require(items)
    return draft.combine("gap", items[-1], items[0])


def _share(draft: RegisterDraft, _: str, records: list[int], of: Column | None = None) -> list[Found]:
    everything = list(range(draft.table.size))
    return draft.combine("share", draft.reduce("sum", of, records), draft.reduce("sum", of, everything))


def _sides(
    draft: RegisterDraft, how: str, records: list[int], by: Column, of: Column | None = None
) -> list[Found]:
    """Two values of a column against each other, by their records' sum or number."""
    own = [[i for i in records if i in side.records] for side in draft.sides]
    a, b = (draft.reduce("sum", of, part) for part in own)
    if how != "either":
        return draft.combine(how, a, b)
    require(a.value != b.value)
    return draft.read(by, own[(a.value > b.value) != draft.up])[:1]


def _columns(draft: RegisterDraft, how: str, records: list[int], left: Column, right: Column) -> list[Found]:
    """Two columns against each other, for the same records."""
    require(all(None not in (left.values[i], right.values[i]) for i in records))
    require(len(records) == 1 or left.figure)
    return draft.combine(how, draft.reduce("sum", left, records), draft.reduce("sum", right, records))


def _check(draft: RegisterDraft, _: str, records: list[int], column: Column) -> list[Found]:
    found = draft.read(column, records)
    require(len(found) == len(records) == 1)
    return [Found(records[0] in draft.sides[0].records, found[0].cells)]


OPERATIONS: dict[str, Callable[..., list[Found]]] = {
    "get": _get,
    "list": _list,
    "distinct": _distinct,
    "sum": _reduce,
    "mean": _reduce,
    "median": _reduce,
    "count": _count,
    "extreme": _extreme,
    "rank": _rank,
    "best": _best,
    "having": _having,
    "spread": _spread,
    "share": _share,
    "sides": _sides,
    "columns": _columns,
    "check": _check,
}
