import io
import json
from contextlib import suppress
from pathlib import Path

import pytest

from guardrail.errors import InputError
from guardrail.onboarding import revisions
from guardrail.onboarding.approval import Version
from guardrail.policy.loading import parse_policy
from tests.models.server import completion, serving
from tests.onboarding.policies import FALSE_OTHERWISE, text_of

KIND = "{type: enum, values: [staff, intern, contractor]}"


@pytest.fixture
def policy(make_policy):
    def make(rules, *cases):
        folder = make_policy(text_of(*rules, x=FALSE_OTHERWISE, kind=KIND))
        lines = [
            f"  - {{name: c{n}, facts: {{{facts}}}, claim: {claim}, expect: {expect}}}\n"
            for n, (facts, claim, expect) in enumerate(cases, 1)
        ]
        (folder / "cases.yaml").write_text("format: 1\ncases:\n" + "".join(lines))
        return folder

    return make


@pytest.mark.parametrize(
    ("rules", "cases", "line"),
    [
        (["n > 12 -> x"], [("n: 12", "x", "VALID"), ("n: 11", "x", "INVALID")], "if: n >= 12"),
        (["n >= 24 -> x"], [("n: 18", "x", "VALID")], "if: n >= 18"),
        (["day < 2026-01-01 -> x"], [("day: 2026-03-01", "x", "VALID")], "if: day < 2026-03-02"),
        (["a -> fee == 30"], [("a: true", "fee == 35", "VALID")], "then: fee == 35"),
        (["a -> x", "b -> not x"], [("a: true, b: true", "x", "INVALID")], "overrides: [r1]"),
        (["kind == staff -> x"], [("kind: intern", "x", "VALID")], "if: kind in [staff, intern]"),
        (
            ["a -> x"],
            [("a: true, b: true", "x", "INVALID"), ("a: true, b: false", "x", "VALID")],
            "if: a and not b",
        ),
        (["a -> y"], [("n: 3", "k == 2", "VALID")], "then: k == 2"),
    ],
)
def test_the_smallest_edit_comes_first_and_nothing_is_changed(policy, run, rules, cases, line):
    folder = policy(rules, *cases)
    before = {file: file.read_bytes() for file in folder.iterdir()}
    done = run("repair", folder, "--json")
    proposals = json.loads(done.out)["proposals"]
    offered = proposals[-1 if "k == 2" in line else 0]
    assert f"+    {line}\n" in offered["diff"]
    assert (done.code, offered["fixes"], offered["breaks"]) == (1, ["c1"], [])
    assert offered["changes"]
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_no_edit_is_offered_that_breaks_another_case(policy, run):
    folder = policy(["n >= 12 -> x"], ("n: 6", "x", "VALID"), ("n: 6", "x", "INVALID"))
    report = json.loads(run("repair", folder, "--json").out)
    assert report["proposals"] == [] and "No small edit makes `c1` pass" in report["notes"][0]


def test_with_no_failing_case_there_is_nothing_to_repair(policy, run):
    done = run("repair", policy(["a -> x"], ("a: true", "x", "VALID")))
    assert done.code == 0 and "nothing to repair" in done.out


def test_a_sentence_becomes_an_edit_with_the_cases_that_it_breaks(policy, run):
    folder = policy(["kind == staff -> x"], ("kind: contractor, n: 30", "x", "INVALID"))
    wish = ("repair", folder, "--say", "contractors qualify after two years")
    assert "needs a sentence and a model" in run(*wish).err
    rule = {"id": "contractors", "if": "kind == contractor and n >= 24", "then": "x"}
    replies = [{"rules": [{**rule, "then": "eligible"}]}, {"rules": [rule]}]
    with serving(lambda _: completion(json.dumps(replies.pop(0)))) as server:
        done = run(*wish, "--model", "m", "--base-url", server.url)
    assert "two years" in server.received[0]["messages"][1]["content"]
    assert "+  - id: contractors" in done.out and "Makes fail      `c1`" in done.out
    assert "`x` is decided differently" in done.out


def test_a_scenario_that_differs_is_a_question_until_it_is_a_case(policy, run, monkeypatch):
    folder = policy(["n >= 12 -> x"])
    (folder / "scenarios.yaml").write_text(
        "format: 1\nscenarios:\n  - {name: s, story: I have 11., statement: You may.,"
        " facts: {n: 11}, claim: x, expect: VALID}\n"
    )
    assert "question:s" in run("lint", folder).out
    monkeypatch.setattr("sys.stdin", io.StringIO("true\nquit\n"))
    assert "FAILED  s" in run("test", folder, "--confirm").out
    assert "question:s" not in run("lint", folder).out


@pytest.mark.parametrize("id", ["r1", "r2", "r3", "n", "x"])
@pytest.mark.parametrize(
    "fields",
    [
        {"overrides": ["r3"]},
        {"then": "x and y"},
        {"id": "r4"},
        {"id": "z"},
        {"id": "fresh"},
        {"if": "price > 2"},
        {"type": "date"},
        {"name": "k"},
        {"name": "fresh"},
        {"role": "given"},
    ],
)
def test_checking_part_of_an_edit_agrees_with_checking_it_whole(policy, id, fields):
    version = Version(policy(["n > 1 -> x", "a -> not x ! r1", "b -> x ! r2", "c -> k == n"]))
    revision = revisions.with_fields(version, id, fields)

    def is_valid(check):
        with suppress(InputError):
            return bool(check())

    assert is_valid(revision.checked) == is_valid(lambda: parse_policy(revision.text, Path()))
