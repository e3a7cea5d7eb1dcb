"""A table as the reasoner sees it: two sides of labelled lines. It is made once and kept with its tree."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from ...core.plans.strip import Ints
from ...core.sheets.figures import as_date, as_number, is_missing
from ...core.trees.tree import Table, Tree
from .glossary import COLUMNS, ROWS, TITLES, Glossary, Label, spelt_out
from .lexicon import stems_of_kind
from .periods import Moment
from .side import LONG, Side

_MANY_VALUES = 150  # in one field; more are searched for each question and not kept as labels
_LARGE = 30_000  # cells; in a larger table, a sample says which fields hold text
_COMMON_WORD, _MOST_FOUND = 2_000, 30
_SEARCHED_LETTERS = 5
_ALIKE = 0.7  # the share of their fields that two tables of one sort have in common
_MOST_TITLES = 12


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

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether the fields may be of one sort, as a year's months are."""
        fields = self.things.other
        worded = sum(
            fields.profile(at).texts + fields.profile(at).dates > 0.5 for at in range(min(fields.size, 20))
        )
        return self.things.size <= LONG and (
            self.table.kind == "crosstab" or worded <= 1 or self.shares_values
        )

    @cached_property
    def shares_values(self) -> bool:
        """Whether the same words stand in several fields, as in a rota."""
        texts = [label.text for label in self.labels if label.field is not None]
        return len(set(texts)) < 0.8 * len(texts)

    @cached_property
    def is_whole(self) -> bool:
        """Whether its sheet is called something like "Total", and so may sum up its twins."""
        return not stems_of_kind("summary").isdisjoint(spelt_out(self.table.sheet.name)[0])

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
    def layout(self) -> tuple[int, tuple[int, ...], tuple[tuple[str, ...], ...]]:
        """What the tables of a stack have in common: their fields, and where those lie."""
        fields = self.things.other
        paths = tuple(
            tuple(header.label.casefold() for header in fields.path(at)[-1:])
            for at in range(len(fields.lines))
        )
        return (fields.number, tuple(fields.lines.tolist()), paths)

    def has_fields_like(self, other: "Grid") -> bool:
        mine, theirs = ({name for name in grid.layout[-1] if name} for grid in (self, other))
        return len(mine & theirs) > max(2, _ALIKE * max(len(mine), len(theirs)))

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
        sought = sorted({*words, *(word[:_SEARCHED_LETTERS] for word in words if word.isalpha())})
        for across, haystack, ends in self._haystacks:
            votes: Counter[int] = Counter()
            for word in sought:
                places = _places_in(haystack, word)
                votes.update({bisect_right(ends, place): _COMMON_WORD // len(places) for place in places})
            texts = self._texts[across]
            found += [
                Label(texts[at], self.things.number, across) for at, _ in votes.most_common(_MOST_FOUND)
            ]
        return found


def _places_in(haystack: str, word: str) -> list[int]:
    places: list[int] = []
    at = haystack.find(word)
    while at >= 0 and len(places) < _COMMON_WORD:
        places.append(at)
        at = haystack.find(word, at + 1)
    return places
