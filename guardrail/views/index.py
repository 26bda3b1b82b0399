"""Which entries each count stands for. A count is the length of its list, and nothing else."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Mapping

from guardrail.results import CitedRule
from guardrail.views.outcomes import Outcome

_Z = 1.96  # for 95%


class Index:
    def __init__(self) -> None:
        self.size = 0
        self.lists: dict[str, array[int]] = {}
        self.names: dict[str, str] = {}  # what the page calls each list
        self._rules: dict[str, CitedRule] = {}

    def add(
        self, outcome: Outcome, broken: Iterable[CitedRule], facets: Mapping[str, str] | None = None
    ) -> None:
        """The next entry. `facets` are the other lists that it is on, each with its name."""
        rules = {f"rule:{rule.id}": rule for rule in broken}
        self._rules |= rules
        named = {facet: f"Broke {rule.id}" for facet, rule in rules.items()}
        for facet, name in {outcome.key: outcome.title, **named, **(facets or {})}.items():
            self.extend(facet, name, [self.size])
        self.size += 1

    def extend(self, facet: str, name: str, numbers: Iterable[int] = ()) -> None:
        self.names[facet] = name
        self.lists.setdefault(facet, array("I")).extend(numbers)

    def count(self, *facets: str) -> int:
        """How many are on all of these lists."""
        first, *others = (self.lists.get(facet, ()) for facet in facets)
        return len(set(first).intersection(*others) if others else first)

    def broken_rules(self) -> list[tuple[CitedRule, int]]:
        counted = ((rule, self.count(facet)) for facet, rule in self._rules.items())
        return sorted(counted, key=lambda pair: -pair[1])


def percent(part: float, whole: float = 1) -> str:
    """Never 0% for something, nor 100% for less than all."""
    share = 100 * part / whole if whole else 0
    if 0 < share < 0.1 or 99.9 < share < 100:
        return "under 0.1%" if share < 0.1 else "over 99.9%"
    return f"{share:.1f}".removesuffix(".0") + "%"


def interval(part: int, whole: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate."""
    if not whole:
        return 0, 1
    middle, scale = part + _Z**2 / 2, whole + _Z**2
    half = _Z * math.sqrt(part * (whole - part) / whole + _Z**2 / 4)
    return (middle - half) / scale if part else 0, (middle + half) / scale if part < whole else 1
