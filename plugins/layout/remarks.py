"""The text around tables: which of it is a title or a note, and what each footnote qualifies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ...core.address import Cell
from ...core.tree import Header, Path, Table
from ...core.values import folded
from .blocks import Block
from .grid import Grid, Row
from .units import is_unit, unit_in_text
from .words import is_note, mark_of

_LONGEST_TITLE = 160  # characters; a longer line, unless it is the first, is a preamble
_MOST_INHERITED = 6
_CLOSING_MARKS = re.compile(r"(?:\s*(?:[(\[]\w{1,2}[)\]]|[*†‡§]+|[¹²³⁴⁵⁶⁷⁸⁹]),?){1,4}:?$|(?<=[^\W\d]{4})\d$")
_MARK = re.compile(r"[*†‡§]+|[¹²³⁴⁵⁶⁷⁸⁹]|\w{1,2}")
_LONGEST_MARKS = 24  # characters at a label's end that are searched for marks

Footnotes = dict[str, Path]  # by mark


def with_remarks(grid: Grid, found: Sequence[tuple[Block, Table]]) -> Iterator[Table]:
    """Each table with its titles, notes, footnotes and unit. The sheet's heading serves them all."""
    if not found:
        return
    first = found[0][0]
    notes = {block: _footnotes(grid, block.below) for block in dict(found)}
    closing = {mark: note for own in notes.values() for mark, note in own.items()}
    for block, table in found:
        lines = [*(_inherited(grid, first, block) if block is not first else ()), *block.above]
        preamble = [line for at, line in enumerate(lines) if at and _is_preamble(grid, line)]
        titles = _headers(grid, [line for line in lines if line not in preamble]) + table.titles
        said = (*titles[::-1], *_headers(grid, preamble), *_corner(table))
        yield replace(
            table,
            titles=titles,
            notes=_headers(grid, [*preamble, *block.below]),
            footnotes=_qualified(grid, block, table, titles, closing | notes[block]),
            unit=next(filter(None, (unit_in_text(header.label) for header in said)), "")
            or _closing_unit(grid, block),
        )


def _headers(grid: Grid, lines: Sequence[Row]) -> Path:
    return tuple(grid.header(line.number, column) for line in lines for column in line.cells)


def _is_preamble(grid: Grid, line: Row) -> bool:
    text = grid.text(line, line.first)
    return len(text) > _LONGEST_TITLE or is_note(text)


def _inherited(grid: Grid, first: Block, block: Block) -> list[Row]:
    """The lines at the top of the sheet, without the one that names the first table alone."""
    top = (block.above or block.header or block.body)[0].number
    lines = [line for line in first.above if line.number < top]
    if block.above and lines and lines[-1] is first.above[-1] and not first.is_form:
        rows = [*lines, (first.header or first.body)[0]]
        gaps = [at for at, (a, b) in enumerate(pairwise(rows), 1) if grid.gap(a, b)]
        is_peer = grid.look(lines[-1], lines[-1].first) == grid.look(block.above[-1], block.above[-1].first)
        own = len(block.above) if is_peer and len(lines) == len(block.above) else 1
        lines = lines[: gaps[-1]] if gaps and not (is_peer and gaps[-1] == len(lines) > 1) else lines[:-own]
    return lines[:_MOST_INHERITED]


def _corner(table: Table) -> Iterator[Header]:
    """The captions over the labels, if they give a unit: "$ million"."""
    captions = (header for key in table.rows.keys for header in table.columns.paths.get(key, ()))
    return (header for header in captions if is_unit(header.label))


def _closing_unit(grid: Grid, block: Block) -> str:
    """A unit under the table counts only if the line says nothing else: "All amounts in EUR"."""
    texts = (grid.text(line, line.first) for line in block.below)
    return next((unit_in_text(text) for text in texts if is_unit(text)), "")


def _footnotes(grid: Grid, lines: Sequence[Row]) -> Footnotes:
    found: Footnotes = {}
    for line in lines:
        headers = _headers(grid, [line])
        text = " ".join(header.label for header in headers)
        raised = grid.sheet.marks.get((line.number, line.first), "")
        if mark := mark_of(text) or folded(raised) or (text.split()[0] if text.startswith("..") else ""):
            found.setdefault(mark, headers)
    return found


def _qualified(grid: Grid, block: Block, table: Table, titles: Path, notes: Footnotes) -> dict[Cell, Path]:
    """The cells that carry the mark of a footnote."""
    if not notes:
        return {}
    sheet, area = grid.sheet, table.area
    places = [
        (row.number, c)
        for row in (*block.header, *block.body)
        for c in row.cells
        if area.left <= c <= area.right
    ]
    places += [title.cell[1:] for title in titles if title.cell]
    found = {}
    for row, column in places:
        value = sheet.value(row, column)
        marks = _MARK.findall(sheet.marks.get((row, column), ""))
        if isinstance(value, str):
            marks += _typed_marks(value.strip())
        if cited := tuple(header for mark in dict.fromkeys(marks) for header in notes.get(folded(mark), ())):
            found[Cell(sheet.name, row, column)] = cited
    return found


def _typed_marks(text: str) -> list[str]:
    if len(text) <= 3 and not any(map(str.isdigit, text)):
        return [text.strip("()[]")]
    match = _CLOSING_MARKS.search(text, max(0, len(text) - _LONGEST_MARKS))
    is_negative = match is not None and match.start() == 0
    return _MARK.findall(match[0]) if match and not is_negative else []
