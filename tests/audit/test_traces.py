import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardrail.audit.traces import Traces
from tests.actions.talk import call, says, user

ORDER = {"order_id": "A", "paid_cents": 10_000, "refunded_cents": 0}
REFUND = {"order_id": "A", "amount_cents": 6_000}
TOKENS = """
format: 1
name: tokens
variables:
  tokens: {type: int, role: trusted}
  read: {type: int}
  written: {type: int}
  now: {type: datetime, from: clock}
initially: tokens == 0
actions:
  - tool: gen_ai.chat
    arguments: {input_tokens: read, output_tokens: written}
    sets: {tokens: tokens + read + written}
  - {tool: ping, allowed_if: "now < 1970-01-01T00:00:05"}
properties:
  - {id: token-budget, always: tokens <= 1000}
"""


def wrapped(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": attributes(value)}}
    return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}


def attributes(values):
    return [{"key": key, "value": wrapped(v)} for key, v in values.items() if v is not None]


def span(second, values, trace="t1", **more):
    ids = {"traceId": trace, "spanId": f"s{second}", "startTimeUnixNano": str(second * 10**9)}
    return ids | {"attributes": attributes(values)} | more


def tool(second, name, arguments=None, result=None, extra=(), **more):
    values = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.arguments": arguments,
        "gen_ai.tool.call.result": result,
    }
    return span(second, values | dict(extra), **more)


def chat(second, output=None, seen=(), tokens=1):
    def recorded(parts):
        return None if parts is None else json.dumps([{"role": "assistant", "parts": parts}])

    values = {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": recorded(seen),
        "gen_ai.output.messages": recorded(output),
        "gen_ai.usage.input_tokens": tokens,
        "gen_ai.usage.output_tokens": tokens,
    }
    return span(second, values)


def otlp(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


def found(report):
    return [(finding["kind"], finding["span_id"]) for finding in report["findings"]]


LOOK = tool(1, "read_order", {"order_id": "A"}, json.dumps(ORDER))
NOTIFY = tool(9, "notify_customer", {"order_id": "A"})
ASK = [{"type": "tool_call", "id": "c", "name": "issue_refund", "arguments": REFUND}]
ANSWERED = [{"type": "tool_call_response", "id": "c", "response": "ok"}]
HOSTED = [
    {
        "type": "server_tool_call",
        "id": "h",
        "name": "issue_refund",
        "server_tool_call": {"type": "mcp", "arguments": REFUND},
    },
    {"type": "server_tool_call_response", "id": "h", "server_tool_call_response": {"type": "mcp"}},
]
DONE = [{"type": "text", "content": "Your refund has been issued."}]


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([tool(3, "issue_refund", json.dumps(REFUND))], []),
        ([tool(3, "issue_refund", REFUND), tool(4, "issue_refund", REFUND)],
         [("not_allowed", "s4"), ("budget_exceeded", "s4")]),
        ([tool(3, "issue_refund", REFUND), tool(4, "issue_refund", REFUND, parentSpanId="s3")], []),
        ([chat(2, ASK), tool(3, "issue_refund"), chat(4, DONE, ANSWERED)], []),
        ([chat(2, ASK), chat(4, DONE, ANSWERED)], []),
        ([chat(2, HOSTED)], []),
        ([tool(2, "issue_refund", REFUND, extra={"gen_ai.tool.call.id": "c"}), chat(3, HOSTED)],
         [("not_allowed", "s3"), ("budget_exceeded", "s3")]),
        ([chat(2, ASK)], [("not_checked", "s2")]),
        ([chat(2)], [("not_checked", "s2")]),
        ([span(2, {"openinference.span.kind": "LLM"})], [("not_checked", "s2")]),
        ([tool(3, "issue_refund")], [("not_checked", "s3")] * 3),
        ([tool(3, "issue_refund", REFUND, status={"code": 2}), chat(4, DONE)],
         [("failed_call", "s3"), ("false_success", "s4")]),
        ([tool(3, "issue_refund", REFUND, extra={"error.type": "Down"})], [("failed_call", "s3")]),
        ([tool(3, None)], [("not_allowed", "s3")]),
        ([span(3, {}, name="execute_tool drop_table")], [("not_allowed", "s3")]),
        ([span(3, {"openinference.span.kind": "TOOL", "tool.name": "x"})], [("not_allowed", "s3")]),
        ([span(3, {"gen_ai.operation.name": "invoke_agent"}, "t2")], [("not_checked", "s3")]),
        ([tool(3, "read_order") | {"attributes": 7}], [("not_checked", "s3")]),
    ],
)  # fmt: skip
def test_spans(audit, spans, expected):
    assert found(audit(otlp(NOTIFY, *spans, LOOK))) == expected


def test_a_trace_may_be_split_and_repeated_between_batches(audit):
    paying = tool(3, "issue_refund", REFUND)
    report = audit(otlp(NOTIFY, paying), otlp(paying, LOOK))
    assert report["ok"] and (report["conversations"], report["calls"]) == (1, 3)


@pytest.mark.parametrize(("conversation", "ok"), [("c", True), (None, False)])
def test_only_a_conversation_id_joins_traces(audit, conversation, ok):
    extra = {"gen_ai.conversation.id": conversation}
    look = tool(1, "read_order", {"order_id": "A"}, ORDER, extra, trace="t0")
    assert audit(otlp(look, tool(3, "issue_refund", REFUND, None, extra), NOTIFY))["ok"] is ok


def test_a_token_budget_and_the_spans_clock(audit, make_policy):
    spans = [chat(1, DONE, tokens=300), tool(2, "ping"), chat(3, DONE, tokens=300), tool(6, "ping")]
    report = audit(otlp(*spans), policy=make_policy(TOKENS, approved=False), facts=())
    assert found(report) == [("budget_exceeded", "s3"), ("not_allowed", "s6")]


@pytest.mark.parametrize("data", [otlp(span(1, {"http.method": "GET"})), {"resourceSpans": [3]}])
def test_a_file_with_nothing_to_check_is_not_clean(audit, data):
    assert audit(data)["kinds"] == ["not_checked"]


_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["key", "value", "parts", "code", "intValue"]), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=100)
@given(st.sampled_from([*LOOK, "status", "name", "parentSpanId"]), _JSON)
def test_a_damaged_span_is_read_or_reported(key, value):
    traces = Traces(model_calls=False)
    traces.add(otlp(LOOK | {key: value}), "file")
    (episode,) = traces.episodes()
    assert episode.messages or episode.gaps


def test_an_audit_with_a_model_writes_the_requests_of_every_conversation(
    run, make_policy, tmp_path
):
    policy = make_policy(
        TOKENS.replace("{tool: ping,", "{tool: pay, confirmed: true}\n  - {tool: ping,")
    )
    talks = (
        says("Shall I pay it?") + user(f"If it is under {n}.") + call("pay", "ok") for n in (5, 6)
    )
    log, requests = tmp_path / "log.jsonl", tmp_path / "requests.jsonl"
    log.write_text("\n".join(json.dumps({"messages": messages}) for messages in talks))
    done = run("audit", policy, log, "--model", "m", "--requests", requests)
    assert done.code == 3 and len(requests.read_text().splitlines()) == 2


def test_public_traces(run, public_data):
    files = sorted((public_data / "traces").glob("*.json"))
    report = json.loads(run("audit", "example:refund-agent", *files, "--json").out)
    assert (report["conversations"], report["calls"]) == (3, 4)
    assert report["counts"]["failed_call"] == 1 and report["counts"]["missing_follow_up"] == 2
    assert all(finding["span_id"] for finding in report["findings"])
