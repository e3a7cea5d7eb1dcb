"""Has LibreOffice calculate the formula of every single-value answer on a corpus set.

python benchmarks/formulas.py SET/questions.jsonl
"""

import json
import math
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from datetime import date
from pathlib import Path

import openpyxl
from openpyxl.utils.datetime import to_excel

import cellcite
from cellcite.addin.writeback.patch import with_answers
from cellcite.core.sheets.figures import Conventions, as_date
from cellcite.core.sheets.own_output import ANSWERS_COLUMNS, ANSWERS_SHEET

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from books import recalculated

FORMULA_COLUMN = ANSWERS_COLUMNS.index("Live formula")


def agrees(got: object, value: object) -> bool:
    if isinstance(value, str) and (day := as_date(value[:10], Conventions())):
        shown = as_date(got, Conventions()) if isinstance(got, str | date) else None
        return shown == day or got == to_excel(day)
    if isinstance(value, int | float):
        return isinstance(got, int | float) and math.isclose(got, value, rel_tol=1e-9, abs_tol=1e-9)
    return str(got).split() == str(value).split()


def main(questions: Path) -> None:
    books: dict[Path, cellcite.Book] = {}
    answers: dict[Path, list[cellcite.Answer]] = defaultdict(list)
    single = 0
    for line in map(json.loads, questions.read_text(encoding="utf-8").splitlines()):
        path = questions.parent / line["file"]
        if path.suffix == ".xlsx":
            book = books.get(path) or books.setdefault(path, cellcite.open(path, model="none"))
            answer = book.ask(line["question"], line.get("sheet"))
            if answer.status == "unsure" and answer.candidates:  # what the user gets by choosing it
                answer = book.run(answer.candidates[0].plan or "", line["question"])
            single += len(answer.values) == 1
            if answer.formula:
                answers[path].append(answer)
            elif len(answer.values) == 1:
                print("no formula:", answer.plan, file=sys.stderr)
    right = 0
    with tempfile.TemporaryDirectory() as folder:
        copies = [Path(folder, f"{number}.xlsx") for number in range(len(answers))]
        for copy, (path, given) in zip(copies, answers.items(), strict=True):
            # The stored value is spoiled, so that only a calculated one can agree.
            copy.write_bytes(with_answers(path.read_bytes(), [replace(each, values=["?"]) for each in given]))
        for path, given in zip(recalculated(Path(folder, "out"), *copies), answers.values(), strict=True):
            rows = openpyxl.load_workbook(path, data_only=True, read_only=True)[ANSWERS_SHEET].values
            for row, answer in zip(list(rows)[1:], given, strict=False):
                if agrees(row[FORMULA_COLUMN], answer.values[0]):
                    right += 1
                else:
                    print("differs:", row[FORMULA_COLUMN], answer.values, answer.formula, file=sys.stderr)
    with_formula = sum(map(len, answers.values()))
    print(json.dumps({"single_values": single, "with_formula": with_formula, "recalculated_alike": right}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
