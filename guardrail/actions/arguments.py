"""A call's arguments as values of variables.

They are read more strictly than facts are. The tool gets the argument as the model wrote it, so
"false" must not pass for false here and then count as true there.
"""

from __future__ import annotations

import json
import re
import reprlib
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

import jmespath

from guardrail.conversation import Message
from guardrail.english.markup import to_plain
from guardrail.logic.tree import Value
from guardrail.logic.values import Type
from guardrail.policy.facts import read_value
from guardrail.policy.model import Action, Vocabulary

_PLAIN_NAME = re.compile(r"[\w-]+")


class BadArgument(Exception):
    """The text is a sentence that the model can act on."""


def read_arguments(action: Action, arguments: object, vocabulary: Vocabulary) -> dict[str, Value]:
    if not isinstance(arguments, Mapping):
        raise BadArgument("The arguments are not a JSON object that has each key once.")
    values = {}
    for argument, name in action.arguments.items():
        raw = _select(argument, arguments)
        if raw is None:
            raise BadArgument(f"The argument `{argument}` is missing.")
        try:
            values[name] = _read(raw, vocabulary[name].type)
        except ValueError as error:
            shown = "too large" if isinstance(raw, int) and abs(raw) >> 256 else reprlib.repr(raw)
            raise BadArgument(f"The argument `{argument}` is {shown}; it {error}.") from None
    return values


def said_by(action: Action, arguments: object) -> list[str]:
    """What a call says to the customer. An object, such as a card, is a JSON answer."""
    given = arguments if isinstance(arguments, Mapping) else {}
    said = (_select(argument, given) for argument in action.says)
    return [
        raw if isinstance(raw, str) else to_plain(json.dumps(raw, default=str)).text
        for raw in said
        if raw not in (None, [], {})
    ]


def spoken(message: Message, actions: Mapping[str, Action]) -> str:
    """All that a message says to the customer, itself or through its calls."""
    listed = ((actions.get(call.name or ""), call.arguments) for call in message.calls)
    said = [text for action, arguments in listed if action for text in said_by(action, arguments)]
    return "\n".join(filter(str.strip, [message.text, *said]))


def _select(argument: str, arguments: Mapping[str, Any]) -> object:
    if _PLAIN_NAME.fullmatch(argument):
        return arguments.get(argument)
    try:
        return jmespath.search(argument, arguments)
    except (ValueError, TypeError, RecursionError):
        return None


def _read(raw: object, type_: Type) -> Value:
    value = read_value(raw, type_)
    if not isinstance(raw, str):
        return value
    if type_.kind == "enum" and raw != value:
        raise ValueError(f"must be written `{value}`")
    if isinstance(value, date):
        try:
            datetime.fromisoformat(raw)
        except ValueError:
            raise ValueError(f"must be written {value.isoformat()}") from None
    elif type_.kind != "enum":
        raise ValueError("must not be in quotes")
    return value
