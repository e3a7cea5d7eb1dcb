"""A sheet as the browser view draws it: the sizes of its lines, and a window of cells as they show."""

from dataclasses import asdict
from itertools import islice
from math import ceil

from ...core.answers.answer import Json
from ...core.sheets.address import Area
from ...core.sheets.sheet import PLAIN, Sheet, Style
from ...core.sheets.values import ErrorValue

_ROWS_MEASURED = 300
_COLUMNS_MEASURED = 100
_USUAL_WIDTH = 10.0  # in characters, as are the next two
_WIDEST_FITTED = 36.0
_TEXT_SHOWN = 2_000
_MOST_LINES = 6


def layout_of(sheet: Sheet) -> Json:
    """Widths in characters and heights in lines, where they are not the usual. Hidden lines have 0."""
    places = [
        (row, column)
        for row, values in islice(sheet.rows.items(), _ROWS_MEASURED)
        for column, value in enumerate(values[:_COLUMNS_MEASURED], 1)
        if value is not None
    ]
    widths = _widths(sheet, places)
    return {
        "rows": max([sheet.extent.bottom, *(merge.top for merge in sheet.merges)]),
        "columns": max([sheet.extent.right, *(merge.left for merge in sheet.merges)]),
        "widths": widths | dict.fromkeys(sheet.hidden_columns, 0),
        "heights": _heights(sheet, places, widths) | dict.fromkeys(sheet.hidden_rows, 0),
    }


def _overflows(sheet: Sheet, row: int, column: int) -> bool:
    """Whether a cell's text may run on into the next, as it does in Excel."""
    is_free = sheet.value(row, column + 1) is None and not sheet.merge_at(row, column + 1)
    return is_free and isinstance(sheet.value(row, column), str)


def _widths(sheet: Sheet, places: list[tuple[int, int]]) -> dict[int, float]:
    """The file's own, widened where a figure would be cut. A column without one is fitted to its text."""
    widths = dict(sheet.column_widths)
    for row, column in places:
        is_text = isinstance(sheet.value(row, column), str)
        if is_text and (column in sheet.column_widths or _overflows(sheet, row, column)):
            continue
        if not sheet.merge_at(row, column):
            needed = len(sheet.text(row, column)) + sheet.style(row, column).indent + 1
            widths[column] = max(widths.get(column, _USUAL_WIDTH), min(needed, _WIDEST_FITTED))
    return widths


def _heights(sheet: Sheet, places: list[tuple[int, int]], widths: dict[int, float]) -> dict[int, float]:
    """Text that has no room wraps. On a long sheet only headings do, so that its rows stay alike."""
    heights: dict[int, float] = {}
    for row, column in places:
        value, merge = sheet.value(row, column), sheet.merge_at(row, column)
        if not isinstance(value, str) or (
            len(sheet.rows) > _ROWS_MEASURED and not sheet.style(row, column).bold
        ):
            continue
        lines = value.strip().splitlines()
        if len(lines) == 1 and not merge and _overflows(sheet, row, column):
            continue
        area = merge or Area(sheet.name, row, column, row, column)
        room = max(1.0, sum(widths.get(at, _USUAL_WIDTH) for at in area.columns[:_COLUMNS_MEASURED]))
        needed = sum(ceil(len(line) / room) for line in lines) - len(area.rows) + 1
        if needed > 1:
            heights[row] = max(heights.get(row, 1), min(needed, _MOST_LINES))
    return heights


def cells_in(sheet: Sheet, window: Area) -> Json:
    """Each cell that shows something. A merge that reaches into the window comes with its first cell."""
    window = window._replace(sheet=sheet.name)
    merges = {merge.first[1:]: merge for merge in sheet.merges if merge.overlap(window)}
    inside = [
        (row, column)
        for row in window.rows
        if (filled := max(len(sheet.rows.get(row, ())), len(sheet.styles.get(row, ()))))
        for column in range(window.left, min(window.right, filled) + 1)
        if (sheet.value(row, column) is not None or sheet.style(row, column) != PLAIN)
        and not (merges and sheet.merge_at(row, column))
    ]
    numbers: dict[Style, int] = {}
    cells = []
    for row, column in [*inside, *merges]:
        cell = _cell(sheet, row, column)
        cell["style"] = numbers.setdefault(sheet.style(row, column), len(numbers))
        if merge := merges.get((row, column)):
            cell["ends"] = [merge.bottom, merge.right]
        cells.append(cell)
    return {"styles": [asdict(style) for style in numbers], "cells": cells}


def _cell(sheet: Sheet, row: int, column: int) -> Json:
    value = sheet.value(row, column)
    # Spaces before a label are often its only indent.
    text = value.rstrip()[:_TEXT_SHOWN] if isinstance(value, str) else sheet.text(row, column)
    side = "left" if isinstance(value, str) else "center" if isinstance(value, bool | ErrorValue) else "right"
    cell: Json = {"row": row, "column": column, "text": text, "side": side}
    if mark := sheet.marks.get((row, column)):
        cell["mark"] = mark
    if formula := sheet.formula(row, column):
        cell["formula"] = formula
    return cell
