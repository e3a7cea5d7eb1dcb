"""A sheet and a workbook as every host gives them: values with their addresses and their looks."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from threading import RLock

from ..errors import InputError
from .address import Area, Cell
from .figures import Conventions, conventions_of
from .number_formats import shown
from .values import Value, folded

ROWS_SAMPLED_FOR_CONVENTIONS = 400


@dataclass(frozen=True)
class Style:
    """The looks of a cell that say something about structure, or that the browser view draws."""

    number_format: str = "General"
    bold: bool = False
    italic: bool = False
    indent: int = 0
    align: str = ""  # "", "left", "center", "right" or "centerContinuous"
    fill: str = ""  # "RRGGBB", or "" for none
    color: str = ""  # of the font, likewise
    borders: str = ""  # the sides that have one, out of "tlbr"


PLAIN = Style()


@dataclass(frozen=True)
class NamedArea:
    """An Excel table or a defined name."""

    name: str
    area: Area
    is_table: bool = False
    header_rows: int = 0
    total_rows: int = 0


@dataclass(frozen=True, eq=False)
class Sheet:
    """One sheet. `rows`, `styles` and `formulas` are keyed by row number, in ascending order.

    A row's sequence starts at column A and may stop early; rows without content may be left out.
    A reader may give mappings that parse a row on first use, so look at a long sheet's styles and
    formulas only where they are needed. Only the first cell of a merged area holds its value.
    """

    name: str
    rows: Mapping[int, Sequence[Value]]
    styles: Mapping[int, Sequence[Style]] = field(default_factory=dict)
    formulas: Mapping[int, Mapping[int, str]] = field(default_factory=dict)  # by column, with the "="
    merges: Sequence[Area] = ()
    hidden_rows: frozenset[int] = frozenset()  # by hand or by a filter
    hidden_columns: frozenset[int] = frozenset()
    row_levels: Mapping[int, int] = field(default_factory=dict)  # outline levels above 0
    column_levels: Mapping[int, int] = field(default_factory=dict)
    column_widths: Mapping[int, float] = field(default_factory=dict)  # in characters
    marks: Mapping[tuple[int, int], str] = field(default_factory=dict)  # superscripts cut from a value
    named_areas: Sequence[NamedArea] = ()
    unread: Sequence[str] = ()  # what the file has and its reader could not use, such as "the merge 'A0:B1'"
    written_in: Conventions | None = None  # where the file tells more than the cells' text does
    # From a reader whose styles are slow to get row by row: every number format of the workbook, and
    # those of one column by row.
    number_formats: Collection[str] = ()
    formats_down: Callable[[int], Mapping[int, str]] | None = None

    def value(self, row: int, column: int) -> Value:
        values = self.rows.get(row, ())
        return values[column - 1] if 0 < column <= len(values) else None

    def style(self, row: int, column: int) -> Style:
        styles = self.styles.get(row, ())
        return styles[column - 1] if 0 < column <= len(styles) else PLAIN

    def formula(self, row: int, column: int) -> str | None:
        return self.formulas.get(row, {}).get(column)

    def text(self, row: int, column: int) -> str:
        """What the cell shows."""
        value = self.value(row, column)
        if value is None or isinstance(value, str):
            return (value or "").strip()
        return shown(value, self.style(row, column).number_format)

    def merge_at(self, row: int, column: int) -> Area | None:
        """The merged area that covers a cell."""
        for bits, bands in self._merge_bands.items():
            if band := bands.get(column >> bits):
                tops, merges = band
                merge = merges[bisect_right(tops, row) - 1]
                if merge.top <= row <= merge.bottom and merge.left <= column <= merge.right:
                    return merge
        return None

    @cached_property
    def _merge_bands(self) -> dict[int, dict[int, tuple[list[int], list[Area]]]]:
        """Each merge under the narrowest aligned band of 2**bits columns that holds it.

        The merges of one band all cross its middle, so no two share a row and their tops can be bisected.
        """
        bands: dict[int, dict[int, tuple[list[int], list[Area]]]] = {}
        for merge in sorted(self.merges):
            bits = (merge.left ^ merge.right).bit_length()
            tops, merges = bands.setdefault(bits, {}).setdefault(merge.left >> bits, ([], []))
            tops.append(merge.top)
            merges.append(merge)
        return bands

    def anchor(self, row: int, column: int) -> Cell:
        """The cell that holds what is shown at this place: itself, or the first of its merged area."""
        merge = self.merge_at(row, column)
        return merge.first if merge else Cell(self.name, row, column)

    def filled(self) -> Iterator[tuple[int, int, Value]]:
        """Row, column and value of every cell that is not empty, row by row."""
        for row, values in self.rows.items():
            for column, value in enumerate(values, 1):
                if value is not None:
                    yield row, column, value

    @cached_property
    def extent(self) -> Area:
        """A rectangle from A1 that holds every value."""
        width = max(map(len, self.rows.values()), default=1)
        return Area(self.name, 1, 1, max(self.rows, default=1), max(width, 1))

    @cached_property
    def conventions(self) -> Conventions:
        if self.written_in:
            return self.written_in
        step = max(1, len(self.rows) // ROWS_SAMPLED_FOR_CONVENTIONS)
        sample = islice(self.rows.values(), 0, None, step)
        return conventions_of({value for values in sample for value in values if isinstance(value, str)})


@dataclass(frozen=True, eq=False)
class Workbook:
    """Named sheets in their order, each read on first use. `load` is never run by two threads at once."""

    name: str
    sheet_names: tuple[str, ...]
    load: Callable[[str], Sheet]
    active: str = ""
    hidden: frozenset[str] = frozenset()
    _loaded: dict[str, Sheet] = field(default_factory=dict, init=False, repr=False)
    _loading: RLock = field(default_factory=RLock, init=False, repr=False)

    @classmethod
    def of(cls, *sheets: Sheet, name: str = "", active: str = "") -> "Workbook":
        """A workbook of sheets that are already read."""
        by_name = {sheet.name: sheet for sheet in sheets}
        return cls(name, tuple(by_name), by_name.__getitem__, active)

    def resolve(self, name: str) -> str:
        """The sheet's own spelling of `name`, which may differ in case and spare spaces."""
        if name in self.sheet_names:
            return name
        for known in self.sheet_names:
            if folded(known) == folded(name):
                return known
        known = ", ".join(map(repr, self.sheet_names[:20])) + (", ..." if len(self.sheet_names) > 20 else "")
        raise InputError(f"There is no sheet named {name!r}. The sheets are {known}.")

    def sheet(self, name: str) -> Sheet:
        name = self.resolve(name)
        if name not in self._loaded:
            with self._loading:
                if name not in self._loaded:
                    self._loaded[name] = self.load(name)
        return self._loaded[name]
