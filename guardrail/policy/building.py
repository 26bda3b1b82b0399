"""From the shape of policy.yaml to a checked Policy, with every fault reported at once."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Literal, get_args

import jmespath

from guardrail.errors import Diagnostic, InputError, suggest
from guardrail.logic.expressions import read_expression
from guardrail.logic.parser import FormulaError
from guardrail.logic.tree import TRUE, Formula, Value, conjuncts, variables_in
from guardrail.logic.types import BOOL, read_formula
from guardrail.logic.values import Type, magnitude
from guardrail.policy import digests
from guardrail.policy.facts import in_range, read_value
from guardrail.policy.model import (
    Action,
    FromTool,
    FromValue,
    Item,
    ItemKind,
    Omission,
    Policy,
    Property,
    PropertyKind,
    Quote,
    RecordKind,
    Rule,
    Variable,
    Vocabulary,
)
from guardrail.policy.schema import (
    ActionShape,
    FromShape,
    PolicyShape,
    PropertyShape,
    RecordShape,
    RuleShape,
    SourceShape,
    VariableShape,
)
from guardrail.policy.yaml_tree import Where, YamlTree

_MOST_REPORTED = 50
_LONGEST_CHAIN = 20


def build(shape: PolicyShape, tree: YamlTree, folder: Path) -> Policy:
    return _Builder(shape, tree, folder).policy()


class _Builder:
    def __init__(self, shape: PolicyShape, tree: YamlTree, folder: Path) -> None:
        self.shape, self.tree, self.folder = shape, tree, folder
        self.problems: list[Diagnostic] = []
        self.items: dict[str, Item] = {}
        self.vocabulary = Vocabulary({})
        self._read = cache(self._checked)  # many rules share a condition or a conclusion
        self.state = {name for action in shape.actions for name in action.sets}
        self.trusted = {
            n: v.type for n, v in shape.variables.items() if v.from_ or v.role == "trusted"
        }

    def policy(self) -> Policy:
        shape = self.shape
        for index, name in enumerate(shape.documents):
            self._document(name, ("documents", index))
        self.vocabulary = Vocabulary({n: self._variable(n, v) for n, v in shape.variables.items()})
        self._check_values()
        records = {name: self._record(name, kind) for name, kind in shape.records.items()}
        rules = {r.id: self._rule(r, ("rules", i)) for i, r in enumerate(shape.rules)}
        self._check_overrides(rules)
        actions = {a.tool: self._action(a, ("actions", i)) for i, a in enumerate(shape.actions)}
        properties = {
            p.id: self._property(p, ("properties", i)) for i, p in enumerate(shape.properties)
        }
        initially = None
        if shape.initially is not None:
            initially = self._formula(shape.initially, ("initially",), "`initially`")
            self._item("initially:", "initially", digests.of_formula(initially), ("initially",))
        omissions = self._omissions()
        if self.problems:
            raise InputError(*self.problems)
        return Policy(
            name=shape.name,
            folder=self.folder,
            documents=tuple(shape.documents),
            variables=self.vocabulary,
            rules=rules,
            actions=actions,
            properties=properties,
            initially=initially,
            not_formalized=omissions,
            items=self.items,
            records=records,
        )

    def _report(self, problem: Diagnostic) -> None:
        self.problems.append(problem)
        if len(self.problems) >= _MOST_REPORTED:
            raise InputError(*self.problems, f"stopped after {_MOST_REPORTED} problems")

    def _fault(self, where: Where, message: str, help: str | None) -> None:
        self._report(self.tree.diagnostic(where, message, help))

    def _item(self, id: str, kind: ItemKind, digest: str, where: Where) -> None:
        if earlier := self.items.get(id):
            message = f"`{id}` is already the name of the {earlier.kind} on line {earlier.line}"
            self._fault(where, message, "rename one: variables, rules and properties share names")
        elif kind in ("variable", "rule", "property") and ":" in id:
            self._fault(where, f"the name `{id}` has a colon", "use `_` or `-` instead")
        else:
            self.items[id] = Item(id, kind, digest, self.tree.line(where), where)

    def _formula(self, text: str, where: Where, subject: str, expected: Type = BOOL) -> Formula:
        try:
            return self._read(text, expected, where[-1] == "each_step")
        except FormulaError as error:
            self._place(error.within(text, subject), where)
            return TRUE

    def _checked(self, text: str, expected: Type, allow_old: bool) -> Formula:
        return read_formula(text, self.vocabulary.types, expected, allow_old=allow_old)

    def _place(self, found: Diagnostic, where: Where) -> None:
        place = self.tree.diagnostic(where, "")
        column = (place.column or 1) + (found.mark[0] if found.mark else 0)
        self._report(replace(found, file=place.file, line=place.line, column=column))

    def _quotes(self, sources: Sequence[SourceShape]) -> tuple[Quote, ...]:
        only = self.shape.documents[0] if len(self.shape.documents) == 1 else None
        return tuple(Quote(s.quote, s.document or only, s.page) for s in sources)

    def _document(self, name: str, where: Where) -> None:
        if Path(name).is_absolute() or ".." in Path(name).parts or "\0" in name:
            help = "copy the document into the policy's folder, and give its name there"
            return self._fault(where, f"document `{name}` is outside the folder", help)
        try:
            self._item(f"document:{name}", "document", digests.of_file(self.folder / name), where)
        except InputError as error:
            help = "put it beside policy.yaml, or take it off `documents`"
            self._fault(where, f"document `{name}` {error.diagnostics[0].message}", help)
        return None

    def _value(self, raw: str | None, type_: Type, where: Where) -> Value | None:
        if raw is None:
            return None
        subject = f"`{where[2]}` of `{where[1]}`"
        try:
            value = read_value(raw, type_)
        except ValueError as error:
            self._fault(where, f"{subject} is `{raw}`", f"it {error}")
            return None
        if not in_range(value, type_):
            self._fault(where, f"{subject} is outside `min` and `max`", "change one of them")
        return value

    def _type(self, name: str, shape: VariableShape, where: Where) -> Type:
        type_ = Type(shape.type, tuple(shape.values))
        if (shape.type == "enum") != bool(shape.values):
            help = "an enum lists its `values`, and no other type does"
            self._fault(where, f"`type` and `values` of `{name}` do not agree", help)
        if shape.type in ("bool", "enum"):
            if shape.min is not None or shape.max is not None:
                self._fault(where, f"`{name}` cannot have `min` or `max`", "remove it")
            return type_
        low = self._value(shape.min, type_, (*where, "min"))
        high = self._value(shape.max, type_, (*where, "max"))
        if low is not None and high is not None and magnitude(low) > magnitude(high):
            self._fault((*where, "min"), f"`min` of `{name}` is above its `max`", "swap them")
        return replace(type_, min=low, max=high)

    def _variable(self, name: str, shape: VariableShape) -> Variable:
        where = ("variables", name)
        type_ = self._type(name, shape, where)
        role = shape.role or ("trusted" if shape.from_ else "given")
        if shape.assume is not None and role == "outcome":
            message = f"`{name}` is an outcome, so it cannot have `assume`"
            self._fault((*where, "assume"), message, "use `otherwise`")
        if shape.otherwise is not None and role != "outcome":
            message = f"`{name}` is an input, so it cannot have `otherwise`"
            self._fault((*where, "otherwise"), message, "add `role: outcome`, or use `assume`")
        if shape.from_ and role == "outcome":
            self._fault((*where, "from"), f"`{name}` has `from`", "give it `role: trusted`")
        for value in shape.value_phrases:
            if value not in (("false",) if type_.kind == "bool" else type_.values):
                help = "list an enum's values here, or `false` for a bool"
                self._fault((*where, "value_phrases"), f"`{name}` has no value `{value}`", help)
        variable = Variable(
            name=name,
            type=type_,
            description=shape.description,
            role=role,
            unit=shape.unit,
            values=shape.values,
            examples=tuple(shape.examples),
            phrases=tuple(shape.phrases),
            value_phrases={value: tuple(ways) for value, ways in shape.value_phrases.items()},
            assume=self._value(shape.assume, type_, (*where, "assume")),
            otherwise=self._value(shape.otherwise, type_, (*where, "otherwise")),
            constant=shape.constant,
            taken_from=self._taken_from(shape, (*where, "from")),
            sources=self._quotes(shape.source),
        )
        self._item(name, "variable", digests.of_variable(variable), where)
        return variable

    def _taken_from(
        self, shape: VariableShape, where: Where
    ) -> Literal["clock"] | FromTool | FromValue | None:
        match shape.from_:
            case None:
                return None
            case FromShape(value=str(text), tool=None, path=None, key=None):
                try:
                    found = read_expression(text, self.shape.records, self.trusted, shape.type)
                    return FromValue(text, found)
                except FormulaError as error:
                    self._place(error.within(text, f"`{where[1]}`"), (*where, "value"))
                    return None
            case FromShape(value=None, tool=str(tool), path=str(path), key=key):
                self._check_path(path, (*where, "path"))
                return FromTool(tool, path, key)
            case FromShape(value=None, tool=None, path="clock") if "date" in shape.type:
                return "clock"
        help = "write `{value: ...}` or `{tool, path}`, or `clock` for a date or datetime"
        self._fault(where, f"`{where[1]}` cannot come from there", help)
        return None

    def _check_values(self) -> None:
        origins = {name: variable.taken_from for name, variable in self.vocabulary.items()}
        values = {n: o.expression for n, o in origins.items() if isinstance(o, FromValue)}
        uses = {name: expression.named("variable") for name, expression in values.items()}
        depth: dict[str, int] = {}
        of_a_call: set[str] = set()
        try:
            for name in filter(values.__contains__, TopologicalSorter(uses).static_order()):
                where = ("variables", name, "from")
                depth[name] = 1 + max((depth.get(used, 0) for used in uses[name]), default=0)
                if depth[name] == _LONGEST_CHAIN + 1:
                    message = f"`{name}` ends a chain of more than {_LONGEST_CHAIN} values"
                    self._fault(where, message, "work it out in a rule")
                if values[name].named("args") or of_a_call.intersection(uses[name]):
                    of_a_call.add(name)
                    if self.vocabulary[name].constant or name in self.state:
                        help = "it cannot be `constant`, and no action can set it"
                        self._fault(where, f"`{name}` reads `args`, which each call changes", help)
        except CycleError as error:
            cycle = error.args[1][::-1]
            message = "values are worked out from each other in a circle: " + " -> ".join(cycle)
            self._fault(("variables", cycle[0], "from"), message, "read one from a record")

    def _record(self, name: str, shape: RecordShape) -> RecordKind:
        where = ("records", name)
        if not name.isidentifier() or name == "args" or name in self.trusted:
            help = "use letters, digits and `_`, and neither `args` nor a trusted variable's name"
            self._fault(where, f"`{name}` cannot be the name of a record", help)
        kind = RecordKind(name, shape.key, tuple(shape.from_), self._quotes(shape.source))
        self._item(f"record:{name}", "record", digests.of_record(kind), where)
        return kind

    def _check_argument(self, argument: str, where: Where) -> None:
        if not re.fullmatch(r"[\w-]+", argument):
            self._check_path(argument, where)

    def _check_path(self, path: str, where: Where) -> None:
        try:
            jmespath.compile(path)
        except (ValueError, RecursionError):
            self._fault(where, f"`{path}` is not a JMESPath", "a path looks like `items[0].price`")

    def _rule(self, shape: RuleShape, where: Where) -> Rule:
        subject = f"rule `{shape.id}`"
        if "if_" in shape.model_fields_set and shape.if_ is None:
            self._fault((*where, "if"), f"{subject} has an empty `if`", "fill it in, or remove it")
        rule = Rule(
            shape.id,
            TRUE if shape.if_ is None else self._formula(shape.if_, (*where, "if"), subject),
            self._formula(shape.then, (*where, "then"), subject),
            tuple(dict.fromkeys(shape.overrides)),
            self._quotes(shape.source),
        )
        self._item(rule.id, "rule", digests.of_rule(rule), where)
        return rule

    def _check_overrides(self, rules: dict[str, Rule]) -> None:
        places = {rule.id: ("rules", index) for index, rule in enumerate(self.shape.rules)}
        for rule in rules.values():
            for target in rule.overrides:
                if target not in rules:
                    message = f"rule `{rule.id}` overrides an unknown rule `{target}`"
                    help = suggest(target, rules) or "name the id of another rule"
                    self._fault((*places[rule.id], "overrides"), message, help)
                elif len(conjuncts(then := rules[target].conclusion)) > 1 < len(variables_in(then)):
                    message = f"rule `{target}` is overridden, so it must have one conclusion"
                    self._fault((*places[target], "then"), message, "split it at `and`")
        try:
            TopologicalSorter({rule.id: rule.overrides for rule in rules.values()}).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            message = "rules override each other in a circle: " + " -> ".join(cycle)
            self._fault((*places[cycle[0]], "overrides"), message, "remove one `overrides`")

    def _known(self, name: str, where: Where, subject: str) -> bool:
        if name not in self.vocabulary:
            help = suggest(name, self.vocabulary) or "declare it under `variables`"
            self._fault(where, f"{subject} uses an unknown variable `{name}`", help)
        return name in self.vocabulary

    def _action(self, shape: ActionShape, where: Where) -> Action:
        subject = f"action `{shape.tool}`"
        for argument, name in shape.arguments.items():
            place = (*where, "arguments", argument)
            self._check_argument(argument, place)
            if self._known(name, place, subject) and (
                self.vocabulary[name].role != "given" or name in self.state or name in self.trusted
            ):
                help = (
                    "the model chooses arguments: map it to a `given` variable that no action sets"
                )
                self._fault(place, f"{subject} lets an argument set `{name}`", help)
        if len({*shape.arguments.values()}) < len(shape.arguments):
            message = f"{subject} maps two arguments to one variable"
            self._fault((*where, "arguments"), message, "give each its own")
        sets = {}
        for name, text in shape.sets.items():
            place = (*where, "sets", name)
            if self._known(name, place, subject):
                variable = self.vocabulary[name]
                if variable.constant or variable.role == "outcome":
                    help = "a constant never changes, and rules decide an outcome"
                    self._fault(place, f"{subject} cannot set `{name}`", help)
                sets[name] = self._formula(text, place, subject, variable.type)
        tools = [action.tool for action in self.shape.actions]
        for tool in shape.followed_by:
            if tool not in tools:
                message = f"{subject} is followed by `{tool}`, which is not an action"
                self._fault((*where, "followed_by"), message, suggest(tool, tools) or "list it too")
        for argument in shape.says:
            self._check_argument(argument, (*where, "says"))
        conditions = {
            key: self._formula(getattr(shape, key) or "", (*where, key), subject)
            for key in ("allowed_if", "required_if")
            if key in shape.model_fields_set
        }
        action = Action(
            tool=shape.tool,
            arguments=shape.arguments,
            allowed_if=conditions.get("allowed_if", TRUE),
            required_if=conditions.get("required_if"),
            sets=sets,
            followed_by=tuple(shape.followed_by),
            after=tuple(shape.after),
            confirmed=shape.confirmed,
            writes=shape.writes,
            says=tuple(shape.says),
            sources=self._quotes(shape.source),
        )
        self._item(f"action:{action.tool}", "action", digests.of_action(action), where)
        return action

    def _property(self, shape: PropertyShape, where: Where) -> Property:
        subject = f"property `{shape.id}`"
        kinds = [kind for kind in get_args(PropertyKind) if getattr(shape, kind) is not None]
        if len(kinds) != 1:
            help = "give it exactly one of `holds`, `always` and `each_step`"
            self._fault(where, f"{subject} has {len(kinds)} formulas", help)
            return Property(shape.id, "holds", TRUE)
        formula = self._formula(getattr(shape, kinds[0]), (*where, kinds[0]), subject)
        found = Property(shape.id, kinds[0], formula, self._quotes(shape.source))
        self._item(found.id, "property", digests.of_property(found), where)
        return found

    def _omissions(self) -> dict[str, Omission]:
        omissions = {}
        for index, shape in enumerate(self.shape.not_formalized):
            omission = Omission(self._quotes([shape])[0], shape.reason)
            digest = digests.of_omission(omission)
            if (id := f"not_formalized:{digest[:10]}") not in omissions:
                omissions[id] = omission
                self._item(id, "not_formalized", digest, ("not_formalized", index))
        return omissions
