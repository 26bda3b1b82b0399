"""Whether formulas can all hold, by evaluating them forward from what is known.

Each variable has a range. A rule with one way left to be met narrows the ranges, until all rules
are met or one cannot be. Where several ways remain, a few are tried. Every answer is exact: what
would take more than that raises LeftOpen.

A set of formulas is an int with a bit for each. Every range carries the set that narrowed it, so
a contradiction comes with the formulas that are to blame.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from guardrail.logic.tree import Value
from guardrail.logic.values import Type, from_magnitude
from guardrail.solver.ranges import (
    ALWAYS,
    Choice,
    Demand,
    Goal,
    LeftOpen,
    Point,
    Relation,
    compared,
    extent,
    solved,
    value_within,
)

_EFFORT = 3_000  # choices looked at, beyond a few for each formula: about what Z3 would take
_MOST_TRIES = 150
_MOST_GUESSES = 12
_REMEMBERED = 6

Box: TypeAlias = dict[str, tuple[Point, Point, int]]  # each variable's range, and why


@dataclass(slots=True)
class _State:
    box: Box
    choices: list[tuple[Choice, int]]  # not yet met, each with why it must be
    relations: dict[str, Relation]  # not yet turned into ranges


class Forward:
    """One session's questions. `extents` is a cache that sessions share."""

    def __init__(self, types: Mapping[str, Type], steps: int, extents: Box) -> None:
        self._types, self._steps, self._extents = types, steps, extents
        self._domains: Box = {}
        self._settled: deque[tuple[int, _State]] = deque(maxlen=_REMEMBERED)
        self._solved: dict[tuple[object, ...], Demand | None] = {}
        self._found: Box = {}
        self._goals = self._effort = self._tries = self._guesses = 0

    def _declare(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._domains:
                if name not in self._extents:
                    self._extents[name] = (*extent(name, self._types[name]), 0)
                self._domains[name] = self._extents[name]

    def check(self, goals: Sequence[Goal], chosen: int, names: Iterable[str]) -> int | None:
        """Those of the chosen goals that are enough to conflict, or None if all can hold."""
        self._declare(names)
        for goal in goals[self._goals :]:
            self._declare(goal.variables)
        self._goals = len(goals)
        done, state = 0, _State({}, [], {})
        for earlier, reached in self._settled:  # go on from the most that was evaluated before
            if not earlier & ~chosen and earlier.bit_count() > done.bit_count():
                done, state = earlier, reached
        state = _State(self._domains | state.box, state.choices.copy(), state.relations.copy())
        self._effort = min(self._steps, _EFFORT + 8 * chosen.bit_count())
        self._tries = self._guesses = 0
        box, rest = state.box, chosen & ~done
        while rest:
            bit = rest & -rest
            rest ^= bit
            goal = goals[bit.bit_length() - 1]
            if goal.demand is None:
                raise LeftOpen
            for relation in goal.relations:
                if relation.name not in box:
                    box[relation.name], state.relations[relation.name] = (0, 1, 0), relation
            if (blamed := _impose(goal.demand, bit, box, state.choices)) is not None:
                return blamed
        if (blamed := self._settle(state)) is not None:
            return blamed
        self._settled.append((chosen, state))
        return self._search(state)

    def values(self, names: Iterable[str]) -> dict[str, Value]:
        """After a check that found no conflict."""
        case: dict[str, Value] = {}
        for name in names:
            type_, (least, most, _) = self._types[name], self._found[name]
            value = value_within(least, most, type_)
            plain = type_.kind in ("bool", "enum")
            case[name] = value if plain else from_magnitude(value, type_.kind)
        return case

    def _settle(self, state: _State) -> int | None:
        """Draw every conclusion that leaves no choice."""
        box, moved = state.box, True
        while moved:
            pending, state.choices, moved = state.choices, [], False
            for choice, why in pending:  # grows as it is read
                left, because = _remaining(choice, box)
                if left is None:
                    continue
                why |= because
                if len(left) > 1:
                    state.choices.append((left, why))
                elif not left:
                    return why
                elif (blamed := _impose(left[0], why, box, pending)) is not None:
                    return blamed
                elif state.choices:
                    moved = True
            self._effort -= len(pending) + len(state.relations) + 1
            if self._effort < 0:
                raise LeftOpen
            for relation in list(state.relations.values()) if not moved else ():
                demand, why = self._as_ranges(relation, box)
                if demand is not None:
                    del state.relations[relation.name]
                    if (blamed := _impose(demand, why, box, state.choices)) is not None:
                        return blamed
                    moved = bool(state.choices or state.relations)
        return None

    def _as_ranges(self, relation: Relation, box: Box) -> tuple[Demand | None, int]:
        """Its truth, once its variables are known; or the last variable, once its truth is."""
        truth, at_most, why = box[relation.name]
        unknown, points = [], []
        for name in relation.variables:
            least, most, because = box[name]
            if least == most:
                points.append((name, least))
                why |= because
            else:
                unknown.append(name)
        if len(unknown) > (truth == at_most):
            return None, 0
        truth = bool(truth or not unknown)
        if (key := (relation.name, truth, *points)) not in self._solved:
            known = {name: value_within(point, point, self._types[name]) for name, point in points}
            self._solved[key] = solved(relation.formula, truth, known, unknown, self._types)
        if unknown:
            return self._solved[key], why
        truth = self._solved[key] is ALWAYS
        return (((relation.name, truth, truth),), ()), why

    def _search(self, state: _State) -> int | None:
        choice, why = state.choices[0] if state.choices else (self._guess(state), 0)
        if not choice:
            self._found = state.box
            return None
        blamed = 0
        for option in choice:
            self._tries += 1
            if self._tries > _MOST_TRIES:
                raise LeftOpen
            trial = _State(state.box.copy(), state.choices[1:], state.relations.copy())
            found = _impose(option, why, trial.box, trial.choices)
            if found is None and (found := self._settle(trial)) is None:
                found = self._search(trial)
            if found is None or why & ~found:  # the latter fails whichever option is taken
                return found
            blamed |= found
        return blamed

    def _guess(self, state: _State) -> Choice:
        """A value, or any other, for a variable of a relation that still has to be borne out."""
        box = state.box
        for relation in state.relations.values():
            if box[relation.name][0] == box[relation.name][1]:
                self._guesses += 1
                if self._guesses > _MOST_GUESSES:
                    raise LeftOpen
                name = next(n for n in reversed(relation.variables) if box[n][0] != box[n][1])
                type_ = self._types[name]
                value = value_within(*box[name][:2], type_)
                return [compared(name, type_, op, value) for op in ("==", "!=")]
        return ()


def _impose(demand: Demand, why: int, box: Box, choices: list[tuple[Choice, int]]) -> int | None:
    for name, low, high in demand[0]:
        least, most, because = box[name]
        if high < least or most < low:
            return why | because
        if least <= low and high <= most:
            if least != low or high != most:
                box[name] = low, high, why
        elif least < low:
            box[name] = low, most, why | because
        elif high < most:
            box[name] = least, high, why | because
    for choice in demand[1]:
        choices.append((choice, why))
    return None


def _remaining(choice: Choice, box: Box) -> tuple[list[Demand] | None, int]:
    """The options that may still hold, and why the others cannot. None if one surely holds."""
    left, why = [], 0
    for option in choice:
        sure = True
        for name, low, high in option[0]:
            least, most, because = box[name]
            if high < least or most < low:
                why |= because
                break
            if least < low or high < most:
                sure = False
        else:
            for inner in option[1]:
                rest, because = _remaining(inner, box)
                if rest:
                    sure = False
                elif rest is not None:
                    why |= because
                    break
            else:
                if sure:
                    return None, 0
                left.append(option)
    return left, why
