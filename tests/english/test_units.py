from datetime import date
from fractions import Fraction

import pytest

from guardrail.english.units import Range, convert, infer_unit


@pytest.mark.parametrize(
    ("value", "unit", "target", "expected"),
    [
        (2, "years", "months", 24),
        (1, "fortnights", "Days", 14),
        (50, "USD", "cents", 5000),
        (50, "EUR", "money", 50),
        (50, "pounds", "GBP", 50),
        (20, "hours", "hours per week", 20),
        (3, None, "bags", 3),
    ],
)
def test_exact(value, unit, target, expected):
    assert convert(Fraction(value), unit, target) == Range(expected, expected)


@pytest.mark.parametrize(("unit", "target"), [("EUR", "USD"), ("kg", "days"), ("days", "bags")])
def test_other_kinds_do_not_convert(unit, target):
    assert convert(Fraction(5), unit, target) is None


def test_business_days_are_not_calendar_days():
    assert not convert(Fraction(5), "business days", "days").exact
    assert not convert(Fraction(5), "days", "business days").exact


def test_months_to_days_covers_the_calendar():
    for months in range(1, 50):
        days = convert(Fraction(months), "months", "days")
        for first in range(48):
            start, end = (date(2020 + n // 12, n % 12 + 1, 1) for n in (first, first + months))
            assert days.low <= (end - start).days <= days.high
            back = convert(Fraction((end - start).days), "days", "months")
            assert back.low <= months <= back.high


def test_a_fraction_lies_between_whole_numbers():
    assert Range(Fraction("11.5"), Fraction("11.5")).whole() == Range(11, 12)


@pytest.mark.parametrize(
    ("name", "description", "unit"),
    [
        ("tenureMonths", "", "months"),
        ("dailyCap", "The most dollars per day", "dollars"),
        ("hours_per_week", "", "hours"),
        ("payoutDays", "Business days until payment", "business days"),
        ("driverAge", "How old the driver is", "years"),
        ("lateFee", "What is owed", "money"),
        ("visits", "The number of visits in the last 12 months", None),
    ],
)
def test_infer_unit(name, description, unit):
    assert infer_unit(name, description) == unit


@pytest.mark.parametrize("currency", ["USD", "AUD", "CAD", "NZD", "SGD", "MXN", "money"])
def test_a_bare_dollar_is_the_other_sides_own(currency):
    assert convert(Fraction(5), "$", currency) == Range(Fraction(5), Fraction(5))


def test_a_named_dollar_and_other_currencies_stay_apart():
    assert convert(Fraction(50), "cents", "AUD") == Range(Fraction(1, 2), Fraction(1, 2))
    assert convert(Fraction(5), "SEK", "money") == Range(Fraction(5), Fraction(5))
    pairs = [("US$", "AUD"), ("NZD", "USD"), ("$", "EUR"), ("$", "SEK")]
    assert [convert(Fraction(5), *pair) for pair in pairs] == [None] * 4


def test_cents_are_the_euros_too():
    assert convert(Fraction(250), "cents", "EUR").low == Fraction(5, 2)
    assert convert(Fraction(2), "dollars", "EUR") is None
