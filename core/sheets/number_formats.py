"""A value as Excel shows it under a number format, and what a format says about the value."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from .values import ErrorValue, Value

# A quoted or escaped literal, a currency in brackets, something that shows nothing, or one character.
_TOKEN = re.compile(r'"([^"]*)"?|\\(.)|\[\$([^\[\]-]*)[^\[\]]*\]|(\[[^\[\]]*\]|[_*].|General)|(.)', re.DOTALL)
_GENERAL_DIGITS = 11
_LONGEST_FORMAT = 255  # Excel's own limit
_NO_PART_OF_A_UNIT = " \u00a0()+-−–;,."


def shown(value: Value, number_format: str = "General") -> str:
    """The text in the cell, without the padding that only aligns it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str | ErrorValue):
        return str(value).strip()
    if number_format in ("General", "@", "") or len(number_format) > _LONGEST_FORMAT:
        return _in_general(value)
    try:
        text = " ".join(_formatted(value, number_format).split())
    except (ValueError, ArithmeticError, LookupError):  # A format that Excel would not have accepted.
        return _in_general(value)
    # A format may hide a value or be unable to show it; an answer must still say what it is.
    return text if text.strip("#") else _in_general(value)


@lru_cache(maxsize=1024)
def unit_of(number_format: str) -> str:
    """The unit that a format shows beside a figure: "%", a currency, a literal such as "kg", or "".

    A literal that names the format's own scale, as in `0.0,,"M"`, is no unit of the stored value.
    """
    codes, literals = _positive_section(number_format)
    if "%" in codes:
        return "%"
    if re.search("[dmyhs]", codes.lower()) or is_padded_id(number_format):
        return ""
    literals = [literal for literal in literals if ":" not in literal]  # A caption, such as "Fuel cost: ".
    words = [word for literal in literals if (word := literal.strip(_NO_PART_OF_A_UNIT))]
    currency = next((word for word in words if any(unicodedata.category(c) == "Sc" for c in word)), "")
    if re.search(r"[0#?],+(?![0#?,])", codes):
        return "".join(c for c in currency if unicodedata.category(c) == "Sc")
    return currency or next((word for word in words if re.search(r"[^\W\d]|[%‰°]", word)), "")


@lru_cache(maxsize=1024)
def is_padded_id(number_format: str) -> bool:
    """Whether a format pads whole numbers with zeros, as `000000` and `"INV-"0000` do."""
    codes, literals = _positive_section(number_format)
    if any(unicodedata.category(c) == "Sc" for literal in literals for c in literal):
        return False
    return len(codes) > 1 and not codes.strip("0")


def _positive_section(number_format: str) -> tuple[str, list[str]]:
    """The codes of a format's first section, and the runs of literal text between them."""
    codes, literals = "", [""]
    for quoted, escaped, currency, silent, code in _TOKEN.findall(number_format[:_LONGEST_FORMAT]):
        if code == ";":
            break
        if silent or (code and code in "0#?.,%@Ee/dmyhsDMYHS"):
            codes += code or ("h" if re.fullmatch(r"\[[hms]+\]", silent.lower()) else "")
            literals.append("")
        else:
            literals[-1] += quoted + escaped + currency + code
    return codes, literals


def _in_general(value: float | date | time | timedelta) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds" if value.second else "minutes").removesuffix(" 00:00")
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, timedelta):
        return ("-" if value.days < 0 else "") + _formatted(abs(value), "[h]:mm:ss")
    if isinstance(value, float):
        # Excel turns to an exponent at twelve digits to fit a column; an answer has room for them all.
        whole_digits = len(f"{abs(value):.0f}")
        return f"{value or 0:.{min(max(_GENERAL_DIGITS, whole_digits + 2), 15)}g}".replace("e", "E")
    return str(value)


def _formatted(value: float | date | time | timedelta, number_format: str) -> str:
    from xlfmt import format_value

    return str(
        format_value(value / timedelta(days=1) if isinstance(value, timedelta) else value, number_format)
    )
