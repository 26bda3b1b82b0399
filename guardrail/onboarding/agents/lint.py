"""Actions that can never be decided, paths that lead nowhere, and tools that nothing covers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from guardrail.errors import suggest
from guardrail.facts.tools import Tools
from guardrail.logic.expression_english import path_of
from guardrail.logic.expressions import Expression
from guardrail.logic.tree import variables_in
from guardrail.onboarding.agents.toolbox import ANY_KEY, Fields, Shape, Toolbox, saved_toolbox
from guardrail.onboarding.lint.findings import LintFinding, finding, listed
from guardrail.policy.model import Action, FromTool, FromValue, Policy
from guardrail.policy.theory import Theory

Found = list[Fields] | None  # the fields that a value has, in each form it takes; None if unknown


def check_agent(policy: Policy, toolbox: Toolbox | None = None) -> Iterator[LintFinding]:
    """Without a toolbox, the one that `extract` left in the policy's folder is used."""
    toolbox = toolbox or saved_toolbox(policy.folder)
    shapes = toolbox.shapes if toolbox else {}
    if not policy.actions and not shapes:
        return
    theory, tools = Theory(policy), Tools(policy)
    needs = {tool: _needed(theory, action) for tool, action in policy.actions.items()}
    yield from _unsupplied(policy, needs)
    yield from left_to_the_application(policy) if shapes else ()
    yield from _unlisted(policy, tools, shapes)
    for id, name, fields, where in dict.fromkeys(_missing_fields(policy, tools, shapes, needs)):
        message = (
            f"`{id.rpartition(':')[2]}` reads `{name}`, which no sample or schema has {where}."
        )
        help = (
            suggest(name, fields) or "while it is missing the value is unknown, and allows no call"
        )
        yield finding(policy, "unknown-path", [id], message, help, subject=f"{id}+{name}")


def _needed(theory: Theory, action: Action) -> list[str]:
    variables = theory.policy.variables
    found = sorted(theory.graph.upstream(variables_in(action.allowed_if, *action.sets.values())))
    for name in found:  # grows as it is read
        if name in variables and isinstance(origin := variables[name].taken_from, FromValue):
            found += (used for used in origin.expression.named("variable") if used not in found)
    return [name for name in found if name in variables]


def _unsupplied(policy: Policy, needs: Mapping[str, list[str]]) -> Iterator[LintFinding]:
    state = {name for action in policy.actions.values() for name in action.sets}
    state |= {name for name, variable in policy.variables.items() if variable.taken_from}
    for tool, action in policy.actions.items():
        supplied = state.union(action.arguments.values())
        lacking = [
            n for n in needs[tool] if policy.variables[n].role == "given" and n not in supplied
        ]
        if lacking:
            message = (
                f"`{tool}` needs {listed(lacking)}, which no argument and no tool supplies. What"
                " the customer says does not count, so a call that turns on that is refused."
            )
            help = (
                "give it `from`, map an argument to it, or make it `trusted` and pass it as a fact"
            )
            yield finding(policy, "unsupplied", [f"action:{tool}"], message, help)


def left_to_the_application(policy: Policy) -> Iterator[LintFinding]:
    theory, state = Theory(policy), Tools(policy).state
    needed = (name for action in policy.actions.values() for name in _needed(theory, action))
    for name in dict.fromkeys(needed):
        variable = policy.variables[name]
        if variable.role == "trusted" and not variable.taken_from and name not in state:
            message = f"No tool supplies `{name}`, so a call that turns on it needs it as a fact."
            help = "give it `from`, or accept this if your application passes it"
            yield finding(policy, "unsupplied", [name], message, help)


def _unlisted(policy: Policy, tools: Tools, shapes: Mapping[str, Shape]) -> Iterator[LintFinding]:
    awaited = (tool for action in policy.actions.values() for tool in action.after)
    for tool in sorted(tools.read.union(awaited, shapes) - policy.actions.keys()):
        message = f"The tool `{tool}` has no action, so every call of it is refused."
        help = suggest(tool, policy.actions.keys() - shapes.keys()) or "list it under `actions`"
        yield finding(policy, "unlisted-tool", [], message, help, subject=tool)
    for tool in sorted(policy.actions.keys() - shapes.keys()) if shapes else ():
        message = f"`{tool}` is not among the agent's tools."
        help = suggest(tool, shapes) or "remove the action, if the tool is gone"
        yield finding(policy, "unlisted-tool", [f"action:{tool}"], message, help)


Missing = tuple[str, str, tuple[str, ...], str]  # an item, a field, the fields there, and where


def _missing_fields(
    policy: Policy, tools: Tools, shapes: Mapping[str, Shape], needs: Mapping[str, list[str]]
) -> Iterator[Missing]:
    for name, kind in tools.records.items():
        paths = _Paths(f"record:{name}", tools, shapes)
        sources = [paths.of(kind.tools, "result"), paths.of(kind.tools, "arguments")]
        found = None if None in sources else [each for part in sources for each in part or ()]
        if kind.key and not any(kind.key_in(fields, True) is not None for fields in found or ()):
            paths.field(found, kind.key, f"in `{name}`")
        yield from paths.missing
    for name, variable in policy.variables.items():
        origin = variable.taken_from
        callers = [tool for tool in needs if name in needs[tool]] if name in tools.of_a_call else []
        for caller in callers or [""]:
            paths = _Paths(name, tools, shapes, caller)
            if isinstance(origin, FromValue):
                paths.follow(origin.expression, {})
            elif isinstance(origin, FromTool):
                paths.dotted(origin.tool, "result", origin.path)
            yield from paths.missing
    for tool, action in policy.actions.items():
        paths = _Paths(f"action:{tool}", tools, shapes)
        for argument in (*action.arguments, *action.says):
            paths.dotted(tool, "arguments", argument)
        yield from paths.missing


@dataclass
class _Paths:
    """Follows one item's paths through the shapes, and notes where each leaves them."""

    id: str
    tools: Tools
    shapes: Mapping[str, Shape]
    caller: str = ""  # the tool whose arguments `args` are
    missing: list[Missing] = field(default_factory=list)

    def of(self, tools: Iterable[str], part: str) -> Found:
        found: list[Any] = [getattr(self.shapes.get(tool), part, None) for tool in tools]
        return [fields for fields in found if fields is not None] or None

    def field(self, found: Found, name: str, where: str) -> Found:
        if found is None:
            return None
        if inner := [fields[name] for fields in found if name in fields]:
            return inner
        if not any(ANY_KEY in fields for fields in found):
            self.missing.append((self.id, name, tuple(n for each in found for n in each), where))
        return None

    def dotted(self, tool: str, part: str, path: str) -> None:
        found = self.of([tool], part)
        for name in path.split(".") if re.fullmatch(r"[\w.-]+", path) else ():
            found = self.field(found, name, f"in the {part} of `{tool}`")

    def follow(self, node: Expression, items: Mapping[str, Found]) -> Found:
        if node.op == "each":
            for clause in node.args[1:]:
                source = self.follow(clause.args[0], items)
                items = {**items, clause.value: source}
            return self.follow(node.args[0], items)
        inner = [self.follow(arg, items) for arg in node.args]
        match node.op:
            case "item":
                return items.get(node.value)
            case "args":
                return self.of([self.caller], "arguments")
            case "record":
                return self.of(self.tools.records[node.value].tools, "result")
            case "results":
                return self.of(node.value, "result")
            case "calls":
                parts = [
                    self.of(node.value, part) or [{ANY_KEY: {}}] for part in ("arguments", "result")
                ]
                return [
                    {"args": args, "result": result} for args in parts[0] for result in parts[1]
                ]
            case "field":
                owner = path_of(node.args[0])
                where = (
                    f"in the arguments of `{self.caller}`"
                    if owner == "args"
                    else f"in `{owner}`"
                    if owner
                    else "there"
                )
                return self.field(inner[0], node.value, where)
            case "index" if node.args[0].op == "record":
                return inner[0]
            case "index" if inner[0] and all(ANY_KEY in fields for fields in inner[0]):
                return [fields[ANY_KEY] for fields in inner[0] if fields[ANY_KEY]] or None
            case "index" if node.args[1].op == "constant":
                key = node.args[1].value
                return self.field(inner[0], key, "there") if isinstance(key, str) else inner[0]
        return None
