"""Rows that are parents with no indent to show it: their formula or their figures sum the rows below."""

from collections.abc import Mapping
from itertools import islice, takewhile
from math import prod

from .amounts import Amounts, Match, Sum
from .outline import Entry
from .peers import is_worked_down
from .words import Claim, is_memo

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
    found = next((m for m in matches if m.rows > 1 and m.share >= (0.5 if entry.is_bold else 1)), None)
    return None if found and is_worked_down(amounts.records[at + 1 : at + 1 + found.rows]) else found


def find_memos(amounts: Amounts) -> dict[Entry, Sum]:
    """Rows such as "of which export", put under the row that includes them.

    Unless they add up to it, it is they that a sum must leave out, so each is given as standing for it.
    """
    included: dict[Entry, list[Entry]] = {}
    host = None
    for entry in amounts.records:
        section = entry.parent if entry.parent not in amounts.of else None
        is_listed = section is not None and is_memo(section.label) and entry.level > section.level
        follows = host is not None and host in included and entry.parent is host
        if host and (is_memo(entry.label) or is_listed or follows):
            (section if section and is_listed else entry).parent = host
            included.setdefault(host, []).append(entry)
        else:
            host = entry
    partial = (item for item in included.items() if len(item[1]) == 1 or not amounts.add_up(*item))
    return {memo: Sum([whole], False) for whole, memos in partial for memo in memos}
