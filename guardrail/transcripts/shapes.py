"""One small reader for each shape of record, chosen by its keys."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from guardrail.conversation import parse_json, role_of
from guardrail.english.markup import to_plain
from guardrail.errors import InputError
from guardrail.transcripts.columns import USUAL, Columns, is_private, shown, structured
from guardrail.transcripts.payloads import Item, as_messages, messages_in
from guardrail.transcripts.records import is_blank

Record: TypeAlias = Mapping[str, Any]

_TEXTS = ("question", "answer", "messages", "content")
_TOOL_KEYS = ("tool_calls", "function_call", "tool_call_id", "name")
_UNSEEN = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context")
_CITATION = re.compile("\ue200(?:cite|filecite)[^\ue200\ue201]*\ue201")
_CHAT_LINE = re.compile(r"^\(\d\d?:\d\d:\d\d(?: [AP]M)?\) (?:\*{3}|([^:\n]{1,100}):)", re.M)
_ENCODED = re.compile(r'".*"|null')  # a table of Langfuse's has even plain text as JSON
_NOT_TEXT = {"type": "file"}
_MODEL_CALL = 2  # the level of a model's call within a trace; 0 is the trace, and 1 its root step


@dataclass
class Said:
    items: list[Item] = field(default_factory=list)
    listed: bool = True
    repeats: int = 0  # how many of the first items are history, with records of their own
    conversation: Any = None  # set where the record is one part of it


def read_shape(record: Record, fields: Mapping[str, Any], columns: Columns) -> Said:
    named = {name: fields.get(name) for name in _TEXTS if name in columns.named}
    if "inputs" in record and record.keys() & {"outputs", "run_type"} and "messages" not in named:
        return _langsmith(record, named)
    if not named and (said := _export(record, fields)):
        return said
    columns.refuse_rivals(record, "question", "answer", "content")
    if not is_blank(listed := structured(fields.get("messages"))):
        if not isinstance(listed, list):
            advice = "if that column is something else, add --column messages="
            raise InputError(f"its messages are not a JSON list; {advice}")
        last = [] if is_blank(fields.get("answer")) else _pair(record, fields).items
        return Said(as_messages(listed) + last)
    if is_row(fields):
        return _row(record, fields)
    if "answer" not in fields:
        raise InputError(columns.missing(record))
    return _pair(record, fields)


def _export(record: Record, fields: Mapping[str, Any]) -> Said | None:
    match record:
        case _ if is_decision(record):
            items = as_messages(record["messages"])
            return Said(items, repeats=len(items) - 1)
        case {"messages_digest": _}:
            raise InputError("is a decision that was logged without its words")
        case {"mapping": dict()}:
            return _chatgpt(record)
        case {"source": dict(), "conversation_parts": _}:
            return _intercom(record)
        case {"comments": [{"author_id": _}, *_]}:
            return _zendesk(record)
        case {"schemaType": "ModelInvocationLog"}:
            return _bedrock(record)
        case {"choices": [{"message": _}, *_]}:
            return _stored_completion(record)
        case {"input": _, "output": _} if "answer" not in record and not fields.get("messages"):
            return _langfuse(record, fields)
    return None


def is_decision(record: Record) -> bool:
    return record.keys() >= {"request", "result", "messages"}


def is_row(fields: Mapping[str, Any]) -> bool:
    """Whether a record is a single message."""
    return "answer" not in fields and "role" in fields and "content" in fields


def steps(record: Record) -> Iterator[tuple[Record, tuple[str, int] | None]]:
    """The record and the steps inside it that may hold an answer, each with its trace and level."""
    match record:
        case {"message": str(event)} if '"ModelInvocationLog"' in event:  # as CloudWatch keeps it
            yield (inner if isinstance(inner := structured(event), dict) else record), None
        case {"trace": dict(trace)} if "observations" in record:
            yield from steps({**trace, "observations": record["observations"]})
        case {"input": _, "output": _} | {"inputs": _, "outputs": _} | {"run_type": _}:
            trace = _first(record, "trace_id", "traceId")
            parent = _first(record, "parent_run_id", "parent_observation_id", "parentObservationId")
            if record.get("type") == "GENERATION" or (parent and record.get("run_type") == "llm"):
                yield record, (str(trace or parent), _MODEL_CALL)
            elif not parent:
                yield record, (str(trace or record.get("id")), int(bool(trace)))
            inner = _first(record, "observations", "child_runs")
            for step in inner if isinstance(inner, list) else ():
                yield from steps(step) if isinstance(step, dict) else ()
        case {"traceId": _, "dataType": _} | {"trace_id": _, "data_type": _}:
            pass  # a score, which every export of Langfuse's has beside its traces
        case _:
            yield record, None


def _first(record: Record, *keys: str) -> Any:
    return next((record[key] for key in keys if record.get(key)), None)


def _exchange(asked: list[Item], answered: list[Item], conversation: Any = None) -> Said:
    """One call of a model or an application. Only what it added is an answer."""
    if not answered:
        raise InputError("its answer is empty")
    turns = [n for n, item in enumerate(answered, 1) if _is_customers(item)]
    if turns:  # an agent returns its whole state
        return Said(answered, repeats=turns[-1])
    if any(role_of(item.get("role")) == "assistant" for item in asked):
        return Said(asked + answered, repeats=len(asked))
    return Said(asked + answered, listed=False, conversation=conversation)


def _is_customers(item: Item) -> bool:
    blocks = item.get("content") if isinstance(item.get("content"), list) else None
    results = blocks and all(isinstance(b, dict) and "tool_use_id" in b for b in blocks)
    return role_of(item.get("role")) == "user" and not results


def _pair(record: Record, fields: Mapping[str, Any]) -> Said:
    request = structured(record.get("request"))
    asked = fields.get("question", request if isinstance(request, dict) else None)
    answered = messages_in(fields.get("answer"), "assistant")
    return _exchange(messages_in(asked, "user"), answered, fields.get("conversation"))


def _row(record: Record, fields: Mapping[str, Any]) -> Said:
    tools = {key: structured(record[key]) for key in _TOOL_KEYS if not is_blank(record.get(key))}
    content = fields["content"]
    content = str(content) if isinstance(content, int | float) else content
    items = [] if is_private(record) else [{"role": fields["role"], "content": content, **tools}]
    return Said(as_messages(items), listed=False, conversation=fields.get("conversation"))


def _langfuse(record: Record, fields: Mapping[str, Any]) -> Said:
    USUAL.refuse_rivals({key: value for key, value in record.items() if value}, *_TEXTS[:2])
    session = None if record.get("type") == "GENERATION" else fields.get("conversation")
    asked, answered = (
        parse_json(value) if isinstance(value, str) and _ENCODED.fullmatch(value) else value
        for value in (record["input"], record["output"])
    )
    return _exchange(messages_in(asked, "user"), messages_in(answered, "assistant", True), session)


def _langsmith(record: Record, named: Mapping[str, Any]) -> Said:
    # Its own `session_id` is the project's, which all customers share.
    metadata = (structured(record.get("extra")) or {}).get("metadata") or {}
    thread = None if record.get("parent_run_id") else USUAL.pick(metadata).get("conversation")
    answered = messages_in(named.get("answer", record.get("outputs")), "assistant", True)
    return _exchange(messages_in(named.get("question", record["inputs"]), "user"), answered, thread)


def _stored_completion(record: Record) -> Said:
    asked = structured(_first(record, "messages", "input_messages", "input", "request"))
    asked = asked.get("data", asked) if isinstance(asked, dict) else asked
    items = [
        item | {"content": item["content_parts"]} if item.get("content_parts") else item
        for item in messages_in(asked, "user")
    ]
    return _exchange(items, messages_in(record, "assistant"))


def _bedrock(record: Record) -> Said:
    bodies = {**record.get("input", {}), **record.get("output", {})}
    if elsewhere := _first(bodies, "inputBodyS3Path", "outputBodyS3Path"):
        raise InputError(f"its body was too large for the log, and is at {elsewhere}")
    request, reply = bodies.get("inputBodyJson") or {}, bodies.get("outputBodyJson")
    if "messages" not in request:  # in a bare prompt, instructions would pass for the customer's
        raise InputError(f"its request has no `messages`, only {shown(request)}")
    if isinstance(reply, list):
        reply = {"role": "assistant", "content": _streamed(reply)}
    return _exchange(as_messages(request["messages"]), messages_in(reply, "assistant", True))


def _streamed(events: list[Any]) -> list[Item]:
    blocks: list[Item] = []
    for event in events:
        match _first(event, "contentBlockStart", "contentBlockDelta") or event:
            case {"content_block": {"type": "tool_use"} as call} | {"start": {"toolUse": call}}:
                id = call.get("id", call.get("toolUseId"))
                blocks.append({"type": "tool_use", "id": id, "name": call["name"], "input": ""})
            case {"delta": {"partial_json": more} | {"toolUse": {"input": more}}}:
                blocks[-1]["input"] += more
            case {"delta": {"text": str(more)}} | {"choices": [{"delta": {"content": str(more)}}]}:
                blocks += [] if blocks and "text" in blocks[-1] else [{"text": ""}]
                blocks[-1]["text"] += more
    return blocks


def _chatgpt(record: Record) -> Said:
    """Regenerating and editing make a tree. The branch that was shown ends at `current_node`."""
    nodes = dict(record["mapping"])
    at, branch = record.get("current_node") or next(reversed(nodes)), []
    if at not in nodes:
        raise InputError("its `current_node` is not in its `mapping`")
    while node := nodes.pop(at, None):
        branch.append(node.get("message"))
        at = node.get("parent")
    return Said([item for message in reversed(branch) if message for item in _shown(message)])


def _shown(message: Record) -> Iterator[Item]:
    content, author = message["content"], message["author"]
    hidden = (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
    if hidden or content.get("content_type") in _UNSEEN:
        return
    parts = content.get("parts") or [_first(content, "text", "result") or ""]
    parts = [_CITATION.sub("", part) if isinstance(part, str) else part for part in parts]
    item = {"role": author["role"], "time": message.get("create_time")}
    if (tool := message.get("recipient") or "all") != "all" and author["role"] == "assistant":
        yield item | {"tool_calls": [{"id": tool, "name": tool, "arguments": parts[0]}]}
    else:
        parts = [{"text": part} if isinstance(part, str) else part for part in parts]
        yield item | {"content": parts, "tool_call_id": author.get("name")}


def _intercom(record: Record) -> Said:
    opening = {"created_at": record.get("created_at"), **record["source"]}
    parts = record["conversation_parts"]
    parts = parts["conversation_parts"] if isinstance(parts, dict) else parts
    posts = (opening, *parts)
    return _posted(
        (post, role_of((post.get("author") or {}).get("type")) == "user") for post in posts
    )


def _zendesk(record: Record) -> Said:
    ticket, comments = record.get("ticket") or record, record["comments"]
    people = [*(record.get("users") or ()), *(ticket.get("collaborator") or ())]
    customers = {str(person["id"]) for person in people if person.get("role") == "end-user"}
    people.append(ticket.get("requester") or {"id": ticket.get("requester_id")})
    customers |= {str(id) for id in [people[-1].get("id")] if id}
    names = {person.get("name") for person in people if str(person.get("id")) in customers}
    public = [comment for comment in comments if not is_private(comment)]
    public.sort(key=lambda comment: comment.get("created_at") or "")
    customers = customers or {str(comment["author_id"]) for comment in public[:1]}
    posts: list[tuple[Record, bool]] = []
    for comment in public:
        # A live chat is pasted into its ticket as one comment, with both sides in it.
        _, *lines = _CHAT_LINE.split(comment.get("body") or "")
        if lines and names.isdisjoint(lines[::2]):
            raise InputError("holds a chat in which no speaker has the requester's name")
        said = zip(lines[::2], lines[1::2], strict=True)
        dated = {"created_at": comment.get("created_at")}
        chat = [(dated | {"body": text}, name in names) for name, text in said if name]
        posts += chat or [(comment, str(comment["author_id"]) in customers)]
    return _posted(posts)


def _posted(posts: Iterable[tuple[Record, bool]]) -> Said:
    """A help desk's posts, each with whether the customer wrote it."""
    items = []
    for post, by_customer in posts:
        body = _first(post, "html_body", "body", "plain_body")
        blocks = [{"text": to_plain(body).text.strip()}] if body else []
        if by_customer and (post.get("attachments") or post.get("redacted") or "<img" in str(body)):
            blocks.append(_NOT_TEXT)
        if blocks and not is_private(post):
            role = "user" if by_customer else "assistant"
            items.append({"role": role, "content": blocks, "time": post.get("created_at")})
    return Said(items)
