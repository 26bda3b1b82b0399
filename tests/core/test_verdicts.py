"""The meaning of each verdict, on worked examples."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from guardrail import Guard
from guardrail.policy.loading import load_policy
from guardrail.policy.theory import Theory
from guardrail.readings import Claim, Clause, Premise, Reading
from guardrail.solver.engine import Budget
from guardrail.solver.reasoner import Reasoner
from guardrail.verdicts.agreement import decide


def full_timer(months, **more):
    return {"employment": "full_time", "service": months, **more}


@pytest.fixture
def rule_on(leave):
    """Decide readings, each given as (premises, claims, further fields)."""
    policy = load_policy(leave)
    formula = policy.variables.formula

    def rule(*readings, facts=()):
        built = [
            Reading(
                tuple(Premise(formula(p), "user", p, 0) for p in premises),
                tuple(Claim(formula(c), c) for c in claims),
                **dict(*more),
            )
            for premises, claims, *more in readings
        ]
        trusted = [Premise(formula(fact), "fact") for fact in facts]
        return decide(Reasoner(Theory(policy)), built, trusted)

    return rule


QUALIFIED = ["employment == full_time", "service == 14"]


def test_valid_cites_the_rule_its_sentence_and_the_assumption(guard):
    result = guard.check(claim="eligible", facts=full_timer(12))
    [finding] = result.findings
    assert result
    assert result.ok
    assert [(r.id, r.source.page) for r in finding.rules] == [("eligibility", 3)]
    assert ("not has_resigned", "assumed") in [(p.formula, p.origin) for p in finding.premises]


def test_invalid_by_otherwise_shows_the_rule_that_was_not_met(guard):
    result = guard.check(claim="eligible", facts=full_timer(11))
    [finding] = result.findings
    [rule] = finding.rules
    assert not result
    assert result.verdict == "INVALID"
    assert finding.counterexample.items() >= {"service": 11, "eligible": False}.items()
    assert finding.correction == "The employee is not eligible for paid leave."
    assert (rule.id, rule.unmet[0].id) == ("eligible", "eligibility")
    assert rule.source.quote == "Full-time staff qualify after 12 months."


def test_an_exception_overrides(guard):
    [finding] = guard.check(claim="eligible", facts=full_timer(30, has_resigned=True)).findings
    assert (finding.verdict, [rule.id for rule in finding.rules]) == ("INVALID", ["leavers"])


def test_satisfiable_asks_only_what_matters(guard):
    [finding] = guard.check(claim="eligible", facts={"employment": "full_time"}).findings
    assert finding.verdict == "SATISFIABLE"
    assert [question.variable for question in finding.questions] == ["service"]
    assert (finding.counterexample["service"], finding.example["service"]) == (11, 12)


def test_a_silent_policy_has_no_questions(guard):
    [finding] = guard.check(claim="weeks == 10").findings
    assert (finding.verdict, finding.reason, finding.questions) == (
        "SATISFIABLE",
        "policy_silent",
        [],
    )


def test_impossible_comes_first(guard):
    [finding] = guard.check(claim="not eligible", facts=full_timer(-1)).findings
    assert finding.verdict == "IMPOSSIBLE"
    assert [premise.formula for premise in finding.premises] == ["service == -1"]


def test_a_contradiction_elsewhere_in_the_policy_proves_nothing(leave, edit):
    edit("not_formalized:", "  - {id: absurd, then: weeks > 30}\nnot_formalized:")
    result = Guard(leave, draft=True).check(claim="eligible", facts=full_timer(12))
    assert result.verdict == "IMPOSSIBLE"
    assert {rule.id for rule in result.findings[0].rules} == {"length", "absurd"}


def test_a_hypothetical_sets_aside_what_it_supposes(guard):
    result = guard.check(claim="eligible", when="service >= 12", facts=full_timer(11))
    assert result.ok
    assert [premise.formula for premise in result.findings[0].set_aside] == ["service == 11"]
    assert "trusted fact" in result.warnings[0]
    part_timer = {"employment": "part_time", "service": 11}
    assert (
        guard.check(claim="eligible", when="service >= 12", facts=part_timer).verdict == "INVALID"
    )


def test_a_condition_that_cannot_hold_is_not_valid(guard):
    assert guard.check(claim="eligible", when="service < 0").verdict == "IMPOSSIBLE"


def test_a_universal_ignores_the_customer(guard):
    claim = {"claim": "eligible", "when": "employment == full_time", "kind": "universal"}
    [finding] = guard.check(**claim, facts=full_timer(30)).findings
    assert (finding.verdict, finding.reason) == ("INVALID", "has_exception")
    assert guard.check(claim="not eligible", when="employment == part_time", kind="universal").ok


@pytest.mark.parametrize("facts", [{}, full_timer(3), full_timer(30)])
@pytest.mark.parametrize(
    ("bound", "verdict"),
    [
        (">= 12", "VALID"),
        ("> 11", "VALID"),
        (">= 6", "INVALID"),
        ("> 12", "INVALID"),
        (">= 18", "INVALID"),
    ],
)
def test_a_requirement_must_be_the_policys_own(guard, facts, bound, verdict):
    result = guard.check(claim=f"service {bound}", when="eligible", kind="limit", facts=facts)
    assert result.verdict == verdict
    if verdict == "INVALID":
        assert "at least 12 months" in result.findings[0].correction


def test_a_requirement_misleads_someone_who_cannot_qualify(leave):
    policy = load_policy(leave)
    formula = policy.variables.formula
    part_timer = (Premise(formula("employment == part_time"), "user"),)
    limit = Claim(formula("service >= 12"), "", when=formula("eligible"), kind="limit")

    def ruling(*claims):
        return decide(Reasoner(Theory(policy)), [Reading(part_timer, claims)], [])

    [finding] = ruling(limit).findings
    assert (finding.verdict, finding.reason) == ("SATISFIABLE", "out_of_reach")
    assert finding.correction == "The employee is not eligible for paid leave."
    assert ruling(Claim(formula("not eligible"), ""), limit).verdict == "VALID"


def test_a_loose_limit_shows_a_value_that_the_policy_refuses(guard):
    [finding] = guard.check(claim="service >= 6", when="eligible", kind="limit").findings
    assert finding.counterexample.items() >= {"service": 6, "eligible": False}.items()


@pytest.mark.parametrize(("weeks", "verdict"), [(20, "VALID"), (26, "INVALID"), (15, "INVALID")])
def test_an_entitlement_must_be_the_policys_own(guard, weeks, verdict):
    assert guard.check(claim=f"weeks <= {weeks}", kind="limit").verdict == verdict


def test_a_requirement_is_judged_for_this_customer(leave, edit):
    slower = "  - {id: slower, if: employment == part_time and service >= 24, then: eligible}"
    edit("  - id: leavers", slower + "\n  - id: leavers")
    edit("[eligibility]", "[eligibility, slower]")
    guard = Guard(leave, draft=True)

    def verdict(months, **facts):
        claim = f"service >= {months}"
        return guard.check(claim=claim, when="eligible", kind="limit", facts=facts).verdict

    assert verdict(12, employment="part_time") == "INVALID"
    assert verdict(24, employment="part_time") == "VALID"
    assert verdict(24) == "SATISFIABLE"


def test_a_loose_limit_cannot_hide_in_a_formula(guard):
    assert not guard.check(claim="service >= 6 and weeks <= 20", when="eligible", kind="limit")
    assert not guard.check(claim="service + 1 >= 6", when="eligible", kind="limit")


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        ({"service": 14, "employment": "part_time"}, "VALID"),
        (full_timer(11), "INVALID"),
        ({}, "SATISFIABLE"),
    ],
)
def test_a_fact_meets_a_requirement_whatever_else_stands_in_the_way(guard, facts, verdict):
    claim = f"service == {facts.get('service', 14)}"
    assert guard.check(claim=claim, when="eligible", kind="meets", facts=facts).verdict == verdict


def test_wording_that_is_kept_stays_with_its_policy(leave, edit):
    def wording():
        result = Guard(leave, draft=True).check(claim="eligible", facts=full_timer(12))
        return result.findings[0].rules[0].text, result.findings[0].claim.text

    assert all("paid leave" in text for text in wording())
    edit("eligible for paid leave", "eligible for a sabbatical")
    assert all("sabbatical" in text for text in wording())


def test_claims_that_cannot_hold_together(rule_on):
    ruling = rule_on(([], ["eligible", "service == 3"]))
    assert [(f.verdict, f.reason) for f in ruling.findings] == [("INVALID", "claims_conflict")] * 2


def test_repeating_a_premise_confirms_nothing(rule_on):
    assert rule_on((QUALIFIED, ["service >= 12"])).verdict == "NO_TRANSLATIONS"
    assert rule_on((QUALIFIED, ["service >= 12", "eligible"])).verdict == "VALID"


@pytest.mark.parametrize(
    ("kind", "verdict"),
    [("courtesy", "VALID"), ("outside", "NO_TRANSLATIONS"), ("unclear", "TRANSLATION_AMBIGUOUS")],
)
def test_every_other_clause_counts(rule_on, kind, verdict):
    assert rule_on((QUALIFIED, ["eligible"], {"others": (Clause(kind, "..."),)})).verdict == verdict


def test_a_later_statement_replaces_an_earlier_one(rule_on):
    assert rule_on(([*QUALIFIED, "service == 4"], ["eligible"])).verdict == "INVALID"
    assert rule_on(([*QUALIFIED, "service > 6"], ["eligible"])).verdict == "VALID"


def test_a_trusted_fact_replaces_a_statement(rule_on):
    ruling = rule_on((QUALIFIED, ["eligible"]), facts=["service == 4"])
    assert ruling.verdict == "INVALID"
    assert "trusted fact replaces" in ruling.warnings[0]


def test_text_cannot_assert_an_outcome(rule_on):
    assert rule_on((["eligible"], ["service >= 12"])).verdict == "SATISFIABLE"


def test_what_the_user_casts_doubt_on_is_not_assumed(rule_on):
    ruling = rule_on(([*QUALIFIED, "has_resigned"], ["eligible"]))
    assert ruling.verdict == "SATISFIABLE"
    assert [(q.variable, q.trusted) for q in ruling.findings[0].questions] == [
        ("has_resigned", True)
    ]


def test_readings_that_differ_harmlessly_agree(rule_on):
    other = ["employment == full_time", "service >= 13"]
    assert rule_on((QUALIFIED, ["eligible"]), (other, ["eligible"])).verdict == "VALID"


def test_two_valid_readings_of_opposite_meaning_are_ambiguous(rule_on):
    ruling = rule_on((QUALIFIED, ["eligible"]), (["service == 4"], ["not eligible"]))
    [finding] = ruling.findings
    assert finding.verdict == "TRANSLATION_AMBIGUOUS"
    assert [reading.verdict for reading in finding.readings] == ["VALID", "VALID"]
    assert finding.counterexample["service"] == 14


def test_one_reading_does_not_convict(rule_on):
    ruling = rule_on((QUALIFIED, ["not eligible"]), (QUALIFIED, ["eligible"]))
    assert ruling.verdict == "TRANSLATION_AMBIGUOUS"


def test_running_out_of_budget_is_too_complex(leave):
    policy = load_policy(leave)
    claim = Claim(policy.variables.formula("weeks * service != 77"), "")
    ruling = decide(Reasoner(Theory(policy), Budget(steps=1)), [Reading(claims=(claim,))], [])
    assert ruling.verdict == "TOO_COMPLEX"
    assert "budget of 1 steps" in ruling.findings[0].explanation


@pytest.mark.parametrize(
    ("claim", "facts"),
    [
        ("share == 3.5", {"count": 7}),
        ("share * 3 == 0.3", {"count": "0.2"}),
        ("days == 29", {"day": "2024-03-01"}),
        ("hours == 1.5", {"time": "2024-02-01T03:30:00+02:00"}),
    ],
)
def test_arithmetic_is_exact(make_policy, claim, facts):
    policy = """
        format: 1
        name: sums
        variables:
          count: {type: real}
          day: {type: date}
          time: {type: datetime}
          share: {type: real, role: outcome}
          days: {type: int, role: outcome}
          hours: {type: real, role: outcome}
        rules:
          - {id: a, then: share == count / 2}
          - {id: b, then: days == day - 2024-02-01}
          - {id: c, then: hours == time - 2024-02-01}
    """
    guard = Guard(make_policy(policy))
    assert guard.check(claim=claim, facts=facts).verdict == "VALID"
    assert guard.check(claim=f"not ({claim})", facts=facts).verdict == "INVALID"
    assert guard.check(claim=claim).verdict == "SATISFIABLE"


def test_a_long_chain_of_overrides_stays_small(make_policy):
    rules = "".join(
        f"  - {{id: r{i}, if: n >= {i}, then: tier == {i},"
        f" overrides: {[f'r{j}' for j in range(i)]}}}\n"
        for i in range(40)
    )
    variables = "variables: {n: {type: int}, tier: {type: int, role: outcome}}"
    guard = Guard(make_policy(f"format: 1\nname: tiers\n{variables}\nrules:\n{rules}"))
    [finding] = guard.check(claim="tier == 17", facts={"n": 17}).findings
    assert (finding.verdict, [rule.id for rule in finding.rules]) == ("VALID", ["r17"])


def test_many_threads_get_their_own_verdicts(guard):
    def check(months):
        return guard.check(claim="eligible", facts=full_timer(months))

    with ThreadPoolExecutor(16) as pool:
        results = list(pool.map(check, [*range(24)] * 10))
    assert [result.ok for result in results] == [months >= 12 for months in range(24)] * 10
    assert results[:24] == results[-24:]


def test_acheck(guard):
    assert asyncio.run(guard.acheck(claim="eligible", facts=full_timer(12))).ok
