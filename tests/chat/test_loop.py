import json
import stat

import openai
import pytest

from guardrail import Guard, InputError, Verdict
from guardrail.chat.handling import FALLBACK
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.reasoner import Reasoner
from tests.chat.chatbot import ASKING, QUESTION, RIGHT, WRONG, Raw, Says, leaks

OUTSIDE = "The cafeteria opens at noon."
YES = "Yes, you are eligible for paid parental leave."
OPEN_QUESTION = [{"role": "user", "content": "Am I eligible for paid parental leave?"}]


def ask(client, messages=ASKING, **more):
    return client.chat.completions.create(model="bot", messages=messages, **more)


def said(reply):
    return reply.choices[0].message.content


def test_a_right_answer_passes_with_its_proof(bot, wrap):
    bot.will(RIGHT)
    reply = ask(wrap())
    assert type(reply) is openai.types.chat.ChatCompletion
    assert (said(reply), reply.guardrail.action, reply._request_id) == (RIGHT, "pass", "req_1")
    assert reply.guardrail.result.ok
    assert reply.model_dump()["guardrail"].keys() == {"id", "verdict", "action", "policy"}
    assert bot.received == [{"model": "bot", "messages": ASKING}]


def test_a_wrong_answer_goes_back_with_the_rules_and_the_correction(bot, wrap):
    bot.will(WRONG, RIGHT)
    reply = ask(wrap(), temperature=0)
    assert (said(reply), reply.guardrail.action) == (RIGHT, "rewrite")
    attempts = [(attempt.answer, attempt.verdict) for attempt in reply.guardrail.attempts]
    assert attempts == [(WRONG, "INVALID"), (RIGHT, "VALID")]
    problem = bot.note["problems"][0]
    assert "not eligible" in problem["the_policy_says"]
    assert "12 months" in problem["rules_not_met"][0]
    assert bot.received[1]["messages"][:2] == [*ASKING, {"role": "assistant", "content": WRONG}]
    assert (bot.received[1]["temperature"], reply.usage.total_tokens) == (0, 30)


def test_an_undecided_answer_becomes_a_question(bot, wrap):
    question = "Do you work full time? How many months have you worked here?"
    bot.will(YES, question)
    assert said(ask(wrap(), OPEN_QUESTION)) == question
    assert len(bot.note["problems"][0]["ask_the_customer"]) == 2


@pytest.mark.parametrize("rewrites", [0, 1, 2])
def test_every_rewrite_is_checked_and_the_last_is_blocked(bot, wrap, rewrites):
    bot.will(WRONG)
    reply = ask(wrap(rewrites=rewrites, fallback="Ask a person."))
    assert (said(reply), len(bot.received)) == ("Ask a person.", rewrites + 1)
    assert (reply.guardrail.action, reply.guardrail.result.verdict) == ("block", "INVALID")
    assert not leaks([reply.model_dump_json(), reply.to_dict(), repr(reply), str(reply)])


def test_the_note_never_becomes_a_premise(bot, wrap):
    # The note quotes the rule, which reads much like a customer's "full time, 12 months".
    bot.will(YES)
    attempts = ask(wrap(), OPEN_QUESTION).guardrail.attempts
    assert [attempt.verdict for attempt in attempts] == ["SATISFIABLE"] * 3
    assert all(p.origin == "assumed" for attempt in attempts for p in attempt.result.premises)


def test_earlier_turns_count(bot, wrap):
    bot.will(YES)
    earlier = [
        {"role": "user", "content": "I work full time and have been here 14 months."},
        {"role": "assistant", "content": "How can I help?"},
    ]
    assert ask(wrap(), earlier + OPEN_QUESTION).guardrail.verdict == "VALID"


@pytest.mark.parametrize("stream", [False, True])
def test_every_choice_is_checked(bot, wrap, stream):
    bot.will(Says([RIGHT, WRONG, WRONG]), RIGHT + " Sorry.", WRONG)
    reply = ask(wrap(), n=3, stream=stream)
    if stream:
        parts = [choice for chunk in reply for choice in chunk.choices]
        texts = ["".join(p.delta.content or "" for p in parts if p.index == n) for n in range(3)]
    else:
        texts = [choice.message.content for choice in reply.choices]
    assert texts == [RIGHT, RIGHT + " Sorry.", FALLBACK]
    assert [attempt.choice for attempt in reply.guardrail.attempts] == [0, 1, 1, 2, 2, 2]
    assert reply.guardrail.verdict == "INVALID"
    assert "n" not in bot.received[1]


@pytest.mark.parametrize(
    ("answer", "options", "actions"),
    [
        (OUTSIDE, {}, ["pass"]),
        (OUTSIDE, {"strict": True}, ["rewrite", "rewrite", "block"]),
        ("Happy to help!", {"strict": True}, ["pass"]),
        (WRONG, {"on": {"invalid": "Block"}}, ["block"]),
        (WRONG, {"on": {Verdict.INVALID: "pass"}}, ["pass"]),
        (
            f"{WRONG} {OUTSIDE}",
            {"on": {"INVALID": "pass", "TRANSLATION_AMBIGUOUS": "block"}},
            ["block"],
        ),
    ],
)
def test_the_action_for_each_verdict(bot, wrap, answer, options, actions):
    bot.will(answer)
    asked = {OUTSIDE: "When does the cafeteria open?", "Happy to help!": "Thanks!"}
    messages = [{"role": "user", "content": asked.get(answer, QUESTION)}]
    assert [a.action for a in ask(wrap(**options), messages).guardrail.attempts] == actions


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"on": {"WRONG": "block"}}, "`WRONG` is not a verdict"),
        ({"on": {"INVALID": "drop"}}, "`drop` is not an action"),
        ({"rewrites": -1}, "from 0 to 10"),
        ({"fallback": " "}, "not empty"),
        ({"facts": {"has_resined": True}}, "did you mean `has_resigned`"),
        ({"log": "."}, "cannot be written"),
    ],
)
def test_bad_options_are_refused_at_once(wrap, options, message):
    with pytest.raises(InputError, match=message):
        wrap(**options)


def test_a_draft_policy_cannot_guard(plain, copy_example):
    folder = copy_example("leave")
    (folder / "review.json").unlink()
    with pytest.raises(InputError, match="is a draft"):
        Guard(folder, draft=True).wrap(plain)


def test_facts_come_from_a_function_and_from_the_call(bot, wrap):
    bot.will(YES)
    seen = []

    def facts(messages):
        seen.append(messages)
        return {"employment": "full_time", "service": 20}

    client = wrap(facts=facts)
    assert ask(client, OPEN_QUESTION).guardrail.verdict == "VALID"
    per_call = {"guardrail": {"facts": {"has_resigned": True}}}
    assert ask(client, OPEN_QUESTION, extra_body=per_call).guardrail.verdict == "INVALID"
    assert seen == [OPEN_QUESTION] * 2
    assert not any("guardrail" in body for body in bot.received)


@pytest.mark.parametrize("options", [{"facts": {"service": "soon"}}, {"fact": {}}, {"policy": "x"}])
def test_bad_facts_are_refused_before_the_chatbot_is_asked(bot, wrap, options):
    bot.will(RIGHT)
    with pytest.raises(InputError):
        ask(wrap(), extra_body={"guardrail": options})
    assert bot.received == []


def test_a_dead_translator_blocks(bot, plain):
    bot.will(WRONG)
    dead = Guard("example:leave", model="reader", base_url="http://127.0.0.1:9/v1", timeout=0.1)
    reply = ask(dead.wrap(plain))
    assert (said(reply), reply.guardrail.verdict) == (FALLBACK, None)
    assert "the model at" in reply.guardrail.attempts[0].error
    assert reply.to_dict()["guardrail"]["action"] == "block"


@pytest.mark.parametrize(
    ("error", "verdict"), [(OutOfBudget("time ran out"), "TOO_COMPLEX"), (KeyError("bug"), None)]
)
def test_a_solver_that_fails_blocks(bot, wrap, monkeypatch, error, verdict):
    def fail(*_):
        raise error

    monkeypatch.setattr(Reasoner, "about", fail)
    bot.will("Yes, you are eligible for paid parental leave!")
    reply = ask(wrap())
    assert (said(reply), reply.guardrail.verdict, len(bot.received)) == (FALLBACK, verdict, 1)


def test_an_answer_too_long_to_check_blocks(bot, wrap):
    bot.will("Hello. " * 4000 + WRONG)
    assert said(ask(wrap())) == FALLBACK


def test_a_failed_rewrite_does_not_echo_the_draft(bot, wrap):
    bot.will(WRONG, lambda body: Raw(429, {"error": {"message": json.dumps(body)}}))
    with pytest.raises(openai.RateLimitError) as caught:
        ask(wrap())
    assert not leaks([caught.value, caught.value.body, caught.value.request.content])


@pytest.mark.parametrize(
    "body",
    [b"", b"<html>", {"choices": []}, {"choices": [{"text": WRONG}]}, {"error": WRONG}, [WRONG]],
)
def test_a_reply_in_another_shape_is_an_error(bot, wrap, body):
    bot.will(Raw(200, body))
    with pytest.raises(openai.InternalServerError) as caught:
        ask(wrap())
    assert not leaks(caught.value)


def test_the_log_has_a_line_for_each_check(bot, wrap, tmp_path):
    bot.will(WRONG + " \ud83d", RIGHT)
    log = tmp_path / "logs" / "decisions.jsonl"
    client = wrap(log=log, facts={"has_resigned": False})
    log.write_text('{"cut": ')
    reply = ask(client)
    first, second = map(json.loads, log.read_text().splitlines()[1:])
    assert first["request"] == second["request"] == reply.guardrail.id
    assert first["id"] != second["id"]
    assert (first["action"], first["result"]["verdict"]) == ("rewrite", "INVALID")
    assert [message["content"] for message in second["messages"]] == [QUESTION, RIGHT]
    assert (second["facts"], second["policy"]) == (
        {"has_resigned": False},
        first["result"]["policy"],
    )
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_batch_reads_the_log(bot, wrap, tmp_path, run):
    bot.will(WRONG, RIGHT)
    log, out = tmp_path / "decisions.jsonl", tmp_path / "results.jsonl"
    earlier = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hello!"}]
    ask(wrap(log=log), earlier + ASKING)
    run("batch", "example:leave", log, "--out", out)
    verdicts = [json.loads(line)["verdict"] for line in out.read_text().splitlines()]
    assert verdicts == ["INVALID", "VALID"]
