"""One draft under one policy: check its words, authorize its calls, choose the action."""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field
from typing import Any

from guardrail.actions.arguments import said_by
from guardrail.chat.handling import (
    FALLBACK,
    FALLBACK_AFTER_WRITES,
    Action,
    Facts,
    FactSource,
    Handling,
    sternest,
)
from guardrail.chat.log import DecisionLog, logger
from guardrail.chat.own_model import OwnModel
from guardrail.chat.report import Attempt, JudgedCall, Report, Write
from guardrail.chat.wire import Draft
from guardrail.conversation import Conversation, Message
from guardrail.english.markup import to_plain
from guardrail.errors import Diagnostic, GuardrailError, InputError
from guardrail.models.gateway import Gateway, Usage
from guardrail.pipeline import Pipeline

MAX_CALLS = 128


@dataclass
class Turn:
    """One request: what its drafts are judged against, and how they fared."""

    enforced: bool  # whether the action is taken, or only recorded
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    messages: list[Any] = field(default_factory=list)  # as the application wrote them
    history: list[Message] = field(default_factory=list)
    done: list[Message] = field(default_factory=list)  # the provider's own calls for this reply
    reader: Gateway | None = None  # the chatbot's own model, where no reader is named
    facts: Facts = field(default_factory=dict)
    attempts: list[Attempt] = field(default_factory=list)


class Judge:
    """Safe to share between threads."""

    def __init__(
        self,
        pipeline: Pipeline,
        handling: Handling,
        log: DecisionLog,
        facts: FactSource | None = None,
    ) -> None:
        if not pipeline.stamp.approved:
            message = (
                f"the policy `{pipeline.policy.name}` is a draft, so it cannot guard a chatbot"
            )
            raise InputError(Diagnostic(message, help="approve it with `guardrail review`"))
        self.pipeline, self.policy = pipeline, pipeline.policy
        self.handling, self.facts = handling, facts
        self.own_model = None if pipeline.reader.named else OwnModel(pipeline.reader)
        self._log, self._origins = log, pipeline.authorizer.origins
        if not callable(facts):
            self.merged(facts)

    def merged(self, *sources: Any) -> Facts:
        """Later facts replace earlier ones. Raises InputError for one that cannot be read."""
        for facts in sources:
            self._origins.given(facts)
        return {name: value for facts in sources for name, value in (facts or {}).items()}

    def judge(self, turn: Turn, draft: Draft, choice: int, *, last: bool) -> Attempt:
        reader = turn.reader or self.pipeline.gateway
        reader, answer = reader and reader.metered(), draft.text
        found: dict[str, Any] = {"choice": choice}
        text: Action = "pass"
        try:
            answer = self._said(draft)
            if answer.strip():
                conversation = Conversation((*turn.history, *turn.done), answer)
                found["result"], _ = self.pipeline.examine(conversation, turn.facts, reader)
                text = self.handling.of_result(found["result"])
        except Exception as error:  # whatever went wrong, the text was not checked
            found["error"], text = _why(turn, error), "block"
        if self.handling.observe == "text":
            found["observed"], text = text, "pass"
        try:
            found["calls"] = self._calls(turn, draft, reader)
            calls: Action = "pass" if all(c.decision.allowed for c in found["calls"]) else "rewrite"
        except Exception as error:
            found["error"], calls = _why(turn, error), "block"
        action = sternest(text, calls)
        action = "block" if last and action == "rewrite" else action
        usage = reader.usage if reader else Usage()
        return self.record(turn, Attempt(answer=answer, action=action, usage=usage, **found))

    def _said(self, draft: Draft) -> str:
        """All that the customer may be shown: the text, and what goes with it or through a tool."""
        actions = ((self.policy.actions.get(call.name or ""), call) for call in draft.calls)
        through = [
            text for action, call in actions if action for text in said_by(action, call.arguments)
        ]
        texts = [text for text in (draft.text, *draft.beside, *through) if text.strip()]
        return texts[0] if len(texts) == 1 else "\n\n".join(to_plain(text).text for text in texts)

    def _calls(self, turn: Turn, draft: Draft, reader: Gateway | None) -> list[JudgedCall]:
        if not self.policy.actions or not draft.calls:
            return []
        if len(draft.calls) > MAX_CALLS:
            raise InputError(f"the reply has more than {MAX_CALLS} tool calls")
        made = self.pipeline.authorizer.authorize_all(draft.calls, turn.facts, turn.history, reader)
        return [
            JudgedCall(tool=call.name, arguments=call.arguments, decision=decision)
            for call, decision in zip(draft.calls, made, strict=True)
        ]

    def failed(self, turn: Turn, error: Exception, answer: str = "") -> Attempt:
        return self.record(turn, Attempt(answer=answer, action="block", error=_why(turn, error)))

    def writes(self, turn: Turn) -> list[Write]:
        spoke = [n for n, message in enumerate(turn.history) if message.role == "user"]
        outcomes = self._origins.outcomes([*turn.history[max(spoke, default=0) :], *turn.done])
        return [
            Write(tool=call.name, arguments=call.arguments, result=result.text)
            for call, result, succeeded in outcomes
            if succeeded and self._origins.is_write(call.name)
        ]

    def fallback(self, turn: Turn) -> str:
        usual = self.handling.fallback == FALLBACK
        return FALLBACK_AFTER_WRITES if usual and self.writes(turn) else self.handling.fallback

    def record(self, turn: Turn, attempt: Attempt) -> Attempt:
        turn.attempts.append(attempt)
        stamp = self.pipeline.stamp
        self._log.add(turn.id, stamp, turn.messages, turn.facts, attempt, enforced=turn.enforced)
        return attempt

    def report(self, turn: Turn) -> Report:
        stamp = self.pipeline.stamp
        return Report(
            id=turn.id,
            policy=stamp,
            enforced=turn.enforced,
            attempts=turn.attempts,
            writes=self.writes(turn),
        )


def _why(turn: Turn, error: Exception) -> str:
    why = str(error) if isinstance(error, GuardrailError) else f"{type(error).__name__}: {error}"
    logger.warning("request %s was not checked: %s", turn.id, why)
    return why
