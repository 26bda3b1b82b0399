"""OpenAI's Responses API."""

from __future__ import annotations

import json
import uuid
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from guardrail.chat import wire
from guardrail.chat.drivers import Json, Send, Steps
from guardrail.chat.feedback import without_feedback
from guardrail.chat.wire import Draft, UpstreamError, only
from guardrail.conversation import ToolCall, read_messages
from guardrail.english.markup import without_reasoning
from guardrail.errors import InputError
from guardrail.models.completions import Reply, reply_of

MAX_FETCHES = 500  # requests made to read one stored conversation

# Only known keys are delivered. Providers put unchecked words, such as reasoning, under their own.
_REPLY_KEYS = (
    "id", "object", "created_at", "completed_at", "status", "incomplete_details", "model",
    "instructions", "metadata", "parallel_tool_calls", "temperature", "top_p", "tool_choice",
    "tools", "max_output_tokens", "max_tool_calls", "previous_response_id", "prompt", "reasoning",
    "prompt_cache_key", "prompt_cache_retention", "safety_identifier", "service_tier", "store",
    "text", "truncation", "usage", "tool_usage", "user", "moderation", "background",
)  # fmt: skip
_WORDS = {"output_text": "text", "refusal": "refusal"}
_NO_CALLS = (
    "message", "reasoning", "compaction", "current_time_reminder", "reasoning_deadline",
    "configuration_update", "additional_tools",
)  # fmt: skip
_OFFERS_TOOLS = ("additional_tools", "configuration_update", "tool_search_output")
# The application has yet to act on these. Any other item is the provider's own, and has happened.
_PENDING = (
    "function_call", "custom_tool_call", "computer_call", "local_shell_call", "apply_patch_call",
    "mcp_approval_request",
)  # fmt: skip
_ARGUMENTS = {
    "function_call": ("response.function_call_arguments", "arguments"),
    "custom_tool_call": ("response.custom_tool_call_input", "input"),
}
# Stands for words of the user's that only the provider can see, so that nothing is assumed of them.
_UNSEEN = {"role": "user", "content": [{"type": "unseen"}]}


class Responses:
    path = "/responses"

    def admit(self, body: Json, history: Sequence[Any], has_actions: bool) -> None:
        if body.get("background"):
            raise wire.uncheckable("a `background` response")
        if body.get("conversation"):
            help = "the provider would keep blocked answers in it; use `previous_response_id`"
            raise wire.uncheckable("a reply in a stored `conversation`", help)
        if body.get("top_logprobs"):
            raise wire.uncheckable("the tokens in `top_logprobs`")
        if has_actions and body.get("prompt"):
            raise wire.uncheckable("the tools of a stored `prompt`", "send its text and tools")
        offers = [body, *(item for item in history if _kind(item) in _OFFERS_TOOLS)]
        for kind in (kind for offer in offers for kind in _tools(offer)) if has_actions else ():
            if kind not in ("function", "custom", "namespace"):
                raise wire.unauthorizable(kind)

    def history(self, body: Json) -> Steps[list[Any]]:
        items = _input(body)
        if any(_kind(item) == "item_reference" for item in items):
            raise wire.uncheckable("a conversation with an `item_reference`", "send the item")
        if previous := body.get("previous_response_id"):
            try:
                items = [*without_feedback((yield from _stored(previous))), *items]
            except (LookupError, TypeError, AttributeError, ValueError):
                raise UpstreamError("the stored conversation cannot be read") from None
        prompt = body.get("prompt")
        templated = isinstance(prompt, dict) and prompt.get("variables")
        return [_UNSEEN, *items] if templated else items

    def join(self, data: bytes) -> Json:
        items = []
        for text in wire.read_events(data):
            event = {} if text == wire.DONE else json.loads(text)
            if event.get("type") == "response.output_item.done":
                items.append(event["item"])
            elif event.get("type") in ("response.completed", "response.incomplete"):
                return {**event["response"], "output": event["response"].get("output") or items}
        raise wire.cut_short()

    def drafts(self, reply: Json) -> list[Draft]:
        if reply.get("status") not in (None, "completed", "incomplete"):
            raise wire.cut_short()
        goes_on = any(item["type"] in _PENDING for item in reply["output"])
        output = [_delivered(item, goes_on) for item in reply["output"]]
        messages = [item["content"] for item in output if item["type"] == "message"]
        # Parts are joined as the SDK's `output_text` joins them.
        text = "\n\n".join("".join(p[_WORDS[p["type"]]] for p in parts) for parts in messages)
        notes = [note for parts in messages for p in parts for note in p.get("annotations") or ()]
        used = [item for item in output if item["type"] not in _NO_CALLS]
        # A shell call is the provider's own only where its output follows.
        ran = {item.get("call_id") for item in used if item["type"].endswith("_output")}
        hosted = [
            item
            for item in used
            if item["type"] not in _PENDING
            and (item["type"] != "shell_call" or item.get("call_id") in ran)
        ]
        # When such an item is sent back, the API wants the reasoning that came before it.
        done = [
            item for item in output if item in hosted or (hosted and item["type"] == "reasoning")
        ]
        part = {**only(reply, _REPLY_KEYS), "error": None, "output": output}
        return [
            Draft(text, tuple(map(_call, used)), part, wire.sources(wire.words_in(notes)), done)
        ]

    def continued(self, body: Json, messages: Sequence[Json], tools: bool) -> Json:
        return (
            body
            | ({} if tools else {"tool_choice": "none"})
            | {"input": [*_input(body), *map(_item, messages)]}
        )

    def fallback(self, body: Json, reply: Json, text: str) -> Json:
        settings = body.get("text")
        if isinstance(settings, dict) and wire.wants_json(settings.get("format")):
            part: Json = {"type": "refusal", "refusal": text}
        else:
            part = {"type": "output_text", "text": text, "annotations": []}
        item = {"type": "message", "id": f"msg_{uuid.uuid4().hex}", "role": "assistant"}
        output = [item | {"status": "completed", "content": [part]}]
        ending = {"status": "completed", "incomplete_details": None, "error": None}
        return {**only(reply, _REPLY_KEYS), **ending, "output": output}

    def after(self, done: Sequence[Json], part: Json) -> Json:
        return part | {"output": [*done, *part["output"]]}

    def assemble(self, first: Json, parts: Sequence[Json]) -> Json:
        return parts[0]

    def split(self, reply: Json) -> bytes:
        begun: Json = reply | {"status": "in_progress", "output": [], "usage": None}
        events = [
            {"type": "response.created", "response": begun},
            {"type": "response.in_progress", "response": begun},
            *(event for place in enumerate(reply["output"]) for event in _item_events(*place)),
            {"type": f"response.{reply.get('status') or 'completed'}", "response": reply},
        ]
        return wire.write_events(e | {"sequence_number": n} for n, e in enumerate(events))

    def reading(self, body: Mapping[str, Any]) -> Json:
        request = {"model": body["model"], "input": [*map(_item, body["messages"])], "store": False}
        if format := body.get("response_format"):
            request["text"] = {"format": {"type": format["type"], **format.get("json_schema", {})}}
        return request

    def read(self, reply: Json) -> Reply:
        ending = "length" if reply.get("status") == "incomplete" else None
        return reply_of(self.drafts(reply)[0].text, ending, reply.get("usage") or {})


def _item(message: Json) -> Json:
    return {"type": "message", **message}  # llama.cpp needs the type of an assistant's


def _tools(offer: Json) -> Iterator[object]:
    """The kind of each tool, inside namespaces and updates too."""
    tools = offer.get("tools")
    listed = [tools.get("tools"), tools.get("add")] if isinstance(tools, dict) else [tools]
    for tool in (tool for each in listed for tool in wire.objects(each)):
        yield tool.get("type")
        yield from _tools(tool)


def _kind(item: object) -> object:
    if not isinstance(item, dict):
        return None
    return item.get("type") or ("message" if "role" in item else "item_reference")


def _input(body: Json) -> list[Any]:
    items = body.get("input") or []
    if not isinstance(items, str | list):
        raise InputError("`input` must be text or a list of items")
    return [{"role": "user", "content": items}] if isinstance(items, str) else items


def _stored(response_id: object) -> Steps[list[Json]]:
    """The items of a response and of those before it, oldest first."""
    turns: list[list[Json]] = []
    fetches = iter(range(MAX_FETCHES))

    def fetch(path: str, **query: str) -> Steps[Any]:
        if next(fetches, None) is None:
            raise wire.uncheckable("a stored conversation this long", "send its items as `input`")
        return json.loads((yield Send(path, query=query)))

    while response_id:
        if not isinstance(response_id, str) or not response_id.strip("."):
            raise InputError("`previous_response_id` is not the id of a response")
        path = f"/responses/{quote(response_id, safe='')}"
        response = yield from fetch(path)
        items: list[Json] = []
        page: Json = {"has_more": True}
        while page.get("has_more"):
            after = {"after": items[-1]["id"]} if items else {}
            page = yield from fetch(f"{path}/input_items", order="asc", limit="100", **after)
            items += page["data"]
        turns.append([*items, *response["output"]])
        response_id = response.get("previous_response_id")
    # A provider may list the items of earlier responses again.
    oldest_first = (item for turn in reversed(turns) for item in turn)
    return list({item.get("id") or id(item): item for item in oldest_first}.values())


def _delivered(item: Json, goes_on: bool) -> Json:
    if item["type"] == "reasoning":  # its words are unchecked, but a tool loop may need them back
        kept = ("type", "id", "status", "encrypted_content", *["content"] * goes_on)
        return {**only(item, kept), "summary": []}
    if item["type"] != "message":
        worded = any(item.get(key) for key in ("content", "text", "transcript"))
        if worded and item["type"] not in _NO_CALLS:
            raise UpstreamError("the chatbot's reply holds words in an item that cannot be checked")
        return item
    parts = [
        only(part, ("type", "annotations"))
        | {_WORDS[part["type"]]: without_reasoning(part[_WORDS[part["type"]]])}
        for part in item["content"]
        if part["type"] in _WORDS
    ]
    return {**only(item, ("type", "id", "role", "status", "phase")), "content": parts}


def _call(item: Json) -> ToolCall:
    """Any other use of a tool goes by its type, which a policy with actions will not list."""
    if item["type"] in _ARGUMENTS:
        return read_messages([item])[0].calls[0]
    return ToolCall(None, str(item["type"]), {})


def _item_events(index: int, item: Json) -> Iterator[Json]:
    place = {"output_index": index, "item_id": item.get("id")}
    added, inner = item, []
    if item["type"] == "message":
        added = item | {"content": [], "status": "in_progress"}
        for number, part in enumerate(item["content"]):
            inner += [event | {"content_index": number} for event in _part_events(part)]
    elif item["type"] in _ARGUMENTS:
        prefix, key = _ARGUMENTS[item["type"]]
        added = item | {key: ""}
        inner = [
            {"type": f"{prefix}.delta", "delta": item.get(key)},
            {"type": f"{prefix}.done", **only(item, ("name", key))},
        ]
    yield {"type": "response.output_item.added", "output_index": index, "item": added}
    yield from (event | place for event in inner)
    yield {"type": "response.output_item.done", "output_index": index, "item": item}


def _part_events(part: Json) -> list[Json]:
    kind, key = part["type"], _WORDS[part["type"]]
    extra: Json = {"logprobs": []} if kind == "output_text" else {}
    return [
        {"type": "response.content_part.added", "part": part | {key: ""}},
        {"type": f"response.{kind}.delta", "delta": part[key], **extra},
        {"type": f"response.{kind}.done", key: part[key], **extra},
        {"type": "response.content_part.done", "part": part},
    ]
