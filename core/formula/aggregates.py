"""Formulas that reduce a selection: to one figure, or to one figure for each group."""

from collections.abc import Callable

import numpy as np

from ..address import Area, Cell
from ..conditions import date_parts
from ..execute import Executor
from ..figures import is_missing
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
    "distinct": "COUNT",
    "mean": "AVERAGE",
    "median": "MEDIAN",
    "min": "MIN",
    "max": "MAX",
}
_WITH_CRITERIA = {"sum": "SUMIFS", "mean": "AVERAGEIFS"}
_MOST_ARGUMENTS = 254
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
            if len(runs) <= _MOST_ARGUMENTS:
                return call(FUNCTIONS[op], *runs)
        elif all(span.criteria for span in spans) and (op == "sum" or (op == "mean" and len(spans) == 1)):
            return _added([call(_WITH_CRITERIA[op], span.cells, *span.criteria or ()) for span in spans])
    return call("SUMPRODUCT", call(FUNCTIONS[op], *(with_only_figures(span).figures() for span in spans)))


def _added(terms: list[str]) -> str:
    return terms[0] if len(terms) == 1 else f"({'+'.join(terms)})"


def _has_typed_dates(strip: Strip) -> bool:
    if str not in strip.types or not np.isnan(strip.numbers).all():
        return False
    return bool((strip.where(lambda value: isinstance(value, str)) & ~np.isnan(strip.days)).any())


def _holds_its_own(strip: Strip) -> bool:
    """Whether every merged value of the strip is held by a cell of the strip."""
    area: Area = strip.area
    return bool((strip.rows >= area.top).all() and (strip.columns >= area.left).all())


def _without_marks(span: Span) -> Span:
    """Less the cells that hold a mark such as "n/a", which Excel would count."""
    return span.without(span.piece.strip.where(lambda value: value is not None and is_missing(value)))


def _count(select: Select, spans: list[Span]) -> str:
    if not select.where:
        runs = [run for span in spans for run in _without_marks(span).runs()]
        if len(runs) > _MOST_ARGUMENTS or not all(_holds_its_own(span.piece.strip) for span in spans):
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
    awkward = any(has_wildcards(label) or len(label) > 255 or label.startswith("#") for label in strip.labels)
    if len(spans) > 1 or awkward or (strip.borrows and (span.tests or not _holds_its_own(strip))):
        raise NoFormulaError
    keys = _keys(span, strip)
    keys = f'IF({span.mask},{keys},"")' if span.mask else keys
    return f'SUMPRODUCT(({keys}<>"")*(MATCH({keys},{keys},0)={span.steps}))'


def group_totals(
    group: Group, span: Span, items: Series, executor: Executor
) -> tuple[str, Callable[[str], str]]:
    """The groups' figures as one array, and the formula for the label at a position in it."""
    if group.op not in ("sum", "count", "mean"):
        raise NoFormulaError
    strip, part = span.beside(group.by), group.by and group.by.part
    cells, names = span.reference(strip), [executor.name_text(name) for name in items.names or ()]
    labels = column_of(map(trimmed, names))
    if not part and span.criteria is not None and is_clean(span.piece.strip) and are_plain_keys(strip):
        live = span.piece.down and span.stop - span.start <= _ROWS_GROUPED_LIVE and group.op == "sum"
        live = live and not span.tests and not strip.missing.any() and not span.piece.strip.missing.any()
        keys = cells if live else labels
        criteria = (*span.criteria, cells, keys)
        if group.op == "count":
            figures = call("COUNTIFS", *criteria)
        else:
            figures = call(_WITH_CRITERIA[group.op], span.cells, *criteria)
        return figures, lambda position: call("INDEX", keys, position)
    if part:
        if _has_typed_dates(strip):
            raise NoFormulaError
        parts = {
            period_name(part, each): each for each in np.unique(np.nan_to_num(date_parts(strip.days, part)))
        }
        wanted, keys = (
            column_of(parts[name] for name in names),
            f"IF(ISNUMBER({cells}),{PARTS[part].format(cells)},0)",
        )
    else:
        wanted, keys = labels, _keys(span, strip)
    span = with_only_figures(span) if group.op != "count" else span
    across = (lambda array: call("TRANSPOSE", array)) if span.piece.down else str
    down = str if span.piece.down else (lambda array: call("TRANSPOSE", array))
    members = f"1*({wanted}={across(keys)})"
    counted = (
        f"1*{span.mask or f'({span.steps}>0)'}" if group.op == "count" else f"1*ISNUMBER({span.figures()})"
    )
    counts = call("MMULT", members, down(counted))
    sums = call("MMULT", members, down(span.figures("0")))
    figures = {"sum": sums, "count": counts, "mean": f'IFERROR({sums}/{counts},"")'}[group.op]
    return figures, lambda position: call("INDEX", labels, position)
