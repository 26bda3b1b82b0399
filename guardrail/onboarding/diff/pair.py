"""Two versions of a policy in one solver."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property

from guardrail.logic.tree import TRUE, Case, Formula, Op, Value, Var, constant, substitute
from guardrail.logic.values import Type
from guardrail.onboarding.conflict_search import Workbench, twin
from guardrail.onboarding.lint.findings import ShownCase, show_case
from guardrail.policy.dependencies import Part, names_in, part_of
from guardrail.policy.model import Policy
from guardrail.policy.theory import Constraint, Theory
from guardrail.solver.reasoner import Reasoner

_YEARS = datetime(1000, 1, 1), datetime(9000, 1, 1)  # so that no sum leaves the calendar


class Side:
    """One version. Names that only seem to be shared are given its label."""

    def __init__(self, label: str, policy: Policy, other: Policy) -> None:
        self.label, self.policy = label, policy
        self.theory = Theory(policy)
        self.reasoner = Reasoner(self.theory)
        theirs = other.variables.types
        self.names = {
            name: name
            if name in policy.variables and _alike(type_, theirs.get(name))
            else f"{label}:{name}"
            for name, type_ in self.theory.types.items()
        }
        self._by_alias = {alias: name for name, alias in self.names.items()}
        self._renaming = {name: Var(alias) for name, alias in self.names.items() if alias != name}
        self.inputs = [name for name in policy.variables if name not in self.theory.outcomes]

    def formula(self, formula: Formula) -> Formula:
        return substitute(formula, self._renaming)

    def parts(self, names: Iterable[str]) -> list[Part]:
        """All that bears on these variables, with the ranges of those that it decides."""
        exact = self.reasoner.slice(names)
        parts = [part_of(c, TRUE, self.formula(f)) for c, f in exact.constraints.items()]
        for name in exact.variables:
            if name in self.theory.outcomes and (within := self.range(name)) != TRUE:
                parts.append(
                    part_of(Constraint(name, "definition", TRUE, within, ()), TRUE, within)
                )
        return parts

    def named(self, aliases: Iterable[str]) -> list[str]:
        return [self._by_alias[alias] for alias in aliases if alias in self._by_alias]

    def range(self, name: str) -> Formula:
        return self.formula(self.theory.types[name].domain(name))

    def own(self, case: Case) -> dict[str, Value]:
        return {name: case[alias] for name, alias in self.names.items() if alias in case}


class Pair:
    def __init__(self, old: Policy, new: Policy) -> None:
        self.old, self.new = Side("old", old, new), Side("new", new, old)
        self.sides = (self.old, self.new)
        types: dict[str, Type] = {}
        self.inputs: dict[str, list[Formula]] = {}  # each with what it can be in both versions
        for side in self.sides:
            for name in side.inputs:
                alias = side.names[name]
                self.inputs.setdefault(alias, _recent(alias, side.theory.types[name]))
                self.inputs[alias].append(side.range(name))
        for side in self.sides:
            for name, alias in side.names.items():
                type_ = side.theory.types[name]
                types[alias] = _joined(type_, types.get(alias, type_), alias in self.inputs)
        self.bench = Workbench(types | {twin(name): type_ for name, type_ in types.items()})

    @cached_property
    def restrictions(self) -> dict[Side, list[Part]]:
        """For each version, all that could make some inputs impossible."""
        return {side: side.parts(side.named(self.inputs)) for side in self.sides}

    @cached_property
    def restricted(self) -> list[str]:
        parts = (part for each in self.restrictions.values() for part in each)
        return [name for name in names_in(parts) if name in self.inputs]

    def ranges(self, names: Iterable[str]) -> list[Formula]:
        """A changed range is reported by itself, so only values that both allow are compared."""
        return [within for name in names for within in self.inputs.get(name, ())]

    def show(self, case: Mapping[str, Value]) -> ShownCase:
        new = show_case(self.new.policy, self.new.own(case))
        gone = {n: v for n, v in self.old.own(case).items() if n not in new.values}
        old = show_case(self.old.policy, gone)
        return ShownCase(values=new.values | old.values, text=new.text + old.text)


def _alike(one: Type, other: Type | None) -> bool:
    return other is None or one.kind == other.kind or {one.kind, other.kind} == {"int", "real"}


def _joined(one: Type, other: Type, is_input: bool) -> Type:
    kind = one.kind if one.kind == other.kind else "int" if is_input else "real"
    return Type(kind, tuple(dict.fromkeys([*other.values, *one.values])))


def _recent(name: str, type_: Type) -> list[Formula]:
    if type_.kind not in ("date", "datetime"):
        return []
    low, high = (constant(year.date() if type_.kind == "date" else year) for year in _YEARS)
    return [Op(">=", (Var(name), low)), Op("<=", (Var(name), high))]
