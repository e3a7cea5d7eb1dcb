"""How alike each word of a question is to each word of some labels."""

from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from ...core.strip import Mask
from .glossary import Glossary
from .lexicon import Reals, look_up, synonyms
from .wording import Wording
from .words import LONGEST_PHRASE

SAME, RESPELT, DERIVED, SHORTENED, SYNONYM, NEAR_NAME, OUTDONE = 1.0, 0.95, 0.85, 0.8, 0.75, 0.62, 0.45
MATCHED = 0.6  # from here up, two words count as one

_UNRELATED = 0.25  # the cosine of two words that have nothing to do with each other
_AKIN = 0.55  # and that of two which begin alike because one is made from the other
_SHORTEST_PART = 4
_UMLAUTS = (("ae", "a"), ("oe", "o"), ("ue", "u"))


@dataclass(frozen=True)
class Likeness:
    """A row for each word of the question and a column for each word of the labels.

    `firm` goes by spelling and the thesaurus, `loose` by the word vectors too. `near` marks a name that
    is spelt almost the same, which may be a slip or may be somebody else.
    """

    firm: Reals
    loose: Reals
    near: Mask


def likeness(wording: Wording, glossary: Glossary) -> Likeness:
    cosines = wording.entries.vectors @ glossary.entries.vectors.T
    by_stem = np.zeros(cosines.shape, np.float32)
    for at, word in enumerate(wording.stems):
        if word in glossary.stems:
            by_stem[at, glossary.stems[word]] = SAME
        elif not wording.filler[at] and len(word) > 2 and word.isalpha():
            _respell(wording, at, glossary, cosines[at], by_stem[at])
    firm = by_stem[:, glossary.words]
    _match_contractions(wording, glossary, firm)
    _match_synonyms(wording, glossary, firm)
    near = firm == np.float32(NEAR_NAME)
    outdone = near & (firm.max(axis=1) > NEAR_NAME + 0.01)[:, None]
    firm[outdone] = 0
    related = ((cosines - _UNRELATED) / (1 - _UNRELATED)).clip(0, SYNONYM) * ~wording.filler[:, None]
    return Likeness(firm, np.maximum(firm, related[:, glossary.words]), near & ~outdone)


def _respell(wording: Wording, at: int, glossary: Glossary, cosines: Reals, found: Reals) -> None:
    """Match a word that no label has as it stands: a slip, a short form, a compound, a derived word."""
    word, typed = wording.stems[at], wording.texts[at]
    known, ordinary = wording.entries.known[at], wording.entries.ordinary[at]
    ordinaries = glossary.entries.ordinary
    for other, number in glossary.stems.items():
        if len(other) < 3 or not (
            other[0] == word[0] or ((not known and other[-1] == word[-1]) or other[1] == word[1])
        ):
            continue
        both_plain = ordinary and ordinaries[number]
        shared = len(commonprefix((word, other)))
        if shared >= _SHORTEST_PART and cosines[number] > _AKIN and (ordinary or ordinaries[number]):
            found[number] = DERIVED
        elif not known and _without_umlauts(word) == _without_umlauts(other):
            found[number] = RESPELT
        elif _shortens(word, other, shared) and ordinaries[number]:
            found[number] = OUTDONE if ordinary and cosines[number] < _UNRELATED else SHORTENED
        elif _shortens(other, word, shared) and ordinary:
            found[number] = OUTDONE if both_plain and cosines[number] < _UNRELATED else SHORTENED
        elif not known and _compounds(typed, other):
            found[number] = SHORTENED
        elif not ordinary and _slip(word, typed, other):
            slipped = ordinaries[number] and not known and not wording.capital[at]
            found[number] = SHORTENED if slipped else NEAR_NAME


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
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
        head, tail = word[:cut], word[cut:]
        for part, rest in ((head, tail), (tail, head)):
            if other.startswith(part) or part.removesuffix("e") == other:
                if (
                    (rest,) in synonyms()
                    or (rest.removesuffix("s"),) in synonyms()
                    or look_up([rest]).ordinary[0]
                ):
                    return True
    return False


def _slip(word: str, typed: str, other: str) -> bool:
    if min(len(word), len(other)) < 3 or abs(len(word) - len(other)) > 3 or max(len(word), len(other)) < 4:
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


def _match_contractions(wording: Wording, glossary: Glossary, firm: Reals) -> None:
    """Initials, and words run together, in the question or in the label."""
    stems = wording.stems
    unmatched = firm.max(axis=1) < SAME
    for at in np.flatnonzero(
        unmatched
        & wording.content
        & (~wording.entries.ordinary | wording.capital | [len(w) < 4 for w in stems] | wording.entries.known)
    ):
        places = glossary.contractions.get(wording.texts[at]) or glossary.contractions.get(stems[at])
        if places and (len(stems[at]) > 4 or wording.capital[at] or wording.entries.rarity[at] > 0.55):
            firm[at, places] = DERIVED
    for start in np.flatnonzero(~wording.filler):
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
    thesaurus, stems = synonyms(), wording.stems
    literal = firm.max(axis=1) >= SAME
    for start in range(len(stems)):
        for stop in range(start + 1, min(start + LONGEST_PHRASE, len(stems)) + 1):
            senses = thesaurus.get(tuple(stems[start:stop]))
            if not senses or (stop - start == 1 and wording.filler[start]):
                continue
            others = {other for sense in senses for other in sense if other[0] in glossary.stems}
            others.discard(tuple(stems[start:stop]))
            places = [place for other in others for place in glossary.places_of(other)]
            if places:
                strength = OUTDONE if literal[start:stop].all() else SYNONYM if stop - start == 1 else DERIVED
                firm[start:stop, places] = np.maximum(firm[start:stop, places], strength)
