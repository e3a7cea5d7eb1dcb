"""Turn the written workbooks into files, and their plans into answers. written/README.md has the format.

python benchmarks/training/transcripts.py OUT [FILE...]
"""

import argparse
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from generate.pages import Page, Spot, save

import cellcite
from cellcite.core.errors import PlanError
from cellcite.core.plans.syntax import parse_plan
from cellcite.core.sheets.figures import Conventions, read_figure

WRITTEN = Path(__file__).parent / "written"
UNANSWERABLE = ("none", "empty")

_ROW = re.compile(r"(\d+)\|(.*)")
_CELL = re.compile(r"(\*?)(>*)(.*)")
_FIGURE = re.compile(r"[-(]?[$£€¥]?-?(?:0|[1-9][\d,]{0,14})(?:\.\d+)?%?\)?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Asked(NamedTuple):
    wordings: list[str]
    plan: str
    sheet: str


@dataclass
class Transcript:
    name: str
    pages: list[Page] = field(default_factory=list)
    questions: list[Asked] = field(default_factory=list)

    def page(self, name: str) -> Page:
        new = Page(name)
        if all(each.name != new.name for each in self.pages):
            self.pages.append(new)
        return next(each for each in self.pages if each.name == new.name)


def transcripts(path: Path) -> list[Transcript]:
    found: list[Transcript] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("=== "):
            found.append(Transcript(f"{path.stem}-{len(found) + 1}"))
        elif line.startswith("--- "):
            page = found[-1].page(line[4:])
        elif row := _ROW.fullmatch(line):
            _put_row(page, int(row[1]) - 1, row[2].split("|"))
        elif line.strip():
            wordings, _, plan = line.rpartition(" => ")
            if not wordings:
                raise ValueError(f"{path.name} has a line that is neither a row nor a question: {line}")
            found[-1].questions.append(Asked(wordings.split(" || "), plan.strip(), page.name))
    return found


def _put_row(page: Page, row: int, cells: list[str]) -> None:
    for column, written in enumerate(cells):
        if written in ("<", "^"):
            beside = (row, column - 1) if written == "<" else (row - 1, column)
            first = next((start for start, end in page.merges.items() if _within(beside, start, end)), beside)
            if first in page.cells:
                last = page.merges.get(first, first)
                page.stretch(Spot(page.name, *first), max(row, last[0]), max(column, last[1]))
        elif written and (parts := _CELL.fullmatch(written)):
            value, pattern = _value(parts[3])
            page.put(row, column, value, bold=bool(parts[1]), indent=len(parts[2]), num_format=pattern)


def _within(place: tuple[int, int], start: tuple[int, int], end: tuple[int, int]) -> bool:
    return start[0] <= place[0] <= end[0] and start[1] <= place[1] <= end[1]


def _value(text: str) -> tuple[Any, str]:
    """What a cell holds, and its number format."""
    if _DAY.fullmatch(text):
        return date.fromisoformat(text), "yyyy-mm-dd"
    figure = read_figure(text, Conventions()) if _FIGURE.fullmatch(text) else None
    if figure is None:
        return text.removeprefix("'").replace("\\n", "\n"), "General"
    digits = ("#,##0" if "," in text else "0") + ("." + "0" * figure.decimals) * bool(figure.decimals)
    return figure.number, f"{digits}%" if figure.unit == "%" else f'"{figure.unit}"' * bool(
        figure.unit
    ) + digits


def labelled(transcript: Transcript, out: Path, report: Callable[[str], None]) -> Iterator[dict[str, Any]]:
    """Write the workbook, and give a line of questions.jsonl for each wording whose plan runs."""
    file = f"books/{transcript.name}.xlsx"
    save(out / file, transcript.pages, transcript.pages[0])
    book = cellcite.open(out / file, builder="layout", reasoner="local", model=None)
    for number, asked in enumerate(transcript.questions):
        label: dict[str, Any] = {"answer": [], "kind": "unanswerable", "why": asked.plan}
        if asked.plan not in UNANSWERABLE:
            try:
                answer = book.run(parse_plan(asked.plan, asked.sheet))
                if answer.status != "answered":
                    raise PlanError(answer.text)
            except PlanError as error:
                report(f"FAULT {transcript.name}: {asked.wordings[0]} => {asked.plan}: {error}")
                continue
            report(f"{asked.wordings[0][:60]} = {answer.text[:50]} <{answer.reading[:70]}>")
            label = {"answer": list(answer.values), "cells": list(answer.cells), "kind": _kind(asked.plan)}
        for letter, wording in zip("abcdefgh", asked.wordings, strict=False):
            name = f"{transcript.name}-{number}{letter}"
            yield {"id": name, "file": file, "question": wording.strip(), **label, "plan": asked.plan}


def _kind(plan: str) -> str:
    """Named as in HiTab, where it matters whether the gold cell is a winner."""
    return "extreme" if re.search(r"\b(?:top|bottom|max|min|keep)\(", plan) else "other"


def transcribe(files: Iterable[Path], out: Path, report: Callable[[str], None] = lambda _: None) -> Path:
    (out / "books").mkdir(parents=True, exist_ok=True)
    rows = [row for path in files for each in transcripts(path) for row in labelled(each, out, report)]
    questions = out / "questions.jsonl"
    questions.write_text(
        "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8"
    )
    return questions


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("files", type=Path, nargs="*", default=sorted(WRITTEN.glob("*.txt")))
    args = parser.parse_args()
    transcribe(args.files, args.out, print)
