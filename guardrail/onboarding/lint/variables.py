"""Variables that nothing uses, and pairs that a translator could not tell apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from guardrail.logic import english
from guardrail.onboarding.extraction.vocabulary import words
from guardrail.onboarding.grounds import terms_of
from guardrail.onboarding.lint.findings import LintFinding, finding, listed
from guardrail.policy.dependencies import Dependencies
from guardrail.policy.model import Policy, Variable

_ALIKE = 0.75  # the share of their words that two descriptions have in common


def check_use(graph: Dependencies) -> Iterator[LintFinding]:
    policy = graph.theory.policy
    used = {name for names in terms_of(policy).values() for name in names}
    for name, variable in policy.variables.items():
        help = "a rule may be missing; if none is, remove the variable"
        if variable.otherwise is not None and not graph.theory.assigners[name]:
            always = policy.variables.english.value(name, variable.otherwise)
            message = f"No rule assigns `{name}`, so its `otherwise` proves in every case that"
            yield finding(policy, "unused", [name], f"{message} {always}.", help)
        elif name not in used:
            yield finding(policy, "unused", [name], f"No rule uses `{name}`.", help)


def check_duplicates(policy: Policy) -> Iterator[LintFinding]:
    """The same words in the description or the name, or nearly the same in both."""
    groups: dict[object, list[str]] = defaultdict(list)
    for name, variable in policy.variables.items():
        groups[_sort(variable), "name", _named(variable)].append(name)
        if described := tuple(words(variable.description)):
            groups[_sort(variable), "description", described].append(name)
    alike = {tuple(names): None for names in groups.values() if len(names) > 1}
    for name, variable in policy.variables.items():
        for word in sorted(_named(variable)):
            for other in groups.get((_sort(variable), "name", _named(variable) - {word}), ()):
                if _described_alike(variable, policy.variables[other]):
                    alike[other, name] = None
    for names in {frozenset(names): names for names in alike}.values():
        message = (
            f"{listed(names)} seem to mean the same. An answer may be read as one of them, while"
            " the rule that matters uses another."
        )
        help = "keep one, or make their descriptions say how they differ"
        yield finding(policy, "near-duplicate", names, message, help)


def _sort(variable: Variable) -> str:
    return "number" if variable.type.kind in ("int", "real") else variable.type.kind


def _named(variable: Variable) -> frozenset[str]:
    return frozenset(words(english.words(variable.name)))


def _described_alike(one: Variable, other: Variable) -> bool:
    first, second = set(words(one.description)), set(words(other.description))
    nested = first <= second or second <= first
    return bool(first) and nested and len(first & second) >= _ALIKE * len(first | second)
