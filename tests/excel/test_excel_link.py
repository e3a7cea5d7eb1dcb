import platform

import pytest

from cellcite.addin.excel import link
from cellcite.addin.setup import doctor

ROOFING = "York materials for roofing"


def one_line(done):
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    return done.err


@pytest.mark.parametrize("excel", ["Darwin"], indirect=True)
def test_a_real_child_process_reads_and_writes(excel, messy, cellcite):
    excel.open(messy)["Site costs"]["B2"].enter("Coûts – 费用 💷")
    excel.apart()
    done = cellcite("ask", "--excel", ROOFING, "--write", "--json")
    assert done.json["values"] == [77] and "Written to row 2" in done.err


@pytest.mark.parametrize("excel", ["Windows"], indirect=True)
def test_a_busy_excel_ends_in_a_message(excel, messy, cellcite, monkeypatch):
    excel.open(messy)
    excel.busy = True
    excel.apart()
    monkeypatch.setattr(link, "SECONDS_TO_REACH", 0.2)
    assert "did not answer within 0.2 seconds. Finish editing" in one_line(
        cellcite("ask", "--excel", ROOFING)
    )


@pytest.mark.parametrize("excel", ["Windows"], indirect=True)
def test_an_excel_that_hangs_after_saving_leaves_no_copy(excel, messy, cellcite, monkeypatch):
    excel.open(messy)
    excel.copies = "endless"
    excel.apart()
    monkeypatch.setattr(link, "SECONDS_TO_WORK", 1)
    assert "did not answer" in one_line(cellcite("ask", "--excel", ROOFING, "--write"))
    assert not list(excel.staging.iterdir())


@pytest.mark.parametrize("excel", ["Windows"], indirect=True)
def test_a_child_that_dies_is_not_taken_for_a_busy_excel(excel, cellcite, tmp_path):
    excel.apart()
    (tmp_path / "sitecustomize.py").write_text("import os; os._exit(3)")
    assert "cellcite doctor" in one_line(cellcite("clear", "--excel"))


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"running": False}, "Excel is not running"),
        ({"books": []}, "no workbook open"),
        ({"permitted": False}, "Privacy & Security > Automation"),
    ],
)
def test_an_excel_that_cannot_be_asked_gets_one_line(excel, messy, cellcite, state, message):
    excel.open(messy)
    vars(excel).update(state)
    assert message in one_line(cellcite("ask", "--excel", ROOFING))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "needs a question"),
        ([ROOFING], "'Chart1' is a chart"),
        ([ROOFING, "--sheet", "Nope"], "The sheets are 'Site costs', 'Visits'"),
        ([ROOFING, "--write", "--output", "copy.xlsx"], "takes no --output"),
        (["x" * 3_000, "--sheet", "Visits"], "Too many characters"),
    ],
)
def test_a_mistake_gets_one_line(excel, messy, cellcite, words, message):
    excel.open(messy, active="Chart1")
    assert message in one_line(cellcite("ask", "--excel", *words))


def test_doctor_says_whether_excel_answers(excel, messy):
    assert doctor._excel().state == "note" and "no workbook open" in doctor._excel().text
    excel.open(messy)
    assert doctor._excel().state == "ok" and "messy.xlsx" in doctor._excel().text


def test_a_question_is_not_tidied_like_a_path(excel, messy, cellcite):
    excel.open(messy)
    assert cellcite("ask", "--excel", "./a//b/", "--json").json["question"] == "./a//b/"


@pytest.mark.parametrize("words", [("ask", "--excel", ROOFING), ("clear", "--excel")])
def test_linux_gets_one_line(cellcite, monkeypatch, words):
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    assert "only on Windows and macOS" in one_line(cellcite(*words))
