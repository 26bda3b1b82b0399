"""Whether the share of wrong answers is rising."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from typing import Literal

from guardrail.views.index import Index, percent

_MOST_PERIODS = 31
_Z = 1.96  # the two halves differ by more than chance would give one time in twenty
_WORDS = {"worse": "Getting worse", "better": "Getting better", "steady": "No clear change"}


@dataclass(frozen=True)
class Trend:
    direction: Literal["worse", "better", "steady"]
    title: str
    evidence: str
    periods: list[tuple[str, str]]  # a list in the index, and a short label


def find_trend(days: Mapping[date, list[int]], index: Index) -> Trend | None:
    """`days` has the numbers of each day's answers. Each period becomes a list in the index."""
    if len(days) < 2:
        return None
    order, wrong = sorted(days), set(index.lists.get("wrong", ()))
    sizes = [*accumulate(len(days[day]) for day in order)]
    faults = [*accumulate(len(wrong.intersection(days[day])) for day in order)]
    cut = min(range(len(order) - 1), key=lambda n: abs(2 * sizes[n] - sizes[-1]))
    before, after = (faults[cut], sizes[cut]), (faults[-1] - faults[cut], sizes[-1] - sizes[cut])
    rate, rise = faults[-1] / sizes[-1], after[0] / after[1] - before[0] / before[1]
    step = 1 / before[1] + 1 / after[1]
    margin = _Z * math.sqrt(rate * (1 - rate) * step) + step / 2  # Yates's, for small counts
    direction: Literal["worse", "better", "steady"]
    direction = "worse" if rise > margin else "better" if rise < -margin else "steady"
    evidence = (
        f"{percent(*before)} were wrong up to {_spelt(order[cut])}, and {percent(*after)} since."
    )
    periods = {}
    for day in order:
        start, label, name = _period(day, (order[-1] - order[0]).days)
        periods[f"period:{start}"] = label
        index.extend(f"period:{start}", name, days[day])
    return Trend(direction, _WORDS[direction], evidence, [*periods.items()])


def _period(day: date, span: int) -> tuple[date, str, str]:
    """Its start, a short label and a name."""
    if span < _MOST_PERIODS:
        return day, f"{day.day} {day:%b}", _spelt(day)
    if span < 7 * (_MOST_PERIODS - 1):
        monday = day - timedelta(day.weekday())
        return monday, f"{monday.day} {monday:%b}", f"Week of {_spelt(monday)}"
    if span < 30 * _MOST_PERIODS:
        return day.replace(day=1), f"{day:%b %Y}", f"{day:%B %Y}"
    return date(day.year, 1, 1), str(day.year), str(day.year)


def _spelt(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
