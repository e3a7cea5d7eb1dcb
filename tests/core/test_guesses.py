"""Sheets on which a plan could give a confident wrong answer."""

from datetime import date, datetime

import openpyxl
import pytest
from books import recalculated, write_book

import cellcite


def book_of(folder, *rows):
    heading = [(caption, {"bold": True}) for caption in rows[0]]
    return cellcite.open(write_book(folder / "book.xlsx", S=[heading, *rows[1:]]))


def amounts(folder, *values):
    return book_of(folder, ["Item", "Amount"], *([f"Item {at}x", value] for at, value in enumerate(values)))


def csv_of(folder, text):
    (folder / "list.csv").write_text(text, encoding="utf-8")
    return cellcite.open(folder / "list.csv")


def shown(value, number_format):
    return value, {"num_format": number_format}


def dollars(value):
    return shown(value, '"$"0')


def euros(value):
    return shown(value, "0 [$€-407]")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (["USD 10", "EUR 20", "JPY 4000"], "currencies (EUR, JPY, USD)"),
        (["$10", "₪20", "$30"], "currencies (ILS, USD)"),
        (["$10", "50¢", "$30"], "currencies"),
        (["$10", "C$20", "$30"], "currencies (CAD, USD)"),
        (["10 kr", "20 zł", "30 kr"], "currencies"),
        ([dollars(10), shown(20, '0" CHF"'), 30], "currencies (CHF, USD)"),
        ([dollars(10), "€20", 30], "currencies"),
        ([dollars(10), euros(10)] * 100, "currencies"),
        ([*[dollars(10)] * 700, euros(10), *[dollars(10)] * 9], "currencies"),
        ([*[dollars(10)] * 200, "€10"], "currencies"),
        ([shown(10, '0" kg"'), shown(20, '0" lb"'), 30], "units (kg, lb)"),
    ],
)
@pytest.mark.parametrize("step", ["sum", "mean", "top"])
def test_figures_in_several_units_are_not_brought_together(tmp_path, step, values, cause):
    assert f"different {cause}" in amounts(tmp_path, *values).run(f'{step}("B2:B999")').text


@pytest.mark.parametrize(
    "values",
    [["$10", "USD 20", dollars(30)], [shown(10, '0" Kgs"'), shown(20, '0.0" kg"'), 30], [euros(10), 20, 30]],
)
def test_one_unit_in_several_spellings_is_one_unit(tmp_path, values):
    assert amounts(tmp_path, *values).run('sum("B2:B4")').values == [60]


@pytest.mark.parametrize(
    "plan", ['"B2" - "B3"', '"B2" > "B3"', 'growth("B2", "B3")', 'share("B3", "B4")', 'keep("B3:B4" < "B2")']
)
def test_nor_are_two_sides_in_different_currencies(tmp_path, plan):
    assert "different currencies" in amounts(tmp_path, dollars(300), euros(100), dollars(5)).run(plan).text


def test_an_exchange_rate_and_a_named_sign_are_answered(tmp_path):
    book = amounts(tmp_path, dollars(300), euros(100), dollars(5))
    assert book.run('"B2" / "B3"').values == [3]
    assert book.run('sum(where("B2:B4", shows(it, "$")))').values == [305]


def test_headers_can_name_the_currencies(tmp_path):
    book = book_of(tmp_path, ["Item", "Price (USD)", "Cost (EUR)"], ["Pen", 9, 4], ["Ink", 7, 3])
    assert "different currencies" in book.run('"B2" - "C2"').text


LEDGER = [
    ["Item", "Region", "Currency", "Amount", "Cost", "Qty", "FX rate", "Amount (USD)"],
    ["Pen", "West", "USD", dollars(10), 4, 1, 1, 10],
    ["Ink", "East", "JPY", dollars(2000), 500, 2, 0.01, 20],
    ["Pad", "West", "usd", dollars(30), 10, 3, 1, 30],
    ["Cup", "East", "EUR", dollars(40), 30, 4, 2, 80],
]


@pytest.mark.parametrize(
    "plan",
    [
        'sum("D2:D5")',
        'labels(top("D2:D5"))',
        '"D3" - "D2"',
        'sum("D2:D5" * "F2:F5")',
        'top("D2:D5" - "E2:E5")',
        'group(sum, "D2:D5", col("B"))',
        'group(max, "D2:D5", col("B"))',
        'sum(group(sum, "D2:D5", col("C")))',
        'sum(where("D2:D5", col("C") != "USD"))',
    ],
)
def test_a_column_of_currencies_keeps_its_records_apart(tmp_path, plan):
    assert "different currencies" in book_of(tmp_path, *LEDGER).run(plan).text


@pytest.mark.parametrize(
    ("plan", "values"),
    [
        ('sum(where("D2:D5", col("C") == "USD"))', [40]),
        ('sum(where("D2:D5", col("B") == "West"))', [40]),
        ('sum(where("D2:D5", col("C") == "USD")) > sum(where("D2:D5", col("C") == "JPY"))', ["no"]),
        ('group(sum, "D2:D5", col("C"))', [40, 2000, 40]),
        ('labels(top(group(sum, "D2:D5", col("C"))))', ["JPY"]),
        ('"D2:D5" - "E2:E5"', [6, 1500, 20, 10]),
        ('labels(top(share("E2:E5", "D2:D5")), col("A"))', ["Cup"]),
        ('sum("D2:D5" * "G2:G5")', [140]),
        ('sum("F2:F5")', [10]),
        ('max("G2:G5")', [2]),
        ('sum("H2:H5")', [140]),
        ('count("D2:D5")', [4]),
    ],
)
def test_it_costs_no_sound_plan_its_answer(tmp_path, plan, values):
    assert book_of(tmp_path, *LEDGER).run(plan).values == values


def test_a_csv_has_the_same_guard_without_a_caption(tmp_path):
    book = csv_of(tmp_path, "Item,In,Amount\nPen,USD,10\nInk,THB,20\nPad,USD,30\n")
    assert "different currencies (THB, USD)" in book.run('sum("C2:C4")').text


@pytest.mark.parametrize("text", ["2.5k", "$1.2M", "approx. 300", "<5", "10-20", "12 boxes"])
@pytest.mark.parametrize("plan", ['sum("B2:B6")', 'top("B2:B6")', 'count(where("B2:B6", it > 5))'])
def test_a_figure_that_cannot_be_read_is_not_left_out(tmp_path, plan, text):
    assert f'B3, "{text}" looks like a figure' in amounts(tmp_path, 10, text, 30, 5, 6).run(plan).text


def test_a_word_is_left_out_with_a_note_and_other_records_do_not_matter(tmp_path):
    answer = amounts(tmp_path, 10, "TBC", 30, "2nd notice", 6).run('sum("B2:B6")')
    assert (answer.values, answer.notes) == ([46], ["Left out 2 cells with text that is no figure (B3, B5)."])
    book = amounts(tmp_path, 10, "2.5k", 30, 5)
    assert book.run('sum(where("B2:B5", col("A") != "Item 1x"))').values == [45]


def test_versions_in_a_csv_stay_apart_and_prices_stay_figures(tmp_path):
    book = csv_of(tmp_path, "Owner,Version,Price\nAnn,3.1,1.50\nBob,3.10,2.25\nCy,3.2,1.50\nDi,3.10,4.1\n")
    assert book.run('sum(where("C2:C5", col("B") == "3.10"))').values == [6.35]
    assert book.run('distinct("B2:B5")').values == [3]
    assert book.workbook.sheet("list").value(2, 3) == 1.5


def test_a_two_digit_year_is_not_guessed_in_silence(tmp_path):
    book = csv_of(tmp_path, "Name,Date of birth,Expires\nAnn,14/03/49,14/03/45\nBob,15/06/72,15/06/28\n")
    assert all("future" in book.run(plan).text for plan in ('"B2"', 'min("B2:B3")'))
    assert book.run('"B3"').values == ["1972-06-15"]
    answer = book.run('"C2"')
    assert (answer.text, answer.notes) == ("14/03/45", ["In C2, the year 45 is read as 2045."])


def at(hour):
    return shown(datetime(2024, 1, 5, hour), "yyyy-mm-dd hh:mm")


LOG = [
    ["Event", "Time", "Code", "Account", "Amount", "Due", "Promised"],
    ["Open", at(8), "1.1", 400000000000001, 10, date(2024, 1, 5), at(9)],
    ["Close", at(18), "1.10", 400000000000002, 20, date(2024, 1, 5), at(17)],
    ["Lunch", at(12), "1.10", 400000000000003, 50, date(2024, 1, 4), at(13)],
]
ON_THE_LOG = [
    ('labels(top("B2:B4"), col("A"))', "Close"),
    ('labels(bottom("B2:B4"), col("A"))', "Open"),
    ('("B3" - "B2") * 12', 5),
    ('"B3" - "F4"', 1),
    ('"B3" > "B4"', "yes"),
    ('"B3" == value("2024-01-05")', "yes"),
    ('sum(where("E2:E4", col("B") == "2024-01-05"))', 80),
    ('sum(where("E2:E4", col("B") > "2024-01-05 12:00"))', 20),
    ('sum(where("E2:E4", col("B") == max("B2:B4")))', 20),
    ('sum(where("E2:E4", col("F") == cell("B3")))', 30),
    ('sum(where("E2:E4", col("B") > col("F")))', 50),
    ('sum(where("E2:E4", col("B") > col("G")))', 20),
    ('sum(where("E2:E4", col("C") == "1.10"))', 70),
    ('sum(where("E2:E4", col("C") != "1.1"))', 70),
    ('sum(where("E2:E4", col("D") == 400000000000002))', 20),
    ('labels(top("D2:D4"), col("A"))', "Lunch"),
    ('"D4" - "D2"', 2),
]


def test_times_codes_and_long_ids_are_told_apart_and_the_formulas_agree(tmp_path):
    book = book_of(tmp_path, *LOG)
    answers = [book.run(plan) for plan, _ in ON_THE_LOG]
    expected = [pytest.approx(value) for _, value in ON_THE_LOG]
    assert [answer.values for answer in answers] == [[value] for value in expected]
    copy = openpyxl.load_workbook(book.path)
    formulas = copy.create_sheet("F")
    for row, answer in enumerate(answers, 1):
        formulas.cell(row, 1, answer.formula).number_format = "0.00"
    copy.save(book.path)
    calculated = openpyxl.load_workbook(recalculated(tmp_path / "out", book.path)[0], data_only=True)
    assert [cell.value for cell in calculated["F"]["A"]] == expected


def test_a_figure_does_not_choose_between_two_codes(tmp_path):
    assert "different codes" in book_of(tmp_path, *LOG).run('sum(where("E2:E4", col("C") == 1.1))').text


def test_a_column_of_units_keeps_its_quantities_apart(tmp_path):
    rows = [["Flour", 5, "kg", 4], ["Sugar", 2, "lbs", 3], ["Salt", 1, "Kg", 1], ["Eggs", 2, "box", 6]]
    book = book_of(tmp_path, ["Item", "Quantity", "Unit", "Cost"], *rows)
    assert "(kg, lb)" in book.run('sum("B2:B5")').text
    assert book.run('sum(where("B2:B5", col("C") == "kg"))').values == [6]
    assert book.run('sum("D2:D5")').values == [14]
    assert book.run('sum("B2:B5" * "D2:D5")').values == [39]
