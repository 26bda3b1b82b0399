"""A record as a file holds it, and the messages that it turns out to hold."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from guardrail.conversation import Message

MAX_RECORD_CHARACTERS = 64_000_000
TOO_LONG = f"is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters for one record"


@dataclass(frozen=True)
class Raw:
    """Either `data` or `error` is set."""

    place: str
    data: dict[str, Any] | None = None
    error: str | None = None


@dataclass
class Transcript:
    """Some or all of a conversation or, with `error`, a record that could not be read."""

    id: str | int
    place: str
    messages: list[Message] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    times: dict[int, Any] = field(default_factory=dict)  # by a message's position, as spelt
    error: str | None = None
    record: dict[str, Any] | None = None  # as the file holds it, if it is faulty or a decision
    expected: Any = None  # as spelt: a verdict for the last answer, or a list with one for each
    listed: bool = False  # it gives its messages as a list
    repeats: int = 0  # how many of the first messages are history, with records of their own
    continues: str | None = None  # the conversation that it is one row of


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
