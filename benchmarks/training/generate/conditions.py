"""Conditions on a register's records, each with the words that state it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import fmean
from typing import Any

from .drafts import Draft, require
from .registers import DATES, Column, Register
from .wording import Term, split


@dataclass(frozen=True)
class Condition:
    """`bare` is the value alone ("Leeds"), `clause` follows a noun ("based in Leeds")."""

    column: Column
    records: frozenset[int]
    bare: str = ""
    clause: str = ""
    leads: bool = False


def where(column: Column, test: Callable[[Any], bool]) -> frozenset[int]:
    return frozenset(i for i, value in enumerate(column.values) if value is not None and test(value))


def fixed(register: Register, column: Column, rule: str) -> Condition:
    """What a template's own words imply: <status=Open/Held>, <owner=>, <owner=*>, <pay=above mean>."""
    relation, _, operand = rule.partition(" ")
    if rule in ("", "*"):
        records = {i for i, value in enumerate(column.values) if (value is None) == (rule == "")}
    elif relation in ("above", "below"):
        other = register.columns.get(operand)
        require(not other or other.shown)
        if operand == "mean":
            operand = str(fmean(value for value in column.values if value is not None))
        bounds = other.values if other else [float(operand)] * register.size
        pairs = [
            (i, x, y)
            for i, (x, y) in enumerate(zip(column.values, bounds, strict=True))
            if None not in (x, y)
        ]
        records = {i for i, x, y in pairs if (x > y if relation == "above" else x < y)}
    else:
        records = set(where(column, lambda term: term.label in rule.split("/")))
    require(records)
    return Condition(column, frozenset(records))


def stated(draft: Draft, register: Register, column: Column, record: int, plain: bool) -> Condition:
    """A condition on `column`, usually one that `record` meets. A `plain` one names a value or a period."""
    voice, value = draft.voice, column.values[record]
    name = voice.mention(column.name)
    if column.gappy and not plain and voice.chance(0.4):
        clause = voice.say("empty" if value is None else "filled", name)
        return Condition(
            column, fixed(register, column, "" if value is None else "*").records, clause, clause
        )
    require(value is not None)
    if column.figure:
        bare, test = draft.threshold(value, column.figure, register.look.currency)
        own = column.wheres and voice.chance(0.6)
        clause = voice.fill(column.wheres, bare) if own else voice.say("bounded", name, bare)
        return Condition(column, where(column, test), bare if plain else f"{name} {bare}", clause)
    if isinstance(value, date):
        bare, within = _period(draft, column, value, plain)
        dates = [other for other in register.columns.values() if other.kind in DATES]
        implied = (column is dates[0] and not column.source and voice.chance(0.6)) or not column.wheres
        clause = bare if implied else voice.fill(column.wheres, bare)
        return Condition(column, where(column, within), bare if plain else clause, clause)
    if column.kind == "text" and not plain:
        word = draft.choose(
            [word for word in value.label.lower().split() if len(word) > 4 and word.isalpha()]
        )
        clause = voice.say("contains", name, word)
        return Condition(column, where(column, lambda term: word in term.label.lower()), clause, clause)
    return _naming(draft, column, value, plain)


def _naming(draft: Draft, column: Column, term: Term, plain: bool) -> Condition:
    voice = draft.voice
    if column.absent and draft.spoils("unknown name", 0.15):
        term = draft.choose(column.absent)
    elif (term.proper or column.kind == "id") and draft.spoils("near miss", 0.1):
        term = voice.near_miss(term)
        require(all(term.label != other.label for other in column.terms))
    bare, name = voice.mention(term), voice.mention(column.name)
    records = where(column, lambda value: value == term)
    patterns = [pattern for pattern in split(column.wheres) if pattern != "^"]
    leads = "^" in column.wheres
    if not plain and records and len(column.terms) > 2 and not column.gappy:
        if voice.chance(0.1):
            others = where(column, lambda value: value != term)
            negated = voice.say("not", voice.fill(draft.choose(patterns), bare)) if patterns else ""
            clause = negated if negated and voice.chance(0.5) else voice.say("except", bare)
            return Condition(column, others, clause, clause)
        if voice.chance(0.1):
            second = draft.choose([other for other in column.terms if other != term])
            bare = voice.say("or", bare, voice.mention(second))
            records |= where(column, lambda value: value == second)
    own = patterns and voice.chance(0.85)
    clause = voice.fill(draft.choose(patterns), bare) if own else voice.say("equal", name, bare)
    return Condition(column, records, bare, clause, leads)


def _period(draft: Draft, column: Column, day: date, plain: bool) -> tuple[str, Callable[[date], bool]]:
    """Words such as "in Q3" or "since 5 May" for a period around `day`, and its test."""
    voice = draft.voice
    years = sorted({value.year for value in column.values if value})
    kinds = {"month": 8, "quarter": 3, "half": 1, "months": 1.5, "day": 1, "days": 1, "before": 1, "after": 1}
    if len(years) > 1:
        kinds = {"year": 4, "before_year": 1.5, "since_year": 1.5} | (kinds if len(years) < 3 else {})
    if column.kind == "days" and plain:
        kinds = {"day": 4, "month": 1, "days": 1}
    kind = voice.rng.choices(list(kinds), list(kinds.values()))[0]
    closed = not kind.startswith(("before", "after", "since"))
    if closed and draft.spoils("absent period", 0.5):
        day = date(draft.choose([years[0] - 1, years[0] - 2, years[-1] + 1]), day.month, min(day.day, 28))
    year = day.year if len(years) > 1 or day.year not in years or voice.chance(0.2) else None
    months = voice.listed("months")

    def spelt(when: date) -> str:
        if voice.chance(0.12):
            return when.isoformat()
        nth = (
            f"{when.day}{'th' if 3 < when.day < 21 else {1: 'st', 2: 'nd', 3: 'rd'}.get(when.day % 10, 'th')}"
        )
        pattern = voice.say("date").replace("DAY", str(when.day)).replace("ORDINAL", nth)
        return voice.dated(pattern.replace("MONTH", voice.mention(months[when.month - 1])), year)

    if kind.endswith("year"):
        tests = {"year": day.year.__eq__, "before_year": day.year.__gt__, "since_year": day.year.__le__}
        return voice.say(kind, day.year), lambda when: tests[kind](when.year)
    if kind in ("day", "before", "after"):
        tests_of_day = {"day": day.__eq__, "before": day.__gt__, "after": day.__lt__}
        return voice.say(kind, spelt(day)), tests_of_day[kind]
    if kind == "days":
        end = min(day + timedelta(voice.rng.randint(7, 60)), date(day.year, 12, 31))
        return voice.say("from_to", spelt(day), spelt(end)), lambda when: day <= when <= end
    if kind == "months":
        first = min(day.month, 10)
        last = min(12, first + voice.rng.randint(1, 4))
        text = voice.say(
            "from_to", voice.mention(months[first - 1]), voice.dated(voice.mention(months[last - 1]), year)
        )
    else:
        length, phrase = {"month": (1, "months"), "quarter": (3, "quarters"), "half": (6, "halves")}[kind]
        index = (day.month - 1) // length
        first, last = index * length + 1, (index + 1) * length
        text = voice.say("during", voice.dated(voice.mention(voice.listed(phrase)[index]), year))
    return text, lambda when: when.year == day.year and first <= when.month <= last
