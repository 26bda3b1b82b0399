"""What the guard did with one request."""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field, model_serializer

from guardrail.actions.decisions import Decision
from guardrail.chat.drivers import Json
from guardrail.chat.handling import Action, Facts, sternest
from guardrail.conversation import Message
from guardrail.errors import Diagnostic, InputError
from guardrail.models.gateway import Gateway, Usage
from guardrail.results import PolicyStamp, Record, Result, Verdict

MAX_ID_CHARACTERS = 256


class JudgedCall(Record):
    tool: str | None
    arguments: Any
    decision: Decision


class Write(Record):
    """A call that may have changed something, and that succeeded."""

    tool: str | None
    arguments: Any
    result: str


class Shadow(Record):
    """What a candidate policy makes of the same reading and the same calls."""

    policy: PolicyStamp
    verdict: Verdict | None = None
    calls: list[bool] = Field(default_factory=list)  # whether each is allowed
    differs: bool = False
    failed: bool = False


class Attempt(Record):
    """One draft of one choice."""

    choice: int = 0
    answer: str
    action: Action
    result: Result | None = None  # None where there was no text, or the check failed
    calls: list[JudgedCall] = Field(default_factory=list)
    error: str | None = None
    observed: Action | None = None  # what its text would have got, where text is only observed
    shadow: Shadow | None = None
    usage: Usage = Field(default_factory=Usage)  # the reader's

    @property
    def verdict(self) -> Verdict | None:
        return None if self.result is None else self.result.verdict


@dataclass
class Turn:
    """One request: what its drafts are judged against, and how they fared."""

    enforced: bool  # whether the action is taken, or only recorded
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    conversation: str | None = None  # the caller's own id
    messages: list[Any] = field(default_factory=list)  # as the application wrote them
    history: list[Message] = field(default_factory=list)
    done: list[Message] = field(default_factory=list)  # the provider's own calls for this reply
    reader: Gateway | None = None  # the chatbot's own model, where no reader is named
    facts: Facts = field(default_factory=dict)
    attempts: list[Attempt] = field(default_factory=list)


def as_id(conversation: object) -> str | None:
    if conversation is None:
        return None
    if not isinstance(conversation, str | int) or len(str(conversation)) > MAX_ID_CHARACTERS:
        raise InputError(f"`conversation` must be an id of up to {MAX_ID_CHARACTERS} characters")
    return str(conversation)


class Report(Record):
    """Its attributes hold everything. Serialized, it holds nothing to keep from a customer."""

    id: str
    policy: PolicyStamp
    enforced: bool
    attempts: list[Attempt]
    writes: list[Write] = Field(default_factory=list)  # since the customer last spoke

    @property
    def usage(self) -> Usage:
        """What reading cost. The reply's own `usage` is the chatbot's alone."""
        return sum((attempt.usage for attempt in self.attempts), Usage())

    @property
    def action(self) -> Action:
        return sternest(*(attempt.action for attempt in self.attempts))

    @property
    def result(self) -> Result | None:
        """The check of the last draft. Of several choices, that of the worst."""
        return self._deciding.result

    @property
    def verdict(self) -> Verdict | None:
        return self._deciding.verdict

    @property
    def headers(self) -> dict[str, str]:
        values = {
            "verdict": self.verdict or "NONE",
            "action": self.action,
            "writes": len(self.writes),
            "input-tokens": self.usage.input_tokens,
            "output-tokens": self.usage.output_tokens,
        }
        return {f"x-guardrail-{name}": str(value) for name, value in values.items()}

    @property
    def _deciding(self) -> Attempt:
        finals = {attempt.choice: attempt for attempt in self.attempts}.values()
        order = [None, *Verdict]
        return min(finals, key=lambda final: (final.action == "pass", order.index(final.verdict)))

    def __repr_args__(self) -> list[tuple[str, Any]]:
        return [("id", self.id), ("verdict", self.verdict), ("action", self.action)]

    @model_serializer
    def public(self) -> Json:
        return {
            "id": self.id,
            "verdict": self.verdict and self.verdict.value,
            "action": self.action,
            "policy": self.policy.model_dump(),
        }


def report_of(reply: object) -> Report:
    """The report on a reply or a stream from a wrapped client: `reply.guardrail`, with its type."""
    if not isinstance(report := getattr(reply, "guardrail", None), Report):
        help = "pass what a wrapped client returned; an observed stream has one once it has ended"
        raise InputError(Diagnostic("this reply has no report", help=help))
    return report
