"""The trusted values at any point of a conversation: its records, and what its calls have set."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import jmespath

from guardrail.conversation import ToolCall
from guardrail.facts.evaluation import Unknown, evaluate
from guardrail.facts.exchanges import Exchange, arguments_of, scalars
from guardrail.facts.known import Known
from guardrail.facts.records import Filed, Records
from guardrail.facts.tools import Kind, Outcome, Tools
from guardrail.logic.expression_english import path_of
from guardrail.logic.expressions import Expression
from guardrail.logic.tree import Case, Value
from guardrail.logic.values import spell
from guardrail.policy.facts import read_value
from guardrail.policy.model import FromTool, FromValue

# The values that a successful call sets. One that cannot be worked out is left out.
Effect = Callable[["Replay", ToolCall, Case], Case]

_LONGEST_SHOWN = 120


class Replay:
    """Give it each exchange in turn. `start` is what was known before the first."""

    def __init__(self, tools: Tools, start: Known, effect: Effect, gaps: bool) -> None:
        self.tools, self.start, self._effect = tools, start, effect
        self.gaps = gaps  # some calls may not be on record
        self.records = Records(tools)
        # By variable, then by the key of its record: what a call set it to, and which call.
        self.set: dict[str, dict[str | None, tuple[Value | None, int]]] = {}

    def given(self, values: Case) -> Replay:
        """A copy in which these values hold, whatever the calls so far have set."""
        other = copy(self)
        other.start = Known({**self.start.values, **values}, self.start.keys)
        other.records = self.records.copy()
        other.set = {name: dict(found) for name, found in self.set.items() if name not in values}
        return other

    def in_order(self, made_together: Iterable[Exchange]) -> list[Exchange]:
        """A look-up made alongside a change may have been answered before it."""
        return sorted(made_together, key=lambda exchange: self.tools.is_write(exchange.call.name))

    def add(self, exchange: Exchange, clock: Case, outcome: Outcome | None = None) -> None:
        """A call that was not allowed changes the state all the same."""
        call, tools = exchange.call, self.tools
        outcome = outcome or tools.outcome(exchange)
        action = tools.policy.actions.get(call.name or "")
        if not action or not action.sets or outcome == "failed":
            return self.records.add(exchange, outcome)
        effect = self._effect(self, call, clock) if outcome == "succeeded" else {}
        keys = self.records.linked({**self.start.keys, **tools.named_by(call)})
        view = View(self, keys, {}, call)
        subjects = {name: view.subject(name) for name in action.sets}
        self.records.add(exchange, outcome)
        for name, subject in subjects.items():
            found = self.set.setdefault(name, {})
            if subject is None:
                found.clear()
            found[subject] = (effect.get(name), self.records.tick)
        return None

    def for_call(self, call: ToolCall, names: Iterable[str], clock: Case) -> Known:
        """The facts, the state, and those of `names` that tools supply."""
        keys = self.records.linked({**self.tools.named_by(call), **self.start.keys})
        return View(self, keys, {**clock, **self.start.values}, call).known(names)


@dataclass
class View:
    """The values for one choice of records: a call's, or those that a claim is about."""

    replay: Replay
    keys: dict[str, str]
    facts: Case
    call: ToolCall | None = None
    case: str | None = None  # a claim's label
    _found: dict[str, Value | Unknown] = field(default_factory=dict)

    def known(self, names: Iterable[str]) -> Known:
        tools, asked = self.replay.tools, self.replay.records.asked
        known = Known({}, self.keys, seen=self.seen)
        for name in dict.fromkeys([*self.facts, *self.replay.set, *names]):
            try:
                known.values[name] = self.value(name)
                if name not in self.facts:
                    known.from_tools.add(name)
            except Unknown as why:
                sources = tools.tools_of.get(name)
                unasked = sources and asked.isdisjoint(sources) and name not in self.replay.set
                (known.unasked if unasked else known.unreadable)[name] = str(why)
        return known

    def value(self, name: str) -> Value:
        """Raises Unknown."""
        if name not in self._found:
            try:
                self._found[name] = self._current(name)
            except Unknown as unknown:
                self._found[name] = unknown
        if isinstance(found := self._found[name], Unknown):
            raise Unknown(*found.args)
        return found

    def subject(self, name: str) -> str | None:
        """The key of the one record that holds the variable."""
        kinds = self.replay.tools.kinds_of.get(name, [])
        found = self.candidates(kinds[0]) if len(kinds) == 1 else []
        return found[0] if len(found) == 1 else None

    def candidates(self, kind: Kind) -> list[str]:
        if kind.key:
            return [self.keys[kind.label]] if kind.label in self.keys else []
        own, named = arguments_of(self.call), {self.case, *self.keys.values()}
        return [
            key
            for key, filed in self.replay.records.filed[kind].items()
            if all(own.get(name, value) == value for name, value in filed.arguments.items())
            and not (self.case and filed.arguments and named.isdisjoint(scalars(filed.arguments)))
        ]

    def seen(self, name: str) -> list[str]:
        origin = self.replay.tools.policy.variables[name].taken_from
        if not isinstance(origin, FromValue) or name in self.facts or path_of(origin.expression):
            return []
        shown = {}
        for node in _paths(origin.expression):
            with suppress(Unknown, ValueError, RecursionError):
                value = evaluate(node, _Reader(self, name))
                if node.op == "variable":
                    shown[path_of(node)] = spell(value)
                    continue
                text = json.dumps([*value] if isinstance(value, dict) else value, default=str)
                shown[path_of(node)] = text[:_LONGEST_SHOWN] + "..." * (len(text) > _LONGEST_SHOWN)
        return [f"{path} = {text}" for path, text in shown.items()]

    def _current(self, name: str) -> Value:
        tools, was_set = self.replay.tools, self.replay.set.get(name, {})
        if not was_set:
            return self.facts[name] if name in self.facts else self._looked_up(name)
        subject, kinds = self.subject(name), tools.kinds_of.get(name)
        if name in self.facts or not kinds:
            first = (self.facts.get(name), 0)
            value = was_set.get(subject, was_set.get(None, first))[0]
            if value is None or (subject is None and [*was_set] != [None]):
                raise Unknown("it is not known what an earlier call changed it to")
            return value
        try:
            return self._looked_up(name)
        except Unknown:
            value, tick = was_set.get(subject, (None, 0))
            filed = self.replay.records.filed[kinds[0]].get(subject or "", Filed(None, {}, 0))
            since = (when for tool, when in filed.writes.items() if tools.may_change(tool, name))
            if value is None or subject is None or max(filed.tick, *since, 0) > tick:
                raise
            return value

    def _looked_up(self, name: str) -> Value:
        variable, reader = self.replay.tools.policy.variables[name], _Reader(self, name)
        origin = variable.taken_from
        if isinstance(origin, FromValue):
            raw = evaluate(origin.expression, reader)
            # The tool gets an argument as it was written, and may take "false" for true.
            if (
                variable.type.kind == "bool"
                and isinstance(raw, str)
                and name in self.replay.tools.of_a_call
            ):
                raise Unknown("there is text where true or false is needed")
            try:
                return read_value(raw, variable.type, variable.unit)
            except ValueError as error:
                raise Unknown(f"`{path_of(origin.expression) or name}` {error}") from None
        if not isinstance(origin, FromTool):
            raise Unknown(f"`{name}` is not among the facts")
        results = reader.results(self.replay.tools.kinds_of[name][0])
        try:
            found = (jmespath.search(origin.path, data) for data in results)
            values = {read_value(raw, variable.type, variable.unit) for raw in found}
        except (ValueError, TypeError, RecursionError):
            problem = f"the result of `{origin.tool}` has nothing usable at `{origin.path}`"
            raise Unknown(problem) from None
        if len(values) > 1:
            raise Unknown(f"it is not evident which result of `{origin.tool}` is meant")
        return values.pop()


@dataclass(frozen=True)
class _Reader:
    """What one variable's expression reads. Whether a write outdates it depends on the variable."""

    view: View
    name: str

    def arguments(self) -> object:
        if self.view.call is None:
            raise Unknown("it is about a tool call")
        return self.view.call.arguments

    def variable(self, name: str) -> object:
        return self.view.value(name)

    def history(self, tools: Sequence[str], with_arguments: bool) -> list[Any]:
        made = [e for e in self.view.replay.records.succeeded if e.call.name in tools]
        results = [
            e.data if e.result else Unknown(f"`{e.call.name}` has not answered") for e in made
        ]
        unseen = [Unknown("some earlier turns are not on record")] * self.view.replay.gaps
        if not with_arguments:
            return unseen + results
        pairs = zip(made, results, strict=True)
        return [*unseen, *({"args": e.call.arguments, "result": result} for e, result in pairs)]

    def record(self, name: str, key: str | None = None) -> object:
        first, *others = self.results(self.view.replay.tools.records[name], key)
        if any(other != first for other in others):
            raise Unknown(f"it is not evident which {name} is meant")
        return first

    def results(self, kind: Kind, key: str | None = None) -> list[Any]:
        """One, or for a kind with no key, all that fit the call."""
        entries, lookup = self.view.replay.records.filed[kind], kind.tools[0]
        keys = self.view.candidates(kind) if key is None else [key]
        if not entries:
            raise Unknown(f"there is no result from `{lookup}`")
        if not keys:
            which = f"`{kind.label}`" if kind.key else f"result of `{lookup}`"
            raise Unknown(f"it is not evident which {which} is meant")
        for each in keys:
            if each not in entries:
                raise Unknown(
                    f"`{lookup}` gave no result for `{kind.label}` {each[:_LONGEST_SHOWN]}"
                )
            if problem := entries[each].problem:
                raise Unknown(problem)
            for tool in entries[each].writes:
                if self.view.replay.tools.may_change(tool, self.name):
                    raise Unknown(
                        f"`{tool}` was called after `{lookup}`, whose result may be out of date"
                    )
        return [entries[each].data for each in keys]


def _paths(node: Expression) -> list[Expression]:
    if path_of(node) and node.op != "record":
        return [node]
    return [path for arg in node.args for path in _paths(arg)]
