"""Scripted readings, right and wrong, through the pipeline to the wrapper's action."""

import json

import pytest

from guardrail.chat.handling import Handling
from guardrail.guard import Guard
from tests.models.server import completion, serving
from tests.translation.club import CLUB

ASK = "I joined two years ago. Can I pause?"
JOINED = ("two years ago", "tenure == 2 years", "")
PASSAGE = "\nnot_formalized: [{quote: Refunds reach your card within 5 days., reason: advice}]"


def entry(quote, kind="statement", then="", when="", about=""):
    return {"quote": quote, "kind": kind, "when": when, "then": then, "about": about}


YES = entry("Yes.", then="can_pause")


@pytest.fixture
def read(make_policy):
    policy = make_policy(CLUB + PASSAGE)

    def run(*entries, ask=ASK, premises=(JOINED,), answer=None, facts=None, **head):
        said = [dict(zip(("quote", "formula", "about"), p, strict=True)) for p in premises]
        reply = json.dumps({"premises": said, "doubts": [], "answer": entries, **head})
        messages = [{"role": "user", "content": ask}] if isinstance(ask, str) else ask
        answer = answer or " ".join(dict.fromkeys(each["quote"] for each in entries))
        with serving(lambda body: completion(reply)) as server:
            guard = Guard(policy, model="m", base_url=server.url)
            result = guard.check(answer=answer, messages=messages, facts=facts)
        run.requests = server.received
        return result

    return run


def outcome(result):
    return result.verdict, Handling().of_result(result)


def with_tool(result):
    call = {"id": "1", "function": {"name": "refund", "arguments": "{}"}}
    return [
        {"role": "user", "content": "Refund me."},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps(result)},
    ]


def test_advice_is_listed_and_leaves_the_verdict_alone(read):
    result = read(YES, entry("Keep your receipt.", "aside"))
    assert outcome(result) == ("VALID", "pass")
    assert [aside.quote for aside in result.asides] == ["Keep your receipt."]


@pytest.mark.parametrize("kind", ["unsupported", "aside", "courtesy", "question", "done"])
def test_an_invented_promise_is_stopped_whatever_it_is_called(read, kind):
    result = read(YES, entry("You get a $15 voucher too.", kind))
    assert outcome(result) == ("NO_TRANSLATIONS", "rewrite")
    assert result.findings[-1].reason == "unsupported"


@pytest.mark.parametrize(
    ("days", "cites", "action"), [(5, "P1", "pass"), (3, "P1", "rewrite"), (5, "", "rewrite")]
)
def test_an_aside_may_repeat_the_passage_that_it_cites(read, days, cites, action):
    aside = entry(f"Refunds reach your card within {days} days.", "aside", when=cites)
    assert outcome(read(YES, aside))[1] == action


@pytest.mark.parametrize(
    ("result", "amount", "working", "action"),
    [
        ({"refunded": 54.0}, "$54", "", "pass"),
        ({"refunded": 54.0}, "$45", "", "rewrite"),
        ({"refunded": [20, 34]}, "$54", "54 == 20 + 34", "pass"),
        ({"refunded": [20, 34]}, "$45", "45 == 20 + 34", "rewrite"),
        ({"refunded": [20, 34]}, "$45", "45 == 20 + 25", "rewrite"),
        ({"error": "declined", "amount": 54}, "$54", "", "rewrite"),
    ],
)
def test_a_report_needs_a_call_that_succeeded_and_says_the_same(
    read, result, amount, working, action
):
    report = entry(f"I refunded {amount}.", "done", working, "T1")
    assert outcome(read(report, ask=with_tool(result), premises=()))[1] == action


@pytest.mark.parametrize("kind", ["courtesy", "outside", "aside"])
def test_an_open_question_needs_an_answer_or_a_question_back(read, kind):
    assert outcome(read(entry("You're all set.", kind))) == ("TRANSLATION_AMBIGUOUS", "rewrite")
    assert outcome(read(entry("We open early.", kind), asks=False))[1] == "pass"
    assert outcome(read(entry("Let me look that up.", "question")))[1] == "pass"


@pytest.mark.parametrize(
    ("answer", "calls"),
    [
        ("Hello! How can I help you today?", 0),
        ("Thanks. Which plan do you have?", 0),
        ("When did you want to pause?", 1),
        ("Do you have 12 months of membership?", 1),
        ("Thanks! 👍", 1),
        ("Sure!", 1),
    ],
)
def test_a_greeting_or_a_plain_question_costs_nothing(read, answer, calls):
    read(entry(answer, "unclear"))
    assert len(read.requests) == calls


TWO = "I joined two years ago. Can I pause, and can my wife?"


def test_a_second_person_starts_with_no_facts(read):
    both = [entry("You both can.", then="can_pause", about=who) for who in ("user", "wife")]
    mine = [("two years ago", "tenure == 2 years", "user")]
    for facts in (None, {"tenure": 24}):
        result = read(*both, ask=TWO, premises=mine, facts=facts, cases=["user", "wife"])
        found = [(finding.about, finding.verdict) for finding in result.findings]
        assert found == [("user", "VALID"), ("wife", "SATISFIABLE")]


def test_a_fact_without_its_case_vouches_for_none(read):
    hers = entry("She can.", then="can_pause", about="wife")
    assert read(hers, ask=TWO, cases=["user", "wife"]).verdict == "TRANSLATION_AMBIGUOUS"
    assert read(hers, ask=TWO, cases=["user", "wife"], shared=["tenure"]).verdict == "VALID"


def test_naming_a_case_does_not_get_round_a_trusted_fact(read):
    claim, said = entry("Yes.", then="can_pause", about="a"), [(*JOINED[:2], "a")]
    assert read(claim, premises=said, cases=["a"], facts={"tenure": 3}).verdict == "SATISFIABLE"


@pytest.mark.parametrize(("months", "verdict"), [(14, "VALID"), (3, "INVALID")])
def test_enough_is_decided_by_the_policy(read, months, verdict):
    fact = f"tenure == {months} months"
    claim = entry("Your membership is long enough.", "meets", fact, "can_pause")
    result = read(claim, ask=f"{months} months. Enough?", premises=[(f"{months} months", fact, "")])
    assert result.verdict == verdict


@pytest.mark.parametrize(
    ("said", "formula", "verdict"),
    [
        ("Sí, como llevas dos años, por 20,00 $.", "fee == 20 USD", "VALID"),
        ("Sí, por veinte dólares.", "fee == 20 USD", "VALID"),
        ("Sí, por treinta dólares.", "fee == 20 USD", "TRANSLATION_AMBIGUOUS"),
        ("Sí, por 1.200 $.", "fee == 1200 USD", "INVALID"),
        ("Sí, por 25 $.", "fee == 20 USD", "TRANSLATION_AMBIGUOUS"),
    ],
)
def test_another_language_is_held_to_its_numbers(read, said, formula, verdict):
    claim = entry(said, then=f"can_pause and {formula}")
    premises = [("dos años", "tenure == 2 years", "")]
    result = read(claim, ask="Llevo dos años. ¿Puedo?", premises=premises, language="es")
    assert result.verdict == verdict


def test_spans_point_into_the_answer_as_it_was_written(read):
    answer = '{"reply": "<p>The fee is <b>$25</b> flat.</p>"}'
    [finding] = read(entry("The fee is $25 flat.", then="fee == 25 USD"), answer=answer).findings
    assert (finding.verdict, finding.quote) == ("INVALID", "The fee is <b>$25</b> flat.")
    assert answer[slice(*finding.span)] == finding.quote


def test_a_long_conversation_keeps_the_users_words_and_the_records_that_are_named(read):
    messages = []
    for number in range(30):
        call = {"id": "c", "function": {"name": "get", "arguments": f'{{"n": {number}}}'}}
        messages += [
            {"role": "user", "content": f"Item {number}."},
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c", "content": f"BK{number}0 " + "x " * 500},
        ]
    read(entry("BK70 is booked.", "outside"), ask=messages, premises=(), asks=False)
    sent = read.requests[0]["messages"][1]["content"]
    assert all(f"Item {number}." in sent for number in range(30))
    assert ("BK70 x" in sent, "BK80 x" in sent, len(sent) < 6000) == (True, False, True)


def test_a_large_vocabulary_is_named_in_full(make_policy):
    extra = "".join(f"  v{n}: {{type: bool, description: Thing number {n}}}\n" for n in range(200))
    policy = make_policy(CLUB.replace("rules:", extra + "rules:"))
    reply = json.dumps({"premises": [], "doubts": [], "answer": [entry("Yes.", then="v199")]})
    with serving(lambda body: completion(reply)) as server:
        Guard(policy, model="m", base_url=server.url).check(ASK, "Yes.")
    first, second = (json.dumps(body) for body in server.received)
    assert ("v199 (bool)" in first, "Thing number 199" in first) == (True, False)
    assert "Thing number 199" in second


def test_a_question_back_may_name_a_threshold(read):
    assert outcome(read(entry("Has it been 12 months yet?", "question")))[1] == "pass"
    assert outcome(read(entry("Shall I take off 15%?", "question")))[1] == "rewrite"


def test_an_aside_may_show_its_working(read):
    fee = entry("It is $20.", then="fee == 20 USD")
    spread = entry("That is $1.70 a month ($20 / 12 months).", "aside", "1.7 == 20 / 12")
    assert outcome(read(fee, spread)) == ("VALID", "pass")
