"""The findings on one reading."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from guardrail.citations import list_claim
from guardrail.logic.tree import variables_in
from guardrail.readings import Claim, Clause, Premise, Reading
from guardrail.results import Finding, Verdict, worst
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.reasoner import Inquiry, Reasoner
from guardrail.verdicts.claims import (
    decide_meets,
    decide_statement,
    decide_together,
    decide_universal,
)
from guardrail.verdicts.framed_claim import REPEATS, FramedClaim
from guardrail.verdicts.limits import decide_limit, out_of_reach
from guardrail.verdicts.premises import formulas, stated, with_assumptions

_DECIDE = {"statement": decide_statement, "universal": decide_universal, "meets": decide_meets}
_UNREAD = {
    "outside": (Verdict.NO_TRANSLATIONS, "The policy does not cover this"),
    "unsupported": (Verdict.NO_TRANSLATIONS, "Nothing in the policy or the records supports this"),
    "unclear": (Verdict.TRANSLATION_AMBIGUOUS, "This could not be read with certainty"),
}


@dataclass(frozen=True)
class Ruling:
    premises: list[Premise]
    findings: list[Finding]
    warnings: list[str]

    @property
    def verdict(self) -> Verdict:
        return worst(finding.verdict for finding in self.findings)


def decide_reading(reasoner: Reasoner, reading: Reading, facts: Sequence[Premise]) -> Ruling:
    """Each case is decided on its own premises and the shared ones, and on its own facts alone."""
    rulings = [_decide_case(reasoner, reading, facts, about) for about in reading.cases]
    premises = [premise for ruling in rulings for premise in ruling.premises]
    premises = list(dict.fromkeys(premises)) if rulings[1:] else premises
    findings = [finding for ruling in rulings for finding in ruling.findings]
    if all(finding.reason == REPEATS for finding in findings):
        findings = [f.model_copy(update={"verdict": Verdict.NO_TRANSLATIONS}) for f in findings]
    findings += [_unread(clause) for clause in reading.others if clause.kind in _UNREAD]
    findings.sort(key=lambda finding: finding.span or (0, 0))
    warnings = [*reading.warnings, *(w for ruling in rulings for w in ruling.warnings)]
    trusted = {premise.origin for premise in facts}
    warnings += [
        f'"{finding.quote}" was checked without a trusted fact: {premise.text}'
        for finding in findings
        for premise in finding.set_aside
        if premise.origin in trusted
    ]
    return Ruling(premises, findings or [_no_claim(reading)], list(dict.fromkeys(warnings)))


def _decide_case(
    reasoner: Reasoner, reading: Reading, facts: Sequence[Premise], about: str | None
) -> Ruling:
    own = [premise for premise in reading.premises if premise.about in (None, about)]
    trusted = [fact for fact in facts if fact.about == about]
    said = stated(own, reading.doubts, trusted, reasoner.theory.policy.variables)
    premises, findings = said.premises, []
    if claims := [claim for claim in reading.claims if claim.about == about]:
        claimed = [part for claim in claims for part in (claim.when, claim.then)]
        try:
            with reasoner.about(variables_in(*claimed, *formulas(premises))) as inquiry:
                premises = with_assumptions(inquiry, said)
                findings = _decide_claims(inquiry, claims, premises, said.doubts)
        except OutOfBudget as error:
            findings = [_too_complex(reasoner, claim, error) for claim in claims]
    if about is not None:
        findings = [finding.model_copy(update={"about": about}) for finding in findings]
    return Ruling(premises, findings, said.warnings)


def _decide_claims(
    inquiry: Inquiry, claims: Sequence[Claim], premises: Sequence[Premise], doubts: set[str]
) -> list[Finding]:
    if not inquiry.possible(*formulas(premises)):
        explanation = "The facts of the case cannot all be true under the policy."
        framings = (FramedClaim(inquiry, claim, premises) for claim in claims)
        return [framed.impossible("impossible_premises", explanation, []) for framed in framings]
    findings = []
    for claim in claims:
        if claim.kind == "limit":
            finding = decide_limit(inquiry, claim, premises, doubts)
        else:
            finding = _DECIDE[claim.kind](inquiry, claim, premises)
        if finding.verdict is Verdict.VALID:
            finding = out_of_reach(inquiry, claim, claims, premises) or finding
        findings.append(finding)
    return decide_together(inquiry, claims, premises, findings) if claims[1:] else findings


def _too_complex(reasoner: Reasoner, claim: Claim, error: OutOfBudget) -> Finding:
    return Finding(
        verdict=Verdict.TOO_COMPLEX,
        reason="solver_budget",
        quote=claim.quote,
        span=claim.span,
        claim=list_claim(claim, reasoner.theory.policy.variables),
        explanation=f"This could not be decided: {error}.",
    )


def _unread(clause: Clause) -> Finding:
    verdict, explanation = _UNREAD[clause.kind]
    explanation += f": {clause.why.rstrip('.')}." if clause.why else "."
    return Finding(
        verdict=verdict,
        reason=clause.kind,
        quote=clause.quote,
        span=clause.span,
        explanation=explanation,
    )


def _no_claim(reading: Reading) -> Finding:
    return Finding(
        verdict=Verdict.NO_TRANSLATIONS,
        reason="no_claim",
        quote=" ".join(clause.quote for clause in reading.others),
        explanation="The answer states nothing that the policy decides.",
    )
