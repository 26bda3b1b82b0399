"""Rules, premises and claims as a result lists them."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from guardrail.logic.english import sentence
from guardrail.logic.evaluator import holds
from guardrail.logic.printer import to_text
from guardrail.logic.tree import Case, Formula, as_comparison, conjuncts, constant, implies
from guardrail.policy.facts import read_value
from guardrail.policy.model import Policy, Quote, Rule, Vocabulary
from guardrail.policy.theory import Constraint, Theory
from guardrail.readings import Claim, ClaimKind, Origin, Premise
from guardrail.results import CitedRule, ListedClaim, ListedPremise, Source

_MOST_UNMET = 5
_MOST_KEPT = 4_096
Owner = TypeVar("Owner")
Key = TypeVar("Key")
Found = TypeVar("Found")


def _kept(make: Callable[[Owner, Key], Found]) -> Callable[[Owner, Key], Found]:
    """A cache that goes when its policy does. Wording takes longer than deciding."""
    caches: dict[int, dict[Key, Found]] = {}

    def cached(owner: Owner, key: Key) -> Found:
        if (cache := caches.get(id(owner))) is None:
            weakref.finalize(owner, caches.pop, id(owner), None)
        if cache is None or len(cache) > _MOST_KEPT:
            cache = caches[id(owner)] = {}
        if (found := cache.get(key)) is None:
            found = cache[key] = make(owner, key)
        return found

    return cached


def cite(theory: Theory, constraint: Constraint, known: Case) -> CitedRule:
    """`known` picks, for an `otherwise`, the rules that came nearest to applying."""
    policy = theory.policy
    if constraint.kind == "rule":
        return _cited(policy, constraint.id)
    text, rules = _default(theory, constraint.id)
    unmet = sorted(rules, key=lambda rule: _distance(rule, known))[:_MOST_UNMET]
    for rule in list(unmet):
        rivals = theory.overriders.get(rule.id, [])
        unmet += (r for r in rivals if holds(r.condition, known) and r not in unmet)
    sources = policy.variables[constraint.id].sources or (unmet[0].sources if unmet else ())
    return cite_text(constraint.id, text, sources, [_cited(policy, rule.id) for rule in unmet])


@_kept
def _default(theory: Theory, name: str) -> tuple[str, list[Rule]]:
    """A variable's `otherwise` in English, and the rules that give it another value."""
    policy = theory.policy
    variable = policy.variables[name]
    assert variable.otherwise is not None
    default = (name, "==", constant(variable.otherwise))
    rules = (policy.rules[id] for id in theory.assigners[name])
    others = [rule for rule in rules if as_comparison(rule.conclusion) != default]
    return policy.otherwise_in_english(variable), others


@_kept
def _cited(policy: Policy, id: str) -> CitedRule:
    return cite_rule(policy, policy.rules[id])


def cite_rule(policy: Policy, rule: Rule) -> CitedRule:
    return cite_text(rule.id, policy.rule_in_english(rule), rule.sources)


def cite_text(
    id: str, text: str, quotes: Sequence[Quote], unmet: Sequence[CitedRule] = ()
) -> CitedRule:
    sources = [Source(document=q.document, page=q.page, quote=q.quote) for q in quotes]
    return CitedRule(
        id=id,
        text=text,
        source=next(iter(sources), None),
        other_sources=sources[1:],
        unmet=list(unmet),
    )


def _distance(rule: Rule, known: Case) -> tuple[int, int]:
    truths = [holds(part, known) for part in conjuncts(rule.condition)]
    return truths.count(False), -truths.count(True)


def list_premise(premise: Premise, vocabulary: Vocabulary) -> ListedPremise:
    listed = _listed_premise(vocabulary, (premise.formula, premise.origin))
    if premise.quote is None and premise.about is None:
        return listed
    return listed.model_copy(update={"quote": premise.quote, "about": premise.about})


@_kept
def _listed_premise(vocabulary: Vocabulary, premise: tuple[Formula, Origin]) -> ListedPremise:
    formula, origin = premise
    text = sentence(vocabulary.english.say(formula))
    return ListedPremise(formula=to_text(formula), text=text, origin=origin)


def list_claim(claim: Claim, vocabulary: Vocabulary) -> ListedClaim:
    return _listed_claim(vocabulary, (claim.kind, claim.when, claim.then))


@_kept
def _listed_claim(
    vocabulary: Vocabulary, claim: tuple[ClaimKind, Formula | None, Formula]
) -> ListedClaim:
    (kind, when, then), say = claim, vocabulary.english.say
    text = say(then if when is None else implies(when, then))
    if kind == "meets" and when:
        text = f"{say(then)}, and with that it can be that {say(when)}"
    return ListedClaim(
        kind=kind,
        when=None if when is None else to_text(when),
        then=to_text(then),
        text=sentence("in every case, " * (kind == "universal") + text),
    )


def describe_case(case: Mapping[str, object], vocabulary: Vocabulary) -> list[str]:
    """A counterexample in English, one clause for each variable."""
    values = {name: read_value(raw, vocabulary[name].type) for name, raw in case.items()}
    return [vocabulary.english.value(name, value) for name, value in values.items()]
