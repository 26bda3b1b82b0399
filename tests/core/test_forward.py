"""Forward evaluation: it agrees with Z3, and leaves to Z3 only what is open."""

import subprocess
import sys
from collections import Counter

import pytest

from benchmarks.agreement import compare
from guardrail import Guard, UnavailableError
from guardrail.solver import ranges, slicing


def test_it_agrees_with_z3_on_generated_policies():
    counts = sum(map(compare, range(20)), Counter())
    seen = ["VALID", "INVALID", "SATISFIABLE", "contradictions away from the claim"]
    assert all(counts[name] > 10 for name in seen)
    assert counts["cases"] > counts["without Z3"] > counts["cases"] * 0.75


@pytest.mark.parametrize(
    ("owner", "name", "fault"),
    [
        (ranges, "OPPOSITE", ranges.OPPOSITE | {"<=": ">=", ">=": "<="}),
        (slicing.Slicer, "_never_clash", lambda *_: True),
    ],
)
def test_the_comparison_finds_a_fault(monkeypatch, owner, name, fault):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises((AssertionError, UnavailableError)):
        list(map(compare, range(20)))


def test_z3_is_not_loaded_for_a_bundled_policys_usual_claims():
    program = """if True:
        import sys
        from guardrail import Guard
        guard = Guard("example:leave")
        for more in ({"service": 12}, {"service": 11}, {}):
            print(guard.check(claim="eligible", facts={"employment": "full_time", **more}).verdict)
        print("z3" in sys.modules)
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["VALID", "INVALID", "SATISFIABLE", "False"]


def sums(make_policy, outcomes, rules):
    variables = ["x: {type: int}", "y: {type: int}", "a: {type: bool}"]
    variables += [f"{name}: {{type: int, role: outcome}}" for name in outcomes]
    listed = ", ".join(f"{{id: r{index}, then: '{then}'}}" for index, then in enumerate(rules))
    text = f"format: 1\nname: sums\nvariables: {{{', '.join(variables)}}}\nrules: [{listed}]"
    return Guard(make_policy(text, approved=False), draft=True)


def test_what_needs_algebra_goes_to_z3(make_policy):
    guard = sums(make_policy, ["total"], ["total == x + y"])
    assert guard.check(claim="total - x == y").verdict == "VALID"


def test_a_contradiction_that_only_algebra_shows_is_found(make_policy):
    guard = sums(make_policy, ["total"], ["total == 1", "x < y", "y < x + 1"])
    [finding] = guard.check(claim="total == 1").findings
    assert (finding.verdict, [rule.id for rule in finding.rules]) == ("IMPOSSIBLE", ["r1", "r2"])


def test_a_case_shows_no_value_that_the_rest_of_the_policy_refuses(make_policy):
    guard = sums(make_policy, ["fee", "days"], ["fee == 5 and days == 30"])
    shown = guard.check(claim="fee == 6").findings[0].counterexample
    assert shown.items() <= {"fee": 5, "days": 30}.items()


def test_a_formula_that_doubles_at_each_level_is_not_expanded(make_policy):
    guard = sums(make_policy, ["total"], ["total == 1"])
    claim = "(total == 1)"
    for _ in range(40):
        claim = f"({claim} == a)"
    assert guard.check(claim=claim).verdict == "VALID"
