"""The operations that answer a question about a cross-tab."""

from collections.abc import Callable

from .ask_crosstabs import CrosstabDraft
from .drafts import LONGEST_LIST, Found, reduced, require


def answer_crosstab(draft: CrosstabDraft, operation: str) -> list[Found]:
    name, _, how = operation.partition(":")
    return OPERATIONS[name](draft, how or name)


def _get(draft: CrosstabDraft, _: str) -> list[Found]:
    place = draft.place()
    if draft.table.values.get(place, 0) is None and not any(member.parts for member in place):
        draft.lacks("empty cell")
        return []
    return [draft.at()]


def _both(draft: CrosstabDraft, how: str) -> list[Found]:
    """Two members' figures, or their sum, or the sum or mean of the periods from one to the other."""
    axis, members = draft.arguments[0], draft.sides
    if how == "both":
        return [draft.at(member) for member in members]
    if how != "add":
        members = axis.leaves[axis.leaves.index(members[0]) : axis.leaves.index(members[1]) + 1]
    require(how == "mean" or draft.table.adds_up(draft.place(members[0]), axis))
    require(how == "add" or len(members) < len(axis.leaves))
    return [reduced("mean" if how == "mean" else "sum", [draft.at(member) for member in members])]


def _reduce(draft: CrosstabDraft, how: str) -> list[Found]:
    items = [draft.at(member) for member in draft.lines()]
    # Where rates have a stated overall figure, "the average" could as well mean that.
    total = draft.arguments[0].total
    require(draft.table.figure(draft.place(draft.lines()[0])).adds_up or not (total and total.stated))
    return [reduced(how, items)]


def _extreme(draft: CrosstabDraft, _: str) -> list[Found]:
    return [draft.at(member) for member in draft.winners(draft.scored())[:1]]


def _spread(draft: CrosstabDraft, _: str) -> list[Found]:
    items = sorted((draft.at(member) for member in draft.lines()), key=lambda item: item.value)
    return draft.combine("gap", items[-1], items[0])


def _rank(draft: CrosstabDraft, _: str) -> list[Found]:
    return [draft.label(member) for member in draft.winners(draft.scored())]


def _mover(draft: CrosstabDraft, how: str) -> list[Found]:
    """The line that rose or fell most between two members of the second argument."""
    moves = []
    for member in draft.lines():
        a, b = (draft.at(member, side).value for side in draft.sides)
        require(a > 0)
        moves.append(((b - a) / (a if how == "growth" else 1), member))
    best = draft.winners(moves)
    require(all((move > 0) == draft.up and move for move, member in moves if member in best))
    return [draft.label(member) for member in best]


def _sides(draft: CrosstabDraft, how: str) -> list[Found]:
    a, b = (draft.at(member) for member in draft.sides)
    percent = draft.table.figure(draft.place(draft.sides[0])).kind == "percent"
    require(percent if how == "points" else not percent or how not in ("growth", "margin"))
    if how == "either":
        require(a.value != b.value)
        return [draft.label(draft.sides[(a.value > b.value) != draft.up])]
    if how == "rose":
        return draft.combine("exceeds", b, a)
    return draft.combine(how, a, b)


def _share(draft: CrosstabDraft, _: str) -> list[Found]:
    axis, part = draft.arguments[0], draft.sides[0]
    require(draft.table.adds_up(draft.place(part), axis) and (axis in draft.named or not part.group))
    return draft.combine("share", draft.at(part), draft.at())


def _step(draft: CrosstabDraft, how: str) -> list[Found]:
    """The change into a period from the one before."""
    leaves = draft.arguments[0].leaves
    draft.sides[0] = leaves[leaves.index(draft.sides[1]) - 1]
    return _sides(draft, how)


def _meeting(draft: CrosstabDraft, how: str) -> list[Found]:
    """The lines whose figure passes the bound, or whose cell has the entry; or their number."""
    scored = draft.scored()
    members = [member for value, member in scored if draft.test(value) is True]
    require(0 < len(members) < min(len(scored), LONGEST_LIST))
    if how == "count":
        found = [draft.at(member) for member in members]
        require(all(len(item.cells) == 1 for item in found))
        return [reduced("count", found)]
    return [draft.label(member) for member in members]


def _check(draft: CrosstabDraft, _: str) -> list[Found]:
    found = draft.at(*draft.sides[:1])
    return [Found(draft.test(found.value), found.cells)]


def _under(draft: CrosstabDraft, how: str) -> list[Found]:
    require(draft.arguments[0] not in draft.table.blocks)
    labels = [draft.label(member) for member in draft.lines()]
    return [reduced("count", labels)] if how == "count" else labels


def _along(draft: CrosstabDraft, _: str) -> list[Found]:
    return [draft.at(member) for member in draft.lines()]


OPERATIONS: dict[str, Callable[[CrosstabDraft, str], list[Found]]] = {
    "get": _get,
    "both": _both,
    "span": _both,
    "across": _reduce,
    "extreme": _extreme,
    "spread": _spread,
    "rank": _rank,
    "mover": _mover,
    "sides": _sides,
    "step": _step,
    "share": _share,
    "meeting": _meeting,
    "check": _check,
    "under": _under,
    "along": _along,
}
