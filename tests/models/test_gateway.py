import itertools
import pickle
import threading
import time

import pytest

from guardrail.errors import InputError, UnavailableError
from guardrail.models import cache, endpoint
from guardrail.models.gateway import Gateway, ModelSettings, Request
from tests.models.server import completion, serving


@pytest.fixture(autouse=True)
def no_ambient_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setattr(endpoint, "FIRST_WAIT", 0.001)


def request(text="hello", sample=0):
    return Request([{"role": "user", "content": text}], {"type": "object"}, sample)


def gateway(server, **settings):
    return Gateway(ModelSettings("m", server.url, **settings))


def counting():
    numbers = itertools.count()
    return lambda body: completion(str(next(numbers)))


def test_replies_come_in_the_order_asked_without_a_key():
    with serving(lambda body: completion(body["messages"][0]["content"])) as server:
        model = gateway(server)
        replies = model.ask([request(str(number)) for number in range(20)])
    assert [reply.text for reply in replies] == [str(number) for number in range(20)]
    assert (model.usage.input_tokens, model.usage.output_tokens) == (200, 60)
    assert set(server.received[0]) == {"model", "messages", "response_format"}


def test_samples_are_in_flight_together_and_never_collapse():
    together, count = threading.Barrier(3, timeout=10), counting()
    with serving(lambda body: (together.wait(), count(body))[1]) as server:
        model = gateway(server)
        first = model.ask([request(sample=n) for n in range(3)])
        again = model.ask([request(sample=n) for n in range(3)])
    assert len({reply.text for reply in first}) == len(server.received) == 3
    assert [reply.text for reply in again] == [reply.text for reply in first]


def test_concurrency_is_bounded():
    slots = threading.Semaphore(2)

    def respond(body):
        if not slots.acquire(blocking=False):
            return completion('"crowded"')
        time.sleep(0.01)
        slots.release()
        return completion("{}")

    with serving(respond) as server:
        replies = gateway(server, concurrency=2).ask([request(sample=n) for n in range(10)])
    assert {reply.text for reply in replies} == {"{}"}


def test_the_disk_cache_is_private_and_kept_per_endpoint(tmp_path):
    with serving(counting()) as one, serving(counting()) as other:
        for server in (one, one, other):
            gateway(server, cache=tmp_path).ask([request()])
    assert (len(one.received), len(other.received)) == (1, 1)
    assert (tmp_path / "replies.sqlite").stat().st_mode & 0o077 == 0


def test_the_memory_cache_forgets_the_oldest(monkeypatch):
    monkeypatch.setattr(cache, "MAX_IN_MEMORY", 2)
    kept = cache.Cache(None)
    for key in "abc":
        kept.put(key, key)
    assert [kept.get(key) for key in "abc"] == [None, "b", "c"]


def test_a_damaged_cache_is_named(tmp_path):
    (tmp_path / "replies.sqlite").write_text("not a database, though long enough to be one" * 9)
    with pytest.raises(InputError, match=r"replies\.sqlite: cannot be a cache"):
        cache.Cache(tmp_path)


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (completion(None, refusal="No."), "refused"),
        (completion("{}", "content_filter"), "refused"),
        (completion("{}", "length"), "cut off"),
        (completion(""), "empty"),
        ((400, {}, {"error": {"message": "context too long"}}), "context too long"),
    ],
)
def test_a_failed_reply_has_a_problem_and_is_not_cached(answer, problem):
    with serving(lambda body: answer) as server:
        model = gateway(server)
        [reply], _ = model.ask([request()]), model.ask([request()])
    assert problem in reply.problem
    assert (reply.text, len(server.received)) == ("", 2)


@pytest.mark.parametrize(
    "text", ["```json\n{}\n```", "<think>\nhm\n</think>\n{}", [{"type": "text", "text": "{}"}]]
)
def test_wrapping_is_taken_off(text):
    with serving(lambda body: completion(text)) as server:
        assert gateway(server).ask([request("half an emoji \ud83d")])[0].text == "{}"


def test_a_rate_limit_is_waited_out():
    times = []

    def respond(body):
        times.append(time.monotonic())
        return (429, {"retry-after": "0.05"}, {}) if len(times) < 6 else completion("{}")

    with serving(respond) as server:
        assert gateway(server).ask([request()])[0].text == "{}"
    assert min(later - earlier for earlier, later in itertools.pairwise(times)) >= 0.05


@pytest.mark.parametrize(
    ("answer", "words", "attempts"),
    [
        ((401, {}, {"error": {"message": "bad key secret-key-1"}}), r"bad key \[key\]", 1),
        ((404, {}, {"error": "no such model"}), "ends in /v1", 1),
        ((429, {"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}, {}), "429", 1),
        ((429, {}, {"error": {"code": "insufficient_quota"}}), "quota", 1),
        ((503, {}, [b"down"]), "503", 3),
        ((400, {}, [b'[{"error": {"message": "API key not valid"}}]']), "400: API key not", 3),
        ({"error": {"message": "overloaded"}}, "overloaded", 1),
        ({"choices": []}, "other than a chat completion", 1),
        ((200, {}, [b"<html>"]), "other than a chat completion", 1),
    ],
)
def test_a_failing_endpoint_is_unavailable(answer, words, attempts):
    with serving(lambda body: answer) as server, pytest.raises(UnavailableError, match=words):
        gateway(server, api_key="secret-key-1").ask([request()])
    assert len(server.received) == attempts


@pytest.mark.parametrize("pause", [0.02, 0.5], ids=["dripping", "silent"])
def test_a_slow_endpoint_times_out(pause):
    def slowly():
        for _ in range(100):
            time.sleep(pause)
            yield b" "

    with (
        serving(lambda body: (200, {}, slowly())) as server,
        pytest.raises(UnavailableError, match=r"within 0\.2 seconds"),
    ):
        gateway(server, timeout=0.2).ask([request()])


def test_a_stopped_server_is_unreachable_and_its_password_is_not_shown():
    with serving(counting()) as server:
        url = server.url.replace("//", "//me:hunter2@")
    with pytest.raises(UnavailableError, match="cannot be reached") as raised:
        Gateway(ModelSettings("m", url)).ask([request()])
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("url", ["localhost:11434", "http://", "http://127.0.0.1:port/v1"])
def test_a_malformed_base_url_is_bad_input(url):
    with pytest.raises(InputError, match="write it in full"):
        Gateway(ModelSettings("m", url))


def test_neither_key_nor_url_says_how_to_get_going(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with pytest.raises(InputError, match="OPENAI_API_KEY"):
        Gateway(ModelSettings("m"))


def test_settings_pickle_and_do_not_print_the_key():
    settings = ModelSettings("m", api_key="secret")
    assert pickle.loads(pickle.dumps(settings)) == settings
    assert "secret" not in repr(settings)


@pytest.mark.parametrize("takes", ["json_object", None])
def test_an_endpoint_without_json_schema_is_asked_in_the_way_that_it_takes(takes):
    def respond(body):
        asked = body.get("response_format", {}).get("type")
        return completion("{}") if asked == takes else (400, {}, {"error": "not supported"})

    with serving(respond) as server:
        model = gateway(server)
        assert model.ask([request("one")])[0].text == "{}"
        tried = len(server.received)
        assert model.ask([request("two")])[0].text == "{}"
    assert len(server.received) == tried + 1


@pytest.mark.parametrize(
    ("usual", "own", "given", "sent"),
    [
        (False, None, None, None),
        (False, "own", None, "Bearer own"),
        (False, "own", "given", "Bearer given"),
        (True, None, None, "Bearer for-openai"),
        (True, None, "", None),
    ],
)
def test_openais_key_goes_only_to_openais_address(monkeypatch, usual, own, given, sent):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("OPENAI_ORG_ID", "org")
    if own:
        monkeypatch.setenv("GUARDRAIL_MODEL_KEY", own)
    with serving(counting()) as server:
        if usual:
            monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        gateway(server, api_key=given).ask([request()])
    [(_, headers)] = server.heads
    assert headers.get("authorization") == sent
    assert ("openai-organization" in headers) == usual


def test_a_base_url_keeps_its_query():
    with serving(counting()) as server:
        Gateway(ModelSettings("m", f"{server.url}?api-version=1")).ask([request()])
    assert server.heads[0][0] == "/v1/chat/completions?api-version=1"
