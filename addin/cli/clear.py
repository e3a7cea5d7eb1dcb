"""`cellcite clear`: takes the highlights out of a workbook. The Answers sheet stays."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..terminal.progress import Progress
from ..text import printable
from ..writeback.file import clear_file


def configure(parser: ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("file", metavar="FILE", type=Path, nargs="?")
    which.add_argument("--excel", action="store_true", help="the active workbook of the running Excel")


def run(args: Namespace) -> int:
    if args.excel:
        from .live import clear_excel

        return clear_excel()
    with Progress(f"Clearing {args.file.name}"):
        sheets, _, _ = clear_file(args.file)
    done = f"Removed the highlights from {', '.join(sheets)}."
    print(printable(done if sheets else f"{args.file.name} has no highlights."))
    return 0
