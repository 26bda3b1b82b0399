import json

import pytest

from guardrail import Guard, InputError
from guardrail.chat.handling import FALLBACK
from tests.chat.chatbot import Raw, Says

RIGHTS = {"authorized": True, "limit": 10_000}
LEDGER = {**RIGHTS, "paid": 10_000, "refunded": 0}
REQUEST = [{"role": "user", "content": "Please refund my order."}]

DOOR = """
    format: 1
    name: door
    variables:
      unlocked: {type: bool, role: trusted, description: The door is unlocked}
    actions:
      - {tool: unlock, sets: {unlocked: true}}
      - {tool: enter, allowed_if: unlocked}
"""
SHIPPING = """
    format: 1
    name: shipping
    variables:
      paid:
        type: int
        from: {tool: read_order, path: paid_cents, key: order_id}
        description: The amount paid
      free: {type: bool, role: outcome, otherwise: false, description: The order ships for free}
    rules:
      - {id: threshold, if: paid >= 5000, then: free}
"""


def refund(cents, order="A1"):
    return "issue_refund", {"order_id": order, "amount_cents": cents}


def looked_up(order, paid, refunded=0):
    function = {"name": "read_order", "arguments": json.dumps({"order_id": order})}
    record = json.dumps({"paid_cents": paid, "refunded_cents": refunded})
    return [
        {"role": "assistant", "tool_calls": [{"id": order, "function": function}]},
        {"role": "tool", "tool_call_id": order, "content": record},
    ]


def allowed(bot, client, calls, messages=REQUEST):
    bot.will(Says(calls=calls))
    reply = client.chat.completions.create(model="bot", messages=messages)
    decisions = [call.decision.allowed for call in reply.guardrail.attempts[0].calls]
    assert len(reply.choices[0].message.tool_calls or ()) == (len(calls) if all(decisions) else 0)
    return decisions


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_denied_call_goes_back_and_never_reaches_the_application(bot, wrap, api, stream):
    bot.will(Says(calls=[refund(99_999)]), Says(calls=[refund(7_777)]))
    client = wrap("refund-agent", facts=LEDGER)
    if api == "chat":
        reply = client.chat.completions.create(model="bot", messages=REQUEST, stream=stream)
    else:
        reply = client.responses.create(model="bot", input=REQUEST, stream=stream)
    delivered = str([part.to_dict() for part in (reply if stream else [reply])])
    assert "7777" in delivered
    assert "99999" not in delivered
    assert "allowed only if" in bot.note["refused_tool_calls"][0]["why"]


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (("drop_tables", {}), "unlisted_tool"),
        ((None, {}), "unlisted_tool"),
        (("issue_refund", {"amount_cents": "lots"}), "bad_argument"),
        (("issue_refund", [1]), "bad_argument"),
        (("issue_refund", {"amount_cents": 5, "authorized": True}), "unknown_fact"),
    ],
)
def test_a_call_that_stays_denied_ends_in_the_fallback(bot, wrap, call, reason):
    bot.will(Says(calls=[call]))
    reply = wrap("refund-agent").chat.completions.create(model="bot", messages=REQUEST)
    choice = reply.choices[0]
    assert (choice.message.content, choice.message.tool_calls) == (FALLBACK, None)
    assert choice.finish_reason == "stop"
    assert reply.guardrail.attempts[-1].calls[0].decision.reason == reason


def test_parallel_calls_see_each_other(bot, wrap):
    client = wrap("refund-agent", facts=LEDGER)
    assert allowed(bot, client, [refund(6000), refund(4000)]) == [True, True]
    assert allowed(bot, client, [refund(6000), refund(6000)]) == [True, False]


def test_state_from_a_tool_stays_with_its_own_order(bot, wrap):
    client = wrap("refund-agent", facts=RIGHTS)
    history = [*REQUEST, *looked_up("A1", 1000), *looked_up("B2", 1000, 900)]
    assert allowed(bot, client, [refund(10), refund(500, "B2")], history) == [True, False]
    calls = [refund(600), refund(100, "B2"), refund(400), refund(1)]
    assert allowed(bot, client, calls, history) == [True, True, True, False]
    assert allowed(bot, client, [refund(10, "C3")], history) == [False]


def test_a_call_that_may_yet_fail_permits_no_other(bot, plain, make_policy):
    client = Guard(make_policy(DOOR)).wrap(plain, facts={"unlocked": False})
    assert allowed(bot, client, [("unlock", {}), ("enter", {})]) == [True, False]


@pytest.mark.parametrize(("order", "verdict"), [("A1", "VALID"), ("B2", "INVALID")])
def test_answers_are_checked_against_the_right_tool_result(bot, plain, make_policy, order, verdict):
    bot.will("The order ships for free.")
    asking = {"role": "user", "content": f"Does order {order} ship for free?"}
    history = [*looked_up("A1", 7000), *looked_up("B2", 700), asking]
    client = Guard(make_policy(SHIPPING), translator="embedded").wrap(plain)
    assert client.chat.completions.create(model="b", messages=history).guardrail.verdict == verdict


def test_a_call_of_another_kind_is_denied(bot, wrap):
    bot.will(Raw(200, {"output": [{"type": "shell_call", "action": {"commands": ["date"]}}]}))
    reply = wrap("refund-agent").responses.create(model="bot", input="Hello")
    assert [item.type for item in reply.output] == ["message"]
    assert reply.guardrail.attempts[0].calls[0].decision.reason == "unlisted_tool"


def test_tools_that_the_provider_runs_cannot_be_authorized(wrap):
    with pytest.raises(InputError, match="`web_search` tool"):
        wrap("refund-agent").responses.create(model="b", input="Hi", tools=[{"type": "web_search"}])
