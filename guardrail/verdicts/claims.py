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
from guardrail.verdicts.findings import Grounds, Hearing
from guardrail.verdicts.premises import apart_from, formulas, yielding


def hear(
    inquiry: Inquiry, claim: Claim, premises: Sequence[Premise], kept: list[Premise]
) -> Hearing:
    """A hearing on the kept premises. An assumption gives way to what the claim supposes."""
    if claim.when is not None:
        stated = [premise for premise in kept if premise.origin != "assumed"]
        assumed = [premise for premise in kept if premise.origin == "assumed"]
        kept = yielding(inquiry, assumed, [claim.when, *formulas(stated)]) + stated
    return Hearing(inquiry, claim, kept, [premise for premise in premises if premise not in kept])


def hear_statement(inquiry: Inquiry, claim: Claim, premises: Sequence[Premise]) -> Hearing:
    supposed = inquiry.theory.upstream(variables_in(claim.when))
    return hear(inquiry, claim, premises, apart_from(premises, supposed))


def vacuous(hearing: Hearing) -> Finding | None:
    """Anything follows from a condition that cannot hold, so that must not be VALID."""
    if not hearing.supposed or hearing.inquiry.possible(*hearing.given):
        return None
    explanation = "The condition that this supposes can never hold."
    return hearing.impossible("impossible_condition", explanation, hearing.supposed)


def decide_statement(inquiry: Inquiry, claim: Claim, premises: Sequence[Premise]) -> Finding:
    hearing = hear_statement(inquiry, claim, premises)
    return _settled(hearing) or hearing.undecided()


def decide_universal(inquiry: Inquiry, claim: Claim, premises: Sequence[Premise]) -> Finding:
    hearing = hear(inquiry, claim, premises, [])
    if finding := _settled(hearing):
        return finding
    with suppress(Undetermined):
        against = inquiry.witness(hearing.given, negate(claim.then), claim.then, inquiry.inputs)
        if against is not None and (finding := hearing.invalid(against)).rules:
            return finding
    return hearing.undecided()


def decide_meets(inquiry: Inquiry, claim: Claim, premises: Sequence[Premise]) -> Finding:
    """ "Your age is fine": the fact is so, and is not what stands in the way of the goal."""
    assert claim.when is not None
    fact = decide_statement(inquiry, replace(claim, when=None, kind="statement"), premises)
    if fact.verdict is not Verdict.VALID:
        return fact
    others = yielding(inquiry, apart_from(premises, variables_in(claim.then)), [claim.when])
    own = [
        premise
        for premise in premises
        if premise not in apart_from([premise], variables_in(claim.then))
    ]
    hearing = Hearing(inquiry, claim, [*others, *own])
    if inquiry.possible(*hearing.given):
        # A fact may be a range, as with "about a year", and all of it has to be enough.
        names = variables_in(claim.then)
        try:
            short = inquiry.witness(formulas(hearing.premises), TRUE, claim.when, names)
        except Undetermined:
            short = []
        if short is not None:
            explanation = "What the customer said is too inexact to tell."
            return hearing.finding(
                Verdict.SATISFIABLE, "missing_facts", explanation, Grounds([], own, [])
            )
        explanation = "The policy holds nothing against this."
        return hearing.finding(Verdict.VALID, "follows", explanation, Grounds([], own, []))
    grounds = hearing.grounds([claim.when])
    case = hearing.case(formulas(premises), [*grounds.variables, *variables_in(claim.when)])
    instead = correction(inquiry, formulas(premises), claim.when)
    return hearing.finding(
        Verdict.INVALID,
        "contradicts_policy",
        "The policy says otherwise.",
        grounds,
        case,
        correction=instead,
    )


def _settled(hearing: Hearing) -> Finding | None:
    if finding := vacuous(hearing):
        return finding
    if not hearing.inquiry.possible(*hearing.given, negate(hearing.claim.then)):
        return hearing.valid()
    if not hearing.inquiry.possible(*hearing.given, hearing.claim.then):
        return hearing.invalid()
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
        hearings = [hear_statement(inquiry, claims[index], premises) for index in group]
        given, thens = hearings[0].given, [hearing.claim.then for hearing in hearings]
        if inquiry.possible(*given, *thens):
            continue
        clash = inquiry.session.conflict([*given, *inquiry.rules], thens)
        for position in clash:
            rivals = [hearings[other].claim for other in clash if other != position]
            findings[group[position]] = _clashing(hearings[position], rivals)
    return findings


def _clashing(hearing: Hearing, rivals: Sequence[Claim]) -> Finding:
    then, others = hearing.claim.then, all_of(rival.then for rival in rivals)
    grounds = hearing.grounds([*hearing.supposed, others, then])
    shown = [*grounds.variables, *variables_in(hearing.claim.when, others, then)]
    case = hearing.case([*hearing.given, others, negate(then)], shown)
    quotes = " and ".join(f'"{rival.quote}"' for rival in rivals)
    say = hearing.inquiry.theory.policy.variables.english.say
    return hearing.finding(
        Verdict.INVALID,
        "claims_conflict",
        f"This cannot be true together with {quotes}.",
        grounds,
        case,
        correction=f"If {say(others)}, then {say(negate(then))}.",
    )
