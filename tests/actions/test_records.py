"""Records, `after` and `confirmed`, on the bundled support agent."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guardrail import InputError
from guardrail.audit.auditor import audit_episode
from guardrail.audit.episodes import Episode
from guardrail.conversation import Conversation, ToolCall, read_messages
from guardrail.models.gateway import Reply
from guardrail.pipeline import Pipeline
from tests.actions.talk import call, order, refund, says, user

SHOP = Pipeline("example:support-agent").authorizer
DESK = Pipeline("example:refund-agent").authorizer
TODAY = {"today": "2026-03-31"}
ITEMS = [
    {"item_id": "pan-101", "price": 0.1, "final_sale": False},
    {"item_id": "pot-202", "price": 499.9, "final_sale": False},
    {"item_id": "pot-303", "price": 0.01, "final_sale": False},
    {"item_id": "mug-404", "price": 5, "final_sale": True},
]
SIGNED_IN = call("sign_in", "C1", email="ann@example.com")
ANN = call("get_customer", {"club": False, "payment_methods": {"visa": {}}}, customer_id="C1")


def an_order(id="A17", status="delivered", tool="get_order", **more):
    found = {"order_id": id, "customer_id": "C1", "status": status, "items": ITEMS}
    return call(tool, found | {"delivered_on": "2026-03-01"} | more, order_id=id)


def agreed(question="Shall I start the return?", answer="Yes, please."):
    return says(question) + user(answer)


READY = SIGNED_IN + ANN + an_order()
RETURN = {"order_id": "A17", "item_ids": ["pan-101", "pot-202"], "payment_id": "visa"}


def returning(messages, gateway=None, facts=TODAY, **arguments):
    return SHOP.authorize("return_items", RETURN | arguments, facts, messages, gateway)


@pytest.mark.parametrize(
    ("messages", "arguments", "reason"),
    [
        (READY, {}, "allowed"),
        (SIGNED_IN + ANN + an_order(status="DELIVERED"), {}, "allowed"),
        (READY + an_order("B22", "pending"), {}, "allowed"),
        (READY + call("get_order", "Error: timeout", order_id="A17"), {}, "allowed"),
        (READY + call("hand_over", "ok", order_id="A17"), {}, "allowed"),
        (READY + call("reroute", "ok", order_id="B22"), {}, "allowed"),
        (READY + call("reroute", "Error: no", order_id="A17"), {}, "allowed"),
        (
            SIGNED_IN + ANN + call("get_order", [json.loads(an_order()[1]["content"])]),
            {},
            "allowed",
        ),
        (READY, {"item_ids": ["pan-101", "pot-202", "pot-303"]}, "not_allowed"),
        (READY, {"item_ids": ["pan-101", "fork"]}, "not_allowed"),
        (READY, {"item_ids": ["mug-404"]}, "not_allowed"),
        (READY, {"payment_id": "vis"}, "not_allowed"),
        (SIGNED_IN + ANN + an_order(customer_id="C2"), {}, "not_allowed"),
        (SIGNED_IN + ANN + an_order(delivered_on="2026-02-28"), {}, "not_allowed"),
        (READY + an_order(status="Return requested", tool="return_items"), {}, "not_allowed"),
        (ANN + an_order(), {}, "out_of_order"),
        (call("sign_in", "Error: who?") + ANN + an_order(), {}, "out_of_order"),
        (call("sign_in", "Customer not found") + ANN + an_order(), {}, "out_of_order"),
        *(
            (call("sign_in", result) + ANN + an_order(), {}, "out_of_order")
            for result in (False, "False", "null", [], {"authenticated": False}, {"status": 401})
        ),
        (
            SIGNED_IN + ANN + call("get_order", str(json.loads(an_order()[1]["content"]))),
            {},
            "allowed",
        ),
        (call("sign_in", None) + ANN + an_order(), {}, "out_of_order"),
        (SIGNED_IN + an_order(), {}, "unknown_fact"),
        (READY, {"order_id": "B22"}, "unknown_fact"),
        (READY, {"order_id": ["A17"]}, "unknown_fact"),
        (READY, {"item_ids": "pan-101"}, "unknown_fact"),
        (READY, {"payment_id": None}, "unknown_fact"),
        (SIGNED_IN + ANN + an_order(status="lost"), {}, "unknown_fact"),
        (READY + call("reroute", "ok", orders=["A17"]), {}, "unknown_fact"),
        (READY + call("cancel_order", "Cancelled.", order_id="A17"), {}, "unknown_fact"),
        (READY + call("cancel_order", None, order_id="A17"), {}, "unknown_fact"),
    ],
)
def test_a_return(messages, arguments, reason):
    assert returning(messages + agreed(), **arguments).reason == reason


def test_a_denial_names_the_condition_and_what_it_saw():
    text = returning(READY + agreed(), payment_id="amex").explanation
    assert "one of the customer's payment methods" in text
    assert 'args.payment_id = "amex"; customer.payment_methods = ["visa"]' in text
    assert "no result from `get_customer`" in returning(SIGNED_IN + an_order()).explanation


def test_the_callers_key_binds_the_call():
    facts = TODAY | {"order_id": "B22"}
    assert returning(READY + agreed(), facts=facts).reason == "bad_argument"


@pytest.mark.parametrize(
    ("talk", "confirmed"),
    [
        (agreed(), True),
        (agreed("I will return pan-101 and pot-202 from A17. Please confirm.", "Go ahead"), True),
        (agreed(answer="That all looks good. Thanks, and have a nice day!"), True),
        (agreed() + user("Thanks!") + an_order(), True),
        (agreed() + call("return_items", "Error: busy", **RETURN), True),
        (call("send_message", "sent", text="Start the return?") + user("yes"), True),
        ([], False),
        (user("Yes, return it."), False),
        (user("Yes") + says("Shall I start the return?"), False),
        (agreed(answer="No."), False),
        (agreed(answer="Yes, but only the pan."), False),
        (agreed(answer="Yes?"), False),
        (agreed(answer="Yesterday it came."), False),
        (agreed(answer="Thanks."), False),
        (agreed(answer="I am not sure."), False),
        (agreed() + user("Wait, stop."), False),
        (agreed() + agreed("Which card?", "The visa."), False),
        (agreed(answer="No problem, go ahead"), True),
        (agreed("Would you like a return?"), True),
        (agreed("I can return them. Shall I?"), True),
        (agreed("Shall I return them, and credit order A18?", "Yes"), False),
        (agreed(answer="Sure, return them to my card."), True),
        (agreed("I'll return the pan and the pot. Does that sound right?", "ok"), True),
        (agreed(answer="OK, I'll get back to you."), False),
        (agreed(answer="Okay. How much will I get?"), False),
        (agreed("I cannot return them. Shall I transfer you to a colleague?"), False),
        (agreed("Have you already returned the items?"), False),
        (agreed("Do you want to keep the items?"), False),
        (agreed("Should I send you our return policy?"), False),
        (agreed("A return is not possible. Shall I proceed with the cancellation?"), False),
        (agreed("Is this your order?"), False),
        (agreed("Can you confirm your address?"), False),
        (agreed("Shall I cancel the order?"), False),
        (agreed("Returns take a week.", "Ok"), False),
        (an_order("B22") + agreed("Shall I return the items in B22?"), False),
        (an_order("B22") + agreed("Return A17 or B22?", "Yes, B22."), False),
        (agreed("Shall I return pan-101 and pot-303?"), False),
        (agreed() + call("return_items", "ok", **RETURN) + an_order(), False),
    ],
)
def test_a_yes_without_a_model(talk, confirmed):
    decision = returning(READY + talk)
    assert decision.reason == ("allowed" if confirmed else "not_confirmed")
    assert (decision.agreement is not None) == confirmed


@pytest.mark.parametrize(("said", "confirmed"), [("$1,045.50", True), ("$104.55", False)])
def test_a_yes_is_to_the_amount_that_was_said(said, confirmed):
    talk = agreed(f"Shall I start the return, for {said}?")
    assert returning(READY + talk, cents=104_550).allowed == confirmed


@pytest.mark.parametrize(("amount", "confirmed"), [("200.00", True), ("900", False), (9, False)])
def test_a_sum_is_held_to_what_was_said_however_it_is_written(amount, confirmed):
    talk = agreed("Shall I start the return, for $200?")
    assert returning(READY + talk, amount=amount).allowed == confirmed


def test_the_record_need_not_be_named_beside_another_argument():
    assert returning(READY + agreed("Shall I return them to locker B42?"), locker="B42")


def test_one_yes_does_not_cover_a_call_made_twice_at_once(make_policy):
    policy = make_policy(
        "format: 1\nname: p\nvariables: {}\nactions: [{tool: pay, confirmed: true}]"
    )
    twice, history = [ToolCall(None, "pay", {})] * 2, read_messages(agreed("Shall I pay?"))
    made = Pipeline(policy).authorizer.authorize_all(twice, None, history)
    assert [decision.reason for decision in made] == ["allowed", "not_confirmed"]


ONCE = """
format: 1
name: once
variables:
  paid: {type: int, from: {value: "len(calls(pay))"}}
  tips: {type: int, role: trusted}
initially: tips == 0
actions:
  - {tool: pay, allowed_if: paid == 0}
  - {tool: tip, allowed_if: tips == 0, sets: {tips: tips + 1}}
"""


@pytest.mark.parametrize("tool", ["pay", "tip"])
@pytest.mark.parametrize(
    ("opening", "reason"),
    [
        ([{"role": "user", "content": [{"type": "image_url", "image_url": {}}]}], "allowed"),
        ([*user("Hi"), *says("Hello"), {"type": "compaction"}], "allowed"),
        ([*user("Hi"), {"type": "compaction"}], "unknown_fact"),
        ([*user("Hi"), *says("Hello"), {"type": "item_reference", "id": "fc_1"}], "unknown_fact"),
    ],
)
def test_calls_that_a_provider_hides_are_not_taken_for_none(make_policy, tool, opening, reason):
    decision = Pipeline(make_policy(ONCE)).authorize(tool, messages=opening + user("Again"))
    assert decision.reason == reason


class Scripted:
    def __init__(self, reply):
        self.reply, self.asked = reply, 0

    def ask(self, requests):
        self.asked += 1
        return [self.reply]


def reading(**fields):
    return Reply(json.dumps({"put": True, "agrees": True, "quote": "Why not", "why": ""} | fields))


@pytest.mark.parametrize(
    ("reply", "confirmed"),
    [
        (reading(), True),
        (reading(put=False), False),
        (reading(agrees=False), False),
        (reading(agrees="true"), False),
        (reading(quote="Yes"), False),
        (reading(quote=" "), False),
        (Reply("[]"), False),
        (Reply(problem="the model refused"), False),
    ],
)
def test_a_models_reading_counts_only_with_its_quote(reply, confirmed):
    assert returning(READY + agreed(answer="Why not!"), Scripted(reply)).allowed == confirmed


def test_no_model_is_asked_about_a_plain_yes_or_a_call_that_is_refused_anyway():
    model = Scripted(reading())
    assert returning(READY + agreed(), model)
    assert not returning(READY + agreed(answer="Why not!"), model, payment_id="amex")
    assert not model.asked


def known(messages, facts=()):
    conversation = Conversation(tuple(read_messages(messages)), "Yes.")
    return SHOP.origins.for_answer(TODAY | dict(facts), conversation)


def test_a_records_facts_reach_only_claims_about_it():
    found = known(user("And my orders?") + READY + an_order("#B22", "pending"))
    labels = {"A17": "delivered", "order a17": "delivered", "B22": "pending", "#B22": "pending"}
    for label in (*labels, None, "A1", "C1", "the pan"):
        assert found.about(label).values.get("status") == labels.get(label)
    assert found.about("A17").values["club_member"] is False
    assert "club_member" not in found.about("Z99").values
    assert "status" in found.about("Z99").unreadable
    assert "refund" not in found.unreadable
    assert known(user("And my order?") + READY).about(None).values["status"] == "delivered"


def test_the_callers_facts_stay_with_the_callers_record():
    found = known(READY, {"order_id": "B22", "status": "pending"})
    statuses = [found.about(label).values.get("status") for label in (None, "B22", "A17", "Z9")]
    assert statuses == ["pending", "pending", "delivered", None]


def test_an_answer_sees_what_a_write_did():
    assert (
        known(READY + an_order(status="cancelled", tool="cancel_order")).values["status"]
        == "cancelled"
    )
    history = tuple(read_messages(order("A") + refund("A", 70)))
    assert DESK.origins.for_answer(None, Conversation(history, "")).values["refunded"] == 70


BARE_IDS = """
format: 1
name: bare
records:
  ticket: {key: id, from: [get_ticket]}
  user: {key: id, from: [get_user]}
  cart: {from: [get_cart]}
variables:
  staff: {type: bool, from: {value: user.staff}}
  state: {type: enum, values: [open, failed], from: {value: ticket.status}}
  total: {type: int, from: {value: cart.total}}
actions:
  - {tool: close_ticket, allowed_if: staff}
  - {tool: retry_ticket, allowed_if: state == failed}
  - {tool: pay, allowed_if: total < 10}
  - {tool: peek, allowed_if: total < 10, writes: false}
"""


def test_keys_of_different_records_do_not_collide(make_policy):
    decide = Pipeline(make_policy(BARE_IDS)).authorize
    users = call("get_user", {"id": 7, "staff": True}) + call("get_user", {"id": 8, "staff": False})
    ticket = call("get_ticket", {"id": 7, "user_id": 8, "status": "failed"})
    assert decide("close_ticket", {"id": 7}, messages=users + ticket).reason == "not_allowed"
    assert decide("retry_ticket", {"ticket_id": "7"}, messages=ticket)
    closed = call("close_ticket", "ok", ticket_id=7)
    assert decide("close_ticket", {"user_id": 7}, messages=users + closed)
    cart = call("get_cart", {"total": 5})
    assert decide("pay", messages=cart + call("peek", "ok"))
    assert decide("pay", messages=cart + call("add_item", "ok")).reason == "unknown_fact"


ids, amounts = st.sampled_from(["A17", "B22"]), st.sampled_from([1, 4_000, 7_000, 9_000])
statuses = st.sampled_from(["pending", "delivered"])
results = st.sampled_from(["ok", "Error: down", {"status": "running"}, None])
talk = st.sampled_from([agreed(), agreed("Cancel it?"), agreed(answer="No"), user("Hello")])
SHOP_STEPS = st.one_of(
    st.sampled_from([SIGNED_IN + ANN, call("sign_in", "C2")]),
    st.builds(an_order, ids, statuses, st.sampled_from(["get_order", "cancel_order"])),
    st.builds(lambda t, r: t + call("return_items", r, **RETURN), talk, results),
    st.builds(lambda t, id: t + an_order(id, "cancelled", "cancel_order"), talk, ids),
)
DESK_STEPS = st.builds(order, ids) | st.builds(refund, ids, amounts, results) | talk


def together(steps):
    """Some calls of these steps are made in one message."""
    messages = []
    for step, joins in steps:
        step = json.loads(json.dumps(step))
        for message in step:  # a step may be drawn twice
            for each in [message, *message.get("tool_calls", ())]:
                each |= {
                    key: f"{each[key]}-{len(messages)}" for key in {"id", "tool_call_id"} & {*each}
                }
        if joins and len(messages) > 1 and "tool_calls" in messages[-2] and "tool_calls" in step[0]:
            messages[-2]["tool_calls"] += step.pop(0)["tool_calls"]
        messages += step
    return read_messages(user("Hi") + messages)


@pytest.mark.parametrize(
    ("authorizer", "steps", "facts"),
    [(SHOP, SHOP_STEPS, TODAY), (DESK, DESK_STEPS, {"limit": 8_000, "authorized": True})],
    ids=["shop", "desk"],
)
@given(data=st.data())
def test_authorize_the_wrapper_and_audit_agree(authorizer, steps, facts, data):
    messages = together(data.draw(st.lists(st.tuples(steps, st.booleans()), max_size=8)))
    found = audit_episode(authorizer, Episode("", "", messages), facts)
    refused = []
    for index, message in enumerate(messages):
        decisions = authorizer.authorize_all(message.calls, facts, messages[:index])
        refused += [(message.position + 1, d.reason, d.explanation) for d in decisions if not d]
        if decisions:
            last, decision = message.calls[-1], decisions[-1]
            assert (
                authorizer.authorize(last.name, last.arguments, facts, messages[: index + 1])
                == decision
            )
            again = authorizer.redecide(
                last.name, decision.values, decision.earlier, decision.agreement
            )
            assert again.reason == decision.reason or decision.reason == "bad_argument"
    assert refused == [(f.message, f.reason, f.explanation) for f in found if f.reason]


@pytest.mark.parametrize(
    ("refunded", "amount", "allowed"),
    [(6_000, 4_000, True), (6_000, 4_001, False), (0, 4_000, True), (0, 4_001, False)],
)
def test_state_among_the_facts_is_not_counted_twice_nor_left_behind(refunded, amount, allowed):
    facts = {"limit": 8_000, "authorized": True, "paid": 10_000, "refunded": refunded}
    arguments = {"order_id": "A", "amount_cents": amount}
    assert DESK.authorize("issue_refund", arguments, facts, refund("A", 6_000)).allowed == allowed
    assert refunded or DESK.authorize("issue_refund", arguments, facts, refund("B", 6_000))


def test_a_given_variable_may_come_from_a_record_but_from_no_argument(make_policy):
    text = BARE_IDS.replace("staff: {type: bool,", "staff: {type: bool, role: given,")
    decide = Pipeline(make_policy(text)).authorize
    assert decide("close_ticket", {"user_id": 7}, messages=user("I am staff")).missing == ["staff"]
    with pytest.raises(InputError, match="lets an argument set `staff`"):
        make_policy(text.replace("close_ticket,", "close_ticket, arguments: {is_staff: staff},"))
