"""A conversation as turns: each answer, with what came before it."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from guardrail.conversation import Message, ToolCall
from guardrail.results import Verdict
from guardrail.transcripts.columns import structured
from guardrail.transcripts.records import Transcript, is_blank
from guardrail.transcripts.times import Calendar


@dataclass(frozen=True)
class Turn:
    """An answer to check or, with `error`, a record that could not be read."""

    id: str | int
    place: str
    error: str | None = None
    number: int | None = None  # among the answers of its conversation, counting from 1
    messages: Sequence[Message] = ()  # shared by a conversation's turns, so it goes on past `index`
    index: int = 0
    facts: Mapping[str, Any] = field(default_factory=dict)
    time: Any = None  # as the record spells it
    moment: datetime | None = None
    expected: Verdict | None = None
    warning: str | None = None  # why its `expected` was left out
    said: str = ""  # a digest of the messages up to the answer
    logged: Any = None  # the result that a decision log holds for it

    @property
    def answer(self) -> str:
        return self.messages[self.index].text if self.messages else ""

    @property
    def question(self) -> str:
        earlier = (self.messages[index] for index in reversed(range(self.index)))
        return next((message.text for message in earlier if message.role == "user"), "")

    @property
    def history(self) -> Sequence[Message]:
        return self.messages[: self.index]


def is_answer(message: Message) -> bool:
    return message.role == "assistant" and bool(message.text.strip() or message.unread)


def turns_of(parts: Iterable[Transcript], calendar: Calendar) -> list[list[Turn]]:
    """The turns of each part of one conversation."""
    messages: list[Message] = []
    calls: dict[str | None, ToolCall] = {}
    found, answers, said = [], 0, ""
    for part in parts:
        turns = []
        for message in part.messages:
            calls.update((call.id, call) for call in message.calls)
            if part.continues and (call := message.answers):  # it is in an earlier row
                message = replace(message, answers=calls.get(call.id, call))
            messages.append(message)
            answers += is_answer(message)
            said = _digest(said, message)
            # A line of the decision log is its last message, even one with no words.
            fresh = message.position >= part.repeats and is_answer(message)
            if message is part.messages[-1] if part.record else fresh:
                turn = Turn(
                    part.id,
                    f"{part.place}, message {message.position + 1}" if part.listed else part.place,
                    number=answers + (not fresh) if part.listed or part.continues else None,
                    messages=messages,
                    index=len(messages) - 1,
                    facts=part.facts,
                    time=(time := part.times.get(message.position)),
                    moment=calendar.moment(time),
                    said=said,
                    logged=(part.record or {}).get("result"),
                )
                turns.append(turn)
        failed = [Turn(part.id, part.place, part.error)] if part.error else None
        found.append(failed or _expecting(turns, structured(part.expected)))
    return found


def _digest(before: str, m: Message) -> str:
    """Stored results carry it, so its spelling is fixed."""
    text = (
        f"{before}Message(role={m.role!a}, text={m.text!a}, calls={m.calls!a}, "
        f"answers={m.answers!a}, failed={m.failed}, unread={m.unread}, position={m.position})"
    )
    return hashlib.sha256(text.encode()).hexdigest()


def _expecting(turns: list[Turn], expected: Any) -> list[Turn]:
    if not turns or expected is None:
        return turns
    if not isinstance(expected, list):
        return [*turns[:-1], _labelled(turns[-1], expected)]
    if len(expected) != len(turns):
        warning = f"It expects {len(expected)} verdicts, but has {len(turns)} answers."
        return [replace(turn, warning=warning) for turn in turns]
    return [*map(_labelled, turns, expected)]


def _labelled(turn: Turn, given: object) -> Turn:
    try:
        name = "_".join(re.findall(r"[^\W_]+", str(given))).upper()
        return turn if is_blank(given) else replace(turn, expected=Verdict(name))
    except ValueError:
        return replace(turn, warning=f'It expects "{str(given)[:40]}", which is not a verdict.')
