"""What is well typed but probably wrong: worth a repair, and after that a word to the reviewer."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from guardrail.english.quantities import quantities
from guardrail.english.units import convert
from guardrail.logic.tree import Number, variables_in, walk
from guardrail.logic.values import spell
from guardrail.onboarding.extraction.checking import Piece
from guardrail.onboarding.lint.conflicts import find_conflicts
from guardrail.onboarding.lint.findings import LintFinding
from guardrail.onboarding.lint.quotes import implied
from guardrail.policy.loading import parse_policy
from guardrail.policy.model import Item, Rule, Variable, Vocabulary
from guardrail.policy.theory import Theory

_HEDGE = re.compile(
    r"(?i)\b(?:typically|usually|generally|normally|might|in most (?:cases|circumstances)"
    r"|at (?:\S+ ){1,3}discretion|may be (?:rejected|refused|denied|offered|asked|considered))\b"
)


def doubts(piece: Piece, known: Mapping[str, Variable], standing: Mapping[str, Rule]) -> list[str]:
    variables = {**known, **piece.variables}
    found = [doubt for rule in piece.rules.values() for doubt in unsupported(rule, variables)]
    for name, default in piece.defaults.items():
        variables[name] = replace(variables[name], otherwise=default.value)
    ours = piece.rules.keys() | piece.defaults.keys()
    for conflict in conflicts(variables, {**standing, **piece.rules}):
        if ours.intersection(conflict.items):
            case = f" Case: {json.dumps(conflict.case.values)}" if conflict.case else ""
            found.append(conflict.message + case)
    return found


def theory_of(variables: Mapping[str, Variable], rules: Mapping[str, Rule]) -> Theory:
    """Of a draft that has no file yet."""
    policy = parse_policy("{format: 1, name: draft}", Path())
    items = {name: Item(name, "variable", "") for name in variables}
    items |= {id: Item(id, "rule", "") for id in rules}
    return Theory(replace(policy, variables=Vocabulary(variables), rules=rules, items=items))


def conflicts(variables: Mapping[str, Variable], rules: Mapping[str, Rule]) -> list[LintFinding]:
    """What is too hard to check here is left to lint, which runs before anything is approved."""
    found = find_conflicts(theory_of(variables, rules).graph)
    return [each for each in found if each.kind != "unchecked"]


def unsupported(rule: Rule, variables: Mapping[str, Variable]) -> Iterator[str]:
    hedges = [_HEDGE.search(source.quote) for source in rule.sources]
    if all(hedges) and (hedge := hedges[0]):
        yield f'rule `{rule.id}` is firm, but the document says "{hedge.group()}"'
    units = {variables[name].unit for name in variables_in(rule.condition, rule.conclusion)}
    stated = set(_figures(" ".join(source.quote for source in rule.sources), units))
    nodes = (*walk(rule.condition), *walk(rule.conclusion))
    for number in dict.fromkeys(node.value for node in nodes if isinstance(node, Number)):
        if abs(number) not in stated:
            yield f"rule `{rule.id}` has the number {spell(number)}, which its sentences lack"


def _figures(text: str, units: set[str | None]) -> Iterator[Fraction | int]:
    """The numbers that a faithful rule could take from this text."""
    yield from (1, 100, *implied(text))
    yield from map(Fraction, re.findall(r"\d{1,20}(?:\.\d{1,20})?", text))
    for quantity in quantities(text):
        for value in (quantity.value, quantity.upto):
            if isinstance(value, Fraction):
                yield abs(value)
                if quantity.unit == "percent":
                    yield from (value / 100, 1 - value / 100, 1 + value / 100, 100 - value)
                yield from (r.low for unit in units if (r := convert(value, quantity.unit, unit)))
