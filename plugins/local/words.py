"""Questions and labels as words, in one spelling, so that the two can be compared."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

DATA = Path(__file__).parent / "data"
LONGEST_PHRASE = 5

# Scripts written without spaces are matched a character at a time.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_FIRST_OTHER_SCRIPT = "\u0900"
_WORD = re.compile(
    r"\d+(?:[.,]\d+)+(?:[kKmM]|bn)?(?![a-zA-Z])|[^\W_]+|[%$£€¥&#<>=≤≥+*/✓✔-]",
)
_SUPERSCRIPTS = re.compile("(?<!m)[¹²³⁰-⁹]")
_APOSTROPHE = re.compile(r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b", re.IGNORECASE)
_GLUED = re.compile(
    r"(?:fy|cy)(\d\d|\d{4})([a-z])?|((?:19|20)\d\d)(q[1-4]|h[12]|[a-fpr])|(\d{4})m(\d\d)|([a-z]{4,})(\d+)"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_NUMERAL = re.compile(r"0*(\d+)(?:st|nd|rd|th)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_UNDOING = re.compile(r"^(?:un(?!der|i[tovfq])|non)(?=\w{3})")
_DASHES = str.maketrans("–—−‐‑", "-----")
_ENDINGS = (("ies", "y"), ("ied", "y"), ("sses", "ss"), ("ings", ""), ("ing", ""), ("ed", ""), ("s", ""))
MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip

Meaning = TypeVar("Meaning")


class Word(NamedTuple):
    """`text` is the word in its one spelling; `start` and `end` place it in what was written."""

    text: str
    stem: str
    start: int
    end: int


def words_of(text: str) -> list[Word]:
    """The words of a question or a label, signs such as % included. Hyphens and slashes only part words."""
    text = _APOSTROPHE.sub(_unfolded, _SUPERSCRIPTS.sub(" ", text.translate(_DASHES)))
    matches = (_WORD if max(text, default="") < _FIRST_OTHER_SCRIPT else _word_of_any_script()).finditer(text)
    found = [(part, *match.span()) for match in matches for part in _parts(match[0])]
    texts = [part for part, _, _ in found]
    words: list[Word] = []
    spellings, openers = _spellings()
    at = 0
    while at < len(texts):
        size, spelt = 1, texts[at]
        if spelt in openers:
            size, spelt = longest_at(texts, at, spellings) or (1, spelt)
        if len(spelt) == 2 and at > 1 and spelt.isdigit():
            spelt = _closing_year(texts[at - 2], texts[at - 1], spelt, texts[at + 1 : at + 2])
        start, end = found[at][1], found[at + size - 1][2]
        if spelt != "-" and (spelt != "/" or text[start - 1 : end + 1] == " / "):
            words.append(Word(spelt, stem(spelt), start, end))
        at += size
    return words


def longest_at(
    words: Sequence[str], at: int, phrases: Mapping[tuple[str, ...], Meaning]
) -> tuple[int, Meaning] | None:
    """The length and the meaning of the longest of `phrases` that starts at `words[at]`."""
    for size in range(min(LONGEST_PHRASE, len(words) - at), 0, -1):
        meaning = phrases.get(tuple(words[at : at + size]))
        if meaning is not None:
            return size, meaning
    return None


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """An English word without its inflection, and "007" or "7th" as 7. Codes and other scripts stay."""
    if word[:1].isdigit() and (numeral := _NUMERAL.fullmatch(word)):
        return numeral[1]
    if len(word) < 4 or not word.isalpha() or word in MONTHS:
        return word
    for ending, replacement in _ENDINGS:
        if word.endswith(ending):
            base = word[: -len(ending)] + replacement
            if len(base) >= 3 and not word.endswith(("ss", "us", "is", "eed")):
                doubled = ending[0] in "ie" and base[-1] == base[-2] and base[-1] not in "lsfzd"
                word = base[:-1] if doubled else base
            break
    return word[:-1] if len(word) > 4 and word[-1] == "e" else word


def undone(word: str) -> str:
    """A word without its "un" or "non"."""
    return _UNDOING.sub("", word)


def is_year(word: str) -> bool:
    return bool(_YEAR.fullmatch(word))


def listed(name: str) -> Iterator[tuple[str, list[str]]]:
    """The lines of a word list: what stands before the colon, if anything, and the phrases after it."""
    for line in (DATA / name).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            head, _, phrases = line.rpartition(": ")
            yield head, phrases.split(", ")


@cache
def _spellings() -> tuple[dict[tuple[str, ...], str], set[str]]:
    spellings = {tuple(other.split()): kept for kept, others in listed("spellings.txt") for other in others}
    return spellings, {phrase[0] for phrase in spellings}


@cache
def _word_of_any_script() -> re.Pattern[str]:
    """Slow to compile, so it waits for a text that needs it. Indic vowel signs are letters here."""
    letters = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+"
    return re.compile(f"[{_UNSPACED}]|" + _WORD.pattern.replace(r"[^\W_]+", letters))


def _unfolded(apostrophe: re.Match[str]) -> str:
    """ "n't" as "nt" and "'s" as nothing, in as many characters, so that every word keeps its place."""
    return ("nt" if apostrophe[0][0] in "nN" else "").ljust(len(apostrophe[0]))


@lru_cache(maxsize=4096)
def _parts(written: str) -> tuple[str, ...]:
    word = written.casefold()
    if not word.isascii():
        plain = "".join(c for c in unicodedata.normalize("NFKD", word) if not "\u0300" <= c <= "\u036f")
        word = unicodedata.normalize("NFC", plain)
    if word.isalpha():
        return (word,)
    if _GROUPED.fullmatch(word):
        return (word.replace(",", ""),)
    glued = _GLUED.fullmatch(word)
    if not glued:
        return (word,)
    if glued[1]:
        return ("fy", glued[1] if len(glued[1]) == 4 else f"20{glued[1]}", *(glued[2] or ""))
    if glued[5] and 1 <= int(glued[6]) <= 12:
        return (glued[5], MONTHS[int(glued[6]) - 1])
    return tuple(filter(None, glued.groups()))


def _closing_year(opening: str, sign: str, digits: str, rest: list[str]) -> str:
    """The 14 of 2013/14 as 2014. The 12 of 2011-12-31 is a month."""
    if sign in ("-", "/") and is_year(opening) and rest != [sign]:
        ahead = (int(digits) - int(opening)) % 100
        if ahead == 1 or (0 < ahead <= 10 and int(digits) > 12):
            return str(int(opening) + ahead)
    return digits
