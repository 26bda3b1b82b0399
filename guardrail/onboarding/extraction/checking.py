"""From a model's draft to typed items, with what is wrong in words that the model can act on."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

from guardrail.errors import suggest
from guardrail.logic.parser import FormulaError
from guardrail.logic.tree import TRUE, Formula, Value, Var, conjuncts, variables_in
from guardrail.logic.types import read_formula
from guardrail.logic.values import Type, magnitude
from guardrail.onboarding.extraction.reply import Draft, DraftRule, DraftVariable
from guardrail.onboarding.extraction.sections import Section
from guardrail.policy.facts import in_range, read_value
from guardrail.policy.model import Omission, Quote, Rule, Variable, Vocabulary

_NAME = re.compile(r"[^\W\d]\w{0,79}")
_ID = re.compile(r"\w[\w.-]{0,79}")


@dataclass(frozen=True)
class Default:
    value: Value
    sources: tuple[Quote, ...]


@dataclass(frozen=True)
class Loss:
    """An item of the draft that is left out."""

    message: str
    sources: tuple[Quote, ...] = ()
    outcomes: tuple[str, ...] = ()  # those that it may have decided


@dataclass
class Piece:
    """The part of a policy that one section gave. All of it is well typed."""

    variables: dict[str, Variable] = field(default_factory=dict)  # new ones only
    rules: dict[str, Rule] = field(default_factory=dict)
    defaults: dict[str, Default] = field(default_factory=dict)
    omissions: list[Omission] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    definitions: dict[str, tuple[Quote, ...]] = field(default_factory=dict)  # of known variables
    doubts: list[str] = field(default_factory=list)  # about items that are kept


def check(
    draft: Draft,
    section: Section,
    known: Mapping[str, Variable],
    standing: Mapping[str, Rule],
    *,
    uncited: bool = False,
) -> Piece:
    """`known` and `standing` are the variables and rules that the model was given."""
    return _Checker(section, known, standing, uncited).piece_of(draft)


@dataclass
class _Checker:
    section: Section
    known: Mapping[str, Variable]
    standing: Mapping[str, Rule]
    uncited: bool  # whether a rule may cite nothing
    piece: Piece = field(default_factory=Piece)

    def piece_of(self, draft: Draft) -> Piece:
        piece = self.piece
        for variable in draft.variables:
            try:
                self._add_variable(variable)
            except ValueError as error:
                piece.losses.append(Loss(f"variable `{variable.name}` {error}"))
        self.vocabulary = Vocabulary({**self.known, **piece.variables})
        for rule in draft.rules:
            try:
                piece.rules[rule.id] = self._rule(rule)
            except ValueError as error:
                self._lose(rule, str(error))
        self._check_overrides(draft.rules)
        for default in draft.defaults:
            try:
                value = self._default_value(default.outcome, default.value)
                piece.defaults[default.outcome] = Default(value, self._cited(default.cite))
            except ValueError as error:
                piece.losses.append(Loss(f"the default of `{default.outcome}` {error}"))
        for entry in draft.not_formalized:
            quotes = self.section.quotes(sorted(n for n in entry.cite if n > self.section.context))
            piece.omissions += [Omission(quote, plain(entry.reason)) for quote in quotes]
        return piece

    def _cited(self, numbers: list[int]) -> tuple[Quote, ...]:
        if not numbers and not self.uncited:
            raise ValueError("cites no sentence")
        if wrong := [n for n in numbers if not 1 <= n <= len(self.section.sentences)]:
            raise ValueError(f"cites sentence {wrong[0]}, which the document does not have")
        return tuple(self.section.quotes(numbers))

    def _add_variable(self, draft: DraftVariable) -> None:
        if not _is_name(draft.name):
            raise ValueError("needs a name in snake_case that is no keyword")
        type_ = _type(draft)
        is_outcome = draft.role == "outcome"
        by_value = {value.name: value.phrases for value in draft.values}
        by_value |= {"false": draft.false_phrases} if draft.type == "bool" else {}
        variable = Variable(
            name=draft.name,
            type=type_,
            description=plain(draft.description).removesuffix("."),
            role="outcome" if is_outcome else "given",
            unit=plain(draft.unit or "") or None,
            values={v.name: plain(v.description).removesuffix(".") for v in draft.values},
            examples=tuple(filter(None, map(plain, draft.examples))),
            phrases=_phrases(draft.phrases),
            value_phrases={value: _phrases(ways) for value, ways in by_value.items() if ways},
            assume=None if is_outcome else _value(draft.assume, type_, "`assume`"),
            sources=self._cited(draft.cite) if draft.cite else (),
        )
        if not variable.description:
            raise ValueError("has no description")
        if earlier := self.piece.variables.get(draft.name):
            if earlier != variable:
                raise ValueError("is defined twice")
        elif earlier := self.known.get(draft.name):
            self._redefine(earlier, variable)
        else:
            self.piece.variables[draft.name] = variable

    def _redefine(self, known: Variable, new: Variable) -> None:
        def shape(variable: Variable) -> object:
            return variable.type.kind, variable.unit, variable.role == "outcome"

        if shape(known) != shape(new):
            raise ValueError("exists with another type, unit or role: use it, or a new name")
        if new.values.keys() - known.values.keys():
            values = {**new.values, **known.values}
            type_ = replace(known.type, values=tuple(values))
            self.piece.variables[new.name] = replace(
                known,
                type=type_,
                values=values,
                value_phrases={**new.value_phrases, **known.value_phrases},
            )
        if new.sources:
            self.piece.definitions[new.name] = new.sources

    def _rule(self, draft: DraftRule) -> Rule:
        if not _ID.fullmatch(draft.id):
            raise ValueError("needs a short kebab-case id")
        if draft.id in self.piece.rules or draft.id in self.vocabulary:
            raise ValueError("has the name of another rule or of a variable")
        if draft.id in self.standing:
            raise ValueError("is a standing rule, which cannot be changed: override it instead")
        condition = self._formula(draft.if_) if (draft.if_ or "").strip() else TRUE
        conclusion = self._formula(draft.then)
        if not all(self._outcomes(variables_in(part)) for part in conjuncts(conclusion) or [TRUE]):
            raise ValueError(
                "concludes something about inputs alone, which declares other cases impossible: "
                "make it a condition of an outcome"
            )
        overrides = tuple(dict.fromkeys(draft.overrides))
        return Rule(draft.id, condition, conclusion, overrides, self._cited(draft.cite))

    def _formula(self, text: str | None) -> Formula:
        try:
            return self.vocabulary.formula(text or "")
        except FormulaError as error:
            found = error.diagnostics[0]
            advice = f" ({found.help})" if found.help else ""
            raise ValueError(f"{found.message} in `{(text or '')[:300]}`{advice}") from None

    def _outcomes(self, names: Iterable[str]) -> tuple[str, ...]:
        known = (self.vocabulary[name] for name in names if name in self.vocabulary)
        return tuple(variable.name for variable in known if variable.role == "outcome")

    def _lose(self, draft: DraftRule, why: str) -> None:
        sources = tuple(self.section.quotes(draft.cite))
        outcomes = self._outcomes(re.findall(r"\w+", draft.then))
        self.piece.losses.append(Loss(f"rule `{draft.id}` {why}", sources, outcomes))

    def _check_overrides(self, drafts: list[DraftRule]) -> None:
        rules, by_id = self.piece.rules, {draft.id: draft for draft in drafts}
        faults = {id: why for id in rules if (why := self._bad_override(rules[id], by_id))}
        try:
            everything = {**self.standing, **rules}
            TopologicalSorter({id: rule.overrides for id, rule in everything.items()}).prepare()
        except CycleError as error:
            # Any of the rules that override may be in this circle or in another.
            why = "is caught up in a circle of `overrides`: " + " -> ".join(error.args[1])
            faults |= {id: why for id, rule in rules.items() if rule.overrides}
        pending = [id for id in by_id if id not in rules] + list(faults)
        for id in pending:
            if rules.pop(id, None):
                self._lose(by_id[id], faults[id])
            # Without its exception, a rule says more than the document does.
            for target in by_id[id].overrides:
                if target in rules and target not in faults:
                    faults[target] = f"cannot stand without its exception `{id}`"
                    pending.append(target)
        for id, rule in rules.items():
            kept = tuple(t for t in rule.overrides if t in rules or t not in by_id)
            rules[id] = replace(rule, overrides=kept)

    def _bad_override(self, rule: Rule, drafted: Mapping[str, DraftRule]) -> str | None:
        for name in rule.overrides:
            target = self.piece.rules.get(name) or self.standing.get(name)
            if target and not has_one_conclusion(target):
                return f"overrides `{name}`, which has several conclusions: split that rule"
            if not target and name not in drafted and not self._outcomes([name]):
                advice = suggest(name, [*drafted, *self.standing]) or "give the id of a rule"
                return f"overrides an unknown rule `{name}` ({advice})"
        return None

    def _default_value(self, name: str, raw: str) -> Value:
        if not self._outcomes([name]):
            raise ValueError("is not for an outcome")
        value = _value(raw, self.vocabulary[name].type, "value")
        if value is None:
            raise ValueError("has no value")
        return value


def has_one_conclusion(rule: Rule) -> bool:
    return len(conjuncts(rule.conclusion)) < 2 or len(variables_in(rule.conclusion)) < 2


def plain(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _phrases(ways: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(plain, ways))))


def _is_name(name: str) -> bool:
    try:
        return bool(_NAME.fullmatch(name)) and read_formula(name, {name: Type("bool")}) == Var(name)
    except FormulaError:
        return False


def _type(draft: DraftVariable) -> Type:
    labels = tuple(value.name for value in draft.values)
    if (draft.type == "enum") != bool(labels):
        raise ValueError("must list `values` if it is an enum, and only then")
    if len(set(labels)) < len(labels) or not all(map(_is_name, labels)):
        raise ValueError("needs distinct snake_case values that start with a letter")
    if len(labels) == 1:
        raise ValueError("has one value, which would hold of everyone: add `other`")
    type_ = Type(draft.type, labels)
    if draft.type in ("bool", "enum"):
        return type_
    low, high = _value(draft.min, type_, "`min`"), _value(draft.max, type_, "`max`")
    if low is not None and high is not None and magnitude(low) > magnitude(high):
        raise ValueError("has `min` above `max`")
    return replace(type_, min=low, max=high)


def _value(raw: str | None, type_: Type, what: str) -> Value | None:
    if not raw:
        return None
    try:
        value = read_value(raw, type_)
    except ValueError as error:
        raise ValueError(f"has the {what} `{raw[:60]}`, which {error}") from None
    if not in_range(value, type_):
        raise ValueError(f"has the {what} `{raw}`, which is outside `min` and `max`")
    return value
