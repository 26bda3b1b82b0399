import asyncio
import json
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx2
import openai
import pytest
from langchain_openai import ChatOpenAI

from guardrail import Guard
from guardrail.chat.handling import FALLBACK
from tests.chat.chatbot import ASKING, QUESTION, RIGHT, WRONG, Raw, Says, guard_for, leaks, running
from tests.server.serving import command, served

CHAT = {"model": "bot", "messages": ASKING}
BODIES = {"chat/completions": CHAT, "responses": {"model": "bot", "input": QUESTION}}
SECRET = "sk-upstream-secret"


@pytest.fixture(scope="module")
def bot():
    with running() as server:
        yield server


@pytest.fixture(scope="module")
def url(bot):
    with served(upstream=bot.url) as address:
        yield address


@pytest.fixture(scope="module")
def client(url):
    with openai.OpenAI(base_url=f"{url}/v1", api_key="callers-key", max_retries=0) as made:
        yield made


def post(url, body=CHAT, **more):
    return httpx2.post(f"{url}/v1/chat/completions", json=body, timeout=30, **more)


def every_byte(url, route, body):
    """All that comes down the connection, headers included."""
    address, data = urlsplit(url), json.dumps(body).encode()
    head = f"POST /v1/{route} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n"
    with socket.create_connection((address.hostname, address.port), 30) as connection:
        connection.sendall(f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data)
        return b"".join(iter(lambda: connection.recv(2**16), b""))


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_verdict_is_in_the_body_and_in_a_header(bot, client):
    bot.will(WRONG, RIGHT)
    raw = client.chat.completions.with_raw_response.create(**CHAT)
    reply = raw.parse()
    assert reply.choices[0].message.content == RIGHT
    assert raw.headers["x-guardrail-verdict"] == reply.guardrail["verdict"] == "VALID"
    assert raw.headers["x-guardrail-action"] == reply.guardrail["action"] == "rewrite"
    assert reply.guardrail.keys() == {"id", "verdict", "action", "policy"}
    assert not leaks(raw.text)
    assert bot.seen[0][1]["authorization"] == "Bearer callers-key"


def test_streams_responses_and_models(bot, client):
    bot.will(WRONG, RIGHT)
    chunks = list(client.chat.completions.create(**CHAT, stream=True))
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == RIGHT
    assert chunks[-1].guardrail["verdict"] == "VALID"
    first = client.responses.create(**BODIES["responses"])
    again = {"input": "Am I eligible for paid parental leave?", "previous_response_id": first.id}
    with client.responses.stream(model="bot", **again) as stream:
        assert stream.get_final_response().guardrail["verdict"] == "VALID"
    assert [model.id for model in client.models.list()] == ["bot"]


def test_concurrent_async_clients_each_get_their_own_verdict(bot, url):
    bot.will("Yes, you are eligible for paid parental leave.")

    async def ask(client, months):
        asking = [{"role": "user", "content": QUESTION.replace("11", str(months))}]
        stream = await client.chat.completions.create(model="bot", messages=asking, stream=True)
        return [chunk.guardrail["verdict"] async for chunk in stream][-1]

    async def everybody():
        async with openai.AsyncOpenAI(base_url=f"{url}/v1", api_key="key") as client:
            return await asyncio.gather(*(ask(client, months) for months in range(4, 20)))

    assert asyncio.run(everybody()) == ["INVALID"] * 8 + ["VALID"] * 8


@pytest.mark.parametrize("responses", [False, True])
def test_langchain(bot, url, responses):
    chat = ChatOpenAI(
        model="bot",
        base_url=f"{url}/v1",
        api_key="key",
        include_response_headers=True,
        use_responses_api=responses,
    )
    bot.will(WRONG, RIGHT)
    message = chat.invoke(QUESTION)
    assert message.text == RIGHT
    assert message.response_metadata["headers"]["x-guardrail-verdict"] == "VALID"
    bot.will(WRONG)
    assert "".join(chunk.text for chunk in chat.stream(QUESTION)) == FALLBACK


def test_langchain_with_a_wrapped_client(bot):
    guarded = guard_for("leave").wrap(openai.OpenAI(base_url=bot.url, api_key="key"))
    chat = ChatOpenAI(
        model="bot", api_key="k", root_client=guarded, client=guarded.chat.completions
    )
    bot.will(WRONG, RIGHT)
    assert chat.invoke(QUESTION).text == RIGHT


@pytest.mark.parametrize("route", BODIES)
@pytest.mark.parametrize("stream", [False, True])
def test_no_byte_of_a_blocked_answer_reaches_the_client(bot, url, route, stream):
    bot.will(WRONG)
    received = every_byte(url, route, BODIES[route] | {"stream": stream})
    assert FALLBACK.encode() in received
    assert b"x-guardrail-verdict: INVALID" in received
    assert not leaks(received)


@pytest.mark.parametrize("route", BODIES)
def test_a_stream_cut_midway_releases_nothing(bot, url, route):
    bot.will(Says([WRONG], cut=True))
    received = every_byte(url, route, BODIES[route] | {"stream": True})
    assert received.startswith(b"HTTP/1.1 502")
    assert not leaks(received)


def test_a_dead_translator_releases_nothing(bot):
    bot.will(WRONG)
    dead = Guard("example:leave", model="reader", base_url="http://127.0.0.1:9/v1", timeout=0.1)
    with served(guards={"leave": dead}, upstream=bot.url) as url:
        received = every_byte(url, "chat/completions", CHAT | {"stream": True})
        checked = httpx2.post(f"{url}/check", json={"answer": WRONG})
    assert FALLBACK.encode() in received
    assert not leaks(received)
    assert (checked.status_code, leaks(checked.text)) == (503, [])


@pytest.mark.parametrize(
    ("raw", "kind", "message"),
    [
        (
            Raw(429, {"error": {"message": "Wait."}}, {"retry-after": "7"}),
            "RateLimitError",
            "Wait.",
        ),
        (Raw(500, b"<h1>Oops</h1>"), "InternalServerError", "status 500"),
        (Raw(400, {"error": "No model.", "generation": WRONG}), "BadRequestError", "No model."),
        (Raw(307, b"", {"location": "/elsewhere"}), "InternalServerError", "status 307"),
        (Raw(200, b'{"choices": [', {"content-length": "99"}), "InternalServerError", "broke"),
    ],
)
def test_an_upstream_error_comes_in_openais_shape(bot, client, raw, kind, message):
    bot.will(raw)
    with pytest.raises(getattr(openai, kind)) as caught:
        client.chat.completions.create(**CHAT, stream=True)
    assert set(caught.value.body) == {"message", "type", "param", "code"}
    assert message in caught.value.body["message"]
    assert caught.value.response.headers.get("retry-after") == raw.headers.get("retry-after")


def test_an_upstream_that_is_down_or_silent(bot):
    with served(upstream="http://127.0.0.1:9/v1") as url:
        assert post(url).status_code == 502
    bot.will(Says([RIGHT], pause=(rest := threading.Event())))
    with served(upstream=bot.url, timeout=0.2) as url:
        assert post(url, CHAT | {"stream": True}).status_code == 504
    rest.set()


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"messages": "Hello"},
        {"messages": [3]},
        {"messages": [{"role": "wizard"}]},
        CHAT | {"guardrail": {"facts": {"age": 3}}},
        CHAT | {"guardrail": ["facts"]},
        CHAT | {"audio": {"voice": "x"}},
    ],
)
def test_a_malformed_request_is_not_sent_on(bot, url, body):
    bot.will(RIGHT)
    assert (post(url, body).status_code, bot.received) == (400, [])


def test_several_policies_facts_and_tool_calls(bot):
    bot.will(Says(calls=[("issue_refund", {"amount_cents": 500})]))
    ledger = {"authorized": True, "limit": 900, "paid": 900}
    with served("leave", "refund-agent", upstream=bot.url) as url:
        assert "this server has leave, refund-agent" in post(url).text
        allowed, denied = (
            post(url, CHAT | {"guardrail": {"policy": "refund-agent", "facts": ledger | state}})
            for state in ({"refunded": 0}, {"refunded": 401})
        )
    assert allowed.json()["choices"][0]["finish_reason"] == "tool_calls"
    assert denied.json()["guardrail"]["action"] == "block"
    assert "amount_cents" not in denied.text


def test_the_servers_key_and_cookies_are_never_sent_upstream(bot):
    bot.will(Raw(500, {}, {"set-cookie": "session=1"}), RIGHT)
    with served(upstream=f"{bot.url}/?tenant=7", key="door") as url:
        statuses = [post(url, headers={"authorization": "Bearer door"}).status_code for _ in "ab"]
    path, headers = bot.seen[-1]
    assert (statuses, path) == ([500, 200], "/v1/chat/completions?tenant=7")
    assert (headers["authorization"], headers["cookie"]) == (None, None)


def test_overload_gets_503_and_the_server_recovers(bot):
    bot.will(Says([RIGHT], pause=(rest := threading.Event())))
    with served(upstream=bot.url, queue=2) as url, ThreadPoolExecutor() as pool:
        held = [pool.submit(post, url, CHAT | {"stream": True}) for _ in range(2)]
        until(lambda: len(bot.received) == 2)
        refused, health = post(url), httpx2.get(f"{url}/health")
        rest.set()
        assert [future.result().status_code for future in held] == [200, 200]
        assert post(url).status_code == 200
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert health.status_code == 200


def test_observe_passes_everything_on_and_logs_it(bot, tmp_path):
    log = tmp_path / "log.jsonl"
    with served(upstream=bot.url, observe=True, log=log) as url:
        bot.will(WRONG)
        whole = post(url)
        bot.will(Says([WRONG], pause=(rest := threading.Event())))
        client = openai.OpenAI(base_url=f"{url}/v1", api_key="key")
        stream = client.chat.completions.create(**CHAT, stream=True)
        next(stream)
        rest.set()
        assert "".join(chunk.choices[0].delta.content or "" for chunk in stream) == WRONG
    assert whole.json()["choices"][0]["message"]["content"] == WRONG
    assert whole.headers["x-guardrail-verdict"] == "INVALID"
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert [(line["result"]["verdict"], line["enforced"]) for line in lines] == [
        ("INVALID", False)
    ] * 2


def test_the_command_hides_the_upstream_key_and_finishes_requests_at_shutdown(bot, tmp_path):
    log = tmp_path / "log.jsonl"
    arguments = (
        "hr=example:leave",
        "--translator",
        "embedded",
        "--upstream",
        bot.url,
        "--log",
        log,
        "--on",
        "invalid=block",
    )
    with command(*arguments, GUARDRAIL_UPSTREAM_KEY=SECRET) as (process, url):
        bot.will(*(Raw(code, {"error": {"message": f"Bad key {SECRET}"}}) for code in (401, 403)))
        refusals = post(url).text + post(url, CHAT | {"guardrail": {"policy": "hr"}}).text
        assert bot.seen[1][1]["authorization"] == f"Bearer {SECRET}"
        bot.will(Says([WRONG], pause=(rest := threading.Event())))
        with ThreadPoolExecutor() as pool:
            flying = pool.submit(post, url, CHAT | {"stream": True})
            until(lambda: bot.received)
            process.send_signal(signal.SIGTERM)
            time.sleep(0.3)
            rest.set()
            assert FALLBACK in flying.result().text
        assert (process.wait(20), len(bot.received)) == (0, 1)
        assert SECRET not in refusals + process.stdout.read() + log.read_text()
