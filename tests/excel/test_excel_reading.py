import copy
import json
from datetime import date
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from books import write_book
from desktop import Cell, Error
from loopback import Loopback
from messy_book import write_messy
from serving import serving

from cellcite import open as open_file
from cellcite.addin.excel import backend, dialects, ranges
from cellcite.addin.excel.link import linked
from cellcite.addin.excel.reading import BY_RANGES
from cellcite.addin.running import Running, announced
from cellcite.addin.server.options import Options
from cellcite.addin.snapshot import from_snapshot, to_snapshot
from cellcite.core.settings import Settings

ROOFING = "York materials for roofing"
SAME_EVERYWHERE = ("status", "text", "values", "cells", "context", "formula", "reading")
QUESTIONS = [
    ("Site costs", ROOFING, [77]),
    ("Site costs", "York labour for painting", [88]),
    ("Site costs", "total repairs for Leeds labour", [450]),
    ("Visits", "total hours for Glazier", [18]),
    ("Visits", "total hours in February 2024", [13.5]),
]


def read(sheet=None):
    with linked() as link:
        snapshot, notes = link.read(sheet, to_write=False)
    return from_snapshot(snapshot), notes


def over_http(url, token, snapshot, question):
    body = json.dumps({"sheets": [snapshot], "question": question}).encode()
    request = Request(f"{url}/api/ask", body, {"Authorization": f"Bearer {token}"})
    with build_opener(ProxyHandler({})).open(request) as reply:
        return json.load(reply)


@pytest.mark.parametrize("has_password", [False, True], ids=["copy", "ranges"])
def test_file_pane_and_xlwings_give_the_same_answer_and_cells(excel, messy, cellcite, has_password):
    excel.open(messy).has_password = has_password
    file, options = open_file(messy), Options()
    with serving(options) as url:
        for sheet, question, values in QUESTIONS:
            answers = [
                file.ask(question, sheet).to_dict(),
                over_http(url, options.token, to_snapshot(file.workbook.sheet(sheet)), question),
                cellcite("ask", "--excel", question, "--sheet", sheet, "--json").json,
            ]
            from_file, from_pane, from_excel = (
                {key: each[key] for key in SAME_EVERYWHERE} for each in answers
            )
            assert from_file == from_pane == from_excel
            assert from_excel["values"] == values


def test_asking_sees_unsaved_edits_and_changes_nothing(excel, messy, cellcite):
    excel.open(messy)["Site costs"]["F7"].enter("1,234")
    before, on_disk = copy.deepcopy(excel.books), messy.read_bytes()
    done = cellcite("ask", "--excel", *ROOFING.split())
    assert (done.code, done.out.splitlines()[0]) == (0, "$1,234")
    assert "'Site costs'!F7" in done.out and "Roofing" in done.out
    assert (excel.books, messy.read_bytes(), excel.copies_made) == (before, on_disk, 1)


@pytest.mark.parametrize("from_1904", [False, True])
@pytest.mark.parametrize("has_password", [False, True], ids=["copy", "ranges"])
def test_a_live_sheet_is_the_sheet_of_its_file(excel, tmp_path, monkeypatch, has_password, from_1904):
    monkeypatch.setattr(dialects, "CELLS_A_CALL", 5)
    path = write_messy(tmp_path / "messy.xlsx", date_1904=from_1904)
    excel.open(path).has_password = has_password
    for name in ("Site costs", "Visits"):
        live, saved = read(name)[0], open_file(path).workbook.sheet(name)
        assert list(live.filled()) == list(saved.filled())
        assert sorted(live.merges) == sorted(saved.merges)
        assert (live.hidden_rows, live.hidden_columns) == (saved.hidden_rows, saved.hidden_columns)
        for row, column, value in saved.filled():
            assert live.text(row, column) == saved.text(row, column)
            assert live.formula(row, column) == saved.formula(row, column)
            if isinstance(value, str):
                ours, theirs = live.style(row, column), saved.style(row, column)
                assert (ours.bold, ours.indent) == (theirs.bold, theirs.indent)


def test_a_book_with_a_password_is_never_put_on_the_disk(excel, messy):
    excel.open(messy).has_password = True
    assert (read()[1], excel.copies_made) == ([BY_RANGES], 0)


@pytest.mark.parametrize("copies", ["refused", "unreadable"])
def test_without_a_usable_copy_the_ranges_are_read_and_the_answer_says_so(excel, messy, cellcite, copies):
    excel.open(messy)
    excel.copies = copies
    answer = cellcite("ask", "--excel", ROOFING, "--json").json
    assert answer["values"] == [77] and BY_RANGES in answer["notes"]
    assert [book.name for book in excel.books] == ["messy.xlsx"]


@pytest.mark.parametrize("excel", ["Windows"], indirect=True)
def test_an_open_csv_is_not_copied_as_one(excel, messy):
    excel.open(messy).file_format = 6
    assert (read()[0].value(7, 6), excel.copies_made) == (77, 0)


@pytest.mark.parametrize("excel", ["Darwin"], indirect=True)
def test_the_ranges_are_read_when_macos_keeps_us_out_of_excels_folder(excel, messy, monkeypatch):
    excel.open(messy)
    monkeypatch.setattr(dialects, "excel_container", lambda: excel.staging / "out of reach")
    assert read()[1] == [BY_RANGES]


def test_a_formula_keeps_the_value_it_has_in_its_own_book(excel, tmp_path):
    sheet = excel.open(write_book(tmp_path / "a.xlsx", Sheet1=[["Item", "Due"], ["Rent", 1]]))["Sheet1"]
    sheet.cells[2, 2] = Cell(45292.0, '=INDIRECT("Other!A1")', number_format="yyyy-mm-dd")
    live, notes = read()
    assert (live.name, live.value(2, 2), notes) == ("Sheet1", date(2024, 1, 1), [])


@pytest.mark.parametrize("has_password", [False, True], ids=["copy", "ranges"])
def test_our_own_answers_and_their_spills_are_not_read_as_data(excel, tmp_path, has_password):
    book = excel.open(write_book(tmp_path / "a.xlsx", Stock=[["Figs", 7], [None, None, "kept"]]))
    book.has_password = has_password
    book["Stock"].cells |= {
        (2, 1): Cell(7.0, '=CELLCITE_ASK("figs",A1:B1)'),
        (2, 2): Cell("Stock!B1", spilled=True),
        (3, 1): Cell(7.0, '=IF("cellcite"="cellcite",B1)'),
        (4, 1): Cell('=CELLCITE_ASK("only a text")'),
    }
    assert [value for *_, value in read()[0].filled()] == ["Figs", 7, "kept", '=CELLCITE_ASK("only a text")']


@pytest.mark.parametrize(
    ("excel", "merged", "most_calls"), [("Windows", 2_500, 200), ("Darwin", 400, 2_500)], indirect=["excel"]
)
def test_a_long_list_takes_few_calls_and_keeps_what_lies_deep_in_it(excel, tmp_path, merged, most_calls):
    book = excel.open(write_book(tmp_path / "a.xlsx", Log=[["Item", "Note", "Cost"]]))
    book.has_password, log = True, book["Log"]
    for row in range(2, 3_001):
        log.cells |= {(row, 1): Cell(f"Item {row}"), (row, 3): Cell(float(row))}
    log.merges, log.hidden_rows = [f"A{merged}:B{merged}"], {1_777}
    log["C2222"].number_format, log["C2223"].value = "0%", Error("#SPILL!")
    live = read()[0]
    assert ([merge.a1 for merge in live.merges], live.hidden_rows) == (log.merges, {1_777})
    assert live.text(2222, 3) == "222200%" and live.text(2223, 3).startswith("#")
    assert excel.calls < most_calls


@pytest.mark.parametrize("limit", ["RANGE_CELLS", "RANGE_QUESTIONS"])
def test_past_a_limit_the_ranges_are_refused_and_not_read_in_part(excel, messy, cellcite, monkeypatch, limit):
    excel.open(messy).has_password = True
    monkeypatch.setattr(ranges, limit, 10)
    done = cellcite("ask", "--excel", ROOFING)
    assert (done.code, done.out) == (2, "") and " 10" in done.err


def test_an_unsure_answer_says_which_sheet_was_read(excel, messy, cellcite):
    excel.open(messy, active="Visits")
    done = cellcite("ask", "--excel", ROOFING, "--json")
    assert done.code == 1 and "Only the active sheet, 'Visits'" in done.json["notes"][-1]
    assert cellcite("ask", "--excel", ROOFING, "--sheet", "site COSTS").code == 0


def test_an_empty_sheet_gives_no_answer(excel, tmp_path, cellcite):
    book = excel.open(write_book(tmp_path / "a.xlsx", Empty=[]))
    for book.has_password in (False, True):
        assert cellcite("ask", "--excel", ROOFING).code == 1


def test_a_running_server_answers_in_place_of_this_process(excel, messy, cellcite, monkeypatch):
    excel.open(messy)
    monkeypatch.delattr(backend, "_in_process")
    options = Options()
    with serving(options) as url, announced(Running(url, options.token)):
        assert cellcite("ask", "--excel", ROOFING, "--json").json["cells"] == ["'Site costs'!F7"]
        refused = cellcite("ask", "--excel", ROOFING, "--reasoner", "oracle")
    assert refused.code == 2 and "oracle" in refused.err


@pytest.mark.parametrize("excel", ["Windows"], indirect=True)
def test_the_servers_model_gets_nothing_unless_this_command_names_it(excel, messy, cellcite):
    excel.open(messy)
    with Loopback() as model:
        options = Options(settings=Settings(**model.settings))
        with serving(options) as url, announced(Running(url, options.token)):
            assert cellcite("ask", "--excel", "who is the landlord?").code == 1
            rehearsal = cellcite("ask", "--excel", "who is the landlord?", "--model", "openai/x", "--dry-run")
    assert "Roofing" in rehearsal.out and not model.prompts
