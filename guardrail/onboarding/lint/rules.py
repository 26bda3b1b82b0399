"""Rules that do nothing, and rules that do something other than they seem to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from guardrail.logic.tree import (
    Constant,
    Formula,
    all_of,
    as_comparison,
    negate,
    variables_in,
)
from guardrail.onboarding.lint.findings import (
    LintFinding,
    cite_all,
    finding,
    ids_of,
    incomplete,
    listed,
)
from guardrail.onboarding.lint.overlaps import overlaps
from guardrail.policy.dependencies import Dependencies, Part, formulas, names_in
from guardrail.policy.theory import Constraint
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.session import Session, Solver

# What follows from some rules follows from all, so a limit can only cost findings. Without it, a
# long chain or table of rules would take quadratic time.
_NEAREST_PARTS = 100
_NEAREST_ROWS = 10  # of a long table, among those that can apply to the same case


def check_rules(graph: Dependencies, solver: Solver) -> Iterator[LintFinding]:
    by_rule: dict[Constraint, list[Part]] = defaultdict(list)
    for part in graph.parts:
        if part.constraint.kind == "rule":
            by_rule[part.constraint].append(part)
    idle: set[Constraint] = set()
    # Last first, so that of two equal rules it is the later that adds nothing.
    for constraint in reversed(graph.theory.constraints):
        if constraint.kind != "rule":
            continue
        try:
            with solver.session() as session:
                check = _RuleCheck(graph, session, constraint, by_rule[constraint], idle)
                if found := check.never_applies() or check.adds_nothing():
                    idle.add(constraint)
                found = found or check.bare_condition() or check.reversed()
        except OutOfBudget as error:
            found = incomplete(graph.theory.policy, constraint.id, error)
        if found:
            yield found


class _RuleCheck:
    def __init__(
        self,
        graph: Dependencies,
        session: Session,
        constraint: Constraint,
        parts: list[Part],
        idle: set[Constraint],
    ) -> None:
        self.graph, self.session, self.constraint, self.parts = graph, session, constraint, parts
        self.idle, self.policy = idle, graph.theory.policy
        self.rule = self.policy.rules[constraint.id]

    def never_applies(self) -> LintFinding | None:
        id, active = self.rule.id, self.constraint.condition
        others = self._others(variables_in(active))
        if self.session.possible([active, *formulas(others)]):
            return None
        if self.session.possible([self.rule.condition, *formulas(others)]):
            rivals = [rule.id for rule in self.graph.theory.overriders[id]]
            message = f"`{id}` can never apply: {listed(rivals)} overrides it in every case."
            help = "narrow the exception, or remove this rule"
            return finding(self.policy, "never-applies", [id, *rivals], message, help, subject=id)
        blamed = self._blamed(self.rule.condition, others)
        why = f"under {listed(ids_of(blamed))}, no case" if ids_of(blamed) else "no case"
        message = f"`{id}` can never apply: {why} meets its condition."
        help = "look for an `and` that should be `or`, or a comparison that is the wrong way round"
        rules = cite_all(self.graph.theory, [self.constraint, *blamed])
        return finding(self.policy, "never-applies", [id], message, help, rules=rules)

    def adds_nothing(self) -> LintFinding | None:
        """A rule that overrides another, or repeats an `otherwise`, is worth keeping."""
        decided = self.constraint.decides
        others = [
            part
            for part in self._others([*decided, *self.constraint.variables])
            if part.constraint.kind != "otherwise" or part.constraint.id not in decided
        ]
        broken = negate(self.constraint.formula)
        if self.rule.overrides or self.session.possible([broken, *formulas(others)]):
            return None
        blamed = self._blamed(broken, others)
        why = f"follows from {listed(ids_of(blamed))}" if ids_of(blamed) else "is always true"
        message = f"`{self.rule.id}` adds nothing: it {why}."
        help = "if the document means more by it, mend it; if not, move its `source` and remove it"
        rules = cite_all(self.graph.theory, [self.constraint, *blamed])
        return finding(self.policy, "adds-nothing", [self.rule.id], message, help, rules=rules)

    def bare_condition(self) -> LintFinding | None:
        bare = [part for part in self.parts if part not in self.graph.owner]
        broken = negate(all_of(formulas(bare)))
        if not bare or (case := self.session.example([broken], names_in(bare))) is None:
            return None
        message = (
            f"`{self.rule.id}` decides no outcome: it only says that some cases cannot exist."
            " A customer in this case gets IMPOSSIBLE, not a refusal."
        )
        help = (
            "if it is a requirement, make it the `if` of the outcome that it is required for;"
            " if it concludes something, give that variable `role: outcome`"
        )
        return finding(self.policy, "bare-condition", [self.rule.id], message, help, case=case)

    def reversed(self) -> LintFinding | None:
        """From an outcome to inputs, where nothing ever leads to that outcome."""
        if self.constraint.decides or not (test := as_comparison(self.rule.condition)):
            return None
        name, op, value = test
        if op != "==" or name not in self.graph.rank or self._reaches(name, value):
            return None
        alike = (p for p in self.graph.mentions[name] if as_comparison(p.condition) == test)
        if any(p.constraint != self.constraint and not p.constraint.decides for p in alike):
            return None  # one requirement of several
        return self._reversal(self.rule.condition)

    def _reversal(self, outcome: Formula) -> LintFinding:
        say, then = self.policy.variables.english.say, self.rule.conclusion
        message = (
            f"`{self.rule.id}` may be the wrong way round. No rule ever concludes that"
            f" {say(outcome)}, not even in this case. Does the document say that if {say(then)},"
            f" then {say(outcome)}?"
        )
        help = "if so, swap its `if` and `then`"
        case = self.session.example([then], variables_in(then))
        return finding(self.policy, "reversed", [self.rule.id], message, help, case=case)

    def _reaches(self, name: str, value: Constant) -> bool:
        parts = (part for part in self.graph.mentions[name] if name in part.constraint.decides)
        concluded = (as_comparison(part.conclusion) for part in parts)
        return any(found is None or found[1] != "==" or found[2] == value for found in concluded)

    def _others(self, names: Sequence[str]) -> list[Part]:
        position = self.graph.position
        here = position[self.parts[0]] if self.parts else 0
        tables = {name: table for name in names if (table := overlaps(self.graph, name))}
        ours = {
            part: tables[name]
            for part in self.parts
            if (name := self.graph.owner.get(part)) in tables
        }
        in_table = any(overlaps(self.graph, name) for name in self.constraint.decides)
        rest = [name for name in names if all(name != table.name for table in ours.values())]
        near = self.graph.behind(rest, _NEAREST_ROWS if in_table else _NEAREST_PARTS)
        near += (other for part, table in ours.items() for other in table.near(part, _NEAREST_ROWS))
        near.sort(key=lambda part: abs(position[part] - here) * (part.constraint.kind == "rule"))
        return [
            part
            for part in near[:_NEAREST_PARTS]
            if part.constraint != self.constraint and part.constraint not in self.idle
        ]

    def _blamed(self, impossible: Formula, parts: Sequence[Part]) -> list[Constraint]:
        return [parts[i].constraint for i in self.session.conflict([impossible], formulas(parts))]
