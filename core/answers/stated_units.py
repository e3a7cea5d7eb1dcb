"""Which of the units that titles and headers state holds for one cell. In doubt, none does."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ..sheets.currencies import currency_of
from ..sheets.figures import read_figure
from ..sheets.number_formats import is_padded_id
from ..sheets.number_formats import unit_of as unit_in_format
from ..sheets.sheet import Sheet
from ..sheets.values import folded
from ..trees.tree import Path, Table, Tree
from .quantities import AMOUNTS_OF_THINGS, Quantity, quantity_of, quantity_under
from .unit_labels import (
    is_money,
    is_scaled,
    is_unit,
    names_several_units,
    split_unit,
    unit_of,
    unit_set_apart,
)

_FIGURES_SAMPLED = 8
_ROWS_SEARCHED = 300  # for a second header; tables that touch are short
_FEWEST_CAPTIONS = 3
_YEARS = range(1900, 2101)
_LARGEST_SHARE = 100
_LARGE = 1000
_CALENDAR = frozenset({"days", "weeks", "months", "years"})
_TIME = _CALENDAR | {"wks", "hours", "hrs", "minutes", "seconds"}
_UNIT_CAPTIONS = frozenset({"unit", "unit of measure", "uom", "currency", "ccy", "单位", "计量单位"})
_NO_PERCENTAGES = ("number of", "no. of", "sample size", "average", "mean ", "median")
_EXCHANGE = frozenset({"fx", "exchange", "rate", "rates", "汇率"})


def shown_unit(sheet: Sheet, row: int, column: int) -> str:
    """The unit in a cell's own text or format."""
    value = sheet.value(row, column)
    if not isinstance(value, str):
        return unit_in_format(sheet.style(row, column).number_format)
    figure = read_figure(value, sheet.conventions)
    return figure.unit if figure else ""


def stated_unit(tree: Tree, row: int, column: int) -> str:
    """What a cell's figure is in, by its headers and titles; "" if they do not clearly say."""
    table = tree.table_at(row, column)
    if table is None or not table.body.holds(row, column):
        return ""
    if (table, _Column, column) not in tree.memo:
        tree.memo[table, _Column, column] = _Column(table, column)
    place = _Place(table, row, tree.memo[table, _Column, column])
    unit = place.unit()
    return unit if unit and place.looks_as_if_in(unit) else ""


def quantity_at(tree: Tree, row: int, column: int) -> Quantity:
    """What a cell's own row label and its column headers announce."""
    table = tree.table_at(row, column)
    if table is None:
        return Quantity.NONE
    own = () if table.kind == "records" else table.row_path(row)[-1:]
    return quantity_under((*own, *table.column_path(column)))


def _is_other_unit(label: str, unit: str) -> bool:
    """Such as "number" or "t". "M" is more often men."""
    return is_unit(label) and unit_of(label) != unit and (len(label) > 1 or label in "tnN#")


def _is_bare_figure(label: str) -> bool:
    """Such as "120" or "10-20", but no year."""
    is_figure = any(map(str.isdigit, label)) and not any(map(str.isalpha, label.replace(" to ", "")))
    return is_figure and not any(
        label[at : at + 4].isdigit() and int(label[at : at + 4]) in _YEARS for at in (0, 6)
    )


@dataclass(frozen=True)
class _Said:
    """What one line's headers say: a unit, the label that gave it, and the headers under that one."""

    unit: str
    label: str
    inner: Path

    @classmethod
    def of(cls, path: Path, unit: str) -> "_Said":
        """`unit` is the builder's. A scale or a currency that a label sets apart counts too."""
        for at in reversed(range(len(path))):
            label = path[at].label
            apart = unit_set_apart(label)
            if unit and unit_of(label) == unit:
                return cls(unit, label, path[at + 1 :])
            if is_scaled(apart) or is_money(apart):
                return cls(apart, label, path[at + 1 :])
        return cls(unit, "", () if unit else path)

    @property
    def is_specific(self) -> bool:
        """Whether it says what is measured, as "Weight (kg)" does and "Actual £000" does not."""
        if not (is_money(self.unit) or is_scaled(self.unit)):
            return True
        said = quantity_of(self.label)
        return not is_unit(self.label) and (Quantity.MONEY in said or Quantity.PERIOD not in said)

    @property
    def is_of_its_headers(self) -> bool:
        """Whether it is the unit of the headers under it: "Width (cm)" over 60, 90 and 120."""
        if not self.unit or not self.inner:
            return False
        is_bare_time = folded(self.label) in _CALENDAR
        return _is_bare_figure(self.inner[-1].label) or (is_bare_time and self.inner[0].label[:1].isdigit())


@dataclass(frozen=True, eq=False)
class _Column:
    """What is the same for every cell of a column."""

    table: Table
    number: int

    @cached_property
    def path(self) -> Path:
        return self.table.column_path(self.number)

    @cached_property
    def said(self) -> _Said:
        said = _Said.of(self.path, self.table.columns.units.get(self.number, ""))
        captions = (folded(path[-1].label) for path in self.table.columns.paths.values() if path)
        is_shift = folded(said.label) == "days" and "nights" in captions
        return _Said("", "", ()) if is_shift or said.is_of_its_headers else said

    @cached_property
    def table_unit(self) -> str:
        """The table's own, or a scale in the caption over its labels: "December 31 (millions)"."""
        table = self.table
        corner = [header.label for key in table.rows.keys for header in table.columns.paths.get(key, ())]
        unit = table.unit or next(filter(is_scaled, map(unit_set_apart, corner)), "")
        if unit and unit in map(unit_of, corner):
            labels = table.row_path(table.rows.lines[0])[-1:]
            if unit in _CALENDAR or any(_is_bare_figure(header.label) for header in labels):
                return ""
        return unit

    @cached_property
    def has_rival_units(self) -> bool:
        """Whether the table's unit is only one of several that its titles or a column of units give."""
        titles = (title.label for title in self.table.titles)
        first = self.table.area.left  # there, "Unit" names the rows
        paths = (path for at, path in self.table.columns.paths.items() if path and at != first)
        has_column = any(folded(path[-1].label) in _UNIT_CAPTIONS for path in paths)
        return has_column or any(map(names_several_units, titles))

    @cached_property
    def is_of_exchange_rates(self) -> bool:
        texts = [self.table.sheet.name, *(header.label for header in (*self.table.titles, *self.path))]
        return not _EXCHANGE.isdisjoint(folded(" ".join(texts)).split())

    @cached_property
    def first_texts(self) -> list[str]:
        """What its first figures show."""
        texts = (self.table.sheet.text(row, self.number) for row in self.table.rows.lines[:_ROWS_SEARCHED])
        return list(islice((text for text in texts if any(map(str.isdigit, text))), _FIGURES_SAMPLED))

    @cached_property
    def holds_years(self) -> bool:
        are_years = all(
            text.isdecimal() and len(text) == 4 and int(text) in _YEARS for text in self.first_texts
        )
        return are_years and Quantity.MONEY not in quantity_under(self.path) and len(self.first_texts) > 1

    @cached_property
    def second_header(self) -> int | None:
        """The first row that captions the column anew, where a builder took two tables for one."""
        rows = () if self.table.kind == "sideways" else self.table.rows.lines[1:_ROWS_SEARCHED]
        return next(filter(self._is_captioned_in, rows), None)

    def _is_captioned_in(self, row: int) -> bool:
        sheet = self.table.sheet
        text = sheet.value(row, self.number)
        if not isinstance(text, str) or any(map(str.isdigit, text)) or text in (h.label for h in self.path):
            return False
        if not (quantity_of(text) or sheet.style(row, self.number).bold) or len(text) < _FEWEST_CAPTIONS:
            return False
        held = [value for at in self.table.area.columns if (value := sheet.value(row, at)) is not None]
        return len(held) >= _FEWEST_CAPTIONS and all(isinstance(value, str) for value in held)


@dataclass(frozen=True, eq=False)
class _Place:
    """A cell with all that is said of it."""

    table: Table
    row: int
    column: _Column

    @cached_property
    def path(self) -> Path:
        return self.table.row_path(self.row)

    @cached_property
    def number(self) -> float:
        sheet = self.table.sheet
        value = sheet.value(self.row, self.column.number)
        figure = read_figure(value, sheet.conventions) if isinstance(value, str) else None
        return figure.number if figure else value if isinstance(value, int | float) else 0

    def unit(self) -> str:
        across, down = _Said.of(self.path, self.table.rows.units.get(self.row, "")), self.column.said
        if not (across.unit or down.unit or self.column.table_unit):
            return ""
        if self.row > (self.column.second_header or self.row):
            return ""
        if across.is_of_its_headers and not is_unit(across.label):
            return ""
        if across.unit and down.unit:
            unit = _common(across.unit, down.unit)
            return "" if self._is_ruled_out(unit, across.inner, down.inner) else unit
        if across.unit:
            return self._of_line(across, across.inner, self.column.path)
        if down.unit:
            are_names = down.is_specific and self.table.kind == "records"
            return self._of_line(down, () if are_names else self.path, down.inner)
        return self._of_table()

    def _of_line(self, said: _Said, rows: Path, columns: Path) -> str:
        is_currency_name = bool(currency_of(said.label)) and said.label.isalpha()
        if is_currency_name and self.column.is_of_exchange_rates:
            return ""
        unit, (base, scale) = said.unit, split_unit(self.column.table_unit)
        # A column headed "$" or "$ change" only sets itself apart from one of percentages.
        is_sign = said.label.strip() == unit and not base
        is_change = Quantity.CHANGE in quantity_of(said.label) and base in ("", unit)
        if scale and is_money(unit) and not is_scaled(unit) and (is_sign or is_change):
            unit = f"{unit} {scale}"
        # What crosses "Hours" or "Fee (£)" only says whose they are.
        is_settled = said.is_specific and not said.inner
        harmless = Quantity.THINGS | Quantity.BULK | Quantity.MONEY if is_settled else Quantity.NONE
        return "" if self._is_ruled_out(unit, rows, columns, harmless) else unit

    def _of_table(self) -> str:
        """A list's or a form's fields are of many kinds, so each must show that the unit is for it."""
        unit, kind, columns = self.column.table_unit, self.table.kind, self.column.path
        if self._is_ruled_out(unit, self.path, columns):
            return ""
        if self.column.has_rival_units:
            return (
                unit
                if is_money(unit) and Quantity.MONEY in quantity_under((*self.path[-1:], *columns))
                else ""
            )
        if kind == "crosstab" or not (is_money(unit) or is_scaled(unit)):
            return unit
        field = quantity_under(columns if kind == "records" else self.path)
        return unit if field & (Quantity.MONEY | Quantity.PERIOD | Quantity.CHANGE) else ""

    def _is_ruled_out(self, unit: str, rows: Path, columns: Path, harmless: Quantity = Quantity.NONE) -> bool:
        """Whether a header that is nearer to the cell announces another kind of figure."""
        if self.column.holds_years or any(_is_other_unit(h.label, unit) for h in (*rows, *columns)):
            return True
        if unit == "%":
            return self._is_no_percentage(rows, columns)
        above, beside = quantity_under(columns), quantity_under(rows)
        if Quantity.CHANGE in above and any("%" in text for text in self.column.first_texts[:1]):
            return True
        if beside & (Quantity.THINGS | Quantity.BULK) and self._is_line_of_accounts():
            beside &= ~(Quantity.THINGS | Quantity.BULK)
        return bool((above | beside) & ~harmless & self._unlike(unit))

    def _is_line_of_accounts(self) -> bool:
        """Whether a row such as "Staff" or "Rooms" is shown to hold money."""
        table = self.table
        if currency_of(shown_unit(table.sheet, self.row, self.column.number)):
            return True
        totals = (line for line, total in table.rows.totals.items() if self.row in total.parts)
        around = quantity_under(self.path[:-1]) | quantity_under(self.column.path)
        if (total := next(totals, None)) is not None:
            around |= quantity_under(table.row_path(total))
        return bool(around & (Quantity.MONEY | Quantity.EACH)) and Quantity.COUNT not in around

    def _is_no_percentage(self, rows: Path, columns: Path) -> bool:
        """Percentages are often of people by age or income, so a row's label seldom rules them out."""
        if abs(self.number) > _LARGE or (rows and folded(rows[-1].label).startswith(_NO_PERCENTAGES)):
            return True
        above = quantity_under(columns)
        if above & (Quantity.RATIO | Quantity.SHARE):
            return False
        unlike = Quantity.NAME | Quantity.COUNT | Quantity.SPAN | Quantity.BULK | Quantity.CHANGE
        return bool(above & unlike)

    def _unlike(self, unit: str) -> Quantity:
        """The kinds of figure that cannot be taken to be in a unit."""
        unlike = Quantity.NAME | Quantity.RATIO
        if abs(self.number) <= _LARGEST_SHARE:
            unlike |= Quantity.SHARE
        if is_scaled(unit):
            unlike |= Quantity.EACH | Quantity.SPAN
        if is_money(unit) or (is_scaled(unit) and self._is_among_money()):
            return unlike | AMOUNTS_OF_THINGS
        if is_scaled(unit):
            return unlike
        unlike |= Quantity.MONEY | Quantity.COUNT | Quantity.THINGS
        return unlike | (Quantity.BULK if unit in _TIME else Quantity.SPAN)

    def _is_among_money(self) -> bool:
        """Whether a bare "in millions" is meant for sums of money."""
        table = self.table
        if any(currency_of(text[0]) for text in self.column.first_texts):
            return True
        if any(is_money(unit_of(title.label)) for title in table.titles):
            return True
        return Quantity.MONEY in quantity_under((*table.titles, *table.row_path(table.rows.lines[0])))

    def looks_as_if_in(self, unit: str) -> bool:
        """What the cell itself shows overrules every header."""
        sheet, column = self.table.sheet, self.column.number
        own, text = shown_unit(sheet, self.row, column), sheet.text(self.row, column)
        if not isinstance(sheet.value(self.row, column), str):
            if is_padded_id(sheet.style(self.row, column).number_format) or ":" in text:
                return False
            if any(map(str.isalpha, text.replace(own, ""))):  # as in "£1.2m"
                return False
        if own and not _admits(own, split_unit(unit)[0]):
            return False
        return not (is_scaled(unit) and self._has_cents_among_thousands(text))

    def _has_cents_among_thousands(self, text: str) -> bool:
        """0.64 under 214,607 is a figure per share or a ratio, whatever its label."""
        conventions = self.table.sheet.conventions
        own, first = (read_figure(each, conventions) for each in (text, *self.column.first_texts[:1], "")[:2])
        if not (own and first) or first.decimals:
            return False
        return own.decimals >= 2 and abs(own.number) < _LARGE <= abs(first.number)


def _admits(own: str, base: str) -> bool:
    """Whether a cell that shows one unit may be in another too, as "$" may be in CAD or in millions."""
    if not currency_of(own):
        return False
    if not base or currency_of(own) == currency_of(base):
        return True
    return (
        base.endswith(("元", "円", "yuan", "CNY", "RMB")) if own == "¥" else own == "$" and base.endswith("D")
    )


def _common(across: str, down: str) -> str:
    """The unit where a row and a column each state one."""
    if across == down:
        return across
    if "%" in (across, down):
        other = down if across == "%" else across
        return other if other == "pp" or other.startswith("percentage point") else "%"
    if is_money(down) and not is_scaled(down) and not split_unit(across)[0]:
        return f"{down} {across}"
    # "Dividend ($)" in a column of "$ million" is in dollars.
    return across if split_unit(down)[0] == across else ""
