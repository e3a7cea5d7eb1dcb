from pathlib import Path

import pytest
from books import write_book

import cellcite

EXAMPLE = Path(__file__).parents[2] / "examples" / "report.xlsx"


def cited(answer):
    return [cell.partition("!")[2] for cell in answer.cells]


@pytest.mark.parametrize(
    ("name", "question", "values", "cells"),
    [
        ("regions", "South orders 2024", [240], ["D5"]),
        ("regions", "How many returns did the North have in 2023?", [20], ["C4"]),
        ("regions", "total orders in 2024", [1100], ["D8"]),
        ("regions", "Which region had the most orders in 2023?", ["North"], ["A4"]),
        ("regions", "How many more orders did North have than West in 2024?", [400], ["D4", "D7"]),
        ("regions", "By how much did South orders fall from 2023 to 2024?", [60], ["B5", "D5"]),
        ("regions", "% growth in North orders from 2023 to 2024", [0.25], ["B4", "D4"]),
        ("regions", "Which had more orders in 2024, South or East?", ["East"], ["A6"]),
        ("regions", "Did East have more orders than South in 2023?", ["no"], ["B5", "B6"]),
        ("bills", "who approved B-105?", ["Tom Okafor"], ["G6"]),
        ("bills", "total amount for Harlow Timber", [7750], ["E2", "E4", "E8"]),
        ("bills", "How much did we spend on utilities in March?", [6100], ["E7"]),
        ("bills", "avergae amount for delivery", [375], ["E3", "E6"]),
        ("bills", "total amount between 1 Feb and 10 March", [6790], ["E4", "E5", "E6"]),
        ("bills", "total amount excluding materials", [7630], ["E3", "E5", "E6", "E7"]),
        ("vans", "Who is the driver of Badger?", ["Cyril Adeyemi"], ["C2"]),
        ("vans", "Which van has the highest mileage?", ["Otter"], ["B1"]),
        ("form", "what is the arrival date", ["2025-06-14"], ["B5"]),
        ("months", "Bar overtime in March", [21], ["C3"]),
        ("months", "total Kitchen overtime from January to March", [133], ["C2", "C2", "C2"]),
        ("shops", "西湖店的销售额是多少？", [1340], ["C3"]),
        ("branches", "Miete Muehlau?", [900], ["C2"]),
        ("branches", "total rent for the Nord area", [1550], ["C2", "C4"]),
    ],
)
def test_a_question_gets_its_value_and_cells(book, name, question, values, cells):
    answer = book(name).ask(question)
    assert (answer.status, answer.values, sorted(cited(answer))) == ("answered", pytest.approx(values), cells)


@pytest.mark.parametrize(
    ("name", "question", "values"),
    [
        ("bills", "how many bills are over 5k?", [2]),
        ("bills", "How many bills have no approver?", [2]),
        ("bills", "how many different suppliers are there", [3]),
        ("bills", "Which supplier has the highest total amount?", ["Harlow Timber"]),
        ("bills", "top 2 categories by total amount", ["Materials", "Utilities"]),
        ("bills", "is B-104 paid?", ["yes"]),
        ("bills", "total amount by category", [7750, 750, 6880]),
        ("bills", "how many bills per status", [4, 2, 1]),
        ("vans", "van with the highest mileage", ["Otter"]),
        ("months", "Which month had the highest Kitchen overtime?", ["Feb"]),
    ],
)
def test_records_are_counted_grouped_and_checked(book, name, question, values):
    answer = book(name).ask(question)
    assert (answer.status, answer.values) == ("answered", pytest.approx(values))


@pytest.mark.parametrize(
    ("name", "question", "values"),
    [
        ("stock", "how many pens do we have", [200]),
        ("stock", "cheapest item", ["Pens"]),
        ("stock", "which items are below reorder level", ["Toner", "Staplers"]),
        ("bills", "how many bills whose bill no starts with B-104", [1]),
        ("regions", "What share of total 2023 orders came from the South?", [0.3]),
        ("bills", "Which bills are disputed or open?", ["B-103", "B-105", "B-106"]),
        ("bills", "What percentage of the bills are open?", [2 / 7]),
    ],
)
def test_the_first_reading_is_right_even_where_it_is_near_the_bar(book, name, question, values):
    answer = book(name).ask(question)
    assert (answer.values or answer.candidates[0].values) == pytest.approx(values)


def test_highest_is_not_taken_for_the_priority_high(tmp_path):
    rows = [
        ["Product", "Priority", "Revenue"],
        *[["Desk", "Low", 90], ["Lamp", "High", 20], ["Desk", "High", 5]] * 3,
    ]
    answer = cellcite.open(write_book(tmp_path / "orders.xlsx", Orders=rows)).ask(
        "which product has the highest total revenue?"
    )
    assert (answer.values, any("High" in each.plan for each in answer.candidates)) == (["Desk"], False)


def test_a_sheet_that_sums_up_its_twins_is_not_added_to_them(tmp_path):
    def sheet(hours):
        return [["Team", "Hours"], ["Bar", hours], ["Kitchen", 10 * hours]]

    path = write_book(tmp_path / "hours.xlsx", Jan=sheet(1), Feb=sheet(2), Mar=sheet(4), Total=sheet(7))
    answer = cellcite.open(path).ask("Bar hours across all months")
    assert (answer.values or answer.candidates[0].values) == [7]


def test_conditions_on_records_stay_conditions_in_the_formula(book):
    assert "SUMIF" in book("bills").ask("total amount for Harlow Timber").formula


def test_the_actual_figure_is_assumed_and_said_to_be():
    answer = cellcite.open(EXAMPLE).ask("Q3 revenue in EMEA?")
    assert (cited(answer), "Assumed Actual" in answer.notes) == (["F8"], True)


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("what is in B4", [400]),
        ("sum of B4:B6", [950]),
        ("average of Regions!D4:D7", [275]),
        ("D4 minus B4", [100]),
        ("max of column D", [500]),
    ],
)
def test_a_question_may_give_addresses(book, question, values):
    assert book("regions").ask(question).values == values


def test_a_code_that_looks_like_an_address_is_a_label(tmp_path):
    rows = [["Ref", "Owner"], ["B1", "Ana"], ["B2", "Raj"], ["B3", "Lea"]]
    risks = cellcite.open(write_book(tmp_path / "risks.xlsx", Risks=rows))
    assert risks.ask("owner of B2").values == ["Raj"]
    assert risks.ask("what is in cell B2").values == ["Ana"]
