"""Where a policy's trusted values come from: the caller, the clock and the conversation."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache

from guardrail.conversation import Conversation, Message, ToolCall
from guardrail.errors import Diagnostic, InputError
from guardrail.facts.exchanges import as_key, exchanges, rounds
from guardrail.facts.known import Known
from guardrail.facts.mentions import evident, labelled, turns_of
from guardrail.facts.replay import Effect, Replay, View
from guardrail.facts.tools import Tools
from guardrail.logic.tree import TRUE, Case, Value, pinned_by
from guardrail.policy.facts import read_facts, read_value
from guardrail.policy.model import Policy


class Origins:
    """Safe to share between threads."""

    def __init__(self, policy: Policy, effect: Effect = lambda *_: {}) -> None:
        self.policy, self.tools, self._effect = policy, Tools(policy), effect
        variables = policy.variables
        self.clocks = [name for name in variables if variables[name].taken_from == "clock"]
        self.initial = {
            name: read_value(value, variables[name].type)
            for name, value in pinned_by([policy.initially or TRUE]).items()
            if variables[name].constant or name in self.tools.state
        }

    def given(self, facts: Mapping[str, object] | None) -> Known:
        """The caller's facts. They may also name a record by its key."""
        variables, labels = self.policy.variables, self.tools.labels
        if not isinstance(facts, Mapping) or facts.keys().isdisjoint(labels):
            return Known(read_facts(facts, variables))
        keys = {}
        for label in (label for label in labels if facts.get(label) is not None):
            if (key := as_key(facts[label])) is None:
                help = "it names a record, so it must be text or a whole number"
                raise InputError(Diagnostic(f"fact `{label}` cannot be read", help=help))
            keys[label] = key
        rest = {n: value for n, value in facts.items() if n in variables or n not in labels}
        return Known(read_facts(rest, variables), keys)

    def clock(self, moment: datetime) -> dict[str, Value]:
        return {name: read_value(moment, self.policy.variables[name].type) for name in self.clocks}

    def now(self, facts: Mapping[str, object] | None) -> Case:
        """A clock that the caller gives as None is not known, as for an old conversation."""
        now = self.clock(datetime.now(UTC)) if self.clocks else {}
        return {name: value for name, value in now.items() if name not in (facts or ())}

    def replay(
        self,
        start: Known,
        messages: Sequence[Message] = (),
        *,
        initially: bool = True,
        without: Container[str] = (),
    ) -> Replay:
        """`initially` gives what neither `start` nor a tool supplies, if `messages` are whole."""
        gaps = any(message.stands_in for message in messages)
        initially = initially and not gaps and any(m.role != "system" for m in messages)
        initial = {n: v for n, v in self.initial.items() if n not in self.tools.kinds_of}
        values = initial | start.values if initially else start.values
        values = {name: value for name, value in values.items() if name not in without}
        return Replay(self.tools, Known(values, start.keys), self._effect, gaps)

    def for_answer(
        self, facts: Mapping[str, object] | None, conversation: Conversation | None
    ) -> Known:
        given, tools = self.given(facts), self.tools
        values = {**self.now(facts), **given.values}
        if not tools.kinds_of and not tools.state:
            return Known(values, given.keys)
        # The caller's state is the present one. And no answer is proved from `initially`.
        history = conversation.history if conversation else ()
        replay = self.replay(given, history, initially=False, without=tools.state)
        for each in rounds(history):
            for exchange in replay.in_order(each.exchanges):
                replay.add(exchange, {})
        replay = replay.given(given.values)
        records, turns = replay.records, turns_of(conversation) if conversation else []
        names = [name for name in tools.kinds_of if name not in tools.of_a_call]

        @cache
        def about(case: str) -> Known:
            own = labelled(case, given.keys, records)
            keys = records.linked(given.keys | own) if own else {}
            # The caller's facts about one record say nothing of another.
            others = {label for label, key in given.keys.items() if keys.get(label) != key}
            theirs = {n for n in names if any(k.label in others for k in tools.kinds_of[n])}
            shared = {name: value for name, value in values.items() if name not in theirs}
            return View(replay, keys, shared, case=case).known(names)

        found = {label: evident(label, turns, tools, records) for label in tools.labels}
        keys = {label: key for label, key in found.items() if key is not None} | given.keys
        known = View(replay, records.linked(keys), values).known(names)
        known.cases = about
        return known

    def outcomes(self, messages: Iterable[Message]) -> list[tuple[ToolCall, Message, bool]]:
        """Each call that has a result, that result, and whether the call succeeded."""
        outcome = self.tools.outcome
        return [
            (e.call, e.result, outcome(e) == "succeeded") for e in exchanges(messages) if e.result
        ]

    def is_write(self, tool: str | None) -> bool:
        return self.tools.is_write(tool)
