"""A condition in a formula: as an array of ones and zeros and, where they agree with it, as criteria."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np

from ...sheets.figures import is_missing
from ...sheets.values import ErrorValue
from ..conditions import needs_times, passing, same_label, typed, typed_for
from ..execute import Executor
from ..pieces import Piece
from ..plan import NEGATIVES, Condition, DatePart, Either, Field, Plan, Scalar
from ..strip import Mask, Strip
from .terms import (
    NoFormulaError,
    as_value,
    call,
    has_wildcards,
    is_clean,
    literal,
    trimmed,
    typed_figures,
)

PARTS = {
    "year": "YEAR({})",
    "quarter": "ROUNDUP(MONTH({})/3,0)",
    "month": "MONTH({})",
    "day": "DAY({})",
    "weekday": "WEEKDAY({},2)",
}


@dataclass(frozen=True)
class Test:
    """`criteria` are the arguments that say the same to SUMIFS, if any do."""

    mask: str
    criteria: tuple[str, ...] = ()


def sign(relation: str) -> str:
    return "<>" if relation == "!=" else relation


def any_of(masks: list[str]) -> str:
    return masks[0] if len(masks) == 1 else f"({'+'.join(masks)}>0)"


@dataclass(frozen=True)
class Tester:
    """Writes the conditions of one piece. `reference` gives the part of a strip that the formula uses."""

    piece: Piece
    executor: Executor
    reference: Callable[[Strip], str]
    scalar: Callable[[Plan], str]

    def test(self, condition: Condition | Either) -> Test:
        """Raises `NoFormulaError` where a formula cannot see what the condition looks at."""
        if isinstance(condition, Either):
            return Test(any_of([self.test(each).mask for each in condition.conditions]))
        strip = self._strip(condition.field)
        if isinstance(condition.operand, Field):
            return Test(self._between(strip, condition.test, self._strip(condition.operand)))
        positive = self._positive(strip, NEGATIVES.get(condition.test, condition.test), condition)
        if condition.test not in NEGATIVES:
            return positive
        return Test(f"(1-{positive.mask})")

    def _strip(self, field: Field | None) -> Strip:
        strip = self.piece.beside(field)
        if strip.borrows or strip.area.size != self.piece.strip.area.size:
            raise NoFormulaError
        return strip

    def _positive(self, strip: Strip, test: str, condition: Condition) -> Test:
        cells, operands = self.reference(strip), self.executor.operands(condition)
        if test == "error":
            return Test(call("ISERROR", cells))
        if test == "empty":
            return Test(self._spelled(strip, strip.missing, [""]))
        if test in ("contains", "starts"):
            return Test(self._containing(strip, test == "starts", operands))
        if test in ("shows", "visible"):
            raise NoFormulaError
        part = condition.field.part if condition.field else None
        if isinstance(condition.operand, Plan):
            live = self.scalar(condition.operand)
            if isinstance(operands[0], str):
                return Test(_guarded(strip, f"(TRIM({cells})=TRIM({live}))"))
            return self._ordered(strip, part, test, operands[0], live)
        values = [typed(each) if part else typed_for(strip, test, each) for each in operands]
        ordered = [
            self._ordered(strip, part, test, value, literal(value))
            for value in values
            if not isinstance(value, str)
        ]
        texts = [value for value in values if isinstance(value, str)]
        labelled = same_label(strip, operands) & np.isnan(strip.numbers) & np.isnan(strip.days)
        if any(not isinstance(typed(text), str) for text in texts):
            labelled |= same_label(strip, tuple(texts))
        if test == "=" and not part and (texts or labelled.any()):
            ordered.append(self._equal_text(strip, labelled, list(map(str, texts))))
        return ordered[0] if len(ordered) == 1 else Test(any_of([each.mask for each in ordered]))

    def _equal_text(self, strip: Strip, matched: Mask, texts: list[str]) -> Test:
        stored = {value.lower() if isinstance(value, str) else None for value in _distinct(strip, matched)}
        exact = len(texts) == 1 and stored <= {texts[0].lower()} and _is_plain_criterion(texts[0])
        criteria = (self.reference(strip), literal(texts[0])) if exact else ()
        return Test(self._spelled(strip, matched, texts), criteria)

    def _spelled(self, strip: Strip, matched: Mask, texts: list[str]) -> str:
        """Equal to one of `texts`, or to another spelling that the executor took for the same."""
        found = [value for value in _distinct(strip, matched) if value is not None]
        if not all(isinstance(value, str) for value in found):
            raise NoFormulaError
        spellings = {trimmed(str(text)).lower(): trimmed(str(text)) for text in (*found, *texts)}
        cells = self.reference(strip)
        return _guarded(strip, any_of([f"(TRIM({cells})={literal(text)})" for text in spellings.values()]))

    def _containing(self, strip: Strip, at_start: bool, operands: tuple[Scalar, ...]) -> str:
        texts = [trimmed(operand) for operand in operands if isinstance(operand, str)]
        holds = str.startswith if at_start else str.__contains__
        simply = strip.where(
            lambda v: isinstance(v, str) and any(holds(trimmed(v).lower(), t.lower()) for t in texts)
        )
        agrees = (simply == passing(strip, None, "starts" if at_start else "contains", operands)).all()
        if not agrees or len(texts) != len(operands) or any(map(has_wildcards, texts)):
            raise NoFormulaError
        cells = self.reference(strip)
        if at_start:
            return _guarded(strip, any_of([f"(LEFT(TRIM({cells}),{len(t)})={literal(t)})" for t in texts]))
        return any_of([f"ISNUMBER(SEARCH({literal(text)},TRIM({cells})))" for text in texts])

    def _ordered(self, strip: Strip, part: DatePart | None, relation: str, value: Scalar, bar: str) -> Test:
        """A figure or a date against `bar`, which is the formula for `value`."""
        cells = self.reference(strip)
        dated = bool(part) or isinstance(value, date)
        timed = needs_times(strip, value)
        figures = self._days(strip, timed=timed) if dated else as_value(cells, strip)
        bar = call("INT", bar) if isinstance(value, datetime) and not timed else bar
        figures = PARTS[part].format(figures) if part else figures
        mask = f"IFERROR({figures}{relation}{bar},0)"
        if part == "year" and relation == "=" and isinstance(value, float | int):
            first, after = f"DATE({bar},1,1)", f"DATE({bar}+1,1,1)"
            return Test(mask, (cells, f'">="&{first}', cells, f'"<"&{after}'))
        exact = not part and not (strip.has_times if dated else typed_figures(strip))
        return Test(mask, (cells, bar if relation == "=" else f'"{relation}"&{bar}') if exact else ())

    def _days(self, strip: Strip, *, timed: bool) -> str:
        cells = self.reference(strip)
        if (strip.of_type(str) & ~np.isnan(strip.days)).any():
            raise NoFormulaError
        return f"IF(ISNUMBER({cells}),{cells if timed else call('INT', cells)},NA())"

    def _between(self, left: Strip, relation: str, right: Strip) -> str:
        if not np.isnan(left.numbers).all():
            sides = [as_value(self.reference(strip), strip) for strip in (left, right)]
        elif not np.isnan(left.days).all():
            sides = [self._days(strip, timed=left.has_times and right.has_times) for strip in (left, right)]
        else:
            sides = [call("TRIM", self.reference(strip)) for strip in (left, right)]
        return f"IFERROR({sides[0]}{sign(relation)}{sides[1]},{int(relation == '!=')})"


def _distinct(strip: Strip, chosen: Mask) -> list[object]:
    return [strip.distinct[code] for code in np.flatnonzero(np.bincount(strip.codes[chosen]))]


def _guarded(strip: Strip, mask: str) -> str:
    return f"IFERROR({mask},0)" if ErrorValue in strip.types else mask


def _is_plain_criterion(text: str) -> bool:
    """SUMIFS reads a pattern, an operator, a number, a date or a truth value into anything else."""
    looks_typed = (text[:1].isdigit() and not text[-1:].isalpha()) or text.lower() in ("true", "false")
    return text[:1].isalnum() and not looks_typed and not has_wildcards(text)


def are_plain_keys(strip: Strip) -> bool:
    """Whether a field's own cells, as criteria, pick out just the groups that the executor found."""
    texts = [value for value in strip.distinct if value is not None]
    plain = all(
        isinstance(text, str) and text == trimmed(text) and _is_plain_criterion(text) and not is_missing(text)
        for text in texts
    )
    return plain and is_clean(strip) and len({str(t).lower() for t in texts}) == len(set(strip.labels) - {""})
