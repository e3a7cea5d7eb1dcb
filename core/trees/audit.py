"""How far a tree can be trusted, whichever builder made it.

Coverage and integrity are those of ASTRA, appendix F.2, with its thresholds. They pass even a tree that
takes the first row and column for the headers, so the audit looks for further faults. A long table is
judged by a sample of its rows.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from ..sheets.address import Area, Cell
from ..sheets.figures import as_number, is_missing
from ..sheets.sheet import Sheet
from .tree import Leaf, Path, Table, Tree
from .wrong_totals import StatedSum

LEAST_COVERAGE = 0.8
LEAST_INTEGRITY = 0.6
MOST_AFFECTED = 0.2  # the share of a sheet's values that one kind of fault may touch

# Sheets often do repeat a caption ("Grade" after each subject), so this says less than twin rows do.
_WEIGHT_OF_TWIN_COLUMNS = 0.25
_CELLS_SAMPLED = 6_000  # of each table, and of the sheet
_CELLS_LISTED = 20
_CELLS_NAMED = 4
_MOST_PARTS = 2_000
_TOTALS_SAMPLED = 30

FaultKind = Literal["uncovered", "misaligned", "same-path", "no-header", "label", "total", "doubt"]


@dataclass(frozen=True)
class Fault:
    """One thing wrong. `share` is the part of the sheet's values that it touches."""

    kind: FaultKind
    cells: tuple[Cell, ...]  # the first few
    message: str
    share: float


@dataclass(frozen=True)
class Audit:
    coverage: float  # the share of filled cells that the tree accounts for
    integrity: float  # the share of leaves whose headers line up with them
    faults: tuple[Fault, ...] = ()  # the worst first

    @property
    def poor(self) -> bool:
        """Whether the tree is bad enough to be worth building again with a model."""
        shares: dict[str, float] = {}
        for fault in self.faults:
            if fault.kind not in ("uncovered", "misaligned"):
                shares[fault.kind] = shares.get(fault.kind, 0.0) + fault.share
        worst = max(shares.values(), default=0.0)
        return self.coverage < LEAST_COVERAGE or self.integrity < LEAST_INTEGRITY or worst > MOST_AFFECTED

    @property
    def score(self) -> float:
        """From 0 to 1, for choosing between two trees of one sheet."""
        others = (fault.share for fault in self.faults if fault.kind not in ("uncovered", "misaligned"))
        return self.coverage * self.integrity * (1 - min(1.0, sum(others)) / 2)


def audit(tree: Tree) -> Audit:
    """The tree keeps the result."""
    if audit not in tree.memo:
        tree.memo[audit] = _audit(tree)
    found: Audit = tree.memo[audit]
    return found


def _audit(tree: Tree) -> Audit:
    samples = [_Sample(table) for table in tree.tables]
    size = sum(sample.size for sample in samples) or 1
    filled, uncovered = _uncovered(tree)
    faults = [
        Fault(
            kind,
            tuple(cells[:_CELLS_LISTED]),
            message.replace("{}", _named(cells), 1),
            count * sample.weight / size,
        )
        for sample in samples
        for kind, cells, count, message in sample.faults()
        if cells
    ]
    if uncovered:
        message = (
            f"No table accounts for {_named(uncovered)}. Make each a value, a header, a title or a note."
        )
        faults.append(Fault("uncovered", tuple(uncovered[:_CELLS_LISTED]), message, len(uncovered) / filled))
    broken = sum(fault.share for fault in faults if fault.kind == "misaligned")
    faults.sort(key=lambda fault: -fault.share)
    return Audit(1 - len(uncovered) / filled if filled else 1.0, max(0.0, 1 - broken), tuple(faults))


def _named(cells: Sequence[Cell]) -> str:
    names = ", ".join(cell.a1 for cell in cells[:_CELLS_NAMED])
    return names + (" and others" if len(cells) > _CELLS_NAMED else "")


def _sampled(lines: Sequence[int], width: int) -> Sequence[int]:
    """The first and last lines and some between, if all of them are too many."""
    most = max(6, _CELLS_SAMPLED // max(1, width))
    if len(lines) <= most:
        return lines
    edge = most // 3
    return [*lines[:edge], *lines[edge : -edge : len(lines) // edge], *lines[-edge:]]


def _uncovered(tree: Tree) -> tuple[int, list[Cell]]:
    """How many filled cells were looked at, and those of them that are nowhere in the tree."""
    sheet = tree.sheet
    rows = set(_sampled(list(sheet.rows), max(map(len, islice(sheet.rows.values(), 50)), default=1)))
    covered: set[tuple[int, int]] = set()
    for table in tree.tables:
        own = rows.intersection(table.rows.lines)
        columns = (*table.rows.keys, *table.columns.lines)
        covered.update((row, column) for row in own for column in columns)
        paths = [table.titles, table.notes, *table.footnotes.values(), *map(table.row_path, own)]
        paths += (*map(table.column_path, columns), *islice(table.rows.paths.values(), _CELLS_SAMPLED))
        covered.update(header.cell[1:] for path in paths for header in path if header.cell)
    filled = [
        (row, column)
        for row in sorted(rows)
        for column, value in enumerate(sheet.rows[row], 1)
        if value is not None and not (isinstance(value, str) and not any(map(str.isalnum, value)))
    ]
    return len(filled), [Cell(sheet.name, *place) for place in filled if place not in covered]


Finding = tuple[FaultKind, list[Cell], float, str]  # its cells, the values touched, and what to say


class _Sample:
    """A table's leaves, or some rows of them."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.sheet = sheet = table.sheet
        rows = _sampled(table.rows.lines, len(table.columns.lines))
        self.weight = len(table.rows.lines) / len(rows)
        self.row_paths = {row: table.row_path(row) for row in rows}
        self.column_paths = {column: table.column_path(column) for column in table.columns.lines}
        self.leaves = [
            Leaf(Cell(sheet.name, row, column), row_path, column_path)
            for row, row_path in self.row_paths.items()
            for column, column_path in self.column_paths.items()
            if sheet.value(row, column) is not None
        ]
        self.size = self.weight * len(self.leaves)
        self.figures = {leaf.cell for leaf in self.leaves if self._is_figure(leaf.cell)}

    def _is_figure(self, cell: Cell) -> bool:
        return as_number(self.sheet.value(cell.row, cell.column), self.sheet.conventions) is not None

    def faults(self) -> Iterator[Finding]:
        broken = self._misaligned()
        yield (
            "misaligned",
            broken,
            len(broken),
            "The headers of {} are not in line with them. Check each path.",
        )
        yield self._sharing_paths()
        bare = self._without_header()
        yield "no-header", bare, len(bare), "{} lack a header. Find the labels above them or to their left."
        yield self._labels_among_figures()
        yield self._mismatched_totals()
        for doubt in self.table.doubts:
            yield "doubt", list(doubt.cells), doubt.share * len(self.leaves), doubt.reason

    def _misaligned(self) -> list[Cell]:
        rows = {row for row, path in self.row_paths.items() if not self._lines_up(path, row, 0)}
        columns = {c for c, path in self.column_paths.items() if not self._lines_up(path, 0, c)}
        return [
            leaf.cell
            for leaf in self.leaves
            if (leaf.cell.row in rows and not self._lines_up(leaf.row_path, *leaf.cell[1:]))
            or (leaf.cell.column in columns and not self._lines_up(leaf.column_path, *leaf.cell[1:]))
        ]

    def _lines_up(self, path: Path, row: int, column: int) -> bool:
        """ASTRA's test: going up, each header shares a row or column with the leaf or the header below.

        An outer label also passes if it opens a group: it is above the one below it, and to its left or
        over the values. The paper names failing such unmerged labels as a flaw of its score.
        """
        leaf = below = Area(self.sheet.name, row, column, row, column)
        body = self.table.body
        for header in reversed(path):
            if header.cell:
                area = _extent(self.sheet, header.cell)
                is_outer = below is not leaf or area.left in self.table.rows.carried
                is_over = area.left <= below.left or body.left <= area.left <= body.right
                is_over = is_over or {area.left, below.left} <= {*self.table.rows.keys}
                opens_group = is_outer and is_over and area.top <= below.top
                if not (_in_line(area, leaf) or _in_line(area, below) or opens_group):
                    return False
                below = area
        return True

    def _sharing_paths(self) -> Finding:
        """Records may be alike. The rows of any other table, and all columns, must differ in name."""
        rows = _repeated(self.row_paths) if self.table.kind != "records" else set()
        columns = _repeated(self.column_paths) if self.table.kind != "sideways" else set()
        cells = [leaf.cell for leaf in self.leaves if leaf.cell.row in rows or leaf.cell.column in columns]
        touched = sum(1 if cell.row in rows else _WEIGHT_OF_TWIN_COLUMNS for cell in cells)
        message = "{} have the same headers as other values. Add the level that tells them apart."
        return "same-path", cells, touched, message

    def _without_header(self) -> list[Cell]:
        table = self.table
        needs_row = table.kind == "crosstab" and len(table.rows.lines) > 1
        needs_column = table.kind != "form" and len(table.columns.lines) > 1
        return [
            cell
            for cell, row_path, column_path in self.leaves
            if cell in self.figures
            and (
                not (row_path or column_path)
                or (needs_row and not row_path)
                or (needs_column and not column_path)
            )
        ]

    def _labels_among_figures(self) -> Finding:
        """Rows of words in columns of figures. A header taken for data spoils every row under it."""
        message = "{} are labels among the figures. They may be headers, or the start of another table."
        if self.table.kind in ("form", "sideways"):
            return "label", [], 0, message
        filled = Counter(leaf.cell.column for leaf in self.leaves)
        counts = Counter(cell.column for cell in self.figures)
        numeric = {column for column, count in counts.items() if 2 * count > filled[column]}
        with_figures = {cell.row for cell in self.figures if cell.column in numeric}
        labels = [
            cell
            for cell, _, _ in self.leaves
            if cell.column in numeric and cell.row not in with_figures and self._is_words(cell)
        ]
        words = Counter(row for row, _ in {(cell.row, self.sheet.text(*cell[1:])) for cell in labels})
        first = min((row for row, count in words.items() if count > 1), default=None)
        touched = sum(leaf.cell.row >= first for leaf in self.leaves) if first else len(labels)
        return "label", labels, touched, message

    def _is_words(self, cell: Cell) -> bool:
        value = self.sheet.value(cell.row, cell.column)
        return isinstance(value, str) and not is_missing(value) and sum(map(str.isalpha, value)) > 2

    def _mismatched_totals(self) -> Finding:
        """Totals that add up in no column. One that fails in a few is the sheet's fault, not the tree's."""
        cells, touched = [], 0
        for row, total in islice(self.table.rows.totals.items(), _TOTALS_SAMPLED):
            if total.adds and len(total.parts) <= _MOST_PARTS:
                sums = [StatedSum(self.table, True, row, column) for column in islice(self.column_paths, 8)]
                verdicts = [one.matches for one in sums if one.stated is not None]
                if verdicts.count(False) > 1 and not any(verdicts):
                    cells.append(next(one.cell(row) for one in sums if one.matches is False))
                    touched += len(total.parts)
        share = min(1.0, touched / len(self.table.rows.lines))
        message = "The totals in {} are not the sum of the rows put under them. Check which rows they cover."
        return "total", cells, share * len(self.leaves) / 2, message


def _repeated(paths: dict[int, Path]) -> set[int]:
    names = {line: tuple(header.label for header in path) for line, path in paths.items() if path}
    counts = Counter(names.values())
    return {line for line, name in names.items() if counts[name] > 1}


def _extent(sheet: Sheet, cell: Cell) -> Area:
    return sheet.merge_at(cell.row, cell.column) or cell.area


def _in_line(a: Area, b: Area) -> bool:
    return (a.top <= b.bottom and b.top <= a.bottom) or (a.left <= b.right and b.left <= a.right)
