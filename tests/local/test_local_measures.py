"""Questions that a neighbouring year, field or label could answer wrongly."""

from datetime import date

import pytest
from books import write_book

import cellcite
from cellcite.plugins.local.wording import Wording


def bold(*texts):
    return [(text, {"bold": True}) for text in texts]


def year_of_costs(postage):
    rows = [[month, postage + step, 100 + step] for step, month in enumerate(("April", "May", "June"))]
    return [bold("Month", "Postage", "Phones"), *rows]


def balances(change):
    return [
        bold("Item", "Opening", "Closing", change, "Growth rate"),
        ["Cash", 400, 500, 100, 0.25],
        ["Stock", 600, 900, 300, 0.5],
        ["Debtors", 200, 220, 20, 0.1],
    ]


def sales(money):
    return [
        bold("Item", "Category", "Units", money),
        ["Rye", "Bread", 40, 120.5],
        ["Bap", "Bread", 90, 81.25],
        ["Tart", "Cakes", 30, 96.25],
        ["Bun", "Cakes", 55, 66.5],
    ]


JOBS = [
    bold("Job", "Trade", "Fitter", "Parts cost", "Hrs"),
    ["W-11", "Roof", "Ann", 210.4, 3.5],
    ["W-12", "Drains", "Bo", 95.1, 2],
    ["W-13", "Roof", "Ann", 480.25, 6],
    ["W-14", "Doors", "Bo", 30.5, 1],
]
GAS = [
    bold("Date", "Kind", "Prepaid", "Quantity", "Daily usage"),
    [date(2024, 5, 1), "Gas fee", 200, 70, 11.5],
    [date(2024, 5, 6), "Gas fee", 500, 180, 12.5],
    [date(2024, 5, 21), "Gas fee", 900, 400, 11],
    bold("Total", None, 1600, 650),
]
POWER = [
    GAS[0],
    [date(2024, 5, 1), "Electricity bill", 300, 600, 31],
    [date(2024, 5, 22), "Electricity bill", 800, 1000, 30],
    bold("Total", None, 1100, 1600),
]
TEAMS = [
    bold("Team", "Headcount", "Joiners", "Leavers", "Sickness rate"),
    ["Legal", 16, 2, 3, 0.02],
    ["Design", 40, 9, 4, 0.03],
    ["Support", 61, 12, 15, 0.05],
    ["Sales", 22, 4, 1, 0.01],
]
UNIONS = [
    bold("Staff group", "Members", "Representatives"),
    ["Northern Drivers", 800, "Northern Rail Drivers' Society (NRDS)"],
    ["Northern Cleaners", 140, "General and Municipal Branch (GMB)"],
    ["Northern Guards", 300, "Unite"],
    ["Northern Fitters", 90, "Unite"],
]
YEARS = {"2021": year_of_costs(40), "2022": year_of_costs(50), "2023": year_of_costs(60)}
CLIPPED = [
    bold("Line", "Apr 21", "May 21", "Apr 22", "May 22"),
    ["Postage", 1, 2, 3, 4],
    ["Phones", 5, 6, 7, 8],
]


@pytest.fixture
def ask(tmp_path):
    def asked(sheets, question):
        named = sheets if isinstance(sheets, dict) else {"Sheet1": sheets}
        return cellcite.open(write_book(tmp_path / "book.xlsx", **named)).ask(question)

    return asked


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("in '22", ["2022"]),
        ("Dec’98", ["1998"]),
        ("Q1'05", ["2005"]),
        ("'21 to '23 for Ann's team", ["2021", "2023"]),
        ("who is 5'10", []),
        ("rent for '22 Elm Road'", []),
        ("rent for unit '22'", []),
        ("built in the '90s", []),
    ],
)
def test_two_digits_after_an_apostrophe_are_a_year(text, years):
    wording = Wording.of(text)
    assert [word for word, is_year in zip(wording.texts, wording.years, strict=True) if is_year] == years


@pytest.mark.parametrize(
    ("sheets", "question", "value"),
    [
        (YEARS, "postage in May '21", 41),
        (YEARS, "’22 postage for May", 51),
        (CLIPPED, "postage in May '21", 2),
        (JOBS, "How long did W-13 take?", 6),
        (balances("Increment"), "What is the increase in stock?", 300),
        (balances("Net movement"), "What is the increase in stock?", 300),
        (balances("Increment"), "percentage increase in stock", 0.5),
        (GAS, "total daily usage in May 2024", 35),
        ([*GAS[:-1], bold("Total", None, 1600, 650, 35)], "total usage in May 2024", 35),
        (TEAMS, "average headcount", 34.75),
        (UNIONS, "Which staff does GMB represent?", "Northern Cleaners"),
    ],
)
def test_the_year_and_the_measure_that_were_asked_for_are_given(ask, sheets, question, value):
    assert ask(sheets, question).values == [value]


@pytest.mark.parametrize(
    ("sheets", "question", "cause"),
    [
        (YEARS, "postage in May '19", 'nothing for "\'19"'),
        (YEARS, "postage in May 21", "write it in full"),
        (TEAMS, "average salary in Legal", '"salary"'),
        (TEAMS, "highest salary in Legal", '"salary"'),
        ([row[:-1] for row in JOBS], "How long did W-13 take?", '"How long"'),
        ([row[:-1] for row in JOBS], "how far is W-13", '"how far"'),
        (sales("Till"), "What did cakes bring in?", '"bring"'),
        (GAS, "total usage in May 2024", "holds a rate"),
        (UNIONS, "Which staff of Northern Rail does GMB represent?", "no record has both"),
        (
            [bold("Gas statement"), *GAS, [], bold("Electricity statement"), *POWER],
            "total prepaid for gas and electricity fees in May 2024",
            '"electricity"',
        ),
    ],
)
def test_nothing_stands_in_for_what_was_asked(ask, sheets, question, cause):
    answer = ask(sheets, question)
    assert (answer.status, answer.values) == ("unsure", [])
    assert cause in answer.text


def test_what_something_brought_in_is_its_takings(ask):
    assert ask(sales("Takings"), "What did cakes bring in?").candidates[0].values == [162.75]
