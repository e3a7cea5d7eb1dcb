"""The task pane against the strict fake Excel and the real backend."""

import pytest
from serving import serving
from stage import CONTEXT, REPORT, SOURCE, ask, expect, opened_in_excel, press, typed, until

from cellcite.addin.config import Profile
from cellcite.addin.server.options import Options
from cellcite.core.settings import Settings
from cellcite.core.sheets.own_output import ANSWERS_COLUMNS, tagged

SALES = [["Region", "Q1", "Q2"], ["North", 10, 20], ["South", 30, 45], ["West", 5, 7]]
USERS_RULES = """fake.sheet().rules.push(
    {type: "Custom", formula: "=B2>9", areas: ["B2:C4"], fill: "#FF0000"},
    {type: "DataBar", areas: ["C2:C4"]},
    {type: "Custom", isUnreadable: true, areas: ["A2"]});"""
WHOLE_SHEET = "JSON.stringify([fake.sheet().rules, [...fake.sheet().cells].map(([, row]) => [...row])])"


@pytest.fixture
def planning(scripted, serve):
    """A server that takes each question for a plan."""
    return serve(settings=Settings(reasoner="scripted"))


def highlighted(page, source):
    until(page, f"String(fake.highlights()['{SOURCE}']) === '{source}'")
    return page.evaluate("fake.highlights()")


def cell(page, address):
    return page.evaluate("address => fake.at(address).first", address)


def test_ask_highlight_follow_up_and_clear_leave_the_sheet_exactly_as_it_was(stage, serve):
    page = stage.excel(serve(), opened_in_excel(REPORT), USERS_RULES)
    before = page.evaluate(WHOLE_SHEET)
    card = ask(page, "Q3 actual revenue in EMEA?")
    expect(card.locator(".figure")).to_have_text("$1,347 thousand")
    assert highlighted(page, "F8")[CONTEXT] == ["A6", "A8", "F4:F5"]
    expect(ask(page, "and Q4?").locator(".figure")).to_have_text("$1,592 thousand")
    highlighted(page, "H8")
    page.locator(".history .row").click()
    highlighted(page, "F8")
    press(page, "Go to F8 on Profit and loss")
    until(page, "fake.selection.a1 === 'F8'")
    press(page, "Copy with source")
    expect(page.locator(".toast")).to_have_text("Copied.")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "$1,347 thousand" in copied and "'Profit and loss'!F8" in copied
    press(page, "Clear highlights")
    expect(page.locator(".toast")).to_have_text("Highlights cleared.")
    assert page.evaluate(WHOLE_SHEET) == before
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_suggestion_is_answered_and_suggestions_follow_the_sheet(stage, serve):
    page = stage.excel(serve(), opened_in_excel(REPORT))
    expect(page.locator(".suggestions .option")).to_have_count(3)
    page.evaluate("fake.select('Lease!A1')")
    page.locator(".suggestions .option", has_text="Landlord").click()
    expect(page.locator(".figure")).to_have_text("Quayside Estates")


def test_a_chosen_reading_is_highlighted_remembered_and_forgotten(stage, planning):
    page = stage.excel(planning, typed(Sales=SALES))
    card = ask(page, '"B2" | "C3"')
    expect(card).to_contain_text("It can be read in two ways.")
    assert page.evaluate("fake.highlights()") == {}
    card.locator(".option", has_text="45").click()
    highlighted(page, "C3")
    expect(ask(page, '"B2" | "C3"').locator(".figure")).to_have_text("45")
    page.get_by_role("tab", name="Settings").click()
    expect(page.get_by_role("button", name='Forget "b2" | "c3"')).to_be_visible()
    page.get_by_role("tab", name="Ask").click()
    press(page, "Forget")
    expect(card.locator(".figure")).to_have_text("Not sure")


def test_an_answer_goes_stale_with_its_cells_and_not_with_others(stage, planning):
    page = stage.excel(planning, typed(Sales=SALES))
    ask(page, '"B2"')
    card = ask(page, '"C3"')
    highlighted(page, "C3")
    page.evaluate("fake.type('B2', 11)")
    expect(page.locator(".history .row")).to_contain_text("Stale")
    expect(card).not_to_contain_text("Stale")
    page.evaluate("fake.type('B2', 10); fake.type('C3', 46, 'onCalculated')")
    expect(card).to_contain_text("Stale")
    expect(page.locator(".history .row")).not_to_contain_text("Stale")
    expect(page.get_by_role("button", name="Insert formula")).to_be_disabled()
    press(page, "Ask again")
    expect(card.locator(".figure")).to_have_text("46")
    expect(card).not_to_contain_text("Stale")


def test_insert_asks_before_overwriting_and_is_never_read_back(stage, planning):
    page = stage.excel(planning, typed(Sales=[*SALES, ["East", 1, "note"]]))
    ask(page, 'sum("B2:B4")')
    page.evaluate("fake.select('C5')")
    press(page, "Insert formula")
    expect(page.get_by_role("dialog")).to_contain_text("C5 holds “note”")
    press(page, "Cancel")
    assert cell(page, "C5")["value"] == "note"
    press(page, "Insert formula")
    press(page, "Replace")
    expect(page.locator(".toast")).to_have_text("Formula inserted in C5.")
    assert cell(page, "C5")["formula"] == tagged("=SUM(Sales!B2:B4)")
    expect(ask(page, 'sum("C2:C5")').locator(".figure")).to_have_text("72")


@pytest.mark.parametrize("target", ["B3", "F9"])
def test_a_circular_target_is_refused(stage, planning, target):
    through_two_formulas = (
        "fake.sheet().put(4, 2, {formula: '=F8*2'}); fake.sheet().put(8, 6, {formula: '=F9'});"
    )
    page = stage.excel(planning, typed(Sales=SALES), through_two_formulas)
    ask(page, 'sum("B2:B4")')
    page.evaluate(f"fake.select('{target}')")
    press(page, "Insert formula")
    expect(page.locator(".notice")).to_contain_text("circular")
    assert "formula" not in cell(page, target)


def test_answers_go_to_a_sheet_of_their_own_as_text_beside_a_live_formula(stage, planning):
    rows = [["Name", "Score"], ["=1+1", 9], ["Bo", 4], ["Cy", 2]]
    page = stage.excel(planning, typed(Scores=rows, Answers=[["the user's own"]]))
    for row, plan in enumerate(['labels(top("B2:B4"))', '"B3"'], 2):
        ask(page, plan)
        press(page, "Add to Answers")
        expect(page.locator(".toast")).to_have_text(f"Added to Cellcite Answers, row {row}.")
    head, first, second = page.evaluate("fake.at('Cellcite Answers!A1:F3').map((cell) => cell)")
    assert tuple(each["value"] for each in head) == ANSWERS_COLUMNS
    assert (first[1]["value"], first[1].get("formula")) == ("=1+1", None)
    assert (second[1]["value"], second[2]["formula"], second[4]["link"]) == ("4", "=Scores!B3", "Scores!B3")
    assert second[5]["value"] > 45_000
    page.evaluate("fake.select('Cellcite Answers!A1')")
    page.get_by_role("tab", name="Structure").click()
    expect(page.locator("#panel-Structure")).to_contain_text("No table on Cellcite Answers")


def test_the_selection_or_the_whole_workbook_on_request(stage, planning):
    page = stage.excel(planning, typed(Sales=SALES, Other=[["Item", "Cost"], ["Tea", 3], ["Jam", 4]]))
    page.get_by_label("Where to look").select_option("Selection")
    page.get_by_role("textbox").fill('sum("B2:B4")')
    press(page, "Ask")
    expect(page.locator(".notice")).to_contain_text("Select one block of cells")
    page.evaluate("fake.select('A1:B3')")
    expect(ask(page, 'sum("B2:B4")').locator(".figure")).to_have_text("40")
    page.get_by_label("Where to look").select_option("Whole workbook")
    expect(ask(page, '"B2" + "Other!B3"').locator(".figure")).to_have_text("14")
    until(page, f"fake.highlights('Other')['{SOURCE}']?.[0] === 'B3'")


def test_a_ranked_answer_has_a_chart_and_markup_in_a_cell_stays_text(stage, planning):
    markup = "<img src=x onerror=window.ran=1>"
    page = stage.excel(
        planning, typed(**{"<b>Sales": [SALES[0], [markup, 60, 1], *SALES[2:], ["Total", 1, 53]]})
    )
    card = ask(page, 'labels(top("B2:B4"), col("A"))')
    expect(card.locator(".figure")).to_have_text(markup)
    expect(card.locator(".chart .label")).to_have_text([markup, "South", "West"])
    widths = card.locator(".bar").evaluate_all("bars => bars.map((bar) => bar.offsetWidth)")
    assert widths[0] == pytest.approx(2 * widths[1], abs=2)
    for tab, shown in (("Structure", "on <b>Sales"), ("Check", "on <b>Sales")):
        page.get_by_role("tab", name=tab).click()
        expect(page.locator(f"#panel-{tab}")).to_contain_text(shown)
    assert page.evaluate("[window.ran, document.querySelectorAll('img, b').length]") == [None, 0]


def test_structure_check_and_tidy(stage, serve):
    page = stage.excel(serve(), opened_in_excel(REPORT), "fake.sheet().enter(10, 2, 3000);")
    page.get_by_role("tab", name="Check").click()
    press(page, "Go to B10 on Profit and loss")
    until(page, "fake.selection.a1 === 'B10'")
    page.get_by_role("tab", name="Check").press("ArrowLeft")
    page.locator(".node", has_text="Q3").click()
    until(page, "fake.selection.a1 === 'F4:G25'")
    press(page, "Tidy to a new sheet")
    expect(page.locator(".toast")).to_have_text("Written to the new sheet Profit and loss tidy.")
    head, first = page.evaluate("fake.at('A1:J2').map((cell) => cell.value)")
    record = dict(zip(head, first, strict=True))
    assert [record[key] for key in ("cell", "row_2", "column_1", "value")] == ["B7", "Americas", "Q1", 1842]


def test_settings_offer_plugins_and_say_where_data_goes(stage, scripted, serve):
    page = stage.excel(serve(profiles=[Profile("remote", "openai/scripted")]), typed(Sales=SALES))
    press(page, "Stays on this computer")
    page.get_by_label("Model").select_option("remote")
    expect(page.locator(".promise")).to_contain_text("Data leaves this computer")
    page.get_by_label("Reasoner").select_option("scripted")
    page.get_by_label("Builder").select_option("layout")
    page.reload()
    expect(page.locator(".privacy")).to_have_text("May go to a model")
    expect(ask(page, '"C4"')).to_contain_text("Answered by scripted")


def test_slow_work_shows_its_step_and_can_be_cancelled(stage, scripted, planning):
    page = stage.excel(planning, typed(Sales=SALES))
    page.get_by_role("textbox").fill("wait")
    press(page, "Ask")
    expect(page.locator(".progress")).to_contain_text("Thinking hard")
    expect(page.locator(".progress")).to_be_visible()
    press(page, "Cancel")
    assert scripted.stopped.wait(10)
    expect(page.locator(".progress")).to_be_hidden()
    expect(ask(page, '"B2"').locator(".figure")).to_have_text("10")


def test_a_cell_being_edited_and_a_protected_sheet_get_plain_messages(stage, planning):
    page = stage.excel(planning, typed(Sales=SALES), "fake.isEditing = fake.sheet().isProtected = true;")
    page.get_by_role("textbox").fill('"B2"')
    press(page, "Ask")
    expect(page.locator(".notice")).to_contain_text("Excel is editing a cell")
    page.evaluate("fake.isEditing = false; fake.select('F1')")
    expect(ask(page, '"B2"').locator(".figure")).to_have_text("10")
    expect(page.locator(".notice")).to_contain_text("Sales is protected, so its cells are not highlighted")
    press(page, "Insert formula")
    expect(page.locator(".notice")).to_contain_text("Select a cell on another sheet")


def test_a_stopped_backend_is_named_and_a_restarted_one_just_works(stage):
    with serving(Options()) as url:
        page = stage.excel(url, typed(Sales=SALES))
        ask(page, "North in Q1?")
    page.get_by_role("textbox").fill("South in Q2?")
    press(page, "Ask")
    expect(page.locator(".notice")).to_contain_text("Cellcite is not running")
    with serving(Options(), int(url.rpartition(":")[2])):
        expect(ask(page, "South in Q2?").locator(".figure")).to_have_text("45")


def test_a_teams_token_is_entered_once(stage, serve):
    page = stage.excel(serve(team=True, token="a-token-for-the-team"), typed(Sales=SALES))
    page.get_by_label("Team token").fill("wrong")
    press(page, "Connect")
    expect(page.get_by_role("alert")).to_have_text("That token was not accepted.")
    page.get_by_label("Team token").fill("a-token-for-the-team")
    press(page, "Connect")
    expect(page.locator(".privacy")).to_have_text("Team server only")
    page.reload()
    expect(ask(page, "South in Q2?").locator(".figure")).to_have_text("45")


def test_an_old_excel_is_told_so_in_offices_own_theme(stage, serve):
    old = "fake.apiLevel = 7; fake.theme = {bodyBackgroundColor: '#262626'};"
    page = stage.excel(serve(), typed(Sales=SALES), old)
    expect(page.get_by_role("heading")).to_have_text("This Excel is too old")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
