import asyncio

import pytest
from agents import Agent, OpenAIResponsesModel, RunConfig, Runner
from openai import AsyncOpenAI

from guardrail import Guard
from tests.chat.chatbot import QUESTION, RIGHT, WRONG, leaks, self_reading


@pytest.mark.parametrize("streamed", [False, True])
def test_the_wrapped_client_is_enough(bot, streamed):
    async def converse():
        client = Guard("example:leave").wrap(AsyncOpenAI(base_url=bot.url, api_key="key"))
        agent = Agent(name="HR", model=OpenAIResponsesModel("bot", client))
        quiet = RunConfig(tracing_disabled=True)
        if not streamed:
            return (await Runner.run(agent, QUESTION, run_config=quiet)).final_output
        result = Runner.run_streamed(agent, QUESTION, run_config=quiet)
        assert not leaks(
            [event.data async for event in result.stream_events() if hasattr(event, "data")]
        )
        return result.final_output

    bot.will(self_reading(WRONG, RIGHT))
    assert asyncio.run(converse()) == RIGHT
