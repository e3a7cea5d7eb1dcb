import copy
import inspect
import re
import sys
from importlib import import_module
from importlib.resources import files

import pytest
import xlwings

from cellcite.addin.excel import macros
from cellcite.addin.excel.udf import cellcite_ask
from cellcite.core.sheets.own_output import is_own_formula

ROOFING = "York materials for roofing"
MODULE = (files("cellcite.addin.excel") / "Cellcite.bas").read_bytes()
on_windows = pytest.mark.parametrize("excel", ["Windows"], indirect=True)


def run_macro(name, question=""):
    """Runs the Python that the macro hands to RunPython."""
    command = re.search(rf'Sub {name}\(\).*?RunPython "([^\r]*)"', MODULE.decode(), re.DOTALL)[1]
    exec(command.replace('" & InHex(question) & "', question.encode("utf-16-be").hex().upper()), {})


@pytest.fixture
def book(excel, messy, monkeypatch):
    """Open in an Excel that has called RunPython."""
    opened = excel.open(messy)
    monkeypatch.setattr(sys, "argv", ["-c", "--wb=messy.xlsx", "--from_xl=1", "--hwnd=1"])
    monkeypatch.setattr(xlwings.Book, "_mock_caller", xlwings.apps.active.books.active, raising=False)
    return opened


def cells(sheet, address):
    return xlwings.apps.active.books.active.sheets[sheet].range(address)


def test_the_macro_shows_the_answer_writes_it_on_yes_and_clears(excel, book):
    run_macro("CellciteAsk", ROOFING)
    assert excel.alerts[0].startswith("$77\n") and "Sources: 'Site costs'!F7" in excel.alerts[0]
    assert book["Answers"]["A2"].value == ROOFING and book["Site costs"].rules
    run_macro("CellciteClear")
    assert not book["Site costs"].rules


@pytest.mark.parametrize(
    ("question", "button", "shown"), [(ROOFING, "no", "$77"), ("the landlord?", "yes", "Not sure")]
)
def test_the_macro_changes_nothing_on_no_or_when_unsure(excel, book, question, button, shown):
    excel.button, before = button, copy.deepcopy(book)
    run_macro("CellciteAsk", question)
    assert book == before and [alert[: len(shown)] for alert in excel.alerts] == [shown]


def test_any_question_reaches_python_as_it_was_typed(book, monkeypatch):
    asked, ask_backend = [], macros.ask_backend
    monkeypatch.setattr(macros, "ask_backend", lambda *given: asked.append(given[1]) or ask_backend(*given))
    question = '\'); print("x") | & %PATH% é 费用 💷'
    run_macro("CellciteAsk", question)
    assert asked == [question]


def test_a_failure_ends_the_macro_with_one_line_for_xlwings_to_show(book):
    book.protected = True
    with pytest.raises(SystemExit, match=r"^The structure of messy.xlsx is protected[^\n]*$"):
        run_macro("CellciteAsk", ROOFING)


def test_the_module_is_as_the_vba_editor_imports_it_and_calls_what_exists():
    assert MODULE.isascii() and MODULE.count(b"\n") == MODULE.count(b"\r\n")
    name, parameters = re.search(r"Public Function (\w+)\((.*?)\)", MODULE.decode()).groups()
    module, function = re.search(r'CallUDF\("(.*?)", "(.*?)"', MODULE.decode()).groups()
    assert is_own_formula(f'={name}("q",A1:B2)')
    signature = inspect.signature(getattr(import_module(module), function))
    assert list(signature.parameters) == re.findall(r"(\w+) As", parameters)


@on_windows
def test_the_function_reads_its_own_range_without_a_copy_or_a_change(excel, messy):
    before = copy.deepcopy(excel.open(messy, active="Visits"))
    assert cellcite_ask(ROOFING, cells("Site costs", "B1:F1048576")) == [[77, "'Site costs'!F7"]]
    [[total, sources, notes]] = cellcite_ask("total hours for Glazier", cells("Visits", "A1:C5"))
    assert (total, sources) == (9, "Visits!C2, Visits!C4") and "2" in notes
    assert (excel.books, excel.copies_made) == ([before], 0)


@on_windows
@pytest.mark.parametrize(
    ("question", "address", "cause"),
    [
        ("who is the landlord?", "B4:F12", "Not sure"),
        (ROOFING, "X1:Y2", "Not sure"),
        (None, "B4:F12", "empty"),
    ],
)
def test_the_function_gives_not_available_beside_the_cause(excel, messy, question, address, cause):
    excel.open(messy)
    [[value, text]] = cellcite_ask(question, cells("Site costs", address))
    assert value == "#N/A" and cause in text
