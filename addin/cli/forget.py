"""`cellcite forget`: the readings that the user chose for questions."""

from argparse import ArgumentParser, Namespace

from ...core import corrections
from ...core.errors import InputError
from ...core.wording import counted
from ..text import printable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION", nargs="*", help="leave it out to list them")
    parser.add_argument("--all", action="store_true", help="forget every reading")


def run(args: Namespace) -> int:
    if args.question and args.all:
        raise InputError("Give a question or --all, not both.")
    if args.question or args.all:
        print(
            f"Forgot {counted(corrections.forget(None if args.all else ' '.join(args.question)), 'reading')}."
        )
        return 0
    chosen = corrections.remembered()
    for correction in chosen:
        print(f"{printable(correction.question)}\n  {printable(correction.plan)}")
    print(
        "Name a question to forget its reading, or give --all." if chosen else "No readings are remembered."
    )
    return 0
