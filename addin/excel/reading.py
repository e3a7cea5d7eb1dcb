"""A sheet of the running Excel as a snapshot, unsaved edits included."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.errors import InputError, LimitError
from ...core.settings import Settings
from ...core.sheets.address import LAST_COLUMN, LAST_ROW, Area
from ..book import load_plugins, read_workbook
from ..snapshot import to_snapshot
from .dialects import Dialect, as_rows, bands
from .ranges import Snapshot, read_ranges

if TYPE_CHECKING:
    from xlwings import Sheet

BY_RANGES = (
    "No copy of this workbook could be read, so Excel was asked for its cells. "
    "Fills, borders, outline levels and table names were not seen."
)


def read_sheet(sheet: "Sheet", dialect: Dialect, folder: Path | None) -> tuple[Snapshot, list[str]]:
    """The snapshot, and what the user should know of it. `folder` is where Excel may put a copy."""
    # What a password guards must not be put on the disk without it.
    if folder and not dialect.get(sheet.book, "has_password"):
        try:
            if snapshot := _read_copy(sheet, dialect, folder):
                return snapshot, []
        except LimitError:
            raise
        except (InputError, dialect.refusal()):
            pass
    return read_ranges(sheet, dialect), [BY_RANGES]


def _read_copy(sheet: "Sheet", dialect: Dialect, folder: Path) -> Snapshot | None:
    saved = dialect.save_copy(sheet, folder)
    if not saved:
        return None
    path, name = saved
    try:
        snapshot = to_snapshot(read_workbook(path, load_plugins(Settings())).sheet(name))
    finally:
        path.unlink(missing_ok=True)
    snapshot["name"] = sheet.name
    if dialect.copies_one_sheet and snapshot["formulas"]:
        _take_live_results(snapshot, sheet, dialect)
    return snapshot


def _take_live_results(snapshot: Snapshot, sheet: "Sheet", dialect: Dialect) -> None:
    """Away from their workbook, INDIRECT and its like give other values than the user sees."""
    snapshot["from_1904"] = bool(dialect.get(sheet.book, "date_1904"))
    formulas = {int(row): sorted(map(int, found)) for row, found in snapshot["formulas"].items()}
    left, right = min(each[0] for each in formulas.values()), max(each[-1] for each in formulas.values())
    rows = snapshot["rows"]
    for band in bands(Area("", min(formulas), left, max(formulas), right)):
        for row, live in zip(band.rows, dialect.values(sheet.range(band.a1)), strict=True):
            for column in formulas.get(row, ()):
                values = rows.setdefault(str(row), [])
                values.extend([None] * (column - len(values)))
                values[column - 1] = live[column - left]
    snapshot["rows"] = {row: rows[row] for row in sorted(rows, key=int)}


def reach_of(snapshot: Snapshot) -> Area:
    """Where an edit may change an answer: the values, and a further row and column."""
    bottom = max(map(int, snapshot["rows"]), default=0)
    right = max(map(len, snapshot["rows"].values()), default=0)
    return Area("", 1, 1, min(bottom + 1, LAST_ROW), min(right + 1, LAST_COLUMN))


def fingerprint(sheet: "Sheet", area: Area) -> str:
    """Of what is typed in an area, and where. A recalculation of NOW or RAND leaves it the same."""
    digest = hashlib.sha256()
    for band in bands(area):
        digest.update(ascii(as_rows(sheet.range(band.a1).formula)).encode())
    return digest.hexdigest()
