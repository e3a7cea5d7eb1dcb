"""How alike each word of a question is to each word of some labels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ...core.plans.strip import Mask
from .glossary import TITLES, Glossary
from .lexicon import Phrase, Reals, look_up
from .thesaurus import HINTS, SYNONYMS, contrasts, meanings, opening_with
from .wording import Wording
from .words import LONGEST_PHRASE, MONTHS, stem, undone

SAME, RESPELT, DERIVED, SHORTENED, SYNONYM, NEAR_NAME, OUTDONE = 1.0, 0.95, 0.85, 0.8, 0.75, 0.62, 0.45
_SLIPPED = 0.79
MATCHED = 0.6  # from here up, two words count as one

_HINTED = 0.5  # a word of hints.txt is this alike, and more if the vectors agree
_UNRELATED = 0.25  # the cosine of two words that have nothing to do with each other
_AKIN = 0.55  # and that of two which begin alike because one is made from the other
_SLIPPED_LETTERS = 4  # the most that two slips can add and take away
_SHORTEST_PART = 4
_ENDINGS = {"", "y", "ly", "er", "or", "al", "ion", "ation", "ment", "ness", "ity", "iv", "anc", "enc"}
_PEOPLES, _ONE_PLACE = {"", "n", "an", "ian", "ern", "ese", "ish"}, 0.68
_PLURALS = {"en", "n", "e", "es", "er", "ern", "x"}  # of other languages
_NEGATIONS, _NEGATION_REACH = ("non", "not", "no", "without"), 4
_UMLAUTS = (("ae", "a"), ("oe", "o"), ("ue", "u"))


@dataclass(frozen=True)
class Likeness:
    """A row for each word of the question and a column for each word of the labels.

    `firm` goes by spelling and the thesaurus, `loose` by the word vectors and hints too. `near` marks
    a name that is spelt almost the same, which may be a slip or may be somebody else. `contrary` marks
    a word that the question does not say, and says the opposite of.
    """

    firm: Reals
    loose: Reals
    near: Mask
    contrary: Mask


def likeness(wording: Wording, glossary: Glossary) -> Likeness:
    cosines = wording.entries.vectors @ glossary.entries.vectors.T
    by_stem = np.zeros(cosines.shape, np.float32)
    for at, word in enumerate(wording.stems):
        if word in glossary.stems:
            by_stem[at, glossary.stems[word]] = SAME
        elif not wording.filler[at] and len(word) > 2 and word.isalpha():
            _respell(wording, at, glossary, cosines[at], by_stem[at])
    firm = by_stem[:, glossary.words]
    _match_short_years(wording, glossary, firm)
    _match_contractions(wording, glossary, firm)
    _match_synonyms(wording, glossary, firm)
    _bind_negations(wording, glossary, firm)
    if not glossary.stems.keys() & {"includ", "incl"}:
        firm[wording.included] = firm[wording.included].clip(max=OUTDONE)
    if (
        glossary.excepted
        and not wording.has("not")
        and {"ex", "before", "less", "net"}.isdisjoint(wording.texts)
    ):
        firm[:, glossary.excepted] = firm[:, glossary.excepted].clip(max=_UNRELATED)
    near = firm == np.float32(NEAR_NAME)
    outdone = near & (firm.max(axis=1) > NEAR_NAME + 0.01)[:, None]
    firm[outdone] = 0
    related = ((cosines - _UNRELATED) / (1 - _UNRELATED)).clip(0, SYNONYM) * ~wording.filler[:, None]
    loose = np.maximum(firm, related[:, glossary.words])
    for words, places in _in_labels(wording, glossary, meanings(HINTS, wording.stems)):
        loose[words, places] = np.maximum(loose[words, places], _HINTED + _HINTED * loose[words, places])
    for at in np.flatnonzero(wording.undone).tolist():  # "unshipped" is about the field Shipped
        places = glossary.places_of((undone(wording.stems[at]),))
        loose[at, places] = SYNONYM
    contrary = _contrary(wording, glossary) & (firm.max(axis=0) < MATCHED)
    return Likeness(firm, np.maximum(firm, loose.clip(max=SYNONYM) * ~contrary), near & ~outdone, contrary)


def _contrary(wording: Wording, glossary: Glossary) -> Mask:
    by_stem = np.zeros((len(wording), len(glossary.stems)), np.bool_)
    for at in np.flatnonzero(wording.content).tolist():
        others = contrasts().get(wording.stems[at], set()) & glossary.stems.keys()
        by_stem[at, [glossary.stems[other] for other in others]] = True
    return by_stem[:, glossary.words]


class _Known(NamedTuple):
    """A word, and what the vocabulary has on it."""

    stem: str
    known: bool
    ordinary: bool


def _respell(wording: Wording, at: int, glossary: Glossary, cosines: Reals, found: Reals) -> None:
    """Match a word that no label has as it stands."""
    word = _Known(wording.stems[at], wording.entries.known[at], wording.entries.ordinary[at])
    own, entries = word.stem, glossary.entries
    for other, number in glossary.stems.items():
        if len(other) > 2 and (
            other[0] == own[0] or other[1] == own[1] or (not word.ordinary and other[-2:] == own[-2:])
        ):
            label_word = _Known(other, entries.known[number], entries.ordinary[number])
            found[number] = _kinship(word, label_word, wording.texts[at], cosines[number])
            if found[number] == np.float32(_SLIPPED) and wording.capital[at]:
                found[number] = NEAR_NAME


def _kinship(word: _Known, other: _Known, typed: str, cosine: float) -> float:
    """How alike two words are as a derived word, a plural, a short form, a compound or a slip."""
    shared = sum(takewhile(bool, map(str.__eq__, word.stem, other.stem)))
    endings, plain = {word.stem[shared:], other.stem[shared:]}, word.ordinary or other.ordinary
    # Flexible and flexibly; Africa and African, but not Martin and Martina.
    one_root = (
        endings <= _ENDINGS
        if plain
        else endings - {"a", "y"} <= _PEOPLES and bool(endings & _PEOPLES - {""}) and cosine > _ONE_PLACE
    )
    plural = not word.known and shared == len(other.stem) and typed[shared:] in _PLURALS
    if (shared >= _SHORTEST_PART and ((plain and cosine > _AKIN) or plural)) or (
        shared > _SHORTEST_PART and one_root
    ):
        return DERIVED
    if not other.known and shared >= _SHORTEST_PART and stem(other.stem[:-1]) == word.stem and word.ordinary:
        return RESPELT  # a footnote's letter has run into the label
    if not word.known and _without_umlauts(word.stem) == _without_umlauts(other.stem):
        return RESPELT
    for short, long in ((word, other), (other, word)):
        if long.ordinary and _shortens(short.stem, long.stem, shared):
            return OUTDONE if short.ordinary and cosine < _UNRELATED else SHORTENED
    if not word.known and _compounds(typed, other.stem):
        return SHORTENED
    if not word.ordinary and _slip(word.stem, typed, other.stem):
        return _SLIPPED if other.ordinary and not word.known else NEAR_NAME
    return 0


def _without_umlauts(word: str) -> str:
    for spelt, plain in _UMLAUTS:
        word = word.replace(spelt, plain)
    return word


def _shortens(short: str, long: str, shared: int) -> bool:
    """As "dep" does "deposit", and "blnc" does "balance"."""
    if len(long) < len(short) + 2 or not shared:
        return False
    letters = iter(long)
    return shared == len(short) or (not set(short[1:]) & set("aeiouy") and all(c in letters for c in short))


def _compounds(word: str, other: str) -> bool:
    """Whether `word` is two run together, one of them `other` or its beginning: "heizkosten", "heizung"."""
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    halves = [pair for cut in cuts for pair in ((word[:cut], word[cut:]), (word[cut:], word[:cut]))]
    rests = [stem(rest) for part, rest in halves if other.startswith(part) or stem(part) == other]
    return any((rest,) in opening_with(SYNONYMS, rest) or look_up([rest]).ordinary[0] for rest in rests)


def _slip(word: str, typed: str, other: str) -> bool:
    if min(len(word), len(other)) < 3 or abs(len(word) - len(other)) > 3 or max(len(word), len(other)) < 4:
        return False
    if len(set(word) ^ set(other)) > _SLIPPED_LETTERS:
        return False
    from rapidfuzz.distance import OSA

    allowed = 1 + (len(other) >= 7)
    # A slip in the ending keeps a word from its stem, so the word as typed is tried against some endings.
    spellings = (
        (word, other),
        (typed, other + "e"),
        (typed, other + "es"),
        (typed, other + "ed"),
        (typed, other + "ing"),
    )
    return any(OSA.distance(one, two) <= (allowed if two == other else 1) for one, two in spellings)


def _match_short_years(wording: Wording, glossary: Glossary, firm: Reals) -> None:
    """2025 is the 25 of a label "Jan 25", and the 25 of a question's "Q1 25" is a label's 2025."""
    for at, word in enumerate(wording.texts):
        if wording.years[at] and (digits := stem(word[2:])) in glossary.stems:
            clipped = not wording.written(at)[0].isalnum() and word not in glossary.stems
            places = [
                place for place in glossary.places_of((digits,)) if clipped or glossary.is_year_at(place)
            ]
            firm[at, places] = SAME
        elif at and wording.seasons[at - 1] and len(word) == 2 and word.isdigit():
            may_be_day = wording.texts[at - 1] in MONTHS and (glossary.has_days or word in glossary.stems)
            places = [] if may_be_day else glossary.places_of((f"20{word}",))
            of_lines = [place for place in places if glossary.labels[glossary.owners[place]].side != TITLES]
            firm[at, of_lines] = RESPELT


def _bind_negations(wording: Wording, glossary: Glossary, firm: Reals) -> None:
    """The "non" of "non-resident employers" is not that of the label "Non-employers"."""
    for at in [at for at, word in enumerate(wording.stems) if word in _NEGATIONS]:
        after = at + 1 + (1 if wording.stems[at] == "non" else _NEGATION_REACH)
        for place in [place for word in _NEGATIONS for place in glossary.places_of((word,))]:
            if rest := glossary.after(place):
                negated = firm[at + 1 : after, rest] * (glossary.weights[rest] > 0.5)
                bound = (negated >= MATCHED).any()
                firm[at, place] = max(firm[at, place], DERIVED) if bound else min(firm[at, place], OUTDONE)


def _match_contractions(wording: Wording, glossary: Glossary, firm: Reals) -> None:
    """Initials, and words run together, in the question or in the label."""
    stems = wording.stems
    unmatched = firm.max(axis=1) < SAME
    for at in np.flatnonzero(unmatched & wording.content):
        rare = len(stems[at]) > 4 or wording.capital[at] or wording.entries.rarity[at] > 0.55
        for word in {wording.texts[at], stems[at]} if rare and len(stems[at]) > 1 else ():
            firm[at, glossary.contracted(word)] = DERIVED
    for start in np.flatnonzero(~wording.filler).tolist():
        for stop in range(start + 2, min(start + LONGEST_PHRASE, len(stems)) + 1):
            if wording.filler[stop - 1] or not unmatched[start:stop].any():
                continue
            forms = {"".join(wording.texts[start : stop - 1]) + stems[stop - 1]}
            if all(word.isalpha() for word in stems[start:stop]):
                forms.add("".join(stems[at][0] for at in range(start, stop) if not wording.filler[at]))
            for form in forms & glossary.stems.keys():
                if len(form) > stop - start or _is_acronym(form, glossary):
                    places = glossary.places_of((form,))
                    firm[start:stop, places] = np.maximum(firm[start:stop, places], DERIVED)


def _is_acronym(word: str, glossary: Glossary) -> bool:
    number = glossary.stems[word]
    return len(word) > 1 and bool(
        glossary.entries.rarity[number] > 0.55 or not glossary.entries.ordinary[number]
    )


def _match_synonyms(wording: Wording, glossary: Glossary, firm: Reals) -> None:
    """A synonym counts for less where the labels have the question's own word."""
    literal = firm.max(axis=1) >= SAME
    opposites: list[tuple[range, set[Phrase]]] = [
        (range(at, at + 1), {(word, undone(wording.stems[at])) for word in ("not", "non", "no")})
        for at in np.flatnonzero(wording.undone).tolist()
    ]
    for words, places in _in_labels(wording, glossary, [*meanings(SYNONYMS, wording.stems), *opposites]):
        strength = OUTDONE if literal[words].all() else SYNONYM if len(literal[words]) == 1 else DERIVED
        firm[words, places] = np.maximum(firm[words, places], strength)


def _in_labels(
    wording: Wording, glossary: Glossary, senses: Iterable[tuple[range, set[Phrase]]]
) -> Iterator[tuple[slice, list[int]]]:
    """Some words of the question, and the words of the labels that they may stand for."""
    for words, others in senses:
        places = [at for other in others if other[0] in glossary.stems for at in glossary.places_of(other)]
        if places and (len(words) > 1 or not wording.filler[words.start]):
            yield slice(words.start, words.stop), places
