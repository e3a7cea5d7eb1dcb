"""The times that a question speaks of: a day, a month, a quarter, a year, or a stretch between two."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise

from ...core.plans.plan import Condition, Field, Relation
from ...core.sheets.figures import Conventions, read_date
from .wording import Wording
from .words import MONTHS, is_year

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SEASONS = {
    **{name: (number, number) for number, name in enumerate(MONTHS, 1)},
    **{f"q{number}": (3 * number - 2, 3 * number) for number in (1, 2, 3, 4)},
    "h1": (1, 6),
    "h2": (7, 12),
}
_DAYS_OF_WEEK = {
    **{name: (float(number),) for number, name in enumerate(WEEKDAYS, 1)},
    "weekend": (6.0, 7.0),
    "weekday": (1.0, 2.0, 3.0, 4.0, 5.0),
}
_TYPED_DATE = re.compile(r"\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))\b")
_JOINING = {"of", "the", "年", "fy", "in"}
_OPEN_ENDS: dict[str, Relation] = {"above": ">", "below": "<", "at_least": ">=", "at_most": "<="}


@dataclass(frozen=True, order=True)
class Moment:
    """Some months of a year, or one day. 0 stands for a part that is not given."""

    year: int = 0
    first: int = 0
    last: int = 0
    day: int = 0

    @classmethod
    def named_by(cls, stems: Sequence[str]) -> "Moment":
        """The year and months that the words of a line's labels name."""
        years = [int(word) for word in stems if is_year(word)]
        seasons = [_SEASONS[word] for word in stems if word in _SEASONS]
        if len(seasons) == 2 and seasons[0][1] < seasons[1][0]:  # "January to June"
            seasons = [(seasons[0][0], seasons[1][1])]
        first, last = min(seasons, key=lambda months: months[1] - months[0], default=(0, 0))
        return cls(years[0] if years else 0, first, last)

    def days(self, year: int) -> tuple[date, date]:
        """Its first and last day; `year` serves if it has none. Raises ValueError for 30 February."""
        year, last = self.year or year, self.last or 12
        start = date(year, self.first or 1, self.day or 1)
        return start, start if self.day else date(year + last // 12, last % 12 + 1, 1) - timedelta(1)


@dataclass(frozen=True)
class Period:
    """From `start` to `end`, both included; or, with `relation`, before or after `start`."""

    words: range
    start: Moment = Moment()
    end: Moment = Moment()
    relation: Relation | None = None
    weekdays: tuple[float, ...] = ()

    @property
    def is_stretch(self) -> bool:
        return self.start != self.end or self.relation is not None

    def takes_in(self, moment: Moment) -> bool:
        """Whether a label's time lies within it, going by the parts that both have."""
        start, end = self.start, self.end
        if self.weekdays or (start.first and not moment.first) or not (start.first or moment.year):
            return False
        dated = bool(start.year and moment.year)
        low, high = (start.year * dated, start.first or 1), (end.year * dated, end.last or 12)
        opens, closes = (moment.year * dated, moment.first or 1), (moment.year * dated, moment.last or 12)
        within = {">": opens > high, ">=": opens >= low, "<": closes < low, "<=": closes <= high}
        return within[self.relation] if self.relation else within[">="] and within["<="]

    def conditions(self, field: Field, years: range) -> tuple[Condition, ...]:
        """The tests of a field of dates that span `years`. None if the period cannot be placed in them."""
        start, end = self.start, self.end
        if self.weekdays:
            return (Condition(replace(field, part="weekday"), "=", self.weekdays),)
        if not start.year and len(years) > 1:
            return self._in_any_year(field)
        try:
            first, last = start.days(years[0])[0], end.days(years[0])[1]
        except ValueError:
            return ()
        if self.relation:
            return (Condition(field, self.relation, first if self.relation in ("<", ">=") else last),)
        if first == last:
            return (Condition(field, "=", first),)
        return (Condition(field, ">=", first), Condition(field, "<=", last))

    def _in_any_year(self, field: Field) -> tuple[Condition, ...]:
        start, end = self.start, self.end
        if self.relation or (start.day and start.first != end.first):
            return ()
        months = tuple(
            float((start.first + step - 1) % 12 + 1) for step in range((end.last - start.first) % 12 + 1)
        )
        tests = [Condition(replace(field, part="month"), "=", months)]
        if start.day:
            day = replace(field, part="day")
            tests += [Condition(day, ">=", float(start.day)), Condition(day, "<=", float(end.day or 31))]
        return tuple(tests)


def periods_in(wording: Wording, conventions: Conventions) -> list[Period]:
    """Each moment by itself, and each stretch or open end that the moments make."""
    moments = _moments(wording, conventions)
    years = {moment.year for moment, _ in moments if moment.year}
    periods = [Period(words, moment, moment) for moment, words in moments if moment.year or moment.first]
    for (start, opening), (end, closing) in pairwise(moments):
        if _joins(wording, opening, closing) and (end.year or end.first):
            if not start.year and not start.first:
                start = replace(end, day=start.day)
            if start.first and end.first and len(years) == 1:
                year = min(years)
                wraps = start.first > end.first
                start = replace(start, year=start.year or year - wraps)
                end = replace(end, year=end.year or year + wraps)
            periods.append(Period(range(opening.start, closing.stop), start, end))
    periods += [
        open_end for period in periods if not period.is_stretch for open_end in _open(wording, period)
    ]
    for at, word in enumerate(wording.stems):
        if word in _DAYS_OF_WEEK:
            periods.append(Period(range(at, at + 1), weekdays=_DAYS_OF_WEEK[word]))
    return periods


def _joins(wording: Wording, opening: range, closing: range) -> bool:
    between = [word for word in wording.texts[opening.stop : closing.start] if word not in _JOINING]
    if not between:
        return wording.before(closing.start).strip() in ("-", "–", "—")
    if between == ["and"]:
        return any(opening.start - span.stop in (0, 1) for span in wording.spans("between"))
    return len(between) == 1 and any(
        opening.stop <= span.start < closing.start for span in wording.spans("to")
    )


def _open(wording: Wording, period: Period) -> list[Period]:
    words = period.words
    start = words.start - (wording.texts[words.start - 1 : words.start] == ["the"])
    cues = [(span.start, kind) for kind in _OPEN_ENDS for span in wording.spans(kind) if span.stop == start]
    found = [
        replace(period, words=range(first, words.stop), relation=_OPEN_ENDS[kind])
        for first, kind in sorted(cues)[:1]
        if wording.texts[first] not in ("over", "under", "within")
    ]
    for kind, relation in (("or_more", _OPEN_ENDS["at_least"]), ("or_less", _OPEN_ENDS["at_most"])):
        ends = [span.stop for span in wording.spans(kind) if span.start == words.stop]
        found += [replace(period, words=range(words.start, stop), relation=relation) for stop in ends[:1]]
    return found


def _moments(wording: Wording, conventions: Conventions) -> list[tuple[Moment, range]]:
    """In the order of the question. A day by itself comes too, for "1st to 15th June"."""
    found, taken = [], set[int]()
    for match in _TYPED_DATE.finditer(wording.text):
        words = [at for at, word in enumerate(wording.words) if match.start() <= word.start < match.end()]
        taken.update(words)
        if words and (day := read_date(match[0], conventions)):
            found.append((Moment(day.year, day.month, day.month, day.day), range(words[0], words[-1] + 1)))
    for at, word in enumerate(wording.texts):
        if word in _SEASONS and at not in taken:
            moment, span = _around_season(wording, at, taken)
            taken.update(span)
            found.append((moment, span))
    for at, word in enumerate(wording.stems):
        if at not in taken and (is_year(word) or _day(word)):
            found.append((Moment(int(word)) if is_year(word) else Moment(day=_day(word)), range(at, at + 1)))
    return sorted(found, key=lambda each: each[1].start)


def _around_season(wording: Wording, at: int, taken: set[int]) -> tuple[Moment, range]:
    """A month, quarter or half with the day and the year that stand beside it."""

    def beside(place: int, step: int) -> int | None:
        place += step
        while 0 <= place < len(wording) and wording.texts[place] in _JOINING:
            place += step
        return place if 0 <= place < len(wording) and place not in taken else None

    first, last = _SEASONS[wording.texts[at]]
    places, day, year = [at], 0, 0
    for place in (beside(at, -1), beside(at, 1)) if first == last else ():
        if place is not None and not day and (day := _day(wording.stems[place])):
            places.append(place)
    for place in (beside(max(places), 1), beside(min(places), -1)):
        if place is not None and not year and is_year(wording.texts[place]):
            year = int(wording.texts[place])
            places.append(place)
    return Moment(year, first, last, day), range(min(places), max(places) + 1)


def _day(word: str) -> int:
    return int(word) if word.isascii() and word.isdigit() and len(word) < 3 and int(word) <= 31 else 0
