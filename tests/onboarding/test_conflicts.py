from itertools import product
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardrail.logic.evaluator import holds
from guardrail.logic.tree import equals
from guardrail.onboarding.approval import Version
from guardrail.onboarding.lint import overlaps
from guardrail.onboarding.lint.conflicts import find_conflicts
from guardrail.policy.dependencies import Dependencies
from guardrail.policy.facts import read_facts
from guardrail.policy.theory import Theory
from guardrail.solver.engine import Budget
from guardrail.solver.session import Solver
from tests.onboarding.policies import FALSE_OTHERWISE, RANGED, policy_of, random_rules, text_of


def conflicts(policy, budget=None):
    return find_conflicts(Dependencies(Theory(policy)), budget)


def assert_lost(policy, found):
    theory = Theory(policy)
    case = read_facts(found.case.values if found.case else {}, policy.variables)
    fixed = [equals(name, value) for name, value in case.items()]
    with Solver(theory.types).session() as session:
        assert session.possible(fixed)
        assert not session.possible([*fixed, *(c.formula for c in theory.constraints)])


@pytest.mark.parametrize(
    ("rules", "variables", "names"),
    [
        (["a -> x", "b -> not x"], {}, ["r1+r2"]),
        (["a -> x", "b -> not x", "c -> not x"], {}, ["r1+r2", "r1+r3"]),
        (["a -> x", "x -> y", "b -> not y"], {}, ["r2+r3"]),
        (["a -> x or y", "b -> not x", "c -> not y"], {}, ["r1+r2"]),
        (["x -> y", "b -> not y", "not x -> z", "b -> not z"], {}, ["r3+r4"]),
        (["x -> y", "not y", "c -> y"], {}, ["r2+r3"]),
        (["a -> x", "x -> n >= 12"], {}, ["r1+r2"]),
        (["a -> k >= 5"], {"k": "{type: int, role: outcome, otherwise: 0}"}, ["k+r1"]),
        (["k == n * 2"], {"k": "{type: int, role: outcome, max: 100}"}, ["r1"]),
        (["k == n * 0.9"], {}, ["r1"]),
        (["fee >= price", "a -> fee < 10"], {}, ["r1+r2"]),
        (["due >= day + n", "due - day <= 30"], {}, ["r1+r2"]),
        (["a -> fee == price", "n > 3 -> fee == 5"], {}, ["r1+r2"]),
        (["a -> x", "b -> not x ! r1", "c -> x ! r2", "n > 9 -> not x ! r1"], {}, ["r3+r4"]),
        (["a and not x -> x"], {"x": FALSE_OTHERWISE}, ["r1+x"]),
    ],
)
def test_a_conflict_is_found_with_a_case_that_is_really_lost(rules, variables, names):
    policy = policy_of(*rules, **variables)
    found = conflicts(policy)
    assert sorted(f.name for f in found) == [f"conflict:{name}" for name in names]
    for each in found:
        assert each.blocking
        assert_lost(policy, each)


@pytest.mark.parametrize(
    "rules",
    [
        ["a -> x", "b -> not x ! r1"],
        ["a -> x", "b -> not x", "not (a and b)"],
        ["a -> x", "x -> y", "not a -> not y"],
        ["a -> n >= 3"],
        ["k <= price * 0.4"],
        ["k > price", "k <= price + 1"],
        ["fee > price", "fee < price + 0.001"],
        ["fee + k == price"],
        ["due - day <= 30", "due > day"],
        ["fee == price * 0.9", "fee > 10 -> x", "price < 5 -> not x"],
        ["fee == price * n"],
    ],
)
def test_rules_that_lose_no_input_are_clean(rules):
    assert conflicts(policy_of(*rules)) == []


def test_a_contradiction_names_its_rules():
    [found] = conflicts(policy_of("x", "a -> y", "x -> n < 0"))
    assert (found.name, found.blocking) == ("contradiction:r1+r3", True)


def test_a_check_that_runs_out_of_budget_blocks():
    found = conflicts(policy_of("a -> x", "b -> not x ! r1"), Budget(seconds=0))
    assert found and all(f.kind == "unchecked" and f.blocking for f in found)


def test_the_case_is_plain_and_holds_only_what_matters():
    [found] = conflicts(policy_of("n >= 12 and (a or not a) -> x", "n < 24 and b -> not x"))
    assert found.case.values == {"n": 12, "b": True}


@settings(max_examples=120)
@given(random_rules, st.booleans())
def test_it_blocks_exactly_when_brute_force_finds_a_lost_input(rules, closed):
    policy = policy_of(*rules, **RANGED, **({"y": FALSE_OTHERWISE} if closed else {}))
    graph, truths = Dependencies(Theory(policy)), (False, True)
    inputs = [dict(zip("abn", v, strict=True)) for v in product(truths, truths, range(4))]
    outcomes = [dict(zip("xyzk", v, strict=True)) for v in product(*[truths] * 3, range(4))]
    meant = [case for case in inputs if all(holds(p.formula, case) for p in graph.bare)]
    everything = [c.formula for c in graph.theory.constraints]
    lost = [i for i in meant if not any(all(holds(f, i | o) for f in everything) for o in outcomes)]
    found = find_conflicts(graph)
    assert bool(found) == bool(lost or not meant)
    for each in found:
        assert each.kind != "unchecked"
        assert_lost(policy, each)


_ranges = st.sampled_from(
    [
        "a",
        "not a",
        "n > 1",
        "n < 2",
        "n == 1",
        "n >= 3",
        "n <= 1",
        "x",
        "true",
        "n in [0, 3]",
        "(a or n == 2)",
    ]
)
_rows = st.builds(
    "{} and {} -> {}{}".format,
    _ranges,
    _ranges,
    st.sampled_from(["k == 1", "k == 2", "k == 4", "k == n + 1", "k > 1", "x", "not x", "b"]),
    st.sampled_from(["", "", " ! r1"]),
)


@settings(max_examples=150)
@given(st.lists(_rows, min_size=1, max_size=5), st.sampled_from(["", ", otherwise: 0"]))
def test_setting_rows_of_a_table_apart_hides_no_conflict(rows, otherwise):
    k = f"{{type: int, role: outcome, min: 0, max: 3{otherwise}}}"
    policy = policy_of("n == 2 -> k == 1", *rows, n=RANGED["n"], k=k, x=FALSE_OTHERWISE)
    whole = find_conflicts(Theory(policy).graph)
    with mock.patch.object(overlaps, "MANY", 0):
        apart = find_conflicts(Theory(policy).graph)
    assert {found.kind for found in apart} == {found.kind for found in whole}


def test_a_fault_in_a_long_table_is_found(make_policy):
    rows = [
        f"n >= {10 * row} and n < {10 * row + 10} -> k == {row}" for row in range(60) if row != 7
    ]
    rows += ["n == 255 -> k == 1", "n == 301 -> k == 30"]
    found = {f.name: f for f in Version(make_policy(text_of(*rows), approved=False)).findings()}
    assert found["conflict:r25+r60"].case.values == {"n": 255}
    assert found["undecided:k"].case.values["n"] in (*range(70, 80), 600)
    assert "r30" in found["adds-nothing:r61"].message
