"""Values from outside (facts, tool results, policy.yaml) as values of a variable's type."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

from guardrail.errors import Diagnostic, InputError, suggest
from guardrail.logic.evaluator import holds
from guardrail.logic.parser import MAX_DIGITS
from guardrail.logic.tree import Value
from guardrail.logic.values import Type, in_utc, spell
from guardrail.policy.model import Vocabulary

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?|-?\d+/[1-9]\d*", re.I | re.A)
_AMOUNT = re.compile(
    r"-?(?P<before>[^\d\s.,-]{1,3})?\s?(?(before)-?)(?P<digits>[0-9]([0-9.,'\s]*[0-9])?)"
    r"(?(before)|\s?(?P<after>[^\d\s.,-]{1,3})?)"
)
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}(\D)(\d\d\1)*\d{3}(\1\d{3})*")
_UNITS = (
    ("$", "usd", "dollars", "dollar"),
    ("$", "cad"),
    ("$", "aud"),
    ("£", "gbp", "pounds", "pound"),
    ("€", "eur", "euros", "euro"),
    ("¥", "jpy", "yen"),
    ("₹", "inr", "rupees"),
    ("chf", "francs"),
    ("%", "percent"),
)
_DATE_FORMS = ("%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y")
_NUMERIC_DATE_FORMS = ("%d/%m/%Y", "%m/%d/%Y")


def read_value(raw: object, type_: Type, unit: str | None = None) -> Value:
    """Raises ValueError, whose text says what was expected."""
    raw = raw.strip() if isinstance(raw, str) else raw
    match type_.kind:
        case "bool":
            value: Value | None = (
                _TRUTH.get(str(raw).lower()) if isinstance(raw, bool | str) else None
            )
            expected = "true or false"
        case "enum":
            value, expected = _label(raw, type_), "one of " + ", ".join(type_.values)
        case "int":
            number = read_number(raw, unit, whole=True)
            value = int(number) if number is not None and number.denominator == 1 else None
            expected = "a whole number, such as 1200"
        case "real":
            value, expected = read_number(raw, unit), "a number, such as 1200.50"
        case "date":
            value, expected = _date(raw), "a date, such as 2026-03-31"
        case "datetime":
            value, expected = _datetime(raw), "a date and time, such as 2026-03-31T14:00"
    if value is None:
        raise ValueError(f"must be {expected}")
    return value


def read_facts(raw: Mapping[str, object] | None, vocabulary: Vocabulary) -> dict[str, Value]:
    """A fact that is None is not known. One outside its variable's range is left to the solver."""
    if not isinstance(raw, Mapping | None):
        raise InputError("`facts` must map variable names to values")
    facts, problems = {}, []
    for name, value in (raw or {}).items():
        if name not in vocabulary:
            help = suggest(str(name), vocabulary) or "the policy's variables are in policy.yaml"
            problems.append(Diagnostic(f"fact `{name}` is not a variable of the policy", help=help))
        elif value is not None:
            try:
                facts[name] = read_value(value, vocabulary[name].type, vocabulary[name].unit)
            except ValueError as error:
                shown = (
                    "too large" if isinstance(value, int) and value >> 256 else reprlib.repr(value)
                )
                problems.append(Diagnostic(f"fact `{name}` is {shown}", help=f"it {error}"))
    if problems:
        raise InputError(*problems)
    return facts


def in_range(value: Value, type_: Type) -> bool:
    return bool(holds(type_.domain("value"), {"value": value}))


def _label(raw: object, type_: Type) -> str | None:
    if isinstance(raw, bool) or not isinstance(raw, str | int):
        return None
    if raw in type_.values:
        return str(raw)
    loose = [v for v in type_.values if _loosely(v) == _loosely(str(raw))]
    return loose[0] if len(loose) == 1 else None


def _loosely(label: str) -> str:
    return re.sub(r"[\s_-]+", "", label.lower())


def read_number(raw: object, unit: str | None = None, whole: bool = False) -> Fraction | None:
    """Raises ValueError where it could be two numbers, or is in another unit."""
    if isinstance(raw, bool) or not isinstance(raw, str | int | float | Decimal | Fraction):
        return None
    try:
        text = spell(raw) if isinstance(raw, Fraction) else str(raw)
    except ValueError:  # more digits than Python will print
        return None
    if len(text) > MAX_DIGITS:
        return None
    if _NUMBER.fullmatch(text):
        return Fraction(text)
    return _as_in_a_sheet(text, unit, whole)


def _as_in_a_sheet(text: str, unit: str | None, whole: bool) -> Fraction | None:
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    sign = (found["before"] or found["after"] or "").lower()
    names = [name for spellings in _UNITS if sign in spellings for name in spellings]
    if sign and not names:
        return None
    if sign == "%" and not unit:  # 40, or 0.4?
        return None
    if names and unit and unit.lower() not in names:
        raise ValueError(f"must be a number in {unit}")
    # Dollars and pounds are written with a decimal point.
    marks = "." if sign in ("$", "£", "usd", "gbp") else ".,"
    read = {n for mark in marks if (n := _with_decimal_mark(found["digits"], mark)) is not None}
    if len(read) > 1 and not whole:
        raise ValueError(f"could be {' or '.join(map(spell, sorted(read)))}: write one of those")
    return max(read) * (-1 if "-" in text else 1) if read else None


def _with_decimal_mark(digits: str, mark: str) -> Fraction | None:
    units, marked, decimals = digits.partition(mark)
    if not _GROUPED.fullmatch(units) or (marked and not decimals.isdigit()):
        return None
    return Fraction(re.sub(r"\D", "", units) + "." + (decimals or "0"))


def _date(raw: object) -> date | None:
    if isinstance(raw, date):
        return raw.date() if isinstance(raw, datetime) else raw
    if not isinstance(raw, str):
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(raw).date()
    found = set()
    for form in _DATE_FORMS + _NUMERIC_DATE_FORMS:
        with suppress(ValueError):
            found.add(datetime.strptime(raw.replace(".", "/"), form).date())
    if len(found) > 1:
        raise ValueError(f"could be {' or '.join(sorted(map(str, found)))}: write one of those")
    return found.pop() if found else None


def _datetime(raw: object) -> datetime | None:
    with suppress(ValueError, OverflowError):
        if isinstance(raw, str) and ":" in raw:
            raw = datetime.fromisoformat(raw)
        if isinstance(raw, datetime):
            return in_utc(raw)
    return None
