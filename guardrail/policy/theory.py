"""What a policy means: `overrides` and `otherwise` turned into plain constraints."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from guardrail.logic.tree import (
    FALSE,
    TRUE,
    Bool,
    Formula,
    Op,
    Var,
    all_of,
    any_of,
    equals,
    implies,
    negate,
    variables_in,
)
from guardrail.logic.types import BOOL
from guardrail.policy.dependencies import Dependencies
from guardrail.policy.model import Policy, Rule


@dataclass(frozen=True, eq=False)
class Constraint:
    """The id is the rule's or, for an `otherwise`, the variable's.

    A `definition` says when a rule in the middle of a chain of overrides is active. Naming that
    condition keeps long chains small. Its variable is `active:ID`, and is never shown.
    """

    id: str
    kind: Literal["rule", "otherwise", "definition"]
    condition: Formula
    conclusion: Formula
    decides: tuple[str, ...]  # the outcomes that it concludes about

    @cached_property
    def formula(self) -> Formula:
        return implies(self.condition, self.conclusion)

    @cached_property
    def variables(self) -> list[str]:
        return variables_in(self.formula)


class Theory:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.types = dict(policy.variables.types)
        self.outcomes = {
            n for n, variable in policy.variables.items() if variable.role == "outcome"
        }
        self.overriders: dict[str, list[Rule]] = defaultdict(list)
        for rule in policy.rules.values():
            for target in rule.overrides:
                self.overriders[target].append(rule)
        # For each outcome, the rules that can assign it, and when they do.
        self.assigners: dict[str, dict[str, Formula]] = defaultdict(dict)
        self.constraints = [self._constraint(rule) for rule in policy.rules.values()]
        self._add_defaults()
        self._add_definitions()
        self.deciding: dict[str, list[Constraint]] = defaultdict(list)
        for constraint in self.constraints:
            for name in constraint.decides:
                self.deciding[name].append(constraint)

    def active(self, rule: Rule) -> Formula:
        """Its `if` holds, and no active rule overrides it."""
        rivals = [
            Var(f"active:{rival.id}") if self.overriders.get(rival.id) else rival.condition
            for rival in self.overriders.get(rule.id, [])
        ]
        return all_of([rule.condition, *map(negate, rivals)])

    @cached_property
    def graph(self) -> Dependencies:
        return Dependencies(self)

    def upstream(self, names: Iterable[str]) -> set[str]:
        return self.graph.upstream(names)

    def _constraint(self, rule: Rule) -> Constraint:
        active = self.active(rule)
        concluded = [name for name in variables_in(rule.conclusion) if name in self.outcomes]
        assigned = {name: self._assigns(rule.conclusion, name) for name in concluded}
        for name, when in assigned.items():
            if when != FALSE:
                self.assigners[name][rule.id] = all_of([active, when])
        decides = self._subjects(rule.conclusion)
        return Constraint(rule.id, "rule", active, rule.conclusion, tuple(dict.fromkeys(decides)))

    def _subjects(self, conclusion: Formula) -> list[str]:
        """The outcomes that a conclusion is about, without those that it only computes from."""
        match conclusion:
            case Op("and", parts) | Op("implies" | "if", (_, *parts)):
                if found := [name for part in parts for name in self._subjects(part)]:
                    return found
            case Op("==" | "<" | "<=" | ">" | ">=", (Var(name), _)) if name in self.outcomes:
                return [name]
        return [name for name in variables_in(conclusion) if name in self.outcomes]

    def _assigns(self, conclusion: Formula, name: str) -> Formula:
        """When a conclusion gives the variable one value. A bound or a choice does not."""
        match conclusion:
            case Var(subject) | Op("not", (Var(subject),)) | Op("!=", (Var(subject), Bool())):
                return Bool(subject == name)
            case Op("==", (Var(subject), _)) | Op("in", (Var(subject), _)) if (
                subject in self.outcomes
            ):
                return Bool(subject == name)
            case Op("==", (_, Var(subject))):
                return Bool(subject == name)
            case Op("and", parts):
                return any_of(self._assigns(part, name) for part in parts)
            case Op("not", (Op("or", parts),)):
                return any_of(self._assigns(negate(part), name) for part in parts)
            case Op("implies", (condition, then)):
                return all_of([condition, self._assigns(then, name)])
            case Op("if", (condition, then, other)):
                first = all_of([condition, self._assigns(then, name)])
                return any_of([first, all_of([negate(condition), self._assigns(other, name)])])
        return FALSE

    def _add_defaults(self) -> None:
        for name, variable in self.policy.variables.items():
            if variable.otherwise is not None:
                unassigned = negate(any_of(self.assigners[name].values()))
                default = equals(name, variable.otherwise)
                self.constraints.append(Constraint(name, "otherwise", unassigned, default, (name,)))

    def _add_definitions(self) -> None:
        for rule in self.policy.rules.values():
            if rule.overrides and self.overriders.get(rule.id):
                name = f"active:{rule.id}"
                self.types[name] = BOOL
                self.outcomes.add(name)
                meaning = Op("==", (Var(name), self.active(rule)))
                self.constraints.append(Constraint(name, "definition", TRUE, meaning, (name,)))
