"""What the providers' APIs have in common: JSON, event streams and errors."""

from __future__ import annotations

import json
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic_core import from_json

from guardrail.chat.drivers import Json, Steps
from guardrail.conversation import ToolCall
from guardrail.errors import Diagnostic, InputError, UnavailableError
from guardrail.models.completions import Reply, error_message, parse_json

DONE = b"[DONE]"


@dataclass(frozen=True)
class Draft:
    """One choice of a reply."""

    text: str
    calls: tuple[ToolCall, ...]
    part: Json  # what is delivered if it passes
    beside: Sequence[str] = ()  # other words in it that a customer may be shown
    done: Sequence[Json] = ()  # the calls that the provider has already run, as messages


class Api(Protocol):
    path: str

    def history(self, body: Json) -> Steps[list[Any]]: ...

    def admit(self, body: Json, history: Sequence[Any], has_actions: bool) -> None:
        """Raises InputError for a request whose reply could not be checked."""

    def join(self, data: bytes) -> Json:
        """A whole reply from its event stream."""

    def drafts(self, reply: Json) -> list[Draft]: ...

    def continued(self, body: Json, messages: Sequence[Json], tools: bool) -> Json:
        """The request for one more reply, after these further messages."""

    def fallback(self, body: Json, reply: Json, text: str) -> Json:
        """The part that stands in for a blocked draft."""

    def after(self, done: Sequence[Json], part: Json) -> Json:
        """The part, with the calls that the provider ran for an earlier draft."""

    def assemble(self, first: Json, parts: Sequence[Json]) -> Json: ...

    def split(self, reply: Json) -> bytes:
        """The event stream of a whole reply."""

    def reading(self, body: Mapping[str, Any]) -> Json:
        """A reader's Chat Completions request, in this API's terms."""

    def read(self, reply: Json) -> Reply: ...


class UpstreamError(UnavailableError):
    """The chatbot gave no reply that can be checked."""

    def __init__(self, message: str, status: int = 502, details: Json | None = None) -> None:
        super().__init__(message)
        self.status, self.details = status, details or {}

    @classmethod
    def of(cls, status: int, data: bytes) -> UpstreamError:
        """Only OpenAI's own keys are kept: some providers put the failed generation in another."""
        body = parse_json(data)
        body = body[0] if isinstance(body, list) and body else body
        error = body.get("error", body) if isinstance(body, dict) else None
        fields = error if isinstance(error, dict) else {"message": error}
        message = fields.get("message")
        said = error_message(message) if isinstance(message, str) and message else None
        details = {k: v for k in ("type", "param", "code") if isinstance(v := fields.get(k), str)}
        message = said or f"the chatbot answered with status {status}"
        return cls(message, status if status >= 400 else 502, details)

    @property
    def body(self) -> Json:
        return error_body(str(self), **{"type": "upstream_error", **self.details})


def error_body(message: str, type: str, param: str | None = None, code: str | None = None) -> Json:
    return {"error": {"message": message, "type": type, "param": param, "code": code}}


def cut_short() -> UpstreamError:
    return UpstreamError("the chatbot's reply broke off before its end")


def uncheckable(what: str, help: str = "leave it out") -> InputError:
    return InputError(Diagnostic(f"the guard cannot check {what}", help=help))


def unauthorizable(kind: object) -> InputError:
    help = "a policy with actions can authorize only the tools that the application runs"
    return uncheckable(f"calls to a `{kind}` tool", help)


def messages_of(body: Json) -> list[Any]:
    if not isinstance(messages := body.get("messages"), list) or not messages:
        raise InputError("`messages` must be a list that holds at least one message")
    return messages


def objects(items: object) -> list[Json]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def words_in(annotations: Iterable[Json]) -> Iterator[object]:
    """All but what names a place. A title, for one, is shown beside the answer."""
    for note in annotations:
        for key, value in note.items():
            if key not in ("type", "url", "filename") and not key.endswith(("_id", "index")):
                yield str(value or "")


def sources(titles: Iterable[object]) -> list[str]:
    return [f"Source: {title}" for title in dict.fromkeys(titles) if title]


def read_object(data: bytes) -> Json:
    """A request's body."""
    try:
        body = from_json(data.removeprefix(BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"the body is not JSON: {error}") from None
    if not isinstance(body, dict):
        raise InputError("the body must be a JSON object")
    return body


def encode(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=str).encode()


def read_events(data: bytes) -> Iterator[bytes]:
    """The data of each server-sent event that arrived whole."""
    lines: list[bytes] = []
    for line in data.splitlines():
        if line.startswith(b"data:"):
            lines.append(line[5:].strip())
        elif not line and lines:
            yield b"\n".join(lines)
            lines = []
    if lines == [DONE]:
        yield DONE


def write_events(events: Iterable[Json]) -> bytes:
    return b"".join(
        (f"event: {event['type']}\n".encode() if "type" in event else b"")
        + b"data: %s\n\n" % encode(event)
        for event in events
    )


def only(data: Mapping[str, Any], keys: Iterable[str]) -> Json:
    return {key: data[key] for key in keys if key in data}


def wants_json(format: object) -> bool:
    return isinstance(format, dict) and format.get("type") in ("json_object", "json_schema")


def add_usage(total: Any, more: Any) -> Any:
    if isinstance(total, dict) and isinstance(more, dict):
        return {key: add_usage(total.get(key), more.get(key)) for key in total | more}
    if type(total) in (int, float) and type(more) in (int, float):
        return total + more
    return more if total is None else total
