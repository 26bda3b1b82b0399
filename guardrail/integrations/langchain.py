"""LangChain and LangGraph: `create_agent(model, tools, middleware=[GuardMiddleware(guard)])`."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    ToolMessage,
    convert_to_messages,
    convert_to_openai_messages,
)
from langgraph.constants import TAG_NOSTREAM
from langgraph.prebuilt.tool_node import ToolCallRequest

from guardrail.chat import wire
from guardrail.chat.drivers import Json, Send, Steps, arun, blocking, in_thread, run
from guardrail.chat.handling import FALLBACK, ActionMap, FactSource, Handling, Observe
from guardrail.chat.judge import Judge, following
from guardrail.chat.log import DecisionLog
from guardrail.chat.loop import APIS, Exchange, Options
from guardrail.chat.report import Attempt, JudgedCall, Turn
from guardrail.conversation import ToolCall, read_messages
from guardrail.english.markup import without_reasoning
from guardrail.guard import Guard, StrPath


class GuardMiddleware(AgentMiddleware):
    """Takes the options of `Guard.wrap`. The agent's model reads, unless the guard names one."""

    def __init__(
        self,
        guard: Guard,
        *,
        facts: FactSource | None = None,
        on: ActionMap | None = None,
        strict: bool = False,
        observe: Observe = False,
        fallback: str = FALLBACK,
        rewrites: int = 2,
        log: StrPath | None = None,
        log_words: bool = True,
        shadow: StrPath | None = None,
    ) -> None:
        super().__init__()
        handling = Handling(on, strict, observe, fallback, rewrites)
        kept = DecisionLog(None if log is None else Path(log), log_words)
        self._judge = following(lambda: guard.pipeline, handling, kept, facts, shadow)

    def wrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse]
    ) -> ModelResponse:
        call = _Call(request, self._judge())

        def send(step: Send) -> bytes:
            if step.timeout and step.body:
                return _completion(call.reader.invoke(step.body["messages"]))
            return call.received(handler(call.request_for(step)))

        return run(call.steps(self._exchange(call, send)), send)

    async def awrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], Awaitable[ModelResponse]]
    ) -> ModelResponse:
        call = _Call(request, self._judge())

        async def send(step: Send) -> bytes:
            if step.timeout and step.body:
                return _completion(await call.reader.ainvoke(step.body["messages"]))
            return call.received(await handler(call.request_for(step)))

        return await arun(call.steps(self._exchange(call, blocking(send))), send, in_thread)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return run(self._denial(request), _no_send) or handler(request)

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return await arun(self._denial(request), _no_send, in_thread) or await handler(request)

    def _exchange(self, call: _Call, send: Callable[[Send], bytes]) -> Exchange:
        thread = getattr(getattr(call.request.runtime, "execution_info", None), "thread_id", None)
        options = Options(conversation=thread and str(thread))
        return Exchange(call.judge, APIS["/chat/completions"], call.body, options, send)

    def _denial(self, request: ToolCallRequest) -> Steps[ToolMessage | None]:
        """The model's calls have been decided. One that was edited since is decided again."""
        judge, asked = self._judge(), request.tool_call
        if not judge.policy.actions or not judge.handling.holds:
            return None
        *earlier, last = request.state["messages"]
        passed = last.response_metadata.get("guardrail", {}).get("calls", ())
        if [asked["name"], asked["args"]] in passed:
            return None
        turn = Turn(enforced=True, messages=_as_openai(earlier))
        facts = (
            (yield partial(judge.facts, turn.messages)) if callable(judge.facts) else judge.facts
        )
        turn.facts, call = judge.merged(facts), ToolCall(asked["id"], asked["name"], asked["args"])
        pipeline, history = judge.pipeline, read_messages(turn.messages)
        [made] = yield lambda: pipeline.authorize_all([call], turn.facts, history, pipeline.gateway)
        judged = [JudgedCall(tool=call.name, arguments=call.arguments, decision=made)]
        judge.record(turn, Attempt(answer="", action="pass" if made else "block", calls=judged))
        return None if made else ToolMessage(made.explanation, tool_call_id=call.id, status="error")


class _Call:
    """One model call, in the terms of the Chat Completions loop."""

    def __init__(self, request: ModelRequest, judge: Judge) -> None:
        model, self.judge, holds = request.model, judge, judge.handling.holds
        # The agent runs its own tools. One that is given as a dict is run by the provider.
        self._hosted = [t for t in request.tools if isinstance(t, dict) and not _is_function(t)]
        if self._hosted and holds and judge.policy.actions:
            raise wire.unauthorizable(self._hosted[0].get("type", "built-in"))
        # LangGraph streams a model's tokens as they come, unless it has this tag.
        self.reader = model.model_copy(update={"tags": [*(model.tags or ()), TAG_NOSTREAM]})
        self.request = request.override(model=self.reader) if holds else request
        name = getattr(model, "model_name", None) or getattr(model, "model", type(model).__name__)
        self.body: Json = {"model": str(name), "messages": _as_openai(request.messages)}
        self._latest = ModelResponse(result=[])

    def request_for(self, step: Send) -> ModelRequest:
        assert step.body is not None
        notes: Any = convert_to_messages(step.body["messages"][len(self.body["messages"]) :])
        # What the provider may have run once must not be run again for a rewrite.
        tools = [tool for tool in self.request.tools if not notes or tool not in self._hosted]
        return self.request.override(messages=[*self.request.messages, *notes], tools=tools)

    def received(self, response: ModelResponse) -> bytes:
        self._latest = response
        first, *rest = response.result
        # Structured output comes as a call that the agent has already answered, and is an answer.
        answered = {message.tool_call_id for message in rest if isinstance(message, ToolMessage)}
        assert isinstance(first, AIMessage)
        said = [json.dumps(call["args"]) for call in first.tool_calls if call["id"] in answered]
        calls = [call for call in first.tool_calls if call["id"] not in answered]
        text = "\n\n".join(filter(None, [first.text, *said]))
        return _completion(first.model_copy(update={"content": text, "tool_calls": calls}))

    def steps(self, exchange: Exchange) -> Steps[ModelResponse]:
        if not self.judge.handling.holds:
            report = yield from exchange.observe((yield exchange.request))
        else:
            delivery = yield from exchange.enforce()
            report, first = delivery.report, self._latest.result[0]
            text = json.loads(delivery.content)["choices"][0]["message"]["content"]
            if report.action == "block":
                self._latest = ModelResponse(result=[AIMessage(text)])
            elif not getattr(first, "tool_calls", None):  # no unchecked reasoning beside the answer
                first.content, first.additional_kwargs = text or "", {}
            elif (checked := without_reasoning(first.text)) != first.text:
                first.content = checked
        first = self._latest.result[0]
        calls = [[call["name"], call["args"]] for call in getattr(first, "tool_calls", ())]
        first.response_metadata["guardrail"] = report.public() | ({"calls": calls} if calls else {})
        return self._latest


def _is_function(tool: Json) -> bool:
    return tool.get("type") in ("function", "custom") or ("type" not in tool and "name" in tool)


def _as_openai(messages: Sequence[BaseMessage]) -> list[Json]:
    """With each tool result's `status`, for which OpenAI's format has no place."""
    return [
        converted | ({"status": message.status} if isinstance(message, ToolMessage) else {})
        for message in messages
        for converted in convert_to_openai_messages([message])
    ]


def _completion(message: BaseMessage) -> bytes:
    calls = [
        {
            "id": call["id"],
            "function": {"name": call["name"], "arguments": json.dumps(call["args"])},
        }
        for call in getattr(message, "tool_calls", ())
    ]
    choice = {"message": {"content": message.text, "tool_calls": calls}}
    return wire.encode({"choices": [choice], "usage": getattr(message, "usage_metadata", None)})


def _no_send(step: Send) -> Any:
    raise AssertionError("deciding a call sends nothing to the chatbot")
