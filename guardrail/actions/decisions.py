"""What `authorize` and `confirm` return. Attribute names are the JSON keys."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from guardrail.results import CitedRule, JsonValue, PolicyStamp, Record

Reason = Literal[
    "allowed",
    "not_allowed",
    "out_of_order",
    "not_confirmed",
    "unlisted_tool",
    "bad_argument",
    "unknown_fact",
    "impossible",
    "too_complex",
]


class Decision(Record):
    format: Literal[1] = 1
    allowed: bool
    reason: Reason
    tool: str | None
    explanation: str
    policy: PolicyStamp
    rules: list[CitedRule]
    missing: list[str]  # the variables whose values could settle it
    next_state: dict[str, JsonValue]  # to commit once the call succeeds; empty for a denial
    # All that it was decided on, so that it can be decided again without the conversation.
    values: dict[str, JsonValue] = Field(default_factory=dict)
    earlier: list[str] = Field(default_factory=list)  # the tools that had succeeded
    agreement: str | None = None  # the customer's words that confirmed it

    def __bool__(self) -> bool:
        return self.allowed


class Problem(Record):
    reason: Literal["wrong_effect", "other_change", "property_broken", "not_checked"]
    subject: str  # a variable, a property or the tool
    explanation: str


class Confirmation(Record):
    format: Literal[1] = 1
    ok: bool
    tool: str | None
    policy: PolicyStamp
    problems: list[Problem]

    def __bool__(self) -> bool:
        return self.ok
