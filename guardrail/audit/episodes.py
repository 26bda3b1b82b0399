"""What an audit reads and what it reports. Attribute names of records are the JSON keys."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import computed_field

from guardrail.actions.decisions import Reason
from guardrail.conversation import Message
from guardrail.results import CitedRule, PolicyStamp, Record

# A policy that lists this as a tool holds the model's own calls to it, such as to a token budget.
MODEL_CALL = "gen_ai.chat"

Kind = Literal[
    "not_allowed",
    "budget_exceeded",
    "property_broken",
    "missing_escalation",
    "missing_follow_up",
    "false_success",
    "failed_call",
    "not_checked",
]


@dataclass
class Episode:
    """One conversation. A trace's messages each have a span, found by the message's position."""

    id: str
    origin: str  # the file, and the place in it
    messages: list[Message] = field(default_factory=list)
    facts: Mapping[str, object] = field(default_factory=dict)
    spans: dict[int, str] = field(default_factory=dict)
    times: dict[int, datetime] = field(default_factory=dict)
    gaps: list[tuple[str | None, str]] = field(default_factory=list)  # a span; what it lacks


class AuditFinding(Record):
    kind: Kind
    reason: Reason | None = None  # for a call that `authorize` would have refused
    conversation: str
    origin: str
    span_id: str | None = None
    message: int | None = None  # counting from 1
    tool: str | None = None
    quote: str = ""  # the call, or the words of the answer
    explanation: str
    rules: list[CitedRule]

    @property
    def place(self) -> str:
        within = f"span {self.span_id}" if self.span_id else f"message {self.message}"
        return f"{self.origin}, {within}" if self.span_id or self.message else self.origin


class Audit(Record):
    format: Literal[1] = 1
    policy: PolicyStamp
    conversations: int
    calls: int
    counts: dict[Kind, int]
    findings: list[AuditFinding]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return not self.findings
