"""Figures, dates and missing values that were typed as text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from .currencies import CODES, SIGNS
from .dates import day_order_of, is_spelled_like_a_date, spelled_moments
from .values import Value

# Bare "NA" is not here, being Namibia and North America; nor are "x" and "F", which rotas use.
_MISSING = frozenset(
    {
        "",
        ".",
        "..",
        "...",
        "....",
        "…",
        ":",
        "?",
        "n/a",
        "#n/a",
        "n.a.",
        "n.a",
        "n. a.",
        "(na)",
        "(n/a)",
        "n/d",
    }
    | {"n.d.", "n/m", "n.m.", "k.a.", "nan", "null", "[x]", "[z]", "[c]", "(x)", "(d)", "not available"}
    | {"not applicable", "no data"}
)
_DASHES = frozenset("-‐‑‒–—―−－")
_AROUND_A_DASH = f" \u00a0%{SIGNS}"
_LONGEST_MISSING = 40
_LONGEST_FIGURE = 48
_EXACT_DIGITS = 15  # Excel's precision; a longer run of digits is a card or account number
_PHONE_DIGITS = 9
_CLEAR_MAJORITY = 4  # figures with one decimal mark for each with the other

_SPACES = " \u00a0\u202f\u2009"
_FIGURE = re.compile(
    rf"""
    (?P<open>\()?\s* (?P<sign>[-+])?\s*
    (?P<before> (?:US|CA|AU|NZ|HK|NT|[ACRS])?\$ | [{SIGNS}] | (?:{CODES})(?=\s) | Rs\.?(?=\s) | Fr\.)?\s*
    (?(open)|(?P<late_open>\()?)\s* (?(sign)|(?P<late_sign>[-+])?)
    (?P<digits> [0-9]++(?:[.,'’{_SPACES}][0-9]++)*+ | \.[0-9]++ ) (?P<exponent>[eE][-+][0-9]{{1,2}})?
    (?P<round>[.,]-{{1,2}})? \s* (?P<close>\))? \s*
    (?P<after> [%¢元円{SIGNS}] | {CODES} | kr\.? | zł | Kč )? \s*
    (?(close)|(?P<late_close>\))?) (?P<minus>-)?
    (?P<flag> \s*[*†‡]{{1,3}} | \s*\[[a-zA-Z]{{1,2}}\] | \s*\([a-z]\) | \s[Eepr] )?
    """,
    re.VERBOSE,
)
_PLAIN_SIGNS = str.maketrans("−–‒－﹣＋（）％，．￥＄０１２３４５６７８９", "-----+()%,.¥$0123456789")
_HAS_A_DIGIT = re.compile(r"\d")
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.(?:[0-9]{1,2}|[0-9]{4,20}))?")
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_LIKE_A_REFERENCE = re.compile(r"[1-9][.,][1-9]")  # to notes 1 and 2, or to section 1.2
# In threes, or as in India in twos and a last three.
_GROUPED = re.compile(
    rf"[1-9][0-9]{{0,2}}([.,'’{_SPACES}])(?:[0-9]{{3}}\1)*[0-9]{{3}}|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}"
)
_NOT_A_DIGIT = re.compile("[^0-9]")
_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"0" * 9)


@dataclass(frozen=True)
class Conventions:
    """How a sheet's typist writes figures and dates. `day_first` is None when the sheet does not tell.

    `doubtful_marks` holds "." when the sheet does not settle whether "1.234" is over a thousand, and ","
    likewise for "1,234".
    """

    decimal_comma: bool = False
    day_first: bool | None = None
    doubtful_marks: str = ""


@dataclass(frozen=True)
class Figure:
    """A number read from text. `unit` is "%" or a currency; 12% has the number 0.12, and 12¢ has 12."""

    number: float
    unit: str = ""
    decimals: int = 0  # as typed
    flag: str = ""  # a footnote mark that followed it


def conventions_of(texts: Iterable[str], *, doubtful_marks: str = ".") -> Conventions:
    """The conventions that the unambiguous figures and dates among `texts` follow.

    `doubtful_marks` stay in doubt if no figure shows the decimal mark. Both do if the figures disagree.
    """
    figures, orders = [], set()
    for text in texts:
        if match := _spelling(text):
            figures.append(match["digits"])
        else:
            orders.add(day_order_of(text))
    orders.discard(None)
    telling = [digits for digits in figures if not digits.isdigit() and not _EITHER_WAY.fullmatch(digits)]
    open_marks = Counter(match[1] for match in map(_EITHER_WAY.fullmatch, figures) if match)
    if all(_LIKE_A_REFERENCE.fullmatch(digits) for digits in telling) and open_marks.total() > len(telling):
        # A few such as "1,2" must not turn every "1,234" into a fraction.
        doubtful_marks += "," if "," not in doubtful_marks and any("," in d for d in telling) else ""
        telling = []
    marks = Counter(map(_decimal_mark_shown_by, telling))
    commas, dots = marks[","], marks["."]
    if commas > dots and open_marks[","] > commas * _CLEAR_MAJORITY:
        commas, doubtful_marks = 0, ".,"  # Nor must one slip such as "88,06".
    elif commas or dots:
        doubtful_marks = ".," if min(commas, dots) * _CLEAR_MAJORITY > max(commas, dots) else ""
    return Conventions(commas > dots, orders.pop() if len(orders) == 1 else None, doubtful_marks)


def read_figure(text: str, conventions: Conventions) -> Figure | None:
    """The figure that the whole of `text` spells, such as "(4.5)" or "$9,307". A padded id is none."""
    if _PLAIN.fullmatch(text):
        return Figure(float(text), decimals=len(text.partition(".")[2]))
    match = _spelling(text)
    if not match or (match["before"] and match["after"]):
        return None
    bracketed = bool(match["open"] or match["late_open"])
    sign = match["sign"] or match["late_sign"] or ""
    unit = match["before"] or match["after"] or ""
    if bracketed != bool(match["close"] or match["late_close"]) or (match["minus"] and (sign or bracketed)):
        return None
    parts = _whole_and_fraction(match["digits"], "," if conventions.decimal_comma else ".")
    if not parts:
        return None
    whole, fraction = parts
    if not (fraction or unit or "," in text):
        is_phone = sign == "+" and len(whole) >= _PHONE_DIGITS
        is_open_range = match["minus"] and re.fullmatch(r"(19|20)\d\d", match["digits"])
        if is_phone or is_open_range or len(whole) > _EXACT_DIGITS:
            return None
    power = int((match["exponent"] or "e0")[1:]) - 2 * (unit == "%")
    number = float(f"{whole}.{fraction}e{power}")
    is_negative = sign == "-" or match["minus"] or (bracketed and not sign)
    return Figure(0 - number if is_negative else number, unit, len(fraction), (match["flag"] or "").strip())


def read_date(text: str, conventions: Conventions) -> date | None:
    """The day that the whole of `text` spells, if it is unambiguous under `conventions`."""
    moment = read_moment(text, conventions)
    return moment.date() if moment else None


def read_moment(text: str, conventions: Conventions) -> datetime | None:
    """As `read_date`, with the time of day that follows the date, if one does."""
    moments = spelled_moments(text, conventions.day_first)
    return moments[0] if len(moments) == 1 else None


def doubt_about(value: Value, conventions: Conventions) -> str | None:
    """A sentence for the user when a cell's text can be read in two ways on its sheet."""
    if not isinstance(value, str):
        return None
    if match := _spelling(value):
        either = _EITHER_WAY.fullmatch(match["digits"])
        if not either or either[1] not in conventions.doubtful_marks:
            return None
        small, large = either[0].replace(",", "."), either[0].replace(either[1], "")
        return _doubt(value, small, large, "which mark is its decimal point")
    days = [f"{moment.day} {moment:%B %Y}" for moment in spelled_moments(value, conventions.day_first)]
    return _doubt(value, days[0], days[1], "whether the day comes first") if len(days) > 1 else None


def is_missing(value: Value) -> bool:
    """Whether a cell is empty or holds a mark that stands for no value, such as ".." or "n/a"."""
    if not isinstance(value, str):
        return value is None
    mark = value.strip()
    if len(mark) > _LONGEST_MISSING:
        return False
    dashes = mark.strip(_AROUND_A_DASH)
    return mark.lower() in _MISSING or (dashes != "" and _DASHES.issuperset(dashes))


def as_number(value: Value, conventions: Conventions) -> float | None:
    """The number that a cell stands for, stored as a number or as text. Dates and booleans are none.

    A duration or a time of day is Excel's fraction of a day.
    """
    if isinstance(value, float | int):
        return None if isinstance(value, bool) else value
    if isinstance(value, str):
        figure = read_figure(value, conventions)
        return figure.number if figure else None
    if isinstance(value, time):
        value = datetime.combine(date.min, value.replace(tzinfo=None)) - datetime.min
    return value / timedelta(days=1) if isinstance(value, timedelta) else None


def as_date(value: Value, conventions: Conventions) -> date | None:
    """The day that a cell stands for, stored as a date or as text."""
    if isinstance(value, str):
        return read_date(value, conventions)
    if isinstance(value, datetime):
        return value.date()
    return value if isinstance(value, date) else None


def worth_reading(values: Sequence[Value]) -> list[int]:
    """The positions of all values but those texts that cannot be a figure, a date or a missing mark.

    That does not depend on which digits a text has, so one look settles a whole column of ids.
    """
    shapes = [
        value.encode(errors="replace").translate(_DIGITS_ALIKE) if isinstance(value, str) else b""
        for value in values
    ]
    promising = {shape for shape in set(shapes) if _may_be_more_than_text(shape.decode())}
    return [position for position, shape in enumerate(shapes) if shape in promising]


def _may_be_more_than_text(text: str) -> bool:
    if not _HAS_A_DIGIT.search(text):
        return is_missing(text)
    return bool(_spelling(text)) or is_spelled_like_a_date(text)


def _doubt(text: str, one: str, other: str, unknown: str) -> str:
    return f'"{text.strip()}" may be {one} or {other}: the sheet does not show {unknown}.'


def _spelling(text: str) -> re.Match[str] | None:
    if not _HAS_A_DIGIT.search(text) or len(text := text.strip()) > _LONGEST_FIGURE:
        return None
    if not text.isascii():
        text = text.translate(_PLAIN_SIGNS)
    return _FIGURE.fullmatch(" ".join(text.split()))


def _whole_and_fraction(digits: str, usual_mark: str) -> tuple[str, str] | None:
    """The digits before and after the decimal mark, which is `usual_mark` unless it cannot be."""
    for mark in (usual_mark, "." if usual_mark == "," else ","):
        if parts := _split_at(digits, mark):
            return parts
    return None


def _split_at(digits: str, mark: str) -> tuple[str, str] | None:
    whole, _, fraction = digits.partition(mark)
    if fraction and not fraction.isdigit():
        return None
    if whole.isdigit():
        return None if whole[0] == "0" and len(whole) > 1 else (whole, fraction)
    if not whole:
        return "0", fraction
    if not _GROUPED.fullmatch(whole) or (not fraction and _is_network_address(whole)):
        return None
    return _NOT_A_DIGIT.sub("", whole), fraction


def _is_network_address(whole: str) -> bool:
    parts = whole.split(".")
    return len(parts) == 4 and all(int(part) < 256 and part[0] != "0" for part in parts)


def _decimal_mark_shown_by(digits: str) -> str:
    """The only decimal mark under which the digits are a figure, or "" if both or neither would do."""
    possible = [mark for mark in ".," if _split_at(digits, mark)]
    return possible[0] if len(possible) == 1 else ""
