"""`cellcite eval`: reasoners, builders and models, compared on questions with known answers."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from ...core.errors import InputError
from ...core.models.model import provider_of
from ...core.settings import Settings
from ..book import load_plugins
from ..config import load_settings
from ..evaluation.cases import read_cases
from ..evaluation.contest import Contest
from ..evaluation.journal import Journal
from ..evaluation.scores import Result, figures_of, versus
from ..evaluation.tables import aligned, comparisons, summary_rows
from ..terminal.progress import Progress
from ..text import printable
from ..writeback import disk
from .options import positive

REPORT = Path("cellcite-eval.html")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("questions", metavar="QUESTIONS.jsonl", type=Path, help="as for batch, each line with its answer")
    add("--report", metavar="OUT.html", type=Path, default=REPORT, help=f"the report (default: {REPORT})")
    add("--no-report", dest="report", action="store_const", const=None, help="write no report")
    add("--answers", metavar="OUT.jsonl", type=Path, help="also write every answer, with its mark")
    add("--json", action="store_true", help="print each contender's figures as a line of JSON")
    add("--jobs", metavar="N", type=positive, default=1, help="questions in flight at once")
    add("--fresh", action="store_true", help="start again, rather than resume an interrupted run")
    add = parser.add_argument_group("contenders: each combination of those given is one").add_argument
    add("--reasoner", metavar="NAME", action="append", help="give it once for each reasoner")
    add("--builder", metavar="NAME", action="append", help="likewise for builders")
    add("--model", metavar="NAME", action="append", help="likewise for models or profiles; none is no model")
    add("--api-base", metavar="URL", help="where those models are served")
    add("--timeout", metavar="SECONDS", type=float, help="the time allowed for one question")


def run(args: Namespace) -> int:
    contenders = _contenders(args)
    registry = load_plugins(next(iter(contenders.values())))
    for settings in contenders.values():
        registry.get("builders", settings.builder)
        registry.get("reasoners", settings.reasoner)
    cases = read_cases(args.questions)
    _require_writable(args.report, ".html", args.questions)
    _require_writable(args.answers, ".jsonl", args.questions)
    journal = Journal(args.questions)
    if args.fresh:
        journal.remove()
    contest = Contest(cases, contenders, registry, journal)
    if contest.kept:
        _tell(f"Resuming: {contest.kept:,} of {contest.total:,} answers are kept from an unfinished run.")
    with Progress() as progress:
        results = contest.run(args.jobs, progress.count)
    print("\n".join(_as_json(results) if args.json else _as_table(results)), flush=True)
    if args.answers:
        _write(args.answers, "".join(_answer_lines(results)))
    if args.report:
        from ..evaluation.report import report_of

        with Progress("Drawing the misses"):
            page = report_of(args.questions.name, results, registry)
        _write(args.report, page)
    failed = [(result.name, mark) for result in results for mark in result.marks if mark.failure]
    for how, marks in (
        ("that ended in an error", [mark for _, mark in failed if mark.outcome == "error"]),
        ("on which auto went on after an error", [mark for _, mark in failed if mark.outcome != "error"]),
    ):
        if marks:
            _tell(f"Questions {how}: {len(marks):,}. The first: {marks[0].failure}")
    if any(contenders[name].model for name, _ in failed):
        _tell("The other answers are kept, so the same command asks only those questions again.")
    else:
        journal.remove()
    return 0


def _contenders(args: Namespace) -> dict[str, Settings]:
    """Each is named by its reasoner, and by its builder and model where those were given."""
    reasoners, builders, models = (given or [None] for given in (args.reasoner, args.builder, args.model))
    shared = {"api_base": args.api_base, "timeout": args.timeout, "recall": False, "dry_run": False}
    contenders = {}
    for reasoner, builder, model in product(reasoners, builders, models):
        settings = load_settings(reasoner=reasoner, builder=builder, model=model, **shared)
        model = model or settings.model
        parts = (settings.reasoner, builder and f"builder {builder}", model and f"model {model}")
        contenders[", ".join(filter(None, parts))] = settings
    if args.api_base and len({provider_of(each.model) for each in contenders.values() if each.model}) > 1:
        raise InputError(
            "--api-base would send each provider's key to the one server. "
            "Give each model a profile in the settings, and name the profiles."
        )
    return contenders


def _require_writable(path: Path | None, suffix: str, questions: Path) -> None:
    """Refuse now what would be refused after the work."""
    if path is None:
        return
    if path.suffix.lower() != suffix or path.is_dir():
        raise InputError(f"{path} must be a file whose name ends in {suffix}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")
    if path.exists() and path.samefile(questions):
        raise InputError(f"The output would replace {questions.name} itself. Choose another name.")


def _as_table(results: list[Result]) -> Iterator[str]:
    yield from aligned(summary_rows((result.name, figures_of(result.marks)) for result in results))
    if results[1:]:
        yield from ("", *map(printable, comparisons(results)))


def _as_json(results: list[Result]) -> Iterator[str]:
    for result in results:
        against = {} if result is results[0] else {"versus": versus(result, results[0])}
        yield json.dumps({"name": result.name} | figures_of(result.marks) | against)


def _answer_lines(results: list[Result]) -> Iterator[str]:
    for name, marks in results:
        for mark in marks:
            yield json.dumps({"contender": name, "outcome": mark.outcome} | mark.answer) + "\n"


def _write(path: Path, text: str) -> None:
    disk.create(path, [text.encode(errors="replace")])
    _tell(f"Written to {path}.")


def _tell(line: str) -> None:
    print(printable(line), file=sys.stderr)
