"""An answer's text has the unit that is stated for its cells, and none where that is in doubt."""

import pytest
from books import write_book

import cellcite

POUNDS = {"num_format": '"£"0'}
PENCE = {"num_format": '"£"0.00'}


@pytest.fixture
def texts(tmp_path):
    def texts(rows, *plans, merges=()):
        book = cellcite.open(write_book(tmp_path / "book.xlsx", merges, S=rows))
        return [book.run(plan).text for plan in plans]

    return texts


def statement(corner, *rows):
    return [[corner, "FY23", "FY24"], ["Revenue", 4200, 4650], ["Net income", 310, 365], *rows]


@pytest.mark.parametrize(
    "label",
    [
        "Earnings per share",
        "Diluted",
        "Net interest margin",
        "Return on equity",
        "Combined ratio",
        "Average price",
        "Headcount",
        "Number of depots",
        "Stores",
        "Payback (yrs)",
        "Output (cases)",
        "Cement (kt)",
        "Passengers carried",
    ],
)
def test_a_tables_scale_skips_a_row_of_another_kind(texts, label):
    rows = statement("$ million", [label, 12, 14])
    assert texts(rows, '"B2"', '"B4"') == ["$4200 million", "12"]


@pytest.mark.parametrize("label", ["Staff costs", "Gross margin", "Sales to customers", "Long-term debt"])
def test_a_tables_scale_reaches_a_row_that_only_sounds_like_another_kind(texts, label):
    assert texts(statement("$ million", [label, 812, 914]), '"B4"') == ["$812 million"]


def test_cents_among_thousands_are_not_scaled(texts):
    assert texts(statement("$ thousand", ["Dividends declared", 0.64, 0.72]), '"B4"') == ["0.64"]


def test_staff_is_money_where_it_adds_up_to_costs(texts):
    rows = [["£000", "FY23", "FY24"], ["Staff", 90, 95], ["Rent", 30, 32], ["Total costs", 120, 127]]
    assert texts(rows, '"B2"') == ["£90 thousand"]


@pytest.mark.parametrize(
    ("title", "caption", "figure", "other", "worded"),
    [
        ("Amounts in euro", "Inv #", 2205, "Billed", "€40"),
        ("Weekly pay (£)", "SOC", 2412, "Pay", "£40"),
        ("Personal bests (seconds)", "Born", 2011, "Crawl", "40 seconds"),
        ("Personal bests (seconds)", "Joined", 2011, "Crawl", "40 seconds"),
        ("单位：元", "使用年限", 10, "原值", "40 元"),
        ("Unit: ton", "Amount", 435, "Quantity", "40 ton"),
        ("Landings (NOK million)", "Vessels registered", 401, "Value", "40 million NOK"),
        ("Numbers: thousands; Amounts: £ million", "Taxpayers", 3, "Tax", "£40 million"),
        ("Literacy (per cent)", "Mean years of schooling", 6, "Literacy rate", "40%"),
    ],
)
def test_a_titles_unit_skips_a_column_of_another_kind(texts, title, caption, figure, other, worded):
    rows = [[title], [], ["Name", caption, other], ["Holm", figure, 40], ["Ness", figure + 1, 55]]
    assert texts(rows, '"B4"', '"C4"') == [str(figure), worded]


def test_a_title_of_levels_and_rates_gives_neither_a_unit(texts):
    rows = [["Jobs, levels (thousands) and rates (%)"], [], ["Area", "Men", "Women"], ["Holm", 75.5, 71.2]]
    assert texts([*rows, ["Ness", 70.1, 69.4]], '"B4"') == ["75.5"]


def test_what_a_cell_shows_overrules_the_title(texts):
    rows = [
        ["Rota (hours)"],
        [],
        ["Name", "Basis", "Mon"],
        ["Abe", (12.85, PENCE), 8],
        ["Bo", (11, PENCE), 6],
    ]
    assert texts(rows, '"B4"', '"C4"') == ["£12.85", "8 hours"]


def test_a_format_that_scales_is_not_scaled_again(texts):
    short = {"num_format": '0.0,"k"'}
    assert texts(statement("$ thousand", ["Tax", (1200, short), (1300, short)]), '"B4"') == ["1.2k"]


def test_a_column_of_percentages_overrules_its_rows_scale(texts):
    rows = [["Line", "FY24", "% change"], ["Freight (millions)", 534, 9], ["Carloads (thousands)", 61, 7]]
    assert texts(rows, '"B2"', '"C2"') == ["534 million", "9%"]


def test_a_column_headed_by_a_sign_keeps_the_tables_scale(texts):
    rows = [["(in thousands)", "FY24", "$ change"], ["Wages", 684, 32], ["Fuel", 211, 27]]
    assert texts(rows, '"C2"') == ["$32 thousand"]


def test_the_unit_of_headers_is_not_that_of_the_figures_under_them(texts):
    rows = [[None, "Width up to (cm)"], ["Drop (cm)", 60, 90, 120], [100, 24, 31, 39], [140, 28, 36, 45]]
    assert texts(rows, '"C3"', merges=["B1:D1"]) == ["31"]


def test_days_beside_nights_are_a_shift(texts):
    assert texts([["Line", "Days", "Nights"], ["Made", 431, 362], ["Lost", 38, 27]], '"B2"') == ["431"]


def test_a_rate_of_exchange_is_not_in_the_currency_that_it_prices(texts):
    rows = [["FX rates"], [], ["Currency", "Budget", "Closing"], ["USD", 0.91, 0.88], ["EUR", 0.95, 0.93]]
    assert texts(rows, '"B4"') == ["0.91"]


def test_a_unit_stops_at_the_header_of_a_table_that_touches(texts):
    rows = [
        ["Task", "Content", "Budget (10,000 yuan)"],
        ["Fitness", "Lay paths", 312],
        ["Events", "Host a race", 195],
        ["Index", "Nature", "Value"],
        ["Free opening", "At least", 330],
        ["Medals", "At least", 17],
    ]
    assert texts(rows, '"C2"', '"C5"') == ["312 ten thousand yuan", "330"]


@pytest.mark.parametrize(
    ("caption", "worded"),
    [
        ("Principal (10k yuan)", "90 ten thousand yuan"),
        ("Output (100 million yuan)", "90 hundred million yuan"),
        ("Population (1 000)", "90 thousand"),
        ("Value, NOK m", "90 million NOK"),
        ("Births (per 1,000)", "90"),
        ("Loans over 10,000 yuan", "90"),
    ],
)
def test_a_scale_may_be_a_power_of_ten_or_a_letter(texts, caption, worded):
    assert texts([["Name", caption], ["Holm", 90], ["Ness", 40]], '"B2"') == [worded]


@pytest.mark.parametrize(
    ("corner", "worded"),
    [("December 31 (millions)", "310 million"), ("Group, $m", "$310 million"), ("Years", "310")],
)
def test_the_caption_over_the_labels_may_give_a_scale(texts, corner, worded):
    assert texts(statement(corner), '"B3"') == [worded]


def test_a_sections_scale_holds_for_its_rows_alone(texts):
    rows = [
        [None, "FY23", "FY24"],
        ["Operations Data (in millions):"],
        ["Passenger", 918, 506],
        ["Cargo", 286, 254],
        ["Statistics:"],
        ["Departures", 410, 395],
        ["Routes", 61, 58],
    ]
    assert texts(rows, '"B4"', '"B6"') == ["286 million", "410"]


def test_a_sum_has_a_unit_only_if_all_its_cells_do(texts):
    rows = statement("$ million", ["Headcount", 12, 14])
    assert texts(rows, 'sum("B2:B3")', '"B2" + "B4"') == ["$4,510 million", "4,212"]


def test_a_sum_of_small_figures_has_its_thousands_separator(texts):
    rows = [["Van", "Lease"], ["A", (648, POUNDS)], ["B", (600, POUNDS)]]
    assert texts(rows, 'sum("B2:B3")') == ["£1,248"]


def test_money_times_a_quantity_is_money(texts):
    rows = [["Name", "Hours", "Rate", "FX"], ["Abe", 10, (12.85, PENCE), 1.2], ["Bo", 4, (11, PENCE), 1.3]]
    plans = ('"B2" * "C2"', 'sum("B2:B3" * "C2:C3")', '"C2" * 3', '"C2" * "D2"', '"C2" * 1.2', '"B2" * 3')
    assert texts(rows, *plans) == ["£128.50", "£172.50", "£38.55", "15.42", "15.42", "30"]
