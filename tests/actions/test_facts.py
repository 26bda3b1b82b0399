from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from guardrail import Guard, InputError
from guardrail.conversation import Conversation, Message, ToolCall, read_messages
from guardrail.facts import Known, Origins
from guardrail.facts.exchanges import exchanges
from guardrail.policy.loading import parse_policy
from guardrail.readings import Claim, Reading
from tests.actions.talk import call, says, user

POLICY = """
format: 1
name: bookings
variables:
  cabin:
    type: enum
    values: [economy, business]
    from: {tool: get_booking, path: cabin, key: booking_id}
  flown: {type: bool, assume: false, from: {tool: get_booking, path: flown, key: booking_id}}
  gold: {type: bool, from: {tool: get_user, path: "tier == 'gold'", key: user_id}}
  balance: {type: real, from: {tool: get_balance, path: amount}}
  today: {type: date, from: clock}
  refundable: {type: bool, role: outcome, otherwise: false}
rules:
  - {id: refunds, if: cabin == business and not flown, then: refundable}
"""
ORIGINS = Origins(parse_policy(POLICY, Path()))


def booking(id, cabin, **more):
    found = {"cabin": cabin, "flown": False, "flight": "HAT028", "user_id": "ann"} | more
    return call("get_booking", found, booking_id=id)


ONE, TWO = booking("JG7FMM", "business"), booking("4XGCCM", "economy")


def for_call(messages, call):
    replay = ORIGINS.replay(Known({}))
    for exchange in exchanges(messages):
        replay.add(exchange, {})
    return replay.for_call(call, ORIGINS.tools.kinds_of, {})


def known(messages, answer="Yes.", facts=None):
    return ORIGINS.for_answer(facts, Conversation(tuple(read_messages(messages)), answer))


@pytest.mark.parametrize(
    ("messages", "answer", "cabin"),
    [
        (user("Can I cancel?") + ONE, "Yes.", "business"),
        (user("Can I cancel?") + ONE + TWO, "Yes.", None),
        (user("Can I cancel jg7fmm?") + ONE + TWO, "Yes.", "business"),
        (user("Can I cancel?") + ONE + TWO, "You can cancel **4XGCCM**.", "economy"),
        (user("Can I cancel JG7FMM?") + ONE + TWO, "You can cancel 4XGCCM.", None),
        (user("Can I cancel ZZ9XYZ?") + ONE, "Yes.", None),
        (user("Hello") + ONE + says("Found it.") + user("Can I cancel?"), "Yes.", "business"),
        (user("Hello") + ONE + says("Found it.") + user("And ZZ9XYZ?"), "Yes.", None),
        (user("Hello") + ONE + says("Found it.") + user("And booking 77?"), "Yes.", None),
        (user("Hello") + ONE + says("Found it.") + user("And my other trip?"), "Yes.", None),
        (user("Hello") + ONE + user("And my other trip?"), "JG7FMM is refundable.", "business"),
        (user("Hello") + ONE + user("And the other trip?") + TWO, "No.", "economy"),
        (user("Can I cancel?") + ONE, "Flight HAT028 can be cancelled.", "business"),
        (
            user("Hi") + ONE + user("More") + call("get_booking", "Error", booking_id="Q"),
            "Ok",
            None,
        ),
        (user("Hi") + ONE + call("downgrade", "ok", booking_id="JG7FMM"), "Yes.", None),
        (user("Hi") + ONE + call("get_weather", "rain", city="Oslo"), "Yes.", "business"),
        (user("Hi") + ONE + booking("JG7FMM", "economy"), "Yes.", "economy"),
        (user("Hi") + booking("B-1", "business", was="B-2") + user("And B-2?"), "Yes.", None),
        (user("Hi") + booking(7, "business") + booking(8, "economy"), "It takes 7 days.", None),
        (user("Hi") + booking(7, "business") + booking(8, "economy"), "Booking 7 is.", "business"),
    ],
)
def test_which_record_an_answer_is_about(messages, answer, cabin):
    assert known(messages, answer).values.get("cabin") == cabin


def test_the_caller_can_name_the_record_and_overrule_a_tool():
    assert known(ONE + TWO, facts={"booking_id": "4XGCCM"}).values["cabin"] == "economy"
    assert "cabin" not in known(ONE, facts={"booking_id": "4XGCCM"}).values
    assert known(ONE, facts={"cabin": "economy"}).values["cabin"] == "economy"
    with pytest.raises(InputError, match="names a record"):
        known(ONE, facts={"booking_id": ["JG7FMM"]})


def test_a_record_leads_to_its_owner():
    people = [call("get_user", {"tier": t}, user_id=u) for u, t in [("ann", "gold"), ("bo", "x")]]
    messages = read_messages(ONE + people[0] + people[1])
    cancel = ToolCall(None, "cancel", {"booking_id": "JG7FMM"})
    assert for_call(messages, cancel).values["gold"] is True


def test_without_a_key_differing_results_give_no_value():
    first, second = (call("get_balance", {"amount": n}, account=n) for n in (1, 2))
    assert known(first).values["balance"] == 1
    assert "balance" not in known(first + second).values
    other = ToolCall(None, "pay", {"account": 2})
    assert "balance" not in for_call(read_messages(first), other).values


def test_results_without_ids_go_to_their_calls_in_order():
    calls = tuple(ToolCall(None, "get_booking", {"booking_id": id}) for id in "AB")
    results = [
        Message("tool", f'{{"cabin": "{c}"}}', answers=calls[1]) for c in ("economy", "business")
    ]
    found = known([Message("assistant", calls=calls), *results], facts={"booking_id": "B"})
    assert found.values["cabin"] == "business" and "cabin" in found.from_tools


def test_a_look_up_made_alongside_a_change_is_out_of_date():
    change = call("downgrade", "ok", booking_id="JG7FMM")
    assert "cabin" not in known([change[0], ONE[0], change[1], ONE[1]]).values


def test_the_clock_gives_way_to_a_fact():
    assert abs((known([]).values["today"] - datetime.now(UTC).date()).days) <= 1
    assert known([], facts={"today": "2020-02-02"}).values["today"] == date(2020, 2, 2)
    assert "today" not in known([], facts={"today": None}).values


@pytest.mark.parametrize(
    ("text", "failed"),
    [
        ("Error: no seats", True),
        ("ValueError('x')", True),
        ('{"success": false}', True),
        ('{"error": {"code": 5}}', True),
        ('{"status": "FAILED"}', True),
        ('{"error": null, "ok": true}', False),
        ("Authentication failed", True),
        ("Invalid credentials", True),
        ("{'success': False}", True),
        ("Marked as failed", False),
        ("Claim denied", False),
        ("Sent with no error", False),
        ("", False),
    ],
)
def test_how_results_say_that_they_failed(text, failed):
    [(_, _, succeeded)] = ORIGINS.outcomes(read_messages(call("pay", text)))
    assert succeeded is not failed


@pytest.mark.parametrize("status", ["failed", "running", "ERROR"])
def test_a_look_up_that_did_not_succeed_gives_nothing_and_locks_nothing(status):
    bad = booking("JG7FMM", "business", status=status)
    assert "cabin" not in known(bad).values
    assert known(bad + booking("JG7FMM", "economy")).values["cabin"] == "economy"
    typo = call("get_balance", {"status": status, "amount": 0}, account="x")
    assert known(typo + call("get_balance", {"amount": 5}, account=1)).values["balance"] == 5


@pytest.mark.parametrize(("flown", "verdict"), [(False, "VALID"), ("perhaps", "SATISFIABLE")])
def test_an_unreadable_value_is_not_assumed(make_policy, monkeypatch, flown, verdict):
    guard = Guard(make_policy(POLICY, approved=False), draft=True)

    class Translator:
        name = "scripted"

        def read(self, conversation):
            return [Reading(claims=(Claim(ORIGINS.policy.variables.formula("refundable"), "Yes"),))]

    monkeypatch.setattr(guard.pipeline, "translator", Translator)
    messages = user("Refundable?") + booking("JG7FMM", "business", flown=flown) + says("Yes")
    result = guard.check(messages=messages)
    assert result.verdict == verdict
    assert any("No value for `flown`" in w for w in result.warnings) == (verdict != "VALID")
    assert {p.origin for p in result.premises if p.formula.startswith("cabin")} == {"tool"}
