"""Rules, premises and claims as a result lists them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from guardrail.logic.english import sentence
from guardrail.logic.evaluator import holds
from guardrail.logic.printer import to_text
from guardrail.logic.tree import Case, as_comparison, conjuncts, constant, implies
from guardrail.policy.facts import read_value
from guardrail.policy.model import Policy, Quote, Rule, Vocabulary
from guardrail.policy.theory import Constraint, Theory
from guardrail.readings import Claim, Premise
from guardrail.results import CitedRule, ListedClaim, ListedPremise, Source

_MOST_UNMET = 5


def cite(theory: Theory, constraint: Constraint, known: Case) -> CitedRule:
    """`known` picks, for an `otherwise`, the rules that came nearest to applying."""
    policy = theory.policy
    if constraint.kind == "rule":
        return cite_rule(policy, policy.rules[constraint.id])
    variable = policy.variables[constraint.id]
    assert variable.otherwise is not None
    default = (variable.name, "==", constant(variable.otherwise))
    rules = [policy.rules[id] for id in theory.assigners[variable.name]]
    rules = [rule for rule in rules if as_comparison(rule.conclusion) != default]
    rules.sort(key=lambda rule: _distance(rule, known))
    unmet = rules[:_MOST_UNMET]
    for rule in list(unmet):
        rivals = theory.overriders.get(rule.id, [])
        unmet += (r for r in rivals if holds(r.condition, known) and r not in unmet)
    sources = variable.sources or (unmet[0].sources if unmet else ())
    cited = cite_text(variable.name, policy.otherwise_in_english(variable), sources)
    return cited.model_copy(update={"unmet": [cite_rule(policy, rule) for rule in unmet]})


def cite_rule(policy: Policy, rule: Rule) -> CitedRule:
    return cite_text(rule.id, policy.rule_in_english(rule), rule.sources)


def cite_text(id: str, text: str, quotes: Sequence[Quote]) -> CitedRule:
    sources = [Source(document=q.document, page=q.page, quote=q.quote) for q in quotes]
    return CitedRule(id=id, text=text, source=next(iter(sources), None), other_sources=sources[1:])


def _distance(rule: Rule, known: Case) -> tuple[int, int]:
    truths = [holds(part, known) for part in conjuncts(rule.condition)]
    return truths.count(False), -truths.count(True)


def list_premise(premise: Premise, vocabulary: Vocabulary) -> ListedPremise:
    return ListedPremise(
        formula=to_text(premise.formula),
        text=sentence(vocabulary.english.say(premise.formula)),
        origin=premise.origin,
        quote=premise.quote,
        about=premise.about,
    )


def list_claim(claim: Claim, vocabulary: Vocabulary) -> ListedClaim:
    say = vocabulary.english.say
    text = say(claim.then if claim.when is None else implies(claim.when, claim.then))
    if claim.kind == "meets" and claim.when:
        text = f"{say(claim.then)}, and with that it can be that {say(claim.when)}"
    return ListedClaim(
        kind=claim.kind,
        when=None if claim.when is None else to_text(claim.when),
        then=to_text(claim.then),
        text=sentence("in every case, " * (claim.kind == "universal") + text),
    )


def describe_case(case: Mapping[str, object], vocabulary: Vocabulary) -> list[str]:
    """A counterexample in English, one clause for each variable."""
    values = {name: read_value(raw, vocabulary[name].type) for name, raw in case.items()}
    return [vocabulary.english.value(name, value) for name, value in values.items()]
