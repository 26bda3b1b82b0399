"""One draft under one policy: check its words, authorize its calls, choose the action."""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field
from typing import Any

from guardrail.chat.handling import Action, Facts, FactSource, Handling, sternest
from guardrail.chat.log import DecisionLog, logger
from guardrail.chat.report import Attempt, JudgedCall, Report
from guardrail.chat.wire import Draft
from guardrail.conversation import Message
from guardrail.errors import Diagnostic, GuardrailError, InputError
from guardrail.pipeline import Pipeline
from guardrail.policy.model import Policy

MAX_CALLS = 128


@dataclass
class Turn:
    """One request: what its drafts are judged against, and how they fared."""

    enforced: bool  # whether the action is taken, or only recorded
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    messages: list[Any] = field(default_factory=list)  # as the application wrote them
    history: list[Message] = field(default_factory=list)
    facts: Facts = field(default_factory=dict)
    attempts: list[Attempt] = field(default_factory=list)


class Judge:
    """Safe to share between threads."""

    def __init__(
        self,
        checker: Pipeline,
        policy: Policy,
        handling: Handling,
        log: DecisionLog,
        facts: FactSource | None = None,
    ) -> None:
        if not checker.stamp.approved:
            message = f"the policy `{policy.name}` is a draft, so it cannot guard a chatbot"
            raise InputError(Diagnostic(message, help="approve it with `guardrail review`"))
        self.policy, self.handling, self.facts = policy, handling, facts
        self._checker, self._log, self._origins = checker, log, checker.authorizer.origins
        if not callable(facts):
            self.merged(facts)

    def merged(self, *sources: Any) -> Facts:
        """Later facts replace earlier ones. Raises InputError for one that cannot be read."""
        for facts in sources:
            self._origins.given(facts)
        return {name: value for facts in sources for name, value in (facts or {}).items()}

    def judge(self, turn: Turn, draft: Draft, choice: int, *, last: bool) -> Attempt:
        result, calls = None, []
        try:
            answer = draft.text
            if answer.strip():
                result = self._checker.check(answer=answer, messages=turn.history, facts=turn.facts)
            if self.policy.actions and draft.calls:
                if len(draft.calls) > MAX_CALLS:
                    raise InputError(f"the reply has more than {MAX_CALLS} tool calls")
                decisions = self._checker.authorizer.authorize_all(
                    draft.calls, turn.facts, turn.history
                )
                calls = [
                    JudgedCall(tool=call.name, arguments=call.arguments, decision=decision)
                    for call, decision in zip(draft.calls, decisions, strict=True)
                ]
        except Exception as error:  # whatever went wrong, the draft was not checked
            return self.failed(turn, error, draft.text, choice)
        action: Action = sternest(
            "pass" if result is None else self.handling.of_result(result),
            "pass" if all(call.decision.allowed for call in calls) else "rewrite",
        )
        action = "block" if last and action == "rewrite" else action
        attempt = Attempt(choice=choice, answer=answer, action=action, result=result, calls=calls)
        return self.record(turn, attempt)

    def failed(self, turn: Turn, error: Exception, answer: str = "", choice: int = 0) -> Attempt:
        expected = isinstance(error, GuardrailError)
        why = str(error) if expected else f"{type(error).__name__}: {error}"
        logger.warning("request %s was not checked: %s", turn.id, why)
        attempt = Attempt(choice=choice, answer=answer, action="block", error=why)
        return self.record(turn, attempt)

    def record(self, turn: Turn, attempt: Attempt) -> Attempt:
        turn.attempts.append(attempt)
        stamp = self._checker.stamp
        self._log.add(turn.id, stamp, turn.messages, turn.facts, attempt, enforced=turn.enforced)
        return attempt

    def report(self, turn: Turn) -> Report:
        stamp = self._checker.stamp
        return Report(id=turn.id, policy=stamp, enforced=turn.enforced, attempts=turn.attempts)
