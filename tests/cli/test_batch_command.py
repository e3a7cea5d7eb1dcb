import json
from collections import Counter

import pytest
from books import write_book
from commands import SALES, cli  # noqa: F401

from cellcite.addin import book
from cellcite.addin.batch import workers

# ruff: noqa: F811


@pytest.fixture
def batch(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    for number, name in enumerate("abc"):
        write_book(tmp_path / f"{name}.xlsx", Sales=[SALES[0], ["North", number, 20], *SALES[2:]])

    def run(lines, *options):
        text = "\r\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / "questions.jsonl").write_text(text, encoding="utf-8-sig", newline="")
        result = cli("batch", tmp_path / "questions.jsonl", *options)
        assert result.code == 0
        return [json.loads(line) for line in result.out.splitlines()]

    return run


def asking(*files, question='"B2"'):
    return [{"id": number, "file": file, "question": question} for number, file in enumerate(files)]


@pytest.mark.parametrize("jobs", [1, 2, 7])
def test_answers_come_in_the_order_of_the_questions_from_at_most_one_process_a_core(batch, jobs):
    answers = batch(asking(*["a.xlsx", "b.xlsx", "c.xlsx"] * 4), "--jobs", jobs)
    assert [(answer["id"], answer["values"]) for answer in answers] == [(n, [n % 3]) for n in range(12)]
    assert len({answer["notes"][-1] for answer in answers}) <= min(jobs, 2)


def test_each_file_is_opened_once_however_it_is_spelled(batch, monkeypatch):
    opened, read = Counter(), book.read_workbook
    monkeypatch.setattr(
        book, "read_workbook", lambda path, *rest: opened.update([path.name]) or read(path, *rest)
    )
    batch(asking("a.xlsx", "gone.xlsx", "./a.xlsx", "gone.xlsx", "a.xlsx"))
    assert opened == {"a.xlsx": 1, "gone.xlsx": 1}


def test_a_bad_line_file_or_sheet_is_one_error_and_the_rest_go_on(batch):
    [good] = asking("a.xlsx")
    wrong = [
        {"file": "gone.xlsx"},
        {"file": "a\0"},
        {"sheet": "Nope"},
        {"question": ""},
        {"question": "break"},
    ]
    answers = batch([good, "{oops", "", "[1]", {"id": "x"}, *(good | each for each in wrong), good])
    assert [answer["status"] for answer in answers] == ["answered", *["error"] * 8, "answered"]
    assert [answer["text"][:7] for answer in answers[1:4]] == ["Line 2:", "Line 4:", "Line 5:"]
    assert (answers[3]["id"], answers[3]["values"]) == ("x", [])


@pytest.mark.parametrize("files", [["a.xlsx"] * 40, ["a.xlsx"] * 37 + ["b.xlsx", "c.xlsx", "b.xlsx"]])
def test_with_a_model_forty_jobs_are_in_flight_together(batch, files):
    answers = batch(asking(*files, question="meet"), "--jobs", 40, "--model", "openai/never-called")
    assert {answer["status"] for answer in answers} == {"answered"}


def test_a_worker_that_dies_costs_only_its_own_file(batch):
    answers = batch([*asking("a.xlsx", "b.xlsx", question="die"), *asking("c.xlsx")], "--jobs", 2)
    assert [answer["status"] for answer in answers] == ["error", "error", "answered"]


def test_no_questions_give_no_answers(batch):
    assert batch([], "--jobs", 4) == []
