"""The small parts of a formula: literals, and a strip's cells as figures even when typed as text."""

import math
from collections.abc import Iterable
from datetime import date, datetime

from ...sheets.figures import Conventions, as_number
from ...sheets.values import ErrorValue
from ..plan import Scalar
from ..strip import Strip

_LONGEST_LITERAL = 255
_MOST_CHOICES = 29  # that LibreOffice takes in one CHOOSE
# VALUE follows the reader's locale, and NUMBERVALUE needs a prefix that only files accept.
_LOCAL_DECIMAL_MARK = "MID(1/2,2,1)"
_MINUS_SIGNS = "(−–‒—"


class NoFormulaError(Exception):
    """This part of a plan cannot be said in a formula. It never reaches the user."""


def literal(value: Scalar) -> str:
    if isinstance(value, datetime):
        return f"({literal(value.date())}+TIME({value.hour},{value.minute},{value.second}))"
    if isinstance(value, date):
        return f"DATE({value.year},{value.month},{value.day})"
    if not isinstance(value, str):
        return repr(float(value)).removesuffix(".0").upper()
    if len(value) > _LONGEST_LITERAL or any(character < " " and character != "\n" for character in value):
        raise NoFormulaError
    return '"' + value.replace('"', '""') + '"'


def call(name: str, *arguments: object) -> str:
    return f"{name}({','.join(map(str, arguments))})"


def column_of(values: Iterable[Scalar]) -> str:
    return "{" + ";".join(map(literal, values)) + "}"


def row_of(formulas: list[str]) -> str:
    """An array with one formula in each place."""
    places = range(len(formulas))
    parts = [formulas[start : start + _MOST_CHOICES] for start in places[::_MOST_CHOICES]]
    steps = [[min(place % _MOST_CHOICES + 1, len(part)) for place in places] for part in parts]
    arrays = [call("CHOOSE", _constants(each), *part) for each, part in zip(steps, parts, strict=True)]
    if len(arrays) == 1:
        return arrays[0]
    return call("CHOOSE", _constants(place // _MOST_CHOICES + 1 for place in places), *arrays)


def chosen(position: str, formulas: list[str]) -> str:
    """The formula at a position, counted from 1."""
    different = list(dict.fromkeys(formulas))
    if len(different) > _MOST_CHOICES:
        raise NoFormulaError
    if different != formulas:
        position = call("INDEX", _constants(different.index(each) + 1 for each in formulas), position)
    return call("CHOOSE", position, *different)


def _constants(numbers: Iterable[int]) -> str:
    return "{" + ",".join(map(str, numbers)) + "}"


def trimmed(text: str) -> str:
    """What Excel's TRIM makes of a text: it knows no space but the plain one."""
    return " ".join(filter(None, text.split(" ")))


def has_wildcards(text: str) -> bool:
    return any(character in text for character in "*?~")


def typed_figures(strip: Strip) -> list[str]:
    """The strip's texts that are figures."""
    texts = (value for value in strip.distinct if isinstance(value, str)) if str in strip.types else ()
    return [text for text in texts if as_number(text, strip.sheet.conventions) is not None]


def is_clean(strip: Strip) -> bool:
    """Whether SUM and its kin see the same figures as the executor."""
    return ErrorValue not in strip.types and not typed_figures(strip)


def as_value(reference: str, strip: Strip) -> str:
    """A cell or range of `strip` as figures. Whatever is no figure becomes an error."""
    texts = typed_figures(strip)
    if not texts:
        return f"IF(ISNUMBER({reference}),{reference},NA())"
    return f"IF(ISNUMBER({reference}),{reference},{from_text(reference, texts, strip.sheet.conventions)})"


def from_text(reference: str, texts: list[str], conventions: Conventions) -> str:
    """The figure in a text that is spelled as `texts` are."""
    decimal = "," if conventions.decimal_comma else "."
    extras = {character for text in texts for character in text} - set(f"0123456789-%{decimal}")
    swaps = [(extra, "-" if extra in _MINUS_SIGNS else "") for extra in sorted(extras)]
    for text in texts:
        bare = text.translate(str.maketrans(dict(swaps))).replace(decimal, ".")
        if not _spells(bare, as_number(text, conventions) or 0):
            raise NoFormulaError
    cleaned = reference
    for old, new in swaps:
        cleaned = call("SUBSTITUTE", cleaned, literal(old), literal(new))
    if any(decimal in text for text in texts):
        cleaned = call("SUBSTITUTE", cleaned, literal(decimal), _LOCAL_DECIMAL_MARK)
    cleaned = f'{reference}&""' if cleaned == reference else cleaned
    return call("VALUE", cleaned)


def _spells(bare: str, number: float) -> bool:
    try:
        return math.isclose(float(bare.removesuffix("%")) / (100 if bare.endswith("%") else 1), number)
    except ValueError:
        return False
