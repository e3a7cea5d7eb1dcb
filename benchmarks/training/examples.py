"""Labelled questions, each with its workbook open and its trees built."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from cellcite.addin.book import load_plugins, read_workbook
from cellcite.core.pipeline import Pipeline
from cellcite.core.plans.execute import Executor
from cellcite.core.question import Question
from cellcite.core.settings import Settings
from cellcite.core.sheets.address import Area, Cell
from cellcite.core.sheets.sheet import PLAIN, Sheet

Origin = Literal["hitab", "generated", "written"]

FOLDS = 4
# HiTab's bold and indents were made from its gold trees, so most of its tables are read without them.
KEEPS_LOOKS = 0.3
SETTINGS = Settings(builder="layout", reasoner="local")


@dataclass(frozen=True)
class Source:
    """A workbook and the questions about it, as lines of a corpus's questions.jsonl."""

    path: Path
    rows: list[dict[str, Any]]
    origin: Origin

    @property
    def fold(self) -> int:
        """Generated books of one domain share their words, so they share a fold."""
        return zlib.crc32(self.rows[0].get("domain", self.path.name).encode()) % FOLDS


@dataclass(frozen=True)
class Example:
    question: Question
    row: dict[str, Any]

    @property
    def cells(self) -> set[Cell]:
        return {cell for reference in self.row.get("cells", ()) for cell in Area.parse(reference).cells()}


def sources(questions: Path, origin: Origin) -> list[Source]:
    by_file = defaultdict(list)
    for line in questions.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        by_file[row["file"]].append(row)
    return [Source(questions.parent / name, rows, origin) for name, rows in by_file.items()]


def examples(source: Source) -> Iterator[Example]:
    registry = _registry()
    workbook = read_workbook(source.path, registry)
    if source.origin == "hitab" and zlib.crc32(source.path.name.encode(), 1) % 100 >= 100 * KEEPS_LOOKS:
        styled = workbook
        workbook = replace(styled, load=lambda name: _without_looks(styled.sheet(name)))
    pipeline = Pipeline(workbook, SETTINGS, registry)
    for row in source.rows:
        executor = Executor(workbook, pipeline.tree)
        sheets = pipeline.sheets(row.get("sheet"))
        yield Example(Question(row["question"], workbook, sheets, executor.tree, executor.evaluate), row)


@cache
def _registry() -> Any:
    return load_plugins(SETTINGS)


def _without_looks(sheet: Sheet) -> Sheet:
    styles = {
        row: [replace(PLAIN, number_format=each.number_format) for each in sheet.styles[row]]
        for row in sheet.styles
    }
    return replace(sheet, styles=styles)
