"""The columns that stand for other columns: Total, Full year, All staff."""

from collections import Counter
from collections.abc import Mapping

from ...core.trees.total_evidence import Figures, agreement, line_step, operands
from ...core.trees.tree import Path, Total
from .grid import Grid
from .words import Claim, bare, claim_of, is_change, is_period, is_relative, is_whole, span_of

_ROWS_COMPARED = 10
_LONGEST_RUN = 60  # columns that a total is tried against
_LONGEST_UNMARKED_RUN = 12
_ODDS_UNMARKED, _ODDS_MARKED = 1e7, 100  # against the figures adding up by chance
_MOST_SEARCHED = 200  # columns; in a wider table only words and formulas mark a total


def column_totals(
    grid: Grid, rows: list[int], columns: list[int], paths: Mapping[int, Path]
) -> dict[int, Total]:
    """`columns` are those that hold figures, and `rows` those that hold data."""
    if len(columns) < 3:
        return {}
    return _Finder(grid, rows[:: max(1, len(rows) // _ROWS_COMPARED)], columns, paths).totals()


class _Finder:
    def __init__(self, grid: Grid, rows: list[int], columns: list[int], paths: Mapping[int, Path]) -> None:
        self.grid = grid
        self.rows = rows
        self.columns = columns
        self.names = {column: tuple(header.label for header in paths.get(column, ())) for column in columns}
        self.figures: dict[int, Figures] = {c: [grid.figure(row, c) for row in rows] for c in columns}
        self.steps = [line_step(figures) for figures in zip(*self.figures.values(), strict=True)]
        counts = Counter(label for name in self.names.values() for label in set(name))
        self.shared = {label for label, count in counts.items() if 3 * count >= 2 * len(columns)}
        self.found: dict[int, Total] = {}
        self.covered: set[int] = set()

    def totals(self) -> dict[int, Total]:
        for at, column in enumerate(self.columns):
            if total := self._by_formula(column) or self._by_place(at):
                self.found[column] = total
                self.covered.update(total.parts if total.adds else ())
        return self.found

    def _by_formula(self, column: int) -> Total | None:
        for row in self.rows[:2]:
            formula = self.grid.sheet.formula(row, column)
            found = formula and operands(formula, row, column, down=False)
            if found and "-" not in str(formula):
                parts = [part for span in found[0] for part in span if part in self.names and part != column]
                return Total(tuple(sorted(parts)), found[1]) if parts else None
        return None

    def _by_place(self, at: int) -> Total | None:
        column = self.columns[at]
        claims = [claim_of(label) if label not in self.shared else Claim.NONE for label in self.names[column]]
        last = self.names[self.columns[at - 1]][-1:] if at else ()
        if last and claims and span_of(self.names[column][-1]) > span_of(last[0]) > 0:
            claims[-1] = max(claims[-1], Claim.HINT)  # a quarter after its months
        claim = max(claims, default=Claim.NONE)
        is_wide = len(self.columns) > _MOST_SEARCHED
        if is_wide and not claim:
            return None
        before = [
            other for other in self.columns[max(0, at - _LONGEST_RUN) : at] if other not in self.covered
        ]
        before.reverse()
        if not claim:
            parts = self._by_figures(column, before, is_marked=False)
            return Total(tuple(sorted(parts))) if parts else None
        tier, after = claims.index(claim), self.columns[at + 1 : at + _LONGEST_RUN]
        peers = [self._peers(column, tier, side) for side in (before, after)]
        for run in peers if is_wide else (*peers, before, after):
            if parts := self._by_figures(column, run, is_marked=True):
                return Total(tuple(sorted(parts)))
        return self._by_words(column, tier, claim, peers[0] if len(peers[0]) > 1 else peers[1])

    def _peers(self, column: int, tier: int, side: list[int]) -> list[int]:
        """The columns whose headers differ from a total's only where it says "Total"."""
        name, peers = self.names[column], []
        above, below = name[:tier], name[tier + 1 :]
        for other in side:
            label = self.names[other]
            if label[:tier] != above or (label == name):
                break
            if other not in self.covered and (
                not below or (label[-len(below) :] == below and len(label) <= len(name) + 1)
            ):
                peers.append(other)
        return peers

    def _by_figures(self, column: int, run: list[int], is_marked: bool) -> list[int]:
        figures = self.figures[column]
        least_share, least_odds = (0.6, _ODDS_MARKED) if is_marked else (1, _ODDS_UNMARKED)
        sums = [0.0] * len(figures)
        for count, other in enumerate(run if is_marked else run[:_LONGEST_UNMARKED_RUN], 1):
            sums = [added + (figure or 0) for added, figure in zip(sums, self.figures[other], strict=True)]
            if not is_marked and figures[0] and sums[0] > 1.03 * figures[0] > 0:
                break
            share, odds = agreement(figures, sums, self.steps, count)
            parts = run[:count]
            if share >= least_share and odds >= least_odds and sum(any(self.figures[p]) for p in parts) > 1:
                return [] if self._is_coincidence(column, parts, is_marked) else parts
        return []

    def _is_coincidence(self, column: int, parts: list[int], is_marked: bool) -> bool:
        """Whether columns add up without being a whole and its parts, and no "Total" says that they are.

        A figure is the one before plus the change, and a percentage is no sum of amounts.
        """
        name = self.names[column]
        if any(claim_of(label) >= Claim.NAMED for label in name):
            return False
        own = set(" ".join(name).split())
        changes = sum(any(map(is_change, set(" ".join(self.names[part]).split()) - own)) for part in parts)
        if changes and (not is_marked or changes == len(parts) - 1 == 1):
            return True
        return self._is_relative(column) and not all(map(self._is_relative, parts))

    def _is_relative(self, column: int) -> bool:
        shown = (self.grid.sheet.text(row, column) for row in self.rows[:2])
        return any(map(is_relative, (*self.names[column], *shown)))

    def _by_words(self, column: int, tier: int, claim: Claim, peers: list[int]) -> Total | None:
        """A total whose figures do not add up: it is wrong, or of rates, or no total at all."""
        if len(peers) < 2 or not claim:
            return None
        name = self.names[column]
        over_periods = all(any(map(is_period, self.names[peer][tier:])) for peer in peers)
        is_group = tier < len(name) - 1 and (claim > Claim.NAMED or bare(name[tier]).startswith("all "))
        ratios = [
            sum(self.figures[peer][at] or 0 for peer in peers) / figure
            for at, figure in enumerate(self.figures[column])
            if figure
        ]
        is_near = 2 * sum(0.7 < ratio < 1.3 for ratio in ratios) > len(ratios)
        is_summary = claim is Claim.SUMMARY and (is_whole(name[tier]) or self._is_statistic(column, peers))
        if (
            (is_group and claim is not Claim.SUMMARY)
            or is_summary
            or (claim in (Claim.NAMED, Claim.TOTAL) and over_periods)
        ):
            return Total(tuple(sorted(peers)), is_near and claim is not Claim.SUMMARY)
        if claim is Claim.TOTAL and (is_near or not self._is_product(column, peers)):
            return Total(tuple(sorted(peers)), is_near)
        return None

    def _is_statistic(self, column: int, peers: list[int]) -> bool:
        """Whether a column follows plain ones and stays within their figures, as their mean would."""
        if peers[0] > column or any(
            claim_of(self.names[peer][-1]) for peer in peers[-2:] if self.names[peer]
        ):
            return False
        rows = zip(self.figures[column], *(self.figures[peer] for peer in peers), strict=True)
        known = [(own, list(filter(None, parts))) for own, *parts in rows if own and any(parts)]
        return bool(known) and all(min(parts) <= own <= max(parts) for own, parts in known)

    def _is_product(self, column: int, peers: list[int]) -> bool:
        """Whether "Total" is price times quantity, or otherwise far above what its neighbours add up to."""
        rows = zip(self.figures[column], *(self.figures[peer] for peer in peers), strict=True)
        far = [total > 1.3 * sum(filter(None, parts)) for total, *parts in rows if total]
        return 2 * sum(far) >= len(far)
