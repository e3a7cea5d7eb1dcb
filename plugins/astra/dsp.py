"""Direct semantic parsing (section 3.2.2): the model writes the tree out, and we find each text's cell."""

from collections import defaultdict
from functools import partial
from typing import Any

from ...core.models.assemble import Placed, header_at, span_of
from ...core.models.grid_text import grid_text
from ...core.models.nested_tree import JOINER
from ...core.models.prompting import load_prompt
from ...core.plans.strip import label_of
from ...core.run import Run
from ...core.sheets.address import Area, Cell
from ...core.sheets.figures import as_number
from ...core.sheets.sheet import Sheet
from ...core.trees.tree import Header, Path
from .draft import Draft, Revision, entries_in
from .schema import Schema

_FAR = 10**9


def synthesise(sheet: Sheet, schema: Schema, revision: Revision, run: Run) -> Draft:
    grid, described = grid_text(sheet, looks=True), schema.describe(addresses=False)
    prompt = load_prompt(__file__, "dsp", grid=grid, schema=described, faults=revision.faults)
    run.require_fit(prompt)
    grounder = _Grounder(sheet, schema.keys, {leaf.cell for leaf in revision.kept.leaves})
    draft = Draft(list(revision.kept.leaves))
    for keys, value in run.ask(prompt, entries_in):
        if leaf := grounder.place(keys, value):
            draft.leaves.append(leaf)
        elif value not in (None, ""):
            draft.invented.append(str(value))
    return draft


class _Grounder:
    """Of the cells that hold a value, takes the free one that best lines up with the value's keys."""

    def __init__(self, sheet: Sheet, keys: tuple[int, ...], taken: set[Cell]) -> None:
        self.sheet = sheet
        self.keys = keys
        self.taken = taken
        self.spans: dict[object, list[Area]] = defaultdict(list)
        for row, column, value in sheet.filled():
            text = sheet.text(row, column)
            forms = {label_of(text), label_of(value), self._figure(value), self._figure(text)}
            for form in forms - {None, ""}:
                self.spans[form].append(span_of(sheet, Cell(sheet.name, row, column)))

    def _figure(self, value: Any) -> float | None:
        number = as_number(value, self.sheet.conventions)
        return None if number is None or abs(number) > 1e300 else round(number, 9)

    def place(self, keys: tuple[str, ...], value: Any) -> Placed | None:
        parts = [part for key in keys for part in self._parts(key)]
        homes = [self.spans.get(label_of(part), []) for part in parts]
        cells = self._blanks(keys) if value in (None, "") else self._holding(value)
        if not cells:
            return None
        lines = [
            ({r for s in spans for r in s.rows}, {c for s in spans for c in s.columns}) for spans in homes
        ]

        def fit(cell: Cell) -> tuple[int, bool]:
            in_line = sum(cell.row in rows or cell.column in columns for rows, columns in lines)
            return -in_line, cell in self.taken

        best = min(map(fit, cells))
        rivals = [cell for cell in cells if fit(cell) == best]
        cell = min(rivals, key=lambda cell: (_strays(cell, homes), cell))
        self.taken.add(cell)
        return Placed(cell, self._path(cell, keys))

    def _holding(self, value: Any) -> list[Cell]:
        spans = [*self.spans.get(label_of(value), ()), *self.spans.get(self._figure(value), ())]
        return [span.first for span in spans]

    def _blanks(self, keys: tuple[str, ...]) -> list[Cell]:
        """Where a null may be: under its own key, and beside the nearest key outside that."""
        found = [spans for key in keys if (spans := self.spans.get(label_of(self._parts(key)[-1])))]
        if len(found) < 2:
            return []
        crossings = ((row, column) for row in found[-2] for column in found[-1])
        places = ((row.top, column.left) for row, column in crossings if column.top < row.top)
        return [Cell(self.sheet.name, *place) for place in places if not header_at(self.sheet, *place).label]

    def _parts(self, key: str) -> list[str]:
        """A qualified key's texts. A cell's own text may hold the joiner, so the longest match wins."""
        pieces, parts = key.split(JOINER), []
        while pieces:
            sizes = range(len(pieces), 0, -1)
            size = next((n for n in sizes if label_of(JOINER.join(pieces[:n])) in self.spans), 1)
            parts.append(JOINER.join(pieces[:size]))
            pieces = pieces[size:]
        return parts

    def _path(self, leaf: Cell, keys: tuple[str, ...]) -> Path:
        """From the leaf outwards, so that a text that comes twice in a path gets two cells."""
        path: list[Header] = []
        for depth, key in enumerate(reversed(keys)):
            likelihood = self._as_column_header if depth == 0 and len(keys) > 1 else self._as_row_header
            for part in reversed(self._parts(key)):
                spans = self.spans.get(label_of(part), [])
                if free := [s for s in spans if s.first != leaf and all(s.first != h.cell for h in path)]:
                    best = min(free, key=partial(likelihood, leaf))
                    path.append(header_at(self.sheet, best.top, best.left))
                elif not spans:
                    path.append(Header(None, part))
        return tuple(reversed(path))

    def _as_row_header(self, leaf: Cell, span: Area) -> tuple[object, ...]:
        rows, columns = _distance(leaf, span)
        is_key = span.left in self.keys and leaf.row in span.rows
        return not is_key, rows == _FAR, span.left >= leaf.column, rows, columns

    def _as_column_header(self, leaf: Cell, span: Area) -> tuple[object, ...]:
        """A leaf's own key stands above it, unless it is the label right beside it on a form."""
        rows, columns = _distance(leaf, span)
        beside, in_margin = leaf.row in span.rows, span.left in self.keys
        on_form = beside and span.right + 1 == leaf.column and not in_margin
        return not on_form, rows == _FAR, beside, in_margin and columns > 0, columns, rows


def _distance(leaf: Cell, span: Area) -> tuple[int, int]:
    """A header is on the leaf's row, or else above it and not to its right: the nearer the likelier."""
    if leaf.row in span.rows:
        return (0 if span.left < leaf.column else _FAR), abs(leaf.column - span.left)
    if span.top > leaf.row or span.left > leaf.column:
        return _FAR, abs(leaf.row - span.top)
    return leaf.row - span.bottom, max(0, leaf.column - span.right)


def _strays(leaf: Cell, homes: list[list[Area]]) -> int:
    """How many of the keys stand only where no header of this cell could."""
    return sum(all(_distance(leaf, span)[0] == _FAR for span in spans) for spans in homes if spans)
