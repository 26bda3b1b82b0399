"""A record as a file holds it, and the messages that it turns out to hold."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from typing import Any

from guardrail.conversation import Message
from guardrail.logic.values import Type
from guardrail.policy.facts import read_value

MAX_RECORD_CHARACTERS = 64_000_000
TOO_LONG = f"is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters for one record"
_LATEST_IN_SECONDS = 1e11  # a larger Unix time is in milliseconds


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


def from_unix(given: Any) -> Any:
    """A Unix time as a moment. Anything else stays as it is spelt."""
    try:
        seconds = float(given)
        if seconds < 1e8:  # such as 20260331, which is no Unix time of a chatbot's
            return str(given)
        return datetime.fromtimestamp(seconds / (1000 if seconds > _LATEST_IN_SECONDS else 1), UTC)
    except (TypeError, ValueError, OverflowError, OSError):
        return given


def moment(given: Any) -> datetime | None:
    """For putting records in order. A time with no zone is taken as UTC."""
    if given is None:
        return None
    found = from_unix(given)
    with suppress(TypeError, ValueError):
        found = datetime.fromisoformat(found)
    with suppress(ValueError):
        found = found if isinstance(found, date) else read_value(found, Type("date"))
    if isinstance(found, datetime):
        return found.replace(tzinfo=found.tzinfo or UTC)
    return datetime.combine(found, time(), UTC) if isinstance(found, date) else None
