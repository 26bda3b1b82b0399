"""Changing a policy safely: replay, shadow and reload."""

import json
import shutil
from pathlib import Path

import httpx2
import pytest

from guardrail import Guard, InputError
from guardrail.pipeline import Pipeline
from tests.actions.test_records import READY, RETURN, TODAY, agreed
from tests.chat.chatbot import ASKING, QUESTION, RIGHT, WRONG, Says, self_reading
from tests.chat.test_tool_calls import LEDGER, REQUEST, refund
from tests.server.serving import served

FORMAT1 = Path(__file__).parents[1] / "release" / "format1"
SOONER = ("service >= 12", "service >= 6")


def ask(client, messages=ASKING, **options):
    return client.chat.completions.create(
        model="bot", messages=messages, extra_body={"guardrail": options}
    )


@pytest.mark.parametrize("words", [True, False])
def test_replay_needs_no_model_and_counts_a_request_once(
    run, bot, plain, tmp_path, copy_example, edit, words
):
    bot.will(self_reading(WRONG, RIGHT))
    log = tmp_path / "log.jsonl"
    ask(Guard("example:leave").wrap(plain, log=log, log_words=words), conversation="c-7")
    assert ("11 months" in log.read_text(), "47 weeks of paid" in log.read_text()) == (words, words)
    bot.will()
    assert run("replay", "example:leave", log).code == 0
    policy = edit(copy_example("leave"), *SOONER, approve=False)
    done = run("replay", policy, log, "--json")
    found = json.loads(done.out)
    [change] = found["changes"]
    assert (done.code, found["answers"], found["rewrites"], bot.received) == (1, 1, 1, [])
    assert (change["before"], change["after"], change["conversation"]) == (
        "VALID",
        "INVALID",
        "c-7",
    )
    assert found["by_rule"] == {"eligibility": 1}
    assert "eligibility (1)" in run("replay", policy, log).out
    assert run("verify", log).code == 0


def test_changed_variables_are_never_decided_on_the_old_reading(
    run, bot, plain, tmp_path, copy_example, edit
):
    bot.will(self_reading(RIGHT))
    ask(Guard("example:leave").wrap(plain, log=(log := tmp_path / "log.jsonl")))
    policy = edit(copy_example("leave"), "unit: months", "unit: weeks", approve=False)
    assert "add --model" in run("replay", policy, log).err
    assert (
        run("replay", policy, log, "--model", "m", "--base-url", bot.url).out.count(
            "VALID -> INVALID"
        )
        == 1
    )


@pytest.mark.parametrize("words", [True, False])
def test_replay_covers_denied_calls(run, bot, plain, tmp_path, copy_example, edit, words):
    bot.will(Says(calls=[refund(500)]))
    log, policy = tmp_path / "log.jsonl", copy_example("refund-agent")
    options = {"log": log, "log_words": words, "facts": LEDGER | {"authorized": False}}
    ask(Guard(policy).wrap(plain, **options), REQUEST)
    assert ("A1" in log.read_text()) == words
    edit(policy, "authorized and ", "", approve=False)
    [change] = json.loads(run("replay", policy, log, "--json").out)["changes"]
    assert (change["tool"], change["before"], change["after"]) == (
        "issue_refund",
        "not_allowed",
        "allowed",
    )


@pytest.mark.parametrize("words", [True, False])
def test_the_same_policy_changes_no_call(run, bot, plain, tmp_path, words):
    bot.will(Says(calls=[refund("many"), ("drop_tables", {}), refund(5)]))
    options = {"log": (log := tmp_path / "log.jsonl"), "log_words": words, "facts": LEDGER}
    ask(Guard("example:refund-agent").wrap(plain, **options), REQUEST)
    assert run("replay", "example:refund-agent", log).code == 0


def test_replay_follows_a_changed_effect(run, bot, plain, tmp_path, copy_example, edit):
    bot.will(Says(calls=[refund(3000), refund(1000)]))
    log, policy = tmp_path / "log.jsonl", copy_example("refund-agent")
    assert ask(Guard(policy).wrap(plain, log=log, facts=LEDGER), REQUEST).guardrail.action == "pass"
    edit(policy, "refunded: refunded + requested", "refunded: paid", approve=False)
    [change] = json.loads(run("replay", policy, log, "--json").out)["changes"]
    assert change["after"] == "not_allowed"


def test_replay_keeps_a_yes_that_a_model_read(run, bot, plain, tmp_path):
    yes = json.dumps({"put": True, "agrees": True, "quote": "Why not", "why": ""})
    bot.will(Says(calls=[("return_items", RETURN)]), yes)
    client = Guard("example:support-agent").wrap(plain, log=(log := tmp_path / "log"), facts=TODAY)
    assert ask(client, READY + agreed(answer="Why not!")).guardrail.action == "pass"
    assert run("replay", "example:support-agent", log).code == 0


def test_a_log_of_format_1_replays(run, tmp_path, edit):
    log = FORMAT1 / "decisions.jsonl"
    assert run("replay", FORMAT1 / "policy", log).code == 0
    policy = edit(
        Path(shutil.copytree(FORMAT1 / "policy", tmp_path / "p")),
        "otherwise: false",
        "otherwise: true",
        approve=False,
    )
    assert len(json.loads(run("replay", policy, log, "--json").out)["changes"]) == 1


def test_what_is_no_log_is_named(run, tmp_path):
    (file := tmp_path / "chats.jsonl").write_text('{"question": "a", "answer": "b"}\n')
    done = run("replay", "example:leave", file)
    assert (done.code, "not a line of a decision log" in done.err) == (2, True)


def test_a_shadow_shares_the_reading_and_changes_nothing(bot, plain, copy_example, edit):
    bot.will(self_reading(RIGHT))
    candidate = edit(copy_example("leave"), *SOONER, approve=False)
    reply = ask(Guard("example:leave").wrap(plain, shadow=candidate))
    shadow = reply.guardrail.attempts[0].shadow
    assert (reply.guardrail.action, shadow.verdict, shadow.differs) == ("pass", "INVALID", True)
    assert len(bot.received) == 2
    with served(shadow=Pipeline(candidate, draft=True)) as url:
        httpx2.post(f"{url}/check", json={"question": QUESTION, "answer": RIGHT})
        assert 'outcome="differs",policy="leave"} 1' in httpx2.get(f"{url}/metrics").text
    with pytest.raises(InputError, match="other variables"):
        Guard("example:leave").wrap(plain, shadow="example:refunds")


def test_a_reload_takes_only_an_approved_policy(bot, plain, copy_example, edit):
    bot.will(RIGHT)
    guard = Guard(folder := copy_example("leave"), translator="embedded")
    client = guard.wrap(plain, rewrites=0)
    assert guard.reload() is False
    edit(folder, *SOONER, approve=False)
    with pytest.raises(InputError, match="not approved"):
        guard.reload()
    assert ask(client).guardrail.verdict == "VALID"
    edit(folder, "format: 1", "format: 1")
    assert (guard.reload(), ask(client).guardrail.verdict) == (True, "INVALID")


def test_a_request_keeps_the_policy_that_it_began_with(bot, plain, copy_example, edit):
    guard = Guard(folder := copy_example("leave"), translator="embedded")
    began = guard.policy

    def reloading(body):
        edit(folder, *SOONER)
        guard.reload()
        return RIGHT

    bot.will(WRONG, reloading)
    report = ask(guard.wrap(plain)).guardrail
    assert ({a.result.policy for a in report.attempts}, report.verdict) == ({began}, "VALID")


def test_the_server_reloads(copy_example, edit):
    folder, record = copy_example("leave"), {"question": QUESTION, "answer": RIGHT}
    with served(guards={"leave": Guard(folder)}) as url:
        edit(folder, *SOONER)
        assert httpx2.post(f"{url}/reload").json()["policies"]["leave"]["status"] == "reloaded"
        (folder / "policy.yaml").write_text("format: [")
        assert httpx2.post(f"{url}/reload").status_code == 409
        assert httpx2.post(f"{url}/check", json=record).json()["verdict"] == "INVALID"


def test_a_report_on_the_log_keeps_what_the_model_read(
    run, bot, plain, tmp_path, copy_example, edit
):
    bot.will(self_reading("No, that ship has sailed"))
    ask(Guard("example:leave").wrap(plain, log=(log := tmp_path / "log.jsonl"), observe=True))

    def verdicts(policy, *options):
        return json.loads(run("batch", policy, log, "--json", *options).out)["verdicts"]

    assert verdicts("example:leave")["VALID"] == 1
    assert not verdicts("example:leave", "--translator", "embedded").get("VALID")
    assert not verdicts(edit(copy_example("leave"), *SOONER)).get("VALID")
