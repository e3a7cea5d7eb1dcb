"""What each figure of a strip is counted in: a currency, or a measure such as kilograms."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..plans.pieces import Piece
from ..plans.strip import Ints, Strip, strip_of
from ..sheets.currencies import currency_of
from ..sheets.figures import read_figure
from ..sheets.number_formats import unit_of
from ..sheets.values import folded
from ..trees.tree import Table, Tree

# Up to this many cells, each one's number format is simply looked up.
_FORMATS_READ_ONE_BY_ONE = 120
_RECORDS_TRIED = 5
# What a format may show beside a figure that is no unit: estimated, provisional, debit, an ordinal's end.
_FLAGS = frozenset({"%", "e", "p", "r", "a", "f", "b", "est", "dr", "cr", "st", "nd", "rd", "th"})
_SAME_MEASURE = {"hr": "h", "hour": "h", "minute": "min", "yr": "year", "pc": "piece", "tonne": "t"}

_CURRENCY_CAPTION = re.compile(r"\b(?:currency|ccy|curr?|währung|devise|moneda|valuta|moeda)\b|币种|货币")
_RATE = r"(?<!hourly )(?<!daily )(?<!day )rates?|fx|exchange|conversion|\w*kurs|taux|buy|sell|bid|ask|spot"
_RATE_CAPTION = re.compile(rf"\b(?:{_RATE})\b|汇率")
_MONEY_CAPTION = re.compile(
    r"\b(?:amount|amt|price|cost|value|total|revenue|sale|balance|salary|pay|paid|fee|net|gross|tax|vat|debit"
    r"|credit|budget|actual|profit|spend|expense|income|due|\w*betrag|\w*preis|montant|prix|importe)s?\b|金额|价"
)
# Counts, and sums of money that are already converted.
_OTHER_CAPTION = re.compile(
    r"\b(?:qty|quantity|units|count|number|no|id|days|hours|weight|year|age|population|percent|menge|anzahl"
    r"|base|home|reporting|converted|equivalent)\b|[%#]|数量"
)
_UNIT_CAPTION = re.compile(r"units?(?: of measure\w*)?|uom|einheit|unité|unidad|单位")
_QUANTITY_CAPTION = re.compile(r"\b(?:qty|quantity|weight|volume|length|menge|gewicht)\b|数量|重量")
# Boxes and pieces are counted together every day; kilograms and pounds are not.
_MEASURES = frozenset({"mg", "g", "kg", "t", "oz", "lb", "ml", "l", "gal", "mm", "cm", "m", "km", "ft", "mi"})
_WORD = re.compile(r"[^\W\d]+|\S")


@dataclass(frozen=True)
class Units:
    """`codes` has each cell's position in `names`, whose first entry is "" for no known unit."""

    names: list[str]
    codes: Ints


def units_of(piece: Piece) -> Units:
    """From a column of currencies or units, else the cell's own text or format, else its headers."""
    key = (units_of, piece.strip.area)
    if key not in piece.tree.memo:
        names = {"": 0}
        codes = _by_record(piece, names)
        codes = codes if codes.any() else _by_unit_column(piece, names)
        if not codes.all():
            own = _by_looks(piece.strip, names)
            codes = np.where(codes > 0, codes, own if own.any() else _by_headers(piece, names))
        piece.tree.memo[key] = Units(list(names), np.where(np.isnan(piece.strip.numbers), 0, codes))
    units: Units = piece.tree.memo[key]
    return units


def holds_rates(piece: Piece) -> bool:
    """Whether its caption says that it converts one currency into another."""
    table = _table_of(piece)
    return bool(table and _RATE_CAPTION.search(_caption(table, piece.strip.area.left)))


def currency_columns(piece: Piece) -> list[int]:
    """The columns of its table that say which currency each record is in."""
    table, tree = _table_of(piece), piece.tree
    if table is None:
        return []
    if (table, currency_columns) not in tree.memo:
        columns = (*table.rows.keys, *table.columns.lines)
        tree.memo[table, currency_columns] = [at for at in columns if _holds_currencies(tree, table, at)]
    found: list[int] = tree.memo[table, currency_columns]
    return found


def _table_of(piece: Piece) -> Table | None:
    area = piece.strip.area
    return piece.tree.table_at(area.top, area.left) or piece.tree.table_at(area.bottom, area.right)


def _caption(table: Table, column: int) -> str:
    return folded(" ".join(header.label for header in table.column_path(column))).replace("_", " ")


def _holds_currencies(tree: Tree, table: Table, column: int) -> bool:
    first = [tree.sheet.value(row, column) for row in table.rows.lines[:_RECORDS_TRIED]]
    texts = [value for value in first if isinstance(value, str)]
    if any(isinstance(value, int | float) for value in first):
        return False
    if _CURRENCY_CAPTION.search(_caption(table, column)):
        return True
    if not texts or not all(map(currency_of, texts)):
        return False
    labels = strip_of(tree, table.body._replace(left=column, right=column)).labels
    # Statements put a "$" in a column of its own beside some rows, and a "%" beside others.
    return all(currency_of(label) for label in labels if label)


def _is_in_own_currency(table: Table, column: int) -> bool:
    """Whether a column holds money in each record's currency, and not counts or converted sums."""
    caption = _caption(table, column)
    if _OTHER_CAPTION.search(caption) or _RATE_CAPTION.search(caption) or table.columns.units.get(column):
        return False
    if any(map(currency_of, _WORD.findall(caption))):
        return False
    if unit_of(table.sheet.style(table.body.top, column).number_format) == "%":
        return False
    captions = (_caption(table, other) for other in table.columns.lines)
    return bool(_MONEY_CAPTION.search(caption)) or not any(map(_MONEY_CAPTION.search, captions))


def _coded(units: list[str], names: dict[str, int]) -> Ints:
    return np.array([names.setdefault(unit, len(names)) for unit in units], np.int64)


def _by_record(piece: Piece, names: dict[str, int]) -> Ints:
    area, table, columns = piece.strip.area, _table_of(piece), currency_columns(piece)
    if not (table and columns and _is_in_own_currency(table, area.left)):
        return np.zeros(area.size, np.int64)
    nearest = min(columns, key=lambda column: abs(column - area.left))
    strip = strip_of(piece.tree, area._replace(left=nearest, right=nearest))
    codes = _coded([currency_of(label) or label.upper() for label in strip.labels], names)[strip.codes]
    return np.broadcast_to(np.where(strip.missing, 0, codes), area.size)


def _by_unit_column(piece: Piece, names: dict[str, int]) -> Ints:
    area, table = piece.strip.area, _table_of(piece)
    if table and piece.down and _QUANTITY_CAPTION.search(_caption(table, area.left)):
        for column in (area.left + 1, area.left - 1):
            if _UNIT_CAPTION.fullmatch(_caption(table, column)):
                strip = strip_of(piece.tree, area._replace(left=column, right=column))
                measures = [name if name in _MEASURES else "" for name in map(_name_of, strip.labels)]
                return _coded(measures, names)[strip.codes]
    return np.zeros(area.size, np.int64)


def _by_looks(strip: Strip, names: dict[str, int]) -> Ints:
    codes = _by_format(strip, names)
    if str not in strip.types:
        return codes
    typed = np.zeros(len(strip.distinct), np.int64)
    for at in strip.readable:
        text = strip.distinct[at]
        if isinstance(text, str) and (figure := read_figure(text, strip.sheet.conventions)):
            typed[at] = names.setdefault(_name_of(figure.unit), len(names))
    return np.where(strip.of_type(str), typed[strip.codes], codes)


def _by_format(strip: Strip, names: dict[str, int]) -> Ints:
    sheet, area = strip.sheet, strip.area
    if sheet.formats_down and area.left == area.right and area.size > _FORMATS_READ_ONE_BY_ONE:
        if len(set(map(_shown_by, sheet.number_formats)) - {""}) < 2:
            # No two formats of the workbook disagree, so the first figure speaks for all.
            first = np.argmin(np.isnan(strip.numbers))
            unit = _shown_by(sheet.style(int(strip.rows[first]), area.left).number_format)
            return _coded([unit], names).repeat(area.size)
        by_row = sheet.formats_down(area.left)
        formats = [by_row.get(row, "") for row in strip.rows.tolist()]
    else:
        places = zip(strip.rows.tolist(), strip.columns.tolist(), strict=True)
        formats = [sheet.style(row, column).number_format for row, column in places]
    known = {each: names.setdefault(_shown_by(each), len(names)) for each in dict.fromkeys(formats)}
    return np.fromiter(map(known.__getitem__, formats), np.int64, len(formats))


def _by_headers(piece: Piece, names: dict[str, int]) -> Ints:
    """Only currencies count here, as in "Cost (EUR)"."""
    area, table = piece.strip.area, _table_of(piece)
    codes = np.zeros((len(area.rows), len(area.columns)), np.int64)
    for axis, span, lines in (
        ((table.columns, area.columns, codes.T), (table.rows, area.rows, codes)) if table else ()
    ):
        for line in span if axis.units else ():
            if line in axis.units and (currency := currency_of(axis.units[line].partition(" ")[0])):
                lines[line - span.start] = names.setdefault(currency, len(names))
    return codes.ravel()


def _shown_by(number_format: str) -> str:
    return _name_of(unit_of(number_format))


@lru_cache(maxsize=1024)
def _name_of(unit: str) -> str:
    """One name for "$" and "USD", or for "kg" and "Kgs"."""
    word = unit.lower().strip(". ")
    currencies = (currency_of(part) for part in (word, *_WORD.findall(word)))
    if currency := next(filter(None, currencies), ""):
        return currency
    word = word.removesuffix("s") if len(word) > 2 else word
    return "" if word in _FLAGS else _SAME_MEASURE.get(word, word)
