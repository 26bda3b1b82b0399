"""What follows from some known values.

Rules are first run forwards. Once every rule in the slice is met by values that were all forced,
the evaluator's answers are the solver's. Whatever that leaves open goes to the solver.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from guardrail.logic.evaluator import Scalar, evaluate, holds
from guardrail.logic.tree import (
    Case,
    Formula,
    Op,
    Value,
    Var,
    conjuncts,
    constant,
    equals,
    negate,
    variables_in,
)
from guardrail.logic.values import Type, from_magnitude, magnitude
from guardrail.policy.theory import Constraint
from guardrail.solver.reasoner import Reasoner

_CONNECTIVES = ("and", "or", "not", "implies")


class Impossible(Exception):
    """The values cannot all be true. The text is a sentence."""

    def __init__(self, text: str, constraints: Sequence[Constraint] = ()) -> None:
        super().__init__(text)
        self.constraints = constraints


@dataclass(frozen=True)
class _Step:
    constraint: Constraint
    condition: Formula
    conclusions: list[Formula]


def fits(value: Value, type_: Type) -> bool:
    """`min` and `max` admit it."""
    low, high = type_.min, type_.max
    return (low is None or low <= value) and (high is None or value <= high)  # type: ignore[operator]


def exact(scalar: Scalar | None, type_: Type) -> Value | None:
    """The evaluator's result as a value of the type, if it is one."""
    if isinstance(scalar, str):
        return scalar if scalar in type_.values else None
    if scalar is None or isinstance(scalar, bool):
        return scalar
    try:
        value = from_magnitude(scalar, type_.kind)
    except OverflowError:
        return None
    return value if magnitude(value) == scalar else None


class Inferrer:
    """Safe to share between threads."""

    def __init__(self, reasoner: Reasoner) -> None:
        self.reasoner, self.theory = reasoner, reasoner.theory
        self._steps = lru_cache(maxsize=256)(self._plan)

    def of(self, known: Case, about: frozenset[str]) -> Inference:
        """`about` names all that will be asked. Raises Impossible or OutOfBudget."""
        for name, value in known.items():
            if not fits(value, self.theory.types[name]):
                said = self.theory.policy.variables.english.value(name, value)
                raise Impossible(f"It cannot be that {said}: that is outside its range.")
        names = about.union(known)
        return Inference(self.reasoner, known, names, self._steps(names))

    def _plan(self, names: frozenset[str]) -> list[_Step]:
        steps = []
        for constraint, formula in self.reasoner.slice(names).constraints.items():
            condition = constraint.condition
            parts = [
                part.args[1]
                if isinstance(part, Op) and part.op == "implies" and part.args[0] is condition
                else part
                for part in conjuncts(formula)
            ]
            steps.append(_Step(constraint, condition, parts))
        return steps


class Inference:
    """Any method may raise OutOfBudget."""

    def __init__(
        self, reasoner: Reasoner, known: Case, names: frozenset[str], steps: list[_Step]
    ) -> None:
        self._reasoner, self._theory = reasoner, reasoner.theory
        self._known, self._names = known, names
        self.values = dict(known)  # with the outcomes that the rules force
        self._forced_by: dict[str, Constraint] = {}
        if not self._run(steps):
            self._require_possible()

    def truth(self, formula: Formula) -> bool | None:
        """True if it is entailed, False if its denial is, and otherwise None."""
        if (value := holds(formula, self.values)) is not None:
            return value
        given = self._given()
        with self._reasoner.about(self._names) as inquiry:
            if not inquiry.possible(*given, formula):
                return False
            return None if inquiry.possible(*given, negate(formula)) else True

    def value(self, term: Formula, type_: Type) -> Value | None:
        """The term's one value, if it has just one."""
        if (scalar := evaluate(term, self.values)) is not None:
            return exact(scalar, type_)
        given = self._given()
        with self._reasoner.about(self._names) as inquiry:
            case = inquiry.example(given, variables_in(term))
            value = exact(evaluate(term, case or {}), type_)
            if value is None or inquiry.possible(*given, Op("!=", (term, constant(value)))):
                return None
        return value

    def grounds(self, formula: Formula, names: Iterable[str], truth: bool) -> list[Constraint]:
        """The rules that give the formula, which mentions `names`, its truth."""
        found: dict[Constraint, None] = {}
        pending = [name for name in names if name in self._theory.outcomes]
        if any(name not in self.values for name in pending):
            with self._reasoner.about(self._names) as inquiry:
                denial = negate(formula) if truth else formula
                return inquiry.proof([*self._given(), denial]).constraints
        for name in pending:  # grows as it is read
            if (constraint := self._forced_by.get(name)) and constraint not in found:
                found[constraint] = None
                pending += constraint.variables
        return [constraint for constraint in found if constraint.kind != "definition"]

    def missing(self, *formulas: Formula) -> list[str]:
        """The unknown inputs that bear on the formulas or, failing those, the open outcomes."""
        pending = [name for formula in formulas for name in self._open_in(formula)]
        found: dict[str, None] = {}
        for name in pending:  # grows as it is read
            if name not in found:
                found[name] = None
                for constraint in self._theory.deciding.get(name, []):
                    if holds(constraint.condition, self.values) is not False:
                        pending += self._open_in(constraint.condition)
                        pending += self._open_in(constraint.conclusion)
        inputs = [name for name in found if name not in self._theory.outcomes]
        return inputs or [name for name in found if name in self._theory.policy.variables]

    def _open_in(self, formula: Formula) -> list[str]:
        if evaluate(formula, self.values) is not None:
            return []
        if isinstance(formula, Op) and formula.op in _CONNECTIVES:
            return [name for arg in formula.args for name in self._open_in(arg)]
        return [name for name in variables_in(formula) if name not in self.values]

    def _given(self) -> list[Formula]:
        return [equals(name, value) for name, value in self._known.items()]

    def _run(self, steps: list[_Step]) -> bool:
        """Whether every rule is now met, whatever the unknown variables are."""
        values, progress = self.values, -1
        while steps and progress < len(values):
            progress = len(values)
            steps = [step for step in steps if not self._meet(step)]
        return not steps

    def _meet(self, step: _Step) -> bool:
        applies = evaluate(step.condition, self.values)
        if applies is False:
            return True
        if applies:
            return all([self._force(part, step.constraint) for part in step.conclusions])  # noqa: C419
        return all(evaluate(part, self.values) for part in step.conclusions)

    def _force(self, conclusion: Formula, constraint: Constraint) -> bool:
        """Take the value that a conclusion leaves no choice about. Whether it now holds."""
        values: Mapping[str, Value] = self.values
        scalar: Scalar | None
        match conclusion:
            case Op("==", (Var(name), term)) if name not in values:
                scalar = evaluate(term, values)
            case Var(name) if name not in values:
                scalar = True
            case Op("not", (Var(name),)) if name not in values:
                scalar = False
            case Op("==", (term, Var(name))) if name not in values:
                scalar = evaluate(term, values)
            case _:
                return evaluate(conclusion, values) is True
        type_ = self._theory.types[name]
        value = exact(scalar, type_)
        if value is None or not fits(value, type_):
            return False
        self.values[name], self._forced_by[name] = value, constraint
        return True

    def _require_possible(self) -> None:
        given = self._given()
        with self._reasoner.about(self._names) as inquiry:
            if inquiry.possible(*given):
                return
            proof = inquiry.proof([], given)
        say = self._theory.policy.variables.english.say
        blamed = " and ".join(say(given[index]) for index in proof.premises)
        text = f"The rules leave no case in which {blamed}." if blamed else "The rules conflict."
        raise Impossible(text, proof.constraints)
