"""One draft under one policy: check its words, authorize its calls, choose the action."""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike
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
from guardrail.chat.report import Attempt, JudgedCall, Report, Shadow, Turn, Write
from guardrail.chat.wire import Draft
from guardrail.conversation import Conversation, ToolCall
from guardrail.english.markup import to_plain, without_reasoning
from guardrail.errors import Diagnostic, GuardrailError, InputError
from guardrail.evidence import Evidence
from guardrail.models.gateway import Gateway, Usage
from guardrail.pipeline import Pipeline
from guardrail.tracing import conversation_id

MAX_CALLS = 128


class Judge:
    """Safe to share between threads."""

    def __init__(
        self,
        pipeline: Pipeline,
        handling: Handling,
        log: DecisionLog,
        facts: FactSource | None = None,
        shadow: Pipeline | None = None,
    ) -> None:
        if shadow and shadow.meaning != pipeline.meaning:
            message = "the shadow policy has other variables, so it cannot share the reading"
            raise InputError(Diagnostic(message, help="try it with `guardrail replay --model`"))
        if not pipeline.stamp.approved:
            message = (
                f"the policy `{pipeline.policy.name}` is a draft, so it cannot guard a chatbot"
            )
            raise InputError(Diagnostic(message, help="approve it with `guardrail review`"))
        self.pipeline, self.policy = pipeline, pipeline.policy
        self.handling, self.facts, self.shadow = handling, facts, shadow
        self.own_model = None if pipeline.reader.named else OwnModel(pipeline.reader)
        self._log, self._origins = log, pipeline.authorizer.origins
        if not callable(facts):
            self.merged(facts)

    def under(self, pipeline: Pipeline) -> Judge:
        """The same, for a policy that was reloaded. A shadow that no longer fits it is dropped."""
        if pipeline is self.pipeline:
            return self
        shadow = self.shadow
        if shadow and shadow.meaning != pipeline.meaning:
            logger.warning(
                "the shadow of `%s` has other variables, and is dropped", self.policy.name
            )
            shadow = None
        judge = Judge(pipeline, self.handling, self._log, None, shadow)
        judge.facts = self.facts  # one that no longer fits is refused with each request
        return judge

    def merged(self, *sources: Any) -> Facts:
        """Later facts replace earlier ones. Raises InputError for one that cannot be read."""
        for facts in sources:
            self._origins.given(facts)
        return {name: value for facts in sources for name, value in (facts or {}).items()}

    def judge(self, turn: Turn, draft: Draft, choice: int, *, last: bool) -> Attempt:
        restore = conversation_id.set(turn.conversation)
        try:
            return self._judge(turn, draft, choice, last)
        finally:
            conversation_id.reset(restore)

    def _judge(self, turn: Turn, draft: Draft, choice: int, last: bool) -> Attempt:
        evidence = None
        reader = turn.reader or self.pipeline.gateway
        reader, answer = reader and reader.metered(), draft.text
        found: dict[str, Any] = {"choice": choice}
        text: Action = "pass"
        try:
            answer = self._said(draft)
            if answer.strip():
                conversation = Conversation((*turn.history, *turn.done), answer)
                found["result"], evidence = self.pipeline.examine(conversation, turn.facts, reader)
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
        attempt = Attempt(answer=answer, action=action, **found)
        return self._conclude(turn, attempt, evidence, reader)

    def check(self, turn: Turn, conversation: Conversation) -> Attempt:
        """An answer that has already been given. Raises what `judge` would have blocked for."""
        restore = conversation_id.set(turn.conversation)
        reader = self.pipeline.gateway and self.pipeline.gateway.metered()
        try:
            result, evidence = self.pipeline.examine(conversation, turn.facts, reader)
        finally:
            conversation_id.reset(restore)
        action = self.handling.of_result(result)
        attempt = Attempt(answer=conversation.answer, action=action, result=result)
        return self._conclude(turn, attempt, evidence, reader)

    def _conclude(
        self, turn: Turn, attempt: Attempt, evidence: Evidence | None, reader: Gateway | None
    ) -> Attempt:
        shadow = self.shadow and self._in_shadow(self.shadow, turn, attempt, evidence, reader)
        more = {"shadow": shadow, "usage": reader.usage if reader else Usage()}
        return self.record(turn, attempt.model_copy(update=more), evidence)

    def _in_shadow(
        self,
        shadow: Pipeline,
        turn: Turn,
        attempt: Attempt,
        evidence: Evidence | None,
        reader: Gateway | None,
    ) -> Shadow:
        asked = [ToolCall(None, call.tool, call.arguments) for call in attempt.calls]
        try:
            verdict = shadow.decide(evidence).verdict if evidence else None
            made = (
                shadow.authorizer.authorize_all(asked, turn.facts, turn.history, reader)
                if asked
                else []
            )
        except Exception as error:  # a candidate must never touch the reply
            _why(turn, error)
            return Shadow(policy=shadow.stamp, failed=True)
        calls = [decision.allowed for decision in made]
        differs = (verdict, calls) != (attempt.verdict, [c.decision.allowed for c in attempt.calls])
        return Shadow(policy=shadow.stamp, verdict=verdict, calls=calls, differs=differs)

    def _said(self, draft: Draft) -> str:
        """All that the customer may be shown: the text, and what goes with it or through a tool."""
        actions = ((self.policy.actions.get(call.name or ""), call) for call in draft.calls)
        through = [
            text for action, call in actions if action for text in said_by(action, call.arguments)
        ]
        texts = [text for text in (draft.text, *draft.beside, *through) if text.strip()]
        if any(text != without_reasoning(text) for text in texts):  # no translator would see it
            raise InputError("the reply has reasoning in a place where it cannot be removed")
        return texts[0] if len(texts) == 1 else "\n\n".join(to_plain(text).text for text in texts)

    def _calls(self, turn: Turn, draft: Draft, reader: Gateway | None) -> list[JudgedCall]:
        if not self.policy.actions or not draft.calls:
            return []
        if len(draft.calls) > MAX_CALLS:
            raise InputError(f"the reply has more than {MAX_CALLS} tool calls")
        made = self.pipeline.authorize_all(draft.calls, turn.facts, turn.history, reader)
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

    def record(self, turn: Turn, attempt: Attempt, evidence: Evidence | None = None) -> Attempt:
        turn.attempts.append(attempt)
        self._log.add(turn, self.pipeline, attempt, evidence)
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


def following(
    current: Callable[[], Pipeline],
    handling: Handling,
    log: DecisionLog,
    facts: FactSource | None = None,
    shadow: str | PathLike[str] | None = None,
) -> Callable[[], Judge]:
    """Gives the judge for whichever policy is in force."""
    candidate = None if shadow is None else Pipeline(shadow, draft=True)
    judge = Judge(current(), handling, log, facts, candidate)

    def latest() -> Judge:
        nonlocal judge
        judge = now = judge.under(current())
        return now

    return latest
