"""The rows of a long list whose formulas sum other rows, found without parsing a formula for every row."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from ...core.sheets.sheet import Sheet
from ...core.trees.total_evidence import operands

_MOST_PARSED = 2_000  # rows with formulas; of more, only those whose figures look like sums are parsed
_COLUMNS_ADDED = 2


def summing_rows(sheet: Sheet, usual: tuple[type, ...]) -> Iterator[int]:
    """Each such row, and the first and last rows of what it sums. `usual` are the types of a record."""
    formulas = sheet.formulas
    rows: Iterable[int] = formulas
    if len(formulas) > _MOST_PARSED:
        columns = [at for at, kind in enumerate(usual) if kind in (int, float)][-_COLUMNS_ADDED:]
        rows = {row for at in columns for row in _adding_up(sheet, at)}
    for row in rows:
        for column, formula in formulas.get(row, {}).items():
            if found := operands(formula, row, column, down=True):
                yield row
                yield from (end for span in found[0] for end in (span[0], span[-1]))
                break


def _adding_up(sheet: Sheet, at: int) -> Iterator[int]:
    """The rows whose figure at this position may be the sum of a run straight above it."""
    values = (row[at] if at < len(row) else None for row in sheet.rows.values())
    figures = [value if isinstance(value, int | float) else 0 for value in values]
    running = [round(added, 3) for added in accumulate(figures, initial=0.0)]
    reached = set(running)
    for number, figure, before in zip(sheet.rows, figures, running, strict=False):
        if figure and round(before - figure, 3) in reached:
            yield number
