"""What a match says, as a formula."""

from __future__ import annotations

import operator
from datetime import date, datetime
from fractions import Fraction

from guardrail.english.quantities import Quantity
from guardrail.logic.tree import OPPOSITE, Formula, Op, Var, all_of, constant, equals, negate
from guardrail.translation.embedded.concepts import Concept
from guardrail.translation.embedded.matching import Match
from guardrail.translation.embedded.words import Word

_HOLDS = {
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def formula(match: Match, exact: bool = False) -> Formula | None:
    """None if its number is not one that can be used.

    What is claimed must be `exact`. The checks widen any other number to all that it may mean.
    """
    concept = match.concept
    if match.amount and match.amount.quantity:
        return _comparison(match, match.amount, match.amount.quantity, exact)
    if concept.variable.type.kind in ("date", "datetime"):
        return None
    if concept.measured:  # "there is a fee", "it is free"
        return Op("==" if match.negative else ">", (Var(concept.name), constant(0)))
    said = equals(concept.name, concept.value or True)
    return negate(said) if match.negative else said


def meets(said: Word, threshold: Word) -> bool | None:
    """Whether a number in the text is within the bound that a variable's description gives."""
    assert said.quantity is not None and threshold.quantity is not None
    edge, values = threshold.quantity.value, said.quantity.within(threshold.quantity.unit)
    if values is None or isinstance(edge, date):
        return None
    same = values.exact and values.low == edge
    if said.op != "==" or threshold.op == "==":
        return {threshold.op: True, OPPOSITE[threshold.op]: False}.get(said.op) if same else None
    held = {_HOLDS[threshold.op](value, edge) for value in (values.low, values.high)}
    return held.pop() if len(held) == 1 else None


def _comparison(match: Match, amount: Word, quantity: Quantity, exact: bool) -> Formula | None:
    if quantity.ambiguous or (amount.rough and exact):
        return None
    op = OPPOSITE[amount.op] if match.negative and amount.op != "==" else amount.op
    ends = _ends(match.concept, quantity)
    if ends is None:
        return None
    (low, high), variable = ends, Var(match.concept.name)
    if low != high and (match.negative or (exact and quantity.upto is None)):
        return None
    if op == "==" and low != high:
        return all_of([Op(">=", (variable, constant(low))), Op("<=", (variable, constant(high)))])
    said = Op(op, (variable, constant(high if op in ("<", "<=") else low)))
    return negate(said) if match.negative and op == "==" else said


def _ends(concept: Concept, quantity: Quantity) -> tuple[Fraction | date, Fraction | date] | None:
    value = quantity.value
    if isinstance(value, datetime) and concept.variable.type.kind == "date":
        value = value.date()
    if isinstance(value, date):
        return value, value
    values = quantity.within(concept.unit)
    return (values.low, values.high) if values else None
