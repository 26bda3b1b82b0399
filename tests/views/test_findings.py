import pytest

from guardrail.pipeline import Pipeline
from guardrail.results import Aside, Finding, Verdict
from guardrail.views.findings import broken_rules, cards
from guardrail.views.outcomes import outcome_of


@pytest.fixture(scope="module")
def leave():
    return Pipeline("example:leave")


def rows(card):
    return {row.label: row.lines for row in card.rows}


def test_a_wrong_limit_is_the_chatbots_and_the_policys_stands_beside_it(leave):
    result = leave.check(claim="service >= 6", when="eligible", kind="limit")
    [card] = cards(result, leave.policy.variables)
    assert card.claim.label == "Claimed limit" and "6 months" in card.claim.lines[0]
    assert "policy" not in card.claim.lines[0]
    assert "12 months" in rows(card)["Policy's limit"][0]


@pytest.mark.parametrize(
    ("claim", "service", "broken"),
    [
        ({"claim": "eligible"}, 3, ["eligibility"]),
        ({"claim": "leave_weeks == 30"}, 20, ["duration"]),
        ({"claim": "pay_rate == 80"}, 40, ["long-service-pay"]),
        ({"claim": "service >= 6", "when": "eligible", "kind": "limit"}, 3, ["eligibility"]),
        ({"claim": "eligible"}, 20, []),
    ],
)
def test_the_broken_rule_is_the_one_that_decides_the_claim(leave, claim, service, broken):
    [finding] = leave.check(**claim, facts={"employment": "full_time", "service": service}).findings
    assert [rule.id for rule in broken_rules(finding, leave.policy)] == broken


def test_an_assumed_value_is_marked_wherever_it_is_shown(leave):
    result = leave.check(claim="not eligible", facts={"employment": "full_time", "service": 20})
    [card] = cards(result, leave.policy.variables)
    for label in ("Given", "Counterexample"):
        [assumed] = [line for line in rows(card)[label] if line.endswith("(assumed)")]
        assert "resign" in assumed


def test_an_invented_promise_is_wrong_and_another_subject_is_not(leave):
    def result(reason):
        finding = Finding(
            verdict=Verdict.NO_TRANSLATIONS, reason=reason, quote="x", explanation="", about="Ann"
        )
        changes = {"findings": [finding], "asides": [Aside(quote="Keep the receipt.")]}
        return leave.check(claim="eligible").model_copy(
            update={"verdict": finding.verdict, **changes}
        )

    assert [outcome_of(result(r)).tone for r in ("unsupported", "outside")] == ["bad", "neutral"]
    promise, aside = cards(result("unsupported"), leave.policy.variables)
    assert (promise.about, promise.outcome.tone) == ("Ann", "bad")
    assert (aside.quotes, aside.verdict) == (["Keep the receipt."], None)


def test_a_rule_is_shown_once(leave):
    result = leave.check(claim="leave_weeks == 47", facts={"service": 6})
    shown = [row.rule for row in cards(result, leave.policy.variables)[0].rows if row.rule]
    assert shown.count("duration") == 1
