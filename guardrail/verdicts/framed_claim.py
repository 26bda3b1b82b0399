"""One claim under the premises that count for it, and the findings that it can get."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from guardrail.citations import cite, list_claim, list_premise
from guardrail.logic.tree import Case, Formula, negate, pinned_by, variables_in
from guardrail.logic.values import to_json
from guardrail.policy.theory import Constraint
from guardrail.readings import Claim, Premise
from guardrail.results import CitedRule, Finding, JsonValue, Question, Verdict
from guardrail.solver.reasoner import Inquiry
from guardrail.verdicts.corrections import correction
from guardrail.verdicts.premises import formulas
from guardrail.verdicts.questions import openings

REPEATS = "repeats_premise"
_MOST_OPEN_RULES = 8


class Grounds(NamedTuple):
    constraints: list[Constraint]
    premises: list[Premise]
    inputs: list[Formula]  # those of a witness's values that the proof needs

    @property
    def variables(self) -> list[str]:
        decided = [name for c in self.constraints for name in c.decides]
        return variables_in(*formulas(self.premises), *self.inputs) + decided


class FramedClaim:
    def __init__(
        self,
        inquiry: Inquiry,
        claim: Claim,
        premises: Sequence[Premise],
        set_aside: Sequence[Premise] = (),
    ) -> None:
        self.inquiry, self.claim, self.premises, self.set_aside = (
            inquiry,
            claim,
            premises,
            set_aside,
        )
        self.supposed = [] if claim.when is None else [claim.when]
        self.given = [*self.supposed, *formulas(premises)]
        self.denial = negate(claim.then)  # one object, so that the session knows it again

    def grounds(self, impossible: Sequence[Formula], inputs: Sequence[Formula] = ()) -> Grounds:
        """Why `impossible` cannot hold, given the premises and these further inputs."""
        count = len(self.premises)
        proof = self.inquiry.proof(impossible, [*formulas(self.premises), *inputs])
        return Grounds(
            proof.constraints,
            [self.premises[index] for index in proof.premises if index < count],
            [inputs[index - count] for index in proof.premises if index >= count],
        )

    def impossible(self, reason: str, explanation: str, supposed: Sequence[Formula]) -> Finding:
        grounds = self.grounds(supposed)
        if not grounds.constraints and len(grounds.premises) + len(supposed) == 1:
            explanation += " A value is outside the range that the policy gives its variable."
        return self.finding(Verdict.IMPOSSIBLE, reason, explanation, grounds)

    def valid(self) -> Finding:
        grounds = self.grounds([*self.supposed, self.denial])
        if not grounds.constraints:
            explanation = "This only repeats what was already known."
            return self.finding(Verdict.VALID, REPEATS, explanation, grounds)
        return self.finding(Verdict.VALID, "follows", "This follows from the policy.", grounds)

    def invalid(self, witness: Sequence[Formula] = ()) -> Finding:
        """The claim is false throughout or, with a witness, in that case."""
        then = self.claim.then
        grounds = self.grounds([*self.supposed, then], witness)
        shown = [*grounds.variables, *variables_in(self.claim.when, then)]
        case = self.case([*self.given, *witness, self.denial], shown)
        reason, explanation = "contradicts_policy", "The policy says otherwise."
        if not grounds.constraints:
            reason, explanation = "contradicts_premise", "This contradicts the facts of the case."
        elif grounds.inputs:
            reason, explanation = "has_exception", "The policy decides this case against it."
        instead = correction(self.inquiry, [*self.given, *witness], then)
        return self.finding(Verdict.INVALID, reason, explanation, grounds, case, correction=instead)

    def undecided(self) -> Finding:
        then, vocabulary = self.claim.then, self.inquiry.theory.policy.variables
        bounded = variables_in(then) if self.claim.kind == "limit" else []
        if bounded:  # a requirement turns on whatever else its goal depends on
            found = openings(self.inquiry, formulas(self.premises), [then, *self.supposed])
        else:
            found = openings(self.inquiry, self.given, [then])
        questions = [
            Question(
                variable=name, text=vocabulary.english.question(name), trusted=role == "trusted"
            )
            for name in found.variables
            if name in vocabulary and (role := vocabulary[name].role) != "outcome"
            if name not in bounded and self.claim.kind != "universal"
        ]
        rules = [c for c in found.constraints if c.kind == "rule"][:_MOST_OPEN_RULES]
        used = {name for c in found.constraints for name in c.variables}
        relied = [p for p in self.premises if not used.isdisjoint(variables_in(p.formula))]
        shown = variables_in(*formulas(relied), self.claim.when, then) + found.variables
        if questions:
            reason, explanation = "missing_facts", "This depends on facts that are not known."
        else:
            reason, explanation = "policy_silent", "The policy neither confirms nor rules this out."
        return self.finding(
            Verdict.SATISFIABLE,
            reason,
            explanation,
            Grounds(rules, relied, []),
            self.case([*self.given, self.denial], shown),
            example=_as_json(self.case([*self.given, then], shown)),
            questions=questions,
        )

    def case(self, holding: Sequence[Formula], names: Iterable[str]) -> Case:
        vocabulary = self.inquiry.theory.policy.variables
        case = self.inquiry.example(holding, [name for name in names if name in vocabulary])
        assert case is not None, "the case was already shown to be possible"
        return case

    def finding(
        self,
        verdict: Verdict,
        reason: str,
        explanation: str,
        grounds: Grounds,
        counterexample: Case | None = None,
        **evidence: Any,
    ) -> Finding:
        vocabulary = self.inquiry.theory.policy.variables
        claimed = variables_in(self.claim.when, self.claim.then) if self.set_aside else []
        relevant = self.inquiry.theory.upstream(claimed)
        aside = [p for p in self.set_aside if not relevant.isdisjoint(variables_in(p.formula))]
        return Finding(
            verdict=verdict,
            reason=reason,
            quote=self.claim.quote,
            span=self.claim.span,
            claim=list_claim(self.claim, vocabulary),
            explanation=explanation,
            rules=self._cited(grounds.constraints, counterexample or {}),
            premises=[list_premise(premise, vocabulary) for premise in grounds.premises],
            counterexample=None if counterexample is None else _as_json(counterexample),
            set_aside=[list_premise(premise, vocabulary) for premise in aside],
            **evidence,
        )

    def _cited(self, constraints: Sequence[Constraint], case: Case) -> list[CitedRule]:
        defaults = any(constraint.kind == "otherwise" for constraint in constraints)
        known = {**pinned_by(self.given), **case} if defaults else {}
        return [cite(self.inquiry.theory, constraint, known) for constraint in constraints]


def _as_json(case: Case) -> dict[str, JsonValue]:
    return {name: to_json(value) for name, value in case.items()}
