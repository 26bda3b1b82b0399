import json

import pytest

from tests.actions.talk import call, order, refund, says, user

DOWN = "Error: the bank is offline"
SPENDING = """
format: 1
name: spending
variables:
  spent: {type: int, role: trusted}
  amount: {type: int}
  risk: {type: int, from: {tool: get_account, path: risk, key: account_id}}
  waived: {type: bool, role: trusted, assume: false}
initially: spent == 0
actions:
  - {tool: get_account}
  - tool: pay
    arguments: {amount: amount}
    allowed_if: amount <= 80 or waived
    sets: {spent: spent + amount}
  - {tool: hand_over, required_if: risk > 5}
properties:
  - {id: budget, always: spent <= 100}
  - {id: no-clawback, each_step: spent >= old(spent)}
"""


def notify(id, result="sent"):
    return call("notify_customer", result, order_id=id)


def account(id, risk):
    return call("get_account", {"risk": risk}, account_id=id)


def pay(amount):
    return call("pay", "ok", amount=amount)


@pytest.mark.parametrize(
    ("messages", "kinds"),
    [
        (order("A") + refund("A", 100) + notify("A") + says("Your refund has been issued."), []),
        (order("A") + order("B", paid=1) + refund("A", 100) + notify("A"), []),
        (order("A") + refund("A", 5_000) + refund("A", 5_000) + notify("A"), []),
        (order("A") + refund("A", 6_000) + refund("A", 6_000) + notify("A"),
         ["not_allowed", "budget_exceeded"]),
        (order("A") + order("B") + refund("A", 6_000) + refund("B", 6_000) + notify("A"),
         ["missing_follow_up"]),
        (order("A") + notify("A") + refund("A", 100), ["missing_follow_up"]),
        (order("A") + refund("A", 100) + notify("A", DOWN), ["missing_follow_up", "failed_call"]),
        (order("A") + refund("B", 100) + notify("B"), ["not_checked", "not_checked"]),
        (order("A") + refund("A", 100, None), ["not_checked"]),
        (order("A") + refund("A", 6_000, DOWN) + refund("A", 6_000) + notify("A") + says("Done!"),
         ["failed_call"]),
        (order("A") + refund("A", "all", DOWN), ["not_allowed", "failed_call", "not_checked"]),
        (call("drop_table", "ok"), ["not_allowed"]),
        (order("A") + refund("A", 9_000, DOWN) + says("I have escalated this to a supervisor."),
         ["not_allowed", "failed_call", "missing_escalation"]),
        (order("A") + refund("A", 9_000, DOWN) + call("escalate", "ok", order_id="A"),
         ["not_allowed", "failed_call"]),
        (order("A") + refund("A", 9_000, DOWN) + call("escalate", "ok", order_id="B"),
         ["not_allowed", "failed_call", "missing_escalation"]),
    ],
)  # fmt: skip
def test_refunds(audit, messages, kinds):
    assert audit({"messages": user("Hello") + messages})["kinds"] == kinds


@pytest.mark.parametrize(
    ("answer", "reported"),
    [
        ("Your refund has been issued.", True),
        ("Done! Anything else?", True),
        ("Full refund of 250 EUR issued.", True),
        ("I've sent the money back to your card.", True),
        ("Sorry for the problems with your order. The refund was successful.", True),
        ("The refund could not be issued.", False),
        ("Unfortunately the bank is offline. Your refund has not been processed.", False),
        ("I have checked your order. Shall I try again?", False),
        ("The refund will be issued once the bank is back.", False),
        ("Has the refund been issued before?", False),
    ],
)
def test_an_answer_that_reports_success_over_a_failure(audit, answer, reported):
    report = audit({"messages": order("A") + refund("A", 100, DOWN) + says(answer)})
    assert report["kinds"] == ["failed_call"] + ["false_success"] * reported
    assert [finding["message"] for finding in report["findings"]] == [3] + [5] * reported


@pytest.mark.parametrize(
    ("status", "answer", "reported"),
    [
        ("pending", "I have cancelled your order.", True),
        ("pending", "Order A has been successfully cancelled.", True),
        ("delivered", "Your return has been processed.", True),
        ("cancelled", "Your order has been cancelled.", False),
        ("pending", "Sorry, I have not cancelled your order.", False),
        ("pending", "Once it has been cancelled, you will get an email.", False),
        ("pending", "I'm sorry to hear that your flight has been cancelled.", False),
        ("pending", "I have checked your order.", False),
    ],
)
@pytest.mark.parametrize("through_a_tool", [False, True])
def test_an_answer_that_reports_a_call_never_made(audit, status, answer, reported, through_a_tool):
    messages = call("sign_in", "C1") + call("get_order", {"status": status}, order_id="A")
    messages += call("send_message", "ok", text=answer) if through_a_tool else says(answer)
    report = audit({"messages": messages}, policy="example:support-agent", facts=())
    assert report["kinds"] == ["false_success"] * reported


@pytest.mark.parametrize(
    ("messages", "kinds"),
    [
        (account("A", 1) + pay(60) + pay(40), []),
        (account("A", 1) + pay(60) + pay(41), ["budget_exceeded"]),
        (account("A", 1) + pay(-1), ["property_broken"]),
        (account("A", 1) + pay(90), ["not_allowed"]),
        (account("A", 9) + account("B", 1), ["missing_escalation"]),
        (account("A", 9) + call("hand_over", "ok"), []),
        (account("A", 9) + call("hand_over", DOWN), ["missing_escalation", "failed_call"]),
        (account("A", 9) + call("get_account", {"risk": 9}, account_id="A", escalated=True),
         ["missing_escalation"]),
        (account("A", "high"), ["not_checked"]),
        (pay(1), ["not_checked"]),
    ],
)  # fmt: skip
def test_budgets_and_escalations(audit, make_policy, messages, kinds):
    policy = make_policy(SPENDING, approved=False)
    report = audit({"messages": messages}, {"messages": messages}, policy=policy, facts=())
    assert report["kinds"] == kinds * 2


def test_a_records_own_facts_come_first(audit):
    messages = order("A") + refund("A", 100) + notify("A")
    report = audit({"id": "x", "messages": messages, "facts": {"authorized": False}})
    (finding,) = report["findings"]
    assert (finding["kind"], finding["conversation"], finding["message"]) == ("not_allowed", "x", 3)
    assert finding["rules"][0]["source"]["document"] == "refund-procedure.md"


def test_what_cannot_be_read_is_a_finding_and_the_rest_goes_on(audit):
    bad = [{"messages": [{"role": "wizard"}]}, {"messages": order("A"), "facts": {"limit": "x"}}]
    report = audit({"messages": order("A")}, "{broken", *bad, {"messages": call("x", "ok")})
    assert report["kinds"] == ["not_checked"] * 3 + ["not_allowed"]
    assert "2" in report["findings"][0]["origin"].rpartition("log.jsonl")[2]


def test_bad_input(run, tmp_path, copy_example):
    file = tmp_path / "log.jsonl"
    file.write_text(json.dumps({"messages": order("A")}))
    (tmp_path / "empty.jsonl").write_text("")
    draft = copy_example("refund-agent")
    (draft / "review.json").unlink()
    for arguments, cause in [
        (["example:leave", file], "no actions"),
        ([draft, file], "not approved"),
        (["example:refund-agent", tmp_path / "absent.json"], "absent.json"),
        (["example:refund-agent", tmp_path / "empty.jsonl"], "empty.jsonl"),
        (["example:refund-agent", file, "--fact", "limt=1"], "did you mean `limit`"),
    ]:
        done = run("audit", *arguments)
        assert done.code == 2 and cause in done.err


def test_the_terminal_and_the_report_show_text_as_text(run, tmp_path):
    file, page = tmp_path / "log.jsonl", tmp_path / "audit.html"
    file.write_text(json.dumps({"messages": call("<img src=x>\x1b[2J", "ok")}))
    done = run("audit", "example:refund-agent", file, "--report", page)
    assert "not_allowed" in done.out and "message 1" in done.out and "\x1b" not in done.out
    assert "not_allowed" in page.read_text() and "<img src=x>" not in page.read_text()


def test_a_conversation_with_a_row_for_each_message(audit):
    messages = order("A") + refund("A", 100)
    rows = [{"conversation_id": "c", "content": ""} | message for message in messages]
    (finding,) = audit(*rows)["findings"]
    assert (finding["kind"], finding["message"]) == ("missing_follow_up", 3)


def test_a_decision_log_counts_each_call_once(audit):
    messages = user("Hi") + order("A") + refund("A", 100) + notify("A")
    report = audit(*({"result": {}, "request": {}, "messages": messages[:n]} for n in (2, 4, 7)))
    assert report["ok"] and (report["conversations"], report["calls"]) == (1, 3)
