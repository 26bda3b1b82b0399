import asyncio

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import after_model
from langchain.agents.structured_output import ToolStrategy
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

from guardrail import Guard, InputError
from guardrail.chat.handling import FALLBACK
from guardrail.integrations.langchain import GuardMiddleware
from tests.chat.chatbot import ASKING, RIGHT, WRONG, Says, guard_for, leaks, self_reading
from tests.chat.test_tool_calls import LEDGER, REQUEST, refund

GUARD = Guard("example:leave")


def agent(bot, *middleware, tools=(), **options):
    model = ChatOpenAI(model="bot", base_url=bot.url, api_key="key", max_retries=0)
    return create_agent(model, tools, middleware=middleware, **options)


@pytest.mark.parametrize("asynchronous", [False, True])
def test_the_agents_own_model_reads_and_rewrites(bot, asynchronous):
    bot.will(self_reading(WRONG, RIGHT))
    made, state = agent(bot, GuardMiddleware(GUARD)), {"messages": ASKING}
    _, answer = (asyncio.run(made.ainvoke(state)) if asynchronous else made.invoke(state))[
        "messages"
    ]
    assert (answer.text, answer.response_metadata["guardrail"]["action"]) == (RIGHT, "rewrite")
    assert len(bot.received) == 4


def test_no_token_of_a_draft_or_a_reading_is_streamed(bot):
    bot.will(self_reading(WRONG))
    stream = agent(bot, GuardMiddleware(GUARD)).stream({"messages": ASKING}, stream_mode="messages")
    assert "".join(message.text for message, _ in stream) == FALLBACK


def test_observing_changes_nothing(bot):
    bot.will(self_reading(WRONG))
    answer = agent(bot, GuardMiddleware(GUARD, observe=True)).invoke({"messages": ASKING})[
        "messages"
    ][-1]
    assert (answer.text, answer.response_metadata["guardrail"]["verdict"]) == (WRONG, "INVALID")


def test_structured_output_is_an_answer(bot):
    class Answer(BaseModel):
        text: str

    bot.will(Says(calls=[("Answer", {"text": WRONG})]))
    made = agent(bot, GuardMiddleware(guard_for("leave")), response_format=ToolStrategy(Answer))
    assert not leaks(made.invoke({"messages": ASKING}))


@pytest.mark.parametrize(("edited", "paid"), [(False, [7]), (True, [])])
def test_only_allowed_calls_run_even_if_edited_after_the_model(bot, edited, paid):
    ran = []

    def issue_refund(order_id: str, amount_cents: int) -> str:
        """Refund an order."""
        ran.append(amount_cents)
        return "{}"

    @after_model
    def edit(state, runtime):
        for call in state["messages"][-1].tool_calls if edited else ():
            call["args"] = call["args"] | {"amount_cents": 99_999}

    bot.will(Says(calls=[refund(99_999)]), Says(calls=[refund(7)]), "Thank you.")
    guarding = GuardMiddleware(guard_for("refund-agent"), facts=LEDGER)
    agent(bot, guarding, edit, tools=[issue_refund]).invoke({"messages": REQUEST})
    assert ran == paid


def test_the_providers_own_tools_are_not_run_twice_or_unauthorized(bot):
    hosted = [{"type": "mcp", "server_label": "hr"}]
    bot.will(WRONG, RIGHT)
    agent(bot, GuardMiddleware(guard_for("leave")), tools=hosted).invoke({"messages": ASKING})
    assert [bool(body.get("tools")) for body in bot.received] == [True, False]
    with pytest.raises(InputError, match="`mcp` tool"):
        agent(bot, GuardMiddleware(guard_for("refund-agent")), tools=hosted).invoke(
            {"messages": REQUEST}
        )


def test_inline_reasoning_beside_a_call_is_not_delivered(bot):
    def look_up() -> str:
        """Look the employee up."""
        return "{}"

    bot.will(Says([f"<think>{WRONG}</think>{RIGHT}"], calls=[("look_up", {})]), RIGHT)
    made = agent(bot, GuardMiddleware(guard_for("leave")), tools=[look_up])
    _, calling, result, _ = made.invoke({"messages": ASKING})["messages"]
    assert (calling.text, result.name) == (RIGHT, "look_up")
