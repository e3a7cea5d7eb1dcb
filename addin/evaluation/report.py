"""One page that needs nothing else: the figures, then each miss on its grid."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from ...core.answers.citations import areas_of
from ...core.errors import CellciteError, InputError
from ...core.plugging.registry import Registry
from ...core.settings import Settings
from ...core.wording import counted
from ..book import Book
from ..display.grid import Grid, grids_of
from ..display.pages import render
from .cases import Case
from .scores import Mark, Result, figures_of
from .tables import COLUMNS, comparisons, kind_rows, summary_rows

MISSES_SHOWN = 2_000  # a page of about 15 MB
_WORST_FIRST = ("wrong", "error", "unsure", "right")


class Attempt(NamedTuple):
    """What one contender said, or several that said the same."""

    names: list[str]
    outcome: str
    text: str
    reading: str
    grids: list[Grid]


class Miss(NamedTuple):
    case: Case
    attempts: list[Attempt]


def report_of(title: str, results: Sequence[Result], registry: Registry) -> str:
    named = [(result.name, figures_of(result.marks)) for result in results]
    by_question = zip(*(result.marks for result in results), strict=True)
    missed = sorted((marks for marks in by_question if not all(mark.right for mark in marks)), key=_order)
    # Drawing needs only the headers' places, and must not cost a model call.
    builder = "layout" if registry.has("builders", "layout") else Settings.builder
    opened = lru_cache(maxsize=1)(partial(Book, settings=Settings(builder=builder), registry=registry))
    names = [result.name for result in results]
    return render(
        "report.html",
        title=title,
        questions=counted(len(results[0].marks), "question"),
        summary=summary_rows(named),
        comparisons=comparisons(results),
        columns=COLUMNS,
        by_kind=kind_rows(named),
        missed=len(missed),
        most=MISSES_SHOWN,
        misses=(
            Miss(marks[0].case, list(_attempts(names, marks, opened))) for marks in missed[:MISSES_SHOWN]
        ),
    )


def _order(marks: Sequence[Mark]) -> tuple[int, Path]:
    return min(_WORST_FIRST.index(mark.outcome) for mark in marks), marks[0].case.task.path


def _attempts(names: list[str], marks: Sequence[Mark], opened: Callable[[Path], Book]) -> Iterator[Attempt]:
    alike: dict[tuple[str, str, str], tuple[list[str], Mark]] = {}
    for name, mark in zip(names, marks, strict=True):
        reading = mark.guess.get("reading", "")
        if reading and not mark.answered:
            reading = f"Its first reading gives {mark.guess['text']}: {reading}"
        alike.setdefault((mark.outcome, mark.answer["text"], reading), ([], mark))[0].append(name)
    for said, (those, mark) in alike.items():
        yield Attempt(those, *said, [] if mark.right else _grids(mark, opened))


def _grids(mark: Mark, opened: Callable[[Path], Book]) -> list[Grid]:
    """No grid for a workbook or a sheet that cannot be read: the miss's own text says why."""
    task = mark.case.task
    source, context = (areas_of(mark.guess.get(role, [])) for role in ("cells", "context"))
    try:
        book = opened(task.path)
        home = source[0].sheet if source else book.sheets(task.sheet)[0]
        expected = []
        for area in mark.case.cells:
            with suppress(InputError):
                expected.append(area._replace(sheet=book.workbook.resolve(area.sheet or home)))
        marks = {"source": source, "expected": expected, "context": context}
        return grids_of(lambda name: book.tree(name, book.start()), marks, home)
    except (CellciteError, OSError):
        return []
