"""Cross-tabs: a figure, or in a rota a word, for each combination of some axes' members."""

from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

from .axes import TIMES, Axis, Member, add_total, add_year, make_axis, shorten
from .pages import Figure, Look, Spot
from .wording import Section, Term, Voice, words

Place = tuple[Member, ...]


@dataclass
class Crosstab:
    """`axes` holds those of the rows, the columns and the blocks; a place has a member of each.

    `unused` are the domain's other breakdowns, which a question may ask for in vain.
    """

    about: Section
    rows: list[Axis]
    columns: list[Axis]
    blocks: list[Axis]
    unused: list[Axis]
    look: Look
    entries: list[Term]
    values: dict[Place, Any] = field(default_factory=dict)
    cells: dict[Place, Spot] = field(default_factory=dict)
    labels: dict[tuple[Place, Member], Spot] = field(default_factory=dict)

    @property
    def axes(self) -> list[Axis]:
        return self.rows + self.columns + self.blocks

    @property
    def within_a_year(self) -> bool:
        """Whether its periods are the quarters or months of one year, which its title then gives."""
        kinds = {axis.kind for axis in self.axes}
        return "years" not in kinds and not kinds.isdisjoint(TIMES)

    @property
    def names(self) -> set[str]:
        terms = (term for axis in self.axes for term in [m.term for m in axis.members] + axis.absent)
        return words(term.label for term in terms if term.proper)

    @property
    def vocabulary(self) -> set[str]:
        measures = [self.about.get("measure", ""), self.about.get("lacks", "")]
        axes = [axis for axis in self.axes + self.unused if axis.kind not in TIMES]
        terms = [term for axis in axes for term in [m.term for m in axis.members] + axis.absent]
        return words([*measures, *(text for term in terms for text in term.says)])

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
            signed = [(sign, self.value(part)) for sign, part in self.parts(place, index)]
            parts = [sign * value for sign, value in signed if value is not None]
            over_time = any(m.parts and a.kind in TIMES for m, a in zip(place, self.axes, strict=True))
            known = parts and (figure.flows or not over_time)
            divisor = 1 if self.adds_up(place, axis) else len(parts)
            self.values[place] = round(sum(parts) / divisor, figure.decimals) if known else None
        return self.values[place]


def make_crosstab(about: Section, lines: Section, voice: Voice, look: Look) -> Crosstab:
    axes = {key: make_axis(key, line, voice, look.year) for key, line in lines.items()}
    layout = (voice.expand(about["layouts"]) + "//").split("/")[:3]
    rows, columns, blocks = ([axes.pop(key) for key in keys.split()] for keys in layout)
    for axis in rows[:-1] + columns[:-1] + blocks:
        shorten(axis, 6 if axis.kind == "months" else 4)
    unused = [axis for axis in axes.values() if axis.kind == "parts" and axis.wheres]
    table = Crosstab(about, rows, columns, blocks, unused, look, voice.terms(about.get("entries", ""), 6))
    figures = [table.figure((member,)) for axis in table.axes for member in axis.members]
    for axis in table.axes:
        if axis.kind in TIMES and table.within_a_year and voice.chance(0.35):
            add_year(axis, look.year, as_dates=axis not in blocks and voice.chance(0.5))
        if not table.entries and (axis.kind not in TIMES or any(figure.flows for figure in figures)):
            add_total(axis, voice, stated=voice.chance(0.25 if axis in blocks else 0.55))
    _fill(table, voice)
    return table


def _fill(table: Crosstab, voice: Voice) -> None:
    """Each line has a size of its own, around which its figures vary."""
    rng = voice.rng
    sizes: dict[Member, float] = {}
    for axis in table.axes:
        sizes |= {
            leaf: rng.uniform(0.15, 1) if axis.kind in ("parts", "measures") else 1 for leaf in axis.leaves
        }
        if (
            axis.kind == "parts" and not axis.wheres and axis.groups
        ):  # income should cover a statement's costs
            sizes |= {leaf: sizes[leaf] * 4 for _, leaf in axis.groups[0].parts}
    blanks = rng.choice([0, 0, 0.04, float(table.about.get("sparse", 0))])
    for place in product(*(axis.leaves for axis in table.axes)):
        if voice.chance(blanks):
            table.values[place] = None
        elif table.entries:
            table.values[place] = rng.choice(table.entries)
        else:
            size = prod(sizes[member] for member in place) ** 0.7
            table.values[place] = table.figure(place).at(size * rng.uniform(0.6, 1))
