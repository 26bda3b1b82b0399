"""The Chat Completions format: what is sent, and what a response holds."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from guardrail.english.markup import without_reasoning
from guardrail.errors import UnavailableError

REJECTED = frozenset({400, 413, 422})  # for the reply's format, the request's length, or a bad key

_TOO_LONG = re.compile(r"(?i)status 413|context.{0,20}(?:length|size|window|too)|too long")
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    messages: Sequence[Mapping[str, str]]  # each with `role` and `content`
    schema: Mapping[str, Any]  # a strict JSON Schema for the reply
    sample: int = 0  # requests that differ only in this get independent replies

    def body(self, model: str) -> dict[str, Any]:
        # No `temperature`, `n` or token limit: newer models reject the first two, and endpoints
        # disagree on the name of the third.
        schema = {"name": "reply", "strict": True, "schema": self.schema}
        messages = [
            # Half a surrogate pair, as from a truncated emoji, cannot be sent as UTF-8.
            {**message, "content": message["content"].encode(errors="replace").decode()}
            for message in self.messages
        ]
        return {
            "model": model,
            "messages": messages,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }


@dataclass(frozen=True)
class Reply:
    text: str = ""  # without a code fence or a reasoning model's <think> block
    problem: str | None = None  # why there is no usable text, such as "the model refused"
    input_tokens: int = 0
    output_tokens: int = 0


class Rejected(UnavailableError):
    """The endpoint would not take a request as it was."""

    @property
    def as_reply(self) -> Reply | None:
        """Only its length is a fault of this one request, and no failure of the endpoint's."""
        return Reply(problem=f"the model {self}") if _TOO_LONG.search(str(self)) else None


class Formats:
    """Asks for a JSON Schema reply, else for any JSON, else in words alone; keeps what worked."""

    def __init__(self) -> None:
        self._skipped = 0

    def send(self, post: Callable[[Mapping[str, Any]], Reply], body: Mapping[str, Any]) -> Reply:
        plain = {key: value for key, value in body.items() if key != "response_format"}
        forms = [body, plain | {"response_format": {"type": "json_object"}}, plain]
        refusals = []
        for index in range(self._skipped, len(forms)):
            try:
                reply = post(forms[index])
            except Rejected as error:
                if error.as_reply:
                    return error.as_reply
                refusals.append(error)
            else:
                self._skipped = index
                return reply
        raise refusals[-1]


def error_message(body: object) -> str:
    """The endpoint's own words from an error body, which some send inside a list."""
    while inner := (
        (isinstance(body, dict) and (body.get("error") or body.get("message")))
        or (isinstance(body, list) and body and body[0])
    ):
        body = inner
    return " ".join(str(body).split())[:300]


def read_completion(body: Any) -> Reply:
    """The reply in a response body. Raises UnavailableError if it holds none."""
    try:
        choice = body["choices"][0]
        text, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        if not (body.get("error") or choice.get("error")):
            ending = "content_filter" if refusal else choice.get("finish_reason")
            return reply_of(text, ending, body.get("usage") or {})
    except (LookupError, TypeError, AttributeError, ValueError):
        pass
    said = "" if body is None else f": {error_message(body)}"
    raise UnavailableError(f"sent something other than a chat completion{said}")


def reply_of(text: str, ending: object, usage: Mapping[str, Any]) -> Reply:
    """`ending` is a `finish_reason`. `usage` may be in any provider's terms."""
    tokens = [
        int(usage.get(key) or usage.get(other) or 0)
        for key, other in (
            ("prompt_tokens", "input_tokens"),
            ("completion_tokens", "output_tokens"),
        )
    ]
    if ending == "content_filter":
        return Reply("", "the model refused", *tokens)
    if ending == "length":
        return Reply("", "the model's reply was cut off", *tokens)
    if not (text := without_reasoning(text).strip()):
        return Reply("", "the model's reply was empty", *tokens)
    fenced = _FENCED.fullmatch(text)
    return Reply(fenced[1].strip() if fenced else text, None, *tokens)


def parse_json(data: str | bytes) -> Any:
    """The value, or None if this is not JSON."""
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None
