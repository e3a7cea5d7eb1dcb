"""Questions about a cross-tab: its slots, and the operations that answer them."""

from collections.abc import Callable
from typing import Any

from .crosstabs import TIMES, Axis, Crosstab, Member, Place
from .drafts import LONGEST_LIST, Draft, Found, reduced, require
from .wording import Term, Voice

# What a template's heading may ask for in place of a particular axis.
CLASSES: dict[str, Callable[[Axis], object]] = {
    "ANY": lambda axis: axis.kind != "measures",
    "TIME": lambda axis: axis.kind in TIMES,
    "THING": lambda axis: axis.kind in ("parts", "kinds"),
    "PART": lambda axis: axis.kind == "parts",
    "GROUPED": lambda axis: axis.groups,
    "MEASURE": lambda axis: axis.kind == "measures",
}


class CrosstabDraft(Draft):
    """`named` holds the members that the question fixes, and `sides` the two that it compares."""

    def __init__(self, table: Crosstab, arguments: list[str], voice: Voice, spoilt: bool) -> None:
        super().__init__(voice, spoilt)
        self.table = table
        self.named: dict[Axis, Member] = {}
        self.sides: list[Member] = []
        self.test: Callable[[Any], bool] = bool
        self.arguments: list[Axis] = []
        for name in arguments:
            self.arguments.append(self._argument(name))

    def _argument(self, name: str) -> Axis:
        if name not in CLASSES:
            return self._axis(name)
        return self.choose([a for a in self.table.axes if a not in self.arguments and CLASSES[name](a)])

    def _axis(self, key: str) -> Axis:
        return self.choose([axis for axis in self.table.axes if axis.key == key])

    def _said(self, axis: Axis, member: Member) -> str:
        term = member.term
        if axis.absent and self.spoils("absent period" if axis.kind in TIMES else "absent line", 0.25):
            term = self.choose(axis.absent)
        elif term.proper and self.spoils("near miss", 0.2):
            term = self.voice.near_miss(term)
        text = self.voice.mention(term)
        if axis.kind in ("quarters", "months") and not any(a.kind == "years" for a in self.table.axes):
            if self.spoils("absent period", 0.15):
                return f"{text} {self.table.year + self.choose([-2, -1, 1])}"
            return f"{text} {self.table.year}" if self.voice.chance(0.12) else text
        return text

    def _name(self, axis: Axis) -> str:
        self.named[axis] = self.choose([member for member in axis.members if member is not axis.total])
        return self._said(axis, self.named[axis])

    def fill(self, slot: str) -> str:
        key, is_fixed, label = slot.partition("=")
        if is_fixed:
            axis = self._axis(key)
            wanted = [
                self.choose([m for m in axis.members if m.term.label == part]) for part in label.split("/")
            ]
            if len(wanted) > 1:
                self.sides = wanted
            else:
                self.named[axis] = wanted[0]
            return ""
        if slot in ("it", "bare", "rest"):
            return self._described(slot)
        if slot[0].isdigit():
            return self.choose(self.arguments[int(slot[0]) - 1].nouns).split("/")[-slot.endswith("s")]
        if slot in ("a", "b", "group", "half", "bound", "entry"):
            return getattr(self, f"_{slot}")()  # type: ignore[no-any-return]
        if slot == "pick":
            return self._name(self.arguments[0])
        if slot in ("k", "kth"):
            return super().fill(slot)
        axis = self._axis(slot)
        return self.voice.say("during", self._name(axis)) if axis.kind in TIMES else self._name(axis)

    def _described(self, slot: str) -> str:
        """The other axes' members: "North sales in May", with "bare" in any order, with "rest" as clauses."""
        voice, before, subject, after = self.voice, [], [], []
        for axis in self.table.axes:
            if (
                axis in self.arguments
                or axis in self.named
                or (axis.total and axis.wheres and voice.chance(0.22))
            ):
                continue
            text = self._name(axis)
            patterns = [pattern for pattern in axis.wheres.split("|") if pattern.strip() not in ("^", "")]
            if not axis.wheres:
                subject.append(voice.say("for", text) if slot == "rest" else text)
            elif (
                slot == "bare" or not patterns or (slot == "it" and "^" in axis.wheres and voice.chance(0.4))
            ):
                before.append(text)
            else:
                after.append(voice.fill("|".join(patterns), text))
        if (
            slot != "rest"
            and "measure" in self.table.about
            and not any(a.kind == "measures" for a in self.table.axes)
        ):
            subject.append(voice.expand(self.table.about["measure"]))
        require(subject or slot == "rest")
        voice.rng.shuffle(after)
        parts = after + before + subject if voice.language == "zh" else before + subject + after
        return " ".join(voice.rng.sample(parts, len(parts)) if slot == "bare" else parts)

    def _a(self) -> str:
        """One of two members of the last argument that belong side by side; periods come in order."""
        axis = self.arguments[-1]
        if not self.sides:
            first = self.choose(axis.leaves)
            second = self.choose([m for m in axis.leaves if m is not first and m.group is first.group])
            self.sides = (
                sorted([first, second], key=axis.leaves.index) if axis.kind in TIMES else [first, second]
            )
        return self._said(axis, self.sides[0])

    def _b(self) -> str:
        if not self.sides:
            self._a()
        return self._said(self.arguments[-1], self.sides[1])

    def _group(self) -> str:
        """A heading of the first argument, to whose lines the question is then confined."""
        axis = self.arguments[0]
        group = self.sides[0].group if self.sides and axis is self.arguments[-1] else self.choose(axis.groups)
        self.named[axis] = self.choose([group] if group else [])
        return self.voice.mention(self.named[axis].term)

    def _half(self) -> str:
        """A half or quarter of a year whose lines are quarters or months."""
        axis = self.arguments[0]
        phrase, length = self.choose(
            {"quarters": [("halves", 2)], "months": [("quarters", 3), ("halves", 6)]}.get(axis.kind, [])
        )
        index = self.choose(range(len(axis.leaves) // length))
        self.sides = [axis.leaves[index * length], axis.leaves[(index + 1) * length - 1]]
        return self.voice.mention(self.voice.listed(phrase)[index])

    def _bound(self) -> str:
        place = self.place(self.choose(self.lines()))
        require(self.table.value(place) is not None)
        text, self.test = self.threshold(
            self.table.value(place), self.table.figure(place), self.table.look.currency
        )
        return text

    def _entry(self) -> str:
        entry: Term = self.choose(self.table.entries)
        self.test = entry.__eq__
        return self.voice.mention(entry)

    def lines(self) -> list[Member]:
        """The members of the first argument that the question ranges over."""
        axis = self.arguments[0]
        if axis in self.named:
            return [part for _, part in self.named[axis].parts]
        # Across the sections of a statement, income would be ranked against costs.
        require(not axis.groups or axis.wheres)
        return axis.leaves

    def place(self, *members: Member) -> Place:
        """Where these members meet the named ones. An axis left unsaid counts as its total."""
        given = {axis: member for axis in self.table.axes for member in members if member in axis.members}
        place = [given.get(axis) or self.named.get(axis) or axis.total for axis in self.table.axes]
        require(all(place))
        return tuple(member for member in place if member)

    def at(self, *members: Member) -> Found:
        place = self.place(*members)
        require(self.table.value(place) is not None)
        return Found(self.table.value(place), self._cells(place))

    def _cells(self, place: Place) -> tuple[Any, ...]:
        table = self.table
        if place in table.cells:
            return (table.cells[place],) if table.value(place) is not None else ()
        index = next(i for i, member in enumerate(place) if not member.stated)
        require(table.adds_up(place, table.axes[index]))
        return tuple(cell for _, part in table.parts(place, index) for cell in self._cells(part))

    def scored(self) -> list[tuple[Any, Member]]:
        known = [member for member in self.lines() if self.table.value(self.place(member)) is not None]
        return [(self.at(member).value, member) for member in known]

    def label(self, member: Member) -> Found:
        """A member's name, in the cell nearest to the figures that the question is about."""
        spots = [(place, spot) for (place, own), spot in self.table.labels.items() if own is member]
        spots.sort(key=lambda pair: -sum(named in pair[0] for named in self.named.values()))
        return Found(member.term, tuple(spot for _, spot in spots[:1]))

    def answer(self, operation: str) -> list[Found]:
        name, _, how = operation.partition(":")
        return OPERATIONS[name](self, how or name)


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
    require(len(draft.table.rows) == 1 and not draft.table.blocks)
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
