"""The routes behind the browser view: a file's sheets, a window of cells, and a copy with answers."""

import hashlib
from pathlib import Path

from flask import Blueprint, Response

from ...core import limits
from ...core.answers.answer import Json
from ...core.errors import InputError
from ...core.sheets.address import Area
from ...core.sheets.sheet import Workbook
from ..writeback.convert import as_xlsx
from ..writeback.patch import with_answers
from ..writeback.target import is_patchable
from .desk import Desk, body
from .drawing import cells_in, layout_of
from .shapes import About, Digest, Download, Window
from .shelf import Item

CELLS_A_WINDOW = 50_000


def viewing_routes(desk: Desk) -> Blueprint:
    routes = Blueprint("viewing", __name__)

    @routes.get("/file")
    def served_file() -> Json:
        item = desk.shelf.served()
        return {"file": item and _summary(item)}

    @routes.post("/file")
    def sent_file() -> Json:
        item = _file_of(body(About), desk)
        return {"file": _summary(item), "ids": [item.id]}

    @routes.post("/layout")
    def layout() -> Response:
        about = body(About)
        return desk.reply(about, lambda book, _: layout_of(book.workbook.sheet(book.sheets(about.sheet)[0])))

    @routes.post("/cells")
    def cells() -> Response:
        window = body(Window)
        area = Area.parse(window.area)
        limits.enforce(area.size, CELLS_A_WINDOW, "cells in the window")
        return desk.reply(
            window, lambda book, _: cells_in(book.workbook.sheet(book.sheets(window.sheet)[0]), area)
        )

    @routes.post("/digest")
    def digest() -> Response:
        asked = body(Digest)
        return desk.reply(asked, lambda book, _: {"digest": _digest(book.workbook, asked.areas)})

    @routes.post("/download")
    def download() -> Response:
        asked = body(Download)
        item = _file_of(asked, desk)
        workbook = item.pipeline.workbook
        data = item.data if is_patchable(Path(workbook.name)) else as_xlsx(workbook)
        copy = with_answers(data, [given.answer() for given in asked.answers], workbook.name)
        return Response(copy, mimetype="application/octet-stream")

    return routes


def _file_of(about: About, desk: Desk) -> Item:
    item = desk.shelf.items(about)[0]
    if not item.data:
        raise InputError('The request needs a "file".')
    return item


def _summary(item: Item) -> Json:
    workbook = item.pipeline.workbook
    name = Path(workbook.name)
    return {
        "id": item.id,
        "name": workbook.name,
        "sheets": workbook.sheet_names,
        "hidden": sorted(workbook.hidden),
        "active": item.pipeline.sheets()[0],
        "copy": f"{name.stem} with answers{name.suffix if is_patchable(name) else '.xlsx'}",
        "converted": not is_patchable(name),
    }


def _digest(workbook: Workbook, references: list[str]) -> str:
    """Changes when a value in the areas does, or a row of them is hidden, or their sheet goes."""
    digest = hashlib.sha256()
    for area in map(Area.parse, references):
        if area.sheet in workbook.sheet_names:
            sheet = workbook.sheet(area.sheet)
            rows = area.rows if len(area.rows) < len(sheet.rows) else sheet.rows
            held = [
                (row, row in sheet.hidden_rows, inside)
                for row in rows
                if area.top <= row <= area.bottom
                and (inside := sheet.rows.get(row, ())[area.left - 1 : area.right])
            ]
            digest.update(ascii(held).encode())
    return digest.hexdigest()
