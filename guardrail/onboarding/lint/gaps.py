"""Outcomes that the policy leaves open even when every input is known."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from guardrail.logic.tree import Formula, Op, Value, Var, any_of, negate, substitute, variables_in
from guardrail.onboarding.conflict_search import fixing, needed, twin
from guardrail.onboarding.lint.findings import LintFinding, finding, incomplete
from guardrail.onboarding.lint.overlaps import overlaps
from guardrail.policy.dependencies import Dependencies, formulas
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.reasoner import Reasoner
from guardrail.solver.session import Solver

_MOST_PROBES = 10


def check_gaps(graph: Dependencies) -> Iterator[LintFinding]:
    theory = graph.theory
    twins = {twin(name): theory.types[name] for name in graph.rank}
    solver, reasoner = Solver(theory.types | twins), Reasoner(theory)
    for name, variable in theory.policy.variables.items():
        if name not in graph.rank or not graph.mentions[name] or variable.otherwise is not None:
            continue
        try:
            case = _open_case(graph, reasoner, solver, name)
        except OutOfBudget as error:
            yield incomplete(theory.policy, name, error)
            continue
        if case is not None:
            where = "in this case" if case else "in any case"
            message = f"The policy does not decide `{name}` {where}, so no answer on it is VALID."
            help = "add the missing rule or, if the document gives a default, an `otherwise`"
            yield finding(theory.policy, "undecided", [name], message, help, case=case)


def _open_case(
    graph: Dependencies, reasoner: Reasoner, solver: Solver, name: str
) -> dict[str, Value] | None:
    """Inputs for which two copies of the policy can differ on this outcome.

    They agree on the outcomes that it reads, so that one gap is not reported all down a chain.
    """
    own = graph.own[name]
    if (table := overlaps(graph, name)) and len(own) == len(graph.mentions[name]):
        for beyond in islice(table.uncovered(), _MOST_PROBES):
            with solver.session() as session:
                if session.possible([*fixing(beyond), *formulas(graph.behind(beyond))]):
                    return beyond
    sought: list[Formula] = [Op("!=", (Var(name), Var(twin(name))))]
    if graph.theory.types[name].kind not in ("bool", "enum"):  # "up to 5 days" is no gap
        bounding = (p.condition for p in graph.mentions[name] if name in p.constraint.decides)
        sought.append(negate(any_of(bounding)))
    with solver.session() as session:
        copies = (substitute(part.formula, {name: Var(twin(name))}) for part in own)
        if not session.possible([*sought, *formulas(own), *copies]):
            return None
        exact = reasoner.slice([name])
        read = set(variables_in(*formulas(own))) - {name}
        twins = {n: Var(twin(n)) for n in exact.variables if n in graph.rank and n not in read}
        rules = list(exact.constraints.values())
        sought += [*rules, *(substitute(rule, twins) for rule in rules)]
        inputs = graph.inputs([*graph.mentions[name], *graph.behind([name])])
        if (case := session.example(sought, [n for n in exact.variables if n in inputs])) is None:
            return None
        # Show the inputs that keep its rules from applying, where that is the cause.
        applying = [any_of(part.condition for part in own), *formulas(graph.behind([name]))]
        return (
            case
            if session.possible([*applying, *fixing(case)])
            else needed(session, applying, case)
        )
