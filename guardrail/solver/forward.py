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
_REMEMBERED = 12

Box: TypeAlias = dict[str, tuple[Point, Point, int]]  # each variable's range, and why


@dataclass(slots=True)
class _State:
    box: Box
    choices: list[tuple[Choice, int]]  # not yet met, each with why it must be
    relations: dict[str, Relation]  # not yet turned into ranges

    def copy(self, skipped: int = 0) -> _State:
        return _State(self.box.copy(), self.choices[skipped:], self.relations.copy())


class Forward:
    """One session's questions. `extents` is a cache that sessions share."""

    def __init__(self, types: Mapping[str, Type], steps: int, extents: Box) -> None:
        self._types, self._steps, self._extents = types, steps, extents
        self._start = _State({}, [], {})
        self._settled: deque[tuple[int, _State]] = deque(maxlen=_REMEMBERED)
        self._solved: dict[tuple[object, ...], Demand | None] = {}
        self._found: Box = {}
        self._goals = self._effort = self._tries = self._guesses = 0

    def check(self, goals: Sequence[Goal], chosen: int, names: Iterable[str]) -> int | None:
        """Those of the chosen goals that are enough to conflict, or None if all can hold."""
        for name in (*names, *[name for goal in goals[self._goals :] for name in goal.variables]):
            if name not in self._start.box:
                self._declare(name)
        self._goals = len(goals)
        done, start = 0, self._start
        for earlier, reached in self._settled:  # go on from what was evaluated before
            if earlier & chosen == earlier:
                done, start = earlier, reached
                break
        state = start.copy()
        box, choices, rest = state.box, state.choices, chosen & ~done
        while rest:
            bit = rest & -rest
            rest ^= bit
            goal = goals[bit.bit_length() - 1]
            if goal.demand is None:
                raise LeftOpen
            for relation in goal.relations:
                if relation.name not in box:
                    box[relation.name], state.relations[relation.name] = (0, 1, 0), relation
            if not goal.demand[0] and len(goal.demand[1]) == 1:  # as a rule is
                choices.append((goal.demand[1][0], bit))
            elif (blamed := _impose(goal.demand, bit, box, choices)) is not None:
                return blamed
        self._effort = min(self._steps, _EFFORT + 8 * len(choices))
        self._tries = self._guesses = 0
        if (blamed := self._settle(state)) is not None:
            return blamed
        if chosen != done:
            self._settled.appendleft((chosen, state))
        if len(state.choices) > 1:  # the first option of each often fits, and is found in one pass
            trial = state.copy()
            if self._settle(trial, hasty=True) is None and self._search(trial) is None:
                return None
        return self._search(state)

    def values(self, names: Iterable[str]) -> dict[str, Value]:
        """After a check that found no conflict."""
        return {name: self._value(name, self._found) for name in names}

    def forced(self, chosen: int, name: str) -> Value | None:
        """The variable's one value, if evaluating some of these goals has already shown it."""
        for earlier, state in self._settled:
            if (
                earlier & chosen == earlier
                and (found := state.box.get(name))
                and found[0] == found[1]
            ):
                return self._value(name, state.box)
        return None

    def _value(self, name: str, box: Box) -> Value:
        type_, (least, most, _) = self._types[name], box[name]
        value = value_within(least, most, type_)
        return value if type_.kind in ("bool", "enum") else from_magnitude(value, type_.kind)

    def _declare(self, name: str) -> None:
        if name not in self._extents:
            self._extents[name] = (*extent(name, self._types[name]), 0)
        self._start.box[name] = self._extents[name]
        for _, state in self._settled:
            state.box[name] = self._extents[name]

    def _settle(self, state: _State, hasty: bool = False) -> int | None:
        """Draw every conclusion that leaves no choice. If `hasty`, a conflict proves nothing."""
        box, moved = state.box, True
        while moved:
            pending, state.choices, moved = state.choices, [], False
            for choice, why in pending:  # grows as it is read
                left, because = _remaining(choice, box)
                if left is None:
                    continue
                why |= because
                if len(left) > 1 and not hasty:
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
            trial = state.copy(skipped=1)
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
