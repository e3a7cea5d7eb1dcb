"""The ways in which people spell a date."""

import re
from contextlib import suppress
from datetime import datetime

_LONGEST_DATE = 60
_LAST_YEAR_OF_THIS_CENTURY = 49  # of two-digit years, as Windows reads them
_DISPUTED_YEARS = range(30, 50)  # which older versions of Excel put in the last century
_YEARS = range(1700, 2300)  # outside these, "4512-10-11" is more likely a code

# In English, German, French, Spanish, Italian, Dutch and Portuguese.
_MONTH_NAMES = (
    "january jan januar jän janvier janv enero ene gennaio gen januari janeiro",
    "february feb februar février févr fév febrero febbraio februari fevereiro fev",
    "march mar märz mär mrz mars marzo maart mrt março",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio mag mei maio",
    "june jun juni juin junio giugno giu junho",
    "july jul juli juillet juil julio luglio lug julho",
    "august aug août agosto ago augustus",
    "september sep sept septembre septiembre settembre set setembro",
    "october oct oktober okt octobre octubre ottobre ott outubro out",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
ENGLISH_MONTHS = " ".join(names.split()[0].title() for names in _MONTH_NAMES)

_ENDS_LIKE_A_DATE = re.compile(r"[-/.\d]\d(?:\s?[ap]\.?m\.?|z| utc| gmt)?$|日", re.IGNORECASE)
_DATE = re.compile(
    r"""
    (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s)?
    (?: (?P<year>\d{4}) (?:(?P<dash>[-/.])|\s?年\s?) (?P<month>\d\d?|[a-z]{3}) (?(dash)(?P=dash)|\s?月\s?)
        (?P<day>\d\d?) (?(dash)|\s?日)
      | (?: (?P<first>\d\d?) (?P<mark>[-/.])\s? (?P<second>\d\d?) (?P=mark)\s?
          | (?P<day_before>\d\d?)(?:st|nd|rd|th|er|\.)? (?:[-/]|\s(?:of\s|de\s)?)?
            (?P<name_after>[^\W\d]{3,10})\.? (?:[-/]|,?\s(?:de\s)?)?
          | (?P<name_before>[^\W\d]{3,10})\.? [-/\s] (?P<day_after>\d\d?)(?:st|nd|rd|th)? (?:[-/]|,\s?|\s) )
        (?P<last>\d{4}|\d\d) )
    (?: (?:t|,?\s|\sat\s) (?P<hour>\d\d?):(?P<minute>\d\d) (?::(?P<seconds>\d\d)(?:[.,]\d+)?)?
        (?:\s?(?P<half>[ap])\.?m\.?)? (?:z|\sutc|\sgmt|\s?[-+]\d\d:?\d\d)? )?
    """,
    re.VERBOSE,
)


def spelled_moments(text: str, day_first: bool | None) -> list[datetime]:
    """What all of `text` may mean: nothing, one moment, or two if day and month could be swapped."""
    match = _spelling(text)
    if not match:
        return []
    if not match["first"]:
        month = match["month"] or match["name_after"] or match["name_before"]
        day = match["day"] or match["day_before"] or match["day_after"]
        return _moment(match, int(month) if month.isdecimal() else _MONTHS.get(month, 0), int(day))
    as_day_first, as_month_first = _both_orders(match)
    if not as_day_first or not as_month_first or as_day_first == as_month_first:
        return as_day_first or as_month_first
    if day_first is None and match["mark"] != ".":  # Where the month comes first, nobody writes dots.
        return as_day_first + as_month_first
    return as_month_first if day_first is False else as_day_first


def day_order_of(text: str) -> bool | None:
    """True if `text` is a date only with its day first, False if only with its month first."""
    match = _spelling(text)
    if not match or not match["first"]:
        return None
    as_day_first, as_month_first = _both_orders(match)
    return None if bool(as_day_first) == bool(as_month_first) else bool(as_day_first)


def disputed_year(text: str) -> str:
    """The two-digit year of a date, if it is as likely to be of the last century as of this one."""
    match = _spelling(text)
    year = (match["last"] or "") if match else ""
    return year if len(year) == 2 and int(year) in _DISPUTED_YEARS else ""


def is_spelled_like_a_date(text: str) -> bool:
    """Whatever its digits are: "99/99/9999" is."""
    return _spelling(text) is not None


def _spelling(text: str) -> re.Match[str] | None:
    text = text.strip()
    if len(text) > _LONGEST_DATE or not _ENDS_LIKE_A_DATE.search(text):
        return None
    return _DATE.fullmatch(" ".join(text.lower().split()))


def _both_orders(match: re.Match[str]) -> tuple[list[datetime], list[datetime]]:
    if match["mark"] == "." and len(match["first"] + match["second"] + match["last"]) < 6:
        return [], []  # "1.2.10" is a section or a version.
    first, second = int(match["first"]), int(match["second"])
    return _moment(match, second, first), _moment(match, first, second)


def _moment(match: re.Match[str], month: int, day: int) -> list[datetime]:
    """The moment, if there is such a day and time."""
    typed = match["year"] or match["last"]
    year = int(typed)
    if len(typed) == 2:
        year += 2000 if year <= _LAST_YEAR_OF_THIS_CENTURY else 1900
    hour, minute, second = (int(part or 0) for part in match.group("hour", "minute", "seconds"))
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    if year in _YEARS:
        with suppress(ValueError):
            return [datetime(year, month, day, hour, minute, second)]
    return []
