"""Labels laid end to end as words, so that a question is compared with all of them at once."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ...core.plans.strip import Ints, Mask
from .lexicon import Entries, Phrase, Reals, look_up, stems_of_kind
from .words import MONTHS, words_of

TRAITS = (
    "person", "place", "money", "quantity", "identifier", "whole", "usual", "harm", "not", "percent",
    "target", "rate", "running", "change",
)  # fmt: skip
ROWS, COLUMNS, TITLES = 0, 1, 2

_LONGEST_LABEL = 300  # characters; the rest of a long text is not matched
_ASIDE = re.compile(r"[(\[（].*?[)\]）]")
_NUMBERED_QUARTER = re.compile(r"^(\d{4})/([1-4])$")
_SHORT_YEAR = r"[A-Za-z]{3,9}(?:-| ?['’])\d\d|[QH][1-4][- '’]+\d\d"
_FEW_DAYS = 5
_EXCEPTING, _MOST_EXCEPTED = (("except",), ("exclud",), ("excl",), ("other", "than")), 3
_FILLER, _LIGHT, _IN_ASIDE = 0.1, 0.6, 0.35
_SLIGHT = 0.15  # more than a filler weighs, and less than any other word
_LONGEST_ACRONYM, _LONGEST_NAME = 5, 9  # letters, and words of a label that has initials


class Label(NamedTuple):
    """A text that names lines of one side: a header, or else a value in the line `field` of the other."""

    text: str
    side: int
    field: int | None = None
    day: date | None = None

    @property
    def home(self) -> tuple[int, int | None]:
        """What the headers of one side, or the values of one field, have in common."""
        return self.side, self.field


@lru_cache(maxsize=4096)
def spelt_out(text: str, day: date | None = None) -> tuple[Phrase, tuple[float, ...]]:
    """A label's stems, and how much each says about it. A label that is a date says its month and year."""
    if day:
        with_day = day.day > 1 or len(re.findall(r"\w+", text)) > 2
        return (str(day.day), MONTHS[day.month - 1], str(day.year))[not with_day :], (0.3, 1.0, 1.0)[
            not with_day :
        ]
    text = _NUMBERED_QUARTER.sub(r"\1 Q\2", text[:_LONGEST_LABEL])
    words = words_of(text)
    asides = [range(*match.span()) for match in _ASIDE.finditer(text)]
    filler, light = stems_of_kind("filler"), stems_of_kind("light")
    weights = [
        (_FILLER if word.stem in filler else _LIGHT if word.stem in light else 1.0)
        * (_IN_ASIDE if asides and any(word.start in aside for aside in asides) else 1.0)
        for word in words
    ]
    return (tuple(word.stem for word in words), tuple(weights)) if words else (("",), (1.0,))


@dataclass(frozen=True, eq=False)
class Glossary:
    """`words` has the position in `stems` of every word of every label, and `starts` each label's first."""

    labels: Sequence[Label]
    phrases: list[Phrase]
    stems: dict[str, int]
    words: Ints
    weights: Reals
    starts: Ints

    @classmethod
    def of(cls, labels: Sequence[Label]) -> "Glossary":
        spelt = [spelt_out(label.text, label.day) for label in labels]
        stems: dict[str, int] = {}
        words = [stems.setdefault(word, len(stems)) for phrase, _ in spelt for word in phrase]
        weights = np.array([weight for _, weights in spelt for weight in weights], np.float32)
        sizes = np.array([len(phrase) for phrase, _ in spelt])
        return cls(
            labels, [phrase for phrase, _ in spelt], stems, np.array(words), weights, sizes.cumsum() - sizes
        )

    @cached_property
    def entries(self) -> Entries:
        return look_up(list(self.stems))

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts, append=len(self.words))

    @cached_property
    def owners(self) -> Ints:
        """The label of each word."""
        return np.arange(len(self.labels)).repeat(self.sizes)

    @cached_property
    def joined(self) -> Mask:
        """Whether each word but the last is in the same label as the next."""
        return np.asarray(self.owners[1:] == self.owners[:-1])

    @cached_property
    def telling(self) -> Reals:
        """Each word's weight, less the more labels share it."""
        shared = np.bincount(self.words)[self.words]
        return np.asarray(self.weights / np.sqrt(shared), np.float32)

    @cached_property
    def gists(self) -> Reals:
        """The direction of each label among the word vectors."""
        sums = np.add.reduceat(self.entries.vectors[self.words] * self.weights[:, None], self.starts)
        return np.asarray(sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6), np.float32)

    @cached_property
    def traits(self) -> Reals:
        """For each label, a column for each of `TRAITS`: whether a word of it has that trait."""
        kinds = [stems_of_kind(trait) for trait in TRAITS]
        marks = np.array([[word in kind for kind in kinds] for word in self.stems], np.float32)
        return np.maximum.reduceat(marks[self.words], self.starts)

    def places_of(self, phrase: Phrase) -> list[int]:
        """The positions of the words of `phrase`, wherever a label has them in a row."""
        found: list[int] = []
        for start in self._places.get(phrase[0], ()):
            owner = self.owners[start]
            at = start - self.starts[owner]
            if self.phrases[owner][at : at + len(phrase)] == phrase:
                found += range(start, start + len(phrase))
        return found

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, word in enumerate(word for phrase in self.phrases for word in phrase):
            places[word].append(at)
        return places

    @cached_property
    def excepted(self) -> list[int]:
        """The places of what labels leave out: the furniture of "Wood products, except furniture"."""
        ends = [at for phrase in _EXCEPTING for at in self.places_of(phrase)[len(phrase) - 1 :: len(phrase)]]
        return [place for end in ends for place in self.after(end)[:_MOST_EXCEPTED]]

    def after(self, place: int) -> range:
        """The places of the words that follow one in its label."""
        owner = self.owners[place]
        return range(place + 1, self.starts[owner] + self.sizes[owner])

    def is_year_at(self, place: int) -> bool:
        """Whether two digits there close a label such as "Apr-25" or "Q1 25", and so are a year."""
        label, opening = self.labels[self.owners[place]], self.phrases[self.owners[place]][0]
        is_season = opening in MONTHS or len(opening) == 2
        return is_season and not label.day and bool(re.fullmatch(_SHORT_YEAR, label.text.strip()))

    @cached_property
    def has_days(self) -> bool:
        """Whether so many labels are dates that a day of the month may be meant to pick one."""
        return sum(label.day is not None for label in self.labels) > _FEW_DAYS

    def contracted(self, word: str) -> list[int]:
        """The words that `word` is the initials of ("eps"), or that it runs together ("gcms")."""
        found: list[int] = []
        for cut in range(1, len(word)):
            found += self.places_of((word[:cut], word[cut:])) if word[:cut] in self.stems else ()
        for letters, places in self._initials if len(word) <= _LONGEST_ACRONYM else ():
            at = letters.find(word)
            while at >= 0:
                first, last = places[at], places[at + len(word) - 1]
                owner = self.owners[first]
                fits = self.sizes[owner] <= (_LONGEST_NAME if len(word) > 2 else last - first + 1)
                if fits and self.owners[last] == owner and min(self.weights[[first, last]]) > _SLIGHT:
                    found += range(first, last + 1)
                at = letters.find(word, at + 1)
        return found

    @cached_property
    def _initials(self) -> list[tuple[str, Ints]]:
        """The first letters of all words, and of all but the small ones, with the place of each."""
        firsts = np.array([word[0] if word.isalpha() else " " for word in self.stems])[self.words]
        both = np.arange(len(firsts)), np.flatnonzero(self.weights > _SLIGHT)
        return [("".join(firsts[places].tolist()), places) for places in both]
