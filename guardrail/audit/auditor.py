"""Replaying one conversation against the policy's actions."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from guardrail.actions.arguments import BadArgument, spoken
from guardrail.actions.authorizer import Authorizer
from guardrail.actions.confirmation import truth_after
from guardrail.actions.decisions import Decision, Reason
from guardrail.actions.inference import Impossible
from guardrail.audit.duties import Duties
from guardrail.audit.episodes import MODEL_CALL, AuditFinding, Episode, Kind
from guardrail.audit.success import Failures
from guardrail.citations import cite_text
from guardrail.conversation import Message, ToolCall
from guardrail.errors import InputError
from guardrail.facts import Known
from guardrail.facts.exchanges import Exchange, rounds
from guardrail.facts.tools import Outcome
from guardrail.logic.english import sentence
from guardrail.logic.tree import ORDERINGS, Case, Op, variables_in
from guardrail.logic.values import spell
from guardrail.models.gateway import Gateway
from guardrail.policy.model import Action, Property
from guardrail.results import CitedRule
from guardrail.solver.engine import OutOfBudget

_LONGEST_QUOTE = 400


def audit_episode(
    authorizer: Authorizer,
    episode: Episode,
    facts: Mapping[str, object],
    gateway: Gateway | None = None,
) -> list[AuditFinding]:
    """The episode's own facts take the place of these. A model reads what is not a plain yes."""
    return _Auditor(authorizer, episode, gateway).findings({**facts, **episode.facts})


class _Auditor:
    def __init__(self, authorizer: Authorizer, episode: Episode, gateway: Gateway | None) -> None:
        self._authorizer, self._episode, self._gateway = authorizer, episode, gateway
        self._policy, self._origins = authorizer.policy, authorizer.origins
        self._theory, self._tools = authorizer.inferrer.theory, authorizer.origins.tools
        self._found: list[tuple[int, AuditFinding]] = []
        self._duties = Duties(authorizer)
        self._failures = Failures(self._tools)

    def findings(self, facts: Mapping[str, object]) -> list[AuditFinding]:
        for span, text in self._episode.gaps:
            self._report("not_checked", None, text, span=span)
        try:
            self._replay = self._origins.replay(self._origins.given(facts), self._episode.messages)
        except InputError as error:
            self._report("not_checked", None, sentence(" ".join(str(error).split())))
        else:
            self._go_through(self._episode.messages)
        return [finding for _, finding in sorted(self._found, key=lambda pair: pair[0])]

    def _go_through(self, messages: Sequence[Message]) -> None:
        if not messages:
            return
        if MODEL_CALL in self._policy.actions and not self._episode.spans:
            self._report("not_checked", None, "A transcript does not record the model's calls.")
        self._duties.begin(self._replay.start)
        history: list[Message] = []
        for each in rounds(messages):
            history += each.messages
            for message in each.messages:
                self._answer(message)
            self._permissions(each.exchanges, history)
            for exchange in self._replay.in_order(each.exchanges):
                self._call(exchange)
        for unpaid in self._duties.unpaid():
            self._report(*unpaid)

    def _clock(self, exchange: Exchange) -> Case:
        time = self._episode.times.get(exchange.message.position)
        return self._origins.clock(time) if time else {}

    def _known(self, exchange: Exchange) -> Known:
        """All that is known of the call's records, and what the call itself brings."""
        call, clock = exchange.call, self._clock(exchange)
        names = [name for name in self._tools.kinds_of if name not in self._tools.of_a_call]
        names += self._authorizer.supplied(call.name)
        return self._replay.for_call(call, names, clock)

    def _permissions(self, made: Sequence[Exchange], history: Sequence[Message]) -> None:
        calls = [
            replace(e.call, arguments={}) if e.call.arguments is None else e.call for e in made
        ]
        clock = self._clock(made[0]) if made else {}
        decisions = self._authorizer.decide_together(
            calls, self._replay, clock, history, self._gateway
        )
        for exchange, decision in zip(made, decisions, strict=True):
            of_call = self._tools.of_a_call.intersection(self._authorizer.supplied(decision.tool))
            if exchange.call.arguments is None and (of_call or decision.reason == "bad_argument"):
                self._report("not_checked", exchange, "The call's arguments were not recorded.")
            elif not decision:
                self._refused(exchange, decision)

    def _refused(self, exchange: Exchange, decision: Decision) -> None:
        kind: Kind = "not_allowed"
        text = decision.explanation
        if decision.reason in ("unknown_fact", "too_complex"):
            # A usual value can show that a call was wrong, and never that it was right.
            variables, doubts = self._policy.variables, self._known(exchange).unreadable
            usual = {n: variables[n].assume for n in decision.missing if n not in doubts}
            assumed = self._authorizer.redecide(
                decision.tool, decision.values | usual, decision.earlier
            )
            if assumed.reason == "not_allowed":
                say = variables.english.value
                said = " and ".join(
                    say(n, value) for n, value in usual.items() if value is not None
                )
                decision, text = assumed, f"{assumed.explanation} This assumes that {said}."
            else:
                kind = "not_checked"
        self._report(kind, exchange, text, decision.rules, reason=decision.reason)

    def _call(self, exchange: Exchange) -> None:
        call, outcome = exchange.call, self._tools.outcome(exchange)
        action, before = self._policy.actions.get(call.name or ""), self._known(exchange)
        self._outcome(exchange, outcome)
        self._replay.add(exchange, self._clock(exchange))
        values, after = before.values, self._known(exchange)
        if action:
            try:
                values = self._authorizer.values(call, before)
            except BadArgument:
                values = {n: v for n, v in values.items() if n not in action.arguments.values()}
        self._duties.weigh(
            exchange, after, values if self._tools.is_write(call.name) else values | after.values
        )
        if action and action.sets and outcome != "failed":
            kept = {name: value for name, value in values.items() if name not in action.sets}
            if outcome == "succeeded":
                self._check_properties(exchange, action, values, kept | after.values)
            self._duties.weigh(exchange, after, kept | after.values)

    def _outcome(self, exchange: Exchange, outcome: Outcome) -> None:
        result = exchange.result
        if outcome == "open":
            text = "The call had not finished." if result else "The call has no recorded result."
            self._report("not_checked", exchange, text)
        if result and exchange.call.name != MODEL_CALL:
            self._failures.add(exchange, outcome != "succeeded")
        if result and outcome == "failed":
            cause = f": {_shortened(result.text)}" if result.text else "."
            self._report("failed_call", exchange, f"The call failed{cause}")
        else:
            self._duties.made(exchange)

    def _check_properties(
        self, exchange: Exchange, action: Action, values: Case, after: Case
    ) -> None:
        properties = [p for p in self._policy.properties.values() if self._touches(action, p)]
        about = variables_in(*action.sets.values(), *(found.formula for found in properties))
        try:
            before = self._authorizer.inferrer.of(values, frozenset(about))
            for found in properties:
                truth, missing = truth_after(self._authorizer.inferrer, found, before, after)
                if not truth:
                    self._broken(exchange, found, after, missing if truth is None else None)
        except (Impossible, OutOfBudget) as error:
            self._report("not_checked", exchange, f"The call's effect cannot be checked. {error}")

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
        text = spoken(message, self._policy.actions)
        if message.role != "assistant" or not text.strip():
            return
        for tool, failure, clause in self._failures.misreported(text):
            why = "was never called"
            if failure:
                span = self._episode.spans.get(failure.message.position)
                where = f"span {span}" if span else f"message {failure.message.position + 1}"
                why = f"failed at {where}"
            exchange = Exchange(ToolCall(None, tool, None), message)
            self._report(
                "false_success",
                exchange,
                f"The answer reports success, but `{tool}` {why}.",
                quote=clause,
            )

    def _report(
        self,
        kind: Kind,
        exchange: Exchange | None,
        explanation: str,
        rules: Iterable[CitedRule] = (),
        *,
        quote: str | None = None,
        span: str | None = None,
        reason: Reason | None = None,
    ) -> None:
        episode = self._episode
        position = exchange.message.position if exchange else -1
        finding = AuditFinding(
            kind=kind,
            reason=reason,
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
