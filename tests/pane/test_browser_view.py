"""The browser view against the real backend."""

import os

import openpyxl
import pytest
from books import write_book
from stage import REPORT, ask, expect, press

from cellcite.core.settings import Settings

SALES = [["Region", "Q1", "Q2"], ["North", 10, 20], ["South", 30, 45], ["West", 5, 7]]
TEXTS_UNDER = """kind => {
  const middle = (box) => [box.left + Math.min(box.width / 2, 30), box.top + box.height / 2];
  const holds = (box, [x, y]) => box.left < x && x < box.right && box.top < y && y < box.bottom;
  const marks = [...document.querySelectorAll(`.mark.${kind}`)].map((mark) => mark.getBoundingClientRect());
  const marked = (cell) => marks.some((mark) => holds(mark, middle(cell.getBoundingClientRect())));
  return [...document.querySelectorAll(".cell")].filter(marked).map((cell) => cell.textContent).sort();
}"""
DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def marked(page, kind):
    page.locator(f".mark.{kind}").first.wait_for()
    return page.evaluate(TEXTS_UNDER, kind)


def drawn(page, text):
    return page.locator(".cell").get_by_text(text, exact=True)


def drop(page, path):
    page.evaluate(DROP, [path.name, list(path.read_bytes())])


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value


def test_the_workbook_is_drawn_with_its_merges_and_formats_and_highlighted(stage, serve):
    page = stage.view(serve(file=REPORT))
    expect(drawn(page, "53.2%").first).to_have_css("font-style", "italic")
    quarter, actual = drawn(page, "Q1").bounding_box(), drawn(page, "Actual").first.bounding_box()
    assert quarter["width"] > 2 * actual["width"]
    expect(ask(page, "Q3 actual revenue in EMEA?").locator(".figure")).to_have_text("$1,347 thousand")
    assert marked(page, "source") == ["1,347"]
    assert marked(page, "context") == ["Actual", "EMEA", "Q3", "Revenue"]
    press(page, "Go to F8 on Profit and loss")
    expect(page.locator(".formula-bar")).to_have_text("F81,347")
    for key in ("ArrowDown", "ArrowDown"):
        page.locator(".grid").press(key)
    expect(page.locator(".formula-bar")).to_have_text("F10=SUM(F7:F9)")
    press(page, "Clear highlights")
    expect(page.locator(".mark")).to_have_count(0)


def test_an_unsure_question_can_be_taken_to_the_whole_workbook(stage, serve):
    page = stage.view(serve(file=REPORT))
    ask(page, "Who is the landlord?")
    press(page, "Look in the whole workbook")
    expect(page.get_by_role("tab", name="Lease")).to_have_attribute("aria-selected", "true")
    expect(drawn(page, "Quayside Estates")).to_be_visible()
    assert marked(page, "source") == ["Quayside Estates"]


def test_choose_a_reading_add_it_see_it_go_stale_and_download(stage, scripted, serve, tmp_path):
    path = write_book(tmp_path / "sales.xlsx", Sales=SALES)
    page = stage.view(serve(file=path, settings=Settings(reasoner="scripted")))
    card = ask(page, '"B2" | "C3"')
    card.locator(".option", has_text="45").click()
    assert marked(page, "source") == ["45"]
    press(page, "Add to Answers")
    expect(page.get_by_role("tab", name="New answers")).to_be_visible()
    os.replace(write_book(tmp_path / "saved.xlsx", Sales=[*SALES[:2], ["South", 30, 46], SALES[3]]), path)
    saved = path.read_bytes()
    expect(card).to_contain_text("Stale")
    expect(drawn(page, "46")).to_be_visible()
    press(page, "Download with answers")
    expect(page.locator(".notice")).to_contain_text("have changed")
    press(page, "Ask again")
    expect(card.locator(".figure")).to_have_text("46")
    press(page, "Add to Answers")
    page.get_by_role("tab", name="New answers").click()
    expect(page.locator(".added tbody strong")).to_have_text(["46"])
    download = downloaded(page, "Download with answers")
    download.save_as(copy := tmp_path / download.suggested_filename)
    assert copy.name == "sales with answers.xlsx"
    assert [cell.value for cell in openpyxl.load_workbook(copy)["Answers"][2][1:3]] == ["46", "=Sales!C3"]
    assert path.read_bytes() == saved


def test_a_dropped_file_opens_a_bad_one_is_named_and_markup_stays_text(stage, serve, tmp_path):
    markup = "<img src=x onerror=window.ran=1>"
    page = stage.view(serve())
    expect(page.get_by_text("Drop a workbook here")).to_be_visible()
    (bad := tmp_path / "broken.xlsx").write_text("no workbook")
    drop(page, bad)
    expect(page.locator(".notice")).to_contain_text("broken.xlsx")
    drop(page, write_book(tmp_path / "sales.xlsx", Sales=[*SALES, [markup, 1, 2]]))
    expect(drawn(page, markup)).to_be_visible()
    expect(ask(page, "South in Q2?").locator(".figure")).to_have_text("45")
    page.get_by_role("tab", name="Structure").click()
    assert "Sales,C3" in downloaded(page, "Download as tidy CSV").path().read_text(encoding="utf-8-sig")
    drop(page, REPORT)
    expect(drawn(page, "Total revenue")).to_be_visible()
    expect(page.locator(".front .card, .mark")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_a_dragged_selection_limits_the_question(stage, scripted, serve, tmp_path):
    path = write_book(tmp_path / "sales.xlsx", Sales=SALES)
    page = stage.view(serve(file=path, settings=Settings(reasoner="scripted")))
    drawn(page, "Region").hover()
    page.mouse.down()
    drawn(page, "30").hover()
    page.mouse.up()
    page.get_by_label("Where to look").select_option("Selection")
    expect(ask(page, 'sum("B2:B4")').locator(".figure")).to_have_text("40")


@pytest.mark.parametrize(("rows", "step"), [(50_000, 1), (2**20, 2**19)])
def test_a_long_sheet_scrolls_to_its_end_with_few_elements(stage, scripted, serve, tmp_path, rows, step):
    lines = (f"row {row},{row}" if row % step == 0 else "" for row in range(2, rows + 1))
    (path := tmp_path / "long.csv").write_text("\n".join(["Name,Number", *lines]))
    page = stage.view(serve(file=path, settings=Settings(reasoner="scripted")))
    expect(drawn(page, "Number")).to_be_visible()
    page.locator(".grid").evaluate("grid => grid.scrollTo(0, grid.scrollHeight)")
    expect(page.locator(".row-heads").get_by_text(str(min(rows + 60, 2**20)))).to_be_in_viewport()
    ask(page, f'"B{rows // 2}"')
    expect(drawn(page, f"row {rows // 2}")).to_be_in_viewport()
    assert marked(page, "source") == [str(rows // 2)]
    assert page.evaluate("document.querySelectorAll('*').length") < 1_000
