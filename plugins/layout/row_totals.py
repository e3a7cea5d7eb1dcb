"""The rows that stand for other rows: subtotals, grand totals and parents with their own figures."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from ...core.sums import agreement, operands, step_of
from ...core.tree import Total
from .grid import TEXT, Grid
from .outline import Entry, Role
from .words import Claim, bare, is_grand_total, is_subtotal, subject_of

_COLUMNS_COMPARED = 8
_LONGEST_UNMARKED_RUN = 60  # rows that a total with no word or look of its own may cover
_LONGEST_RUN = 2_000
# The odds against chance that figures must give, for a row that nothing else marks and for one marked.
_ODDS_UNMARKED, _ODDS_MARKED = 2e4, 10


def row_totals(grid: Grid, entries: list[Entry], columns: list[int]) -> dict[int, Total]:
    """`columns` are those that hold figures."""
    records = [entry for entry in entries if entry.role is Role.RECORD]
    return _Finder(grid, records, columns).totals() if len(records) > 1 else {}


class _Finder:
    """Goes down the rows, keeping those that no total covers yet."""

    def __init__(self, grid: Grid, records: list[Entry], columns: list[int]) -> None:
        self.grid = grid
        self.records = records
        self.numbers = [entry.row.number for entry in records]
        self.columns = columns[: _COLUMNS_COMPARED - 1] + columns[_COLUMNS_COMPARED - 1 :][-1:]
        self.figures = {e: [grid.figure(e.row.number, column) for column in self.columns] for e in records}
        self.steps = [step_of(figures) for figures in zip(*self.figures.values(), strict=True)]
        self.is_skimmed = any(number in grid.skipped for number in self.numbers)
        self.texts = Counter(self._count_texts(entry) for entry in records).most_common(1)[0][0]
        self.is_mostly_bold = 2 * sum(entry.is_bold for entry in records) > len(records)
        self.parts: dict[Entry, list[Entry]] = {}
        self.adds: dict[Entry, bool] = {}

    def totals(self) -> dict[int, Total]:
        children: dict[Entry | None, list[Entry]] = {}
        for entry in self.records:
            children.setdefault(self._owner(entry), []).append(entry)
        uncovered: dict[Entry | None, list[Entry]] = {}
        for entry in self.records:
            above = uncovered.setdefault(self._owner(entry), [])
            if entry not in children:
                found = self._closing(entry, above)
            elif found := self._closing_despite(entry, above, children[entry]):
                _release(entry, children[entry])
            if found:
                self._cover(entry, above, *found)
            else:
                above.append(entry)
        for owner, parts in uncovered.items():
            adds = owner is not None and self._add_up(owner, parts)
            if owner and (adds or owner.level[0] == parts[0].level[0]):
                self.parts[owner], self.adds[owner] = parts, adds
        for parts in uncovered.values():
            self._find_opening(parts)
        return {e.row.number: Total(self._lines(parts), self.adds[e]) for e, parts in self.parts.items()}

    def _cover(self, entry: Entry, above: list[Entry], parts: list[Entry], adds: bool) -> None:
        """Put a total in the place of its parts. An average leaves them for a total that may follow."""
        self.parts[entry], self.adds[entry] = parts, adds
        if adds or entry.claim is not Claim.SUMMARY:
            taken = set(parts)
            start = bisect_left(above, parts[0].row.number, key=lambda other: other.row.number)
            above[start:] = [*(other for other in above[start:] if other not in taken), entry]

    def _closing_despite(
        self, entry: Entry, above: list[Entry], children: list[Entry]
    ) -> tuple[list[Entry], bool] | None:
        """What a row sums up above it, though rows are indented under it: tax under "Profit before tax"."""
        if not above or not (entry.claim or entry.is_bold):
            return None
        if stated := self._by_formula(entry):
            return stated if stated[0][-1].row.number < entry.row.number else None
        if self._add_up(entry, children):
            return None
        if len(above) > 1 and self._is_difference(entry, *above[-2:]):
            return above[-2:], False
        parts = self._by_figures(entry, above, is_marked=True) if entry.claim is not Claim.TOTAL else []
        return (parts, True) if parts and self._add_up(entry, parts) and entry.is_bold else None

    def _owner(self, entry: Entry) -> Entry | None:
        """The nearest ancestor that has figures of its own."""
        parent = entry.parent
        while parent and all(figure is None for figure in self.figures.get(parent, ())):
            parent = parent.parent
        return parent

    def _closing(self, entry: Entry, above: list[Entry]) -> tuple[list[Entry], bool] | None:
        """The rows above that a row sums up, and whether it claims to be their sum."""
        stated = self._by_formula(entry)
        claim = self._claim(entry)
        if stated and not (stated[1] and claim >= Claim.NAMED):
            return stated
        if not above:
            return stated
        if stated:
            return self._with_skipped(stated[0], entry, above), True
        is_marked = claim > Claim.NONE or (entry.is_bold and not self.is_mostly_bold) or not entry.labels
        if parts := self._by_figures(entry, above, is_marked):
            return parts, True
        scope = self._scope(entry, above) if claim >= Claim.NAMED else []
        if scope and (claim > Claim.NAMED or self._is_meant(entry, scope)):
            return scope, claim is not Claim.SUMMARY and self._could_add(entry, scope)
        if is_marked and len(above) > 1 and self._is_difference(entry, *above[-2:]):
            return above[-2:], False
        return None

    def _claim(self, entry: Entry) -> Claim:
        """What a row's words claim, unless it is filled in like any record: a vendor named Total."""
        if entry.claim and self.texts > len(entry.labels) and self._count_texts(entry) >= self.texts:
            return Claim.NONE
        return entry.claim

    def _count_texts(self, entry: Entry) -> int:
        return sum(kind is TEXT for kind in entry.row.cells.values())

    def _by_formula(self, entry: Entry) -> tuple[list[Entry], bool] | None:
        number = entry.row.number
        formulas = self.grid.sheet.formulas.get(number)
        for column in self.columns if formulas else ():
            if (
                formulas
                and column in formulas
                and (found := operands(formulas[column], number, column, down=True))
            ):
                spans, adds = found
                parts = [
                    other
                    for span in sorted(spans, key=lambda span: span.start)
                    for other in self.records[
                        bisect_left(self.numbers, span.start) : bisect_left(self.numbers, span.stop)
                    ]
                    if other is not entry
                ]
                if "SUBTOTAL" in formulas[column].upper():
                    covered = {part for other in parts for part in self.parts.get(other, ())}
                    parts = [other for other in parts if other not in covered]
                if parts:
                    return parts, adds
        return None

    def _with_skipped(self, parts: list[Entry], entry: Entry, above: list[Entry]) -> list[Entry]:
        """A total stands for all the rows of its group, even those that its formula leaves out."""
        if parts[-1].row.number > entry.row.number or any(part in self.parts for part in parts):
            return parts
        scope = self._scope(entry, above)
        plain = [other for other in scope if other not in self.parts and other.parent is parts[0].parent]
        is_most = set(parts) <= set(plain) and (len(plain) <= 1.5 * len(parts) or self.is_skimmed)
        return plain if is_most else parts

    def _by_figures(
        self, entry: Entry, others: Sequence[Entry], is_marked: bool, step: int = -1
    ) -> list[Entry]:
        """The run of `others` next to a row that its figures are the sum of."""
        figures = self.figures[entry]
        if self.is_skimmed or not any(figures) or (not is_marked and self.texts > len(entry.labels)):
            return []
        longest = _LONGEST_RUN if is_marked or entry is self.records[-1] else _LONGEST_UNMARKED_RUN
        run = others[: -longest - 1 : -1] if step < 0 else others[:longest]
        sums = [0.0] * len(figures)
        best, best_share = 0, 0.0
        for count, other in enumerate(run, 1):
            sums = [added + (figure or 0) for added, figure in zip(sums, self.figures[other], strict=True)]
            if not is_marked and sums[0] > 1.03 * (figures[0] or 0) >= 0:
                break
            share, odds = agreement(figures, sums, self.steps, count)
            is_enough = (
                share >= 0.3 and odds >= _ODDS_MARKED
                if is_marked
                else share >= 0.5 and odds >= _ODDS_UNMARKED ** (1 if share == 1 else 2)
            )
            is_blank = not any(self.figures[other])
            if (
                is_enough
                and (count > 1 or entry.claim >= Claim.NAMED)
                and (share > best_share or (is_blank and count == best + 1))
            ):
                best, best_share = count, share
        return list(run[:best])[::step]

    def _scope(self, entry: Entry, above: list[Entry]) -> list[Entry]:
        """The rows that a total's place and words say it covers."""
        if is_grand_total(entry.label):
            return list(above)
        subject = subject_of(entry.label)
        group = entry.labels[:-1]
        tests = [
            lambda other: (
                bool(subject) and any(subject == bare(h.label) for h in (*other.context, *other.labels))
            ),
            lambda other: (
                bool(group) and [h.label for h in other.labels[: len(group)]] == [h.label for h in group]
            ),
            lambda other: entry.parent is not None and entry.parent in other.ancestors,
            lambda other: (
                other.banners == entry.banners and not (other in self.parts and other.claim >= Claim.NAMED)
            ),
            lambda other: other.banners == entry.banners and not is_subtotal(entry.label),
        ]
        for test in tests:
            start = len(above)
            while start and test(above[start - 1]):
                start -= 1
            if start < len(above):
                return above[start:]
        return []

    def _is_meant(self, entry: Entry, scope: list[Entry]) -> bool:
        """Whether "Total something", whose figures do not add up, is a total all the same."""
        subject = subject_of(entry.label)
        if any(subject == bare(header.label) for header in (*scope[-1].context, *scope[-1].labels)):
            return True
        if len(scope) < 2:
            return False
        if self._count_texts(entry) < self.texts or (entry.is_bold and not self.is_mostly_bold):
            return True
        pairs = zip(self.figures[entry], self._sums(scope), strict=True)
        return any(0.9 < added / figure < 1.1 for figure, added in pairs if figure)

    def _could_add(self, entry: Entry, parts: list[Entry]) -> bool:
        """Whether a total is anywhere near the sum. A "Total" of rates, or of several breakdowns, is not."""
        if self.is_skimmed:
            return True
        pairs = zip(self.figures[entry], self._sums(parts), strict=True)
        ratios = [added / figure for figure, added in pairs if figure]
        return not ratios or any(0.5 < ratio < 1.6 for ratio in ratios)

    def _sums(self, parts: list[Entry]) -> list[float]:
        return [sum(filter(None, figures)) for figures in zip(*map(self.figures.get, parts), strict=True)]

    def _add_up(self, entry: Entry, parts: list[Entry]) -> bool:
        stated = self._by_formula(entry)
        if stated:
            return stated[1]
        return agreement(self.figures[entry], self._sums(parts), self.steps, len(parts))[0] >= 0.5

    def _is_difference(self, entry: Entry, first: Entry, second: Entry) -> bool:
        pairs = zip(self.figures[first], self.figures[second], strict=True)
        share, odds = agreement(self.figures[entry], [(a or 0) - (b or 0) for a, b in pairs], self.steps, 2)
        return share >= 0.7 and odds >= _ODDS_MARKED**2 and any(self.figures[second])

    def _find_opening(self, rows: list[Entry]) -> None:
        """Totals that stand above their parts with no indent to show it."""
        for at, entry in enumerate(rows):
            claim = self._claim(entry)
            is_bold = entry.is_bold and not self.is_mostly_bold
            if entry in self.parts or not (claim or is_bold):
                continue
            below = []
            for other in rows[at + 1 : at + _LONGEST_RUN]:
                if (
                    other.label == entry.label
                    or other.banners != entry.banners
                    or (is_bold and other.is_bold)
                ):
                    break
                if entry.parent and entry.parent not in other.ancestors:
                    break
                below.append(other)
            if parts := self._by_figures(entry, below, True, step=1):
                self.parts[entry], self.adds[entry] = parts, True
            elif below and claim > Claim.NAMED:
                self.parts[entry], self.adds[entry] = below, False

    def _lines(self, parts: list[Entry]) -> Sequence[int]:
        return lines_of(self.grid, [entry.row.number for entry in parts])


def _release(parent: Entry, children: list[Entry]) -> None:
    """Take a row out of the outline, leaving those under it to its own parent."""
    for child in children:
        for entry in (child, *child.ancestors):
            if entry.parent is parent:
                entry.parent = parent.parent


def lines_of(grid: Grid, numbers: list[int]) -> Sequence[int]:
    """Row numbers with the rows skipped between them: a `range` if they are unbroken."""
    skipped = [grid.skipped[number] for number in numbers if number in grid.skipped]
    last = max(numbers[-1], skipped[-1][-1] if skipped else 0)
    if last - numbers[0] + 1 == len(numbers) + sum(map(len, skipped)):
        return range(numbers[0], last + 1)
    lines = list(numbers)
    for run in skipped:
        lines += run
    return tuple(sorted(lines))
