"""The part of a policy that bears on some variables.

A slice is exact for "possible" as well as "impossible". An outcome's rules are left out only once
it is proved that, whatever the other variables are, some value of the outcome satisfies them.
Any case of the slice then extends to the whole policy. Rules that might constrain anything else
(conflicts, conditions on inputs) are in every slice that shares a variable with them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from guardrail.logic.evaluator import holds
from guardrail.logic.tree import (
    COMPARISONS,
    FALSE,
    TRUE,
    Formula,
    Label,
    Op,
    Var,
    all_of,
    any_of,
    constant,
    negate,
    substitute,
    variables_in,
    walk,
)
from guardrail.logic.types import type_of
from guardrail.policy.dependencies import Part, formulas
from guardrail.policy.theory import Constraint, Theory
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.ranges import Goal
from guardrail.solver.session import Solver

_LARGEST_PROOF = 5_000  # candidate values times rules; past it, the rules stay in
_LARGEST_CONTEXT = 200
_PARTS_KEPT = 1_000_000  # in cached slices, were each the whole policy


@dataclass(frozen=True)
class Slice:
    constraints: dict[Constraint, Formula]  # each with the conclusions of it that matter
    variables: dict[str, None]  # in the policy's order
    goals: list[Goal]  # the constraints for a session, each after those that it reads


class Slicer:
    def __init__(self, theory: Theory, solver: Solver) -> None:
        self._theory, self._graph, self._solver = theory, theory.graph, solver
        self._order = {name: index for index, name in enumerate(theory.types)}
        self._taken: dict[Part, str] = {}  # under the one outcome that brings it into a slice
        for name in reversed(self._graph.rank):  # last computed first
            parts = self._left(name)
            if all(_concludes(part, name) for part in parts) and self._always_met(name, parts):
                self._taken |= dict.fromkeys(parts, name)
        kept = [part for part in self._graph.parts if part not in self._taken]
        self._always = [] if self._possible(formulas(kept), unknown=False) else kept
        self._brought = cache(self._parts_of)
        self._goal = cache(lambda *parts: solver.goal(all_of(formulas(parts))))
        self.about = lru_cache(_PARTS_KEPT // max(1_000, len(self._graph.parts)))(self._about)

    def _about(self, names: frozenset[str]) -> Slice:
        parts = set(self._always)
        found = {*names, *(name for part in parts for name in part.variables)}
        pending = list(found)
        while pending:
            for part in self._brought(pending.pop()):
                if part not in parts:
                    parts.add(part)
                    pending += (name for name in part.variables if name not in found)
                    found.update(part.variables)
        grouped: dict[Constraint, list[Part]] = defaultdict(list)
        for part in sorted(parts, key=self._graph.position.__getitem__):
            grouped[part.constraint].append(part)
        constraints = {c: self._goal(*each).formula for c, each in grouped.items()}
        rank, owner = self._graph.rank, self._graph.owner
        in_order = sorted(grouped.values(), key=lambda each: rank.get(owner.get(each[0], ""), -1))
        goals = [self._goal(*each) for each in in_order]
        return Slice(constraints, dict.fromkeys(sorted(found, key=self._order.__getitem__)), goals)

    def _parts_of(self, name: str) -> list[Part]:
        return [p for p in self._graph.mentions.get(name, ()) if self._taken.get(p, name) == name]

    def _left(self, name: str) -> list[Part]:
        return [part for part in self._graph.mentions.get(name, ()) if part not in self._taken]

    def _possible(self, sought: Iterable[Formula], unknown: bool = True) -> bool:
        try:
            with self._solver.session() as session:
                return session.possible(sought)
        except OutOfBudget:
            return unknown

    def _always_met(self, name: str, parts: list[Part]) -> bool:
        if not parts or self._never_clash(name, parts):
            return True
        candidates = self._candidates(name, parts)
        if len(candidates) * len(parts) > _LARGEST_PROOF:
            return False
        demands = all_of([self._theory.types[name].domain(name), *formulas(parts)])
        failures = [negate(substitute(demands, {name: value})) for value in candidates]
        return not self._possible(failures) or not self._possible(
            [*failures, *formulas(self._context(name, parts))]
        )

    def _never_clash(self, name: str, parts: list[Part]) -> bool:
        """The usual case, and far quicker to prove: rules give values, never two at a time."""
        theory, type_ = self._theory, self._theory.types[name]
        assigners, domain = theory.assigners.get(name, {}), type_.domain(name)
        conditions: dict[Formula, list[Formula]] = defaultdict(list)
        for part in parts:
            if (value := _given(part, name)) is None:
                return False
            if isinstance(value, Var | Op):
                fits = domain == TRUE and self._is_of_kind(value, name)
            else:
                fits = bool(holds(domain, {name: value.value})) and self._is_of_kind(value, name)
            if not fits:
                return False
            # An `otherwise` applies only where no assigner does.
            if part.constraint.kind != "otherwise" or not all(
                p is part or assigners.get(p.constraint.id) is p.condition for p in parts
            ):
                conditions[value].append(part.condition)
        groups = [any_of(each) for each in conditions.values()]
        if len(groups) < 2:
            return True
        if len(groups) ** 2 > _LARGEST_PROOF:
            return False
        pairs = (all_of([groups[i], any_of(groups[:i])]) for i in range(1, len(groups)))
        defined = self._context(name, parts, only_definitions=True)
        return not self._possible([any_of(pairs), *formulas(defined)])

    def _context(self, name: str, parts: list[Part], only_definitions: bool = False) -> list[Part]:
        """Rules that stay behind hold in any case that is extended, so the proof may use them."""
        theory = self._theory
        read = dict.fromkeys(other for part in parts for other in part.variables if other != name)
        pending = list(read)
        context: dict[Part, None] = {}
        for other in pending:  # grows as it is read
            if other not in theory.outcomes or (
                only_definitions and other in theory.policy.variables
            ):
                continue
            for part in self._left(other):
                if _concludes(part, other) and name not in part.variables:
                    context[part] = None
                    pending += (each for each in part.variables if each not in read)
                    read |= dict.fromkeys(part.variables)
            if len(context) > _LARGEST_CONTEXT:
                break
        return list(context)

    def _candidates(self, name: str, parts: list[Part]) -> list[Formula]:
        type_ = self._theory.types[name]
        if type_.kind in ("bool", "enum"):
            return [*map(Label, type_.values)] or [TRUE, FALSE]
        found: list[Formula] = [constant(v) for v in (type_.min, type_.max) if v is not None]
        for node in (node for part in parts for node in walk(part.conclusion)):
            if isinstance(node, Op) and node.op in COMPARISONS and Var(name) in node.args:
                found += (arg for arg in node.args if name not in variables_in(arg))
        return [term for term in dict.fromkeys(found) if self._is_of_kind(term, name)]

    def _is_of_kind(self, term: Formula, name: str) -> bool:
        """A term that the variable is compared with always has a value of the variable's kind."""
        types = self._theory.types
        if (kind := types[name].kind) == "datetime":  # arithmetic could fall between two seconds
            return not isinstance(term, Op)
        return kind != "int" or type_of(term, types).kind == "int"


def _concludes(part: Part, name: str) -> bool:
    return name in part.constraint.decides and name in variables_in(part.conclusion)


def _given(part: Part, name: str) -> Formula | None:
    """The value that a part gives the variable, if it gives one without reading the variable."""
    value: Formula
    match part.conclusion:
        case Var():
            value = TRUE
        case Op("not", (Var(),)):
            value = FALSE
        case Op("==", (Var(subject), term)) if subject == name:
            value = term
        case _:
            return None
    return None if name in variables_in(part.condition, value) else value
