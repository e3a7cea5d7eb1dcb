"""The tree as a program gets it, and the value-free skeleton that its author sees (section 3.3.2)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...core.models.grid_text import literal
from ...core.models.nested_tree import Node, address_from, column_key, is_long
from ...core.models.terms import terms_of
from ...core.plans.strip import strip_of
from ...core.sheets.address import Cell, column_letters
from ...core.sheets.figures import as_date, as_number, is_missing
from ...core.sheets.sheet import Sheet
from ...core.sheets.values import Value
from ...core.trees.tree import Table
from .scope import Scope, column_area, columns_of

_ALIKE_SHOWN = 30  # siblings; past them, only those that share a word with the question
_MATCHES_SHOWN = 10
_DISTINCT_VALUES = 200  # of a long table's column
_KEY_CHARACTERS = 300
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Entry:
    """A node as plain data. A long table's leaves are whole columns, with their distinct values."""

    key: str
    total: bool = False
    label: "Entry | None" = None
    children: "tuple[Entry, ...] | None" = None
    value: object = None
    text: str = ""
    address: str = ""
    column: str = ""
    row: int = 0

    def packed(self) -> list[Any]:
        """What symbolic_prelude.txt unpacks."""
        children = None if self.children is None else [child.packed() for child in self.children]
        leaf = [self.value, self.text, self.address, self.column, self.row]
        return [self.key, self.total, self.label and self.label.packed(), children, leaf]


def entries_of(scope: Scope) -> Entry:
    """The root's entry. A sheet with one table is that table."""
    root = scope.root()
    return _entry(root.children[0] if len(root.children) == 1 else root, scope)


def _entry(node: Node, scope: Scope) -> Entry:
    label = _leaf("", node.header, scope) if node.header else None
    if node.cell:
        return _leaf(node.key, node.cell, scope, label, node.total)
    if node.table and is_long(node.table):
        return Entry(node.key, label=label, children=tuple(_columns(node.table, scope)))
    return Entry(node.key, node.total, label, tuple(_entry(child, scope) for child in node.children))


def _leaf(key: str, cell: Cell, scope: Scope, label: Entry | None = None, total: bool = False) -> Entry:
    sheet = scope.question.workbook.sheet(cell.sheet)
    value, text = _plain(sheet.value(cell.row, cell.column), sheet), sheet.text(cell.row, cell.column)
    address = address_from(cell, scope.home)
    return Entry(key, total, label, None, value, text, address, column_letters(cell.column), cell.row)


def _columns(table: Table, scope: Scope) -> Iterator[Entry]:
    tree = scope.question.tree(table.sheet.name)
    for column in columns_of(table):
        area, letters = column_area(table, column), column_letters(column)
        values = [_plain(value, table.sheet) for value in strip_of(tree, area).distinct[:_DISTINCT_VALUES]]
        key = f"{column_key(table, column)} ({letters})"
        yield Entry(key, value=[v for v in values if v is not None], address=str(area), column=letters)


def _plain(value: Value, sheet: Sheet) -> object:
    if is_missing(value):
        return None
    if (number := as_number(value, sheet.conventions)) is not None:
        return number
    day = as_date(value, sheet.conventions)
    return day.isoformat() if day else str(value).strip()


def skeleton(entry: Entry, question: str) -> str:
    return "\n".join(_lines(entry, terms_of(question), 0, {}))


def _lines(entry: Entry, asked: frozenset[str], depth: int, last_leaves: dict[int, str]) -> Iterator[str]:
    """A line for each branch. Leaves are listed again only where they differ from the last at that depth."""
    children = entry.children or ()
    leaves = ", ".join(f"{_name(each)}: {_told(each)}" for each in children if each.children is None)
    shown = "" if not leaves else " {same}" if leaves == last_leaves.get(depth) else f" {{{leaves}}}"
    last_leaves[depth] = leaves
    yield (
        " " * depth + (_name(entry) if depth else f"tree (of {literal(entry.key, _KEY_CHARACTERS)})") + shown
    )
    branches = [child for child in children if child.children is not None]
    rest = branches[_ALIKE_SHOWN:]
    near = sorted(rest, key=lambda child: -len(asked & terms_of(child.key)))[:_MATCHES_SHOWN]
    kept = {id(child) for child in near} | {id(child) for child in rest if child.total}
    for child in branches[:_ALIKE_SHOWN] + [child for child in rest if id(child) in kept]:
        yield from _lines(child, asked, depth + 1, last_leaves)
    if len(rest) > len(kept):
        yield " " * (depth + 1) + f"... and {len(rest) - len(kept)} more"


def _name(entry: Entry) -> str:
    key = literal(entry.key, _KEY_CHARACTERS)
    return (key if key.startswith('"') else f'"{key}"') + (" (total)" if entry.total else "")


def _told(leaf: Entry) -> str:
    """A title is structure, so it is shown. Of a value, only its type is."""
    return literal(leaf.text, _KEY_CHARACTERS) if leaf.key.startswith("(title)") else _type(leaf.value)


def _type(value: object) -> str:
    if isinstance(value, list):
        return f"column of {_type(value[0] if value else None)}"
    if isinstance(value, str):
        return "date" if _ISO_DATE.fullmatch(value) else "text"
    return "empty" if value is None else "number"
