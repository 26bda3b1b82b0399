"""What is still open: the unknown inputs on which an undecided claim turns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from guardrail.logic.evaluator import holds
from guardrail.logic.tree import Formula, Op, conjuncts, negate, pinned_by, variables_in
from guardrail.policy.theory import Constraint
from guardrail.solver.reasoner import Inquiry

_CONNECTIVES = ("and", "or", "not", "implies")


@dataclass(frozen=True)
class Openings:
    variables: list[str]  # not yet known, outcomes included
    constraints: list[Constraint]  # that may still apply


def openings(inquiry: Inquiry, given: Sequence[Formula], claims: Sequence[Formula]) -> Openings:
    """Walk back from the claims through the rules that can still apply."""
    known = pinned_by(given)
    constrained, outcomes = set(variables_in(*given)), inquiry.theory.outcomes
    truths: dict[int, bool | None] = {}  # by identity: an `otherwise` holds its rules' conditions

    def truth(formula: Formula) -> bool | None:
        if id(formula) not in truths:
            truths[id(formula)] = decide(formula)
        return truths[id(formula)]

    def decide(formula: Formula) -> bool | None:
        if isinstance(formula, Op) and formula.op == "not":
            return None if (inner := truth(formula.args[0])) is None else not inner
        value = holds(formula, known)
        if value is not None or not any(
            name in constrained or name in outcomes for name in variables_in(formula)
        ):
            return value
        if not inquiry.possible(*given, formula):
            return False
        return None if inquiry.possible(*given, negate(formula)) else True

    def open_in(formula: Formula) -> list[str]:
        if truth(formula) is not None:
            return []
        if isinstance(formula, Op) and formula.op in _CONNECTIVES:
            return [name for arg in formula.args for name in open_in(arg)]
        return variables_in(formula)

    is_open = cache(lambda name: inquiry.only_value(given, name) is None)
    variables: dict[str, None] = {}
    constraints: dict[Constraint, None] = {}
    pending = [name for claim in claims for name in open_in(claim)]
    for name in pending:  # grows as it is read
        if name in known or name in variables or name not in inquiry.slice.variables:
            continue
        variables[name] = None
        for constraint in inquiry.theory.deciding.get(name, []):
            if constraint in inquiry.slice.constraints and truth(constraint.condition) is not False:
                constraints[constraint] = None
                pending += open_in(constraint.condition)
                for part in conjuncts(constraint.conclusion):
                    if name in (names := variables_in(part)):
                        pending += (n for n in names if n not in variables and is_open(n))
    return Openings(list(variables), list(constraints))
