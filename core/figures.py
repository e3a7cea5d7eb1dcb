"""Figures, dates and missing values that were typed as text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from .values import Value

_MISSING = frozenset({"", "-", "–", "—", "--", "..", "...", "…", "n/a", "n.a."})
_FIGURE = re.compile(r"(\()?\s*([-−+])?\s*([$€£¥])?\s*(\d[\d.,]*|\.\d+)\s*(%|[$€£¥])?\s*(\))?")


@dataclass(frozen=True)
class Conventions:
    """How a sheet's typist writes figures and dates. `day_first` is None when the sheet does not tell."""

    decimal_comma: bool = False
    day_first: bool | None = None


@dataclass(frozen=True)
class Figure:
    """A number read from text. `unit` is "%" or a currency sign; 12% has the number 0.12."""

    number: float
    unit: str = ""


def conventions_of(texts: Iterable[str]) -> Conventions:
    """The conventions that the unambiguous figures and dates among `texts` follow."""
    return Conventions(decimal_comma=any(re.fullmatch(r"[\d.]+,\d\d?\s*[€%]?", text) for text in texts))


def read_figure(text: str, conventions: Conventions) -> Figure | None:
    """The figure that the whole of `text` spells, such as "(4.5)" or "$9,307". A padded id is none."""
    match = _FIGURE.fullmatch(text.strip())
    if not match or re.match(r"0\d", match[4]):
        return None
    group, decimal = ".," if conventions.decimal_comma else ",."
    digits = match[4].replace(group, "").replace(decimal, ".")
    if digits.count(".") > 1:
        return None
    number = float(digits) * (-1 if match[1] or match[2] in ("-", "−") else 1)
    return Figure(number / 100 if match[5] == "%" else number, match[3] or match[5] or "")


def read_date(text: str, conventions: Conventions) -> date | None:
    """The day that the whole of `text` spells, if it is unambiguous under `conventions`."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", text.strip()):
        return None
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        return None


def is_missing(value: Value) -> bool:
    """Whether a cell is empty or holds a mark that stands for no value, such as ".." or "n/a"."""
    return value is None or (isinstance(value, str) and value.strip().casefold() in _MISSING)


def as_number(value: Value, conventions: Conventions) -> float | None:
    """The number that a cell stands for, stored as a number or as text. Dates and booleans are none."""
    if isinstance(value, str):
        figure = read_figure(value, conventions)
        return figure.number if figure else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def as_date(value: Value, conventions: Conventions) -> date | None:
    """The day that a cell stands for, stored as a date or as text."""
    if isinstance(value, str):
        return read_date(value, conventions)
    if isinstance(value, datetime):
        return value.date()
    return value if isinstance(value, date) else None
