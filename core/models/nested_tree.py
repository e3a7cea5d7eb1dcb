"""A tree as the nested dictionary that a model is shown. Its cell text is quoted by `literal`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, overload

from ..sheets.address import Cell, column_letters
from ..trees.tree import Header, Path, Table, Tree
from .grid_text import literal

LONG_TABLE_ROWS = 500  # past this, a table's rows become nodes only when they are looked at
JOINER = " - "  # between the parts of a qualified key, as in ASTRA's listing K.3


@dataclass(frozen=True, eq=False)
class Node:
    """An entry of the nested dictionary. Its `key` is unlike those of its siblings.

    `header` holds the key's text. A leaf has the `cell` of its value, which may be empty, and the `text`
    shown there; a branch has `children`. The branch of a whole table has that `table`, and
    `total` marks a row, or a leaf's column, that sums up others.
    """

    key: str
    header: Cell | None = None
    children: "Sequence[Node]" = ()
    cell: Cell | None = None
    text: str = ""
    table: Table | None = None
    total: bool = False

    def leaves(self, above: "tuple[Node, ...]" = ()) -> "Iterator[tuple[Node, ...]]":
        """The nodes down to each leaf, without this one."""
        for child in self.children:
            yield from ((*above, child),) if child.cell else child.leaves((*above, child))

    def holds_at_most(self, count: int) -> bool:
        """Whether it has no more than `count` leaves, which is found without making the rest."""
        return next(islice(self.leaves(), count, None), None) is None


def nested(tree: Tree) -> Node:
    """The sheet, its tables, their row headers, then a leaf for each column."""
    if nested not in tree.memo:
        tables, told = [], set[Header]()
        for table in tree.tables:  # A title over several tables is told once.
            own = tuple(title for title in table.titles if title not in told)
            tables.append(replace(table_node(replace(table, titles=own)), table=table))
            told.update(own)
        tree.memo[nested] = Node(tree.sheet.name, children=_apart(tables))
    root: Node = tree.memo[nested]
    return root


def is_long(table: Table) -> bool:
    return len(table.rows.lines) > LONG_TABLE_ROWS


def table_node(table: Table, rows: Sequence[int] | None = None) -> Node:
    """A table's branch, with all its rows or only these."""
    title = table.titles[0] if table.titles else Header(None, f"Table {table.area.a1}")
    if rows is None and is_long(table):
        return Node(title.label, title.cell, _Records(table), table=table)
    root = _Branch(title)
    columns = _column_paths(table)
    firsts: dict[object, Header] = {}
    for row in table.rows.lines if rows is None else rows:
        branch = root.below(_gathered(table.row_path(row), firsts))
        if branch.row or (branch is root and len(table.rows.lines) > 1):
            branch = branch.below((Header(None, f"row {row}"),))
        branch.add_row(table, row, columns)
    remarks = [("title", table.titles[1:]), ("note", table.notes)]
    asides = [Node(f"({kind})", cell=h.cell, text=h.label) for kind, path in remarks for h in path if h.cell]
    return Node(title.label, title.cell, _apart([*root.node(table).children, *asides]), table=table)


def _gathered(path: Path, firsts: dict[object, Header]) -> Path:
    """Rows that repeat a label in an outer column, such as their region, come under the first of them."""
    own = path[-1].cell if path else None
    gathered: Path = ()
    for header in path:
        outer = own and header.cell and header.cell.column < own.column
        gathered += (firsts.setdefault((gathered, header.label), header) if outer else header,)
    return gathered


def column_key(table: Table, column: int) -> str:
    """A column's headers as one qualified key, such as "Yukon - Percent"."""
    labels = [header.label for header in table.column_path(column) if header.cell]
    return JOINER.join(labels)


def caption_of(table: Table, header: Header) -> str:
    """What stands over a row header's column, such as "Year" over 2016. A section's name has none."""
    cell = header.cell
    if cell is None or cell.column not in table.rows.keys:
        return ""
    return column_key(table, cell.column)


def _column_paths(table: Table) -> list[tuple[int, Path, Header]]:
    """Each column with the groups that a model put it in, and its qualified key."""
    found = []
    for column in table.columns.lines:
        path = table.column_path(column)
        cell = next((header.cell for header in reversed(path) if header.cell), None)
        unnamed = "value" if len(table.columns.lines) == 1 else f"column {column_letters(column)}"
        groups = tuple(header for header in path if header.cell is None)
        found.append((column, groups, Header(cell, column_key(table, column) or unnamed)))
    return found


@dataclass
class _Branch:
    header: Header
    branches: "dict[Header, _Branch]" = field(default_factory=dict)
    leaves: list[Node] = field(default_factory=list)
    row: int | None = None

    def below(self, path: Path) -> "_Branch":
        branch = self
        for header in path:
            branch = branch.branches.setdefault(header, _Branch(header))
        return branch

    def add_row(self, table: Table, row: int, columns: list[tuple[int, Path, Header]]) -> None:
        self.row = row
        last = None
        for column, groups, header in columns:
            cell = table.source(row, column)
            text = table.sheet.text(cell.row, cell.column)
            if cell != last and (text or header.cell or len(columns) == 1):
                leaf = Node(
                    header.label, header.cell, cell=cell, text=text, total=column in table.columns.totals
                )
                self.below(groups).leaves.append(leaf)
            last = cell

    def node(self, table: Table) -> Node:
        # Only a list's labels are values of their caption. In a cross-tab it would be noise on every key.
        caption = caption_of(table, self.header) if table.kind == "records" else ""
        key = caption + JOINER + self.header.label if caption else self.header.label
        children = [*self.leaves, *(branch.node(table) for branch in self.branches.values())]
        return Node(key, self.header.cell, _apart(children), total=self.row in table.rows.totals)


class _Records(Sequence[Node]):
    """A long table's rows, each made when it is asked for and kept apart by its number."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._columns = _column_paths(table)

    def __len__(self) -> int:
        return len(self._table.rows.lines)

    @overload
    def __getitem__(self, at: int) -> Node: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Node]: ...
    def __getitem__(self, at: int | slice) -> Node | Sequence[Node]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        row = self._table.rows.lines[at]
        path = self._table.row_path(row)
        key = f"{JOINER.join(header.label for header in path)} (row {row})".strip()
        branch = _Branch(Header(None, key))
        branch.add_row(self._table, row, self._columns)
        return Node(key, path[-1].cell if path else None, branch.node(self._table).children)


def _apart(nodes: list[Node]) -> list[Node]:
    """Siblings with the same key get their addresses added to it, and a number if that is not enough."""
    counts = Counter(node.key for node in nodes)
    if len(counts) == len(nodes):
        return nodes
    taken = {key for key, count in counts.items() if count == 1}
    renamed = []
    for position, node in enumerate(nodes, 1):
        key, place = node.key, node.header or node.cell
        if counts[key] > 1:
            key += f" ({place.a1 if place else position})"
            while key in taken:
                key += f" ({position})"
            taken.add(key)
        renamed.append(replace(node, key=key))
    return renamed


def as_dictionary(node: Node) -> dict[str, Any]:
    """A branch as plain data, in which a leaf is the pair of its text and its address."""
    return {
        child.key: (child.text, str(child.cell)) if child.cell else as_dictionary(child)
        for child in node.children
    }


def address_from(cell: Cell, home: str) -> str:
    """A cell's address as a plan on the sheet `home` would write it."""
    return cell.a1 if cell.sheet == home else str(cell)


def key_text(node: Node, home: str, most: int | None = None) -> str:
    """A node's key with the cell that holds it: `"Rent"@A5`."""
    return literal(node.key, most) + (f"@{address_from(node.header, home)}" if node.header else "")


def leaf_text(node: Node, home: str, most: int | None = None) -> str:
    """A leaf's value with its cell: `1200@B5`, or `null@B5` when that is empty."""
    value = literal(node.text, most) if node.text else "null"
    return f"{value}@{address_from(node.cell, home)}" if node.cell else value


def tree_lines(node: Node, home: str, most: int | None = None) -> Iterator[str]:
    """A branch as an indented outline, with the leaves of each branch on its line.

    A leaf's key shows its cell only the first time. The lines come lazily, so a caller can stop early.
    """
    return _outline(node, home, most, 0, set())


def _outline(node: Node, home: str, most: int | None, depth: int, seen: set[Cell | None]) -> Iterator[str]:
    is_lazy = isinstance(node.children, _Records)
    entries = []
    for leaf in () if is_lazy else (child for child in node.children if child.cell):
        key = literal(leaf.key, most) if leaf.header in seen else key_text(leaf, home, most)
        entries.append(f"{key}: {leaf_text(leaf, home, most)}")
        seen.add(leaf.header)
    yield " " * depth + key_text(node, home, most) + (f" {{{', '.join(entries)}}}" if entries else "")
    for child in node.children:
        if not child.cell:
            yield from _outline(child, home, most, depth + 1, seen)
