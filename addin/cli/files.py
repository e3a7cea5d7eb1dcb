"""Runs a command over several workbooks. One that fails does not stop the rest."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from ...core.models.model import DryRun
from ...core.trees.tree import Tree
from ..book import Book, load_plugins
from ..failure import ERROR, cause_of, complain
from ..terminal.progress import Progress
from ..text import printable_lines
from .options import add_model_options, settings_from


def add_file_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.add_argument("--sheet", metavar="NAME", help="only this sheet")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each file")
    add_model_options(parser)


def for_each_file(args: Namespace, show: Callable[[str, list[Tree]], int]) -> int:
    """Hand `show` each file's name and trees. The exit code is the worst of those that it gives."""
    settings = settings_from(args)
    registry = load_plugins(settings)
    worst = 0
    for file in args.files:
        try:
            with Progress(f"Reading {file}"):
                trees = Book(Path(file), settings, registry).trees(args.sheet)
        except DryRun as prompt:
            print(printable_lines(str(prompt)))
        except Exception as error:  # noqa: BLE001 - the other files go on
            cause = cause_of(error)
            complain(cause if Path(file).name in cause else f"{file}: {cause}")
            if args.json and len(args.files) > 1:
                print(json.dumps({"file": file, "error": cause, args.listing: []}))
            worst = ERROR
        else:
            worst = max(worst, show(file, trees))
    return worst
