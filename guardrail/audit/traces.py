"""OpenTelemetry GenAI spans, in OTLP JSON, as conversations."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from guardrail.audit.episodes import MODEL_CALL, Episode
from guardrail.conversation import Message, ToolCall, parse_json

_MODEL_OPERATIONS = ("chat", "text_completion", "generate_content")
_FAILED = ("error", "failed", "failure")
_ARGUMENT = "tool.arguments."
_MALFORMED = (AttributeError, KeyError, TypeError, ValueError, OverflowError, OSError)


@dataclass
class _Use:
    """A tool call, from the span that ran it or from the model's request for it."""

    call: ToolCall
    result: str | None = None
    failed: bool = False


@dataclass
class _Span:
    id: str
    start: int  # nanoseconds
    time: datetime | None
    parent: str
    ran: _Use | None = None
    usage: dict[str, Any] | None = None  # set for a model's span
    answer: str | None = None  # None where the content was not recorded
    requests: list[_Use] = field(default_factory=list)


@dataclass
class _Trace:
    origin: str
    conversation: str | None = None
    agent: str | None = None  # the span of an agent's run
    spans: dict[str, _Span] = field(default_factory=dict)
    responses: dict[str | None, str] = field(default_factory=dict)  # as the model was shown them


def is_trace(data: object) -> bool:
    return isinstance(data, Mapping) and ("resourceSpans" in data or "resource_spans" in data)


class Traces:
    """Exporters split a trace between batches, so episodes come only once all are added."""

    def __init__(self, model_calls: bool) -> None:
        self._model_calls = model_calls
        self._traces: dict[str, _Trace] = {}
        self._gaps: list[Episode] = []
        self._unused: str | None = None

    def add(self, data: Mapping[str, Any], origin: str) -> None:
        self._unused = self._unused or origin
        try:
            spans = [
                span
                for resource in _field(data, "resourceSpans", "resource_spans") or []
                for scope in _field(resource, "scopeSpans", "scope_spans") or []
                for span in scope.get("spans") or []
            ]
        except _MALFORMED:
            return self._gap(origin, None, "This is not OTLP JSON: its spans cannot be found.")
        for number, span in enumerate(spans, 1):
            try:
                self._add_span(span, origin)
            except (*_MALFORMED, RecursionError):
                name = _field(span, "spanId", "span_id") if isinstance(span, Mapping) else None
                self._gap(origin, name and str(name), f"Span {number} is not a valid OTLP span.")
        return None

    def episodes(self) -> Iterator[Episode]:
        if self._unused and not self._gaps and not any(t.spans for t in self._traces.values()):
            self._gap(self._unused, None, "No span is a GenAI model call or tool call.")
        yield from self._gaps
        conversations: dict[str, list[_Trace]] = defaultdict(list)
        for id, trace in self._traces.items():
            conversations[trace.conversation or id].append(trace)
        for id, traces in conversations.items():
            if any(trace.spans or trace.agent for trace in traces):
                yield self._episode(id, traces)

    def _gap(self, origin: str, span: str | None, text: str) -> None:
        self._gaps.append(Episode(origin, origin, gaps=[(span, text)]))

    def _add_span(self, raw: Mapping[str, Any], origin: str) -> None:
        attributes = _attributes(raw.get("attributes"))
        operation = attributes.get("gen_ai.operation.name")
        is_tool, is_model = _is_tool(raw, attributes), _is_model_call(attributes)
        if not (is_tool or is_model) and not any(key.startswith("gen_ai.") for key in attributes):
            return
        trace_id, span_id = _field(raw, "traceId", "trace_id"), _field(raw, "spanId", "span_id")
        if not trace_id or not span_id:
            raise ValueError("a span needs both of its ids")
        trace = self._traces.setdefault(str(trace_id), _Trace(origin))
        if conversation := attributes.get("gen_ai.conversation.id"):
            trace.conversation = str(conversation)
        start = int(_field(raw, "startTimeUnixNano", "start_time_unix_nano") or 0)
        time = datetime.fromtimestamp(start // 10**9, UTC) if start else None
        span = _Span(str(span_id), start, time, str(_field(raw, "parentSpanId", "parent_span_id")))
        if is_tool:
            span.ran = _use(raw, attributes)
        elif is_model:
            _read_model_call(span, attributes, trace.responses)
        else:
            trace.agent = span.id if operation == "invoke_agent" else trace.agent
            return
        trace.spans[span.id] = span

    def _episode(self, id: str, traces: list[_Trace]) -> Episode:
        episode = Episode(id, traces[0].origin)
        for trace in traces:
            _reconcile(trace)
            if trace.agent and not trace.spans:
                episode.gaps.append((trace.agent, "The agent's run has no model or tool spans."))
        spans = sorted((s for t in traces for s in t.spans.values()), key=lambda span: span.start)
        if silent := [span for span in spans if span.usage is not None and span.answer is None]:
            more = f", here and in {len(silent) - 1} more" * (len(silent) > 1)
            text = f"The model's output was not recorded in `gen_ai.output.messages`{more}."
            episode.gaps.append((silent[0].id, text))
        for position, span in enumerate(spans):
            episode.spans[position] = span.id
            if span.time:
                episode.times[position] = span.time
            episode.messages += (replace(m, position=position) for m in self._messages(span))
        return episode

    def _messages(self, span: _Span) -> Iterator[Message]:
        if span.usage is not None and self._model_calls:
            yield from _exchange(_Use(ToolCall(span.id, MODEL_CALL, span.usage or None), ""))
        if span.answer:
            yield Message("assistant", span.answer)
        if span.ran:  # it ran, even if what it returned was not recorded
            yield from _exchange(replace(span.ran, result=span.ran.result or ""))
        for request in span.requests:
            yield from _exchange(request)


def _exchange(use: _Use) -> Iterator[Message]:
    yield Message("assistant", calls=(use.call,))
    if use.result is not None:
        yield Message("tool", use.result, answers=use.call, failed=use.failed)


def _reconcile(trace: _Trace) -> None:
    """One call may show as a request and as a span. Each fills in what the other lacks."""
    waiting: dict[str | None, list[tuple[_Span, _Use]]] = defaultdict(list)
    for span in sorted(trace.spans.values(), key=lambda span: span.start):
        for request in span.requests:
            request.result = trace.responses.get(request.call.id) if request.call.id else None
            waiting[request.call.name].append((span, request))
        if (ran := span.ran) is None:
            continue
        outer = trace.spans[span.parent].ran if span.parent in trace.spans else None
        if outer and outer is not ran and outer.call == replace(ran.call, id=outer.call.id):
            outer.failed, span.ran = (
                outer.failed or ran.failed,
                None,
            )  # a client's span and a server's
            continue
        for index, (asker, request) in enumerate(waiting[ran.call.name]):
            by_id = ran.call.id is not None and request.call.id is not None
            alike = ran.call.arguments in (None, request.call.arguments)
            if ran.call.id == request.call.id if by_id else alike:
                del waiting[ran.call.name][index]
                asker.requests = [other for other in asker.requests if other is not request]
                if ran.call.arguments is None:
                    ran.call = replace(ran.call, arguments=request.call.arguments)
                ran.result = request.result if ran.result is None else ran.result
                break


def _field(data: Mapping[str, Any], *names: str) -> Any:
    return next((data[name] for name in names if data.get(name) is not None), None)


def _attributes(pairs: Any) -> dict[str, Any]:
    return {str(pair["key"]): _value(pair.get("value") or {}) for pair in pairs or []}


def _value(wrapped: Mapping[str, Any]) -> Any:
    for kind, value in wrapped.items():
        match kind.replace("_v", "V"):
            case "intValue":
                return int(value)
            case "doubleValue":
                return float(value)
            case "arrayValue":
                return [_value(item) for item in value.get("values") or []]
            case "kvlistValue":
                return _attributes(value.get("values"))
        return value
    return None


def _parsed(value: Any) -> Any:
    """Structured attributes may be recorded as JSON text."""
    return parse_json(value) if isinstance(value, str) else value


def _text(value: Any) -> str | None:
    return value if isinstance(value, str | None) else json.dumps(value)


def _is_tool(raw: Mapping[str, Any], attributes: Mapping[str, Any]) -> bool:
    if operation := attributes.get("gen_ai.operation.name"):
        return bool(operation == "execute_tool")
    kind = _field(attributes, "openinference.span.kind", "traceloop.span.kind")
    named = str(raw.get("name")).startswith("execute_tool ")
    return named or "gen_ai.tool.name" in attributes or str(kind).lower() == "tool"


def _is_model_call(attributes: Mapping[str, Any]) -> bool:
    if operation := attributes.get("gen_ai.operation.name"):
        return operation in _MODEL_OPERATIONS
    kind = attributes.get("openinference.span.kind")
    return "gen_ai.request.model" in attributes or kind == "LLM"


def _use(raw: Mapping[str, Any], attributes: Mapping[str, Any]) -> _Use:
    id = attributes.get("gen_ai.tool.call.id")
    arguments = _parsed(_field(attributes, "gen_ai.tool.call.arguments", "input.value"))
    if isinstance(arguments, Mapping) and {"input_str", "inputs"} <= arguments.keys():
        # LangChain's callback, as OpenLLMetry records it.
        id = id or (arguments.get("kwargs") or {}).get("tool_call_id")
        arguments = arguments["inputs"]
    if not isinstance(arguments, Mapping):
        flat = (key for key in attributes if key.startswith(_ARGUMENT))
        arguments = {key.removeprefix(_ARGUMENT): attributes[key] for key in flat} or None
    result = _field(attributes, "gen_ai.tool.call.result", "output.value")
    statuses = [attributes.get("gen_ai.task.status"), attributes.get("tool.result.status")]
    match _parsed(result):
        case {"output": {"lc": _, "kwargs": {"content": content} as message}}:
            result = content
            statuses.append(message.get("status"))
    failed = (
        (raw.get("status") or {}).get("code") in (2, "2", "STATUS_CODE_ERROR")
        or "error.type" in attributes
        or any(str(status).lower() in _FAILED for status in statuses)
    )
    name = _field(attributes, "gen_ai.tool.name", "tool.name", "traceloop.entity.name")
    name = name or str(raw.get("name")).partition("execute_tool ")[2] or None
    if failed and result is None:
        result = (raw.get("status") or {}).get("message") or attributes.get("error.type")
    return _Use(ToolCall(_text(id), _text(name), arguments), _text(result), failed)


def _read_model_call(
    span: _Span, attributes: Mapping[str, Any], responses: dict[str | None, str]
) -> None:
    usage = {
        "input_tokens": _field(
            attributes, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"
        ),
        "output_tokens": _field(
            attributes, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"
        ),
    }
    span.usage = {}
    if None not in usage.values():
        span.usage = {"model": attributes.get("gen_ai.request.model"), **usage}
    for part in _parts(attributes.get("gen_ai.input.messages")) or []:
        _note_response(part, responses)
    if (parts := _parts(attributes.get("gen_ai.output.messages"))) is None:
        return
    span.answer = "\n".join(str(p.get("content", "")) for p in parts if p.get("type") == "text")
    for part in parts:
        _note_response(part, responses)  # the provider ran the tool itself, within this call
        if part.get("type") in ("tool_call", "server_tool_call"):
            hosted = part.get("server_tool_call") or {}
            arguments = _parsed(part.get("arguments", hosted.get("arguments", hosted or None)))
            name = hosted.get("tool_name") or part.get("name")
            span.requests.append(_Use(ToolCall(_text(part.get("id")), _text(name), arguments)))


def _note_response(part: Mapping[str, Any], responses: dict[str | None, str]) -> None:
    if part.get("type") in ("tool_call_response", "server_tool_call_response"):
        hosted = part.get("server_tool_call_response")
        result = _field(hosted or part, "response", "result", "output")
        responses[_text(part.get("id"))] = _text(hosted if result is None else result) or ""


def _parts(recorded: Any) -> list[Mapping[str, Any]] | None:
    """None where the messages are absent or were cut short."""
    messages = _parsed(recorded)
    if not isinstance(messages, list) or not all("parts" in message for message in messages):
        return None
    return [part for message in messages for part in message["parts"]]
