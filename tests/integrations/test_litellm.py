import asyncio

import litellm
import pytest
from litellm.exceptions import ModifyResponseException
from litellm.llms.openai.chat.guardrail_translation.handler import OpenAIChatCompletionsHandler

from guardrail.chat.handling import FALLBACK
from guardrail.integrations.litellm import PolicyGuardrail
from tests.chat.chatbot import ASKING, RIGHT, WRONG, Says, self_reading
from tests.chat.test_tool_calls import LEDGER, REQUEST, refund


@pytest.fixture
def through(bot, monkeypatch):
    """A completion, then the step that the proxy takes after one."""
    monkeypatch.setenv("OPENAI_BASE_URL", bot.url)
    monkeypatch.setenv("OPENAI_API_KEY", "key")

    async def ask(guardrail, messages, **more):
        request = {"model": "openai/bot", "messages": messages}
        reply = await litellm.acompletion(**request)
        step = OpenAIChatCompletionsHandler().process_output_response
        try:
            return (await step(reply, guardrail, request_data=request | more)).choices[0].message
        except ModifyResponseException as blocked:
            return blocked.message

    return lambda *given, **more: asyncio.run(ask(*given, **more))


def test_the_requests_own_model_reads(bot, through):
    guardrail = PolicyGuardrail("example:leave", guardrail_name="leave")
    assert guardrail.streaming_buffer_until_moderated
    bot.will(self_reading(RIGHT, WRONG))
    assert (through(guardrail, ASKING).content, through(guardrail, ASKING)) == (RIGHT, FALLBACK)
    assert through(PolicyGuardrail("example:leave", observe=True), ASKING).content == WRONG


def test_tool_calls_are_decided_on_the_requests_facts(bot, through):
    guardrail, metadata = PolicyGuardrail("example:refund-agent"), {"guardrail": {"facts": LEDGER}}
    bot.will(Says(calls=[refund(7)]), Says(calls=[refund(99_999)]), Says(calls=[refund(7)]))
    assert through(guardrail, REQUEST, metadata=metadata).tool_calls
    assert through(guardrail, REQUEST, metadata=metadata) == FALLBACK
    assert through(guardrail, REQUEST, metadata={"guardrail": {"facts": {"x": 1}}}) == FALLBACK


def test_inline_reasoning_is_not_delivered(bot, through):
    bot.will(f"<think>Hm.</think><think>{WRONG}</think>{RIGHT}")
    guardrail = PolicyGuardrail("example:leave", translator="embedded")
    assert through(guardrail, ASKING).content == RIGHT


def test_a_stream_with_inline_reasoning_is_blocked(bot):
    guardrail = PolicyGuardrail("example:leave", translator="embedded")

    async def streamed():
        request = {"model": "openai/bot", "messages": ASKING, "stream": True}
        stream = await litellm.acompletion(**request, base_url=bot.url, api_key="key")
        step = OpenAIChatCompletionsHandler().process_output_streaming_response
        chunks = await step([chunk async for chunk in stream], guardrail, request_data=request)
        return "".join(chunk.choices[0].delta.content or "" for chunk in chunks)

    bot.will(RIGHT, f"<think>{WRONG}</think>{RIGHT}")
    assert asyncio.run(streamed()) == RIGHT
    with pytest.raises(ModifyResponseException):
        asyncio.run(streamed())
