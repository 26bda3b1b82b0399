"""Rules that no case would miss: each is dropped, or a threshold moved, and the cases are rerun."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from fractions import Fraction

from guardrail.logic.tree import (
    ORDERINGS,
    Formula,
    Moment,
    Number,
    Op,
    rewrite,
    variables_in,
    walk,
)
from guardrail.logic.types import type_of
from guardrail.logic.values import spell
from guardrail.onboarding.testing.cases import Trial
from guardrail.policy.model import Policy, Rule, Vocabulary
from guardrail.policy.theory import Theory
from guardrail.readings import Claim, Premise, Reading
from guardrail.results import Verdict
from guardrail.solver.reasoner import Reasoner
from guardrail.verdicts.decider import decide_reading


@dataclass(frozen=True)
class Threshold:
    test: Op  # the comparison in the rule
    term: Formula
    limit: Number | Moment
    step: Fraction | timedelta

    def moved(self, steps: int) -> Number | Moment:
        if isinstance(self.limit, Moment) and isinstance(self.step, timedelta):
            return Moment(self.limit.value + steps * self.step)
        assert isinstance(self.limit, Number) and isinstance(self.step, Fraction)
        return Number(self.limit.value + steps * self.step)


@dataclass(frozen=True)
class Mutant:
    rule: Rule
    threshold: Threshold | None = None  # None: the rule is dropped
    steps: int = 0

    def __str__(self) -> str:
        if self.threshold is None:
            return "it were dropped"
        moved = self.threshold.moved(self.steps)
        return f"{spell(self.threshold.limit.value)} became {spell(moved.value)}"

    def applied(self, policy: Policy) -> Policy:
        rules = dict(policy.rules)
        if (threshold := self.threshold) is None:
            del rules[self.rule.id]
            return replace(policy, rules=rules)

        def move(node: Formula) -> Formula | None:
            return threshold.moved(self.steps) if node is threshold.limit else None

        condition, then = rewrite(self.rule.condition, move), rewrite(self.rule.conclusion, move)
        rules[self.rule.id] = replace(self.rule, condition=condition, conclusion=then)
        return replace(policy, rules=rules)


@dataclass(frozen=True)
class Replay:
    """A case as logic alone, so that no text is translated twice."""

    name: str
    reading: Reading
    facts: list[Premise]
    expect: Verdict

    def verdict(self, reasoner: Reasoner) -> Verdict:
        return decide_reading(reasoner, self.reading, self.facts).verdict

    def passes(self, reasoner: Reasoner) -> bool:
        return self.verdict(reasoner) is self.expect

    def names(self) -> set[str]:
        stated = (premise.formula for premise in (*self.reading.premises, *self.facts))
        claimed = (part for claim in self.reading.claims for part in (claim.when, claim.then))
        return set(variables_in(*stated, *claimed))

    def subject(self, reasoner: Reasoner) -> frozenset[str]:
        return frozenset(reasoner.slice(self.names()).variables)


def survivors(reasoner: Reasoner, trials: Sequence[Trial]) -> list[Mutant]:
    """The changes that leave every passing case passing."""
    policy = reasoner.theory.policy
    alive = {id: list(_mutants(rule, policy.variables)) for id, rule in policy.rules.items()}
    by_subject: dict[frozenset[str], list[Replay]] = defaultdict(list)
    for trial in trials:
        if trial.passed and (replay := replay_of(trial, policy.variables)).passes(reasoner):
            by_subject[replay.subject(reasoner)].append(replay)
    for subject, replays in by_subject.items():
        part = excerpt(reasoner, subject)
        for id in part.rules:
            alive[id] = [mutant for mutant in alive[id] if _survives(mutant, part, replays)]
    return [mutant for mutants in alive.values() for mutant in mutants]


def _survives(mutant: Mutant, policy: Policy, replays: Sequence[Replay]) -> bool:
    reasoner = Reasoner(Theory(mutant.applied(policy)))
    return all(replay.passes(reasoner) for replay in replays)


def _mutants(rule: Rule, variables: Vocabulary) -> Iterator[Mutant]:
    yield Mutant(rule)
    for node in (*walk(rule.condition), *walk(rule.conclusion)):
        if isinstance(node, Op) and node.op in ORDERINGS:
            for term, limit in (node.args, node.args[::-1]):
                if isinstance(limit, Number | Moment) and variables_in(term) and _movable(limit):
                    whole = type_of(term, variables.types).kind == "int"
                    threshold = Threshold(node, term, limit, _step(limit, whole))
                    yield from (Mutant(rule, threshold, steps) for steps in (-1, 1))


def _movable(limit: Number | Moment) -> bool:
    return isinstance(limit, Number) or date.min.year < limit.value.year < date.max.year


def _step(limit: Number | Moment, whole: bool) -> Fraction | timedelta:
    """One in the last place that the threshold is written to."""
    if isinstance(limit, Moment):
        return timedelta(hours=1) if isinstance(limit.value, datetime) else timedelta(days=1)
    return Fraction(1, 1 if whole else 10 ** len(spell(limit.value).partition(".")[2]))


def replay_of(trial: Trial, variables: Vocabulary) -> Replay:
    read, result = variables.formula, trial.result
    premises = [Premise(read(p.formula), p.origin, about=p.about) for p in result.premises]
    claims = (
        Claim(read(c.then), c.then, None, read(c.when) if c.when else None, c.kind, found.about)
        for found in result.findings
        if (c := found.claim)
    )
    stated = tuple(premise for premise in premises if premise.origin == "user")
    trusted = [premise for premise in premises if premise.origin in ("fact", "tool")]
    return Replay(trial.case.name, Reading(stated, tuple(claims)), trusted, trial.case.expect)


def excerpt(reasoner: Reasoner, names: frozenset[str]) -> Policy:
    """The policy, cut down to what bears on these variables."""
    theory, policy = reasoner.theory, reasoner.theory.policy
    pending = [c.id for c in reasoner.slice(names).constraints if c.kind == "rule"]
    rules: dict[str, Rule] = {}
    while pending:
        if (id := pending.pop()) not in rules:
            rules[id] = policy.rules[id]
            pending += (rival.id for rival in theory.overriders.get(id, ()))
    mentioned = variables_in(*(f for r in rules.values() for f in (r.condition, r.conclusion)))
    variables = {name: replace(policy.variables[name], otherwise=None) for name in mentioned}
    variables |= {
        name: policy.variables[name] for name in sorted(names) if name in policy.variables
    }
    return replace(policy, rules=rules, variables=Vocabulary(variables))
