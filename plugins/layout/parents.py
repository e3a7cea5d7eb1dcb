"""Rows that are parents with no indent to show it: their formula or their figures sum the rows below."""

from collections.abc import Mapping
from itertools import islice, takewhile
from math import prod

from .amounts import Amounts, Match, Sum
from .outline import Entry
from .words import Claim

_MOST_CHILDREN = 60
# The odds against chance that the figures must give: of a bold row, of a chain of groups, of any row.
_ODDS_BOLD, _ODDS_CHAIN, _ODDS_ALONE = 10, 5e3, 1e9


def adopt_parts(amounts: Amounts, stated: Mapping[Entry, Sum], *, by_figures: bool) -> None:
    """Put rows under the row above that sums them. A row that says "Total" is left beside its parts."""
    for entry, (parts, adds) in reversed(list(stated.items())):
        if adds and entry.claim < Claim.NAMED and parts[0].row.number > entry.row.number:
            _adopt(entry, parts)
    if by_figures and not stated and not amounts.is_skimmed:
        _adopt_by_figures(amounts)


def _adopt(parent: Entry, parts: list[Entry]) -> None:
    for part in parts:
        if part.parent is parent.parent:
            part.parent = parent


def _adopt_by_figures(amounts: Amounts) -> None:
    """Groups that follow one another without a gap vouch for each other."""
    records = amounts.records
    at = 0
    while at < len(records):
        chain: list[tuple[int, Match]] = []
        while at < len(records) and (match := _match(amounts, at)):
            chain.append((at, match))
            at += match.rows + 1
        is_sure = len(chain) > 1 and prod(match.odds for _, match in chain) >= _ODDS_CHAIN
        for start, match in chain:
            is_bold = records[start].is_bold > records[start + 1].is_bold
            is_plain = match.odds >= _ODDS_ALONE and match.rows > 2  # of two, the last may be a difference
            if is_sure or is_plain or (is_bold and match.odds >= _ODDS_BOLD):
                _adopt(records[start], records[start + 1 : start + 1 + match.rows])
        at += 1


def _match(amounts: Amounts, at: int) -> Match | None:
    entry = amounts.records[at]
    if entry.claim or not entry.labels:
        return None

    def is_under(other: Entry) -> bool:
        is_peer = other.parent is entry.parent and other.banners == entry.banners
        return is_peer and not other.is_bold and not other.claim

    below = (amounts.records[other] for other in range(at + 1, len(amounts.records)))
    matches = amounts.matches(entry, takewhile(is_under, islice(below, _MOST_CHILDREN)))
    return next(
        (match for match in matches if match.rows > 1 and match.share >= (0.5 if entry.is_bold else 1)), None
    )
