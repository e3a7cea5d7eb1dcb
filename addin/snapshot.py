"""A live sheet as JSON. docs/http-api.md describes the format.

Numbers come with their formats and go through the file readers' own code, so that a sheet gives the
same dates and the same shown text whether it comes from a file, the pane or xlwings.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Literal

from pydantic import Field

from ..core import limits
from ..core.errors import InputError
from ..core.sheets.address import LAST_COLUMN, LAST_ROW, Area
from ..core.sheets.figures import Conventions
from ..core.sheets.grid import Grid
from ..core.sheets.marks import Marked, label
from ..core.sheets.own_output import is_own_formula
from ..core.sheets.sheet import PLAIN, NamedArea, Sheet, Style
from ..core.sheets.stored_numbers import day_or_moment, stored
from ..core.sheets.values import ErrorValue, Value
from .parsing import Shape, parsed

FORMAT = 1

_Row = Annotated[int, Field(ge=1, le=LAST_ROW)]
_Column = Annotated[int, Field(ge=1, le=LAST_COLUMN)]
_Level = Annotated[int, Field(ge=1, le=8)]
_Colour = Annotated[str, Field(pattern="^([0-9A-Fa-f]{6})?$")]


class _Style(Shape):
    number_format: str = Field("General", max_length=1_000)
    bold: bool = False
    italic: bool = False
    indent: int = Field(0, ge=0, le=255)
    align: Literal["", "left", "center", "right", "centerContinuous"] = ""
    fill: _Colour = ""
    color: _Colour = ""
    borders: str = Field("", pattern="^[tlbr]{0,4}$")


class _NamedArea(Shape):
    name: str
    area: str
    is_table: bool = False
    header_rows: int = Field(0, ge=0, le=1)
    total_rows: int = Field(0, ge=0, le=1)


class _Snapshot(Shape):
    format: Literal[1] = 1
    name: str = Field(min_length=1, max_length=255)
    rows: dict[_Row, list[Any]]
    styles: list[_Style] = Field([])
    looks: dict[_Row, list[Annotated[int, Field(ge=0)]]] = Field({})
    formulas: dict[_Row, dict[_Column, str]] = Field({})
    merges: list[str] = Field([], max_length=limits.SHEET_MERGES)
    hidden_rows: list[_Row] = Field([])
    hidden_columns: list[_Column] = Field([])
    row_levels: dict[_Row, _Level] = Field({})
    column_levels: dict[_Column, _Level] = Field({})
    marks: dict[str, str] = Field({})
    named_areas: list[_NamedArea] = Field([])
    spills: list[str] = Field([], max_length=limits.SHEET_MERGES)
    written_in: Conventions | None = None
    from_1904: bool = False


class _Looks(Mapping[int, Sequence[Style]]):
    """Styles by row, where a row that is not given looks like the last one that is."""

    def __init__(self, given: dict[int, list[Style]], filled: Mapping[int, object]) -> None:
        self._starts = sorted(given)
        self._given = given
        self._rows = sorted({*given, *filled})

    def __getitem__(self, row: int) -> Sequence[Style]:
        if not self._starts or not self._starts[0] <= row <= self._rows[-1]:
            return ()
        return self._given[self._starts[bisect_right(self._starts, row) - 1]]

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


def from_snapshot(snapshot: object) -> Sheet:
    """The sheet that a snapshot describes, without Cellcite's own output. Raises `InputError`."""
    given = parsed(_Snapshot, snapshot, "snapshot")
    name, looks = given.name, _looks(given)
    grid = Grid(name)
    grid.reserve(sum(map(len, given.rows.values())))
    for row, cells in given.rows.items():
        grid.add_row(row, _values(cells, looks[row], given.from_1904, row))
    formulas, own = _users_formulas(given)
    grid.clear([*own, *(_area(reference, name) for reference in given.spills)])
    sheet = grid.sheet_with(
        [_area(reference, name) for reference in dict.fromkeys(given.merges)],
        styles=looks,
        formulas=formulas,
        hidden_rows=frozenset(given.hidden_rows),
        hidden_columns=frozenset(given.hidden_columns),
        row_levels=given.row_levels,
        column_levels=given.column_levels,
        named_areas=[
            NamedArea(each.name, _area(each.area, name), each.is_table, each.header_rows, each.total_rows)
            for each in given.named_areas
        ],
        written_in=given.written_in,
    )
    marks = {_area(reference, name).first[1:]: mark for reference, mark in given.marks.items()}
    return replace(sheet, marks={**sheet.marks, **marks})


def _area(reference: str, sheet: str) -> Area:
    return Area.parse(reference)._replace(sheet=sheet)


def _looks(given: _Snapshot) -> _Looks:
    styles = [Style(**dict(style)) for style in given.styles]
    try:
        by_row = {row: [styles[number] for number in numbers] for row, numbers in given.looks.items()}
    except IndexError:
        raise InputError("The snapshot's looks name a style that is not in its styles.") from None
    return _Looks(by_row, given.rows)


def _users_formulas(given: _Snapshot) -> tuple[dict[int, dict[int, str]], list[Area]]:
    """The user's formulas, and the cells whose formulas are ours."""
    kept: dict[int, dict[int, str]] = {}
    own = []
    for row in sorted(given.formulas):
        for column, formula in given.formulas[row].items():
            if is_own_formula(formula):
                own.append(Area(given.name, row, column, row, column))
            else:
                kept.setdefault(row, {})[column] = formula
    return kept, own


def _values(cells: list[Any], looks: Sequence[Style], from_1904: bool, row: int) -> list[Value | Marked]:
    values: list[Value | Marked] = []
    for index, cell in enumerate(cells):
        kind = type(cell)
        try:
            if kind is str:
                values.append(label(cell))
            elif kind is int or kind is float:
                style = looks[index] if index < len(looks) else PLAIN
                values.append(stored(float(cell), style.number_format, from_1904))
            else:
                values.append(cell if cell is None or kind is bool else _decoded(cell))
        except (ValueError, OverflowError):
            raise InputError(f"The snapshot's row {row} has something that no cell can hold.") from None
    return values


def _decoded(cell: object) -> Value:
    match cell:
        case {"error": str(code)}:
            return ErrorValue(code)
        case {"date": str(text)}:
            return day_or_moment(datetime.fromisoformat(text).replace(tzinfo=None))
        case {"time": str(text)}:
            return time.fromisoformat(text).replace(tzinfo=None)
        case {"seconds": int(seconds) | float(seconds)}:
            return timedelta(seconds=seconds)
    raise ValueError("not a value")


def encoded(value: Value) -> object:
    """A value as JSON holds it."""
    match value:
        case ErrorValue():
            return {"error": value.code}
        case date():
            return {"date": value.isoformat()}
        case time():
            return {"time": value.isoformat()}
        case timedelta():
            return {"seconds": value.total_seconds()}
    return value


def to_snapshot(sheet: Sheet) -> dict[str, Any]:
    """The inverse of `from_snapshot`, ready for `json.dumps`."""
    plain = (str, int, float, type(None))
    styles, looks = _numbered_looks(sheet)
    return {
        "format": FORMAT,
        "name": sheet.name,
        "rows": {
            str(row): [value if isinstance(value, plain) else encoded(value) for value in values]
            for row, values in sheet.rows.items()
        },
        "styles": [asdict(style) for style in styles],
        "looks": looks,
        "formulas": {str(row): _text_keys(found) for row, found in sheet.formulas.items() if found},
        "merges": [merge.a1 for merge in sheet.merges],
        "hidden_rows": sorted(sheet.hidden_rows),
        "hidden_columns": sorted(sheet.hidden_columns),
        "row_levels": _text_keys(sheet.row_levels),
        "column_levels": _text_keys(sheet.column_levels),
        "marks": {Area("", *place, *place).a1: mark for place, mark in sheet.marks.items()},
        "named_areas": [asdict(each) | {"area": each.area.a1} for each in sheet.named_areas],
        "written_in": sheet.written_in and asdict(sheet.written_in),
    }


def _text_keys(by_number: Mapping[int, object]) -> dict[str, object]:
    return {str(number): each for number, each in by_number.items()}


def _numbered_looks(sheet: Sheet) -> tuple[list[Style], dict[str, list[int]]]:
    """Each style once, and the style numbers of each row that looks unlike the row above."""
    numbers: dict[Style, int] = {}
    looks: dict[str, list[int]] = {}
    above: Sequence[Style] = ()
    styled = set(sheet.styles)
    for row in sorted(styled | {row + 1 for row in styled if row < LAST_ROW}):
        styles = list(sheet.styles.get(row, ()))
        if styles != above:
            looks[str(row)] = [numbers.setdefault(style, len(numbers)) for style in styles]
            above = styles
    return list(numbers), looks
