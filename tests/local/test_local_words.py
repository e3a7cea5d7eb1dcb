from datetime import date

import pytest

from cellcite.core.plans.plan import Field
from cellcite.core.sheets.figures import Conventions
from cellcite.plugins.local.bounds import amounts_in, bounds_in
from cellcite.plugins.local.periods import periods_in
from cellcite.plugins.local.wording import Wording
from cellcite.plugins.local.words import words_of


@pytest.mark.parametrize(
    ("one", "two"),
    [
        ("second quarter", "Q2"),
        ("2013/14", "2013–2014"),
        ("FY24", "fy 2024"),
        ("Sept.", "September"),
        ("Größe", "GROSSE"),
        ("Customer care¹", "customer care"),
        ("invoices", "Invoiced"),
        ("R&D", "r and d"),
        ("00257", "257"),
        ("2023r", "2023 r"),
        ("FY25F", "fy 2025 f"),
    ],
)
def test_two_spellings_give_the_same_stems(one, two):
    assert [word.stem for word in words_of(one)] == [word.stem for word in words_of(two)]


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("over £5,000", [(">", 5000)]),
        ("at least 2.5k", [(">=", 2500)]),
        ("12 or more", [(">=", 12)]),
        ("no more than 3 million", [("<=", 3e6)]),
        ("between 3 and 5", [(">=", 3), ("<=", 5)]),
        ("below -4", [("<", -4)]),
    ],
)
def test_a_bound_is_read(text, limits):
    wording = Wording.of(text)
    (bound,) = bounds_in(wording, amounts_in(wording, Conventions()))
    assert [(relation, amount.number) for relation, amount in bound.limits] == limits


@pytest.mark.parametrize(
    ("text", "tests"),
    [
        ("1st to 15th June", [(">=", date(2024, 6, 1)), ("<=", date(2024, 6, 15))]),
        ("Nov to Feb 2024", [(">=", date(2023, 11, 1)), ("<=", date(2024, 2, 29))]),
        ("before March", [("<", date(2024, 3, 1))]),
        ("after Q2", [(">", date(2024, 6, 30))]),
        ("on 2024-05-06", [("=", date(2024, 5, 6))]),
        ("30 February", []),
    ],
)
def test_a_period_becomes_tests_of_a_date(text, tests):
    period = max(periods_in(Wording.of(text), Conventions()), key=lambda each: len(each.words))
    conditions = period.conditions(Field("column", 1), range(2024, 2025))
    assert [(each.test, each.operand) for each in conditions] == tests
