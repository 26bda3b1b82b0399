"""A finding in words, once for the terminal, the review page and the report.

A card is plain data: `dataclasses.asdict` makes it JSON. All of its text is to be shown as text.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from guardrail.citations import describe_case
from guardrail.logic.english import sentence
from guardrail.logic.evaluator import holds
from guardrail.logic.parser import parse
from guardrail.logic.tree import variables_in
from guardrail.policy.facts import read_value
from guardrail.policy.model import Policy, Vocabulary
from guardrail.results import (
    CitedRule,
    Finding,
    ListedClaim,
    ListedPremise,
    Result,
    Source,
    Verdict,
)
from guardrail.views.outcomes import ASIDE, OUTCOMES, Outcome, outcome_of

_ORIGINS = {"fact": "trusted fact", "tool": "from a tool", "assumed": "assumed", "user": "stated"}


@dataclass(frozen=True)
class Row:
    label: str
    lines: list[str]
    rule: str | None = None  # the id of the rule that the lines state
    sources: list[str] = field(default_factory=list)  # that rule's quotes, each with its place


@dataclass(frozen=True)
class Card:
    outcome: Outcome
    verdict: str | None  # none for an aside
    explanation: str
    rows: list[Row] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)  # the words of the answer
    spans: list[tuple[int, int]] = field(default_factory=list)
    about: str | None = None
    claim: Row | None = None  # what the words were read as
    broken: list[str] = field(default_factory=list)  # the ids of the rules that it went against


def cards(result: Result, vocabulary: Vocabulary, policy: Policy | None = None) -> list[Card]:
    """In the order of the answer, then the asides. Given `policy`, each names what it broke."""
    # "Yes, you can" makes one claim twice, and its evidence is shown once.
    alike: dict[str, list[Finding]] = {}
    for finding in result.findings:
        alike.setdefault(finding.model_dump_json(exclude={"quote", "span"}), []).append(finding)
    found = []
    for findings in alike.values():
        found.append(card(findings, vocabulary, result.premises))
        found[-1].broken.extend(r.id for r in (broken_rules(findings[0], policy) if policy else ()))
    if asides := result.asides:
        quotes, spans = [a.quote for a in asides], [a.span for a in asides if a.span]
        explanation = "This is advice or a remark. It was not proved."
        found.append(Card(OUTCOMES[ASIDE], None, explanation, [], quotes, spans))
    return found


def card(
    alike: Sequence[Finding], vocabulary: Vocabulary, premises: Iterable[ListedPremise] = ()
) -> Card:
    """`alike` differ only in their words. `premises` are all those of the result."""
    finding = alike[0]
    instead = "Policy's limit" if finding.reason == "wrong_limit" else "Instead"
    rows = [
        Row(instead, [finding.correction] if finding.correction else []),
        Row("Given", [*map(_premise, finding.premises)]),
        Row("Set aside", [*map(_premise, finding.set_aside)]),
        *rule_rows(finding.rules),
        *_readings(finding),
        _case(finding, vocabulary, [*premises, *finding.premises]),
        Row("Ask", [q.text + " (a trusted fact)" * q.trusted for q in finding.questions]),
    ]
    return Card(
        outcome_of(finding),
        finding.verdict,
        finding.explanation,
        [row for row in rows if row.lines],
        [each.quote for each in alike if each.quote],
        [each.span for each in alike if each.span],
        finding.about,
        _claim(finding.claim) if finding.claim else None,
    )


def rule_rows(rules: Iterable[CitedRule]) -> Iterator[Row]:
    shown = {rule.id: rule for rule in rules}
    for rule in shown.values():
        others = (other for other in rule.unmet if other.id not in shown)
        unmet = [Row("Not met", [other.text], other.id, _sources(other)) for other in others]
        own = [source for source in _sources(rule) if all(source not in r.sources for r in unmet)]
        yield from (Row("Rule", [rule.text], rule.id, own), *unmet)


def quoted(source: Source) -> str:
    place = ", ".join(filter(None, [source.document, f"page {source.page}" * bool(source.page)]))
    return f'"{source.quote}"' + (f" ({place})" if place else "")


def broken_rules(finding: Finding, policy: Policy) -> list[CitedRule]:
    """Of the rules in a proof, those that decide what the answer spoke of. The rest lead there."""
    if finding.verdict != Verdict.INVALID or finding.claim is None:
        return []
    subject = _names(finding.claim.then)
    given = (finding.counterexample or {}).items()
    case = {name: read_value(raw, policy.variables[name].type) for name, raw in given}
    applied = [rule for rule in finding.rules if not rule.unmet]
    # Where an `otherwise` decided, the rule to read is the one that came nearest.
    missed = [rule.unmet[0] for rule in finding.rules if rule.unmet]

    def concludes(cited: CitedRule) -> bool:
        rule = policy.rules.get(cited.id)
        return not subject.isdisjoint(variables_in(rule.conclusion) if rule else [cited.id])

    def applies(cited: CitedRule) -> bool:
        """A proof by cases also cites the rules for cases that are not this one."""
        rule = policy.rules.get(cited.id)
        return concludes(cited) and (rule is None or holds(rule.condition, case) is True)

    def tests(cited: CitedRule) -> bool:
        rule = policy.rules.get(cited.id)
        return rule is not None and not subject.isdisjoint(variables_in(rule.condition))

    found = [*filter(applies, applied)] or [*filter(concludes, missed)]
    found = found or [*filter(concludes, applied)] or [*filter(tests, applied + missed)]
    return list({rule.id: rule for rule in found or applied + missed}.values())


@lru_cache(4096)
def _names(formula: str) -> frozenset[str]:
    return frozenset(variables_in(parse(formula)))


def _sources(rule: CitedRule) -> list[str]:
    return [*map(quoted, [rule.source, *rule.other_sources])] if rule.source else []


def _claim(claim: ListedClaim) -> Row:
    if claim.kind == "limit":  # the figure is the chatbot's, whatever it is said to be
        return Row("Claimed limit", [sentence(_bare(claim.text, "The policy's limit: "))])
    return Row("Read as", [claim.text])


def _bare(text: str, opening: str = "") -> str:
    return text.removeprefix(opening).removesuffix(".")


def _premise(premise: ListedPremise) -> str:
    stated = premise.quote and premise.origin != "assumed"
    origin = f'"{premise.quote}"' if stated else _ORIGINS[premise.origin]
    return f"{premise.about}: " * bool(premise.about) + f"{_bare(premise.text)} ({origin})"


def _readings(finding: Finding) -> Iterator[Row]:
    for number, reading in enumerate(finding.readings, 1):
        given = [f"Given: {premise.text}" for premise in reading.premises if premise.quote]
        claims = [f"Claim: {_claim(claim).lines[0]}" for claim in reading.claims] or ["No claim."]
        yield Row(f"Reading {number}", [str(reading.verdict), *given, *claims])


def _case(finding: Finding, vocabulary: Vocabulary, premises: Iterable[ListedPremise]) -> Row:
    case = finding.counterexample or {}
    usual = (p for p in premises if p.origin == "assumed" and p.about in (None, finding.about))
    assumed = {name for premise in usual for name in _names(premise.formula)}
    described = zip(case, describe_case(case, vocabulary), strict=True)
    lines = [text + " (assumed)" * (name in assumed) for name, text in described]
    return Row("They differ if" if finding.readings else "Counterexample", lines)
