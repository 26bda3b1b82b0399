"""Units of measure, and conversions that say when they are inexact."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from guardrail.english.words import split_name, word_set

_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN")  # each is written "$" at home
_CODES = word_set("SEK NOK DKK PLN CZK HUF ZAR BRL CNY KRW AED SAR ILS THB MYR IDR NGN KES")
# Canonical name, dimension, size in the dimension's base unit, other spellings.
_TABLE = (
    ("seconds", "time", "1/86400", "second sec secs"),
    ("minutes", "time", "1/1440", "minute min mins"),
    ("hours", "time", "1/24", "hour hr hrs h"),
    ("days", "time", "1", "day calendar_day calendar_days"),
    ("weeks", "time", "7", "week wk wks calendar_week calendar_weeks"),
    ("fortnights", "time", "14", "fortnight"),
    ("months", "months", "1", "month mo mos mth mths calendar_month calendar_months"),
    ("years", "months", "12", "year yr yrs yo calendar_year calendar_years"),
    ("decades", "months", "120", "decade"),
    (
        "business days",
        "business days",
        "1",
        "business_day working_day working_days work_day work_days workday workdays weekdays",
    ),
    ("business hours", "business hours", "1", "business_hour"),
    ("nights", "nights", "1", "night"),
    ("USD", "USD", "1", "us$ us_dollar us_dollars"),
    ("dollars", "dollars", "1", "$ dollar bucks"),  # whose: the other unit decides
    ("cents", "dollars", "1/100", "cent ¢"),
    ("NZD", "NZD", "1", "nz$ new_zealand_dollar new_zealand_dollars"),
    ("SGD", "SGD", "1", "s$ singapore_dollar singapore_dollars"),
    ("HKD", "HKD", "1", "hk$ hong_kong_dollar hong_kong_dollars"),
    *((code, code, "1", "") for code in _CODES),
    ("EUR", "EUR", "1", "€ euro euros"),
    ("GBP", "GBP", "1", "£ quid pounds_sterling sterling"),
    ("pence", "GBP", "1/100", "penny"),
    ("CAD", "CAD", "1", "c$ ca$ canadian_dollar canadian_dollars"),
    ("AUD", "AUD", "1", "a$ au$ australian_dollar australian_dollars"),
    ("JPY", "JPY", "1", "¥ yen"),
    ("INR", "INR", "1", "₹ rupee rupees"),
    ("CHF", "CHF", "1", "franc francs"),
    ("MXN", "MXN", "1", "peso pesos"),
    ("percent", "percent", "1", "% per_cent pct percentage"),
    ("mg", "mass", "1/1000", "milligram milligrams"),
    ("grams", "mass", "1", "g gram"),
    ("kg", "mass", "1000", "kgs kilo kilos kilogram kilograms"),
    ("tonnes", "mass", "1000000", "tonne"),
    ("ounces", "mass", "28.349523125", "oz ounce"),
    ("lb", "mass", "453.59237", "lbs"),
    ("pounds", "pounds", "1", "pound"),  # money or weight: the other unit decides
    ("mm", "length", "1/1000", "millimetre millimetres millimeter millimeters"),
    ("cm", "length", "1/100", "centimetre centimetres centimeter centimeters"),
    ("metres", "length", "1", "metre meter meters"),
    ("km", "length", "1000", "kms kilometre kilometres kilometer kilometers"),
    ("inches", "length", "0.0254", "inch"),
    ("feet", "length", "0.3048", "foot ft"),
    ("miles", "length", "1609.344", "mile mi"),
    ("ml", "volume", "1", "millilitre millilitres milliliter milliliters"),
    ("litres", "volume", "1000", "litre liter liters"),
    ("cups", "cups", "1", "cup"),
    ("MB", "data", "1", "megabyte megabytes"),
    ("GB", "data", "1000", "gigabyte gigabytes gigs"),
    ("TB", "data", "1000000", "terabyte terabytes"),
    ("Wh", "energy", "1", "watt_hour watt_hours"),
    ("kWh", "energy", "1000", "kilowatt_hour kilowatt_hours"),
)
_MEASURES = {name: (dimension, Fraction(size)) for name, dimension, size, _ in _TABLE}
SPELLINGS = {
    spelling.lower().replace("_", " "): name
    for name, _, _, others in _TABLE
    for spelling in (name, *others.split())
}
CURRENCIES = frozenset({"dollars", "EUR", "GBP", "JPY", "INR", "CHF", *_DOLLARS, *_CODES})
MONEY = "money"  # the unit of a variable that holds an amount in an unnamed currency

_WORDS = "|".join(
    re.escape(spelling)
    for spelling in sorted(SPELLINGS, key=len, reverse=True)
    if len(spelling) > 1 and spelling[-1].isalpha() and spelling not in {"min", "second", "mo"}
)
_UNIT_WORD = re.compile(rf"\b(?:{_WORDS})\b|[$€£¥₹%]")
_MONEY_WORDS = re.compile(
    r"\b(?:price|cost|costs|fee|fees|charge|salary|income|wage|rent|deposit|balance|fare|"
    r"deductible|premium|fine|payment|payout|spend|spent|budget|subtotal|revenue|earnings)\b"
)


@dataclass(frozen=True)
class Range:
    """The values from `low` to `high`, both included."""

    low: Fraction
    high: Fraction

    @property
    def exact(self) -> bool:
        return self.low == self.high

    def whole(self) -> Range:
        """The whole numbers that this could be rounded to: 11.5 gives 11 to 12."""
        return Range(Fraction(math.floor(self.low)), Fraction(math.ceil(self.high)))


def canonical(unit: str) -> str:
    """The table's name for a unit as a policy spells it; "hours per week" is hours."""
    spelling = re.split(r" per (?!cent\b)|/| of ", unit.lower().replace("_", " "))[0].strip()
    return SPELLINGS.get(spelling, spelling)


def dimension(unit: str) -> str | None:
    """What a unit measures; None for a unit that only counts things, such as "bags"."""
    name = canonical(unit)
    return MONEY if name == MONEY else _MEASURES.get(name, (None,))[0]


def convert(value: Fraction, unit: str | None, target: str | None) -> Range | None:
    """`value` in the unit `target`, or None where the two do not measure the same thing.

    A number without a unit, or a target without one, is taken as it stands.
    """
    if unit is None or target is None:
        return Range(value, value)
    source, goal = canonical(unit), canonical(target)
    source, goal = _settle_pounds(source, goal), _settle_pounds(goal, source)
    if source == goal or (goal == MONEY and source in CURRENCIES):
        return Range(value, value)
    if source not in _MEASURES or goal not in _MEASURES:
        return None
    (measured, size), (wanted, wanted_size) = _MEASURES[source], _MEASURES[goal]
    cents = "cents" in (source, goal) and "EUR" in (measured, wanted)
    if cents or ("dollars" in (measured, wanted) and {measured, wanted} & {*_DOLLARS}):
        measured = wanted
    base = _across(abs(value) * size, measured, wanted)
    if base is None:
        return None
    low, high = base.low / wanted_size, base.high / wanted_size
    return Range(low, high) if value >= 0 else Range(-high, -low)


def infer_unit(name: str, description: str = "") -> str | None:
    """The unit that a variable's name or description gives, for one that declares none."""
    words = split_name(re.sub(r"(?<=[a-z])(?=\d)", " ", name))
    opening = re.split(r"(?<=\w)[.;] ", description.lower())[0]
    named, described = _first_unit(words), _first_unit(opening)
    if named == "days" and described == "business days":
        return described
    if named or described:
        return named or described
    if re.search(r"\bage\b", words):
        return "years"
    if re.search(r"\b(?:count|number|num)\b", f"{words} {opening}"):
        return None
    return MONEY if _MONEY_WORDS.search(f"{words} {opening}") else None


def _first_unit(text: str) -> str | None:
    for found in _UNIT_WORD.finditer(text):
        unit, before = SPELLINGS[found.group()], text[: found.start()]
        is_period = dimension(unit) in {"time", "months", "nights", "business days"}
        # "Per day" and "day of purchase" name a period without counting in it.
        if is_period and not found.group().endswith("s"):
            continue
        if is_period and re.search(r"\d+ $", before):
            continue
        if not is_period and re.search(r"\bper (?:\w+ )?$", before):
            continue
        return unit
    return None


def _settle_pounds(unit: str, other: str) -> str:
    if unit != "pounds":
        return unit
    measured = dimension(other)
    return "lb" if measured == "mass" else "GBP" if measured in {"GBP", MONEY} else unit


def _across(amount: Fraction, measured: str, wanted: str) -> Range | None:
    """Between the base units of two dimensions. Calendars make these inexact."""
    if measured == wanted:
        return Range(amount, amount)
    shortest, longest = Fraction("30.4"), Fraction("30.45")  # a month, on average
    match measured, wanted:
        case "months", "time" if amount % 12 == 0:
            return Range(amount / 12 * 365, amount / 12 * 365 + math.ceil(amount / 48))
        case "months", "time":
            return Range(
                max(28 * amount, shortest * amount - 3), min(31 * amount, longest * amount + 3)
            )
        case "time", "months":
            return Range(
                max(amount / 31, (amount - 3) / longest), min(amount / 28, (amount + 3) / shortest)
            )
        case "business days", "time":
            return Range(amount, amount * Fraction(3, 2) + 4)
        case "time", "business days":
            most = amount // 7 * 5 + min(amount % 7, Fraction(5))
            return Range(max(Fraction(0), amount * Fraction(2, 3) - 3), most)
    return None
