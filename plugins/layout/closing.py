"""The figure that opens the block under an invoice's lines, which is their total though it is in a form."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import isclose

from ...core.figures import as_number
from ...core.sums import operands
from ...core.tree import Table, Total
from .words import Claim, claim_of, is_subtotal


def with_subtotals(tables: list[Table]) -> Iterator[Table]:
    yield from tables[:1]
    for above, table in pairwise(tables):
        if table.kind == "form" and above.kind != "form" and _opens_with_total(table, above):
            total = Total(range(above.body.top, above.body.bottom + 1))
            yield replace(table, rows=replace(table.rows, totals={table.body.top: total}))
        else:
            yield table


def _opens_with_total(form: Table, above: Table) -> bool:
    sheet, row, column = form.sheet, form.body.top, form.body.left
    label = "".join(header.label for header in form.row_path(row)[-1:])
    is_under = row > above.body.bottom and column in above.columns.lines
    if not is_under or above.rows.totals or claim_of(label) not in (Claim.NAMED, Claim.TOTAL):
        return False
    if formula := sheet.formula(row, column):
        found = operands(formula, row, column, down=True)
        return found is not None and found[1] and any(span.start in above.body.rows for span in found[0])
    stated = as_number(sheet.value(row, column), sheet.conventions) or 0.0
    added = sum(as_number(sheet.value(line, column), sheet.conventions) or 0.0 for line in above.rows.lines)
    return isclose(stated, added, rel_tol=0.5 if is_subtotal(label) else 1e-6)
