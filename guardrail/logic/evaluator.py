"""The value of a formula in a case, without a solver. It is the oracle that Z3 is held to."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from datetime import date
from fractions import Fraction
from typing import Any

from guardrail.logic.tree import Case, Formula, Op, Value, Var
from guardrail.logic.values import magnitude

Scalar = bool | int | Fraction | str

_STRICT: dict[str, Callable[..., Any]] = {
    "not": operator.not_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda subject, *choices: subject in choices,
    "+": lambda *terms: sum(terms),
    "-": lambda first, *rest: first - sum(rest),
    "*": lambda *factors: math.prod(factors),
    "/": lambda top, bottom: Fraction(top) / bottom if bottom else None,
    "neg": operator.neg,
    "min": min,
    "max": max,
    "old": lambda _: None,  # has no value until it is replaced by the earlier state's
}


def holds(formula: Formula, case: Case) -> bool | None:
    """None when the case leaves out a variable that matters."""
    value = evaluate(formula, case)
    return None if value is None else bool(value)


def evaluate(formula: Formula, case: Case) -> Scalar | None:
    """Dates come back as their magnitude. None means unknown."""
    if isinstance(formula, Var):
        return _scalar(case.get(formula.name))
    if not isinstance(formula, Op):
        return _scalar(formula.value)
    args = formula.args
    match formula.op:
        case "and":
            return _settled_by(False, args, case)
        case "or":
            return _settled_by(True, args, case)
        case "implies":
            if (condition := evaluate(args[0], case)) is False:
                return True
            then = evaluate(args[1], case)
            return then if then or condition else None
        case "if":
            condition = evaluate(args[0], case)
            return None if condition is None else evaluate(args[1 if condition else 2], case)
    values = [evaluate(arg, case) for arg in args]
    for value in values:
        if value is None:
            return None
    result: Scalar | None = _STRICT[formula.op](*values)
    return result


def _scalar(value: Value | None) -> Scalar | None:
    return magnitude(value) if isinstance(value, date) else value


def _settled_by(decisive: bool, args: tuple[Formula, ...], case: Case) -> bool | None:
    result: bool | None = not decisive
    for arg in args:
        value = evaluate(arg, case)
        if value is decisive:
            return decisive
        if value is None:
            result = None
    return result
