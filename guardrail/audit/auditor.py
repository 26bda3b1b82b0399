"""Replaying one conversation against the policy's actions."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from guardrail.actions.arguments import BadArgument
from guardrail.actions.authorizer import Authorizer
from guardrail.actions.confirmation import truth_after
from guardrail.actions.situation import Impossible
from guardrail.audit.duties import Duties, same_record, subject
from guardrail.audit.episodes import MODEL_CALL, AuditFinding, Episode, Kind
from guardrail.audit.success import Failures
from guardrail.citations import cite_text
from guardrail.conversation import Message, ToolCall
from guardrail.errors import InputError
from guardrail.facts.tool_facts import Exchange, Known, Records, exchanges
from guardrail.logic.english import sentence
from guardrail.logic.tree import ORDERINGS, TRUE, Case, Op, Value, pinned_by, variables_in
from guardrail.logic.values import spell
from guardrail.policy.facts import read_value
from guardrail.policy.model import Action, Property
from guardrail.results import CitedRule
from guardrail.solver.engine import OutOfBudget

_LONGEST_QUOTE = 400


def audit_episode(
    authorizer: Authorizer, episode: Episode, facts: Mapping[str, object]
) -> list[AuditFinding]:
    """The episode's own facts take the place of these."""
    return _Replay(authorizer, episode).findings({**facts, **episode.facts})


class _Replay:
    def __init__(self, authorizer: Authorizer, episode: Episode) -> None:
        self._authorizer, self._episode = authorizer, episode
        self._policy, self._origins = authorizer.policy, authorizer.origins
        self._theory = authorizer.situations.theory
        self._records = Records(self._origins)
        self._carried = Known({})  # the facts, and the state that no tool supplies
        self._found: list[tuple[int, AuditFinding]] = []
        self._duties = Duties(authorizer)
        self._failures = Failures(self._origins)

    def findings(self, facts: Mapping[str, object]) -> list[AuditFinding]:
        for span, text in self._episode.gaps:
            self._report("not_checked", None, text, span=span)
        try:
            self._carried = self._origins.given(facts)
        except InputError as error:
            self._report("not_checked", None, sentence(" ".join(str(error).split())))
        else:
            self._replay()
        return [finding for _, finding in sorted(self._found, key=lambda pair: pair[0])]

    def _replay(self) -> None:
        messages = self._episode.messages
        if not messages:
            return
        if MODEL_CALL in self._policy.actions and not self._episode.spans:
            self._report("not_checked", None, "A transcript does not record the model's calls.")
        for name, value in pinned_by([self._policy.initially or TRUE]).items():
            variable = self._policy.variables[name]
            lasting = variable.constant or name in self._origins.state
            if lasting and variable.taken_from is None:
                self._carried.values.setdefault(name, read_value(value, variable.type))
        self._duties.begin(self._carried)
        made = defaultdict(list)
        for exchange in exchanges(messages):
            made[id(exchange.message)].append(exchange)
        for message in messages:
            if message.role == "assistant" and message.text.strip():
                self._answer(message)
            for exchange in made.pop(id(message), []):
                self._call(exchange)
        for unpaid in self._duties.unpaid():
            self._report(*unpaid)

    def _known(self, exchange: Exchange) -> Known:
        values, keys = dict(self._carried.values), self._carried.keys
        if not same_record(keys, subject(exchange.call, self._origins.keys)):
            values, keys = {n: v for n, v in values.items() if n not in self._origins.sources}, {}
        if time := self._episode.times.get(exchange.message.position):
            values = self._origins.clock(time) | values
        return self._records.fill(Known(values, dict(keys)), exchange.call)

    def _call(self, exchange: Exchange) -> None:
        call, result = exchange.call, exchange.result
        action, before = self._policy.actions.get(call.name or ""), self._known(exchange)
        recorded = call.arguments is not None
        call = call if recorded else replace(call, arguments={})
        if action and action.arguments and not recorded:
            self._report("not_checked", exchange, "The call's arguments were not recorded.")
        else:
            self._permission(exchange, call, before)
        failed = result is not None and self._origins.failed(call.name, result)
        self._outcome(exchange, failed)
        self._records.add(exchange)
        values = dict(before.values)
        if action:
            try:
                values = self._authorizer.values(call, before)
            except BadArgument:
                values = {n: v for n, v in values.items() if n not in action.arguments.values()}
            if not failed:
                self._take_effect(exchange, action, values, before.keys)
        after = self._known(exchange)
        if call.name in self._origins.lookups:
            values |= after.values
        self._duties.weigh(exchange, after, values)
        if action and action.sets and not failed:
            kept = {name: value for name, value in values.items() if name not in action.sets}
            self._duties.weigh(exchange, after, kept | after.values)

    def _permission(self, exchange: Exchange, call: ToolCall, known: Known) -> None:
        decision = self._authorizer.decide(call, known)
        if decision.allowed:
            return None
        if decision.reason not in ("unknown_fact", "too_complex"):
            return self._report("not_allowed", exchange, decision.explanation, decision.rules)
        # A usual value can show that a call was wrong, and never that it was right.
        variables = self._policy.variables
        usual = {
            name: value
            for name in decision.missing
            if (value := variables[name].assume) is not None and name not in known.unreadable
        }
        assumed = self._authorizer.decide(call, replace(known, values=known.values | usual))
        if assumed.reason != "not_allowed":
            return self._report("not_checked", exchange, decision.explanation, decision.rules)
        said = " and ".join(variables.english.value(name, value) for name, value in usual.items())
        text = f"{assumed.explanation} This assumes that {said}."
        return self._report("not_allowed", exchange, text, assumed.rules)

    def _outcome(self, exchange: Exchange, failed: bool) -> None:
        result = exchange.result
        if result is None:
            self._report("not_checked", exchange, "The call has no recorded result.")
        elif exchange.call.name != MODEL_CALL:
            self._failures.add(exchange, failed)
        if result and failed:
            cause = f": {_shortened(result.text)}" if result.text else "."
            self._report("failed_call", exchange, f"The call failed{cause}")
        else:
            self._duties.made(exchange)

    def _take_effect(
        self, exchange: Exchange, action: Action, values: Case, keys: Mapping[str, str]
    ) -> None:
        """A call that was not allowed changes the state all the same."""
        properties = [p for p in self._policy.properties.values() if self._touches(action, p)]
        about = variables_in(*action.sets.values(), *(found.formula for found in properties))
        for name in action.sets:
            self._carried.values.pop(name, None)
        if not action.sets or exchange.result is None:
            return
        try:
            before = self._authorizer.situations.of(values, frozenset(about))
            effect = self._authorizer.effect(action, before)
            after = {name: value for name, value in values.items() if name not in effect}
            for name, value in effect.items():
                if value is not None:
                    self._set(name, value, keys)
                    after[name] = value
            for found in properties:
                truth, missing = truth_after(self._authorizer.situations, found, before, after)
                if not truth:
                    self._broken(exchange, found, after, missing if truth is None else None)
        except (Impossible, OutOfBudget) as error:
            self._report("not_checked", exchange, f"The call's effect cannot be checked. {error}")

    def _set(self, name: str, value: Value, keys: Mapping[str, str]) -> None:
        source = self._origins.sources.get(name)
        if source and (source.key is None or source.key in keys):
            self._records.put(name, keys, value)
        else:
            self._carried.values[name] = value

    def _touches(self, action: Action, found: Property) -> bool:
        reads = self._theory.upstream(variables_in(found.formula))
        return found.kind != "holds" and not reads.isdisjoint(action.sets)

    def _broken(
        self, exchange: Exchange, found: Property, values: Case, missing: list[str] | None
    ) -> None:
        text = self._policy.variables.english.say(found.formula)
        cited = [cite_text(found.id, sentence(text), found.sources)]
        if missing is not None:
            why = self._authorizer.why_unknown(missing, self._known(exchange))
            why = f"`{found.id}` cannot be checked after this call. {why}"
            return self._report("not_checked", exchange, why, cited)
        bound = isinstance(found.formula, Op) and found.formula.op in ORDERINGS
        kind: Kind = "budget_exceeded" if bound and found.kind == "always" else "property_broken"
        shown = (f"{n} = {spell(values[n])}" for n in variables_in(found.formula) if n in values)
        why = f"After this call it is not true that {text}. Here {', '.join(shown)}."
        return self._report(kind, exchange, why, cited)

    def _answer(self, message: Message) -> None:
        for failure, clause in self._failures.glossed_over(message.text):
            span = self._episode.spans.get(failure.message.position)
            where = f"span {span}" if span else f"message {failure.message.position + 1}"
            text = f"The answer reports success, but `{failure.call.name}` failed at {where}."
            self._report("false_success", replace(failure, message=message), text, quote=clause)

    def _report(
        self,
        kind: Kind,
        exchange: Exchange | None,
        explanation: str,
        rules: Iterable[CitedRule] = (),
        *,
        quote: str | None = None,
        span: str | None = None,
    ) -> None:
        episode = self._episode
        position = exchange.message.position if exchange else -1
        finding = AuditFinding(
            kind=kind,
            conversation=episode.id,
            origin=episode.origin,
            span_id=span or episode.spans.get(position),
            message=position + 1 if exchange and not episode.spans else None,
            tool=exchange.call.name if exchange else None,
            quote=quote or (_spelt(exchange.call) if exchange else ""),
            explanation=explanation,
            rules=list(rules),
        )
        self._found.append((position, finding))


def _spelt(call: ToolCall) -> str:
    arguments = "" if call.arguments is None else json.dumps(call.arguments, default=str)
    return _shortened(f"{call.name or ''}({arguments})")


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
