"""A conversation in one shape, from OpenAI's chat and Responses formats and from Anthropic's."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel

from guardrail.errors import Diagnostic, InputError

MAX_ANSWER_CHARACTERS = 20_000
MAX_HISTORY_CHARACTERS = 2_000_000

Role = Literal["system", "user", "assistant", "tool"]
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human", "customer", "client", "visitor"), "user"),
    **dict.fromkeys(("contact", "lead", "end-user", "end_user"), "user"),
    **dict.fromkeys(("assistant", "ai", "bot", "model", "agent"), "assistant"),
    **dict.fromkeys(("gpt", "chatbot", "admin", "operator", "business"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_SILENT = (
    "thinking",
    "redacted_thinking",
    "reasoning",
    "fallback",
    "mcp_tool_listing",
    "compaction",
)
_MEDIA = ("image", "input_image", "image_url", "document", "input_file", "file", "input_audio")
_CALLS = ("tool_use", "mcp_tool_use", "server_tool_use")
_RESULTS = ("tool_result", "mcp_tool_result")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def role_of(name: object) -> Role | None:
    return _ROLES.get(str(name).strip().lower())


def _whole(text: str) -> str:
    """Half of a truncated emoji cannot be written as UTF-8. Offsets stay as they were."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


@dataclass(frozen=True)
class ToolCall:
    id: str | None
    name: str | None
    arguments: Any  # parsed JSON, or the text itself where it is not JSON


@dataclass(frozen=True)
class Message:
    role: Role
    text: str = ""
    calls: tuple[ToolCall, ...] = ()  # made by the assistant
    answers: ToolCall | None = None  # the call that a tool message is the result of
    failed: bool = False  # the format marked this tool result as an error
    unread: bool = False  # it also holds an image, audio or another part that is not text
    position: int = 0  # its index in the list that it was read from
    stands_in: bool = False  # for turns that are not on record, calls and all

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", _whole(self.text))


# These stand for turns that are missing or summed up, so that nothing is assumed of them.
UNSEEN = Message("user", unread=True, stands_in=True)
_SUMMARY = Message("user", unread=True)

RawMessage: TypeAlias = Mapping[str, Any] | BaseModel | Message


@dataclass(frozen=True)
class Conversation:
    """An answer, and everything that came before it."""

    history: tuple[Message, ...]
    answer: str

    def __post_init__(self) -> None:
        sizes = (
            ("answer", len(self.answer), MAX_ANSWER_CHARACTERS),
            ("conversation", sum(len(m.text) for m in self.history), MAX_HISTORY_CHARACTERS),
        )
        for what, size, limit in sizes:
            if size > limit:
                raise InputError(f"the {what} has {size:,} characters; the limit is {limit:,}")
        object.__setattr__(self, "answer", _whole(self.answer))

    @property
    def question(self) -> str:
        """All that the user has said since the assistant last spoke to them."""
        said: list[str] = []
        for message in reversed(self.history):
            if message.role == "user":
                said.append(message.text)
            elif said and message.role == "assistant" and message.text:
                break
        return "\n".join(reversed(said))

    @classmethod
    def of(cls, question: str | None, answer: str) -> Conversation:
        return cls((Message("user", question),) if question else (), answer)

    @classmethod
    def ending(cls, messages: Sequence[Message]) -> Conversation:
        """Take the last message as the answer."""
        if not messages or messages[-1].role != "assistant":
            help = "end `messages` with the answer, or pass `answer` as well"
            raise InputError(Diagnostic("the last message is not the assistant's", help=help))
        if messages[-1].unread:
            raise InputError("the answer holds a part that is not text, which cannot be checked")
        return cls(tuple(messages[:-1]), messages[-1].text)


def read_messages(raw: Iterable[RawMessage]) -> list[Message]:
    """Tool results become messages of their own, each tied to the call that it answers."""
    if isinstance(raw, str | bytes | Mapping) or not isinstance(raw, Iterable):
        raise InputError("`messages` must be a list of messages")
    messages: list[Message] = []
    calls: dict[str | None, ToolCall] = {}
    spoke = False  # a summary that follows the turns that it sums up hides nothing
    for position, item in enumerate(raw):
        if isinstance(item, Message):
            messages.append(item)
            continue
        try:
            parts = _read(_mapping(item))
        except ValueError as error:
            raise InputError(f"message {position + 1} {error}") from None
        for message in parts:
            for call in message.calls:
                calls[call.id] = call
            answers = message.answers and calls.get(message.answers.id, message.answers)
            fields = (message.role, message.text, message.calls, answers)
            hides = message.stands_in or (message is _SUMMARY and not spoke)
            messages.append(Message(*fields, message.failed, message.unread, position, hides))
            spoke = spoke or message.role == "assistant"
    return messages


def _mapping(item: object) -> Mapping[str, Any]:
    if isinstance(item, dict):
        return item
    if isinstance(item, BaseModel):
        return item.model_dump(warnings=False)
    if not isinstance(item, Mapping):
        raise ValueError("holds something that is not an object")
    return item


def _name(value: object) -> str | None:
    return None if value is None else str(value)


def _read(item: Mapping[str, Any]) -> list[Message]:
    kind = item.get("type")
    if kind in ("function_call", "custom_tool_call"):
        return [Message("assistant", calls=(_call(item),))]
    if kind in ("function_call_output", "custom_tool_call_output"):
        return [_result(item.get("call_id"), None, item.get("output"))]
    if kind == "mcp_call":  # the provider made the call, so one item holds its result too
        error = item.get("error")
        result = _result(item.get("id"), None, error or item.get("output"))
        finished = [replace(result, failed=bool(error))] if result.text else []
        return [Message("assistant", calls=(_call(item),)), *finished]
    if kind in ("compaction", "item_reference"):
        return [_SUMMARY if kind == "compaction" else UNSEEN]
    if kind and "role" not in item and str(kind) not in _ROLES:
        # The provider's own tools go by their type. What is left, such as reasoning, says nothing.
        hosted = ToolCall(_name(item.get("id")), str(kind), {})
        return [Message("assistant", calls=(hosted,))] if str(kind).endswith("_call") else []
    role = role_of(item.get("role", kind))
    if role is None:
        raise ValueError(f"has the role {item.get('role')!r}, not user, assistant, tool or system")
    if role == "tool":
        result = _result(item.get("tool_call_id"), item.get("name"), item.get("content"))
        return [replace(result, failed=True) if item.get("status") == "error" else result]
    return _turn(role, item)


def _turn(role: Role, item: Mapping[str, Any]) -> list[Message]:
    if {key for key in item if item[key]} <= {
        "role",
        "content",
        "tool_calls",
    }:  # most messages, so it is kept quick
        match item.get("content") or "", item.get("tool_calls") or []:
            case str(words), list(made):
                return [Message(role, words, tuple([_call(_mapping(call)) for call in made]))]
    blocks = _blocks(item.get("content"))
    if item.get("refusal"):
        blocks.append({"refusal": item["refusal"]})
    results = [
        replace(
            _result(b.get("tool_use_id"), None, b.get("content")), failed=bool(b.get("is_error"))
        )
        for b in blocks
        if b.get("type") in _RESULTS
    ]
    listed = item.get("tool_calls") or []
    if not isinstance(listed, list | tuple):
        raise ValueError("has `tool_calls` that are not a list")
    requested = [*listed, *filter(None, [item.get("function_call")])]
    requested += [block for block in blocks if block.get("type") in _CALLS]
    calls = tuple(_call(_mapping(call)) for call in requested)
    text, unread = _text([block for block in blocks if not _is_tool_block(block)])
    # Words under a key that is not read must not pass for an empty message.
    elsewhere = not blocks and any(item.get(key) for key in ("parts", "text", "data"))
    unread = unread or elsewhere or bool(item.get("audio"))
    unseen = [_SUMMARY] * any(block.get("type") == "compaction" for block in blocks)
    if not results:
        return [*unseen, Message(role, text, calls, unread=unread)]
    asked = [Message(role, calls=calls)] if calls else []
    said = [Message(role, text, unread=unread)] if text or unread else []
    return [*unseen, *asked, *results, *said]


def _is_tool_block(block: Mapping[str, Any]) -> bool:
    """The provider's own tools are included, such as `server_tool_use`."""
    return str(block.get("type")).endswith(("tool_use", "tool_result"))


def _blocks(content: object) -> list[Mapping[str, Any]]:
    parts = content if isinstance(content, list | tuple) else [] if content is None else [content]
    return [{"text": part} if isinstance(part, str) else _mapping(part) for part in parts]


def _text(blocks: Sequence[Mapping[str, Any]]) -> tuple[str, bool]:
    texts = [b.get("text", b.get("refusal")) for b in blocks if b.get("type") not in _SILENT]
    read = [text for text in texts if isinstance(text, str)]
    # Anthropic cuts a sentence into several blocks where a citation starts and ends.
    between = "" if any(block.get("citations") for block in blocks) else "\n"
    return between.join(read), len(read) < len(texts)


def _result(call_id: object, name: object, content: object) -> Message:
    parts = isinstance(content, list) and all(map(_is_part, content))
    if isinstance(content, str):
        text = content
    elif content is None or (content and parts):
        text = _text(_blocks(content))[0]
    else:
        text = json.dumps(content, default=str)
    return Message("tool", text, answers=ToolCall(_name(call_id), _name(name), None))


def _is_part(part: object) -> bool:
    """A tool's own record may also have a `text` or `type`, beside fields that must not be lost."""
    if not isinstance(part, Mapping):
        return False
    if "text" not in part:
        held = ("source", "image_url", "file_id", "file_data", "file_url", "data", part.get("type"))
        return part.get("type") in _MEDIA and any(key in part for key in held)
    return len(part) == 1 or part.get("type") in ("text", "input_text", "output_text")


def _call(item: Mapping[str, Any]) -> ToolCall:
    inner = _mapping(item.get("function") or item.get("custom") or item)
    arguments = inner.get("arguments", inner.get("input", inner.get("args")))
    if isinstance(arguments, str):
        arguments = parse_json(arguments or "{}")
    return ToolCall(_name(item.get("call_id", item.get("id"))), _name(inner.get("name")), arguments)


def parse_json(text: str) -> Any:
    """JSON, or else the text itself. So is an object that repeats a key: readers differ on it."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return text


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)
