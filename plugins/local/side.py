"""One side of a table, its rows or its columns: their labels, their times and what their cells hold."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...core.plans.plan import Field
from ...core.plans.strip import Floats, Ints, Mask, Strip, strip_of
from ...core.sheets.address import Area, Cell
from ...core.sheets.figures import as_date, as_number, is_missing
from ...core.trees.tree import Axis, Header, Path
from .glossary import ROWS, Label, spelt_out
from .lexicon import stems_of_kind
from .periods import WEEKDAYS, Moment
from .words import MONTHS

if TYPE_CHECKING:
    from .grid import Grid

LONG = 700  # lines; a longer side is known by the values in its cells, not by a path for each line
_MOST_PATHS = 3_000
_SAMPLE, _LONG_SAMPLE = 8, 60
_DEEPEST = 6
_NAMING_FIELDS = 4
_COUNTING = re.compile("|".join((r"\d+", *MONTHS, *WEEKDAYS)))
_OF_A_NAME = {"name", "nom", "nombr", "naam", "姓", "名", "称", "full", "employe", "staff", "product", "item"}


class Profile(NamedTuple):
    """What the cells of a line hold, from a sample. Most are shares of it."""

    figures: float
    dates: float
    texts: float
    blanks: float
    percent: float
    integers: float
    years: float
    variety: float
    length: float
    magnitude: float
    coded: float  # texts with a digit in them


@dataclass(frozen=True, eq=False)
class Side:
    """A table's rows or its columns.

    A line is known by its position in `lines`: first the `size` lines of data, then the keys, which hold
    the other side's labels. Masks have an entry for each line of data.
    """

    grid: "Grid"
    number: int
    axis: Axis
    keys: tuple[int, ...]
    _covered: dict[int, set[int]] = field(default_factory=dict, init=False, repr=False)
    _profiles: dict[int, Profile] = field(default_factory=dict, init=False, repr=False)

    @property
    def down(self) -> bool:
        return self.number == ROWS

    @property
    def other(self) -> "Side":
        return self.grid.sides[1 - self.number]

    @cached_property
    def size(self) -> int:
        return len(self.axis.lines)

    @cached_property
    def lines(self) -> Ints:
        data = self.axis.lines
        listed = np.arange(data.start, data.stop, data.step) if isinstance(data, range) else np.array(data)
        return np.append(listed, np.array(self.keys, np.int64))

    def position(self, line: int) -> int | None:
        at = bisect_right(self.axis.lines, line) - 1
        return at if at >= 0 and self.axis.lines[at] == line else None

    def path(self, at: int) -> Path:
        line, table = int(self.lines[at]), self.grid.table
        return (table.row_path(line) if self.down else table.column_path(line))[-_DEEPEST:]

    def field(self, at: int) -> Field:
        """This line as a field of the other side's lines."""
        return Field("row" if self.down else "column", int(self.lines[at]))

    def cell(self, at: int, across: int) -> Cell:
        """Where a line crosses a line of the other side."""
        line, crossing = int(self.lines[at]), int(self.other.lines[across])
        return self.grid.table.source(*((line, crossing) if self.down else (crossing, line)))

    def area(self, first: int, last: int, crossing: int, last_crossing: int | None = None) -> Area:
        """A rectangle given in lines of the sheet, this side's first."""
        name, until = self.grid.table.sheet.name, last_crossing or crossing
        return (
            Area(name, first, crossing, last, until)
            if self.down
            else Area(name, crossing, first, until, last)
        )

    def strip(self, across: int) -> Strip:
        """The cells in one field, from the first line of data to the last. `offsets` picks the data out."""
        return self.strip_along(int(self.other.lines[across]))

    def strip_along(self, line: int) -> Strip:
        """The same, for a line of the sheet."""
        return strip_of(self.grid.tree, self.area(self.axis.lines[0], self.axis.lines[-1], line))

    @cached_property
    def offsets(self) -> Ints:
        return np.asarray(self.lines[: self.size] - self.lines[0])

    def numbers(self, across: int) -> Floats:
        return self.strip(across).numbers[self.offsets]

    @cached_property
    def totals(self) -> Mask:
        """The lines that sum up others."""
        marks = np.zeros(self.size, np.bool_)
        marks[[at for line in self.axis.totals if (at := self.position(line)) is not None]] = True
        return marks

    def covered_by(self, total: int) -> set[int]:
        """The lines of the sheet that a total stands for."""
        if total not in self._covered:
            self._covered[total] = self.axis.covered_by(total)
        return self._covered[total]

    def reach(self, at: int) -> float:
        """The share of the plain lines that a total stands for: 1 for a grand total, less for a subtotal."""
        if at >= self.size or not self.totals[at]:
            return 0
        if self.size > LONG:
            return 1 / len(self.axis.totals)
        plain = self.covered_by(int(self.lines[at])) - self.axis.totals.keys()
        return len(plain) / max(1, self.size - len(self.axis.totals))

    @cached_property
    def named(self) -> dict[int, tuple[Label, ...]]:
        """The labels of each line that is known by its path."""
        chosen: list[int] | range = range(len(self.lines))
        if self.size > LONG and self is self.grid.things:
            listed = self.axis.paths if len(self.axis.paths) <= _MOST_PATHS else ()
            with_paths = [
                at for line in (*listed, *self.axis.totals) if (at := self.position(line)) is not None
            ]
            chosen = [*with_paths[:_MOST_PATHS], *range(self.size, len(self.lines))]
        return {at: tuple(map(self._label, self.path(at))) for at in chosen}

    def _label(self, header: Header) -> Label:
        sheet = self.grid.table.sheet
        value = sheet.value(*header.cell[1:]) if header.cell else None
        dated = isinstance(value, date) or (isinstance(value, str) and value[:1].isdigit() and len(value) > 7)
        return Label(header.label, self.number, None, as_date(value, sheet.conventions) if dated else None)

    @cached_property
    def paths(self) -> Ints:
        """Each line's labels as positions in the glossary, innermost first, filled up with -1."""
        depth = max(map(len, self.named.values()), default=0)
        paths, known = np.full((len(self.lines), max(depth, 2)), -1), self.grid.labels
        for at, labels in self.named.items():
            paths[at, : len(labels)] = [known[label] for label in reversed(labels)]
        return paths

    @cached_property
    def families(self) -> dict[tuple[int, tuple[Label, ...]], list[int]]:
        """The lines whose paths are the same but for one level, by that level and the rest of the path."""
        found = defaultdict(list)
        for at, labels in self.named.items():
            for level in range(len(labels)) if at < self.size else ():
                found[level, labels[:level] + labels[level + 1 :]].append(at)
        return found

    def series(self, family: list[int], depth: int) -> list[list[int]]:
        """Those of a family whose labels differ only in a number or a time, as Q1 to Q4 do beside Target."""
        found = defaultdict(list)
        for at in family:
            phrase = self.grid.glossary.phrases[self.paths[at, depth]]
            found[_COUNTING.sub("#", " ".join(phrase))].append(at)
        parts = sum(not self.totals[at] for at in family)
        return sorted((run for run in found.values() if 1 < len(run) < parts), key=len, reverse=True)

    @cached_property
    def parents(self) -> Ints:
        """A number that the lines under one heading share."""
        known: dict[tuple[Label, ...], int] = {}
        parents = np.zeros(len(self.lines), np.int64)
        for at, labels in self.named.items():
            parents[at] = known.setdefault(labels[:-1], len(known) + 1) if at < self.size else 0
        return parents

    @cached_property
    def moments(self) -> dict[int, Moment]:
        """The time that each line's labels name, where they do."""
        found = {
            at: Moment.named_by([word for label in labels for word in spelt_out(label.text, label.day)[0]])
            for at, labels in self.named.items()
        }
        return {
            at: moment for at, moment in found.items() if at < self.size and (moment.year or moment.first)
        }

    def later(self, one: int, two: int) -> int:
        """1 if the first line is of a later time than the second, -1 if of an earlier one, and else 0."""
        first, second = self.moments.get(one), self.moments.get(two)
        return (first > second) - (first < second) if first and second else 0

    def profile(self, at: int) -> Profile:
        if at not in self._profiles:
            self._profiles[at] = self._sampled(at)
        return self._profiles[at]

    def _sampled(self, at: int) -> Profile:
        sheet, other, line = self.grid.table.sheet, self.other, int(self.lines[at])
        crossings = other.axis.lines[:: -(-other.size // (_LONG_SAMPLE if other.size > 60 else _SAMPLE))]
        places = [(line, crossing) if self.down else (crossing, line) for crossing in crossings]
        held = [(place, value) for place in places if not is_missing(value := sheet.value(*place))]
        read = [(place, value, as_number(value, sheet.conventions)) for place, value in held]
        figures = [number for _, _, number in read if number is not None]
        rest = [value for _, value, number in read if number is None]
        dates = sum(as_date(value, sheet.conventions) is not None for value in rest)
        first = next((place for place, _, number in read if number is not None), None)
        count = len(held) or 1
        return Profile(
            len(figures) / count,
            dates / count,
            (len(rest) - dates) / count,
            1 - len(held) / len(places),
            float(self.size <= LONG and first is not None and self.grid.shows_percent(*first)),
            sum(number % 1 == 0 for number in figures) / count,
            sum(number % 1 == 0 and 1900 < number < 2100 for number in figures) / count,
            len({value for _, value in held}) / count,
            math.log1p(sum(len(value) for value in rest if isinstance(value, str)) / count),
            math.log10(max(map(abs, figures), default=0) + 0.01),
            sum(isinstance(value, str) and any(map(str.isdigit, value)) for value in rest) / count,
        )

    @cached_property
    def naming(self) -> int:
        """The position of the line that best names the other side's lines: its innermost key of words."""
        keys = list(range(self.size, len(self.lines)))
        worded = [at for at in keys if self.profile(at).texts > 0.5]
        return (worded or keys or [0])[-1]

    @cached_property
    def describing(self) -> int:
        """Where the lines are named by a code or a date, the first field that names them in words."""
        for at in (self.naming, *range(min(self.size, _NAMING_FIELDS))):
            profile = self.profile(at)
            if profile.texts > 0.8 and profile.coded < 0.6 and (at == self.naming or profile.variety > 0.8):
                return at
        return self.naming

    @cached_property
    def is_coded(self) -> bool:
        """Whether the key is a code for things that have a name: a staff number, but no invoice number."""
        if self.describing == self.naming:
            return False
        key, name = (
            {word for each in self.path(at)[-1:] for word in spelt_out(each.label)[0]}
            for at in (self.naming, self.describing)
        )
        described = name & stems_of_kind("describing") and key & stems_of_kind("stock_code")
        return bool(described or (name & _OF_A_NAME and name <= key | _OF_A_NAME))
