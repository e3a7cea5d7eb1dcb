"""`cellcite ask`: one question about one workbook."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..book import Book, load_plugins
from .options import add_model_options, settings_from


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("question", metavar="QUESTION")
    parser.add_argument("--sheet", metavar="NAME", help="search only this sheet")
    parser.add_argument("--json", action="store_true", help="print the answer as one line of JSON")
    add_model_options(parser)


def run(args: Namespace) -> int:
    settings = settings_from(args)
    answer = Book(args.file, settings, load_plugins(settings)).ask(args.question, args.sheet)
    print(json.dumps(answer.to_dict(), indent=None if args.json else 1))
    return 0 if answer.status == "answered" else 1
