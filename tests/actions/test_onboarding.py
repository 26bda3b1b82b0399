"""Drafting, linting and testing an agent's policy. Scripted replies test the handling only."""

import json

import pytest

from guardrail import InputError
from guardrail.documents.reading import parse_document
from guardrail.errors import UnavailableError
from guardrail.models.gateway import Reply
from guardrail.onboarding.agents.cases import run_call_cases
from guardrail.onboarding.agents.drafting import add_actions
from guardrail.onboarding.agents.lint import check_agent
from guardrail.onboarding.agents.reply import unfiled
from guardrail.onboarding.agents.toolbox import FILE, read_toolbox
from guardrail.onboarding.extraction.sections import sentences_of
from guardrail.pipeline import Pipeline
from guardrail.policy.loading import load_policy
from tests.actions.talk import call, user

SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}}
TOOLS = [{"name": name, "input_schema": SCHEMA} for name in ("get_order", "cancel")]
ORDER = {"order_id": "A17", "status": "pending", "cards": {"visa_4417": {"owner": "Ann Lee"}}}
SENTENCES = sentences_of(
    {"rules.md": parse_document(b"Only pending orders can be cancelled. Ask first.", "rules.md")}
)
ANSWERS_ONLY = """\
format: 1
name: shop
documents: [rules.md]
variables:
  status: {type: enum, values: [pending, sent]}  # kept
  can_cancel: {type: bool, role: outcome, otherwise: false}
rules:
  - {id: cancelling, if: status == pending, then: can_cancel}
not_formalized:
  - {quote: Ask first., reason: procedure}
"""


def draft(value="order.status", allowed_if="can_cancel"):
    cancel = {"tool": "cancel", "writes": True, "confirmed": True, "cite": [1, 2]}
    return {
        "records": [{"name": "order", "key": "order_id", "from": ["get_order"]}],
        "supplied": [{"variable": "status", "value": value}],
        "actions": [{"tool": "get_order", "writes": False}, cancel | {"allowed_if": allowed_if}],
    }


class Scripted:
    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []

    def ask(self, requests):
        self.requests += requests
        return [Reply(json.dumps(self.replies[min(len(self.requests), len(self.replies)) - 1]))]


@pytest.fixture
def toolbox(tmp_path):
    messages = user("Hi") + call("get_order", ORDER, order_id="A17")
    messages += call("get_order", {"error": "x"}) + call("cancel", "ok", order_id="A17")
    (tmp_path / "tools.json").write_text(json.dumps(TOOLS))
    (tmp_path / "chats.jsonl").write_text(json.dumps({"messages": messages}))
    return read_toolbox(tmp_path / "tools.json", [tmp_path / "chats.jsonl"])


def test_a_draft_is_added_to_the_policy(toolbox):
    model = Scripted(draft())
    text, problems = add_actions(ANSWERS_ONLY, SENTENCES, toolbox, model)
    policy = unfiled(text)
    assert (problems, len(model.requests), policy.not_formalized) == ([], 1, {})
    assert policy.variables["status"].role == "trusted" and "# kept" in text
    assert policy.actions["cancel"].confirmed and policy.actions["get_order"].writes is False
    assert policy.actions["cancel"].sources[0].quote.endswith("cancelled. Ask first.")
    assert add_actions(text, SENTENCES, toolbox, None) == (text, [])


def test_what_the_samples_show_goes_back_to_the_model(toolbox):
    model = Scripted(draft("order.state"), draft())
    assert add_actions(ANSWERS_ONLY, SENTENCES, toolbox, model)[1] == []
    told = model.requests[1].messages[-1]["content"]
    assert "reads `state`" in told and "1 of 1 sample calls of `cancel`" in told


@pytest.mark.parametrize("reply", [draft("order.status.lower()"), draft(allowed_if="order.ok")])
def test_a_fault_that_stays_is_reported_and_allows_nothing(toolbox, make_policy, reply):
    text, problems = add_actions(ANSWERS_ONLY, SENTENCES, toolbox, Scripted(reply))
    pipeline = Pipeline(make_policy(text, documents={"rules.md": "x"}))
    decision = pipeline.authorize("cancel", ORDER, messages=call("get_order", ORDER))
    assert problems and decision.reason in ("unknown_fact", "not_allowed")


def test_no_usable_reply_is_a_failure(toolbox):
    with pytest.raises(UnavailableError, match="no usable draft"):
        add_actions(ANSWERS_ONLY, SENTENCES, toolbox, Scripted("Sure!"))


@pytest.mark.parametrize(
    "form",
    [
        [{"type": "function", "function": {"name": "get_order", "parameters": SCHEMA}}],
        {"tools": [{"type": "function", "name": "get_order", "parameters": SCHEMA}]},
        {"result": {"tools": [{"name": "get_order", "inputSchema": SCHEMA}]}},
    ],
)
def test_each_providers_form_of_tools(tmp_path, form):
    (file := tmp_path / "tools.json").write_text(json.dumps(form), encoding="utf-8-sig")
    assert read_toolbox(file).shapes["get_order"].arguments == {"order_id": {}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[", "not JSON"),
        ("{}", "no list"),
        ("[5]", "tool 1 has no name"),
        (json.dumps(TOOLS * 2), "repeats"),
    ],
)
def test_a_faulty_tools_file(tmp_path, text, cause):
    (file := tmp_path / "tools.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_toolbox(file)


FAULTY = """
format: 1
name: shop
records:
  order: {key: order_no, from: [get_order]}
variables:
  sent: {type: bool, from: {value: order.statsu == "sent"}}
  anns: {type: bool, from: {value: "any(order.cards[c].ownr == args.who for c in order.cards)"}}
  fine: {type: bool, from: {value: "any(order.cards[c].owner == args.order_id
    for c in order.cards)"}}
  reason: {type: bool}
actions:
  - {tool: cancel, after: [sign_in], allowed_if: not sent and anns and fine and reason}
"""


def test_lint(toolbox, make_policy):
    folder = make_policy(FAULTY, approved=False)
    toolbox.save(folder)
    found = {finding.name: finding for finding in check_agent(load_policy(folder))}
    assert sorted(found) == [
        "unknown-path:anns+ownr",
        "unknown-path:anns+who",
        "unknown-path:record:order+order_no",
        "unknown-path:sent+statsu",
        "unlisted-tool:get_order",
        "unlisted-tool:sign_in",
        "unsupplied:action:cancel",
    ]
    assert found["unknown-path:sent+statsu"].help == "did you mean `status`?"
    assert not any(private in (folder / FILE).read_text() for private in ("Ann", "4417", "A17"))


def test_cases_with_calls(copy_example):
    folder = copy_example("refund-agent")
    (folder / "cases.yaml").write_text(
        """format: 1
cases:
  - {name: about answers, claim: eligible, expect: SATISFIABLE}
  - &good
    name: a number
    facts: {limit: 100, authorized: true}
    messages:
      - user: Hello
      - {tool: read_order, arguments: {order_id: 7}, result: {paid_cents: 9, refunded_cents: 0}}
    call: {tool: issue_refund, arguments: {order_id: 7, amount_cents: 5}}
    expect: allowed
  - {<<: *good, name: text, call: {tool: issue_refund, arguments: {amount_cents: "5"}}}
  - {name: unlisted, call: {tool: wire}, expect: denied}
"""
    )
    results = run_call_cases(Pipeline(folder), folder)
    assert [(r.line, r.passed) for r in results] == [(4, True), (12, False), (13, True)]
    (folder / "cases.yaml").write_text(
        "format: 1\ncases:\n- {name: x, call: {tool: a}, expect: no}"
    )
    with pytest.raises(InputError, match=r"cases\.yaml:3"):
        run_call_cases(Pipeline(folder), folder)
