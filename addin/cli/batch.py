"""`cellcite batch`: a file of questions in, a line of JSON out for each, in the same order."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from ..batch.questions import bytes_of, read_tasks
from ..batch.workers import Result, answer_all
from ..book import load_plugins
from ..terminal.progress import Progress
from .options import add_model_options, positive, settings_from


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "questions",
        metavar="QUESTIONS.jsonl",
        help="a JSON object a line: id, file (relative to this file), question, optional sheet; - for stdin",
    )
    parser.add_argument("--jobs", metavar="N", type=positive, default=1, help="questions in flight at once")
    add_model_options(parser)


def run(args: Namespace) -> int:
    settings = settings_from(args)
    registry = load_plugins(settings)
    # A mistyped name is one error now, not one on every line.
    registry.get("builders", settings.builder)
    registry.get("reasoners", settings.reasoner)
    source = Path(args.questions)
    tasks, refused = read_tasks(
        sys.stdin.buffer.read() if args.questions == "-" else bytes_of(source), source.parent
    )
    total = len(tasks) + len(refused)
    statuses: Counter[str] = Counter()
    with Progress() as progress, closing(answer_all(tasks, args.jobs, settings, registry)) as results:
        for result in _in_order(_counted(chain(refused, results), total, progress)):
            statuses[result.status] += 1
            progress.print(result.line)
    print(
        f"{statuses['answered']:,} answered, {statuses['unsure']:,} unsure, {statuses['error']:,} failed",
        file=sys.stderr,
    )
    return 0


def _counted(results: Iterable[Result], total: int, progress: Progress) -> Iterator[Result]:
    progress.count(0, total)
    for done, result in enumerate(results, 1):
        progress.count(done, total)
        yield result


def _in_order(results: Iterable[Result]) -> Iterator[Result]:
    early: dict[int, Result] = {}
    due = 0
    for result in results:
        early[result.place] = result
        while due in early:
            yield early.pop(due)
            due += 1
