"""The rows of a body as an outline: sections, banners and records, each under its parent."""

from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

from ...core.answers.unit_labels import is_unit
from ...core.trees.tree import Header, Path
from .grid import DATE, FIGURE, MARK, TEXT, Grid, Row
from .stubs import Stub
from .words import Claim, claim_of, is_numbered_part, is_prompt, span_of

_MANY_COLUMNS = 20
_LONGEST_PERIOD = 15  # characters


class Role(Enum):
    RECORD = "record"  # has values, or is a label like those that do
    SECTION = "section"  # a label for the rows under it
    BANNER = "banner"  # the same, set over the values: most often their unit
    ASIDE = "aside"  # text across the table that labels nothing, such as a rota's lunch break


@dataclass(eq=False, slots=True)
class Entry:
    """A row of the body. `labels` are its own and those carried down to it."""

    row: Row
    role: Role
    labels: Path
    name: Path  # what it adds to the paths of the rows under it
    level: tuple[int, int]  # the column of its own first label, and how far that is indented
    is_bold: bool = False
    claim: Claim = Claim.NONE
    parent: "Entry | None" = None
    banners: Path = ()

    @property
    def label(self) -> str:
        return self.labels[-1].label if self.labels else ""

    @property
    def ancestors(self) -> list["Entry"]:
        """Outermost first."""
        found, entry = [], self.parent
        while entry:
            found.append(entry)
            entry = entry.parent
        return found[::-1]

    @property
    def context(self) -> Path:
        """The path to the row, without its own labels."""
        above = (header for entry in self.ancestors for header in entry.name)
        return (*self.banners, *dict.fromkeys(header for header in above if header not in self.labels))


def entries_of(grid: Grid, body: list[Row], stub: Stub, lines: list[int]) -> list[Entry]:
    """Each row with its role and labels, not yet nested."""
    entries = []
    carried: dict[int, Header] = {}
    for row in body:
        role = _role(grid, row, stub, lines)
        if role is Role.RECORD:
            entries.append(_record(grid, row, stub, carried))
            continue
        spanning = (column for column in row.cells if column == row.first or grid.reach(row, column) > column)
        labels = tuple(grid.header(row.number, column) for column in spanning)
        level = (row.first, grid.indent(row, row.first))
        entries.append(
            Entry(row, role, labels, labels, level, grid.look(row, row.first)[0], claim_of(labels[0].label))
        )
        if role is not Role.ASIDE:
            carried = {key: header for key, header in carried.items() if key < row.first}
    _mark_longer_periods(entries)
    if len({entry.level for entry in entries}) == 1:
        _indent_otherwise(grid, entries)
    _keep_empty_records(grid, entries, lines)
    _spread_banners(entries)
    return entries


def _record(grid: Grid, row: Row, stub: Stub, carried: dict[int, Header]) -> Entry:
    own = [key for key in stub.keys if key in row.cells]
    labels = _labels(grid, row, stub, own, carried)
    if not own and (worded := _total_label(grid, row)):
        own, labels = [worded], (grid.header(row.number, worded),)
    if not own:
        column = stub.keys[-1] if stub.keys else row.first
        return Entry(row, Role.RECORD, labels, labels[-1:], (column, 0), grid.look(row, row.first)[0])
    named = stub.indented if stub.indented in own else own[0]
    name = (grid.header(row.number, named),) if stub.indented else labels[-1:]
    claim = max(claim_of(grid.text(row, column)) for column in own)
    level = (stub.keys[0] if stub.indented else own[0], grid.indent(row, named))
    return Entry(row, Role.RECORD, labels, name, level, grid.look(row, named)[0], claim)


def _role(grid: Grid, row: Row, stub: Stub, lines: list[int]) -> Role:
    if len(row.cells) > 1:
        return Role.SECTION if _is_annotated_section(grid, row, stub, lines) else Role.RECORD
    column, kind = row.first, row.cells[row.first]
    is_wide = grid.reach(row, column) >= lines[-1] > column and column <= lines[0]
    if not stub.keys:
        return Role.SECTION if kind is TEXT and len(lines) > 1 and column == lines[0] else Role.RECORD
    if row.held:
        is_inside = any(merge.bottom > row.number for merge in row.held.values())
        if is_wide and is_inside and kind is TEXT:
            return Role.ASIDE
        return Role.BANNER if is_wide and is_unit(grid.text(row, column)) else Role.RECORD
    if column <= stub.keys[-1]:
        return Role.SECTION
    if kind is MARK or (kind is FIGURE and not is_wide):
        return Role.RECORD
    return (
        Role.BANNER
        if grid.reach(row, column) > column or column == lines[0] or is_unit(grid.text(row, column))
        else Role.RECORD
    )


def _is_annotated_section(grid: Grid, row: Row, stub: Stub, lines: list[int]) -> bool:
    """A section's label with one remark beside it, such as the unit of its figures."""
    is_pair = len(row.cells) == 2 and row.first in stub.keys and row.last not in stub.keys
    if not is_pair or row.cells[row.last] is not TEXT:
        return False
    remark = grid.text(row, row.last)
    if row.last == lines[0] < lines[-1] <= grid.reach(row, row.last):
        return is_unit(remark)
    return len(lines) > _MANY_COLUMNS and " " in remark


def _labels(grid: Grid, row: Row, stub: Stub, own: list[int], carried: dict[int, Header]) -> Path:
    labels = []
    for key in stub.keys:
        if key in row.cells:
            carried[key] = grid.header(row.number, key)
        elif key in row.held:
            carried[key] = grid.header(row.held[key].top, key)
        elif key not in stub.carried or (own and own[0] < key):
            carried.pop(key, None)
        if key in carried:
            labels.append(carried[key])
    return tuple(labels)


def _total_label(grid: Grid, row: Row) -> int:
    """The column of the word "Total" in a row that has no label where the others do; else 0."""
    texts = [column for column, kind in row.cells.items() if kind is TEXT]
    return texts[0] if len(texts) == 1 and claim_of(grid.text(row, texts[0])) else 0


def _mark_longer_periods(entries: list[Entry]) -> None:
    """A quarter after its months may be their total."""
    for above, entry in pairwise(entries):
        if (
            not entry.claim
            and len(entry.label) < _LONGEST_PERIOD
            and span_of(entry.label) > span_of(above.label) > 0
        ):
            entry.claim = Claim.HINT


def _indent_otherwise(grid: Grid, entries: list[Entry]) -> None:
    """Outline levels serve as indents if each group is under its summary row; so does 1, 1.1, 1.2."""
    levels = [grid.sheet.row_levels.get(entry.row.number, 0) for entry in entries]
    if not any(levels) and len(entries[0].labels) > 1:
        codes = [entry.labels[0].label.rstrip(".") if entry.labels else "" for entry in entries]
        if any(code in (f"{above}.1", f"{above}.01") for above, code in pairwise(codes)):
            levels = [code.count(".") for code in codes]
    if any(levels) and levels[0] == min(levels):
        for entry, level in zip(entries, levels, strict=True):
            entry.level = (entry.level[0], level)


def _keep_empty_records(grid: Grid, entries: list[Entry], lines: list[int]) -> None:
    """A label with no values is a section only if something sets it apart from the other labels."""
    records = [entry for entry in entries if entry.role is Role.RECORD]
    lone = [at for at, entry in enumerate(entries) if entry.role is Role.SECTION]
    if not lone or not records:
        return
    plain = [at for at in lone if not _is_set_apart(grid, entries, at, lines)]
    filled = sum(len(entry.row.cells) - len(entry.labels) for entry in records) / (len(records) * len(lines))
    opens = lone[0] == 0 or entries[lone[0] - 1].role is Role.BANNER or bool(entries[lone[0] - 1].claim)
    labels_repeat = len({entry.label for entry in records}) < len(records)
    is_list = any(records[0].row.cells.get(column) in (TEXT, DATE) for column in lines)
    is_pattern = len(plain) == len(lone) > 1 and (opens or (labels_repeat and not is_list))
    for at in plain:
        is_first = at == 0 and filled > 0.7 and (len(lone) > 1 or not is_list)
        closes = (
            at + 1 == len(entries) or entries[at].claim is Claim.TOTAL or entries[at + 1].claim is Claim.TOTAL
        )
        if (closes and not (is_pattern and at + 2 < len(entries))) or not (
            is_first or (is_pattern and filled > 0.5)
        ):
            entries[at].role = Role.RECORD


def _is_set_apart(grid: Grid, entries: list[Entry], at: int, lines: list[int]) -> bool:
    entry, row = entries[at], entries[at].row
    following = next((e for e in entries[at + 1 : at + 5] if e.role is Role.RECORD), None)
    if following is None:
        return False
    if (
        following.level > entry.level
        or is_prompt(entry.label)
        or is_numbered_part(entry.label) > is_numbered_part(following.label)
    ):
        return True
    if grid.reach(row, row.first) >= lines[0] or grid.reach(row, lines[0]) >= lines[-1] > lines[0]:
        return True
    if at and grid.gap(entries[at - 1].row, row) and not grid.gap(row, following.row):
        return True
    style, other = (grid.sheet.style(e.row.number, e.level[0]) for e in (entry, following))
    is_louder = entry.label.isupper() and not following.label.isupper() and len(entry.label) > 5
    return (
        style.bold > other.bold
        or style.italic > other.italic
        or is_louder
        or (bool(style.fill) and style.fill != other.fill and style.bold)
    )


def _spread_banners(entries: list[Entry]) -> None:
    """A run of banners replaces as many as it has of those before it, the innermost first."""
    current: Path = ()
    run: Path = ()
    for entry in entries:
        if entry.role is Role.BANNER:
            run += entry.labels
            continue
        if run:
            current, run = _replaced(current, run), ()
        entry.banners = current


def _replaced(current: Path, run: Path) -> Path:
    if len(run) >= len(current):
        return run
    units = {is_unit(header.label) for header in run}
    kept = tuple(header for header in current if is_unit(header.label) not in units)
    return kept + run if 0 < len(kept) <= len(current) - len(run) else current[: -len(run)] + run


def nested_rows(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.role in (Role.RECORD, Role.SECTION)]


def nest(entries: list[Entry]) -> None:
    """Give each section and record its parent, by indent, column and the order of sections."""
    rows = nested_rows(entries)
    following = dict(pairwise(rows))
    stack: list[Entry] = []
    for entry in rows:
        while stack and not _holds(stack[-1], entry, following):
            stack.pop()
        entry.parent = stack[-1] if stack else None
        stack.append(entry)


def _holds(parent: Entry, entry: Entry, following: dict[Entry, Entry]) -> bool:
    first = following[parent]
    if parent.role is Role.RECORD:
        if (
            parent.row.cells.get(parent.level[0]) is DATE
            and entry.row.cells.get(entry.level[0]) is TEXT
            and entry.level[0] == parent.level[0]
            and not parent.is_bold > entry.is_bold
        ):
            return False
        if entry.level[0] != parent.level[0]:
            return (
                0 < len(parent.labels) < len(entry.labels)
                and entry.labels[: len(parent.labels)] == parent.labels
            )
        return entry.level > parent.level and not (
            first is entry
            and entry.claim >= Claim.NAMED
            and parent.claim < Claim.NAMED
            and _closes(entry, following)
        )
    if entry is first:
        return True
    if first.level > parent.level:
        return entry.level > parent.level
    if entry.role is Role.RECORD:
        return entry.level >= min(parent.level, first.level)
    if entry.level != parent.level:
        return entry.level > parent.level
    after = following.get(entry)
    return first.role is Role.SECTION and after is not None and after.role is Role.RECORD


def _closes(entry: Entry, following: dict[Entry, Entry]) -> bool:
    """Whether a total is the last row at its indent, as accountants set one in from its parts."""
    return entry not in following or following[entry].level < entry.level
