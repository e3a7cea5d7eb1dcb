"""The axes of a cross-tab: lines, groups of lines, periods and totals."""

import re
from dataclasses import dataclass, field

from .pages import Figure
from .wording import Term, Voice, fields, split, with_short_names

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


def make_axis(key: str, line: str, voice: Voice, year: int) -> Axis:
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
        left, sign, right = re.split(" ([+-]) ", formula)
        result = Member(Term.parse(name), [(1, named[left]), (int(sign + "1"), named[right])])
        named[result.term.label] = result
        axis.members.append(result)
        return
    name, _, listed = text.rpartition(" > ")
    leaves = [_leaf(part) for part in split(listed)]
    for leaf in leaves[1:]:
        if len(leaves) > 2 and axis.key != "day" and voice.chance(LEFT_OUT):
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
        first, pattern = year - voice.rng.choice([1, 1, 2, 2, 3, 4, 6, 9]), voice.say("year_label")
        terms = [_year(pattern, each) for each in range(first - 2, year + 2)]
        terms, axis.absent = terms[2:-1], terms[:2] + terms[-1:]
    else:
        short = voice.rng.randrange(2) if axis.kind == "months" else 0
        terms = [Term(term.says[short], term.says) for term in voice.listed(axis.kind)]
        kept = voice.rng.choice([4, 4, 4, 3] if axis.kind == "quarters" else [12, 12, 9, 6])
        terms, axis.absent = terms[:kept], terms[kept:]
    axis.members = [Member(term) for term in terms]


def _year(pattern: str, year: int) -> Term:
    label = pattern.replace("FULL", str(year)).replace("SHORT", str(year)[2:]).replace("PREV", str(year - 1))
    return Term(label, (label,) if "PREV" in pattern else (label, str(year), str(year)))


def add_year(axis: Axis, year: int, as_dates: bool) -> None:
    """Put the year into each period's label; a month may become its first day, in ISO form."""
    for number, member in enumerate(axis.leaves, 1):
        dated = as_dates and axis.kind == "months"
        member.term = Term(
            f"{year}-{number:02}-01" if dated else f"{member.term.label} {year}", member.term.says
        )


def shorten(axis: Axis, most: int) -> None:
    """Keep an outer axis short, since the table is as many times as long."""
    if not axis.groups:
        axis.absent += [member.term for member in axis.members[most:]]
        del axis.members[most:]


def add_total(axis: Axis, voice: Voice, stated: bool) -> None:
    tops = [member for member in axis.members if not member.group]
    results = any(member.parts and member not in axis.groups for member in tops)
    if axis.kind in ("parts", "quarters", "months") and not results:
        label = voice.say("total")
        if voice.language == "en" and voice.chance(0.35):
            whole_year = axis.kind in TIMES and not axis.absent
            label = voice.say("year_total") if whole_year else f"All {axis.nouns[0].split('/')[-1]}"
        axis.total = Member(Term(label, (label,)), [(1, member) for member in tops], stated)
        axis.members.insert(
            0 if axis.kind == "parts" and voice.chance(0.2) else len(axis.members), axis.total
        )
