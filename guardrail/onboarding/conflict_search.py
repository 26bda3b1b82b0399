"""The search for inputs that leave some rules no way to be met.

Z3 proposes a case in which the rules fail. Either no values of the outcomes can mend it, and the
case is an answer, or some change does. Then every case that the same change would mend is ruled
out at once, and Z3 is asked again. A change gives an outcome a term, such as `price * 0.9`, and
not just a number, or the search would never end.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from guardrail.logic.evaluator import evaluate, holds
from guardrail.logic.printer import to_text
from guardrail.logic.smtlib import lower
from guardrail.logic.tree import (
    COMPARISONS,
    FALSE,
    TRUE,
    Case,
    Formula,
    Op,
    Value,
    Var,
    all_of,
    any_of,
    constant,
    equals,
    implies,
    negate,
    substitute,
    variables_in,
    walk,
)
from guardrail.logic.types import INT
from guardrail.logic.values import Type
from guardrail.policy.dependencies import Part, formulas, names_in
from guardrail.solver.engine import Budget, OutOfBudget
from guardrail.solver.session import Session, Solver

MOST_ROUNDS = 500
_NEAREST = 6  # how many of the terms that an outcome is compared with are tried for it
_ONE = constant(1)


def fixing(case: Case) -> list[Formula]:
    return [equals(name, value) for name, value in case.items()]


def needed(session: Session, impossible: Sequence[Formula], case: Case) -> dict[str, Value]:
    """As little of the case as still makes the formulas impossible."""
    values = list(case.items())
    return dict(values[index] for index in session.conflict(impossible, fixing(case)))


class Workbench:
    """A solver with room for variables of its own. For one thread."""

    def __init__(self, types: Mapping[str, Type], budget: Budget | None = None) -> None:
        self.types = dict(types)
        self.solver = Solver(self.types, budget)
        self._floors: dict[str, Formula] = {}

    def fits(self, name: str, term: Formula) -> bool:
        """Whether the term is whole wherever the variable must be."""
        whole = self.types[name].kind in ("int", "date")
        return not whole or lower(term, self.types).sort == "Int"

    def within_range(self, name: str, term: Formula) -> Formula:
        return substitute(self.types[name].domain(name), {name: term})

    def assigned(self, part: Part, name: str) -> Formula | None:
        """The term that this part gives the outcome, if it gives one."""
        term: Formula | None = None
        match part.conclusion:
            case Var():
                term = TRUE
            case Op("not", (Var(),)):
                term = FALSE
            case Op("==", (left, right)) if Var(name) in (left, right):
                term = right if left == Var(name) else left
        if term is None or name in variables_in(term, part.condition):
            return None
        return term if self.fits(name, term) else None

    def failure(self, name: str, parts: Sequence[Part]) -> Formula:
        """The parts fail, even though the outcome has a value that one of them assigns, if any."""
        pins = [(part.condition, t) for part in parts if (t := self.assigned(part, name))]
        obeyed = (
            all_of([when, any_of([Op("==", (Var(name), t)), negate(self.within_range(name, t))])])
            for when, t in pins
        )
        forced = implies(any_of(when for when, _ in pins), any_of(obeyed))
        return all_of([negate(all_of(formulas(parts))), forced])

    def unmet(self, name: str, parts: Sequence[Part], case: Case) -> tuple[Formula, Formula]:
        """Where no value of the outcome meets the parts, as in `case`; and everywhere else."""
        demands = all_of([self.types[name].domain(name), *formulas(parts)])
        terms = self._terms(name, parts, dict(case), {})
        met = any_of(substitute(demands, {name: term}) for term in terms)
        return self._defined(negate(met)), self._defined(met)

    def refused(
        self, session: Session, given: Sequence[Formula], parts: Sequence[Part], inputs: list[str]
    ) -> dict[str, Value] | None:
        """Values of `inputs` that `given` allows, and for which nothing else can meet the parts."""
        rules, names = formulas(parts), list(dict.fromkeys([*inputs, *names_in(parts)]))
        sought = [*given, negate(all_of(rules))]
        for _ in range(MOST_ROUNDS):
            if (case := session.any_case(sought, names)) is None:
                return None
            found = {name: case[name] for name in inputs}
            if not session.possible([*rules, *fixing(found)]):
                plain = session.example(sought, inputs) or found
                return found if session.possible([*rules, *fixing(plain)]) else plain
            sought.append(self.unmended(session, parts, case, found)[0])
        raise OutOfBudget(f"the search did not end within {MOST_ROUNDS} rounds")

    def unmended(
        self, session: Session, parts: Sequence[Part], case: Case, inputs: Collection[str]
    ) -> tuple[Formula, list[str]]:
        """Mend a case. Returns "that change would not do", and the outcomes that it changes."""
        names = names_in(parts)
        fixed = [*formulas(parts), *(equals(name, case[name]) for name in inputs)]
        kept = [equals(n, case[n]) for n in case if n in names and n not in inputs]
        while (mended := session.any_case([*fixed, *kept], names)) is None:
            blamed = session.conflict(fixed, kept)
            kept = [formula for index, formula in enumerate(kept) if index not in blamed]
        changed = [n for n in case if n in mended and mended[n] != case[n]]
        change: dict[str, Formula] = {name: constant(mended[name]) for name in changed}
        for name in changed:
            if self.types[name].kind not in ("bool", "enum"):
                own = [part for part in parts if name in part.variables]
                change[name] = self._generalized(name, own, mended, change)
        demands = all_of([*formulas(parts), *(self.types[name].domain(name) for name in changed)])
        return self._defined(negate(substitute(demands, change))), changed

    def _generalized(
        self, name: str, parts: Sequence[Part], case: dict[str, Any], change: dict[str, Formula]
    ) -> Formula:
        """A term that serves as well as the outcome's value in `case`, which then takes it."""
        demands = all_of([self.types[name].domain(name), *formulas(parts)])
        for term in self._terms(name, parts, case, change):
            value: Any = evaluate(term, case)
            if holds(demands, {**case, name: value}):
                case[name] = value
                return term
        return change[name]

    def _terms(
        self, name: str, parts: Sequence[Part], case: dict[str, Any], change: dict[str, Formula]
    ) -> Iterator[Formula]:
        """Values worth trying: the ends of its range, and around what it is compared with."""
        type_ = self.types[name]
        if type_.kind in ("bool", "enum"):
            yield from map(constant, type_.values or (False, True))
            return
        yield from (constant(end) for end in (type_.min, type_.max) if end is not None)
        roots = [substitute(root, change) for root in dict.fromkeys(_roots(name, parts, case))]
        roots.sort(key=lambda root: abs(_number(root, case) - _number(Var(name), case)))
        roots = [self._rounded(name, root, case) for root in roots[:_NEAREST]]
        yield from roots
        yield from (Op(op, (root, _ONE)) for root in roots for op in ("+", "-"))
        if type_.kind in ("real", "datetime"):
            ends = [constant(end) for end in (type_.min, type_.max) if end is not None]
            pairs = combinations([*roots, *ends], 2)
            yield from (Op("/", (Op("+", pair), constant(2))) for pair in pairs)

    def _rounded(self, name: str, term: Formula, case: dict[str, Any]) -> Formula:
        if self.fits(name, term):
            return term
        floor = f"floor:{to_text(term)}"
        self.types[floor], self._floors[floor] = INT, term
        case[floor] = math.floor(_number(term, case))
        return Var(floor)

    def _defined(self, formula: Formula) -> Formula:
        return all_of([formula, self._meanings(formula)])

    def _meanings(self, formula: Formula) -> Formula:
        """What the rounded terms in a formula stand for."""
        meanings: list[Formula] = []
        for name in variables_in(formula):
            if (term := self._floors.get(name)) is not None:
                below = Op("<", (term, Op("+", (Var(name), _ONE))))
                meanings += [Op("<=", (Var(name), term)), below, self._meanings(term)]
        return all_of(meanings)


def twin(name: str) -> str:
    """The name of a variable in a second copy of the rules."""
    return f"twin:{name}"


def _number(term: Formula, case: Case) -> Fraction:
    return Fraction(evaluate(term, case) or 0)


def _roots(name: str, parts: Sequence[Part], case: Case) -> Iterator[Formula]:
    """For each comparison, the term at which the variable makes its two sides equal."""
    for node in (node for part in parts for node in walk(part.formula)):
        if not isinstance(node, Op) or (node.op not in COMPARISONS and node.op != "in"):
            continue
        for other in node.args[1:]:
            sides = (node.args[0], other)
            if name not in variables_in(*sides) or isinstance(evaluate(other, case), bool | str):
                continue
            free = [side for side in sides if name not in variables_in(side)]
            if free and Var(name) in sides:
                yield free[0]
                continue
            gap = Op("-", sides)
            if slope := _number(gap, {**case, name: 2}) - _number(gap, {**case, name: 1}):
                at_one = substitute(gap, {name: _ONE})
                yield Op("-", (_ONE, Op("/", (at_one, constant(slope)))))
