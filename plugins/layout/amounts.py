"""The figures of a table's rows, and what they show about which row sums up which."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...core.trees.total_evidence import agreement, line_step, operands
from .grid import Grid
from .outline import Entry

_COLUMNS_COMPARED = 8


class Match(NamedTuple):
    """How well a row's figures are the sum of the first `rows` of a run."""

    rows: int
    share: float  # of the row's figures that match
    odds: float  # against that being chance


class Sum(NamedTuple):
    parts: list[Entry]
    adds: bool


class Amounts:
    def __init__(self, grid: Grid, records: list[Entry], columns: list[int]) -> None:
        self.grid = grid
        self.records = records
        self.numbers = [entry.row.number for entry in records]
        self.columns = (
            columns if len(columns) <= _COLUMNS_COMPARED else [*columns[: _COLUMNS_COMPARED - 1], columns[-1]]
        )
        self.of = {e: [grid.figure(e.row.number, column) for column in self.columns] for e in records}
        by_column = list(zip(*self.of.values(), strict=True))
        self.steps = [line_step(figures) for figures in by_column]
        self._unsigned = [
            at for at, figures in enumerate(by_column) if min(filter(None, figures), default=0) >= 0
        ]
        self.is_skimmed = any(number in grid.skipped for number in self.numbers)

    def has_figures(self, entry: Entry) -> bool:
        return any(figure is not None for figure in self.of.get(entry, ()))

    def matches(self, entry: Entry, run: Iterable[Entry]) -> Iterator[Match]:
        """Each start of `run` whose sum matches a row in some column, until all sums are too large."""
        figures = self.of[entry]
        limits = [(at, 1.03 * figure) for at, figure in enumerate(figures) if figure]
        can_overshoot = all(at in self._unsigned for at, _ in limits)
        sums = [0.0] * len(figures)
        for count, other in enumerate(run if limits else (), 1):
            sums = [added + (figure or 0) for added, figure in zip(sums, self.of[other], strict=True)]
            if can_overshoot and all(sums[at] > limit for at, limit in limits):
                return
            share, odds = agreement(figures, sums, self.steps, count)
            if share:
                yield Match(count, share, odds)

    def sums(self, parts: Sequence[Entry]) -> list[float]:
        return [sum(filter(None, figures)) for figures in zip(*map(self.of.__getitem__, parts), strict=True)]

    def add_up(self, entry: Entry, parts: Sequence[Entry]) -> bool:
        return agreement(self.of[entry], self.sums(parts), self.steps, len(parts))[0] >= 0.5

    def add_up_with_skipped(self, entry: Entry, parts: Sequence[Entry]) -> bool:
        """The same for a long list, by the row's last figure alone."""
        filled = [at for at, figure in enumerate(self.of[entry]) if figure]
        if not filled:
            return False
        column, figure = self.columns[filled[-1]], self.of[entry][filled[-1]] or 0.0
        skipped = (number for part in parts for number in self.grid.skipped.get(part.row.number, ()))
        added = self.sums(parts)[filled[-1]] + sum(
            self.grid.figure(number, column) or 0 for number in skipped
        )
        return abs(added - figure) <= 1e-4 * abs(figure)

    def is_near(self, entry: Entry, parts: Sequence[Entry], factor: float) -> bool:
        """Whether in some column the sum is within a factor of the row's figure."""
        pairs = zip(self.of[entry], self.sums(parts), strict=True)
        return any(1 / factor < added / figure < factor for figure, added in pairs if figure)

    def odds_of_difference(self, entry: Entry, first: Entry, second: Entry) -> float:
        pairs = zip(self.of[first], self.of[second], strict=True)
        share, odds = agreement(self.of[entry], [(a or 0) - (b or 0) for a, b in pairs], self.steps, 2)
        return odds if share >= 0.7 and any(self.of[second]) else 0.0

    def stated(self, entry: Entry) -> Sum | None:
        """The rows that a row's formula sums up, and whether it adds them."""
        number = entry.row.number
        formulas = self.grid.sheet.formulas.get(number) or {}
        for column in self.columns if formulas else ():
            found = operands(formulas[column], number, column, down=True) if column in formulas else None
            if found and (parts := [part for part in self._within(found[0]) if part is not entry]):
                return Sum(parts, found[1])
        return None

    def _within(self, spans: list[range]) -> Iterator[Entry]:
        for span in sorted(set(spans), key=lambda span: span.start):
            yield from self.records[
                bisect_left(self.numbers, span.start) : bisect_left(self.numbers, span.stop)
            ]
