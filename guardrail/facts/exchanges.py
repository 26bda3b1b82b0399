"""A conversation's tool calls, each with its result."""

from __future__ import annotations

import ast
import json
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any

from guardrail.conversation import Message, ToolCall, parse_json


def _parse(text: str) -> Any:
    """Some agent frameworks hand on a tool's result as Python prints it."""
    if text.startswith(("{'", "[{'", "['")) or text in ("True", "False", "None"):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            text = json.dumps(ast.literal_eval(text))
    return parse_json(text)


# Each call of a conversation reads the same results again. Nothing may change what they parse to.
_parsed = lru_cache(maxsize=256)(_parse)
_LONGEST_KEPT = 20_000


@dataclass
class Exchange:
    call: ToolCall
    message: Message
    result: Message | None = None

    @cached_property
    def data(self) -> Any:
        """The result as JSON, or else as text."""
        if self.result is None:
            return None
        return (_parsed if len(self.result.text) <= _LONGEST_KEPT else _parse)(self.result.text)


@dataclass
class Round:
    """What the assistant said and called before it next heard anything."""

    messages: list[Message] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)


def rounds(messages: Iterable[Message]) -> list[Round]:
    """Logs reuse ids and omit them, so a result goes to the first call that waits for it."""
    found = [Round()]
    waiting: dict[str | None, deque[Exchange]] = defaultdict(deque)
    asked_in: dict[str | None, int] = {}
    for message in messages:
        if message.role != "assistant":
            found.append(Round())
        found[-1].messages.append(message)
        for call in message.calls:
            if asked_in.get(call.id) != len(found):
                waiting[call.id].clear()
            asked_in[call.id] = len(found)
            found[-1].exchanges.append(exchange := Exchange(call, message))
            waiting[call.id].append(exchange)
        if message.answers and waiting[message.answers.id]:
            waiting[message.answers.id].popleft().result = message
        elif message.answers:  # its call is not on record
            found[-1].exchanges.append(Exchange(message.answers, message, message))
            found.append(Round())
    return found


def exchanges(messages: Iterable[Message]) -> list[Exchange]:
    return [exchange for each in rounds(messages) for exchange in each.exchanges]


def split_before(
    call: ToolCall | None, messages: Iterable[Message]
) -> tuple[list[list[Exchange]], list[ToolCall]]:
    """The rounds before a call, and the calls made along with it that come first and still wait.

    The messages may hold the call itself, without a result.
    """
    every = rounds(messages)
    found = [each.exchanges for each in every if each.exchanges]
    waiting = [exchange.call for exchange in found[-1] if not exchange.result] if found else []
    same = [i for i, other in enumerate(waiting) if call and replace(other, id=call.id) == call]
    since = takewhile(lambda each: not each.exchanges, reversed(every))
    only_results = all(message.role == "tool" for each in since for message in each.messages)
    if not every[-1].exchanges and not (same and only_results):
        return found, []  # a call that still waits was made earlier, and its outcome is not known
    found[-1] = [exchange for exchange in found[-1] if exchange.result]
    return found, waiting[: same[-1]] if same else waiting


def arguments_of(call: ToolCall | None) -> Mapping[str, Any]:
    return call.arguments if call and isinstance(call.arguments, Mapping) else {}


def as_key(value: object) -> str | None:
    return str(value) if isinstance(value, str | int) and not isinstance(value, bool) else None


def scalars(data: object) -> Iterator[str]:
    """All in it that could be a record's key."""
    pending = [data]
    while pending:
        item = pending.pop()
        if (key := as_key(item)) is not None:
            yield key
        elif isinstance(item, Mapping | list):
            pending += item.values() if isinstance(item, Mapping) else item
