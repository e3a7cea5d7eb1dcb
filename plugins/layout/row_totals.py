"""The rows that stand for other rows: subtotals, grand totals and parents with their own figures.

A missed total is counted twice in a sum, and a false one drops a record. So the less a row's words and
looks say, the more its figures must.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, takewhile

from ...core.trees.tree import Total
from .amounts import Amounts, Match, Sum
from .grid import TEXT, Grid
from .namesakes import find_namesake
from .outline import Entry, Role
from .parents import adopt_parts, find_memos
from .peers import is_worked_down
from .words import Claim, bare, is_deduction, is_grand_total, is_remainder, is_subtotal, is_whole, subject_of

_LONGEST_RUN = 2_000  # rows that a row is tried as the sum of
_LONGEST_UNMARKED_RUN = 60
# The odds against chance that figures must give, if the rows summed are a whole group and if they are not.
_ODDS_WORDED = (3, 500)
_ODDS_MARKED = (10, 2e3)
_ODDS_UNMARKED = (2e4, 1e9)
_NEAR, _FAR = 1.1, 1.7  # factors between a total and the sum of its parts


def row_totals(grid: Grid, entries: list[Entry], columns: list[int], *, are_rates: bool) -> dict[int, Total]:
    """`columns` are those that hold figures. A total may be moved in the outline, to be beside its parts."""
    records = [entry for entry in entries if entry.role is Role.RECORD]
    found = _Finder(Amounts(grid, records, columns), are_rates).find() if len(records) > 1 else {}
    return {
        entry.row.number: Total(grid.lines([part.row.number for part in parts]), adds)
        for entry, (parts, adds) in found.items()
    }


class _Finder:
    """Goes down the rows, keeping for each parent those under it that no total covers yet."""

    def __init__(self, amounts: Amounts, are_rates: bool) -> None:
        self.amounts = amounts
        self.records = records = amounts.records
        self.texts = Counter(map(_count_texts, records)).most_common(1)[0][0]
        self.is_mostly_bold = 2 * sum(entry.is_bold for entry in records) > len(records)
        self.stated = {entry: found for entry in records if (found := amounts.stated(entry))}
        self.namesake = find_namesake(amounts, self.stated, are_rates=are_rates)
        self.found: dict[Entry, Sum] = {}

    def find(self) -> dict[Entry, Sum]:
        for entry, (parts, _) in self.stated.items():
            _lift(entry, parts[0])
        if not any(map(self._owner, self.records)):
            adopt_parts(self.amounts, self.stated, by_figures=self.texts <= len(self.records[0].labels))
        memos = find_memos(self.amounts)
        children: dict[Entry | None, list[Entry]] = {}
        for entry in self.records:
            if entry not in memos:
                children.setdefault(self._owner(entry), []).append(entry)
        rolled_up = self._find_rollups() | memos.keys()
        uncovered: dict[Entry | None, list[Entry]] = {}
        for entry in self.records:
            if entry not in rolled_up:
                self._place(entry, uncovered.setdefault(self._owner(entry), []), children.get(entry))
        for owner, parts in uncovered.items():
            if owner and owner not in self.found:
                adds = self.stated[owner].adds if owner in self.stated else self.amounts.add_up(owner, parts)
                if adds or (owner.labels and owner.level[0] == parts[0].level[0]):
                    self.found[owner] = Sum(parts, adds)
        for parts in uncovered.values():
            self._find_opening(parts)
        self._name_apart()
        return memos | self.found

    def _owner(self, entry: Entry) -> Entry | None:
        """The nearest ancestor that has figures of its own."""
        parent = entry.parent
        while parent and not self.amounts.has_figures(parent):
            parent = parent.parent
        return parent

    def _place(self, entry: Entry, above: list[Entry], children: list[Entry] | None) -> None:
        """Add a row to those uncovered, in place of its parts if it has any."""
        found = None
        if children and (found := self._closing_despite(entry, above, children)):
            _release(entry, children)
        elif not children and entry not in self.found:
            found = self._closing(entry, above)
        if found is None:
            above.append(entry)
            return
        self.found[entry] = found
        _lift(entry, found.parts[0])
        if found.adds or entry.claim is not Claim.SUMMARY:  # an average leaves its parts for a total
            taken = set(found.parts)
            start = bisect_left(above, found.parts[0].row.number, key=lambda other: other.row.number)
            above[start:] = [*(other for other in above[start:] if other not in taken), entry]

    def _closing(self, entry: Entry, above: list[Entry]) -> Sum | None:
        """The rows above that a row sums up."""
        amounts, claim = self.amounts, self._claim(entry)
        if entry in self.stated:
            return self._by_formula(entry, above, claim)
        if not above or is_remainder(entry.label):
            return None
        if parts := self._by_figures(entry, above, -1):
            return Sum(parts, True)
        scope = self._scope(entry, above) if claim >= Claim.NAMED else []
        if scope and self._is_meant(entry, scope):
            could_add = (
                amounts.is_skimmed or not any(amounts.of[entry]) or amounts.is_near(entry, scope, _FAR)
            )
            return Sum(scope, could_add and claim is not Claim.SUMMARY)
        if claim and entry is self.records[-1] and self._sums_some_columns(entry, above):
            return Sum(list(above), False)
        is_different = claim or len(entry.row.cells) < len(above[-1].row.cells)
        if amounts.is_skimmed and entry is self.records[-1] and is_different:
            return Sum(list(above), True) if amounts.add_up_with_skipped(entry, above) else None
        return self._difference(entry, above) if self._is_marked(entry) else None

    def _sums_some_columns(self, entry: Entry, above: list[Entry]) -> bool:
        """Whether a row adds up all those above in a column or two, as it does among averages and rates."""
        matches = self.amounts.matches(entry, above) if len(above) > 2 else ()
        return any(match.rows == len(above) and match.odds >= _ODDS_UNMARKED[0] for match in matches)

    def _closing_despite(self, entry: Entry, above: list[Entry], children: list[Entry]) -> Sum | None:
        """What a row sums up above it, though rows are set under it: tax under "Profit before tax"."""
        if not above or is_remainder(entry.label) or self.amounts.add_up(entry, children):
            return None
        if stated := self.stated.get(entry):
            return stated if stated.parts[-1].row.number < entry.row.number else None
        parts = self._by_figures(entry, above, -1) if entry.is_bold and entry.claim is not Claim.TOTAL else []
        return (
            Sum(parts, True)
            if parts and self.amounts.add_up(entry, parts)
            else self._difference(entry, above)
        )

    def _difference(self, entry: Entry, above: list[Entry]) -> Sum | None:
        needed = _ODDS_MARKED[1] / 10 if self._is_marked(entry) else _ODDS_UNMARKED[1]
        is_difference = len(above) > 1 and self.amounts.odds_of_difference(entry, *above[-2:]) >= needed
        return Sum(above[-2:], False) if is_difference else None

    def _claim(self, entry: Entry) -> Claim:
        """What a row's words claim. One filled in like any record may be a vendor named Total."""
        if entry is self.namesake:
            return Claim.NONE
        if not entry.claim or self.texts <= len(entry.labels) or _count_texts(entry) < self.texts:
            return entry.claim
        if entry.claim is Claim.TOTAL and entry is self.records[-1] and not self.amounts.is_skimmed:
            return Claim.TOTAL if self.amounts.is_near(entry, self.records[:-1], _FAR) else Claim.HINT
        return Claim.HINT if entry.claim > Claim.NAMED else Claim.NONE

    def _stands_out(self, entry: Entry) -> bool:
        return entry.is_bold and not self.is_mostly_bold

    def _is_marked(self, entry: Entry) -> bool:
        return bool(self._claim(entry)) or self._stands_out(entry) or _count_texts(entry) == 0 < self.texts

    def _by_formula(self, entry: Entry, above: list[Entry], claim: Claim) -> Sum:
        """A total stands for all the rows of its group, even those that its formula leaves out."""
        parts, adds = self.stated[entry]
        formulas = self.amounts.grid.sheet.formulas[entry.row.number].values()
        if any("SUBTOTAL" in formula.upper() for formula in formulas):
            covered = {part for other in parts if other in self.found for part in self.found[other].parts}
            parts = [part for part in parts if part not in covered] or parts
        if not adds or claim < Claim.NAMED or not above or any(part in self.found for part in parts):
            return Sum(parts, adds)
        scope = self._scope(entry, above)
        group = [
            e
            for e in scope
            if e not in self.found and e.parent is parts[0].parent and (e.labels or e in parts)
        ]
        is_most = set(parts) <= set(group) and (len(group) <= 1.5 * len(parts) or self.amounts.is_skimmed)
        return Sum(group if is_most else parts, True)

    def _by_figures(self, entry: Entry, others: Sequence[Entry], step: int) -> list[Entry]:
        """The run of `others` next to a row, above it if `step` is -1, that its figures are the sum of."""
        is_worded, is_marked = self._claim(entry) in (Claim.NAMED, Claim.TOTAL), self._is_marked(entry)
        if self.amounts.is_skimmed or (not is_marked and self.texts > len(entry.labels)):
            return []
        longest = _LONGEST_RUN if is_marked or entry is self.records[-1] else _LONGEST_UNMARKED_RUN
        needed = _ODDS_WORDED if is_worded else _ODDS_MARKED if is_marked else _ODDS_UNMARKED
        best = Match(0, 0.0, 0.0)
        for match in self.amounts.matches(entry, islice(reversed(others) if step < 0 else others, longest)):
            at = match.rows - 1 if step > 0 else len(others) - match.rows
            odds = needed[0] if self._ends_group(others, at, step) else needed[1]
            if match.share < 1 and not is_worded:
                odds = odds**2 if match.share >= 0.5 else float("inf")
            is_better = match.odds > best.odds or (
                match.rows == best.rows + 1 and not any(self.amounts.of[others[at]])
            )
            if match.odds >= odds and match.share >= 0.3 and (match.rows > 1 or is_worded) and is_better:
                best = match
        return list(others[: best.rows] if step > 0 else others[len(others) - best.rows :])

    def _ends_group(self, rows: Sequence[Entry], at: int, step: int) -> bool:
        """Whether a run that stops at `rows[at]` stops where a group does."""
        if not 0 <= at + step < len(rows):
            return True
        last, beyond = rows[at], rows[at + step]
        if last in self.found or beyond in self.found or self._stands_out(beyond):
            return True
        return (last.parent, last.banners) != (beyond.parent, beyond.banners)

    def _scope(self, entry: Entry, above: list[Entry]) -> list[Entry]:
        """The rows that a total's place and words say it covers."""
        if is_grand_total(entry.label):
            return list(above)
        subject, group = subject_of(entry.label), _group(entry)
        tests: list[Callable[[Entry], bool]] = [
            lambda other: _is_about(other, subject),
            lambda other: bool(group) and [header.label for header in other.labels[: len(group)]] == group,
            lambda other: entry.parent in other.ancestors,
            lambda other: (
                other.banners == entry.banners and not (other in self.found and other.claim >= Claim.NAMED)
            ),
            lambda other: other.banners == entry.banners and not is_subtotal(entry.label),
        ]
        runs = (list(takewhile(test, reversed(above)))[::-1] for test in tests)
        return next(filter(None, runs), [])

    def _is_meant(self, entry: Entry, scope: list[Entry]) -> bool:
        """Whether a row whose figures do not add up is a total all the same. "Average" may be a grade."""
        if entry.claim is Claim.TOTAL:
            return True
        if entry.claim is Claim.SUMMARY:
            at = bisect_left(self.amounts.numbers, entry.row.number) + 1
            is_last = all(
                other.claim or other.parent is not entry.parent for other in self.records[at : at + 1]
            )
            return len(scope) > 1 and (is_last or self._stands_out(entry) or _count_texts(entry) < self.texts)
        if _is_about(scope[-1], subject_of(entry.label)):
            return True
        if len(scope) < 2:
            return False
        if _count_texts(entry) < self.texts or self._stands_out(entry):
            return True
        return len(scope) > 2 and not self.amounts.is_skimmed and self.amounts.is_near(entry, scope, _NEAR)

    def _find_rollups(self) -> set[Entry]:
        """Rows that leave the last label out and sum those that have it: a year among its quarters."""
        depth = max(len(entry.labels) for entry in self.records)
        groups: dict[tuple[str, ...], list[Entry]] = {}
        for entry in self.records if depth > 1 and not self.amounts.is_skimmed else ():
            if len(entry.labels) == depth and not entry.parent:
                groups.setdefault(tuple(_group(entry)), []).append(entry)
        covered: set[Entry] = set()
        for entry in self.records if groups else ():
            parts = groups.get(tuple(header.label for header in entry.labels))
            if parts and parts[0] not in covered and self.amounts.add_up(entry, parts):
                self.found[entry] = Sum(parts, True)
                covered.update(parts)
        return covered

    def _find_opening(self, rows: list[Entry]) -> None:
        """Totals that stand above their parts with no indent to show it."""
        for at, entry in enumerate(rows):
            claim = self._claim(entry)
            if entry in self.found or not (claim or self._stands_out(entry)):
                continue
            longest = _LONGEST_RUN if claim > Claim.NAMED or at == 0 else _LONGEST_UNMARKED_RUN
            below = self._following(entry, rows[at + 1 : at + longest])
            groups = list(takewhile(self.found.__contains__, rows[1:longest])) if at == 0 else []
            parts = self._by_figures(entry, below or groups, 1)
            if parts and not is_worked_down(parts):
                self.found[entry] = Sum(parts, True)
            elif below and (claim is Claim.TOTAL or is_whole(entry.label)):
                self.found[entry] = Sum(below, False)

    def _following(self, entry: Entry, rows: Iterable[Entry]) -> list[Entry]:
        """The rows under a leading total, as far as the next one like it or the end of its section."""

        def is_under(other: Entry) -> bool:
            is_peer = other.label == entry.label or (self._stands_out(entry) and other.is_bold)
            is_inside = entry.parent is None or entry.parent in other.ancestors
            is_part = not is_peer and not is_deduction(other.label)
            return is_inside and is_part and other.banners == entry.banners

        return list(takewhile(is_under, rows))

    def _name_apart(self) -> None:
        """One of several rows that say just "Total" goes into the section that it closes."""
        paths = Counter((entry.parent, entry.banners, entry.label) for entry in self.found)
        for entry, (parts, _) in self.found.items():
            section = parts[0].parent
            is_twin = paths[entry.parent, entry.banners, entry.label] > 1
            if is_twin and section and section.role is Role.SECTION and parts[-1].parent is section:
                entry.parent = section if section.parent is entry.parent else entry.parent


def _count_texts(entry: Entry) -> int:
    return sum(kind is TEXT for kind in entry.row.cells.values())


def _group(entry: Entry) -> list[str]:
    return [header.label for header in entry.labels[:-1]]


def _is_about(entry: Entry, subject: str) -> bool:
    return bool(subject) and any(subject == bare(header.label) for header in (*entry.context, *entry.labels))


def _lift(total: Entry, first_part: Entry) -> None:
    """Take a total out of any section or parent that its parts begin above."""
    while total.parent and total.parent.row.number >= first_part.row.number:
        total.parent = total.parent.parent


def _release(parent: Entry, children: list[Entry]) -> None:
    """Take a row out of the outline, leaving those under it to its own parent."""
    for child in children:
        for entry in (child, *child.ancestors):
            if entry.parent is parent:
                entry.parent = parent.parent
