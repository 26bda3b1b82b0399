"""The pieces from all sections as one set of variables and rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from guardrail.english.quantities import quantities
from guardrail.logic.tree import Formula, Number, Var, substitute, variables_in, walk
from guardrail.onboarding.extraction.checking import Default, Loss, Piece, has_one_conclusion
from guardrail.onboarding.extraction.vocabulary import SharedVocabulary, unused_name
from guardrail.policy.digests import of_omission
from guardrail.policy.model import Omission, Policy, Quote, Rule, Variable


@dataclass
class Merged:
    variables: dict[str, Variable] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    omissions: list[Omission] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @staticmethod
    def of(policy: Policy) -> Merged:
        return Merged(dict(policy.variables), dict(policy.rules), [*policy.not_formalized.values()])


def merge(
    pieces: Sequence[Piece],
    shown: Sequence[Mapping[str, Variable]],
    vocabulary: SharedVocabulary,
    standing: Merged,
) -> Merged:
    """`shown` has the variables given to the model for each piece. `standing` is built upon."""
    merger = _Merger(vocabulary, standing)
    for piece, known in zip(pieces, shown, strict=True):
        merger.add(piece, known)
    return merger.finish()


class _Merger:
    def __init__(self, vocabulary: SharedVocabulary, standing: Merged) -> None:
        self.vocabulary, self.standing = vocabulary, standing
        self.merged = Merged(vocabulary.variables, dict(standing.rules), list(standing.omissions))
        self.defaults: dict[str, list[Default]] = defaultdict(list)
        self.broad: list[tuple[str, str, set[str]]] = []  # rule, outcome, its own section's rules

    def add(self, piece: Piece, known: Mapping[str, Variable]) -> None:
        merged = self.merged
        names = {n: self._add_variable(v, known) for n, v in piece.variables.items()}
        for name, sources in piece.definitions.items():
            self._cite(name, sources)
        for name, default in piece.defaults.items():
            self.defaults[names.get(name, name)].append(default)
        self._add_rules(piece, names, {*known, *piece.variables})
        merged.omissions += piece.omissions
        merged.doubts += piece.doubts
        merged.losses += [
            replace(loss, outcomes=tuple(names.get(name, name) for name in loss.outcomes))
            for loss in piece.losses
        ]

    def _add_variable(self, variable: Variable, known: Mapping[str, Variable]) -> str:
        if variable.name not in known:
            name = self.vocabulary.add(variable, self.merged.rules)
            self._cite(name, variable.sources)
            return name
        current = self.merged.variables[variable.name]
        values = {**current.values, **variable.values}
        type_ = replace(current.type, values=tuple(values))
        self.merged.variables[variable.name] = replace(
            current,
            type=type_,
            values=values,
            value_phrases={**variable.value_phrases, **current.value_phrases},
        )
        return variable.name

    def _cite(self, name: str, sources: Sequence[Quote]) -> None:
        variable = self.merged.variables[name]
        together = tuple(dict.fromkeys([*variable.sources, *sources]))
        self.merged.variables[name] = replace(variable, sources=together)

    def _add_rules(self, piece: Piece, names: Mapping[str, str], visible: set[str]) -> None:
        rules = self.merged.rules
        renamed = {old: Var(new) for old, new in names.items() if old != new}
        ids: dict[str, str] = {}
        for id, rule in piece.rules.items():
            ids[id] = unused_name(id, "-", rules, self.merged.variables)
            condition, conclusion = (substitute(f, renamed) for f in _formulas(rule))
            rules[ids[id]] = Rule(ids[id], condition, conclusion, (), rule.sources)
        own = set(ids.values())
        for id, rule in piece.rules.items():
            outcomes = [name for name in rule.overrides if name in visible]
            targets = [ids.get(name, name) for name in rule.overrides if name not in visible]
            rules[ids[id]] = replace(rules[ids[id]], overrides=tuple(targets))
            self.broad += [(ids[id], names.get(name, name), own) for name in outcomes]

    def finish(self) -> Merged:
        self._override_across_sections()
        self._settle_defaults()
        self._tidy_variables()
        self.merged.omissions = list({of_omission(o): o for o in self.merged.omissions}.values())
        return self.merged

    def _override_across_sections(self) -> None:
        """Two rules that each claim to be the exception stay in conflict, for the reviewer."""
        rules = self.merged.rules
        deciding = defaultdict(list)
        for rule in rules.values():
            for name in variables_in(rule.conclusion):
                deciding[name].append(rule.id)
        claims = {(id, outcome) for id, outcome, _ in self.broad}
        for id, outcome, own in self.broad:
            targets = [
                other
                for other in deciding[outcome]
                if other not in own
                and (other, outcome) not in claims
                and rules[other].conclusion != rules[id].conclusion
                and has_one_conclusion(rules[other])
                and not self._reaches(other, id)
            ]
            overrides = tuple(dict.fromkeys([*rules[id].overrides, *targets]))
            rules[id] = replace(rules[id], overrides=overrides)

    def _reaches(self, start: str, goal: str) -> bool:
        seen, pending = {start}, [start]
        while pending and goal not in seen:
            rule = self.merged.rules.get(pending.pop())  # in an update, it may be gone
            fresh = set(rule.overrides if rule else ()) - seen
            seen |= fresh
            pending += fresh
        return goal in seen

    def _settle_defaults(self) -> None:
        merged = self.merged
        incomplete = {name for loss in merged.losses for name in loss.outcomes}
        incomplete |= {
            n for loss in self.standing.losses for n in loss.outcomes if n in self.defaults
        }
        for name in dict.fromkeys([*self.defaults, *sorted(incomplete)]):
            variable, defaults = merged.variables[name], self.defaults[name]
            values = {default.value for default in defaults} | ({variable.otherwise} - {None})
            sources = tuple(quote for default in defaults for quote in default.sources)
            if len(values) == 1 and name not in incomplete:
                merged.variables[name] = replace(variable, otherwise=values.pop())
                self._cite(name, sources if variable.otherwise is None else ())
            elif values:
                why = "a rule may be missing" if name in incomplete else "sections disagree"
                merged.variables[name] = replace(variable, otherwise=None)
                merged.losses.append(Loss(f"the `otherwise` of `{name}` is unsafe: {why}", sources))

    def _tidy_variables(self) -> None:
        """New variables that nothing uses go, and so do examples that give away a rule's number."""
        figures: dict[str, set[object]] = defaultdict(set)
        for formula in (f for rule in self.merged.rules.values() for f in _formulas(rule)):
            numbers = {node.value for node in walk(formula) if isinstance(node, Number)}
            for name in variables_in(formula):
                figures[name] |= numbers
        self.merged.variables = {
            name: variable
            if name in self.standing.variables
            else _without_figures(variable, figures[name])
            for name, variable in self.merged.variables.items()
            if name in figures or variable.sources or name in self.standing.variables
        }


def _formulas(rule: Rule) -> tuple[Formula, Formula]:
    return rule.condition, rule.conclusion


def _without_figures(variable: Variable, figures: set[object]) -> Variable:
    if variable.type.kind not in ("int", "real"):
        return variable
    safe = [e for e in variable.examples if not any(q.value in figures for q in quantities(e))]
    return replace(variable, examples=tuple(safe))
