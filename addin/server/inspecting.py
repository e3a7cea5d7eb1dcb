"""The routes that describe a sheet: its tree, its tables made tidy, and its wrong totals."""

from codecs import BOM_UTF8
from dataclasses import replace
from itertools import chain, islice

from flask import Blueprint, Response

from ...core.answers.answer import Json
from ...core.errors import InputError, LimitError
from ...core.pipeline import Pipeline
from ...core.run import Run
from ...core.trees.tree import Tree
from ...core.trees.wrong_totals import check, stated_sums
from ..records import as_columns, as_csv
from ..snapshot import encoded
from .desk import Desk, body
from .outline import outline_of
from .shapes import About, Tidy

PROBLEMS_SHOWN = 100
CULPRITS_SHOWN = 200
TIDY_ROWS_AS_JSON = 200_000


def inspecting_routes(desk: Desk) -> Blueprint:
    routes = Blueprint("inspecting", __name__)

    @routes.post("/tree")
    def tree() -> Response:
        about = body(About)
        return desk.reply(about, lambda pipeline, run: outline_of(_tree(about, pipeline, run)))

    @routes.post("/check")
    def check_totals() -> Response:
        about = body(About)
        return desk.reply(about, lambda pipeline, run: _problems(_tree(about, pipeline, run)))

    @routes.post("/tidy")
    def tidy() -> Response:
        asked = body(Tidy)
        if not asked.csv:
            return desk.reply(asked, lambda pipeline, run: _records(_chosen_table(asked, pipeline, run)))
        _, pipeline, run = desk.opened(asked)
        pieces = (piece.encode(errors="replace") for piece in as_csv([_chosen_table(asked, pipeline, run)]))
        # Without the mark, Excel takes the file for the local code page.
        return Response(chain([BOM_UTF8], pieces), mimetype="text/csv")

    return routes


def _tree(about: About, pipeline: Pipeline, run: Run) -> Tree:
    return pipeline.tree(pipeline.sheets(about.sheet)[0], run.without_question())


def _chosen_table(asked: Tidy, pipeline: Pipeline, run: Run) -> Tree:
    tree = _tree(asked, pipeline, run)
    if asked.table is None:
        return tree
    if asked.table >= len(tree.tables):
        raise InputError(f"The sheet {tree.sheet.name!r} has no table number {asked.table + 1}.")
    return replace(tree, tables=(tree.tables[asked.table],))


def _records(tree: Tree) -> Json:
    names, rows = as_columns([tree])
    found = [[encoded(value) for value in row] for row in islice(rows, TIDY_ROWS_AS_JSON + 1)]
    if len(found) > TIDY_ROWS_AS_JSON:
        raise LimitError(
            f"The table has more than {TIDY_ROWS_AS_JSON:,} values. Use `cellcite tidy FILE` instead."
        )
    return {"columns": names, "rows": found}


def _problems(tree: Tree) -> Json:
    problems = check(tree)
    totals = {total.cell(total.line) for table in tree.tables for total in stated_sums(table)}
    return {
        "sheet": tree.sheet.name,
        "totals": len(totals),
        "count": len(problems),
        "problems": [
            vars(each) | {"cell": str(each.cell), "culprits": list(map(str, each.culprits[:CULPRITS_SHOWN]))}
            for each in problems[:PROBLEMS_SHOWN]
        ],
    }
