"""All the checks, in the order that a reviewer should take their findings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import get_args

from guardrail.documents.document import Document
from guardrail.onboarding.agents.lint import check_agent
from guardrail.onboarding.agents.toolbox import Toolbox
from guardrail.onboarding.coverage import coverage
from guardrail.onboarding.lint.findings import Kind, LintFinding
from guardrail.onboarding.lint.gaps import check_gaps
from guardrail.onboarding.lint.questions import check_scenarios
from guardrail.onboarding.lint.quotes import check_coverage, check_numbers, check_quotes
from guardrail.onboarding.lint.rules import check_rules
from guardrail.onboarding.lint.variables import check_duplicates, check_use
from guardrail.policy.dependencies import Dependencies
from guardrail.solver.session import Solver


def all_findings(
    graph: Dependencies,
    conflicts: Sequence[LintFinding],
    documents: Mapping[str, Document],
    toolbox: Toolbox | None = None,
) -> list[LintFinding]:
    policy = graph.theory.policy
    covered = coverage(policy, documents)
    found = [
        *conflicts,
        *check_agent(policy, toolbox),
        *check_use(graph),
        *check_duplicates(policy),
        *check_numbers(policy, documents),
        *check_quotes(policy, covered),
        *check_coverage(policy, covered),
    ]
    if not any(each.kind == "contradiction" for each in conflicts):  # or everything would follow
        found += [*check_rules(graph, Solver(graph.theory.types)), *check_gaps(graph)]
        found += check_scenarios(graph.theory)
    return sorted(found, key=lambda each: (get_args(Kind).index(each.kind), each.line or 0))
