"""What is known of words before any sheet is seen: cues, and a vector for each common word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from .words import DATA, listed, stem

Phrase = tuple[str, ...]
Reals = NDArray[np.float32]

STEM_BYTES = 16
DIMENSIONS = 112
ENTRY = np.dtype([("rarity", "u1"), ("ordinary", "?"), ("vector", "i1", DIMENSIONS)])

# As cues these say something else once inflected: "totals" is still a sum, but "means" is no average.
NEVER_INFLECTED = {
    "foreign",
    "false_friend",
    "smallest",
    "filler",
    "whether",
    "mean",
    "ratio",
    "not",
    "empty",
    "earliest",
    "latest",
    "yes",
    "largest",
}


@dataclass(frozen=True)
class Entries:
    """What the vocabulary holds on some words. `ordinary` words are not names; `rarity` runs from 0 to 1."""

    known: NDArray[np.bool_]
    ordinary: NDArray[np.bool_]
    rarity: Reals
    vectors: Reals  # of length 1, or 0 for an unknown word


def look_up(stems: Sequence[str]) -> Entries:
    keys, table = _vocabulary()
    wanted = np.array([word.encode()[:STEM_BYTES] for word in stems], f"S{STEM_BYTES}")
    at = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    known, rows = keys[at] == wanted, table[at]
    vectors = rows["vector"].astype(np.float32)
    vectors *= (known / np.sqrt((vectors * vectors).sum(axis=1)))[:, None]
    rarity = np.where(known, rows["rarity"] / 255, 1).astype(np.float32)
    return Entries(known, known & rows["ordinary"], rarity, vectors)


@cache
def cues() -> dict[Phrase, frozenset[str]]:
    """The kinds of cue that each phrase is, both as it is spelt and by its stems."""
    kinds: dict[Phrase, set[str]] = defaultdict(set)
    for head, phrases in listed("cues.txt"):
        for kind, phrase in product(head.split(), phrases):
            kinds[tuple(phrase.split())].add(kind)
            if kind not in NEVER_INFLECTED:
                kinds[stems_in(phrase)].add(kind)
    return {phrase: frozenset(found) for phrase, found in kinds.items()}


@cache
def stems_of_kind(kind: str) -> frozenset[str]:
    """The single words that are cues of one kind."""
    return frozenset(
        stem(phrase[0]) for phrase, kinds in cues().items() if kind in kinds and len(phrase) == 1
    )


def stems_in(phrase: str) -> Phrase:
    return tuple(map(stem, phrase.split()))


@cache
def _vocabulary() -> tuple[NDArray[np.bytes_], NDArray[np.void]]:
    keys, table = (np.asarray(np.load(DATA / name, mmap_mode="r")) for name in ("stems.npy", "vectors.npy"))
    return keys, table
