"""Formulas that reduce a selection: to one figure, or to one figure for each group."""

from collections.abc import Callable

import numpy as np

from ...sheets.address import Area, Cell
from ..conditions import date_parts
from ..execute import Executor
from ..grouping import period_name
from ..plan import Group, Select
from ..series import Series
from ..strip import Strip
from .conditions import PARTS, are_plain_keys
from .ranges import Span, with_only_figures
from .terms import NoFormulaError, call, column_of, has_wildcards, is_clean, trimmed

FUNCTIONS = {
    "sum": "SUM",
    "count": "COUNT",
    "mean": "AVERAGE",
    "median": "MEDIAN",
    "stdev": "STDEV",
    "min": "MIN",
    "max": "MAX",
}
_WITH_CRITERIA = {"sum": "SUMIFS", "mean": "AVERAGEIFS"}
MOST_ARGUMENTS = 254
_WRITTEN_WITH_PLUS = 4
# Up to this many rows, groups are found from the field's own cells, so a new label is noticed.
# That takes Excel time in the square of the rows; past it, the formula names today's labels.
_ROWS_GROUPED_LIVE = 2_000


def aggregate(op: str, select: Select, spans: list[Span], cell: Callable[[Cell], str]) -> str:
    """`cell` gives the formula for one cell's value."""
    if op == "count":
        return _count(select, spans)
    if op == "distinct":
        return _distinct(spans)
    if not all(np.isnan(span.piece.strip.numbers).all() for span in spans):
        # To Excel a date is a number like any other.
        spans = [span.without(~np.isnan(span.piece.strip.days)) for span in spans]
        spans = [span for span in spans if span.kept.any()]
    strips = [span.piece.strip for span in spans]
    if any((strip.borrows and select.where) or _has_typed_dates(strip) for strip in strips):
        raise NoFormulaError
    if all(strip.area.size == 1 for strip in strips) and not any(span.tests for span in spans):
        if not all(is_clean(strip) and not strip.borrows for strip in strips):
            raise NoFormulaError
        if (
            op == "sum"
            and 1 < len(spans) <= _WRITTEN_WITH_PLUS
            and all(s.numbers[0] >= -np.inf for s in strips)
        ):
            return "(" + "+".join(cell(strip.area.first) for strip in strips) + ")"
    if any(strip.borrows and not _holds_its_own(strip) for strip in strips):
        raise NoFormulaError
    if all(map(is_clean, strips)):
        if not any(span.tests for span in spans):
            runs = [run for span in spans for run in span.runs()]
            if len(runs) <= MOST_ARGUMENTS:
                return call(FUNCTIONS[op], *runs)
        elif all(span.criteria for span in spans) and (op == "sum" or (op == "mean" and len(spans) == 1)):
            return _added([call(_WITH_CRITERIA[op], span.cells, *span.criteria or ()) for span in spans])
    return call("SUMPRODUCT", call(FUNCTIONS[op], *(with_only_figures(span).figures() for span in spans)))


def _added(terms: list[str]) -> str:
    return terms[0] if len(terms) == 1 else f"({'+'.join(terms)})"


def _has_typed_dates(strip: Strip) -> bool:
    if str not in strip.types or not np.isnan(strip.numbers).all():
        return False
    return bool((strip.of_type(str) & ~np.isnan(strip.days)).any())


def _holds_its_own(strip: Strip) -> bool:
    """Whether every merged value of the strip is held by a cell of the strip."""
    area: Area = strip.area
    return bool((strip.rows >= area.top).all() and (strip.columns >= area.left).all())


def _without_marks(span: Span) -> Span:
    """Less the cells that hold a mark such as "n/a", which Excel would count."""
    strip = span.piece.strip
    return span.without(strip.missing & strip.of_type(str))


def _count(select: Select, spans: list[Span]) -> str:
    if not select.where:
        runs = [run for span in spans for run in _without_marks(span).runs()]
        if len(runs) > MOST_ARGUMENTS or not all(_holds_its_own(span.piece.strip) for span in spans):
            raise NoFormulaError
        return call("COUNTA", *runs)
    if any(span.piece.strip.borrows and not span.piece.holds_labels for span in spans):
        raise NoFormulaError
    return _added([_count_chosen(span) for span in spans])


def _count_chosen(span: Span) -> str:
    if span.criteria:
        return call("COUNTIFS", *span.criteria)
    return f"SUMPRODUCT(1*{span.mask or f'({span.steps}>0)'})"


def _keys(span: Span, strip: Strip) -> str:
    """A field as text that Excel tells apart just as the executor does."""
    texts = [value for value in strip.distinct if value is not None]
    spellings = {trimmed(str(text)).lower() for text in texts}
    plain = all(isinstance(text, str | int) for text in texts)
    if len(spellings) != len(set(strip.labels) - {""}) or not (plain or span.piece.strip is strip):
        raise NoFormulaError
    return call("TRIM", span.reference(strip))


def _distinct(spans: list[Span]) -> str:
    span, strip = _without_marks(spans[0]), spans[0].piece.strip
    labels = strip.labels
    awkward = has_wildcards("".join(labels)) or any(len(label) > 255 or label[:1] == "#" for label in labels)
    if (
        len(spans) > 1
        or span.stop - span.start == 1
        or awkward
        or (strip.borrows and (span.tests or not _holds_its_own(strip)))
    ):
        raise NoFormulaError
    keys = _keys(span, strip)
    keys = f'IF({span.mask},{keys},"")' if span.mask else keys
    return f'SUMPRODUCT(({keys}<>"")*(MATCH({keys},{keys},0)={span.steps}))'


def group_totals(
    group: Group, span: Span, items: Series, executor: Executor, *, repeats: bool
) -> tuple[str, str]:
    """The groups' figures and their labels, as two arrays. With `repeats`, a group may come many times."""
    if group.op not in ("sum", "count", "mean"):
        raise NoFormulaError
    strip, part = span.beside(group.by), group.by and group.by.part
    cells, names = span.reference(strip), [_stored(name, executor) for name in items.names or ()]
    labels = column_of(names)
    if part:
        if _has_typed_dates(strip):
            raise NoFormulaError
        parts = np.unique(np.nan_to_num(date_parts(strip.days, part)))
        numbers = {period_name(part, number): number for number in parts}
        keys = f"IF(ISNUMBER({cells}),{PARTS[part].format(cells)},0)"
        return _by_matrix(group.op, span, column_of(numbers[str(name)] for name in names), keys), labels
    if span.criteria is None or not is_clean(span.piece.strip) or not are_plain_keys(strip):
        return _by_matrix(group.op, span, column_of(map(str, names)), _keys(span, strip)), labels
    complete = not (span.tests or strip.missing.any() or np.isnan(span.piece.strip.numbers).any())
    if repeats and complete and span.stop - span.start <= _ROWS_GROUPED_LIVE:
        labels = cells
    if group.op == "count":
        return call("COUNTIFS", *span.criteria, cells, labels), labels
    return call(_WITH_CRITERIA[group.op], span.cells, *span.criteria, cells, labels), labels


def _stored(name: Cell | str, executor: Executor) -> str | int:
    value = name if isinstance(name, str) else executor.tree(name.sheet).sheet.value(name.row, name.column)
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise NoFormulaError
    return trimmed(value) if isinstance(value, str) else value


def _by_matrix(op: str, span: Span, wanted: str, keys: str) -> str:
    """A row of ones and zeros for each wanted key, times the column of figures."""

    def total(figures: str) -> str:
        if span.piece.down:
            return f"MMULT(1*({wanted}=TRANSPOSE({keys})),{figures})"
        return f"MMULT(1*({wanted}={keys}),TRANSPOSE({figures}))"

    if op == "count":
        return total(f"1*{span.mask or f'({span.steps}>0)'}")
    span = with_only_figures(span)
    sums = total(span.figures("0"))
    counts = total(f"1*ISNUMBER({span.figures()})")
    return sums if op == "sum" else f'IFERROR({sums}/{counts},"")'
