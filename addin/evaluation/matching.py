"""Whether an answer's values are the expected ones. docs/evaluating.md states the rules.

Values are read here without core's readers, so that a fault in those cannot mark itself right.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime
from functools import lru_cache

from ...core.sheets.currencies import SIGNS

FIGURES_DIFFER_FROM = 1e-5
PROSE_OVERLAP = 0.8
WORDS_A_FIGURE = 4  # prose with no more words than this for each figure is judged by its figures

_DATE_SPELLINGS = ("%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%B %d, %Y", "%b %d, %Y", "%Y年%m月%d日")
_CURRENCY, _AFTER = rf"[{SIGNS}]?\s*", r"\s*[%¢]?"
_AMOUNT = re.compile(
    rf"{_CURRENCY}(?P<bracket>\()?\s*{_CURRENCY}(?P<digits>-?(?:\d[\d,]*)?\.?\d+){_AFTER}\s*\)?{_AFTER}"
)
_LONGEST_AMOUNT = 60
_FIGURE_IN_PROSE = re.compile(r"(?a)(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?%?")
_HAN = "\u3400-\u9fff"
# A sign that changes a label's meaning counts as a word: "<5", "65+", "A-".
_TOKEN = re.compile(rf"\d+|[{_HAN}]|[^\W\d_{_HAN}]+|[<>≤≥]|(?<=\w)[+-]$")
_FOOTNOTE_MARK = re.compile(r"(?<=\S)\s*\([\da-z]\)$")
_DASHES = str.maketrans("−–", "--")


def matches(values: Sequence[object], expected: Sequence[object], prose: bool = False) -> bool:
    if not values or not expected:
        return False
    return _says(values, expected[0]) if prose else _same_values(values, expected)


def overlap(ours: Iterable[Hashable], theirs: Iterable[Hashable]) -> float:
    """The F1 score of two bags."""
    one, other = Counter(ours), Counter(theirs)
    size = one.total() + other.total()
    return 2 * (one & other).total() / size if size else 1.0


def _same_values(values: Sequence[object], expected: Sequence[object], rounded: bool = False) -> bool:
    """In any order. What is expected twice may be given once."""
    if len(values) > len(expected):
        return False
    pairs = [[_same(value, wanted, rounded) for wanted in expected] for value in values]
    return bool(pairs) and all(map(any, pairs)) and all(map(any, zip(*pairs, strict=True)))


def _same(value: object, wanted: object, rounded: bool) -> bool:
    ours, theirs = _amount(value), _amount(wanted)
    is_padded_id = isinstance(wanted, str) and len(wanted) > 1 and wanted[0] == "0" and wanted.isdecimal()
    if ours is not None and theirs is not None and not is_padded_id:
        return math.isclose(ours, theirs, abs_tol=_leeway(str(wanted)) if rounded else FIGURES_DIFFER_FROM)
    text, wanted_text = _text(value), _text(wanted)
    if _day(text) and _day(wanted_text):
        return _day(text) == _day(wanted_text)
    if not _tokens(wanted_text):
        return text == wanted_text
    spellings = (
        (text, wanted_text),
        (_FOOTNOTE_MARK.sub("", text), wanted_text),
        (text, _FOOTNOTE_MARK.sub("", wanted_text)),
    )
    return any(_tokens(one) == _tokens(other) for one, other in spellings)


def _leeway(written: str) -> float:
    """Just under one in the last decimal place, as a figure in prose may be rounded or cut there."""
    places = len(written.rstrip("%").partition(".")[2])
    return 0.999 / 10.0 ** min(places + (2 if "%" in written else 0), 99) if places else FIGURES_DIFFER_FROM


def _says(values: Sequence[object], prose: object) -> bool:
    """Free text is judged as a date or a figure, by its figures if it is mostly figures, or by its words."""
    text = _text(prose)
    if _day(text) or _amount(prose) is not None:
        bare = [*_FIGURE_IN_PROSE.findall(_text(values[0])), *values[1:]]
        return any(_same_values(each, [prose], rounded=True) for each in (values, bare))
    figures = _FIGURE_IN_PROSE.findall(text)
    if figures and len(_tokens(_FIGURE_IN_PROSE.sub("", text))) <= WORDS_A_FIGURE * len(figures):
        given = [figure for value in values for figure in _figures_in(value)]
        if _same_values(given, figures, rounded=True):
            return True
    return overlap(_tokens(_text(", ".join(map(str, values)))), _tokens(text)) >= PROSE_OVERLAP


def _figures_in(value: object) -> Sequence[object]:
    return _FIGURE_IN_PROSE.findall(_text(value)) if _amount(value) is None else [value]


def _text(value: object) -> str:
    text = unicodedata.normalize("NFKC", str(value)).translate(_DASHES).casefold().strip()
    return text.removesuffix("t00:00:00").removesuffix(" 00:00:00")


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def _amount(value: object) -> float | None:
    if isinstance(value, int | float):
        return float(value)
    text = _text(value)
    found = _AMOUNT.fullmatch(text) if len(text) <= _LONGEST_AMOUNT else None
    if not found:
        return None
    amount = float(found["digits"].replace(",", "")) / (100 if "%" in text else 1)
    return -amount if found["bracket"] else amount


@lru_cache(maxsize=4096)
def _day(text: str) -> datetime | None:
    for spelling in _DATE_SPELLINGS if any(map(str.isdigit, text)) else ():
        try:
            return datetime.strptime(text, spelling)
        except ValueError:
            continue
    return None
