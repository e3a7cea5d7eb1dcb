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
    "target",
)  # fmt: skip
ROWS, COLUMNS, TITLES = 0, 1, 2

_LONGEST_LABEL = 300  # characters; the rest of a long text is not matched
_ASIDE = re.compile(r"[(\[（].*?[)\]）]")
_NUMBERED_QUARTER = re.compile(r"^(\d{4})/([1-4])$")
_FILLER, _LIGHT, _IN_ASIDE = 0.1, 0.6, 0.35
_LONGEST_ACRONYM = 5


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
    def contractions(self) -> dict[str, list[int]]:
        """The words that a label's initials stand for ("ar"), or two words run together ("gcms")."""
        found: dict[str, list[int]] = defaultdict(list)
        filler = stems_of_kind("filler")
        for phrase, start in zip(self.phrases, self.starts.tolist(), strict=True):
            for at in range(len(phrase) - 1):
                found[phrase[at] + phrase[at + 1]] += (start + at, start + at + 1)
            for size in range(2, min(len(phrase), _LONGEST_ACRONYM) + 1):
                opening = phrase[:size]
                if opening[-1] not in filler and (size > 2 or size == len(phrase)):
                    for initials in {_initials(opening), _initials([w for w in opening if w not in filler])}:
                        found[initials] += range(start, start + size)
        return found


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words) if all(map(str.isalpha, words)) and len(words) > 1 else ""
