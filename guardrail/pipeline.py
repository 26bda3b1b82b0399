"""One way from an answer to its verdict: facts, translate, check the readings, decide."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import get_args

from guardrail.actions.authorizer import Authorizer
from guardrail.actions.decisions import Decision
from guardrail.citations import list_premise
from guardrail.conversation import Conversation, Message, RawMessage, read_messages
from guardrail.errors import Diagnostic, InputError
from guardrail.facts import Known
from guardrail.logic.parser import FormulaError
from guardrail.logic.tree import Formula
from guardrail.models.gateway import Gateway
from guardrail.policy.loading import load_policy
from guardrail.policy.review import load_review, require_approval
from guardrail.policy.theory import Theory
from guardrail.readings import Claim, ClaimKind, Reading
from guardrail.results import PolicyStamp, Result
from guardrail.solver.reasoner import Reasoner
from guardrail.translation import Translator
from guardrail.translation.settings import ReaderSettings
from guardrail.verdicts.agreement import decide


class Pipeline:
    """One policy and who reads answers for it. Safe to share between threads."""

    def __init__(
        self,
        policy: str | PathLike[str],
        reader: ReaderSettings | None = None,
        *,
        draft: bool = False,
    ) -> None:
        self.policy = load_policy(policy)
        review = load_review(self.policy)
        if not draft:
            require_approval(self.policy, review)
        self.stamp = PolicyStamp(
            name=self.policy.name, digest=self.policy.digest, approved=review.approves(self.policy)
        )
        self.reader = reader or ReaderSettings()
        self.reasoner = Reasoner(Theory(self.policy))
        self.authorizer = Authorizer(self.reasoner, self.stamp)
        self._translator: Translator | None = None
        self._lock = threading.Lock()

    def check(
        self,
        question: str | None = None,
        answer: str | None = None,
        *,
        messages: Iterable[RawMessage] | None = None,
        facts: Mapping[str, object] | None = None,
        claim: str | None = None,
        when: str | None = None,
        kind: ClaimKind = "statement",
    ) -> Result:
        if claim is not None:
            if (question, answer, messages) != (None, None, None):
                raise InputError("give either a claim or an answer to check, not both")
            reading = Reading(claims=(self._claim(claim, when, kind),))
            return self._decide([reading], self.authorizer.origins.for_answer(facts, None), "none")
        if when is not None or kind != "statement":
            raise InputError("`when` and `kind` belong with `claim`")
        conversation = _conversation(question, answer, messages)
        known = self.authorizer.origins.for_answer(facts, conversation)
        translator = self.translator()
        readings = translator.read(conversation)
        if any(message.unread for message in conversation.history if message.role == "user"):
            readings = [self._assuming_nothing(reading) for reading in readings]
        return self._decide(readings, known, translator.name)

    def authorize(
        self,
        tool: str | None,
        arguments: object = None,
        *,
        facts: Mapping[str, object] | None = None,
        messages: Iterable[RawMessage] | None = None,
    ) -> Decision:
        return self.authorizer.authorize(tool, arguments, facts, messages)

    def estimate(self, messages: Iterable[RawMessage]) -> tuple[int, int]:
        """The requests, and about how many tokens, that checking the last message sends first."""
        return self.translator().estimate(_conversation(None, None, messages))

    def translator(self) -> Translator:
        """Made on first use, so that work that reads no text loads no model."""
        with self._lock:
            if self._translator is None and (settings := self.reader.model_settings):
                from guardrail.translation.model import ModelTranslator

                gateway = Gateway(settings)
                self._translator = ModelTranslator(
                    self.policy.variables, gateway, self.reader.readings
                )
            elif self._translator is None:
                from guardrail.translation.embedded.translator import EmbeddedTranslator

                self._translator = EmbeddedTranslator(self.policy.variables, self.reader.embedder)
            return self._translator

    def _claim(self, then: str, when: str | None, kind: ClaimKind) -> Claim:
        if kind not in get_args(ClaimKind):
            raise InputError(f"`kind` must be one of {', '.join(get_args(ClaimKind))}")
        supposed = None if when is None else self._formula(when, "the condition")
        return Claim(self._formula(then, "the claim"), then, when=supposed, kind=kind)

    def _formula(self, text: str, subject: str) -> Formula:
        if not isinstance(text, str):
            raise InputError(f"{subject} must be text")
        try:
            return self.policy.variables.formula(text)
        except FormulaError as error:
            raise InputError(error.within(text, subject)) from None

    def _assuming_nothing(self, reading: Reading) -> Reading:
        warning = "The user sent something that is not text, so no usual value was assumed."
        doubts = frozenset(self.policy.variables)
        return replace(reading, doubts=doubts, warnings=(*reading.warnings, warning))

    def _decide(self, readings: Sequence[Reading], known: Known, translator: str) -> Result:
        ruling = decide(self.reasoner, [*map(known.doubting, readings)], known.premises)
        draft = [] if self.stamp.approved else ["The policy is a draft: it is not approved."]
        return Result(
            verdict=ruling.verdict,
            policy=self.stamp,
            translator=translator,
            premises=[list_premise(premise, self.policy.variables) for premise in ruling.premises],
            findings=ruling.findings,
            warnings=draft + ruling.warnings,
        )


def _conversation(
    question: str | None, answer: str | None, messages: Iterable[RawMessage] | None
) -> Conversation:
    for name, text in (("question", question), ("answer", answer)):
        if not isinstance(text, str | None):
            raise InputError(f"`{name}` must be text, not {type(text).__name__}")
    if messages is None and answer is None:
        help = "give a question and an answer, or messages, or a claim"
        raise InputError(Diagnostic("there is nothing to check", help=help))
    history = [] if messages is None else read_messages(messages)
    if question:
        history.append(Message("user", question, position=len(history)))
    return Conversation.ending(history) if answer is None else Conversation(tuple(history), answer)
