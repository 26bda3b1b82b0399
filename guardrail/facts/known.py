"""The trusted values at one point of a conversation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from guardrail.logic.tree import Value, equals
from guardrail.readings import Premise, Reading


@dataclass
class Known:
    values: dict[str, Value]
    keys: dict[str, str] = field(default_factory=dict)  # which records the values are about
    from_tools: set[str] = field(default_factory=set)
    unreadable: dict[str, str] = field(default_factory=dict)  # a tool was asked; why it is no use
    unasked: dict[str, str] = field(default_factory=dict)  # no tool was; which one would tell
    seen: Callable[[str], list[str]] = lambda name: []  # what a value was worked out from
    cases: Callable[[str], Known] | None = None

    @property
    def premises(self) -> list[Premise]:
        return [
            Premise(equals(name, value), "tool" if name in self.from_tools else "fact")
            for name, value in self.values.items()
        ]

    def about(self, case: str | None) -> Known:
        """What is known of one case, by the label that a reading gave it."""
        return self if case is None or self.cases is None else self.cases(case)

    def doubting(self, reading: Reading) -> Reading:
        """The reading, with no usual value assumed for what a tool failed to supply."""
        doubts = reading.doubts.union(self.unreadable)
        return replace(
            reading, doubts=doubts, warnings=(*reading.warnings, *no_values(self.unreadable))
        )


def no_values(causes: dict[str, str]) -> list[str]:
    """A sentence for each cause, which names the variables that it leaves unknown."""
    names = defaultdict(list)
    for name, why in causes.items():
        names[why].append(f"`{name}`")
    return [f"No value for {', '.join(found)}: {why}." for why, found in names.items()]
