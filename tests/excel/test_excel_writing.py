import copy
from dataclasses import replace

import openpyxl
import pytest
from books import write_book
from desktop import Cell, Rule, Sheet

from cellcite import open as open_file
from cellcite.addin.excel import highlights
from cellcite.addin.excel.link import linked
from cellcite.core.errors import CellciteError
from cellcite.core.sheets.own_output import ANSWERS_COLUMNS, TAG

ROOFING = "York materials for roofing"
SOURCE, CONTEXT = (255, 230, 153), (221, 235, 247)
USERS_RULES = [Rule("C7:F8", "=C7>100"), Rule("C7", None), Rule("B2", f"=AND({TAG},B2>1)")]


def painted(sheet, fill):
    return sorted(rule.address for rule in sheet.rules if rule.fill == fill and rule.formula == f"={TAG}")


def write(answer):
    with linked() as link:
        link.read(None, to_write=True)
        return link.write(answer)


def test_the_row_is_the_one_that_a_file_gets(excel, messy, cellcite):
    book = excel.open(messy)
    on_disk = messy.read_bytes()
    done = cellcite("ask", "--excel", ROOFING, "--write")
    assert done.code == 0 and "row 2 of the sheet 'Answers' in messy.xlsx" in done.err
    assert (book.name, book.active, messy.read_bytes()) == ("messy.xlsx", "Site costs", on_disk)
    cellcite("ask", messy, ROOFING, "--write")
    header, row = openpyxl.load_workbook(messy)["Answers"].iter_rows(max_col=6)
    live = book["Answers"].row(2)
    assert [cell.value for cell in book["Answers"].row(1)] == [cell.value for cell in header]
    assert [cell.formula or cell.value for cell in live[:5]] == [cell.value for cell in row[:5]]
    assert [cell.number_format for cell in live] == [cell.number_format for cell in row]
    assert live[4].link == "#'Site costs'!F7" and live[5].value > 45_000


def test_highlights_follow_the_latest_answer_and_clear_restores_the_sheet(excel, messy, cellcite):
    book = excel.open(messy)
    costs = book["Site costs"]
    costs.rules += USERS_RULES
    before = copy.deepcopy(costs)
    cellcite("ask", "--excel", ROOFING, "--write")
    assert painted(costs, SOURCE) == ["F7"] and "F5" in painted(costs, CONTEXT)
    assert (costs.rules[0].fill, costs.rules[-3:]) == (SOURCE, USERS_RULES)
    cellcite("ask", "--excel", "total hours for Joiner", "--sheet", "Visits", "--write")
    assert costs == before and painted(book["Visits"], SOURCE) == ["C3", "C7"]
    assert cellcite("clear", "--excel").out == "Removed the highlights from Visits.\n"
    assert not book["Visits"].rules and book["Answers"]["A3"].value == "total hours for Joiner"
    assert cellcite("clear", "--excel").out == "messy.xlsx has no highlights.\n"


@pytest.mark.parametrize("text", ["=cmd|' /C calc'!A0", "+1", "-A1", "@SUM(A1)", "'quoted'", "007"])
def test_users_text_stays_text(excel, messy, text):
    book = excel.open(messy)
    write(replace(open_file(messy).ask(ROOFING), question=text, text=text, reading=text, notes=[]))
    question, answer, _, reading, *_ = book["Answers"].row(2)
    assert {(cell.value, cell.formula) for cell in (question, answer, reading)} == {(text, "")}


def test_a_users_own_answers_sheet_is_left_alone_and_ours_is_found_under_any_name(excel, messy, cellcite):
    book = excel.open(messy)
    book.sheets.append(Sheet("ANSWERS", {(1, 1): Cell("mine")}))
    cellcite("ask", "--excel", ROOFING, "--write")
    ours = book["Cellcite Answers"]
    ours.name = "Findings"
    ours.cells |= {(4, 9): Cell("", '=""'), (5, 3): Cell(number_format="@"), (40, 1): Cell(bold=True)}
    assert "row 5 of the sheet 'Findings'" in cellcite("ask", "--excel", ROOFING, "--write").err
    assert ours["C5"].formula == "='Site costs'!F7"
    assert book["ANSWERS"].cells == {(1, 1): Cell("mine")} and len(book.sheets) == 4
    book.active = "Findings"
    assert "own answers" in cellcite("ask", "--excel", ROOFING).err


@pytest.mark.parametrize(
    ("terms", "dynamic_arrays", "kept"), [(1, False, True), (30, True, True), (30, False, False)]
)
def test_an_array_formula_is_entered_as_one_or_not_at_all(excel, messy, terms, dynamic_arrays, kept):
    book, excel.dynamic_arrays = excel.open(messy), dynamic_arrays
    formula = "=" + "+".join(["SUMPRODUCT(MAX(Visits!C2:C7))"] * terms)
    said = write(replace(open_file(messy).ask(ROOFING), formula=formula))
    cell = book["Answers"]["C2"]
    assert (cell.formula, cell.is_array) == ((formula, True) if kept else ("", False))
    assert ("did not accept the live formula" in said) != kept


def test_an_unsure_answer_writes_nothing(excel, messy, cellcite):
    before = copy.deepcopy(excel.open(messy))
    done = cellcite("ask", "--excel", "who is the landlord?", "--write")
    assert done.code == 1 and "Nothing was written" in done.err and excel.books == [before]


@pytest.mark.parametrize("place", [(7, 6), (13, 2)], ids=["edited", "added below"])
def test_nothing_is_written_if_the_sheet_changed_while_the_answer_was_sought(excel, messy, place):
    book = excel.open(messy)
    with linked() as link:
        link.read(None, to_write=True)
        book["Site costs"].cells[place] = Cell(5.0)
        with pytest.raises(CellciteError, match="has changed since it was read"):
            link.write(open_file(messy).ask(ROOFING))
    assert len(book.sheets) == 2


def test_the_answer_goes_to_the_book_that_was_read_whichever_is_active_now(excel, messy, tmp_path):
    book = excel.open(messy)
    with linked() as link:
        link.read(None, to_write=True)
        other = excel.open(write_book(tmp_path / "other.xlsx", Notes=[["a"]]))
        link.write(open_file(messy).ask(ROOFING))
    assert (len(book.sheets), len(other.sheets)) == (3, 1)


def test_protection_is_named_and_never_lifted(excel, messy, cellcite):
    book = excel.open(messy)
    book.protected = True
    before = copy.deepcopy(book)
    assert "structure of messy.xlsx is protected" in cellcite("ask", "--excel", ROOFING, "--write").err
    assert book == before
    book.protected = False
    cellcite("ask", "--excel", ROOFING, "--write")
    book["Site costs"].protected = True
    assert "not highlighted" in cellcite("ask", "--excel", ROOFING, "--write").err
    assert "Unprotect Site costs" in cellcite("clear", "--excel").err
    book["Answers"].protected = True
    done = cellcite("ask", "--excel", ROOFING, "--write")
    assert done.code == 2 and "'Answers' of messy.xlsx is protected" in done.err
    assert tuple(cell.value for cell in book["Answers"].row(1)) == ANSWERS_COLUMNS


def test_highlights_that_are_cut_short_say_so(excel, messy, cellcite, monkeypatch):
    book = excel.open(messy, active="Visits")
    monkeypatch.setattr(highlights, "RULES_A_COLOUR", 2)
    assert "first 2 ranges" in cellcite("ask", "--excel", "total hours for Glazier", "--write").err
    assert painted(book["Visits"], SOURCE) == ["C2", "C4"]
