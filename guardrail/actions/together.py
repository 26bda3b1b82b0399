"""The tool calls of one reply, each judged in the light of those before it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from guardrail.actions.decisions import Decision
from guardrail.conversation import Message, ToolCall
from guardrail.facts.tool_facts import ToolFacts, key_of

Facts = Mapping[str, object]


def judge_calls(
    authorize: Callable[..., Decision],
    origins: ToolFacts,
    calls: Sequence[ToolCall],
    history: Sequence[Message],
    facts: Facts,
) -> Iterator[Decision]:
    def decide(made: Sequence[ToolCall], state: Facts) -> Decision:
        messages = [*history, Message("assistant", calls=tuple(made))]
        known = {**facts, **state}
        return authorize(made[-1].name, made[-1].arguments, facts=known, messages=messages)

    effects = _Effects(origins, facts)
    allowed: list[ToolCall] = []
    for call in calls:
        # An earlier call may yet fail, so it can forbid a later one but never permit it.
        decision = decide([call], {})
        if decision.allowed and allowed:
            decision = decide([*allowed, call], effects.seen_by(call))
        if decision.allowed:
            allowed.append(call)
            effects.add(call, decision)
        yield decision


class _Effects:
    """What allowed calls will have set. A value that was looked up belongs to its own record.

    Where a call does not name that record, `authorize` takes the look-up to be out of date.
    """

    def __init__(self, origins: ToolFacts, facts: Facts) -> None:
        self._actions = origins.policy.actions
        self._keys = {n: s.key for n, s in origins.sources.items() if facts.get(n) is None}
        self._values: dict[str, dict[str, object]] = {}  # by variable, then by record

    def add(self, call: ToolCall, decision: Decision) -> None:
        for name in self._actions[call.name or ""].sets:
            if (record := self._record(name, call)) is None:
                self._values.pop(name, None)
            else:
                self._values.setdefault(name, {})[record] = decision.next_state[name]

    def seen_by(self, call: ToolCall) -> Facts:
        records = {name: self._record(name, call) for name in self._values}
        return {n: self._values[n][r] for n, r in records.items() if r in self._values[n]}

    def _record(self, name: str, call: ToolCall) -> str | None:
        if name not in self._keys:
            return ""
        return key_of(call.arguments, key) if (key := self._keys[name]) else None
