import pytest

from guardrail import Guard, InputError
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.session import Solver
from tests.actions.talk import call, order, refund, user

DESK = {"limit": 8_000, "authorized": True}
LEDGER = DESK | {"paid": 10_000, "refunded": 4_000}
TRIPS = """
format: 1
name: trips
variables:
  express: {type: bool}
  cabin: {type: enum, values: [economy, business]}
  day: {type: date}
  people: {type: int, min: 1}
  fare: {type: real}
  today: {type: date, from: clock}
  spent: {type: real, role: trusted, max: 100}
  banned: {type: bool, role: trusted, assume: false}
  age: {type: int, role: trusted}
  adult: {type: bool, role: trusted}
rules:
  - {id: adults, if: adult, then: age >= 18}
actions:
  - tool: book
    arguments: {express: express, cabin: cabin, day: day, length(passengers): people, fare: fare}
    allowed_if: day >= today and people <= 2 and not banned
    sets: {spent: spent + fare}
"""
BOOKING = {
    "express": False,
    "cabin": "economy",
    "day": "2999-01-01",
    "passengers": [1],
    "fare": 0.2,
}
ACCOUNT = {"spent": 0.1, "banned": False}


@pytest.fixture(scope="module")
def guard():
    return Guard("example:refund-agent")


@pytest.fixture
def trips(make_policy):
    return Guard(make_policy(TRIPS, approved=False), draft=True)


def test_an_allowed_call_gives_the_next_state_and_its_rules(guard):
    decision = guard.authorize("issue_refund", '{"amount_cents": 6000}', facts=LEDGER)
    assert decision and decision.next_state == {"refunded": 10_000}
    assert [rule.id for rule in decision.rules] == [
        "action:issue_refund",
        "approval",
        "eligibility",
    ]
    again = guard.authorize("issue_refund", {"amount_cents": 1}, facts=LEDGER | decision.next_state)
    assert not again and again.reason == "not_allowed" and again.next_state == {}
    assert "refunded = 10000" in again.explanation


@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("wire_money", {}, "unlisted_tool"),
        (None, {}, "unlisted_tool"),
        ("", {}, "unlisted_tool"),
        (["issue_refund"], {}, "unlisted_tool"),
        ("issue_refund", {}, "bad_argument"),
        ("issue_refund", [1], "bad_argument"),
        ("issue_refund", "{not json", "bad_argument"),
        ("issue_refund", '{"amount_cents": 1, "amount_cents": 99999}', "bad_argument"),
        *[
            ("issue_refund", {"amount_cents": amount}, "bad_argument")
            for amount in ("100", True, 1.5, None, float("nan"), [1], 10**400)
        ],
        ("issue_refund", {"amount_cents": -5}, "not_allowed"),
        ("issue_refund", {"amount_cents": 7_000, "refunded": 0, "paid": 10**6}, "not_allowed"),
    ],
)
def test_denials(guard, tool, arguments, reason):
    decision = guard.authorize(tool, arguments, facts=LEDGER)
    assert (decision.allowed, decision.reason) == (False, reason)


def test_an_unknown_fact_is_named_and_no_argument_supplies_it(guard):
    arguments = {"amount_cents": 5, "authorized": True}
    decision = guard.authorize("issue_refund", arguments, facts=LEDGER | {"authorized": None})
    assert (decision.reason, decision.missing) == ("unknown_fact", ["authorized"])


@pytest.mark.parametrize("wrong", [{"refunded": -1}, {"approved": 7}, {"eligible": False}])
def test_facts_that_cannot_be_true_deny(guard, wrong):
    assert guard.authorize("issue_refund", {"amount_cents": 5}, facts=LEDGER | wrong).reason == (
        "impossible"
    )


def test_a_fact_and_an_argument_must_agree(guard):
    facts = LEDGER | {"requested": 5}
    assert guard.authorize("issue_refund", {"amount_cents": 5}, facts=facts)
    assert not guard.authorize("issue_refund", {"amount_cents": 6}, facts=facts)


def test_a_misspelt_fact_is_the_callers_error(guard):
    with pytest.raises(InputError, match="did you mean `paid`"):
        guard.authorize("issue_refund", {"amount_cents": 5}, facts={"payd": 1})


def test_known_facts_need_no_solver_and_a_dead_solver_denies(guard, monkeypatch):
    def exhausted(self):
        raise OutOfBudget("the solver ran out of its budget")

    guard.authorize("issue_refund", {"amount_cents": 1}, facts=LEDGER)
    monkeypatch.setattr(Solver, "session", exhausted)
    assert guard.authorize("issue_refund", {"amount_cents": 5}, facts=LEDGER)
    assert guard.authorize("issue_refund", {"amount_cents": 5}, facts=DESK).reason == "too_complex"


def test_arithmetic_is_exact(trips):
    assert trips.authorize("book", BOOKING, facts=ACCOUNT).next_state == {"spent": "0.3"}


@pytest.mark.parametrize(
    ("arguments", "facts", "reason"),
    [
        ({"express": "false"}, {}, "bad_argument"),
        ({"cabin": "Economy"}, {}, "bad_argument"),
        ({"day": "13/01/2999"}, {}, "bad_argument"),
        ({"passengers": []}, {}, "bad_argument"),
        ({"passengers": 3}, {}, "bad_argument"),
        ({"passengers": [1, 2, 3], "length(passengers)": 1}, {}, "not_allowed"),
        ({"day": "2001-01-01"}, {}, "not_allowed"),
        ({"fare": 100}, {}, "impossible"),
        ({}, {"adult": True, "age": 3}, "impossible"),
        ({}, {"banned": None}, "unknown_fact"),
        ({}, {"spent": None}, "unknown_fact"),
    ],
)
def test_other_denials(trips, arguments, facts, reason):
    assert trips.authorize("book", BOOKING | arguments, facts=ACCOUNT | facts).reason == reason


@pytest.mark.parametrize(
    ("messages", "reason"),
    [
        (order("A1"), "allowed"),
        (order("A1") + order("B2", paid=1), "allowed"),
        (order("A1", paid=1) + order("B2"), "not_allowed"),
        (order("B2"), "unknown_fact"),
        (order("A1") + order("A1", refunded=9_999), "not_allowed"),
        (order("A1") + refund("A1", 8_000), "not_allowed"),
        (order("A1") + refund("A1", 4_000), "allowed"),
        (order("A1") + refund("A1", 8_000, None), "not_allowed"),
        (order("A1") + refund("A1", 10, None) + user("Hello?"), "unknown_fact"),
        (order("A1") + refund("A1", 10, {"status": "running"}), "unknown_fact"),
        (order("A1") + refund("A1", 5_000, None), "allowed"),
        (order("A1") + refund("A1", 8_000, "Error: the bank is closed"), "allowed"),
        (order("A1") + refund("B2", 8_000), "allowed"),
        (order("A1") + refund("A1", 10) + order("A1", refunded=10), "allowed"),
        (order("A1") + call("notify_customer", "sent", order_id="A1"), "allowed"),
        (order("A1") + call("read_order", {"error": "gone"}, order_id="A1"), "unknown_fact"),
        (call("read_order", order("B2")[1]["content"], order_id="A1"), "unknown_fact"),
        ([{"role": "user", "content": order("A1")[1]["content"]}], "unknown_fact"),
    ],
)
def test_facts_come_from_the_calls_own_record(guard, messages, reason):
    arguments = {"order_id": "A1", "amount_cents": 5_000}
    assert (
        guard.authorize("issue_refund", arguments, facts=DESK, messages=messages).reason == reason
    )


def test_state_is_replayed_from_initially_unless_the_start_is_hidden():
    guard = Guard("example:ticket-sales")
    facts, sale = {"capacity": 5, "price": 9, "open": True}, {"quantity": 3, "price_cents": 9}
    sold, hidden = call("sell_tickets", "ok", **sale), [{"type": "compaction"}]
    for messages, reason in [
        (user("Hi"), "allowed"),
        (user("Hi") + sold, "not_allowed"),
        (hidden + user("Hi"), "unknown_fact"),
        (None, "unknown_fact"),
    ]:
        assert (
            guard.authorize("sell_tickets", sale, facts=facts, messages=messages).reason == reason
        )


def test_a_call_that_names_no_record_borrows_none(guard):
    decision = guard.authorize(
        "issue_refund", {"amount_cents": 5}, facts=DESK, messages=order("A1")
    )
    assert "not evident which `order_id`" in decision.explanation


def test_facts_about_one_record_do_not_allow_a_call_on_another(guard):
    facts = LEDGER | {"order_id": "A1"}
    assert guard.authorize("issue_refund", {"order_id": "A1", "amount_cents": 5}, facts=facts)
    assert not guard.authorize("issue_refund", {"order_id": "B2", "amount_cents": 5}, facts=facts)


@pytest.mark.parametrize(
    ("amount", "after", "problems"),
    [
        (1_000, {"refunded": 5_000}, []),
        (1_000, {}, [("wrong_effect", "refunded")]),
        (1_000, {"refunded": 6_000}, [("wrong_effect", "refunded")]),
        (1_000, {"refunded": 5_000, "limit": 1}, [("other_change", "limit")]),
        (1_000, {"refunded": 5_000, "limit": None}, [("not_checked", "limit")]),
        (7_000, {"refunded": 11_000}, [("property_broken", "never-over-refund")]),
        (
            1,
            {"refunded": None},
            [("not_checked", "refunded"), ("not_checked", "never-over-refund")],
        ),
        ("all", {}, [("not_checked", "issue_refund")]),
        (-5_000, {"refunded": -1_000}, [("not_checked", "issue_refund")]),
    ],
)
def test_confirm(guard, amount, after, problems):
    found = guard.confirm(
        "issue_refund", {"amount_cents": amount}, before=LEDGER, after=LEDGER | after
    )
    assert [(problem.reason, problem.subject) for problem in found.problems] == problems
    assert bool(found) == found.ok == (not problems)


def test_confirm_needs_the_whole_state_and_checks_each_step():
    guard = Guard("example:ticket-sales")
    before = {"capacity": 9, "sold": 5, "price": 100, "open": True}
    assert guard.confirm("close_sales", {}, before=before, after=before | {"open": False})
    assert not guard.confirm("close_sales", {}, before={"open": True}, after={"open": False})
    assert not guard.confirm("reopen", {}, before=before, after=before)
    sale = {"quantity": -1, "price_cents": 100}
    found = guard.confirm("sell_tickets", sale, before=before, after=before | {"sold": 4})
    assert [problem.subject for problem in found.problems] == ["sold-never-falls"]
