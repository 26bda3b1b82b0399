"""The formula tree, and ways to build and walk it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from fractions import Fraction
from typing import Literal, TypeAlias

Operator = Literal[
    "and", "or", "not", "implies",
    "==", "!=", "<", "<=", ">", ">=", "in",
    "+", "-", "*", "/", "neg", "min", "max", "if", "old",
]  # fmt: skip
ORDERINGS = frozenset({"<", "<=", ">", ">="})
COMPARISONS = ORDERINGS | {"==", "!="}
MIRRORED: dict[str, Operator] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
OPPOSITE: dict[str, Operator] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}

# An enum's value is a str; a real is a Fraction; a datetime is naive and in UTC.
Value: TypeAlias = bool | int | Fraction | str | date | datetime
Case: TypeAlias = Mapping[str, Value]


@dataclass(frozen=True, slots=True)
class Node:
    span: tuple[int, int] | None = field(default=None, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Bool(Node):
    value: bool


@dataclass(frozen=True, slots=True)
class Number(Node):
    value: Fraction


@dataclass(frozen=True, slots=True)
class Moment(Node):
    value: date | datetime


@dataclass(frozen=True, slots=True)
class Label(Node):
    """One of an enum's values."""

    value: str


@dataclass(frozen=True, slots=True)
class Var(Node):
    name: str


@dataclass(frozen=True, slots=True)
class Op(Node):
    """`and or + - * min max` take two or more arguments; `in` takes the subject, then the list."""

    op: Operator
    args: tuple[Formula, ...]


Constant: TypeAlias = Bool | Number | Moment | Label
Formula: TypeAlias = Constant | Var | Op

TRUE = Bool(True)
FALSE = Bool(False)


def constant(value: Value) -> Constant:
    if isinstance(value, bool):
        return Bool(value)
    if isinstance(value, str):
        return Label(value)
    if isinstance(value, date):
        return Moment(value)
    return Number(Fraction(value))


def equals(name: str, value: Value) -> Formula:
    if isinstance(value, bool):
        return Var(name) if value else Op("not", (Var(name),))
    return Op("==", (Var(name), constant(value)))


def negate(formula: Formula) -> Formula:
    match formula:
        case Bool(value):
            return Bool(not value)
        case Op("not", (inner,)):
            return inner
    return Op("not", (formula,))


def all_of(formulas: Iterable[Formula]) -> Formula:
    return _joined("and", formulas, TRUE)


def any_of(formulas: Iterable[Formula]) -> Formula:
    return _joined("or", formulas, FALSE)


def _joined(op: Operator, formulas: Iterable[Formula], neutral: Bool) -> Formula:
    parts = []
    for formula in formulas:
        if not isinstance(formula, Bool):
            parts.append(formula)
        elif formula.value != neutral.value:
            return formula
    return Op(op, tuple(parts)) if len(parts) > 1 else parts[0] if parts else neutral


def implies(condition: Formula, conclusion: Formula) -> Formula:
    return conclusion if condition == TRUE else Op("implies", (condition, conclusion))


def conjuncts(formula: Formula) -> list[Formula]:
    if isinstance(formula, Op) and formula.op == "and":
        return [part for arg in formula.args for part in conjuncts(arg)]
    return [formula]


def walk(formula: Formula) -> Iterator[Formula]:
    """Every node, in reading order."""
    pending = [formula]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Op):
            pending.extend(reversed(node.args))


def variables_in(*formulas: Formula | None) -> list[str]:
    """Names in reading order, each once."""
    found: dict[str, None] = {}
    _collect(formulas, found)
    return list(found)


def _collect(formulas: Iterable[Formula | None], found: dict[str, None]) -> None:
    for formula in formulas:
        if isinstance(formula, Var):
            found[formula.name] = None
        elif isinstance(formula, Op):
            _collect(formula.args, found)


def rewrite(formula: Formula, change: Callable[[Formula], Formula | None]) -> Formula:
    """Replace, from the top down, each node for which `change` returns something."""
    if (changed := change(formula)) is not None:
        return changed
    if isinstance(formula, Op):
        return Op(formula.op, tuple(rewrite(arg, change) for arg in formula.args))
    return formula


def substitute(formula: Formula, terms: Mapping[str, Formula]) -> Formula:
    return rewrite(formula, lambda node: terms.get(node.name) if isinstance(node, Var) else None)


def as_comparison(formula: Formula) -> tuple[str, Operator, Constant] | None:
    """The parts of a formula that compares one variable with one constant, however it is spelt."""
    match formula:
        case Var(name):
            return name, "==", TRUE
        case Op("not", (inner,)) if found := as_comparison(inner):
            name, op, value = found
            if isinstance(value, Bool):
                return name, op, Bool(not value.value)
            return name, OPPOSITE[op], value
        case Op("==" | "!=" as op, (Var(name), Bool(value))):
            return name, "==", Bool(value == (op == "=="))
        case Op(op, (Var(name), Number() | Moment() | Label() as value)) if op in COMPARISONS:
            return name, op, value
        case Op(op, (Bool() | Number() | Moment() | Label() as value, Var() as variable)):
            return as_comparison(Op(MIRRORED[op], (variable, value))) if op in COMPARISONS else None
    return None


def pinned_by(formulas: Iterable[Formula]) -> dict[str, Value]:
    """The variables that these formulas set to one value outright."""
    found = (as_comparison(part) for formula in formulas for part in conjuncts(formula))
    return {name: value.value for name, op, value in filter(None, found) if op == "=="}
