"""`cellcite tree`: the structure that Cellcite finds in workbooks."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..book import Book, load_plugins
from .failure import ERROR, cause_of, complain
from .options import add_model_options, settings_from


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.add_argument("--sheet", metavar="NAME", help="only this sheet")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each file")
    add_model_options(parser)


def run(args: Namespace) -> int:
    settings = settings_from(args)
    registry = load_plugins(settings)
    code = 0
    for file in args.files:
        try:
            book = Book(Path(file), settings, registry)
            leaves = [
                {
                    "cell": str(leaf.cell),
                    "headers": [str(h.cell) for h in (*leaf.row_path, *leaf.column_path) if h.cell],
                }
                for name in book.sheets(args.sheet)
                for leaf in book.tree(name).leaves()
            ]
        except Exception as error:  # noqa: BLE001 - the other files go on
            complain(f"{file}: {cause_of(error)}")
            code = ERROR
        else:
            print(json.dumps({"file": file, "leaves": leaves}))
    return code
