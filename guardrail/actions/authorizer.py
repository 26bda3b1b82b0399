"""Whether one call is allowed, and what it does to the state."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from guardrail.actions.arguments import BadArgument, read_arguments
from guardrail.actions.consent import Consent, Consents
from guardrail.actions.decisions import Decision, Reason
from guardrail.actions.inference import Impossible, Inference, Inferrer, fits
from guardrail.citations import cite, cite_text
from guardrail.conversation import Message, RawMessage, ToolCall, parse_json, read_messages
from guardrail.facts import Known, Origins
from guardrail.facts.exchanges import Exchange, split_before
from guardrail.facts.known import no_values
from guardrail.facts.replay import Replay
from guardrail.logic.english import sentence
from guardrail.logic.tree import TRUE, Case, Formula, Value, conjuncts, variables_in
from guardrail.logic.values import spell, to_json
from guardrail.models.gateway import Gateway
from guardrail.policy.facts import read_value
from guardrail.policy.model import Action, FromTool, Policy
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
    supplied: list[str]  # those that bear on it and come from tools
    cited: CitedRule


def _either(tools: Sequence[str]) -> str:
    return " or ".join(f"`{tool}`" for tool in tools)


def _cite_action(policy: Policy, action: Action) -> CitedRule:
    condition = policy.variables.english.say(action.allowed_if)
    needs = [f"after {_either(action.after)}"] * bool(action.after)
    needs += ["with the customer's yes"] * action.confirmed
    needs += [f"if {condition}"] * (action.allowed_if != TRUE)
    when = " only " + ", and ".join(needs) if needs else ""
    return cite_text(f"action:{action.tool}", f"`{action.tool}` is allowed{when}.", action.sources)


def as_call(tool: object, arguments: object) -> ToolCall:
    """Arguments are an object, or the JSON text that a model wrote."""
    if arguments is None or isinstance(arguments, str):
        arguments = parse_json(arguments or "{}")
    return ToolCall(None, tool if isinstance(tool, str) and tool else None, arguments)


class Authorizer:
    """The one engine of `authorize`, the wrapper and `audit`. Safe to share between threads."""

    def __init__(self, reasoner: Reasoner, stamp: PolicyStamp) -> None:
        theory = reasoner.theory
        self.policy, self.stamp = theory.policy, stamp
        self.origins, self.inferrer = Origins(self.policy, self._sets), Inferrer(reasoner)
        self._tools, self._consents = self.origins.tools, Consents(self.origins.tools)
        self._state = [name for name in self.policy.variables if name in self._tools.state]
        self._prepared = {tool: self._prepare(a) for tool, a in self.policy.actions.items()}
        self._cite = cache(lambda constraint: cite(theory, constraint, {}))

    def authorize(
        self,
        tool: object,
        arguments: object,
        facts: Mapping[str, object] | None,
        messages: Iterable[RawMessage] | None,
        gateway: Gateway | None = None,
    ) -> Decision:
        history = [] if messages is None else read_messages(messages)
        calls = [as_call(tool, arguments)]
        return self.authorize_all(calls, facts, history, gateway, in_history=True)[0]

    def authorize_all(
        self,
        calls: Sequence[ToolCall],
        facts: Mapping[str, object] | None,
        history: Sequence[Message],
        gateway: Gateway | None = None,
        *,
        in_history: bool = False,
    ) -> list[Decision]:
        """The calls of one reply. With `in_history`, the history may hold that reply."""
        if not calls:
            return []
        given, initial = self.origins.given(facts), self.origins.initial
        # The caller's state is the present one: the calls so far are not added to it again.
        state = {name: value for name, value in given.values.items() if name in self._state}
        moved = {name: value for name, value in state.items() if value != initial.get(name)}
        replay = self.origins.replay(given, history, without=moved)
        done, pending = split_before(calls[0] if in_history else None, history)
        for made_together in done:
            for exchange in replay.in_order(made_together):
                replay.add(exchange, {})
        clock, present = self.origins.now(facts), replay.given(state) if state else replay
        decisions = self.decide_together(calls, present, clock, history, gateway, pending)
        # State that is given as `initially` has it, though calls changed it, may be out of date.
        if replay.set.keys() & (state.keys() - moved.keys()):
            others = self.decide_together(calls, replay.given(moved), clock, history, None, pending)
            pairs = zip(decisions, others, strict=True)
            return [other if one and other.reason == "not_allowed" else one for one, other in pairs]
        return decisions

    def decide_together(
        self,
        calls: Sequence[ToolCall],
        replay: Replay,
        clock: Case,
        history: Sequence[Message],
        gateway: Gateway | None = None,
        pending: Sequence[ToolCall] = (),
    ) -> list[Decision]:
        """An earlier call may yet fail, so it can forbid a later one but never permit it."""
        ahead, decisions = None, []
        for index, call in enumerate(made := [*pending, *calls], 1):
            if index > len(pending):
                decision = self._decide(call, replay, clock)
                if ahead and decision:
                    decision = self._decide(call, ahead, clock)
                before = made[: index - 1]
                decisions.append(self._confirmed(call, before, decision, replay, history, gateway))
            if index < len(made):
                ahead = ahead or replay.given({})
                ahead.add(Exchange(call, Message("assistant")), clock, "succeeded")
        return decisions

    def redecide(
        self,
        tool: str | None,
        values: Mapping[str, object],
        earlier: Sequence[str] = (),
        agreement: str | None = None,
    ) -> Decision:
        """Decide a call on what a Decision holds. A value that no longer fits is not known."""
        known = Known({})
        for name, raw in values.items():
            with suppress(KeyError, ValueError):
                known.values[name] = read_value(raw, self.policy.variables[name].type)
        decision, action = self._ruling(tool, known, earlier), self.policy.actions.get(tool or "")
        confirmed = action and action.confirmed
        return self._with_consent(decision, Consent(agreement)) if confirmed else decision

    def supplied(self, tool: str | None) -> list[str]:
        """The variables that bear on a call of the tool, and that tools supply."""
        return prepared.supplied if (prepared := self._prepared.get(tool or "")) else []

    def values(self, call: ToolCall, known: Known) -> dict[str, Value]:
        """The known values and those of a listed call's arguments. Raises BadArgument."""
        action = self.policy.actions[call.name or ""]
        values = read_arguments(action, call.arguments, self.policy.variables)
        for label, key in self._tools.named_by(call).items():
            if known.keys.get(label, key) != key:
                about = f"`{label}` {known.keys[label]}"
                raise BadArgument(f"The facts are about {about}, and the call is not.")
        for argument, name in action.arguments.items():
            given = values[name]
            if not fits(given, self.policy.variables[name].type):
                raise BadArgument(f"The argument `{argument}` cannot be {spell(given)}.")
            if known.values.get(name, given) != given:
                raise BadArgument(f"The argument `{argument}` differs from the fact `{name}`.")
        return known.values | values

    def effect(self, action: Action, inference: Inference) -> dict[str, Value | None]:
        """What the action sets. None is a value that is not determined."""
        types = self.policy.variables.types
        return {name: inference.value(term, types[name]) for name, term in action.sets.items()}

    def _sets(self, replay: Replay, call: ToolCall, clock: Case) -> Case:
        prepared = self._prepared[call.name or ""]
        effect: Mapping[str, Value | None] = {}
        with suppress(BadArgument, Impossible, OutOfBudget):
            values = self.values(call, replay.for_call(call, self.supplied(call.name), clock))
            effect = self.effect(prepared.action, self.inferrer.of(values, prepared.variables))
        return {name: value for name, value in effect.items() if value is not None}

    def _decide(self, call: ToolCall, replay: Replay, clock: Case) -> Decision:
        """As if the customer had agreed."""
        known = replay.for_call(call, self.supplied(call.name), clock)
        if prepared := self._prepared.get(call.name or ""):
            try:
                known.values = self.values(call, known)
            except BadArgument as error:
                return self._decision(call.name, "bad_argument", str(error), [prepared.cited])
        return self._ruling(call.name, known, [*replay.records.worked])

    def _confirmed(
        self,
        call: ToolCall,
        before: Sequence[ToolCall],
        decision: Decision,
        replay: Replay,
        history: Sequence[Message],
        gateway: Gateway | None,
    ) -> Decision:
        """A model is asked only about a call that is otherwise allowed."""
        action = self.policy.actions.get(call.name or "")
        if not action or not action.confirmed:
            return decision
        if any((other.name, other.arguments) == (call.name, call.arguments) for other in before):
            return self._with_consent(decision, Consent(why_not="One yes covers one call."))
        consent = self._consents.by_wording(call, history, replay.records)
        if gateway and decision and not consent.settled:
            consent = self._consents.by_model(call, history, gateway)
        return self._with_consent(decision, consent)

    def _with_consent(self, decision: Decision, consent: Consent) -> Decision:
        changes: dict[str, object] = {"agreement": consent.quote}
        if decision and consent.quote:
            changes["explanation"] = f'{decision.explanation} The customer said: "{consent.quote}"'
        elif decision:
            text = f"`{decision.tool}` needs the customer's yes to its details. {consent.why_not}"
            changes |= {"allowed": False, "reason": "not_confirmed", "next_state": {}}
            changes |= {"explanation": text.strip(), "rules": decision.rules[:1]}
        return decision.model_copy(update=changes)

    def _ruling(self, tool: str | None, known: Known, earlier: Sequence[str]) -> Decision:
        if (prepared := self._prepared.get(tool or "")) is None:
            text = f"The policy does not list `{tool}`." if tool else "No tool is named."
            return self._decision(tool, "unlisted_tool", text)
        after = prepared.action.after
        try:
            if after and {*after}.isdisjoint(earlier):
                text = f"`{tool}` is allowed only after {_either(after)} has succeeded. None has."
                found = self._decision(tool, "out_of_order", text, [prepared.cited])
            else:
                found = self._judge(
                    prepared, self.inferrer.of(known.values, prepared.variables), known
                )
        except Impossible as error:
            found = self._decision(
                tool, "impossible", str(error), map(self._cite, error.constraints)
            )
        except OutOfBudget as error:
            found = self._decision(tool, "too_complex", sentence(str(error)))
        values = {name: to_json(value) for name, value in known.values.items()}
        return found.model_copy(update={"values": values, "earlier": [*earlier]})

    def _prepare(self, action: Action) -> _Prepared:
        say = self.policy.variables.english.say
        parts, names = (
            conjuncts(action.allowed_if),
            variables_in(action.allowed_if, *action.sets.values()),
        )
        bearing = self.inferrer.theory.upstream([*names, *action.sets])
        plain = {n for n, v in self.policy.variables.items() if isinstance(v.taken_from, FromTool)}
        return _Prepared(
            action,
            [_Condition(part, variables_in(part), say(part)) for part in parts],
            frozenset(names),
            [name for name in self._tools.kinds_of if name in bearing or name in plain],
            _cite_action(self.policy, action),
        )

    def _judge(self, prepared: _Prepared, inference: Inference, known: Known) -> Decision:
        action, undecided = prepared.action, []
        for condition in prepared.conditions:
            truth = inference.truth(condition.formula)
            if truth is False:
                return self._refusal(prepared, condition, inference, known)
            if truth is None:
                undecided.append(condition.formula)
        if len(undecided) > 1 and inference.truth(action.allowed_if) is False:
            text = self.policy.variables.english.say(action.allowed_if)
            whole = _Condition(action.allowed_if, variables_in(action.allowed_if), text)
            return self._refusal(prepared, whole, inference, known)
        effect = self.effect(action, inference)
        undecided += (action.sets[name] for name, value in effect.items() if value is None)
        if undecided:
            return self._unknown(prepared, inference.missing(*undecided), known)
        state = {}
        for name in self._state:
            if (value := effect.get(name, inference.values.get(name))) is None:
                continue
            if not fits(value, self.policy.variables[name].type):
                text = f"The call would make `{name}` {spell(value)}, which is outside its range."
                return self._decision(action.tool, "impossible", text, [prepared.cited])
            state[name] = to_json(value)
        rules = {prepared.cited.id: prepared.cited}
        for condition in prepared.conditions:
            for constraint in inference.grounds(condition.formula, condition.variables, True):
                rules[constraint.id] = self._cite(constraint)
        text = f"`{action.tool}` is allowed."
        return self._decision(action.tool, "allowed", text, rules.values(), state=state)

    def _refusal(
        self, prepared: _Prepared, unmet: _Condition, inference: Inference, known: Known
    ) -> Decision:
        tool, values = prepared.action.tool, inference.values
        grounds = inference.grounds(unmet.formula, unmet.variables, False)
        names = dict.fromkeys(unmet.variables + [n for c in grounds for n in c.variables])
        shown = [
            f"{name} = {spell(values[name])}"
            + "".join(f" (from {'; '.join(seen)})" for seen in [known.seen(name)] if seen)
            for name in names
            if name in values and ":" not in name
        ]
        here = f" Here {', '.join(shown)}." if shown else ""
        text = f"`{tool}` is allowed only if {unmet.text}.{here}"
        rules = [prepared.cited, *map(self._cite, grounds)]
        return self._decision(tool, "not_allowed", text, rules)

    def _unknown(self, prepared: _Prepared, missing: Sequence[str], known: Known) -> Decision:
        tool = prepared.action.tool
        text = f"`{tool}` cannot be decided. {self.why_unknown(missing, known)}"
        return self._decision(tool, "unknown_fact", text, [prepared.cited], missing)

    def why_unknown(self, names: Sequence[str], known: Known) -> str:
        causes = {}
        for name in names:
            is_outcome = self.policy.variables[name].role == "outcome"
            usual = "the rules leave that open" if is_outcome else "it is not among the facts"
            causes[name] = known.unreadable.get(name) or known.unasked.get(name) or usual
        said = " ".join(no_values(causes))
        return said or "Its effect is not a value that the variable can hold."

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
