"""A selection in a formula: its ranges, and the tests that pick its cells out of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...sheets.address import Area
from ..execute import Executor
from ..pieces import Piece
from ..plan import Field, Plan, Select
from ..strip import Mask, Strip
from .conditions import Test, Tester
from .terms import NoFormulaError, as_value, call, is_clean, typed_figures

_GAPS_NAMED_BY_CELL = 8


@dataclass(frozen=True)
class Span:
    """A piece from `start` to `stop`. `kept` marks the cells that the live `tests` choose among."""

    piece: Piece
    start: int
    stop: int
    kept: Mask
    tests: tuple[Test, ...] = ()
    fixes_rows: bool = False

    def area(self, strip: Strip, start: int, stop: int) -> Area:
        area = strip.area
        if self.piece.down:
            return area._replace(top=area.top + start, bottom=area.top + stop - 1)
        return area._replace(left=area.left + start, right=area.left + stop - 1)

    def reference(self, strip: Strip) -> str:
        return str(self.area(strip, self.start, self.stop))

    @property
    def cells(self) -> str:
        return self.reference(self.piece.strip)

    def beside(self, field: Field | None) -> Strip:
        """A field's strip, if its cells stand one by one beside the span's."""
        strip = self.piece.beside(field)
        if strip.borrows or strip.area.size != self.piece.strip.area.size:
            raise NoFormulaError
        return strip

    def runs(self) -> list[str]:
        """The kept cells as unbroken ranges."""
        edges = np.flatnonzero(np.diff(self.kept, prepend=False, append=False)).reshape(-1, 2).tolist()
        return [str(self.area(self.piece.strip, start, stop)) for start, stop in edges]

    @property
    def criteria(self) -> list[str] | None:
        """The tests as SUMIFS takes them, if it can take them all and the span has no gaps."""
        if not self.kept[self.start : self.stop].all() or not all(test.criteria for test in self.tests):
            return None
        return [argument for test in self.tests for argument in test.criteria]

    @property
    def steps(self) -> str:
        """1, 2, 3... along the span."""
        line = "ROW" if self.piece.down else "COLUMN"
        first = self.area(self.piece.strip, self.start, self.start + 1)
        return f"({line}({self.cells})-{line}({first})+1)"

    @property
    def mask(self) -> str:
        """One for each chosen cell and zero for the others; "" when all are chosen."""
        masks = [test.mask for test in self.tests]
        kept = self.kept[self.start : self.stop]
        gaps = np.flatnonzero(~kept).tolist()
        if len(gaps) <= _GAPS_NAMED_BY_CELL:
            line = "ROW" if self.piece.down else "COLUMN"
            cells = (self.area(self.piece.strip, self.start + gap, self.start + gap + 1) for gap in gaps)
            masks += [f"({line}({self.cells})<>{line}({cell}))" for cell in cells]
        else:
            test, named = ("ISNA", ~kept) if 2 * len(gaps) < len(kept) else ("ISNUMBER", kept)
            steps = ",".join(map(str, (np.flatnonzero(named) + 1).tolist()))
            masks.append(f"{test}(MATCH({self.steps},{{{steps}}},0))")
        return "*".join(masks)

    def figures(self, otherwise: str = '""') -> str:
        """The chosen cells' figures as an array, with `otherwise` in every other place."""
        strip, cells, mask = self.piece.strip, self.cells, self.mask
        if not mask and otherwise == '""' and is_clean(strip):
            return cells
        if not typed_figures(strip):
            return call("IF", "*".join(filter(None, (mask, f"ISNUMBER({cells})"))), cells, otherwise)
        figures = call("IFERROR", as_value(cells, strip), otherwise)
        return call("IF", mask, figures, otherwise) if mask else figures

    def without(self, unwanted: Mask) -> "Span":
        return replace(self, kept=self.kept & ~unwanted)


def spans_of(select: Select, executor: Executor, scalar: Callable[[Plan], str]) -> list[Span]:
    """A span for each piece that holds data. A test that a formula cannot make is made now, for good."""
    spans = []
    for piece in executor.pieces(select):
        data = np.flatnonzero(piece.kept)
        if not len(data):
            continue
        span = Span(piece, int(data[0]), int(data[-1]) + 1, piece.kept)
        tester = Tester(piece, executor, span.reference, scalar)
        for condition in select.where:
            try:
                span = replace(span, tests=(*span.tests, tester.test(condition)))
            except NoFormulaError:
                span = replace(span.without(~executor.passes(piece, condition)), fixes_rows=True)
        if span.kept.any():
            spans.append(span)
    if not spans:
        raise NoFormulaError
    return spans


def with_only_figures(span: Span) -> Span:
    """Less the texts that Excel's VALUE would take for a figure and the executor does not, such as ids."""
    strip = span.piece.strip
    if not typed_figures(strip):
        return span
    digits = strip.where(lambda value: isinstance(value, str) and any(map(str.isdigit, value)))
    return span.without(digits & np.isnan(strip.numbers))
