"""One Z3 context, driven through the C API.

z3py's wrappers cost more than the solving does, and the garbage collector frees their terms from
any thread. Here terms are raw pointers that live exactly as long as the context.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import z3

from guardrail.logic.smtlib import Term, lower
from guardrail.logic.tree import Formula, Value, Var
from guardrail.logic.values import SECONDS_PER_HOUR, Type, from_magnitude
from guardrail.solver.engine import Budget, OutOfBudget

_MOST_DIGITS = 1000  # Python refuses to read or write one of a few thousand
_LISTED = {
    "and": z3.Z3_mk_and, "or": z3.Z3_mk_or, "distinct": z3.Z3_mk_distinct,
    "+": z3.Z3_mk_add, "-": z3.Z3_mk_sub, "*": z3.Z3_mk_mul,
}  # fmt: skip
_FIXED = {
    "not": z3.Z3_mk_not, "=>": z3.Z3_mk_implies, "=": z3.Z3_mk_eq, "ite": z3.Z3_mk_ite,
    "<": z3.Z3_mk_lt, "<=": z3.Z3_mk_le, ">": z3.Z3_mk_gt, ">=": z3.Z3_mk_ge,
    "/": z3.Z3_mk_div, "to_real": z3.Z3_mk_int2real,
}  # fmt: skip


@dataclass(frozen=True)
class Switch:
    """A formula that holds only in the queries that name its literal."""

    literal: Any
    guarded: Any
    id: int


class Engine:
    """Not safe to share: one thread at a time."""

    def __init__(self, types: Mapping[str, Type], budget: Budget) -> None:
        self._types, self._budget = types, budget
        self.uses = 0
        self._context = z3.Context()
        self._ref = ref = self._context.ref()
        self._terms: dict[Term, Any] = {}
        self._switches: dict[Formula, Switch] = {}
        self._domains: dict[str, Any] = {}
        self._codes: dict[str, int] = {}
        self._sorts = {
            "Bool": self._keep_sort(z3.Z3_mk_bool_sort(ref)),
            "Int": self._keep_sort(z3.Z3_mk_int_sort(ref)),
            "Real": self._keep_sort(z3.Z3_mk_real_sort(ref)),
        }
        self._owner = z3.SimpleSolver(ctx=self._context)
        self._owner.set(
            rlimit=budget.steps, timeout=max(1, int(budget.seconds * 1000)), ctrl_c=False
        )
        self._solver = self._owner.solver

    def close(self) -> None:
        """Free the context now. The garbage collector cannot see its size, and would wait."""
        vars(self).clear()

    def push(self) -> None:
        z3.Z3_solver_push(self._ref, self._solver)

    def pop(self) -> None:
        z3.Z3_solver_pop(self._ref, self._solver, 1)

    def declare(self, name: str) -> None:
        """Hold a variable to its domain until the next `pop`."""
        if name not in self._domains:
            self._domains[name] = self._encode(lower(self._types[name].domain(name), self._types))
        z3.Z3_solver_assert(self._ref, self._solver, self._domains[name])

    def add(self, formula: Formula) -> Switch:
        """Make a formula available to `check` until the next `pop`."""
        ref = self._ref
        if (switch := self._switches.get(formula)) is None:
            term = self._encode(lower(formula, self._types))
            literal = self._keep(z3.Z3_mk_fresh_const(ref, "on", self._sorts["Bool"]))
            guarded = self._keep(z3.Z3_mk_implies(ref, literal, term))
            switch = self._switches[formula] = Switch(literal, guarded, literal.value)
        z3.Z3_solver_assert(ref, self._solver, switch.guarded)
        return switch

    def check(self, switches: Sequence[Switch]) -> bool:
        literals = (z3.Ast * len(switches))(*(switch.literal for switch in switches))
        answer = z3.Z3_solver_check_assumptions(self._ref, self._solver, len(switches), literals)
        if answer == z3.Z3_L_UNDEF:
            reason = z3.Z3_solver_get_reason_unknown(self._ref, self._solver)
            raise OutOfBudget(self._exhausted(reason))
        return bool(answer == z3.Z3_L_TRUE)

    def core(self) -> set[int]:
        """After a failed check: the ids of switches that are enough to make it fail."""
        ref = self._ref
        core = z3.Z3_solver_get_unsat_core(ref, self._solver)
        z3.Z3_ast_vector_inc_ref(ref, core)
        size = z3.Z3_ast_vector_size(ref, core)
        ids = {z3.Z3_ast_vector_get(ref, core, index).value for index in range(size)}
        z3.Z3_ast_vector_dec_ref(ref, core)
        return ids

    def values(self, names: Sequence[str]) -> dict[str, Value]:
        """After a successful check."""
        model = z3.Z3_solver_get_model(self._ref, self._solver)
        z3.Z3_model_inc_ref(self._ref, model)
        try:
            return {name: self._value(model, name) for name in names}
        finally:
            z3.Z3_model_dec_ref(self._ref, model)

    def _exhausted(self, reason: str) -> str:
        if "incomplete" in reason:
            return "the solver has no complete method for this non-linear arithmetic"
        steps = f"{self._budget.steps:,} steps a query"
        if "resource" in reason:
            return f"the solver ran out of its budget of {steps}"
        return f"the solver ran out of its budget of {steps} or {self._budget.seconds:g} seconds"

    def _value(self, model: Any, name: str) -> Value:
        ref, type_ = self._ref, self._types[name]
        term = lower(Var(name), self._types)
        while term.args:  # a datetime is wrapped in its conversion to hours
            term = term.args[0]
        out = (z3.Ast * 1)()
        z3.Z3_model_eval(ref, model, self._encode(term), True, out)
        if type_.kind == "bool":
            return bool(z3.Z3_get_bool_value(ref, out[0]) == z3.Z3_L_TRUE)
        if type_.kind == "real" and z3.Z3_is_algebraic_number(ref, out[0]):
            raise OutOfBudget("the only case found needs an irrational number")
        if len(digits := z3.Z3_get_numeral_string(ref, out[0])) > _MOST_DIGITS:
            raise OutOfBudget(f"the case found needs a number of over {_MOST_DIGITS:,} digits")
        number = Fraction(digits)
        if type_.kind == "enum":
            return next(value for value in type_.values if self._codes[value] == number)
        hours = number / SECONDS_PER_HOUR
        return from_magnitude(hours if type_.kind == "datetime" else number, type_.kind)

    def _keep(self, ast: Any) -> Any:
        z3.Z3_inc_ref(self._ref, ast)
        return ast

    def _keep_sort(self, sort: Any) -> Any:
        self._keep(z3.Z3_sort_to_ast(self._ref, sort))
        return sort

    def _encode(self, term: Term) -> Any:
        if (ast := self._terms.get(term)) is None:
            ast = self._terms[term] = self._keep(self._make(term))
        return ast

    def _make(self, term: Term) -> Any:
        ref, sort = self._ref, self._sorts[term.sort]
        if term.head == "variable":
            return z3.Z3_mk_fresh_const(ref, "v", sort)
        if term.head == "label":
            code = self._codes.setdefault(str(term.leaf), len(self._codes))
            return z3.Z3_mk_numeral(ref, str(code), sort)
        if term.head == "constant" and term.sort == "Bool":
            return z3.Z3_mk_true(ref) if term.leaf else z3.Z3_mk_false(ref)
        if term.head == "constant":
            return z3.Z3_mk_numeral(ref, str(term.leaf), sort)
        args = [self._encode(arg) for arg in term.args]
        if term.head in ("min", "max"):
            first = self._keep(_FIXED["<=" if term.head == "min" else ">="](ref, *args))
            return z3.Z3_mk_ite(ref, first, *args)
        if term.head == "-" and len(args) == 1:
            return z3.Z3_mk_unary_minus(ref, *args)
        if term.head in _LISTED:
            return _LISTED[term.head](ref, len(args), (z3.Ast * len(args))(*args))
        return _FIXED[term.head](ref, *args)
