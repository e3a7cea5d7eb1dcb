"""What an answer counted, left out or assumed."""

from collections.abc import Iterator

import numpy as np

from ..plans.conditions import are_hidden
from ..plans.execute import Executor
from ..plans.pieces import Piece
from ..plans.plan import Aggregate, Arithmetic, Group, Plan, Rank, Select, children, conditions_of, walk
from ..plans.series import NOWHERE, unpack
from ..plans.strip import Ints, Mask
from ..sheets.address import Cell
from ..sheets.dates import disputed_year
from ..sheets.figures import as_date, as_number, doubt_about
from ..sheets.values import ErrorValue
from ..trees.wrong_totals import problem_at
from ..wording import counted
from .citations import LISTED_ONE_BY_ONE, paths_at

_NAMED = 3
_NOTE_LENGTH = 200


def notes_on(plan: Plan, cited: Ints, executor: Executor) -> list[str]:
    notes = list(_on_pairs(plan, executor))
    for each in walk(plan):
        if isinstance(each, Aggregate | Group | Rank) and isinstance(each.of, Select):
            needs_figures = isinstance(each, Rank) or each.op not in ("count", "distinct")
            notes += _on_selection(each.of, executor, needs_figures=needs_figures)
        if isinstance(each, Rank):
            extra = len(executor.items(each)) - each.count
            notes += [f"{extra + 1} values tie, and all are given."] if extra > 0 else []
    if isinstance(plan, Select) and (absent := len(executor.items(plan)) - len(executor.evaluate(plan))):
        notes.append(f"Left out {counted(absent, 'cell')} with no value.")
    if len(cited) <= LISTED_ONE_BY_ONE:
        for key in cited:
            notes += _on_cell(unpack(executor.workbook, key), executor)
    return notes


def _named(chosen: list[tuple[Piece, Mask]]) -> tuple[int, str]:
    """How many cells are chosen, and the first few addresses."""
    count = sum(int(mask.sum()) for _, mask in chosen)
    cells = [
        Cell("", int(piece.places[0][i]), int(piece.places[1][i])).a1
        for piece, mask in chosen
        for i in np.flatnonzero(mask)[:_NAMED]
    ]
    return count, ", ".join(cells[:_NAMED]) + (", …" if count > _NAMED else "")


def _on_pairs(plan: Plan, executor: Executor, *, told: bool = False) -> Iterator[str]:
    """The records that arithmetic, item by item, has no result for. Its outermost step tells of them all."""
    if isinstance(plan, Arithmetic) and not told:
        items = executor.items(plan)
        if len(skipped := np.flatnonzero(items.missing)):
            cells = [_culprit(items.sources_of(i), executor).a1 for i in skipped[:_NAMED]]
            named = ", ".join(cells) + (", …" if len(skipped) > _NAMED else "")
            yield f"Left out {counted(len(skipped), 'record')} with a value missing or unusable ({named})."
    for child in children(plan):
        yield from _on_pairs(child, executor, told=isinstance(plan, Arithmetic))


def _culprit(operands: Ints, executor: Executor) -> Cell:
    """The first operand that is neither a figure nor a date, or else the last, as a zero divisor is."""
    for key in operands[operands != NOWHERE]:
        cell = unpack(executor.workbook, key)
        sheet = executor.tree(cell.sheet).sheet
        value = sheet.value(cell.row, cell.column)
        if as_number(value, sheet.conventions) is None and as_date(value, sheet.conventions) is None:
            break
    return cell


def _on_selection(select: Select, executor: Executor, *, needs_figures: bool) -> Iterator[str]:
    pieces = executor.pieces(select)
    chosen = [(piece, executor.met(piece, select)) for piece in pieces]
    if select.where:
        records = sum(int(piece.kept.sum()) for piece in pieces)
        passed = sum(int(met.sum()) for _, met in chosen)
        yield f"{passed:,} of {counted(records, 'record')} met the conditions."
    count, cells = _named([(piece, piece.totals) for piece in pieces])
    if count:
        yield f"Left out {counted(count, 'total')} ({cells}), so that nothing counts twice."
    count, cells = _named([(p, ~p.kept & ~p.totals & ~np.isnan(p.strip.numbers)) for p in pieces])
    if count and needs_figures:
        yield f"Left out {counted(count, 'figure')} in heading lines ({cells})."
    if needs_figures:
        yield from _on_figures(chosen)
    yield from _on_hidden(select, chosen)


def _on_figures(chosen: list[tuple[Piece, Mask]]) -> Iterator[str]:
    blank, errors, words, typed = [], [], [], []
    for piece, met in chosen:
        strip = piece.strip
        blank.append((piece, met & strip.missing))
        if strip.types & {str, ErrorValue}:
            figure = ~np.isnan(strip.numbers)
            error = strip.of_type(ErrorValue)
            errors.append((piece, met & error))
            words.append((piece, met & ~figure & np.isnan(strip.days) & ~strip.missing & ~error))
            typed.append((piece, met & figure & strip.of_type(str)))
    for found, sentence in (
        (blank, "Left out {} with no value ({})."),
        (errors, "Left out {} with an error ({})."),
        (words, "Left out {} with text that is no figure ({})."),
        (typed, "Counted {} with a figure typed as text ({})."),
    ):
        count, cells = _named(found)
        if count:
            yield sentence.format(counted(count, "cell"), cells)


def _on_hidden(select: Select, chosen: list[tuple[Piece, Mask]]) -> Iterator[str]:
    only_visible = any(condition.test == "visible" for condition in conditions_of(select))
    hidden = []
    for piece, met in chosen:
        sheet, (rows, columns) = piece.strip.sheet, piece.places
        if sheet.hidden_rows or sheet.hidden_columns:
            unseen = are_hidden(sheet, rows, columns)
            hidden.append((piece, unseen & (piece.kept if only_visible else met & ~piece.strip.missing)))
    count, cells = _named(hidden)
    if count:
        verb = "Left out" if only_visible else "Counted"
        yield f"{verb} {counted(count, 'hidden or filtered cell')} ({cells})."


def _on_cell(cell: Cell, executor: Executor) -> Iterator[str]:
    """A text that reads two ways, a total that is off, and the footnotes on a cell and its headers."""
    tree = executor.tree(cell.sheet)
    if doubt := doubt_about(tree.sheet.value(cell.row, cell.column), tree.sheet.conventions):
        yield f"In {cell.a1}, {doubt}"
    value = tree.sheet.value(cell.row, cell.column)
    if isinstance(value, str) and (year := disputed_year(value)) and as_date(value, tree.sheet.conventions):
        yield f"In {cell.a1}, the year {year} is read as 20{year}."
    if problem := problem_at(tree, cell):
        yield problem
    table = tree.table_at(cell.row, cell.column)
    if table is None or not table.footnotes:
        return
    headers = [header.cell for path in paths_at(table, cell.row, cell.column) for header in path]
    for marked in (cell, *headers):
        for note in table.footnotes.get(marked, ()) if marked else ():
            yield f"Footnote in {note.cell.a1 if note.cell else 'the sheet'}: {note.label[:_NOTE_LENGTH]}"
