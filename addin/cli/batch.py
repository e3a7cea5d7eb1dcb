"""`cellcite batch`: a file of questions in, a line of JSON out for each, in the same order."""

import json
import sys
from argparse import ArgumentParser, Namespace
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from os.path import realpath
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ..book import load_plugins
from ..terminal.progress import Progress
from .options import add_model_options, positive, settings_from
from .workers import Result, Task, answer_all, failed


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


def bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def read_tasks(data: bytes, folder: Path) -> tuple[list[Task], list[Result]]:
    """The questions, and an error for each line that is not one."""
    if b"\0" in data[:1000]:
        raise InputError("The questions must be UTF-8 text, with one JSON object a line.")
    tasks, refused, data = [], [], data.removeprefix(BOM_UTF8)
    lines = [(number, line) for number, line in enumerate(data.splitlines(), 1) if line.strip()]
    for place, (number, line) in enumerate(lines):
        fields: dict[str, Any] = {}
        try:
            fields = _object_in(line)
            path = Path(realpath(folder / _text(fields, "file")))
            sheet = None if fields.get("sheet") in (None, "") else str(fields["sheet"])
            tasks.append(Task(place, fields.get("id"), path, _text(fields, "question"), sheet))
        except ValueError as error:
            refused.append(failed(place, fields.get("id"), f"Line {number}: {error}."))
    return tasks, refused


def _object_in(line: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON in UTF-8") from None
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    return fields


def _text(fields: dict[str, Any], name: str) -> str:
    text = fields.get(name)
    if not isinstance(text, str):
        raise ValueError(f'"{name}" is missing, or is not text')
    return text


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
