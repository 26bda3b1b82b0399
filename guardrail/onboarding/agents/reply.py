"""What the model replies about an agent's tools, and that as entries of policy.yaml."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import Field

from guardrail.logic.expressions import read_expression
from guardrail.logic.parser import FormulaError
from guardrail.logic.types import read_formula
from guardrail.logic.values import Kind, Type
from guardrail.onboarding.extraction.reply import DraftOmission, DraftValue, Part
from guardrail.onboarding.extraction.sections import Section
from guardrail.policy.building import build
from guardrail.policy.editing import Editor, new_entry, new_key
from guardrail.policy.model import Policy
from guardrail.policy.schema import PolicyShape, validate
from guardrail.policy.yaml_tree import Where, read_yaml

Entry = dict[str, Any]


class DraftRecord(Part):
    name: str
    key: str | None = None
    from_: list[str] = Field(alias="from")
    cite: list[int] = Field(default_factory=list)


class DraftSupply(Part):
    variable: str
    value: str
    constant: bool = False
    customer_may_state: bool = False


class DraftComputed(Part):
    name: str
    type: Kind
    description: str
    unit: str | None = None
    values: list[DraftValue] = Field(default_factory=list)
    value: str | None = None
    constant: bool = False
    cite: list[int] = Field(default_factory=list)


class DraftAction(Part):
    tool: str
    writes: bool
    after: list[str] = Field(default_factory=list)
    confirmed: bool = False
    says: list[str] = Field(default_factory=list)
    allowed_if: str | None = None
    followed_by: list[str] = Field(default_factory=list)
    cite: list[int] = Field(default_factory=list)


class AgentDraft(Part):
    records: list[DraftRecord] = Field(default_factory=list)
    supplied: list[DraftSupply] = Field(default_factory=list)
    variables: list[DraftComputed] = Field(default_factory=list)
    actions: list[DraftAction] = Field(default_factory=list)
    not_enforced: list[DraftOmission] = Field(default_factory=list)


def unfiled(text: str) -> Policy:
    """A policy whose documents are not in a folder yet."""
    tree = read_yaml(text, "policy.yaml")
    return build(validate(PolicyShape, tree).model_copy(update={"documents": []}), tree, Path())


class Addition:
    """A draft, added to a policy. What is faulty in it is left so that it allows no call."""

    def __init__(self, text: str, draft: AgentDraft, section: Section) -> None:
        self._policy = policy = unfiled(text)
        self._section, self.problems = section, list[str]()
        editor = Editor(text)
        records = {r.name: r for r in draft.records if r.name not in policy.records}
        new = {v.name: v for v in draft.variables if self._is_new(v.name)}
        supplied = {s.variable: s for s in draft.supplied if self._can_be_supplied(s.variable)}
        self._records = {**policy.records, **records}
        self._types = policy.variables.types | {
            name: Type(v.type, tuple(value.name for value in v.values)) for name, v in new.items()
        }
        trusted = [
            name for name, v in policy.variables.items() if v.role == "trusted" or v.taken_from
        ]
        self._trusted = {name: self._types[name].kind for name in (*trusted, *new, *supplied)}
        replaced: dict[Where, str] = {}
        for name, supply in supplied.items():
            fields = self._origin(name, supply.value, supply.constant) | {
                "role": "given" if supply.customer_may_state else None
            }
            if fields["from"]:
                replaced["variables", name] = editor.revised(("variables", name), fields)
        actions = {a.tool: a for a in draft.actions if a.tool not in policy.actions}
        enforced = [n for a in actions.values() for n in a.cite] + [
            n for v in new.values() for n in v.cite
        ]
        replaced |= dict.fromkeys(self._now_enforced(enforced), "")
        added = {
            "records": [
                new_key(
                    name, _filled({"key": r.key, "from": r.from_, "source": self._source(r.cite)})
                )
                for name, r in records.items()
            ],
            "variables": [new_entry("variables", self._variable(v)) for v in new.values()],
            "not_formalized": [
                new_entry(
                    "not_formalized",
                    {**source, "reason": f"not enforced on tool calls: {omission.reason}"},
                )
                for omission in draft.not_enforced
                for source in self._source(omission.cite)
            ],
            "actions": [new_entry("actions", self._action(a)) for a in actions.values()],
        }
        self.text = editor.changed(replaced, added)

    def _is_new(self, name: str) -> bool:
        if name in self._policy.items:
            self.problems.append(
                f"`{name}` is a name in the policy already, and was left as it was"
            )
        return name not in self._policy.items

    def _can_be_supplied(self, name: str) -> bool:
        variable = self._policy.variables.get(name)
        if variable is None or variable.role == "outcome":
            self.problems.append(f"`{name}` is not an input of the policy, so nothing supplies it")
        return bool(variable and variable.role != "outcome" and not variable.taken_from)

    def _now_enforced(self, cited: Iterable[int]) -> list[Where]:
        """The omissions of which every sentence is now cited."""
        sentences = [quote.quote for number in cited for quote in self._section.quotes([number])]
        found = []
        for id, omission in self._policy.not_formalized.items():
            rest = omission.source.quote
            for sentence in sentences:
                rest = rest.replace(sentence, "")
            if not any(map(str.isalnum, rest)):
                found.append(self._policy.items[id].path)
        return found

    def _source(self, cite: list[int]) -> list[Entry]:
        quotes = self._section.quotes(cite)
        return [_filled({"document": q.document, "page": q.page, "quote": q.quote}) for q in quotes]

    def _origin(self, name: str, value: str | None, constant: bool) -> Entry:
        origin: object = value
        try:
            if value not in (None, "clock"):
                read_expression(value or "", self._records, self._trusted, self._trusted[name])
                origin = {"value": value}
        except FormulaError as error:
            self.problems.append(str(error.within(value or "", f"the value of `{name}`")))
            origin = None
        return {"from": origin, "role": None if origin else "trusted", "constant": constant or None}

    def _variable(self, variable: DraftComputed) -> Entry:
        return {
            "name": variable.name,
            "type": variable.type,
            "unit": variable.unit,
            "description": variable.description,
            "values": {value.name: value.description for value in variable.values},
            **self._origin(variable.name, variable.value, variable.constant),
            "source": self._source(variable.cite),
        }

    def _action(self, action: DraftAction) -> Entry:
        condition = action.allowed_if
        try:
            read_formula(condition or "true", self._types)
        except FormulaError as error:
            subject = f"`{action.tool}` is never allowed, as its condition"
            self.problems.append(str(error.within(condition or "", subject)))
            condition = "false"
        return {
            "tool": action.tool,
            "writes": action.writes,
            "after": action.after,
            "confirmed": action.confirmed or None,
            "says": action.says,
            "allowed_if": condition,
            "followed_by": action.followed_by,
            "source": self._source(action.cite),
        }


def _filled(entry: Entry) -> Entry:
    return {key: value for key, value in entry.items() if value not in (None, [])}
