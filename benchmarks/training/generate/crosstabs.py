"""Cross-tabs: a figure, or in a rota a word, for each combination of some axes' members."""

import re
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

from .pages import Figure, Look, Spot
from .wording import Section, Term, Voice, fields, split, with_short_names, words

TIMES = ("years", "quarters", "months")
LEFT_OUT = 0.15


@dataclass(eq=False)
class Member:
    """A line of an axis. One with `parts` is their signed sum; the sheet may or may not state it."""

    term: Term
    parts: list[tuple[int, "Member"]] = field(default_factory=list)
    stated: bool = True
    figure: Figure | None = None
    group: "Member | None" = None


@dataclass(eq=False)
class Axis:
    """`kind` is "parts" (they add up), "kinds" (they compare), "measures", or one of TIMES."""

    key: str
    nouns: list[str]
    kind: str
    wheres: str
    members: list[Member] = field(default_factory=list)
    absent: list[Term] = field(default_factory=list)
    total: Member | None = None

    @property
    def leaves(self) -> list[Member]:
        return [member for member in self.members if not member.parts]

    @property
    def groups(self) -> list[Member]:
        return [member for member in self.members if any(leaf.group is member for leaf in self.members)]


Place = tuple[Member, ...]


@dataclass
class Crosstab:
    """`axes` holds those of the rows, the columns and the blocks; a place has a member of each."""

    about: Section
    rows: list[Axis]
    columns: list[Axis]
    blocks: list[Axis]
    look: Look
    year: int
    entries: list[Term]
    values: dict[Place, Any] = field(default_factory=dict)
    cells: dict[Place, Spot] = field(default_factory=dict)
    labels: dict[tuple[Place, Member], Spot] = field(default_factory=dict)

    @property
    def axes(self) -> list[Axis]:
        return self.rows + self.columns + self.blocks

    @property
    def names(self) -> set[str]:
        terms = (term for axis in self.axes for term in [m.term for m in axis.members] + axis.absent)
        return words(term.label for term in terms if term.proper)

    @property
    def vocabulary(self) -> set[str]:
        axes = [axis for axis in self.axes if axis.kind not in TIMES]
        terms = [term for axis in axes for term in [m.term for m in axis.members] + axis.absent]
        return words([self.about.get("measure", ""), *(text for term in terms for text in term.says)])

    def figure(self, place: Place) -> Figure:
        own = [member.figure for member in place if member.figure]
        return own[0] if own else Figure.parse(self.about.get("figure", "score 0 0"))

    def adds_up(self, place: Place, axis: Axis) -> bool:
        figure = self.figure(place)
        return figure.flows if axis.kind in TIMES else figure.adds_up and axis.kind == "parts"

    def parts(self, place: Place, index: int) -> list[tuple[int, Place]]:
        return [(sign, (*place[:index], part, *place[index + 1 :])) for sign, part in place[index].parts]

    def value(self, place: Place) -> Any:
        """A total of rates is their mean; a level, such as a headcount, has no total over time."""
        if place not in self.values:
            index = next(i for i, member in enumerate(place) if member.parts)
            axis, figure = self.axes[index], self.figure(place)
            parts = [
                sign * value
                for sign, part in self.parts(place, index)
                if (value := self.value(part)) is not None
            ]
            known = parts and (
                figure.flows
                or not any(p.parts and a.kind in TIMES for p, a in zip(place, self.axes, strict=True))
            )
            divisor = 1 if self.adds_up(place, axis) else len(parts)
            self.values[place] = round(sum(parts) / divisor, figure.decimals) if known else None
        return self.values[place]


def make_crosstab(about: Section, lines: Section, voice: Voice, look: Look, year: int) -> Crosstab:
    layout = [part.split() for part in (voice.expand(about["layouts"]) + "//").split("/")[:3]]
    rows, columns, blocks = ([_axis(key, lines[key], voice, year) for key in keys] for keys in layout)
    for axis in rows[:-1] + columns[:-1] * bool(rows[1:]) + blocks:
        _shorten(axis, 4 if axis.kind != "months" or not blocks else 6)
    table = Crosstab(about, rows, columns, blocks, look, year, voice.terms(about.get("entries", ""), 6))
    for axis in table.axes:
        if not table.entries:
            _add_total(axis, voice, stated=axis not in blocks and voice.chance(0.55))
    _fill(table, voice)
    return table


def _axis(key: str, line: str, voice: Voice, year: int) -> Axis:
    nouns, kind, wheres, members = fields(line, 4)
    axis = Axis(key, split(nouns), voice.expand(kind), wheres)
    if axis.kind in TIMES:
        _add_periods(axis, voice, year)
    elif members.startswith(("@", "{")):
        terms = voice.terms(members, voice.rng.randint(5, 11))
        axis.members = [Member(term) for term in with_short_names(terms, terms)[1:]]
        axis.absent = terms[:1]
    else:
        subtotals = voice.chance(0.8)
        named: dict[str, Member] = {}
        for text in split(members, "\n"):
            _add_line(axis, text, named, subtotals, voice)
    return axis


def _add_line(axis: Axis, text: str, named: dict[str, Member], subtotals: bool, voice: Voice) -> None:
    """From "a|b", from "Group > a|b", or from "Result = Group - Group"."""
    if " = " in text:
        name, formula = text.split(" = ")
        signed = [
            part.split(" ", 1)
            for part in ("+ " + formula).replace(" - ", "|- ").replace(" + ", "|+ ").split("|")
        ]
        result = Member(Term.parse(name), [(int(sign + "1"), named[part]) for sign, part in signed])
        named[result.term.label] = result
        axis.members.append(result)
        return
    name, _, listed = text.rpartition(" > ")
    leaves = [_leaf(part) for part in split(listed)]
    for leaf in leaves[1:]:
        if len(leaves) > 2 and "day" not in axis.key and voice.chance(LEFT_OUT):
            leaves.remove(leaf)
            axis.absent.append(leaf.term)
    axis.members += leaves
    named |= {leaf.term.label: leaf for leaf in leaves}
    if name:
        group = Member(Term.parse(name), [(1, leaf) for leaf in leaves], subtotals and axis.kind == "parts")
        named[group.term.label] = group
        axis.members.append(group)
        for leaf in leaves:
            leaf.group = group


def _leaf(text: str) -> Member:
    """From "Label~synonym", perhaps followed by a figure of its own, as in ":money 10 500"."""
    term, *figure = re.split(r":(?=[a-z]+ )", text)
    return Member(Term.parse(term), figure=Figure.parse(figure[0]) if figure else None)


def _add_periods(axis: Axis, voice: Voice, year: int) -> None:
    axis.wheres = voice.phrases["during"]
    axis.nouns = split(voice.phrases[f"noun_{axis.kind}"])
    if axis.kind == "years":
        first, pattern = year - voice.rng.choice([1, 2, 2, 3, 4, 6, 9]), voice.say("year_label")
        spelt = [
            pattern.replace("FULL", str(y)).replace("SHORT", str(y)[2:]).replace("PREV", str(y - 1))
            for y in range(first - 2, year + 2)
        ]
        terms = [
            Term(label, (label,) if "PREV" in pattern else (label, str(y), str(y)))
            for y, label in enumerate(spelt, first - 2)
        ]
        terms, axis.absent = terms[2:-1], terms[:2] + terms[-1:]
    else:
        spelling, suffix = (
            voice.rng.randrange(2) * (axis.kind == "months"),
            voice.rng.choice(["", "", f" {year}"]),
        )
        terms = [Term(term.says[spelling] + suffix, term.says) for term in voice.listed(axis.kind)]
        kept = voice.rng.choice([4, 4, 4, 3] if axis.kind == "quarters" else [12, 12, 9, 6])
        terms, axis.absent = terms[:kept], terms[kept:]
    axis.members = [Member(term) for term in terms]


def _shorten(axis: Axis, most: int) -> None:
    """Keep an outer axis short, since the table is as many times as long."""
    if not axis.groups:
        axis.absent += [member.term for member in axis.members[most:]]
        del axis.members[most:]


def _add_total(axis: Axis, voice: Voice, stated: bool) -> None:
    tops = [member for member in axis.members if not member.group]
    results = any(member.parts and member not in axis.groups for member in tops)
    if axis.kind in ("parts", "quarters", "months") and not results:
        label = voice.say("total")
        axis.total = Member(Term(label, (label,)), [(1, member) for member in tops], stated)
        axis.members.append(axis.total)


def _fill(table: Crosstab, voice: Voice) -> None:
    """Each line has a size of its own, around which its figures vary."""
    rng = voice.rng
    sizes = {
        m: rng.uniform(0.15, 1) if a.kind in ("parts", "measures") else 1
        for a in table.axes
        for m in a.leaves
    }
    for axis in table.axes:
        if axis.groups and not axis.total:  # a statement, whose income should cover its costs
            sizes |= {
                leaf: sizes[leaf] * 4
                for _, leaf in axis.groups[0].parts
                if not leaf.figure and axis.kind == "parts"
            }
    blanks = rng.choice([0, 0, 0.04, float(table.about.get("sparse", 0))])
    for place in product(*(axis.leaves for axis in table.axes)):
        if voice.chance(blanks):
            table.values[place] = None
        elif table.entries:
            table.values[place] = rng.choice(table.entries)
        else:
            size = prod(sizes[member] for member in place) ** 0.7
            table.values[place] = table.figure(place).at(size * rng.uniform(0.6, 1))
