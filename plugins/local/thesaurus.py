"""What a label might say for a question's words. The lists are long, so they are searched and not parsed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product

from .lexicon import Phrase, stems_in
from .words import DATA, listed, stem

SYNONYMS, HINTS = "thesaurus.txt", "hints.txt"

_FIRST_WORD = re.compile(r"[^\s,:]*")


def meanings(name: str, stems: Sequence[str]) -> Iterator[tuple[range, set[Phrase]]]:
    """Each run of words that a list has, with the phrases that a label might use for it."""
    for start, word in enumerate(stems):
        for phrase, others in opening_with(name, word).items():
            if tuple(stems[start : start + len(phrase)]) == phrase:
                yield range(start, start + len(phrase)), others


@cache
def contrasts() -> dict[str, set[str]]:
    """For a stem, the stems that it never stands for, however close they are in meaning."""
    found = defaultdict(set)
    for before, after in listed("contrasts.txt"):
        others = {stem(word) for word in after}
        for one, two in product(set(map(stem, before.split(", "))) if before else others, others):
            if one != two:
                found[one].add(two)
                found[two].add(one)
    return dict(found)


@lru_cache(maxsize=4096)
def opening_with(name: str, word: str) -> dict[Phrase, set[Phrase]]:
    """The phrases of a list whose first stem is `word`, and what each may stand for."""
    found: dict[Phrase, set[Phrase]] = defaultdict(set)
    for line in _lines_with(_text(name), word):
        asked, _, offered = line.rpartition(": ")
        for phrase in map(stems_in, (asked or offered).split(", ")):
            if phrase[0] == word:
                found[phrase] |= set(map(stems_in, offered.split(", "))) - {phrase}
    return found


def _lines_with(text: str, word: str) -> Iterator[str]:
    sought = ", " + (word[:-1] if word[3:].endswith("y") else word)  # "entry" is the stem of "entries"
    at = text.find(sought)
    while at >= 0:
        first = _FIRST_WORD.match(text, at + 2)
        if first and stem(first[0]) == word:
            yield text[text.rfind("\n", 0, at) + 3 : text.find("\n", at)]
        at = text.find(sought, at + 1)


@cache
def _text(name: str) -> str:
    """Without its comments, and with a comma before each line's first phrase too."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return "\n".join(f", {line}" for line in lines if line and line[0] != "#") + "\n"
