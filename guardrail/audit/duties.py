"""Calls that a conversation comes to owe: follow-ups and escalations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from guardrail.actions.authorizer import Authorizer
from guardrail.actions.inference import Impossible
from guardrail.audit.episodes import Kind
from guardrail.citations import cite_text
from guardrail.conversation import ToolCall
from guardrail.facts import Known
from guardrail.facts.exchanges import Exchange, arguments_of, as_key
from guardrail.logic.tree import Case, Formula, variables_in
from guardrail.results import CitedRule
from guardrail.solver.engine import OutOfBudget


def subject(call: ToolCall, keys: list[str]) -> dict[str, str]:
    """The arguments that say which record a call is about."""
    arguments = arguments_of(call)
    names = (n for n in arguments if n in keys or str(n).endswith(("_id", "Id")) or n == "id")
    return {name: value for name in names if (value := as_key(arguments[name])) is not None}


def same_record(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    return all(other.get(name, value) == value for name, value in one.items())


class Unpaid(NamedTuple):
    kind: Kind
    cause: Exchange | None
    explanation: str
    rules: list[CitedRule]


@dataclass(frozen=True)
class _Duty:
    cause: Exchange | None  # None where the conversation's facts alone call for it
    subject: Mapping[str, str]
    doubt: str | None = None  # why it is not known whether the call is owed


class Duties:
    def __init__(self, authorizer: Authorizer) -> None:
        self._authorizer, self._policy = authorizer, authorizer.policy
        self._keys = authorizer.origins.tools.labels
        actions = self._policy.actions.values()
        self._conditions = {a.tool: a.required_if for a in actions if a.required_if is not None}
        self._arguments = {name for action in actions for name in action.arguments.values()}
        self._arguments |= authorizer.origins.tools.of_a_call
        self._follow_ups: dict[str, list[_Duty]] = defaultdict(list)
        # By tool, then by record. None stands for the conversation as a whole.
        self._escalations: dict[str, dict[str | None, _Duty]] = defaultdict(dict)
        self._made: dict[str, list[dict[str, str]]] = defaultdict(list)

    def made(self, exchange: Exchange) -> None:
        """A call that did not fail. One with no result is reported as that, and not as missing."""
        tool, about = exchange.call.name or "", subject(exchange.call, self._keys)
        self._made[tool].append(about)
        owed = self._follow_ups[tool]
        owed[:] = [duty for duty in owed if not same_record(duty.subject, about)]
        if exchange.result and (action := self._policy.actions.get(tool)):
            for follower in action.followed_by:
                self._follow_ups[follower].append(_Duty(exchange, about))

    def begin(self, known: Known) -> None:
        for tool, condition in self._conditions.items():
            required, doubt = self._required(condition, set(), known, known.values)
            if required or doubt:
                self._escalations[tool][None] = _Duty(None, {}, doubt)

    def weigh(self, exchange: Exchange, known: Known, values: Case) -> None:
        """Judge again each `required_if` for which the call brings a value."""
        brought, about = self._brought_by(exchange.call), subject(exchange.call, self._keys)
        record = repr(sorted((known.keys or about).items()))
        for tool, condition in self._conditions.items():
            duties = self._escalations[tool]
            reads = self._authorizer.inferrer.theory.upstream(variables_in(condition))
            settled = any(slot in duties and not duties[slot].doubt for slot in (None, record))
            if settled or reads.isdisjoint(brought):
                continue
            required, doubt = self._required(condition, brought, known, values)
            if required is not None or doubt:
                duties.pop(None, None)
                duties.pop(record, None)
            if required or doubt:
                duties[record] = _Duty(exchange, about, doubt)

    def unpaid(self) -> Iterator[Unpaid]:
        for tool, owed in self._follow_ups.items():
            for cause in filter(None, (duty.cause for duty in owed)):
                text = f"`{cause.call.name}` must be followed by `{tool}`"
                cited = self._cite(cause.call.name or "", f"{text}.")
                yield Unpaid("missing_follow_up", cause, f"{text}, and was not.", cited)
        for tool, duties in self._escalations.items():
            condition = self._policy.variables.english.say(self._conditions[tool])
            cited = self._cite(tool, f"`{tool}` is required if {condition}.")
            for duty in duties.values():
                if any(same_record(duty.subject, about) for about in self._made[tool]):
                    continue
                if duty.doubt:
                    text = f"Whether `{tool}` was required is not known. {duty.doubt}"
                    yield Unpaid("not_checked", duty.cause, text, cited)
                else:
                    text = f"`{tool}` was required, since {condition}. No call of it succeeded."
                    yield Unpaid("missing_escalation", duty.cause, text, cited)

    def _cite(self, tool: str, text: str) -> list[CitedRule]:
        return [cite_text(f"action:{tool}", text, self._policy.actions[tool].sources)]

    def _required(
        self, condition: Formula, brought: set[str], known: Known, values: Case
    ) -> tuple[bool | None, str | None]:
        """Whether the condition holds and, where that is open and ought not to be, why."""
        try:
            inference = self._authorizer.inferrer.of(values, frozenset(variables_in(condition)))
            if (truth := inference.truth(condition)) is not None:
                return truth, None
        except (Impossible, OutOfBudget) as error:
            return None, str(error)
        missing = inference.missing(condition)
        if self._arguments.intersection(missing) - brought:
            return None, None  # it is about a call other than this one
        return None, self._authorizer.why_unknown(missing, known)

    def _brought_by(self, call: ToolCall) -> set[str]:
        tools, action = self._authorizer.origins.tools, self._policy.actions.get(call.name or "")
        names = {name for name, sources in tools.tools_of.items() if call.name in sources}
        names -= tools.of_a_call
        names |= tools.of_a_call.intersection(self._authorizer.supplied(call.name))
        return names.union(action.arguments.values(), action.sets) if action else names
