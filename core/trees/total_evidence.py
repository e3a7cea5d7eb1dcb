"""Evidence that a line sums up others: its figures add up, or its formula says so."""

import re
from collections.abc import Iterable, Sequence
from math import sqrt

from ..sheets.address import AREA_PATTERN, column_number

Figures = Sequence[float | None]  # one line's figures, in the same order for every line

_STEPS = (1000, 100, 10, 5, 1, 0.1, 0.01, 0.001, 0.0001)
_STRING = re.compile(r'"[^"]*"')
_REFERENCES = re.compile(rf"(?<![\w.]){AREA_PATTERN}(?![\w(])")
_ADDING = re.compile(r"(?:SUM\(|SUBTOTAL\((?:10)?9,|AGGREGATE\(9,\d,|[@+,() ])+")
_SUMMARY = re.compile(r"(?:SUM\(|AVERAGE\(|MEDIAN\(|MIN\(|MAX\(|SUBTOTAL\(\d+,|ROUND\(|,\d\)|[-@+,() ])+")
_NOT_SUMMED = re.compile(
    r"%|\b(?:per|percent\w*|average|avg|mean|median|rates?|ratios?|index|margin|share|growth|change|"
    r"difference|confidence|errors?|interval|distinct|unique|min|max|yield|factor|coefficient)\b|[率均]|单价",
    re.IGNORECASE,
)


def is_unsummed(label: str) -> bool:
    """Whether a label says that its figures are of a kind that is not added up: rates, averages."""
    return bool(_NOT_SUMMED.search(label))


def step_of(figures: Iterable[float | None], coarsest: float = 1) -> float:
    """The unit that figures seem rounded to, up to `coarsest`: 0.1 for 4.5 and 12."""
    known = [figure for figure in figures if figure]
    for step in _STEPS:
        if step <= coarsest and all(abs(figure / step % 1 - 0.5) > 0.499999 for figure in known):
            return step
    return 1e-6


def line_step(figures: Figures) -> float:
    """The same for a whole line, which if it has enough figures may show rounding to tens or more."""
    return step_of(figures, 1000 if sum(map(bool, figures)) > 5 else 1)


def slack(step: float, count: int, *, wide: bool = False) -> float:
    """How far rounding may move a sum of `count` figures: plausibly, or if `wide` at the outside."""
    return step * min((count + 1) / 2, 0.4 + (1.1 if wide else 0.75) * sqrt(count)) + 1e-9


def agreement(
    total: Figures, sums: Sequence[float], steps: Sequence[float], count: int
) -> tuple[float, float]:
    """The share of a total's figures that match `sums`, and the odds against that being chance."""
    matched = compared = 0
    odds = 1.0
    for figure, added, step in zip(total, sums, steps, strict=True):
        if figure:
            compared += 1
            miss = abs(figure - added)
            if miss <= slack(step, count) and miss <= 0.03 * abs(figure):
                matched += 1
                odds *= min(1e9, max(1.0, abs(figure) / (step + 4 * miss))) if odds < 1e100 else 1
    return (matched / compared if compared else 0.0), odds


def operands(formula: str, row: int, column: int, *, down: bool) -> tuple[list[range], bool] | None:
    """The lines that a formula sums up, all in the cell's own column (or row), and whether it adds them."""
    text = _STRING.sub("", formula.upper().lstrip("=+"))
    shape = _REFERENCES.sub("@", text)
    if not _SUMMARY.fullmatch(shape):
        return None
    spans = []
    for left, top, right, bottom in _REFERENCES.findall(text):
        rows = sorted((int(top), int(bottom or top)))
        columns = sorted((column_number(left), column_number(right or left)))
        along, across, own = (rows, columns, column) if down else (columns, rows, row)
        if across != [own, own]:
            return None
        spans.append(range(along[0], along[1] + 1))
    if sum(map(len, spans)) < 2 and "SUM" not in shape:
        return None
    return spans, bool(_ADDING.fullmatch(shape))
