"""What the tools give back, each within a size that leaves room in an agent's context."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ...core.answers.answer import Answer, Json, Reading
from ...core.answers.citations import areas_of
from ...core.trees.tidy import tidy
from ...core.wording import shortened
from ..book import Book
from ..terminal.colour import Screen
from ..terminal.tree import tree_lines

RESULT_CHARACTERS = 30_000
TEXT_CHARACTERS = 500  # of one cell, label or note
LIST_CHARACTERS = 3_000  # of one list in an answer
FORMULA_CHARACTERS = 4_000  # a longer one is left out, as a part of it would mislead
PATH_DEPTH = 16
RECORDS = 200


def answer_result(answer: Answer) -> Json:
    """`left_out` counts what each list lost. Its cells are merged into ranges before any is dropped."""
    result = {"status": answer.status, **_reading(answer, LIST_CHARACTERS)}
    if answer.status != "answered":
        result["candidates"] = [
            _reading(each, LIST_CHARACTERS // 5, formula=False) for each in answer.candidates
        ]
    return result | {
        "confidence": answer.confidence,
        "reasoner": answer.reasoner,
        "verified": answer.verified,
    }


def _reading(reading: Reading, room: int, *, formula: bool = True) -> Json:
    lists: dict[str, list[Any]] = {
        "values": reading.values,
        "cells": _short_references(reading.cells, room),
        "context": _short_references(reading.context, room),
        "notes": reading.notes,
    }
    kept = {name: list(_fitting(map(_cut, items), room)) for name, items in lists.items()}
    result = {"text": _cut(reading.text), "reading": _cut(reading.reading), **kept}
    if formula:
        result["formula"] = reading.formula if len(reading.formula or "") <= FORMULA_CHARACTERS else None
    lost = {
        name: len(items) - len(kept[name]) for name, items in lists.items() if len(items) > len(kept[name])
    }
    return result | ({"left_out": lost} if lost else {})


def _short_references(cells: list[str], room: int) -> list[str]:
    return cells if len(list(_fitting(cells, room))) == len(cells) else list(map(str, areas_of(cells)))


def tree_result(book: Book, sheet: str | None) -> str:
    """Sheets are read only while there is room to show them."""
    run, names = book.start().without_question(), _sheets(book, sheet)
    lines = (_cut(line) for name in names for line in tree_lines(book.tree(name, run), Screen()))
    heading = _cut(f"Sheets: {json.dumps(book.workbook.sheet_names, ensure_ascii=False)}", LIST_CHARACTERS)
    shown, room = [heading], RESULT_CHARACTERS - len(heading) - TEXT_CHARACTERS
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            shown.append("… The rest does not fit. Name one sheet, or use tidy.")
            break
        shown.append(line)
    return "\n".join(shown)


def tidy_result(book: Book, sheet: str | None, offset: int, limit: int) -> Json:
    """A page of records, and where the next one starts."""
    run = book.start().without_question()
    records = (record for name in _sheets(book, sheet) for record in tidy(book.tree(name, run)))
    page = [_cut(record._asdict()) for record in islice(records, offset, offset + limit + 1)]
    kept = list(_fitting(page[:limit], RESULT_CHARACTERS - TEXT_CHARACTERS)) or page[:1]
    return {"records": kept, "next_offset": offset + len(kept) if len(page) > len(kept) else None}


def _sheets(book: Book, sheet: str | None) -> tuple[str, ...]:
    return book.sheets(sheet) if sheet else book.workbook.sheet_names


def _cut(value: Any, most: int = TEXT_CHARACTERS) -> Any:
    """Plain JSON data, with each long text cut and each deep path of headers cut to its innermost."""
    if isinstance(value, dict):
        return {key: _cut(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return [_cut(each) for each in value[-PATH_DEPTH:]]
    if value is None or isinstance(value, int | float):
        return value
    text = value.isoformat() if hasattr(value, "isoformat") else str(value)
    return shortened(text, most)


def _fitting(items: Iterable[Any], room: int) -> Iterator[Any]:
    for item in items:
        room -= len(json.dumps(item, ensure_ascii=False)) + 2
        if room < 0:
            return
        yield item
