"""Questions with known answers: the lines that `batch` reads, with `answer` and perhaps `cells`."""

import json
from codecs import BOM_UTF8
from pathlib import Path
from typing import Any, NamedTuple

from ...core import limits
from ...core.errors import InputError
from ...core.sheets.address import Area
from ..batch.questions import bytes_of, read_tasks
from ..batch.workers import Task

CELLS_EXPECTED = 2_000_000  # of one question

Expected = str | float


class Case(NamedTuple):
    """With no `answer`, the workbook cannot answer. An area with no sheet's name is on the cited sheet."""

    task: Task
    answer: list[Expected]
    cells: list[Area]
    kind: str
    prose: bool  # the answer is free text, and is compared loosely


def read_cases(path: Path) -> list[Case]:
    """Any faulty line is refused before the work starts, as it would skew every figure."""
    data = bytes_of(path)
    tasks, refused = read_tasks(data, path.parent)
    if refused:
        raise InputError(f"{path.name}: {json.loads(refused[0].line)['text']}")
    if not tasks:
        raise InputError(f"{path.name} holds no questions.")
    lines = [each for each in enumerate(data.removeprefix(BOM_UTF8).splitlines(), 1) if each[1].strip()]
    cases = []
    for task, (number, line) in zip(tasks, lines, strict=True):
        try:
            cases.append(_case(task, json.loads(line)))
        except InputError as error:
            raise InputError(f"{path.name}: Line {number}: {error}") from None
    return cases


def _case(task: Task, fields: dict[str, Any]) -> Case:
    if "answer" not in fields:
        raise InputError('"answer" is missing. For a question that the workbook cannot answer, give [].')
    answer = [
        ("yes" if each else "no") if isinstance(each, bool) else each for each in _listed(fields["answer"])
    ]
    if not all(isinstance(each, str | int | float) for each in answer):
        raise InputError('"answer" must be a figure, a text or a list of them.')
    cells = [Area.parse(str(each), task.sheet or "") for each in _listed(fields.get("cells"))]
    limits.enforce(sum(area.size for area in cells), CELLS_EXPECTED, "expected cells")
    return Case(task, answer, cells, str(fields.get("kind") or ""), bool(fields.get("prose")))


def _listed(given: Any) -> list[Any]:
    if given is None or given == "":
        return []
    return given if isinstance(given, list) else [given]
