"""Which of an outcome's many rules could apply to one case, told without a solver.

A solver takes quadratic time over a table of rules. But most conditions hold some variables to a
range, and two rules whose ranges on one variable do not meet can never apply together. A set of
rules is a bit mask here, so each question takes a few operations on integers.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import accumulate, product, zip_longest
from operator import or_
from weakref import WeakKeyDictionary

from guardrail.logic.tree import (
    Formula,
    Label,
    Op,
    Value,
    Var,
    as_comparison,
    variables_in,
)
from guardrail.logic.values import from_magnitude, magnitude
from guardrail.policy.dependencies import Dependencies, Part
from guardrail.policy.facts import in_range

MANY = 30  # up to this many parts on an outcome, the solver takes them all at once

# How far a range reaches up, and down (negated). The flag is 0 if it stops just short.
End = tuple[Fraction, int]
Box = dict[tuple[str, int], End]  # by variable and direction
_MOST_BOXES = 20  # for one condition
_made: WeakKeyDictionary[Dependencies, dict[str, Overlaps]] = WeakKeyDictionary()


def overlaps(graph: Dependencies, name: str) -> Overlaps | None:
    """None for an outcome with few rules."""
    if len(graph.own.get(name, ())) <= MANY:
        return None
    made = _made.setdefault(graph, {})
    return made.get(name) or made.setdefault(name, Overlaps(graph, name))


class Overlaps:
    def __init__(self, graph: Dependencies, name: str) -> None:
        self.name, self.parts, theory = name, graph.own[name], graph.theory
        self._types, self._all = theory.types, (1 << len(self.parts)) - 1
        self._index = {part: index for index, part in enumerate(self.parts)}
        self._boxes = [self._boxes_of(part.condition) for part in self.parts]
        self._shelves = [_Shelf(boxes) for boxes in zip_longest(*self._boxes)]
        of_rule: dict[str, int] = defaultdict(int)
        self._alike: dict[Formula, int] = defaultdict(int)
        for index, part in enumerate(self.parts):
            of_rule[part.constraint.id] |= 1 << index
            self._alike[part.conclusion] |= 1 << index
        self._excluded: dict[str, int] = defaultdict(int)  # by `overrides`, or as an `otherwise` is
        pairs = [(id, rival.id) for id in list(of_rule) for rival in theory.overriders.get(id, ())]
        for one, other in pairs:
            self._excluded[one] |= of_rule[other]
            self._excluded[other] |= of_rule[one]
        self._default = of_rule[name]
        assigners = theory.assigners[name]
        assigning = (p for p in self.parts if p.constraint.id in assigners and _assigns(p, name))
        self._assigning = sum(1 << self._index[part] for part in assigning)

    def near(self, part: Part, most: int) -> list[Part]:
        """Of the parts that could apply with this one, the nearest in the file."""
        index = self._index[part]
        mask = self._with(index) & ~(1 << index)
        before, after = mask & ((1 << index) - 1), mask >> index << index
        found: list[Part] = []
        while (before or after) and len(found) < most:
            nearest = (1 << before.bit_length() >> 1, after & -after)
            before, after = before ^ nearest[0], after ^ nearest[1]
            found += [self.parts[bit.bit_length() - 1] for bit in nearest if bit]
        return found

    @cached_property
    def groups(self) -> list[list[Part]]:
        """Parts of different groups never apply together, unless they conclude the same."""
        groups, left = [], self._all
        while left:
            pending, group = left & -left, []
            left ^= pending
            while pending:
                group.append(index := pending.bit_length() - 1)
                fresh = left & self._with(index) & ~self._alike_with(index)
                pending, left = pending ^ (1 << index) | fresh, left ^ fresh
            groups.append([self.parts[index] for index in sorted(group)])
        return groups

    def uncovered(self) -> Iterator[dict[str, Value]]:
        """Values of single variables, at or beside a rule's limit, for which no rule applies."""
        for (name, direction), (ends, _) in self._shelves[0].short.items():
            type_ = self._types[name]
            for end, reached in reversed(ends) if type_.kind not in ("bool", "enum") else ():
                point = direction * (end + reached)
                if not self._meeting([{(name, 1): (point, 1), (name, -1): (-point, 1)}]):
                    value = from_magnitude(point, type_.kind)
                    if magnitude(value) == point and in_range(value, type_):
                        yield {name: value}

    def _alike_with(self, index: int) -> int:
        """Parts that test the outcome itself can clash though they conclude the same."""
        assigns = self._assigning >> index & 1
        return self._alike[self.parts[index].conclusion] & self._assigning if assigns else 0

    def _with(self, index: int) -> int:
        bit = 1 << index
        excluded = self._assigning if bit & self._default else 0
        excluded |= self._default if bit & self._assigning else 0
        if bit & self._assigning:
            excluded |= self._excluded[self.parts[index].constraint.id] & self._assigning
        return self._meeting(self._boxes[index]) & ~excluded

    def _meeting(self, boxes: Sequence[Box]) -> int:
        return reduce(or_, (shelf.meeting(box) for shelf in self._shelves for box in boxes))

    def _boxes_of(self, condition: Formula) -> list[Box]:
        """Every case that meets the condition lies in one of these."""
        boxes: list[Box] = [{}]
        match condition:
            case Op("in", (subject, *choices)):
                boxes = [b for each in choices for b in self._boxes_of(Op("==", (subject, each)))]
            case Op("or", parts):
                boxes = [box for part in parts for box in self._boxes_of(part)]
            case Op("and", parts):
                for more in map(self._boxes_of, parts):
                    if len(boxes) * len(more) <= _MOST_BOXES:
                        boxes = [_shared(*pair) for pair in product(boxes, more)]
            case _ if (
                (test := as_comparison(condition)) and test[0] != self.name and test[1] != "!="
            ):
                name, op, limit = test
                values = self._types[name].values
                size = (
                    values.index(limit.value)
                    if isinstance(limit, Label)
                    else magnitude(limit.value)
                )
                directions = {"==": (1, -1), "<": (1,), "<=": (1,)}.get(op, (-1,))
                boxes = [
                    {(name, way): (way * Fraction(size), int("=" in op)) for way in directions}
                ]
        return boxes if len(boxes) <= _MOST_BOXES else [{}]


class _Shelf:
    """At most one box of each part."""

    def __init__(self, boxes: Sequence[Box | None]) -> None:
        self._present = sum(1 << index for index, box in enumerate(boxes) if box is not None)
        limited: dict[tuple[str, int], list[tuple[End, int]]] = defaultdict(list)
        for index, box in enumerate(boxes):
            for key, end in (box or {}).items():
                limited[key].append((end, 1 << index))
        # For each end in order, the parts that reach no further than it.
        self.short = {
            key: ([end for end, _ in each], [0, *accumulate((bit for _, bit in each), or_)])
            for key, each in ((key, sorted(each)) for key, each in limited.items())
        }

    def meeting(self, box: Box) -> int:
        mask = self._present
        for (name, direction), (end, reached) in box.items():
            if opposite := self.short.get((name, -direction)):
                mask &= ~opposite[1][bisect_right(opposite[0], (-end, 1 - reached))]
        return mask


def _shared(one: Box, other: Box) -> Box:
    return one | {key: min(end, one.get(key, end)) for key, end in other.items()}


def _assigns(part: Part, name: str) -> bool:
    """It gives the outcome a value, under a condition that does not depend on the outcome."""
    match part.conclusion:
        case Var(subject) | Op("not", (Var(subject),)) | Op("==", (Var(subject), _)):
            return subject == name and name not in variables_in(part.condition)
    return False
