"""A table as the reasoner sees it: two sides of labelled lines. It is made once and kept with its tree."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...core.address import Area, Cell
from ...core.figures import as_date, as_number, is_missing
from ...core.plan import Field
from ...core.strip import Floats, Ints, Mask, Strip, strip_of
from ...core.tree import Axis, Header, Path, Table, Tree
from .glossary import COLUMNS, ROWS, TITLES, Glossary, Label, spelt_out
from .periods import Moment

LONG = 700  # lines; a longer side is known by the values in its cells, not by a path for each line
_MOST_PATHS = 3_000
_MANY_VALUES = 150  # in one field; more are searched for each question and not kept as labels
_LARGE = 30_000  # cells; in a larger table, a sample says which fields hold text
_SAMPLE, _LONG_SAMPLE = 8, 60
_COMMON_WORD, _MOST_FOUND = 2_000, 30
_DEEPEST = 6
_SEARCHED_LETTERS = 5
_MOST_TITLES = 12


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
        lines = self.axis.lines
        return strip_of(self.grid.tree, self.area(lines[0], lines[-1], int(self.other.lines[across])))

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

    @cached_property
    def named(self) -> dict[int, tuple[Label, ...]]:
        """The labels of each line that is known by its path."""
        chosen: list[int] | range = range(len(self.lines))
        if self.size > LONG:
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
        )

    @cached_property
    def naming(self) -> int:
        """The position of the line that best names the other side's lines: its innermost key of words."""
        keys = list(range(self.size, len(self.lines)))
        worded = [at for at in keys if self.profile(at).texts > 0.5]
        return (worded or keys or [0])[-1]


@dataclass(frozen=True, eq=False)
class Grid:
    tree: Tree
    table: Table

    @classmethod
    def of(cls, tree: Tree, table: Table) -> "Grid":
        grid: Grid = tree.memo.setdefault((cls, table), cls(tree, table))
        return grid

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        rows, columns = self.table.rows, self.table.columns
        return Side(self, ROWS, rows, columns.keys), Side(self, COLUMNS, columns, rows.keys)

    @property
    def things(self) -> Side:
        """The side whose lines are records, as far as the table has any."""
        return self.sides[self.table.kind == "sideways"]

    def shows_percent(self, row: int, column: int) -> bool:
        """Whether a cell holds a fraction that it shows as a percentage."""
        sheet = self.table.sheet
        value = sheet.value(row, column)
        return "%" in (value if isinstance(value, str) else sheet.style(row, column).number_format)

    @cached_property
    def titles(self) -> list[Label]:
        """The sheet's name first, then the titles and the unit, then the notes."""
        table = self.table
        texts = [table.sheet.name, *(each.label for each in table.titles), table.unit]
        texts += [each.label for each in table.notes[:_MOST_TITLES]]
        return [Label(text, TITLES) for text in dict.fromkeys(texts) if text]

    @cached_property
    def moment(self) -> Moment:
        """The time that the table is about, going by its own title, or else by the name of its sheet."""
        shares_sheet = len(self.tree.tables) > 1
        texts = [self.table.sheet.name, *(each.label for each in reversed(self.table.titles))]
        found = [Moment.named_by(spelt_out(text)[0]) for text in texts[shares_sheet:] + texts[:shares_sheet]]
        season = next((each for each in found if each.first), Moment())
        return Moment(next((each.year for each in found if each.year), 0), season.first, season.last)

    @cached_property
    def layout(self) -> tuple[object, ...]:
        """What the tables of a stack have in common: their fields, and where those lie."""
        fields = self.things.other
        paths = tuple(
            tuple(header.label.casefold() for header in fields.path(at)[-1:])
            for at in range(len(fields.lines))
        )
        return (fields.number, tuple(fields.lines.tolist()), paths)

    @cached_property
    def labels(self) -> dict[Label, int]:
        """Titles, headers and the values of each field that has few, with their positions in the glossary."""
        headers = [label for side in self.sides for labels in side.named.values() for label in labels]
        values = [
            Label(text, self.things.number, across)
            for across, texts in self._texts.items()
            if len(texts) <= _MANY_VALUES
            for text in texts
        ]
        return {label: at for at, label in enumerate(dict.fromkeys([*self.titles, *headers, *values]))}

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary.of(list(self.labels))

    @cached_property
    def values(self) -> Ints:
        """For each line of a short table, the glossary's position of its text in each field, or -1."""
        things = self.things
        worded = [across for across, texts in self._texts.items() if 0 < len(texts) <= _MANY_VALUES]
        values = np.full((len(things.lines), len(worded) + 1), -1)
        for column, across in enumerate(worded):
            strip = things.strip(across)
            known = [
                self.labels.get(Label(str(value), things.number, across), -1) for value in strip.distinct
            ]
            values[: things.size, column] = np.array(known)[strip.codes[things.offsets]]
        return values

    @cached_property
    def dated_values(self) -> dict[int, dict[str, Moment]]:
        """The fields whose texts mostly name months or quarters, and the time that each names."""
        found: dict[int, dict[str, Moment]] = defaultdict(dict)
        for label, phrase in zip(self.labels, self.glossary.phrases, strict=True):
            if label.field is not None and len(phrase) < 4 and (moment := Moment.named_by(phrase)).first:
                found[label.field][label.text] = moment
        return {across: each for across, each in found.items() if 2 * len(each) > len(self._texts[across])}

    @cached_property
    def _texts(self) -> dict[int, list[str]]:
        """The distinct texts of each field that holds words."""
        things, fields = self.things, self.things.other
        large = things.size * fields.size > _LARGE
        found = {}
        for across in range(len(fields.lines) if things.size > LONG else fields.size):
            if not large or fields.profile(across).texts:
                strip = things.strip(across)
                texts = (
                    [value for value in strip.distinct if isinstance(value, str)]
                    if str in strip.types
                    else []
                )
                found[across] = (
                    texts if len(texts) > LONG else [text for text in texts if self._is_wording(text)]
                )
        return found

    def _is_wording(self, text: str) -> bool:
        conventions = self.table.sheet.conventions
        return (
            not is_missing(text)
            and as_number(text, conventions) is None
            and as_date(text, conventions) is None
        )

    def is_searched(self, across: int) -> bool:
        return len(self._texts.get(across, ())) > _MANY_VALUES

    @cached_property
    def _haystacks(self) -> list[tuple[int, str, list[int]]]:
        """The values of each field that has many, as one text, and where each of them ends in it."""
        found = []
        for across, texts in self._texts.items():
            if len(texts) > _MANY_VALUES:
                lowered = "\0".join(texts).lower()
                sizes = map(len, texts if lowered.isascii() else lowered.split("\0"))
                found.append((across, lowered, list(accumulate(size + 1 for size in sizes))))
        return found

    def values_like(self, words: list[str]) -> list[Label]:
        """From the fields with many values, those that hold the rarest of `words`, or their beginnings."""
        found = []
        for across, haystack, ends in self._haystacks:
            votes: Counter[int] = Counter()
            for word in {
                each
                for word in words
                for each in (word, word[:_SEARCHED_LETTERS] if word.isalpha() else word)
            }:
                places = _places_in(haystack, word)
                votes.update({bisect_right(ends, place): _COMMON_WORD // len(places) for place in places})
            texts = self._texts[across]
            found += [
                Label(texts[at], self.things.number, across) for at, _ in votes.most_common(_MOST_FOUND)
            ]
        return found


def _places_in(haystack: str, word: str) -> list[int]:
    places, at = [], haystack.find(word)
    while at >= 0 and len(places) < _COMMON_WORD:
        places.append(at)
        at = haystack.find(word, at + 1)
    return places
