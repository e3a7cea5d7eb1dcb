"""Dual-pathway association (algorithm 2): a table as text, row tree first and column tree first.

A line has a premise from the first tree, then each value with its attribute from the other. A row header
comes with the column headers over it, which is the paper's inverse retrieval.
"""

from collections.abc import Iterator

from ...core.models.grid_text import literal
from ...core.models.model import count_tokens
from ...core.models.nested_tree import address_from, caption_of
from ...core.run import Run
from ...core.trees.tree import Header, Path, Table


def fitting(lines: Iterator[str], run: Run) -> str:
    """The lines as one text. A table that does not fit is refused before the rest of it is written out."""
    kept, tokens, room = [], 0, run.context_size()
    for line in lines:
        kept.append(line)
        tokens += count_tokens(line)
        if tokens > room:
            run.require_fit(tokens, "Even the start of the table")
    return "\n".join(kept)


def heading(table: Table, home: str) -> str:
    """A table's titles and notes, which go with every line of it."""
    remarks = " ".join(_tagged(header, home) for header in (*table.titles, *table.notes))
    return f"Table {table.area.a1 if table.sheet.name == home else table.area} {remarks}".strip()


def row_first(table: Table, home: str) -> Iterator[str]:
    attributes = {column: _attribute(table.column_path(column)) for column in table.columns.lines}
    for row in table.rows.lines:
        values = (_value(table, row, column, attribute, home) for column, attribute in attributes.items())
        yield _line(_premise(table, table.row_path(row), home, captions=True), values)


def column_first(table: Table, home: str) -> Iterator[str]:
    """The columns of row headers come too: in this direction they are leaves."""
    attributes = {row: _attribute(table.row_path(row)) for row in table.rows.lines}
    for column in (*(key for key in table.rows.keys if table.column_path(key)), *table.columns.lines):
        is_key = column in table.rows.keys
        values = (
            _value(table, row, column, "" if is_key else each, home) for row, each in attributes.items()
        )
        yield _line(_premise(table, table.column_path(column), home, captions=False), values)


def _line(premise: str, values: Iterator[str]) -> str:
    return f"{premise or '(no header)'}: {'; '.join(dict.fromkeys(values))}"


def _premise(table: Table, path: Path, home: str, *, captions: bool) -> str:
    parts, captioned = [], set()
    for header in reversed(path):
        caption = caption_of(table, header) if captions else ""
        parts.append(
            (f"{literal(caption)}=" if caption and caption not in captioned else "") + _tagged(header, home)
        )
        captioned.add(caption)
    return " > ".join(reversed(parts))


def _attribute(path: Path) -> str:
    return " > ".join(literal(header.label) for header in path)


def _value(table: Table, row: int, column: int, attribute: str, home: str) -> str:
    cell = table.source(row, column)
    text = table.sheet.text(cell.row, cell.column)
    value = f"{literal(text) if text else 'null'}@{address_from(cell, home)}"
    return f"{attribute} = {value}" if attribute else value


def _tagged(header: Header, home: str) -> str:
    return literal(header.label) + (f"@{address_from(header.cell, home)}" if header.cell else "")
