"""What the pane reads from Excel, within Excel's limits, and =CELLCITE.ASK."""

import json
from datetime import date

import openpyxl
import pytest
from books import write_book
from stage import REPORT, SOURCE, ask, bodies_sent, expect, opened_in_excel, typed, until

import cellcite
from cellcite.addin.snapshot import from_snapshot
from cellcite.core.settings import Settings

SALES = [["Region", "Q1", "Q2"], ["North", 10, 20], ["South", 30, 45], ["West", 5, 7]]
READ_ALL = """async () => {
  const { ExcelHost } = await import("/static/excel/host.js");
  const source = await new ExcelHost(null, { own: {} }).source("workbook", {});
  return JSON.stringify(source.parts.map((part) => part.content()));
}"""
LEDGER = """
["Id", "Side", "Amount"].forEach((name, at) => fake.sheet().put(1, at + 1, {value: name}));
for (let row = 2; row <= ROWS + 1; row++) {
  [`A${row}`, row % 2 ? "In" : "Out", 2].forEach((value, at) => fake.sheet().put(row, at + 1, {value}));
}"""


def sheets_read(page):
    return [from_snapshot(snapshot) for snapshot in json.loads(page.evaluate(READ_ALL))]


def odd_book(path):
    dated = (date(2024, 3, 1), {"num_format": 14})
    rows = [
        [],
        [None, ("Title", {"bold": True})],
        [None, "#N/A", "=x", dated, True, (0.5, {"num_format": "0%"})],
    ]
    book = openpyxl.load_workbook(write_book(path, ["B2:D2"], Odd=rows))
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    sheet = book.active
    sheet["B4"], sheet["XFD1048576"] = "#DIV/0!", "far away"
    sheet["C3"].value, sheet["C3"].data_type = "=not a formula", "s"
    sheet["B3"].data_type = "s"
    sheet.row_dimensions[4].hidden = sheet.column_dimensions["E"].hidden = True
    book.save(path)
    return path


@pytest.mark.parametrize("make", [lambda _: REPORT, odd_book])
def test_the_pane_reads_the_same_sheets_as_the_file_reader(stage, serve, tmp_path, make):
    path = make(tmp_path / "odd.xlsx")
    workbook = cellcite.open(path).workbook
    live = sheets_read(stage.excel(serve(), opened_in_excel(path)))
    assert [sheet.name for sheet in live] == list(workbook.sheet_names)
    for sheet in live:
        saved = workbook.sheet(sheet.name)
        assert (sheet.rows, sorted(sheet.merges)) == (saved.rows, sorted(saved.merges))
        assert (sheet.hidden_rows, sheet.hidden_columns) == (saved.hidden_rows, saved.hidden_columns)
        for row, column, _ in saved.filled():
            assert sheet.style(row, column) == saved.style(row, column)
            assert sheet.formula(row, column) == saved.formula(row, column)


@pytest.mark.parametrize("failure", ["error", "null"])
def test_more_than_512_merges_are_all_read(stage, serve, failure):
    workbook = typed(Long=[[f"Item {row}", None, row] for row in range(1, 1301)])
    workbook["sheets"][0]["merges"] = merges = [f"A{row}:B{row}" for row in range(1, 1301)]
    [sheet] = sheets_read(stage.excel(serve(), workbook | {"tooManyMerges": failure}))
    assert [merge.a1 for merge in sheet.merges] == merges


def test_text_too_long_for_one_reply_is_read_in_parts(stage, serve):
    wordy = "for (let n = 1; n <= 200; n++) fake.sheet().put(n, 1, {value: `${n}`.repeat(10_900) + '.'});"
    [sheet] = sheets_read(stage.excel(serve(), typed(Notes=[]), wordy))
    assert [sheet.value(row, 1)[:3] for row in (1, 200)] == ["111", "200"]


def test_a_small_sheet_is_not_sent_twice_but_an_edit_that_excel_did_not_report_is_seen(stage, serve):
    page = stage.excel(serve(), typed(Sales=SALES))
    sent = bodies_sent(page, "ask")
    ask(page, "North in Q1?")
    ask(page, "South in Q2?")
    page.evaluate("fake.sheet().enter(3, 3, 46)")
    expect(ask(page, "South in Q2?").locator(".figure")).to_have_text("46")
    assert [type(body["sheets"][0]) for body in sent[1:]] == [str, dict]


def test_a_large_sheet_is_read_once_and_40000_scattered_cells_swamp_nothing(stage, scripted, serve):
    url = serve(settings=Settings(reasoner="scripted"))
    page = stage.excel(url, typed(Ledger=[]), LEDGER.replace("ROWS", "80_000"))
    page.set_default_timeout(90_000)
    card = ask(page, 'sum(where("C2:C80001", col("B") == "In"))')
    expect(card.locator(".figure")).to_have_text("80,000")
    expect(page.locator(".notice")).to_have_text("The first 2,000 of 40,000 source ranges are highlighted.")
    assert page.evaluate("fake.highlights()")[SOURCE].count("C4001") == 1
    assert len(page.evaluate("fake.highlights()")[SOURCE]) == 2_000
    assert page.evaluate("document.querySelectorAll('*').length") < 500
    sent, read = bodies_sent(page, "ask"), page.evaluate("fake.valuesRead")
    expect(ask(page, '"C80001"').locator(".figure")).to_have_text("2")
    assert (type(sent[0]["sheets"][0]), page.evaluate("fake.valuesRead") - read < 100) == (str, True)
    page.evaluate("fake.type('C80001', 9)")
    expect(page.locator(".history .row")).to_contain_text("Stale")
    expect(ask(page, '"C80001"').locator(".figure")).to_have_text("9")


@pytest.fixture
def formulas(stage, serve):
    """A page whose active sheet is not the one that the formulas are about."""
    page = stage.excel(serve(), typed(Front=[["Region", "Q2"], ["South", -1]], **{"Q1 sales": SALES}))
    until(page, "Boolean(fake.functions.ASK)")
    return page


def test_ask_spills_the_answer_and_its_sources_and_batches_its_calls(formulas):
    sent = bodies_sent(formulas, "batch")
    calls = "questions => Promise.all(questions.map((question) => fake.call(question, 'Q1 sales!A1:C4')))"
    south, north, unsure, empty = formulas.evaluate(
        calls, ["South in Q2?", "North in Q1?", "Mars in Q9?", ""]
    )
    assert (south, north) == ([[45, "'Q1 sales'!C3"]], [[10, "'Q1 sales'!B2"]])
    assert (unsure["error"], unsure["message"][:9]) == ("#N/A", "Not sure.")
    assert empty == {"error": "#VALUE!", "message": "The question is empty."}
    assert len(sent) == 1
    formulas.evaluate("fake.sheet('Q1 sales').hiddenRows.add(3)")
    [[total, _, note]] = formulas.evaluate("fake.call('sum of B2:B4', 'Q1 sales!A1:C4')")
    assert (total, "hidden" in note) == (45, True)
    assert formulas.evaluate("fake.highlights('Q1 sales')") == {}


def test_ask_always_settles(formulas):
    cancelled = """() => {
      const invocation = {};
      const call = fake.call("South in Q2?", "Q1 sales!A1:C4", invocation);
      invocation.onCanceled();
      return call;
    }"""
    assert formulas.evaluate(cancelled)["error"] == "#VALUE!"
    typed_array = formulas.evaluate("rows => fake.functions.ASK('West in Q1?', rows, {})", SALES)
    assert typed_array == [[5, "B4"]]
    formulas.route("**/api/**", lambda route: route.abort())
    assert "not running" in formulas.evaluate("fake.call('South in Q2?', 'Q1 sales!A1:C4')")["message"]


def test_what_ask_spills_is_not_data(stage, serve):
    spill = """fake.sheet().put(5, 2, {value: 45, formula: '=CELLCITE.ASK("q",A1:C4)', spill: "B5:C5"});
               fake.sheet().put(5, 3, {value: "Sales!C3"});"""
    [sheet] = sheets_read(stage.excel(serve(), typed(Sales=SALES), spill))
    assert list(sheet.rows.values()) == SALES
