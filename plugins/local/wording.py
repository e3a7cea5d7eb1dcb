"""A question's words: which of them need explaining, and which say what to do."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ...core.plans.strip import Mask
from .lexicon import NEVER_INFLECTED, Entries, Reals, cues, look_up
from .words import LONGEST_PHRASE, MONTHS, Word, is_year, stem, undone, words_of

# The cues of data/cues.txt that are about the operation. The rest say what a label is about.
CUES = (
    "largest", "smallest", "best", "worst", "earliest", "latest", "more", "less", "sum", "mean", "median",
    "count", "much", "distinct", "share", "percent", "ratio", "per", "product", "difference", "compared",
    "rise", "fall", "growth", "points", "range", "list", "which", "what", "who", "when", "where", "or", "and",
    "both", "by", "under", "all", "not", "empty", "error", "visible", "above", "below", "at_least", "at_most",
    "or_more", "or_less", "between", "contains", "starts",
)  # fmt: skip
SUPERLATIVES = ("largest", "smallest", "best", "worst", "earliest", "latest")
MOST_WORDS = 120
FILLER_WEIGHT, LIGHT_WEIGHT = 0.04, 0.3

_ASKING = ("which", "what", "who", "when", "where", "count", "much")
_LEADING_TO_FOCUS = {"is", "are", "was", "were", "the", "of", "a", "an", "our", "all", "me"}
ORDINALS = ("st", "nd", "rd", "th")
_PLACING = (["comes"], ["came"], ["ranks"], ["ranked"], ["placed"])
_LONGEST_FOCUS = 3
_SHORTEST_MISSPELT_CUE = 5
_RETRACTED = re.compile(
    r"\b\w+[.,… -]+(?:(?:sorry|no|oops|wait)[., -]+)+(?:I meant?|make that)\b(?: the\b)?", re.I | re.A
)
_BREAK = re.compile(r"[,;:?!()]|[.-] ")
_ASIDE_WEIGHT = 0.45
_ASIDE = re.compile(r"\(.*?\)")
# The digits of '22, but not of a height (5'10) or of a quotation ('22 Elm Road').
_CLIPPED_YEAR = re.compile(r"(?:(?<=[qQhH]\d['‘’])|(?<=['‘’])(?<!\d.))\d\d\b(?![^'‘’]*(?<!\s)['’](?!\w))")
_LAST_CENTURY = 69  # and later, as in a date's two-digit year
_SHORT_PERIOD = re.compile(r"q[1-4]|h[12]")


@dataclass(frozen=True, eq=False)
class Wording:
    """Every array has an entry for each word. `phrases` are the cues: kind, first word, word after last."""

    text: str
    words: list[Word]
    entries: Entries
    phrases: list[tuple[str, int, int]]

    @classmethod
    def of(cls, text: str) -> "Wording":
        text = _RETRACTED.sub(lambda slip: " " * len(slip[0]), text)
        words = [_in_full(word, text) for word in words_of(text)[:MOST_WORDS]]
        words = words or [Word("?", "?", 0, len(text))]
        entries = look_up([word.stem for word in words])
        spelt = [
            word.text if known else _as_cue(word.text)
            for word, known in zip(words, entries.known, strict=True)
        ]
        # "First" may ask for the earliest, but "1st" is a day.
        phrases = [
            each
            for each in _cue_phrases(spelt)
            if each[0] != "earliest" or not text[words[each[1]].start].isdigit()
        ]
        return cls(text, words, entries, phrases)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    @cached_property
    def stems(self) -> list[str]:
        return [word.stem for word in self.words]

    @cached_property
    def kinds(self) -> set[str]:
        return {kind for kind, _, _ in self.phrases}

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def spans(self, *kinds: str) -> list[range]:
        return [range(start, stop) for kind, start, stop in self.phrases if kind in kinds]

    def marked(self, *kinds: str) -> Mask:
        """The words that are part of a cue of these kinds."""
        return self.only(at for span in self.spans(*kinds) for at in span) > 0

    def only(self, places: Iterable[int]) -> Reals:
        """1 for these words, 0 for the rest."""
        marks = np.zeros(len(self), np.float32)
        marks[list(places)] = 1
        return marks

    def written(self, first: int, last: int | None = None) -> str:
        """Some words as the user typed them."""
        return self.text[self.words[first].start : self.words[first if last is None else last].end]

    def before(self, at: int) -> str:
        """The spaces and punctuation between a word and the one before it."""
        return self.text[self.words[at - 1].end if at else 0 : self.words[at].start]

    @cached_property
    def cues(self) -> Reals:
        """A row for each of `CUES`."""
        marks = np.zeros((len(CUES), len(self)), np.float32)
        for kind, start, stop in self.phrases:
            if kind in CUES:
                marks[CUES.index(kind), start:stop] = 1
        return marks

    @cached_property
    def capital(self) -> Mask:
        """The words whose capitals mean something: not a sentence's first, nor those of a shouted one."""
        if self.text.isupper():
            return np.zeros(len(self), np.bool_)
        written = [self.written(at) for at in range(len(self))]
        opening = [not at or any(mark in self.before(at) for mark in ".?!:") for at in range(len(self))]
        return np.array(
            [
                word != "I" and ((word.isupper() and len(word) > 1) or (word[:1].isupper() and not opens))
                for word, opens in zip(written, opening, strict=True)
            ]
        )

    @cached_property
    def numeric(self) -> Mask:
        return np.array([word[0].isdigit() for word in self.texts])

    @cached_property
    def plural(self) -> Mask:
        return np.array([word.text.endswith("s") and word.text != word.stem for word in self.words])

    @cached_property
    def undone(self) -> Mask:
        """The words that open with "un" or "non"."""
        return np.array([undone(word) != word for word in self.stems])

    @cached_property
    def years(self) -> Mask:
        return np.array([is_year(word) for word in self.texts])

    @cached_property
    def seasons(self) -> Mask:
        """Months, quarters and halves."""
        return np.array([word in MONTHS or bool(_SHORT_PERIOD.fullmatch(word)) for word in self.texts])

    @cached_property
    def filler(self) -> Mask:
        return self.marked("filler") & ~self.capital

    @cached_property
    def content(self) -> Mask:
        """The words that some label, value or condition ought to account for."""
        return ~self.marked("filler", "light", *CUES) | self.capital

    @cached_property
    def names(self) -> Mask:
        """The words that look like a name or a code."""
        spaced = np.array([word.isascii() for word in self.texts])
        plain_number = np.array([word.replace(".", "").isdigit() for word in self.stems])
        unusual = self.capital | ~self.entries.ordinary
        return np.asarray(self.content & spaced & unusual & ~plain_number & ~self.seasons)

    @cached_property
    def weights(self) -> Reals:
        """How much it counts that a word is explained."""
        full = np.where([len(word) == 1 and not word.isascii() for word in self.texts], 0.5, 1.0)
        weights = np.where(self.content, full * (0.5 + 0.5 * self.entries.rarity), LIGHT_WEIGHT)
        return np.where(
            self.filler,
            FILLER_WEIGHT,
            weights * np.where(self.aside, _ASIDE_WEIGHT, 1) * np.where(self.included, _ASIDE_WEIGHT, 1),
        ).astype(np.float32)

    @cached_property
    def aside(self) -> Mask:
        """The words in brackets, and those that are only included."""
        brackets = [range(*match.span()) for match in _ASIDE.finditer(self.text)]
        return np.logical_or(
            [any(word.start in each for each in brackets) for word in self.words], self.included
        )

    @cached_property
    def included(self) -> Mask:
        """The words after "including" or "before tax", which describe a figure rather than pick one."""
        late = np.arange(len(self)) > 2
        return np.asarray((self.following("besides", reach=2) > 0) & late)

    @cached_property
    def clauses(self) -> Reals:
        """For each two words, whether no punctuation parts them."""
        breaks = [bool(_BREAK.search(self.before(at))) for at in range(len(self))]
        numbers = np.cumsum(breaks)
        return np.asarray(numbers[:, None] == numbers, np.float32)

    def following(self, *kinds: str, reach: int) -> Reals:
        """The words just after a cue, in its clause."""
        marks = np.zeros(len(self), np.float32)
        for span in self.spans(*kinds):
            marks[span.stop : span.stop + reach] = self.clauses[span.start, span.stop : span.stop + reach]
        return marks

    @cached_property
    def small_numbers(self) -> dict[int, int]:
        return {
            at: int(word)
            for at, word in enumerate(self.stems)
            if word.isascii() and word.isdigit() and len(word) < 3
        }

    @cached_property
    def focus(self) -> Reals:
        """The words that say what kind of thing is wanted: "supplier" in "which supplier was late"."""
        leading = [
            span
            for span in self.spans(*SUPERLATIVES)
            if not self.content[: span.start].any() or self.numeric[span.start - 1]
        ]
        openers = self.spans("which", "count", "list") or self.spans("what", "much") or leading
        at = min(openers, key=lambda span: (span.start, -span.stop)).stop if openers else 0
        while at < len(self) and (self.texts[at] in _LEADING_TO_FOCUS or self.numeric[at]):
            at += 1
        stop = at
        while stop < min(len(self), at + _LONGEST_FOCUS) and not self.filler[stop]:
            stop += 1
        return self.only(range(at, stop))

    @cached_property
    def yes_or_no(self) -> bool:
        """Whether a clause opens like "is", "did" or "has", and nothing else is asked for."""
        opens = any(
            (not span.start or self.before(span.start).strip() or self.texts[span.start] == "whether")
            and self.texts[span.stop : span.stop + 1] != ["you"]
            for span in self.spans("whether")
        )
        return opens and not self.has(*_ASKING)

    @cached_property
    def may_be_yes_or_no(self) -> bool:
        """The same, or a bare comparison: "flour above minimum?"."""
        bare = self.has("more", "less", "rise", "fall") and not self.has(*_ASKING, *SUPERLATIVES, "list")
        return self.yes_or_no or bare

    @cached_property
    def gist(self) -> Reals:
        """The direction of the whole question among the word vectors."""
        return np.asarray(self.weights @ self.entries.vectors / (self.weights.sum() ** 0.5), np.float32)


def _in_full(word: Word, text: str) -> Word:
    """'22 as 2022."""
    if len(word.text) != 2 or not _CLIPPED_YEAR.match(text, word.start):
        return word
    year = str(int(word.text) + (1900 if int(word.text) >= _LAST_CENTURY else 2000))
    return Word(year, year, word.start - 1, word.end)


def _cue_phrases(texts: list[str]) -> list[tuple[str, int, int]]:
    known, stems = cues(), [stem(text) if text.isalpha() else text for text in texts]
    found = []
    for start in range(len(texts)):
        for stop in range(start + 1, min(start + LONGEST_PHRASE, len(texts)) + 1):
            kinds = known.get(tuple(texts[start:stop]))
            if kinds is None:
                kinds = known.get(tuple(stems[start:stop]), frozenset()) - NEVER_INFLECTED
            found += [(kind, start, stop) for kind in sorted(kinds)]
    for at, word in enumerate(texts):
        if (
            word.endswith(ORDINALS)
            and word[0].isdigit()
            and (texts[at - 1 : at] in _PLACING or texts[at + 1 : at + 2] == ["by"])
        ):
            found.append(("largest", at, at + 1))  # "comes 2nd by revenue"
    if texts[0] == "number" and texts[1:] and "filler" not in known.get((texts[1],), ()):
        found.append(("count", 0, 1))  # "# late orders"
    counting = {start for kind, start, stop in found if kind == "count" and stop - start > 1}  # "no. of"
    found = [
        each
        for each in found
        if not _is_subordinate(each, found, texts)
        and not (each[0] in ("not", "empty") and each[1] in counting)
    ]
    friends = {start for kind, start, _ in found if kind == "false_friend"}
    if all(start in friends for kind, start, _ in found if kind == "foreign"):
        found = [each for each in found if each[1] not in friends or each[2] - each[1] > 1]
    # The "least" of "at least" and the "most" of "most recent" are no superlatives of size.
    taken = {
        at
        for kind, start, stop in found
        if stop - start > 1 and kind in ("at_least", "at_most", "latest", "earliest")
        for at in range(start, stop)
    }
    return [each for each in found if each[0] not in ("largest", "smallest", "not") or each[1] not in taken]


def _is_subordinate(cue: tuple[str, int, int], cues: list[tuple[str, int, int]], texts: list[str]) -> bool:
    """The "when" of "what did we pay when we bought it" asks for nothing."""
    kind, start, stop = cue
    if kind not in ("when", "where") or stop - start > 1 or texts[start - 1] in ("and", "know", "me"):
        return False
    return any(other in _ASKING and first < start for other, first, _ in cues)


def _as_cue(word: str) -> str:
    """The cue that an unknown word is a slip for, or else the word."""
    if len(word) < _SHORTEST_MISSPELT_CUE - 1 or not word.isalpha():
        return word
    slips = _cue_slips()
    return next((slips[each] for each in (word, *_shortened(word)) if each in slips), word)


@cache
def _cue_slips() -> dict[str, str]:
    """Two words are one slip apart when they are equal after each loses at most one letter."""
    english = [
        phrase[0]
        for phrase, kinds in cues().items()
        if len(phrase) == 1 and len(phrase[0]) > _SHORTEST_MISSPELT_CUE and not kinds.isdisjoint(CUES)
    ]
    return {each: word for word in reversed(english) for each in (*_shortened(word), word)}


def _shortened(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(1, len(word))]
