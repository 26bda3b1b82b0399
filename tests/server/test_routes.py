import json
import socket

import boto3
import httpx2
import pytest
from botocore.config import Config
from botocore.validate import ParamValidator
from hypothesis import given, settings
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from tests.chat.chatbot import ASKING, QUESTION, RIGHT, WRONG, guard_for
from tests.server.serving import served

RECORD = {"policy": "leave", "question": QUESTION, "answer": WRONG}
APPLY = "/guardrail/leave/version/1/apply"


@pytest.fixture(scope="module")
def url():
    with served("leave", "refunds") as address:
        yield address


@pytest.fixture(scope="module")
def http(url):
    with httpx2.Client(base_url=url, timeout=30) as client:
        yield client


def bedrock(url, **credentials):
    return boto3.client(
        "bedrock-runtime",
        endpoint_url=url,
        region_name="us-east-1",
        aws_access_key_id="unused",
        aws_secret_access_key="unused",
        config=Config(retries={"total_max_attempts": 1}),
        **credentials,
    )


def apply(client, answer, question=QUESTION, name="leave", source="OUTPUT"):
    content = [
        {"text": {"text": question, "qualifiers": ["query"]}},
        {"text": {"text": "Everybody is eligible.", "qualifiers": ["grounding_source"]}},
        {"text": {"text": answer}},
    ]
    return client.apply_guardrail(
        guardrailIdentifier=name, guardrailVersion="1", source=source, content=content
    )


def findings(response):
    return response["assessments"][0]["automatedReasoningPolicy"]["findings"]


def test_check_gives_what_the_guard_gives(http):
    response = http.post("/check", json=RECORD | {"id": 7, "expected": "INVALID"})
    expected = guard_for("leave").check(QUESTION, WRONG).model_dump(mode="json")
    assert response.json() == {"id": 7, **expected}
    assert response.headers["x-guardrail-verdict"] == "INVALID"
    messages = [*ASKING, {"role": "assistant", "content": RIGHT}]
    record = {"policy": "leave", "messages": messages}
    assert http.post("/check", json=record).json()["ok"]
    assert not http.post("/check", json=record | {"facts": {"service": 12}}).json()["ok"]


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b"", 400, "not JSON"),
        (b'{"answer": ', 400, "line 1 column 11"),
        (b"\xff\xfe{}", 400, "not JSON"),
        (b"[" * 100_000, 400, "not JSON"),
        (b'{"facts": {"service": NaN}}', 400, "not JSON"),
        (b"[]", 400, "must be a JSON object"),
        ({"answer": WRONG}, 400, "this server has leave, refunds"),
        ({"policy": "leave"}, 400, "nothing to check"),
        ({"policy": "leave", "response": WRONG}, 400, "send `question` and `answer`"),
        (RECORD | {"policy": "../leave"}, 404, "there is no policy"),
        (RECORD | {"answer": 5}, 400, "`answer` must be text"),
        (RECORD | {"fact": {"has_resigned": True}}, 400, "did you mean `facts`"),
        (RECORD | {"facts": {"service": "long"}}, 400, "whole number"),
        (RECORD | {"answer": "x" * 2**21}, 413, "2 MB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_body_is_refused_with_its_cause(http, body, status, message):
    response = http.post("/check", content=body if isinstance(body, bytes) else json.dumps(body))
    assert response.status_code == status
    assert message in response.json()["error"]["message"]


def test_a_file_saved_on_windows_can_be_posted(http):
    body = json.dumps(RECORD, indent=1).replace("\n", "\r\n").encode("utf-8-sig")
    assert http.post("/check", content=body).json()["verdict"] == "INVALID"


def test_a_body_of_unstated_length_has_the_same_limit(http):
    assert http.post("/check", content=iter([b" " * 2**20] * 3)).status_code == 413


KEYS = st.sampled_from(["role", "content", "type", "text", "tool_calls", "qualifiers", "service"])
LEAVES = st.sampled_from([None, True, 0, 1.5, "", "user", "assistant", "tool", "query", "Yes."])
VALUES = st.recursive(LEAVES, lambda v: st.lists(v, max_size=2) | st.dictionaries(KEYS, v))


@settings(max_examples=80)
@given(st.dictionaries(st.sampled_from(["id", "answer", "messages", "facts", "content"]), VALUES))
def test_no_body_is_a_server_error(http, body):
    for route in ("/check", APPLY):
        response = http.post(route, json={"policy": "leave", "source": "OUTPUT", **body})
        assert response.status_code in (200, 400)


def test_other_routes(http):
    assert http.get("/health").json() == {"status": "ok"}
    assert "--upstream" in http.post("/v1/chat/completions", json={}).json()["error"]["message"]
    assert "no route" in http.post("/v1/completions", json={}).json()["error"]["message"]
    assert http.get("/check").status_code == 405


@pytest.mark.parametrize(
    ("method", "path", "advice"),
    [
        ("GET", "/check", "it takes POST"),
        ("POST", "/chat/completions", "base URL with /v1"),
        ("POST", "/v1/embeddings", "only chat completions"),
        ("GET", "/", "/openapi.json"),
    ],
)
def test_a_wrong_route_says_what_to_do(http, method, path, advice):
    assert advice in http.request(method, path).json()["error"]["message"]


def test_the_description_matches_the_routes(http):
    document = http.get("/openapi.json").json()
    for path, methods in document["paths"].items():
        for method in methods.keys() - {"parameters"}:
            assert "no route" not in http.request(method, path).text
    schemas = document["components"]["schemas"]
    assert set(schemas["Result"]["properties"]) == set(
        http.post("/check", json=RECORD | {"id": 1}).json()
    )
    references = json.dumps(document).split("#/components/schemas/")[1:]
    assert {reference.partition('"')[0] for reference in references} <= set(schemas)


def test_metrics_and_the_log(tmp_path):
    log = tmp_path / "log.jsonl"
    messages = [*ASKING, {"role": "assistant", "content": RIGHT}]
    with served(log=log) as url:
        for record in (RECORD | {"id": "first"}, {"messages": messages}, {}):
            httpx2.post(f"{url}/check", json=record)
        families = text_string_to_metric_families(httpx2.get(f"{url}/metrics").text)
    values = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert (
        values["guardrail_checks_total", guard_for("leave").policy.digest[:12], "leave", "INVALID"]
        == 1
    )
    assert values["guardrail_requests_total", "check", "400"] == 1
    assert values["guardrail_request_seconds_count", "check"] == 3
    first, second = map(json.loads, log.read_text().splitlines())
    assert (first["request"], first["result"]["verdict"]) == ("first", "INVALID")
    assert (first["messages"][:1], second["messages"]) == (ASKING, messages)


def test_a_web_page_cannot_use_a_server_that_has_no_key(http):
    assert http.post("/check", json=RECORD, headers={"origin": "null"}).status_code == 403


def test_the_api_key():
    with served(key="door") as url:
        assert httpx2.get(f"{url}/health").status_code == 200
        assert httpx2.get(f"{url}/metrics").status_code == 401
        for offered, status in ((b"", 401), (b"Bearer d\xe9", 401), (b"bearer door", 200)):
            response = httpx2.post(f"{url}/check", json=RECORD, headers={"authorization": offered})
            assert response.status_code == status
        stranger = bedrock(url)
        with pytest.raises(stranger.exceptions.AccessDeniedException, match="aws_session_token"):
            apply(stranger, RIGHT)
        assert "valid" in findings(apply(bedrock(url, aws_session_token="door"), RIGHT))[0]


@pytest.fixture(scope="module")
def aws(url):
    return bedrock(url)


@pytest.mark.parametrize(
    ("question", "answer", "kind", "keys"),
    [
        (QUESTION, RIGHT, "valid", {"translation", "supportingRules", "claimsTrueScenario"}),
        (QUESTION, WRONG, "invalid", {"translation", "contradictingRules"}),
        (
            "Am I eligible for paid parental leave?",
            "Yes.",
            "satisfiable",
            {"translation", "claimsTrueScenario", "claimsFalseScenario"},
        ),
        (
            QUESTION,
            "You might be eligible for paid parental leave.",
            "translationAmbiguous",
            {"options", "differenceScenarios"},
        ),
        ("When does the cafeteria open?", "The cafeteria opens at noon.", "noTranslations", set()),
    ],
)
def test_boto3_reads_each_kind_of_finding(aws, question, answer, kind, keys):
    response = apply(aws, answer, question)
    assert set(findings(response)[0][kind]) == keys
    assert (response["action"], response["usage"]["automatedReasoningPolicies"]) == ("NONE", 1)


def test_the_reply_has_exactly_botocores_shape(aws, http):
    shape = aws.meta.service_model.operation_model("ApplyGuardrail").output_shape
    answer = f"{WRONG} If you work part time, you are not eligible."
    content = [{"text": {"text": QUESTION, "qualifiers": ["query"]}}, {"text": {"text": answer}}]
    body = http.post(APPLY, json={"source": "OUTPUT", "content": content}).json()
    assert ParamValidator().validate(body, shape).generate_report() == ""
    first, *_, last = findings(body)
    assert "(= service 11)" in [p["logic"] for p in first["invalid"]["translation"]["premises"]]
    assert last["valid"]["translation"]["claims"][0]["logic"].startswith("(=> (")


def test_boto3_names_input_and_errors(aws):
    arn = "arn:aws:bedrock:us-east-1:123456789012:guardrail/leave"
    assert "valid" in findings(apply(aws, RIGHT, name=arn))[0]
    assert apply(aws, WRONG, source="INPUT")["assessments"] == []
    with pytest.raises(aws.exceptions.ResourceNotFoundException, match="has leave, refunds"):
        apply(aws, RIGHT, name="abc123")
    with pytest.raises(aws.exceptions.ValidationException, match="not text"):
        aws.apply_guardrail(
            guardrailIdentifier="leave",
            guardrailVersion="DRAFT",
            source="OUTPUT",
            content=[{"image": {"format": "png", "source": {"bytes": b"x"}}}],
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--host", "0.0.0.0"], "set GUARDRAIL_API_KEY"),
        (["--upstream", "localhost:1"], "not an http or https URL"),
        (["--on", "INVALID"], "VERDICT=ACTION"),
        (["--timeout", "0"], "above 0"),
        (["example:leave"], "two policies are named `leave`"),
    ],
)
def test_the_command_refuses_bad_options(run, monkeypatch, arguments, message):
    monkeypatch.delenv("GUARDRAIL_API_KEY", raising=False)
    done = run("serve", "example:leave", "--port", "0", *arguments)
    assert (done.code, message in done.err) == (2, True)


def test_the_command_refuses_a_draft_and_a_port_in_use(run, copy_example):
    folder = copy_example("leave")
    (folder / "review.json").unlink()
    refused = run("serve", folder, "--port", "0")
    assert (refused.code, "not approved" in refused.err) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in run("serve", "example:leave", "--port", taken.getsockname()[1]).err
