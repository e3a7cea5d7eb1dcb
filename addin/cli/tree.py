"""`cellcite tree`: the structure that Cellcite finds in workbooks."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

from ...core.sheets.address import column_letters, quoted
from ...core.trees.audit import audit
from ...core.trees.tree import Path, Table, Tree
from ..terminal.colour import Screen
from ..terminal.tree import tree_lines
from ..text import printable
from .files import add_file_options, for_each_file


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="draw every row and column of long tables")
    add_file_options(parser)
    parser.set_defaults(listing="leaves")


def run(args: Namespace) -> int:
    return for_each_file(args, _print_json if args.json else partial(_draw, args))


def _draw(args: Namespace, file: str, trees: list[Tree]) -> int:
    screen = Screen.of_stdout()
    if len(args.files) > 1:
        print(screen.paint(printable(file), "good"))
    for tree in trees:
        print("\n".join(tree_lines(tree, screen, args.all)), end="\n\n")
    return 0


def _print_json(file: str, trees: list[Tree]) -> int:
    """The leaves are written as they come, for a long sheet has millions."""
    start = json.dumps({"file": file, "sheets": [_summary(tree) for tree in trees], "leaves": []})
    sys.stdout.write(start.removesuffix("]}"))
    rows = (row for tree in trees for table in tree.tables for row in _leaves_by_row(table) if row)
    for number, leaves in enumerate(rows):
        sys.stdout.write(", " * bool(number) + json.dumps(leaves)[1:-1])
    print("]}")
    return 0


def _leaves_by_row(table: Table) -> Iterator[list[dict[str, Any]]]:
    sheet = table.sheet
    columns = [
        (column, f"{quoted(sheet.name)}!{column_letters(column)}", _addresses(table.column_path(column)))
        for column in table.columns.lines
    ]
    for row in table.rows.lines:
        beside = _addresses(table.row_path(row))
        yield [
            {"cell": f"{start}{row}", "headers": beside + above}
            for column, start, above in columns
            if sheet.value(row, column) is not None
        ]


def _addresses(path: Path) -> list[str]:
    return [str(header.cell) for header in path if header.cell]


def _summary(tree: Tree) -> dict[str, Any]:
    found = audit(tree)
    return {
        "sheet": tree.sheet.name,
        "builder": tree.builder,
        "tables": [
            {
                "area": table.area.a1,
                "kind": table.kind,
                "titles": _addresses(table.titles),
                "unit": table.unit,
            }
            for table in tree.tables
        ],
        "audit": {
            "coverage": round(found.coverage, 4),
            "integrity": round(found.integrity, 4),
            "poor": found.poor,
            "faults": [
                {"kind": fault.kind, "message": fault.message, "cells": list(map(str, fault.cells))}
                for fault in found.faults
            ],
        },
    }
