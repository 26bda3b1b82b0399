"""OpenAI's Chat Completions API."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from guardrail.chat import wire
from guardrail.chat.drivers import Json, Steps
from guardrail.chat.wire import Draft, only
from guardrail.conversation import read_messages
from guardrail.english.markup import without_reasoning
from guardrail.models.completions import Reply, parse_json, read_completion

# Only known keys are delivered. Providers put unchecked words, such as reasoning, under their own.
_HEADING = ("id", "created", "model", "system_fingerprint", "service_tier")
_REPLY_KEYS = (*_HEADING, "usage", "metadata", "moderation")
_MESSAGE_KEYS = ("refusal", "annotations", "tool_calls", "function_call")
# Unchecked text, which some providers need sent back with the results of the calls that follow it.
_REASONING_TEXTS = ("reasoning", "reasoning_content")
_REASONING_LISTS = ("reasoning_details", "thinking_blocks")


class ChatCompletions:
    path = "/chat/completions"

    def admit(self, body: Json, history: Sequence[Any], has_actions: bool) -> None:
        if body.get("audio") or body.get("modalities") not in (None, ["text"]):
            raise wire.uncheckable("audio", "ask for text, and turn the checked text into speech")
        if body.get("logprobs") or body.get("top_logprobs"):
            raise wire.uncheckable("the tokens in `logprobs`")

    def history(self, body: Json) -> Steps[list[Any]]:
        yield from ()
        return wire.messages_of(body)

    def join(self, data: bytes) -> Json:
        reply: Json = {}
        choices: dict[int, _Choice] = {}
        ended = False
        for event in wire.read_events(data):
            if ended := event == wire.DONE:
                break
            chunk = json.loads(event)
            if chunk.get("error"):
                raise wire.cut_short()
            reply |= {key: value for key, value in only(chunk, _REPLY_KEYS).items() if value}
            for piece in chunk.get("choices") or ():
                choices.setdefault(piece.get("index") or 0, _Choice()).add(piece)
        if not ended and not (choices and all(c.finish_reason for c in choices.values())):
            raise wire.cut_short()
        return reply | {"choices": [choices[index].whole() for index in sorted(choices)]}

    def drafts(self, reply: Json) -> list[Draft]:
        return [_draft(choice) for choice in reply["choices"]]

    def continued(self, body: Json, messages: Sequence[Json], tools: bool) -> Json:
        rest = {key: value for key, value in body.items() if key != "n"}
        return rest | {"messages": [*body["messages"], *messages]}

    def fallback(self, body: Json, reply: Json, text: str) -> Json:
        # A caller that parses the content as JSON expects plain words to come as a refusal.
        key = "refusal" if wire.wants_json(body.get("response_format")) else "content"
        message = {"role": "assistant", "content": None, key: text}
        return {"message": message, "finish_reason": "stop"}

    def after(self, done: Sequence[Json], part: Json) -> Json:
        return part

    def assemble(self, first: Json, parts: Sequence[Json]) -> Json:
        choices = [{"index": index, "logprobs": None, **part} for index, part in enumerate(parts)]
        return {**only(first, _REPLY_KEYS), "object": "chat.completion", "choices": choices}

    def split(self, reply: Json) -> bytes:
        heading = {**only(reply, (*_HEADING, "guardrail")), "object": "chat.completion.chunk"}
        chunks = []
        for choice in reply["choices"]:
            delta = {key: value for key, value in choice["message"].items() if value is not None}
            if calls := delta.get("tool_calls"):
                delta["tool_calls"] = [call | {"index": index} for index, call in enumerate(calls)]
            if details := delta.get("reasoning_details"):  # the SDK's helper needs each numbered
                delta["reasoning_details"] = [{"index": n} | d for n, d in enumerate(details)]
            # The SDK's stream helper takes the first delta as the message that the rest add to.
            role = {"role": delta.pop("role")}
            for piece, reason in ((role, None), (delta, None), ({}, choice["finish_reason"])):
                part = {"index": choice["index"], "delta": piece, "finish_reason": reason}
                chunks.append(heading | {"choices": [part]})
        if reply.get("usage"):
            chunks.append(heading | {"choices": [], "usage": reply["usage"]})
        return wire.write_events(chunks) + b"data: [DONE]\n\n"

    def reading(self, body: Mapping[str, Any]) -> Json:
        return dict(body)

    def read(self, reply: Json) -> Reply:
        return read_completion(reply)


def _draft(choice: Json) -> Draft:
    said = choice["message"]
    content = _text(said.get("content"))
    message = {"role": "assistant", "content": content and without_reasoning(content)}
    message |= only(said, _MESSAGE_KEYS)
    if said.get("tool_calls"):
        message |= only(said, (*_REASONING_TEXTS, *_REASONING_LISTS))
    notes = [note.get(note.get("type")) or note for note in said.get("annotations") or ()]
    text = "\n\n".join(filter(None, [message["content"], said.get("refusal")]))
    part = {"message": message, "finish_reason": choice.get("finish_reason") or "stop"}
    return Draft(text, read_messages([message])[0].calls, part, wire.sources(wire.words_in(notes)))


def _text(content: Any) -> str | None:
    """Some providers send a list of parts, with their reasoning among them."""
    if content is None or isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")


def _extend(blocks: list[Json], piece: Json) -> None:
    """A block of reasoning comes in pieces, and ends with its signature."""
    last = blocks[-1] if blocks else {}
    alike = all(last.get(key) == piece.get(key) for key in ("type", "index"))
    if not last or not alike or last.get("signature") or last.get("data"):
        blocks.append(dict(piece))
        return
    for key, value in piece.items():
        if value:
            last[key] = (
                (last.get(key) or "") + value if key in ("text", "thinking", "summary") else value
            )


class _Call:
    def __init__(self) -> None:
        self._fields: Json = {}
        self._inner: dict[str, dict[str, list[str]]] = {}

    def goes_on_in(self, delta: Json) -> bool:
        """Some providers give every call the index 0, or none, and some no id either."""
        if delta.get("id"):
            return self._fields.get("id") in (None, delta["id"])
        new, own = delta.get("function") or {}, self._inner.get("function", {})
        opens = new.get("name") and (new.get("arguments") or "").startswith("{")
        return not opens or parse_json("".join(own.get("arguments", ()))) is None

    def add(self, delta: Json) -> None:
        for key, value in delta.items():
            if key in ("function", "custom") and value:
                for name, piece in value.items():
                    pieces = self._inner.setdefault(key, {}).setdefault(name, [])
                    if piece and (name != "name" or pieces != [piece]):  # some repeat the name
                        pieces.append(piece)
            elif key != "index" and value:
                self._fields[key] = value

    def whole(self) -> Json:
        return self._fields | {
            key: {name: "".join(pieces) for name, pieces in inner.items()}
            for key, inner in self._inner.items()
        }


class _Choice:
    """A choice, put together from its deltas."""

    def __init__(self) -> None:
        self.finish_reason: str | None = None
        self._texts: dict[str, list[str]] = {}
        self._annotations: list[Json] = []
        self._calls: list[_Call] = []
        self._latest: dict[object, _Call] = {}  # by index
        self._lists: dict[str, list[Json]] = {}
        self._function = _Call()

    def add(self, piece: Json) -> None:
        self.finish_reason = piece.get("finish_reason") or self.finish_reason
        delta = piece.get("delta") or {}
        for key in ("content", "refusal", *_REASONING_TEXTS):
            if text := _text(delta.get(key)):
                self._texts.setdefault(key, []).append(text)
        self._annotations += delta.get("annotations") or ()
        self._function.add({"function": delta.get("function_call")})
        for call in delta.get("tool_calls") or ():
            latest = self._latest.get(call.get("index"))
            if latest is None or not latest.goes_on_in(call):
                latest = self._latest[call.get("index")] = _Call()
                self._calls.append(latest)
            latest.add(call)
        for key in _REASONING_LISTS:
            for block in delta.get(key) or ():
                _extend(self._lists.setdefault(key, []), block)

    def whole(self) -> Json:
        message = {
            **{key: "".join(texts) for key, texts in self._texts.items()},
            **self._lists,
            "annotations": self._annotations or None,
            "tool_calls": [call.whole() for call in self._calls] or None,
            "function_call": self._function.whole().get("function"),
        }
        return {"message": message, "finish_reason": self.finish_reason}
