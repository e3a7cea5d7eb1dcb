"""Totals that stand outside the table of their parts: an invoice's Subtotal, the sum of several tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isclose

from ...core.sheets.figures import as_number
from ...core.sheets.sheet import Sheet
from ...core.trees.total_evidence import operands
from ...core.trees.tree import Table, Total
from .words import Claim, claim_of, is_subtotal

_MOST_TABLES = 20  # that one total is tried as the sum of


def with_subtotals(tables: list[Table]) -> Iterator[Table]:
    yield from tables[:1]
    for at, (above, table) in enumerate(pairwise(tables), 1):
        if table.kind == "form" and above.kind != "form" and _opens_with_total(table, above):
            parts: Sequence[int] = range(above.body.top, above.body.bottom + 1)
        else:
            parts = _totals_of_tables(table, tables[max(0, at - _MOST_TABLES) : at])
        totals = {**table.rows.totals, table.body.top: Total(parts)}
        yield replace(table, rows=replace(table.rows, totals=totals)) if parts else table


def totals_added(sheet: Sheet, row: int, column: int, totals: list[int]) -> list[int]:
    """The last two or more of the rows `totals`, if a cell is their sum."""
    stated, added = as_number(sheet.value(row, column), sheet.conventions), 0.0
    for count, line in enumerate(reversed(totals) if stated else (), 1):
        added += as_number(sheet.value(line, column), sheet.conventions) or 0.0
        if isclose(stated or 0.0, added, rel_tol=1e-6):
            return totals[-count:] if count > 1 else []
    return []


def _totals_of_tables(table: Table, earlier: list[Table]) -> list[int]:
    """The closing totals of earlier tables, if this one opens with their sum."""
    row, column = table.body.top, table.body.right
    if row in table.rows.totals or not _says_total(table):
        return []
    above = (other for other in earlier if other.body.bottom < row and column in other.columns.lines)
    closing = [other.body.bottom for other in above if other.body.bottom in other.rows.totals]
    return totals_added(table.sheet, row, column, closing)


def _first_label(table: Table) -> str:
    return "".join(header.label for header in table.row_path(table.body.top)[-1:])


def _says_total(table: Table) -> bool:
    return claim_of(_first_label(table)) in (Claim.NAMED, Claim.TOTAL)


def _opens_with_total(form: Table, above: Table) -> bool:
    sheet, row, column = form.sheet, form.body.top, form.body.left
    is_under = row > above.body.bottom and column in above.columns.lines
    if not is_under or above.rows.totals or not _says_total(form):
        return False
    if formula := sheet.formula(row, column):
        found = operands(formula, row, column, down=True)
        return found is not None and found[1] and any(span.start in above.body.rows for span in found[0])
    stated = as_number(sheet.value(row, column), sheet.conventions) or 0.0
    added = sum(as_number(sheet.value(line, column), sheet.conventions) or 0.0 for line in above.rows.lines)
    return isclose(stated, added, rel_tol=0.5 if is_subtotal(_first_label(form)) else 1e-6)
