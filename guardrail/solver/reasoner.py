"""Questions about a policy."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from guardrail.logic.tree import Formula, Value, all_of, constant, equals, negate, substitute
from guardrail.policy.collector import collector_paused
from guardrail.policy.theory import Constraint, Theory
from guardrail.solver.engine import Budget
from guardrail.solver.session import Session, Solver
from guardrail.solver.slicing import Slice, Slicer

_WITNESS_ROUNDS = 40


class Undetermined(Exception):
    """The search for a witness neither found one nor ruled one out."""


@dataclass(frozen=True)
class Proof:
    """A minimal set of rules and premises."""

    constraints: list[Constraint]
    premises: list[int]  # indexes into the premises that were offered


class Reasoner:
    """Safe to share between threads. Without `forward`, Z3 answers everything: for comparison."""

    def __init__(
        self, theory: Theory, budget: Budget | None = None, *, forward: bool = True
    ) -> None:
        self.theory = theory
        self.solver = Solver(theory.types, budget, forward=forward)
        self._slicer: Slicer | None = None
        self._lock = threading.Lock()

    def slice(self, names: Iterable[str]) -> Slice:
        with self._lock:
            if self._slicer is None:
                with collector_paused():
                    self._slicer = Slicer(self.theory, self.solver)
        return self._slicer.about(frozenset(names))

    @contextmanager
    def about(self, names: Iterable[str]) -> Iterator[Inquiry]:
        """Name every variable that the questions will mention."""
        part = self.slice(names)
        with self.solver.session() as session:
            yield Inquiry(self.theory, part, session)


class Inquiry:
    """Every answer takes the whole policy as given. Any method may raise OutOfBudget."""

    def __init__(self, theory: Theory, part: Slice, session: Session) -> None:
        self.theory, self.slice, self.session = theory, part, session
        self.rules, self._rules = list(part.constraints.values()), session.include(part.goals)
        self.inputs = [name for name in part.variables if name not in theory.outcomes]

    def possible(self, *formulas: Formula) -> bool:
        return self.session.possible(formulas, self._rules)

    def example(self, formulas: Sequence[Formula], names: Iterable[str]) -> dict[str, Value] | None:
        """Inputs come first, since the outcomes follow from them.

        A name outside the slice is left out: any value for it might break a rule that is not here.
        """
        within = (name for name in names if name in self.slice.variables)
        ordered = sorted(within, key=lambda name: name in self.theory.outcomes)
        return self.session.example([*formulas, *self.rules], ordered)

    def only_value(self, formulas: Sequence[Formula], name: str) -> Value | None:
        return self.session.only_value([*formulas, *self.rules], name)

    def proof(self, fixed: Sequence[Formula], premises: Sequence[Formula] = ()) -> Proof:
        """Why `fixed` is impossible. A rule is cited in preference to an `otherwise`."""
        constraints = self.slice.constraints
        citable = [c for c in reversed(constraints) if c.kind != "definition"]
        hidden = [formula for c, formula in constraints.items() if c.kind == "definition"]
        optional = [*(constraints[c] for c in citable), *premises]
        needed = self.session.conflict([*fixed, *hidden], optional)
        return Proof(
            [citable[index] for index in reversed(needed) if index < len(citable)],
            [index - len(citable) for index in needed if index >= len(citable)],
        )

    def witness(
        self,
        given: Sequence[Formula],
        possible: Formula,
        impossible: Formula,
        inputs: Sequence[str],
    ) -> list[Formula] | None:
        """Values of `inputs` that allow one formula and not the other. May raise Undetermined."""
        names = [*inputs, *self.slice.variables]
        rival_holds = all_of([*given, impossible, *self.rules])
        excluded: list[Formula] = []
        for _ in range(_WITNESS_ROUNDS):
            case = self.example([*given, possible, *excluded], names)
            if case is None:
                return None
            fixed = [equals(name, case[name]) for name in inputs]
            rival = self.example([*given, *fixed, impossible], names)
            if rival is None:
                return fixed
            # Rule out, at once, all inputs for which the same change would give a rival.
            change = {name: constant(value) for name, value in rival.items() if value != case[name]}
            excluded.append(negate(substitute(rival_holds, change)))
        raise Undetermined
