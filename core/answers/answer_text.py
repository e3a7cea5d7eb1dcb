"""A plan's items as an answer gives them: stored values for programs, and shown text for people."""

from datetime import date, datetime, time, timedelta

from ..plans.execute import Executor
from ..plans.plan import Arithmetic, Group, Options, Plan, Size
from ..plans.series import NOWHERE, Series, unpack
from ..sheets.currencies import SIGNS, currency_of
from ..sheets.figures import doubt_about, is_missing, read_figure, read_moment, worth_reading
from ..sheets.number_formats import is_padded_id, shown, unit_of
from ..sheets.sheet import Sheet
from ..sheets.values import Value
from .answer import Plain
from .item_units import unit_of_item
from .unit_labels import split_unit

ITEMS_SPELLED_OUT = 50
# Fewer digits than a float holds, so that 0.1 + 0.2 is given as 0.3.
_COMPUTED_DIGITS = 14
_ISO_DATE = "yyyy-mm-dd"
_FIRST_YEAR, _LAST_YEAR = 1900, 2100


def _source(items: Series, item: int, executor: Executor) -> tuple[Sheet, int, int]:
    name, row, column = unpack(executor.workbook, items.cells[item])
    return executor.tree(name).sheet, row, column


def is_own(items: Series, item: int, executor: Executor) -> bool:
    """Whether an item is just what a cell holds."""
    if items.cells[item] == NOWHERE:
        return False
    if items.look == "own" or items.sources is None:
        return True
    sheet, row, column = _source(items, item, executor)
    return len(items.sources[item]) == 1 and sheet.value(row, column) is items.values[item]


def plain_values(items: Series, executor: Executor) -> list[Plain]:
    """Figures as numbers, dates as ISO text, and a padded id as the text that it shows."""
    values = items.values.tolist()
    styled = len(items) <= ITEMS_SPELLED_OUT or _is_id(items, 0, executor)
    for i in worth_reading(values):
        value = values[i]
        if isinstance(value, str) and is_own(items, i, executor):
            conventions = _source(items, i, executor)[0].conventions
            figure = None if doubt_about(value, conventions) else read_figure(value, conventions)
            values[i] = figure.number if figure else read_moment(value, conventions) or value
        elif styled and _is_id(items, i, executor):
            sheet, row, column = _source(items, i, executor)
            values[i] = sheet.text(row, column)
        elif isinstance(value, float) and items.look != "own" and not _is_exact(value):
            values[i] = float(f"{items.numbers.item(i):.{_COMPUTED_DIGITS}g}")
    return [value.strip() if isinstance(value, str) else _plain(value) for value in values]


def _is_exact(number: float) -> bool:
    return number.is_integer() and abs(number) < 2**53


def _is_id(items: Series, item: int, executor: Executor) -> bool:
    if not isinstance(items.values[item], int | float) or not is_own(items, item, executor):
        return False
    sheet, row, column = _source(items, item, executor)
    return is_padded_id(sheet.style(row, column).number_format)


def _plain(value: Value) -> Plain:
    match value:
        case bool():
            return "yes" if value else "no"
        case float() if _is_exact(value):
            return int(value)
        case int() | float() | None:
            return value
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value / timedelta(days=1)
    return str(value).strip()


def number_format_of(items: Series, executor: Executor) -> str:
    """The format under which a cell would show the first item as the answer does."""
    value = items.values[0]
    if isinstance(value, date) and not is_own(items, 0, executor):
        return _date_format(items, 0, executor)
    if items.look == "percent":
        return "0.0%"
    if items.look == "plain" or items.cells[0] == NOWHERE:
        return "General"
    sheet, row, column = _source(items, 0, executor)
    held = sheet.value(row, column)
    if isinstance(held, str):
        figure = read_figure(held, sheet.conventions)
        return "0.0%" if figure and figure.unit == "%" else "General"
    number_format = sheet.style(row, column).number_format
    if items.look == "own" or not isinstance(value, float):
        return number_format
    return "General" if is_padded_id(number_format) else number_format


def _date_format(items: Series, item: int, executor: Executor) -> str:
    """Of a computed date: that of the cell that it was counted from, if that is a date's format."""
    if items.cells[item] == NOWHERE:
        return _ISO_DATE
    sheet, row, column = _source(items, item, executor)
    number_format = sheet.style(row, column).number_format
    return number_format if "d" in number_format.lower() and "h" not in number_format.lower() else _ISO_DATE


def texts_of(items: Series, executor: Executor) -> list[str]:
    """What the first items show, without the table's unit."""
    return [_text(items, i, executor) for i in range(min(len(items), ITEMS_SPELLED_OUT))]


def _text(items: Series, item: int, executor: Executor) -> str:
    value = items.values[item]
    if is_own(items, item, executor):
        sheet, row, column = _source(items, item, executor)
        return _never_blank(sheet.text(row, column), value)
    if isinstance(value, date):
        return shown(value, _date_format(items, item, executor))
    if not isinstance(value, int | float):
        return str(value)
    if items.look == "percent":
        return _percent(value)
    if items.look == "plain" or items.cells[item] == NOWHERE:
        return _figure(value)
    return _never_blank(_like(value, *_source(items, item, executor)), value)


def _like(number: float, sheet: Sheet, row: int, column: int) -> str:
    """In a cell's format, unless that would round away what a sum or a mean has to say."""
    held, number_format = sheet.value(row, column), sheet.style(row, column).number_format
    if isinstance(held, str):
        figure = read_figure(held, sheet.conventions)
        unit = figure.unit if figure else ""
        return _percent(number) if unit == "%" else _with_unit(_figure(number), unit)
    if number_format == "General" or is_padded_id(number_format):
        return _figure(number)
    if "." in number_format or float(number).is_integer() or isinstance(held, time | timedelta):
        return _grouped(shown(number, number_format), number, held, number_format)
    if "0%" in number_format:
        return _percent(number)
    return _with_unit(_figure(number), unit_of(number_format))


def _grouped(text: str, number: float, held: Value, number_format: str) -> str:
    """A format that did for small figures lacks the separator that their sum needs. A year needs none."""
    if not isinstance(held, int | float) or "," in number_format:
        return text
    if number_format == "0" and all(_FIRST_YEAR <= each <= _LAST_YEAR for each in (held, number)):
        return text
    whole = int(abs(number))
    digits = next((each for each in (whole, whole + 1) if str(each) in text), 0)  # it may be rounded up
    return text.replace(str(digits), f"{digits:,}", 1)


def _never_blank(text: str, value: Value) -> str:
    """A format may show a zero as a dash, or hide a figure altogether. An answer says the figure."""
    return _figure(value) if isinstance(value, int | float) and is_missing(text) else text


def _percent(fraction: float) -> str:
    return f"{_figure(100 * fraction, 1)}%"


def _figure(number: float, decimals: int = 2) -> str:
    if 0 < abs(number) < 1:
        return f"{number:.{decimals + 1}g}"
    return f"{number:,.{decimals}f}".removesuffix("." + "0" * decimals)


def _with_unit(text: str, unit: str) -> str:
    """ "3,419" in "$ thousand" is "$3,419 thousand", and in "NOK million" "3,419 million NOK"."""
    if not unit or "%" in text or unit in text:
        return text
    if unit[0] in SIGNS:
        if not any(sign in text for sign in SIGNS):
            text = f"-{unit[0]}{text[1:]}" if text.startswith("-") else unit[0] + text
        unit = unit[1:].strip()
    elif (parts := split_unit(unit))[1]:
        base, scale = parts
        is_shown = base in text or (currency_of(base) and currency_of(text[0]) == currency_of(base))
        unit = scale if is_shown else f"{scale} {base}"
    return f"{text}{unit}" if unit == "%" else f"{text} {unit}".strip()


def text_of(plan: Plan, items: Series, executor: Executor) -> str:
    """The answer in words: each item as the sheet shows it, with its unit and any group's name."""
    texts = [
        _with_unit(text, unit_of_item(plan, items, i, executor))
        for i, text in enumerate(texts_of(items, executor))
    ]
    inner = plan.of if isinstance(plan, Size) else plan
    if isinstance(inner, Arithmetic) and inner.op == "difference":
        texts = [f"{text[:-1]} percentage points" if text.endswith("%") else text for text in texts]
    if items.names and (len(items) > 1 or isinstance(plan, Group | Options)):
        texts = [
            f"{executor.name_text(name)}: {text}" for name, text in zip(items.names, texts, strict=False)
        ]
    more = f" and {len(items) - len(texts):,} more" if len(items) > len(texts) else ""
    return ("; " if any("," in text for text in texts) else ", ").join(texts) + more
