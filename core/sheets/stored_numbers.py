"""What a stored number stands for under its format: a figure, a date, a time or a duration."""

import math
import re
from datetime import datetime, time, timedelta
from functools import lru_cache
from typing import Literal

from .values import ErrorValue, Value

Kind = Literal["figure", "date", "duration"]

# ECMA-376 part 1, 18.8.30. Excel shows 14, 22 and the East Asian dates in the reader's own locale;
# here they are ISO, which nobody can misread.
BUILT_IN_FORMATS = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    5: '"$"#,##0_);\\("$"#,##0\\)',
    6: '"$"#,##0_);[Red]\\("$"#,##0\\)',
    7: '"$"#,##0.00_);\\("$"#,##0.00\\)',
    8: '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)',
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", "yyyy-mm-dd", "d-mmm-yy", "d-mmm"], 9)),
    **dict(enumerate(["mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", "yyyy-mm-dd h:mm"], 17)),
    **dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd"),
    **dict.fromkeys(range(32, 36), "h:mm:ss"),
    37: "#,##0_);(#,##0)",
    38: "#,##0_);[Red](#,##0)",
    39: "#,##0.00_);(#,##0.00)",
    40: "#,##0.00_);[Red](#,##0.00)",
    41: '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_);_(@_)',
    42: '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)',
    43: '_(* #,##0.00_);_(* \\(#,##0.00\\);_(* "-"??_);_(@_)',
    44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
    **dict(enumerate(["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"], 45)),
}

# The codes of errors in .xls and .xlsb files.
ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\[\]]*\]|general')
_EXACT_INTEGERS = 2**53
_LAST_SERIAL = 2_958_465  # 31 December 9999
_FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900
_DAYS_FROM_1900_TO_1904 = 1_462
_MILLISECONDS_A_DAY = 86_400_000


@lru_cache(maxsize=1024)
def kind_of(number_format: str) -> Kind:
    codes = _LITERAL.sub("", number_format.lower()).partition(";")[0]
    if "[" in codes:
        return "duration"
    is_date = re.search("[dmyhs]|aaa", codes) and not re.search(r"[#?]|(?<![.,0])0", codes)
    return "date" if is_date else "figure"


def figure(number: float) -> Value:
    """A whole number as an `int`, and what Excel cannot hold as its error."""
    if not math.isfinite(number):
        return ErrorValue("#NUM!")
    return int(number) if number % 1 == 0 and abs(number) < _EXACT_INTEGERS else number


def stored(number: float, number_format: str, from_1904: bool) -> Value:
    """The value of a numeric cell. A number that no date can be stays a figure."""
    kind = kind_of(number_format)
    if kind == "figure" or not abs(number) < _LAST_SERIAL + 1 - from_1904 * _DAYS_FROM_1900_TO_1904:
        return figure(number)
    span = timedelta(milliseconds=round(number * _MILLISECONDS_A_DAY))
    if kind == "duration":
        return span
    if number < 0:
        return figure(number)
    if number < 1:
        return (datetime.min + span).time()
    days = _DAYS_FROM_1900_TO_1904 if from_1904 else number < _FALSE_LEAP_DAY
    return day_or_moment(datetime(1899, 12, 30) + timedelta(days) + span)


def day_or_moment(moment: datetime) -> Value:
    return moment.date() if moment.time() == time() else moment
