import asyncio
import json
import threading

import openai
import pytest
from openai import AsyncOpenAI, AzureOpenAI
from pydantic import BaseModel

from guardrail import InputError
from guardrail.chat.handling import FALLBACK
from tests.chat.chatbot import ASKING, QUESTION, RIGHT, WRONG, Raw, Says, guard_for, leaks

pytestmark = pytest.mark.filterwarnings("ignore:deprecated")  # the legacy completions

CHAT = {"model": "bot", "messages": ASKING}
RESPONSE = {"model": "bot", "input": QUESTION}


class Answer(BaseModel):
    text: str


def entered(manager, read):
    with manager as opened:
        return read(opened)


def everything(stream):
    return [event.to_dict(warnings=False) for event in stream]


WAYS = {
    "create": lambda c: c.chat.completions.create(**CHAT).to_json(),
    "streamed": lambda c: everything(c.chat.completions.create(**CHAT, stream=True)),
    "parse": lambda c: c.chat.completions.parse(**CHAT).to_json(),
    "helper": lambda c: entered(c.chat.completions.stream(**CHAT), everything),
    "beta": lambda c: c.beta.chat.completions.create(**CHAT).to_json(),
    "raw": lambda c: c.with_raw_response.chat.completions.create(**CHAT).text,
    "raw parsed": lambda c: c.chat.completions.with_raw_response.create(**CHAT).parse().to_json(),
    "raw lines": lambda c: entered(
        c.chat.completions.with_streaming_response.create(**CHAT, stream=True),
        lambda response: list(response.iter_lines()),
    ),
    "options": lambda c: c.with_options(timeout=9).copy().chat.completions.create(**CHAT).to_json(),
    "post": lambda c: c.post("/chat/completions", body=CHAT, cast_to=object),
    "extra_body": lambda c: c.chat.completions.create(
        model="bot", messages=[], extra_body=CHAT
    ).to_json(),
    "responses": lambda c: c.responses.create(**RESPONSE).to_json(),
    "responses streamed": lambda c: everything(c.responses.create(**RESPONSE, stream=True)),
    "responses parse": lambda c: c.responses.parse(**RESPONSE).to_json(warnings=False),
    "responses helper": lambda c: entered(c.responses.stream(**RESPONSE), everything),
}
OLD_SDK = openai.__version__.startswith("2.")
if not OLD_SDK:
    WAYS["responses beta"] = lambda c: c.beta.responses.create(**RESPONSE).to_json()


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_asking_is_guarded(bot, wrap, way):
    bot.will(WRONG)
    blocked = WAYS[way](wrap())
    assert "reliable answer" in str(blocked)
    assert not leaks(blocked)
    bot.will(WRONG, RIGHT)
    rewritten = WAYS[way](wrap())
    assert RIGHT in str(rewritten)
    assert not leaks(rewritten)


def test_the_original_client_is_left_as_it_was(bot, plain, wrap):
    assert isinstance(wrap(), openai.OpenAI)
    bot.will(WRONG)
    assert len(leaks(WAYS["create"](plain))) == 4


def test_the_stream_helpers_put_the_reply_together(bot, wrap):
    bot.will(Says([RIGHT], [("note", {"about": "a long enough text"})]))
    usage = {"stream_options": {"include_usage": True}}
    with wrap().chat.completions.stream(**CHAT, **usage) as stream:
        reply = stream.get_final_completion()
    message = reply.choices[0].message
    assert (message.content, message.role, reply.usage.total_tokens) == (RIGHT, "assistant", 15)
    assert message.tool_calls[0].function.arguments == '{"about": "a long enough text"}'
    assert reply.guardrail["verdict"] == "VALID"
    with wrap().responses.stream(**RESPONSE) as stream:
        deltas = [event.snapshot for event in stream if event.type.endswith(".delta")]
        assert stream.get_final_response().output_text == RIGHT
    assert deltas == [RIGHT, '{"about": "a long enough text"}']


@pytest.mark.parametrize("way", ["streamed", "responses streamed"])
def test_a_stream_cut_midway_releases_nothing(bot, wrap, way):
    bot.will(Says([RIGHT], cut=True))
    with pytest.raises(openai.InternalServerError, match="broke off"):
        WAYS[way](wrap())


@pytest.mark.parametrize("way", ["create", "streamed"])
def test_a_refusal_is_checked_too(bot, wrap, way):
    bot.will(Says(refusal=WRONG))
    assert not leaks(WAYS[way](wrap()))


def test_structured_output_is_checked_and_a_block_is_a_refusal(bot, wrap):
    bot.will(json.dumps({"text": WRONG}))
    message = wrap().chat.completions.parse(**CHAT, response_format=Answer).choices[0].message
    assert (message.parsed, message.refusal) == (None, FALLBACK)
    assert wrap().responses.parse(**RESPONSE, text_format=Answer).output_parsed is None
    bot.will(json.dumps({"text": RIGHT}))
    reply = wrap().responses.parse(**RESPONSE, text_format=Answer)
    assert (reply.output_parsed.text, reply.guardrail.verdict) == (RIGHT, "VALID")


@pytest.mark.parametrize(
    "call",
    [
        lambda c: c.completions.create(model="bot", prompt=QUESTION),
        lambda c: c.chat.completions.create(**CHAT, modalities=["text", "audio"]),
        lambda c: c.chat.completions.create(**CHAT, extra_body={"logprobs": True}),
        lambda c: c.chat.completions.retrieve("chatcmpl-1"),
        lambda c: c.responses.create(**RESPONSE, background=True),
        lambda c: c.responses.create(**RESPONSE, conversation="conv_1"),
        lambda c: c.responses.create(model="bot", input=[{"id": "msg_1"}]),
        lambda c: c.responses.retrieve("resp_0"),
        lambda c: c.responses.input_items.list("resp_0"),
        lambda c: c.conversations.items.list("conv_1"),
        lambda c: c.batches.retrieve("batch_1"),
        lambda c: c.post("/files/../completions", body=CHAT, cast_to=object),
        lambda c: c.realtime.client_secrets.create(),
        lambda c: c.realtime.connect(model="bot").enter(),
        pytest.param(
            lambda c: c.responses.connect().enter(),
            marks=pytest.mark.skipif(OLD_SDK, reason="added in a later SDK"),
        ),
    ],
)
def test_what_cannot_be_checked_raises_before_it_is_sent(bot, wrap, call):
    bot.will(WRONG)
    with pytest.raises(InputError, match="cannot check"):
        call(wrap())
    assert bot.received == []


def test_calls_that_write_no_answer_go_through(bot, wrap):
    bot.will(Raw(200, {"data": [{"embedding": [0.5]}]}))
    assert wrap().embeddings.create(model="e", input="x").data[0].embedding == [0.5]
    assert [model.id for model in wrap().models.list()] == ["bot"]


def test_only_an_unguarded_client_can_be_wrapped(wrap):
    with pytest.raises(InputError, match="already guarded"):
        guard_for("leave").wrap(wrap())
    with pytest.raises(InputError, match="not module"):
        guard_for("leave").wrap(openai)


def test_azure_keeps_its_deployment_in_the_path(bot):
    bot.will(WRONG, RIGHT)
    azure = AzureOpenAI(azure_endpoint=bot.url.removesuffix("/v1"), api_key="k", api_version="1")
    assert RIGHT in WAYS["options"](guard_for("leave").wrap(azure))
    paths = [path for path, _ in bot.seen]
    assert paths == ["/openai/deployments/bot/chat/completions?api-version=1"] * 2


def test_an_error_keeps_its_type_and_loses_any_failed_generation(bot, wrap):
    error = {"message": "Slow down.", "code": "rate_limit", "failed_generation": WRONG}
    bot.will(Raw(429, {"error": error}, {"retry-after": "7"}))
    with pytest.raises(openai.RateLimitError, match="Slow down") as caught:
        WAYS["create"](wrap())
    assert (caught.value.code, caught.value.response.headers["retry-after"]) == ("rate_limit", "7")
    assert not leaks([caught.value, caught.value.body, caught.value.response.text])


def test_a_stored_conversation_is_read_without_the_guards_own_notes(bot, wrap):
    seen = []
    client = wrap(facts=lambda messages: seen.append(messages))
    bot.will(WRONG, RIGHT, "Hello!", RIGHT)
    first = client.responses.create(**RESPONSE)
    second = client.responses.create(model="bot", input="Hi", previous_response_id=first.id)
    again = "So am I eligible for paid parental leave?"
    third = client.responses.create(model="bot", input=again, previous_response_id=second.id)
    assert third.guardrail.verdict == "VALID"
    assert [m["content"] for m in seen[-1] if m.get("role") == "user"] == [QUESTION, "Hi", again]
    assert WRONG not in str(seen[-1])
    with pytest.raises(openai.NotFoundError):
        client.responses.create(model="bot", input=again, previous_response_id="resp_99")


def test_nothing_is_assumed_of_a_compacted_conversation(bot, wrap):
    bot.will("Yes, you are eligible for paid parental leave.")
    asking = [{"role": "user", "content": QUESTION.replace("11", "14")}]
    compacted = [{"type": "compaction", "encrypted_content": "x"}, *asking]
    replies = [wrap().responses.create(model="bot", input=items) for items in (asking, compacted)]
    assert [reply.guardrail.verdict for reply in replies] == ["VALID", "SATISFIABLE"]


def test_words_in_an_unknown_kind_of_item_are_not_delivered(bot, wrap):
    bot.will(Raw(200, {"output": [{"type": "aside", "text": WRONG}]}))
    with pytest.raises(openai.InternalServerError, match="cannot be checked"):
        wrap().responses.create(**RESPONSE)


def test_the_async_client(bot):
    async def facts(messages):
        return {"has_resigned": False}

    async def converse():
        async with AsyncOpenAI(base_url=bot.url, api_key="key") as plain:
            client = guard_for("leave").wrap(plain, facts=facts)
            bot.will(WRONG, RIGHT)
            reply = await client.responses.create(**RESPONSE)
            assert (reply.output_text, reply.guardrail.action) == (RIGHT, "rewrite")
            assert "fact" in [premise.origin for premise in reply.guardrail.result.premises]
            bot.will(WRONG)
            stream = await client.with_options().chat.completions.create(**CHAT, stream=True)
            chunks = [chunk async for chunk in stream]
            assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == FALLBACK
            assert not leaks(chunks)
            with pytest.raises(InputError, match="cannot check"):
                await client.completions.create(model="bot", prompt=QUESTION)
            watching = guard_for("leave").wrap(plain, observe=True)
            stream = await watching.chat.completions.create(**CHAT, stream=True)
            assert "".join([c.choices[0].delta.content or "" async for c in stream]) == WRONG
            assert stream.guardrail.verdict == "INVALID"
            assert (await watching.responses.create(**RESPONSE)).guardrail.verdict == "INVALID"

    asyncio.run(converse())


def test_observe_changes_nothing(bot, plain, wrap):
    bot.will(WRONG)
    reply = wrap(observe=True).chat.completions.create(**CHAT)
    assert (reply.guardrail.verdict, reply.guardrail.action) == ("INVALID", "rewrite")
    assert (reply.guardrail.enforced, len(bot.received)) == (False, 1)
    assert reply.choices == plain.chat.completions.create(**CHAT).choices


def test_observe_does_not_hold_a_stream_back(bot, wrap, tmp_path):
    bot.will(Says([WRONG], pause=(rest := threading.Event())))
    log = tmp_path / "log.jsonl"
    stream = wrap(observe=True, log=log).chat.completions.create(**CHAT, stream=True)
    next(stream)
    assert stream.guardrail is None
    rest.set()
    assert "".join(chunk.choices[0].delta.content or "" for chunk in stream) == WRONG
    assert stream.guardrail.verdict == json.loads(log.read_text())["result"]["verdict"] == "INVALID"


def test_observe_records_its_own_failures(bot, wrap):
    bot.will(WRONG)
    reply = wrap(observe=True, facts=lambda _: 1 / 0).chat.completions.create(**CHAT)
    assert reply.choices[0].message.content == WRONG
    assert "ZeroDivisionError" in reply.guardrail.attempts[0].error
