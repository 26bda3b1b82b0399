"""The verdict on a limit, which must be the policy's own: entailed, and with none tighter."""

from __future__ import annotations

import math
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from guardrail.citations import list_claim
from guardrail.logic.english import sentence
from guardrail.logic.tree import (
    ORDERINGS,
    TRUE,
    Formula,
    Op,
    Value,
    as_comparison,
    conjuncts,
    equals,
    implies,
    negate,
    pinned_by,
    variables_in,
    walk,
)
from guardrail.logic.values import SECONDS_PER_HOUR, Kind, from_magnitude, magnitude
from guardrail.policy.theory import Theory
from guardrail.readings import Claim, Premise
from guardrail.results import Finding, Verdict, worst
from guardrail.solver.reasoner import Inquiry, Undetermined
from guardrail.verdicts.claims import decide_statement, frame, vacuous
from guardrail.verdicts.corrections import correction, policy_bound
from guardrail.verdicts.framed_claim import REPEATS, FramedClaim, Grounds
from guardrail.verdicts.premises import apart_from, formulas, yielding

# The least step inside a strict bound. "Under $75" admits $74.999, which "$74.99 at most" refuses.
_STEPS: dict[Kind, Fraction] = {
    "real": Fraction(1, 1000),
    "datetime": Fraction(1, SECONDS_PER_HOUR),
}


@dataclass(frozen=True)
class _Bound:
    name: str
    upper: bool
    edge: Value  # the furthest value that it admits


def decide_limit(
    inquiry: Inquiry, claim: Claim, premises: Sequence[Premise], doubts: Set[str]
) -> Finding:
    """A range, such as "5 to 7 days", is two limits."""
    findings = [
        _decide(inquiry, replace(claim, then=part), premises, doubts)
        for part in conjuncts(claim.then)
    ]
    verdict = worst(finding.verdict for finding in findings)
    alike = [finding for finding in findings if finding.verdict is verdict]
    first = next((finding for finding in alike if finding.reason != REPEATS), alike[0])
    rules = list({rule.id: rule for finding in alike for rule in finding.rules}.values())
    whole = list_claim(claim, inquiry.theory.policy.variables)
    return first.model_copy(update={"claim": whole, "rules": rules})


def _decide(
    inquiry: Inquiry, claim: Claim, premises: Sequence[Premise], doubts: Set[str]
) -> Finding:
    if not any(isinstance(node, Op) and node.op in ORDERINGS for node in walk(claim.then)):
        return decide_statement(inquiry, claim, premises)
    if (bound := _bound(inquiry, claim.then)) is None:
        explanation = "This states a limit, but not as one variable against one value."
        return FramedClaim(inquiry, claim, premises).finding(
            Verdict.TRANSLATION_AMBIGUOUS, "unclear", explanation, Grounds([], [], [])
        )
    theory, goal = inquiry.theory, variables_in(claim.when)
    if required := _is_required(theory, bound.name, claim):
        kept = apart_from(premises, {*theory.upstream([bound.name]), *goal})
        # To someone who cannot reach the goal at all, a requirement is a general statement.
        kept = kept if claim.when is None else yielding(inquiry, kept, [claim.when])
    else:
        kept = apart_from(premises, theory.upstream(goal))
    framed = frame(inquiry, claim, premises, kept)
    if finding := vacuous(framed):
        return finding
    if not inquiry.possible(*framed.given, framed.denial):
        tight = inquiry.possible(*framed.given, equals(bound.name, bound.edge))
        if not tight:
            return _too_loose(framed, bound)
        return _in_doubt(framed, bound, doubts) or framed.valid()
    if not inquiry.possible(*framed.given, claim.then):
        return framed.invalid()
    with suppress(Undetermined):
        if finding := _too_strict(framed, bound, required):
            return finding
    return framed.undecided()


def _is_required(theory: Theory, name: str, claim: Claim) -> bool:
    """The variable is something that the customer brings, not something that they get."""
    return name not in theory.outcomes or name in theory.upstream(variables_in(claim.when))


def out_of_reach(
    inquiry: Inquiry, claim: Claim, answer: Sequence[Claim], premises: Sequence[Premise]
) -> Finding | None:
    """A true requirement misleads someone whom nothing can help, unless the answer says so."""
    if claim.kind != "limit" or (goal := claim.when) is None:
        return None
    theory, names = inquiry.theory, variables_in(claim.then)
    if not any(_is_required(theory, name, claim) for name in names):
        return None
    stated = [premise for premise in premises if premise.origin != "assumed"]
    kept = apart_from(stated, {*theory.upstream(names), *variables_in(goal)})
    said = [implies(other.when or TRUE, other.then) for other in answer]
    if inquiry.possible(goal, *formulas(kept)):
        return None
    if not inquiry.session.possible([goal, *formulas(kept), *said]):
        return None
    framed = FramedClaim(inquiry, claim, kept)
    grounds = framed.grounds([goal])
    return framed.finding(
        Verdict.SATISFIABLE,
        "out_of_reach",
        "This is the policy's limit in general, but meeting it would not help in this case.",
        grounds,
        framed.case(formulas(kept), [*grounds.variables, *variables_in(goal)]),
        correction=correction(inquiry, formulas(kept), goal),
    )


def _bound(inquiry: Inquiry, formula: Formula) -> _Bound | None:
    if (found := as_comparison(formula)) is None:
        return None
    name, op, limit = found
    kind, upper = inquiry.theory.types[name].kind, op in ("<", "<=")
    edge, inward = magnitude(limit.value), -1 if upper else 1
    if kind == "int" and edge != int(edge):
        edge = math.floor(edge) if upper else math.ceil(edge)
    elif op in ("<", ">"):
        edge += inward * _STEPS.get(kind, 1)
    try:
        return _Bound(name, upper, from_magnitude(edge, kind))
    except OverflowError:
        return None


def _in_doubt(framed: FramedClaim, bound: _Bound, doubts: Set[str]) -> Finding | None:
    """The loosest limit is not this customer's, if what they said unread may mean a tighter one."""
    inquiry, claim = framed.inquiry, framed.claim
    for name in sorted(doubts & inquiry.theory.upstream(variables_in(claim.when, claim.then))):
        declared = inquiry.theory.types[name]
        for value in (True, False) if declared.kind == "bool" else declared.values:
            case = [*framed.given, equals(name, value)]
            reaches = inquiry.possible(*case, equals(bound.name, bound.edge))
            if not reaches and inquiry.possible(*case):
                said = inquiry.theory.policy.variables.english.say(equals(name, value))
                explanation = f"The limit is tighter if {said}, which the user may have said."
                return framed.finding(
                    Verdict.TRANSLATION_AMBIGUOUS, "unclear", explanation, Grounds([], [], [])
                )
    return None


def _too_loose(framed: FramedClaim, bound: _Bound) -> Finding:
    grounds = framed.grounds([*framed.supposed, equals(bound.name, bound.edge)])
    case = {**pinned_by(formulas(grounds.premises)), bound.name: bound.edge}
    refused = [*formulas(framed.premises), equals(bound.name, bound.edge)]
    if framed.inquiry.possible(*refused):
        case |= framed.case(refused, variables_in(framed.claim.when))
    explanation = "The policy's limit is tighter: it refuses a value that this one admits."
    instead = _own_limit(framed, bound)
    return framed.finding(
        Verdict.INVALID, "wrong_limit", explanation, grounds, case, correction=instead
    )


def _too_strict(framed: FramedClaim, bound: _Bound, required: bool) -> Finding | None:
    """INVALID if the limit is the policy's in no case at all, and the policy goes past it."""
    inquiry, when, beyond = framed.inquiry, framed.claim.when, framed.denial
    varied = inquiry.theory.upstream([bound.name]) if required else set()
    others = [name for name in inquiry.inputs if name not in varied]
    if inquiry.witness(framed.given, equals(bound.name, bound.edge), beyond, others) is not None:
        return None
    witness = None
    if required and when is not None and not inquiry.theory.outcomes.isdisjoint(variables_in(when)):
        reached = Op("and", (when, beyond))
        witness = inquiry.witness(formulas(framed.premises), reached, negate(when), inquiry.inputs)
    if witness is not None and when is not None:
        grounds = framed.grounds([negate(when)], witness)
    elif own := policy_bound(inquiry, framed.given, bound.name, bound.upper):
        grounds = framed.grounds([*framed.supposed, negate(own)])
    else:
        return None
    shown = [*grounds.variables, bound.name, *variables_in(when)]
    case = framed.case([beyond, *framed.given, *(witness or [])], shown)
    explanation = "This is not the policy's limit: the policy allows a value past it."
    instead = _own_limit(framed, bound)
    return framed.finding(
        Verdict.INVALID, "wrong_limit", explanation, grounds, case, correction=instead
    )


def _own_limit(framed: FramedClaim, bound: _Bound) -> str:
    inquiry, claim = framed.inquiry, framed.claim
    if inquiry.only_value(framed.given, bound.name) is not None:
        return correction(inquiry, framed.given, equals(bound.name, bound.edge))
    own = policy_bound(inquiry, framed.given, bound.name, bound.upper)
    if own is None:
        return "The policy sets no such limit."
    english = inquiry.theory.policy.variables.english
    return sentence(english.say(own if claim.when is None else implies(claim.when, own)))
