"""A reviewer's edits that reach past one item, and checking an edit without reading everything."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from guardrail.errors import Diagnostic, InputError
from guardrail.files import read_text, write_atomically
from guardrail.logic.printer import to_text
from guardrail.logic.tree import TRUE, Var, all_of, conjuncts, negate, variables_in
from guardrail.onboarding.approval import Version
from guardrail.onboarding.lint.conflicts import find_conflicts
from guardrail.policy.editing import Editor, new_key
from guardrail.policy.loading import parse_policy
from guardrail.policy.locking import locked
from guardrail.policy.model import Policy, Rule
from guardrail.policy.schema import MAX_RULES
from guardrail.policy.theory import Theory
from guardrail.policy.yaml_tree import Where

_FORMULAS = (
    "if",
    "then",
    "allowed_if",
    "required_if",
    "holds",
    "always",
    "each_step",
    "claim",
    "when",
)


@dataclass
class Revision:
    version: Version
    replaced: dict[Where, str] = field(default_factory=dict)
    added: dict[str, list[str]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.version.editor.changed(self.replaced, self.added)

    def checked(self) -> Policy:
        """The part of the new policy that the edit could break. Raises InputError if it does."""
        old = self.version.policy
        excerpts = [self.version.editor.excerpt(path).text for path in self.replaced]
        anchored = any("&" in text for text in excerpts)
        if not anchored and len(old.rules) < MAX_RULES // 2:
            with suppress(InputError):  # the whole policy gives the better message
                others = dict.fromkeys(self._unaffected(), "")
                return parse_policy(
                    self.version.editor.changed(others | self.replaced, self.added), old.folder
                )
        return parse_policy(self.text, old.folder)

    def _unaffected(self) -> Iterator[Where]:
        """Reading a policy of 1,500 rules takes a second, and most of it is beside the point."""
        policy, theory = self.version.policy, self.version.theory
        new = "".join([*self.replaced.values(), *(t for each in self.added.values() for t in each)])
        terms, edited = (
            self.version.grounds.terms,
            {i.id for i in policy.items.values() if i.path in self.replaced},
        )
        kept = edited | {id for id in policy.items if id in new}
        kept |= {id for id, names in terms.items() if not edited.isdisjoint(names)}
        kept |= {rival.id for id in edited for rival in theory.overriders.get(id, ())}
        kept |= {id for id in terms if id not in policy.rules and id not in policy.variables}
        pending = list(kept)
        while pending:
            rule = policy.rules.get(id := pending.pop())
            fresh = {*terms.get(id, ()), *(rule.overrides if rule else ())} - kept
            kept |= fresh
            pending += fresh
        sections = ("rule", "variable", "not_formalized")
        return (i.path for i in policy.items.values() if i.kind in sections and i.id not in kept)


def users(version: Version, id: str) -> list[str]:
    """The items that use a variable or a record."""
    return [user for user, names in version.grounds.terms.items() if id in names]


def removal(version: Version, id: str) -> Revision:
    return _following(version, id, "", {version.policy.items[id].path: ""})


def with_fields(version: Version, id: str, fields: Mapping[str, object]) -> Revision:
    """A new `name` of a variable, or `id` of a rule, is followed by all that refer to it."""
    item, fields = version.policy.items[id], dict(fields)
    name = str(fields.pop("name", id) if item.kind == "variable" else fields.get("id", id))
    text = version.editor.revised(item.path, fields)
    if item.kind == "variable" and name != id:
        if not re.fullmatch(r"[^\W\d]\w*", name):
            raise InputError(Diagnostic(f"`{name}` cannot be a name", help="use letters and `_`"))
        text = re.sub(r"""^("[^"]*"|'[^']*'|[^:]*)""", name, text, count=1)
    return _following(version, id, name, {item.path: text})


def _following(version: Version, old: str, new: str, replaced: dict[Where, str]) -> Revision:
    policy, editor = version.policy, version.editor
    for rival in version.theory.overriders.get(old, ()) if new != old else ():
        targets = [new if target == old else target for target in rival.overrides]
        path = policy.items[rival.id].path
        replaced[path] = editor.revised(path, {"overrides": [*filter(None, targets)]})
    for user in users(version, old) if new not in ("", old) else ():
        path = policy.items[user].path
        if isinstance(entry := editor.data(path), str):
            replaced[path] = new_key(str(path[0]), _in_formula(entry, old, new))
        else:
            replaced[path] = editor.revised(path, _renamed(entry, old, new))
    return Revision(version, replaced)


def rename_in_cases(policy: Policy, old: str, new: str) -> None:
    for section in ("cases", "scenarios"):
        with locked(policy.folder):
            if (file := policy.folder / f"{section}.yaml").exists():
                editor = Editor(read_text(file), str(file))
                replaced: dict[Where, str] = {
                    (section, index): editor.revised((section, index), fields)
                    for index, entry in enumerate(editor.tree.data.get(section) or ())
                    if (fields := _renamed(entry, old, new))
                }
                write_atomically(file, editor.changed(replaced))


def _renamed(entry: Mapping[str, Any], old: str, new: str) -> dict[str, object]:
    """The keys of an entry that change with a variable's name."""

    def name(each: str) -> str:
        return new if each == old else each

    fields: dict[str, object] = {}
    for key, value in entry.items():
        if key in _FORMULAS and value:
            fields[key] = _in_formula(value, old, new)
        elif key in ("sets", "from") and isinstance(value, dict) and "path" not in value:
            fields[key] = {name(k): _in_formula(term, old, new) for k, term in value.items()}
        elif key == "facts" and value:
            fields[key] = {name(k): fact for k, fact in value.items()}
        elif key == "arguments" and value:
            fields[key] = {argument: name(variable) for argument, variable in value.items()}
    return {key: value for key, value in fields.items() if value != entry[key]}


def _in_formula(text: str, old: str, new: str) -> str:
    tokens = r"""`[^`]*`|"[^"]*"|'[^']*'|[\w.]+"""
    return re.sub(tokens, lambda t: to_text(Var(new)) if t[0].strip("`") == old else t[0], text)


def settlement(version: Version, winner: str, loser: str) -> Revision:
    """The first way of letting one rule win that really ends its conflict with the other."""
    rules = version.policy.rules
    if winner not in rules or loser not in rules:
        raise InputError("only a rule can win or lose a conflict")
    for rule in _settlements(version.theory, rules[winner], rules[loser]):
        path, before = version.policy.items[rule.id].path, rules[rule.id]
        fields: dict[str, object] = {"overrides": list(rule.overrides)}
        if rule.condition != before.condition:
            fields |= {"if": to_text(rule.condition), "then": to_text(rule.conclusion)}
        revision = Revision(version, {path: version.editor.revised(path, fields)})
        with suppress(InputError):
            conflicts = find_conflicts(
                Theory(parse_policy(revision.text, version.policy.folder)).graph
            )
            if not any({*found.items} == {winner, loser} for found in conflicts):
                return revision
    message = f"`{winner}` cannot simply win over `{loser}`"
    raise InputError(Diagnostic(message, help="edit one of them, so that both cannot apply"))


def _settlements(theory: Theory, winner: Rule, loser: Rule) -> Iterator[Rule]:
    overrides = tuple(dict.fromkeys([*winner.overrides, loser.id]))
    disputed = theory.outcomes.intersection(variables_in(loser.conclusion))
    parts: Sequence[Any] = conjuncts(winner.condition)
    supposed = [part for part in parts if not disputed.isdisjoint(variables_in(part))]
    rest = [part for part in parts if part not in supposed]
    # "If it is allowed, it has X" cannot override what allows it, but "without X it is not" can.
    applies = all_of([*rest, negate(winner.conclusion)] if supposed else rest)
    if applies != TRUE or not supposed:
        then = negate(all_of(supposed)) if supposed else winner.conclusion
        yield replace(winner, condition=applies, conclusion=then, overrides=overrides)
    if applies != TRUE:
        yield replace(loser, condition=all_of([loser.condition, negate(applies)]))
