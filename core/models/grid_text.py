"""What a model is shown of a sheet: its grid as address-tagged text.

Cell text is untrusted. In every text made here it is a JSON string on one line, so it cannot pose as an
address, a key or a line of the prompt.
"""

import json
import re
from collections.abc import Iterable, Iterator

from ..sheets.address import Cell
from ..sheets.sheet import Sheet

_PLAIN_FIGURE = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_LINE_BREAKS_THAT_JSON_KEEPS = {ord(mark): f"\\u{ord(mark):04x}" for mark in "\x85\u2028\u2029"}


def literal(text: str, most: int | None = None) -> str:
    """Untrusted text as a JSON value on one line, cut with "…" after `most` characters."""
    if most is not None and len(text) > most:
        text = text[:most] + "…"
    if _PLAIN_FIGURE.fullmatch(text):
        return text
    return json.dumps(text, ensure_ascii=False).translate(_LINE_BREAKS_THAT_JSON_KEEPS)


def grid_lines(
    sheet: Sheet, rows: Iterable[int] | None = None, *, most: int | None = None, looks: bool = False
) -> Iterator[str]:
    """A line for each filled row, such as `A3="Region" B3:C3=2023`. Merged cells show their range.

    `most` cuts long texts. `looks` adds bold and indent, as in `A5="Rent"(indent 1)`.
    """
    for row in sheet.rows if rows is None else rows:
        filled = (column for column, value in enumerate(sheet.rows.get(row, ()), 1) if value is not None)
        if line := " ".join(_tagged(sheet, row, column, most, looks) for column in filled):
            yield line


def grid_text(
    sheet: Sheet, rows: Iterable[int] | None = None, *, most: int | None = None, looks: bool = False
) -> str:
    return "\n".join(grid_lines(sheet, rows, most=most, looks=looks))


def _tagged(sheet: Sheet, row: int, column: int, most: int | None, looks: bool) -> str:
    place = sheet.merge_at(row, column) or Cell(sheet.name, row, column)
    tagged = f"{place.a1}={literal(sheet.text(row, column), most)}"
    value = sheet.value(row, column)
    if not looks or not isinstance(value, str):
        return tagged
    style = sheet.style(row, column)
    indent = style.indent + len(value) - len(value.lstrip())
    cues = [cue for cue in (style.bold and "bold", indent and f"indent {indent}") if cue]
    return f"{tagged}({', '.join(map(str, cues))})" if cues else tagged


def sampled_rows(sheet: Sheet, count: int) -> list[int]:
    """At most `count` rows: half from the top, a few from the middle and the rest from the end."""
    rows = list(sheet.rows)
    if len(rows) <= count:
        return rows
    head, middle = (count + 1) // 2, count // 5
    start, tail = (len(rows) - middle) // 2, count - head - middle
    return sorted({*rows[:head], *rows[start : start + middle], *rows[len(rows) - tail :]})
