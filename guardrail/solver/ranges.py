"""A formula as choices between ranges of single variables, which is what forward evaluation reads.

A variable's values are points on a line. A bool, an enum, a whole number, a day and a second are
integers. A real is a pair, in which (5, 1) is just above 5 and (5, -1) just below it.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from guardrail.logic.evaluator import Scalar, evaluate
from guardrail.logic.tree import (
    COMPARISONS,
    MIRRORED,
    OPPOSITE,
    Bool,
    Formula,
    Label,
    Number,
    Op,
    Var,
    variables_in,
)
from guardrail.logic.values import SECONDS_PER_HOUR, Type

Point: TypeAlias = Any
Range: TypeAlias = tuple[str, Point, Point]  # a variable, and its lowest and highest point
Demand: TypeAlias = "tuple[tuple[Range, ...], tuple[Choice, ...]]"  # all of these hold
Choice: TypeAlias = "Sequence[Demand]"  # one of these holds

ALWAYS: Demand = ((), ())
NEVER: Demand = ((), ((),))
_MOST_NODES = 20_000  # `==` between conditions doubles them at each level
_MOST_BITS = 3_000
_TRUTHS = COMPARISONS | {"and", "or", "not", "implies", "in"}


class LeftOpen(Exception):
    """Forward evaluation does not settle this. Z3 has to."""


@dataclass(frozen=True)
class Relation:
    """A comparison that is no range yet. Until it is, a made-up bool stands for its truth."""

    name: str
    formula: Op
    variables: list[str]


@dataclass(slots=True)
class Goal:
    formula: Formula
    variables: list[str]
    demand: Demand | None  # None if only Z3 can take it
    relations: list[Relation]


def goal_of(formula: Formula, types: Mapping[str, Type]) -> Goal:
    reader = _Reader(types)
    try:
        demand = reader.read(formula, True)
    except LeftOpen:
        return Goal(formula, variables_in(formula), None, [])
    return Goal(formula, list(reader.variables), demand, reader.relations)


class _Reader:
    def __init__(self, types: Mapping[str, Type]) -> None:
        self._types, self._nodes = types, 0
        self.variables: dict[str, None] = {}
        self.relations: list[Relation] = []

    def read(self, formula: Formula, truth: bool) -> Demand:
        if isinstance(formula, Var):
            self.variables[formula.name] = None
            return ((formula.name, truth, truth),), ()
        if not isinstance(formula, Op):
            return ALWAYS if formula.value == truth else NEVER
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise LeftOpen
        op, args, read = formula.op, formula.args, self.read
        if op == "not":
            return read(args[0], not truth)
        if op in ("and", "or"):
            return (_every if (op == "and") == truth else _some)([read(a, truth) for a in args])
        if op == "implies":
            return (_some if truth else _every)([read(args[0], not truth), read(args[1], truth)])
        if op == "in":
            each = [read(Op("==", (args[0], choice)), truth) for choice in args[1:]]
            return (_some if truth else _every)(each)
        if op == "if":
            unless = _some([read(args[0], False), read(args[1], truth)])
            return _every([unless, _some([read(args[0], True), read(args[2], truth)])])
        if op not in COMPARISONS:
            raise LeftOpen
        if self._is_condition(args[0]):
            alike = (op == "==") == truth
            unless = _some([read(args[0], False), read(args[1], alike)])
            return _every([unless, _some([read(args[0], True), read(args[1], not alike)])])
        return self._comparison(formula, truth)

    def _is_condition(self, term: Formula) -> bool:
        if isinstance(term, Op):
            return self._is_condition(term.args[1]) if term.op == "if" else term.op in _TRUTHS
        if isinstance(term, Var):
            return self._types[term.name].kind == "bool"
        return isinstance(term, Bool)

    def _comparison(self, formula: Op, truth: bool) -> Demand:
        left, right = formula.args
        if isinstance(left, Var) and isinstance(right, (Number, Label)):  # most are like this
            self.variables[left.name] = None
            op = formula.op if truth else OPPOSITE[formula.op]
            return compared(left.name, self._types[left.name], op, right.value)
        names = variables_in(formula)
        self.variables |= dict.fromkeys(names)
        if len(names) < 2 and (found := solved(formula, truth, {}, names, self._types)):
            return found
        if formula.op in ("!=", ">", ">="):  # so that it and its denial share a name
            formula, truth = Op(OPPOSITE[formula.op], formula.args), not truth
        self.relations.append(Relation(name := f"`{formula}", formula, names))
        return ((name, truth, truth),), ()


def _every(demands: Sequence[Demand]) -> Demand:
    ranges: list[Range] = []
    choices: list[Choice] = []
    for demand in demands:
        ranges += demand[0]
        choices += demand[1]
    return tuple(ranges), tuple(choices)


def _some(demands: Sequence[Demand]) -> Demand:
    options: list[Demand] = []
    for demand in demands:
        if not demand[0] and len(demand[1]) == 1:
            options += demand[1][0]
        else:
            options.append(demand)
    return options[0] if len(options) == 1 else ((), (tuple(options),))


def solved(
    formula: Op,
    truth: bool,
    known: Mapping[str, Scalar],
    unknown: Sequence[str],
    types: Mapping[str, Type],
) -> Demand | None:
    """A comparison as ranges of its one unknown variable. None if it is not linear in that."""
    op = formula.op if truth else OPPOSITE[formula.op]
    if not unknown:
        return ALWAYS if _value(formula, known) == truth else NEVER
    [name], (left, right) = unknown, formula.args
    type_ = types[name]
    for side, other, way in ((left, right, op), (right, left, MIRRORED[op])):
        if isinstance(side, Var) and side.name == name and not _degree(other, name):
            return compared(name, type_, way, _value(other, known))
    if type_.kind in ("bool", "enum"):
        fitting = (v for v in listed(type_) if _value(formula, {**known, name: v}) == truth)
        return _some([compared(name, type_, "==", value) for value in fitting])
    if _degree(gap := Op("-", formula.args), name) > 1:
        return None
    start = _value(gap, {**known, name: 0})
    if not (slope := _value(gap, {**known, name: 1}) - start):
        return ALWAYS if _value(formula, {**known, name: 0}) == truth else NEVER
    return compared(name, type_, op if slope > 0 else MIRRORED[op], Fraction(-start) / slope)


def _value(term: Formula, known: Mapping[str, Scalar]) -> Any:
    if (value := evaluate(term, known)) is None:
        raise LeftOpen
    return value


def _degree(term: Formula, name: str) -> int:
    """0 if the term does not mention the variable, 1 if it is linear in it, and otherwise more."""
    if not isinstance(term, Op):
        return isinstance(term, Var) and term.name == name
    first, *rest = degrees = [_degree(arg, name) for arg in term.args]
    if term.op in ("+", "-", "neg") or (term.op == "if" and not first):
        return max(degrees)
    if term.op == "*" or (term.op == "/" and not any(rest)):
        return sum(degrees)
    return 2 * any(degrees)


def compared(name: str, type_: Type, op: str, limit: Any) -> Demand:
    """`limit` is a value as the evaluator gives it."""
    if type_.kind in ("bool", "enum"):
        values = listed(type_)
        limit = values.index(limit) if limit in values else -1
    elif type_.kind == "datetime":
        limit *= SECONDS_PER_HOUR
    numerator, denominator = limit.as_integer_ratio()
    if numerator.bit_length() + denominator.bit_length() > _MOST_BITS:
        raise LeftOpen
    if denominator == 1:
        limit = numerator  # far quicker to compare than a Fraction
    low: Point
    high: Point
    bottom: Point
    top: Point
    if type_.kind == "real":
        low, high = (limit, 0), (limit, 0)
        below, above, bottom, top = (limit, -1), (limit, 1), (-math.inf, 0), (math.inf, 0)
    else:
        low, high = math.ceil(limit), math.floor(limit)
        below, above, bottom, top = low - 1, high + 1, -math.inf, math.inf
    if op == "==":
        return (((name, low, high),), ()) if low == high else NEVER
    if op == "!=":
        return (), (((((name, bottom, below),), ()), (((name, above, top),), ())),)
    if op[0] == "<":
        return ((name, bottom, below if op == "<" else high),), ()
    return ((name, above if op == ">" else low, top),), ()


def listed(type_: Type) -> Sequence[str | bool]:
    """The values of a bool or an enum."""
    return type_.values or (False, True)


def extent(name: str, type_: Type) -> tuple[Point, Point]:
    """The lowest and highest point of a variable's domain."""
    if type_.kind in ("bool", "enum"):
        return 0, len(listed(type_)) - 1
    ends = (-math.inf, math.inf)
    least, most = ((end, 0) for end in ends) if type_.kind == "real" else ends
    for _, low, high in _Reader({name: type_}).read(type_.domain(name), True)[0]:
        least, most = max(least, low), min(most, high)
    return least, most


def value_within(least: Point, most: Point, type_: Type) -> Any:
    """A value in this range, near zero, as the evaluator takes it."""
    if type_.kind == "real":
        whole = min(max(0, least[0] + least[1]), most[0] + most[1])
        return whole if least <= (whole, 0) <= most else Fraction(least[0] + most[0], 2)
    point = min(max(0, least), most)
    if type_.kind in ("bool", "enum"):
        return listed(type_)[point]
    return Fraction(point, SECONDS_PER_HOUR) if type_.kind == "datetime" else point
