"""A checked policy, as plain data."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from guardrail.logic.english import English, sentence
from guardrail.logic.expressions import Expression
from guardrail.logic.tree import TRUE, Formula, Value
from guardrail.logic.types import BOOL, read_formula
from guardrail.logic.values import Type

Role = Literal["given", "trusted", "outcome"]
ItemKind = Literal[
    "variable", "rule", "action", "property", "initially", "not_formalized", "document", "record"
]
PropertyKind = Literal["holds", "always", "each_step"]


@dataclass(frozen=True)
class Quote:
    quote: str
    document: str | None = None
    page: int | None = None


@dataclass(frozen=True)
class FromTool:
    tool: str
    path: str
    key: str | None = None


@dataclass(frozen=True)
class FromValue:
    text: str
    expression: Expression


@dataclass(frozen=True)
class RecordKind:
    """Such as `order`: the latest successful result of one of these tools, for each key."""

    name: str
    key: str | None
    tools: tuple[str, ...]
    sources: tuple[Quote, ...] = ()


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    description: str = ""
    role: Role = "given"
    unit: str | None = None
    values: Mapping[str, str] = field(default_factory=dict)  # an enum's values, described
    examples: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()  # the ways of naming it or, for a bool, of saying that it holds
    value_phrases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    assume: Value | None = None
    otherwise: Value | None = None
    constant: bool = False
    taken_from: Literal["clock"] | FromTool | FromValue | None = None
    sources: tuple[Quote, ...] = ()


class Vocabulary(Mapping[str, Variable]):
    """The variables by name: all that a translator may know of a policy."""

    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self._variables = dict(variables)
        self.types = {name: variable.type for name, variable in variables.items()}
        self.english = English(self._variables)

    def __getitem__(self, name: str) -> Variable:
        return self._variables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)

    def formula(self, text: str, expected: Type = BOOL) -> Formula:
        """Raises FormulaError."""
        return read_formula(text, self.types, expected)


@dataclass(frozen=True)
class Rule:
    id: str
    condition: Formula  # TRUE for a rule with no `if`
    conclusion: Formula
    overrides: tuple[str, ...] = ()
    sources: tuple[Quote, ...] = ()


@dataclass(frozen=True)
class Action:
    tool: str
    arguments: Mapping[str, str]  # tool argument to variable
    allowed_if: Formula
    sets: Mapping[str, Formula]
    followed_by: tuple[str, ...] = ()
    sources: tuple[Quote, ...] = ()
    required_if: Formula | None = None
    after: tuple[str, ...] = ()
    confirmed: bool = False
    writes: bool | None = None  # None: `Origins.is_write` goes by the other keys
    says: tuple[str, ...] = ()  # arguments, by name or JMESPath, that the customer gets to read


@dataclass(frozen=True)
class Property:
    id: str
    kind: PropertyKind
    formula: Formula
    sources: tuple[Quote, ...] = ()


@dataclass(frozen=True)
class Omission:
    """A passage that is knowingly not a rule."""

    source: Quote
    reason: str


@dataclass(frozen=True)
class Item:
    """The unit of approval.

    The id is a variable's name or a rule's or property's id. Other kinds are `initially:`,
    `action:TOOL`, `record:NAME`, `document:FILE` and `not_formalized:DIGEST`.
    """

    id: str
    kind: ItemKind
    digest: str
    line: int | None = None
    path: tuple[str | int, ...] = ()  # where it is in policy.yaml


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Policy:
    name: str
    folder: Path
    documents: tuple[str, ...]
    variables: Vocabulary
    rules: Mapping[str, Rule]
    actions: Mapping[str, Action]
    properties: Mapping[str, Property]
    initially: Formula | None
    not_formalized: Mapping[str, Omission]
    items: Mapping[str, Item]
    records: Mapping[str, RecordKind] = field(default_factory=dict)

    @property
    def file(self) -> Path:
        return self.folder / "policy.yaml"

    @cached_property
    def digest(self) -> str:
        return digest({item.id: item.digest for item in self.items.values()})

    def rule_in_english(self, rule: Rule) -> str:
        say = self.variables.english.say
        if rule.condition == TRUE:
            return sentence(say(rule.conclusion))
        return sentence(f"if {say(rule.condition)}, then {say(rule.conclusion)}")

    def otherwise_in_english(self, variable: Variable) -> str:
        assert variable.otherwise is not None
        default = self.variables.english.value(variable.name, variable.otherwise)
        return sentence(f"where no rule says otherwise, {default}")
