"""Changes to what a policy declares besides its rules: variables, actions and properties."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from typing import TypeVar

from guardrail.logic.english import sentence
from guardrail.logic.tree import FALSE, TRUE, Formula, Op, Var, rewrite, variables_in
from guardrail.logic.values import spell
from guardrail.onboarding.conflict_search import twin
from guardrail.onboarding.diff.changes import Aspect, Change
from guardrail.onboarding.diff.pair import Pair
from guardrail.policy.model import Action, FromTool, FromValue, Variable
from guardrail.solver.engine import OutOfBudget

Settings = Mapping[str, object]
T = TypeVar("T")


def changed_declarations(pair: Pair) -> Iterator[Change]:
    old, new = pair.old.policy, pair.new.policy
    for name in {**old.variables, **new.variables}:
        before, after = old.variables.get(name), new.variables.get(name)
        yield from _settings("variable", name, _variable, before, after)
    for tool in {**old.actions, **new.actions}:
        was, now = old.actions.get(tool), new.actions.get(tool)
        yield from _settings("action", tool, _action, was, now)
        if was and now:
            yield from _formulas(pair, "action", tool, "allowed_if", was.allowed_if, now.allowed_if)
            duties = was.required_if or FALSE, now.required_if or FALSE
            yield from _formulas(pair, "action", tool, "required_if", *duties)
            for name in filter(now.sets.__contains__, was.sets):
                terms = was.sets[name], now.sets[name]
                yield from _formulas(pair, "action", tool, f"sets.{name}", *terms)
    for name in {**old.records, **new.records}:
        kinds = old.records.get(name), new.records.get(name)
        yield from _settings("record", name, lambda k: {"key": k.key, "from": [*k.tools]}, *kinds)
    for id in {**old.properties, **new.properties}:
        first, second = old.properties.get(id), new.properties.get(id)
        yield from _settings("property", id, lambda found: {"kind": found.kind}, first, second)
        if first and second:
            yield from _formulas(pair, "property", id, second.kind, first.formula, second.formula)
    starts = old.initially or TRUE, new.initially or TRUE
    yield from _formulas(pair, "property", "initially", "initially", *starts)


def _variable(variable: Variable) -> Settings:
    """Its `otherwise` is compared with the rules, and its wording is not meaning."""
    type_, origin = variable.type, variable.taken_from
    values = {"min": type_.min, "max": type_.max, "assume": variable.assume}
    return {
        "type": type_.kind,
        "values": ", ".join(sorted(type_.values)),
        "role": variable.role,
        "unit": variable.unit,
        **{key: None if value is None else spell(value) for key, value in values.items()},
        "constant": "true" if variable.constant else None,
        "from": asdict(origin)
        if isinstance(origin, FromTool)
        else origin.text
        if isinstance(origin, FromValue)
        else origin,
    }


def _action(action: Action) -> Settings:
    return {
        "arguments": ", ".join(f"{key}: {name}" for key, name in sorted(action.arguments.items())),
        "sets": ", ".join(sorted(action.sets)),
        "followed_by": ", ".join(sorted(action.followed_by)),
        "after": ", ".join(sorted(action.after)),
        "says": ", ".join(sorted(action.says)),
        "confirmed": action.confirmed,
        "writes": action.writes,
    }


def _settings(
    kind: Aspect, subject: str, read: Callable[[T], Settings], was: T | None, now: T | None
) -> Iterator[Change]:
    if was is None or now is None:
        message = f"The {kind} `{subject}` was {'added' if was is None else 'removed'}."
        yield Change(kind=kind, subject=subject, message=message)
        return
    old, new = read(was), read(now)
    for key in old:
        if old[key] != new[key]:
            before, after = (str(each[key] or "(none)") for each in (old, new))
            message = f"`{key}` of `{subject}` changed."
            yield Change(kind=kind, subject=subject, message=message, before=before, after=after)


def _formulas(
    pair: Pair, kind: Aspect, subject: str, key: str, old: Formula, new: Formula
) -> Iterator[Change]:
    if old == new:
        return
    first, second = (
        _timeless(side.formula(f)) for side, f in zip(pair.sides, (old, new), strict=True)
    )
    names = variables_in(first, second)
    before = sentence(pair.old.policy.variables.english.say(old))
    after = sentence(pair.new.policy.variables.english.say(new))
    change = Change(
        kind=kind,
        subject=subject,
        message=f"`{key}` of `{subject}` changed.",
        before=before,
        after=after,
    )
    if any(name.startswith(("old:", "new:", "twin:old:", "twin:new:")) for name in names):
        yield change  # a variable has changed type, so the two cannot be compared
        return
    try:
        with pair.bench.solver.session() as session:
            case = session.example([*pair.ranges(names), Op("!=", (first, second))], names)
    except OutOfBudget as error:
        message = f"`{key}` of `{subject}` could not be compared: {error}."
        yield change.model_copy(update={"kind": "unknown", "message": message})
        return
    if case is not None:
        yield change.model_copy(update={"case": pair.show(case)})


def _timeless(formula: Formula) -> Formula:
    """`old(x)` as a variable of its own."""

    def earlier(node: Formula) -> Formula | None:
        is_old = isinstance(node, Op) and node.op == "old"
        return Var(twin(variables_in(node)[0])) if is_old else None

    return rewrite(formula, earlier)
