"""The text around tables: which of it is a title or a note, and what each footnote qualifies."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from ...core.answers.unit_labels import is_unit, unit_in_text
from ...core.sheets.address import Cell
from ...core.sheets.values import folded
from ...core.trees.tree import Header, Path, Table
from .blocks import Block
from .grid import MARK, Grid, Kind, Row
from .words import is_note, mark_of

_LONGEST_TITLE = 160  # characters; a longer line, unless it is the first, is a preamble
_MOST_INHERITED = 6
_CLOSING_MARKS = re.compile(r"(?:\s*(?:[(\[]\w{1,2}[)\]]|[*†‡§]+|[¹²³⁴⁵⁶⁷⁸⁹]),?){1,4}:?$|(?<=[^\W\d]{4})\d$")
_MARK = re.compile(r"[*†‡§]+|[¹²³⁴⁵⁶⁷⁸⁹]|\w{1,2}")
_LONGEST_MARKS = 24  # characters at a label's end that are searched for marks

Footnotes = dict[str, Path]  # by mark


def with_remarks(grid: Grid, found: Sequence[tuple[Block, Table]]) -> Iterator[Table]:
    """Each table with its titles, notes, footnotes and unit. The sheet's heading serves them all."""
    blocks = list(dict(found))
    lines = _lines_above(grid, blocks)
    notes = {block: _footnotes(grid, block.below) for block in blocks}
    closing = {mark: note for own in notes.values() for mark, note in own.items()}
    for block, table in found:
        preamble = dict.fromkeys(line for line in lines[block][1:] if _is_preamble(grid, line))
        titles = _headers(grid, [line for line in lines[block] if line not in preamble]) + table.titles
        said = (*titles[::-1], *_headers(grid, preamble), *_corner(table))
        unit = next(filter(None, (unit_in_text(header.label) for header in said)), "")
        yield replace(
            table,
            titles=titles,
            notes=table.notes + _headers(grid, [*preamble, *block.below]),
            footnotes={**table.footnotes, **_qualified(grid, block, table, titles, closing | notes[block])},
            unit=unit or _closing_unit(grid, block),
        )


def _headers(grid: Grid, lines: Iterable[Row]) -> Path:
    return tuple(grid.header(line.number, column) for line in lines for column in line.cells)


def _is_preamble(grid: Grid, line: Row) -> bool:
    text = grid.text(line, line.first)
    return len(text) > _LONGEST_TITLE or is_note(text)


def _lines_above(grid: Grid, blocks: list[Block]) -> dict[Block, list[Row]]:
    """Each block's own lines after the sheet's heading. One that touches the last block shares its lines."""
    heading = _heading(grid, blocks)[:_MOST_INHERITED] if blocks else []
    lines = {block: block.above for block in blocks[:1]}
    for before, block in pairwise(blocks):
        top = (block.above or block.header or block.body)[0]
        if not block.above and top.number == before.body[-1].number + 1:
            lines[block] = lines[before][-_MOST_INHERITED:]
        else:
            lines[block] = [*(line for line in heading if line.number < top.number), *block.above]
    return lines


def _heading(grid: Grid, blocks: list[Block]) -> list[Row]:
    """The lines at the top of the sheet, without those that name the first table alone."""
    first = blocks[0]
    lines, top = first.above, (first.header or first.body)[0]
    peer = next((block.above for block in blocks[1:] if block.above), None)
    if not peer or not lines or first.is_form:
        return lines
    is_alike = grid.look(lines[-1], lines[-1].first) == grid.look(peer[-1], peer[-1].first)
    if grid.gap(lines[-1], top) and not (is_alike and len(lines) > 1):
        return lines
    alike = takewhile(lambda pair: pair[0].cells == pair[1].cells, zip(lines[::-1], peer[::-1], strict=False))
    own = sum(1 for _ in alike) if len(lines) == len(peer) else 1
    return lines[: -max(1, own)]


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
            marks += _typed_marks(value.strip(), grid.kind_of(value))
        if cited := tuple(header for mark in dict.fromkeys(marks) for header in notes.get(folded(mark), ())):
            found[Cell(sheet.name, row, column)] = cited
    return found


def _typed_marks(text: str, kind: Kind | None) -> list[str]:
    if len(text) <= 3 and not any(map(str.isdigit, text)):
        return [text.strip("()[]")] if kind is MARK else []
    match = _CLOSING_MARKS.search(text, max(0, len(text) - _LONGEST_MARKS))
    is_negative = match is not None and match.start() == 0
    return _MARK.findall(match[0]) if match and not is_negative else []
