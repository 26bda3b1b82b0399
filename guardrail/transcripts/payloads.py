"""Whatever a log keeps as a model's input or output, as messages in OpenAI's format."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from guardrail.conversation import role_of
from guardrail.errors import InputError
from guardrail.transcripts.columns import USUAL, is_private, shown, structured
from guardrail.transcripts.records import is_blank

Item: TypeAlias = dict[str, Any]  # a message, perhaps with its `time`

_CALL_BLOCKS = ("tool_use", "tool_call", "function_call")
_MESSAGE_CLASS = re.compile(r"Message(Chunk)?$")


def messages_in(given: Any, role: str, loose: bool = False) -> list[Item]:
    """Bare text is `role`'s. `loose` also looks for it among a function's arguments or results."""
    match value := structured(given):
        case []:
            return []
        case {"choices": [{"message": inner}, *_]} | {"message": {"content": _} as inner}:
            return as_messages([{"role": role} | inner])
        case {"lc": _, "kwargs": {"content": _}} | {"type": _, "data": {"content": _}}:
            return as_messages([value])
        case dict() if _is_message(value):
            return as_messages([value])
        case {"generations": [[inner, *_], *_] | [inner, *_]} | {"choices": [inner, *_]}:
            return messages_in(inner, role, True)
        case {"candidates": [{"content": inner}, *_]}:
            return messages_in(inner, role, loose)
        case {"output": dict() | list() as inner} if role == "assistant":
            return messages_in(inner, role, loose)
        case {"messages": inner} | {"contents": inner} if loose or role == "user":
            # An application's own `answer` beside its messages is what the customer was shown.
            own = value.get("answer") if role == "assistant" else None
            return messages_in(own or inner, role, loose)
        case [str(speaker), content] if role_of(speaker):
            return as_messages([{"role": speaker, "content": content}])
        case [{"type": "text" | "image_url" | "input_text"}, *_]:
            return [{"role": role, "content": value}]
        case [dict() | list(), *_] if loose or role == "user" or any(map(_is_message, value)):
            return [item for part in value for item in messages_in(part, role, loose)]
        case dict() if loose or role == "user":
            return _among(value, role)
        case dict() | list() | bool() if not isinstance(given, str):
            name = "question" if role == "user" else "answer"
            raise InputError(f"its {name} is not text; try --column {name}=outer.inner")
    if role == "user" and isinstance(value, str) and re.match(r'\s*\[?\s*\{\s*["\']', value):
        # As prose, a system prompt inside it would pass for the customer's words.
        raise InputError("its question is JSON that is broken or cut short")
    return [] if is_blank(given) else [{"role": role, "content": str(given)}]


def _is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    kind = str(value.get("type"))
    typed = "content" in value and role_of(_MESSAGE_CLASS.sub("", kind))
    # The Responses API's items have no role.
    used = kind.endswith(("_call", "_call_output")) and value.keys() & {"call_id", "status"}
    item = used or (kind == "reasoning" and "summary" in value)
    spoken = "role" in value and value.keys() & {"content", "parts", "tool_calls", "text"}
    return bool(spoken or typed or item or "lc" in value)


def _among(values: Mapping[str, Any], role: str) -> list[Item]:
    name = "question" if role == "user" else "answer"
    if values.keys() == {"args", "kwargs"}:  # of a traced function
        alone = [{name: value} for value in values["args"] if len(values["args"]) == 1]
        values = {**values["kwargs"], **next(iter(alone), {})}
    USUAL.refuse_rivals(values, name)
    fields = USUAL.pick(values)
    history = messages_in(fields.get("messages") or None, role) if role == "user" else []
    only = [*values.values()] if len(values) == 1 and role != "user" else [None]
    text = fields.get(name, fields.get("content", only[0]))
    if text is None and values and not history:
        raise InputError(
            f"its {name} is not among {shown(values)}; try --column {name}=outer.inner"
        )
    return history + messages_in(text, role, True)


def as_messages(items: Iterable[Any]) -> list[Item]:
    """A private note was never said to the customer, so it is no part of the conversation."""
    return [_message(item) for item in items if not (isinstance(item, dict) and is_private(item))]


def _message(item: Any) -> Item:
    match item:
        case {"lc": _, "id": [*_, str(kind)], "kwargs": dict(inner)}:  # LangChain's two ways
            item = inner | {"type": kind}
        case {"type": str(kind), "data": {"content": _} as inner}:
            item = inner | {"type": kind}
        case _ if not isinstance(item, dict):
            raise InputError("one of its messages is not an object")
    given = {key: value for key, value in item.items() if value is not None}
    USUAL.refuse_rivals(given, "content")
    fields = USUAL.pick(given)
    found: Item = item | {name: fields[name] for name in ("content", "time") if name in fields}
    match fields.get("role"):
        case {"role": str(role)} | {"type": str(role)} | str(role):
            found["role"] = role
        case None if role_of(kind := _MESSAGE_CLASS.sub("", str(item.get("type")))):
            found["role"] = kind
    if isinstance(content := found.get("content"), list):
        found["content"] = [*_blocks(content, bool(item.get("tool_calls")))]
    if item.get("status") == "error" and "tool_call_id" in item:
        return {"role": "user", "content": [_result(item["tool_call_id"], content, item)]}
    return found


def _blocks(content: list[Any], calls_listed: bool) -> Iterator[Any]:
    """Bedrock's, LangChain's and OpenTelemetry's blocks become Anthropic's."""
    for block in content:
        match block:
            case {"type": kind} if kind in _CALL_BLOCKS and calls_listed:
                pass
            case {"reasoningContent": _} | {"cachePoint": _} | {"thought": True}:
                pass
            case {"toolUse": dict(call)}:
                yield call | {"type": "tool_use", "id": call.get("toolUseId")}
            case {"type": "tool_call" | "server_tool_call"}:
                yield block | {"type": "tool_use"}
            case {"toolResult": {"toolUseId": id, "content": [*parts]} as result}:
                texts = ({"text": json.dumps(p["json"])} if "json" in p else p for p in parts)
                yield _result(id, [*texts], result)
            case {"type": "server_tool_result", "tool_call_id": id}:
                yield _result(id, block.get("output"), block)
            case {"guardContent": {"text": {"text": text}}} | {"type": "text", "content": text}:
                yield {"text": text}
            case _:
                yield block


def _result(id: object, content: object, outcome: Mapping[str, Any]) -> Item:
    failed = outcome.get("status") == "error"
    return {"type": "tool_result", "tool_use_id": id, "content": content, "is_error": failed}
