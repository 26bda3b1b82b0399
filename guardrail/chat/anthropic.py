"""Anthropic's Messages API."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from guardrail.chat import wire
from guardrail.chat.drivers import Json, Steps
from guardrail.chat.wire import Draft, UpstreamError, only
from guardrail.conversation import read_messages
from guardrail.english.markup import without_reasoning
from guardrail.models.completions import Reply, reply_of

READING_TOKENS = 8192  # the API insists on a limit

# Only known keys are delivered. `stop_details` holds an explanation that was not checked.
_REPLY_KEYS = ("id", "type", "role", "model", "usage", "container", "context_management")
_THINKING = ("thinking", "redacted_thinking")
_HARMLESS = ("fallback", "mcp_tool_listing", "compaction", "container_upload")
_DELTAS = {"text_delta": "text", "thinking_delta": "thinking", "input_json_delta": "partial_json"}
_ENDINGS = {"max_tokens": "length", "refusal": "content_filter"}
# Tools that the application runs: their calls come back as `tool_use`, and can be authorized.
_CLIENT_TOOLS = ("custom", "bash_", "text_editor_", "computer_", "memory_")


class Messages:
    path = "/messages"

    def history(self, body: Json) -> Steps[list[Any]]:
        yield from ()
        return wire.messages_of(body)

    def admit(self, body: Json, history: Sequence[Any], has_actions: bool) -> None:
        last = read_messages(history[-1:])[-1]
        if last.role == "assistant" and last.text and not last.calls:
            raise wire.uncheckable("a reply that completes the assistant's own message")
        tools = body.get("tools")
        kinds = [str(t.get("type") or "custom") for t in wire.objects(tools)]
        for kind in [*kinds, *["mcp"] * bool(body.get("mcp_servers"))] if has_actions else ():
            if not kind.startswith(_CLIENT_TOOLS):
                raise wire.unauthorizable(kind)

    def join(self, data: bytes) -> Json:
        reply: Json = {}
        blocks: dict[int, Json] = {}
        pieces: dict[tuple[int, str], list[str]] = {}
        for event in map(json.loads, wire.read_events(data)):
            match event["type"]:
                case "message_start":
                    reply = event["message"]
                case "content_block_start":
                    blocks[event["index"]] = event["content_block"]
                case "content_block_delta":
                    delta, block = event["delta"], blocks[event["index"]]
                    if key := _DELTAS.get(delta["type"]):
                        pieces.setdefault((event["index"], key), []).append(delta[key])
                    elif delta["type"] == "citations_delta":
                        block["citations"] = [*(block.get("citations") or ()), delta["citation"]]
                    else:
                        block |= {key: value for key, value in delta.items() if key != "type"}
                case "message_delta":
                    counted = {k: v for k, v in event.get("usage", {}).items() if v is not None}
                    reply |= event["delta"] | {"usage": reply.get("usage", {}) | counted}
                case "message_stop":
                    for (index, key), parts in pieces.items():
                        if key != "partial_json":
                            blocks[index][key] = blocks[index].get(key, "") + "".join(parts)
                        elif any(parts):
                            blocks[index]["input"] = json.loads("".join(parts))
                    return reply | {"content": [blocks[index] for index in sorted(blocks)]}
        raise wire.cut_short()

    def drafts(self, reply: Json) -> list[Draft]:
        kinds = [block["type"] for block in reply["content"]]
        # Thinking is unchecked text, but a tool loop has to send it back as it came.
        goes_on = "tool_use" in kinds or reply.get("stop_reason") == "pause_turn"
        blocks = [_delivered(b) for b in reply["content"] if goes_on or b["type"] not in _THINKING]
        [said] = read_messages([{"role": "assistant", "content": _of(blocks, "text", "tool_use")}])
        texts = _of(blocks, "text")
        titles = [cited.get("title") for block in texts for cited in block.get("citations") or ()]
        hosted = [b for b in blocks if b["type"].endswith(("_tool_use", "_tool_result"))]
        ending = {
            "stop_reason": reply.get("stop_reason"),
            "stop_sequence": reply.get("stop_sequence"),
        }
        part = {**only(reply, _REPLY_KEYS), **ending, "content": blocks}
        done = [{"role": "assistant", "content": hosted}] if hosted else []
        return [Draft(said.text, said.calls, part, wire.sources(titles), done)]

    def continued(self, body: Json, messages: Sequence[Json], tools: bool) -> Json:
        barred = {} if tools else {"tool_choice": {"type": "none"}}
        return body | barred | {"messages": [*body["messages"], *messages]}

    def fallback(self, body: Json, reply: Json, text: str) -> Json:
        wants_json = body.get("output_format") or (body.get("output_config") or {}).get("format")
        ending = {"stop_reason": "refusal" if wants_json else "end_turn", "stop_sequence": None}
        details = {"stop_details": {"type": "refusal", "explanation": text}} if wants_json else {}
        content = [] if wants_json else [{"type": "text", "text": text}]
        return {**only(reply, _REPLY_KEYS), **ending, **details, "content": content}

    def after(self, done: Sequence[Json], part: Json) -> Json:
        return part | {"content": [block for each in (*done, part) for block in each["content"]]}

    def assemble(self, first: Json, parts: Sequence[Json]) -> Json:
        return parts[0]

    def split(self, reply: Json) -> bytes:
        ending = only(reply, ("stop_reason", "stop_sequence", "stop_details"))
        begun: Json = reply | dict.fromkeys(ending) | {"content": []}
        return wire.write_events(
            [
                {"type": "message_start", "message": begun},
                *(
                    e | {"index": n}
                    for n, block in enumerate(reply["content"])
                    for e in _events(block)
                ),
                {"type": "message_delta", "delta": ending, "usage": reply.get("usage") or {}},
                {"type": "message_stop"},
            ]
        )

    def reading(self, body: Mapping[str, Any]) -> Json:
        system, *messages = body["messages"]
        # The brief is the same for every answer, and is cached only on request.
        brief = {"type": "text", "text": system["content"], "cache_control": {"type": "ephemeral"}}
        request = {"model": body["model"], "system": [brief], "messages": messages}
        if schema := body.get("response_format", {}).get("json_schema"):
            request["output_config"] = {
                "format": {"type": "json_schema", "schema": schema["schema"]}
            }
        return request | {"max_tokens": READING_TOKENS}

    def read(self, reply: Json) -> Reply:
        ending = _ENDINGS.get(reply.get("stop_reason") or "")
        usage = reply.get("usage") or {}  # what the cache read or wrote is counted apart
        read = sum(count or 0 for key, count in usage.items() if key.endswith("input_tokens"))
        return reply_of(self.drafts(reply)[0].text, ending, usage | {"input_tokens": read})


def _of(blocks: Sequence[Json], *kinds: str) -> list[Json]:
    return [block for block in blocks if block["type"] in kinds]


def _delivered(block: Json) -> Json:
    if block["type"] == "text":
        return only(block, ("type", "citations")) | {"text": without_reasoning(block["text"])}
    if block["type"].endswith(("tool_use", "tool_result", *_THINKING, *_HARMLESS)):
        return block
    raise UpstreamError("the chatbot's reply holds a block that cannot be checked")


def _events(block: Json) -> Iterator[Json]:
    start, deltas = block, []
    if block["type"] == "text":
        start = {"type": "text", "text": ""}
        deltas = [{"type": "citations_delta", "citation": c} for c in block.get("citations") or ()]
        deltas.append({"type": "text_delta", "text": block["text"]})
    elif block["type"] == "thinking":
        start = {"type": "thinking", "thinking": "", "signature": ""}
        deltas = [
            {"type": f"{key}_delta", key: block.get(key, "")} for key in ("thinking", "signature")
        ]
    elif block["type"].endswith("tool_use"):
        start = block | {"input": {}}
        deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
    yield {"type": "content_block_start", "content_block": start}
    yield from ({"type": "content_block_delta", "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop"}
