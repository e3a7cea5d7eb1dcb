"""Registers: one record a line, one field a column. A form is a register of one record."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from .pages import FIGURES, Figure, Look, Spot
from .wording import Section, Term, Voice, fields, split, with_short_names, words

FORMULAS = {"times": (operator.mul, "*"), "plus": (operator.add, "+"), "minus": (operator.sub, "-")}
DATES = ("date", "days", "after")
LEFT_OUT = 0.4
BLANK = 0.15
SPARE_NAMES = 3


@dataclass
class Column:
    """One field. One that is not `shown` has values too, so that it can be asked for in vain."""

    key: str
    name: Term
    kind: str
    source: str
    wheres: str
    extremes: str
    shown: bool
    gappy: bool
    figure: Figure | None = None
    values: list[Any] = field(default_factory=list)
    absent: list[Term] = field(default_factory=list)
    cells: dict[int, Spot] = field(default_factory=dict)

    @property
    def terms(self) -> list[Term]:
        return list(dict.fromkeys(value for value in self.values if isinstance(value, Term)))

    def groups(self, records: Sequence[int]) -> dict[Term, list[int]]:
        found = {term: [i for i in records if self.values[i] == term] for term in self.terms}
        return {term: own for term, own in found.items() if own}


@dataclass
class Register:
    about: Section
    columns: dict[str, Column]
    size: int
    look: Look
    totals: dict[tuple[str, tuple[int, ...]], Spot] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)

    @property
    def shown(self) -> list[Column]:
        return [column for column in self.columns.values() if column.shown]

    @property
    def keys(self) -> list[Column]:
        """The columns that tell records apart. The first is what a record is called."""
        return [self.columns[key] for key in split(self.about.get("keys", ""))]

    @property
    def names(self) -> set[str]:
        terms = (term for column in self.columns.values() for term in column.terms + column.absent)
        return words(term.label for term in terms if term.proper)

    @property
    def vocabulary(self) -> set[str]:
        picks = [term for column in self.shown if column.kind == "pick" for term in column.terms]
        terms = picks + [column.name for column in self.columns.values()]
        return words([self.about.get("nouns", ""), *(text for term in terms for text in term.says)])


def make_register(about: Section, lines: Section, voice: Voice, look: Look) -> Register:
    columns = [_column(key, line, voice) for key, line in lines.items()]
    rows = _given_rows(about.get("rows", ""), voice)
    low, high = map(int, about.get("size", "8 70").split())
    size = len(rows) or low + round((high - low) * voice.rng.random() ** 1.6)
    for column, values in zip(columns, zip(*rows, strict=True), strict=False):
        column.values = list(values)
    for column in columns:
        if not column.values and column.kind in ("id", "name"):
            _name_records(column, size, voice)
            size = min(size, len(column.values))
    register = Register(about, {column.key: column for column in columns}, size, look)
    for column in columns:
        column.values = column.values[:size] or _values(column, register, voice)
        if column.gappy:
            column.values = [None if voice.chance(BLANK) else value for value in column.values]
    everything = [term for column in columns for term in column.terms + column.absent]
    for column in columns:
        short = dict(zip(column.terms, with_short_names(column.terms, everything), strict=True))
        column.values = [short.get(value, value) for value in column.values]
    return register


def _column(key: str, line: str, voice: Voice) -> Column:
    headers, content, says, wheres, extremes = fields(line, 5)
    header = Term.parse(voice.rng.choice(split(headers)))
    spoken = [re.sub(r"\s*[(（].*", "", text) for text in header.says]
    kind, _, source = content.partition(" ")
    name = Term(header.label, (*spoken, *split(says)))
    shown = not ("?" in key and voice.chance(LEFT_OUT))
    figure = Figure.parse(content) if kind in FIGURES else None
    return Column(key.strip("?*"), name, kind, source, wheres, extremes, shown, "*" in key, figure)


def _given_rows(text: str, voice: Voice) -> list[list[Term]]:
    """Most of the rows that a domain spells out. A blank field repeats the one above."""
    rows: list[list[Term]] = []
    for line in split(text, "\n"):
        rows.append(
            [Term.parse(part) if part.strip() else rows[-1][i] for i, part in enumerate(line.split(";"))]
        )
    return [row for row in rows if voice.chance(0.85)]


def _name_records(column: Column, size: int, voice: Voice) -> None:
    if column.kind == "id":
        pattern = voice.expand(column.source)
        width = pattern.count("#")
        start = voice.rng.randrange(1, max(2, 10**width - 2 * size - SPARE_NAMES))
        step = voice.rng.choice([1, 1, 2]) if width > 2 else 1
        labels = [re.sub("#+", f"{start + step * i:0{width}}", pattern) for i in range(size + SPARE_NAMES)]
        terms = [Term(label, (label,)) for label in labels]
    else:
        terms = voice.terms(column.source, size + SPARE_NAMES)
        voice.rng.shuffle(terms)
    column.values, column.absent = terms[:-SPARE_NAMES] or terms[:1], terms[1:][-SPARE_NAMES:]


def _values(column: Column, register: Register, voice: Voice) -> list[Any]:
    rng, size, year = voice.rng, register.size, register.look.year
    if column.figure:
        return [column.figure.at(rng.random() ** 1.5) for _ in range(size)]
    if column.kind == "date":
        back, ahead = map(int, (column.source or rng.choice(["0 0", "0 0", "1 0"])).split())
        first = date(year - back, 1, 1)
        span = (
            (date(year + ahead, 12, 31) - first).days
            if column.source
            else rng.choice([180, 364]) + back * 365
        )
        days = [first + timedelta(rng.randint(0, span)) for _ in range(size)]
        return days if column.source else sorted(days)
    if column.kind == "days":
        first = date(year, rng.randint(1, 9), 1)
        return [first + timedelta(offset) for offset in range(size)]
    if column.kind == "after":
        key, low, high = column.source.split()
        return [day + timedelta(rng.randint(int(low), int(high))) for day in register.columns[key].values]
    if column.kind in FORMULAS:
        left, right = (register.columns[key] for key in column.source.split())
        priced = any(part.figure and part.figure.kind in ("money", "price") for part in (left, right))
        column.figure = Figure("money") if priced else left.figure
        pairs = zip(left.values, right.values, strict=True)
        return [round(FORMULAS[column.kind][0](x, y), 2) for x, y in pairs]
    terms = voice.terms(column.source, size if column.kind == "text" else rng.randint(4, 8))
    if len(terms) > 3 and column.kind == "pick":
        column.absent = [terms.pop(rng.randrange(1, len(terms)))]
    return rng.choices(terms, [rng.uniform(1, 3) for _ in terms], k=size)
