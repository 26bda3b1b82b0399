"""Cases on either side of an untested threshold. Only a person can say whether they are right."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from guardrail.logic.english import sentence
from guardrail.logic.printer import to_text
from guardrail.logic.tree import (
    FALSE,
    MIRRORED,
    TRUE,
    Formula,
    Moment,
    Number,
    Op,
    Value,
    equals,
    negate,
    rewrite,
    variables_in,
    walk,
)
from guardrail.logic.values import spell
from guardrail.onboarding.conflict_search import fixing
from guardrail.onboarding.lint.findings import show_case
from guardrail.onboarding.testing.mutation import Mutant, Threshold
from guardrail.onboarding.testing.scenarios import open_scenarios
from guardrail.policy.facts import read_facts
from guardrail.readings import Claim, Premise, Reading
from guardrail.results import JsonValue, Record, Verdict
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.reasoner import Inquiry, Reasoner
from guardrail.verdicts.decider import decide_reading


class Proposal(Record):
    """`expect` is what the policy says today."""

    rule: str
    name: str
    facts: dict[str, JsonValue]
    claim: str
    expect: Verdict
    facts_text: list[str]
    claim_text: str
    quotes: list[str]
    story: str | None = None  # of a scenario from the document, with what its writer expects
    reader_expects: Verdict | None = None

    def as_case(self, expect: Verdict) -> dict[str, object]:
        return {"name": self.name, "facts": self.facts, "claim": self.claim, "expect": str(expect)}


def proposals(reasoner: Reasoner, mutants: Sequence[Mutant], known: set[str]) -> Iterator[Proposal]:
    """A case that each change would break, unless one of that name is `known`."""
    seen, bounded = set(known), {mutant.rule.id for mutant in mutants if mutant.threshold}
    for mutant in mutants:
        if mutant.threshold or mutant.rule.id not in bounded:
            found = None
            with suppress(OutOfBudget):  # the rule is still listed as untested
                found = _proposal(reasoner, mutant)
            if found and found.name not in seen:
                seen.add(found.name)
                yield found


def from_scenarios(reasoner: Reasoner) -> Iterator[Proposal]:
    """Those on which the policy and the scenario's writer differ come first."""
    policy, runs = reasoner.theory.policy, list(open_scenarios(reasoner))
    for scenario, found in sorted(runs, key=lambda run: run[0].expect is run[1].verdict):
        shown = show_case(policy, read_facts(scenario.facts, policy.variables))
        yield Proposal(
            rule=found.rules[0].id if found.rules else "",
            name=scenario.name,
            facts=shown.values,
            claim=scenario.claim,
            expect=found.verdict,
            facts_text=shown.text,
            claim_text=found.claim.text if found.claim else scenario.statement,
            quotes=[source.quote for source in scenario.source],
            story=scenario.story,
            reader_expects=scenario.expect,
        )


def _proposal(reasoner: Reasoner, mutant: Mutant) -> Proposal | None:
    theory, rule = reasoner.theory, mutant.rule
    if theory.outcomes.isdisjoint(variables_in(rule.conclusion)):
        return None
    active, claim = theory.active(rule), rule.conclusion
    sought, name = [active], f"{rule.id} applies"
    if threshold := mutant.threshold:
        value = _edge(threshold, mutant.steps)
        at_edge = Op("==", (threshold.term, value))
        name = f"{rule.id} at {to_text(threshold.term)} = {spell(value.value)}"
        if any(node is threshold.test for node in walk(claim)):
            claim = at_edge
        else:  # a case in which this comparison alone decides whether the rule applies
            either = (_with(active, threshold.test, truth) for truth in (TRUE, FALSE))
            sought = [at_edge, Op("!=", tuple(either))]
    with reasoner.about(variables_in(active, rule.conclusion)) as inquiry:
        facts = _facts(inquiry, sought, claim, active)
    if facts is None:
        return None
    premises = [Premise(formula, "fact") for formula in fixing(facts)]
    verdict = decide_reading(reasoner, Reading(claims=(Claim(claim, ""),)), premises).verdict
    if verdict not in (Verdict.VALID, Verdict.INVALID, Verdict.SATISFIABLE):
        return None
    shown = show_case(theory.policy, facts)
    return Proposal(
        rule=rule.id,
        name=name,
        facts=shown.values,
        claim=to_text(claim),
        expect=verdict,
        facts_text=shown.text,
        claim_text=sentence(theory.policy.variables.english.say(claim)),
        quotes=[source.quote for source in rule.sources],
    )


def _edge(threshold: Threshold, steps: int) -> Number | Moment:
    """The value that would change sides if the threshold moved."""
    op = threshold.test.op
    if threshold.test.args[0] is threshold.limit:
        op = MIRRORED[op]
    pick = min if op in (">=", "<") else max
    return threshold.moved(pick(0, steps))


def _with(formula: Formula, test: Formula, truth: Formula) -> Formula:
    return rewrite(formula, lambda node: truth if node is test else None)


def _facts(
    inquiry: Inquiry, sought: list[Formula], claim: Formula, active: Formula
) -> dict[str, Value] | None:
    variables = inquiry.theory.policy.variables
    usual = {n: v for n in inquiry.inputs if (v := variables[n].assume) is not None}
    if not inquiry.possible(*sought):
        return None
    # Best is a usual case that no other rule decides in the same way.
    decided = variables_in(claim)
    rivals = (
        c for name in decided for c in inquiry.theory.deciding.get(name, ()) if c.kind == "rule"
    )
    quiet = [negate(c.condition) for c in rivals if c in inquiry.slice.constraints]
    for wish in (*quiet, *(equals(name, value) for name, value in usual.items())):
        if inquiry.possible(*sought, wish):
            sought = [*sought, wish]
    case = inquiry.example(sought, inquiry.inputs) or {}
    shown = inquiry.theory.upstream(variables_in(active))
    fixed = fixing(case)
    for refuted in (claim, negate(claim)):
        if not inquiry.possible(refuted, *fixed):
            shown |= set(
                variables_in(*(fixed[i] for i in inquiry.proof([refuted], fixed).premises))
            )
    return {n: value for n, value in case.items() if n in shown and usual.get(n) != value}
