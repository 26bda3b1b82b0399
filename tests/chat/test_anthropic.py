import asyncio

import anthropic
import pytest

from guardrail import Guard, InputError
from guardrail.chat.anthropic import Messages
from guardrail.chat.handling import FALLBACK
from tests.chat.chatbot import (
    ASKING,
    RIGHT,
    THOUGHT,
    WRONG,
    Raw,
    Says,
    guard_for,
    leaks,
    self_reading,
)
from tests.chat.test_tool_calls import LEDGER, refund
from tests.server.serving import served

ASK = {"model": "bot", "max_tokens": 100, "messages": ASKING}
GUARD = Guard("example:leave")


@pytest.fixture
def claude(bot):
    with anthropic.Anthropic(base_url=bot.url[:-3], api_key="key", max_retries=0) as client:
        yield client


def streamed(client, **request):
    with client.messages.stream(**request) as stream:
        return stream.get_final_message()


WAYS = {
    "create": lambda client, **request: client.messages.create(**request),
    "beta": lambda client, **request: client.beta.messages.create(**request),
    "stream": streamed,
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("answers", "final"), [((WRONG, RIGHT), RIGHT), ((WRONG,), FALLBACK)])
def test_a_wrong_answer_is_rewritten_or_blocked(bot, claude, way, answers, final):
    bot.will(self_reading(*answers))
    reply = WAYS[way](GUARD.wrap(claude), **ASK, system="Secret handbook.")
    assert [block.text for block in reply.content] == [final]
    assert not leaks(reply.to_json(warnings=False))
    reader = bot.received[1]
    assert reader.keys() == {"model", "max_tokens", "system", "messages", "output_config"}
    assert "Secret" not in reader["system"]
    assert all("key" in (h["x-api-key"] or h["authorization"]) for _, h in bot.seen)


@pytest.mark.parametrize("way", WAYS)
def test_a_tool_call_keeps_the_thinking_that_must_be_sent_back(bot, claude, way):
    bot.will(Says(calls=[refund(99_999)]), Says(calls=[refund(7)]))
    reply = WAYS[way](guard_for("refund-agent").wrap(claude, facts=LEDGER), **ASK)
    thinking, call = reply.content
    assert (thinking.thinking, thinking.signature) == (THOUGHT, "signed")
    assert (call.input["amount_cents"], reply.stop_reason) == (7, "tool_use")


def test_the_async_client(bot):
    async def converse():
        async with anthropic.AsyncAnthropic(base_url=bot.url[:-3], api_key="key") as client:
            return await GUARD.wrap(client).messages.create(**ASK)

    bot.will(self_reading(WRONG, RIGHT))
    reply = asyncio.run(converse())
    assert (reply.content[0].text, reply.guardrail.action) == (RIGHT, "rewrite")


def test_the_proxy(bot):
    bot.will(self_reading(WRONG, RIGHT))
    with served(guards={"leave": GUARD}, upstream=bot.url, key="ours", its_key="theirs") as url:
        client = anthropic.Anthropic(base_url=url, api_key="ours", max_retries=0)
        assert streamed(client, **ASK).content[0].text == RIGHT
        with pytest.raises(anthropic.AuthenticationError):
            client.with_options(api_key="wrong").messages.create(**ASK)
    assert {(path, h["x-api-key"]) for path, h in bot.seen} == {("/v1/messages", "theirs")}


def test_a_stream_cut_midway_releases_nothing(bot, claude):
    bot.will(Says([RIGHT], cut=True))
    with pytest.raises(anthropic.APIStatusError, match="broke off"):
        streamed(GUARD.wrap(claude), **ASK)


@pytest.mark.parametrize(
    "call",
    [
        lambda c: c.messages.batches.retrieve("batch_1"),
        lambda c: c.messages.create(**ASK, tools=[{"type": "web_search_20250305", "name": "w"}]),
        lambda c: c.messages.create(
            **ASK | {"messages": [*ASKING, {"role": "assistant", "content": "Yes, you are"}]}
        ),
    ],
)
def test_what_cannot_be_checked_is_refused(bot, claude, call):
    bot.will(WRONG)
    with pytest.raises(InputError, match="cannot check"):
        call(guard_for("refund-agent").wrap(claude))
    assert bot.received == []


def test_harmless_blocks_pass_and_unknown_ones_do_not(bot, claude):
    def reply(*kinds):
        blocks = [{"type": "text", "text": RIGHT}, *({"type": kind} for kind in kinds)]
        bot.will(Raw(200, {"content": blocks}))
        return guard_for("leave").wrap(claude).beta.messages.create(**ASK)

    assert reply("fallback", "mcp_tool_listing", "compaction").guardrail.verdict == "VALID"
    with pytest.raises(anthropic.APIStatusError, match="cannot be checked"):
        reply("banner")


def test_a_reading_asks_for_the_cache_and_counts_it():
    messages = [{"role": "system", "content": "Brief"}, *ASKING]
    [brief] = Messages().reading({"model": "m", "messages": messages})["system"]
    assert brief["cache_control"] == {"type": "ephemeral"}
    usage = {"input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": None}
    assert Messages().read({"content": [], "usage": usage}).input_tokens == 21
