import random
from datetime import date, datetime, timedelta

import pytest

from cellcite.core.sheets.address import Area
from cellcite.core.sheets.number_formats import is_padded_id, shown, unit_of
from cellcite.core.sheets.sheet import Sheet
from cellcite.core.sheets.values import ErrorValue

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (123456789012.25, "General", "123456789012.25"),
        (-0.0, "General", "0"),
        (True, "0", "TRUE"),
        (ErrorValue("#N/A"), "0", "#N/A"),
        (2.5, "0", "3"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (date(2024, 2, 29), "General", "2024-02-29"),
        (datetime(2024, 2, 29, 8, 30), "General", "2024-02-29 08:30"),
        (date(1850, 1, 1), "d mmm yyyy", "1850-01-01"),
        (timedelta(hours=-30), "General", "-30:00:00"),
        (5, ";;;", "5"),
    ],
)
def test_a_value_is_shown_under_its_format(value, number_format, text):
    assert shown(value, number_format) == text


@pytest.mark.parametrize(
    ("number_format", "unit"),
    [
        ("0.0%", "%"),
        (ACCOUNTING, "$"),
        ("#,##0.00\\ [$€-407]", "€"),
        ("[$CHF-807] #,##0", "CHF"),
        ("£#,##0", "£"),
        ('0.0 "kg"', "kg"),
        ("0\\ \\k\\m", "km"),
        ('General" days"', "days"),
        ('$0.0,,"M"', "$"),
        ('"Load: "0" t"', "t"),
        *[
            (none, "")
            for none in ("General", '0,"K"', '0;"minus "0', '[$-409]d "of" mmm', "[Red]0_)", '"INV-"0000')
        ],
    ],
)
def test_a_format_gives_its_unit(number_format, unit):
    assert unit_of(number_format) == unit


def test_only_zero_padded_whole_numbers_are_ids():
    assert all(map(is_padded_id, ["000000", "00000\\-0000", '"INV-"0000', "00"]))
    assert not any(map(is_padded_id, ["0", "General", "00.00", "#,##0", "00%", "$000", "mm"]))


def test_merge_at_agrees_with_a_search_of_every_merge():
    draw, merges = random.Random(1), []
    for _ in range(300):
        top, left = draw.randint(1, 40), draw.randint(1, 70)
        area = Area("S", top, left, top + draw.randint(0, 3), left + draw.randint(0, 9))
        merges += [] if any(map(area.overlap, merges)) else [area]
    sheet = Sheet("S", {}, merges=merges)
    for _, row, column in Area("S", 1, 1, 45, 80).cells():
        assert sheet.merge_at(row, column) == next((m for m in merges if m.holds(row, column)), None)
