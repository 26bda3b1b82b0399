"""The verdict on a statement or a universal claim, and on statements taken together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from guardrail.logic.tree import TRUE, Formula, all_of, negate, variables_in
from guardrail.readings import Claim, Premise
from guardrail.results import Finding, Verdict
from guardrail.solver.reasoner import Inquiry, Undetermined
from guardrail.verdicts.corrections import correction
from guardrail.verdicts.framed_claim import FramedClaim, Grounds
from guardrail.verdicts.premises import apart_from, formulas, yielding


def frame(
    inquiry: Inquiry, claim: Claim, premises: Sequence[Premise], kept: list[Premise]
) -> FramedClaim:
    """The claim under the kept premises. An assumption gives way to what the claim supposes."""
    if claim.when is not None:
        stated = [premise for premise in kept if premise.origin != "assumed"]
        assumed = [premise for premise in kept if premise.origin == "assumed"]
        kept = yielding(inquiry, assumed, [claim.when, *formulas(stated)]) + stated
    return FramedClaim(
        inquiry, claim, kept, [premise for premise in premises if premise not in kept]
    )


def frame_statement(inquiry: Inquiry, claim: Claim, premises: Sequence[Premise]) -> FramedClaim:
    if claim.when is None:
        return FramedClaim(inquiry, claim, premises)
    supposed = inquiry.theory.upstream(variables_in(claim.when))
    return frame(inquiry, claim, premises, apart_from(premises, supposed))


def vacuous(framed: FramedClaim) -> Finding | None:
    """Anything follows from a condition that cannot hold, so that must not be VALID."""
    if not framed.supposed or framed.inquiry.possible(*framed.given):
        return None
    explanation = "The condition that this supposes can never hold."
    return framed.impossible("impossible_condition", explanation, framed.supposed)


def decide_statement(inquiry: Inquiry, claim: Claim, premises: Sequence[Premise]) -> Finding:
    framed = frame_statement(inquiry, claim, premises)
    return _settled(framed) or framed.undecided()


def decide_universal(inquiry: Inquiry, claim: Claim, premises: Sequence[Premise]) -> Finding:
    framed = frame(inquiry, claim, premises, [])
    if finding := _settled(framed):
        return finding
    with suppress(Undetermined):
        against = inquiry.witness(framed.given, framed.denial, claim.then, inquiry.inputs)
        if against is not None and (finding := framed.invalid(against)).rules:
            return finding
    return framed.undecided()


def decide_meets(inquiry: Inquiry, claim: Claim, premises: Sequence[Premise]) -> Finding:
    """ "Your age is fine": the fact is so, and is not what stands in the way of the goal."""
    assert claim.when is not None
    fact = decide_statement(inquiry, replace(claim, when=None, kind="statement"), premises)
    if fact.verdict is not Verdict.VALID:
        return fact
    names = variables_in(claim.then)
    apart = apart_from(premises, names)
    others, own = yielding(inquiry, apart, [claim.when]), [p for p in premises if p not in apart]
    framed = FramedClaim(inquiry, claim, [*others, *own])
    if inquiry.possible(*framed.given):
        # A fact may be a range, as with "about a year", and all of it has to be enough.
        try:
            short = inquiry.witness(formulas(framed.premises), TRUE, claim.when, names)
        except Undetermined:
            short = []
        if short is not None:
            explanation = "What the customer said is too inexact to tell."
            return framed.finding(
                Verdict.SATISFIABLE, "missing_facts", explanation, Grounds([], own, [])
            )
        explanation = "The policy holds nothing against this."
        return framed.finding(Verdict.VALID, "follows", explanation, Grounds([], own, []))
    grounds = framed.grounds([claim.when])
    case = framed.case(formulas(premises), [*grounds.variables, *variables_in(claim.when)])
    instead = correction(inquiry, formulas(premises), claim.when)
    return framed.finding(
        Verdict.INVALID,
        "contradicts_policy",
        "The policy says otherwise.",
        grounds,
        case,
        correction=instead,
    )


def _settled(framed: FramedClaim) -> Finding | None:
    if finding := vacuous(framed):
        return finding
    if not framed.inquiry.possible(*framed.given, framed.denial):
        return framed.valid()
    if not framed.inquiry.possible(*framed.given, framed.claim.then):
        return framed.invalid()
    return None


def decide_together(
    inquiry: Inquiry, claims: Sequence[Claim], premises: Sequence[Premise], findings: list[Finding]
) -> list[Finding]:
    """Statements that are each possible, but not all at once, are INVALID."""
    groups: dict[Formula | None, list[int]] = defaultdict(list)
    for index, (claim, finding) in enumerate(zip(claims, findings, strict=True)):
        if finding.verdict is Verdict.SATISFIABLE and claim.kind == "statement":
            groups[claim.when].append(index)
    findings = list(findings)
    for group in (group for group in groups.values() if len(group) > 1):
        framings = [frame_statement(inquiry, claims[index], premises) for index in group]
        given, thens = framings[0].given, [framed.claim.then for framed in framings]
        if inquiry.possible(*given, *thens):
            continue
        clash = inquiry.session.conflict([*given, *inquiry.rules], thens)
        for position in clash:
            rivals = [framings[other].claim for other in clash if other != position]
            findings[group[position]] = _clashing(framings[position], rivals)
    return findings


def _clashing(framed: FramedClaim, rivals: Sequence[Claim]) -> Finding:
    then, others = framed.claim.then, all_of(rival.then for rival in rivals)
    grounds = framed.grounds([*framed.supposed, others, then])
    shown = [*grounds.variables, *variables_in(framed.claim.when, others, then)]
    case = framed.case([*framed.given, others, negate(then)], shown)
    quotes = " and ".join(f'"{rival.quote}"' for rival in rivals)
    say = framed.inquiry.theory.policy.variables.english.say
    return framed.finding(
        Verdict.INVALID,
        "claims_conflict",
        f"This cannot be true together with {quotes}.",
        grounds,
        case,
        correction=f"If {say(others)}, then {say(negate(then))}.",
    )
