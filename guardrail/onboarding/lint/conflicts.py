"""Inputs for which the rules cannot all be met. The policy silently treats them as impossible.

Outcomes are taken in order. If each can be given a value whenever all before it can, no input is
lost. Conditions on inputs alone are taken as meant; they are reported as bare conditions.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from guardrail.logic.evaluator import holds
from guardrail.logic.tree import Case, Formula, Value, as_comparison, equals
from guardrail.logic.values import Type, magnitude, spell
from guardrail.onboarding.conflict_search import MOST_ROUNDS, Workbench, fixing, needed
from guardrail.onboarding.lint.findings import LintFinding, cite_all, finding, ids_of, listed
from guardrail.onboarding.lint.overlaps import overlaps
from guardrail.policy.dependencies import Dependencies, Part, formulas, names_in
from guardrail.policy.digests import of_formula
from guardrail.policy.model import Variable, digest
from guardrail.solver.engine import Budget, OutOfBudget
from guardrail.solver.session import Session

MOST_PER_OUTCOME = 25
_BUDGET = Budget(steps=200_000_000, seconds=120)  # generous, since running out blocks approval
_HARM = "The policy treats this case as impossible, and so proves false things about others."


def find_conflicts(graph: Dependencies, budget: Budget = _BUDGET) -> list[LintFinding]:
    """Every finding that blocks approval. What could not be checked is one of them."""
    types = graph.theory.types
    bench = Workbench({**types, **{name: _endless(types[name]) for name in graph.rank}}, budget)
    found: dict[str, LintFinding] = {}
    doubtful = {name: _doubtful(graph, bench, name) for name in graph.own}
    try:
        if contradiction := _contradiction(graph, bench, doubtful):
            return [contradiction]
    except OutOfBudget as error:
        whole = _unchecked(graph, None, error)
        found[whole.name] = whole
    for name, own in doubtful.items():
        try:
            for conflict in _Search(graph, bench, name, own).conflicts() if own else ():
                if same := found.get(conflict.name):  # the same rules, on another outcome
                    both = digest([same.digest, conflict.digest])
                    conflict = same.model_copy(update={"digest": both})
                found[conflict.name] = conflict
        except OutOfBudget as error:
            unchecked = _unchecked(graph, name, error)
            found[unchecked.name] = unchecked
    return list(found.values())


def _doubtful(graph: Dependencies, bench: Workbench, name: str) -> list[Part]:
    """An outcome's parts, less the groups of them that some value meets in every case."""
    if (table := overlaps(graph, name)) is None:
        return graph.own[name]

    def can_fail(group: list[Part]) -> bool:
        lone = len(group) == 1 and as_comparison(group[0].conclusion)
        if lone and lone[:2] == (name, "==") and holds(domain, {name: lone[2].value}):
            return bench.assigned(group[0], name) is None
        with suppress(OutOfBudget), bench.solver.session() as session:
            return session.possible([bench.failure(name, group)])
        return True

    domain = bench.types[name].domain(name)
    parts = (part for group in table.groups if can_fail(group) for part in group)
    return sorted(parts, key=graph.position.__getitem__)


class _Search:
    """For the conflicts that arise at one outcome."""

    def __init__(self, graph: Dependencies, bench: Workbench, name: str, own: list[Part]) -> None:
        self.graph, self.bench, self.name = graph, bench, name
        self.own = own
        self.before: list[Part] = []

    def conflicts(self) -> Iterator[LintFinding]:
        sought = [self.bench.failure(self.name, self.own)]
        with self.bench.solver.session() as session:
            if not session.possible(sought):
                return
            self._widen([self.name])
            count = 0
            for _ in range(MOST_ROUNDS):
                case = session.any_case([*sought, *formulas(self.before)], self._names())
                if case is None:
                    return
                parts = [*self.before, *self.own]
                inputs = self.graph.inputs(parts)
                fixed = [equals(name, case[name]) for name in inputs]
                if session.possible([*fixed, *formulas(parts)]):
                    sought += self._mend(session, case, inputs)
                    continue
                if (count := count + 1) > MOST_PER_OUTCOME:
                    raise OutOfBudget(f"it stopped after {MOST_PER_OUTCOME} conflicts")
                core = [parts[index] for index in session.conflict(fixed, formulas(parts))]
                local = [part for part in core if self.graph.owner.get(part) == self.name]
                region, elsewhere = self.bench.unmet(self.name, local, case)
                yield self._finding(core, local, self._plain(session, core, region, case))
                sought.append(elsewhere)
        raise OutOfBudget(f"the search did not end within {MOST_ROUNDS} rounds")

    def _names(self) -> list[str]:
        names = names_in([*self.before, *self.own])
        return sorted(names, key=lambda name: self.graph.rank.get(name, -1))

    def _widen(self, names: Sequence[str]) -> None:
        behind = self.graph.behind([*names, *names_in(self.before)])
        self.before = [part for part in behind if self.graph.owner.get(part) != self.name]

    def _mend(self, session: Session, case: Case, inputs: Sequence[str]) -> list[Formula]:
        parts, graph = [*self.before, *self.own], self.graph
        unmended, changed = self.bench.unmended(session, parts, case, inputs)
        # A change must also suit the earlier outcomes that read what it changes.
        known = set(parts)
        readers = [
            graph.owner[part]
            for name in changed
            for part in graph.mentions[name]
            if part not in known and graph.rank[graph.owner[part]] < graph.rank[self.name]
        ]
        if readers:
            self._widen(readers)
        return [] if readers else [unmended]

    def _plain(
        self, session: Session, core: Sequence[Part], region: Formula, case: Case
    ) -> dict[str, Value]:
        """The inputs that the conflict needs, with values that are easy to read."""
        inputs = self.graph.inputs(core)
        plain = session.example([region, *formulas(self.before)], inputs)
        if plain is None or session.possible([*fixing(plain), *formulas(core)]):
            plain = {name: case[name] for name in inputs}
        # What the search left in its session can send Z3 astray where fractions are rounded.
        with self.bench.solver.session() as fresh:
            return needed(fresh, formulas(core), plain)

    def _finding(self, core: Sequence[Part], local: Sequence[Part], case: Case) -> LintFinding:
        theory = self.graph.theory
        ids = ids_of(part.constraint for part in local)
        variable = theory.policy.variables[self.name]
        message = f"{listed(ids)} disagree about `{self.name}`."
        help = "narrow a rule's `if`, or give the exception `overrides`"
        if any(part.constraint.kind == "otherwise" for part in local) and len(ids) > 1:
            others = listed([id for id in ids if id != self.name])
            message = f"The `otherwise` of `{self.name}` goes against {others}."
            help = "a bound or a choice assigns no value: assign one, or remove the `otherwise`"
        elif len(ids) == 1:
            message = (
                f"`{ids[0]}` leaves `{self.name}` no value that it can take{_range(variable)}."
            )
            help = "mend the rule, or the type, `min` or `max` of the variable"
        return finding(
            theory.policy,
            "conflict",
            ids,
            f"{message} {_HARM}",
            help,
            rules=cite_all(theory, (part.constraint for part in [*local, *core])),
            case=case,
            content=_content(self.graph, [*self.graph.behind([self.name]), *core]),
        )


def _endless(type_: Type) -> Type:
    """A computed date as a number, or `day + 30` would fail at the end of the year 9999."""
    if type_.kind not in ("date", "datetime"):
        return type_
    low, high = (None if end is None else magnitude(end) for end in (type_.min, type_.max))
    return Type("int" if type_.kind == "date" else "real", (), low, high)


def _range(variable: Variable) -> str:
    type_ = variable.type
    limits = ["a whole number"] * (type_.kind == "int")
    limits += [f"at least {spell(type_.min)}"] if type_.min is not None else []
    limits += [f"at most {spell(type_.max)}"] if type_.max is not None else []
    return f" ({', '.join(limits)})" if limits else ""


def _content(graph: Dependencies, parts: Sequence[Part]) -> object:
    """All that decides which inputs are lost: the rules, and their variables' types and roles."""
    types = graph.theory.types
    variables = {
        name: [types[name].kind, of_formula(types[name].domain(name)), name in graph.rank]
        for name in names_in(parts)
    }
    return [sorted({of_formula(part.formula) for part in parts}), variables]


def _contradiction(
    graph: Dependencies, bench: Workbench, doubtful: Mapping[str, list[Part]]
) -> LintFinding | None:
    unread = (name for name, own in graph.own.items() if len(own) == len(graph.mentions[name]))
    harmless = {part for name in unread for part in {*graph.own[name]} - {*doubtful[name]}}
    parts = [part for part in graph.parts if part not in harmless]
    everything = formulas(parts)
    with bench.solver.session() as session:
        if session.possible(everything):
            return None
        core = [parts[index].constraint for index in session.conflict([], everything)]
    ids = ids_of(core)
    message = f"No case at all can meet {listed(ids)}, so every check would be IMPOSSIBLE."
    rules = cite_all(graph.theory, core)
    help = "mend or remove a rule; this finding cannot be accepted"
    return finding(graph.theory.policy, "contradiction", ids, message, help, rules=rules)


def _unchecked(graph: Dependencies, name: str | None, error: OutOfBudget) -> LintFinding:
    name = name and name.removeprefix("active:")
    about = f"The rules on `{name}`" if name else "The policy as a whole"
    return finding(
        graph.theory.policy,
        "unchecked",
        [name] if name else [],
        f"{about} could not be fully checked for conflicts: {error}.",
        "mend any conflicts that were found, simplify the rules, or check them another way",
        subject=name or "policy",
        # Which other rules bear on it is not known either.
        content=graph.theory.policy.digest,
    )
