"""Orthogonal tree induction (algorithm 1). The row tree is the column tree of the table turned over.

The paper's text comes without its equations, so these rules are reconstructed from its prose.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ...core.sheets.address import LAST_ROW, Area, Cell

Edge = tuple[Area, Area]  # a parent and a child, as they stand on the sheet


def turned(area: Area) -> Area:
    return Area(area.sheet, area.left, area.top, area.right, area.bottom)


def _spread(own: Area, headers: list[Area]) -> Area:
    below = [other for other in headers if other.top > own.bottom]
    if own.left != own.right or all(other.left != own.left for other in below):
        return own
    next_left = min((o.left for o in headers if o.top <= own.bottom and o.left > own.right), default=LAST_ROW)
    return own._replace(right=min(next_left - 1, max(other.right for other in below)))


@dataclass(frozen=True)
class HeaderTree:
    """The headers of one direction. All is said of columns; for `rows`, areas are turned over first."""

    headers: tuple[Area, ...]
    rows: bool = False

    def _facing(self, area: Area) -> Area:
        return turned(area) if self.rows else area

    @cached_property
    def reach(self) -> dict[Area, Area]:
        """What each header spans. One that is not merged runs on over blanks that have headers below."""
        facing = [self._facing(header) for header in self.headers]
        return {header: _spread(own, facing) for header, own in zip(self.headers, facing, strict=True)}

    def _over(self, area: Area) -> list[Area]:
        """The headers that subsume an area from above, the nearest first."""
        found = [
            h
            for h, own in self.reach.items()
            if own.bottom < area.top and own.left <= area.left and area.right <= own.right
        ]
        return sorted(found, key=lambda header: -self.reach[header].bottom)

    def edges(self) -> Iterator[Edge]:
        """The spatial half of subsumption: each header under the nearest one that spans it."""
        for header in self.headers:
            if above := self._over(self._facing(header)):
                yield above[0], header

    def doubtful_edges(self) -> Iterator[Edge]:
        """Those for the semantic predicate: all but labels that touch and span the same, as one name."""
        for parent, child in self.edges():
            upper, lower = self.reach[parent], self.reach[child]
            if upper.bottom + 1 != lower.top or upper.columns != lower.columns:
                yield parent, child

    def parents(self, refused: Collection[Edge]) -> dict[Area, Area | None]:
        """Step 1. Where the semantic predicate refuses an edge, the two headers become siblings."""
        parents: dict[Area, Area | None] = {}
        for upper, lower in sorted(self.edges(), key=lambda edge: self.reach[edge[1]].top):
            parents[lower] = parents.get(upper) if (upper, lower) in refused else upper
        return parents

    def lineage(self, cell: Cell, parents: Mapping[Area, Area | None]) -> list[Area]:
        """Step 2, adaptive anchoring: a data cell's headers, outermost first.

        Of two siblings over the same columns, the cell takes the upper if it stands above the lower, and
        else the lower. Either way that is the nearest header above it. Data cells never branch.
        """
        above = self._over(self._facing(cell.area))
        header = above[0] if above else None
        lineage = []
        while header:
            lineage.append(header)
            header = self._narrower_over(header, above) or parents.get(header)
        return lineage[::-1]

    def _narrower_over(self, header: Area, above: list[Area]) -> Area | None:
        """Not in the paper: a band such as "percent" under several headers qualifies them, and hides none."""
        band = self.reach[header]
        touching = (other for other in above if self.reach[other].bottom + 1 == band.top)
        return next((other for other in touching if other not in self._over(self._facing(header))), None)
