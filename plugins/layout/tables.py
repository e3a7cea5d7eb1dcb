"""From a block of rows to a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...core.answers.unit_labels import is_unit, unit_of
from ...core.trees.total_evidence import is_unsummed
from ...core.trees.tree import Axis, Doubt, Path, Table
from .blocks import Block
from .column_totals import column_totals
from .columns import column_paths
from .endings import repeats_header
from .forms import form_tables
from .grid import DATE, FIGURE, MARK, TEXT, UNMARKED, YEAR, Grid, Kind, Row, usual_kind, usual_kinds
from .halves import halves
from .outline import Entry, Role, entries_of, nest, nested_rows
from .row_totals import row_totals
from .stubs import Stub, stub_of
from .words import is_identifier, is_period

TableKind = Literal["records", "sideways", "crosstab", "form"]
_ROWS_SAMPLED = 200
_MOST_SECTION_CAPTIONS = 3
_MOST_GUESSED = 300  # rows; a longer list with no formatting is taken to be flat


def tables_of(grid: Grid, block: Block) -> Iterator[Table]:
    if block.is_form:
        yield from form_tables(grid, block.body)
    else:
        yield from filter(None, (_table(grid, draft_of(grid, half)) for half in halves(grid, block)))


@dataclass(frozen=True)
class Draft:
    """A block with its columns and the roles of its rows worked out, but no row nested yet."""

    header: list[Row]
    kinds: dict[int, Kind]
    stub: Stub
    lines: list[int]
    entries: list[Entry]

    @property
    def figures(self) -> list[int]:
        return [column for column in self.lines if self.kinds[column] is FIGURE]

    def needs_guess(self, grid: Grid) -> bool:
        """Whether it is figures by label, with no formatting at all that would show how its rows nest."""
        rows = nested_rows(self.entries)
        if len(self.stub.keys) != 1 or not 2 <= len(rows) <= _MOST_GUESSED or not self.figures:
            return False
        if (
            any(self.kinds[column] in (TEXT, DATE) for column in self.lines)
            or self.kinds[self.stub.keys[0]] is DATE
        ):
            return False
        if any(grid.emphasis(row) != UNMARKED for row in self.header):
            return False
        return not any(
            e.is_bold or e.level != rows[0].level or e.row.held or e.row.number in grid.skipped for e in rows
        )


def draft_of(grid: Grid, block: Block) -> Draft:
    header = list(block.header)
    body = [row for row in block.body if not repeats_header(grid, row, header)] or block.body
    records = [row for row in body if not row.is_lone] or body
    kinds = _column_kinds(grid, header, body, records)
    stub = (
        Stub([]) if _is_turned_form(header, body) else stub_of(grid, header, records[:_ROWS_SAMPLED], kinds)
    )
    lines = [column for column in kinds if column not in stub.keys]
    while len(header) > 1 and stub.keys and _is_banner(grid, header[-1], lines):
        row = header.pop()
        body = [Row(row.number, row.cells), *body]
    return Draft(header, kinds, stub, lines, entries_of(grid, body, stub, lines))


def _table(grid: Grid, draft: Draft) -> Table | None:
    header, stub, entries, figures = draft.header, draft.stub, draft.entries, draft.figures
    numbers = [entry.row.number for entry in entries if entry.role is Role.RECORD]
    if not numbers:
        return None
    is_sideways = bool(stub.keys) and _is_sideways(draft)
    doubts: tuple[Doubt, ...] = ()
    if not is_sideways and draft.needs_guess(grid):
        from .guess import guess_nesting  # most sheets have formatting, and need not load the models

        doubts = guess_nesting(grid, nested_rows(entries), figures)
    else:
        nest(entries)
    paths = _with_section_captions(grid, entries, column_paths(grid, header, stub.keys, draft.lines))
    amounts = [
        column for column in figures if column not in paths or not is_identifier(paths[column][-1].label)
    ]
    said = [header.label for column in amounts for header in paths.get(column, ())]
    are_rates = any(
        map(is_unsummed, (*said, *(grid.sheet.text(numbers[0], column) for column in amounts[:1])))
    )
    totals = {} if is_sideways else row_totals(grid, entries, amounts, are_rates=are_rates)
    row_paths = _row_paths(grid, entries, stub)
    rows = Axis(grid.lines(numbers), row_paths, tuple(stub.keys), stub.carried, totals, _row_units(entries))
    columns = Axis(
        tuple(draft.lines),
        dict.fromkeys(draft.lines, ()) | paths,
        tuple(row.number for row in header),
        totals=column_totals(grid, numbers, draft.lines if is_sideways else amounts, paths),
        units={column: unit for column in figures if (unit := _innermost_unit(paths.get(column, ())))},
    )
    kind = "sideways" if is_sideways else _kind(draft, paths)
    return Table(grid.sheet, rows, columns, kind, _side_titles(grid, draft), doubts=doubts)


def _with_section_captions(grid: Grid, entries: list[Entry], paths: dict[int, Path]) -> dict[int, Path]:
    """A section row's remark over a column that has no header serves as one."""
    found = dict(paths)
    for entry in entries:
        if entry.role is Role.SECTION and len(entry.labels) < len(entry.row.cells):
            column = entry.row.last
            if column not in paths and len(found.get(column, ())) < _MOST_SECTION_CAPTIONS:
                found[column] = (*found.get(column, ()), grid.header(entry.row.number, column))
    return found


def _side_titles(grid: Grid, draft: Draft) -> Path:
    """Header cells left of every column, such as a name merged down the side of the table."""
    left = min(draft.kinds)
    return tuple(
        grid.header(row.number, c) for row in draft.header for c in row.cells if grid.reach(row, c) < left
    )


def _column_kinds(grid: Grid, header: list[Row], body: list[Row], records: list[Row]) -> dict[int, Kind]:
    """Every column of the table with what it holds. One with a header of its own may be empty."""
    kinds = usual_kinds(records)
    left = min(kinds)
    for row in body:
        if row.is_lone and row.first < left:
            kinds[row.first] = TEXT
    if header:
        bare = {
            column for column in kinds if column > left and all(column not in row.cells for row in header)
        }
        for column in header[-1].cells:
            if column > left and column not in kinds and column + 1 not in bare and column - 1 not in bare:
                kinds[column] = MARK
    return dict(sorted(kinds.items()))


def _is_turned_form(header: list[Row], body: list[Row]) -> bool:
    """Labels with one value under each, and no label for the row."""
    if len(header) != 1 or len(body) != 1 or body[0].first not in header[0].cells:
        return False
    first, *rest = body[0].cells.values()
    return first is FIGURE or FIGURE not in rest


def _is_banner(grid: Grid, row: Row, lines: list[int]) -> bool:
    return len(row.cells) == 1 and row.first <= lines[0] < lines[-1] <= grid.reach(row, row.first)


def _kind(draft: Draft, paths: dict[int, Path]) -> TableKind:
    if not draft.stub.keys:
        return "form" if len(draft.entries) == 1 else "records"
    texts = sum(draft.kinds[column] in (TEXT, DATE) for column in draft.lines)
    is_outlined = any(entry.parent or entry.banners for entry in draft.entries)
    if texts and not (is_outlined and texts == 1 and len(draft.lines) > 5):  # comments beside a report
        return "records"
    periods = sum(is_period(paths[column][-1].label) for column in draft.lines if column in paths)
    if (
        len(draft.header) != 1
        or is_outlined
        or draft.stub.keys[0] not in paths
        or 2 * periods > len(draft.lines)
    ):
        return "crosstab"
    return "records"


def _is_sideways(draft: Draft) -> bool:
    """Whether it is the rows that each hold one kind of value, and the columns that mix them."""
    lines = draft.lines
    records = [entry.row for entry in draft.entries[:_ROWS_SAMPLED] if entry.role is Role.RECORD]
    if len(lines) < 2:
        return False
    kinds, even = [], 0
    for row in records:
        own = [
            FIGURE if kind is YEAR else kind
            for c, kind in row.cells.items()
            if c >= lines[0] and kind is not MARK
        ]
        if len(own) > 1:
            kinds.append(usual_kind(own))
            even += own.count(kinds[-1]) >= 0.8 * len(own)
    others = kinds.count(TEXT) + kinds.count(DATE)
    usual = usual_kinds(records)
    strays = sum(k in (TEXT, DATE, FIGURE) and k is not usual[c] for r in records for c, k in r.cells.items())
    if strays < 0.1 * len(records) * len(lines):
        return False
    return (
        len(set(kinds) & {TEXT, DATE, FIGURE}) > 1 and even >= 0.8 * len(kinds) and others >= 0.2 * len(kinds)
    )


def _row_paths(grid: Grid, entries: list[Entry], stub: Stub) -> dict[int, Path]:
    """Every row looked at has its path; a skipped one only if it is under a section."""
    paths: dict[int, Path] = {}
    for entry in entries:
        if entry.role is Role.RECORD:
            context = entry.context
            paths[entry.row.number] = context + entry.labels
            for number in grid.skipped.get(entry.row.number, ()) if context else ():
                own = (grid.header(number, key) for key in stub.keys)
                paths[number] = (*context, *(header for header in own if header.label))
    return paths


def _row_units(entries: list[Entry]) -> dict[int, str]:
    units = {}
    for entry in entries:
        if entry.role is Role.RECORD:
            said = [h for h in (*entry.context, *entry.labels) if h in entry.banners or _names_unit(h.label)]
            if unit := _innermost_unit(tuple(said)):
                units[entry.row.number] = unit
    return units


def _names_unit(label: str) -> bool:
    """Whether a row's label may give a unit, where "Dollar stores" must not."""
    return label.endswith((")", "%", "]")) or is_unit(label)


def _innermost_unit(path: Path) -> str:
    return next(filter(None, (unit_of(header.label) for header in reversed(path))), "")
