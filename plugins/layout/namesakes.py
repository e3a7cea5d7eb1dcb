"""A record that is merely named "Total", as a vendor is, in a list with no other field to show it."""

from collections.abc import Container

from .amounts import Amounts
from .outline import Entry
from .words import Claim, bare

_NEAR = 1.1  # a factor between a figure and a sum, within which it may be a total that is wrong


def find_namesake(amounts: Amounts, stated: Container[Entry], *, are_rates: bool) -> Entry | None:
    """The one "Total" amid a flat list that looks like the other rows and is near no sum of them.

    A closing total may vouch for it, by counting it in. Else it must be less than a row above it,
    which tells nothing if the figures are rates.
    """
    records = amounts.records
    claiming = [at for at, entry in enumerate(records[:-1]) if entry.claim >= Claim.NAMED]
    if len(claiming) != 1 or amounts.is_skimmed or not claiming[0]:
        return None
    at = claiming[0]
    entry, above, below = records[at], records[:at], records[at + 1 :]
    if bare(entry.label) != "total" or entry in stated or not _is_alike(amounts, above[-1], entry, below[0]):
        return None
    if next(amounts.matches(entry, reversed(above)), None) or amounts.is_near(entry, above, _NEAR):
        return None
    if below[-1].claim >= Claim.NAMED:
        return entry if amounts.add_up(below[-1], records[:-1]) else None
    if are_rates:
        return None
    is_whole = amounts.is_near(entry, below, _NEAR) or not _is_exceeded(amounts, entry, above)
    return None if is_whole or any(other.claim for other in below) else entry


def _is_alike(amounts: Amounts, *run: Entry) -> bool:
    """Whether rows touch, at the top of the outline, and have the same looks and the same cells filled."""
    grid = amounts.grid
    looks = {
        (
            entry.level,
            entry.banners,
            tuple(entry.row.cells),
            grid.sheet.style(entry.row.number, entry.row.last),
        )
        for entry in run
    }
    is_flat = not any(entry.parent or entry.is_bold != run[0].is_bold for entry in run)
    return len(looks) == 1 and is_flat and run[-1].row.number - run[0].row.number == len(run) - 1


def _is_exceeded(amounts: Amounts, entry: Entry, above: list[Entry]) -> bool:
    """Whether in each column a row is less than one of those above, which their sum could not be."""
    columns = zip(amounts.of[entry], *map(amounts.of.__getitem__, above), strict=True)
    known = [(own, [part for part in parts if part]) for own, *parts in columns if own]
    return bool(known) and all(parts and min(parts) > 0 and own < max(parts) for own, parts in known)
