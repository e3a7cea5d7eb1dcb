"""`cellcite tidy`: every table as CSV, with a row for each value."""

import sys
from argparse import ArgumentParser, Namespace
from codecs import BOM_UTF8
from itertools import chain
from pathlib import Path

from ...core.errors import InputError
from ..records import as_csv
from ..terminal.progress import Progress
from ..text import printable, printable_lines
from ..writeback import disk
from .ask import open_file
from .options import add_model_options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--sheet", metavar="NAME", help="only this sheet")
    parser.add_argument("--output", "-o", metavar="OUT.csv", type=Path, help="write a file, not to stdout")
    add_model_options(parser)


def run(args: Namespace) -> int:
    book = open_file(args)
    if args.output and args.output.suffix.lower() != ".csv":
        raise InputError(
            f"The output is CSV, so its name must end in .csv, which {args.output.name} does not."
        )
    if args.output and args.output.exists() and args.output.samefile(args.file):
        raise InputError(f"The output would replace {args.file.name} itself. Choose another name.")
    with Progress(f"Reading {args.file.name}"):
        pieces = as_csv(book.trees(args.sheet))
    if args.output:
        with Progress(f"Writing {args.output.name}"):
            # Without the mark, Excel takes the file for the local code page.
            encoded = (piece.encode(errors="replace") for piece in pieces)
            disk.create(args.output, chain([BOM_UTF8], encoded), like=args.file)
        print(printable(f"Written to {args.output}."), file=sys.stderr)
    elif sys.stdout.isatty():
        for piece in pieces:
            print(printable_lines(piece))
    else:
        sys.stdout.buffer.writelines(piece.encode(errors="replace") for piece in pieces)
    return 0
