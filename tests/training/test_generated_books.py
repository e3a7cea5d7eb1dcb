"""The generated training set, checked against its own workbooks by a reader that is not ours."""

import json
import re
import statistics
import subprocess
import sys
from collections import Counter
from datetime import datetime
from functools import cache
from pathlib import Path

import openpyxl
import pytest

GENERATOR = Path(__file__).parents[2] / "benchmarks" / "training" / "generate"
DOMAINS = len(list((GENERATOR / "domains").glob("*.ini")))


def generate(out, books, seed):
    command = [sys.executable, GENERATOR, out, "--books", str(books), "--seed", str(seed)]
    subprocess.run(command, check=True, capture_output=True)
    return [json.loads(line) for line in (out / "questions.jsonl").read_text(encoding="utf-8").splitlines()]


def plain(value):
    if isinstance(value, datetime):
        return value.date().isoformat()
    text = str(value).strip().lower().rpartition(": ")[2]  # a form may keep a label in its value's cell
    figure = re.fullmatch(r"(\(?)[£$€¥]?(-?[\d,]*\.?\d+)(%?)\)?", text)
    if not figure:
        return text
    return float(figure[2].replace(",", "")) * (-1 if figure[1] else 1) / (100 if figure[3] else 1)


@pytest.fixture(scope="module")
def questions(tmp_path_factory):
    """A book of every domain. Each question gains `cited`: what its cells hold in the file."""
    out = tmp_path_factory.mktemp("generated")
    book = cache(lambda file: openpyxl.load_workbook(out / file, data_only=True))
    questions = generate(out, DOMAINS, seed=3)
    for question in questions:
        places = [cell.rpartition("!") for cell in question.get("cells", [])]
        sheets = book(question["file"])
        question["cited"] = [
            plain(sheets[sheet.strip("'").replace("''", "'")][cell].value) for sheet, _, cell in places
        ]
    return questions


@pytest.mark.parametrize(
    ("operations", "work_out"),
    [
        ("sum both:add span", lambda cited: [sum(cited)]),
        ("mean", lambda cited: [statistics.fmean(cited)]),
        ("count distinct meeting:count under:count", lambda cited: [len(cited)]),
        ("get list rank best:sum best:count meeting under", lambda cited: cited),
    ],
)
def test_answers_follow_from_the_cited_cells(questions, operations, work_out):
    # Left out: figures that are themselves sums of cells which the sheet does not total.
    checked = [
        question
        for question in questions
        if question["op"] in operations.split()
        and question["cited"]
        and (question["op"] != "get" or len(question["cited"]) == len(question["answer"]))
    ]
    assert len(checked) > 10
    for question in checked:
        assert work_out(question["cited"]) == pytest.approx(list(map(plain, question["answer"]))), question


def test_every_domain_is_asked_about_in_finished_sentences(questions):
    assert len({question["domain"] for question in questions}) == DOMAINS
    assert [q["question"] for q in questions if re.search(r"<\w|[{}\[\]|@~]", q["question"])] == []


def test_about_an_eighth_of_the_questions_have_no_answer(questions):
    causes = Counter(question["why"] for question in questions if not question["answer"])
    assert 0.08 < causes.total() / len(questions) < 0.16
    assert len(causes) >= 6


def test_a_seed_gives_the_same_files_and_another_gives_others(tmp_path):
    first, again, other = (
        generate(tmp_path / name, 6, seed) for name, seed in zip("abc", (1, 1, 2), strict=True)
    )
    assert first == again != other
    assert (tmp_path / "a" / first[0]["file"]).read_bytes() == (
        tmp_path / "b" / first[0]["file"]
    ).read_bytes()
