"""Scripted replies for each reader: the drafter, the writer of scenarios and their translator."""

import io
import json

import pytest

from guardrail.policy.loading import load_policy
from tests.extraction.drafts import NOISY, PETS, VARIABLES, draft, rule, variable

TEXT = PETS.replace("Be kind.", "All dogs need a lead.")
NO_LEAD = {"story": "My 5 kg dog has no lead.", "statement": "It may stay.", "answer": "false"}
HEAVY = {"story": "My dog weighs 21 kg.", "statement": "It may stay.", "answer": "false"}
MEND = {
    "variables": [variable("on_lead")],
    "rules": [rule("small", "weight <= 20 and on_lead", "may_stay", 2, 4)],
}


def model(mend, seen=None, stories=(NO_LEAD, HEAVY)):
    def reply(body):
        system, asked = (message["content"] for message in body["messages"][:2])
        (seen if seen is not None else {})[system[:20]] = asked
        if system.startswith("You write test"):
            return {"scenarios": [{**story, "cite": [2, 4]} for story in stories]}
        if system.startswith("You put numbered"):
            lead = [{"variable": "on_lead", "value": "false"}] * ("on_lead" in asked)
            facts = [
                [{"variable": "weight", "value": 5}, *lead],
                [{"variable": "weight", "value": 21}],
            ]
            read = [{"number": n, "facts": f, "claim": "may_stay"} for n, f in enumerate(facts, 1)]
            return {"readings": read}
        return mend if "Disagreements:" in asked else draft()

    return reply


def test_a_dropped_condition_is_found_and_mended(extract):
    seen = {}
    done = extract(TEXT, model(MEND, seen), flags=["--json"], self_test=True)
    report, policy = json.loads(done.out), load_policy(done.folder)
    assert report["scenarios"] == {"written": 2, "agreed_at_first": 1, "agreed": 2}
    assert policy.rules["small"].condition == policy.variables.formula("weight <= 20 and on_lead")
    assert policy.rules["no-noise"].overrides == ("small",)
    assert (done.code, report["questions"], policy.not_formalized) == (0, [], {})
    assert "may_stay" not in seen["You write test scena"]
    assert "20" not in seen["You put numbered sce"]


@pytest.mark.parametrize(
    "mend",
    [
        {"rules": []},
        "nonsense",
        {"rules": [rule("small", "wieght <= 20", "may_stay", 2)]},
        {"rules": [{**NOISY, "overrides": []}]},
        {"rules": [rule("small", None, "may_stay", 2)]},
    ],
    ids=["none", "unusable", "ill-typed", "in conflict", "worse"],
)
def test_what_is_not_mended_is_put_to_the_reviewer(extract, run, mend):
    done = extract(TEXT, model(mend), flags=["--json"], self_test=True)
    [question] = json.loads(done.out)["questions"]
    assert "no lead" in question and "by the rules it is true" in question
    policy = load_policy(done.folder)
    assert policy.rules["small"].condition == policy.variables.formula("weight <= 20")
    assert policy.rules["no-noise"].overrides == ("small",)


def test_a_mend_can_take_an_assumption_off(extract):
    done = extract(TEXT, model({"variables": [variable("noisy")]}), self_test=True)
    assert load_policy(done.folder).variables["noisy"].assume is None


def test_a_draft_that_could_not_be_tested_says_so(extract):
    done = extract(PETS, lambda _: draft(), self_test=True)
    assert "has no scenarios" in done.err and load_policy(done.folder).rules


def test_the_draft_and_the_scenarios_go_into_one_batch(run, tmp_path):
    (tmp_path / "a.md").write_text(PETS)
    files = ("--out", tmp_path / "out", "--requests", tmp_path / "asked.jsonl")
    assert "2 requests" in run("extract", tmp_path / "a.md", "--model", "m", *files).err


def test_phrases_are_drafted_and_shown_to_the_reviewer(extract, run, monkeypatch):
    noisy = variable("noisy", phrases=["barks a lot", "loud"], false_phrases=["quiet"])
    values = [{"name": "pug", "phrases": ["carlin"]}, {"name": "other"}]
    variables = [
        VARIABLES[0],
        noisy,
        VARIABLES[2],
        variable("breed", "enum", values=values, cite=[2]),
    ]
    folder = extract(PETS, draft(variables=variables)).folder
    assert load_policy(folder).variables["breed"].value_phrases == {"pug": ("carlin",)}
    monkeypatch.setattr("sys.stdin", io.StringIO("s\ns\n"))
    shown = run("review", folder, "--reviewer", "Dana").out
    assert '"barks a lot", "loud"' in shown and 'If not: "quiet"' in shown
