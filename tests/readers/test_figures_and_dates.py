from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellcite.core.sheets.figures import (
    Conventions,
    as_number,
    conventions_of,
    doubt_about,
    is_missing,
    read_date,
    read_figure,
    read_moment,
)

POINT, COMMA = Conventions(), Conventions(decimal_comma=True)
seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)

FIGURES = {
    "1,234": (1234, ""),
    "(4.5)": (-4.5, ""),
    "12 %": (0.12, "%"),
    "$9,307": (9307, "$"),
    "$(12)": (-12, "$"),
    "($ 12)": (-12, "$"),
    "-$5": (-5, "$"),
    "$-5": (-5, "$"),
    "(3.1)%": (-0.031, "%"),
    "(3.1%)": (-0.031, "%"),
    "1.234,56": (1234.56, ""),
    "12.741,11 €": (12741.11, "€"),
    "1 234": (1234, ""),
    "1\u202f234,5": (1234.5, ""),
    "1'234.50": (1234.5, ""),
    "CHF 12.–": (12, "CHF"),
    "45-": (-45, ""),
    "−7": (-7, ""),
    "+3": (3, ""),
    "12.3¢": (12.3, "¢"),
    "55.1%*": (0.551, "%"),
    "812 [p]": (812, ""),
    "14.2 E": (14.2, ""),
    ".5": (0.5, ""),
    "12,34,567": (1234567, ""),
    "1.5E+03": (1500, ""),
    "１２％": (0.12, "%"),
    "0,123": (0.123, ""),
    " 0 ": (0, ""),
}
NOT_FIGURES = (
    "007|00.5|+4915112345678|555-1234|030 123456|(555) 123 4567|10-20|2019-20|2019-|2024-01-02|1/2|"
    "1.2.3|01.02.2024|192.168.100.200|4111111111111111|4111 1111 1111 1111|1,2,3|12,34.5|1 2|"
    "(5|5)|-5-|$5%|A12|12A|1E5|Q1|1.|12:30|$|nan|5²"
)


@pytest.mark.parametrize(("text", "expected"), FIGURES.items())
def test_a_figure_is_read_with_its_unit(text, expected):
    figure = read_figure(text, POINT)
    assert (figure.number, figure.unit) == expected


@pytest.mark.parametrize("text", NOT_FIGURES.split("|"))
def test_ids_phone_numbers_ranges_and_dates_are_not_figures(text):
    assert (read_figure(text, POINT), read_figure(text, COMMA)) == (None, None)


@pytest.mark.parametrize(
    ("others", "text", "number", "in_doubt"),
    [
        ([], "1,234", 1234, False),
        ([], "1.234", 1.234, True),
        (["0.987"], "1.234", 1.234, False),
        (["12,345,678"], "1.234", 1.234, False),
        (["7,50 €"], "1.234", 1234, False),
        (["7,50 €"], "1,234", 1.234, False),
        (["7,50", "8.25"], "1,234", 1234, True),
        (["1,2", "5,678"], "1,234", 1234, True),
        (["88,06", "2,177", "1,088", "13,880", "98,774"], "1,234", 1234, True),
        (["2.1", "5.678"], "1.234", 1.234, True),
    ],
)
def test_the_sheet_settles_the_decimal_mark_or_the_figure_is_in_doubt(others, text, number, in_doubt):
    conventions = conventions_of([*others, text])
    assert (as_number(text, conventions), bool(doubt_about(text, conventions))) == (number, in_doubt)


@seeded
@given(
    st.integers(-(10**13), 10**13),
    st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,"]),
    st.sampled_from(["-{}", "({})", "{}-", "−{} €", "$({})"]),
)
def test_any_amount_in_any_spelling_is_read_back_under_the_conventions_it_shows(cents, marks, negative):
    digits = f"{abs(cents) // 100:,}.{abs(cents) % 100:02}".translate(str.maketrans(",.", marks))
    text = negative.format(digits) if cents < 0 else digits
    assert as_number(text, conventions_of([text])) == cents / 100


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-01",
        "2024/3/1",
        "2024年3月1日",
        "1 March 2024",
        "01-MAR-24",
        "1st of Mar, 2024",
        "March 1st, 2024",
        "Fri, 1 Mar 2024",
        "01.03.2024",
        "1. März 2024",
        "1 de marzo de 2024",
        "01MAR2024",
        "2024-03-01T23:10:00Z",
        "Mar. 1 2024 3:05 PM",
    ],
)
def test_a_date_is_read_in_its_common_spellings(text):
    assert read_date(text, POINT) == date(2024, 3, 1)


@pytest.mark.parametrize(
    "text",
    [
        "March 2024",
        "Mar 24",
        "May2024",
        "2024",
        "20240301",
        "31/02/2024",
        "1.2.10",
        "4512-10-11",
        "1 Item 2024",
        "2019-20",
        "1/2",
    ],
)
def test_months_codes_and_versions_are_not_dates(text):
    assert read_date(text, Conventions(day_first=True)) is None


@pytest.mark.parametrize(
    ("others", "day"),
    [
        (["13/02/2024"], date(2024, 2, 1)),
        (["02/13/2024"], date(2024, 1, 2)),
        ([], None),
        (["13/2/24", "2/13/24"], None),
    ],
)
def test_the_sheet_settles_the_order_of_day_and_month_or_the_date_is_in_doubt(others, day):
    conventions = conventions_of([*others, "01/02/2024"])
    assert read_date("01/02/2024", conventions) == day
    assert ("1 February 2024 or 2 January 2024" in (doubt_about("01/02/2024", conventions) or "")) == (
        day is None
    )


@seeded
@given(
    st.dates(date(1950, 1, 1), date(2049, 12, 31)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%d-%m-%Y", "%b %d, %Y"]),
)
def test_a_date_alone_is_read_rightly_or_doubted_but_never_misread(day, spelling):
    text = day.strftime(spelling)
    assert read_date(text, POINT) == (None if doubt_about(text, POINT) else day)
    assert read_date(text, Conventions(day_first=spelling.startswith("%d"))) == day


@seeded
@given(st.lists(st.text("0123456789.,-/:()%$€ eE+'²٣５年月日mar*", max_size=14), max_size=8))
def test_no_text_is_both_a_figure_and_a_date_or_raises(texts):
    conventions = conventions_of(texts)
    for text in texts:
        doubt_about(text, conventions)
        assert (
            sum(map(bool, (read_figure(text, conventions), read_date(text, conventions), is_missing(text))))
            < 2
        )


def test_times_and_durations_are_fractions_of_a_day():
    assert read_moment("1 Mar 2024 12:05 am", POINT) == datetime(2024, 3, 1, 0, 5)
    values = (time(6), timedelta(hours=36), True, date(2024, 1, 1))
    assert [as_number(value, POINT) for value in values] == [0.25, 1.5, None, None]


def test_missing_marks_do_not_include_namibia_or_zero():
    assert all(map(is_missing, [None, "", "..", " N/A ", "—", "--", "$ —", "n.a.", "[x]"]))
    assert not any(map(is_missing, ["NA", "Na", "x", 0, "0", "$", "-5", False]))
