"""By default the chatbot's own model reads, over the caller's own client."""

import asyncio
import json

import httpx
import pytest
from openai import AsyncOpenAI, AzureOpenAI, OpenAI

from guardrail import Guard, InputError, report_of
from guardrail.chat.handling import FALLBACK
from tests.chat.chatbot import ASKING, QUESTION, RIGHT, WRONG, Raw, is_reading, self_reading
from tests.models.server import completion, serving
from tests.server.serving import served

GUARD = Guard("example:leave")
CHAT = {"model": "bot", "messages": ASKING}


def said(reply):
    return reply.choices[0].message.content


def test_the_reader_gets_the_callers_credentials_and_none_of_its_settings(bot):
    bot.will(self_reading(WRONG, RIGHT))
    client = OpenAI(base_url=bot.url, api_key="mine", default_headers={"x-team": "hr"})
    system = {"role": "system", "content": "Secret handbook."}
    tools = [{"type": "function", "function": {"name": "note"}}]
    reply = GUARD.wrap(client).chat.completions.create(
        model="bot", messages=[system, *ASKING], temperature=1.5, tools=tools
    )
    report = report_of(reply)
    assert (said(reply), report.action, report.result.translator) == (RIGHT, "rewrite", "model:bot")
    assert [is_reading(body) for body in bot.received] == [False, True, False, True]
    for body in bot.received[1::2]:
        assert body.keys() == {"model", "messages", "response_format"}
        assert "Secret handbook" not in json.dumps(body)
        assert "Policy check" not in json.dumps(body)
    assert {(h["authorization"], h["x-team"]) for _, h in bot.seen} == {("Bearer mine", "hr")}
    assert reply.usage.total_tokens == 30
    assert (report.usage.requests, report.usage.input_tokens) == (2, 20)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("observe", [False, True])
def test_responses_streams_and_observing(bot, plain, stream, observe):
    bot.will(self_reading(WRONG))
    client = GUARD.wrap(plain, observe=observe)
    reply = client.responses.create(model="bot", input=QUESTION, stream=stream)
    list(reply)
    assert reply.guardrail.verdict == "INVALID"
    asked = bot.received[1]
    assert (asked["store"], asked["text"]["format"]["type"]) == (False, "json_schema")
    assert {path for path, _ in bot.seen} == {"/v1/responses"}


def test_many_async_calls_read_at_once(bot):
    async def converse():
        async with AsyncOpenAI(base_url=bot.url, api_key="key") as plain:
            create = GUARD.wrap(plain).chat.completions.create
            return await asyncio.gather(*(create(**CHAT) for _ in range(20)))

    bot.will(self_reading(RIGHT))
    assert {reply.guardrail.verdict for reply in asyncio.run(converse())} == {"VALID"}


@pytest.mark.parametrize("kind", ["callable", "entra", "httpx"])
def test_other_ways_to_authenticate_and_connect(bot, kind):
    bot.will(self_reading(RIGHT))
    azure = {"azure_endpoint": bot.url.removesuffix("/v1"), "api_version": "1"}
    client = {
        "callable": lambda: OpenAI(base_url=bot.url, api_key=lambda: "token"),
        "entra": lambda: AzureOpenAI(**azure, azure_ad_token_provider=lambda: "token"),
        "httpx": lambda: OpenAI(base_url=bot.url, api_key="token", http_client=httpx.Client()),
    }[kind]()
    assert GUARD.wrap(client).chat.completions.create(**CHAT).guardrail.verdict == "VALID"
    assert [headers["authorization"] for _, headers in bot.seen] == ["Bearer token"] * 2
    assert len({path for path, _ in bot.seen}) == 1


def test_an_endpoint_that_only_gives_json_is_asked_for_that_from_then_on(bot, plain):
    def respond(body):
        if body.get("response_format", {}).get("type") == "json_schema":
            return Raw(400, {"error": {"message": "This response_format type is unavailable"}})
        return self_reading(RIGHT)(body)

    bot.will(respond)
    create = GUARD.wrap(plain).chat.completions.create
    assert [create(**CHAT).guardrail.verdict for _ in range(2)] == ["VALID"] * 2
    assert len(bot.received) == 5


def test_an_endpoint_that_cannot_read_blocks_and_names_the_other_choices(bot, plain):
    bot.will(lambda body: Raw(400, {"error": "no"}) if is_reading(body) else RIGHT)
    reply = GUARD.wrap(plain).chat.completions.create(**CHAT)
    assert said(reply) == FALLBACK
    assert all(choice in reply.guardrail.attempts[0].error for choice in ("model=", "embedded"))


def test_a_model_named_in_the_environment_reads_instead(bot, plain, monkeypatch):
    bot.will(RIGHT)
    with serving(lambda body: completion(self_reading()(body))) as reader:
        monkeypatch.setenv("GUARDRAIL_MODEL", "reader")
        reply = (
            Guard("example:leave", base_url=reader.url).wrap(plain).chat.completions.create(**CHAT)
        )
    assert (reply.guardrail.result.translator, len(bot.received)) == ("model:reader", 1)
    local = Guard("example:leave", translator="embedded")
    assert local.check(QUESTION, RIGHT).translator == "embedded"


def test_the_proxy_reads_with_the_callers_key(bot):
    bot.will(self_reading(WRONG, RIGHT))
    with served(guards={"leave": GUARD}, upstream=bot.url) as url:
        client = OpenAI(base_url=f"{url}/v1", api_key="theirs")
        raw = client.chat.completions.with_raw_response.create(**CHAT)
    assert (said(raw.parse()), raw.headers["x-guardrail-input-tokens"]) == (RIGHT, "20")
    assert [headers["authorization"] for _, headers in bot.seen] == ["Bearer theirs"] * 4


def test_a_reply_that_was_not_guarded_has_no_report(bot, plain):
    bot.will(RIGHT)
    with pytest.raises(InputError, match="no report"):
        report_of(plain.chat.completions.create(**CHAT))
