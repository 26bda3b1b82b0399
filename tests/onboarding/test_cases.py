import io
import json

import pytest

from guardrail.logic.tree import equals
from guardrail.pipeline import Pipeline
from guardrail.readings import Claim, Premise, Reading
from tests.onboarding.policies import FALSE_OTHERWISE, text_of

POLICY = text_of("a and n >= 12 -> x", "b -> y", x=FALSE_OTHERWISE)


@pytest.fixture
def with_cases(make_policy):
    def make(*cases):
        text = "format: 1\n# Agreed with HR.\ncases:\n" + "".join(f"  - {{{c}}}\n" for c in cases)
        return make_policy(POLICY, approved=False, documents={"cases.yaml": text})

    return make


def report_of(run, folder):
    report = json.loads(run("test", folder, "--json").out)
    return report, {each["rule"]: each["changes"] for each in report["untested"]}


@pytest.mark.parametrize("name", ["leave", "refunds", "expenses"])
def test_the_bundled_cases_pass(run, name):
    assert run("test", f"example:{name}").code == 0


def test_a_failing_case_is_shown_with_its_line_and_evidence(run, with_cases):
    done = run("test", with_cases("name: early, facts: {a: yes, n: 11}, claim: x, expect: valid"))
    assert done.code == 1
    for text in ("FAILED  early", "VALID, not INVALID", "cases.yaml:4", "0 of 1 case passed"):
        assert text in " ".join(done.out.split(" " * 18)).replace("\n ", "")


def test_no_cases_is_not_a_pass(run, make_policy):
    done = run("test", make_policy(POLICY))
    assert done.code == 1 and "No cases" in done.out and "Proposed case" in done.out


def test_every_faulty_case_is_named_with_its_line(run, with_cases):
    cases = ["name: one, facts: {m: 1}, claim: x", "name: two, claim: x and", "name: three"]
    done = run("test", with_cases(*(f"{case}, expect: VALID" for case in cases)))
    assert done.code == 2
    for line, name in enumerate(["one", "two", "three"], 4):
        assert f"cases.yaml:{line}: case `{name}`" in done.err


def test_it_reports_the_changes_that_no_case_would_notice(run, with_cases):
    at_edge = "name: at, facts: {a: true, n: 12}, claim: x, expect: VALID"
    below = "name: below, facts: {a: true, n: 11}, claim: x, expect: INVALID"
    dropped = {"r2": ["it were dropped"]}
    assert report_of(run, with_cases(at_edge))[1] == {"r1": ["12 became 11"], **dropped}
    assert report_of(run, with_cases(at_edge, below))[1] == dropped


def test_an_answer_is_translated_once_and_still_tests_its_rule(run, with_cases, monkeypatch):
    class Scripted:
        name, calls = "scripted", 0

        def read(self, conversation):
            Scripted.calls += 1
            premises = (Premise(equals("b", True), "user", conversation.history[0].text),)
            return [Reading(premises, (Claim(equals("y", True), conversation.answer),))]

    monkeypatch.setattr(Pipeline, "translator", lambda _: Scripted())
    folder = with_cases("name: words, question: I am b, answer: So y, expect: VALID")
    report, untested = report_of(run, folder)
    assert report["ok"] and list(untested) == ["r1"] and Scripted.calls == 1


def test_confirmed_proposals_are_kept_and_close_the_gaps(run, with_cases, monkeypatch):
    folder = with_cases()
    proposed = report_of(run, folder)[0]["proposals"]
    assert [(p["facts"], p["expect"]) for p in proposed] == [
        ({"a": True, "n": 11}, "INVALID"),
        ({"a": True, "n": 12}, "VALID"),
        ({"b": True}, "VALID"),
    ]
    monkeypatch.setattr("sys.stdin", io.StringIO("f\nt\nt\n"))
    assert run("test", folder, "--confirm").code == 0
    assert report_of(run, folder)[1] == {}
    assert "# Agreed with HR." in (folder / "cases.yaml").read_text()


def test_a_reviewer_who_disagrees_gets_a_failing_case(run, with_cases, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("true\nq\n"))
    done = run("test", with_cases(), "--confirm")
    assert done.code == 1 and "FAILED  r1 at n = 11" in done.out
