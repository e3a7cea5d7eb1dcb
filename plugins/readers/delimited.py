"""Text files of separated values: .csv and .tsv.

Figures and dates become values, as they do when Excel opens the file, so that a formula over the cells
gives the answer. Unlike Excel, this reader leaves padded ids and ambiguous spellings as text.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import time, timedelta
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ...core import limits
from ...core.errors import InputError
from ...core.sheets.address import LAST_COLUMN, LAST_ROW, as_sheet_name
from ...core.sheets.dates import disputed_year
from ...core.sheets.figures import Conventions, Figure, conventions_of, doubt_about, read_figure, read_moment
from ...core.sheets.grid import Grid
from ...core.sheets.marks import Marked, label
from ...core.sheets.number_formats import shown
from ...core.sheets.sheet import PLAIN, ROWS_SAMPLED_FOR_CONVENTIONS, Sheet, Style, Workbook
from ...core.sheets.source import contents, parsing, workbook_of
from ...core.sheets.stored_numbers import ERRORS, day_or_moment, figure
from ...core.sheets.values import ErrorValue, Value

# In order of preference. Beside each, the marks that may be either a decimal point or a thousands
# separator in such a file: semicolons are what Excel writes where the comma is the decimal mark.
_SEPARATORS = {"\t": ".", ";": ".,", "|": ".", ",": ""}
_LINES_SAMPLED = 200
_LINES_A_ROW = 4  # quoted line breaks make more lines than rows

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_DECLARED = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_COMMA_IN_A_FIGURE = re.compile(r"(?<=\d),(?=\d)")
_DECIMALS = re.compile(r"0\.0+")
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
_TIME = re.compile(r"([0-9]{1,3}):([0-5][0-9])(?::([0-5][0-9]))?(?: ?([AP])M)?", re.IGNORECASE)
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:[.,](?:[0-9]?|[0-9]{3,20})[1-9])?")
_WORDS: dict[str, Value] = {"TRUE": True, "FALSE": False} | {
    code: ErrorValue(code) for code in ERRORS.values()
}
_TEXTS_REMEMBERED = 200_000


def read(path: Path) -> Workbook:
    data = contents(path, "csv")
    with parsing(path.name):
        name = as_sheet_name(path.stem)
        sheet = _sheet(name, _Records(path.name, _decoded(path.name, data)))
    return workbook_of(path.name, [name], lambda _: sheet)


def _decoded(name: str, data: bytes) -> str:
    advice = 'Save it again as "CSV UTF-8".'
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name} is not UTF-8 text (line {line:,}). {advice}") from None
    if "\0" in text:
        raise InputError(f"{name} is not UTF-8 text (it holds zero bytes). {advice}")
    return text.rstrip("\x1a").rstrip("\r\n")


class _Records:
    """The file's rows as lists of text, to be gone through more than once."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        most_lines = LAST_ROW * (_LINES_A_ROW if '"' in text else 1)
        declared = _DECLARED.match(text)
        start = declared.end() if declared else 0
        limits.enforce(
            max(text.count("\n", start), text.count("\r", start)) + 1, most_lines, f"lines in {name}"
        )
        self.lines = _LINE.findall(text, start)
        sample = [line for line in self.lines[:_LINES_SAMPLED] if line.strip()]
        self.separator = declared[1] if declared else _separator(sample)
        limits.enforce(text.count(self.separator), limits.SHEET_CELLS, f"cells in {name}")
        # Leading spaces can be a hierarchy, so they go only where they stand between a separator and a quote.
        self._is_spaced = any(f'{self.separator} "' in line for line in sample)
        self._is_strict = True
        if '"' in text:
            self._check_quotes()

    def __iter__(self) -> Iterator[list[str]]:
        return self._reader(self.lines)

    def _reader(self, lines: Sequence[str]) -> Iterator[list[str]]:
        return csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self._is_spaced, strict=self._is_strict
        )

    def _check_quotes(self) -> None:
        """Allow a stray quote, as in `"Big" Joe`, unless it would swallow the rows below it."""
        try:
            for _ in self:
                pass
        except csv.Error:
            self._is_strict = False
        else:
            return
        row = 0
        try:
            for row, fields in enumerate(self._reader([*self.lines, "\n"])):  # noqa: B007
                if any("\n" in field or "\r" in field for field in fields):
                    break
            else:
                return
        except csv.Error:
            row += 1
        raise InputError(f"{self.name} has a quotation mark that is not closed, at or after row {row + 1:,}.")


def _separator(lines: Sequence[str]) -> str:
    """The separator that splits the most lines, and the most into the same number of fields."""

    def score(separator: str) -> int:
        tried = lines
        if separator == ",":  # Beside another separator, a comma between digits is part of a figure.
            tried = [
                _COMMA_IN_A_FIGURE.sub("", line) if re.search("[;\t|]", line) else line for line in lines
            ]
        rows = csv.reader(
            (line[: csv.field_size_limit() // _LINES_SAMPLED] + "\n" for line in tried), delimiter=separator
        )
        widths = Counter(len(fields) for fields in rows if len(fields) > 1)
        return widths.total() + max(widths.values(), default=0)

    best = max(_SEPARATORS, key=score)
    if not score(best):
        return ","
    is_one_column = "," not in lines[0] and all(read_figure(line, Conventions()) for line in lines[1:])
    return ";" if is_one_column else best


def _sheet(name: str, records: _Records) -> Sheet:
    step = max(1, len(records.lines) // ROWS_SAMPLED_FOR_CONVENTIONS)
    sample = {text for fields in islice(records, 0, None, step) for text in fields}
    conventions = conventions_of(sample, doubtful_marks=_SEPARATORS.get(records.separator, "."))
    cells, grid = _Cells(conventions), Grid(name)
    styles: dict[int, tuple[Style, ...]] = {}
    alike: dict[tuple[str, ...], tuple[Style, ...]] = {}
    for row, fields in enumerate(records, 1):
        limits.enforce(len(fields), LAST_COLUMN, "columns in a row")
        if fields:
            values, formats = zip(*map(cells.__getitem__, fields), strict=True)
            grid.add_row(row, list(values))
            if formats not in alike:
                alike[formats] = tuple(map(_style, formats))
            styles[row] = alike[formats]
    if not grid.rows:
        raise InputError(f"{records.name} is empty: it holds no values.")
    padded = {at for formats in alike for at, each in enumerate(formats) if _DECIMALS.fullmatch(each)}
    for at in () if conventions.decimal_comma else padded:
        _keep_codes_apart(grid, styles, at)
    return grid.sheet_with(styles=styles, written_in=conventions)


def _keep_codes_apart(grid: Grid, styles: dict[int, tuple[Style, ...]], at: int) -> None:
    """A column that has both 3.1 and 3.10 numbers sections or versions, so it goes back to text."""
    rows = [row for row, values in grid.rows.items() if at < len(values) and type(values[at]) is float]
    bare = {grid.rows[row][at] for row in rows if styles[row][at] is PLAIN}
    if not any(grid.rows[row][at] in bare for row in rows if styles[row][at] is not PLAIN):
        return
    texts = {}
    for row, values in grid.rows.items():
        if at < len(values) and type(values[at]) in (int, float):
            number_format = styles[row][at].number_format
            if values[at] < 0 or not (number_format == "General" or _DECIMALS.fullmatch(number_format)):
                return  # No code has a sign or a unit.
            texts[row] = shown(values[at], number_format)
    for row, text in texts.items():
        grid.rows[row][at] = text


@lru_cache(maxsize=256)
def _style(number_format: str) -> Style:
    return Style(number_format) if number_format else PLAIN


class _Cells(dict[str, tuple[Value | Marked, str]]):
    """The value that each text stands for, and a number format that shows it much as it was typed."""

    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions

    def __missing__(self, text: str) -> tuple[Value | Marked, str]:
        if _PLAIN.fullmatch(text):  # Most figures, and the same number under any conventions.
            return (int(text) if text.lstrip("-").isdigit() else float(text.replace(",", "."))), ""
        if len(self) > _TEXTS_REMEMBERED:
            self.clear()
        cell = self[text] = self._typed(text.strip()) or (label(text.replace("\r\n", "\n")), "")
        return cell

    def _typed(self, text: str) -> tuple[Value | Marked, str] | None:
        if found := read_figure(text, self._conventions):
            if found.flag or (self._conventions.doubtful_marks and doubt_about(text, self._conventions)):
                return None
            return figure(found.number), _number_format(text, found)
        if moment := read_moment(text, self._conventions):
            return None if disputed_year(text) else (day_or_moment(moment), "")
        if match := _TIME.fullmatch(text):
            hour, minute, second = (int(part or 0) for part in match.group(1, 2, 3))
            hour = hour % 12 + 12 * (match[4].upper() == "P") if match[4] else hour
            return time(hour, minute, second) if hour < 24 else timedelta(
                0, 3600 * hour + 60 * minute + second
            ), ""
        if match := _KEPT_AS_TEXT.fullmatch(text):
            return label(match[1]), ""
        return (_WORDS[text.upper()], "") if text.upper() in _WORDS else None


def _number_format(text: str, found: Figure) -> str:
    if re.search(r"\d[eE][-+]", text):
        return ""
    is_grouped = re.search(r"\d\D\d{3}", text) and abs(found.number) >= 1000
    digits = ("#,##0" if is_grouped else "0") + ("." + "0" * found.decimals if found.decimals else "")
    if found.unit in ("", "%"):
        return digits + found.unit
    space = " " if f"{found.unit} " in text or f" {found.unit}" in text else ""
    if re.match(r"\W*\d", text) and not text.lstrip("(-−+ ").startswith(found.unit):
        return f'{digits}"{space}{found.unit}"'
    return f'"{found.unit}{space}"{digits}'
