"""`cellcite check`: totals that do not match their parts."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from ...core.trees.tree import Tree
from ...core.trees.wrong_totals import Problem, check
from ...core.wording import counted
from ..terminal.colour import Screen
from ..text import printable, wrapped
from .files import add_file_options, for_each_file

PROBLEMS_SHOWN = 50


def configure(parser: ArgumentParser) -> None:
    add_file_options(parser)
    parser.set_defaults(listing="problems")


def run(args: Namespace) -> int:
    def show(file: str, trees: list[Tree]) -> int:
        problems = [problem for tree in trees for problem in check(tree)]
        if args.json:
            print(json.dumps({"file": file, "problems": [_as_dict(problem) for problem in problems]}))
        else:
            _print(file, problems)
        return 1 if problems else 0

    return for_each_file(args, show)


def _as_dict(problem: Problem) -> dict[str, Any]:
    return vars(problem) | {"cell": str(problem.cell), "culprits": list(map(str, problem.culprits))}


def _print(file: str, problems: list[Problem]) -> None:
    screen = Screen.of_stdout()
    for problem in problems[:PROBLEMS_SHOWN]:
        print(screen.paint(printable(str(problem.cell)), "doubt"))
        print("\n".join(f"  {line}" for line in wrapped(problem.message, screen.width - 2)))
    more = f" The first {PROBLEMS_SHOWN} are shown; --json has all." * (len(problems) > PROBLEMS_SHOWN)
    verdict = f"{counted(len(problems), 'total')} to look at." if problems else "no wrong total found."
    print(printable(f"{file}: {verdict}{more}"))
