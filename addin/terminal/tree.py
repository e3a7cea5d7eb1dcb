"""A sheet's tree, drawn: each table with its column headers and its row headers, and the audit's findings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ...core.sheets.address import column_letters
from ...core.trees.audit import audit
from ...core.trees.tree import Axis, Header, Path, Table, Tree
from ...core.wording import counted
from ..text import clipped, printable, wrapped
from .colour import Screen

LINES_DRAWN = 40
RECORDS_DRAWN = 6  # One record looks like the next, so a list needs fewer.
TABLES_DRAWN = 12
NOTES_DRAWN = 4
_LABEL_WIDTH = 60


@dataclass
class Branch:
    text: str
    header: Header | None = None
    children: list["Branch"] = field(default_factory=list)


def tree_lines(tree: Tree, screen: Screen, whole: bool = False) -> Iterator[str]:
    """Long tables are abridged unless `whole`."""
    name = screen.paint(printable(tree.sheet.name), "strong")
    if not tree.tables:
        yield f"{name}  {screen.paint('no tables', 'faint')}"
        return
    found = audit(tree)
    scores = f"coverage {found.coverage:.0%}, integrity {found.integrity:.0%}"
    yield f"{name}  " + screen.paint(f"{counted(len(tree.tables), 'table')}; {scores}", "faint")
    tables = tree.tables if whole else tree.tables[:TABLES_DRAWN]
    branches = [_table(table, screen, whole) for table in tables]
    if len(tables) < len(tree.tables):
        branches.append(_gap(len(tree.tables) - len(tables), "table", screen))
    yield from _drawn(branches, screen)
    for fault in found.faults:
        for number, line in enumerate(wrapped(fault.message, screen.width - 7)):
            yield (" " * 7 if number else screen.paint("Audit: ", "doubt")) + line


def _table(table: Table, screen: Screen, whole: bool) -> Branch:
    title = clipped(" / ".join(header.label for header in table.titles), _LABEL_WIDTH) or "Table"
    about = ", ".join(filter(None, (table.area.a1, table.kind, table.unit and f"in {table.unit}")))
    branch = Branch(f"{screen.paint(title, 'strong')}  {screen.paint(printable(about), 'faint')}")
    for noun, axis, path_of, name_of, repeats in (
        ("column", table.columns, table.column_path, column_letters, table.kind == "sideways"),
        ("row", table.rows, table.row_path, str, table.kind == "records"),
    ):
        most = len(axis.lines) if whole else RECORDS_DRAWN if repeats else LINES_DRAWN
        if len(axis.lines) > 1 or path_of(axis.lines[0]):
            branch.children.append(_axis(noun, axis, path_of, name_of, most, screen))
    notes = table.notes if whole else table.notes[:NOTES_DRAWN]
    if notes:
        branch.children.append(Branch("notes", children=[_header(note, screen) for note in notes]))
    return branch


def _axis(
    noun: str,
    axis: Axis,
    path_of: Callable[[int], Path],
    name_of: Callable[[int], str],
    most: int,
    screen: Screen,
) -> Branch:
    root = Branch(counted(len(axis.lines), noun))
    start, end = _ends(axis.lines, most)
    for lines in (start, end):
        for line in lines:
            leaf = _grown(root, path_of(line), screen)
            if leaf is root:
                root.children.append(leaf := Branch(screen.paint(f"{noun} {name_of(line)}", "faint")))
            marks = ["total" * (line in axis.totals), axis.units.get(line, "")]
            leaf.text += "".join(
                f"  {screen.paint(printable(f'({mark})'), 'faint')}" for mark in marks if mark
            )
        if lines is start and end:
            root.children.append(_gap(len(axis.lines) - len(start) - len(end), noun, screen))
    return root


def _ends(lines: Sequence[int], most: int) -> tuple[Sequence[int], Sequence[int]]:
    if len(lines) <= most + 1:
        return lines, ()
    return lines[: most - most // 3], lines[-(most // 3) :]


def _grown(root: Branch, path: Path, screen: Screen) -> Branch:
    """The branch at the end of a path, which shares its start with the path before it."""
    branch = root
    for header in path:
        if not branch.children or branch.children[-1].header != header:
            branch.children.append(_header(header, screen))
        branch = branch.children[-1]
    return branch


def _header(header: Header, screen: Screen) -> Branch:
    address = f"  {screen.paint(header.cell.a1, 'faint')}" if header.cell else ""
    return Branch(clipped(" ".join(header.label.split()), _LABEL_WIDTH) + address, header)


def _gap(count: int, noun: str, screen: Screen) -> Branch:
    return Branch(screen.paint(f"… {counted(count, f'more {noun}')}", "faint"))


def _drawn(branches: list[Branch], screen: Screen, stem: str = "") -> Iterator[str]:
    for branch in branches:
        last = branch is branches[-1]
        yield screen.paint(stem + ("└─ " if last else "├─ "), "faint") + branch.text
        yield from _drawn(branch.children, screen, stem + ("   " if last else "│  "))
