from datetime import date, datetime
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardrail.english.quantities import quantities


@pytest.mark.parametrize(
    ("words", "value", "unit"),
    [
        ("14 months", 14, "months"),
        ("two years", 2, "years"),
        ("twenty-five dollars", 25, "dollars"),
        ("a hundred and twenty euros", 120, "EUR"),
        ("a fortnight", 1, "fortnights"),
        ("a year and a half", "3/2", "years"),
        ("two and a half weeks", "5/2", "weeks"),
        ("half an hour", "1/2", "hours"),
        ("three quarters of an hour", "3/4", "hours"),
        ("2 million", 2_000_000, None),
        ("$1.5k", 1500, "dollars"),
        ("$1,250.50", "1250.5", "dollars"),
        ("$40 CAD", 40, "CAD"),
        ("EUR 30", 30, "EUR"),
        ("a grand", 1000, None),
        ("5%", 5, "percent"),
        ("1 1/2 cups", "3/2", "cups"),
        ("2½ hours", "5/2", "hours"),
        ("23kg", 23, "kg"),
        ("30-day", 30, "days"),
        ("ten working days", 10, "business days"),
        ("1 year 3 months", 15, "months"),
        ("a year and two months", 14, "months"),
        ("-5", -5, None),
        ("5:30 pm", "35/2", "time of day"),
    ],
)
def test_amounts(words, value, unit):
    text = f"It was {words} in all."
    (found,) = quantities(text)
    assert (found.value, found.unit, found.ambiguous) == (Fraction(value), unit, False)
    assert text[slice(*found.span)] == words


@pytest.mark.parametrize(
    "words", ["5-10 business days", "5 to 10 business days", "between five and ten business days"]
)
def test_ranges(words):
    (found,) = quantities(words)
    assert (found.value, found.upto, found.unit) == (5, 10, "business days")


@pytest.mark.parametrize(
    "words", ["2025-03-14", "March 14, 2025", "14th of March 2025", "14/03/2025", "3/14/25"]
)
def test_dates(words):
    (found,) = quantities(f"on {words}.")
    assert (found.value, found.ambiguous) == (date(2025, 3, 14), False)


def test_a_date_with_a_time():
    assert quantities("May 2, 2024 at 3 pm")[0].value == datetime(2024, 5, 2, 15)


@pytest.mark.parametrize("words", ["03/04/2025", "March 4", "a few days", "€1.000,50", "5m"])
def test_ambiguous(words):
    assert [found.ambiguous for found in quantities(words)] == [True]


@pytest.mark.parametrize(
    "text", ["You may go.", "flight HAT123", "this one", "one of them", "a second bag", "#4411"]
)
def test_no_quantity(text):
    assert quantities(text) == []


@pytest.mark.parametrize("text", ["$75 a day", "20 hours a week", "3 visits a year"])
def test_a_rate_is_one_quantity(text):
    assert len(quantities(text)) == 1


PIECES = [
    *"0159$%/-.,: ½ſİ",
    " and ",
    "a ",
    "half ",
    "one ",
    "hundred ",
    "year ",
    "May ",
    "k",
    "pm",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_spans_are_ordered_and_apart(text):
    edges = [edge for found in quantities(text) for edge in found.span]
    assert edges == sorted(edges)


def test_an_article_before_a_price_is_no_number():
    assert [found.value for found in quantities("a $75 fee")] == [75]


def test_separate_amounts_are_not_joined():
    found = quantities("12 grams per 6 ounces, and 17 grams")
    assert [quantity.value for quantity in found] == [12, 6, 17]
