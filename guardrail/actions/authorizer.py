"""Whether one call is allowed, and what it does to the state."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from guardrail.actions.arguments import BadArgument, read_arguments
from guardrail.actions.decisions import Decision, Reason
from guardrail.actions.situation import Impossible, Situation, Situations, fits
from guardrail.actions.together import judge_calls
from guardrail.citations import cite, cite_text
from guardrail.conversation import Message, RawMessage, ToolCall, parse_json, read_messages
from guardrail.facts.tool_facts import Known, ToolFacts, key_of
from guardrail.logic.english import sentence
from guardrail.logic.tree import TRUE, Formula, Value, conjuncts, variables_in
from guardrail.logic.values import spell, to_json
from guardrail.models.gateway import Gateway
from guardrail.policy.model import Action, Policy
from guardrail.results import CitedRule, JsonValue, PolicyStamp
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.reasoner import Reasoner


@dataclass(frozen=True)
class _Condition:
    formula: Formula
    variables: list[str]
    text: str


@dataclass(frozen=True)
class _Prepared:
    """All that can be worked out about an action before it is called."""

    action: Action
    conditions: list[_Condition]
    variables: frozenset[str]
    cited: CitedRule


def _cite_action(policy: Policy, action: Action) -> CitedRule:
    condition = policy.variables.english.say(action.allowed_if)
    when = "" if action.allowed_if == TRUE else f" only if {condition}"
    return cite_text(f"action:{action.tool}", f"`{action.tool}` is allowed{when}.", action.sources)


def as_call(tool: object, arguments: object) -> ToolCall:
    """Arguments are an object, or the JSON text that a model wrote."""
    if arguments is None or isinstance(arguments, str):
        arguments = parse_json(arguments or "{}")
    return ToolCall(None, tool if isinstance(tool, str) and tool else None, arguments)


class Authorizer:
    """Holds no state. Safe to share between threads."""

    def __init__(self, reasoner: Reasoner, stamp: PolicyStamp) -> None:
        theory = reasoner.theory
        self.policy, self.stamp = theory.policy, stamp
        self.origins, self.situations = ToolFacts(self.policy), Situations(reasoner)
        self._state = [name for name in self.policy.variables if name in self.origins.state]
        self._prepared = {tool: self._prepare(a) for tool, a in self.policy.actions.items()}
        self._cite = cache(lambda constraint: cite(theory, constraint, {}))

    def authorize_all(
        self,
        calls: Sequence[ToolCall],
        facts: Mapping[str, object],
        history: Sequence[Message],
        gateway: Gateway | None = None,
    ) -> list[Decision]:
        """The calls of one reply, each decided in the light of those before it."""
        decide = partial(self.authorize, gateway=gateway)
        return list(judge_calls(decide, self.origins, calls, history, facts))

    def authorize(
        self,
        tool: object,
        arguments: object,
        facts: Mapping[str, object] | None,
        messages: Iterable[RawMessage] | None,
        gateway: Gateway | None = None,
    ) -> Decision:
        call = as_call(tool, arguments)
        history = () if messages is None else read_messages(messages)
        return self.decide(call, self.origins.for_call(facts, history, call))

    def decide(self, call: ToolCall, known: Known) -> Decision:
        prepared = self._prepared.get(call.name or "")
        if prepared is None:
            text = f"The policy does not list `{call.name}`." if call.name else "No tool is named."
            return self._decision(call.name, "unlisted_tool", text)
        try:
            situation = self.situations.of(self.values(call, known), prepared.variables)
            return self._judge(prepared, situation, known)
        except BadArgument as error:
            return self._decision(call.name, "bad_argument", str(error), [prepared.cited])
        except Impossible as error:
            rules = map(self._cite, error.constraints)
            return self._decision(call.name, "impossible", str(error), rules)
        except OutOfBudget as error:
            return self._decision(call.name, "too_complex", sentence(str(error)))

    def values(self, call: ToolCall, known: Known) -> dict[str, Value]:
        """The known values and those of a listed call's arguments. Raises BadArgument."""
        action = self.policy.actions[call.name or ""]
        values = read_arguments(action, call.arguments, self.policy.variables)
        for key, value in known.keys.items():
            if key in call.arguments and key_of(call.arguments, key) != value:
                raise BadArgument(f"The facts are about `{key}` {value}, and the call is not.")
        for argument, name in action.arguments.items():
            given = values[name]
            if not fits(given, self.policy.variables[name].type):
                raise BadArgument(f"The argument `{argument}` cannot be {spell(given)}.")
            if known.values.get(name, given) != given:
                raise BadArgument(f"The argument `{argument}` differs from the fact `{name}`.")
        return known.values | values

    def effect(self, action: Action, situation: Situation) -> dict[str, Value | None]:
        """What the action sets. None is a value that is not determined."""
        types = self.policy.variables.types
        return {name: situation.value(term, types[name]) for name, term in action.sets.items()}

    def _prepare(self, action: Action) -> _Prepared:
        say = self.policy.variables.english.say
        parts = conjuncts(action.allowed_if)
        return _Prepared(
            action,
            [_Condition(part, variables_in(part), say(part)) for part in parts],
            frozenset(variables_in(action.allowed_if, *action.sets.values())),
            _cite_action(self.policy, action),
        )

    def _judge(self, prepared: _Prepared, situation: Situation, known: Known) -> Decision:
        action, undecided = prepared.action, []
        for condition in prepared.conditions:
            truth = situation.truth(condition.formula)
            if truth is False:
                return self._refusal(prepared, condition, situation)
            if truth is None:
                undecided.append(condition.formula)
        if len(undecided) > 1 and situation.truth(action.allowed_if) is False:
            text = self.policy.variables.english.say(action.allowed_if)
            whole = _Condition(action.allowed_if, variables_in(action.allowed_if), text)
            return self._refusal(prepared, whole, situation)
        effect = self.effect(action, situation)
        undecided += (action.sets[name] for name, value in effect.items() if value is None)
        if undecided:
            return self._unknown(prepared, situation.missing(*undecided), known)
        state = {}
        for name in self._state:
            if (value := effect.get(name, situation.values.get(name))) is None:
                continue
            if not fits(value, self.policy.variables[name].type):
                text = f"The call would make `{name}` {spell(value)}, which is outside its range."
                return self._decision(action.tool, "impossible", text, [prepared.cited])
            state[name] = to_json(value)
        rules = {prepared.cited.id: prepared.cited}
        for condition in prepared.conditions:
            for constraint in situation.grounds(condition.formula, condition.variables, True):
                rules[constraint.id] = self._cite(constraint)
        text = f"`{action.tool}` is allowed."
        return self._decision(action.tool, "allowed", text, rules.values(), state=state)

    def _refusal(self, prepared: _Prepared, unmet: _Condition, situation: Situation) -> Decision:
        tool, values = prepared.action.tool, situation.values
        grounds = situation.grounds(unmet.formula, unmet.variables, False)
        names = dict.fromkeys(unmet.variables + [n for c in grounds for n in c.variables])
        shown = [f"{n} = {spell(values[n])}" for n in names if n in values and ":" not in n]
        here = f" Here {', '.join(shown)}." if shown else ""
        text = f"`{tool}` is allowed only if {unmet.text}.{here}"
        rules = [prepared.cited, *map(self._cite, grounds)]
        return self._decision(tool, "not_allowed", text, rules)

    def _unknown(self, prepared: _Prepared, missing: Sequence[str], known: Known) -> Decision:
        tool = prepared.action.tool
        text = f"`{tool}` cannot be decided. {self.why_unknown(missing, known)}"
        return self._decision(tool, "unknown_fact", text, [prepared.cited], missing)

    def why_unknown(self, names: Sequence[str], known: Known) -> str:
        causes: dict[str, list[str]] = {}
        for name in names:
            if name in known.unreadable:
                cause = known.unreadable[name]
            elif source := self.origins.sources.get(name):
                cause = f"there is no result from `{source.tool}`"
            elif self.policy.variables[name].role == "outcome":
                cause = "the rules leave that open"
            else:
                cause = "it is not among the facts"
            causes.setdefault(cause, []).append(f"`{name}`")
        said = (f"No value for {', '.join(found)}: {cause}." for cause, found in causes.items())
        return " ".join(said) or "Its effect is not a value that the variable can hold."

    def _decision(
        self,
        tool: str | None,
        reason: Reason,
        explanation: str,
        rules: Iterable[CitedRule] = (),
        missing: Sequence[str] = (),
        state: dict[str, JsonValue] | None = None,
    ) -> Decision:
        return Decision(
            allowed=reason == "allowed",
            reason=reason,
            tool=tool,
            explanation=explanation,
            policy=self.stamp,
            rules=list(rules),
            missing=list(missing),
            next_state=state or {},
        )
