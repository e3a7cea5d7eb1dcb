import pytest
from cases import OPERATING_EXPENSES, YEAR_AND_DETAILS, book_of, headers_of, ledger, sheet_of
from loopback import Loopback

from cellcite.core.models.model import ReplyError, TooLong
from cellcite.core.sheets.sheet import Sheet


def roles(columns, rows, data, **sections):
    return {"tables": [{"column_headers": columns, "row_headers": rows, "data": data, "sections": sections}]}


def built(sheet, *steps):
    with Loopback(*steps) as server:
        return headers_of(book_of(server, sheet, builder="ohd").tree("S")), server.prompts


def test_2016_is_anchored_to_year_and_what_lies_below_to_details_in_2007():
    paths, _ = built(YEAR_AND_DETAILS, roles(["A1:C2", "A5"], [], ["A3:C4", "A6:C7"]), {"unrelated": []})
    assert paths["A3"][1] == ["Grants", "Year"]
    assert paths["A6"][1] == ["Grants", "Details in 2007"]


def test_the_semantic_predicate_makes_siblings_of_headers_that_only_overlap():
    rows = [["Grants"], ["Year"], ["2016", 410], ["2007", 300], ["Details in 2007"], ["Science", 180]]
    sheet, given = sheet_of(rows, ["A1:B1", "A2:B2", "A5:B5"]), roles(["A1:B2", "A5"], [], ["A3:B4", "A6:B6"])
    paths, prompts = built(sheet, given, {"unrelated": [1]})
    assert '1. "Year" > "Details in 2007"' in prompts[1]
    assert (paths["A3"][1], paths["A6"][1]) == (["Grants", "Year"], ["Grants", "Details in 2007"])
    paths, _ = built(sheet, given, {"unrelated": []})
    assert paths["A6"][1] == ["Grants", "Year", "Details in 2007"]


def test_a_unit_band_under_the_headers_does_not_hide_them():
    rows = [[None, "Women", "Men"], [None, "percent"], ["Walks", 12, 9]]
    paths, _ = built(sheet_of(rows, ["B2:C2"]), roles(["B1:C2"], ["A3"], ["B3:C3"]))
    assert (paths["B3"], paths["C3"]) == ((["percent", "Walks"], ["Women"]), (["percent", "Walks"], ["Men"]))


def test_both_trees_are_induced_from_spans_merged_or_not_and_from_sections():
    rows = [
        [None, None, "2023", None, "2024"],
        [None, None, "Plan", "Actual", "Plan"],
        ["Timber"],
        ["North", "Oak", 1, 2, 3],
        [None, "Ash", 4, 5, 6],
        ["South", "Oak", 7, 8, 9],
    ]
    paths, prompts = built(
        sheet_of(rows), roles(["C1:E2"], ["A3:B6"], ["C3:E6"], A3="A4:A6"), {"unrelated": []}
    )
    assert paths["D5"] == (["Timber", "North", "Ash"], ["2023", "Actual"])
    assert paths["E6"] == (["Timber", "South", "Oak"], ["2024", "Plan"])
    assert len(prompts) == 2


def test_the_answer_sees_only_the_lines_that_arbitration_chose():
    with Loopback({"lines": ["r#2"]}, {"answer": "2.90", "plan": "'C4'"}) as server:
        answer = book_of(server, OPERATING_EXPENSES, reasoner="ohd").ask("Fuel in 2018?")
    both, chosen = server.prompts
    assert '"Category"="Fuel and oil"@A4: "Year ended December 31," > 2019 = 2.70@B4' in both
    assert '"Year ended December 31,"@B1 > 2018@C2: "Salaries" = 4.60@C3' in both
    assert "@C4" in chosen and "Salaries" not in chosen
    assert (answer.values, answer.cells) == ([2.9], ["S!C4"])


def test_a_range_as_large_as_a_sheet_is_refused_and_not_walked():
    sheet = Sheet("S", {1: ["Item", "Cost"], 2: ["Rent", 9], 1_000_000: [None] * 9_999 + ["stray"]})
    with pytest.raises(ReplyError, match="far larger"):
        built(sheet, roles(["A1:B1"], ["A2"], ["B2:XFD1048576"]))


def test_no_lines_is_not_sure():
    with Loopback({"lines": []}) as server:
        assert book_of(server, OPERATING_EXPENSES, reasoner="ohd").ask("Fuel in 2031?").status == "unsure"


def test_pathways_that_do_not_fit_are_refused_before_any_call():
    with Loopback("unused") as server, pytest.raises(TooLong, match="does not fit"):
        book_of(server, ledger(5_000), reasoner="ohd").ask("Revenue?")
    assert not server.prompts
