"""The small edits that might make one failing case pass, smallest first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from fractions import Fraction

from guardrail.english.quantities import quantities
from guardrail.english.units import convert
from guardrail.logic.evaluator import evaluate, holds
from guardrail.logic.tree import (
    COMPARISONS,
    TRUE,
    Case,
    Formula,
    Label,
    Moment,
    Number,
    Op,
    Operator,
    Var,
    all_of,
    conjuncts,
    constant,
    equals,
    negate,
    pinned_by,
    rewrite,
    variables_in,
    walk,
)
from guardrail.logic.values import from_magnitude
from guardrail.onboarding.extraction.checking import has_one_conclusion
from guardrail.onboarding.extraction.vocabulary import unused_name
from guardrail.onboarding.testing.mutation import Replay
from guardrail.policy.model import Policy, Rule, Variable, Vocabulary
from guardrail.policy.theory import Theory
from guardrail.results import Verdict

_MOST_SUSPECTS = 20
_STRICTNESS: dict[str, Operator] = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


@dataclass(frozen=True)
class Edit:
    size: int  # 0 takes a number from the rule's own quote; 7 writes a new rule
    rules: Mapping[str, Rule | None] = field(default_factory=dict)  # None removes it
    variables: Mapping[str, Variable] = field(default_factory=dict)

    def applied(self, policy: Policy) -> Policy:
        kept = {id: rule for id, rule in {**policy.rules, **self.rules}.items() if rule}
        rules = {
            id: replace(rule, overrides=tuple(other for other in rule.overrides if other in kept))
            for id, rule in kept.items()
        }
        return replace(
            policy, rules=rules, variables=Vocabulary({**policy.variables, **self.variables})
        )


def small_edits(theory: Theory, case: Replay) -> list[Edit]:
    policy, claims = theory.policy, case.reading.claims
    given = [p.formula for p in (*case.reading.premises, *case.facts)]
    known = pinned_by([*given, *(claim.when for claim in claims if claim.when)])
    wanted = [negate(c.then) if case.expect is Verdict.INVALID else c.then for c in claims]
    names = variables_in(*wanted)
    ids = dict.fromkeys(p.constraint.id for p in theory.graph.behind([*names, *known]))
    rules = [policy.rules[id] for id in ids if id in policy.rules]
    rules.sort(key=lambda r: [holds(part, known) for part in conjuncts(r.condition)].count(False))
    suspects, values = rules[:_MOST_SUSPECTS], {**pinned_by(wanted), **known}
    edits = [edit for rule in suspects for edit in _of_rule(policy, rule, suspects, known, values)]
    for name in sorted(theory.upstream(names) & policy.variables.keys()):
        variable = policy.variables[name]
        if variable.assume is not None or variable.otherwise is not None:
            edits.append(Edit(4, variables={name: replace(variable, assume=None, otherwise=None)}))
        if name in theory.outcomes and name in values:
            edits.append(Edit(6, variables={name: replace(variable, otherwise=values[name])}))
    if known and not theory.outcomes.isdisjoint(names):
        rivals = (r for r in suspects if set(names) & {*variables_in(r.conclusion)})
        applying = (r for r in rivals if holds(r.condition, known) is not False)
        id = unused_name("exception", "-", policy.items)
        condition = all_of(equals(name, value) for name, value in known.items())
        overridden = tuple(rule.id for rule in applying if has_one_conclusion(rule))
        edits.append(Edit(7, {id: Rule(id, condition, all_of(dict.fromkeys(wanted)), overridden)}))
    return sorted(edits, key=lambda edit: edit.size)


def _of_rule(
    policy: Policy, rule: Rule, others: Sequence[Rule], known: Case, values: Case
) -> Iterator[Edit]:
    def swapped(size: int, old: Formula, new: Formula) -> Edit:
        parts = (rule.condition, rule.conclusion)
        condition, then = (rewrite(f, lambda node: new if node is old else None) for f in parts)
        return Edit(size, {rule.id: replace(rule, condition=condition, conclusion=then)})

    for node in (*walk(rule.condition), *walk(rule.conclusion)):
        if isinstance(node, Op):
            yield from (swapped(*each) for each in _variants(policy, rule, node, values))
    decided = set(variables_in(rule.conclusion))
    for other in others:
        rival = other.conclusion != rule.conclusion and decided & {*variables_in(other.conclusion)}
        if rival and other.id not in rule.overrides and rule.id not in other.overrides:
            yield Edit(2, {rule.id: replace(rule, overrides=(*rule.overrides, other.id))})
    parts, read = conjuncts(rule.condition), variables_in(rule.condition, rule.conclusion)
    for name, value in known.items():
        if isinstance(value, bool | str) and name not in read:
            other_than = Op("!=", (Var(name), Label(value))) if isinstance(value, str) else None
            narrower = all_of([*parts, other_than or equals(name, not value)])
            yield Edit(3, {rule.id: replace(rule, condition=narrower)})
    for part in parts if rule.condition != TRUE else ():
        wider = all_of(each for each in parts if each is not part)
        yield Edit(5, {rule.id: replace(rule, condition=wider)})
    yield Edit(5, {rule.id: replace(rule, conclusion=negate(rule.conclusion))})
    yield Edit(6, {rule.id: None})


def _variants(
    policy: Policy, rule: Rule, node: Op, values: Case
) -> Iterator[tuple[int, Formula, Formula]]:
    """Each with its size, the node to replace and what replaces it."""
    if node.op in _STRICTNESS:
        yield 1, node, Op(_STRICTNESS[node.op], node.args)
    if node.op in ("and", "or"):
        yield 5, node, Op("or" if node.op == "and" else "and", node.args)
    subject = node.args[0]
    label = values.get(subject.name) if isinstance(subject, Var) else None
    if node.op in ("==", "in") and isinstance(label, str):
        listed = tuple(arg for arg in node.args if arg != Label(label))
        if listed == node.args:
            yield 3, node, Op("in", (*listed, Label(label)))
        elif listed[1:]:
            yield 3, node, Op("in", listed)
    units = {policy.variables[name].unit for name in variables_in(node)}
    for index, limit in enumerate(node.args):
        if not isinstance(limit, Number | Moment):
            continue
        for said in quantities(" ".join(source.quote for source in rule.sources)):
            if isinstance(said.value, Fraction) and isinstance(limit, Number):
                sizes = {r.low for unit in units if (r := convert(said.value, said.unit, unit))}
                yield from ((0, limit, Number(size)) for size in sorted(sizes - {limit.value}))
        size = evaluate(node.args[1 - index], values) if node.op in COMPARISONS else None
        if isinstance(size, int | Fraction):
            kind = type(limit.value).__name__ if isinstance(limit.value, date) else "real"
            for step in (0, -1, 1):
                with suppress(ValueError, OverflowError):  # past the end of the calendar
                    yield 2, limit, constant(from_magnitude(size + step, kind))  # type: ignore[arg-type]
