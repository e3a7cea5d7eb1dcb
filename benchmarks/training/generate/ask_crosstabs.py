"""Questions about a cross-tab: the slots of their templates."""

from collections.abc import Callable
from typing import Any

from .axes import TIMES, Axis, Member
from .crosstabs import Crosstab, Place
from .drafts import Draft, Found, require
from .wording import Term, Voice, split

ASSUMED = 0.4
LEFT_TO_TOTAL = 0.25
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
        if axis.kind in TIMES and self.table.within_a_year:
            year = self.table.look.year
            if self.spoils("absent period", 0.15):
                year += self.choose([-2, -1, 1])
            elif not self.voice.chance(0.12):
                return text
            return self.voice.dated(text, year)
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
        special = {"a": self._a, "b": self._b, "group": self._group, "half": self._half, "bound": self._bound}
        special |= {"entry": self._entry, "latest": self._latest, "only": self._only}
        if slot in special:
            return special[slot]()
        if slot == "pick":
            return self._name(self.arguments[0])
        if slot in ("k", "kth"):
            return super().fill(slot)
        axis = self._axis(slot)
        return self.voice.say("during", self._name(axis)) if axis.kind in TIMES else self._name(axis)

    def _described(self, slot: str) -> str:
        """The other axes' members: "North sales in May"; "bare" in any order; "rest" as clauses."""
        voice, before, subject, after = self.voice, [], [], []
        for axis in self.table.axes:
            if axis in self.arguments or axis in self.named:
                continue
            if axis.key == self.table.about.get("assumed") and voice.chance(ASSUMED):
                self.named[axis] = axis.members[0]
            elif axis.total and axis.wheres and voice.chance(LEFT_TO_TOTAL):
                after.append(self._whole(axis))
            elif not axis.wheres:
                subject.append(voice.say("for", self._name(axis)) if slot == "rest" else self._name(axis))
            elif (
                slot == "bare"
                or axis.wheres == "^"
                or (slot == "it" and "^" in axis.wheres and voice.chance(0.4))
            ):
                before.append(self._name(axis))
            else:
                after.append(self._clause(axis, self._name(axis)))
        if self.table.unused and self.spoils("untestable condition", 0.15):
            axis = self.choose(self.table.unused)
            after.append(self._clause(axis, voice.mention(self.choose(axis.leaves).term)))
        if slot != "rest" and "measure" in self.table.about:
            absent = "lacks" in self.table.about and self.spoils("absent measure", 0.3)
            subject.append(voice.expand(self.table.about["lacks" if absent else "measure"]))
        require(subject or slot == "rest")
        voice.rng.shuffle(after)
        parts = after + before + subject if voice.language == "zh" else before + subject + after
        return " ".join(voice.rng.sample(parts, len(parts)) if slot == "bare" else parts)

    def _clause(self, axis: Axis, text: str) -> str:
        patterns = [pattern for pattern in split(axis.wheres) if pattern != "^"]
        return self.voice.fill(self.choose(patterns), text) if patterns else self.voice.say("for", text)

    def _whole(self, axis: Axis) -> str:
        """Words, or none, for the whole of an axis."""
        if self.voice.language != "en":
            return ""
        if axis.kind in TIMES and not axis.absent and self.table.within_a_year:
            return self.voice.say("whole_year", self.table.look.year)
        return self.voice.say("whole", axis.nouns[0].split("/")[-1])

    def _latest(self) -> str:
        """The last period, and the one before it, named only as "the latest"."""
        axis = self.arguments[-1]
        self.sides = axis.leaves[-2:]
        self.named[axis] = axis.leaves[-1]
        return self.voice.say("latest", axis.nouns[0].split("/")[0])

    def _only(self) -> str:
        """The two periods of a table that has no others, which go without saying."""
        self.sides = self.arguments[-1].leaves
        require(len(self.sides) == 2)
        return ""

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
