"""The graph of a policy: which rules decide each outcome, and what those rules read."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from guardrail.logic.tree import (
    TRUE,
    Formula,
    Op,
    all_of,
    implies,
    negate,
    variables_in,
)

if TYPE_CHECKING:
    from guardrail.policy.theory import Constraint, Theory


@dataclass(frozen=True, eq=False)
class Part:
    """One conclusion of a constraint, under all the conditions that lead to it."""

    constraint: Constraint
    condition: Formula
    conclusion: Formula
    formula: Formula
    variables: list[str]


def part_of(constraint: Constraint, condition: Formula, conclusion: Formula) -> Part:
    formula = implies(condition, conclusion)
    return Part(constraint, condition, conclusion, formula, variables_in(formula))


def formulas(parts: Iterable[Part]) -> list[Formula]:
    return [part.formula for part in parts]


def names_in(parts: Iterable[Part]) -> list[str]:
    return list(dict.fromkeys(name for part in parts for name in part.variables))


class Dependencies:
    """Outcomes have a `rank`, after those that they are computed from.

    Each part belongs to the last outcome that it mentions, or is `bare` if it mentions none.
    """

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.parts = [part for each in theory.constraints for part in _parts(each)]
        self.reads: dict[str, dict[str, None]] = defaultdict(dict)
        for constraint in theory.constraints:
            # Deciding two things does not derive one from the other.
            used = (n for n in variables_in(constraint.conclusion) if n not in constraint.decides)
            read = dict.fromkeys([*variables_in(constraint.condition), *used])
            for name in constraint.decides:
                self.reads[name] |= read
        self.rank = {name: rank for rank, name in enumerate(self._outcomes_in_order())}
        self.owner: dict[Part, str] = {}
        self.own: dict[str, list[Part]] = {name: [] for name in self.rank}
        self.bare: list[Part] = []
        self.mentions: dict[str, list[Part]] = defaultdict(list)
        self._bare_on: dict[str, list[Part]] = defaultdict(list)
        self.position = {part: position for position, part in enumerate(self.parts)}
        for part in self.parts:
            for name in part.variables:
                self.mentions[name].append(part)
            if outcomes := [name for name in part.variables if name in self.rank]:
                self.owner[part] = max(outcomes, key=self.rank.__getitem__)
                self.own[self.owner[part]].append(part)
            else:
                self.bare.append(part)
                for name in part.variables:
                    self._bare_on[name].append(part)

    def upstream(self, names: Iterable[str]) -> set[str]:
        """These variables, and all that they are computed from."""
        found = set(names)
        pending = list(found)
        while pending:
            fresh = self.reads.get(pending.pop(), {}).keys() - found
            found |= fresh
            pending += fresh
        return found

    def behind(self, names: Iterable[str], enough: float = math.inf) -> list[Part]:
        """The parts that settle these variables: theirs, and those of all that they read.

        Nearer parts are taken first, until there are `enough`.
        """
        pending = deque(dict.fromkeys(names))
        seen, found = set(pending), set[Part]()
        while pending and len(found) < enough:
            name = pending.popleft()
            for part in self.own.get(name) or self._bare_on.get(name, []):
                if part not in found:
                    found.add(part)
                    pending += (other for other in part.variables if other not in seen)
                    seen.update(part.variables)
        return sorted(found, key=self.position.__getitem__)

    def inputs(self, parts: Iterable[Part]) -> list[str]:
        return [name for name in names_in(parts) if name not in self.rank]

    def _outcomes_in_order(self) -> Iterator[str]:
        """Depth first, without recursion. A circle is cut where it is met."""
        outcomes = self.theory.outcomes
        reads: dict[str, list[str]] = defaultdict(list)
        for part in self.parts:
            for name in variables_in(part.conclusion):
                if name in part.constraint.decides:
                    reads[name] += (other for other in part.variables if other in outcomes)
        seen: set[str] = set()
        stack = [("", iter([name for name in self.theory.types if name in outcomes]))]
        while stack:
            if (source := next((n for n in stack[-1][1] if n not in seen), None)) is not None:
                seen.add(source)
                stack.append((source, iter(reads[source])))
            elif name := stack.pop()[0]:
                yield name


def _parts(constraint: Constraint) -> Iterator[Part]:
    for condition, conclusion in _branches(constraint.condition, constraint.conclusion):
        yield part_of(constraint, condition, conclusion)


def _branches(condition: Formula, conclusion: Formula) -> Iterator[tuple[Formula, Formula]]:
    match conclusion:
        case Op("and", parts):
            for part in parts:
                yield from _branches(condition, part)
        case Op("not", (Op("or", parts),)):
            yield from _branches(condition, all_of(map(negate, parts)))
        case Op("implies", (inner, then)):
            yield from _branches(all_of([condition, inner]), then)
        case Op("if", (inner, then, other)):
            yield from _branches(all_of([condition, inner]), then)
            yield from _branches(all_of([condition, negate(inner)]), other)
        case _ if conclusion != TRUE:
            yield condition, conclusion
