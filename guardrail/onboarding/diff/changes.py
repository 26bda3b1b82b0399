"""What `diff` reports. Attribute names are the JSON keys."""

from __future__ import annotations

from typing import Literal

from guardrail.onboarding.lint.findings import ShownCase
from guardrail.results import CitedRule, Record

Aspect = Literal["outcome", "cases", "variable", "action", "property", "record", "unknown"]


class Change(Record):
    """`unknown` stands for a comparison that could not be finished."""

    kind: Aspect
    subject: str
    message: str
    before: str | None = None
    after: str | None = None
    case: ShownCase | None = None
    old_rules: tuple[CitedRule, ...] = ()
    new_rules: tuple[CitedRule, ...] = ()


class Comparison(Record):
    format: Literal[1] = 1
    equivalent: bool
    changes: list[Change]
    edited: dict[str, Literal["added", "removed", "changed"]]  # items, whatever their meaning
