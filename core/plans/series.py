"""What a plan gives: items whose values keep their addresses, held as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..sheets.address import Cell
from ..sheets.sheet import Workbook
from ..sheets.values import Value
from .strip import Contents, Floats, Ints, Mask, Strip

# How a value is shown: as its own cell shows it, like that cell, or as a computed kind of figure.
Look = Literal["own", "like", "plain", "percent"]

NOWHERE = -1
_ROW_BITS, _COLUMN_BITS = 21, 15


def pack(sheet_number: int, rows: Ints, columns: Ints) -> Ints:
    """Addresses as integers, in which the cell below is the next number."""
    return (((sheet_number << _COLUMN_BITS) | columns) << _ROW_BITS) | rows


def pack_strip(workbook: Workbook, strip: Strip) -> Ints:
    """The cells that hold a strip's values."""
    return pack(workbook.sheet_names.index(strip.area.sheet), strip.rows, strip.columns)


def pack_cells(workbook: Workbook, cells: Sequence[Cell]) -> Ints:
    numbers = {name: workbook.sheet_names.index(name) for name in {cell.sheet for cell in cells}}
    keys = [(((numbers[sheet] << _COLUMN_BITS) | column) << _ROW_BITS) | row for sheet, row, column in cells]
    return np.array(keys, np.int64)


def unpack(workbook: Workbook, key: int) -> Cell:
    rest, row = divmod(int(key), 1 << _ROW_BITS)
    sheet_number, column = divmod(rest, 1 << _COLUMN_BITS)
    return Cell(workbook.sheet_names[sheet_number], row, column)


@dataclass(frozen=True, eq=False)
class Series:
    """A plan's items. Each array has one entry an item, and addresses are packed.

    `numbers` are figures or, if `dated`, moments; NaN where an item has neither. `cells` hold the
    values or, for a computed item, one operand. `places` are where `Labels` looks from. A computed item
    has all its operands in `sources`, and a group or an option its label in `names`.
    """

    values: NDArray[np.object_]
    numbers: Floats
    missing: Mask
    cells: Ints
    places: Ints
    sources: list[Ints] | None = None
    names: list[Cell | str] | None = None
    dated: bool = False
    look: Look = "own"

    @classmethod
    def computed(
        cls, values: Sequence[Value], cells: Sequence[int] | Ints, sources: list[Ints], look: Look
    ) -> "Series":
        """Items that no cell holds. None stands for one that could not be computed."""
        figures = [value if isinstance(value, int | float) else None for value in values]
        missing = np.array([value is None for value in values], np.bool_)
        keys = np.asarray(cells, np.int64)
        held = np.fromiter(values, object, len(values))
        return cls(held, np.array(figures, np.float64), missing, keys, keys, sources, look=look)

    @classmethod
    def joined(cls, parts: "Sequence[Series]") -> "Series":
        if len(parts) == 1:
            return parts[0]
        dated = all(part.dated for part in parts if not np.isnan(part.numbers).all())
        dated = dated and any(part.dated for part in parts)
        numbers = [p.numbers if p.dated == dated else np.full(len(p), np.nan) for p in parts]
        computed = any(part.sources is not None for part in parts)
        named = all(part.names is not None for part in parts)
        looks = {part.look for part in parts}
        return cls(
            np.concatenate([part.values for part in parts]),
            np.concatenate(numbers),
            np.concatenate([part.missing for part in parts]),
            np.concatenate([part.cells for part in parts]),
            np.concatenate([part.places for part in parts]),
            [part.sources_of(i) for part in parts for i in range(len(part))] if computed else None,
            [name for part in parts for name in part.names or ()] if named else None,
            dated,
            looks.pop() if len(looks) == 1 else "like" if looks == {"own", "like"} else "plain",
        )

    @classmethod
    def held(cls, contents: Contents, cells: Ints, places: Ints, chosen: Mask | slice) -> "Series":
        """What the `chosen` cells hold: figures or, if none has one, dates."""
        numbers = contents.numbers[chosen]
        dated = bool(np.isnan(numbers).all()) and not np.isnan(contents.days[chosen]).all()
        figures = contents.moments[chosen] if dated else numbers
        return cls(contents.values[chosen], figures, contents.missing[chosen], cells, places, dated=dated)

    def __len__(self) -> int:
        return len(self.values)

    def take(self, which: Ints | Mask) -> "Series":
        """The items at these positions, or under this mask."""
        if which.dtype == np.bool_ and which.all():
            return self
        at = np.flatnonzero(which) if which.dtype == np.bool_ else which
        return replace(
            self,
            values=self.values[at],
            numbers=self.numbers[at],
            missing=self.missing[at],
            cells=self.cells[at],
            places=self.places[at],
            sources=None if self.sources is None else [self.sources[i] for i in at.tolist()],
            names=None if self.names is None else [self.names[i] for i in at.tolist()],
        )

    def filled(self) -> "Series":
        return self.take(~self.missing)

    def sources_of(self, item: int) -> Ints:
        return self.cells[item : item + 1] if self.sources is None else self.sources[item]

    def cited(self) -> Ints:
        """Every operand of every item, perhaps more than once."""
        return np.concatenate(self.sources) if self.sources else self.cells

    def rests_on_cells(self) -> bool:
        """Whether there is a cell among the operands; for computed items, among those of each."""
        is_cell = self.cited() != NOWHERE
        if not self.sources:
            return bool(is_cell.any())
        owners = np.arange(len(self)).repeat([len(cells) for cells in self.sources])
        return bool(np.bincount(owners[is_cell], minlength=len(self)).all())
