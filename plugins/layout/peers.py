"""Taking back a guess that a row is the parent of the next ones, where figures or words show them peers."""

from .amounts import Amounts
from .outline import Entry, Role
from .words import Claim, is_money_line, is_result

_LEAST_ODDS = 500  # against chance, that a total is the sum of the rows above it
_NEAR = 1.1  # factor between a parent and the sum of its parts


def level_peers(amounts: Amounts, rows: list[Entry]) -> None:
    """Leave the rows under each false parent to that row's own parent."""
    parents = {entry.parent for entry in rows}
    doubted = [entry for entry in amounts.records if entry in parents and entry.claim < Claim.NAMED]
    counted = _counted_alike(amounts) if doubted else []
    for parent in reversed(doubted):
        children = [entry for entry in rows if entry.parent is parent]
        if _are_peers(amounts, parent, children, counted):
            for child in children:
                child.parent = parent.parent


def is_worked_down(parts: list[Entry]) -> bool:
    """Whether rows are costs and then what they leave: sales are not the total of costs and profit."""
    return not is_result(parts[0].label) and any(is_result(part.label) for part in parts[1:])


def _are_peers(amounts: Amounts, parent: Entry, children: list[Entry], counted: list[set[Entry]]) -> bool:
    parts = [child for child in children if child.role is Role.RECORD]
    if not parts or not amounts.has_figures(parent):
        return False
    if is_worked_down(parts) or any(parent in run and parts[0] in run for run in counted):
        return True
    if _are_indexed(amounts, [parent, *parts]):
        return True
    return is_money_line(parent.label) and not amounts.is_near(parent, parts, _NEAR)


def _counted_alike(amounts: Amounts) -> list[set[Entry]]:
    """For each total under its parts, the rows that it counts one by one."""
    runs = []
    for at, entry in enumerate(amounts.records):
        if entry.claim in (Claim.NAMED, Claim.TOTAL):
            above = amounts.records[:at][::-1]
            matches = (m for m in amounts.matches(entry, above) if m.share == 1 and m.odds >= _LEAST_ODDS)
            runs += [set(above[: match.rows]) for match in matches]
    return runs


def _are_indexed(amounts: Amounts, rows: list[Entry]) -> bool:
    """Whether series all start from 100 and go their own ways, as a share's return and the market's do."""
    figures = [amounts.of[row] for row in rows]
    if not all(len(own) > 2 and own[0] == 100 for own in figures):
        return False
    return any((own[-1] or 0) > 100 for own in figures)
