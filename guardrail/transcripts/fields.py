"""What one record says: its id, its facts and its messages."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from guardrail.conversation import Message, parse_json, read_messages
from guardrail.errors import InputError
from guardrail.results import Verdict
from guardrail.transcripts.columns import Columns, fact_columns
from guardrail.transcripts.records import Raw

_OF_A_LOG = {"result", "request", "messages"}
_TOOL_KEYS = ("tool_calls", "function_call", "tool_call_id", "name")
_ROLES = {"gpt": "assistant", "chatbot": "assistant", "client": "user", "visitor": "user"}
_USUAL = Columns()


@dataclass
class Transcript:
    id: str | int
    facts: dict[str, Any]
    messages: list[Message]
    time: Any = None  # as the record spells it
    times: dict[int, Any] = field(default_factory=dict)  # by a message's position
    expected: list[Verdict | None] | Verdict | None = None  # for each turn, or for the last
    logged: bool = False  # a line of the decision log, whose earlier turns have their own lines
    listed: bool = False  # it gave `messages`
    continues: str | None = None  # the conversation that it is one row of
    place: str = ""
    error: str | None = None
    record: dict[str, Any] | None = None  # as the file holds it


def record_id(raw: Raw, columns: Columns) -> str | int | None:
    """The record's own id, even where the rest of it cannot be read."""
    try:
        return _id(columns.pick(raw.data or {}))
    except InputError:
        return None


def conversation_of(raw: Raw, fields: Mapping[str, Any]) -> str | None:
    """Rows that are single messages go together by their id or, with none, by their file."""
    if not _is_blank(fields.get("messages")):
        return None
    if not _is_blank(fields.get("conversation")):
        return str(fields["conversation"])
    return f"{raw.file} {_id(fields)}" if _is_message(fields) else None


def read_transcript(raw: Raw, columns: Columns) -> Transcript:
    """Raises InputError, whose text does not name the place."""
    if raw.data is None:
        raise InputError(raw.error or "is empty")
    fields = columns.pick(raw.data)
    listed = _listed(fields)
    if listed is None and "answer" not in fields and not _is_message(fields):
        raise InputError(columns.missing(raw.data))
    items = [*map(_as_message, listed or [])]
    if listed is None and _is_message(fields):
        items.append(_row_as_message(raw.data, fields))
    elif listed is None or not _is_blank(fields.get("answer")):
        items += _exchange(fields)
    times = {n: item["time"] for n, item in enumerate(items) if not _is_blank(item.get("time"))}
    own_id = _id(fields)
    return Transcript(
        id=raw.number if own_id is None else own_id,
        facts=_facts(fields.get("facts")) | fact_columns(raw.data),
        messages=[*map(_flag_damage, read_messages(items))],
        time=None if _is_blank(fields.get("time")) else fields["time"],
        times=times,
        expected=_expected(fields.get("expected")),
        logged=raw.data.keys() >= _OF_A_LOG,
        listed=listed is not None,
        continues=None if listed is not None else conversation_of(raw, fields),
    )


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _is_message(fields: Mapping[str, Any]) -> bool:
    return "answer" not in fields and "role" in fields and "content" in fields


def _id(fields: Mapping[str, Any]) -> str | int | None:
    given = (fields.get(name) for name in ("id", "conversation"))
    found = next((value for value in given if not _is_blank(value)), None)
    return found if found is None or type(found) in (str, int) else str(found)[:200]


def _listed(fields: Mapping[str, Any]) -> list[Any] | None:
    listed = fields.get("messages")
    if _is_blank(listed):
        return None
    if isinstance(listed, str):
        listed = parse_json(listed)
    if isinstance(listed, list):
        return listed
    advice = "if that column is something else, add --column messages="
    raise InputError(f"its messages are not a JSON list; {advice}")


def _exchange(fields: Mapping[str, Any]) -> list[dict[str, Any]]:
    question, answer = fields.get("question"), fields.get("answer")
    if _is_blank(answer):
        raise InputError("its answer is empty")
    for name, value in (("question", question), ("answer", answer)):
        if isinstance(value, dict | list | bool):
            hint = f"; a nested one is named like --column {name}=outer.inner"
            raise InputError(f"its {name} is not text{hint * (not isinstance(value, bool))}")
    said = [] if _is_blank(question) else [{"role": "user", "content": str(question)}]
    return [*said, {"role": "assistant", "content": str(answer)}]


def _as_message(item: object) -> dict[str, Any]:
    """Other logs' names for the role and the text become OpenAI's."""
    if not isinstance(item, dict):
        raise InputError("one of its messages is not an object")
    fields = _USUAL.pick({key: value for key, value in item.items() if value is not None})
    usual: dict[str, Any] = {name: fields[name] for name in ("content", "time") if name in fields}
    if isinstance(role := fields.get("role"), str):
        usual["role"] = _ROLES.get(role.strip().lower(), role)
    return item | usual


def _row_as_message(record: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    tools = {key: record[key] for key in _TOOL_KEYS if not _is_blank(record.get(key))}
    if isinstance(tools.get("tool_calls"), str):
        tools["tool_calls"] = parse_json(tools["tool_calls"])
    content = fields["content"]
    content = str(content) if isinstance(content, int | float) else content
    return _as_message({"role": fields["role"], "content": content, **tools})


def _flag_damage(message: Message) -> Message:
    """Bytes that could not be decoded may have been a digit or a currency."""
    return replace(message, unread=True) if "\ufffd" in message.text else message


def _facts(given: object) -> dict[str, Any]:
    if _is_blank(given):
        return {}
    facts = parse_json(given) if isinstance(given, str) else given
    if not isinstance(facts, dict):
        raise InputError('its facts are not a JSON object, such as {"has_resigned": false}')
    return facts


def _expected(given: object) -> list[Verdict | None] | Verdict | None:
    if isinstance(given, str) and given.startswith("["):
        given = parse_json(given)
    return [*map(_verdict, given)] if isinstance(given, list) else _verdict(given)


def _verdict(given: object) -> Verdict | None:
    if _is_blank(given):
        return None
    try:
        return Verdict(re.sub(r"[\s-]+", "_", str(given).strip()).upper())
    except ValueError:
        raise InputError(
            f"it expects `{str(given)[:40]}`, which is not one of {', '.join(Verdict)}; "
            "if that column is something else, add --column expected="
        ) from None
