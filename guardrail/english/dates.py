"""Dates and times of day in their usual English spellings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?:\.?,?\s(?P<year>(?:19|20)\d\d)\b)?"
CLOCK = (
    r"(?P<hour>\d{1,2})(?=:\d\d|\s?[ap]\.?m\b)(?::(?P<minute>\d\d)(?::(?P<second>\d\d))?)?"
    r"(?:\s?(?P<half>[ap])\.?m\b)?"
)
_TIME = rf"(?:(?:T|,?\s(?:at\s)?){CLOCK})?"
_SPELLINGS = [
    re.compile(pattern + _TIME, re.IGNORECASE)
    for pattern in (
        r"\b(?P<year>\d{4})[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})(?!\d)",
        r"\b(?P<first>\d{1,2})[-/.](?P<other>\d{1,2})[-/.](?P<year>\d{4}|\d\d)(?!\d)",
        rf"\b{_DAY}(?:\sof)?[\s-]{_MONTH}(?!\s(?:be|have|not)\b){_YEAR}",
        rf"\b{_MONTH}\.?\s(?:the\s)?{_DAY}(?![:.,]\d){_YEAR}",
    )
]
UNKNOWN_YEAR = 4  # a leap year, so that 29 February fits


@dataclass(frozen=True)
class Day:
    """A date in a text. Its year is UNKNOWN_YEAR where the text gives none."""

    values: tuple[date, ...]  # two for 03/04/2025
    span: tuple[int, int]


def dates(text: str) -> Iterator[Day]:
    """Every date, by spelling rather than by position. Spans may overlap."""
    for spelling in _SPELLINGS:
        for found in spelling.finditer(text):
            if values := _values(found):
                yield Day(values, found.span())


def time_of_day(found: re.Match[str]) -> time | None:
    """The time that a match of CLOCK spells, if there is such a time."""
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None


def _values(found: re.Match[str]) -> tuple[date, ...]:
    parts = found.groupdict()
    year = int(parts["year"] or UNKNOWN_YEAR) + (2000 if len(parts["year"] or "") == 2 else 0)
    if "first" in parts:
        first, other = int(parts["first"]), int(parts["other"])
        orders = dict.fromkeys([(first, other), (other, first)])
    else:
        month = parts["month"].casefold()[:3]
        if not (month.isdigit() or month in _MONTHS):
            return ()
        number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
        orders = dict.fromkeys([(number, int(parts["day"]))])
    clock = time_of_day(found) if parts["hour"] else None
    values: list[date] = []
    for month_number, day in orders:
        try:
            value = date(year, month_number, day)
        except ValueError:
            continue
        values.append(value if clock is None else datetime.combine(value, clock))
    return tuple(values)
