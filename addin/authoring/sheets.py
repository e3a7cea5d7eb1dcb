"""A sheet from a few lines of text."""

import re
from contextlib import suppress
from datetime import date
from textwrap import dedent

from ...core.sheets.address import Area
from ...core.sheets.sheet import Sheet, Style
from ...core.sheets.values import ErrorValue, Value

_JOINS = {"<": (0, 1), "^": (1, 0)}  # how far up and to the left the cell is that it merges with
_SPACES_AN_INDENT = 2


def sheet_from(text: str, name: str = "Sheet1") -> Sheet:
    """A row for each line, with `|` between cells. The first line that has any text is row 1.

    Plain numbers, ISO dates and errors such as #N/A are stored as such, and all else as text; a leading
    apostrophe keeps any of them text. `**Total**` is bold. Two spaces before a first cell indent it.
    `<` merges a cell with the one to its left, and `^` with the one above.
    """
    rows: dict[int, list[Value]] = {}
    styles: dict[int, list[Style]] = {}
    anchors: dict[tuple[int, int], tuple[int, int]] = {}
    for row, line in enumerate(dedent(text).strip("\n").splitlines(), 1):
        for column, written in enumerate(line.split("|") if line.strip() else (), 1):
            word = written.strip()
            up, left = _JOINS.get(word, (0, 0))
            if joined := anchors.get((row - up, column - left)):
                word = ""
            anchors[row, column] = joined or (row, column)
            bold = len(word) > 4 and word[:2] == word[-2:] == "**"
            spaces = len(written) - len(written.lstrip()) if column == 1 and word else 0
            rows.setdefault(row, []).append(_value(word[2:-2] if bold else word))
            styles.setdefault(row, []).append(Style(bold=bold, indent=spaces // _SPACES_AN_INDENT))
    ends = {anchor: place for place, anchor in anchors.items() if place != anchor}
    filled = {row: values for row, values in rows.items() if any(value is not None for value in values)}
    return Sheet(name, filled, styles, merges=[Area(name, *first, *last) for first, last in ends.items()])


def _value(word: str) -> Value:
    if re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", word):
        return float(word) if "." in word else int(word)
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", word):
        with suppress(ValueError):
            return date.fromisoformat(word)
    if re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", word):
        return ErrorValue(word)
    return word.removeprefix("'") or None
