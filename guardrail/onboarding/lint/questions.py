"""Scenarios from the document that the rules answer differently, as questions for the reviewer."""

from __future__ import annotations

from collections.abc import Iterator

from guardrail.logic.tree import variables_in
from guardrail.onboarding.lint.findings import LintFinding, finding
from guardrail.onboarding.testing.scenarios import open_scenarios
from guardrail.policy.facts import read_facts
from guardrail.policy.theory import Theory
from guardrail.solver.reasoner import Reasoner


def check_scenarios(theory: Theory) -> Iterator[LintFinding]:
    policy = theory.policy
    for scenario, found in open_scenarios(Reasoner(theory)):
        if found.verdict is not scenario.expect:
            claimed = variables_in(policy.variables.formula(scenario.claim))
            quotes = "".join(f' The document says: "{each.quote}"' for each in scenario.source)
            yield finding(
                policy,
                "question",
                list(dict.fromkeys([*(rule.id for rule in found.rules), *claimed])),
                scenario.question(found.verdict) + quotes,
                "if the reader is right, keep it as a test and repair the rules; if not, accept it",
                subject=scenario.name,
                rules=found.rules,
                case=read_facts(scenario.facts, policy.variables),
            )
