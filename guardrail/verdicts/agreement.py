"""One ruling from several readings."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from guardrail.citations import list_claim, list_premise
from guardrail.logic.tree import TRUE, Formula, all_of, implies, negate, variables_in
from guardrail.logic.values import to_json
from guardrail.readings import Premise, Reading
from guardrail.results import Finding, JsonValue, ListedReading, Verdict, worst
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.reasoner import Reasoner
from guardrail.verdicts.decider import Ruling, decide_reading
from guardrail.verdicts.premises import formulas


def decide(reasoner: Reasoner, readings: Sequence[Reading], facts: Sequence[Premise]) -> Ruling:
    if len(readings) < 2:
        return decide_reading(reasoner, readings[0] if readings else Reading(), facts)
    readings = list(dict.fromkeys(readings))
    rulings = [decide_reading(reasoner, reading, facts) for reading in readings]
    verdicts = {ruling.verdict for ruling in rulings}
    warnings = list(dict.fromkeys(warning for ruling in rulings for warning in ruling.warnings))
    agreed = len(verdicts) == 1
    if verdicts == {Verdict.VALID}:
        agreed = all(_follows(reasoner, *pair, facts) for pair in permutations(readings, 2))
    if agreed:
        # One reading's unsupported promise must not pass as another's remark on something else.
        sternest = max(rulings, key=lambda r: any(f.reason == "unsupported" for f in r.findings))
        return replace(sternest, warnings=warnings)
    shared = [
        finding
        for finding in rulings[0].findings
        if worst([finding.verdict, Verdict.TRANSLATION_AMBIGUOUS]) is Verdict.TRANSLATION_AMBIGUOUS
        and all(_has(ruling, finding) for ruling in rulings)
    ]
    premises = [
        premise
        for premise in rulings[0].premises
        if all(premise.formula in formulas(ruling.premises) for ruling in rulings)
    ]
    return Ruling(premises, [_disagreement(reasoner, readings, rulings), *shared], warnings)


def _follows(reasoner: Reasoner, one: Reading, other: Reading, facts: Sequence[Premise]) -> bool:
    """Whether one reading's claims are VALID under the other's premises."""
    if (formulas(one.premises), one.doubts) == (formulas(other.premises), other.doubts):
        return True
    if set(one.cases) != set(other.cases):  # the labels are each reading's own
        return len(one.cases) == len(other.cases)
    crossed = Reading(other.premises, one.claims, doubts=other.doubts)
    return decide_reading(reasoner, crossed, facts).verdict is Verdict.VALID


def _has(ruling: Ruling, finding: Finding) -> bool:
    key = (finding.verdict, finding.claim, finding.claim or finding.span)
    return any((f.verdict, f.claim, f.claim or f.span) == key for f in ruling.findings)


def _disagreement(
    reasoner: Reasoner, readings: Sequence[Reading], rulings: Sequence[Ruling]
) -> Finding:
    vocabulary = reasoner.theory.policy.variables
    findings = [finding for ruling in rulings for finding in ruling.findings]
    disputed = [f for f in findings if not all(_has(ruling, f) for ruling in rulings)] or findings
    verdict = worst(finding.verdict for finding in disputed)
    words = next(finding for finding in disputed if finding.verdict is verdict)
    return Finding(
        verdict=Verdict.TRANSLATION_AMBIGUOUS,
        reason="readings_disagree",
        quote=words.quote,
        span=words.span,
        explanation="This can be read in more than one way, and the difference matters.",
        counterexample=_separating_case(reasoner, readings, rulings),
        readings=[
            ListedReading(
                verdict=ruling.verdict,
                premises=[list_premise(premise, vocabulary) for premise in ruling.premises],
                claims=[list_claim(claim, vocabulary) for claim in reading.claims],
            )
            for reading, ruling in zip(readings, rulings, strict=True)
        ],
    )


def _separating_case(
    reasoner: Reasoner, readings: Sequence[Reading], rulings: Sequence[Ruling]
) -> dict[str, JsonValue] | None:
    """A case that the policy allows, in which one reading is true and another is not."""
    meanings: list[Formula] = [
        all_of(
            [*formulas(ruling.premises), *(implies(c.when or TRUE, c.then) for c in reading.claims)]
        )
        for reading, ruling in zip(readings, rulings, strict=True)
    ]
    names = variables_in(*meanings)
    with suppress(OutOfBudget), reasoner.about(names) as inquiry:
        for one, other in permutations(meanings, 2):
            if case := inquiry.example([one, negate(other)], names):
                return {name: to_json(value) for name, value in case.items()}
    return None
