"""Questions about formulas. Every variable is held to its type's domain.

The answers depend on the formulas alone, not on what was asked before, nor on whether forward
evaluation or Z3 gave them: the same check gives the same evidence in any thread, process or order.
"""

from __future__ import annotations

import operator
import time
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from fractions import Fraction
from functools import cache
from itertools import accumulate
from queue import Empty, LifoQueue
from typing import TYPE_CHECKING

from guardrail.errors import UnavailableError
from guardrail.logic.evaluator import holds
from guardrail.logic.tree import (
    Bool,
    Formula,
    Label,
    Moment,
    Op,
    Operator,
    Value,
    Var,
    as_comparison,
    constant,
    equals,
    negate,
    pinned_by,
    variables_in,
    walk,
)
from guardrail.logic.values import SECONDS_PER_HOUR, Type, from_magnitude, magnitude
from guardrail.solver.engine import Budget, OutOfBudget
from guardrail.solver.forward import Box, Forward
from guardrail.solver.ranges import Goal, LeftOpen, goal_of

if TYPE_CHECKING:
    from guardrail.solver.smt import Engine, Switch

# Terms are freed only with their context, so replacing it now and then keeps memory flat.
_SESSIONS_PER_ENGINE = 500
_REMEMBERED = 8
_MOST_LEFT_OPEN = 3  # then the rest of a session's questions go straight to Z3
_STEPS: dict[str, tuple[int | Fraction, ...]] = {
    "real": (1, *(Fraction(1, 10**places) for places in (2, 4, 6, 9))),
    "datetime": (1, Fraction(1, 60), Fraction(1, SECONDS_PER_HOUR)),
}
_SOME_DAY = datetime(2026, 1, 1)


class Solver:
    """Safe to share between threads: a session that needs Z3 borrows a context of its own.

    With `forward`, Z3 is asked, and loaded, only for what evaluating the formulas leaves open.
    """

    def __init__(
        self, types: Mapping[str, Type], budget: Budget | None = None, *, forward: bool = False
    ) -> None:
        self.types, self.budget, self.forward = types, budget or Budget(), forward
        self.extents: Box = {}
        self.domain = cache(lambda name: types[name].domain(name))
        self._idle: LifoQueue[Engine] = LifoQueue()

    def goal(self, formula: Formula) -> Goal:
        if self.forward:
            return goal_of(formula, self.types)
        return Goal(formula, variables_in(formula), None, [])

    def session(self) -> Session:
        """Keep a session to related questions: each formula in it slows the later ones."""
        return Session(self)

    def borrow(self) -> Engine:
        from guardrail.solver.smt import Engine

        try:
            engine = self._idle.get_nowait()
        except Empty:
            engine = Engine(self.types, self.budget)
        engine.push()
        return engine

    def give_back(self, engine: Engine, in_doubt: bool) -> None:
        engine.uses += 1
        if in_doubt or engine.uses > _SESSIONS_PER_ENGINE:
            engine.close()
        else:
            engine.pop()
            self._idle.put(engine)


class Session:
    """A context manager. Any method may raise OutOfBudget.

    Within it, a set of formulas is an int with one bit for each.
    """

    def __init__(self, solver: Solver) -> None:
        self._solver, self._types = solver, solver.types
        self._deadline = time.monotonic() + solver.budget.seconds
        self._goals: list[Goal] = []
        # By identity, since hashing a tree for every query would cost more than the query.
        self._bits: dict[int, int] = {}
        self._forward = Forward(solver.types, solver.budget.steps, solver.extents)
        self._patience = _MOST_LEFT_OPEN * solver.forward
        self._engine: Engine | None = None
        self._switches: dict[int, Switch] = {}
        self._declared: set[str] = set()
        # Recent answers settle many later questions: a part of what is possible is possible too.
        self._possible: deque[int] = deque(maxlen=_REMEMBERED)
        self._cores: deque[int] = deque(maxlen=_REMEMBERED)

    def __enter__(self) -> Session:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if self._engine:
            self._solver.give_back(self._engine, in_doubt=error is not None)

    def include(self, goals: Sequence[Goal]) -> int:
        """Take formulas that were read once for many sessions. Gives their set."""
        start = len(self._goals)
        self._goals += goals
        self._bits |= {id(goal.formula): 1 << index for index, goal in enumerate(goals, start)}
        return (1 << len(self._goals)) - (1 << start)

    def possible(self, formulas: Iterable[Formula], included: int = 0) -> bool:
        return self._core(self._chosen(formulas) | included) is None

    def conflict(self, fixed: Sequence[Formula], optional: Sequence[Formula]) -> list[int]:
        """Indexes of a minimal part of `optional` that cannot hold with `fixed`.

        All of them together must be impossible. Earlier ones are the first to be left out.
        """
        kept, _ = self._chosen(fixed), self._chosen(optional)
        bits = [self._bits[id(formula)] for formula in optional]
        later = [*accumulate(reversed(bits), operator.or_, initial=0)]
        if (core := self._core(kept | later.pop())) is None:
            raise ValueError("these formulas do not conflict")
        needed: list[int] = []
        for index, (bit, rest) in enumerate(zip(bits, reversed(later), strict=True)):
            if bit & core:
                if (smaller := self._core(kept | rest)) is None:
                    needed.append(index)
                    kept |= bit
                else:
                    core = smaller
        return needed

    def example(self, formulas: Sequence[Formula], names: Iterable[str]) -> dict[str, Value] | None:
        """Values for `names` in a case where the formulas hold, as the evaluator confirms.

        Each in turn takes its plainest value: false, an enum's first, or the number nearest the
        first one that the formulas compare it with.
        """
        names = list(dict.fromkeys(names))
        chosen, bits = list(formulas), self._chosen(formulas)
        if self._core(bits) is not None:
            return None
        pinned = pinned_by(formulas) if self._engine else {}  # `forced` knows these and more
        for name in names:
            if name not in pinned and self._forward.forced(bits, name) is None:
                chosen.append(equals(name, self._plainest(name, chosen, formulas)))
                bits |= self._chosen(chosen[-1:])
        mentioned = [name for formula in chosen for name in self._variables(formula)]
        case = self.any_case(chosen, list(dict.fromkeys(mentioned + names))) or {}
        domains = map(self._solver.domain, case)
        if not all(holds(formula, case) for formula in (*chosen, *domains)):
            raise UnavailableError("the evaluator does not confirm the solver's case")
        return {name: case[name] for name in names}

    def any_case(
        self, formulas: Sequence[Formula], names: Sequence[str]
    ) -> dict[str, Value] | None:
        """Quicker than `example`, but whichever case Z3 finds: for searching, not for showing."""
        found = self._check(self._chosen(formulas), names)
        return found.values(names) if found else None

    def only_value(self, formulas: Sequence[Formula], name: str) -> Value | None:
        """The variable's value, if the formulas leave it exactly one."""
        chosen = self._chosen(formulas)
        if (value := self._forward.forced(chosen, name)) is not None:
            return value if self._core(chosen) is None else None
        if (case := self.any_case(formulas, [name])) is None:
            return None
        return None if self.possible([*formulas, negate(equals(name, case[name]))]) else case[name]

    def _variables(self, formula: Formula) -> list[str]:
        return self._goals[self._bits[id(formula)].bit_length() - 1].variables

    def _chosen(self, formulas: Iterable[Formula]) -> int:
        chosen, bits = 0, self._bits
        for formula in formulas:
            if not (bit := bits.get(id(formula))):
                goal = self._solver.goal(formula)
                bit = bits[id(formula)] = 1 << len(self._goals)
                self._goals.append(goal)
            chosen |= bit
        return chosen

    def _core(self, chosen: int) -> int | None:
        """Some of the formulas that cannot all hold, or None if all of them can."""
        for known in self._possible:
            if chosen & known == chosen:
                return None
        for core in self._cores:
            if core & chosen == core:
                return core
        return None if self._check(chosen) else self._cores[-1]

    def _check(self, chosen: int, names: Sequence[str] = ()) -> Forward | Engine | None:
        """Whichever found a case, which has values for `names`. None if there is no case."""
        if time.monotonic() > self._deadline:
            seconds = self._solver.budget.seconds
            raise OutOfBudget(f"the solver ran out of its budget of {seconds:g} seconds")
        found: Forward | Engine | None = None
        if self._patience:
            try:
                core, found = self._forward.check(self._goals, chosen, names), self._forward
            except LeftOpen:
                self._patience -= 1
        if found is None:
            found = self._engine = self._engine or self._solver.borrow()
            core = self._ask(found, chosen, names)
        if core is None:
            self._possible.append(chosen)
            return found
        self._cores.append(core)
        return None

    def _ask(self, engine: Engine, chosen: int, names: Sequence[str]) -> int | None:
        indexes = [index for index, bit in enumerate(f"{chosen:b}"[::-1]) if bit == "1"]
        fresh = [index for index in indexes if index not in self._switches]
        for name in (*names, *(n for index in fresh for n in self._goals[index].variables)):
            if name not in self._declared:
                self._declared.add(name)
                engine.declare(name)
        self._switches |= {index: engine.add(self._goals[index].formula) for index in fresh}
        if engine.check([self._switches[index] for index in indexes]):
            return None
        core = engine.core()
        return sum(1 << index for index in indexes if self._switches[index].id in core)

    def _plainest(self, name: str, formulas: Sequence[Formula], asked: Sequence[Formula]) -> Value:
        type_ = self._types[name]
        if type_.kind in ("bool", "enum"):
            choices: Sequence[Value] = type_.values or (False, True)
            fitting = (v for v in choices[:-1] if self.possible([*formulas, equals(name, v)]))
            return next(fitting, choices[-1])
        anchor = self._anchor(name, asked)
        if self.possible([*formulas, equals(name, anchor)]):
            return anchor
        if (value := self.only_value(formulas, name)) is not None:
            return value
        for step in _STEPS.get(type_.kind, (1,)):
            if (value := self._nearest(name, formulas, anchor, step)) is not None:
                return value
        # A real such as 1/3 or 2/3 has no plainest value. Only here may the two engines differ.
        return (self.any_case(formulas, [name]) or {})[name]

    def _anchor(self, name: str, formulas: Sequence[Formula]) -> Value:
        kind = self._types[name].kind
        nodes = (
            n for formula in formulas if name in self._variables(formula) for n in walk(formula)
        )
        for subject, _, limit in filter(None, map(as_comparison, nodes)):
            if subject == name and not isinstance(limit, Bool | Label):
                return from_magnitude(magnitude(limit.value), kind)
        if kind in ("int", "real"):
            return 0
        days = (n.value for formula in formulas for n in walk(formula) if isinstance(n, Moment))
        like = datetime if kind == "datetime" else date
        fallback = _SOME_DAY if kind == "datetime" else _SOME_DAY.date()
        return next((day for day in days if type(day) is like), fallback)

    def _nearest(
        self, name: str, formulas: Sequence[Formula], anchor: Value, step: int | Fraction
    ) -> Value | None:
        start = magnitude(anchor)

        def beside(op: Operator, steps: int) -> Formula:
            return Op(op, (Var(name), constant(start + steps * step)))

        def within(steps: int) -> bool:
            return self.possible([*formulas, beside(">=", -steps), beside("<=", steps)])

        short, enough = 0, 1
        while not within(enough):
            short, enough = enough, enough * 4
        while enough - short > 1:
            middle = (short + enough) // 2
            short, enough = (short, middle) if within(middle) else (middle, enough)
        for steps in (enough, -enough):
            if case := self.any_case([*formulas, beside("==", steps)], [name]):
                return case[name]
        return None
