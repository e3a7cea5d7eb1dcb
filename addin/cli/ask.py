"""`cellcite ask`: one question about one workbook, or with no question a conversation."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.answers.answer import Answer
from ...core.errors import InputError
from ...core.pipeline import Pipeline
from ..book import Book, load_plugins
from ..terminal.progress import Progress
from ..text import printable
from ..writeback.target import copy_to_make
from .options import add_model_options, settings_from

ANSWERED = 0
UNSURE = 1
NOT_WRITTEN = "Nothing was written, because the answer is not sure."


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", nargs="?", help="a workbook: .xlsx, .xlsm, .xls, .xlsb, .ods, .csv or .tsv")
    add("question", metavar="QUESTION", nargs="*", default=[], help="leave it out to ask one after another")
    add("--excel", action="store_true", help="in place of FILE: the active sheet of the running Excel")
    add("--sheet", metavar="NAME", help="search only this sheet")
    add("--json", action="store_true", help="print the answer as one line of JSON")
    add("--write", action="store_true", help="add the answer to an Answers sheet and highlight its sources")
    add(
        "--output", metavar="COPY", type=Path, help="with --write: write to this copy and leave FILE as it is"
    )
    add_model_options(parser)


def run(args: Namespace) -> int:
    if args.excel:
        from .live import ask_excel

        return ask_excel(args)
    if args.file is None:
        raise InputError("A FILE is required, or --excel. See `cellcite ask --help`.")
    if len(args.question) == 1 and os.path.isfile(args.question[0]) and not os.path.exists(args.file):
        raise InputError("The file comes first, then the question: cellcite ask FILE QUESTION.")
    args.file = Path(args.file)
    if args.output and not args.write:
        raise InputError("--output names the copy that --write makes. Add --write.")
    book = open_file(args)
    if args.write:
        copy_to_make(args.file, args.output)  # Refuse now what would be refused after the work.
    if not args.question:
        from .conversation import converse

        return converse(book, args)
    answer = ask(book, " ".join(args.question), args.sheet)
    deliver(book, answer, args)
    return ANSWERED if answer.status == "answered" else UNSURE


def open_file(args: Namespace) -> Book:
    settings = settings_from(args)
    with Progress(f"Opening {args.file.name}"):
        return Book(args.file, settings, load_plugins(settings))


def ask(book: Book, question: str, sheet: str | None, previous: Answer | None = None) -> Answer:
    with Progress(f"Reading {book.path.name}") as progress:
        return book.ask(question, sheet, previous=previous, run=book.start(on_step=progress.step))


def deliver(book: Book, answer: Answer, args: Namespace, *, alternatives: bool = False) -> None:
    """Write first, so that a failure gives an error and no answer, and a closed pipe loses no write."""
    receipt = write(book, answer, args.output) if args.write else ""
    present(answer, book, args, receipt, alternatives)


def present(
    answer: Answer, book: Pipeline, args: Namespace, receipt: str, alternatives: bool = False
) -> None:
    if args.json:
        print(json.dumps(answer.to_dict()))
    else:
        from ..terminal.answer import show_answer

        show_answer(answer, book, alternatives=alternatives)
    sys.stdout.flush()
    if receipt:
        print(receipt if args.json else f"\n{receipt}", file=sys.stderr)


def write(book: Book, answer: Answer, output: Path | None) -> str:
    """Write a sure answer, and say what was done."""
    if answer.status != "answered":
        return NOT_WRITTEN
    with Progress(f"Writing {(output or book.path).name}"):
        written = book.write(answer, output)
    where = f"Written to row {written.row} of the sheet {written.sheet!r} in {written.path.name}."
    return printable(" ".join([where, *written.notes]))
